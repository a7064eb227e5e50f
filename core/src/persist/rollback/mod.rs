//! Rollback: play on with guessed inputs, and play again when the true ones come.
//!
//! ```
//! use bitfall::rollback::{Game, Rollback, Slot};
//! use bitfall::*;
//!
//! #[derive(Clone)]
//! struct Race(BodyId);
//!
//! impl Game for Race {
//!     type Input = Vec2;
//!
//!     fn step(&mut self, world: &mut World<'_>, steer: &Vec2) -> Result<(), Error> {
//!         world.steer(self.0, *steer)?;
//!         world.step().map(drop)
//!     }
//! }
//!
//! const SETUP: Setup = Setup::new(64, 64, Limits::new().with_bodies(1));
//! type Room = storage_for!(SETUP);
//! let mut storage = Room::new();
//! let mut world = World::create(&mut storage, &SETUP)?;
//! let steel = world.add_material(Material::new())?;
//! let car = world.spawn_body(Body::new(Shape::Disc(Scalar::ONE), Vec2::from_int(8, 8), steel))?;
//!
//! let mut rollback = Rollback::new(Race(car), [const { Slot::new(Room::new()) }; 8]);
//! for _ in 0..4 {
//!     rollback.advance(&mut world, Vec2::ZERO, |_| {})?;
//! }
//! rollback.correct(0, Vec2::from_int(1, 0))?;
//! rollback.replay(&mut world, |_| {})?;
//! assert_eq!(world.body(car)?.position, Vec2::from_int(9, 8));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![expect(clippy::result_large_err, reason = "there is no heap on which to put a difference")]

mod debounce;
mod detached;
mod error;
mod kinds;
mod marks;
mod patches;
mod snapshot;

use core::marker::PhantomData;
use core::ops::Range;

pub use debounce::Debounce;
pub use error::RollbackError;
pub use marks::{Mark, Marked};
pub use snapshot::Snapshot;

use crate::world::first_mut;
use crate::{Storage, World, WorldRef};

/// A game's rules, and whatever it keeps beside the world, such as the score. It is cloned with
/// each snapshot, and so goes back with the world.
pub trait Game: Clone {
    /// What all players do in one tick.
    type Input: Clone + PartialEq;

    /// Applies an input and steps the world once. The outcome must depend on nothing but `self`,
    /// `world` and `input`, and nothing else may change the world.
    fn step(&mut self, world: &mut World<'_>, input: &Self::Input) -> Result<(), crate::Error>;

    /// For the sync test: the name of the first field in which the two differ. By default, none
    /// is compared.
    fn diff(&self, _other: &Self) -> Option<&'static str> {
        None
    }
}

/// Room for one tick of a [`Rollback`].
#[derive(Clone, Debug)]
pub struct Slot<S, G: Game> {
    snapshot: Snapshot<S>,
    game: Option<G>,
    /// That of the step which leads from this tick.
    input: Option<G::Input>,
}

impl<S: Storage, G: Game> Slot<S, G> {
    /// A slot over storage with room for the world's limits, and for its terrain if that is
    /// writable.
    pub const fn new(storage: S) -> Self {
        Self { snapshot: Snapshot::new(storage), game: None, input: None }
    }
}

/// A game, with a ring of its latest states and inputs.
///
/// The ring is an array, a slice or a vector of [`Slot`]s. With `N` of them, the inputs of the last
/// `N - 1` ticks can be corrected. It serves one world, from the tick at which it first advances.
#[derive(Clone, Debug)]
pub struct Rollback<G, S, R> {
    game: G,
    ring: R,
    /// The present tick, and its slot.
    now: (u32, usize),
    /// How many slots hold a state: the present's and those before it.
    kept: u32,
    /// How many of the latest steps a correction has made void.
    void: u32,
    /// How far the world stands behind the present, after a replay that failed.
    behind: u32,
    sync_ticks: u32,
    storage: PhantomData<S>,
}

impl<G: Game, S: Storage, R: AsRef<[Slot<S, G>]> + AsMut<[Slot<S, G>]>> Rollback<G, S, R> {
    /// A game that has not been played yet.
    pub const fn new(game: G, ring: R) -> Self {
        Self {
            game,
            ring,
            now: (0, 0),
            kept: 0,
            void: 0,
            behind: 0,
            sync_ticks: 0,
            storage: PhantomData,
        }
    }

    /// Turns the sync test on, or off with 0. Each [`advance`](Self::advance) then goes back by
    /// this many ticks, or as far as it can, plays them again, and fails at the first field that
    /// differs. That finds state which a snapshot does not hold.
    pub const fn set_sync_test(&mut self, ticks: u32) {
        self.sync_ticks = ticks;
    }

    /// The game, as it goes with the world.
    pub const fn game(&self) -> &G {
        &self.game
    }

    /// The ticks whose inputs can be corrected. It ends at the present, and wraps as ticks do.
    pub const fn ticks(&self) -> Range<u32> {
        self.now.0.wrapping_sub(self.kept.saturating_sub(1))..self.now.0
    }

    /// Whether the input of tick `guessed` can still be corrected after one more
    /// [`advance`](Self::advance). Give it the first tick for which a peer's input is missing,
    /// and wait while it says no.
    pub fn can_advance(&self, guessed: u32) -> bool {
        let age = self.now.0.wrapping_sub(guessed);
        self.kept == 0 || age.cast_signed() < 0 || age as usize + 1 < self.ring.as_ref().len()
    }

    /// Replays any corrections, then plays the next tick with this input.
    ///
    /// If the step fails, the world and the game are as they were before it. If the sync test
    /// fails, they are as the first playing left them.
    pub fn advance(
        &mut self,
        world: &mut World<'_>,
        input: G::Input,
        mut on_event: impl FnMut(Marked),
    ) -> Result<(), RollbackError> {
        if self.kept == 0 {
            self.begin(world)?;
        }
        self.replay(world, &mut on_event)?;
        self.slot(0)?.input = Some(input);
        self.play(world, 0)?;
        let (tick, len) = (self.now.0, self.ring.as_mut().len());
        self.now = (tick.wrapping_add(1), if self.now.1 + 1 < len { self.now.1 + 1 } else { 0 });
        self.kept += u32::from((self.kept as usize) < len);
        self.keep(world, 0)?;
        world
            .events()
            .iter()
            .for_each(|&event| on_event(Marked { tick, event, mark: Mark::Fresh }));
        self.sync_test(world)
    }

    /// The input of the step that led from `tick`.
    pub fn input(&self, tick: u32) -> Result<&G::Input, RollbackError> {
        let age = self.age(tick, 1)?;
        self.past(age)?.input.as_ref().ok_or(RollbackError::NotPlayed(tick))
    }

    /// Replaces the input of the step that led from `tick`, and returns whether it differs. The
    /// next [`replay`](Self::replay) or [`advance`](Self::advance) takes all corrections at once.
    pub fn correct(&mut self, tick: u32, input: G::Input) -> Result<bool, RollbackError> {
        let age = self.age(tick, 1)?;
        let kept = &mut self.slot(age)?.input;
        let differs = kept.as_ref() != Some(&input);
        if differs {
            *kept = Some(input);
            self.void = self.void.max(age);
        }
        Ok(differs)
    }

    /// Goes back to the oldest corrected tick, and steps up to the present again. Returns how many
    /// steps that took.
    ///
    /// If one fails, the world waits before it: correct that input, and replay again.
    pub fn replay(
        &mut self,
        world: &mut World<'_>,
        mut on_event: impl FnMut(Marked),
    ) -> Result<u32, RollbackError> {
        let steps = self.void;
        if self.kept > 0 {
            expect_tick(world, self.now.0.wrapping_sub(self.behind))?;
        }
        if steps > 0 {
            self.go_back(world, steps)?;
        }
        for age in (1..=steps).rev() {
            self.behind = age;
            self.play(world, age)?;
            let tick = self.now.0.wrapping_sub(age);
            let old = self.slot(age - 1)?.snapshot.open().memory;
            let old = first_mut(old.events, old.header.events);
            marks::compare(old, world.events(), &mut |event, mark| {
                on_event(Marked { tick, event, mark })
            });
            self.keep(world, age - 1)?;
            (self.void, self.behind) = (age - 1, age - 1);
        }
        Ok(steps)
    }

    /// The world as it was at `tick`, up to the present: for its digest, or to save it for a peer
    /// who joins. Its events are those of the step that led to it.
    pub fn world_at(&self, tick: u32) -> Result<WorldRef<'_>, RollbackError> {
        Ok(self.settled(tick)?.snapshot.world())
    }

    /// The game as it was at `tick`, up to the present.
    pub fn game_at(&self, tick: u32) -> Result<&G, RollbackError> {
        self.settled(tick)?.game.as_ref().ok_or(RollbackError::NotPlayed(tick))
    }

    /// Forgets the past, to start again with this game and any world.
    pub fn reset(&mut self, game: G) {
        (self.game, self.kept, self.void, self.behind) = (game, 0, 0, 0);
    }

    fn begin(&mut self, world: &World<'_>) -> Result<(), RollbackError> {
        if self.ring.as_mut().len() < 2 {
            return Err(RollbackError::ShortRing);
        }
        self.check_room(world)?;
        self.ring.as_mut().iter_mut().for_each(|slot| slot.snapshot.forget());
        (self.now, self.kept) = ((world.tick(), 0), 1);
        self.keep(world, 0)
    }

    fn check_room(&mut self, world: &World<'_>) -> Result<(), RollbackError> {
        let (mut slots, needs) = (self.ring.as_mut().iter_mut(), snapshot::needs(&world.to_ref()));
        Ok(slots.try_for_each(|slot| slot.snapshot.open().check_room(&needs))?)
    }

    /// How many ticks ago `tick` was, if that is `least` or more and within the ring.
    fn age(&self, tick: u32, least: u32) -> Result<u32, RollbackError> {
        match self.now.0.wrapping_sub(tick) {
            age if self.kept == 0 || age < least || age.cast_signed() < 0 => {
                Err(RollbackError::NotPlayed(tick))
            }
            age if age >= self.kept => {
                Err(RollbackError::TooOld { tick, oldest: self.ticks().start })
            }
            age => Ok(age),
        }
    }

    fn settled(&self, tick: u32) -> Result<&Slot<S, G>, RollbackError> {
        let age = self.age(tick, 0)?;
        if age < self.void { Err(RollbackError::Unsettled(tick)) } else { self.past(age) }
    }

    fn past(&self, age: u32) -> Result<&Slot<S, G>, RollbackError> {
        let ring = self.ring.as_ref();
        ring.get(index(ring.len(), self.now.1, age)).ok_or(RollbackError::ShortRing)
    }

    fn slot(&mut self, age: u32) -> Result<&mut Slot<S, G>, RollbackError> {
        slot(self.ring.as_mut(), self.now.1, age)
    }

    /// Takes the step that leads from `age` ticks ago, where the world must be, or undoes it.
    fn play(&mut self, world: &mut World<'_>, age: u32) -> Result<(), RollbackError> {
        let (tick, setup) = (world.tick(), snapshot::needs(&world.to_ref()));
        let input = slot(self.ring.as_mut(), self.now.1, age)?.input.as_ref();
        let stepped = self.game.step(world, input.ok_or(RollbackError::NotPlayed(tick))?);
        let mut outcome =
            stepped.map_err(RollbackError::World).and(expect_tick(world, tick.wrapping_add(1)));
        if outcome.is_ok() && setup != snapshot::needs(&world.to_ref()) {
            outcome = self.check_room(world);
        }
        if outcome.is_err() {
            self.go_back(world, age)?;
        }
        outcome
    }

    fn keep(&mut self, world: &World<'_>, age: u32) -> Result<(), RollbackError> {
        self.follow(world);
        let slot = slot(self.ring.as_mut(), self.now.1, age)?;
        slot.snapshot.take(world)?;
        match &mut slot.game {
            Some(game) => game.clone_from(&self.game),
            none => *none = Some(self.game.clone()),
        }
        Ok(())
    }

    fn go_back(&mut self, world: &mut World<'_>, age: u32) -> Result<(), RollbackError> {
        let slot = slot(self.ring.as_mut(), self.now.1, age)?;
        slot.snapshot.restore(world)?;
        slot.game.iter().for_each(|game| self.game.clone_from(game));
        self.follow(world);
        Ok(())
    }

    fn follow(&mut self, world: &World<'_>) {
        self.ring.as_mut().iter_mut().for_each(|slot| slot.snapshot.follow(&world.to_ref()));
    }

    fn sync_test(&mut self, world: &mut World<'_>) -> Result<(), RollbackError> {
        let steps = self.sync_ticks.min(self.kept - 1);
        if steps == 0 {
            return Ok(());
        }
        self.go_back(world, steps)?;
        let outcome = (1..=steps).rev().try_for_each(|age| {
            self.play(world, age)?;
            let (tick, first) = (world.tick(), slot(self.ring.as_mut(), self.now.1, age - 1)?);
            if let Some(difference) = first.snapshot.world().diff(world) {
                return Err(RollbackError::WorldDiffers { tick, difference });
            }
            let field = first.game.as_ref().and_then(|game| game.diff(&self.game));
            field.map_or(Ok(()), |field| Err(RollbackError::GameDiffers { tick, field }))
        });
        self.go_back(world, 0).and(outcome)
    }
}

/// The slot of `age` ticks before that at index `now`.
fn slot<T>(ring: &mut [T], now: usize, age: u32) -> Result<&mut T, RollbackError> {
    ring.get_mut(index(ring.len(), now, age)).ok_or(RollbackError::ShortRing)
}

fn index(len: usize, now: usize, age: u32) -> usize {
    now.checked_sub(age as usize).unwrap_or((now + len).wrapping_sub(age as usize))
}

fn expect_tick(world: &World<'_>, expected: u32) -> Result<(), RollbackError> {
    let found = world.tick();
    if found == expected { Ok(()) } else { Err(RollbackError::WrongTick { expected, found }) }
}
