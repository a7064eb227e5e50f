//! A player of an online game.

use core::ffi::c_void;

use bitfall::frame::Slices;
use bitfall::server::{Focus, Interest, Session, session_bytes};
use bitfall::{Scalar, World};

use super::roster::bf_roster;
use super::{BASE_BYTES, bf_controls};
use crate::block::{self, Resident, resident, with};
use crate::frame::messages::bf_sent;
use crate::frame::room::bf_room;
use crate::number::{bf_bool, bf_scalar, bf_vec2, narrow, to_size, unused};
use crate::pointer::{Out, buffer, items, read};
use crate::status::{BF_ERROR_SHORT_BLOCK, Fault, Result, attempt, bf_status};
use crate::world::bf_world;
use crate::world::body::{bf_body_id, body_id};
use crate::world::connection::{self, bf_connection};

const _: () = assert!(block::head_bytes::<bf_session>() <= BASE_BYTES);

/// A connection with a queue of inputs, interest, looks, and what its client predicts from.
pub struct bf_session(pub(crate) Session<Slices<'static>, &'static mut [u8]>);

impl Resident for bf_session {
    const KIND: u8 = 21;
}

/// The part of a world that a client is sent. If the budget is short, the farthest is left out.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_interest {
    /// Its middle, unless it follows a body.
    pub center: bf_vec2,
    /// Whether it follows a body.
    pub has_body: bf_bool,
    /// The body that it follows.
    pub body: bf_body_id,
    /// How far the client sees, in pixels. With 0 it is sent everything.
    pub radius: bf_scalar,
    /// Whether the margin is given.
    pub has_margin: bf_bool,
    /// Bodies enter within half of this beyond the radius, and leave beyond all of it. By default
    /// a quarter of the radius.
    pub margin: bf_scalar,
    /// Zero.
    pub reserved: [u32; 5],
}

/// The size of a world's terrain, the bytes for its session, and the size of the block.
unsafe fn needed(room: &bf_room, world: *mut bf_world) -> Result<([u32; 2], usize, u64)> {
    // SAFETY: the caller keeps the header's rules for pointers.
    let world = World::read(unsafe { resident(world) }?);
    let size = [world.terrain().width(), world.terrain().height()].map(u32::from);
    let bytes = session_bytes(&world.limits());
    let kinds = if world.has_kinds() { connection::for_kinds(size[0], size[1]) } else { 0 };
    Ok((
        size,
        bytes,
        connection::needed(room, size[0], size[1])? + kinds + (BASE_BYTES + bytes) as u64,
    ))
}

/// Gives the size of the block of a session of this world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_session_bytes(
    room: *const bf_room,
    world: *mut bf_world,
    bytes: *mut usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe { Out::required(bytes)?.give(to_size(needed(&read(room)?, world)?.2)?) })
}

/// Makes a session. Give the room of the client's playback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_session_init(
    block: *mut c_void,
    size: usize,
    room: *const bf_room,
    world: *mut bf_world,
    session: *mut *mut bf_session,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe {
        let room = read(room)?;
        let (sides, bytes, total) = needed(&room, world)?;
        let has_kinds = World::read(resident(world)?).has_kinds();
        block::settle((block, size), total, session, |rest| {
            let connection = connection::build(&room, sides, has_kinds, rest)?;
            Ok(bf_session(Session::new(
                connection,
                rest.take(bytes, 0).ok_or(BF_ERROR_SHORT_BLOCK)?,
            )))
        })
    })
}

/// The same handle as a connection: for its settings, its body, its terrain and its events.
#[unsafe(no_mangle)]
pub extern "C" fn bf_session_connection(session: *mut bf_session) -> *mut bf_connection {
    session.cast()
}

/// Chooses what the client is sent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_session_set_interest(
    session: *mut bf_session,
    interest: *const bf_interest,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(session, |session| {
            let given = read(interest)?;
            unused(&given.reserved)?;
            if given.radius < 0 || given.margin < 0 {
                return Err(Fault::Range(if given.radius < 0 { "radius" } else { "margin" }));
            }
            let (body, point) =
                (Focus::Body(body_id(given.body)), Focus::Point(given.center.into()));
            let focus = if given.has_body != 0 { body } else { point };
            let mut interest = Interest::new(focus, Scalar::from_raw(given.radius));
            if given.has_margin != 0 {
                interest.margin = Scalar::from_raw(given.margin);
            }
            session.0.interest = (given.radius > 0).then_some(interest);
            Ok(())
        })
    }
}

/// Sets for how many ticks the first input waits, which covers as much jitter. By default 4.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_session_set_delay(session: *mut bf_session, ticks: u32) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(session, |session| narrow(ticks, "the delay").map(|it| session.0.inputs.delay = it))
    }
}

/// Takes a message of inputs. One that comes late or twice is no error, so a client that causes one
/// is at fault.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_session_accept(
    session: *mut bf_session,
    bytes: *const u8,
    length: usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(session, |session| Ok(session.0.accept(items(bytes, length)?)?)) }
}

/// Gives the controls of this tick. Call it once before each step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_session_take(
    session: *mut bf_session,
    controls: *mut bf_controls,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(session, |session| Out::required(controls)?.give(session.0.inputs.take().into()))
    }
}

/// Writes the next frame of `world` within `budget` bytes. `time_ms` is any steady clock.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_session_send(
    session: *mut bf_session,
    world: *mut bf_world,
    roster: *mut bf_roster,
    time_ms: u32,
    bytes: *mut u8,
    budget: usize,
    sent: *mut bf_sent,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(session, |bf_session(session)| {
            let (world, bf_roster(roster)) = (World::read(resident(world)?), resident(roster)?);
            let (out, bytes) = (Out::required(sent)?, buffer(bytes, budget)?);
            if roster.tick() != Some(world.tick()) {
                roster.update(&world)?;
            }
            session.connection.settings.budget = budget;
            out.give(session.send(&world, roster, time_ms, bytes)?.into())
        })
    }
}
