//! Moments of a world, to go back to.

use core::ffi::c_void;
use core::ptr;

use bitfall::rollback::Snapshot;
use bitfall::storage::Code;
use bitfall::{Setup, Terrain, World};

use super::open::Journal;
use super::saved::save;
use super::{BF_WORLD_BASE_BYTES, PADDING, Room, bf_world};
use crate::block::{self, Resident, resident, with};
use crate::number::to_size;
use crate::pointer::{Out, overlap};
use crate::status::{BF_ERROR_SHORT_BLOCK, Fault, attempt, bf_status};

const _: () = assert!(block::head_bytes::<bf_snapshot>() + PADDING <= BF_WORLD_BASE_BYTES);

/// One moment of one world. Taking and restoring copy only what is alive or has changed.
pub struct bf_snapshot(Snapshot<bf_world>, Journal);

impl Resident for bf_snapshot {
    const KIND: u8 = 8;
}

/// The world's own room, and room for its terrain even if that is read-only.
fn full_room(world: &bf_world) -> Room {
    let held = World::read(world);
    if held.terrain().bytes().len() <= world.room.0.terrain_bytes() {
        return world.room;
    }
    let (width, height) = held.size();
    Room(Setup::new(width, height, world.room.0.limits).with_terrain(Terrain::Blank))
}

/// Gives the size of a snapshot's block: the world's `BF_WORLD_BYTES`, with the bytes of its terrain
/// even if that is read-only.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_snapshot_bytes(world: *mut bf_world, bytes: *mut usize) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Out::required(bytes)?.give(to_size(full_room(world).bytes())?)) }
}

/// Makes a snapshot of `world` as it is. It keeps a copy of read-only terrain, and needs nothing
/// outside its block.
///
/// To save memory, the block may leave out the bytes of read-only terrain. Whenever a snapshot has
/// no room for a mask it points to it, and then the mask must outlast, unchanged, both the snapshot
/// and every world that is restored from it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_snapshot_init(
    block: *mut c_void,
    size: usize,
    world: *mut bf_world,
    snapshot: *mut *mut bf_snapshot,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe {
        let own = ptr::slice_from_raw_parts(block.cast(), size);
        if overlap(own, ptr::slice_from_raw_parts(world.cast(), 1)) {
            return Err(Fault::Overlap("the world"));
        }
        let world = resident(world)?;
        let fits = |room: &Room| room.bytes() <= size as u64;
        let room = Some(full_room(world)).filter(fits).unwrap_or(world.room);
        block::settle((block, size), room.bytes(), snapshot, |rest| {
            let mut storage = room.take(rest).ok_or(BF_ERROR_SHORT_BLOCK)?;
            // It may come to hold any world that it has room for.
            storage.arrays.code = world.arrays.code.or(const { super::solids(Code::UPRIGHT) });
            let mut snapshot = Snapshot::new(storage);
            snapshot.take_detached(&World::read(world))?;
            Ok(bf_snapshot(snapshot, world.journal.kept()))
        })
    })
}

/// Makes a snapshot a copy of `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_snapshot_take(
    snapshot: *mut bf_snapshot,
    world: *mut bf_world,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(snapshot, |snapshot| {
            let world = resident(world)?;
            snapshot.0.take_detached(&World::read(world))?;
            snapshot.1 = world.journal.kept();
            Ok(())
        })
    }
}

/// Makes `world` what it was, its last step's events included. A copy of read-only terrain needs
/// a world whose own mask has the same pixels, or that has room for terrain.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_snapshot_restore(
    snapshot: *mut bf_snapshot,
    world: *mut bf_world,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(snapshot, |snapshot| {
            let world = resident(world)?;
            snapshot.0.restore_detached(&mut World::open(world.replaced()?))?;
            world.journal = snapshot.1.clone();
            Ok(())
        })
    }
}

/// Makes the next take or restore copy everything. Call it after making a new world in the block
/// of the old one, which a snapshot cannot tell apart.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_snapshot_forget(snapshot: *mut bf_snapshot) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(snapshot, |snapshot| {
            snapshot.0.forget();
            Ok(())
        })
    }
}

/// As `bf_world_digest`, of the world as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_snapshot_digest(
    snapshot: *mut bf_snapshot,
    digest: *mut u64,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(snapshot, |snapshot| Out::required(digest)?.give(snapshot.0.world().digest())) }
}

/// As `bf_world_saved_length`, of the world as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_snapshot_saved_length(
    snapshot: *mut bf_snapshot,
    length: *mut usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(snapshot, |snapshot| Out::required(length)?.give(snapshot.0.world().saved_len()))
    }
}

/// As `bf_world_save`, of the world as it was: for a peer who joins, say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_snapshot_save(
    snapshot: *mut bf_snapshot,
    bytes: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(snapshot, |snapshot| save(snapshot.0.world(), bytes, capacity, length)) }
}
