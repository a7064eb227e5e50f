//! Points and directions in the plane.

use core::{fmt, ops};

use super::{Angle, Scalar, Share, wide};

/// A position in pixels, or a velocity in pixels a tick. y grows downwards.
///
/// ```
/// use bitfall::{Scalar, Vec2};
///
/// assert_eq!(Vec2::from_int(300, 400).length(), Scalar::from_int(500));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Vec2 {
    /// To the right.
    pub x: Scalar,
    /// Downwards.
    pub y: Scalar,
}

impl Vec2 {
    /// (0, 0).
    pub const ZERO: Self = Self::from_raw(0, 0);

    /// From its components.
    #[inline]
    pub const fn new(x: Scalar, y: Scalar) -> Self {
        Self { x, y }
    }

    /// From counts of raw units.
    #[inline]
    pub const fn from_raw(x: i32, y: i32) -> Self {
        Self::new(Scalar::from_raw(x), Scalar::from_raw(y))
    }

    /// From whole numbers.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub const fn from_int(x: i32, y: i32) -> Self {
        Self::new(Scalar::from_int(x), Scalar::from_int(y))
    }

    /// The nearest vector; NaN reads as 0. In a `const` it links no float code.
    pub const fn from_f64(x: f64, y: f64) -> Self {
        Self::new(Scalar::from_f64(x), Scalar::from_f64(y))
    }

    /// As [`from_f64`](Self::from_f64).
    pub const fn from_f32(x: f32, y: f32) -> Self {
        Self::from_f64(x as f64, y as f64)
    }

    /// The exact components.
    pub const fn to_f64(self) -> [f64; 2] {
        [self.x.to_f64(), self.y.to_f64()]
    }

    /// The nearest `f32` components.
    pub const fn to_f32(self) -> [f32; 2] {
        [self.x.to_f32(), self.y.to_f32()]
    }

    /// The vector of `length` that points along `angle`.
    pub const fn from_angle(angle: Angle, length: Scalar) -> Self {
        Self::new(angle.cos().mul_trunc(length), angle.sin().mul_trunc(length))
    }

    /// The direction, as [`Angle::atan2`] gives it.
    pub const fn angle(self) -> Angle {
        Angle::atan2(self.y, self.x)
    }

    /// Turned by an angle, from +x towards +y.
    ///
    /// ```
    /// use bitfall::{Angle, Vec2};
    ///
    /// assert_eq!(Vec2::from_int(3, 1).rotated(Angle::from_degrees(90)), Vec2::from_int(-1, 3));
    /// ```
    #[must_use]
    pub const fn rotated(self, angle: Angle) -> Self {
        let (sin, cos) = (angle.sin().raw(), angle.cos().raw());
        Self::new(self.dot(Self::from_raw(cos, -sin)), self.dot(Self::from_raw(sin, cos)))
    }

    /// The dot product, summed exactly and then truncated.
    pub const fn dot(self, other: Self) -> Scalar {
        Scalar::from_wide(self.dot_wide(other) / 65536)
    }

    /// The exact dot product, in squared raw units.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) const fn dot_wide(self, other: Self) -> i64 {
        self.x.raw() as i64 * other.x.raw() as i64 + self.y.raw() as i64 * other.y.raw() as i64
    }

    /// The length, rounded down to a raw unit.
    #[cfg_attr(small_cpu, inline(never))]
    pub const fn length(self) -> Scalar {
        Scalar::from_wide(wide::root(self.dot_wide(self) as u64) as i64)
    }

    /// From counts of raw units, neither of which is `i32::MIN`.
    #[inline]
    pub(crate) const fn in_range(x: i32, y: i32) -> Self {
        Self::new(Scalar::in_range(x), Scalar::in_range(y))
    }

    /// A sum that is known to be in range, without the cost of saturating.
    #[inline]
    pub(crate) const fn plus(self, other: Self) -> Self {
        Self::in_range(self.x.raw() + other.x.raw(), self.y.raw() + other.y.raw())
    }

    /// The size of the larger component.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn max_abs(self) -> Scalar {
        self.x.abs().max(self.y.abs())
    }

    /// Each component clamped to `-limit..=limit`.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) const fn clamp_axes(self, limit: Scalar) -> Self {
        Self::new(self.x.clamp_size(limit), self.y.clamp_size(limit))
    }

    /// This share of each component, to nearest.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) const fn part(self, share: Share) -> Self {
        Self::in_range(share.of_round(self.x.raw()), share.of_round(self.y.raw()))
    }

    /// The same direction at `length`, never longer and at most 3 raw units shorter. The zero
    /// vector stays zero.
    #[must_use]
    pub const fn with_length(self, length: Scalar) -> Self {
        let (x, y) = (self.x.raw(), self.y.raw());
        if x == 0 && y == 0 {
            return self;
        }
        // Scaled up to 31 bits, so that the root of a short vector is as fine as any other.
        let shift = wide::leading_zeros(x.unsigned_abs() | y.unsigned_abs()) - 1;
        let long = Self::in_range(x << shift, y << shift);
        let root_up = wide::root((long.dot_wide(long) - 1) as u64) + 1;
        Self::new(long.x.mul_div(length, root_up), long.y.mul_div(length, root_up))
    }

    /// Shortened to `limit` if it is longer. Clamping twice changes nothing more.
    #[must_use]
    pub const fn clamp_length(self, limit: Scalar) -> Self {
        let limit = limit.abs();
        if self.dot_wide(self) > (limit.raw() as i64).pow(2) {
            self.with_length(limit)
        } else {
            self
        }
    }
}

impl ops::Add for Vec2 {
    type Output = Self;
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl ops::Sub for Vec2 {
    type Output = Self;
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl ops::Neg for Vec2 {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl ops::Mul<Scalar> for Vec2 {
    type Output = Self;
    #[inline]
    fn mul(self, factor: Scalar) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl ops::Mul<Share> for Vec2 {
    type Output = Self;
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    fn mul(self, share: Share) -> Self {
        Self::new(self.x * share, self.y * share)
    }
}

impl ops::Mul<Vec2> for Scalar {
    type Output = Vec2;

    #[inline]
    fn mul(self, vector: Vec2) -> Vec2 {
        vector * self
    }
}

impl ops::Div<Scalar> for Vec2 {
    type Output = Self;
    #[inline]
    fn div(self, divisor: Scalar) -> Self {
        Self::new(self.x / divisor, self.y / divisor)
    }
}

/// As `(1.5, -2)`.
impl fmt::Display for Vec2 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

impl fmt::Debug for Vec2 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
