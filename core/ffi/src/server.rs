//! Writing frames and taking steers, for a game with its own simulation.

use core::ffi::c_void;

use bitfall::frame::{Encoder, Sender, Slices};
use bitfall::steer::Inbox;

use crate::block::{self, Resident, with};
use crate::frame::messages::{bf_sent, bf_steer};
use crate::frame::room::{Stage, bf_room, settle};
use crate::frame::values::bf_frame;
use crate::pointer::{Out, buffer, items};
use crate::status::{attempt, bf_status};

/// Numbers one client's frames, and keeps the latest so that each can be a delta.
pub struct bf_sender {
    core: Sender<Slices<'static>>,
    stage: Stage,
}

impl Resident for bf_sender {
    const KIND: u8 = 3;
}

/// Makes a sender in a block of `BF_ROOM_BYTES`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_sender_init(
    block: *mut c_void,
    size: usize,
    room: *const bf_room,
    sender: *mut *mut bf_sender,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        settle((block, size), room, 1, sender, |slices, stage| bf_sender {
            core: Sender::new(slices),
            stage,
        })
    }
}

/// Numbers the next frame, and writes as much of it as fits `budget` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_sender_send(
    sender: *mut bf_sender,
    frame: *const bf_frame,
    bytes: *mut u8,
    budget: usize,
    sent: *mut bf_sent,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(sender, |sender| {
            let (frame, tiles) = sender.stage.import(frame)?;
            sender.core.encoder.budget = budget;
            Out::required(sent)?
                .give(sender.core.send(&frame, tiles, buffer(bytes, budget)?)?.into())
        })
    }
}

/// Writes a whole frame under its own number. The sender only lends its room, and keeps nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_sender_encode(
    sender: *mut bf_sender,
    frame: *const bf_frame,
    bytes: *mut u8,
    budget: usize,
    sent: *mut bf_sent,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(sender, |sender| {
            let ((frame, tiles), mut encoder) = (sender.stage.import(frame)?, Encoder::new());
            encoder.budget = budget;
            Out::required(sent)?
                .give(encoder.encode(&frame, None, tiles, buffer(bytes, budget)?)?.into())
        })
    }
}

/// Notes that the client has frame `number`. Older numbers and unsent ones are ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_sender_acknowledge(sender: *mut bf_sender, number: u32) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(sender, |sender| {
            sender.core.acknowledge(number);
            Ok(())
        })
    }
}

/// The size of an inbox's block.
pub const BF_INBOX_BYTES: usize = 128;

const _: () = assert!(block::head_bytes::<bf_inbox>() <= BF_INBOX_BYTES);

/// Lets through only those of a client's steers that are news.
pub struct bf_inbox(Inbox);

impl Resident for bf_inbox {
    const KIND: u8 = 6;
}

/// Makes an inbox in a block of `BF_INBOX_BYTES`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_inbox_init(
    block: *mut c_void,
    size: usize,
    inbox: *mut *mut bf_inbox,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe {
        block::settle((block, size), BF_INBOX_BYTES as u64, inbox, |_| Ok(bf_inbox(Inbox::new())))
    })
}

/// Parses a steer, and refuses it unless it is later than the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_inbox_accept(
    inbox: *mut bf_inbox,
    bytes: *const u8,
    length: usize,
    steer: *mut bf_steer,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(inbox, |inbox| {
            Out::required(steer)?.give(inbox.0.accept(items(bytes, length)?)?.into())
        })
    }
}
