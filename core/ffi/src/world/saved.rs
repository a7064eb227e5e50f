//! Digests, saved states and recordings.

use core::ffi::c_void;

use bitfall::record::{self, Player};
use bitfall::state::{self, Kind, SliceSource};
use bitfall::{Setup, World, WorldRef};

use super::limits::{bf_limit, listed};
use super::setup::bf_setup;
use super::{bf_world, with};
use crate::block::{self, Resident};
use crate::number::bf_bool;
use crate::pointer::{Out, buffer, items};
use crate::status::{BF_ERROR_SHORT_BUFFER, Result, attempt, bf_status};

/// The size of a player's block.
pub const BF_PLAYER_BYTES: usize = 256;

const _: () = assert!(block::head_bytes::<bf_player>() <= BF_PLAYER_BYTES);

/// A place in a recording.
pub struct bf_player(pub(super) Player<SliceSource<'static>>);

impl Resident for bf_player {
    const KIND: u8 = 2;
}

/// Gives a hash of all that decides a world's future, which is the same on every machine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_digest(world: *mut bf_world, digest: *mut u64) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Out::required(digest)?.give(world.digest())) }
}

/// Gives the length of a world's saved state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_saved_length(
    world: *mut bf_world,
    length: *mut usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Out::required(length)?.give(world.saved_len())) }
}

/// Saves a world into the front of `bytes`, and gives the length. A short buffer is left as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_save(
    world: *mut bf_world,
    bytes: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| save(world.to_ref(), bytes, capacity, length)) }
}

pub(super) unsafe fn save(
    world: WorldRef<'_>,
    bytes: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> Result {
    let needed = world.saved_len();
    if needed > capacity {
        return Err(BF_ERROR_SHORT_BUFFER.into());
    }
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { Out::required(length)?.give(world.save(buffer(bytes, needed)?)?.len()) }
}

/// Replaces a world by a saved one. Bytes after the end of the state are ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_restore(
    world: *mut bf_world,
    bytes: *const u8,
    length: usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        block::with(world, |world| {
            Ok(World::open(world.replaced()?).restore(items(bytes, length)?)?)
        })
    }
}

/// As `bf_world_restore`, but read-only terrain stays in `bytes`, which must outlast the world
/// unchanged. See also `bf_snapshot_init`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_restore_in_place(
    world: *mut bf_world,
    bytes: *const u8,
    length: usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        block::with(world, |world| {
            Ok(World::open(world.replaced()?).restore_in_place(items(bytes, length)?)?)
        })
    }
}

/// Checks a saved state or a recording, and gives the set-up of a world with room for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_inspect(
    bytes: *const u8,
    length: usize,
    setup: *mut bf_setup,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe {
        let needed = inspect(items(bytes, length)?)?;
        Out::required(setup)?.give(bf_setup::of(&needed))
    })
}

/// As `bf_inspect`, but gives every limit, for `bf_world_init_with`: those of stores that your
/// header lacks too. `count` is how many there are, even if `capacity` is refused as too short.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_inspect_limits(
    bytes: *const u8,
    length: usize,
    limits: *mut bf_limit,
    capacity: usize,
    count: *mut usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe {
        let (out, list) =
            (Out::array(limits, capacity)?, listed(inspect(items(bytes, length)?)?.limits));
        Out::required(count)?.give(list.clone().count())?;
        if list.clone().count() > capacity {
            return Err(BF_ERROR_SHORT_BUFFER.into());
        }
        out.fill(list);
        Ok(())
    })
}

fn inspect(bytes: &[u8]) -> Result<Setup<'_>> {
    Ok(match Kind::of(bytes) {
        Some(Kind::Recording) => record::inspect(bytes)?.start.setup,
        _ => state::inspect(bytes)?.setup,
    })
}

/// Replaces a world by a recording's starting state, and makes a player in a block of
/// `BF_PLAYER_BYTES`. The recording must outlast the player unchanged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_player_start(
    world: *mut bf_world,
    recording: *const u8,
    length: usize,
    block: *mut c_void,
    size: usize,
    player: *mut *mut bf_player,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        block::with(world, |world| {
            let mut world = World::open(world.replaced()?);
            let source = SliceSource::new(items(recording, length)?);
            block::settle((block, size), BF_PLAYER_BYTES as u64, player, |_| {
                Ok(bf_player(Player::start(source, &mut world)?))
            })
        })
    }
}

/// Plays one tick of a recording, and checks its digest. `more` is 0 once the end is reached.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_player_advance(
    player: *mut bf_player,
    world: *mut bf_world,
    more: *mut bf_bool,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        block::with(player, |player| {
            let mut world = World::open(block::resident(world)?.replaced()?);
            Out::required(more)?.give(player.0.advance(&mut world)?.into())
        })
    }
}
