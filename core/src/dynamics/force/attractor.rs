//! A pull towards a point.

use super::MAX_SPEED;
use crate::math::{Scalar, Share, Vec2, wide};

/// A pull towards a point, the same for every mass. It falls in a straight line from its full
/// strength beside the centre to nothing at the radius, and is nothing on the centre itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attractor {
    center: Vec2,
    strength: Scalar,
    radius: Scalar,
}

impl Attractor {
    /// A negative `strength` repels. A negative `radius` reads as 0.
    pub const fn new(center: Vec2, strength: Scalar, radius: Scalar) -> Self {
        let radius = if radius.raw() < 0 { Scalar::ZERO } else { radius };
        Self { center, strength: strength.clamp_size(MAX_SPEED), radius }
    }

    /// In pixels.
    pub const fn center(&self) -> Vec2 {
        self.center
    }

    /// The change of velocity in each tick, beside the centre.
    pub const fn strength(&self) -> Scalar {
        self.strength
    }

    /// In pixels.
    pub const fn radius(&self) -> Scalar {
        self.radius
    }

    /// Sets [`center`](Self::center).
    pub const fn set_center(&mut self, center: Vec2) {
        self.center = center;
    }

    /// Sets [`strength`](Self::strength).
    pub const fn set_strength(&mut self, strength: Scalar) {
        *self = Self::new(self.center, strength, self.radius);
    }

    /// Sets [`radius`](Self::radius).
    pub const fn set_radius(&mut self, radius: Scalar) {
        *self = Self::new(self.center, self.strength, radius);
    }

    #[inline(never)]
    pub(crate) fn acceleration(&self, position: Vec2) -> Vec2 {
        let offset = self.center - position;
        if offset.max_abs() >= self.radius {
            return Vec2::ZERO;
        }
        let distance = offset.length().raw();
        let fallen = Share::from_ratio(distance as u32, self.radius.raw() as u32);
        let size = i64::from((self.strength * fallen.complement()).raw());
        let component = |part: Scalar| {
            Scalar::from_wide(wide::div_trunc(size * i64::from(part.raw()), distance.into()))
        };
        Vec2::new(component(offset.x), component(offset.y))
    }
}
