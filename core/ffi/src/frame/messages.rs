//! What is told of a frame that was sent, and what comes back.

use bitfall::frame::{DEFAULT_BUDGET, Sent};
use bitfall::steer::{SEQ_MAX, STEER_MAX_BYTES, Steer};

use crate::number::{bf_vec2, narrow, unused};
use crate::status::Result;

/// The length of a steer.
pub const BF_STEER_MAX_BYTES: usize = 16;
/// The last sequence number of a steer, at which the count stays.
pub const BF_SEQ_MAX: u32 = 2147483647;

const _: () = assert!(BF_STEER_MAX_BYTES == STEER_MAX_BYTES && BF_SEQ_MAX == SEQ_MAX);

/// The usual size limit of a frame.
pub const BF_DEFAULT_BUDGET: usize = 1200;

const _: () = assert!(BF_DEFAULT_BUDGET == DEFAULT_BUDGET);

/// The newest version of frames that this header's library reads.
pub const BF_FRAME_VERSION: u32 = 2;

const _: () = assert!(BF_FRAME_VERSION == bitfall::frame::VERSION);

/// A number for each list of a frame.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_counts {
    /// Of bodies.
    pub bodies: u32,
    /// Of particles.
    pub particles: u32,
    /// Of events.
    pub events: u32,
    /// Of exact motions.
    pub exact: u32,
    /// Of tiles.
    pub tiles: u32,
    /// Zero.
    pub reserved: [u32; 3],
}

/// What went into a frame.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_sent {
    /// The bytes written.
    pub length: u32,
    /// The frame's number.
    pub number: u32,
    /// The number of its baseline, or 0 if it is whole.
    pub baseline: u32,
    /// What did not fit. A sender leaves events and tiles for you to offer again.
    pub left_out: bf_counts,
    /// Zero.
    pub reserved: [u32; 5],
}

impl From<Sent> for bf_sent {
    fn from(Sent { len, number, baseline, left_out: out, .. }: Sent) -> Self {
        let [bodies, particles, events, exact, tiles] =
            [out.bodies, out.particles, out.events, out.exact, out.tiles].map(|count| count as u32);
        let left_out = bf_counts { bodies, particles, events, exact, tiles, reserved: [0; 3] };
        Self {
            length: len as u32,
            number,
            baseline: baseline.unwrap_or(0),
            left_out,
            reserved: [0; 5],
        }
    }
}

/// A message from client to server.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_steer {
    /// Counts a connection's steers from 1.
    pub sequence: u32,
    /// The number of the newest frame received, or 0.
    pub ack: u32,
    /// In the unit disc.
    pub vector: bf_vec2,
    /// A byte of yours, such as a trigger.
    pub buttons: u32,
    /// Zero.
    pub reserved: [u32; 3],
}

impl bf_steer {
    pub(crate) fn to_core(self) -> Result<Steer> {
        unused(&self.reserved)?;
        let Self { sequence, ack, vector, buttons, .. } = self;
        Ok(Steer::new(sequence, ack, vector.into()).with_buttons(narrow(buttons, "buttons")?))
    }
}

impl From<Steer> for bf_steer {
    fn from(Steer { sequence, ack, vector, buttons, .. }: Steer) -> Self {
        Self { sequence, ack, vector: vector.into(), buttons: buttons.into(), reserved: [0; 3] }
    }
}
