//! Sand and water, beside a plain loop over a byte a cell.

use bitfall::{CodePath, Kind};
use bitfall_benches::worlds;

use crate::race::{Race, time};
use crate::side::two_threads;

#[allow(unreachable_pub, reason = "the tests' library exports it")]
#[path = "../../../tests/src/bytes.rs"]
mod bytes;

const SIDE: u16 = 1024;
/// Of a turn. In all turns together the specks fall an eighth of the way, so few have landed.
const TICKS: u32 = 3;

/// The cells of a turn's rounds. The default gravity takes two in a tick.
const CELLS: u32 = 2 * TICKS * (SIDE as u32).pow(2);

pub(crate) fn vs_bytes(kind: Kind) -> Race {
    let mut storage = worlds::specks(SIDE, kind);
    let mut world = storage.world();
    let (mut theirs, count) = (bytes::Bytes::new(&world, [0, 1]), world.kinds().count(kind));
    let race = Race::run(
        || time(CELLS, || (0..TICKS).for_each(|_| _ = world.step())),
        || time(CELLS, || (0..2 * TICKS).for_each(|_| theirs.round())),
    );
    assert_eq!(theirs.differs(&world), None);
    race.with_evidence(format!("{count} px of {kind} end in the same places"))
}

pub(crate) fn threads_vs_one() -> Race {
    let (mut ours, mut theirs) =
        (worlds::specks(SIDE, Kind::Sand), worlds::specks(SIDE, Kind::Sand));
    let mut two = two_threads();
    let race = Race::run(
        || time(CELLS, || worlds::run(&mut ours, &mut two, TICKS)),
        || time(CELLS, || worlds::run(&mut theirs, &mut CodePath::Vector, TICKS)),
    );
    assert_eq!(ours.world().digest(), theirs.world().digest());
    race.with_evidence(format!(
        "{} px of sand, and one digest",
        ours.world().kinds().count(Kind::Sand)
    ))
}
