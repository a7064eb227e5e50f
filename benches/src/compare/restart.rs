//! Races in which each turn starts both sides from one state, so that neither drifts into other work
//! than the other's.

use std::cell::RefCell;

use bitfall::CodePath;
use bitfall_benches::worlds;
use bitfall_std::HeapStorage;

use crate::race::Race;
use crate::side::{Evidence, Ours, Side, Thing};

/// A world whose things have long been bouncing.
pub(crate) fn stirred(mut world: HeapStorage) -> Ours {
    worlds::run(&mut world, &mut CodePath::Vector, 200);
    Ours(world, CodePath::Vector)
}

/// The time of a turn. Its first tick builds what a side keeps between ticks, and is not counted.
pub(crate) fn turn(side: &mut impl Side, ticks: u32) -> f64 {
    side.step();
    side.time(ticks)
}

/// Races us against the side that `start` makes of our things, for so many ticks a turn. Then it watches
/// one more.
pub(crate) fn race<S: Side>(
    ours: Ours,
    ticks: u32,
    start: impl Fn(&[Thing]) -> S,
    watch: impl Fn(&mut dyn Side) -> Evidence,
) -> Race {
    let (mut ours, things) = (ours, RefCell::new(Vec::new()));
    let race = Race::run(
        || {
            things.replace(ours.things());
            turn(&mut ours, ticks)
        },
        || turn(&mut start(&things.borrow()), ticks),
    );
    let mut theirs = start(&ours.things());
    let [ours, theirs] = [&mut ours as &mut dyn Side, &mut theirs].map(|side| {
        side.step();
        watch(side)
    });
    race.with_evidence(format!("ours {ours}; theirs {theirs}"))
}
