//! A finely divided part of a whole.

use core::{fmt, ops};

use fixed::types::U1F31;

use super::{Scalar, wide};

/// A number from 0 to 1 in steps of 2^-31: drag, bounce, brightness, a part of a tick.
///
/// Every constructor clamps to that range. Scaling by a share truncates towards zero, so repeated
/// decay reaches rest from either side.
///
/// ```
/// use bitfall::{Scalar, Share};
///
/// assert_eq!(Scalar::from_int(-6) * Share::HALF, Scalar::from_int(-3));
/// assert_eq!(Share::from_f64(9.0), Share::ONE);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Share(u32);

impl Share {
    /// Nothing.
    pub const ZERO: Self = Self(0);
    /// One half.
    pub const HALF: Self = Self(1 << 30);
    /// Everything.
    pub const ONE: Self = Self(1 << 31);

    /// From a count of 2^-31.
    #[inline]
    pub const fn from_raw(raw: u32) -> Self {
        if raw > Self::ONE.0 { Self::ONE } else { Self(raw) }
    }

    /// The count of 2^-31.
    #[inline]
    pub const fn raw(self) -> u32 {
        self.0
    }

    /// `part / whole`, truncated; all, if `part` is not less than `whole`.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub const fn from_ratio(part: u32, whole: u32) -> Self {
        if part >= whole {
            Self::ONE
        } else if whole > 1 << 31 {
            Self(wide::div_trunc((part as i64) << 31, whole as i64) as u32)
        } else {
            Self(wide::fraction(part, whole))
        }
    }

    /// From a scalar, exactly.
    pub const fn from_scalar(value: Scalar) -> Self {
        Self::from_wide((value.raw() as i64) << 15)
    }

    /// The nearest share; NaN reads as 0. In a `const` it links no float code.
    pub const fn from_f64(value: f64) -> Self {
        Self::from_wide(wide::round_f64(value * Self::ONE.0 as f64))
    }

    /// As [`from_f64`](Self::from_f64).
    pub const fn from_f32(value: f32) -> Self {
        Self::from_f64(value as f64)
    }

    /// From a count of 2^-31 that may be out of range.
    pub(crate) const fn from_wide(raw: i64) -> Self {
        if raw < 0 {
            Self::ZERO
        } else if raw > Self::ONE.0 as i64 {
            Self::ONE
        } else {
            Self(raw as u32)
        }
    }

    /// The exact value.
    pub const fn to_f64(self) -> f64 {
        self.0 as f64 / Self::ONE.0 as f64
    }

    /// The nearest `f32`.
    pub const fn to_f32(self) -> f32 {
        self.to_f64() as f32
    }

    /// As a scalar, truncated.
    pub const fn to_scalar(self) -> Scalar {
        Scalar::from_raw((self.0 >> 15) as i32)
    }

    /// One minus this share.
    #[inline]
    #[must_use]
    pub const fn complement(self) -> Self {
        Self(Self::ONE.0 - self.0)
    }

    /// This share less `other`, or nothing.
    #[inline]
    #[must_use]
    pub const fn saturating_sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }

    /// This share of a whole number, truncated towards zero.
    #[inline]
    pub const fn of_trunc(self, value: i32) -> i32 {
        wide::scale::<0>(value, self.0)
    }

    /// This share of a whole number, to nearest, halves away from zero.
    #[inline]
    pub const fn of_round(self, value: i32) -> i32 {
        wide::scale::<{ 1 << 14 }>(value, self.0)
    }

    /// As [`of_trunc`](Self::of_trunc), for a value below 2^63 in size.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) const fn of_wide(self, value: i64) -> i64 {
        if !cfg!(small_cpu) {
            let product = value as i128 * self.0 as i128;
            return ((product + (value >> 63 & i32::MAX as i64) as i128) >> 31) as i64;
        }
        let (high, low) = ((value.unsigned_abs() >> 32) as u32, value.unsigned_abs() as u32);
        let size = ((wide::mul(high, self.0) << 1) + (wide::mul(low, self.0) >> 31)) as i64;
        if value < 0 { size.wrapping_neg() } else { size }
    }

    /// `part / whole`, from the top 31 bits of each.
    pub(crate) const fn from_wide_ratio(part: u64, whole: u64) -> Self {
        if part >= whole {
            return Self::ONE;
        }
        let (mut part, mut whole) = (part, whole);
        if cfg!(small_cpu) {
            // It has no instruction for either step below.
            while whole >> 31 != 0 {
                (part, whole) = (part >> 1, whole >> 1);
            }
        } else {
            let shift = 33u32.saturating_sub(whole.leading_zeros());
            (part, whole) = (part >> shift, whole >> shift);
        }
        Self::from_ratio(part as u32, whole as u32)
    }
}

impl ops::Mul for Share {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        Self(self.of_wide(other.0.into()) as u32)
    }
}

impl ops::Mul<Share> for Scalar {
    type Output = Self;
    #[inline]
    fn mul(self, share: Share) -> Self {
        Self::in_range(share.of_trunc(self.raw()))
    }
}

/// The shortest decimal that reads back to the same bits.
impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&U1F31::from_bits(self.0), f)
    }
}

impl fmt::Debug for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
