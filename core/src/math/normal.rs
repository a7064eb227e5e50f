//! The direction that a surface faces.

use super::{Scalar, Vec2};

/// A surface's outward direction, as two whole numbers of any length.
///
/// Reflecting about whole numbers is exact where a rounded unit vector would add or lose speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Normal {
    /// To the right.
    pub x: i16,
    /// Downwards.
    pub y: i16,
}

impl Normal {
    /// No direction: a contact from inside a solid has none.
    pub const NONE: Self = Self { x: 0, y: 0 };

    /// The same direction at length 1.
    pub const fn unit(self) -> Vec2 {
        Vec2::from_raw(self.x as i32, self.y as i32).with_length(Scalar::ONE)
    }

    /// Its two numbers, as raw units.
    #[inline]
    pub(crate) const fn as_vector(self) -> Vec2 {
        Vec2::from_raw(self.x as i32, self.y as i32)
    }

    /// The part of `vector` that leaves the surface, in raw units times this normal's length.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) const fn across(self, vector: Vec2) -> i64 {
        times(vector.x, self.x) + times(vector.y, self.y)
    }

    /// The most that [`across`](Self::across) gives for what slides along, after rounding.
    #[inline]
    pub(crate) const fn rounding(self) -> i64 {
        4 * ((self.x as i64).abs() + (self.y as i64).abs())
    }

    /// The part of `vector` along the tangent (-y, x), scaled as in [`across`](Self::across).
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) const fn along(self, vector: Vec2) -> i64 {
        times(vector.y, self.x) - times(vector.x, self.y)
    }
}

#[inline]
const fn times(value: Scalar, factor: i16) -> i64 {
    super::wide::mul_short(value.raw(), factor)
}

impl core::ops::Neg for Normal {
    type Output = Self;
    fn neg(self) -> Self {
        Self { x: self.x.saturating_neg(), y: self.y.saturating_neg() }
    }
}
