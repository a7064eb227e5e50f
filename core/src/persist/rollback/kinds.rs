//! Copying terrain with kinds between a world and its snapshot, tile by tile.

use super::patches::copy;
use crate::WorldRef;
use crate::terrain::kinds::tiles::Walk;
use crate::terrain::kinds::{self, Flow};
use crate::world::first;
use crate::world::memory::Memory;

/// `seen` is the world's count of changes when the two were last equal, if they ever were.
pub(super) fn copy_kinds(
    to: &mut Memory<'_>,
    from: &WorldRef<'_>,
    seen: Option<u32>,
    to_the_world: bool,
) -> Option<()> {
    let (header, size) = (from.memory.header, from.size());
    let (theirs, cells) = (header.tiles(from.memory.kinds)?, from.kinds());
    let world_count = if to_the_world { to.header.history.terrain } else { header.history.terrain };
    to.header.count_change();
    let now = to.header.history.terrain;
    let mut own = Flow::new(to.terrain, to.kinds, size, header.edges, now);
    let seen = seen.filter(|&seen| match to_the_world {
        true => own.tiles.reach_back(seen, world_count),
        false => theirs.reach_back(seen, world_count),
    });
    let Some(seen) = seen else {
        copy(to.terrain, from.terrain().bytes());
        copy(to.kinds, first(from.memory.kinds, kinds::bytes(size.0, size.1) as u32));
        Flow::new(to.terrain, to.kinds, size, header.edges, now).tiles.start_anew(now);
        return Some(());
    };
    let mut walk = Walk::default();
    loop {
        // Stamps are compared with `now`, since this adds to the world's own.
        let tile = match to_the_world {
            true => own.tiles.next_changed(&mut walk, seen, now),
            false => theirs.next_changed(&mut walk, seen, world_count),
        }?;
        let area = tile.pixels();
        (area.top..area.bottom + 1).for_each(|y| own.planes.copy_word(tile.column, y, &cells));
        own.tiles.set(tile, theirs.rounds_left(tile), now);
    }
}
