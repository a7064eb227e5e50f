//! What all of a server's clients share.

use core::ffi::c_void;

use bitfall::World;
use bitfall::server::{Label, Roster, RosterSlot};

use super::BASE_BYTES;
use crate::block::{self, Resident, resident, with};
use crate::frame::values::{c_name, name};
use crate::number::unused;
use crate::pointer::{Out, read};
use crate::status::{BF_ERROR_SHORT_BLOCK, Result, attempt, bf_status};
use crate::world::bf_world;
use crate::world::body::{bf_body_id, body_id};
use crate::world::connection::bf_label;

const _: () = assert!(block::head_bytes::<bf_roster>() <= BASE_BYTES);

/// A world's bodies with their labels, worked out once for all sessions.
pub struct bf_roster(pub(super) Roster<&'static mut [RosterSlot]>);

impl Resident for bf_roster {
    const KIND: u8 = 20;
}

/// The slots for a world, and the size of their block.
unsafe fn needed(world: *mut bf_world) -> Result<(usize, usize)> {
    // SAFETY: the caller keeps the header's rules for pointers.
    let slots = World::read(unsafe { resident(world) }?).limits().bodies as usize;
    Ok((slots, BASE_BYTES + slots * size_of::<RosterSlot>()))
}

/// Gives the size of the block of a roster of this world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_roster_bytes(world: *mut bf_world, bytes: *mut usize) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe { Out::required(bytes)?.give(needed(world)?.1) })
}

/// Makes a roster with no labels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_roster_init(
    block: *mut c_void,
    size: usize,
    world: *mut bf_world,
    roster: *mut *mut bf_roster,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe {
        let (slots, bytes) = needed(world)?;
        block::settle((block, size), bytes as u64, roster, |rest| {
            let slots = rest.take(slots, RosterSlot::EMPTY).ok_or(BF_ERROR_SHORT_BLOCK)?;
            Ok(bf_roster(Roster::new(slots)))
        })
    })
}

/// Labels a live body of `world` until it is removed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_roster_set_label(
    roster: *mut bf_roster,
    world: *mut bf_world,
    label: *const bf_label,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(roster, |roster| {
            let given = read(label)?;
            unused(&given.reserved)?;
            World::read(resident(world)?).body(body_id(given.body))?;
            let label = Label::new(name(given.name)?).with_data(given.data);
            Ok(roster.0.set_label(body_id(given.body), label.with_hidden(given.hidden != 0))?)
        })
    }
}

/// Gives a body's label, which is empty until it is set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_roster_label(
    roster: *mut bf_roster,
    id: bf_body_id,
    label: *mut bf_label,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(roster, |roster| {
            let Label { name, data, hidden, .. } = roster.0.label(body_id(id));
            let (name, hidden) = (c_name(&name), hidden.into());
            Out::required(label)?.give(bf_label { body: id, name, hidden, data, reserved: [0; 4] })
        })
    }
}

/// Takes in the world as it is. `bf_session_send` does this once in each tick, and after a label
/// is set, so it is only for what changes between two sends of one tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_roster_update(
    roster: *mut bf_roster,
    world: *mut bf_world,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(roster, |roster| Ok(roster.0.update(&World::read(resident(world)?))?)) }
}
