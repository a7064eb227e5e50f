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

/// 600 bodies in bins, spawned in turns or bin by bin, with chains, joints that break, a lift under two of the bins and a
/// crowd on one spot.
fn bins(seed: u64, material: Material) -> HeapStorage {
    let mut lots = Lots(bitfall::Random::new(seed));
    let limits = LIMITS.with_bodies(700).with_polygons(600).with_joints(100).with_events(4000);
    let setup = Setup::new(140 * BINS as u16, 220, limits);
    let mut storage = furnished(&setup, material, [lots.between(-0.05, 0.05), G]);
    let mut world = storage.world();
    let lift = Body::new(Shape::Box(v(200, 4)), v(140, 216), STUFF).with_kinematic(true);
    add(&mut world, lift.with_velocity(v(0, -0.05)));
    for at in 0..100 * BINS {
        let (bin, at) =
            if seed.is_multiple_of(2) { (at % BINS, at / BINS) } else { (at / 100, at % 100) };
        let mut body = lots.body(&mut world, 6.0).with_mass(Some(s(lots.between(1.0, 9.0))));
        body.position = v(140 * bin + 11 + at % 10 * 13, 205 - at / 10 * 13);
        let id = add(&mut world, body.with_rotates(true));
        if at == 95 {
            let hinge = Joint::hinge(id, None, body.position + v(0, -5));
            world.add_joint(hinge.with_break_at(Some(s(lots.between(0.1, 3.0))))).unwrap();
            world.add_segment(Segment::new(v(140 * bin, 0), v(140 * bin, 220))).unwrap();
            let [from, to] = [20, 120].map(|x| v(140 * bin + x, 30));
            world.add_chain(Chain::new(from, to, 10, STUFF)).unwrap();
        }
    }
    (0..9).for_each(|at| _ = add(&mut world, block(800.0 + f64::from(at) / 4.0, 55)));
    storage
}

#[test]
fn any_number_of_threads_gives_the_same_bits_and_events() {
    for seed in seeds(2) {
        let start = bins(seed, Material::new().with_bounce(Share::HALF));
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
        assert!(broken > 0, "seed {seed}");
        // Three stages are always cut. So are the substeps, unless contacts over the walls join nearly all.
        assert!(backwards.iter().all(|it| it.cut > 3 * 40 + 20), "seed {seed}");
    }
}
