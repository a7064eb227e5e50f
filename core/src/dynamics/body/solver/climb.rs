//! Stepping up onto a low ledge.

use super::Solver;
use crate::dynamics::body::{MAX_CONTACTS, Sides};
use crate::geometry::{Found, MARGIN};
use crate::math::{Scalar, Vec2};

/// How far ahead the way must be free, above a step.
const FOOTHOLD: i32 = 1 << 12;

impl Solver<'_, '_> {
    /// Lifts a body over the firm wall that it has met, if it is on the ground and the wall is low
    /// enough. Returns whether it did.
    pub(super) fn climb(&mut self, index: usize, outward: Vec2) -> bool {
        let Some(lift) = self.lift(index, outward) else { return false };
        if let Some(slot) = self.catch_up(index) {
            slot.body.position.y -= lift;
            slot.course.contacts += 1;
        }
        self.redirect(index).is_some()
    }

    fn lift(&self, index: usize, outward: Vec2) -> Option<Scalar> {
        let slot = self.slots.get(index)?;
        let body = &slot.body;
        let walking =
            body.blocked.contains(Sides::BOTTOM) && !body.is_ghost() && !slot.course.halted;
        let at_wall = outward.x.abs() > outward.y.abs()
            && outward.x.raw().signum() == -body.velocity.x.raw().signum();
        if body.step_height == Scalar::ZERO
            || slot.walks
            || !walking
            || !at_wall
            || slot.course.contacts + 1 >= MAX_CONTACTS
        {
            return None;
        }
        let center = slot.position_at(self.now);
        let ahead = Vec2::in_range(FOOTHOLD * body.velocity.x.raw().signum(), 0);
        // Each lift puts its bottom on the pixel grid, and the last is the whole height.
        let highest = body.step_height.raw() + 2 * MARGIN;
        let mut lift = ((slot.bounds(center).max.y.raw() - 1) & 0xffff) + 1;
        loop {
            let up = Vec2::in_range(0, -lift.min(highest));
            if self.probe(index, center, up, |_| true) != Found::Nothing {
                return None;
            }
            if self.probe(index, center + up, ahead, |_| true) == Found::Nothing {
                return Some(-up.y);
            }
            if lift >= highest {
                return None;
            }
            lift += 1 << 16;
        }
    }
}
