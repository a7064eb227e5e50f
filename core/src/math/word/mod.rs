//! Arithmetic that is written once, for one number and for sixteen in a vector.
//!
//! Code that is generic over [`Word`] is `inline(always)` wherever a vector may reach it, and has no closures: only so is
//! it compiled for the chosen instructions.

#[cfg(wide_solver)]
pub(crate) mod vector;

use core::ops::{Add, BitAnd, BitOr, Mul, Neg, Shl, Shr, Sub};

use super::wide;

/// Where a [`Product`] saturates. Two of it and a quarter of the range still fit a word.
pub(crate) const LIMIT: i32 = (3 << 28) - 1;

/// 32 bits with a sign. Its operators must not overflow.
pub(crate) trait Word:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Neg<Output = Self>
    + Mul<i32, Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + BitOr<Output = Self>
{
    type Product: Product<Self>;
    type Mask: Mask<Self>;

    /// One number, for which a branch around idle work pays.
    const IS_SINGLE: bool;

    /// A constant of its type.
    fn like(self, value: i32) -> Self;
    /// These two wrap.
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn lesser(self, other: Self) -> Self;
    fn greater(self, other: Self) -> Self;
    fn exceeds(self, other: Self) -> Self::Mask;
    fn is_zero(self) -> Self::Mask;
    fn times(self, other: Self) -> Self::Product;

    /// Calls `work` for each lane.
    fn each<const N: usize>(words: [Self; N], work: fn([i32; N]) -> [i32; N]) -> [Self; N];

    /// Needs a factor that fits 16 bits.
    #[inline(always)]
    fn times_short(self, factor: Self) -> Self::Product {
        self.times(factor)
    }

    #[inline(always)]
    fn at_most(self, most: i32) -> Self {
        self.lesser(self.like(most))
    }

    #[inline(always)]
    fn at_least(self, least: i32) -> Self {
        self.greater(self.like(least))
    }

    /// No further from zero than `size`.
    #[inline(always)]
    fn within(self, size: Self) -> Self {
        self.lesser(size).greater(-size)
    }

    #[inline(always)]
    fn is_above(self, value: i32) -> Self::Mask {
        self.exceeds(self.like(value))
    }
}

/// An exact product, or a sum of such. `BITS` is from 1 to 31.
pub(crate) trait Product<W>: Copy {
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    /// Drops fraction bits, and wraps. Halves round away from zero.
    fn round<const BITS: u32>(self) -> W;
    /// The same, but it saturates at [`LIMIT`].
    fn round_within<const BITS: u32>(self) -> W;
    /// For one that is not negative.
    fn floor_within<const BITS: u32>(self) -> W;
}

/// A truth value for each lane.
pub(crate) trait Mask<W>: Copy + BitAnd<Output = Self> + BitOr<Output = Self> {
    fn choose(self, then: W, otherwise: W) -> W;
    fn all(self) -> bool;
}

/// The sum of two products.
#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline(always))]
pub(crate) fn dot<W: Word>(a: [W; 2], b: [W; 2]) -> W::Product {
    a[0].times(b[0]).plus(a[1].times(b[1]))
}

impl Word for i32 {
    type Product = i64;
    type Mask = bool;
    const IS_SINGLE: bool = true;

    #[inline(always)]
    fn like(self, value: i32) -> Self {
        value
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self.wrapping_sub(other)
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        self.min(other)
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        self.max(other)
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> bool {
        self > other
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self == 0
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn times(self, other: Self) -> i64 {
        i64::from(self) * i64::from(other)
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn times_short(self, factor: Self) -> i64 {
        wide::mul_short(self, factor as i16)
    }

    #[inline(always)]
    fn each<const N: usize>(words: [Self; N], work: fn([i32; N]) -> [i32; N]) -> [Self; N] {
        work(words)
    }
}

#[inline(always)]
fn rounded(value: i64, bits: u32) -> i64 {
    value.wrapping_add((1 << (bits - 1)) + (value >> 63)) >> bits
}

impl Product<i32> for i64 {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self.wrapping_sub(other)
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn round<const BITS: u32>(self) -> i32 {
        rounded(self, BITS) as i32
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn round_within<const BITS: u32>(self) -> i32 {
        rounded(self, BITS).clamp((-LIMIT).into(), LIMIT.into()) as i32
    }

    #[inline(always)]
    fn floor_within<const BITS: u32>(self) -> i32 {
        (self >> BITS).min(LIMIT.into()) as i32
    }
}

impl Mask<i32> for bool {
    #[inline(always)]
    fn choose(self, then: i32, otherwise: i32) -> i32 {
        if self { then } else { otherwise }
    }

    #[inline(always)]
    fn all(self) -> bool {
        self
    }
}
