//! Effects and cones, and the commands on them.

use bitfall::storage::Code;
use bitfall::{Angle, Cone, Effect, Scalar};

use super::body::{bf_body_id, body_id};
use super::things::{bf_spray, material_id};
use super::{bf_world, with};
use crate::number::{bf_angle, bf_scalar, bf_vec2, narrow, unused};
use crate::pointer::{Out, read};
use crate::status::{Fault, Result, bf_status};

/// Random velocities whose direction and speed are each uniform in a range.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_cone {
    /// Its middle.
    pub angle: bf_angle,
    /// How far it reaches to either side. Half a turn is all round.
    pub spread: bf_angle,
    /// One end of the range of speeds.
    pub slowest: bf_scalar,
    /// The other.
    pub fastest: bf_scalar,
}

impl From<bf_cone> for Cone {
    fn from(cone: bf_cone) -> Self {
        let [angle, spread] = [cone.angle, cone.spread].map(|raw| Angle::from_raw(raw as u16));
        Self::new(angle, spread, Scalar::from_raw(cone.slowest), Scalar::from_raw(cone.fastest))
    }
}

/// A kind of effect.
pub type bf_effect_kind = u32;
/// Particles of `material` die at the first surface that they touch.
pub const BF_EFFECT_DIE_ON_HIT: bf_effect_kind = 0;
/// They stay on it.
pub const BF_EFFECT_STICK_ON_HIT: bf_effect_kind = 1;
/// One that fades, or dies on a hit, leaves `count` of `sparks` at up to `speed`.
pub const BF_EFFECT_ON_DEATH: bf_effect_kind = 2;
/// One that moves leaves one of `sparks` at up to `speed`, every so many `ticks`.
pub const BF_EFFECT_TRAIL: bf_effect_kind = 3;
/// New ones live up to `ticks` longer, at random.
pub const BF_EFFECT_LIFE_SPREAD: bf_effect_kind = 4;
/// The particles of `emitter` get a velocity from `cone`, on top of their own.
pub const BF_EFFECT_CONE: bf_effect_kind = 5;
/// `emitter` rides on `body`: its place, velocity and cone are relative to that.
pub const BF_EFFECT_FOLLOW: bf_effect_kind = 6;
/// `force` acts only in the rectangle of `origin` and `size`, or in another such.
pub const BF_EFFECT_FORCE_AREA: bf_effect_kind = 7;
/// `force` acts only on `material`, or on another such.
pub const BF_EFFECT_FORCE_MATERIAL: bf_effect_kind = 8;

/// A rule that adds to what a material, an emitter or a force does. Each kind reads its own fields.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_effect {
    /// Which.
    pub kind: bf_effect_kind,
    /// The material that it concerns.
    pub material: u32,
    /// The material of the particles that it makes.
    pub sparks: u32,
    /// How many it makes, up to 65,535.
    pub count: u32,
    /// Their highest speed.
    pub speed: bf_scalar,
    /// Up to 65,535.
    pub ticks: u32,
    /// The slot of an emitter.
    pub emitter: u32,
    /// For that emitter.
    pub cone: bf_cone,
    /// What that emitter rides on.
    pub body: bf_body_id,
    /// The index of a force.
    pub force: u32,
    /// The top left corner of that force's area.
    pub origin: bf_vec2,
    /// Its width and height.
    pub size: bf_vec2,
    /// Zero.
    pub reserved: [u32; 7],
}

impl bf_effect {
    fn to_core(self) -> Result<Effect> {
        unused(&self.reserved)?;
        let (material, sparks) = (material_id(self.material)?, material_id(self.sparks)?);
        let (count, ticks) = (narrow(self.count, "count")?, narrow(self.ticks, "ticks")?);
        let (emitter, force) = (narrow(self.emitter, "emitter")?, narrow(self.force, "force")?);
        let (speed, origin, size) =
            (Scalar::from_raw(self.speed), self.origin.into(), self.size.into());
        Ok(match self.kind {
            BF_EFFECT_DIE_ON_HIT => Effect::DieOnHit(material),
            BF_EFFECT_STICK_ON_HIT => Effect::StickOnHit(material),
            BF_EFFECT_ON_DEATH => Effect::OnDeath { material, count, speed, sparks },
            BF_EFFECT_TRAIL => Effect::Trail { material, every: ticks, speed, sparks },
            BF_EFFECT_LIFE_SPREAD => Effect::LifeSpread { material, ticks },
            BF_EFFECT_CONE => Effect::Cone { emitter, cone: self.cone.into() },
            BF_EFFECT_FOLLOW => Effect::Follow { emitter, body: body_id(self.body) },
            BF_EFFECT_FORCE_AREA => Effect::ForceArea { force, origin, size },
            BF_EFFECT_FORCE_MATERIAL => Effect::ForceMaterial { force, material },
            _ => return Err(Fault::Range("kind")),
        })
    }
}

/// Adds an effect, within the limit of effects.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_add_effect(
    world: *mut bf_world,
    effect: *const bf_effect,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.add_effect(read(effect)?.to_core()?)?)) }
}

/// Removes the first effect that equals this one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_remove_effect(
    world: *mut bf_world,
    effect: *const bf_effect,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.remove_effect(read(effect)?.to_core()?)?)) }
}

/// As `bf_world_spray`, with a velocity from `cone` added to that of each particle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_fan(
    world: *mut bf_world,
    spray: *const bf_spray,
    cone: *const bf_cone,
    count: u32,
    dropped: *mut u32,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            Out::optional(dropped)?.give(world.fan(
                read(spray)?.to_core()?,
                read(cone)?.into(),
                count,
            )?)
        })
    }
}

/// On bare metal, links the code of effects for a world that has only a vortex or turbulence. Adding an
/// effect does so too. Without it, their steps give `BF_ERROR_NO_ROOM`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_link_effects(world: *mut bf_world) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            world.link(Code::EFFECTS);
            Ok(())
        })
    }
}
