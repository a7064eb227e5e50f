//! Sixteen words at a time, on x86-64.

#![allow(clippy::indexing_slicing, reason = "arrays are indexed within their constant lengths")]

#[allow(clippy::wildcard_imports, reason = "they are named for their instructions")]
use core::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{Avx2, Avx512, i32x8, i64x8, kernel, u64x8};

use super::{LIMIT, Mask, Product, Word};
use crate::math::lanes::{Choice, LANES, Lanes};

/// The instructions that multiply well enough.
pub(crate) trait Instructions: Simd {
    /// The full products of the even lanes.
    fn multiply(self, a: Lanes<Self>, b: Lanes<Self>) -> Lanes<Self>;
    /// Swaps rows and columns within each four lanes.
    fn transpose(self, rows: [Lanes<Self>; 4]) -> [Lanes<Self>; 4];
}

macro_rules! kernels {
    ($token:ident, $type:ty, $multiply:ident = $mul:ident, $transpose:ident = [$low:ident, $high:ident, $lows:ident, $highs:ident]) => {
        kernel!(
            #[inline(always)]
            fn $multiply(simd: $token, a: $type, b: $type) -> $type {
                $mul(a.into(), b.into()).simd_into(simd)
            }
        );
        kernel!(
            #[inline(always)]
            fn $transpose(simd: $token, rows: [$type; 4]) -> [$type; 4] {
                let [a, b, c, d] = [rows[0].into(), rows[1].into(), rows[2].into(), rows[3].into()];
                let [a, b, c, d] = [$low(a, b), $high(a, b), $low(c, d), $high(c, d)];
                [
                    $lows(a, c).simd_into(simd),
                    $highs(a, c).simd_into(simd),
                    $lows(b, d).simd_into(simd),
                    $highs(b, d).simd_into(simd),
                ]
            }
        );
    };
}

kernels!(
    Avx512,
    Lanes<Avx512>,
    multiply_all = _mm512_mul_epi32,
    transpose_all = [
        _mm512_unpacklo_epi32,
        _mm512_unpackhi_epi32,
        _mm512_unpacklo_epi64,
        _mm512_unpackhi_epi64
    ]
);
kernels!(
    Avx2,
    i32x8<Avx2>,
    multiply_half = _mm256_mul_epi32,
    transpose_half = [
        _mm256_unpacklo_epi32,
        _mm256_unpackhi_epi32,
        _mm256_unpacklo_epi64,
        _mm256_unpackhi_epi64
    ]
);

impl Instructions for Avx512 {
    #[inline(always)]
    fn multiply(self, a: Lanes<Self>, b: Lanes<Self>) -> Lanes<Self> {
        multiply_all(self, a, b)
    }

    #[inline(always)]
    fn transpose(self, rows: [Lanes<Self>; 4]) -> [Lanes<Self>; 4] {
        transpose_all(self, rows)
    }
}

impl Instructions for Avx2 {
    #[inline(always)]
    fn multiply(self, a: Lanes<Self>, b: Lanes<Self>) -> Lanes<Self> {
        let (a, b) = (a.split(), b.split());
        multiply_half(self, a.0, b.0).combine(multiply_half(self, a.1, b.1))
    }

    #[inline(always)]
    fn transpose(self, [a, b, c, d]: [Lanes<Self>; 4]) -> [Lanes<Self>; 4] {
        let (a, b, c, d) = (a.split(), b.split(), c.split(), d.split());
        let low = transpose_half(self, [a.0, b.0, c.0, d.0]);
        let high = transpose_half(self, [a.1, b.1, c.1, d.1]);
        [
            low[0].combine(high[0]),
            low[1].combine(high[1]),
            low[2].combine(high[2]),
            low[3].combine(high[3]),
        ]
    }
}

impl<S: Instructions> Word for Lanes<S> {
    type Product = Products<S>;
    type Mask = Choice<S>;
    const IS_SINGLE: bool = false;

    #[inline(always)]
    fn like(self, value: i32) -> Self {
        Self::splat(self.simd, value)
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self - other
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
    fn exceeds(self, other: Self) -> Choice<S> {
        self.simd_gt(other)
    }

    #[inline(always)]
    fn is_zero(self) -> Choice<S> {
        self.simd_eq(0)
    }

    #[inline(always)]
    fn times(self, other: Self) -> Products<S> {
        #[inline(always)]
        fn odd<S: Simd>(lanes: Lanes<S>) -> Lanes<S> {
            (lanes.bitcast::<u64x8<S>>() >> 32).bitcast()
        }
        let (even, odd) =
            (self.simd.multiply(self, other), self.simd.multiply(odd(self), odd(other)));
        Products { even: even.bitcast(), odd: odd.bitcast() }
    }

    #[inline(always)]
    fn each<const N: usize>(mut words: [Self; N], work: fn([i32; N]) -> [i32; N]) -> [Self; N] {
        let mut rows = [[0; LANES]; N];
        for at in 0..N {
            rows[at] = words[at].into();
        }
        for lane in 0..LANES {
            let done = work(core::array::from_fn(|at| rows[at][lane]));
            rows.iter_mut().zip(done).for_each(|(row, word)| row[lane] = word);
        }
        for at in 0..N {
            words[at] = rows[at].simd_into(words[at].simd);
        }
        words
    }
}

/// Those of the even lanes, and of the odd ones.
#[derive(Clone, Copy)]
pub(crate) struct Products<S: Simd> {
    even: i64x8<S>,
    odd: i64x8<S>,
}

impl<S: Instructions> Products<S> {
    /// With what makes a floor round to the nearest.
    #[inline(always)]
    fn biased(self, bits: u32) -> Self {
        #[inline(always)]
        fn biased<S: Simd>(value: i64x8<S>, bits: u32) -> i64x8<S> {
            let is_negative: i64x8<S> = (value.bitcast::<u64x8<S>>() >> 63).bitcast();
            value + (1i64 << (bits - 1)) - is_negative
        }
        Self { even: biased(self.even, bits), odd: biased(self.odd, bits) }
    }

    #[inline(always)]
    fn capped(self, bits: u32) -> Self {
        let most = i64::from(LIMIT) << bits;
        Self { even: self.even.min(most), odd: self.odd.min(most) }
    }

    #[inline(always)]
    fn floor(self, bits: u32) -> Lanes<S> {
        const LOW: u64 = 0xffff_ffff;
        let (even, odd): (u64x8<S>, u64x8<S>) = (self.even.bitcast(), self.odd.bitcast());
        (((even >> bits) & LOW) | ((odd << (32 - bits)) & !LOW)).bitcast()
    }
}

impl<S: Instructions> Product<Lanes<S>> for Products<S> {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self { even: self.even + other.even, odd: self.odd + other.odd }
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self { even: self.even - other.even, odd: self.odd - other.odd }
    }

    #[inline(always)]
    fn round<const BITS: u32>(self) -> Lanes<S> {
        self.biased(BITS).floor(BITS)
    }

    #[inline(always)]
    fn round_within<const BITS: u32>(self) -> Lanes<S> {
        let (Self { even, odd }, least) =
            (self.biased(BITS).capped(BITS), i64::from(-LIMIT) << BITS);
        Self { even: even.max(least), odd: odd.max(least) }.floor(BITS)
    }

    #[inline(always)]
    fn floor_within<const BITS: u32>(self) -> Lanes<S> {
        self.capped(BITS).floor(BITS)
    }
}

impl<S: Instructions> Mask<Lanes<S>> for Choice<S> {
    #[inline(always)]
    fn choose(self, then: Lanes<S>, otherwise: Lanes<S>) -> Lanes<S> {
        self.select(then, otherwise)
    }

    #[inline(always)]
    fn all(self) -> bool {
        self.all_true()
    }
}
