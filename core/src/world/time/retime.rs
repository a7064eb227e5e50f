//! Materials, bodies and commands written for one tick rate, at another.

use crate::dynamics::body::joint::{Joint, JointKind, Motor};
use crate::dynamics::body::walker::Walk;
use crate::dynamics::body::{Body, BodyId, Sides};
use crate::dynamics::contact::Material;
use crate::dynamics::effect::Effect;
use crate::dynamics::force::{Driven, Field, Force, MAX_SPEED, MaterialSlot, Scopes};
use crate::dynamics::particle::{Emitter, Spray};
use crate::math::{Angle, Retime, Scalar, Share, Vec2, wide};
use crate::world::memory::Access;
use crate::world::{Command, Debris, World};

/// The `new` size of a speed, from the least to [`MAX_SPEED`]. An `old` one that is out of that range stays.
fn within_range(old: Scalar, new: Scalar) -> Scalar {
    let is_within = (Scalar::EPSILON..=MAX_SPEED).contains(&old);
    if is_within { new.max(Scalar::EPSILON).min(MAX_SPEED) } else { old }
}

impl Retime {
    /// A force. A terminal speed that was out of the way stays so.
    pub fn force(&self, force: Force) -> Force {
        force.retimed(self)
    }

    /// An effect. A trail's interval is rounded to whole ticks.
    pub fn effect(&self, effect: Effect) -> Effect {
        effect.retimed(self)
    }

    /// A material. Its friction stays the same in an impact, and in a slide gives the same top speed.
    pub fn material(&self, mut material: Material) -> Material {
        if self.from_hz != self.to_hz && material.friction() > Share::ZERO {
            // A pull of a slides it at a(1/f - 1/2), and a falls with the square of the rate.
            let (friction, one) =
                (i64::from(material.sliding_friction().raw()), i64::from(Share::ONE.raw()));
            let part = 2 * friction * self.from_hz;
            let whole = (2 * one - friction) * self.to_hz + friction * self.from_hz;
            material =
                material.with_sliding(Some(Share::from_wide_ratio(part as u64, whole as u64)));
        }
        let ticks = |ticks: u16| u16::try_from(self.ticks(ticks.into())).unwrap_or(u16::MAX);
        material
            .life()
            .map_or(material, |life| material.with_life(ticks(life), ticks(material.fade())))
    }

    /// An emitter's rate and duration. One that stops by itself makes as many particles as before.
    /// Its spray depends on the forces, and is left to [`command`](Self::command).
    #[doc(hidden)]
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
        if self.from_hz == self.to_hz {
            return command;
        }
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
        let impulse = |id, impulse| {
            let lag = world.body(id).map_or(Vec2::ZERO, |body| {
                self.lag(&body, world, impulse, false) * body.mass_among(world.material_slots())
            });
            self.velocity(impulse) + lag
        };
        // Elsewhere nothing would feel it, but it would change the digest.
        let material = |material: Material| match world.has_kinds() {
            true => self.material(material).with_water_drag(self.share(material.water_drag())),
            false => self.material(material),
        };
        match command {
            Command::AddForce(force) => Command::AddForce(self.force(force)),
            Command::SetForce(index, force) => Command::SetForce(index, self.force(force)),
            Command::AddMaterial(it) => Command::AddMaterial(material(it)),
            Command::SetMaterial(id, it) => Command::SetMaterial(id, material(it)),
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
            Command::SetParticle(index, mut particle) => {
                particle.velocity = self.velocity(particle.velocity);
                Command::SetParticle(index, particle)
            }
            Command::AddEffect(effect) => Command::AddEffect(self.effect(effect)),
            Command::RemoveEffect(effect) => Command::RemoveEffect(self.effect(effect)),
            Command::Fan(source, cone, count) => {
                Command::Fan(spray(source), cone.retimed(self), count)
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
            Command::SetVelocity(id, velocity) => {
                let lag = world
                    .body(id)
                    .map_or(Vec2::ZERO, |body| self.lag(&body, world, velocity, true));
                Command::SetVelocity(id, self.velocity(velocity) + lag)
            }
            Command::Impulse(id, it) => Command::Impulse(id, impulse(id, it)),
            Command::SetWalk(id, walk) => Command::SetWalk(id, walk.map(|walk| self.walk(walk))),
            Command::Jump(id, speed) => Command::Jump(id, self.jump(id, speed, world)),
            Command::SetSpin(id, spin) => Command::SetSpin(id, self.spin(spin)),
            Command::SetTorque(id, torque) => Command::SetTorque(id, self.acceleration(torque)),
            Command::ImpulseAt(id, it, at) => Command::ImpulseAt(id, impulse(id, it), at),
            Command::AddJoint(joint) => Command::AddJoint(self.joint(joint)),
            Command::SetMotor(id, motor) => Command::SetMotor(id, motor.map(|it| self.motor(it))),
            Command::AddChain(chain) => Command::AddChain(
                chain.with_break_at(chain.break_at.map(|it| self.acceleration(it))),
            ),
            Command::DespawnBody(_)
            | Command::AddPolygon(_)
            | Command::RemoveJoint(_)
            | Command::SetTarget(..)
            | Command::CutJump(_)
            | Command::DropThrough(_)
            | Command::ReportContacts(_)
            | Command::Stamp(_)
            | Command::Steer(..)
            | Command::Teleport(..)
            | Command::PatchSprite(..)
            | Command::AddSegment(_)
            | Command::ClearSegments
            | Command::RemoveForce(_)
            | Command::RemoveParticle(_)
            | Command::StopEmitter(_)
            | Command::ClearParticles(_)
            | Command::Carve(_)
            | Command::FillWith(..)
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
        body.spin = self.spin(body.spin);
        body.turn_rate =
            Angle::from_turns(self.speed(body.turn_rate.turns()).min(Angle::HALF.turns()));
        body
    }

    fn spin(&self, spin: Angle) -> Angle {
        Angle::from_turns(self.speed(Angle::ZERO.turns_to(spin)))
    }

    fn motor(&self, Motor { spin, torque }: Motor) -> Motor {
        Motor { spin: self.speed(spin), torque: self.acceleration(torque) }
    }

    /// A joint's motor, spring and breaking load.
    pub fn joint(&self, mut joint: Joint) -> Joint {
        match &mut joint.kind {
            JointKind::Hinge { motor: Some(motor), .. } => *motor = self.motor(*motor),
            JointKind::Distance { spring: Some(spring), .. } if spring.period > Scalar::ZERO => {
                let period =
                    wide::div_round(i64::from(spring.period.raw()) * self.to_hz, self.from_hz);
                spring.period = Scalar::from_wide(period.max(1));
            }
            JointKind::Weld | JointKind::Hinge { .. } | JointKind::Distance { .. } => {}
        }
        joint.with_break_at(joint.break_at.map(|load| self.acceleration(load)))
    }

    /// A walk. Speeds that were in range stay so.
    pub fn walk(&self, walk: Walk) -> Walk {
        let acceleration = |old| within_range(old, self.acceleration(old));
        walk.with_speed(within_range(walk.speed, self.speed(walk.speed)))
            .with_acceleration(acceleration(walk.acceleration))
            .with_air_acceleration(acceleration(walk.air_acceleration))
            .with_grace(u16::try_from(self.ticks(walk.grace.into())).unwrap_or(u16::MAX))
    }

    /// The speed of a jump, as a [launch](Self::launch) against gravity.
    fn jump(&self, id: BodyId, speed: Scalar, world: &World<'_, impl Access>) -> Scalar {
        let field = field(world);
        let weight = world.body(id).map_or(Scalar::ZERO, |body| {
            let gravity = |slot: &MaterialSlot| field.gravity(body.position, slot);
            body.with_material_slot(world.material_slots(), field.forces, gravity).length()
        });
        let lag = self.shift(Vec2::new(weight, Scalar::ZERO)).x;
        within_range(speed, self.speed(speed) - lag)
    }

    /// What a push along `way` lacks to be a [launch](Self::launch): if it lifts the body off its
    /// support, or `replaces` the velocity of one in flight.
    fn lag(&self, body: &Body, world: &World<'_, impl Access>, way: Vec2, replaces: bool) -> Vec2 {
        let slot = body.with_material_slot(world.material_slots(), world.forces(), |slot| *slot);
        let field = field(world);
        let pull = field.drive(body.position, Vec2::ZERO, &slot).pull;
        let launches = match body.blocked.contains(Sides::towards(pull)) {
            true => pull.dot_wide(way) < 0,
            false => replaces,
        };
        if launches && !body.kinematic { self.shift(pull) } else { Vec2::ZERO }
    }

    /// The difference of the two half ticks' worth of `change`.
    fn shift(&self, change: Vec2) -> Vec2 {
        let shift = |part: Scalar| {
            let scaled = i64::from(part.raw()) * (self.to_hz - self.from_hz);
            Scalar::from_wide(wide::div_round(scaled, 2 * self.from_hz))
        };
        Vec2::new(shift(change.x), shift(change.y))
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

        let field = field(world);
        let mut change = Vec2::ZERO;
        let (forces, spared) =
            (field.forces.iter().zip(&slot.kept), field.spared(position, slot.id));
        for (_, (force, &kept)) in forces.enumerate().filter(|(index, _)| spared >> index & 1 == 0)
        {
            let mut driven = Driven { velocity, pull: Vec2::ZERO };
            field.apply_any(force, kept, position, slot, &mut driven);
            change += match force.drag() {
                // Twice: that also makes up for drag compounding over fewer or more ticks.
                Some(_) => (driven.velocity - velocity) * Scalar::from_int(2),
                None => driven.pull,
            };
        }
        velocity + self.shift(change)
    }
}

/// A world's forces, less those of its user.
fn field<'a>(world: &'a World<'_, impl Access>) -> Field<'a> {
    let (forces, tick) = (world.forces(), world.tick());
    Field { forces, user: &[], tick, scopes: Scopes::of(forces, world.effects()) }
}
