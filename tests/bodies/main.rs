//! Bodies and segments, against closed forms, float geometry and a small-step model.

mod blasts;
mod crowds;
mod filters;
mod handles;
mod momentum;
mod one_way;
mod particles;
mod piles;
mod pushing;
mod queries;
mod rates;
mod segments;
mod slopes;
mod stacks;
mod walls;

use bitfall::{Body, BodyId, Gravity, Limits, Material, MaterialId, Setup, Shape, World};
use bitfall_std::HeapStorage;
use bitfall_tests::drawing::Drawing;
use bitfall_tests::model;
use bitfall_tests::shorthand::*;

const LIMITS: Limits = Limits::new()
    .with_particles(600)
    .with_bodies(64)
    .with_sprite_bytes(2000)
    .with_segments(200)
    .with_events(4000);

/// The material that [`arena`] and [`level`] are given.
const STUFF: MaterialId = MaterialId(0);

/// A walled world with no terrain.
fn arena(width: u16, height: u16, material: Material) -> HeapStorage {
    furnished(&Setup::new(width, height, LIMITS), material)
}

fn level(drawing: &Drawing, material: Material) -> HeapStorage {
    furnished(&drawing.setup(LIMITS), material)
}

fn furnished(setup: &Setup<'_>, material: Material) -> HeapStorage {
    let mut storage = HeapStorage::new(setup).unwrap();
    storage.world().add_material(material).unwrap();
    storage
}

fn with_gravity(mut storage: HeapStorage) -> HeapStorage {
    storage.world().add_force(Gravity::DEFAULT).unwrap();
    storage
}

fn block(side: impl Into<f64> + Copy, x: impl Into<f64>, y: impl Into<f64>) -> Body {
    Body::new(Shape::Box(v(side, side)), v(x, y), STUFF)
}

fn disc(radius: impl Into<f64>, x: impl Into<f64>, y: impl Into<f64>) -> Body {
    Body::new(Shape::Disc(s(radius)), v(x, y), STUFF)
}

/// A box, a disc and a sprite, each 8 px across, at one place.
fn each_shape(x: impl Into<f64> + Copy, y: impl Into<f64> + Copy) -> [Body; 3] {
    let sprite = Body::new(Shape::Sprite { width: 8, height: 8 }, v(x, y), STUFF);
    [block(8, x, y), disc(4, x, y), sprite]
}
