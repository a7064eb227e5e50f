//! What a server tells a client about one instant, and its wire format.
//!
//! A [`Sender`] numbers frames and writes each as a delta against the newest one that the client
//! has acknowledged. A [`Receiver`] keeps the baselines on the other side; so does
//! [`Playback`](crate::playback::Playback), which also smooths motion. [`Encoder`] and [`Packet`]
//! are the same arithmetic with no history.
//!
//! ```
//! use bitfall::frame::{DEFAULT_BUDGET, Frame, FrameBody, Receiver, Sender, StaticFrames};
//! use bitfall::Vec2;
//!
//! // Each side keeps 8 frames of up to 16 bodies.
//! let mut sender = Sender::new(StaticFrames::<8, 16>::new());
//! let mut receiver = Receiver::new(StaticFrames::<8, 16>::new());
//!
//! let bodies = [FrameBody::new(7, Vec2::from_f64(10.5, 20.0))];
//! let mut bytes = [0; DEFAULT_BUDGET];
//! let sent = sender.send(&Frame::new(60, 1000, &bodies), &[], &mut bytes)?;
//!
//! receiver.receive(&bytes[..sent.len])?;
//! assert_eq!(receiver.newest().unwrap().bodies, bodies);
//! sender.acknowledge(receiver.ack());
//! # Ok::<(), bitfall::frame::FrameError>(())
//! ```

mod bits;
mod budget;
mod changes;
mod decode;
mod encode;
mod error;
pub(crate) mod extension;
mod items;
mod kind_map;
mod limits;
mod receiver;
pub(crate) mod sender;
mod sparks;
pub(crate) mod storage;
mod table;
mod tile;
mod tile_map;
mod wire;

pub(crate) use changes::body_bytes;
pub use decode::Packet;
pub(crate) use encode::Extra;
pub use encode::{Counts, Encoder, Sent};
pub use error::{FrameError, Section};
pub use items::{Exact, FrameBody, FrameEvent, FrameParticle, Name};
pub use kind_map::KindMap;
pub(crate) use kind_map::squares;
pub use limits::{COUNT_MAX, DEFAULT_BUDGET, NAME_MAX_BYTES, TILE_SIDE, VERSION};
pub use receiver::{Arrival, Received, Receiver};
pub use sender::Sender;
pub use sparks::Sparks;
// What the storage of `bitfall-std` and of the C library is made of. No part of the API.
#[doc(hidden)]
pub use storage::{Buffers, Slices, SlicesRef, Slot};
pub use storage::{FrameStorage, StaticFrames};
pub use tile::{Tile, Tiles};
pub use tile_map::TileMap;
pub use wire::Precision;

/// The state of a game at one instant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Frame<'a> {
    /// Its number and clocks.
    pub header: Header,
    /// In ascending order of id, with no id twice.
    pub bodies: &'a [FrameBody],
    /// Points with no identity.
    pub particles: &'a [FrameParticle],
    /// What happened since the last frame.
    pub events: &'a [FrameEvent],
    /// The unrounded motion of the bodies that a client predicts.
    pub exact: &'a [Exact],
}

impl<'a> Frame<'a> {
    /// Frame number 1, of bodies alone, at the default precision.
    pub const fn new(tick: u32, time_ms: u32, bodies: &'a [FrameBody]) -> Self {
        let header = Header { tick, time_ms, ..Header::FIRST };
        Self { header, bodies, particles: &[], events: &[], exact: &[] }
    }

    builders! {
        with_header(header: Header);
        with_bodies(bodies: &'a [FrameBody]);
        with_particles(particles: &'a [FrameParticle]);
        with_events(events: &'a [FrameEvent]);
        with_exact(exact: &'a [Exact]);
    }

    /// The body of this id.
    pub fn body(&self, id: u16) -> Option<&'a FrameBody> {
        self.bodies.get(self.bodies.binary_search_by_key(&id, |body| body.id).ok()?)
    }

    pub(crate) fn check(&self) -> Result<(), FrameError> {
        if self.header.number == 0 {
            return Err(FrameError::BadNumber);
        }
        match self.bodies.array_windows().find(|[a, b]| a.id >= b.id) {
            Some([_, body]) => Err(FrameError::Unsorted { id: body.id }),
            None => Ok(()),
        }
    }
}

/// What a frame says of itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Header {
    /// Counts a connection's frames from 1. A [`Sender`] fills it in.
    pub number: u32,
    /// The sender's clock, which may start anywhere and wraps.
    pub time_ms: u32,
    /// The simulation's tick: the unit of time that velocities are in.
    pub tick: u32,
    /// The sequence number of the last steer applied, or 0 for none.
    pub steer: u32,
    /// The serial number of the first event, from which the others count on, or 0 if they have
    /// none. Playback hands out a numbered event once, however many frames repeat it.
    pub first_event: u32,
    /// How finely the frame is rounded on the wire.
    pub precision: Precision,
    /// The bodies that did not fit the budget. An encoder fills it in.
    pub omitted: Omitted,
}

impl Header {
    const FIRST: Self = Self {
        number: 1,
        time_ms: 0,
        tick: 0,
        steer: 0,
        first_event: 0,
        precision: Precision::DEFAULT,
        omitted: Omitted::NONE,
    };

    builders! {
        with_number(number: u32);
        with_time_ms(time_ms: u32);
        with_tick(tick: u32);
        with_steer(steer: u32);
        with_first_event(first_event: u32);
        with_precision(precision: Precision);
        with_omitted(omitted: Omitted);
    }
}

impl Default for Header {
    fn default() -> Self {
        Self::FIRST
    }
}

/// A run of body ids, wrapping at 65,536, of which a frame has no news.
///
/// Such a body may be alive though the frame lacks it. If the frame has it, it is the baseline's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Omitted {
    /// The first id of the run.
    pub first: u16,
    /// How many ids it spans, up to 65,536.
    pub span: u32,
}

impl Omitted {
    /// The frame tells of every body.
    pub const NONE: Self = Self { first: 0, span: 0 };

    /// Whether the frame tells of every body.
    pub const fn is_empty(self) -> bool {
        self.span == 0
    }

    /// Whether `id` is in the run.
    #[inline]
    pub const fn contains(self, id: u16) -> bool {
        (id.wrapping_sub(self.first) as u32) < self.span
    }
}
