//! A turn about the origin, finer than an [`Angle`].

use super::{Angle, Normal, Vec2, wide};

/// Pi / 2, with 30 fraction bits.
pub(crate) const QUARTER_TURN: i64 = 1_686_629_713;

/// Drops `bits` fraction bits, at least one. Halves round away from zero.
#[inline(always)]
pub(crate) const fn round_off(value: i64, bits: u32) -> i64 {
    (value + (1 << (bits - 1)) + (value >> 63)) >> bits
}

/// A cosine and a sine, with 30 fraction bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub(crate) struct Rotation {
    pub(crate) cos: i32,
    pub(crate) sin: i32,
}

impl Rotation {
    /// Unused storage, which is all zero.
    pub(crate) const EMPTY: Self = Self { cos: 0, sin: 0 };
    pub(crate) const NONE: Self = Self { cos: 1 << 30, sin: 0 };

    /// By `angle` in 2^-32 of a turn. It is within 2^-25, and exact at quarter turns.
    #[inline(never)]
    pub(crate) fn of(angle: i32) -> Self {
        Self::of_in_line(angle)
    }

    /// For a loop that the compiler makes vectors of.
    #[inline(always)]
    pub(crate) fn of_in_line(angle: i32) -> Self {
        // Taylor terms, highest first, for up to an eighth of a turn.
        const SIN: [u32; 5] = [2959, 213_044, 8_947_849, 178_956_971, 1 << 30];
        const COS: [u32; 5] = [26_631, 1_491_308, 44_739_243, 1 << 29, 1 << 30];
        let size = angle.unsigned_abs();
        let in_quarter = if size > 1 << 30 { (1 << 31) - size } else { size };
        let is_steep = in_quarter > 1 << 29;
        let part = if is_steep { (1 << 30) - in_quarter } else { in_quarter };
        let product = |a: u32, b: u32| (wide::mul(a, b) >> 30) as u32;
        let radians = product(part, QUARTER_TURN as u32);
        let square = product(radians, radians);
        let sum = |terms: [u32; 5]| terms.iter().fold(0, |sum, term| term - product(sum, square));
        let (sin, cos) = (product(sum(SIN), radians) as i32, sum(COS) as i32);
        let (sin, cos) = if is_steep { (cos, sin) } else { (sin, cos) };
        Self { cos: if size > 1 << 30 { -cos } else { cos }, sin: sin * angle.signum() }
    }

    pub(crate) fn by(angle: Angle) -> Self {
        Self::of(i32::from(angle.raw()) << 16)
    }

    pub(crate) fn inverse(self) -> Self {
        Self { sin: -self.sin, ..self }
    }

    /// Needs a vector that is shorter than the largest `Scalar`.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn apply(self, vector: Vec2) -> Vec2 {
        let [x, y, cos, sin] = [vector.x.raw(), vector.y.raw(), self.cos, self.sin].map(i64::from);
        let [x, y] = [x * cos - y * sin, x * sin + y * cos].map(|part| round_off(part, 30) as i32);
        Vec2::from_raw(x, y)
    }

    #[inline]
    pub(crate) fn apply_to_normal(self, normal: Normal) -> Normal {
        let turned = self.apply(Vec2::in_range(normal.x.into(), normal.y.into()));
        Normal { x: turned.x.raw() as i16, y: turned.y.raw() as i16 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_floats_and_with_its_mirror_image() {
        for angle in (i32::MIN + 1..i32::MAX).step_by(100_003).chain([1 << 29, 1 << 30]) {
            let (sin, cos) = (f64::from(angle) / 2f64.powi(31) * core::f64::consts::PI).sin_cos();
            let made = Rotation::of(angle);
            for (made, exact) in [(made.sin, sin), (made.cos, cos)] {
                assert!((f64::from(made) - exact * 2f64.powi(30)).abs() < 32.0, "{angle}");
            }
            assert_eq!(Rotation::of(-angle), made.inverse());
        }
        assert_eq!(Rotation::of(0), Rotation::NONE);
        assert_eq!(Rotation::of(1 << 30), Rotation { cos: 0, sin: 1 << 30 });
    }
}
