//! Angles, with their sine, cosine and arctangent.

use core::ops;

use super::{Scalar, wide};

/// A direction in 65,536ths of a turn, which wraps by itself.
///
/// Zero points along +x and a quarter turn along +y, which is clockwise on a screen.
///
/// ```
/// use bitfall::{Angle, Scalar};
///
/// assert_eq!(Angle::from_degrees(30 + 360), Angle::from_degrees(30));
/// assert_eq!(Angle::QUARTER.sin(), Scalar::ONE);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Angle(u16);

impl Angle {
    /// Along +x.
    pub const ZERO: Self = Self(0);
    /// Along +y.
    pub const QUARTER: Self = Self(1 << 14);
    /// Along -x.
    pub const HALF: Self = Self(1 << 15);

    /// From 65,536ths of a turn.
    pub const fn from_raw(raw: u16) -> Self {
        Self(raw)
    }

    /// In 65,536ths of a turn.
    pub const fn raw(self) -> u16 {
        self.0
    }

    /// From turns, exactly; whole turns drop out.
    pub const fn from_turns(turns: Scalar) -> Self {
        Self(turns.raw() as u16)
    }

    /// In turns, from 0 up to but not including 1.
    pub const fn turns(self) -> Scalar {
        Scalar::from_raw(self.0 as i32)
    }

    /// The nearest angle to a number of degrees.
    pub const fn from_degrees(degrees: i32) -> Self {
        Self(wide::div_round((degrees as i64) << 16, 360) as u16)
    }

    /// The nearest angle to a number of radians. NaN and infinities read as 0.
    #[cfg(feature = "float")]
    pub fn from_radians(radians: f32) -> Self {
        let turns = libm::fmod(f64::from(radians) / core::f64::consts::TAU, 1.0);
        Self::from_turns(Scalar::from_f64(turns))
    }

    /// In radians, from -pi up to but not including pi.
    #[cfg(feature = "float")]
    pub fn to_radians(self) -> f32 {
        (Self::ZERO.turns_to(self).to_f64() * core::f64::consts::TAU) as f32
    }

    /// The short way round to `other`, in turns, from -1/2 up to but not including 1/2.
    pub const fn turns_to(self, other: Self) -> Scalar {
        Scalar::from_raw(other.0.wrapping_sub(self.0) as i16 as i32)
    }

    /// The sine, within 0.51 raw units, and exact at quarter turns.
    pub const fn sin(self) -> Scalar {
        // Taylor terms of sin(x pi / 2), highest first, with 30 fraction bits.
        const TERMS: [u32; 6] = [3864, 172_272, 5_026_995, 85_569_306, 693_598_668, 1_686_629_713];
        let in_half = (self.0 & 0x7fff) as u32;
        let x = if in_half > 0x4000 { 0x8000 - in_half } else { in_half };
        let (mut sum, mut terms) = (0, TERMS.as_slice());
        while let [term, rest @ ..] = terms {
            sum = *term - (wide::mul(sum, x * x) >> 28) as u32;
            terms = rest;
        }
        let size = ((wide::mul(sum, x) + (1 << 27)) >> 28) as i32;
        Scalar::from_raw(if self.0 >= 0x8000 { -size } else { size })
    }

    /// The cosine, as accurate as [`sin`](Self::sin).
    pub const fn cos(self) -> Scalar {
        Self(self.0.wrapping_add(Self::QUARTER.0)).sin()
    }

    /// The direction of (x, y), within 0.53 of a 65,536th of a turn. (0, 0) gives zero.
    pub const fn atan2(y: Scalar, x: Scalar) -> Self {
        let (across, down) = (x.raw().unsigned_abs(), y.raw().unsigned_abs());
        let in_quadrant =
            if down > across { 0x4000 - octant(across, down) } else { octant(down, across) };
        let in_half = if x.raw() < 0 { 0x8000 - in_quadrant } else { in_quadrant };
        Self(if y.raw() < 0 { in_half.wrapping_neg() } else { in_half })
    }
}

/// atan(rise / run) for `rise <= run`, by Volder's CORDIC.
const fn octant(rise: u32, run: u32) -> u16 {
    // atan(2^-i) in 2^-32 of a turn.
    const STEPS: [i32; 20] = [
        536_870_912,
        316_933_406,
        167_458_907,
        85_004_756,
        42_667_331,
        21_354_465,
        10_679_838,
        5_340_245,
        2_670_163,
        1_335_087,
        667_544,
        333_772,
        166_886,
        83_443,
        41_722,
        20_861,
        10_430,
        5215,
        2608,
        1304,
    ];
    if rise == 0 {
        return 0;
    }
    // 29 bits leave room for the growth of the vector, which is below 2.4.
    let shift = run.leading_zeros();
    let (mut x, mut y) = ((run << shift >> 3) as i32, (rise << shift >> 3) as i32);
    let (mut sum, mut i, mut steps) = (0, 0, STEPS.as_slice());
    while let [step, rest @ ..] = steps {
        let side = if y < 0 { -1 } else { 1 };
        (x, y) = (x + side * (y >> i), y - side * (x >> i));
        (sum, i, steps) = (sum + side * *step, i + 1, rest);
    }
    ((sum + 0x8000) >> 16) as u16
}

impl ops::Add for Angle {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl ops::Sub for Angle {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl ops::Neg for Angle {
    type Output = Self;
    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}
