//! The sync test passes sound games, and names what planted faults change.

use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use bitfall::rollback::{Game, RollbackError};
use bitfall::{CodePath, Force, MaterialId, Particle, Subject, Vec2, World};
use bitfall_std::HeapStorage;
use bitfall_tests::shorthand::v;

use crate::arena::{Arena, clean_run, random_inputs, ring};
use crate::session::blank;

#[test]
fn a_sound_game_passes_and_is_not_disturbed() {
    for seed in 0..4 {
        let (inputs, (game, mut storage)) = (random_inputs(seed, 80), Arena::start(seed));
        let (mut rollback, mut events) = (ring(game, &storage, 5), 0);
        rollback.set_sync_test(1 + 2 * seed as u32);
        let mut world = storage.world();
        for (&pads, clean) in inputs.iter().zip(&clean_run(seed, &inputs)[1..]) {
            rollback.advance(&mut world, pads, |_| events += 1).unwrap();
            assert_eq!((world.digest(), rollback.game()), (clean.0, &clean.1));
            assert_eq!(std::mem::take(&mut events), world.events().len());
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    /// A gust that grows with each time it is asked, from tick 5 on.
    Force,
    /// A score that is counted outside the game.
    Score,
}

#[derive(Clone)]
struct Faulty<'a> {
    fault: Fault,
    hidden: &'a AtomicI32,
    score: i32,
}

impl Game for Faulty<'_> {
    type Input = ();

    fn step(&mut self, world: &mut World<'_>, (): &()) -> Result<(), bitfall::Error> {
        let count = |fault, tick| {
            if self.fault == fault && tick >= 5 { self.hidden.fetch_add(1, Relaxed) } else { 0 }
        };
        let gust = |subject: &Subject| v(0, count(Fault::Force, subject.tick));
        let score = count(Fault::Score, world.tick());
        world.step_with(&[&gust], &mut CodePath::Scalar)?;
        self.score = score;
        Ok(())
    }

    fn diff(&self, other: &Self) -> Option<&'static str> {
        (self.score != other.score).then_some("score")
    }
}

/// The first error in ten ticks, and the world then.
fn run(fault: Fault, sync_ticks: u32) -> (Option<RollbackError>, HeapStorage) {
    let (mut storage, hidden) = (blank(64, 64), AtomicI32::new(0));
    let mut rollback = ring(Faulty { fault, hidden: &hidden, score: 0 }, &storage, 4);
    let mut world = storage.world();
    world.add_force(Force::User(0)).unwrap();
    world.spawn(Particle::new(v(8, 8), Vec2::ZERO, MaterialId::default())).unwrap();
    rollback.set_sync_test(sync_ticks);
    ((0..10).find_map(|_| rollback.advance(&mut world, (), |_| {}).err()), storage)
}

#[test]
fn a_force_with_hidden_state_is_caught() {
    assert_eq!(run(Fault::Force, 0).0, None);
    let (error, mut storage) = run(Fault::Force, 2);
    let message = "tick 6 differs when played again: particle 0, position.y: 8 against 9";
    assert_eq!(error.unwrap().to_string(), message);
    assert_eq!(storage.world().particles().next().unwrap().position, v(8, 8));
}

#[test]
fn hidden_state_in_the_games_own_fields_is_caught() {
    assert_eq!(
        run(Fault::Score, 1).0,
        Some(RollbackError::GameDiffers { tick: 6, field: "score" })
    );
}

#[test]
fn a_change_to_the_world_from_outside_the_step_is_caught() {
    let (game, mut storage) = Arena::start(0);
    let mut rollback = ring(game, &storage, 4);
    let mut world = storage.world();
    rollback.set_sync_test(1);
    rollback.advance(&mut world, Default::default(), |_| {}).unwrap();
    world.carve(bitfall::Region::Rect { origin: v(3, 80), size: v(1, 1) }).unwrap();
    let error = rollback.advance(&mut world, Default::default(), |_| {}).unwrap_err();
    assert!(
        error.to_string().ends_with("terrain pixel (3, 80), solid: false against true"),
        "{error}"
    );
}
