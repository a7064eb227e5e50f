//! Islands on several threads, against one.

use bitfall::executor::{Batch, EventQueue, Executor};
use bitfall::{Chain, CodePath, Event, Joint, Segment};
use bitfall_std::Threads;
use bitfall_tests::tumble::Lots;

use super::*;

const BINS: i32 = 6;

/// Runs a batch's parts from the last to the first, and counts the batches that it could cut.
struct Backwards {
    threads: usize,
    cut: u32,
}

impl Executor for Backwards {
    fn threads(&self) -> usize {
        self.threads
    }

    fn execute(&mut self, mut batch: Batch<'_>, events: &mut EventQueue<'_>) {
        let parts = std::iter::from_fn(|| (!batch.is_empty()).then(|| batch.take_front(3001)));
        let parts: Vec<_> = parts.collect();
        self.cut += u32::from(parts.len() > 1);
        parts.into_iter().rev().for_each(|part| part.run(CodePath::Vector, events));
    }
}

/// 600 bodies in bins, spawned in turns or bin by bin, with a lift under two of the bins and a crowd on one spot. If they
/// rotate, there are also chains and joints that break.
fn bins(seed: u64, rotates: bool) -> HeapStorage {
    let mut lots = Lots(bitfall::Random::new(seed));
    let limits = LIMITS.with_bodies(700).with_polygons(600).with_joints(100).with_events(4000);
    let setup = Setup::new(140 * BINS as u16, 220, limits);
    let mut storage =
        furnished(&setup, Material::new().with_bounce(Share::HALF), [lots.between(-0.05, 0.05), G]);
    let mut world = storage.world();
    let lift = Body::new(Shape::Box(v(200, 4)), v(140, 216), STUFF).with_kinematic(true);
    add(&mut world, lift.with_velocity(v(0, -0.05)));
    for at in 0..100 * BINS {
        let (bin, at) =
            if seed.is_multiple_of(2) { (at % BINS, at / BINS) } else { (at / 100, at % 100) };
        let mut body = lots.body(&mut world, 6.0).with_mass(Some(s(lots.between(1.0, 9.0))));
        body.position = v(140 * bin + 11 + at % 10 * 13, 205 - at / 10 * 13);
        if !rotates {
            body.shape = if at % 3 == 0 { Shape::Box(v(11, 9)) } else { Shape::Disc(s(6)) };
        }
        let id = add(&mut world, body.with_rotates(rotates));
        if at == 95 {
            world.add_segment(Segment::new(v(140 * bin, 0), v(140 * bin, 220))).unwrap();
        }
        if at == 95 && rotates {
            let hinge = Joint::hinge(id, None, body.position + v(0, -5));
            world.add_joint(hinge.with_break_at(Some(s(lots.between(0.1, 3.0))))).unwrap();
            let [from, to] = [20, 120].map(|x| v(140 * bin + x, 30));
            world.add_chain(Chain::new(from, to, 10, STUFF)).unwrap();
        }
    }
    (0..9).for_each(|at| {
        _ = add(&mut world, block(800.0 + f64::from(at) / 4.0, 55).with_rotates(rotates))
    });
    storage
}

#[test]
fn any_number_of_threads_gives_the_same_bits_and_events() {
    for seed in seeds(4) {
        let rotates = seed / 2 % 2 == 0;
        let start = bins(seed, rotates);
        let mut backwards = [2, 5].map(|threads| Backwards { threads, cut: 0 });
        let [few, many] = &mut backwards;
        let mut pool = Threads::new(2.try_into().unwrap(), CodePath::Vector).unwrap();
        let executors: [&mut dyn Executor; 4] = [&mut CodePath::Vector, few, many, &mut pool];
        let (mut sides, mut broken) = (executors.map(|it| (start.clone(), it)), 0);
        for tick in 0..40 {
            let [one, rest @ ..] = sides.each_mut().map(|(storage, executor)| {
                let mut world = storage.world();
                let dropped = world.step_with(&[], *executor).unwrap();
                (world.digest(), dropped, world.events().to_vec())
            });
            assert!(rest.iter().all(|it| *it == one), "seed {seed}, tick {tick}");
            broken += one.2.iter().filter(|it| matches!(it, Event::Broke(_))).count();
        }
        assert_eq!(broken > 0, rotates, "seed {seed}");
        // Of four stages or two, only the one that goes by islands may find too few.
        let least = if rotates { 3 * 40 + 20 } else { 40 + 10 };
        assert!(backwards.iter().all(|it| it.cut > least), "seed {seed}: {}", backwards[0].cut);
    }
}
