//! When a convex shape that moves without turning first touches another.

use super::Convex;
use crate::geometry::manifold::UNIT_BITS;
use crate::geometry::{Found, MARGIN, Rounded, SLOP, Sweep, Touch};
use crate::math::{Normal, Share, Vec2};

impl Convex {
    /// The first touch of this one, in motion, on `other`. One of the two has sides.
    ///
    /// They touch once each separating axis has closed, unless another has opened by then.
    pub(crate) fn sweep(&self, other: &Self, sweep: &Sweep) -> Found {
        self.sweep_with_margin(other, 0, sweep)
    }

    fn sweep_with_margin(&self, other: &Self, radius: i32, sweep: &Sweep) -> Found {
        let theirs =
            other.sides().iter().map(|it| (it.normal, self.height(it.from, it.normal), true));
        let own =
            self.sides().iter().map(|it| (-it.normal, other.height(it.from, it.normal), false));
        let (mut last, mut parting) = (None::<(Share, Normal, bool)>, sweep.span);
        for (normal, height, is_theirs) in theirs.chain(own).filter(|it| it.0 != Normal::NONE) {
            let gap = height.saturating_sub(radius);
            let speed =
                (-normal.of(sweep.velocity)).max((normal.across(sweep.velocity) < 0).into());
            if gap >= -SLOP {
                let Some(time) = sweep.time_to_close(gap, speed, MARGIN) else {
                    return Found::Nothing;
                };
                if last.is_none_or(|last| time > last.0) {
                    last = Some((time, normal, is_theirs));
                }
            } else if speed == 0 {
                let opening = normal.of(sweep.velocity).max(1);
                parting = parting.min(Share::from_ratio(gap.unsigned_abs(), opening as u32));
            }
        }
        let Some((time, normal, is_theirs)) = last else { return Found::Inside };
        let point = match is_theirs {
            true => self.lowest(normal) + sweep.velocity.part(time) - normal.times(radius),
            false => other.lowest(-normal),
        };
        let outward = normal.times(1 << UNIT_BITS);
        (time <= parting).then_some(Touch { time, corner: false, outward, point }).into()
    }

    /// The first touch of a moving box, disc or point on this one.
    pub(crate) fn sweep_of(&self, shape: &Rounded, sweep: &Sweep) -> Found {
        let (core, radius) = (Self::of_rounded(shape), shape.radius.raw());
        let found = core.sweep_with_margin(self, radius, sweep);
        let is_at_corner = |shift: Vec2| self.distance(shape.center + shift).2;
        match found {
            Found::Inside if radius > 0 && is_at_corner(Vec2::ZERO) => {}
            Found::Touch(touch) if radius > 0 && is_at_corner(sweep.velocity.part(touch.time)) => {}
            _ => return found,
        }
        let mut found = Found::Nothing;
        for side in self.sides() {
            found.merge(shape.sweep(&Rounded::point(side.from), sweep));
        }
        found
    }
}
