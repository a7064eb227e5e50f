//! The server's side of a connection.

use core::iter::empty;

use super::storage::Lend;
use super::{Encoder, Error, Frame, Header, Packet, Section, Sent, Slices, Slot, Storage, Tile};

/// Numbers one client's frames, and keeps the latest so that each can be a delta.
///
/// With `N` slots, a frame can be a baseline for the `N - 1` frames after it. While no
/// acknowledgement is that fresh, frames are whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sender<S> {
    /// Holds the budget.
    pub encoder: Encoder,
    storage: S,
    last: u32,
    acknowledged: u32,
}

impl<S: Storage> Sender<S> {
    /// A sender that has sent nothing. Its storage needs a slot or more, with room for every body.
    pub const fn new(storage: S) -> Self {
        Self { encoder: Encoder::new(), storage, last: 0, acknowledged: 0 }
    }

    /// Writes the next frame to the start of `out`, whatever number `frame` has.
    pub fn send(
        &mut self,
        frame: &Frame<'_>,
        tiles: &[Tile],
        out: &mut [u8],
    ) -> Result<Sent, Error> {
        let number = self.last.checked_add(1).ok_or(Error::BadNumber)?;
        let frame = Frame { header: Header { number, ..frame.header }, ..*frame };
        let mut history = self.storage.shelf_mut();
        if self.last == 0 {
            history.slots.fill(Slot::EMPTY);
        }
        let sent =
            send(&mut self.encoder, history.shelf_mut(), self.acknowledged, &frame, tiles, out)?;
        self.last = number;
        Ok(sent)
    }

    /// Notes that the client has frame `number`. Older numbers and unsent ones are ignored.
    pub fn acknowledge(&mut self, number: u32) {
        if number <= self.last {
            self.acknowledged = self.acknowledged.max(number);
        }
    }

    /// The newest frame that the client is known to have, or 0.
    pub const fn acknowledged(&self) -> u32 {
        self.acknowledged
    }

    /// Starts again from frame 1, for a new connection.
    pub const fn reset(&mut self) {
        (self.last, self.acknowledged) = (0, 0);
    }
}

fn send(
    encoder: &mut Encoder,
    history: Slices<'_>,
    acknowledged: u32,
    frame: &Frame<'_>,
    tiles: &[Tile],
    out: &mut [u8],
) -> Result<Sent, Error> {
    Section::Frames.check(1, history.slots.len())?;
    history.shelf().check_room([frame.bodies.len(), 0, 0, 0])?;
    let index = history.shelf().spare(None);
    let (mut own, baseline) = history.open(index, Some(acknowledged));
    let sent = encoder.encode(frame, baseline.as_ref(), tiles, out)?;
    // Decoding its own bytes gives the sender exactly the baseline that the client will have.
    let packet = Packet::parse(out.get(..sent.len).unwrap_or(&[]), baseline.as_ref())?;
    let bodies = packet.bodies(own.bodies)?.len();
    own.store(packet.header(), bodies, empty(), empty(), empty());
    Ok(sent)
}
