//! Keeping the terrain cache in step with sand that moves.
//!
//! A tile that wakes is *covered*: the clearance map has all of it as solid, and none of its normals
//! is kept. So it costs the cache nothing more until it sleeps again.

use crate::terrain::clearance::Grid;
use crate::terrain::kinds::tiles::{COVERED, Record, Tile, Tiles, Walk};
use crate::terrain::surfaces::Surfaces;
use crate::terrain::{PixelBox, SURFACE_SPAN};

/// What a refresh works on.
pub(in crate::world) struct Covering<'a> {
    pub(in crate::world) tiles: Tiles<&'a mut [Record]>,
    pub(in crate::world) grid: Grid,
    pub(in crate::world) surfaces: Surfaces<'a>,
    pub(in crate::world) world: PixelBox,
}

impl Covering<'_> {
    /// Follows the changes since the count read `seen`. `redo` makes the map of an area anew, and
    /// returns all that it wiped.
    pub(in crate::world) fn follow(
        &mut self,
        map: &mut [u8],
        (seen, now): (Option<u32>, u32),
        redo: impl Fn(&mut [u8], PixelBox) -> Option<PixelBox>,
    ) -> Option<()> {
        let Some(seen) = seen.filter(|&seen| self.tiles.reach_back(seen, now)) else {
            self.surfaces.forget(self.world, self.world);
            redo(map, self.world)?;
            for tile in self.tiles.within(self.world) {
                self.tiles.set_flags(tile, COVERED, self.tiles.rounds_left(tile) > 0);
            }
            return self.cover(map, self.world);
        };
        let mut walk = Walk::default();
        while let Some(tile) = self.tiles.next_changed(&mut walk, seen, now) {
            let (is_awake, was_covered) =
                (self.tiles.rounds_left(tile) > 0, self.tiles.has(tile, COVERED));
            if is_awake && was_covered {
                continue;
            }
            if !was_covered {
                // Whatever changes is stamped together with all that it shapes.
                self.surfaces.forget(tile.pixels().grown(-SURFACE_SPAN), self.world);
            }
            self.tiles.set_flags(tile, COVERED, is_awake);
            let area = tile.pixels().clipped(self.world);
            let wiped = if is_awake { area } else { redo(map, area)? };
            self.cover(map, wiped)?;
        }
        Some(())
    }

    /// Marks the covered tiles that reach into an area.
    fn cover(&self, map: &mut [u8], area: PixelBox) -> Option<()> {
        let is_covered = |tile: &Tile| self.tiles.has(*tile, COVERED);
        self.tiles
            .within(area)
            .filter(is_covered)
            .try_for_each(|it| self.grid.cover(map, it.pixels()))
    }
}
