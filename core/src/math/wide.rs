//! Integer steps whose intermediate results need more than 32 bits.

/// Whether the processor lacks both a divider and a 32 x 32 -> 64 multiply, as a Cortex-M0 does.
const SMALL_CPU: bool = cfg!(small_cpu);

/// The full product.
#[inline]
pub(crate) const fn mul(a: u32, b: u32) -> u64 {
    if SMALL_CPU { mul_by_halves(a, b) } else { a as u64 * b as u64 }
}

/// Half the instructions of the compiler's general 64 x 64 routine.
#[inline(never)]
const fn mul_by_halves(a: u32, b: u32) -> u64 {
    let (a_low, a_high, b_low, b_high) = (a & 0xffff, a >> 16, b & 0xffff, b >> 16);
    let low = a_low * b_low;
    let first = a_high * b_low + (low >> 16);
    let second = a_low * b_high + (first & 0xffff);
    let high = a_high * b_high + (first >> 16) + (second >> 16);
    (high as u64) << 32 | (second << 16 | low & 0xffff) as u64
}

/// `value * share / 2^31`, with `BIAS * 2^16` added to its size before that is truncated. Needs
/// `share <= 2^31` and `BIAS <= 2^14`.
#[inline]
pub(crate) const fn scale<const BIAS: u32>(value: i32, share: u32) -> i32 {
    debug_assert!(share <= 1 << 31 && BIAS <= 1 << 14);
    if SMALL_CPU {
        return scale_by_halves::<BIAS>(value, share);
    }
    // No branch on the sign, which is as good as random.
    let (product, bias) = (value as i64 * share as i64, (BIAS as i64) << 16);
    ((product + bias + (product >> 63 & (i32::MAX as i64 - 2 * bias))) >> 31) as i32
}

#[inline(never)]
const fn scale_by_halves<const BIAS: u32>(value: i32, share: u32) -> i32 {
    if value == 0 || share >> 31 != 0 {
        return value;
    }
    let size = value.unsigned_abs();
    let (low, high, fine, coarse) = (size & 0xffff, size >> 16, share & 0xffff, share >> 16);
    let middle = ((low * fine) >> 16) + BIAS + high * fine + low * coarse;
    let size = (2 * high * coarse + (middle >> 15)) as i32;
    if value < 0 { size.wrapping_neg() } else { size }
}

/// `value * unit / 2^16`, truncated towards zero. Needs `unit` to be at most 2^16 in size.
#[inline]
pub(crate) const fn mul_unit(value: i32, unit: i32) -> i32 {
    let (size, factor) = (value.unsigned_abs(), unit.unsigned_abs());
    let size = ((size >> 16) * factor + (((size & 0xffff) * factor) >> 16)) as i32;
    if value ^ unit < 0 { -size } else { size }
}

/// The full product, from two 32-bit multiplies where there is no wider one.
#[inline]
pub(crate) const fn mul_short(a: i32, b: i16) -> i64 {
    if SMALL_CPU { mul_short_by_halves(a, b) } else { a as i64 * b as i64 }
}

#[inline]
const fn mul_short_by_halves(a: i32, b: i16) -> i64 {
    ((((a >> 16) * b as i32) as i64) << 16) + ((a & 0xffff) * b as i32) as i64
}

/// `part / whole` with 31 fraction bits, truncated. Needs `part < whole <= 2^31`.
#[inline]
pub(crate) const fn fraction(part: u32, whole: u32) -> u32 {
    debug_assert!(part < whole && whole <= 1 << 31);
    if SMALL_CPU {
        return fraction_by_digits(part, whole);
    }
    match ((part as u64) << 31).checked_div(whole as u64) {
        Some(quotient) => quotient as u32,
        None => 0,
    }
}

/// Long division in three digits. Each is guessed by a reciprocal, and is at most one short.
const fn fraction_by_digits(mut part: u32, mut whole: u32) -> u32 {
    let shift = leading_zeros((whole - 1) << 1 | 1);
    (part, whole) = (part << shift, whole << shift);
    // 2^31 / top from below: a tangent, and two rounds of Newton's method.
    const fn refined(inverse: u32, top: u32) -> u32 {
        inverse + ((inverse * (((1 << 31) - top * inverse) >> 15)) >> 16)
    }
    let top = (whole >> 15) + 1;
    let inverse = refined(refined(87_379 - ((top * 58_254) >> 16), top), top);
    const fn digit((part, done): (u32, u32), whole: u32, inverse: u32, bits: u32) -> (u32, u32) {
        let digit = ((part >> 15) * inverse) >> (31 - bits);
        let (rest, done) = ((part << bits).wrapping_sub(digit.wrapping_mul(whole)), done << bits);
        if rest >= whole { (rest - whole, done + digit + 1) } else { (rest, done + digit) }
    }
    digit(digit(digit((part, 0), whole, inverse, 11), whole, inverse, 10), whole, inverse, 10).1
}

/// `value / 5`, for less than 2^32 where there is no divider.
#[inline]
pub(crate) const fn fifth(value: usize) -> usize {
    if SMALL_CPU { (mul(value as u32, 0xcccc_cccd) >> 34) as usize } else { value / 5 }
}

/// The square root, rounded down.
#[inline]
pub(crate) const fn root(value: u64) -> u32 {
    if SMALL_CPU { root_by_steps(value) } else { root_by_products(value) }
}

/// One over the root of each 256th from a quarter to 1, at its middle, with 15 fraction bits.
static INVERSE_ROOTS: [u16; 192] = {
    let (mut table, mut at) = ([0; _], 0);
    while let Some((_, [entry, ..])) = table.split_at_mut_checked(at) {
        (*entry, at) = (((1u64 << 39) / (2 * at as u64 + 129)).isqrt() as u16, at + 1);
    }
    table
};

/// A round of Newton's method for the inverse root, and one for the root. Both come from below. It takes half the time of
/// the library's routine, which divides three times.
#[inline(never)]
const fn root_by_products(value: u64) -> u32 {
    let shift = (value | 1).leading_zeros() & !1;
    let (top, high) = (value << shift, value << shift >> 32);
    let Some((_, &[guess, ..])) =
        INVERSE_ROOTS.split_at_checked(((high >> 24) as usize).wrapping_sub(64))
    else {
        return 0;
    };
    let guess = guess as u64;
    let inverse = ((guess * ((3 << 30) - ((high * (guess * guess)) >> 32))) >> 16) - 4;
    let rough = (high * inverse) >> 30;
    let mut root = (rough + ((((top - rough * rough) >> 20) * inverse) >> 43)) >> (shift / 2);
    root += (value - root * root > 2 * root) as u64;
    // Only a root of more than 28 bits can still be short, by a few units.
    while value - root * root > 2 * root {
        root += 1;
    }
    root as u32
}

/// The root of the top 32 bits, and then a bit for each further two. It takes a fifth of the flash of
/// the library's routine, with its table and its divisions.
#[inline(never)]
const fn root_by_steps(mut top: u64) -> u32 {
    let (mut tail, mut pairs) = (0, 0);
    while top >> 32 != 0 {
        (top, tail, pairs) = (top >> 2, tail >> 2 | (top as u32) << 30, pairs + 1);
    }
    let mut root = short_root(top as u32);
    let mut rest = (top as u32 - root * root) as u64;
    while pairs > 0 {
        (rest, tail, pairs) = (rest << 2 | (tail >> 30) as u64, tail << 2, pairs - 1);
        let trial = (root as u64) << 2 | 1;
        root <<= 1;
        if rest >= trial {
            (rest, root) = (rest - trial, root + 1);
        }
    }
    root
}

/// The square root, rounded down, by multiplies alone.
const fn short_root(value: u32) -> u32 {
    let (mut top, mut shift) = (value | 1, 7);
    while top >> 30 == 0 {
        (top, shift) = (top << 2, shift + 1);
    }
    let mut root = (fine_root(top).0 >> shift).saturating_sub(1);
    // The difference is small, so it is right even where the square wraps.
    while value.wrapping_sub((root + 1).wrapping_mul(root + 1)) as i32 >= 0 {
        root += 1;
    }
    root
}

/// The square root with 7 fraction bits, within a few of the last, and 2^38 over that, within a
/// thousandth. Needs `value >= 2^30`, or else 0, whose inverse means nothing.
#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline)]
const fn fine_root(value: u32) -> (u32, u32) {
    // Newton's method for 2^31 / root, and then a round of it for the root.
    const fn refined(inverse: u32, top: u32) -> u32 {
        let square = (((top * inverse) >> 16) * inverse) >> 15;
        inverse.wrapping_mul(((3 << 15) - square) >> 1) >> 15
    }
    let top = value >> 16;
    let inverse = refined(refined(69_790 - ((top * 39_800) >> 16), top), top);
    let root = (top * (inverse >> 1)) >> 14;
    let rest = value.wrapping_sub(root.wrapping_mul(root)) as i32;
    ((root << 7).wrapping_add_signed(((rest >> 7) * (inverse >> 2) as i32) >> 16), inverse)
}

/// A vector's length within a raw unit and 2^-20 of itself, and the means to divide by that. It takes a quarter of the
/// instructions of the exact length on a small processor.
pub(crate) struct Length {
    pub(crate) raw: u32,
    /// The length times 2^`shift` / 2^10, which has 23 bits, and 2^38 over that.
    shift: u32,
    root: u32,
    inverse: u32,
}

impl Length {
    /// Neither is `i32::MIN`.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) const fn of(x: i32, y: i32) -> Self {
        const fn square(value: u32) -> u32 {
            let (high, low) = (value >> 17, value >> 2 & 0x7fff);
            high * high + ((high * low) >> 14)
        }
        let (x, y) = (x.unsigned_abs(), y.unsigned_abs());
        let mut shift = leading_zeros(x | y | 1);
        let mut sum = square(x << shift) + square(y << shift);
        if sum >> 30 == 0 {
            (sum, shift) = (sum << 2, shift + 1);
        }
        let (root, inverse) = fine_root(sum);
        let raw = match (x, y) {
            (0, _) | (_, 0) => x | y,
            _ if shift > 10 => ((root >> (shift - 11)) + 1) >> 1,
            _ => root << (10 - shift),
        };
        Self { raw, shift, root, inverse }
    }

    /// One of the vector's parts at a length of 2^16, within 0.6.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) const fn unit(&self, part: i32) -> i32 {
        let size = part.unsigned_abs() << (self.shift - 1) >> 9;
        let guess = ((size >> 7) * self.inverse) >> 15;
        let rest = (size << 16).wrapping_sub(guess.wrapping_mul(self.root)) as i32;
        let size = guess as i32 + (((rest >> 16) * self.inverse as i32 + (1 << 21)) >> 22);
        size * (part >> 31 | 1)
    }
}

/// Of a number above 0. In line, it is half the instructions of the compiler's routine.
#[inline(always)]
pub(crate) const fn leading_zeros(value: u32) -> u32 {
    if SMALL_CPU { zeros_by_nibbles(value) } else { value.leading_zeros() }
}

#[inline(always)]
const fn zeros_by_nibbles(mut value: u32) -> u32 {
    let mut zeros = 0;
    while value >> 28 == 0 {
        (value, zeros) = (value << 4, zeros + 4);
    }
    // Two bits for each value of the top three.
    zeros + (0x5b >> (value >> 29 << 1) & 3)
}

/// `None` if `b` is 0.
#[inline]
const fn quotient(a: u64, b: u64) -> Option<u64> {
    if SMALL_CPU && b != 0 { Some(quotient_by_bits(a, b)) } else { a.checked_div(b) }
}

/// Long division, in a tenth of the flash of the compiler's routines. The divisor is not 0.
#[inline(never)]
const fn quotient_by_bits(mut rest: u64, mut divisor: u64) -> u64 {
    let (mut quotient, mut bit) = (0, 1);
    while divisor <= rest >> 4 {
        (divisor, bit) = (divisor << 4, bit << 4);
    }
    while divisor <= rest >> 1 {
        (divisor, bit) = (divisor << 1, bit << 1);
    }
    loop {
        if rest >= divisor {
            (rest, quotient) = (rest - divisor, quotient | bit);
        }
        (divisor, bit) = (divisor >> 1, bit >> 1);
        if bit == 0 {
            return quotient;
        }
    }
}

/// `a / b`, truncated towards zero. Dividing by zero gives the largest value of `a`'s sign, or 0.
#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline)]
pub(crate) const fn div_trunc(a: i64, b: i64) -> i64 {
    if !SMALL_CPU && b > 0 && a > i64::MIN {
        return a / b;
    }
    let size = match quotient(a.unsigned_abs(), b.unsigned_abs()) {
        Some(size) if size <= i64::MAX as u64 => size as i64,
        _ if a == 0 => 0,
        _ => i64::MAX,
    };
    if (a < 0) != (b < 0) { -size } else { size }
}

/// `a / b` to nearest, halves away from zero. Zero divides as in [`div_trunc`].
#[inline]
pub(crate) const fn div_round(a: i64, b: i64) -> i64 {
    let half = (b.unsigned_abs() / 2) as i64;
    div_trunc(if a < 0 { a.saturating_sub(half) } else { a.saturating_add(half) }, b)
}

/// Clamps to `-i32::MAX..=i32::MAX`, a range that is its own mirror image.
#[inline]
pub(crate) const fn saturate(value: i64) -> i32 {
    if value > i32::MAX as i64 {
        i32::MAX
    } else if value < -i32::MAX as i64 {
        -i32::MAX
    } else {
        value as i32
    }
}

/// The nearest whole number, halves away from zero. NaN gives 0 and infinities saturate.
pub(crate) const fn round_f64(value: f64) -> i64 {
    // Adding 0.5 first would round twice.
    let whole = value as i64;
    let rest = value - whole as f64;
    whole.saturating_add((rest >= 0.5) as i64 - (rest <= -0.5) as i64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Random, Share};

    #[test]
    fn the_routines_for_small_processors_equal_the_others() {
        const HALF: u32 = 1 << 14;
        let mut random = Random::new(1);
        let mut sample = || random.next_u32() >> random.below(32);
        for _ in 0..100_000 {
            let (a, b) = (sample(), sample());
            assert_eq!(mul_by_halves(a, b), u64::from(a) * u64::from(b));
            let (long, short) = (a.reverse_bits() as i32, b as i16);
            assert_eq!(mul_short_by_halves(long, short), i64::from(long) * i64::from(short));
            let (part, whole) = (a.min(b) / 2, a.max(b) / 2 + 1);
            assert_eq!(fraction_by_digits(part, whole), fraction(part, whole));
            let share = b.min(1 << 31);
            assert_eq!(scale_by_halves::<0>(long, share), scale::<0>(long, share));
            assert_eq!(scale_by_halves::<HALF>(long, share), scale::<HALF>(long, share));
            let signed = (mul(a, b) >> 1) as i64 * i64::from(long.signum());
            let exact = i128::from(signed) * i128::from(share) / (1 << 31);
            assert_eq!(i128::from(Share::from_raw(share).of_wide(signed)), exact);
            let (big, other) = (mul(a, sample()), mul(b, sample()) / 2 + 1);
            let square = mul(a, a);
            for value in [big, square, square.saturating_sub(1), square + 2 * u64::from(a)] {
                assert_eq!([root_by_steps(value), root(value)], [value.isqrt() as u32; 2]);
            }
            let (x, y) = ((a / 2) as i32, -((b / 2) as i32));
            let exact = f64::from(x).hypot(y.into());
            let length = Length::of(x, y);
            assert!((f64::from(length.raw) - exact).abs() <= 1.0 + exact / 1_048_576.0, "{x} {y}");
            for (unit, part) in [x, y].map(|part| (length.unit(part), part)) {
                let error = f64::from(unit) - 65_536.0 * f64::from(part) / exact.max(1.0);
                assert!(error.abs() <= 0.6 && unit.abs() <= 1 << 16, "{x} {y}");
            }
            assert_eq!(zeros_by_nibbles(a | 1), (a | 1).leading_zeros());
            assert_eq!(root_by_steps(a.into()), a.isqrt());
            assert_eq!(quotient_by_bits(big, other), big / other);
        }
        for value in [i32::MIN, -i32::MAX, i32::MAX] {
            for share in [(1 << 31) - 1, 1 << 31] {
                assert_eq!(scale_by_halves::<HALF>(value, share), scale::<HALF>(value, share));
            }
        }
        assert_eq!([root_by_steps(u64::MAX), root(u64::MAX)], [u32::MAX; 2]);
        // Every first guess, at both ends of the numbers that share it.
        for top in (0..=u16::MAX).flat_map(|top| [0, 0xffff].map(|low| u32::from(top) << 16 | low))
        {
            assert_eq!(root_by_steps(top.into()), top.isqrt());
            let long = u64::from(top) << 32 | u64::from(top.rotate_right(16));
            assert_eq!([root(top.into()), root(long)], [top.isqrt(), long.isqrt() as u32]);
            for whole in [top / 2 + 1, (top / 2).max(1)] {
                for part in [whole - 1, whole / 2, sample() % whole] {
                    assert_eq!(fraction_by_digits(part, whole), fraction(part, whole));
                }
            }
        }
        assert_eq!([1, 1 << 63].map(|b| quotient_by_bits(1 << 63, b)), [1 << 63, 1]);
        assert_eq!(mul_by_halves(u32::MAX, u32::MAX), u64::from(u32::MAX).pow(2));
        assert_eq!(fraction_by_digits((1 << 31) - 1, 1 << 31), (1 << 31) - 1);
    }
}
