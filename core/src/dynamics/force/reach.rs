//! A force that falls from its centre to its radius, in vectors.

use fearless_simd::prelude::*;

use super::block::Groups;
use crate::math::lanes::{self, Choice, Divisor, GROUPS, Lanes, Reciprocal, Sizes};
use crate::math::{Scalar, Vec2};

/// A [`Reach`](super::attractor::Reach) for each of a group.
#[derive(Clone, Copy)]
pub(super) struct Reaches<S: Simd> {
    /// Where the rest holds.
    pub(super) is_within: Choice<S>,
    /// Those within a pixel of the centre, which need finer steps.
    pub(super) is_central: Choice<S>,
    pub(super) distance: Sizes<S>,
    /// Of that.
    pub(super) divisor: Divisor<S>,
    pub(super) way: [Lanes<S>; 2],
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
        let (distances, reciprocal) = (lanes::quick_lengths(&sizes), Reciprocal::new(radius));
        let full = Sizes::splat(simd, strength.raw().unsigned_abs());
        let (is_within, is_central, divisor) = (is_any_near, is_any_near, Divisor::new(zero + 1));
        let blank =
            Self { is_within, is_central, distance: zero, divisor, way: offsets[0], size: zero };
        let mut all = [blank; GROUPS];
        for ((it, &distance), &[x, y]) in all.iter_mut().zip(&distances).zip(&sizes) {
            let (is_near, is_central) =
                (distance.max(x).max(y).simd_lt(radius), distance.simd_le(1 << 16));
            (it.is_within, it.is_central) = (is_near & !is_central, is_near & is_central);
            (it.distance, it.divisor) = (distance, Divisor::new(distance));
        }
        let mut units = [zero; GROUPS];
        for (it, unit) in all.iter().zip(&mut units) {
            *unit = it.divisor.fraction(zero + (1 << 16));
        }
        for ((it, &unit), &[x, y]) in all.iter_mut().zip(&units).zip(&offsets) {
            it.way = [lanes::scale(x, unit), lanes::scale(y, unit)];
            it.size = lanes::scale_size(full, zero + (1 << 31) - reciprocal.fraction(it.distance));
        }
        Some(all)
    }

    /// Towards the centre at these sizes, or away from it if `strength` is negative.
    #[inline(always)]
    pub(super) fn times(&self, size: Sizes<S>, strength: Scalar) -> [Lanes<S>; 2] {
        let ([x, y], sign) = (self.way, strength.raw() >> 31);
        [
            lanes::signed(lanes::mul_unit_size(size, lanes::size(x)), x ^ sign),
            lanes::signed(lanes::mul_unit_size(size, lanes::size(y)), y ^ sign),
        ]
    }
}
