//! The edges of a world, and circles, against closed forms and worlds that have neither.

mod circles;
mod rotation;
mod sides;
mod wrapping;

use bitfall::{
    Body, BodyId, Edge, Edges, Limits, Material, MaterialId, Particle, Random, Setup, Shape,
    Terrain, World,
};
use bitfall_std::HeapStorage;
use bitfall_tests::model::{self, Piece};
use bitfall_tests::shorthand::*;

const LIMITS: Limits = Limits::new()
    .with_particles(400)
    .with_bodies(64)
    .with_sprite_bytes(400)
    .with_segments(8)
    .with_walkers(2)
    .with_overlaps(8)
    .with_events(2000);

const STUFF: MaterialId = MaterialId(0);

/// With blank terrain and no forces.
fn arena(width: u16, height: u16, edges: Edges, material: Material) -> HeapStorage {
    let setup = Setup::new(width, height, LIMITS).with_edges(edges).with_terrain(Terrain::Blank);
    let mut storage = HeapStorage::new(&setup).unwrap();
    storage.world().add_material(material).unwrap();
    storage
}

/// Each is 6 px across.
const SHAPES: [Shape; 3] = [
    Shape::Disc(bitfall::Scalar::from_int(3)),
    Shape::Box(bitfall::Vec2::from_int(6, 6)),
    Shape::Sprite { width: 6, height: 6 },
];

#[track_caller]
fn add(world: &mut World<'_>, shape: Shape, [x, y]: [f64; 2], [vx, vy]: [f64; 2]) -> BodyId {
    world.spawn_body(Body::new(shape, v(x, y), STUFF).with_velocity(v(vx, vy))).unwrap()
}

fn between(random: &mut Random, low: f64, high: f64) -> f64 {
    low + (high - low) * random.share().to_f64()
}
