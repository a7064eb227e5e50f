//! Playing a recording.

use super::tape::{read_entry, read_opening};
use super::{Entry, ReplayError};
use crate::force::UserForce;
use crate::particle::Executor;
use crate::state::Source;
use crate::{Path, World};

/// Plays a recording on a world, a tick at a time, and checks its digests.
#[derive(Debug)]
pub struct Player<S> {
    source: S,
    /// The checksum of the last block.
    chain: u64,
    /// Steps of the current entry still to take.
    ticks: u16,
    /// The digest after the last of them.
    digest: Option<u64>,
    /// What every further call returns, once nothing more can be read.
    over: Option<Result<(), ReplayError>>,
}

impl<S: Source> Player<S> {
    /// Replaces the world by the recording's starting state, as
    /// [`restore_from`](World::restore_from) does.
    pub fn start(mut source: S, world: &mut World<'_>) -> Result<Self, ReplayError> {
        let chain = world.restore_after(&mut source, None, read_opening)?;
        Ok(Self { source, chain, ticks: 0, digest: None, over: None })
    }

    /// Applies the next tick's commands and takes its step. At the recording's end it applies what
    /// commands are left, checks the final digest, and returns `false`.
    ///
    /// Playing may go on after a [`ReplayError::Mismatch`].
    pub fn advance(&mut self, world: &mut World<'_>) -> Result<bool, ReplayError> {
        self.advance_with(world, &[], &mut Path::default())
    }

    /// As [`advance`](Self::advance), with the arguments of [`World::step_with`].
    pub fn advance_with(
        &mut self,
        world: &mut World<'_>,
        user_forces: &[&dyn UserForce],
        executor: &mut (impl Executor + ?Sized),
    ) -> Result<bool, ReplayError> {
        if !self.apply_commands(world)? {
            return Ok(false);
        }
        world.step_with(user_forces, executor).map_err(ReplayError::Step)?;
        self.ticks -= 1;
        self.digest.take_if(|_| self.ticks == 0).map_or(Ok(()), |digest| check(world, digest))?;
        Ok(true)
    }

    /// The first half of [`advance`](Self::advance): stops before the step, and returns whether
    /// there is one. Calling it again does nothing more.
    #[inline(never)]
    pub fn apply_commands(&mut self, world: &mut World<'_>) -> Result<bool, ReplayError> {
        // Each round takes bytes from the source.
        while self.ticks == 0 {
            if let Some(result) = self.over {
                return result.map(|()| false);
            }
            match read_entry(&mut self.source, &mut self.chain) {
                // A refusal changes nothing, here as when it was recorded.
                Ok(Entry::Apply { command }) => drop(world.apply(command)),
                Ok(Entry::Step { ticks, digest }) => (self.ticks, self.digest) = (ticks, digest),
                Ok(Entry::End { digest }) => {
                    self.over = Some(Ok(()));
                    check(world, digest)?;
                }
                Err(error) => self.over = Some(Err(error.into())),
            }
        }
        Ok(true)
    }
}

fn check(world: &World<'_>, recorded: u64) -> Result<(), ReplayError> {
    match world.digest() {
        computed if computed == recorded => Ok(()),
        computed => Err(ReplayError::Mismatch { tick: world.tick(), recorded, computed }),
    }
}
