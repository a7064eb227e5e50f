//! A world as frames, for one client.

use core::ffi::{c_char, c_void};

use bitfall::frame::Slices;
use bitfall::server::{Connection, Settings, terrain_bytes, terrain_bytes_with_kinds};
use bitfall::{Command, Mask, World};

use super::bf_world;
use super::body::{bf_body_id, body_id, packed};
use super::things::{bf_burst, bf_debris, bf_explosion};
use crate::block::{self, Resident, Rest, resident};
use crate::frame::messages::{bf_sent, bf_steer};
use crate::frame::room::{BF_ROOM_BASE_BYTES, bf_room};
use crate::frame::values::{Item, bf_frame_event, bf_precision, name};
use crate::number::{bf_bool, bf_mask, narrow, to_size, unused};
#[cfg(feature = "online")]
use crate::online::session::bf_session;
use crate::pointer::{Out, buffer, items, read};
use crate::status::{BF_ERROR_SHORT_BLOCK, Fault, Result, attempt, bf_status};

/// What a connection with terrain takes for the tiles in flight.
pub const BF_TILE_QUEUE_BYTES: usize = 16384;

const _: () = assert!(block::head_bytes::<bf_connection>() <= BF_ROOM_BASE_BYTES);

/// Tells one client of a world, and takes that client's steers.
pub struct bf_connection(Core);

type Core = Connection<Slices<'static>, &'static mut [u8]>;

impl Resident for bf_connection {
    const KIND: u8 = 7;
}

/// Runs a call on a connection, or on that of a session.
unsafe fn with(handle: *mut bf_connection, call: impl FnOnce(&mut Core) -> Result) -> bf_status {
    // SAFETY: the caller vouches for the handle.
    unsafe {
        #[cfg(feature = "online")]
        if resident(handle.cast::<bf_session>()).is_ok() {
            return block::with(handle.cast::<bf_session>(), |it| call(&mut it.0.connection));
        }
        block::with(handle, |connection| call(&mut connection.0))
    }
}

/// How a client is to see a body.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_label {
    /// Its id in the world.
    pub body: bf_body_id,
    /// UTF-8, up to the first zero.
    pub name: [c_char; 32],
    /// Whether it is kept from the client.
    pub hidden: bf_bool,
    /// Yours, such as a score. Only a roster takes it, and it arrives in the body's look.
    pub data: [u8; 8],
    /// Zero.
    pub reserved: [u32; 4],
}

/// What goes into a connection's frames.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_connection_settings {
    /// How finely frames are rounded.
    pub precision: bf_precision,
    /// Whether bodies carry their velocities, which Hermite curves need.
    pub velocities: bf_bool,
    /// An event is repeated until it is acknowledged or this many ticks old.
    pub event_ticks: u32,
    /// The client's `BF_FRAME_VERSION`. 0 stands for 1, which clients of every release read.
    pub frame_version: u32,
    /// Zero.
    pub reserved: [u32; 10],
}

/// The precision of `bf_default_frame`, no velocities, and events for 60 ticks.
#[unsafe(no_mangle)]
pub extern "C" fn bf_default_connection_settings() -> bf_connection_settings {
    let Settings { precision, velocities, event_ticks, .. } = Settings::DEFAULT;
    bf_connection_settings {
        precision: precision.into(),
        velocities: velocities.into(),
        event_ticks,
        frame_version: 0,
        reserved: [0; 10],
    }
}

pub(crate) fn needed(room: &bf_room, width: u32, height: u32) -> Result<u64> {
    let mask = Mask::byte_len(narrow(width, "width")?, narrow(height, "height")?);
    let queue = if width == 0 { 0 } else { BF_TILE_QUEUE_BYTES };
    Ok(room.bytes()? + (2 * mask + queue) as u64)
}

/// What it needs beyond that to send kinds.
pub(crate) fn for_kinds(width: u32, height: u32) -> u64 {
    2 * Mask::byte_len(width as u16, height as u16) as u64
}

pub(crate) fn build(
    room: &bf_room,
    [width, height]: [u32; 2],
    has_kinds: bool,
    rest: &mut Rest,
) -> Result<Core> {
    let len = if has_kinds { terrain_bytes_with_kinds } else { terrain_bytes }(
        width as u16,
        height as u16,
    );
    let arrays = room.slices(rest).zip(rest.take(len, 0));
    let (frames, terrain) = arrays.ok_or(BF_ERROR_SHORT_BLOCK)?;
    Ok(Connection::new(frames, terrain))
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

/// Makes a connection. Give the room of the client's playback, and the terrain's size or 0 by 0.
///
/// In a block that is larger by twice `BF_MASK_BYTES`, it also sends rock, sand and water to a client
/// whose `frame_version` is 2 or more.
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
        let least = needed(&room, width, height)?;
        let has_kinds = size as u64 >= least + for_kinds(width, height);
        block::settle((block, size), least, connection, |rest| {
            build(&room, [width, height], has_kinds, rest).map(bf_connection)
        })
    })
}

/// Changes the settings, from the next frame on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_connection_configure(
    connection: *mut bf_connection,
    settings: *const bf_connection_settings,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(connection, |connection| {
            let (given, settings) = (read(settings)?, &mut connection.settings);
            unused(&given.reserved)?;
            settings.precision = given.precision.to_core()?;
            (settings.velocities, settings.event_ticks) =
                (given.velocities != 0, given.event_ticks);
            settings.frame_version = given.frame_version;
            Ok(())
        })
    }
}

/// Says, before the first frame, that the client has this terrain. Only what differs is then sent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_connection_assume_terrain(
    connection: *mut bf_connection,
    terrain: *const bf_mask,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(connection, |connection| Ok(connection.assume_terrain(read(terrain)?.to_core()?)?))
    }
}

/// Counts the tiles that wait to be sent or acknowledged. At 0, the client has the terrain of the
/// last frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_connection_pending_tiles(
    connection: *mut bf_connection,
    count: *mut usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(connection, |connection| Out::required(count)?.give(connection.pending_tiles())) }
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
            connection.body = Some(body_id(id));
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
        with(connection, |connection| {
            let (world, labels) = (World::open(resident(world)?), items(labels, label_count)?);
            let (out, bytes) = (Out::required(sent)?, buffer(bytes, budget)?);
            for label in labels {
                unused(&label.reserved)?;
                if label.data != [0; 8] {
                    return Err(Fault::Range("data"));
                }
                name(label.name)?;
            }
            connection.settings.budget = budget;
            let sent = connection.send_with(&world, time_ms, bytes, |id, body| {
                let label = labels.iter().find(|label| label.body == packed(id));
                body.name = label.and_then(|label| name(label.name).ok()).unwrap_or_default();
                label.is_none_or(|label| label.hidden == 0)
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
            let (world, out) = (resident(world)?, Out::optional(steer)?);
            let steer = connection.accept(items(bytes, length)?)?;
            if let Some(id) = connection.body {
                // A client whose body is gone may still watch.
                let _ = world.open(|world| world.steer(id, steer.vector));
            }
            out.give(steer.into())
        })
    }
}

/// As `bf_connection_receive`, but leaves the steer for you to apply.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_connection_accept(
    connection: *mut bf_connection,
    bytes: *const u8,
    length: usize,
    steer: *mut bf_steer,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(connection, |connection| {
            Out::required(steer)?.give(connection.accept(items(bytes, length)?)?.into())
        })
    }
}

/// Queues an event, which frames repeat until it is acknowledged or too old.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_connection_announce(
    connection: *mut bf_connection,
    event: *const bf_frame_event,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(connection, |connection| Ok(connection.announce(read(event)?.to_core()?)?)) }
}

unsafe fn announce(
    connection: *mut bf_connection,
    world: *mut bf_world,
    command: impl FnOnce() -> Result<Command>,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(connection, |connection| {
            Ok(connection.announce_command(&World::open(resident(world)?), &command()?)?)
        })
    }
}

/// Announces the sparks of a burst that is about to be set off in `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_connection_announce_burst(
    connection: *mut bf_connection,
    world: *mut bf_world,
    burst: *const bf_burst,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { announce(connection, world, || Ok(Command::Burst(read(burst)?.to_core()?))) }
}

/// Announces the sparks of an explosion that is about to be set off in `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_connection_announce_explosion(
    connection: *mut bf_connection,
    world: *mut bf_world,
    explosion: *const bf_explosion,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { announce(connection, world, || Ok(Command::Explode(read(explosion)?.to_core()?))) }
}

/// Announces the sparks of a body that is about to be shattered in `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_connection_announce_shatter(
    connection: *mut bf_connection,
    world: *mut bf_world,
    id: bf_body_id,
    debris: *const bf_debris,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        announce(connection, world, || Ok(Command::Shatter(body_id(id), read(debris)?.to_core()?)))
    }
}
