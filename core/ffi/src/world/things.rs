//! Forces, materials, particles and the other values that commands take.

use bitfall::{
    Air, Attractor, Burst, Debris, Emitter, Explosion, Force, Gravity, Material, MaterialId,
    Particle, Region, Scalar, Segment, Share, Spray, Turbulence, Vec2, Vortex, Wind,
};

use super::kinds::{bf_kind, kind};
use crate::number::{bf_bool, bf_scalar, bf_share, bf_vec2, narrow, unused};
use crate::status::{Fault, Result};

pub(super) fn material_id(id: u32) -> Result<MaterialId> {
    narrow(id, "material").map(MaterialId)
}

/// A kind of force.
pub type bf_force_kind = u32;
/// Drag towards rest.
pub const BF_FORCE_AIR: bf_force_kind = 0;
/// A steady pull, with a terminal speed.
pub const BF_FORCE_GRAVITY: bf_force_kind = 1;
/// Drag towards a velocity.
pub const BF_FORCE_WIND: bf_force_kind = 2;
/// A pull towards a point.
pub const BF_FORCE_ATTRACTOR: bf_force_kind = 3;
/// A push round a point. On bare metal, its code comes with `bf_world_link_effects`.
pub const BF_FORCE_VORTEX: bf_force_kind = 4;
/// Eddies that come and go. On bare metal, its code comes with `bf_world_link_effects`.
pub const BF_FORCE_TURBULENCE: bf_force_kind = 5;
/// A force of your own, as `bf_world_forces` lists it. Only `bf_world_add_user_force` adds one.
pub const BF_FORCE_USER: bf_force_kind = 6;

/// A force. Each kind reads its own fields.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_force {
    /// Which.
    pub kind: bf_force_kind,
    /// Air and wind: the share of its speed that a mass of 1 loses each tick.
    pub density: bf_share,
    /// Gravity: the change of velocity in each tick.
    pub acceleration: bf_vec2,
    /// Gravity: the cap on the speed of a fall.
    pub terminal: bf_scalar,
    /// Wind: its velocity.
    pub velocity: bf_vec2,
    /// Attractor and vortex: its place.
    pub center: bf_vec2,
    /// Attractor: the pull beside the centre; a negative one repels. Vortex: the push there, clockwise
    /// on a screen. Turbulence: the most push on an axis.
    pub strength: bf_scalar,
    /// Attractor and vortex: where it has fallen to nothing.
    pub radius: bf_scalar,
    /// Turbulence: the size of an eddy, from 1 px.
    pub size: bf_scalar,
    /// Turbulence: the ticks that an eddy lasts.
    pub period: u32,
    /// Turbulence: chooses the pattern, up to 65,535.
    pub seed: u32,
    /// Zero.
    pub reserved: [u32; 2],
}

impl bf_force {
    pub(super) fn of(force: &Force) -> Self {
        let of = |kind| Self { kind, ..Self::default() };
        let around = |kind, center: Vec2, strength: Scalar, radius: Scalar| Self {
            center: center.into(),
            strength: strength.raw(),
            radius: radius.raw(),
            ..of(kind)
        };
        match force {
            Force::Air(it) => Self { density: it.density().raw(), ..of(BF_FORCE_AIR) },
            Force::Gravity(it) => Self {
                acceleration: it.acceleration().into(),
                terminal: it.terminal().raw(),
                ..of(BF_FORCE_GRAVITY)
            },
            Force::Wind(it) => Self {
                velocity: it.velocity().into(),
                density: it.density().raw(),
                ..of(BF_FORCE_WIND)
            },
            Force::Attractor(it) => {
                around(BF_FORCE_ATTRACTOR, it.center(), it.strength(), it.radius())
            }
            Force::Vortex(it) => around(BF_FORCE_VORTEX, it.center(), it.strength(), it.radius()),
            Force::Turbulence(it) => Self {
                strength: it.strength().raw(),
                size: it.size().raw(),
                period: it.period().into(),
                seed: it.seed().into(),
                ..of(BF_FORCE_TURBULENCE)
            },
            _ => of(BF_FORCE_USER),
        }
    }

    pub(super) fn to_core(&self) -> Result<Force> {
        unused(&self.reserved)?;
        let density = Share::from_raw(self.density);
        let (terminal, strength) =
            (Scalar::from_raw(self.terminal), Scalar::from_raw(self.strength));
        let radius = Scalar::from_raw(self.radius);
        Ok(match self.kind {
            BF_FORCE_AIR => Air::new(density).into(),
            BF_FORCE_GRAVITY => Gravity::new(self.acceleration.into(), terminal).into(),
            BF_FORCE_WIND => Wind::new(self.velocity.into(), density).into(),
            BF_FORCE_ATTRACTOR => Attractor::new(self.center.into(), strength, radius).into(),
            BF_FORCE_VORTEX => Vortex::new(self.center.into(), strength, radius).into(),
            BF_FORCE_TURBULENCE => Turbulence::new(
                strength,
                Scalar::from_raw(self.size),
                narrow(self.period, "period")?,
            )
            .with_seed(narrow(self.seed, "seed")?)
            .into(),
            _ => return Err(Fault::Range("kind")),
        })
    }
}

/// A force of density 1/16, or of 0.25 a tick downwards up to a speed of 4. Turbulence has a strength
/// of 0.25, in eddies of 16 px that last 60 ticks.
#[unsafe(no_mangle)]
pub extern "C" fn bf_default_force(kind: bf_force_kind) -> bf_force {
    if kind == BF_FORCE_TURBULENCE {
        let usual = Turbulence::DEFAULT;
        let (strength, size, period) =
            (usual.strength().raw(), usual.size().raw(), usual.period().into());
        return bf_force { kind, strength, size, period, ..bf_force::default() };
    }
    bf_force {
        kind,
        density: Air::DEFAULT.density().raw(),
        acceleration: Gravity::DEFAULT.acceleration().into(),
        terminal: Gravity::DEFAULT.terminal().raw(),
        ..bf_force::default()
    }
}

/// What a particle or a body is made of.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_material {
    /// Divides drag and pushes. Zero or less reads as 1.
    pub mass: bf_scalar,
    /// The share of the speed into a surface that comes back.
    pub bounce: bf_share,
    /// The share of the speed along a surface that a contact takes.
    pub friction: bf_share,
    /// The steepest slope, as rise over run, on which a slow thing comes to rest.
    pub grip: bf_scalar,
    /// A particle's ticks at full brightness. If this and `fade` are 0, it never dies.
    pub life: u32,
    /// Its ticks from then to its death.
    pub fade: u32,
    /// Of a body, as a multiple of water's: below 1 it floats. Zero reads as 2.
    pub density: bf_scalar,
    /// The kind of pixel that a particle becomes where it comes to rest. Free stands for none.
    pub settles: bf_kind,
    /// The steepest slope on which a disc that rotates stays still. Zero reads as 1/512, so give 1 for none.
    pub rolling: bf_share,
    /// Zero.
    pub reserved: [u32; 1],
}

impl bf_material {
    pub(super) fn to_core(&self) -> Result<Material> {
        unused(&self.reserved)?;
        let material = Material::new()
            .with_mass(Scalar::from_raw(self.mass))
            .with_bounce(Share::from_raw(self.bounce))
            .with_friction(Share::from_raw(self.friction))
            .with_grip(Scalar::from_raw(self.grip))
            .with_settles(Some(kind(self.settles)?));
        let material = match self.density {
            0 => material,
            density => material.with_density(Scalar::from_raw(density)),
        };
        let material = if self.rolling == 0 {
            material
        } else {
            material.with_rolling(Share::from_raw(self.rolling))
        };
        Ok(match (narrow(self.life, "life")?, narrow(self.fade, "fade")?) {
            (0, 0) => material,
            (life, fade) => material.with_life(life, fade),
        })
    }
}

/// Mass 1, bounce 0.5, friction 0.2, grip 0.5, and no end of life.
#[unsafe(no_mangle)]
pub extern "C" fn bf_default_material() -> bf_material {
    let material = Material::new();
    bf_material {
        mass: material.mass().raw(),
        bounce: material.bounce().raw(),
        friction: material.friction().raw(),
        grip: material.grip().raw(),
        rolling: material.rolling().raw(),
        ..bf_material::default()
    }
}

/// A particle, as it is spawned and as it is read back.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_particle {
    /// In pixels.
    pub position: bf_vec2,
    /// In pixels a tick.
    pub velocity: bf_vec2,
    /// The id of its material.
    pub material: u32,
    /// A byte of yours: a colour, say.
    pub tag: u32,
    /// Its brightness. The world sets this.
    pub alpha: bf_share,
    /// Whether it has come to rest. The world sets this.
    pub resting: bf_bool,
    /// Zero.
    pub reserved: [u32; 2],
}

impl bf_particle {
    pub(super) fn to_core(self) -> Result<Particle> {
        unused(&self.reserved)?;
        let particle =
            Particle::new(self.position.into(), self.velocity.into(), material_id(self.material)?);
        Ok(particle.with_tag(narrow(self.tag, "tag")?))
    }

    pub(super) fn of(particle: Particle) -> Self {
        Self {
            position: particle.position.into(),
            velocity: particle.velocity.into(),
            material: particle.material.0.into(),
            tag: particle.tag.into(),
            alpha: particle.alpha.raw(),
            resting: particle.resting.into(),
            reserved: [0; 2],
        }
    }
}

/// Particles at random free places of a rectangle, with random velocities.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_spray {
    /// The rectangle's top left corner.
    pub origin: bf_vec2,
    /// Its width and height. Zero is a line or a point.
    pub size: bf_vec2,
    /// The mean velocity.
    pub velocity: bf_vec2,
    /// Each component of a velocity is off the mean by up to this.
    pub spread: bf_scalar,
    /// Of each particle.
    pub material: u32,
    /// Of each particle.
    pub tag: u32,
    /// Zero.
    pub reserved: [u32; 7],
}

impl bf_spray {
    pub(super) fn to_core(&self) -> Result<Spray> {
        unused(&self.reserved)?;
        Ok(Spray::new(self.origin.into(), material_id(self.material)?)
            .with_size(self.size.into())
            .with_velocity(self.velocity.into())
            .with_spread(Scalar::from_raw(self.spread))
            .with_tag(narrow(self.tag, "tag")?))
    }
}

/// A spray that goes on, tick after tick.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_emitter {
    /// Where particles start, and how.
    pub spray: bf_spray,
    /// Particles a tick. Fractions add up.
    pub rate: bf_scalar,
    /// Whether it stops by itself.
    pub has_ticks: bf_bool,
    /// The ticks until it stops by itself.
    pub ticks: u32,
    /// Zero.
    pub reserved: [u32; 3],
}

impl bf_emitter {
    pub(super) fn to_core(self) -> Result<Emitter> {
        unused(&self.reserved)?;
        let emitter = Emitter::new(self.spray.to_core()?, Scalar::from_raw(self.rate));
        Ok(emitter.with_ticks((self.has_ticks != 0).then_some(self.ticks)))
    }
}

/// A push on what is near, then sparks.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_burst {
    /// Where the sparks start.
    pub center: bf_vec2,
    /// How many sparks.
    pub count: u32,
    /// The highest speed of a spark.
    pub speed: bf_scalar,
    /// Of each spark.
    pub material: u32,
    /// Of each spark.
    pub tag: u32,
    /// How far the push reaches.
    pub reach: bf_scalar,
    /// The speed that a mass of 1 gains at the centre.
    pub push: bf_scalar,
    /// Zero.
    pub reserved: [u32; 4],
}

impl bf_burst {
    pub(super) fn to_core(self) -> Result<Burst> {
        unused(&self.reserved)?;
        Ok(Burst::new(self.center.into())
            .with_sparks(self.count, Scalar::from_raw(self.speed), material_id(self.material)?)
            .with_push(Scalar::from_raw(self.reach), Scalar::from_raw(self.push))
            .with_tag(narrow(self.tag, "tag")?))
    }
}

/// What broken pixels turn into: a particle each.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_debris {
    /// Of each piece.
    pub material: u32,
    /// The highest speed at which a piece flies off.
    pub speed: bf_scalar,
    /// Of each piece.
    pub tag: u32,
    /// Zero.
    pub reserved: [u32; 3],
}

impl bf_debris {
    pub(super) fn to_core(self) -> Result<Debris> {
        unused(&self.reserved)?;
        let debris = Debris::new(material_id(self.material)?, Scalar::from_raw(self.speed));
        Ok(debris.with_tag(narrow(self.tag, "tag")?))
    }
}

/// A blast that carves a hole, pushes what is near, and throws what it carved.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_explosion {
    /// In pixels.
    pub center: bf_vec2,
    /// Of the hole.
    pub radius: bf_scalar,
    /// How far the push reaches.
    pub reach: bf_scalar,
    /// The speed that a mass of 1 gains at the centre.
    pub push: bf_scalar,
    /// Whether the carved pixels become particles.
    pub has_debris: bf_bool,
    /// What the carved pixels become.
    pub debris: bf_debris,
    /// Zero.
    pub reserved: [u32; 4],
}

impl bf_explosion {
    pub(super) fn to_core(self) -> Result<Explosion> {
        unused(&self.reserved)?;
        let [radius, reach, push] = [self.radius, self.reach, self.push].map(Scalar::from_raw);
        let mut explosion = Explosion::new(self.center.into(), radius).with_push(reach, push);
        explosion.debris = (self.has_debris != 0).then(|| self.debris.to_core()).transpose()?;
        Ok(explosion)
    }
}

/// A kind of region.
pub type bf_region_kind = u32;
/// A centre and a radius.
pub const BF_REGION_DISC: bf_region_kind = 0;
/// An origin and a size.
pub const BF_REGION_RECT: bf_region_kind = 1;
/// All that a disc covers on its way from its centre to `to`.
pub const BF_REGION_CAPSULE: bf_region_kind = 2;

/// A part of the world. It covers the pixels whose centres lie in it.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_region {
    /// Which.
    pub kind: bf_region_kind,
    /// Of a disc.
    pub center: bf_vec2,
    /// Of a disc.
    pub radius: bf_scalar,
    /// A rectangle's top left corner.
    pub origin: bf_vec2,
    /// A rectangle's width and height.
    pub size: bf_vec2,
    /// Where a capsule's disc goes.
    pub to: bf_vec2,
    /// Zero.
    pub reserved: [u32; 2],
}

impl bf_region {
    pub(super) fn to_core(self) -> Result<Region> {
        unused(&self.reserved)?;
        match self.kind {
            BF_REGION_DISC => Ok(Region::Disc {
                center: self.center.into(),
                radius: Scalar::from_raw(self.radius),
            }),
            BF_REGION_CAPSULE => Ok(Region::Capsule {
                from: self.center.into(),
                to: self.to.into(),
                radius: Scalar::from_raw(self.radius),
            }),
            BF_REGION_RECT => {
                Ok(Region::Rect { origin: self.origin.into(), size: self.size.into() })
            }
            _ => Err(Fault::Range("kind")),
        }
    }
}

/// A fixed line of no thickness.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_segment {
    /// One end.
    pub from: bf_vec2,
    /// The other.
    pub to: bf_vec2,
    /// Whether it is a side of a clockwise polygon, inside which sprays put nothing.
    pub encloses: bf_bool,
    /// Whether it stops only what comes down on it from above.
    pub one_way: bf_bool,
    /// Whether it stands for the circle about `from` whose rightmost point is `to`.
    pub round: bf_bool,
    /// Zero.
    pub reserved: [u32; 5],
}

impl bf_segment {
    pub(super) fn to_core(self) -> Result<Segment> {
        unused(&self.reserved)?;
        let mut segment = Segment::new(self.from.into(), self.to.into());
        (segment.encloses, segment.one_way) = (self.encloses != 0, self.one_way != 0);
        segment.round = self.round != 0;
        Ok(segment)
    }

    pub(crate) fn of(segment: Segment) -> Self {
        Self {
            from: segment.from.into(),
            to: segment.to.into(),
            encloses: segment.encloses.into(),
            one_way: segment.one_way.into(),
            round: segment.round.into(),
            reserved: [0; 5],
        }
    }
}
