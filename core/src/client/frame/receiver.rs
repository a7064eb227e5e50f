//! The client's side of a connection.

use super::bits::Reader;
use super::decode::Start;
use super::storage::{SlicesRef, fill};
use super::{
    COUNT_MAX, Frame, FrameError, FrameStorage, Header, Packet, Section, Slices, Slot, Tiles,
};

/// Where a frame fell among those already received.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Arrival {
    /// It is the newest so far.
    Newest,
    /// A newer one came first. It is kept all the same.
    Late,
    /// It is already kept, so nothing changed.
    Duplicate,
    /// It is older than all that are kept and no slot is free, so nothing changed.
    Expired,
}

/// A frame that was not refused.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Received<'a> {
    /// Its number and clocks.
    pub header: Header,
    /// Whether it was news.
    pub arrival: Arrival,
    /// Terrain to apply now, as tiles are not stored. Only the newest frame yields any: an older
    /// one could undo a change, and is never acknowledged.
    pub tiles: Tiles<'a>,
}

/// Decodes frames in any order, and keeps the latest as baselines.
///
/// It needs two slots or more. With as many as the sender, it has the baseline of every delta
/// that is not itself late.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Receiver<S> {
    pub(crate) storage: S,
    pub(crate) max_tiles: usize,
}

impl<S: FrameStorage> Receiver<S> {
    /// A receiver over empty storage.
    pub const fn new(storage: S) -> Self {
        Self { storage, max_tiles: COUNT_MAX }
    }

    /// Refuses a frame with more tiles than this, for a caller that copies them to a list of its
    /// own. By default any number is taken.
    #[must_use]
    pub const fn with_max_tiles(mut self, max_tiles: usize) -> Self {
        self.max_tiles = max_tiles;
        self
    }

    /// Checks and keeps a frame. After an error nothing has changed.
    pub fn receive<'a>(&mut self, bytes: &'a [u8]) -> Result<Received<'a>, FrameError> {
        self.storage.slices_mut().receive(bytes, self.max_tiles)
    }

    /// The number to acknowledge: that of the newest frame, or 0.
    pub fn ack(&self) -> u32 {
        self.storage.slices().newest_number()
    }

    /// The newest frame.
    pub fn newest(&self) -> Option<Frame<'_>> {
        self.frame(self.ack())
    }

    /// The frame of this number, if it is kept.
    pub fn frame(&self, number: u32) -> Option<Frame<'_>> {
        self.storage.slices().find(number)
    }

    /// Forgets every frame, for a new connection.
    pub fn reset(&mut self) {
        self.storage.slices_mut().slots.fill(Slot::EMPTY);
    }
}

impl SlicesRef<'_> {
    pub(crate) fn newest_number(&self) -> u32 {
        self.slots.iter().map(|slot| slot.header.number).max().unwrap_or(0)
    }

    fn arrival(&self, number: u32) -> Arrival {
        if number > self.newest_number() {
            Arrival::Newest
        } else if self.index_of(number).is_some() {
            Arrival::Duplicate
        } else if self.slots.iter().all(|slot| slot.header.number > number) {
            Arrival::Expired
        } else {
            Arrival::Late
        }
    }
}

impl Slices<'_> {
    pub(crate) fn receive<'a>(
        self,
        bytes: &'a [u8],
        max_tiles: usize,
    ) -> Result<Received<'a>, FrameError> {
        Section::Frames.check(2, self.slots.len())?;
        let Start { header, baseline, .. } = Start::read(&mut Reader::new(bytes))?;
        let (stored, number) = (self.slices(), header.number);
        let (mut arrival, index) = (stored.arrival(number), stored.evictable(baseline));
        // Sparing the baseline must not cost a frame that is newer than this one.
        if arrival == Arrival::Late
            && self.slots.get(index).is_some_and(|s| s.header.number > number)
        {
            arrival = Arrival::Expired;
        }
        let (mut own, baseline) = self.open(index, baseline);
        let packet = Packet::parse(bytes, baseline.as_ref())?;
        let (particles, events, exact) = (packet.particles(), packet.events(), packet.exact());
        own.slices().check_room([
            packet.body_count(),
            particles.len(),
            events.len(),
            exact.len(),
        ])?;
        Section::Tiles.check(packet.tiles().len(), max_tiles)?;
        if let Arrival::Newest | Arrival::Late = arrival {
            let bodies = packet.bodies(own.bodies)?.len();
            own.store(packet.header(), bodies, particles, events, exact);
        }
        let tiles = if arrival == Arrival::Newest { packet.tiles() } else { Tiles::default() };
        Ok(Received { header: packet.header(), arrival, tiles })
    }

    /// Keeps a frame that did not come over the wire.
    pub(crate) fn insert(self, frame: &Frame<'_>) -> Result<Arrival, FrameError> {
        let Frame { header, bodies, particles, events, exact } = *frame;
        frame.check()?;
        self.slices().check_room([bodies.len(), particles.len(), events.len(), exact.len()])?;
        let (arrival, index) =
            (self.slices().arrival(header.number), self.slices().evictable(None));
        if let Arrival::Newest | Arrival::Late = arrival {
            let (mut own, _) = self.open(index, None);
            fill(own.bodies, bodies.iter().copied());
            let (particles, events) = (particles.iter().copied(), events.iter().copied());
            own.store(header, bodies.len(), particles, events, exact.iter().copied());
        }
        Ok(arrival)
    }
}
