//! Effects: rules that add to what materials, emitters and forces do.

use crate::dynamics::contact::MaterialId;
use crate::handle::BodyId;
use crate::math::{Angle, MAX_SPEED, Random, Retime, Scalar, Vec2};
use crate::value::wire::wire;

/// A rule that adds to what a material, an emitter or a force does.
///
/// A world holds up to its [limit](crate::Limits::effects) of them, and a storage with no room for any
/// links none of their code. New particles have the tag of the one that made them, and first move in
/// the next tick. Those that find no room are [counted](crate::Dropped::particles).
///
/// ```
/// use bitfall::*;
///
/// const SETUP: Setup = Setup::new(32, 32, Limits::new().with_particles(20).with_effects(1));
/// let mut storage = <storage_for!(SETUP)>::new();
/// let mut world = World::create(&mut storage, &SETUP)?;
/// let rocket = world.add_material(Material::new().with_life(10, 0))?;
/// let sparks = world.add_material(Material::new().with_life(0, 30))?;
/// world.add_effect(Effect::OnDeath { material: rocket, count: 20, speed: Scalar::ONE, sparks })?;
/// world.spawn(Particle::new(Vec2::from_int(16, 30), Vec2::from_int(0, -2), rocket))?;
/// for _ in 0..10 {
///     world.step()?;
/// }
/// assert_eq!(world.particles().len(), 20);
/// # Ok::<(), bitfall::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[repr(u8)] // So that `EMPTY` is all zero.
pub enum Effect {
    /// Particles of this material die at the first surface that they touch.
    DieOnHit(MaterialId),
    /// They stay on the first surface that they touch, whatever the forces, until a burst, a body or a
    /// change of the ground reaches them.
    StickOnHit(MaterialId),
    /// A particle that fades, or dies on a hit, bursts.
    OnDeath {
        /// Of the particle that dies.
        material: MaterialId,
        /// How many sparks it leaves.
        count: u16,
        /// Their velocities are uniform in a disc of this radius.
        speed: Scalar,
        /// Their material.
        sparks: MaterialId,
    },
    /// A particle leaves others behind it while it moves.
    Trail {
        /// Of the particle that moves.
        material: MaterialId,
        /// It leaves one whenever the world's tick becomes a multiple of this. Zero reads as 1.
        every: u16,
        /// Their velocities are uniform in a disc of this radius.
        speed: Scalar,
        /// Their material.
        sparks: MaterialId,
    },
    /// New particles live longer by a random number of ticks, if they die at all.
    LifeSpread {
        /// Of those particles.
        material: MaterialId,
        /// The most that is added.
        ticks: u16,
    },
    /// An emitter's particles get a velocity from a cone, on top of their spray's.
    Cone {
        /// Its slot.
        emitter: u16,
        /// The cone.
        cone: Cone,
    },
    /// An emitter rides on a body, and makes nothing once that is gone. The middle of its rectangle, its
    /// velocity and its cone are relative to the body's position, velocity and angle.
    Follow {
        /// Its slot.
        emitter: u16,
        /// The body.
        body: BodyId,
    },
    /// A force acts only on what starts its tick in this rectangle, or in another such.
    ForceArea {
        /// Its index.
        force: u8,
        /// The top left corner, which is inside.
        origin: Vec2,
        /// The width and height.
        size: Vec2,
    },
    /// A force acts only on this material, or on another such.
    ForceMaterial {
        /// Its index.
        force: u8,
        /// Of particles or bodies.
        material: MaterialId,
    },
}

wire! {
    enum Effect {
        0 => DieOnHit(material),
        1 => StickOnHit(material),
        2 => OnDeath { material, count, speed, sparks },
        3 => Trail { material, every, speed, sparks },
        4 => LifeSpread { material, ticks },
        5 => Cone { emitter, cone },
        6 => Follow { emitter, body },
        7 => ForceArea { force, origin, size },
        8 => ForceMaterial { force, material },
    }
}

/// What an effect names.
pub(crate) struct Named {
    /// The highest id of its materials.
    pub(crate) material: Option<MaterialId>,
    pub(crate) emitter: Option<u16>,
    pub(crate) force: Option<u8>,
}

impl Effect {
    /// Fills unused storage, and is all zero.
    pub(crate) const EMPTY: Self = Self::DieOnHit(MaterialId(0));

    pub(crate) fn named(&self) -> Named {
        let (material, emitter, force) = match *self {
            Self::DieOnHit(material)
            | Self::StickOnHit(material)
            | Self::LifeSpread { material, .. } => (Some(material), None, None),
            Self::OnDeath { material, sparks, .. } | Self::Trail { material, sparks, .. } => {
                (Some(material.max(sparks)), None, None)
            }
            Self::Cone { emitter, .. } | Self::Follow { emitter, .. } => {
                (None, Some(emitter), None)
            }
            Self::ForceArea { force, .. } => (None, None, Some(force)),
            Self::ForceMaterial { force, material } => (Some(material), None, Some(force)),
        };
        Named { material, emitter, force }
    }

    pub(crate) fn retimed(mut self, retime: &Retime) -> Self {
        let retimed = |ticks: u16| u16::try_from(retime.ticks(ticks.into())).unwrap_or(u16::MAX);
        match &mut self {
            Self::OnDeath { speed, .. } => *speed = retime.speed(*speed),
            Self::Trail { every, speed, .. } => {
                (*every, *speed) = (retimed(*every), retime.speed(*speed));
            }
            Self::LifeSpread { ticks, .. } => *ticks = retimed(*ticks),
            Self::Cone { cone, .. } => *cone = cone.retimed(retime),
            Self::DieOnHit(_)
            | Self::StickOnHit(_)
            | Self::Follow { .. }
            | Self::ForceArea { .. }
            | Self::ForceMaterial { .. } => {}
        }
        self
    }
}

/// What a particle does at a surface. Of two effects on one material, the later counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)] // So that `Bounce` is zero.
pub(crate) enum OnHit {
    Bounce,
    Stick,
    Die,
}

/// Random velocities whose direction and speed are each uniform in a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Cone {
    /// Its middle.
    pub angle: Angle,
    /// How far it reaches to either side. Half a turn or more is all round.
    pub spread: Angle,
    /// One end of the range of speeds, in pixels a tick.
    pub slowest: Scalar,
    /// The other.
    pub fastest: Scalar,
}

wire! { struct Cone { angle, spread, slowest, fastest } }

impl Cone {
    /// From its fields.
    pub const fn new(angle: Angle, spread: Angle, slowest: Scalar, fastest: Scalar) -> Self {
        Self { angle, spread, slowest, fastest }
    }

    pub(crate) fn launch(&self, random: &mut Random) -> Vec2 {
        let spread = self.spread.turns().min(Angle::HALF.turns());
        let angle = self.angle + Angle::from_turns(random.spread(spread));
        let [slowest, fastest] = [self.slowest, self.fastest].map(|it| it.clamp_size(MAX_SPEED));
        Vec2::from_angle(angle, slowest + (fastest - slowest) * random.share())
    }

    pub(crate) fn retimed(self, retime: &Retime) -> Self {
        Self { slowest: retime.speed(self.slowest), fastest: retime.speed(self.fastest), ..self }
    }
}
