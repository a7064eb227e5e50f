//! A game's world, with something of everything.

use bitfall::{
    Body, BodyId, Chain, Debris, Emitter, Error, Explosion, Gravity, Kind, Limits, Mask, Material,
    MaterialId, Random, Region, Scalar, Setup, Shape, Spray, Terrain, Vec2, Walk, World,
};
use bitfall_std::HeapStorage;

const WIDTH: i32 = 1280;
const GROUND: i32 = 300;
const STUFF: MaterialId = MaterialId(0);
const SPARK: MaterialId = MaterialId(1);

/// Hills of 1,280 x 400 px with dunes and ponds, 300 crates and wheels, 8 walkers, 4 chains and 4 fountains.
#[derive(Clone, Debug)]
pub struct Game {
    /// Its world.
    pub storage: HeapStorage,
    walkers: Vec<BodyId>,
    random: Random,
}

fn rect(x: i32, y: i32, width: i32, height: i32) -> Region {
    Region::Rect { origin: Vec2::from_int(x, y), size: Vec2::from_int(width, height) }
}

fn furnish(world: &mut World<'_>) -> Result<Vec<BodyId>, Error> {
    world.add_force(Gravity::DEFAULT)?;
    world.add_material(Material::new())?;
    world.add_material(Material::new().with_life(180, 60))?;
    world.fill(rect(0, GROUND, WIDTH, 100))?;
    let mut walkers = Vec::new();
    for left in (0..WIDTH).step_by(320) {
        let (center, radius) = (Vec2::from_int(left + 140, GROUND + 40), Scalar::from_int(60));
        world.fill(Region::Disc { center, radius })?;
        world.fill_with(rect(left + 200, GROUND, 100, 40), Kind::Water)?;
        world.fill_with(rect(left + 120, 180, 50, 60), Kind::Sand)?;
        let [from, to] = [230, 310].map(|x| Vec2::from_int(left + x, 150));
        world.add_chain(Chain::new(from, to, 10, STUFF))?;
        let spray = Spray::new(Vec2::from_int(left + 200, 100), SPARK);
        world.set_emitter(
            left as u16 / 320,
            Emitter::new(spray.with_spread(Scalar::from_int(2)), Scalar::from_int(5)),
        )?;
        for at in 0..75 {
            let size = Vec2::from_int(8, 8);
            let shape =
                if at % 5 == 4 { Shape::Disc(Scalar::from_int(4)) } else { Shape::Box(size) };
            let place = Vec2::from_int(left + 10 + at % 9 * 9, GROUND - 5 - at / 9 * 9);
            world.spawn_body(Body::new(shape, place, STUFF).with_rotates(true))?;
        }
        for x in [105, 185] {
            let place = Vec2::from_int(left + x, 260);
            let id =
                world.spawn_body(Body::new(Shape::Box(Vec2::from_int(6, 10)), place, STUFF))?;
            world.set_walk(id, Some(Walk::new(Scalar::from_ratio(3, 2))))?;
            walkers.push(id);
        }
    }
    Ok(walkers)
}

impl Game {
    /// At its start.
    pub fn start() -> Self {
        let limits = Limits::new().with_particles(10_000).with_bodies(400).with_emitters(4);
        let limits = limits.with_rotation(true).with_joints(40).with_walkers(8).with_events(1000);
        let setup = Setup::new(WIDTH as u16, 400, limits).with_terrain(Terrain::Kinds(Mask::EMPTY));
        let mut storage = HeapStorage::new(&setup).expect("a valid set-up");
        let walkers = furnish(&mut storage.world()).expect("room for it all");
        Self { storage, walkers, random: Random::new(1) }
    }

    /// One tick. Twice a second a shell lands, and the walkers change their minds.
    pub fn step(&mut self) -> Result<(), Error> {
        let mut world = self.storage.world();
        if world.tick().is_multiple_of(30) {
            let center = Vec2::from_int(self.random.below(WIDTH as u32) as i32, GROUND);
            let shell = Explosion::new(center, Scalar::from_int(14))
                .with_debris(Debris::new(SPARK, Scalar::from_int(3)))
                .with_push(Scalar::from_int(60), Scalar::from_int(4));
            world.explode(shell)?;
            for &id in &self.walkers {
                world.steer(id, Vec2::from_int(self.random.below(3) as i32 - 1, 0))?;
                world.jump(id, Scalar::from_int(3))?;
            }
        }
        world.step().map(drop)
    }
}
