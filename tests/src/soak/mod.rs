//! The soak: random worlds, each played twice.
//!
//! One copy goes straight through on the scalar path, and is watched for leaks. Its twin runs in
//! vectors and threads or in parts in reverse, and is saved, restored and rolled back on the way. The two must stay equal.

mod grains;
mod leaks;
mod twin;
mod variety;
mod worlds;

use std::num::NonZeroUsize;

use bitfall::executor::Executor;
use bitfall::{BodyId, CodePath, Command, Dropped, Error, Event, Outcome, Random, RayHit};
use bitfall::{Region, Shape, ShapeHit, Subject, Vec2, World};
use bitfall_std::Threads;
pub use grains::{GrainWatch, corners};
pub use leaks::Watch;
use twin::Twin;
use worlds::Plan;

use crate::executors::Reversed;
use crate::features::Features;
use crate::shorthand::{s, v};

/// How much was played, and how much of it could be judged. The twin is not counted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// Live particles, summed over all ticks.
    pub particle_ticks: u64,
    /// Those of them that were not at rest.
    pub moving_ticks: u64,
    /// Live bodies, summed over all ticks.
    pub body_ticks: u64,
    /// Those of them that began the tick clear of the scenery, and so had to stay clear.
    pub clear_ticks: u64,
    /// Those of them in a tick that began with no overlap, and so had to end with none over a pixel.
    pub apart_ticks: u64,
    /// Joints, summed over all ticks.
    pub joint_ticks: u64,
    /// Heaps that were watched until they came to rest.
    pub heaps: u64,
    /// Pixels that sand or water moved into, summed over all ticks.
    pub grain_ticks: u64,
    /// Commands that were not refused.
    pub commands: u64,
    /// Restores of a saved state.
    pub restores: u64,
    /// Restores of a snapshot, and replays after a corrected input.
    pub rollbacks: u64,
}

impl Tally {
    /// Of particles, bodies, joints and moving grains.
    pub fn thing_ticks(&self) -> u64 {
        self.particle_ticks + self.body_ticks + self.joint_ticks + self.grain_ticks
    }
}

/// All that a tick shows.
#[derive(Debug, PartialEq)]
struct Report {
    outcomes: Vec<Result<Outcome, Error>>,
    dropped: Dropped,
    events: Vec<Event>,
    digest: u64,
    /// What queries find along a line. They search a broad phase, which a restored world lacks.
    found: (Option<RayHit>, Option<ShapeHit>, Vec<BodyId>),
}

impl Report {
    fn of(world: &World<'_>, outcomes: Vec<Result<Outcome, Error>>, dropped: Dropped) -> Self {
        let (digest, (width, height)) = (world.digest(), world.size());
        let mut random = Random::new(digest);
        let [from, to] =
            [(); 2].map(|()| Vec2::new(s(width) * random.share(), s(height) * random.share()));
        let (radius, layers) = (s(6) * random.share() + s(0.1), 1 + random.below(3) as u16);
        let shape =
            if layers == 1 { Shape::Disc(radius) } else { Shape::Box(v(radius.to_f64(), 2)) };
        let ray = world.cast_ray(from, to, layers);
        let cast = world.cast_shape(shape, from, to, layers).unwrap();
        let bodies = world.bodies_in(Region::Capsule { from, to, radius }, layers).collect();
        Self {
            outcomes,
            dropped,
            events: world.events().to_vec(),
            digest,
            found: (ray, cast, bodies),
        }
    }
}

fn apply(world: &mut World<'_>, commands: &[Command]) -> Vec<Result<Outcome, Error>> {
    commands.iter().map(|&command| world.apply(command)).collect()
}

fn step(world: &mut World<'_>, executor: &mut dyn Executor) -> Dropped {
    let swirl =
        |subject: &Subject| Vec2::new(subject.velocity.y, -subject.velocity.x) / subject.mass;
    world.step_with(&[&swirl], executor).unwrap()
}

/// Whether the world of this seed is quick to play, even unoptimised.
pub fn is_quick(seed: u64) -> bool {
    Plan::new(seed).cost() < 60_000
}

/// Whether the world of this seed has bodies or kinds, and too few particles to take most of its time.
pub fn has_few_particles(seed: u64) -> bool {
    Plan::new(seed).has_few_particles()
}

/// Plays the world of this seed, and for one seed in 16 a heap too. An error names the tick and what went wrong.
pub fn play(seed: u64, tally: &mut Tally, features: &mut Features) -> Result<(), String> {
    if seed.is_multiple_of(16) {
        tally.heaps += 1;
        crate::heaps::play(seed).map_err(|fault| format!("its heap: {fault}"))?;
    }
    let plan = Plan::new(seed);
    if plan.is_crowded() {
        let count = NonZeroUsize::new(2 + (seed % 3) as usize).unwrap();
        return play_plan(
            plan,
            &mut Threads::new(count, CodePath::Vector).unwrap(),
            tally,
            features,
        );
    }
    // The count is of one thread, so a pool would upset it.
    let mut result = Ok(());
    let executor: &mut dyn Executor =
        if seed % 3 == 1 { &mut CodePath::Vector } else { &mut Reversed(Random::new(seed)) };
    let heap = allocation_counter::measure(|| {
        result = play_plan(Plan::new(seed), executor, tally, features);
    });
    match heap.bytes_current {
        bytes if bytes != 0 && result.is_ok() => Err(format!("{bytes} bytes were never freed")),
        _ => result,
    }
}

/// As [`play`], with the twin on this executor.
pub fn play_on(seed: u64, executor: &mut dyn Executor) -> Result<(), String> {
    play_plan(Plan::new(seed), executor, &mut Tally::default(), &mut Features::default())
}

fn play_plan(
    mut plan: Plan,
    executor: &mut dyn Executor,
    tally: &mut Tally,
    features: &mut Features,
) -> Result<(), String> {
    let mut storage = plan.start();
    let mut twin = Twin::new(&storage, executor);
    let mut world = storage.world();
    let mut watch = Watch::new(&world);
    let mut grains = world.has_kinds().then(|| GrainWatch::new(&world));
    while world.tick() < plan.ticks {
        let mut leg = Vec::new();
        for _ in 0..=plan.dice.below(16) {
            let commands = plan.commands(&world);
            let outcomes = apply(&mut world, &commands);
            for (&command, _) in commands.iter().zip(&outcomes).filter(|it| it.1.is_ok()) {
                tally.commands += 1;
                features.applied(command);
            }
            match &mut grains {
                _ if commands.is_empty() => {}
                Some(grains) => *grains = GrainWatch::new(&world),
                None => watch.look_again(&world),
            }
            let dropped = step(&mut world, &mut CodePath::Scalar);
            features.stepped(&world);
            tally.particle_ticks += world.particles().len() as u64;
            tally.body_ticks += world.bodies().count() as u64;
            tally.joint_ticks += world.joints().count() as u64;
            let leaked = |leak| format!("tick {}: {leak}", world.tick());
            match &mut grains {
                Some(grains) => grains.judge(&world, dropped, tally).map_err(leaked)?,
                None => watch.judge(&world, dropped, tally).map_err(leaked)?,
            }
            leg.push((commands, Report::of(&world, outcomes, dropped)));
        }
        twin.follow(&leg, &world, &mut plan, tally)?;
    }
    Ok(())
}
