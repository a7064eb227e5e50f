//! The trace and the surface of a [`Ground`], found sooner with a clearance map and cached normals.

use core::hint::select_unpredictable;

use super::Ground;
use super::clearance::{Grid, WINDOW, window};
use super::kinds::tiles::{COVERED, Record, Tile, Tiles};
use super::surfaces::Surfaces;
use super::trace::{Crossing, units_to_leave};
use crate::math::{Normal, Vec2};

/// A world's scratch for its terrain, up to date.
#[derive(Clone, Copy, Default)]
pub(crate) struct TerrainCache<'a> {
    pub(crate) grid: Grid,
    /// The clearance map. It is empty if nothing fixed can be hit.
    pub(crate) map: &'a [u8],
    /// Whether the map is a copy of the mask: a cell is a pixel, and no segment marks any.
    pub(crate) exact: bool,
    pub(crate) surfaces: Surfaces<'a>,
    /// The tiles of terrain with kinds, while any is awake.
    pub(crate) flowing: Option<Tiles<&'a [Record]>>,
}

impl TerrainCache<'_> {
    /// As [`Ground::trace`].
    #[inline(always)]
    pub(crate) fn trace(&self, ground: &Ground<'_>, from: Vec2, path: Vec2) -> Option<Crossing> {
        let end = from.plus(path);
        let (x, y, end_x, end_y) = (from.x.floor(), from.y.floor(), end.x.floor(), end.y.floor());
        let (left, top) = (x.min(end_x), y.min(end_y));
        let (across, down) = (x.max(end_x) - left, y.max(end_y) - top);
        if !self.exact || (across | down) >= WINDOW || !ground.contains(end_x, end_y) {
            return ground.trace(from, path);
        }
        let solids = window(self.map, left * self.grid.rows + top, across + WINDOW * down);
        if solids == 0 {
            return None;
        }
        // The same walk, over the window's bits. Its error term is exact, so it keeps to the box
        // with no test, and its only branch is the one that ends it.
        let (step_x, step_y) = (path.x.raw() >> 31 | 1, path.y.raw() >> 31 | 1);
        let (run, rise) = (i64::from(path.x.raw().abs()), i64::from(path.y.raw().abs()));
        let to_face = |coordinate, step| i64::from(2 * units_to_leave(coordinate, step) - 1);
        let mut error = (to_face(from.x, step_x) * rise - to_face(from.y, step_y) * run) >> 17;
        let mut at = x - left + WINDOW * (y - top);
        for _ in 0..across + down {
            let sideways = error < 0;
            at += select_unpredictable(sideways, step_x, WINDOW * step_y);
            error += select_unpredictable(sideways, rise, -run);
            if solids.wrapping_shr(at as u32) & 1 != 0 {
                let (back_x, back_y) =
                    (-step_x * i32::from(sideways), -step_y * i32::from(!sideways));
                let face = Normal { x: back_x as i16, y: back_y as i16 };
                return Some(Crossing { x: left + (at & 7), y: top + (at >> 3), face });
            }
        }
        None
    }

    /// As [`Ground::surface`].
    #[inline(always)]
    pub(crate) fn surface(&self, ground: &Ground<'_>, hit: Crossing) -> Option<Normal> {
        if ground.contains(hit.x, hit.y) {
            let lasts = || self.flowing.is_none_or(|it| !it.has(Tile::of(hit.x, hit.y), COVERED));
            Some(self.surfaces.at(&ground.mask, hit, lasts))
        } else {
            ground.surface(hit)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Random, Scalar};
    use crate::terrain::surfaces::{MIN_SLOTS, SurfaceSlot};
    use crate::terrain::{Edges, Mask, PixelBox, Region, paint};

    #[test]
    fn it_equals_the_ground_through_carving_and_filling() {
        let mut hits = 0;
        for seed in 0..60 {
            let random = &mut Random::new(seed);
            let (width, height) = (1 + random.below(100) as u16, 1 + random.below(100) as u16);
            let (mut bytes, mut map) = ([0; 1300], [0; 10_008]);
            let bytes = &mut bytes[..Mask::byte_len(width, height)];
            let slots = [(); MIN_SLOTS].map(|()| SurfaceSlot::default());
            let (grid, surfaces) = (Grid::new(width, height, map.len()), Surfaces::new(&slots));
            // On a coarse lattice, paths run through exact corners.
            let lattice = -1 << [0, 14, 15][seed as usize % 3];
            let place = |random: &mut Random| {
                let mut within = |side: u16| random.below(u32::from(side) << 16) as i32 & lattice;
                Vec2::in_range(within(width), within(height))
            };
            for change in 0..30 {
                let radius = Scalar::from_int(30 / (change + 1) + 1) * random.share();
                let region = Region::Disc { center: place(random), radius };
                let changed = paint(bytes, (width, height), &region, change % 3 < 2);
                let mask = Mask::new(width, height, bytes).unwrap();
                if let Some(changed) = changed {
                    surfaces.forget(changed, PixelBox::of_size(width, height));
                    grid.refresh(&mut map, mask, changed).unwrap();
                }
                let ground = Ground { mask, width, height, edges: Edges::Wall };
                let cache = TerrainCache { grid, map: &map, exact: true, surfaces, flowing: None };
                for _ in 0..400 {
                    let from = place(random);
                    let [x, y] = [(); 2].map(|()| random.spread(Scalar::from_int(9)).raw());
                    let path = Vec2::in_range(x & lattice, y & lattice);
                    let hit = ground.trace(from, path);
                    assert_eq!(cache.trace(&ground, from, path), hit, "seed {seed}");
                    let from_outside =
                        |hit: &Crossing| ground.is_free(hit.before().0, hit.before().1);
                    if let Some(hit) = hit.filter(from_outside) {
                        assert_eq!(cache.surface(&ground, hit), ground.surface(hit), "seed {seed}");
                        hits += u32::from(ground.contains(hit.x, hit.y));
                    }
                }
            }
        }
        assert!(hits > 20_000, "only {hits} paths met terrain");
    }
}
