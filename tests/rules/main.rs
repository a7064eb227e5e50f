//! What a game's rules build on: events, casts, capsules and stamps, against brute force in floats.

mod casts;
mod crushes;
mod regions;
mod rotation;
mod sensors;

use bitfall::{
    Body, BodyId, Event, Limits, Material, MaterialId, Random, Setup, Shape, Terrain, World,
};
use bitfall_std::HeapStorage;
use bitfall_tests::model::{self, Piece};
use bitfall_tests::shorthand::*;

const LIMITS: Limits = Limits::new()
    .with_particles(8)
    .with_bodies(40)
    .with_sprite_bytes(200)
    .with_segments(8)
    .with_walkers(1)
    .with_overlaps(200)
    .with_events(2000);

const STUFF: MaterialId = MaterialId(0);

/// With blank terrain and no forces.
fn arena(width: u16, height: u16, limits: Limits, material: Material) -> HeapStorage {
    let mut storage =
        HeapStorage::new(&Setup::new(width, height, limits).with_terrain(Terrain::Blank)).unwrap();
    storage.world().add_material(material).unwrap();
    storage
}

fn block([width, height]: [f64; 2], x: f64, y: f64) -> Body {
    Body::new(Shape::Box(v(width, height)), v(x, y), STUFF)
}

fn between(random: &mut Random, low: f64, high: f64) -> f64 {
    low + (high - low) * random.share().to_f64()
}

/// The events of so many steps that are no contacts, each with its step, counted from 1.
fn news(world: &mut World<'_>, ticks: u32) -> Vec<(u32, Event)> {
    let mut all = Vec::new();
    for tick in 1..=ticks {
        world.step().unwrap();
        let events = world.events().iter().filter(|it| !matches!(it, Event::Contact(_)));
        all.extend(events.map(|&event| (tick, event)));
    }
    all
}
