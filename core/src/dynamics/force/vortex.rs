//! A push round a point.

#[cfg(feature = "simd")]
use fearless_simd::prelude::*;

use super::attractor::Reach;
use super::{Driven, Law, MAX_SPEED, Site};
#[cfg(feature = "simd")]
use super::{block::Groups, reach::Reaches};
use crate::math::{Retime, Scalar, Vec2};
use crate::value::wire::wire;

/// A push round a point, the same for every mass. Like an [`Attractor`](super::Attractor), it falls in
/// a straight line to nothing at its radius. Alone it flings things out; an attractor holds them in.
///
/// Its code comes with that of [effects](crate::Effect).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Vortex {
    center: Vec2,
    strength: Scalar,
    radius: Scalar,
}

wire! {
    checked Vortex { center: Vec2, strength: Scalar, radius: Scalar } =
        Vortex::new(center, strength, radius);
}

impl Law for Vortex {
    const IS_EFFECT: bool = true;

    fn apply(&self, site: Site<'_>, driven: &mut Driven) {
        if let Some(reach) = Reach::of(self.center - site.position, self.strength, self.radius) {
            let inwards = reach.way.times(reach.size * self.strength.raw().signum());
            driven.accelerate(Vec2::new(inwards.y, -inwards.x));
        }
    }

    #[cfg(feature = "simd")]
    #[inline(always)]
    fn apply_to_block<S: Simd>(&self, groups: &mut Groups<S>, _: u32) -> u64 {
        if let Some(reaches) = Reaches::of(groups, self.center, self.strength, self.radius) {
            for (group, reach) in groups.iter_mut().zip(&reaches) {
                let [x, y] = reach.times(reach.size, self.strength);
                group.accelerate(reach.is_within, [y, -x]);
            }
        }
        0
    }

    fn retimed(self, retime: &Retime) -> Self {
        Self::new(self.center, retime.acceleration(self.strength), self.radius)
    }
}

impl Vortex {
    /// A positive `strength` turns from +x towards +y: clockwise on a screen. A negative `radius` reads
    /// as 0.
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
}
