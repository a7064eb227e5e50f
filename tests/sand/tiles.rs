//! Which tiles are awake, and what their stamps let a rollback skip.

use std::collections::BTreeSet;

use bitfall::CodePath;
use bitfall::Kind::*;
use bitfall::executor::{Batch, EventQueue, Executor};
use bitfall::rollback::Snapshot;
use bitfall_tests::script::saved;
use bitfall_tests::shorthand::*;

use crate::sand::{AXES, tilt};
use crate::*;

/// Notes the length of each batch that has any.
struct Lengths(Vec<usize>);

impl Executor for Lengths {
    fn execute(&mut self, batch: Batch<'_>, events: &mut EventQueue<'_>) {
        self.0.extend((!batch.is_empty()).then(|| batch.len()));
        batch.run(CodePath::Scalar, events);
    }
}

/// Steps, and gives the tiles that each pass looked at.
fn work(world: &mut World<'_>) -> Vec<usize> {
    let [mut one, mut all] = [(); 2].map(|()| Lengths(Vec::new()));
    field(1, 1, |_, _| Sand).world().step_with(&[], &mut one).unwrap();
    world.step_with(&[], &mut all).unwrap();
    all.0.iter().map(|len| len / one.0[0]).collect()
}

#[test]
fn only_the_tiles_around_the_last_two_rounds_moves_are_awake() {
    for (down, kind) in AXES.into_iter().zip([Sand, Water, Water, Sand]) {
        let mut storage = field(448, 192, |_, _| Free);
        let mut world = storage.world();
        // One round a tick.
        tilt(&mut world, down.map(|it| f64::from(it) / 4.0));
        world.fill_with(rect(220, 100, 1, 1), kind).unwrap();
        run(&mut world, 3);
        for tick in 3..50 {
            let tile = |at: i32| ((220 + at * down[0]) / 64, (100 + at * down[1]) / 16);
            let around = |(x, y)| (0..9).map(move |nth| (x + nth % 3 - 1, y + nth / 3 - 1));
            let awake: BTreeSet<_> = (tick - 2..=tick).map(tile).flat_map(around).collect();
            // A fall and a landing. Nothing is still, so nothing slides.
            assert_eq!(work(&mut world), [awake.len(); 2], "tick {tick}, down {down:?}");
        }
    }
}

#[test]
fn a_change_wakes_only_the_loose_tiles_near_it() {
    // Each shelf of rock has a tile to itself, and every other one bears a grain.
    let has_grain = |x: i32, y: i32| (x / 64 + y / 16) % 2 == 0;
    let mut storage = field(300, 90, |x, y| match (x % 64, y % 16) {
        (28..36, 8) => Rock,
        (32, 7) => only(Sand, has_grain(x, y)),
        _ => Free,
    });
    let mut world = storage.world();
    for (x, y, width, height) in [(90, 20, 2, 2), (90, 4, 70, 1), (1, 1, 290, 1), (150, 4, 1, 85)] {
        settle(&mut world, 9);
        assert_eq!(work(&mut world), [0; 0]);
        world.fill_with(rect(x, y, width, height), Solid).unwrap();
        let tiles = |reach: i32| {
            let near = pixels(&world).filter(|&(px, py)| {
                (x - reach..x + width + reach).contains(&px)
                    && (y - reach..y + height + reach).contains(&py)
                    && has_grain(px, py)
            });
            near.map(|(x, y)| (x / 64, y / 16)).collect::<BTreeSet<_>>().len()
        };
        let (least, most) = (tiles(0), tiles(48));
        let passes = work(&mut world);
        assert!(passes.len() == 8 && (least..=most).contains(&passes[0]), "{passes:?}");
    }
}

#[test]
fn a_snapshot_gives_what_a_whole_copy_does_whatever_came_between() {
    for seed in 0..6 {
        let mut storage = field(200, 70, |_, _| Free);
        let (mut snapshot, mut random) = (Snapshot::new(storage.clone()), Random::new(seed));
        let mut world = storage.world();
        let (mut taken, mut earlier) = (saved(&world), saved(&world));
        snapshot.take(&world).unwrap();
        for turn in 0..120 {
            match random.below(10) {
                0..3 => {
                    let [x, y] = [200, 70].map(|side| random.below(side) as i32);
                    world.fill_with(rect(x, y, 7, 3), Kind::ALL[random.below(5) as usize]).unwrap();
                }
                3 | 4 => run(&mut world, random.below(9)),
                5 | 6 => {
                    snapshot.take(&world).unwrap();
                    earlier = std::mem::replace(&mut taken, saved(&world));
                    assert_eq!(snapshot.world().diff(&world), None, "seed {seed}, turn {turn}");
                }
                7 => world.restore(&earlier).unwrap(),
                _ => {
                    snapshot.restore(&mut world).unwrap();
                    let mut copy = HeapStorage::restore(&taken).unwrap();
                    for _ in 0..2 {
                        assert_eq!(world.diff(&copy.world()), None, "seed {seed}, turn {turn}");
                        run(&mut world, 1);
                        run(&mut copy.world(), 1);
                    }
                }
            }
        }
    }
}

#[test]
fn a_fill_that_changes_nothing_wakes_nothing() {
    let kind = |x: i32, y: i32| if y > 4 { Kind::ALL[1 + x as usize / 8 % 4] } else { Free };
    let mut storage = field(32, 8, |x, y| if x % 8 == 7 { Rock } else { kind(x, y) });
    let mut world = storage.world();
    settle(&mut world, 9);
    for (x, y) in [(2, 6), (10, 6), (18, 6), (26, 6), (20, 1)] {
        world.fill_with(rect(x, y, 2, 1), kind(x, y)).unwrap();
        assert_eq!(work(&mut world), [0; 0], "{:?}", kind(x, y));
    }
}
