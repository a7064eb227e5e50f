//! Rock, sand and water.

use bitfall::Kind;

use super::things::bf_region;
use super::{bf_world, with};
use crate::number::{bf_bool, bf_vec2};
use crate::pointer::{Out, bytes_mut, read};
use crate::status::{BF_ERROR_SHORT_BUFFER, Fault, Result, bf_status};

/// What a pixel of terrain is made of.
pub type bf_kind = u32;
/// Nothing.
pub const BF_KIND_FREE: bf_kind = 0;
/// It stays where it is until it is carved.
pub const BF_KIND_SOLID: bf_kind = 1;
/// Nothing carves it.
pub const BF_KIND_ROCK: bf_kind = 2;
/// It falls, heaps up, and sinks through water.
pub const BF_KIND_SAND: bf_kind = 3;
/// It falls and levels. Things in it are slowed, and bodies may float.
pub const BF_KIND_WATER: bf_kind = 4;

pub(super) fn kind(kind: bf_kind) -> Result<Kind> {
    Kind::ALL.get(kind as usize).copied().ok_or(Fault::Range("kind"))
}

/// Makes the pixels of a region of a kind, whatever they were. Rock, sand and water need
/// `BF_TERRAIN_KINDS`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_fill_with(
    world: *mut bf_world,
    region: *const bf_region,
    of: bf_kind,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.fill_with(read(region)?.to_core()?, kind(of)?)?)) }
}

/// Tells what the pixel at a point is. All is free outside the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_kind_at(
    world: *mut bf_world,
    point: bf_vec2,
    kind: *mut bf_kind,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            Out::required(kind)?.give(world.kinds().at(point.x >> 16, point.y >> 16) as bf_kind)
        })
    }
}

/// Counts the pixels of a kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_count_kind(
    world: *mut bf_world,
    of: bf_kind,
    count: *mut u32,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Out::required(count)?.give(world.kinds().count(kind(of)?))) }
}

/// Writes each pixel's `bf_kind` as a byte, row by row. `length` is at least width times height.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_kinds(
    world: *mut bf_world,
    kinds: *mut u8,
    length: usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            let (width, height) = (usize::from(world.size().0), usize::from(world.size().1));
            let pixels =
                bytes_mut(kinds, length)?.get_mut(..width * height).ok_or(BF_ERROR_SHORT_BUFFER)?;
            pixels.fill(Kind::Free as u8);
            for &kind in Kind::ALL.iter().skip(1) {
                for run in bitfall::draw::kind(world.kinds(), kind) {
                    let first = usize::from(run.y) * width + usize::from(run.x);
                    pixels
                        .get_mut(first..first + usize::from(run.width))
                        .unwrap_or_default()
                        .fill(kind as u8);
                }
            }
            Ok(())
        })
    }
}

/// Tells whether any sand or water may still move.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_is_flowing(
    world: *mut bf_world,
    flowing: *mut bf_bool,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Out::required(flowing)?.give(world.is_flowing().into())) }
}
