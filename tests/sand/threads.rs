//! However an executor cuts and orders the work, the result is that of one thread.

use bitfall::Kind::*;
use bitfall::executor::{Batch, EventQueue, Executor};
use bitfall::{Body, CodePath, Material, Segment, Shape};
use bitfall_std::Threads;
use bitfall_tests::executors::Reversed;
use bitfall_tests::shorthand::*;

use crate::sand::{AXES, tilt};
use crate::*;

/// Steps a world on one thread and a copy on `executor`. `change` is called for both before each tick.
#[track_caller]
fn assert_same(
    mut storage: HeapStorage,
    executor: &mut dyn Executor,
    ticks: u32,
    change: impl Fn(&mut World<'_>),
) {
    let mut copy = storage.clone();
    let (mut one, mut many) = (storage.world(), copy.world());
    for tick in 0..ticks {
        change(&mut one);
        change(&mut many);
        one.step().unwrap();
        many.step_with(&[], executor).unwrap();
        assert_eq!(one.diff(&many), None, "tick {tick}\n{}", picture(&one));
    }
}

#[test]
fn parts_in_reverse_give_the_same_among_bodies_and_segments_under_any_gravity() {
    for seed in 0..24 {
        let (width, height) = [(140, 70), (30, 130), (64, 33)][seed as usize % 3];
        let kinds = [Free, Free, Free, Sand, Sand, Water, Water, Rock];
        let edges = if seed % 5 == 4 { Edges::Open } else { Edges::Wall };
        let mut storage = field_within(edges, width, height, patches(seed, &kinds));
        let mut world = storage.world();
        if seed % 2 == 1 {
            world.add_segment(Segment::new(v(0, 10), v(width, height))).unwrap();
            world.add_segment(Segment::new(v(0, 32), v(20, 32))).unwrap();
            let stuff = world.add_material(Material::new()).unwrap();
            let paddle = Body::new(Shape::Disc(s(6)), v(20, 24), stuff).with_kinematic(true);
            world.spawn_body(paddle.with_velocity(v(0, 0.5))).unwrap();
        }
        assert_same(storage, &mut Reversed(Random::new(seed)), 45, |world| {
            let turn = seed as u32 + world.tick() / 15 * 7;
            let (y, x) = (f64::from(turn) * 15f64.to_radians()).sin_cos();
            tilt(world, [x, y]);
        });
    }
}

#[test]
fn a_sleeping_column_falls_as_one_across_any_cut() {
    for (seed, down) in (0..12).zip(AXES.into_iter().cycle()) {
        // It is longer than a cut looks ahead, and rests on a plug. Water may be mixed in.
        let place = |across: i32, along: i32| {
            let along = if down[0] + down[1] > 0 { along } else { 199 - along };
            if down[0] == 0 { (across, along) } else { (along, across) }
        };
        let (width, height) = if down[0] == 0 { (40, 200) } else { (200, 40) };
        let mut storage = field(width, height, |_, _| Free);
        let mut world = storage.world();
        let fill = |world: &mut World<'_>, along: i32, kind| {
            let ((x, y), (right, bottom)) = (place(0, along), place(39, along));
            world.fill_with(rect(x, y, right + 1 - x, bottom + 1 - y), kind).unwrap();
        };
        (0..170)
            .for_each(|along| fill(&mut world, along, if along < seed * 9 { Water } else { Sand }));
        fill(&mut world, 170, Rock);
        tilt(&mut world, down.map(f64::from));
        settle(&mut world, 5);
        fill(&mut world, 170, if seed % 3 == 0 { Water } else { Free });
        assert_same(storage, &mut Reversed(Random::new(seed as u64)), 25, |_| {});
    }
}

/// A tilt that is too slight to wake a heap leaves grains in it that could fall.
#[test]
fn what_sleeps_though_it_could_move_wakes_as_on_one_thread() {
    for seed in 0..16 {
        let mut storage = patchwork(seed, 70, 100, &[Free, Free, Sand, Rock]);
        let mut world = storage.world();
        let [x, y] = [seed & 1, seed & 2].map(|bit| if bit == 0 { 1.0 } else { -1.0 });
        let gravity = |slope: f64| if seed & 4 == 0 { [x * slope, y] } else { [x, y * slope] };
        tilt(&mut world, gravity(0.65));
        settle(&mut world, 500);
        tilt(&mut world, gravity(0.68));
        assert!(!world.is_flowing());
        assert_same(storage, &mut Reversed(Random::new(seed)), 30, |world| {
            let at = (world.tick() as i32 * 37 + seed as i32 * 11) % 100;
            if world.tick() % 6 == 0 {
                world.fill_with(rect(at % 60, at, 9, 2), Free).unwrap();
            }
        });
    }
}

/// Half of the pixels are loose, at random.
fn rain(width: u16, height: u16) -> HeapStorage {
    let (mut storage, mut random) = (field(width, height, |_, _| Free), Random::new(1));
    for kind in [Sand, Water] {
        let specks =
            (0..Mask::byte_len(width, height)).map(|_| random.next_u32() & random.next_u32());
        let specks: Vec<_> = specks.map(|it| it as u8).collect();
        storage.world().stamp(Mask::new(width, height, &specks).unwrap(), (0, 0), kind).unwrap();
    }
    storage
}

#[test]
fn any_number_of_threads_gives_the_same() {
    let storage = rain(1024, 512);
    for count in [2, 3, 4] {
        let mut threads = Threads::new(count.try_into().unwrap(), CodePath::Vector).unwrap();
        assert_same(storage.clone(), &mut threads, 2, |_| {});
    }
}

/// Runs so many quarters of each batch, from its front.
struct Quarters(usize);

impl Executor for Quarters {
    fn execute(&mut self, mut batch: Batch<'_>, events: &mut EventQueue<'_>) {
        let quarter = batch.len() / 4;
        for _ in 0..self.0 {
            batch.take_front(quarter).run(CodePath::Vector, events);
        }
    }
}

#[test]
fn a_share_of_the_length_is_that_share_of_the_rows() {
    for (quarters, down) in (1..4).flat_map(|it| AXES.map(|down| (it, down))) {
        let is_grain = |x: i32, y: i32| x % 64 == 32 && y % 16 == 8;
        let mut storage = field(128, 256, |x, y| only(Sand, is_grain(x, y)));
        let mut world = storage.world();
        tilt(&mut world, down.map(f64::from));
        world.step_with(&[], &mut Quarters(quarters)).unwrap();
        let still = places(&world, Sand).into_iter().find(|&(x, y)| is_grain(x, y));
        assert_eq!(still, Some((32, 64 * quarters as i32 + 8)));
    }
}

/// Runs a share of each batch, from its front.
struct Front(f64);

impl Executor for Front {
    fn execute(&mut self, mut batch: Batch<'_>, events: &mut EventQueue<'_>) {
        batch.take_front((batch.len() as f64 * self.0) as usize).run(CodePath::Vector, events);
    }
}

#[test]
fn a_cut_comes_at_the_nearest_band() {
    for (height, bands, wanted) in [(256, 5.4, 5), (256, 5.6, 6), (256, 0.6, 1), (1024, 37.6, 38)] {
        let is_grain = |x: i32, y: i32| x == 32 && y % 16 == 8;
        let mut storage = field(64, height, |x, y| only(Sand, is_grain(x, y)));
        let mut world = storage.world();
        world.step_with(&[], &mut Front(bands * 16.0 / f64::from(height))).unwrap();
        let still = places(&world, Sand).into_iter().find(|&(x, y)| is_grain(x, y));
        assert_eq!(still, Some((32, 16 * wanted + 8)), "{bands} bands");
    }
}

/// Were it refused, all would be left to one thread.
#[test]
fn a_cut_is_made_through_what_falls_and_what_sleeps() {
    for (down, kind) in [1, -1].into_iter().flat_map(|down| [(down, Sand), (down, Water)]) {
        // A shaft far to the right is full of sand, on both sides of the middle.
        let mut storage = field(448, 256, |x, y| match (x, y) {
            (400..410, 100..156) => Sand,
            (399..411, 99..157) => Rock,
            _ => Free,
        });
        let mut world = storage.world();
        tilt(&mut world, [0.0, f64::from(down) / 4.0]);
        settle(&mut world, 9);
        world.fill_with(rect(20, 100, 9, 56), kind).unwrap();
        (0..16).for_each(|band| world.fill_with(rect(40, 16 * band + 8, 1, 1), Sand).unwrap());
        world.step_with(&[], &mut Front(0.5)).unwrap();
        let stays = |band: i32| world.kinds().at(40, 16 * band + 8) == Sand;
        assert!(!stays(0) && !stays(5) && stays(10) && stays(15), "{down}, {kind:?}");
    }
}

/// Few tiles are awake, so each must be woken by what crosses into it, and find its own segments.
#[test]
fn lone_drops_and_grains_cross_cuts_and_land_beside_them() {
    for seed in 0..24 {
        let mut random = Random::new(seed);
        let mut storage = field(200, 320, |_, _| Free);
        let mut world = storage.world();
        let down = if seed % 2 == 0 { 1 } else { -1 };
        tilt(&mut world, [0.0, f64::from(down) / 4.0]);
        for (x, kind) in [(20, Water), (100, Sand), (180, Sand), (180, Sand), (60, Water)] {
            let ledge = 16 * (3 + random.below(14) as i32) + random.below(3) as i32 - 1;
            let drop = 3 + random.below(30) as i32;
            if seed % 3 == 0 {
                world.add_segment(Segment::new(v(x - 9, ledge), v(x + 9, ledge))).unwrap();
            } else {
                world.fill_with(rect(x - random.below(2) as i32 * 4, ledge, 9, 1), Rock).unwrap();
            }
            world.fill_with(rect(x, ledge - down * drop, 1, 1), kind).unwrap();
        }
        assert_same(storage, &mut Reversed(random), 45, |_| {});
    }
}
