//! Sand and water, beside a plain loop over a byte a cell.

use bitfall::{CodePath, Gravity, Kind, Limits, Mask, Random, Region, Setup, Terrain, Vec2};
use bitfall_benches::worlds;
use bitfall_std::{HeapStorage, Threads};

use crate::race::{Race, time};

#[allow(unreachable_pub, reason = "the tests' library exports it")]
#[path = "../../../tests/src/bytes.rs"]
mod bytes;

const SIDE: u16 = 1024;
/// Of a turn. In all turns together the specks fall an eighth of the way, so few have landed.
const TICKS: u32 = 3;

/// One pixel in so many is solid, so that sand slides and water levels all over the field.
const PEGS: u32 = 512;

/// The cells of a turn's rounds. The default gravity takes two in a tick.
const CELLS: u32 = 2 * TICKS * (SIDE as u32).pow(2);

/// Half of the pixels, at random, fall through a field of pegs.
fn field(kind: Kind) -> HeapStorage {
    let setup = Setup::new(SIDE, SIDE, Limits::NONE).with_terrain(Terrain::Kinds(Mask::EMPTY));
    let mut storage = HeapStorage::new(&setup).expect("it is small");
    let (mut world, mut random) = (storage.world(), Random::new(1));
    let specks: Vec<_> = (0..Mask::byte_len(SIDE, SIDE)).map(|_| random.next_u32() as u8).collect();
    let specks = Mask::new(SIDE, SIDE, &specks).expect("of that size");
    world.stamp(specks, (0, 0), kind).expect("it has kinds");
    for _ in 0..u32::from(SIDE).pow(2) / PEGS {
        let [x, y] = [(); 2].map(|()| random.below(SIDE.into()) as i32);
        let peg = Region::Rect { origin: Vec2::from_int(x, y), size: Vec2::from_int(1, 1) };
        world.fill(peg).expect("it is writable");
    }
    world.add_force(Gravity::DEFAULT).expect("it has no other");
    storage
}

pub(crate) fn vs_bytes(kind: Kind) -> Race {
    let mut storage = field(kind);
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
    let (mut ours, mut theirs) = (field(Kind::Sand), field(Kind::Sand));
    let mut two =
        Threads::new(2.try_into().expect("not zero"), CodePath::Vector).expect("a second thread");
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
