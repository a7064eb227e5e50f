//! The events, each in a world of a given size.

use bitfall::{
    Angle, Body, Burst, CodePath, Command, Emitter, Error, Explosion, Gravity, Limits, MAX_SIDE,
    Material, MaterialId, Random, Region, Scalar, Segment, Setup, Shape, Share, Spray, Terrain,
    Vec2, World,
};
use bitfall_benches::worlds;
use bitfall_std::HeapStorage;

/// A world, and what is done to it in one tick.
pub(crate) struct Scene {
    pub(crate) before: HeapStorage,
    pub(crate) commands: Vec<Command>,
}

/// A name, how many things the event is among at full size, and its scene.
pub(crate) type Event = (&'static str, u32, fn(u32) -> Scene);

pub(crate) const EVENTS: [Event; 12] = [
    ("box-on-particles", 10_000, box_on_particles),
    ("fill-over-particles", 10_000, fill_over_particles),
    ("bodies-on-one-spot", 4000, bodies_on_one_spot),
    ("blast-in-boxes", 2000, blast_in_boxes),
    ("blasts-among-particles", 1_000_000, blasts_among_particles),
    ("buried-emitter", 4096 * 4096, buried_emitter),
    ("spray-into-ground", 10_000, spray_into_ground),
    ("shape-among-segments", 50_000, shape_among_segments),
    // The same events where the ground is of another kind.
    ("disc-on-ledge", 10_000, disc_on_ledge),
    ("fill-over-segment", 10_000, fill_over_segment),
    ("emitter-in-polygon", 4096 * 4096, emitter_in_polygon),
    ("spray-into-one-pixel", 10_000, spray_into_one_pixel),
];

pub(crate) const FIRST: MaterialId = MaterialId(0);
/// Where the ground of [`dusty_floor`] starts.
const FLOOR: i32 = 200;

pub(crate) fn at(x: i32, y: i32) -> Vec2 {
    Vec2::from_int(x, y)
}

pub(crate) fn rect(x: i32, y: i32, width: i32, height: i32) -> Region {
    Region::Rect { origin: at(x, y), size: at(width, height) }
}

/// A world with gravity and a material that does not bounce, so many ticks after `fill`.
pub(crate) fn settled(
    (width, height): (i32, i32),
    limits: Limits,
    ticks: u32,
    fill: impl FnOnce(&mut World<'_>) -> Result<(), Error>,
) -> HeapStorage {
    let setup = Setup::new(width as u16, height as u16, limits).with_terrain(Terrain::Blank);
    let mut storage = HeapStorage::new(&setup).expect("a valid set-up");
    let mut world = storage.world();
    (world.add_material(Material::new().with_bounce(Share::ZERO)))
        .and(world.add_force(Gravity::DEFAULT))
        .and_then(|_| fill(&mut world))
        .expect("room for it all");
    worlds::run(&mut storage, &mut CodePath::Vector, ticks);
    storage
}

pub(crate) fn cube(x: i32, y: i32) -> Body {
    Body::new(Shape::Box(at(8, 8)), at(x, y), FIRST)
}

/// Stacks of `high` cubes on the floor of a world 400 px high, from x = 64 on.
pub(crate) fn stack(
    world: &mut World<'_>,
    count: u32,
    high: i32,
    rotates: bool,
) -> Result<(), Error> {
    (0..count as i32).try_for_each(|index| {
        let body = cube(68 + 8 * (index / high), 396 - 8 * (index % high));
        world.spawn_body(body.with_rotates(rotates)).map(drop)
    })
}

/// Particles at rest along a floor, but for 64 px at each end.
fn dusty_floor(width: i32, limits: Limits) -> HeapStorage {
    settled((width, FLOOR + 56), limits, 12, |world| {
        world.fill(rect(0, FLOOR, width, 56))?;
        let line = Spray::new(at(64, FLOOR - 1), FIRST).with_size(at(width - 128, 0));
        world.spray(line, limits.particles).map(drop)
    })
}

/// All are under the box, whose top is just within their reach.
fn box_on_particles(count: u32) -> Scene {
    let body = Body::new(Shape::Box(at(128, 30)), at(128, FLOOR - 15), FIRST);
    let before = dusty_floor(256, Limits::new().with_particles(count).with_bodies(1));
    Scene { before, commands: vec![Command::SpawnBody(body)] }
}

/// There is free space under the ledge, but no way to it.
fn disc_on_ledge(count: u32) -> Scene {
    let mut before = dusty_floor(160, Limits::new().with_particles(count).with_bodies(1));
    let mut world = before.world();
    world.carve(rect(0, FLOOR + 2, 160, 54)).expect("writable terrain");
    worlds::run(&mut before, &mut CodePath::Vector, 12);
    let body = Body::new(Shape::Disc(Scalar::from_int(30)), at(80, FLOOR), FIRST);
    Scene { before, commands: vec![Command::SpawnBody(body.with_kinematic(true))] }
}

/// As [`fill_over_particles`], with free space under the floor.
fn fill_over_segment(count: u32) -> Scene {
    let limits = Limits::new().with_particles(count).with_segments(1);
    let before = settled((256, FLOOR + 56), limits, 12, |world| {
        world.add_segment(Segment::new(at(0, FLOOR), at(256, FLOOR)))?;
        world.spray(Spray::new(at(64, FLOOR - 1), FIRST).with_size(at(128, 0)), count).map(drop)
    });
    Scene { before, commands: vec![Command::Fill(rect(64, FLOOR - 40, 128, 40))] }
}

/// Half of them are too deep to get out.
fn fill_over_particles(count: u32) -> Scene {
    let before = dusty_floor(256, Limits::new().with_particles(count));
    Scene { before, commands: vec![Command::Fill(rect(64, FLOOR - 40, 128, 40))] }
}

fn bodies_on_one_spot(count: u32) -> Scene {
    let before = settled((1024, 1024), Limits::new().with_bodies(count), 1, |_| Ok(()));
    Scene { before, commands: vec![Command::SpawnBody(cube(512, 512)); count as usize] }
}

/// Stacks of 20, side by side. The blast reaches a quarter of the way along them to either side.
fn blast_in_boxes(count: u32) -> Scene {
    let width = 8 * (count as i32 / 20);
    let limits = Limits::new().with_bodies(count);
    let before = settled((width + 128, 400), limits, 200, |world| stack(world, count, 20, false));
    let blast = Burst::new(at(64 + width / 2, 360));
    let blast = blast.with_push(Scalar::from_int(width / 4), Scalar::from_int(8));
    Scene { before, commands: vec![Command::Burst(blast)] }
}

/// Twenty craters along the widest floor, which throw up a twentieth of the particles.
fn blasts_among_particles(count: u32) -> Scene {
    let blast = |index: i32| {
        let crater = Explosion::new(at(500 + 800 * index, FLOOR + 2), Scalar::from_int(8));
        Command::Explode(crater.with_push(Scalar::from_int(20), Scalar::from_int(4)))
    };
    let before = dusty_floor(MAX_SIDE.into(), Limits::new().with_particles(count));
    Scene { before, commands: (0..20).map(blast).collect() }
}

/// A square of ground, and a spray over all of it.
fn ground(side: i32, particles: u32, free_pixels: u32) -> (HeapStorage, Spray) {
    let (limits, mut random) = (Limits::new().with_particles(particles), Random::new(1));
    let storage = settled((side, side), limits, 0, |world| {
        world.fill(rect(0, 0, side, side))?;
        let mut place = || random.below(side as u32) as i32;
        (0..free_pixels).try_for_each(|_| world.carve(rect(place(), place(), 1, 1)))
    });
    (storage, Spray::new(Vec2::ZERO, FIRST).with_size(at(side, side)))
}

fn buried_emitter(pixels: u32) -> Scene {
    let (before, spray) = ground(pixels.isqrt() as i32, 100, 0);
    Scene { before, commands: vec![Command::SetEmitter(0, Emitter::new(spray, Scalar::ONE))] }
}

fn emitter_in_polygon(pixels: u32) -> Scene {
    let side = pixels.isqrt() as i32;
    let limits = Limits::new().with_particles(100).with_segments(3);
    let before = settled((side, side), limits, 0, |world| {
        let corners = [at(-9, -9), at(2 * side + 18, -9), at(-9, 2 * side + 18)];
        Segment::polygon(&corners).try_for_each(|edge| world.add_segment(edge).map(drop))
    });
    let spray = Spray::new(Vec2::ZERO, FIRST).with_size(at(side, side));
    Scene { before, commands: vec![Command::SetEmitter(0, Emitter::new(spray, Scalar::ONE))] }
}

fn spray_into_one_pixel(count: u32) -> Scene {
    let (before, spray) = ground((400 * count).isqrt() as i32, count, 1);
    Scene { before, commands: vec![Command::Spray(spray, count)] }
}

/// There are 400 solid pixels for each particle, and a free one for each hundred particles.
fn spray_into_ground(count: u32) -> Scene {
    let (before, spray) = ground((400 * count).isqrt() as i32, count, count / 100);
    Scene { before, commands: vec![Command::Spray(spray, count)] }
}

/// A line from corner to corner, among scattered pegs of ten sides and a thousand falling particles.
fn shape_among_segments(count: u32) -> Scene {
    let (side, mut random) = (10 * count.isqrt() as i32, Random::new(1));
    let limits = Limits::new().with_particles(1000).with_segments(count + 1);
    let before = settled((side, side), limits, 2, |world| {
        let columns = (count / 10).isqrt();
        for peg in 0..count / 10 {
            let [x, y] =
                [peg % columns, peg / columns].map(|cell| 31 * cell + 8 + random.below(12));
            let corners = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].map(|corner| {
                let angle = Angle::from_raw(6553 * corner);
                at(x as i32, y as i32) + Vec2::from_angle(angle, Scalar::from_int(6))
            });
            Segment::polygon(&corners).try_for_each(|side| world.add_segment(side).map(drop))?;
        }
        world.spray(Spray::new(Vec2::ZERO, FIRST).with_size(at(side, side)), 1000).map(drop)
    });
    Scene { before, commands: vec![Command::AddSegment(Segment::new(at(0, 0), at(side, side)))] }
}
