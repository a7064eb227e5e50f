//! What a client makes of tiles and events.

use bitfall::frame::{Sparks, Tile, TileMap};

use crate::frame::values::{Item, bf_frame_event, bf_tile};
use crate::number::{bf_scalar, bf_vec2, narrow};
use crate::pointer::{Out, bytes_mut, items, read};
use crate::status::{BF_ERROR_UNKNOWN_FORMAT, Result, attempt, bf_status};

fn checked(tiles: &[bf_tile]) -> Result<impl Iterator<Item = Tile>> {
    let tiles = tiles.iter().map(|tile| tile.to_core());
    tiles.clone().try_for_each(|tile| tile.map(drop))?;
    Ok(tiles.flatten())
}

/// Puts tiles into the bytes of a mask. What lies outside it is ignored. If a tile is refused, none
/// is applied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_apply_tiles(
    bytes: *mut u8,
    length: usize,
    width: u32,
    height: u32,
    tiles: *const bf_tile,
    count: usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe {
        let (width, height) = (narrow(width, "width")?, narrow(height, "height")?);
        let mut map = TileMap::new(width, height, bytes_mut(bytes, length)?)?;
        map.apply(checked(items(tiles, count)?)?);
        Ok(())
    })
}

/// As `bf_apply_tiles`, for a copy with rock, sand and water. Give it all the tiles of a frame at
/// once. The bytes are three masks: of what is solid, of sand and water, and of rock.
#[cfg(not(feature = "module"))]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_apply_kind_tiles(
    bytes: *mut u8,
    length: usize,
    width: u32,
    height: u32,
    tiles: *const bf_tile,
    count: usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe {
        let (width, height) = (narrow(width, "width")?, narrow(height, "height")?);
        let mut map = bitfall::frame::KindMap::new(width, height, bytes_mut(bytes, length)?)?;
        map.apply(checked(items(tiles, count)?)?);
        Ok(())
    })
}

/// A burst, as much of it as a client needs to make sparks of its own.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_sparks {
    /// Where they start.
    pub center: bf_vec2,
    /// How many there are.
    pub count: u32,
    /// Their highest speed.
    pub speed: bf_scalar,
    /// Their material in the server's world.
    pub material: u32,
    /// Their tag.
    pub tag: u32,
    /// Zero.
    pub reserved: [u32; 2],
}

/// Reads the sparks of an event. One of another kind gives `BF_ERROR_UNKNOWN_FORMAT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_sparks_from_event(
    event: *const bf_frame_event,
    sparks: *mut bf_sparks,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe {
        let found = Sparks::from_event(&read(event)?.to_core()?).ok_or(BF_ERROR_UNKNOWN_FORMAT)?;
        Out::required(sparks)?.give(bf_sparks {
            center: found.center.into(),
            count: found.count,
            speed: found.speed.raw(),
            material: found.material.into(),
            tag: found.tag.into(),
            reserved: [0; 2],
        })
    })
}
