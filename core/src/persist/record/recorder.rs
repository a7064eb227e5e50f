//! Writing a recording.

use super::{Entry, RULES};
use crate::persist::state::Kind;
use crate::persist::state::save::until_error;
use crate::persist::state::writer::write_block;
use crate::value::wire::Wire;
use crate::world::memory::Access;
use crate::{Command, World};

/// Writes down what is done to a world. It must be told of every change and every step.
///
/// After an error of `write`, the recording is cut short there: drop the recorder.
#[derive(Clone, Debug)]
pub struct Recorder<W> {
    write: W,
    /// The checksum of the last block.
    chain: u64,
    digest_every: u16,
    since_digest: u16,
    /// Steps not yet written.
    pending: u16,
}

impl<W> Recorder<W> {
    /// The same recording, going on through another writer. For the C library: no part of the API.
    #[doc(hidden)]
    pub fn with_writer<V>(self, write: V) -> Recorder<V> {
        let Self { chain, digest_every, since_digest, pending, .. } = self;
        Recorder { write, chain, digest_every, since_digest, pending }
    }
}

impl<W: FnMut(&[u8]) -> Result<(), E>, E> Recorder<W> {
    /// Begins a recording with the world as it is. `write` is given the bytes, piece by piece.
    pub fn start(world: &World<'_, impl Access>, mut write: W) -> Result<Self, E> {
        let chain = until_error(&mut write, |sink| {
            write_block(sink, Some(Kind::Recording), 0, &|out| RULES.put(out));
            world.to_ref().write_state(sink)
        })?;
        Ok(Self { write, chain, digest_every: 1, since_digest: 0, pending: 0 })
    }

    /// With a digest after every so many steps, and not after each. Zero reads as 1.
    #[must_use]
    pub fn with_digest_every(self, ticks: u16) -> Self {
        Self { digest_every: ticks, ..self }
    }

    /// Notes a command. One that the world refused may be noted too: it will be refused again.
    pub fn applied(&mut self, command: Command) -> Result<(), E> {
        self.write_steps(None)?;
        self.write_entry(Entry::Apply { command })
    }

    /// Notes a step, which the world has just taken.
    pub fn stepped(&mut self, world: &World<'_, impl Access>) -> Result<(), E> {
        self.pending = self.pending.saturating_add(1);
        self.since_digest += 1;
        if self.since_digest < self.digest_every {
            return Ok(());
        }
        self.since_digest = 0;
        self.write_steps(Some(world.digest()))
    }

    /// Ends the recording, and returns the world's digest.
    pub fn finish(mut self, world: &World<'_, impl Access>) -> Result<u64, E> {
        let digest = world.digest();
        self.write_steps(None)?;
        self.write_entry(Entry::End { digest }).map(|()| digest)
    }

    fn write_steps(&mut self, digest: Option<u64>) -> Result<(), E> {
        match core::mem::take(&mut self.pending) {
            0 => Ok(()),
            ticks => self.write_entry(Entry::Step { ticks, digest }),
        }
    }

    fn write_entry(&mut self, entry: Entry) -> Result<(), E> {
        self.chain = until_error(&mut self.write, |sink| {
            write_block(sink, None, self.chain, &|out| entry.put(out))
        })?;
        Ok(())
    }
}
