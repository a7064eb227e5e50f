//! Playing a recording.

use super::tape::{read_entry, read_opening};
use super::{Entry, RULES, ReplayError};
use crate::dynamics::force::UserForce;
use crate::dynamics::particle::Executor;
use crate::persist::state::{FormatError, Source};
use crate::world::memory::Access;
use crate::{CodePath, Command, World};

/// Plays a recording on a world, a tick at a time, and checks its digests.
#[derive(Debug)]
pub struct Player<S> {
    source: S,
    /// The version of the rules that made it.
    rules: u32,
    /// The checksum of the last block.
    chain: u64,
    /// Steps of the current entry that are still to be taken.
    ticks: u16,
    /// The digest after the last of them, or at the recording's end.
    digest: Option<u64>,
    /// How reading ended, if it has.
    over: Option<Result<(), FormatError>>,
}

impl<S: Source> Player<S> {
    /// Replaces the world by the recording's starting state, as
    /// [`restore_from`](World::restore_from) does.
    pub fn start(mut source: S, world: &mut World<'_>) -> Result<Self, ReplayError> {
        let (rules, chain) = world.restore_after(&mut source, None, read_opening)?;
        Ok(Self { source, rules, chain, ticks: 0, digest: None, over: None })
    }

    /// Applies the next tick's commands and takes its step. At the recording's end it applies what
    /// commands are left, checks the final digest, and returns `false`.
    ///
    /// Playing may go on after a [`ReplayError::Mismatch`], or after [`ReplayError::Rules`], which takes
    /// its place for a recording from earlier rules.
    pub fn advance(&mut self, world: &mut World<'_>) -> Result<bool, ReplayError> {
        self.advance_with(world, &[], &mut CodePath::default())
    }

    /// As [`advance`](Self::advance), with the arguments of [`World::step_with`].
    pub fn advance_with(
        &mut self,
        world: &mut World<'_>,
        user_forces: &[&dyn UserForce],
        executor: &mut (impl Executor + ?Sized),
    ) -> Result<bool, ReplayError> {
        self.apply_commands(world)?;
        let steps = self.ticks > 0;
        if steps {
            world.step_with(user_forces, executor).map_err(ReplayError::Step)?;
        }
        self.check(world).map(|()| steps)
    }

    /// Apart, so that a command and a step are not on the stack together.
    #[inline(never)]
    fn apply_commands(&mut self, world: &mut World<'_>) -> Result<(), ReplayError> {
        // Each round takes bytes from the source.
        while let Some(command) = self.next_command()? {
            // A refusal changes nothing, here as when it was recorded.
            let _ = world.apply(command);
        }
        Ok(())
    }

    /// For a loop of your own: the next command to apply. `None` says that a step is due, or that
    /// the recording is [over](Self::is_over). Take the step, if any, then call
    /// [`check`](Self::check).
    pub fn next_command(&mut self) -> Result<Option<Command>, ReplayError> {
        if self.ticks == 0 && self.over.is_none() {
            match read_entry(&mut self.source, &mut self.chain) {
                Ok(Entry::Apply { command }) => return Ok(Some(command)),
                Ok(Entry::Step { ticks, digest }) => (self.ticks, self.digest) = (ticks, digest),
                Ok(Entry::End { digest }) => {
                    (self.over, self.digest) = (Some(Ok(())), Some(digest))
                }
                Err(error) => self.over = Some(Err(error)),
            }
        }
        self.over.unwrap_or(Ok(()))?;
        Ok(None)
    }

    /// Whether nothing more can be read.
    pub fn is_over(&self) -> bool {
        self.over.is_some()
    }

    /// Counts the step that was due, and compares the world with the digest for it, if there is one.
    pub fn check(&mut self, world: &World<'_, impl Access>) -> Result<(), ReplayError> {
        self.ticks = self.ticks.saturating_sub(1);
        let Some(recorded) = self.digest.take_if(|_| self.ticks == 0) else { return Ok(()) };
        match world.digest() {
            computed if computed == recorded => Ok(()),
            _ if self.rules != RULES => Err(ReplayError::Rules { version: self.rules }),
            computed => Err(ReplayError::Mismatch { tick: world.tick(), recorded, computed }),
        }
    }
}
