//! Numbers written for one tick rate, at another.

use crate::dynamics::body::Body;
use crate::dynamics::contact::Material;
use crate::dynamics::force::MaterialSlot;
use crate::dynamics::force::{Air, Attractor, Driven, Field, Force, Gravity, MAX_SPEED, Wind};
use crate::dynamics::particle::{Emitter, Spray};
use crate::math::Angle;
use crate::math::{Scalar, Share, Vec2, wide};
use crate::world::Debris;
use crate::world::memory::Access;
use crate::world::{Command, World};

/// Rewrites speeds, forces and durations so that a second looks the same at another tick rate.
///
/// What happens per contact (bounce, friction) and your own forces are left as they are. Results
/// past a limit saturate. Between equal rates nothing changes.
///
/// ```
/// use bitfall::time::Retime;
/// use bitfall::Scalar;
///
/// let retime = Retime::new(60, 120).unwrap();
/// assert_eq!(retime.speed(Scalar::from_int(4)), Scalar::from_int(2));
/// assert_eq!(retime.ticks(600), 1200);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Retime {
    from_hz: i64,
    to_hz: i64,
}

impl Retime {
    /// From the rate that numbers were written for to the one they run at. `None` if either is 0.
    pub const fn new(from_hz: u16, to_hz: u16) -> Option<Self> {
        if from_hz == 0 || to_hz == 0 {
            None
        } else {
            Some(Self { from_hz: from_hz as i64, to_hz: to_hz as i64 })
        }
    }

    /// A duration, to the nearest tick.
    pub const fn ticks(&self, ticks: u32) -> u32 {
        let ticks = wide::div_round(ticks as i64 * self.to_hz, self.from_hz);
        if ticks > u32::MAX as i64 { u32::MAX } else { ticks as u32 }
    }

    /// Anything given per tick.
    pub const fn speed(&self, speed: Scalar) -> Scalar {
        Scalar::from_wide(wide::div_round(speed.raw() as i64 * self.from_hz, self.to_hz))
    }

    /// Anything given per tick per tick.
    pub const fn acceleration(&self, acceleration: Scalar) -> Scalar {
        let scaled = acceleration.raw() as i64 * self.from_hz.pow(2);
        Scalar::from_wide(wide::div_round(scaled, self.to_hz.pow(2)))
    }

    /// A force. A terminal speed that was out of the way stays so.
    pub fn force(&self, force: Force) -> Force {
        let density = |share: Share| {
            Share::from_wide(wide::div_round(i64::from(share.raw()) * self.from_hz, self.to_hz))
        };
        match force {
            Force::Air(air) => Air::new(density(air.density())).into(),
            Force::Wind(wind) => {
                Wind::new(self.velocity(wind.velocity()), density(wind.density())).into()
            }
            Force::Gravity(gravity) => {
                let (Vec2 { x, y }, cap) = (gravity.acceleration(), gravity.terminal());
                let cap = if cap == MAX_SPEED { cap } else { self.speed(cap) };
                Gravity::new(Vec2::new(self.acceleration(x), self.acceleration(y)), cap).into()
            }
            Force::Attractor(point) => {
                Attractor::new(point.center(), self.acceleration(point.strength()), point.radius())
                    .into()
            }
            Force::User(_) => force,
        }
    }

    /// A material.
    pub fn material(&self, material: Material) -> Material {
        let ticks = |ticks: u16| u16::try_from(self.ticks(ticks.into())).unwrap_or(u16::MAX);
        material
            .life()
            .map_or(material, |life| material.with_life(ticks(life), ticks(material.fade())))
    }

    /// An emitter's rate and duration. One that stops by itself makes as many particles as before.
    /// Its spray depends on the forces, and is left to [`command`](Self::command).
    pub fn emitter(&self, mut emitter: Emitter) -> Emitter {
        if self.from_hz == self.to_hz {
            return emitter;
        }
        let made = |flow: u32, ticks: u32| wide::mul(flow, ticks) >> 16;
        let flow = emitter.flow();
        emitter.set_flow((u64::from(flow) * self.from_hz as u64).div_ceil(self.to_hz as u64));
        if let Some(old @ 1..) = emitter.ticks {
            let (count, ticks) = (made(flow, old), self.ticks(old).max(1));
            if made(emitter.flow(), ticks) != count {
                emitter.set_flow((count << 16).div_ceil(ticks.into()));
            }
            emitter.ticks = Some(ticks);
        }
        emitter
    }

    /// A command that is about to be applied to `world`, which already runs at the new rate.
    pub fn command(&self, command: Command, world: &World<'_, impl Access>) -> Command {
        let slot = |id| MaterialSlot::of(world.material_slots(), id);
        let spray = |mut spray: Spray| {
            let launch =
                |velocity| self.launch(world, slot(spray.material), spray.origin, velocity);
            let mean = launch(spray.velocity);
            let fastest = launch(spray.velocity + Vec2::new(spray.spread.abs(), Scalar::ZERO));
            (spray.velocity, spray.spread) = (mean, fastest.x - mean.x);
            spray
        };
        let debris = |mut debris: Debris| {
            debris.speed = self.speed(debris.speed);
            debris
        };
        match command {
            _ if self.from_hz == self.to_hz => command,
            Command::AddForce(force) => Command::AddForce(self.force(force)),
            Command::SetForce(index, force) => Command::SetForce(index, self.force(force)),
            Command::AddMaterial(material) => Command::AddMaterial(self.material(material)),
            Command::SetMaterial(id, material) => Command::SetMaterial(id, self.material(material)),
            Command::SetEmitter(slot, mut emitter) => {
                emitter.spray = spray(emitter.spray);
                Command::SetEmitter(slot, self.emitter(emitter))
            }
            Command::Spawn(mut particle) => {
                particle.velocity = self.launch(
                    world,
                    slot(particle.material),
                    particle.position,
                    particle.velocity,
                );
                Command::Spawn(particle)
            }
            Command::Spray(source, count) => Command::Spray(spray(source), count),
            Command::Burst(mut burst) => {
                (burst.speed, burst.push) = (self.speed(burst.speed), self.speed(burst.push));
                Command::Burst(burst)
            }
            Command::Explode(mut explosion) => {
                explosion.debris = explosion.debris.map(debris);
                explosion.push = self.speed(explosion.push);
                Command::Explode(explosion)
            }
            Command::Shatter(id, pieces) => Command::Shatter(id, debris(pieces)),
            Command::SpawnBody(body) => Command::SpawnBody(self.body(body, world)),
            Command::SetBody(id, body) => Command::SetBody(id, self.body(body, world)),
            Command::SetVelocity(id, velocity) => Command::SetVelocity(id, self.velocity(velocity)),
            Command::Impulse(id, impulse) => Command::Impulse(id, self.velocity(impulse)),
            Command::DespawnBody(_)
            | Command::Steer(..)
            | Command::Teleport(..)
            | Command::PatchSprite(..)
            | Command::AddSegment(_)
            | Command::ClearSegments
            | Command::RemoveForce(_)
            | Command::StopEmitter(_)
            | Command::ClearParticles(_)
            | Command::Carve(_)
            | Command::Fill(_) => command,
        }
    }

    /// A body that is about to be spawned in `world`, which already runs at the new rate.
    pub fn body(&self, mut body: Body, world: &World<'_, impl Access>) -> Body {
        if self.from_hz == self.to_hz {
            return body;
        }
        let material =
            body.with_material_slot(world.material_slots(), world.forces(), |slot| *slot);
        body.velocity = match body.kinematic {
            true => self.velocity(body.velocity),
            false => self.launch(world, &material, body.position, body.velocity),
        };
        body.thrust = self.acceleration(body.thrust);
        body.spin = Angle::from_turns(self.speed(Angle::ZERO.turns_to(body.spin)));
        body.turn_rate =
            Angle::from_turns(self.speed(body.turn_rate.turns()).min(Angle::HALF.turns()));
        body
    }

    fn velocity(&self, velocity: Vec2) -> Vec2 {
        Vec2::new(self.speed(velocity.x), self.speed(velocity.y))
    }

    /// A starting velocity. A stored velocity lags the true one by half a tick, so it also moves
    /// along the forces by the difference of the two half ticks: flight in a vacuum is then the
    /// same at every rate.
    fn launch(
        &self,
        world: &World<'_, impl Access>,
        slot: &MaterialSlot,
        position: Vec2,
        velocity: Vec2,
    ) -> Vec2 {
        let velocity = self.velocity(velocity).clamp_axes(MAX_SPEED);

        let field = Field { forces: world.forces(), user: &[], tick: world.tick() };
        let mut change = Vec2::ZERO;
        for (force, &kept) in field.forces.iter().zip(&slot.kept) {
            let mut driven = Driven { velocity, pull: Vec2::ZERO };
            field.apply(force, kept, position, slot, &mut driven);
            change += match force {
                // Twice: that also makes up for drag compounding over fewer or more ticks.
                Force::Air(_) | Force::Wind(_) => {
                    (driven.velocity - velocity) * Scalar::from_int(2)
                }
                _ => driven.pull,
            };
        }
        let shift = |part: Scalar| {
            let scaled = i64::from(part.raw()) * (self.to_hz - self.from_hz);
            Scalar::from_wide(wide::div_round(scaled, 2 * self.from_hz))
        };
        velocity + Vec2::new(shift(change.x), shift(change.y))
    }
}
