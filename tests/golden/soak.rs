//! The soak, and proof that it sees faults. `tests/soak.sh` runs it at length.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bitfall::executor::{Batch, EventQueue, Executor};
use bitfall::{
    Body, BodyId, CodePath, Limits, Material, MaterialId, Particle, Region, Segment, Shape, World,
};
use bitfall_tests::drawing::Drawing;
use bitfall_tests::features::Features;
use bitfall_tests::shorthand::*;
use bitfall_tests::soak::{self, Tally, Watch};

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().expect(name))
}

#[test]
fn random_worlds_neither_panic_nor_leak_nor_differ() {
    let (asked, first) = (setting("SOAK_THING_TICKS"), setting("SOAK_SEED").unwrap_or(1));
    let goal = asked.unwrap_or(200_000);
    let is_played = match (asked, setting("SOAK_SMALL")) {
        (None, _) => soak::is_quick,
        (_, Some(1)) => soak::has_few_particles,
        _ => |_| true,
    };
    let (mut tally, mut failed, mut tenths) = (Tally::default(), Vec::new(), 0);
    let mut features = Features::default();
    for seed in (first..).filter(|&seed| is_played(seed)) {
        let outcome =
            catch_unwind(AssertUnwindSafe(|| soak::play(seed, &mut tally, &mut features)));
        if let Err(fault) = outcome.unwrap_or(Err("the panic above".into())) {
            println!("seed {seed}, {fault}\nto replay it: tests/soak.sh 0 {seed}");
            failed.push(seed);
        }
        let done = (10 * tally.thing_ticks()).checked_div(goal).unwrap_or(10);
        if done > std::mem::replace(&mut tenths, done) {
            println!("seeds {first} to {seed}: {} thing-ticks, {tally:?}", tally.thing_ticks());
        }
        if done >= 10 || failed.len() == 20 {
            break;
        }
    }
    print!("{features}");
    assert!(failed.is_empty(), "seeds {failed:?} failed");
    let is_long = tally.body_ticks >= 500_000;
    assert!(!is_long || features.unused().is_empty(), "never used: {:?}", features.unused());
}

/// In the first, two discs that had touched met again a period further on, and passed into each other. In
/// 5941 a sprite that just overlapped a box was shoved into it, and in 3193 a box ran into a halted disc.
/// In 104068 a soft touch of a sprite hid a hard one of another of its parts.
#[test]
fn worlds_that_once_failed_pass() {
    for seed in [8326, 5306, 9090, 5941, 3193, 104068] {
        assert_eq!(
            soak::play(seed, &mut Tally::default(), &mut Features::default()),
            Ok(()),
            "seed {seed}"
        );
    }
}

#[test]
fn heaps_that_once_failed_rest() {
    for (seed, trap) in [
        (10448, "a box in a sprite's notch, with play on one side"),
        (300992, "a heavy disc in a notch"),
        (246, "a jam of light bodies between heavy ones, in the air"),
        (1626, "a box that is a little too wide for a notch"),
        (3161, "a box that is much too wide for a notch"),
    ] {
        assert_eq!(bitfall_tests::heaps::play(seed), Ok(()), "{trap}");
    }
}

/// Leaves the first particle where it is.
struct Forgetful;

impl Executor for Forgetful {
    fn execute(&mut self, mut batch: Batch<'_>, events: &mut EventQueue<'_>) {
        let _ = batch.take_front(1);
        batch.run(CodePath::Vector, events);
    }
}

#[test]
fn a_faulty_executor_is_caught() {
    let fault = soak::play_on(1, &mut Forgetful).unwrap_err();
    assert!(fault.contains("mismatch"), "{fault}");
}

/// What the watch says if `fault` happens in a step. A wall at x = 20 parts two rooms, and the left
/// one has a triangle, a particle and two discs.
fn verdict(fault: impl FnOnce(&mut World<'_>, BodyId)) -> String {
    let limits = Limits::new().with_particles(1).with_bodies(2).with_segments(3);
    let mut storage = Drawing::new(40, 40, |x, _| x == 20).storage(limits);
    let mut world = storage.world();
    let stuff = world.add_material(Material::new()).unwrap();
    for side in Segment::polygon(&[v(1, 20), v(19, 20), v(1, 38)]) {
        world.add_segment(side).unwrap();
    }
    world.spawn(Particle::new(v(9, 9), v(0, 0), stuff)).unwrap();
    let [id, _] =
        [4, 14].map(|x| world.spawn_body(Body::new(Shape::Disc(s(2)), v(x, 4), stuff)).unwrap());
    let mut watch = Watch::new(&world);
    let dropped = world.step().unwrap();
    fault(&mut world, id);
    watch.judge(&world, dropped, &mut Tally::default()).err().unwrap_or("nothing".into())
}

#[test]
fn each_kind_of_leak_is_caught() {
    let all = Region::Rect { origin: v(0, 0), size: v(40, 40) };
    let particle_to = |x, y| {
        verdict(|world, _| {
            world.clear_particles(all);
            world.spawn(Particle::new(v(x, y), v(0, 0), MaterialId(0))).unwrap();
        })
    };
    let body_to = |x, y| verdict(|world, id| world.teleport(id, v(x, y)).unwrap());
    for (verdict, wanted) in [
        (particle_to(12, 12), "nothing"),
        (particle_to(20, 9), "is in a solid"),
        (particle_to(30, 9), "a particle went through"),
        (particle_to(5, 25), "a particle went through"),
        (particle_to(14, 4), "is inside"),
        (verdict(|world, _| _ = world.clear_particles(all)), "0 died, and 0 are left"),
        (body_to(4, 14), "nothing"),
        (body_to(19, 14), "1 px into a solid"),
        (body_to(9, 19), "1 px into a solid"),
        (body_to(30, 4), "went through"),
        (body_to(5, 25), "went through"),
        (body_to(12, 4), "overlaps"),
        (verdict(|world, id| world.despawn_body(id).unwrap()), "left a walled world"),
    ] {
        assert!(verdict.contains(wanted), "`{verdict}` lacks `{wanted}`");
    }
}
