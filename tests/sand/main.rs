//! Rock, sand and water.

mod bodies;
mod floating;
mod keeping;
mod levels;
mod link;
mod particles;
mod rotation;
mod sand;
mod state;
mod threads;
mod tiles;
mod water;

use bitfall::{Edges, Gravity, Kind, Limits, Mask, Random, Region, Setup, Terrain, World};
use bitfall_std::HeapStorage;
use bitfall_tests::shorthand::v;

const LIMITS: Limits = Limits::new()
    .with_particles(2000)
    .with_bodies(8)
    .with_joints(1)
    .with_polygons(2)
    .with_walkers(1)
    .with_segments(16)
    .with_events(512);

fn setup(width: u16, height: u16) -> Setup<'static> {
    Setup::new(width, height, LIMITS).with_terrain(Terrain::Kinds(Mask::EMPTY))
}

/// A walled world under the default gravity.
fn field(width: u16, height: u16, kind: impl FnMut(i32, i32) -> Kind) -> HeapStorage {
    field_within(Edges::Wall, width, height, kind)
}

fn field_within(
    edges: Edges,
    width: u16,
    height: u16,
    mut kind: impl FnMut(i32, i32) -> Kind,
) -> HeapStorage {
    let mut storage = HeapStorage::new(&setup(width, height).with_edges(edges)).unwrap();
    let mut world = storage.world();
    for (x, y) in pixels(&world) {
        let kind = kind(x, y);
        if kind != Kind::Free {
            world.fill_with(rect(x, y, 1, 1), kind).unwrap();
        }
    }
    world.add_force(Gravity::DEFAULT).unwrap();
    storage
}

fn patchwork(seed: u64, width: u16, height: u16, kinds: &[Kind]) -> HeapStorage {
    field(width, height, patches(seed, kinds))
}

/// Blocks of 5 x 5 px of these kinds, with one pixel in eight of any other of them.
fn patches(seed: u64, kinds: &[Kind]) -> impl FnMut(i32, i32) -> Kind {
    let mut specks = Random::new(seed);
    move |x, y| {
        let mut block = Random::new(seed << 32 | (y / 5 * 4096 + x / 5) as u64);
        let random = if specks.below(8) == 0 { &mut specks } else { &mut block };
        kinds[random.below(kinds.len() as u32) as usize]
    }
}

fn only(kind: Kind, here: bool) -> Kind {
    if here { kind } else { Kind::Free }
}

fn rect(x: i32, y: i32, width: i32, height: i32) -> Region {
    Region::Rect { origin: v(x, y), size: v(width, height) }
}

fn pixels(world: &World<'_>) -> impl Iterator<Item = (i32, i32)> + Clone + use<> {
    let (width, height) = world.size();
    (0..height.into()).flat_map(move |y| (0..width.into()).map(move |x| (x, y)))
}

fn places(world: &World<'_>, kind: Kind) -> Vec<(i32, i32)> {
    let kinds = world.kinds();
    pixels(world).filter(|&(x, y)| kinds.at(x, y) == kind).collect()
}

/// The row of the highest pixel of a kind in a column.
fn top(world: &World<'_>, kind: Kind, x: i32) -> Option<i32> {
    (0..world.size().1.into()).find(|&y| world.kinds().at(x, y) == kind)
}

fn picture(world: &World<'_>) -> String {
    let pixel = |(x, y)| {
        let end = if x + 1 == i32::from(world.size().0) { "\n" } else { "" };
        format!("{}{end}", [".", "#", "R", "s", "~"][world.kinds().at(x, y) as usize])
    };
    pixels(world).map(pixel).collect()
}

/// Steps until no terrain moves, and returns how many ticks that took.
#[track_caller]
fn settle(world: &mut World<'_>, most: u32) -> u32 {
    for tick in 1..=most {
        world.step().unwrap();
        if !world.is_flowing() {
            return tick;
        }
    }
    panic!("it still flows after {most} ticks:\n{}", picture(world));
}
