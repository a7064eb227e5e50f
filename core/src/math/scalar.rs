//! The Q16.16 number that all state is made of.

use core::{fmt, ops};

use fixed::types::I16F16;

use super::wide;

/// A number from -32,768 to 32,768 (both excluded), in steps of 1/65,536.
///
/// Sums are exact. Products and quotients truncate towards zero, so they are less than one raw
/// unit off. Overflow saturates at [`MIN`](Self::MIN) and [`MAX`](Self::MAX).
///
/// ```
/// use bitfall::Scalar;
///
/// const QUARTER: Scalar = Scalar::from_f64(0.25);
/// assert_eq!(QUARTER * Scalar::from_int(8), Scalar::from_int(2));
/// assert_eq!(Scalar::MAX + QUARTER, Scalar::MAX);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Scalar(I16F16);

impl Scalar {
    /// 0.
    pub const ZERO: Self = Self::from_raw(0);
    /// 1.
    pub const ONE: Self = Self::from_raw(1 << 16);
    /// One raw unit.
    pub const EPSILON: Self = Self::from_raw(1);
    /// The largest value.
    pub const MAX: Self = Self::from_raw(i32::MAX);
    /// The smallest value, which is `-MAX`.
    pub const MIN: Self = Self::from_raw(-i32::MAX);

    /// From a count of raw units. `i32::MIN` reads as [`MIN`](Self::MIN).
    #[inline]
    pub const fn from_raw(raw: i32) -> Self {
        Self(I16F16::from_bits(if raw == i32::MIN { -i32::MAX } else { raw }))
    }

    /// From a count of raw units that is not `i32::MIN`.
    #[inline]
    pub(crate) const fn in_range(raw: i32) -> Self {
        debug_assert!(raw != i32::MIN);
        Self(I16F16::from_bits(raw))
    }

    /// From a count of raw units that may be out of range.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) const fn from_wide(raw: i64) -> Self {
        Self::in_range(wide::saturate(raw))
    }

    /// The count of raw units.
    #[inline]
    pub const fn raw(self) -> i32 {
        self.0.to_bits()
    }

    /// From a whole number.
    #[inline]
    pub const fn from_int(value: i32) -> Self {
        Self::from_wide((value as i64) << 16)
    }

    /// The nearest value to `numerator / denominator`.
    pub const fn from_ratio(numerator: i32, denominator: i32) -> Self {
        Self::from_wide(wide::div_round((numerator as i64) << 16, denominator as i64))
    }

    /// The nearest value; NaN reads as 0. In a `const` it links no float code.
    pub const fn from_f64(value: f64) -> Self {
        Self::from_wide(wide::round_f64(value * 65536.0))
    }

    /// As [`from_f64`](Self::from_f64).
    pub const fn from_f32(value: f32) -> Self {
        Self::from_f64(value as f64)
    }

    /// The exact value.
    pub const fn to_f64(self) -> f64 {
        self.raw() as f64 / 65536.0
    }

    /// The nearest `f32`, which is exact below 256.
    pub const fn to_f32(self) -> f32 {
        self.raw() as f32 / 65536.0
    }

    /// Rounds down: the pixel that a coordinate lies in.
    #[inline]
    pub const fn floor(self) -> i32 {
        self.raw() >> 16
    }

    /// The size, without the sign.
    #[inline]
    #[must_use]
    pub const fn abs(self) -> Self {
        Self::in_range(self.raw().abs())
    }

    /// Clamped to `-limit..=limit`, where `limit` is not negative.
    #[inline]
    pub(crate) const fn clamp_size(self, limit: Self) -> Self {
        if self.raw() > limit.raw() {
            limit
        } else if self.raw() < -limit.raw() {
            Self::in_range(-limit.raw())
        } else {
            self
        }
    }

    /// The square root, rounded down to a raw unit. Negative numbers give 0.
    #[must_use]
    pub const fn sqrt(self) -> Self {
        if self.raw() <= 0 {
            return Self::ZERO;
        }
        Self::from_raw(wide::root((self.raw() as u64) << 16) as i32)
    }

    /// `self * other`, for `const` context.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    #[must_use]
    pub const fn mul_trunc(self, other: Self) -> Self {
        Self::from_wide(self.raw() as i64 * other.raw() as i64 / 65536)
    }

    /// `self * other` over a count of raw units, truncated only once.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) const fn mul_div(self, other: Self, divisor: u32) -> Self {
        Self::from_wide(wide::div_trunc(self.raw() as i64 * other.raw() as i64, divisor as i64))
    }

    /// `self / other`, for `const` context. Dividing by zero saturates, and 0 / 0 is 0.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    #[must_use]
    pub const fn div_trunc(self, other: Self) -> Self {
        Self::from_wide(wide::div_trunc((self.raw() as i64) << 16, other.raw() as i64))
    }
}

impl ops::Add for Scalar {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::from_raw(self.raw().saturating_add(other.raw()))
    }
}

impl ops::Sub for Scalar {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::from_raw(self.raw().saturating_sub(other.raw()))
    }
}

impl ops::Neg for Scalar {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self::in_range(-self.raw())
    }
}

impl ops::Mul for Scalar {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        self.mul_trunc(other)
    }
}

impl ops::Div for Scalar {
    type Output = Self;
    #[inline]
    fn div(self, other: Self) -> Self {
        self.div_trunc(other)
    }
}

impl From<i16> for Scalar {
    fn from(value: i16) -> Self {
        Self::from_int(value.into())
    }
}

impl From<I16F16> for Scalar {
    fn from(value: I16F16) -> Self {
        Self::from_raw(value.to_bits())
    }
}

impl From<Scalar> for I16F16 {
    fn from(value: Scalar) -> Self {
        value.0
    }
}

/// The shortest decimal that reads back to the same bits.
impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
