//! Rotating bodies and joints, against closed forms and float geometry.

mod batches;
mod bounces;
mod crowds;
mod heaps;
mod joints;
mod mixed;
mod motion;
mod refusals;
mod stacks;
mod threads;

use std::f64::consts::TAU;

use bitfall::{
    Angle, Body, BodyId, Gravity, Limits, MAX_SPEED, Material, MaterialId, Setup, Shape, Share,
    Vec2, World,
};
use bitfall_std::HeapStorage;
use bitfall_tests::drawing::Drawing;
use bitfall_tests::shorthand::*;

const LIMITS: Limits = Limits::new()
    .with_particles(600)
    .with_bodies(220)
    .with_sprite_bytes(200)
    .with_segments(20)
    .with_events(1000)
    .with_joints(40)
    .with_polygons(40)
    .with_walkers(1);

const STUFF: MaterialId = MaterialId(0);
const G: f64 = 0.25;

/// A walled world with no terrain.
fn arena(width: u16, height: u16, material: Material, gravity: [f64; 2]) -> HeapStorage {
    furnished(&Setup::new(width, height, LIMITS), material, gravity)
}

fn level(drawing: &Drawing, material: Material) -> HeapStorage {
    furnished(&drawing.setup(LIMITS), material, [0.0, G])
}

fn furnished(setup: &Setup<'_>, material: Material, [x, y]: [f64; 2]) -> HeapStorage {
    let mut storage = HeapStorage::new(setup).unwrap();
    storage.world().add_material(material).unwrap();
    if [x, y] != [0.0; 2] {
        storage.world().add_force(Gravity::new(v(x, y), MAX_SPEED)).unwrap();
    }
    storage
}

/// The default material, but for its grip and with no bounce.
fn gripping(grip: f64) -> Material {
    Material::new().with_bounce(Share::ZERO).with_grip(s(grip))
}

fn plank(
    width: impl Into<f64>,
    height: impl Into<f64>,
    x: impl Into<f64>,
    y: impl Into<f64>,
) -> Body {
    Body::new(Shape::Box(v(width, height)), v(x, y), STUFF).with_rotates(true)
}

fn block(x: impl Into<f64>, y: impl Into<f64>) -> Body {
    plank(8, 8, x, y)
}

fn wheel(radius: impl Into<f64>, x: impl Into<f64>, y: impl Into<f64>) -> Body {
    Body::new(Shape::Disc(s(radius)), v(x, y), STUFF).with_rotates(true)
}

fn turns(turns: f64) -> Angle {
    Angle::from_turns(s(turns))
}

/// From -pi to pi.
fn radians(angle: Angle) -> f64 {
    Angle::ZERO.turns_to(angle).to_f64() * TAU
}

fn place(world: &World<'_>, id: BodyId) -> [f64; 2] {
    get(world, id).position.to_f64()
}

/// The tick by which all bodies rest, if that is within so many more.
fn settle(world: &mut World<'_>, most: u32) -> Option<u32> {
    (0..most).find_map(|_| {
        assert_eq!(world.step().unwrap().contacts, 0);
        world.bodies().all(|(_, body)| body.resting).then(|| world.tick())
    })
}

/// The mean acceleration of a body along a unit vector, over ticks 20 to 50.
fn acceleration(world: &mut World<'_>, id: BodyId, [x, y]: [f64; 2]) -> f64 {
    let mut mark = |ticks| {
        run(world, ticks);
        let Vec2 { x: px, y: py } = get(world, id).position;
        px.to_f64() * x + py.to_f64() * y
    };
    let [first, second, third] = [mark(20), mark(15), mark(15)];
    (third - 2.0 * second + first) / 225.0
}

/// `usual` seeds, or as many as `PROPTEST_CASES` asks for.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("PROPTEST_CASES").map_or(usual, |cases| cases.parse().unwrap())
}
