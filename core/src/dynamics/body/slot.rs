//! A body in its storage, with what a step needs to remember about it.

use super::agenda::Agenda;
use super::broad_phase::{self, Area};
use super::{Body, BodyId, Shape, Sides};
use crate::handle::Surface;

use crate::geometry::{Bounds, SLOP, Touch};
use crate::math::{Normal, Scalar, Share, Vec2};
use crate::terrain::Mask;

/// Scratch room for one body in a world's storage. What it holds is never saved.
pub(crate) type BodyScratch = [u64; Agenda::WORDS + broad_phase::WORDS];

/// Room for one body in a world's storage.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BodySlot {
    pub(crate) body: Body,
    pub(crate) live: bool,
    /// Whether it has a walker, which plans its way.
    pub(crate) walks: bool,
    pub(crate) generation: u16,
    /// Where its sprite starts. Sprites lie end to end, in the order of their bodies.
    pub(crate) sprite_at: u32,
    pub(crate) course: Course,
    /// What it will meet first, while it is in the agenda.
    pub(crate) next: Forecast,
    pub(crate) node: Node,
}

/// A pressed body's place among the contacts. It is set anew in each step that presses it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    /// The first contact that it keeps. During impacts, its parent in its cluster.
    pub(super) first: u32,
    /// The last contact that another keeps with it. During impacts, the next in the ring of its cluster.
    pub(super) last: u32,
    /// The raw speed that one tick's forces would give it from rest, and which way, at unit length.
    pub(super) weight: i32,
    pub(super) down: Normal,
    /// The body after it in a stack or a queue, or [`NOBODY`]. During impacts, the last that it met,
    /// or itself if it has kept its cluster's velocity since.
    pub(super) next: u16,
    /// A body of its island with no higher index.
    pub(super) parent: u16,
}

/// No body has this index.
pub(super) const NOBODY: u16 = u16::MAX;

impl Node {
    pub(super) const EMPTY: Self =
        Self { first: 0, last: 0, weight: 0, down: Normal::NONE, next: 0, parent: 0 };
}

/// A set of facts about a pressed body. The root of an island gathers those of all its bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Marks(pub(super) u8);

impl Marks {
    pub(super) const NONE: Self = Self(0);
    /// It has a contact.
    pub(super) const TOUCHES: Self = Self(1);
    /// It has several, or one with a dynamic body.
    pub(super) const WEDGED: Self = Self(2);
    /// It has one with a dynamic body.
    pub(super) const JOINED: Self = Self(4);
    /// Its island has one with something fixed or kinematic.
    pub(super) const ANCHORED: Self = Self(8);
    /// A body of its island is steered.
    pub(super) const DRIVEN: Self = Self(16);
    /// It keeps its island awake.
    pub(super) const RESTLESS: Self = Self(32);
    /// Something firm holds it.
    pub(super) const SUPPORTED: Self = Self(64);
    /// Its [`Node::next`] is in use: it waits in a queue, or has met another body.
    pub(super) const LINKED: Self = Self(128);

    /// Whether it has any of `marks`.
    #[inline]
    pub(super) fn has(self, marks: Self) -> bool {
        self.0 & marks.0 != 0
    }

    #[inline]
    pub(super) fn set(&mut self, marks: Self, on: bool) {
        self.0 = if on { self.0 | marks.0 } else { self.0 & !marks.0 };
    }

    pub(super) const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Forecast {
    pub(super) surface: Surface,
    /// The other's [`Course::revision`], if it is a body.
    pub(super) revision: u8,
    pub(super) touch: Touch,
}

/// A body's way through one tick. It is set anew in each step, and never saved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Course {
    /// Its position when the tick began.
    pub(crate) start: Vec2,
    /// The share of the tick for which the body's position holds.
    pub(crate) since: Share,
    /// How it moves from then on: at its velocity, unless it is halted.
    pub(crate) motion: Vec2,
    /// Where that takes it by the end of the tick.
    pub(crate) end: Vec2,
    /// Its velocity before this tick's forces, if it felt any. The contact solver then uses the room,
    /// and leaves the nudge there: how far the body is moved out of others.
    pub(super) spare: Vec2,
    /// This tick's change of velocity, less drag and what supports take up.
    pub(crate) pull: Vec2,
    /// The larger component of this tick's whole change of velocity.
    pub(crate) push: Scalar,
    pub(crate) contacts: u8,
    /// Counts changes of motion, so that what was foreseen before one is known to be void.
    pub(crate) revision: u8,
    /// Whether it gave up the rest of the tick.
    pub(crate) halted: bool,
    /// Whether it was awake at any time in the tick.
    pub(crate) active: bool,
    /// Whether it is inside something fixed.
    pub(crate) buried: bool,
    /// Whether it may have lasting contacts in this tick.
    pub(super) pressed: bool,
    /// Whether it is too slow to need a sweep against its neighbours, which are all pressed.
    pub(super) calm: bool,
    /// The sides on which something firm is in the way, pushing or not. Until the contacts are
    /// solved, those that were blocked in the last tick.
    pub(super) braced: Sides,
    /// Whether one of those leads to a kinematic body that moves.
    pub(super) carried: bool,
    pub(super) marks: Marks,
    /// Whether it is one of many on one spot. For a kinematic body, whether there are any such.
    pub(super) swamped: bool,
    /// Whether a command has moved it since the last step.
    pub(super) moved: bool,
}

impl Course {
    pub(crate) const STILL: Self = Self {
        start: Vec2::ZERO,
        since: Share::ZERO,
        motion: Vec2::ZERO,
        end: Vec2::ZERO,
        spare: Vec2::ZERO,
        pull: Vec2::ZERO,
        push: Scalar::ZERO,
        contacts: 0,
        revision: 0,
        halted: false,
        active: false,
        buried: false,
        pressed: false,
        calm: false,
        braced: Sides::NONE,
        carried: false,
        marks: Marks::NONE,
        swamped: false,
        moved: false,
    };
}

impl BodySlot {
    /// Unused, and all zero.
    pub(crate) const EMPTY: Self = Self {
        body: Body::UNUSED,
        live: false,
        walks: false,
        generation: 0,
        sprite_at: 0,
        course: Course::STILL,
        next: Forecast { surface: Surface::Terrain, revision: 0, touch: Touch::NONE },
        node: Node::EMPTY,
    };

    /// Emptied for the next body, which gets another id.
    pub(crate) fn vacated(&self) -> Self {
        let (generation, course) =
            (self.generation.wrapping_add(1), Course { moved: self.course.moved, ..Course::STILL });
        Self { generation, sprite_at: self.sprite_at, course, node: self.node, ..Self::EMPTY }
    }

    pub(crate) fn id(&self, index: usize) -> BodyId {
        BodyId { index: index as u16, generation: self.generation }
    }

    /// Its part of the world's sprite bytes.
    pub(crate) fn sprite_range(&self) -> core::ops::Range<usize> {
        let len = if self.live { self.body.shape.sprite_bytes() } else { 0 };
        self.sprite_at as usize..(self.sprite_at + len) as usize
    }

    pub(crate) fn sprite<'a>(&self, sprites: &'a [u8]) -> Option<Mask<'a>> {
        let Shape::Sprite { width, height } = self.body.shape else { return None };
        Mask::new(width, height, sprites.get(self.sprite_range())?)
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn bounds(&self, center: Vec2) -> Bounds {
        // Bodies stay near the world, so nothing here can overflow.
        let half = self.body.half();
        Bounds { min: center.plus(-half), max: center.plus(half) }
    }

    /// Where it is at a share of the tick, from [`since`](Course::since) on.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn position_at(&self, time: Share) -> Vec2 {
        let Course { since, motion, .. } = self.course;
        self.body.position.plus(motion.part(time.saturating_sub(since)))
    }

    /// Puts it on the course of its velocity, or halts it.
    #[inline]
    pub(super) fn set_course(&mut self) {
        self.course.motion = if self.course.halted { Vec2::ZERO } else { self.body.velocity };
        self.course.end = self.position_at(Share::ONE);
    }

    /// All that it could touch in the rest of the tick.
    #[inline(always)]
    pub(crate) fn reach(&self) -> Bounds {
        self.bounds_between(self.body.position, self.course.end)
    }

    /// The pixels of its [`reach`](Self::reach).
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(super) fn area(&self) -> Area {
        Area::swept(self.body.position, self.course.end, self.body.half())
    }

    /// Its [`area`](Self::area) and a pixel more, which holds all that it nearly touches.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(super) fn surroundings(&self) -> Area {
        let half = self.body.half().plus(Vec2::from_int(1, 1));
        Area::swept(self.body.position, self.course.end, half)
    }

    /// Whether the contact solver gives it its velocity in this tick.
    #[inline]
    pub(super) fn is_solved(&self) -> bool {
        self.course.pressed && !self.body.kinematic
    }

    /// All that it could touch on its way from one place to another.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(crate) fn bounds_between(&self, from: Vec2, to: Vec2) -> Bounds {
        let (way, half) =
            (Bounds::between(from, to), self.body.half().plus(Vec2::in_range(SLOP, SLOP)));
        Bounds { min: way.min.plus(-half), max: way.max.plus(half) }
    }
}
