//! Many bodies on one spot. To look at each pair of them would stall the tick, and contacts would
//! take minutes to part them.
//!
//! So until a body is nearly clear it has no contacts with other dynamic ones, feels no forces, and
//! drifts off on a heading of its own. What is fixed or kinematic still stops it, and it still stops
//! what is in free flight.

use super::{Scenery, Solver};
use crate::dynamics::body::slot::{BodySlot, Marks};
use crate::math::{Angle, Scalar, Share, Vec2, wide};

/// A body is swamped if it is deep in so many others.
pub(super) const OVERLAPS: usize = 3;

/// The fastest drift, in pixels a tick.
const FASTEST: Scalar = Scalar::from_int(16);

impl Scenery<'_> {
    /// Whether two dynamic bodies overlap by a quarter of the least side of either.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(super) fn is_deep_in(&self, own: &BodySlot, other: &BodySlot) -> bool {
        let (first, second) = (own.body.shape.half(), other.body.shape.half());
        let depth = first.x.min(first.y).min(second.x.min(second.y)).raw() / 2;
        let offset = own.body.position.plus(-self.nearest(other.body.position, own.body.position));
        let reach = first.plus(second).plus(Vec2::in_range(-depth, -depth));
        offset.x.abs() < reach.x && offset.y.abs() < reach.y && self.overlaps(own, other, depth)
    }

    #[inline(never)]
    fn overlaps(&self, own: &BodySlot, other: &BodySlot, depth: i32) -> bool {
        let [first, second] = self.figures([own, other].map(|it| (it, it.body.position)));
        let (first, second) = first.hulls_if_deep(second);
        let is_solid = |it: &BodySlot| !(it.body.kinematic || it.body.one_way);
        is_solid(own)
            && is_solid(other)
            && own.body.stops(&other.body)
            && first.overlaps(&second, depth)
    }
}

impl BodySlot {
    /// Takes back this tick's forces, and keeps it awake.
    pub(super) fn swamp(&mut self) {
        let Self { body, course, .. } = self;
        (body.velocity, course.pull, course.swamped) = (course.spare, Vec2::ZERO, true);
        course.marks.set(Marks::TOUCHES.or(Marks::RESTLESS), true);
    }

    /// Its drift. Those of all indices fill a disc evenly (Vogel's spiral), so that a crowd spreads out
    /// as a whole. They change now and then, or a wall would hold some for ever.
    pub(super) fn drift(&self, index: usize, tick: u32) -> Vec2 {
        let place = (index as u32).wrapping_add((tick >> 6).wrapping_mul(7919));
        // The golden ratio, and the root of 2, as shares of 2^32.
        let (turn, area) = (place.wrapping_mul(0x9e37_79b9), place.wrapping_mul(0x6a09_e667));
        let radius = Share::from_raw(wide::root(u64::from(area) << 30));
        let speed = self.body.shape.size().max_abs().min(FASTEST) * radius;
        let heading = Angle::from_raw((turn >> 16) as u16);
        let drift = Vec2::new(heading.cos(), heading.sin()) * speed;
        // The only way out of a heap is up.
        drift.plus(self.node.down.times(-2 * self.node.down.of(drift).max(0)))
    }
}

impl Solver<'_, '_> {
    /// Marks the bodies of each crowded cell in which many are deep in each other, without a look at
    /// their neighbours.
    #[inline(never)]
    pub(super) fn find_swamped(&mut self) {
        let mut any = false;
        self.grid.crowds(|crowd| {
            let slots = crowd.clone().filter_map(|index| self.slots.get(index));
            let pairs = slots.clone().zip(slots.skip(1));
            if 8 * pairs.filter(|(own, other)| self.scenery.is_deep_in(own, other)).count()
                < crowd.len()
            {
                return;
            }
            for index in crowd {
                if let Some(BodySlot { body, course, .. }) = self.slots.get_mut(index)
                    && course.active
                    && !body.kinematic
                {
                    (course.swamped, course.pressed, any) = (true, true, true);
                }
            }
        });
        (self.has_pressed, self.has_swamped) = (self.has_pressed | any, any);
    }
}
