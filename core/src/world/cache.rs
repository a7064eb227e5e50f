//! Keeping a world's terrain cache in step with its terrain and segments.

use super::kinds::cache::Covering;
use super::memory::{Header, Memory, TerrainHome};
use super::{World, first};
use crate::geometry::Bounds;
use crate::geometry::segment::{SegmentSlot, Segments};
use crate::math::Scalar;
use crate::terrain::PixelBox;
use crate::terrain::cache::TerrainCache;
use crate::terrain::clearance::{Grid, skyline};
use crate::terrain::kinds::Parts;
use crate::terrain::surfaces::{SurfaceSlot, Surfaces};

/// Fewer particles do not fill a block of vectors, so nothing would read the scratch.
pub(super) const FEWEST_PARTICLES: u32 = crate::math::lanes::BLOCK as u32;

impl World<'_> {
    /// Brings the scratch up to date, if that pays.
    pub(super) fn refresh_cache(&mut self) -> Option<()> {
        let (stale, bounds) = self.memory.header.stale;
        if !stale || self.memory.header.particles < FEWEST_PARTICLES {
            return None;
        }
        let Memory { header, segments, surfaces, clearance, terrain, kinds, .. } = &mut self.memory;
        let grid = Grid::new(header.width, header.height, clearance.len());
        let (world, history) = (PixelBox::of_size(header.width, header.height), &header.history);
        let (segments, surfaces) =
            (Segments(first(segments, header.segments)), Surfaces::new(surfaces));
        // The history tells changes apart, which spares all that lies between two distant ones.
        let (terrain_seen, segments_seen) = history.cached;
        let seen = (segments_seen == history.segments).then_some(terrain_seen);
        let (map, mask) = (clearance.get_mut(..grid.bytes())?, header.ground(terrain).mask);
        let redo = |map: &mut [u8], area| {
            let wiped = grid.refresh(map, mask, area)?;
            segments.near(Bounds::of_pixels(wiped), |_, slot| mark(grid, map, slot, wiped));
            Some(wiped)
        };
        if header.terrain == TerrainHome::Kinds {
            let tiles = Parts::of_mut(kinds, (header.width, header.height)).tiles;
            Covering { tiles, grid, surfaces, world }.follow(map, (seen, history.terrain), redo)?;
        } else {
            for area in history.changed_since(seen, world) {
                let area = area.clipped(bounds).clipped(world);
                surfaces.forget(area, world);
                redo(map, area)?;
            }
        }
        header.mark_cached();
        Some(())
    }

    /// Puts the segment that was just added into the cache, which is then no further behind.
    pub(super) fn cache_segment(&mut self, slot: &SegmentSlot) {
        let Memory { header, clearance, .. } = &mut self.memory;
        let grid = Grid::new(header.width, header.height, clearance.len());
        if let Some(map) = clearance.get_mut(..grid.bytes()) {
            mark(grid, map, slot, PixelBox::of_size(header.width, header.height));
        }
        header.history.cached.1 = header.history.cached.1.wrapping_add(1);
    }
}

/// Marks the cells of an area that a segment touches.
fn mark(grid: Grid, map: &mut [u8], slot: &SegmentSlot, area: PixelBox) {
    let alone = Segments(core::slice::from_ref(slot));
    // One that lies on a pixel's left or top side touches the pixel before that too.
    let reach = slot.segment.bounds().grown(Scalar::from_raw(1)).pixels();
    grid.mark(map, reach.clipped(area), &|pixels| alone.touch(pixels));
}

impl Header {
    /// Notes that the scratch is up to date.
    pub(super) fn mark_cached(&mut self) {
        self.stale.0 = false;
        self.history.cached = (self.history.terrain, self.history.segments);
    }

    /// What the storage's arrays tell of the ground. `None` if they are behind or too short.
    pub(super) fn cache<'a>(
        &self,
        terrain: &[u8],
        kinds: &'a [u8],
        clearance: &'a [u8],
        surfaces: &'a [SurfaceSlot],
    ) -> Option<TerrainCache<'a>> {
        if self.ground(terrain).mask.bytes().is_empty() && self.segments == 0 {
            return Some(TerrainCache::default());
        }
        let grid = Grid::new(self.width, self.height, clearance.len());
        let map = clearance.get(..grid.bytes()).filter(|_| !self.stale.0)?;
        if skyline(map) == 0 {
            return Some(TerrainCache::default());
        }
        let flowing = self.tiles(kinds).filter(|tiles| tiles.any_awake());
        let exact = grid.shift == 0 && self.segments == 0 && flowing.is_none();
        Some(TerrainCache { grid, map, exact, surfaces: Surfaces::new(surfaces), flowing })
    }
}
