//! The comparisons. An item is one thing's tick, one cell's round, or one body saved and restored,
//! or decoded.

use std::hint::black_box;
use std::sync::Mutex;
use std::thread;

use bitfall::frame::{Frame, FrameBody};
use bitfall::rollback::Snapshot;
use bitfall::{CodePath, Kind, Random};
use bitfall_benches::crowd::{self, BODIES, Fields};
use bitfall_benches::game::Game;
use bitfall_benches::worlds;

use crate::race::{Race, median, time};
use crate::rapier::Rapier;
use crate::side::{Ours, Side, two_threads};
use crate::{debris, forces, heaps, restart, sand};

/// A comparison's name, the least ratio that is aimed at, and the comparison.
pub(crate) type Row = (&'static str, f64, fn() -> Race);

pub(crate) const ROWS: &[Row] = &[
    ("debris-vs-rapier", 150.0, debris::vs_rapier),
    ("debris-vs-float", 5.0, debris::vs_float),
    ("sky-vs-limit", 0.6, forces::sky_vs_limit),
    ("tilted-vs-upright", 0.7, forces::tilted_vs_upright),
    ("attractor-vs-upright", 0.25, forces::attractor_vs_upright),
    ("threads-vs-one", 1.7, threads_vs_one),
    ("discs-vs-rapier", 10.0, discs_vs_rapier),
    ("pit-vs-box2d", 2.0, heaps::pit),
    ("pyramid-vs-box2d", 1.0, heaps::pyramid),
    ("chains-vs-box2d", 1.0, heaps::chains),
    ("piles-threads-vs-one", 1.5, || heaps::threads_vs_one(true)),
    ("upright-threads-vs-one", 1.5, || heaps::threads_vs_one(false)),
    ("sand-vs-bytes", 15.0, || sand::vs_bytes(Kind::Sand)),
    ("water-vs-bytes", 3.0, || sand::vs_bytes(Kind::Water)),
    ("sand-threads-vs-one", 1.5, sand::threads_vs_one),
    ("game-vs-frame", 1.0, game_vs_frame),
    ("rollback-vs-rapier", 30.0, rollback_vs_rapier),
    ("decode-vs-postcard", 1.5, decode_vs_postcard),
];

/// A sixtieth of a second over the worst tick of ten seconds' play.
fn game_vs_frame() -> Race {
    const TICKS: u32 = 600;
    let (mut mean, mut census) = (Vec::new(), String::new());
    let play = || {
        let mut game = Game::start();
        let ticks: Vec<_> =
            (0..TICKS).map(|_| time(1, || game.step().expect("valid commands"))).collect();
        mean.push(ticks.iter().sum::<f64>() / f64::from(TICKS));
        let world = game.storage.world();
        let awake = world.bodies().filter(|(_, body)| !body.resting).count();
        census =
            format!("{} particles and {awake} bodies awake at the end", world.particles().len());
        ticks.into_iter().fold(0.0, f64::max)
    };
    let race = Race::run(play, || 1e9 / 60.0);
    race.with_evidence(format!("{:.0} ns in the mean; {census}", median(mean)))
}

fn threads_vs_one() -> Race {
    let world = worlds::debris(100_000);
    let (mut two, mut one) = (Ours(world.clone(), two_threads()), Ours(world, CodePath::Vector));
    let mut race = Race::run(|| two.time(20), || one.time(20));
    assert_eq!(two.0.world().digest(), one.0.world().digest());
    race.evidence = format!("{} live, and one digest", one.things().len());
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
