//! A body in its storage, with what a step needs to remember about it.

use super::agenda::Agenda;
use super::grid::{Area, Grid};
use super::{Body, BodyId, Shape};
use crate::handle::Surface;

use crate::geometry::{Bounds, Figure, Rounded, SLOP, Touch};
use crate::math::{Scalar, Share, Vec2};
use crate::terrain::Mask;

/// Scratch room for one body in a world's storage. What it holds between steps is of no account.
pub(crate) type BodyScratch = [u64; Agenda::WORDS + Grid::WORDS];

/// Room for one body in a world's storage.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BodySlot {
    pub(crate) body: Body,
    pub(crate) live: bool,
    pub(crate) generation: u16,
    /// Where its sprite starts. Sprites lie end to end, in the order of their bodies.
    pub(crate) sprite_at: u32,
    pub(crate) course: Course,
    /// What it will meet first, while it is in the agenda.
    pub(crate) next: Forecast,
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
    /// Its velocity before this tick's forces, if it felt any.
    pub(super) before: Vec2,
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
    /// Whether it overlaps something that should stop it.
    pub(crate) tangled: bool,
    /// Whether it has reported the bodies that it overlaps.
    pub(super) reported: bool,
    /// The body below it in the stack of those that are being woken.
    pub(super) under: Option<u16>,
}

impl Course {
    pub(crate) const STILL: Self = Self {
        start: Vec2::ZERO,
        since: Share::ZERO,
        motion: Vec2::ZERO,
        end: Vec2::ZERO,
        before: Vec2::ZERO,
        pull: Vec2::ZERO,
        push: Scalar::ZERO,
        contacts: 0,
        revision: 0,
        halted: false,
        active: false,
        tangled: false,
        reported: false,
        under: None,
    };
}

impl BodySlot {
    /// Unused, and all zero.
    pub(crate) const EMPTY: Self = Self {
        body: Body::UNUSED,
        live: false,
        generation: 0,
        sprite_at: 0,
        course: Course::STILL,
        next: Forecast { surface: Surface::Terrain, revision: 0, touch: Touch::NONE },
    };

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

    /// Its shape, with the centre at `center`.
    #[inline]
    pub(crate) fn figure<'a>(&self, center: Vec2, sprites: &'a [u8]) -> Figure<'a> {
        let (shape, point) = (self.body.shape, Rounded::point(center));
        match shape {
            Shape::Box(_) => Figure::Convex(Rounded { half: shape.half(), ..point }),
            Shape::Disc(radius) => Figure::Convex(Rounded { radius, ..point }),
            Shape::Sprite { .. } => Figure::Pixels {
                origin: center - shape.half(),
                mask: self.sprite(sprites).unwrap_or(Mask::EMPTY),
            },
        }
    }

    #[inline]
    pub(crate) fn bounds(&self, center: Vec2) -> Bounds {
        // Bodies stay near the world, so nothing here can overflow.
        let half = self.body.shape.half();
        Bounds { min: center.plus(-half), max: center.plus(half) }
    }

    /// Where it is at a share of the tick, from [`since`](Course::since) on.
    #[inline]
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
    #[inline(always)]
    pub(super) fn area(&self) -> Area {
        Area::swept(self.body.position, self.course.end, self.body.shape.half())
    }

    /// All that it could touch on its way from one place to another.
    #[inline(always)]
    pub(crate) fn bounds_between(&self, from: Vec2, to: Vec2) -> Bounds {
        let (way, half) =
            (Bounds::between(from, to), self.body.shape.half().plus(Vec2::in_range(SLOP, SLOP)));
        Bounds { min: way.min.plus(-half), max: way.max.plus(half) }
    }
}
