//! The worlds that are timed. None loses a thing or lets one rest.

use bitfall::executor::Executor;
use bitfall::{
    Air, Attractor, Body, Chain, Error, Gravity, Kind, Limits, MAX_SIDE, MAX_SPEED, Mask, Material,
    MaterialId, Random, Region, Scalar, Segment, Setup, Shape, Share, Spray, Terrain, Vec2, World,
};
use bitfall_std::HeapStorage;

use crate::Level;

/// Of the debris, in pixels a tick each tick.
pub const GRAVITY: f32 = 1.0 / 16.0;

/// Of the discs, in pixels.
pub const RADIUS: i32 = 4;

const FIRST: MaterialId = MaterialId(0);
const ELASTIC: Material =
    Material::new().with_bounce(Share::ONE).with_friction(Share::ZERO).with_grip(Scalar::ZERO);

fn build(setup: &Setup<'_>, fill: impl FnOnce(&mut World<'_>) -> Result<(), Error>) -> HeapStorage {
    let mut storage = HeapStorage::new(setup).expect("a valid set-up");
    storage
        .world()
        .add_material(ELASTIC)
        .and_then(|_| fill(&mut storage.world()))
        .expect("room for it all");
    storage
}

/// Elastic particles all over the level, which start at up to 2 px a tick on each axis and fall.
pub fn debris(count: u32) -> HeapStorage {
    let level = Level::draw();
    let setup = Setup::new(Level::WIDTH, Level::HEIGHT, Limits::new().with_particles(count));
    build(&setup.with_terrain(Terrain::Writable(level.mask())), |world| {
        world.add_force(Gravity::new(Vec2::from_f32(0.0, GRAVITY), MAX_SPEED))?;
        let all = Spray::new(Vec2::ZERO, FIRST)
            .with_size(Vec2::from_int(Level::WIDTH.into(), Level::HEIGHT.into()));
        world.spray(all.with_spread(Scalar::from_int(2)), count).map(drop)
    })
}

/// Particles in default air and gravity, which meet nothing for 3,000 ticks.
pub fn sky(count: u32, terrain: Terrain<'_>) -> HeapStorage {
    build(
        &Setup::new(MAX_SIDE, MAX_SIDE, Limits::new().with_particles(count)).with_terrain(terrain),
        |world| {
            world.add_force(Air::DEFAULT).and(world.add_force(Gravity::DEFAULT))?;
            let high =
                Spray::new(Vec2::from_int(200, 200), FIRST).with_size(Vec2::from_int(16_000, 4000));
            world.spray(high.with_spread(Scalar::from_int(4)), count).map(drop)
        },
    )
}

/// The [`sky`] under a gravity that is tilted by 16 degrees.
pub fn tilted_sky(count: u32) -> HeapStorage {
    let mut storage = sky(count, Terrain::None);
    let tilted = Gravity::new(Vec2::from_f64(0.07, 0.24), Gravity::DEFAULT.terminal());
    storage.world().set_force(1, tilted).expect("the sky's gravity");
    storage
}

/// The [`sky`] with an attractor in its middle that is as strong as gravity, and reaches all of it.
pub fn attracted_sky(count: u32) -> HeapStorage {
    let (mut storage, side) = (sky(count, Terrain::None), i32::from(MAX_SIDE));
    let center = Vec2::from_int(side / 2, side / 2);
    let attractor = Attractor::new(center, Scalar::from_ratio(1, 4), Scalar::from_int(side));
    storage.world().add_force(attractor).expect("room for a force");
    storage
}

/// Elastic discs in a square box, a fifth of which they cover, at up to 2 px a tick on each axis.
pub fn discs(count: u32) -> HeapStorage {
    let columns = (count - 1).isqrt() as i32 + 1;
    let (side, random) = (4 * RADIUS * columns, &mut Random::new(1));
    let limits = Limits::new().with_bodies(count).with_events(count);
    build(&Setup::new(side as u16, side as u16, limits), |world| {
        (0..count as i32).try_for_each(|index| {
            let place = |cell: i32| (4 * cell + 2) * RADIUS;
            let position = Vec2::from_int(place(index % columns), place(index / columns));
            let [x, y] = [(); 2].map(|()| random.spread(Scalar::from_int(2)));
            let disc = Body::new(Shape::Disc(Scalar::from_int(RADIUS)), position, FIRST);
            world.spawn_body(disc.with_velocity(Vec2::new(x, y))).map(drop)
        })
    })
}

/// Of the pit, the pyramids and the chains, in pixels a tick each tick.
pub const GRAVITY_OF_HEAPS: Vec2 = Gravity::DEFAULT.acceleration();

/// Discs with no bounce or friction, about to fall into a heap 50 wide.
pub fn pit(count: u32) -> HeapStorage {
    const COLUMNS: i32 = 44;
    let (pitch, random) = (2 * RADIUS + 1, &mut Random::new(1));
    let height = pitch * (count as i32 / COLUMNS + 2);
    let setup = Setup::new(100 * RADIUS as u16, height as u16, Limits::new().with_bodies(count));
    build(&setup, |world| {
        world.set_material(FIRST, ELASTIC.with_bounce(Share::ZERO))?;
        world.add_force(Gravity::new(GRAVITY_OF_HEAPS, MAX_SPEED))?;
        (0..count as i32).try_for_each(|index| {
            let (column, row) = (index % COLUMNS, index / COLUMNS);
            let place = Vec2::from_int(
                pitch * column + RADIUS + 1 + row % 2 * 3,
                height - pitch * (row + 1),
            );
            let jitter = Vec2::new(random.spread(Scalar::from_ratio(1, 2)), Scalar::ZERO);
            world
                .spawn_body(Body::new(Shape::Disc(Scalar::from_int(RADIUS)), place + jitter, FIRST))
                .map(drop)
        })
    })
}

/// A walled world for bodies that rotate, with one material and [`GRAVITY_OF_HEAPS`].
pub fn yard(
    (width, height): (u16, u16),
    limits: Limits,
    material: Material,
    fill: impl FnOnce(&mut World<'_>) -> Result<(), Error>,
) -> HeapStorage {
    build(&Setup::new(width, height, limits.with_rotation(true)), |world| {
        world.set_material(FIRST, material)?;
        world.add_force(Gravity::new(GRAVITY_OF_HEAPS, MAX_SPEED))?;
        fill(world)
    })
}

/// Pyramids of 20 rows of rotating 8 px boxes, side by side.
pub fn pyramids(count: u32) -> HeapStorage {
    const ROWS: i32 = 20;
    let limits = Limits::new().with_bodies(210 * count);
    yard((200 * count as u16, 200), limits, Material::new(), |world| {
        for (left, row) in (0..count as i32).flat_map(|at| (0..ROWS).map(move |row| (at, row))) {
            for column in 0..ROWS - row {
                let place = Vec2::from_int(200 * left + 24 + 8 * column + 4 * row, 196 - 8 * row);
                let block = Body::new(Shape::Box(Vec2::from_int(8, 8)), place, FIRST);
                world.spawn_body(block.with_rotates(true))?;
            }
        }
        Ok(())
    })
}

/// Heaps of 100 boxes, planks and discs, each about to fall into its own bin. They are spawned in
/// turns, so that the bodies of a heap do not lie together in memory.
pub fn heaps(count: u32, rotate: bool) -> HeapStorage {
    const PITCH: i32 = 130;
    let limits = Limits::new().with_bodies(100 * count).with_segments(2 * count);
    yard((PITCH as u16 * count as u16, 160), limits, Material::new(), |world| {
        let random = &mut Random::new(1);
        for x in (0..count as i32).flat_map(|bin| [PITCH * bin + 110, PITCH * bin + PITCH]) {
            world.add_segment(Segment::new(Vec2::from_int(x, 0), Vec2::from_int(x, 160)))?;
        }
        for (at, bin) in (0..100).flat_map(|at| (0..count as i32).map(move |bin| (at, bin))) {
            let shape = match random.below(3) {
                0 => Shape::Disc(Scalar::from_int(RADIUS)),
                kind => Shape::Box(Vec2::from_int(8, 4 * kind as i32)),
            };
            let place = Vec2::from_int(PITCH * bin + 10 + at % 10 * 10, 150 - at / 10 * 12);
            let jitter = Vec2::new(random.spread(Scalar::ONE), Scalar::ZERO);
            world.spawn_body(Body::new(shape, place + jitter, FIRST).with_rotates(rotate))?;
        }
        Ok(())
    })
}

/// We have no switch for sleep. A change of force wakes everything, so this changes [`GRAVITY_OF_HEAPS`] by a
/// raw unit in each tick.
pub fn keep_awake(storage: &mut HeapStorage) {
    let mut world = storage.world();
    let pull = GRAVITY_OF_HEAPS + Vec2::from_raw(0, world.tick() as i32 % 2);
    world.set_force(0, Gravity::new(pull, MAX_SPEED)).expect("it has gravity");
}

/// Each is 8 px long.
pub const CHAIN_LINKS: u16 = 20;

/// Chains whose last link is ten times as heavy, let go level. None reaches another.
pub fn chains(count: u32) -> HeapStorage {
    let links = u32::from(CHAIN_LINKS) * count;
    let limits = Limits::new().with_bodies(links).with_joints(links);
    const IN_A_ROW: u32 = 10;
    let size = (400 * count.min(IN_A_ROW) as u16, 300 * count.div_ceil(IN_A_ROW) as u16);
    yard(size, limits, Material::new(), |world| {
        (0..count as i32).try_for_each(|at| {
            let (column, row) = (at % IN_A_ROW as i32, at / IN_A_ROW as i32);
            let [from, to] = [200, 360].map(|x| Vec2::from_int(400 * column + x, 300 * row + 60));
            let last = world.add_chain(Chain::new(from, to, CHAIN_LINKS, FIRST))?;
            world.set_body(last, world.body(last)?.with_mass(Some(Scalar::from_int(10))))
        })
    })
}

/// Half of the pixels, at random, fall through a field of pegs.
pub fn specks(side: u16, kind: Kind) -> HeapStorage {
    /// One pixel in so many is solid, so that sand slides and water levels all over the field.
    const PEGS: u32 = 512;
    let setup = Setup::new(side, side, Limits::NONE).with_terrain(Terrain::Kinds(Mask::EMPTY));
    let mut storage = HeapStorage::new(&setup).expect("it is small");
    let (mut world, mut random) = (storage.world(), Random::new(1));
    let specks: Vec<_> = (0..Mask::byte_len(side, side)).map(|_| random.next_u32() as u8).collect();
    let specks = Mask::new(side, side, &specks).expect("of that size");
    world.stamp(specks, (0, 0), kind).expect("it has kinds");
    for _ in 0..u32::from(side).pow(2) / PEGS {
        let [x, y] = [(); 2].map(|()| random.below(side.into()) as i32);
        let peg = Region::Rect { origin: Vec2::from_int(x, y), size: Vec2::from_int(1, 1) };
        world.fill(peg).expect("it is writable");
    }
    world.add_force(Gravity::DEFAULT).expect("it has no other");
    storage
}

/// Steps a world this many times.
pub fn run(storage: &mut HeapStorage, executor: &mut impl Executor, ticks: u32) {
    for _ in 0..ticks {
        storage.world().step_with(&[], executor).expect("no user's force");
    }
}
