//! Numbers and points with the range and precision that drawings need.

use core::ops;

use crate::math::{Vec2, wide};

/// A Q32.32 number. Results round to nearest, halves away from zero, and saturate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fine(i64);

impl Fine {
    /// 0.
    pub const ZERO: Self = Self(0);
    /// 1/2.
    pub const HALF: Self = Self(1 << 31);
    /// 1.
    pub const ONE: Self = Self(1 << 32);

    /// From a whole number.
    pub const fn from_int(value: i32) -> Self {
        Self::saturate((value as i128) << 32)
    }

    /// The nearest value, which is the same on every machine. NaN reads as 0.
    pub const fn from_f64(value: f64) -> Self {
        Self::saturate(wide::round_f64(value * Self::ONE.0 as f64) as i128)
    }

    /// The nearest `f64`.
    pub const fn to_f64(self) -> f64 {
        self.0 as f64 / Self::ONE.0 as f64
    }

    /// The nearest whole number.
    pub const fn round(self) -> i64 {
        wide::div_round(self.0, Self::ONE.0)
    }

    /// Rounds down: the pixel that a coordinate lies in.
    pub const fn floor(self) -> i64 {
        self.0 >> 32
    }

    /// The size, without the sign.
    #[must_use]
    pub const fn abs(self) -> Self {
        Self(self.0.abs())
    }

    const fn saturate(raw: i128) -> Self {
        const MAX: i128 = i64::MAX as i128;
        Self(if raw.abs() > MAX { raw.signum() * MAX } else { raw } as i64)
    }

    pub(super) const fn raw(self) -> i128 {
        self.0 as i128
    }

    /// From `numerator / denominator` raw units. Dividing by zero saturates, and 0 / 0 is 0.
    pub(super) fn from_quotient(numerator: i128, denominator: i128) -> Self {
        let (above, below) = (numerator.abs(), denominator.abs());
        let size = (above + below / 2).checked_div(below).unwrap_or(above.signum() << 64);
        Self::saturate(if (numerator < 0) == (denominator < 0) { size } else { -size })
    }

    /// In the squared raw units of a product.
    const fn squared_units(self) -> i128 {
        self.raw() << 32
    }

    /// From squared raw units.
    fn from_product(product: i128) -> Self {
        Self::saturate(product.signum() * ((product.abs() + (1 << 31)) >> 32))
    }

    /// Rounded down; 0 for a negative number.
    pub(super) fn sqrt(self) -> Self {
        Self::saturate(self.squared_units().max(0).isqrt())
    }
}

impl ops::Add for Fine {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::saturate(self.raw() + other.raw())
    }
}

impl ops::Sub for Fine {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::saturate(self.raw() - other.raw())
    }
}

impl ops::Neg for Fine {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl ops::Mul for Fine {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        Self::from_product(self.raw() * other.raw())
    }
}

impl ops::Div for Fine {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        Self::from_quotient(self.squared_units(), other.raw())
    }
}

/// A point or an offset in a drawing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    /// To the right.
    pub x: Fine,
    /// Downwards.
    pub y: Fine,
}

impl Point {
    /// (0, 0).
    pub const ZERO: Self = Self::from_int(0, 0);

    /// From its coordinates.
    pub const fn new(x: Fine, y: Fine) -> Self {
        Self { x, y }
    }

    /// From whole numbers.
    pub const fn from_int(x: i32, y: i32) -> Self {
        Self::new(Fine::from_int(x), Fine::from_int(y))
    }

    /// The nearest position, or `None` if a [`Vec2`] cannot hold it.
    pub fn to_vec2(self) -> Option<Vec2> {
        let narrow = |value: Fine| {
            i32::try_from(wide::div_round(value.0, 1 << 16)).ok().filter(|&raw| raw != i32::MIN)
        };
        Some(Vec2::from_raw(narrow(self.x)?, narrow(self.y)?))
    }

    /// The unit vector at an angle, clockwise on a screen from +x. It is within one raw unit, and
    /// exact at quarter turns.
    pub(super) fn direction(degrees: Fine) -> Self {
        Self::new(sine(degrees.raw() + QUARTER_TURN), sine(degrees.raw()))
    }

    pub(super) fn dot(self, other: Self) -> Fine {
        Fine::from_product(self.x.raw() * other.x.raw() + self.y.raw() * other.y.raw())
    }

    pub(super) fn length(self) -> Fine {
        Fine::saturate((self.x.raw().pow(2) + self.y.raw().pow(2)).isqrt())
    }

    /// A quarter turn on, anticlockwise on a screen.
    pub(super) fn left(self) -> Self {
        Self::new(self.y, -self.x)
    }

    /// The same direction at length 1. Zero stays zero.
    pub(super) fn unit(self) -> Self {
        // Scaled up first, so that the root of a short vector is as fine as any other.
        let shift = (self.x.0.abs() | self.y.0.abs()).leading_zeros().saturating_sub(2);
        let long = Self::new(Fine(self.x.0 << shift), Fine(self.y.0 << shift));
        let length = long.length();
        Self::new(long.x / length, long.y / length)
    }
}

/// In raw units of a degree.
const QUARTER_TURN: i128 = 90 << 32;

/// A Taylor series with 60 fraction bits, on an angle in raw units of a degree.
fn sine(angle: i128) -> Fine {
    const ONE: i128 = 1 << 60;
    const HALF_PI: i128 = 0x1921_fb54_442d_1847;
    let in_half = angle.rem_euclid(2 * QUARTER_TURN);
    let x = in_half.min(2 * QUARTER_TURN - in_half) * HALF_PI / QUARTER_TURN;
    let square = x * x / ONE;
    let sum = (1..=9).rev().fold(ONE, |sum, n| ONE - sum * square / ONE / (2 * n * (2 * n + 1)));
    let size = Fine::from_quotient(sum * x, 1 << 88);
    if angle.rem_euclid(4 * QUARTER_TURN) == in_half { size } else { -size }
}

impl ops::Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl ops::Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl ops::Neg for Point {
    type Output = Self;
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y }
    }
}

impl ops::Mul<Fine> for Point {
    type Output = Self;
    fn mul(self, factor: Fine) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}
