//! Integer steps whose intermediate results need more than 32 bits.

/// Whether the processor lacks both a divider and a 32 x 32 -> 64 multiply, as a Cortex-M0 does.
/// Among Arm targets, those without compare-and-swap are the ones.
const NARROW: bool = cfg!(all(target_arch = "arm", not(target_has_atomic = "32")));

/// The full product.
#[inline(always)]
pub(crate) const fn mul(a: u32, b: u32) -> u64 {
    if NARROW { mul_by_halves(a, b) } else { a as u64 * b as u64 }
}

/// Half the instructions of the compiler's general 64 x 64 routine.
#[inline(always)]
const fn mul_by_halves(a: u32, b: u32) -> u64 {
    let (a_low, a_high, b_low, b_high) = (a & 0xffff, a >> 16, b & 0xffff, b >> 16);
    let low = a_low * b_low;
    let first = a_high * b_low + (low >> 16);
    let second = a_low * b_high + (first & 0xffff);
    let high = a_high * b_high + (first >> 16) + (second >> 16);
    (high as u64) << 32 | (second << 16 | low & 0xffff) as u64
}

/// The full product, from two 32-bit multiplies where there is no wider one.
#[inline(always)]
pub(crate) const fn mul_short(a: i32, b: i16) -> i64 {
    if NARROW { mul_short_by_halves(a, b) } else { a as i64 * b as i64 }
}

#[inline(always)]
const fn mul_short_by_halves(a: i32, b: i16) -> i64 {
    ((((a >> 16) * b as i32) as i64) << 16) + ((a & 0xffff) * b as i32) as i64
}

/// `part / whole` with 31 fraction bits, truncated. Needs `part < whole <= 2^31`.
#[inline(always)]
pub(crate) const fn fraction(part: u32, whole: u32) -> u32 {
    if NARROW {
        return fraction_by_bits(part, whole);
    }
    match ((part as u64) << 31).checked_div(whole as u64) {
        Some(quotient) => quotient as u32,
        None => 0,
    }
}

const fn fraction_by_bits(mut part: u32, whole: u32) -> u32 {
    // The leading one counts the rounds: it reaches the top bit after 31.
    let mut quotient = 1;
    while quotient < 1 << 31 {
        part <<= 1;
        quotient <<= 1;
        if part >= whole {
            part -= whole;
            quotient += 1;
        }
    }
    quotient - (1 << 31)
}

/// `a / b`, truncated towards zero. Dividing by zero gives the largest value of `a`'s sign, or 0.
#[inline]
pub(crate) const fn div_trunc(a: i64, b: i64) -> i64 {
    let size = match a.unsigned_abs().checked_div(b.unsigned_abs()) {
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
#[inline(always)]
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
    use crate::math::Random;

    #[test]
    fn the_narrow_routines_equal_the_wide_ones() {
        let mut random = Random::new(1);
        let mut sample = || random.next_u32() >> random.below(32);
        for _ in 0..100_000 {
            let (a, b) = (sample(), sample());
            assert_eq!(mul_by_halves(a, b), u64::from(a) * u64::from(b));
            let (long, short) = (a.reverse_bits() as i32, b as i16);
            assert_eq!(mul_short_by_halves(long, short), i64::from(long) * i64::from(short));
            let (part, whole) = (a.min(b) / 2, a.max(b) / 2 + 1);
            assert_eq!(fraction_by_bits(part, whole), fraction(part, whole));
        }
        assert_eq!(mul_by_halves(u32::MAX, u32::MAX), u64::from(u32::MAX).pow(2));
        assert_eq!(fraction_by_bits((1 << 31) - 1, 1 << 31), (1 << 31) - 1);
    }
}
