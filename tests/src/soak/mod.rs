//! The soak: random worlds, each played twice.
//!
//! One copy goes straight through on the scalar path, and is watched for leaks. Its twin runs in
//! vectors and threads, and is saved, restored and rolled back on the way. The two must stay equal.

mod grains;
mod leaks;
mod twin;
mod worlds;

use std::num::NonZeroUsize;

use bitfall::executor::Executor;
use bitfall::{CodePath, Command, Dropped, Error, Event, Outcome, Subject, Vec2, World};
use bitfall_std::Threads;
pub use grains::{GrainWatch, corners};
pub use leaks::Watch;
use twin::Twin;
use worlds::Plan;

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
    /// Heaps that were watched until they came to rest.
    pub heaps: u64,
    /// Pixels of sand and water, summed over all ticks.
    pub grain_ticks: u64,
    /// Commands that were not refused.
    pub commands: u64,
    /// Restores of a saved state.
    pub restores: u64,
    /// Restores of a snapshot, and replays after a corrected input.
    pub rollbacks: u64,
}

/// All that a tick shows.
#[derive(Debug, PartialEq)]
struct Report {
    outcomes: Vec<Result<Outcome, Error>>,
    dropped: Dropped,
    events: Vec<Event>,
    digest: u64,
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
pub fn is_small(seed: u64) -> bool {
    Plan::new(seed).cost() < 60_000
}

/// Plays the world of this seed, and for one seed in 16 a heap too. An error names the tick and what went wrong.
pub fn play(seed: u64, tally: &mut Tally) -> Result<(), String> {
    if seed.is_multiple_of(16) {
        tally.heaps += 1;
        crate::heaps::play(seed).map_err(|fault| format!("its heap: {fault}"))?;
    }
    let plan = Plan::new(seed);
    if plan.is_crowded() {
        let count = NonZeroUsize::new(2 + (seed % 3) as usize).unwrap();
        return play_plan(plan, &mut Threads::new(count, CodePath::Vector).unwrap(), tally);
    }
    // The count is of one thread, so a pool would upset it.
    let mut result = Ok(());
    let heap = allocation_counter::measure(|| result = play_on(seed, &mut CodePath::Vector, tally));
    match heap.bytes_current {
        bytes if bytes != 0 && result.is_ok() => Err(format!("{bytes} bytes were never freed")),
        _ => result,
    }
}

/// As [`play`], with the twin on this executor.
pub fn play_on(seed: u64, executor: &mut dyn Executor, tally: &mut Tally) -> Result<(), String> {
    play_plan(Plan::new(seed), executor, tally)
}

fn play_plan(mut plan: Plan, executor: &mut dyn Executor, tally: &mut Tally) -> Result<(), String> {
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
            tally.commands += outcomes.iter().flatten().count() as u64;
            match &mut grains {
                _ if commands.is_empty() => {}
                Some(grains) => *grains = GrainWatch::new(&world),
                None => watch.look_again(&world),
            }
            let dropped = step(&mut world, &mut CodePath::Scalar);
            let leaked = |leak| format!("tick {}: {leak}", world.tick());
            match &mut grains {
                Some(grains) => grains.judge(&world, dropped, tally).map_err(leaked)?,
                None => watch.judge(&world, dropped, tally).map_err(leaked)?,
            }
            let (events, digest) = (world.events().to_vec(), world.digest());
            leg.push((commands, Report { outcomes, dropped, events, digest }));
        }
        twin.follow(&leg, &world, &mut plan, tally)?;
    }
    Ok(())
}
