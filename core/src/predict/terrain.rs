//! The terrain of a client's world, which follows the server's.

use crate::client::frame::{TILE_SIDE, Tile, squares};
use crate::{Error, Kind, Region, Vec2, World};

/// Puts all the tiles of a frame into the terrain of a client's world, which must be writable.
///
/// Terrain [with kinds](crate::Terrain::Kinds) gets the server's rock, sand and water. From then on
/// only tiles move them, also in a state that is saved from it.
pub fn apply_tiles(
    world: &mut World<'_>,
    tiles: impl IntoIterator<Item = Tile>,
) -> Result<(), Error> {
    let ((width, height), has_kinds) = (world.size(), world.has_kinds());
    world.memory.header.is_replica = has_kinds;
    for (tile, [solid, loose, rock]) in squares(tiles) {
        let [left, top] = [tile.x, tile.y].map(|at| i32::from(at) * TILE_SIDE as i32);
        let across = (i32::from(width) - left).min(TILE_SIDE as i32);
        let rows = solid.into_iter().zip(loose).zip(rock);
        for (y, ((solid, loose), rock)) in (top..height.into()).zip(rows) {
            let planes = if has_kinds { [solid, loose, rock] } else { [solid, 0, 0] };
            let wanted = |x: i32| Kind::of(planes.map(|bits| bits >> x & 1 != 0));
            let mut start = 0;
            while start < across {
                let (kind, old) = (wanted(start), world.kinds());
                let is_wrong = |x: &i32| wanted(*x) == kind && old.at(left + x, y) != kind;
                let len = (start..across).take_while(is_wrong).count() as i32;
                if len > 0 {
                    let origin = Vec2::from_int(left + start, y);
                    world.fill_with(Region::Rect { origin, size: Vec2::from_int(len, 1) }, kind)?;
                }
                start += len.max(1);
            }
        }
    }
    Ok(())
}
