//! The server's side of a connection.

use core::iter::empty;

use super::{
    Encoder, Extra, Frame, FrameError, FrameStorage, Header, Packet, Section, Sent, Slices, Slot,
    Tile,
};

/// Numbers one client's frames, and keeps the latest so that each can be a delta against
/// the last acknowledged one, as with Quake III's snapshots.
///
/// With `N` slots, a frame can be a baseline for the `N - 1` frames after it. While no
/// acknowledgement is that fresh, frames are whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sender<S> {
    /// Holds the budget.
    pub encoder: Encoder,
    storage: S,
    sequence: Sequence,
}

impl<S: FrameStorage> Sender<S> {
    /// A sender that has sent nothing. Its storage needs a slot or more, with room for every body.
    pub const fn new(storage: S) -> Self {
        Self { encoder: Encoder::new(), storage, sequence: Sequence::NONE }
    }

    /// Writes the next frame to the start of `out`, whatever number `frame` has.
    pub fn send(
        &mut self,
        frame: &Frame<'_>,
        tiles: &[Tile],
        out: &mut [u8],
    ) -> Result<Sent, FrameError> {
        let rest = (tiles, Extra::default());
        self.sequence.send(&mut self.encoder, self.storage.slices_mut(), frame, rest, out)
    }

    /// Notes that the client has frame `number`. Older numbers and unsent ones are ignored.
    pub fn acknowledge(&mut self, number: u32) {
        self.sequence.acknowledge(number);
    }

    /// The newest frame that the client is known to have, or 0.
    pub const fn acknowledged(&self) -> u32 {
        self.sequence.acknowledged
    }

    /// Starts again from frame 1, for a new connection.
    pub const fn reset(&mut self) {
        self.sequence = Sequence::NONE;
    }
}

/// How far a connection's frames have come.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sequence {
    pub(crate) last: u32,
    pub(crate) acknowledged: u32,
}

impl Sequence {
    pub(crate) const NONE: Self = Self { last: 0, acknowledged: 0 };

    /// Returns whether `number` is news.
    pub(crate) fn acknowledge(&mut self, number: u32) -> bool {
        let news = number <= self.last && number > self.acknowledged;
        self.acknowledged = if news { number } else { self.acknowledged };
        news
    }

    pub(crate) fn send(
        &mut self,
        encoder: &mut Encoder,
        history: Slices<'_>,
        frame: &Frame<'_>,
        rest: (&[Tile], Extra<'_>),
        out: &mut [u8],
    ) -> Result<Sent, FrameError> {
        debug_assert!(self.acknowledged <= self.last);
        let number = self.last.checked_add(1).ok_or(FrameError::BadNumber)?;
        let frame = Frame { header: Header { number, ..frame.header }, ..*frame };
        if self.last == 0 {
            history.slots.fill(Slot::EMPTY);
        }
        Section::Frames.check(1, history.slots.len())?;
        history.slices().check_room([frame.bodies.len(), 0, 0, 0])?;
        let index = history.slices().evictable(None);
        let (mut own, baseline) = history.open(index, Some(self.acknowledged));
        let sent = encoder.encode_with(&frame, baseline.as_ref(), rest, out)?;
        // Decoding its own bytes gives the sender exactly the baseline that the client will have.
        let packet = Packet::parse(out.get(..sent.len).unwrap_or(&[]), baseline.as_ref())?;
        let bodies = packet.bodies(own.bodies)?.len();
        own.store(packet.header(), bodies, empty(), empty(), empty());
        self.last = number;
        Ok(sent)
    }
}
