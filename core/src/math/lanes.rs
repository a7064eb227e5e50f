//! The routines of [`wide`](super::wide) on sixteen numbers at a time, with the same bits.
//!
//! Whatever takes a vector is `inline(always)`: only so is it compiled for the chosen instructions.

#![allow(clippy::indexing_slicing, reason = "arrays are indexed within their constant lengths")]

use fearless_simd::prelude::*;
pub(crate) use fearless_simd::{i32x16 as Lanes, mask32x16 as Choice, u32x16 as Sizes};
use fearless_simd::{i64x8, u64x8};

pub(crate) const LANES: usize = 16;

/// Things that go through each stage together: one for each bit of a word.
pub(crate) const BLOCK: usize = 64;

pub(crate) const GROUPS: usize = BLOCK / LANES;

/// One field of a block's things.
pub(crate) type Column = [[i32; LANES]; GROUPS];

const LOW: u64 = 0xffff_ffff;

/// Adds the bits of a block's next group.
#[inline]
pub(crate) fn push_group(bits: u64, group: u64) -> u64 {
    bits >> LANES | group << (BLOCK - LANES)
}

#[inline(always)]
pub(crate) fn size<S: Simd>(value: Lanes<S>) -> Sizes<S> {
    value.abs().bitcast()
}

/// A size, negated where `sign` is negative.
#[inline(always)]
pub(crate) fn signed<S: Simd>(size: Sizes<S>, sign: Lanes<S>) -> Lanes<S> {
    let size: Lanes<S> = size.bitcast();
    sign.simd_lt(0).select(-size, size)
}

/// As `Share::of_trunc`. Even and odd lanes are multiplied apart, in 64 bits.
#[inline(always)]
pub(crate) fn scale_size<S: Simd>(size: Sizes<S>, share: Sizes<S>) -> Sizes<S> {
    let (size, share): (u64x8<S>, u64x8<S>) = (size.bitcast(), share.bitcast());
    let even = ((size & LOW) * (share & LOW)) >> 31;
    let odd = ((size >> 32) * (share >> 32)) << 1;
    (even | (odd & !LOW)).bitcast()
}

#[inline(always)]
pub(crate) fn scale<S: Simd>(value: Lanes<S>, share: Sizes<S>) -> Lanes<S> {
    signed(scale_size(size(value), share), value)
}

/// As `wide::mul_unit`.
#[inline(always)]
pub(crate) fn mul_unit_size<S: Simd>(size: Sizes<S>, unit: Sizes<S>) -> Sizes<S> {
    (size >> 16) * unit + (((size & 0xffff) * unit) >> 16)
}

#[inline(always)]
pub(crate) fn mul_unit<S: Simd>(value: Lanes<S>, unit: Lanes<S>) -> Lanes<S> {
    signed(mul_unit_size(size(value), size(unit)), value ^ unit)
}

/// `value / 2^bits`, truncated towards zero.
#[inline(always)]
pub(crate) fn shrink<S: Simd>(value: Lanes<S>, bits: u32) -> Lanes<S> {
    (value + ((value >> 31) & ((1 << bits) - 1))) >> bits
}

/// Where the sum of the exact products of three pairs is negative.
#[inline(always)]
pub(crate) fn sum_is_negative<S: Simd>([a, b, c]: [[Lanes<S>; 2]; 3]) -> Choice<S> {
    #[inline(always)]
    fn products<S: Simd>([a, b]: [Lanes<S>; 2]) -> [i64x8<S>; 2] {
        let (a, b): (i64x8<S>, i64x8<S>) = (a.bitcast(), b.bitcast());
        [((a << 32) >> 32) * ((b << 32) >> 32), (a >> 32) * (b >> 32)]
    }
    let (a, b, c) = (products(a), products(b), products(c));
    let even: u64x8<S> = (a[0] + b[0] + c[0]).bitcast();
    let odd: u64x8<S> = (a[1] + b[1] + c[1]).bitcast();
    let tops: Lanes<S> = ((even >> 32) | (odd & !LOW)).bitcast();
    tops.simd_lt(0)
}

/// The compiler makes one instruction of this where there is one.
#[inline(always)]
fn leading_zeros<S: Simd>(value: Sizes<S>) -> Sizes<S> {
    let mut each = value.to_array();
    for lane in &mut each {
        *lane = lane.leading_zeros();
    }
    Sizes::load_array(value.simd, each)
}

/// As `wide::Length`: the lengths of vectors of these sizes, which are left at a length of 2^16. Each step depends on
/// the last, so all groups take a few of them before any takes more. The processor then works on several at once.
#[inline(always)]
pub(crate) fn normalize<S: Simd>(sizes: &mut [[Sizes<S>; 2]; GROUPS]) -> [Sizes<S>; GROUPS] {
    #[inline(always)]
    fn square<S: Simd>(value: Sizes<S>) -> Sizes<S> {
        let (high, low) = (value >> 17, (value >> 2) & 0x7fff);
        high * high + ((high * low) >> 14)
    }
    #[inline(always)]
    fn unit<S: Simd>(part: Sizes<S>, root: Sizes<S>, inverse: Sizes<S>) -> Sizes<S> {
        let guess = ((part >> 7) * inverse) >> 15;
        let rest: Lanes<S> = ((part << 16) - guess * root).bitcast();
        let step: Lanes<S> = ((rest >> 16) * inverse.bitcast::<Lanes<S>>() + (1 << 21)) >> 22;
        guess + step.bitcast::<Sizes<S>>()
    }
    let simd = sizes[0][0].simd;
    let [mut sums, mut shifts, mut inverses, mut lengths] = [[Sizes::splat(simd, 0); GROUPS]; 4];
    let mut parts = *sizes;
    for (at, &[x, y]) in sizes.iter().enumerate() {
        let shift = leading_zeros(x | y | 1);
        let sum = square(x << shift) + square(y << shift);
        let is_low = sum.simd_lt(1 << 30);
        (sums[at], shifts[at]) = (is_low.select(sum << 2, sum), is_low.select(shift + 1, shift));
        parts[at] = [x << (shifts[at] - 1) >> 9, y << (shifts[at] - 1) >> 9];
        inverses[at] = Sizes::splat(simd, 69_790) - (((sums[at] >> 16) * 39_800) >> 16);
    }
    for _ in 0..2 {
        for (inverse, &sum) in inverses.iter_mut().zip(&sums) {
            let square = ((((sum >> 16) * *inverse) >> 16) * *inverse) >> 15;
            *inverse = (*inverse * ((Sizes::splat(simd, 3 << 15) - square) >> 1)) >> 15;
        }
    }
    for (at, (&sum, &inverse)) in sums.iter().zip(&inverses).enumerate() {
        let root = ((sum >> 16) * (inverse >> 1)) >> 14;
        let (rest, slope): (Lanes<S>, Lanes<S>) =
            ((sum - root * root).bitcast(), (inverse >> 2).bitcast());
        let step: Sizes<S> = (((rest >> 7) * slope) >> 16).bitcast();
        lengths[at] = (root << 7) + step;
    }
    for at in 0..GROUPS {
        let (root, shift, inverse, [x, y]) = (lengths[at], shifts[at], inverses[at], sizes[at]);
        let long = root << (Sizes::splat(simd, 10) - shift.min(10));
        let length = shift.simd_gt(10).select(((root >> (shift.max(11) - 11)) + 1) >> 1, long);
        lengths[at] = x.min(y).simd_eq(0).select(x | y, length);
        sizes[at] = [unit(parts[at][0], root, inverse), unit(parts[at][1], root, inverse)];
    }
    lengths
}

/// Numbers from 1 to 2^31, ready to divide by.
#[derive(Clone, Copy)]
pub(crate) struct Divisor<S: Simd> {
    shift: Sizes<S>,
    whole: Sizes<S>,
    inverse: Sizes<S>,
}

impl<S: Simd> Divisor<S> {
    #[inline(always)]
    pub(crate) fn new(whole: Sizes<S>) -> Self {
        let (simd, shift) = (whole.simd, leading_zeros(((whole - 1) << 1) | 1));
        let whole = whole << shift;
        let top = (whole >> 15) + 1;
        let mut inverse = Sizes::splat(simd, 87_379) - ((top * 58_254) >> 16);
        for _ in 0..2 {
            inverse += (inverse * ((Sizes::splat(simd, 1 << 31) - top * inverse) >> 15)) >> 16;
        }
        Self { shift, whole, inverse }
    }

    /// As `wide::fraction`, where `part` is less than the divisor.
    #[inline(always)]
    pub(crate) fn fraction(self, part: Sizes<S>) -> Sizes<S> {
        let (mut part, mut done) = (part << self.shift, Sizes::splat(part.simd, 0));
        for bits in [11, 10, 10] {
            let digit = ((part >> 15) * self.inverse) >> (31 - bits);
            let (rest, sum) = ((part << bits) - digit * self.whole, (done << bits) + digit);
            (part, done) =
                (rest.min(rest - self.whole), rest.simd_ge(self.whole).select(sum + 1, sum));
        }
        done
    }
}

/// As `wide::fraction`, by one divisor for all, from 1 to 2^31.
#[derive(Clone, Copy)]
pub(crate) struct Reciprocal {
    shift: u32,
    whole: u32,
    /// 2^62 over that, less 2^31.
    inverse: u32,
}

impl Reciprocal {
    #[inline]
    pub(crate) fn new(whole: u32) -> Self {
        let shift = (whole.wrapping_sub(1) << 1 | 1).leading_zeros();
        let whole = whole << shift;
        let inverse = (1u64 << 62).checked_div(whole.into()).unwrap_or(0) as u32 & (u32::MAX >> 1);
        Self { shift, whole, inverse }
    }

    #[inline(always)]
    pub(crate) fn fraction<S: Simd>(self, part: Sizes<S>) -> Sizes<S> {
        let part = part << self.shift;
        let guess = part + scale_size(part, Sizes::splat(part.simd, self.inverse));
        ((part << 31) - guess * self.whole).simd_ge(self.whole).select(guess + 1, guess)
    }
}

/// Asks for the cache line at any address, on a processor for which safe code can.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused))]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    {
        fearless_simd::kernel!(
            #[inline(always)]
            fn ask(_simd: Sse2, address: *const i8) {
                core::arch::x86_64::_mm_prefetch::<{ core::arch::x86_64::_MM_HINT_T0 }>(address);
            }
        );
        fearless_simd::Level::baseline()
            .as_sse2()
            .into_iter()
            .for_each(|it| ask(it, address.cast()));
    }
}
