//! The narrow phase: how far apart two shapes are, and which way.
//!
//! Upright shapes need one point for each pair of convex parts.

use super::{Figure, Rounded, SLOP};
use crate::math::{Normal, Scalar, Vec2, wide};

/// The length of a manifold's normal.
pub(crate) const UNIT_BITS: u32 = 14;
const UNIT: i16 = 1 << UNIT_BITS;

/// Pixels that overlap by more than this many raw units no longer tell the way out.
const DEEP: i32 = 1 << 15;

/// Where two shapes are nearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Manifold {
    /// Out of the other shape, of length 2^[`UNIT_BITS`].
    pub(crate) normal: Normal,
    /// In raw units. Negative where they overlap.
    pub(crate) gap: i32,
    /// Whether it is on a corner or a curve, and not on a side.
    pub(crate) corner: bool,
    /// The part of the other shape that it is on.
    pub(crate) part: Rounded,
}

/// What the narrow phase looks for. In raw units.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    /// The widest gap.
    pub(crate) gap: i32,
    /// Sides that share no more than this pass each other.
    pub(crate) graze: i32,
    /// Stands for the offset between two centres, on an axis where they agree.
    pub(crate) tie: Vec2,
}

/// A vector that is not zero, at the length of a manifold's normal, and its own length.
#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline)]
pub(crate) fn unit_normal(vector: Vec2) -> (Normal, i32) {
    if vector.x == Scalar::ZERO || vector.y == Scalar::ZERO {
        let part = |part: Scalar| UNIT * part.raw().signum() as i16;
        return (Normal { x: part(vector.x), y: part(vector.y) }, vector.max_abs().raw());
    }
    // A short one is scaled up first, or the root's rounding would show.
    let shift = (vector.max_abs().raw().leading_zeros()).saturating_sub(12);
    let vector = Vec2::in_range(vector.x.raw() << shift, vector.y.raw() << shift);
    let length = i64::from(wide::root(vector.dot_wide(vector) as u64)).max(1);
    let inverse = wide::div_trunc(1 << 46, length);
    let scale = |part: Scalar| {
        let size = (i64::from(part.raw()).abs() * inverse + (1 << 31)) >> (46 - UNIT_BITS);
        size as i16 * part.raw().signum() as i16
    };
    (Normal { x: scale(vector.x), y: scale(vector.y) }, (length >> shift) as i32)
}

impl Normal {
    /// The part of `vector` along a unit normal, in raw units.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn of(self, vector: Vec2) -> i32 {
        from_unit(self.across(vector))
    }

    /// A unit normal at a length of `size` raw units.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn times(self, size: i32) -> Vec2 {
        Vec2::from_raw(
            from_unit(wide::mul_short(size, self.x)),
            from_unit(wide::mul_short(size, self.y)),
        )
    }

    #[inline]
    pub(crate) fn is_axis(self) -> bool {
        self.x == 0 || self.y == 0
    }

    /// A quarter turn on, so that [`of`](Self::of) gives the part along the surface.
    #[inline]
    pub(crate) fn tangent(self) -> Self {
        Self { x: -self.y, y: self.x }
    }
}

/// Drops a unit normal's fraction bits. Halves round away from zero, so that no side is favoured.
#[inline]
fn from_unit(product: i64) -> i32 {
    ((product + (1 << (UNIT_BITS - 1)) + (product >> 63)) >> UNIT_BITS) as i32
}

impl Manifold {
    /// Where `own`, the shape that it was found for, touches.
    pub(crate) fn point(&self, own: &Rounded) -> Vec2 {
        own.meeting_point(Vec2::ZERO, &self.part)
    }
}

impl Rounded {
    /// Where it is nearest to `other`, if that is in reach.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(crate) fn manifold(&self, other: &Self, reach: &Reach) -> Option<Manifold> {
        let (offset, radius) = (self.center - other.center, (self.radius + other.radius).raw());
        let or = |part: Scalar, tie: Scalar| if part == Scalar::ZERO { tie } else { part };
        let half = self.half.plus(other.half);
        let offset = match half == Vec2::ZERO && offset != Vec2::ZERO {
            true => offset,
            false => Vec2::new(or(offset.x, reach.tie.x), or(offset.y, reach.tie.y)),
        };
        let (x, y) = (offset.x.abs().raw() - half.x.raw(), offset.y.abs().raw() - half.y.raw());
        let (sign_x, sign_y) = (offset.x.raw().signum(), offset.y.raw().signum());
        let farthest = radius + reach.gap;
        if x.max(y) > farthest || (radius == 0 && x.min(y) >= -reach.graze) {
            return None;
        }
        let corner = x > 0 && y > 0;
        let (normal, distance) = if corner {
            let apart = Vec2::in_range(x * sign_x, y * sign_y);
            if apart.dot_wide(apart) > i64::from(farthest).pow(2) {
                return None;
            }
            unit_normal(apart)
        } else if x > y {
            (Normal { x: UNIT * sign_x as i16, y: 0 }, x)
        } else {
            (Normal { x: 0, y: UNIT * sign_y as i16 }, y)
        };
        Some(Manifold { normal, gap: distance - radius, corner, part: *other })
    }

    /// Smaller by `depth` raw units all round. That is less than half its least side.
    pub(crate) fn shrunk(&self, depth: i32) -> Self {
        match self.radius > Scalar::ZERO {
            true => Self { radius: Scalar::in_range(self.radius.raw() - depth), ..*self },
            false => Self { half: self.half.plus(Vec2::in_range(-depth, -depth)), ..*self },
        }
    }
}

impl Figure<'_> {
    /// Shows `visit` each part of it that is in reach of a part of `other`.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn manifolds(
        &self,
        other: &Self,
        reach: &Reach,
        mut visit: impl FnMut(&Rounded, Manifold),
    ) {
        match (self, other) {
            (Self::Convex(own), Self::Convex(theirs)) => {
                own.manifold(theirs, reach).into_iter().for_each(|found| visit(own, found));
            }
            _ => self.manifolds_by_parts(other, reach, &mut visit),
        }
    }

    #[inline(never)]
    pub(crate) fn manifolds_by_parts(
        &self,
        other: &Self,
        reach: &Reach,
        visit: &mut dyn FnMut(&Rounded, Manifold),
    ) {
        let margin = Scalar::in_range(reach.gap + SLOP);
        self.parts(other.bounds().grown(margin), |own| {
            other.parts(own.bounds().grown(margin), |theirs| {
                let is_inner = |found: &Manifold| {
                    let x = found.point(own).x;
                    let step = Scalar::from_int(found.normal.y.signum().into());
                    found.normal.x == 0
                        && (other.has_pixel(Vec2::new(x, theirs.center.y + step))
                            || self.has_pixel(Vec2::new(x, own.center.y - step)))
                };
                // The line between two rows of a mask is no surface.
                if let Some(found) = own.manifold(theirs, reach).filter(|found| !is_inner(found)) {
                    visit(own, found);
                }
            });
        });
    }

    /// Whether it is a mask that is solid on both sides of a point, which may be between two pixels.
    fn has_pixel(&self, point: Vec2) -> bool {
        let beside = [-SLOP / 4, SLOP / 4].map(|x| point + Vec2::in_range(x, 0));
        matches!(self, Self::Pixels { .. }) && beside.iter().all(|&point| self.contains(point))
    }

    /// Both as convex shapes, if either is of pixels and they overlap deeply. They then part as those.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn hulls_if_deep(self, other: Self) -> (Self, Self) {
        let convex = matches!((&self, &other), (Self::Convex(_), Self::Convex(_)));
        match !convex && self.overlaps(&other, DEEP) {
            true => (Self::Convex(self.convex()), Self::Convex(other.convex())),
            false => (self, other),
        }
    }
}
