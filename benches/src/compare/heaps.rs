//! Bodies that bear each other and do not sleep, beside Box2D.

use bitfall::CodePath;
use bitfall::executor::Executor;
use bitfall_benches::worlds::{self, CHAIN_LINKS};
use bitfall_std::HeapStorage;

use crate::box2d::Box2d;
use crate::race::Race;
use crate::side::{Ours, Side, Thing, two_threads};

pub(crate) struct Sleepless<E = CodePath>(pub(crate) Ours<E>);

impl<E: Executor> Side for Sleepless<E> {
    fn step(&mut self) {
        worlds::keep_awake(&mut self.0.0);
        self.0.step();
    }

    fn things(&mut self) -> Vec<Thing> {
        self.0.things()
    }
}

fn sides(mut storage: HeapStorage) -> (Sleepless, Box2d) {
    let theirs = Box2d::of(&storage.world());
    (Sleepless(Ours(storage, CodePath::Vector)), theirs)
}

/// Races two sides that have settled. `tell` describes a side's things.
fn settled(storage: HeapStorage, tell: impl Fn(&[Thing]) -> String) -> Race {
    const SETTLING_TICKS: u32 = 400;
    let (mut ours, mut theirs) = sides(storage);
    (0..SETTLING_TICKS).for_each(|_| (_, _) = (ours.step(), theirs.step()));
    let race = Race::run(|| ours.time(10), || theirs.time(10));
    let awake = ours.0.0.world().bodies().filter(|(_, body)| !body.resting).count();
    race.with_evidence(format!(
        "ours {awake} awake, {}; theirs {} awake, {}",
        tell(&ours.things()),
        theirs.awake(),
        tell(&theirs.things())
    ))
}

pub(crate) fn pit() -> Race {
    let mut storage = worlds::pit(2000);
    let floor = f32::from(storage.world().size().1);
    // A heap whose discs overlap more is lower.
    settled(storage, |things| {
        let mean =
            |of: &dyn Fn(&Thing) -> f32| things.iter().map(of).sum::<f32>() / things.len() as f32;
        let (height, speed) = (mean(&|it| floor - it[1]), mean(&|it| it[2].hypot(it[3])));
        format!("{height:.1} px up and at {speed:.3} px in the mean")
    })
}

pub(crate) fn pyramid() -> Race {
    let mut storage = worlds::pyramids(1);
    let top = storage.world().bodies().last().expect("a top").1.position.y.to_f32();
    settled(storage, |things| format!("the top sunk {:.2} px", things[things.len() - 1][1] - top))
}

pub(crate) fn threads_vs_one(rotate: bool) -> Race {
    const HEAPS: u32 = 20;
    let mut one = Sleepless(Ours(worlds::heaps(HEAPS, rotate), CodePath::Vector));
    (0..60).for_each(|_| one.step());
    let mut two = Sleepless(Ours(one.0.0.clone(), two_threads()));
    let race = Race::run(|| two.time(10), || one.time(10));
    assert_eq!(one.0.0.world().digest(), two.0.0.world().digest());
    race.with_evidence(format!("{} bodies in {HEAPS} heaps, and one digest", one.things().len()))
}

/// The worst stretch of a chain in 600 ticks, in percent: ours, and that of Box2D with so many substeps.
fn stretch(substeps: i32) -> [f32; 2] {
    let ((mut ours, mut theirs), mut worst) = (sides(worlds::chains(1)), [0.0f32; 2]);
    theirs.substeps = substeps;
    for _ in 0..600 {
        (_, _) = (ours.step(), theirs.step());
        let world = ours.0.0.world();
        let apart = world.joints().map(|(_, it)| (it.joint.from - it.joint.to).length().to_f32());
        worst = [worst[0].max(apart.sum()), worst[1].max(theirs.separations().sum())];
    }
    worst.map(|it| 100.0 * it / f32::from(8 * CHAIN_LINKS))
}

pub(crate) fn chains() -> Race {
    const CHAINS: u32 = 10;
    let (mut ours, mut theirs) = sides(worlds::chains(CHAINS));
    // It gets the fewest that keep its stretch to 6.7%, rounded.
    let substeps = (4..64).find(|&it| stretch(it)[1] < 6.75).expect("enough substeps");
    theirs.substeps = substeps;
    let race = Race::run(|| ours.time(27), || theirs.time(27));
    let [ours, theirs] = stretch(substeps);
    race.with_evidence(format!(
        "{CHAINS} chains; ours stretch {ours:.1}% at worst, and theirs {theirs:.1}% with {substeps} substeps"
    ))
}
