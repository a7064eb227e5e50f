//! Coming to rest, and waking.

use super::Solver;
use crate::dynamics::body::grid::Area;
use crate::dynamics::body::slot::BodySlot;
use crate::dynamics::body::{Body, Sides};
use crate::geometry::{Bounds, normal_of};
use crate::math::{Scalar, Vec2};

/// A slow body is wedged if it has several contacts in a tick or is halted, and either hardly moves or rattles: it
/// moves by less than the forces would give it, against the way that it was going. After this many such ticks,
/// with no larger move between them, it rests, as in a heap, where no one surface would hold it.
const WEDGED_TICKS: u8 = 8;

impl BodySlot {
    /// Whether it moves too fast to come to rest, and overlaps nothing.
    #[inline(always)]
    pub(super) fn coasts(&self) -> bool {
        let Self { body, course, .. } = self;
        let is_fast = |part: Scalar| part.abs().raw() > 2 * course.push.raw();
        (is_fast(body.velocity.x) || is_fast(body.velocity.y)) && !course.tangled
    }

    /// Brings it to rest at the end of its tick, if nothing moves it or it has long been wedged.
    #[inline(never)]
    pub(super) fn settle(&mut self) {
        let Self { body, course, .. } = self;
        let way = body.position.plus(-course.start);
        let idle = [body.velocity, way] == [Vec2::ZERO; 2] && course.push == Scalar::ZERO;
        let (moved, push) = (way.max_abs().raw(), course.push.raw());
        let slow = body.velocity.max_abs().raw() <= 2 * push && moved < push;
        let pressed = course.contacts > 1 || course.halted;
        let stuck = slow && (moved < push / 4 || (pressed && way.dot_wide(course.before) < 0));
        body.wedged = match slow {
            true => body.wedged.saturating_add((stuck && pressed).into()).min(WEDGED_TICKS),
            false => 0,
        };
        if (idle || (stuck && body.wedged == WEDGED_TICKS))
            && !course.tangled
            && (body.kinematic || body.steer == Vec2::ZERO)
        {
            (body.velocity, body.resting) = (Vec2::ZERO, true);
            if stuck && body.blocked == Sides::NONE {
                body.blocked = Sides::towards(course.pull);
            }
        }
    }

    /// Whether it rests, and may do so on a body that took up `place`.
    pub(super) fn may_rest_on(&self, body: &Body, place: &Bounds) -> bool {
        self.body.resting && self.body.stops(body) && self.bounds(self.body.position).meets(place)
    }
}

impl Solver<'_, '_> {
    /// Wakes what may have rested on a body that has moved.
    pub(super) fn wake_the_deserted(&mut self, index: usize) -> Option<()> {
        let mover = self.slots.get(index)?;
        let moved = mover.body.position.plus(-mover.course.start).max_abs();
        // A last twitch wakes nothing, or a heap would keep itself awake.
        if moved == Scalar::ZERO
            || (mover.body.resting
                && (moved.raw() < mover.course.push.raw() / 4 || mover.body.wedged == WEDGED_TICKS))
        {
            return None;
        }
        let (body, place) = (mover.body, mover.bounds(mover.course.start).swept(Vec2::ZERO));
        self.grid.near(Area::new(place.pixels()), |other| {
            if let Some(slot) = self.slots.get_mut(other)
                && other != index
                && slot.body.blocked != Sides::NONE
                && slot.may_rest_on(&body, &place)
            {
                slot.body.resting = false;
            }
        });
        Some(())
    }

    /// Brings a body to rest on a still surface, if it is slow and the surface can hold it.
    pub(super) fn grip(&mut self, index: usize, outward: Vec2) -> Option<()> {
        let slot = self.slots.get_mut(index).filter(|slot| !slot.course.tangled)?;
        let (position, normal) = (slot.body.position, normal_of(outward));
        let (material, push) =
            slot.body.with_material_slot(self.materials, self.field.forces, |slot| {
                (slot.material, self.field.push_at_rest(position, slot))
            });
        // On level ground friction alone slows it, nearly to a stop: a body may be meant to crawl.
        let crawls = normal.along(push) == 0
            && slot.body.velocity.max_abs().raw() > push.max_abs().raw() / 16;
        if !crawls && material.holds(normal, slot.body.velocity, push) {
            (slot.body.velocity, slot.body.resting, slot.course.pull) =
                (Vec2::ZERO, true, Vec2::ZERO);
        }
        Some(())
    }
}
