//! A crowd for each feature of bodies, sand and water, in which work for each pair would show.

use bitfall::{
    Body, BodyId, Burst, Chain, CodePath, Command, Error, Gravity, Joint, Kind, Limits, Mask,
    Material, Scalar, Setup, Shape, Terrain, Walk, World,
};
use bitfall_benches::worlds;
use bitfall_std::HeapStorage;

use crate::events::{Event, FIRST, Scene, at, cube, rect, settled, stack};

pub(crate) const CROWDS: [Event; 10] = [
    ("ram-into-boxes", 2000, ram_into_boxes),
    ("rotating-on-one-spot", 4000, rotating_on_one_spot),
    ("blast-in-rotating", 1000, blast_in_rotating),
    ("walkers-into-each-other", 1000, walkers_into_each_other),
    ("joints-on-one-body", 1000, joints_on_one_body),
    ("chain-let-go", 1000, chain_let_go),
    ("sensor-over-boxes", 2000, sensor_over_boxes),
    ("sand-into-lake", 512 * 512, sand_into_lake),
    ("sand-on-rotating", 1000, sand_on_rotating),
    ("flood-under-rotating", 1000, flood_under_rotating),
];

fn rotating(count: u32) -> Limits {
    Limits::new().with_bodies(count).with_rotation(true)
}

/// It is as high as the stacks, and as heavy as all of them.
fn ram_into_boxes(count: u32) -> Scene {
    let (size, limits) = ((count as i32 / 20 * 8 + 256, 400), Limits::new().with_bodies(count + 1));
    let before = settled(size, limits, 200, |world| stack(world, count, 20, false));
    let ram = Body::new(Shape::Box(at(40, 160)), at(40, 319), FIRST).with_velocity(at(8, 0));
    let ram = ram.with_mass(Some(Scalar::from_int(count as i32)));
    Scene { before, commands: vec![Command::SpawnBody(ram)] }
}

fn rotating_on_one_spot(count: u32) -> Scene {
    let before = settled((1024, 1024), rotating(count), 1, |_| Ok(()));
    let spawn = Command::SpawnBody(cube(512, 512).with_rotates(true));
    Scene { before, commands: vec![spawn; count as usize] }
}

fn blast_in_rotating(count: u32) -> Scene {
    let width = count as i32 / 10 * 8;
    let before =
        settled((width + 128, 400), rotating(count), 200, |world| stack(world, count, 10, true));
    let blast = Burst::new(at(64 + width / 2, 380));
    let blast = blast.with_push(Scalar::from_int(width / 4), Scalar::from_int(8));
    Scene { before, commands: vec![Command::Burst(blast)] }
}

/// They stand shoulder to shoulder, and all make for the middle.
fn walkers_into_each_other(count: u32) -> Scene {
    let (mut commands, limits) = (Vec::new(), Limits::new().with_bodies(count).with_walkers(count));
    let before = settled((8 * count as i32 + 128, 400), limits, 20, |world| {
        stack(world, count, 1, false)?;
        let ids: Vec<BodyId> = world.bodies().map(|(id, _)| id).collect();
        (0..).zip(ids).try_for_each(|(index, id)| {
            commands.push(Command::Steer(id, at(if index < count / 2 { 1 } else { -1 }, 0)));
            world.set_walk(id, Some(Walk::new(Scalar::from_int(2))))
        })
    });
    Scene { before, commands }
}

/// Cubes hang on rods from one beam, which then loses its hold.
fn joints_on_one_body(count: u32) -> Scene {
    let (side, mut commands) = (10 * count.isqrt() as i32, Vec::new());
    let limits = rotating(count + 1).with_joints(count + 1);
    let before = settled((side + 20, side + 400), limits, 10, |world| {
        let beam = Body::new(Shape::Box(at(side, 8)), at(side / 2 + 10, 10), FIRST);
        let beam = world.spawn_body(beam.with_mass(Some(Scalar::from_int(count as i32))))?;
        for index in 0..count as i32 {
            let (x, y) = (15 + index * 10 % side, 30 + index * 10 / side * 10);
            let id = world.spawn_body(cube(x, y).with_rotates(true))?;
            world.add_joint(Joint::rod(id, at(x, y), Some(beam), at(x, 10)))?;
        }
        commands.push(Command::RemoveJoint(world.add_joint(Joint::weld(
            beam,
            None,
            at(10, 10),
        ))?));
        Ok(())
    });
    Scene { before, commands }
}

fn chain_let_go(count: u32) -> Scene {
    let (length, limits) = (4 * count as i32, rotating(count).with_joints(count + 1));
    let before = settled((length + 20, 400), limits, 1, |_| Ok(()));
    let chain = Chain::new(at(10, 10), at(length + 10, 10), count as u16, FIRST);
    Scene { before, commands: vec![Command::AddChain(chain)] }
}

fn sensor_over_boxes(count: u32) -> Scene {
    let width = count as i32 / 20 * 8 + 128;
    let limits = Limits::new().with_bodies(count + 1).with_overlaps(count).with_events(2 * count);
    let before = settled((width, 400), limits, 200, |world| stack(world, count, 20, false));
    let sensor = Body::new(Shape::Box(at(width - 20, 200)), at(width / 2, 290), FIRST);
    let sensor = sensor.with_sensor(true).with_kinematic(true).with_velocity(at(1, 0));
    Scene { before, commands: vec![Command::SpawnBody(sensor)] }
}

/// As [`settled`], with kinds, and a material that floats.
fn shore(
    (width, height): (i32, i32),
    limits: Limits,
    fill: impl FnOnce(&mut World<'_>) -> Result<(), Error>,
) -> HeapStorage {
    let setup = Setup::new(width as u16, height as u16, limits);
    let mut storage =
        HeapStorage::new(&setup.with_terrain(Terrain::Kinds(Mask::EMPTY))).expect("a valid set-up");
    let mut world = storage.world();
    (world.add_material(Material::new().with_density(Scalar::from_ratio(1, 2))))
        .and(world.add_force(Gravity::DEFAULT))
        .and_then(|_| fill(&mut world))
        .expect("room for it all");
    worlds::run(&mut storage, &mut CodePath::Vector, 200);
    storage
}

/// A square of sand, set down on a lake that is twice as wide.
fn sand_into_lake(pixels: u32) -> Scene {
    let side = pixels.isqrt() as i32;
    let lake = rect(0, side, 2 * side, side);
    let before =
        shore((2 * side, 2 * side), Limits::new(), |world| world.fill_with(lake, Kind::Water));
    Scene { before, commands: vec![Command::FillWith(rect(side / 2, 0, side, side), Kind::Sand)] }
}

/// Stacks of four, with so many pixels of a kind set from `top` down.
fn poured(count: u32, kind: Kind, top: i32, depth: i32) -> Scene {
    let width = count as i32 / 4 * 8 + 128;
    let before = shore((width, 400), rotating(count), |world| stack(world, count, 4, true));
    Scene { before, commands: vec![Command::FillWith(rect(0, top, width, depth), kind)] }
}

fn sand_on_rotating(count: u32) -> Scene {
    poured(count, Kind::Sand, 334, 32)
}

fn flood_under_rotating(count: u32) -> Scene {
    poured(count, Kind::Water, 350, 50)
}
