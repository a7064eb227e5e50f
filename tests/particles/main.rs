//! Particles, against closed forms, float models and brute force.

mod bounces;
mod caves;
mod crowds;
mod effects;
mod fields;
mod forces;
mod hulls;
mod leds;
mod life;
mod normals;
mod paths;
mod rays;
mod rest;
mod time;

use bitfall::{Limits, Material, Particle, Setup, Vec2, World};
use bitfall_std::HeapStorage;

/// A walled world with no terrain.
fn empty(width: u16, height: u16) -> HeapStorage {
    HeapStorage::new(&Setup::new(width, height, Limits::new().with_particles(1000))).unwrap()
}

/// Adds a particle of a new material.
fn throw(world: &mut World<'_>, material: Material, position: Vec2, velocity: Vec2) {
    let material = world.add_material(material).unwrap();
    world.spawn(Particle::new(position, velocity, material)).unwrap();
}

/// The first particle.
#[track_caller]
fn first(world: &World<'_>) -> Particle {
    world.particles().next().expect("no particle is left")
}
