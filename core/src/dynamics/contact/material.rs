//! Mass, surface behaviour and lifetime.

use crate::math::{Scalar, Share};
use crate::value::kind::Kind;

/// A material's place in its world's table. The first one added is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct MaterialId(pub u8);

/// What a particle or a body is made of.
///
/// ```
/// use bitfall::{Material, Scalar, Share};
///
/// const SPARK: Material = Material::new().with_bounce(Share::from_f64(0.8)).with_life(120, 300);
/// assert_eq!(SPARK.with_mass(Scalar::from_f32(f32::NAN)).mass(), Scalar::ONE);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Material {
    mass: Scalar,
    bounce: Share,
    friction: Share,
    /// The friction in a slide. Only a change of tick rate makes it differ.
    sliding: Share,
    grip: Scalar,
    rolling: Share,
    /// Life and fade together, or 0 for what never dies.
    span: u16,
    fade: u16,
    /// In 1/256 of water's.
    density: u16,
    /// In 1/256. Only a change of tick rate makes it differ from the default.
    water_drag: u8,
    /// Free for what stays a particle.
    settles: Kind,
}

const DENSITY: u16 = 2 << 8;
const WATER_DRAG: u8 = 32;
const ROLLING: Share = Share::from_ratio(1, 512);

impl Material {
    /// Fills unused storage, which is all zero. No world hands it out.
    pub(crate) const UNUSED: Self = Self {
        mass: Scalar::ZERO,
        bounce: Share::ZERO,
        friction: Share::ZERO,
        sliding: Share::ZERO,
        grip: Scalar::ZERO,
        rolling: Share::ZERO,
        span: 0,
        fade: 0,
        density: 0,
        water_drag: 0,
        settles: Kind::Free,
    };

    /// Mass 1, bounce 0.5, friction 0.2, grip 0.5, rolling resistance 1/512, density 2,
    /// no end of life, and no settling.
    pub const fn new() -> Self {
        const FRICTION: Share = Share::from_ratio(1, 5);
        const GRIP: Scalar = Scalar::from_ratio(1, 2);
        Self {
            mass: Scalar::ONE,
            bounce: Share::HALF,
            friction: FRICTION,
            sliding: FRICTION,
            grip: GRIP,
            density: DENSITY,
            water_drag: WATER_DRAG,
            rolling: ROLLING,
            ..Self::UNUSED
        }
    }

    builders! {
        with_bounce(bounce: Share);
        with_rolling(rolling: Share);
    }

    /// With [`friction`](Self::friction) set.
    #[must_use]
    pub const fn with_friction(mut self, friction: Share) -> Self {
        (self.friction, self.sliding) = (friction, friction);
        self
    }

    pub(crate) fn with_sliding(mut self, sliding: Option<Share>) -> Self {
        self.sliding = sliding.unwrap_or(self.friction);
        self
    }

    /// The friction in a slide, if it differs.
    pub(crate) fn sliding(&self) -> Option<Share> {
        (self.sliding != self.friction).then_some(self.sliding)
    }

    /// The share of its speed that a slide loses in a tick.
    #[inline]
    pub(crate) fn sliding_friction(&self) -> Share {
        self.sliding
    }

    /// With [`mass`](Self::mass) set. Zero or less reads as 1.
    #[must_use]
    pub const fn with_mass(mut self, mass: Scalar) -> Self {
        self.mass = if mass.raw() > 0 { mass } else { Scalar::ONE };
        self
    }

    /// With [`grip`](Self::grip) set. Less than zero reads as 0.
    #[must_use]
    pub const fn with_grip(mut self, grip: Scalar) -> Self {
        self.grip = if grip.raw() > 0 { grip } else { Scalar::ZERO };
        self
    }

    /// With particles that shine for `life` ticks, fade for `fade` more, and die. The two together
    /// are kept from 1 to 65,535 by changing `life`.
    #[must_use]
    pub const fn with_life(mut self, life: u16, fade: u16) -> Self {
        self.span = if life == 0 && fade == 0 { 1 } else { life.saturating_add(fade) };
        self.fade = fade;
        self
    }

    /// With [`density`](Self::density) set: to the nearest 1/256, from that to just under 256.
    #[must_use]
    pub const fn with_density(mut self, density: Scalar) -> Self {
        self.density = match density.raw().saturating_add(1 << 7) >> 8 {
            ..1 => 1,
            steps @ 1..0xffff => steps as u16,
            _ => u16::MAX,
        };
        self
    }

    /// With [`settles`](Self::settles) set. [`Kind::Free`] reads as `None`.
    #[must_use]
    pub const fn with_settles(mut self, kind: Option<Kind>) -> Self {
        self.settles = if let Some(kind) = kind { kind } else { Kind::Free };
        self
    }

    /// Of a body, as a multiple of water's. Below 1 it floats, with that share of it under.
    pub const fn density(&self) -> Scalar {
        Scalar::from_raw((self.density as i32) << 8)
    }

    /// The kind of pixel that a particle becomes where it comes to rest, in terrain
    /// [with kinds](crate::Terrain::Kinds). A drop of water also joins any water that it enters.
    pub const fn settles(&self) -> Option<Kind> {
        if matches!(self.settles, Kind::Free) { None } else { Some(self.settles) }
    }

    /// The density, if it is not the default.
    pub(crate) fn own_density(&self) -> Option<Scalar> {
        (self.density != DENSITY).then_some(self.density())
    }

    /// About the share of its speed that a body under water loses in a tick.
    pub(crate) fn water_drag(&self) -> Share {
        Share::from_raw(u32::from(self.water_drag) << 23)
    }

    /// That, if it is not the default.
    pub(crate) fn own_water_drag(&self) -> Option<Share> {
        (self.water_drag != WATER_DRAG).then_some(self.water_drag())
    }

    pub(crate) fn with_water_drag(mut self, drag: Share) -> Self {
        self.water_drag = ((drag.raw() + (1 << 22)) >> 23).clamp(1, 255) as u8;
        self
    }

    /// Divides drag and pushes.
    pub const fn mass(&self) -> Scalar {
        self.mass
    }

    /// The share of the speed into a surface that comes back.
    pub const fn bounce(&self) -> Share {
        self.bounce
    }

    /// The share of the speed along a surface that a contact takes.
    pub const fn friction(&self) -> Share {
        self.friction
    }

    /// The steepest slope, as rise over run, on which a slow thing comes to rest.
    pub const fn grip(&self) -> Scalar {
        self.grip
    }

    /// What resists a disc that rolls: the steepest slope on which it stays still. Of two, the higher counts.
    pub const fn rolling(&self) -> Share {
        self.rolling
    }

    /// That, unless it is the default.
    pub(crate) fn own_rolling(&self) -> Option<Share> {
        (self.rolling != ROLLING).then_some(self.rolling)
    }

    /// A particle's ticks at full brightness, or `None` if it never dies.
    pub const fn life(&self) -> Option<u16> {
        if self.span == 0 { None } else { Some(self.span - self.fade) }
    }

    /// A particle's ticks from full brightness to its death.
    pub const fn fade(&self) -> u16 {
        self.fade
    }

    /// The ticks left to a new particle, or 0 if it never dies.
    pub(crate) const fn span(&self) -> u16 {
        self.span
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::new()
    }
}
