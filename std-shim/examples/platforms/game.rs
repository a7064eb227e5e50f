//! The level and the rules.

use bitfall::{
    Body, BodyId, Error, Event, Gravity, Limits, Material, Region, Scalar, Segment, Setup,
};
use bitfall::{Shape, Terrain, Vec2, Walk, World};
use bitfall_std::HeapStorage;

const LIMITS: Limits =
    Limits::new().with_bodies(5).with_walkers(1).with_segments(1).with_overlaps(2);
pub(crate) const SETUP: Setup = Setup::new(320, 120, LIMITS).with_terrain(Terrain::Blank);

/// The height of the low ground, and of the cliff.
pub(crate) const FLOOR: i32 = 100;
pub(crate) const CLIFF: i32 = 50;

const JUMP: Scalar = Scalar::from_f64(3.5);

/// The buttons that are held.
#[derive(Clone, Copy, Default)]
pub(crate) struct Input {
    /// -1, 0 or 1.
    pub(crate) way: i32,
    pub(crate) jump: bool,
    pub(crate) down: bool,
    pub(crate) dig: bool,
}

pub(crate) struct Game<'a> {
    pub(crate) world: World<'a>,
    pub(crate) hero: BodyId,
    pub(crate) lift: BodyId,
    goal: BodyId,
    held: Input,
    pub(crate) is_won: bool,
}

fn at(x: i32, y: i32) -> Vec2 {
    Vec2::from_int(x, y)
}

fn area(left: i32, top: i32, right: i32, bottom: i32) -> Region {
    Region::Rect { origin: at(left, top), size: at(right - left, bottom - top) }
}

/// From the left: hills, a ditch, the lift's shaft, a cliff with a hurdle, a pit under a ledge, and a cave.
fn landscape(world: &mut World<'_>) -> Result<(), Error> {
    for solid in [
        area(0, FLOOR, 320, 120),
        area(192, CLIFF, 234, 120),
        area(210, CLIFF - 14, 216, CLIFF),
        area(254, 0, 320, 120),
    ] {
        world.fill(solid)?;
    }
    for (x, radius) in [(34, 30), (72, 44)] {
        world.fill(Region::Disc {
            center: at(x, FLOOR + radius * 3 / 4),
            radius: Scalar::from_int(radius),
        })?;
    }
    for free in [
        area(140, FLOOR, 158, FLOOR + 8),
        area(172, FLOOR, 192, FLOOR + 4),
        area(286, 70, 316, FLOOR),
    ] {
        world.carve(free)?;
    }
    world.add_segment(Segment::new(at(234, CLIFF), at(254, CLIFF)).with_one_way(true)).map(drop)
}

impl<'a> Game<'a> {
    pub(crate) fn new(storage: &'a mut HeapStorage) -> Result<Self, Error> {
        let mut world = storage.world();
        world.add_force(Gravity::DEFAULT)?;
        world.report_contacts(false);
        landscape(&mut world)?;
        let mut block = |size: Vec2, position: Vec2, dress: fn(Body) -> Body| {
            let material = world.add_material(Material::new())?;
            world.spawn_body(dress(Body::new(Shape::Box(size), position, material)))
        };
        let hero = block(at(6, 10), at(6, 95), |it| {
            it.with_mass(Some(Scalar::from_int(6))).with_step_height(Scalar::from_int(2))
        })?;
        let lift = block(at(20, 4), at(182, FLOOR + 2), |it| it.with_kinematic(true))?;
        let goal =
            block(at(8, 16), at(306, FLOOR - 8), |it| it.with_kinematic(true).with_sensor(true))?;
        let wood = world.add_material(Material::new())?;
        for x in [112, 124] {
            world.spawn_body(Body::new(Shape::Box(at(8, 8)), at(x, FLOOR - 4), wood))?;
        }
        world.set_walk(hero, Some(Walk::new(Scalar::ONE)))?;
        Ok(Self { world, hero, lift, goal, held: Input::default(), is_won: false })
    }

    pub(crate) fn tick(&mut self, input: Input) -> Result<(), Error> {
        self.move_hero(input)?;
        // The lift waits, rises, waits and sinks.
        let pace = [0, -1, 0, 1][(self.world.tick() / (2 * (FLOOR - CLIFF) as u32) % 4) as usize];
        self.world.set_velocity(self.lift, Vec2::new(Scalar::ZERO, Scalar::from_ratio(pace, 2)))?;
        self.world.step()?;
        self.is_won |=
            self.world.events().contains(&Event::Entered { sensor: self.goal, body: self.hero });
        Ok(())
    }

    /// All of the game's own movement code.
    fn move_hero(&mut self, input: Input) -> Result<(), Error> {
        let (world, hero) = (&mut self.world, self.hero);
        world.steer(hero, at(input.way, 0))?;
        match (std::mem::replace(&mut self.held, input).jump, input.jump) {
            (false, true) if input.down => world.drop_through(hero)?,
            (false, true) => world.jump(hero, JUMP)?,
            (true, false) => world.cut_jump(hero)?,
            _ => {}
        }
        if input.dig {
            let from = world.body(hero)?.position - at(0, 1);
            world.carve(Region::Capsule {
                from,
                to: from + at(2 * input.way, 0),
                radius: Scalar::from_int(6),
            })?;
        }
        Ok(())
    }
}
