//! The fields of everything that is saved or recorded, in the order of their bytes.

use super::Value;
use super::wire::{numbers, wire};
use crate::force::{Air, Attractor, Force, Gravity, Wind};
use crate::math::{Scalar, Share, Vec2};
use crate::{
    Burst, Command, Edges, Emitter, Limits, Material, MaterialId, Particle, Region, Spray,
};

numbers! {
    MaterialId as u8: |id| id.0, MaterialId, Value::Whole(id.0.into());
}

wire! {
    struct Vec2 { x, y }
    struct Limits { particles, materials, emitters, events }
    struct Particle { position, velocity, material, tag, alpha, resting }
    struct Spray { origin, size, velocity, spread, material, tag }
    struct Emitter { spray, rate, ticks }
    struct Burst { center, count, speed, material, tag, radius, push }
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
    }
}
