//! A world as frames, for one client.

use core::ffi::{c_char, c_void};

use bitfall::frame::Slices;
use bitfall::server::{Connection, terrain_bytes};
use bitfall::{Command, Mask, World};

use super::bf_world;
use super::body::{bf_body_id, body_id, packed};
use super::things::{bf_burst, bf_explosion};
use crate::block::{self, Resident, resident, with};
use crate::frame::messages::{bf_sent, bf_steer};
use crate::frame::room::{BF_ROOM_BASE_BYTES, bf_room};
use crate::frame::values::{Item, bf_frame_event, name};
use crate::number::{narrow, to_size};
use crate::pointer::{Out, buffer, items, read};
use crate::status::{Result, attempt, bf_status};

/// What a connection with terrain takes for the tiles in flight.
pub const BF_TILE_QUEUE_BYTES: usize = 16384;

const _: () = assert!(block::head_bytes::<bf_connection>() <= BF_ROOM_BASE_BYTES);

/// Tells one client of a world, and takes that client's steers.
pub struct bf_connection(Connection<Slices<'static>, &'static mut [u8]>);

impl Resident for bf_connection {
    const KIND: u8 = 7;
}

/// The name that a body is sent under.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_label {
    /// Whose.
    pub body: bf_body_id,
    /// UTF-8, up to the first zero.
    pub name: [c_char; 32],
}

fn needed(room: &bf_room, width: u32, height: u32) -> Result<u64> {
    let mask = Mask::byte_len(narrow(width, "width")?, narrow(height, "height")?);
    let queue = if width == 0 { 0 } else { BF_TILE_QUEUE_BYTES };
    Ok(room.bytes()? + (2 * mask + queue) as u64)
}

/// Gives the size of a connection's block: `BF_CONNECTION_BYTES` at run time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_connection_bytes(
    room: *const bf_room,
    width: u32,
    height: u32,
    bytes: *mut usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe {
        Out::required(bytes)?.give(to_size(needed(&read(room)?, width, height)?)?)
    })
}

/// Makes a connection. Give the room of the client's playback, and the terrain's size or 0 by
/// 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_connection_init(
    block: *mut c_void,
    size: usize,
    room: *const bf_room,
    width: u32,
    height: u32,
    connection: *mut *mut bf_connection,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe {
        let room = read(room)?;
        block::settle((block, size), needed(&room, width, height)?, connection, |rest| {
            let (frames, terrain) = (room.shelf(rest)?, terrain_bytes(width as u16, height as u16));
            Ok(bf_connection(Connection::new(frames, rest.take(terrain, 0)?)))
        })
    })
}

/// Chooses the one body that the client steers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_connection_set_body(
    connection: *mut bf_connection,
    id: bf_body_id,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(connection, |connection| {
            connection.0.body = Some(body_id(id));
            Ok(())
        })
    }
}

/// Writes the next frame of `world` within `budget` bytes. `time_ms` is any steady clock.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_connection_send(
    connection: *mut bf_connection,
    world: *mut bf_world,
    time_ms: u32,
    labels: *const bf_label,
    label_count: usize,
    bytes: *mut u8,
    budget: usize,
    sent: *mut bf_sent,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(connection, |bf_connection(connection)| {
            let (world, labels) = (World::open(resident(world)?), items(labels, label_count)?);
            let (out, bytes) = (Out::required(sent)?, buffer(bytes, budget)?);
            labels.iter().try_for_each(|label| name(label.name).map(drop))?;
            connection.settings.budget = budget;
            let sent = connection.send_with(&world, time_ms, bytes, |id, body| {
                let label = labels.iter().find(|label| label.body == packed(id));
                body.name = label.and_then(|label| name(label.name).ok()).unwrap_or_default();
                true
            });
            out.give(sent?.into())
        })
    }
}

/// Takes a steer from the client, and applies it to that client's body. `steer` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_connection_receive(
    connection: *mut bf_connection,
    world: *mut bf_world,
    bytes: *const u8,
    length: usize,
    steer: *mut bf_steer,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(connection, |connection| {
            let (mut world, bytes) = (World::open(resident(world)?), items(bytes, length)?);
            Out::optional(steer)?.give(connection.0.receive(&mut world, bytes)?.into())
        })
    }
}

/// Queues an event, which is repeated until it is acknowledged or 60 ticks old.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_connection_announce(
    connection: *mut bf_connection,
    event: *const bf_frame_event,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(connection, |connection| Ok(connection.0.announce(read(event)?.to_core()?)?)) }
}

/// Announces the sparks of a burst that is about to be set off in `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_connection_announce_burst(
    connection: *mut bf_connection,
    world: *mut bf_world,
    burst: *const bf_burst,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(connection, |connection| {
            let command = Command::Burst(read(burst)?.to_core()?);
            Ok(connection.0.announce_command(&World::open(resident(world)?), &command)?)
        })
    }
}

/// Announces the sparks of an explosion that is about to be set off in `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_connection_announce_explosion(
    connection: *mut bf_connection,
    world: *mut bf_world,
    explosion: *const bf_explosion,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(connection, |connection| {
            let command = Command::Explode(read(explosion)?.to_core()?);
            Ok(connection.0.announce_command(&World::open(resident(world)?), &command)?)
        })
    }
}
