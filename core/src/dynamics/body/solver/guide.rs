//! What code that plans a body's way for it, as a walker's does, needs of the solver.

use super::Solver;
use super::scenery::First;
use crate::dynamics::body::broad_phase::Area;
use crate::dynamics::body::slot::{BodySlot, Marks};
use crate::dynamics::body::{Shape, Sides};
use crate::geometry::{Found, Sweep, Touch};
use crate::handle::Surface;
use crate::math::{Angle, MAX_SPEED, Scalar, Share, Vec2};

/// A tick's motion, in place of what the steer and the forces would give.
#[derive(Clone, Copy)]
pub(crate) struct Launch {
    pub(crate) from: Vec2,
    pub(crate) velocity: Vec2,
    /// The part of the velocity that this tick's forces gave.
    pub(crate) pull: Vec2,
    /// Whether the way is known to be free of all that is fixed.
    pub(crate) is_clear: bool,
}

impl BodySlot {
    /// Whether the solver has found it a lasting contact with a dynamic body, in this tick.
    pub(crate) fn is_joined(&self) -> bool {
        self.course.pressed && self.course.marks.has(Marks::JOINED)
    }

    /// For a walker in an island with joints: whether something firm has held that, in this tick.
    pub(crate) fn is_anchored(&self) -> bool {
        self.course.marks.has(Marks::ANCHORED)
    }

    /// The velocity of the part of it that is at a point.
    pub(crate) fn velocity_at(&self, point: Vec2) -> Vec2 {
        self.body.velocity + self.body.swing_at(point)
    }

    /// How far this tick has moved the part of it that is now at a point. It began at `angle`.
    pub(crate) fn travel_at(&self, point: Vec2, angle: Angle) -> Vec2 {
        let swing = |point| self.body.swing_by(self.body.angle - angle, point);
        self.body.position - self.course.start + swing(point - swing(point) * Share::HALF)
    }
}

impl Solver<'_, '_> {
    /// The first thing that stops a box or a disc on a path from `center`, with all other bodies
    /// held where they are now. Only what is fixed is ever found to be [`Inside`](Found::Inside).
    #[inline(never)]
    pub(crate) fn first_obstacle(&self, index: usize, center: Vec2, path: Vec2) -> First {
        let Some(own) = self.slots.get(index) else { return First::NOTHING };
        let mut first = self.scenery.sweep_fixed(own, center, path, Share::ONE);
        self.grid.near(Area::new(own.bounds(center).swept(path).pixels()), |other_index| {
            if let Some(other) = self.slots.get(other_index)
                && other_index != index
                && own.body.stops(&other.body)
            {
                let touch = self.first_touch(own, center, other, path);
                first.offer(Surface::Body(other.id(other_index)), touch.into());
            }
        });
        first
    }

    #[inline(never)]
    fn first_touch(
        &self,
        own: &BodySlot,
        center: Vec2,
        other: &BodySlot,
        path: Vec2,
    ) -> Option<Touch> {
        let sweep = Sweep { velocity: path, span: Share::ONE, flush: false };
        match self.scenery.sweep_body(own, center, other, self.now, &sweep) {
            Found::Touch(touch) => Some(touch),
            Found::Nothing if !other.body.one_way => None,
            _ => self.sunken_touch(own, center, other, path),
        }
    }

    /// Bodies that bear a load overlap a little. The way out is then that of a smaller shape.
    #[inline(never)]
    fn sunken_touch(
        &self,
        own: &BodySlot,
        center: Vec2,
        other: &BodySlot,
        path: Vec2,
    ) -> Option<Touch> {
        let (depth, mut core) = (Scalar::in_range(own.skin().min(other.skin())), *own);
        core.body.shape = match own.body.shape {
            Shape::Disc(radius) => Shape::Disc(radius - depth),
            shape => Shape::Box(shape.size() - Vec2::new(depth + depth, depth + depth)),
        };
        let (length, reach) = (path.length(), depth + depth);
        let sweep =
            Sweep { velocity: path.with_length(length + reach), span: Share::ONE, flush: false };
        let touch = self.scenery.sweep_body(&core, center, other, self.now, &sweep).touch()?;
        let free = ((length + reach) * touch.time - reach).max(Scalar::ZERO);
        let whole = self.scenery.figures([(own, center), (other, other.body.position)]);
        whole[0].overlaps(&whole[1], 0).then(|| Touch {
            time: Share::from_ratio(free.raw() as u32, length.raw().max(1) as u32),
            ..touch
        })
    }

    /// Whether two bodies overlap by more than a load makes them.
    pub(crate) fn is_sunk(&self, own: &BodySlot, other: &BodySlot) -> bool {
        self.scenery.are_sunk_now(own, other, 3 * own.skin().min(other.skin()) / 4)
    }

    /// Whether a body would overlap anything at `center` that stops it from all sides.
    #[inline(never)]
    pub(crate) fn is_blocked_at(&self, index: usize, center: Vec2) -> bool {
        let Some(own) = self.slots.get(index) else { return true };
        let still = Sweep { velocity: Vec2::ZERO, span: Share::ZERO, flush: false };
        let mut is_blocked = self.is_buried_at(index, center);
        self.grid.near(Area::new(own.bounds(center).pixels()), |other_index| {
            is_blocked |= self.slots.get(other_index).is_some_and(|other| {
                other_index != index
                    && own.body.stops(&other.body)
                    && self.scenery.sweep_body(own, center, other, self.now, &still)
                        == Found::Inside
            });
        });
        is_blocked || self.scenery.ground.keep_within(center, own.body.shape.half()) != center
    }

    /// Whether a body would be inside anything fixed at `center`.
    #[inline(never)]
    pub(crate) fn is_buried_at(&self, index: usize, center: Vec2) -> bool {
        let sweep = |own| self.scenery.sweep_fixed(own, center, Vec2::ZERO, Share::ZERO).1;
        self.slots.get(index).map(sweep) == Some(Found::Inside)
    }

    /// Launches a body that would have slept through the tick.
    pub(crate) fn rouse(&mut self, index: usize) {
        if let Some(slot) = self.slots.get_mut(index).filter(|slot| !slot.course.active) {
            slot.launch(&self.field, &self.scenery);
        }
    }

    /// Sets a launched body on another course, before any has looked ahead for others.
    #[inline(never)]
    pub(crate) fn relaunch(&mut self, index: usize, launch: &Launch) -> Option<()> {
        self.agenda.remove(index);
        let slot = self.slots.get_mut(index)?;
        let BodySlot { body, course, .. } = slot;
        (body.position, body.velocity) = (launch.from, launch.velocity.clamp_axes(MAX_SPEED));
        (course.pull, course.push) = (launch.pull, launch.pull.max_abs());
        course.spare = (body.velocity - launch.pull).clamp_axes(MAX_SPEED);
        (course.pressed, course.halted, course.buried) = (body.lasting != 0, false, false);
        if launch.pull != Vec2::ZERO && !launch.is_clear {
            course.braced = Sides::NONE;
        }
        slot.set_course();
        if !launch.is_clear && !slot.course.pressed {
            slot.meet_fixed(index, &self.scenery, &mut self.agenda);
        }
        self.has_pressed |= slot.course.pressed;
        self.grid.place(index, slot.area())
    }

    /// Gives an upright body the force that would change another's velocity by `pull`, unless it is
    /// falling that way.
    #[inline(never)]
    pub(crate) fn burden(&mut self, index: usize, by: usize, pull: Vec2) -> Option<()> {
        let mass = |at: usize| Some(self.slots.get(at)?.body.mass_among(self.scenery.materials));
        let pull = (pull * (mass(by)? / mass(index)?)).clamp_axes(MAX_SPEED);
        self.slots.get(index).filter(|it| !it.body.rotates && !it.body.kinematic)?;
        self.rouse(index);
        let BodySlot { body, course, .. } = self.slots.get(index)?;
        if course.braced == Sides::NONE && course.pull.dot_wide(pull) > 0 {
            return None;
        }
        let (from, velocity) = (body.position, body.velocity + pull);
        let pull = (course.pull + pull).clamp_axes(MAX_SPEED);
        let braced = course.braced;
        self.relaunch(index, &Launch { from, velocity, pull, is_clear: false });
        self.slots.get_mut(index).map(|slot| slot.course.braced = braced)
    }

    /// Moves a body once all have come to the end of the tick.
    pub(crate) fn relocate(&mut self, index: usize, position: Vec2) -> Option<()> {
        let slot = self.slots.get_mut(index)?;
        (slot.body.position, slot.course.end) = (position, position);
        self.grid.place(index, slot.area())
    }
}
