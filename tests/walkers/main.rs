//! Walkers, against closed forms and float geometry.

mod invariants;
mod jumping;
mod pace;
mod refusals;
mod riding;
mod ropes;
mod rotation;
mod steps;

use bitfall::{Body, BodyId, Limits, Material, MaterialId, Segment, Setup, Shape, Vec2, Walk};
use bitfall::{Walker, World};
use bitfall_std::HeapStorage;
use bitfall_tests::drawing::Drawing;
use bitfall_tests::shorthand::*;

const LIMITS: Limits =
    Limits::new().with_bodies(40).with_walkers(8).with_segments(64).with_events(200);

/// The default material, which bounces and rubs.
const STUFF: MaterialId = MaterialId(0);

/// Both are 10 px high.
const SHAPES: [Shape; 2] =
    [Shape::Box(Vec2::from_int(6, 10)), Shape::Disc(bitfall::Scalar::from_int(5))];

/// A world with gravity of 0.25.
fn furnished(setup: &Setup<'_>) -> HeapStorage {
    let mut storage = HeapStorage::new(setup).unwrap();
    storage.world().add_material(Material::new()).unwrap();
    storage.world().add_force(FREE_FALL).unwrap();
    storage
}

fn arena(width: u16, height: u16) -> HeapStorage {
    furnished(&Setup::new(width, height, LIMITS))
}

/// Solid below the line that `floor` gives the y of.
fn pixels(width: u16, height: u16, floor: impl Fn(f64) -> f64) -> HeapStorage {
    let is_solid = |x, y| f64::from(y) + 0.5 > floor(f64::from(x) + 0.5);
    furnished(&Drawing::new(width, height, is_solid).setup(LIMITS))
}

fn add_line(world: &mut World<'_>, points: &[[f64; 2]]) {
    let points: Vec<_> = points.iter().map(|&[x, y]| v(x, y)).collect();
    Segment::polyline(&points).for_each(|segment| _ = world.add_segment(segment).unwrap());
}

fn block(size: [f64; 2], x: f64, y: f64) -> Body {
    Body::new(Shape::Box(v(size[0], size[1])), v(x, y), STUFF)
}

/// A walker, and its world.
struct Hero<'a> {
    world: World<'a>,
    id: BodyId,
}

impl<'a> Hero<'a> {
    fn new(storage: &'a mut HeapStorage, body: Body, walk: Walk) -> Self {
        let mut world = storage.world();
        let id = world.spawn_body(body).unwrap();
        world.set_walk(id, Some(walk)).unwrap();
        Self { world, id }
    }

    /// One that has fallen from a place onto the ground.
    #[track_caller]
    fn landed(storage: &'a mut HeapStorage, shape: Shape, [x, y]: [f64; 2], walk: Walk) -> Self {
        let mut hero = Self::new(storage, Body::new(shape, v(x, y), STUFF), walk);
        assert!((0..200).any(|_| hero.step() == [0.0; 2] || hero.walker().ground().is_some()));
        hero
    }

    fn body(&self) -> Body {
        self.world.body(self.id).unwrap()
    }

    fn walker(&self) -> Walker {
        self.world.walker(self.id).unwrap()
    }

    fn at(&self) -> [f64; 2] {
        self.body().position.to_f64()
    }

    fn steer(&mut self, x: f64) {
        self.world.steer(self.id, v(x, 0)).unwrap();
    }

    fn jump(&mut self, speed: f64) {
        self.world.jump(self.id, s(speed)).unwrap();
    }

    fn set_step_height(&mut self, height: f64) {
        self.world.set_body(self.id, self.body().with_step_height(s(height))).unwrap();
    }

    /// How far a tick moves it.
    fn step(&mut self) -> [f64; 2] {
        let before = self.body().position;
        self.world.step().unwrap();
        (self.body().position - before).to_f64()
    }

    fn run(&mut self, ticks: u32) {
        run(&mut self.world, ticks);
    }
}

/// At this speed from the first tick on.
fn brisk(speed: f64) -> Walk {
    Walk::new(s(speed)).with_acceleration(s(speed))
}
