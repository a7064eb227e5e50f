//! The comparisons on a million particles in free flight.

use std::cell::RefCell;

use bitfall::storage::PARTICLE_WORDS;
use bitfall::{CodePath, Storage, Terrain};
use bitfall_benches::worlds;
use bitfall_std::HeapStorage;

use crate::race::{Race, time};
use crate::side::{Ours, Side};

const MILLION: u32 = 1_000_000;

/// Adds each velocity to its position, `sign` times. Like a step, it starts on a cache line.
fn only_move(storage: &mut HeapStorage, sign: i32) {
    let words = storage.lend().into_raw().0;
    let skew = words.as_ptr().align_offset(64);
    let (positions, rest) = words.split_at_mut(words.len() / PARTICLE_WORDS * 2);
    let pairs = positions[skew..].iter_mut().zip(&rest[skew..]);
    fearless_simd::dispatch!(fearless_simd::Level::new(), _ => pairs.for_each(|(at, speed)| *at += sign * speed));
}

pub(crate) fn sky_vs_limit() -> Race {
    let ours = RefCell::new(Ours(worlds::sky(MILLION, Terrain::None), CodePath::Vector));
    // There and back again, which leaves the world as it was.
    let bare = || {
        time(20 * MILLION, || {
            (0..20).for_each(|pass| only_move(&mut ours.borrow_mut().0, 1 - pass % 2 * 2))
        })
    };
    Race::run(|| ours.borrow_mut().time(20), bare)
        .with_evidence(format!("{} live", ours.borrow_mut().things().len()))
}

fn vs_upright(world: HeapStorage) -> Race {
    let [mut ours, mut upright] =
        [world, worlds::sky(MILLION, Terrain::None)].map(|it| Ours(it, CodePath::Vector));
    let race = Race::run(|| ours.time(20), || upright.time(20));
    let moving =
        [ours, upright].map(|mut it| it.0.world().particles().filter(|it| !it.resting).count());
    race.with_evidence(format!("{} moving against {}", moving[0], moving[1]))
}

pub(crate) fn tilted_vs_upright() -> Race {
    vs_upright(worlds::tilted_sky(MILLION))
}

pub(crate) fn attractor_vs_upright() -> Race {
    vs_upright(worlds::attracted_sky(MILLION))
}
