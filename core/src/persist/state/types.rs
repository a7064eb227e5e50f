//! The fields of everything that is saved or recorded, in the order of their bytes.

use crate::dynamics::force::{Air, Attractor, Force, Gravity, Wind};
use crate::math::{Scalar, Share, Vec2};
use crate::value::wire::{Input, Value, Visitor, Wire, numbers, wire};
use crate::{
    Body, BodyId, Burst, Command, Debris, Edges, Emitter, Explosion, Material, MaterialId,
    Particle, Region, Segment, Shape, Sides, Spray, SpritePatch,
};

numbers! {
    MaterialId as u8: |id| id.0, MaterialId, Value::Whole(id.0.into());
    Sides as u8: |sides| sides.0, |raw: u8| Sides(raw & 15), Value::Whole(sides.0.into());
}

#[cfg(feature = "serde")]
crate::value::serde::by_way_of! { Sides as u8: |sides| sides.0, |raw| Sides(raw & 15); }

wire! {
    struct Spray { origin, size, velocity, spread, material, tag }
    struct Emitter { spray, rate, ticks }
    struct Burst { center, count, speed, material, tag, reach, push }
    struct Debris { material, speed, tag }
    struct Explosion { center, radius, debris, reach, push }
    struct BodyId { index, generation }
    struct Body {
        shape, position, velocity, material, mass, angle, spin, turn_rate, steer, thrust,
        step_height, layers, mask, kinematic, sensor, one_way, hits_terrain, hits_particles,
        destructible, flags, user, resting, blocked, teleports, wedged,
    }
    struct SpritePatch { offset, bytes }
    struct Segment { from, to, encloses, one_way }
}

/// Only what spawning heeds.
impl Wire for Particle {
    fn put(&self, out: &mut impl Visitor) {
        out.field("position", &self.position);
        out.field("velocity", &self.velocity);
        out.field("material", &self.material);
        out.field("tag", &self.tag);
    }

    fn take(input: &mut impl Input) -> Option<Self> {
        Some(Self::new(input.take()?, input.take()?, input.take()?).with_tag(input.take()?))
    }
}

wire! {
    checked Air { density: Share } = Air::new(density);
    checked Gravity { acceleration: Vec2, terminal: Scalar } = Gravity::new(acceleration, terminal);
    checked Wind { velocity: Vec2, density: Share } = Wind::new(velocity, density);
    checked Attractor { center: Vec2, strength: Scalar, radius: Scalar } =
        Attractor::new(center, strength, radius);
    checked Material {
        mass: Scalar, bounce: Share, friction: Share, grip: Scalar, life: Option<u16>, fade: u16,
    } = {
        let surface = Material::new().with_bounce(bounce).with_friction(friction).with_grip(grip);
        life.map_or(surface, |life| surface.with_life(life, fade)).with_mass(mass)
    };
}

wire! {
    enum Edges { 0 => Wall, 1 => Open }
    enum Region { 0 => Disc { center, radius }, 1 => Rect { origin, size } }
    enum Shape { 0 => Box(size), 1 => Disc(radius), 2 => Sprite { width, height } }
    enum Force {
        0 => Air(air),
        1 => Gravity(gravity),
        2 => Wind(wind),
        3 => Attractor(attractor),
        4 => User(index),
    }
    enum Command {
        0 => AddForce(force),
        1 => SetForce(index, force),
        2 => RemoveForce(index),
        3 => AddMaterial(material),
        4 => SetMaterial(id, material),
        5 => SetEmitter(slot, emitter),
        6 => StopEmitter(slot),
        7 => Spawn(particle),
        8 => Spray(spray, count),
        9 => Burst(burst),
        10 => ClearParticles(region),
        11 => Carve(region),
        12 => Fill(region),
        13 => Explode(explosion),
        14 => SpawnBody(body),
        15 => DespawnBody(id),
        16 => SetBody(id, body),
        17 => Steer(id, steer),
        18 => SetVelocity(id, velocity),
        19 => Impulse(id, impulse),
        20 => Teleport(id, position),
        21 => PatchSprite(id, patch),
        22 => Shatter(id, debris),
        23 => AddSegment(segment),
        24 => ClearSegments,
    }
}
