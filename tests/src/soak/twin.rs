//! The copy that takes detours, and must arrive at the same place.

use std::cell::RefCell;

use bitfall::executor::Executor;
use bitfall::rollback::{Game, Rollback, Slot, Snapshot};
use bitfall::{Command, Error, World};
use bitfall_std::HeapStorage;

use super::worlds::Plan;
use super::{Report, Tally, apply, step};
use crate::script::saved;

/// Some ticks in a row: the commands of each, and what it showed.
type Leg = [(Vec<Command>, Report)];

pub(super) struct Twin<'a> {
    storage: HeapStorage,
    /// Kept from leg to leg, so that it copies only what has changed.
    snapshot: Snapshot<HeapStorage>,
    executor: RefCell<&'a mut dyn Executor>,
}

#[derive(Clone)]
struct Rules<'a, 'b>(&'a RefCell<&'b mut dyn Executor>);

impl Game for Rules<'_, '_> {
    type Input = Vec<Command>;

    fn step(&mut self, world: &mut World<'_>, commands: &Self::Input) -> Result<(), Error> {
        apply(world, commands);
        step(world, *self.0.borrow_mut());
        Ok(())
    }
}

impl<'a> Twin<'a> {
    pub(super) fn new(storage: &HeapStorage, executor: &'a mut dyn Executor) -> Self {
        let snapshot = Snapshot::new(storage.clone());
        Self { storage: storage.clone(), snapshot, executor: RefCell::new(executor) }
    }

    /// Plays the leg that has brought the first copy to `goal`.
    pub(super) fn follow(
        &mut self,
        leg: &Leg,
        goal: &World<'_>,
        plan: &mut Plan,
        tally: &mut Tally,
    ) -> Result<(), String> {
        let (way, outcome) = match plan.dice.below(8) {
            0 => ("in new storage", self.move_house(tally).and_then(|()| self.play(leg))),
            1 => (
                "after a restore",
                self.stray_and_restore(plan, tally).and_then(|()| self.play(leg)),
            ),
            2 | 3 => {
                self.stray_and_return(plan, tally);
                ("after a snapshot", self.play(leg))
            }
            4 => ("with rollback", self.guess_and_correct(leg, plan, tally)),
            _ => ("straight on", self.play(leg)),
        };
        let world = self.storage.world();
        let fault = match world.diff(goal) {
            None if world.events() != goal.events() => outcome.and(Err("other events".into())),
            None => outcome,
            Some(difference) => outcome.and(Err(difference.to_string())),
        };
        fault.map_err(|fault| format!("tick {}: mismatch {way}: {fault}", world.tick()))
    }

    fn play(&mut self, leg: &Leg) -> Result<(), String> {
        let mut world = self.storage.world();
        for (commands, wanted) in leg {
            let outcomes = apply(&mut world, commands);
            let dropped = step(&mut world, *self.executor.get_mut());
            let report = Report::of(&world, outcomes, dropped);
            if *wanted != report {
                let is_same = report.digest == wanted.digest;
                let what = if is_same { "events, outcomes or answers" } else { "digest" };
                return Err(format!("other {what}"));
            }
        }
        Ok(())
    }

    /// Plays a few ticks that never happened.
    fn stray(&mut self, plan: &mut Plan) {
        let mut world = self.storage.world();
        for _ in 0..plan.dice.below(4) {
            Rules(&self.executor).step(&mut world, &plan.wild_commands()).unwrap();
        }
    }

    fn move_house(&mut self, tally: &mut Tally) -> Result<(), String> {
        let state = saved(&self.storage.world());
        self.storage = HeapStorage::restore(&state).map_err(|error| error.to_string())?;
        self.snapshot.forget();
        tally.restores += 1;
        Ok(())
    }

    fn stray_and_restore(&mut self, plan: &mut Plan, tally: &mut Tally) -> Result<(), String> {
        let state = saved(&self.storage.world());
        self.stray(plan);
        tally.restores += 1;
        self.storage.world().restore(&state).map_err(|error| error.to_string())
    }

    fn stray_and_return(&mut self, plan: &mut Plan, tally: &mut Tally) {
        self.snapshot.take(&self.storage.world()).unwrap();
        self.stray(plan);
        self.snapshot.restore(&mut self.storage.world()).unwrap();
        tally.rollbacks += 1;
    }

    /// Plays as a peer does who hears of each tick's commands some ticks late.
    fn guess_and_correct(
        &mut self,
        leg: &Leg,
        plan: &mut Plan,
        tally: &mut Tally,
    ) -> Result<(), String> {
        let lag = plan.dice.below(4) as usize;
        let ring = vec![Slot::new(self.storage.clone()); lag + 2];
        let mut rollback = Rollback::new(Rules(&self.executor), ring);
        let mut world = self.storage.world();
        let start = world.tick();
        for now in 0..leg.len() + lag {
            if let Some((commands, _)) = leg.get(now) {
                let wrong = plan.dice.below(3) == 0;
                let guess = if wrong { plan.wild_commands() } else { commands.clone() };
                rollback.advance(&mut world, guess, |_| {}).unwrap();
            }
            let Some(heard) = now.checked_sub(lag) else { continue };
            let (tick, (commands, wanted)) = (start + heard as u32, &leg[heard]);
            tally.rollbacks += u64::from(rollback.correct(tick, commands.clone()).unwrap());
            rollback.replay(&mut world, |_| {}).unwrap();
            let settled = rollback.world_at(tick + 1).unwrap();
            if (settled.digest(), settled.events()) != (wanted.digest, &wanted.events) {
                return Err(format!("other digest or events at tick {}", tick + 1));
            }
        }
        Ok(())
    }
}
