//! A force that falls from its centre to its radius, in vectors.

use fearless_simd::prelude::*;

use super::block::Groups;
use crate::math::lanes::{self, Choice, GROUPS, Lanes, Reciprocal, Sizes};
use crate::math::{Scalar, Vec2};

/// A [`Reach`](super::attractor::Reach) for each of a group.
#[derive(Clone, Copy)]
pub(super) struct Reaches<S: Simd> {
    /// Where the rest holds.
    pub(super) is_within: Choice<S>,
    pub(super) distance: Sizes<S>,
    /// To the centre, and the sizes of its parts at length 1.
    offset: [Lanes<S>; 2],
    way: [Sizes<S>; 2],
    pub(super) size: Sizes<S>,
}

impl<S: Simd> Reaches<S> {
    /// `None` if it is plain that all are beyond the radius.
    #[inline(always)]
    pub(super) fn of(
        groups: &Groups<S>,
        center: Vec2,
        strength: Scalar,
        radius: Scalar,
    ) -> Option<[Self; GROUPS]> {
        let (simd, corner) = (groups[0].kept.simd, Vec2::new(radius, radius));
        let (low, high, radius) = (center - corner, center + corner, radius.raw() as u32);
        let (zero, mut is_any_near) = (Sizes::splat(simd, 0), Choice::splat(simd, false));
        let mut offsets = [groups[0].position; GROUPS];
        let mut sizes = [[zero; 2]; GROUPS];
        for ((offset, size), group) in offsets.iter_mut().zip(&mut sizes).zip(groups) {
            let [x, y] = group.position;
            let (x, y) =
                (x.max(low.x.raw()).min(high.x.raw()), y.max(low.y.raw()).min(high.y.raw()));
            *offset = [-x + center.x.raw(), -y + center.y.raw()];
            *size = [lanes::size(offset[0]), lanes::size(offset[1])];
            is_any_near |= size[0].max(size[1]).simd_lt(radius);
        }
        if !is_any_near.any_true() {
            return None;
        }
        let mut farthest = [zero; GROUPS];
        for (far, &[x, y]) in farthest.iter_mut().zip(&sizes) {
            *far = x.max(y);
        }
        let (distances, reciprocal) = (lanes::normalize(&mut sizes), Reciprocal::new(radius));
        let full = Sizes::splat(simd, strength.raw().unsigned_abs());
        macro_rules! each {
            ($($at:literal)*) => {[$(Self {
                is_within: distances[$at].max(farthest[$at]).simd_lt(radius),
                distance: distances[$at],
                offset: offsets[$at],
                way: sizes[$at],
                size: lanes::scale_size(full, zero + (1 << 31) - reciprocal.fraction(distances[$at])),
            }),*]};
        }
        Some(each!(0 1 2 3))
    }

    /// The size of the part of a velocity that is across the way to the centre.
    #[inline(always)]
    pub(super) fn across(&self, [vx, vy]: [Lanes<S>; 2]) -> Sizes<S> {
        let ([x, y], [wide, high]) = (self.offset, self.way);
        let first = lanes::signed(lanes::mul_unit_size(lanes::size(vy), wide), vy ^ x);
        lanes::size(first - lanes::signed(lanes::mul_unit_size(lanes::size(vx), high), vx ^ y))
    }

    /// Towards the centre at these sizes, or away from it if `strength` is negative.
    #[inline(always)]
    pub(super) fn times(&self, size: Sizes<S>, strength: Scalar) -> [Lanes<S>; 2] {
        let ([x, y], sign) = (self.offset, strength.raw() >> 31);
        [
            lanes::signed(lanes::mul_unit_size(size, self.way[0]), x ^ sign),
            lanes::signed(lanes::mul_unit_size(size, self.way[1]), y ^ sign),
        ]
    }
}
