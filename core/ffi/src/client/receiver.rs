//! Reading frames.

use core::ffi::c_void;

use bitfall::frame::{Arrival, Frame, Packet, Received, Receiver, Slices};

use crate::block::{Resident, with};
use crate::frame::room::{Stage, bf_room, settle};
use crate::frame::values::{bf_frame, bf_tile};
use crate::pointer::{Out, items};
use crate::status::{Result, attempt, bf_status};

/// Where a frame fell among those already received.
pub type bf_arrival = u32;
/// It is the newest so far.
pub const BF_ARRIVAL_NEWEST: bf_arrival = 0;
/// A newer one came first.
pub const BF_ARRIVAL_LATE: bf_arrival = 1;
/// It is already kept.
pub const BF_ARRIVAL_DUPLICATE: bf_arrival = 2;
/// It is older than all that are kept, and was dropped.
pub const BF_ARRIVAL_EXPIRED: bf_arrival = 3;

fn arrival_of(arrival: Arrival) -> bf_arrival {
    match arrival {
        Arrival::Newest => BF_ARRIVAL_NEWEST,
        Arrival::Late => BF_ARRIVAL_LATE,
        Arrival::Duplicate => BF_ARRIVAL_DUPLICATE,
        _ => BF_ARRIVAL_EXPIRED,
    }
}

/// What became of a frame that was not refused. Its lists last until the handle is next used.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_received {
    /// Whether it was news.
    pub arrival: bf_arrival,
    /// The number to acknowledge.
    pub ack: u32,
    /// The frame's number.
    pub number: u32,
    /// The sender's clock.
    pub time_ms: u32,
    /// The simulation's tick.
    pub tick: u32,
    /// Zero.
    pub reserved: [u32; 11],
    /// Terrain to apply at once. Only the newest frame has any.
    pub tiles: *const bf_tile,
    /// How many.
    pub tiles_length: usize,
}

impl bf_received {
    pub(super) fn of(arrival: Arrival, ack: u32, frame: &bf_frame) -> Self {
        let bf_frame { number, time_ms, tick, tiles, tiles_length, .. } = *frame;
        let arrival = arrival_of(arrival);
        Self { arrival, ack, number, time_ms, tick, reserved: [0; 11], tiles, tiles_length }
    }
}

/// Decodes frames in any order, and keeps the latest as baselines.
pub struct bf_receiver {
    core: Receiver<Slices<'static>>,
    stage: Stage,
}

impl Resident for bf_receiver {
    const KIND: u8 = 4;
}

/// Makes a receiver in a block of `BF_ROOM_BYTES`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_receiver_init(
    block: *mut c_void,
    size: usize,
    room: *const bf_room,
    receiver: *mut *mut bf_receiver,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        settle((block, size), room, 2, receiver, |slices, stage| bf_receiver {
            core: Receiver::new(slices).with_max_tiles(stage.max_tiles()),
            stage,
        })
    }
}

/// Checks, keeps and decodes a frame. `frame` is optional; an expired one has empty lists.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_receiver_receive(
    receiver: *mut bf_receiver,
    bytes: *const u8,
    length: usize,
    received: *mut bf_received,
    frame: *mut bf_frame,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(receiver, |bf_receiver { core, stage }| {
            let (out, bytes) = (Out::required(received)?, items(bytes, length)?);
            let whole = Out::optional(frame)?;
            let Received { header, arrival, tiles, .. } = core.receive(bytes)?;
            let kept = core.frame(header.number).unwrap_or(Frame::default().with_header(header));
            let frame = stage.export(&kept, tiles);
            whole.give(frame)?;
            out.give(bf_received::of(arrival, core.ack(), &frame))
        })
    }
}

/// Checks a whole frame, and gives the room of a receiver that just holds it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_measure_frame(
    bytes: *const u8,
    length: usize,
    room: *mut bf_room,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe { Out::required(room)?.give(measure(items(bytes, length)?)?) })
}

fn measure(bytes: &[u8]) -> Result<bf_room> {
    let packet = Packet::parse(bytes, None)?;
    Ok(bf_room {
        frames: 2,
        bodies: packet.body_count() as u32,
        particles: packet.particles().len() as u32,
        events: packet.events().len() as u32,
        exact: packet.exact().len() as u32,
        tiles: packet.tiles().len() as u32,
        reserved: [0; 6],
    })
}
