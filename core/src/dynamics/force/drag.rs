//! Air and wind.

#[cfg(feature = "simd")]
use fearless_simd::prelude::*;

#[cfg(feature = "simd")]
use super::block::Groups;
use super::{Driven, Law, MAX_SPEED, Site};
#[cfg(feature = "simd")]
use crate::math::lanes::scale;
use crate::math::{Retime, Scalar, Share, Vec2, wide};
use crate::value::wire::wire;

/// Drag towards rest.
///
/// Each tick, a thing loses the share `density / mass` of its speed on both axes, and never more
/// than all of it. The speed that is left truncates towards zero.
///
/// ```
/// use bitfall::{Air, Share};
///
/// let mut air = Air::DEFAULT;
/// air.set_density(Share::from_f32(9.0));
/// assert_eq!(air.density(), Share::ONE);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Air {
    density: Share,
}

wire! { checked Air { density: Share } = Air::new(density); }

impl Law for Air {
    #[inline]
    fn apply(&self, site: Site<'_>, driven: &mut Driven) {
        driven.velocity *= site.kept;
    }

    #[cfg(feature = "simd")]
    #[inline(always)]
    fn apply_to_block<S: Simd>(&self, groups: &mut Groups<S>, _: u32) -> u64 {
        for group in groups {
            let [vx, vy] = group.velocity;
            group.velocity = [scale(vx, group.kept), scale(vy, group.kept)];
        }
        0
    }

    fn retimed(self, retime: &Retime) -> Self {
        Self::new(retime.share(self.density))
    }

    fn drag(&self) -> Option<Wind> {
        Some(Wind { velocity: Vec2::ZERO, density: self.density })
    }
}

impl Air {
    /// Density 1/16.
    pub const DEFAULT: Self = Self::new(Share::from_ratio(1, 16));

    /// Air of this density. Zero is a vacuum.
    pub const fn new(density: Share) -> Self {
        Self { density }
    }

    /// The share of speed that a thing of mass 1 loses each tick.
    pub const fn density(&self) -> Share {
        self.density
    }

    /// Sets [`density`](Self::density).
    pub const fn set_density(&mut self, density: Share) {
        self.density = density;
    }
}

impl Default for Air {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// Moving air: the drag of [`Air`], on the difference from the wind's velocity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Wind {
    velocity: Vec2,
    density: Share,
}

wire! { checked Wind { velocity: Vec2, density: Share } = Wind::new(velocity, density); }

impl Law for Wind {
    #[inline]
    fn apply(&self, site: Site<'_>, driven: &mut Driven) {
        driven.velocity = self.carry(driven.velocity, site.kept);
    }

    #[cfg(feature = "simd")]
    #[inline(always)]
    fn apply_to_block<S: Simd>(&self, groups: &mut Groups<S>, _: u32) -> u64 {
        for group in groups {
            for (speed, wind) in group.velocity.iter_mut().zip([self.velocity.x, self.velocity.y]) {
                *speed = scale(*speed - wind.raw(), group.kept) + wind.raw();
            }
        }
        0
    }

    fn retimed(self, retime: &Retime) -> Self {
        Self::new(retime.velocity(self.velocity), retime.share(self.density))
    }

    fn drag(&self) -> Option<Wind> {
        Some(*self)
    }
}

impl Wind {
    /// A wind of this velocity and density.
    pub const fn new(velocity: Vec2, density: Share) -> Self {
        Self { velocity: velocity.clamp_axes(MAX_SPEED), density }
    }

    /// In pixels a tick.
    pub const fn velocity(&self) -> Vec2 {
        self.velocity
    }

    /// The share of the difference that a thing of mass 1 loses each tick.
    pub const fn density(&self) -> Share {
        self.density
    }

    /// Sets [`velocity`](Self::velocity).
    pub const fn set_velocity(&mut self, velocity: Vec2) {
        *self = Self::new(velocity, self.density);
    }

    /// Sets [`density`](Self::density).
    pub const fn set_density(&mut self, density: Share) {
        self.density = density;
    }

    #[inline(never)]
    fn carry(&self, velocity: Vec2, kept: Share) -> Vec2 {
        self.velocity.plus(velocity.plus(-self.velocity) * kept)
    }
}

/// The share of speed that drag leaves.
pub(super) fn kept(density: Share, mass: Scalar) -> Share {
    Share::from_wide(wide::div_round(i64::from(density.raw()) << 16, mass.raw().into()))
        .complement()
}
