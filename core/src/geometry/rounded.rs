//! A box with rounded corners, swept against another.

use super::circle::circle;
use super::{Bounds, Found, MARGIN, SLOP, Sweep, Touch};
use crate::math::{Scalar, Share, Vec2};

/// Sides that overlap by no more than this many raw units pass each other. It exceeds the margin,
/// so a box slides from one support to the next.
pub(super) const GRAZE: i32 = 4 * MARGIN;

/// The points within `radius` of a box. A box has no radius, a disc no box, and a point neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rounded {
    pub(crate) center: Vec2,
    /// Half the box's width and height.
    pub(crate) half: Vec2,
    pub(crate) radius: Scalar,
}

/// A point, and the sum of two rounded boxes about the origin. In raw units.
struct Sum {
    offset: Vec2,
    half: Vec2,
    radius: i32,
    /// Whether the moving one is a point, which must not slip along the seam between two boxes.
    of_point: bool,
}

fn flip(vector: Vec2) -> Vec2 {
    Vec2::new(vector.y, vector.x)
}

impl Rounded {
    pub(crate) const fn point(center: Vec2) -> Self {
        Self { center, half: Vec2::ZERO, radius: Scalar::ZERO }
    }

    /// The box that fills `bounds`.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn filling(bounds: Bounds) -> Self {
        let half = (bounds.max - bounds.min) * Share::HALF;
        Self { center: bounds.min + half, half, radius: Scalar::ZERO }
    }

    #[inline]
    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::around(self.center, self.half.plus(Vec2::new(self.radius, self.radius)))
    }

    #[inline(always)]
    fn sum(&self, other: &Self) -> Sum {
        let radius = self.radius.raw() + other.radius.raw();
        let of_point = self.half == Vec2::ZERO && radius == 0;
        Sum {
            offset: self.center - other.center,
            half: self.half.plus(other.half),
            radius,
            of_point,
        }
    }

    /// Whether the two overlap by more than `depth` raw units.
    #[inline]
    pub(crate) fn overlaps(&self, other: &Self, depth: i32) -> bool {
        self.sum(other).is_deeper_than(depth)
    }

    /// The shortest move that takes it out of `other`, which it overlaps. Where their centres agree,
    /// it counts as being off by `tie`, a few raw units on each axis.
    pub(crate) fn way_out(&self, other: &Self, tie: Vec2) -> Vec2 {
        let mut sum = self.sum(other);
        let or = |part: Scalar, tie: Scalar| if part == Scalar::ZERO { tie } else { part };
        sum.offset = Vec2::new(or(sum.offset.x, tie.x), or(sum.offset.y, tie.y));
        let signed =
            |size: Scalar, like: Scalar| Scalar::in_range(size.raw() * like.raw().signum());
        let (gap, radius) = (sum.gap(), Scalar::in_range(sum.radius + MARGIN));
        let way = if gap.x > Scalar::ZERO && gap.y > Scalar::ZERO {
            gap.with_length(radius - gap.length())
        } else if gap.x >= gap.y {
            Vec2::new(radius - gap.x, Scalar::ZERO)
        } else {
            Vec2::new(Scalar::ZERO, radius - gap.y)
        };
        Vec2::new(signed(way.x, sum.offset.x), signed(way.y, sum.offset.y))
    }

    /// The first touch of this one, in motion, on `other`.
    #[inline]
    pub(crate) fn sweep(&self, other: &Self, sweep: &Sweep) -> Found {
        let sum = self.sum(other);
        if sum.is_deeper_than(SLOP) {
            Found::Inside
        } else if sum.half == Vec2::ZERO && sum.offset.dot_wide(sweep.velocity) >= 0 {
            // A point that leaves a disc.
            Found::Nothing
        } else {
            self.sweep_from_outside(other, &sum, sweep)
        }
    }

    #[inline(never)]
    fn sweep_from_outside(&self, other: &Self, sum: &Sum, sweep: &Sweep) -> Found {
        let mut found = Found::Nothing;
        if sum.half.x > Scalar::ZERO {
            let turned = Sum { offset: flip(sum.offset), half: flip(sum.half), ..*sum };
            let floor = turned.side(&Sweep { velocity: flip(sweep.velocity), ..*sweep });
            found = floor.map(|touch| Touch { outward: flip(touch.outward), ..touch }).into();
        }
        if sum.half.y > Scalar::ZERO {
            found.merge(sum.side(sweep).into());
        }
        if sum.radius > 0 {
            let signs = |half: Scalar| if half > Scalar::ZERO { &[-1, 1][..] } else { &[0] };
            for &x in signs(sum.half.x) {
                for &y in signs(sum.half.y) {
                    let corner = Vec2::in_range(x * sum.half.x.raw(), y * sum.half.y.raw());
                    found.merge(circle(sum.offset - corner, sum.radius, sweep).into());
                }
            }
        }
        if let Found::Touch(touch) = &mut found {
            touch.point = self.meeting_point(sweep.velocity.part(touch.time), other);
        }
        found
    }

    /// Where it touches `other`, once moved by `path`. Along a shared side, the middle.
    pub(super) fn meeting_point(&self, path: Vec2, other: &Self) -> Vec2 {
        let (own, theirs) = (
            Bounds::around(self.center + path, self.half),
            Bounds::around(other.center, other.half),
        );
        let radii = (self.radius + other.radius).raw();
        let across = Share::from_ratio(other.radius.raw() as u32, radii.max(1) as u32);
        let on_axis = |axis: fn(Vec2) -> Scalar| {
            let (low, high) =
                (axis(own.min).max(axis(theirs.min)), axis(own.max).min(axis(theirs.max)));
            match low <= high {
                true => low + (high - low) * Share::HALF,
                false if high == axis(theirs.max) => high + (low - high) * across,
                false => low + (high - low) * across,
            }
        };
        Vec2::new(on_axis(|vector| vector.x), on_axis(|vector| vector.y))
    }
}

impl Sum {
    /// From the box to the point, on each axis. Negative where the point is within.
    #[inline(always)]
    fn gap(&self) -> Vec2 {
        Vec2::new(self.offset.x.abs(), self.offset.y.abs()).plus(-self.half)
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn is_deeper_than(&self, depth: i32) -> bool {
        let (gap, reach) = (self.gap(), self.radius - depth);
        let outside = Vec2::new(gap.x.max(Scalar::ZERO), gap.y.max(Scalar::ZERO));
        gap.x.max(gap.y).raw() < reach
            && (reach <= 0 || outside.dot_wide(outside) < i64::from(reach).pow(2))
    }

    /// The touch on the left or right side.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    fn side(&self, sweep: &Sweep) -> Option<Touch> {
        let exact = sweep.flush && self.radius == 0;
        let margin = if exact { 0 } else { MARGIN };
        let graze = if self.radius > 0 || self.of_point {
            -1
        } else if exact {
            0
        } else {
            GRAZE
        };
        let sign = self.offset.x.raw().signum();
        let gap = self.gap().x.raw() - self.radius;
        let time = sweep.time_to_close(gap, -sign * sweep.velocity.x.raw(), margin)?;
        let height_at =
            |time: Share| self.offset.y + Scalar::in_range(time.of_round(sweep.velocity.y.raw()));
        let height = height_at(time);
        let shared = self.half.y.raw() - height.abs().raw();
        let touch = Touch { time, outward: Vec2::in_range(sign, 0), ..Touch::NONE };
        if shared > graze {
            return Some(touch);
        }
        // Corner to corner. That stops it only if it would go on into the box.
        let inward =
            (height.raw() - height_at(sweep.span).raw()).saturating_mul(height.raw().signum());
        (self.radius == 0 && shared >= -2 * margin - 2 && inward > graze - shared && inward > 0)
            .then_some(Touch { corner: true, ..touch })
    }
}
