//! The comparisons. An item is one thing's tick, one cell's round, or one body saved and restored,
//! or decoded.

use std::hint::black_box;
use std::sync::Mutex;
use std::thread;

use bitfall::executor::Executor;
use bitfall::frame::{Frame, FrameBody};
use bitfall::rollback::Snapshot;
use bitfall::{CodePath, Kind, Random, Terrain};
use bitfall_benches::crowd::{self, BODIES, Fields};
use bitfall_benches::worlds;
use bitfall_std::{HeapStorage, Threads};

use crate::forces::{self, MILLION};
use crate::race::{Race, time};
use crate::rapier::Rapier;
use crate::side::{Ours, Side};
use crate::{debris, heaps, restart, sand};

/// A comparison's name, the least ratio that is aimed at, and the comparison.
pub(crate) type Row = (&'static str, f64, fn() -> Race);

pub(crate) const ROWS: &[Row] = &[
    ("debris-vs-rapier", 150.0, debris::vs_rapier),
    ("debris-vs-float", 5.0, debris::vs_float),
    ("sky-vs-limit", 0.6, forces::sky_vs_limit),
    ("tilted-vs-upright", 0.7, forces::tilted_vs_upright),
    ("attractor-vs-upright", 0.25, forces::attractor_vs_upright),
    ("vector-vs-scalar", 2.0, vector_vs_scalar),
    ("threads-vs-one", 1.7, threads_vs_one),
    ("discs-vs-rapier", 8.0, discs_vs_rapier),
    ("pit-vs-box2d", 2.0, heaps::pit),
    ("pyramid-vs-box2d", 1.0, heaps::pyramid),
    ("chains-vs-box2d", 1.0, heaps::chains),
    ("sand-vs-bytes", 15.0, || sand::vs_bytes(Kind::Sand)),
    ("water-vs-bytes", 3.0, || sand::vs_bytes(Kind::Water)),
    ("sand-threads-vs-one", 1.5, sand::threads_vs_one),
    ("rollback-vs-rapier", 15.0, rollback_vs_rapier),
    ("decode-vs-postcard", 1.0, decode_vs_postcard),
];

/// Races two ways to run one world, which must end the same.
fn against_itself<A: Executor, B: Executor>(world: HeapStorage, ours: A, theirs: B) -> Race {
    let (mut ours, mut theirs) = (Ours(world.clone(), ours), Ours(world, theirs));
    let race = Race::run(|| ours.time(20), || theirs.time(20));
    assert_eq!(ours.0.world().digest(), theirs.0.world().digest());
    race.with_evidence(format!("{} live, and one digest", ours.things().len()))
}

fn vector_vs_scalar() -> Race {
    against_itself(worlds::sky(MILLION, Terrain::None), CodePath::Vector, CodePath::Scalar)
}

fn threads_vs_one() -> Race {
    let two =
        Threads::new(2.try_into().expect("not zero"), CodePath::Vector).expect("a second thread");
    let mut race = against_itself(worlds::debris(100_000), two, CodePath::Vector);
    race.evidence += &format!("; two threads that share nothing gain {:.2}", two_apart().ratio());
    race
}

/// What the machine gives to a second thread: two worlds side by side, against one after the other.
fn two_apart() -> Race {
    let halves = [(); 2].map(|()| Mutex::new(Ours(worlds::debris(50_000), CodePath::Vector)));
    let run = |half: usize| halves[half].lock().expect("no thread has panicked").time(40);
    let side_by_side = || {
        thread::scope(|scope| {
            let other = scope.spawn(|| run(1));
            // The sum of their speeds, since threads that share work never wait for the slower.
            1.0 / (1.0 / run(0) + 1.0 / other.join().expect("it has not panicked"))
        })
    };
    Race::run(side_by_side, || (run(0) + run(1)) / 2.0)
}

fn discs_vs_rapier() -> Race {
    let mut ours = restart::stirred(worlds::discs(1024));
    let size = ours.0.world().size();
    let inside = |x: f32, y: f32| x.min(y) > 0.0 && x.max(y) < f32::from(size.0);
    // Ten ticks of so few discs are over before the processor has learnt their branches.
    const TICKS: u32 = 50;
    restart::race(
        ours,
        TICKS,
        |things| Rapier::discs(size, things),
        |side| side.evidence(TICKS, 0.0, &inside),
    )
}

fn rollback_vs_rapier() -> Race {
    const DISCS: u32 = 1024;
    let mut ours = Ours(worlds::discs(DISCS), CodePath::Vector);
    let mut theirs = Rapier::discs(ours.0.world().size(), &ours.things());
    (0..60).for_each(|_| (_, _) = (ours.step(), theirs.step()));
    let mut snapshot = Snapshot::new(ours.0.clone());
    let (mut world, mut best) = (ours.0.world(), [f64::MAX; 2]);
    let mut round_trip =
        || snapshot.take(&world).and_then(|()| snapshot.restore(black_box(&mut world)));
    let race = Race::run(
        || time(200 * DISCS, || (0..200).for_each(|_| round_trip().expect("the same storage"))),
        || {
            let ways = [Rapier::roll_back_by_clone, Rapier::roll_back_by_bytes];
            let times = ways.map(|way| time(10 * DISCS, || (0..10).for_each(|_| way(&mut theirs))));
            best = [0, 1].map(|way| best[way].min(times[way]));
            times[0].min(times[1])
        },
    );
    race.with_evidence(format!(
        "{DISCS} discs; rapier at best {:.0} ns by clone, {:.0} through bytes",
        best[0], best[1]
    ))
}

fn decode_vs_postcard() -> Race {
    const TIMES: u32 = 200;
    let bodies = crowd::crowd(&mut Random::new(1), true);
    let (mut our_bytes, sent) =
        ([0; 1 << 14], bodies.iter().map(crowd::fields).collect::<Vec<_>>());
    let our_bytes = crowd::encode(&Frame::new(0, 0, &bodies), None, &mut our_bytes);
    let their_bytes = postcard::to_allocvec(&sent).expect("plain fields");
    let (mut ours, mut theirs) = ([FrameBody::default(); BODIES], [Fields::default(); BODIES]);
    let items = TIMES * BODIES as u32;
    let race = Race::run(
        || {
            time(items, || {
                (0..TIMES).for_each(|_| crowd::decode(black_box(our_bytes), None, &mut ours))
            })
        },
        || {
            time(items, || {
                (0..TIMES).for_each(|_| crowd::decode_postcard(&their_bytes, &mut theirs))
            })
        },
    );
    assert!(
        theirs[..] == sent
            && ours.iter().map(|body| body.name).eq(bodies.iter().map(|body| body.name))
    );
    race.with_evidence(format!(
        "{BODIES} named bodies, in {} bytes against {}",
        our_bytes.len(),
        their_bytes.len()
    ))
}
