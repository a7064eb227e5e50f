//! A world's terrain: reading it and changing it.

use super::memory::{Access, Header, MemoryRef, TerrainHome};
use super::{Error, Setup, Terrain, World};
use crate::math::list;
use crate::terrain::kinds::Brush;
use crate::terrain::kinds::tiles::Walk;
use crate::terrain::{Ground, Mask, PixelBox, Region, SURFACE_SPAN, paint_spans};
use crate::value::kind::Kind;

impl Header {
    /// `stored` is the storage's terrain array.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn ground<'a>(&self, stored: &'a [u8]) -> Ground<'a> {
        let Self { width, height, edges, .. } = *self;
        let bytes = match self.terrain {
            TerrainHome::None => None,
            TerrainHome::Writable | TerrainHome::Locked | TerrainHome::Kinds => {
                stored.get(..Mask::byte_len(width, height))
            }
            TerrainHome::ReadOnly(bytes) => Some(bytes),
        };
        let mask = bytes.and_then(|bytes| Mask::new(width, height, bytes)).unwrap_or(Mask::EMPTY);
        Ground { mask, width, height, edges }
    }

    /// Notes a change to terrain with kinds, whose tiles tell where.
    pub(crate) fn count_change(&mut self) {
        self.history.terrain = self.history.terrain.wrapping_add(1);
        self.mark_stale(PixelBox::of_size(self.width, self.height));
    }

    /// Notes that the scratch is behind in these pixels too.
    #[cfg_attr(not(feature = "simd"), allow(unused_variables, reason = "there is no scratch"))]
    pub(crate) fn mark_stale(&mut self, changed: PixelBox) {
        #[cfg(feature = "simd")]
        {
            let (stale, area) = self.stale;
            self.stale = (true, if stale { area.joined(changed) } else { changed });
        }
    }
}

impl<M: Access> World<'_, M> {
    /// Its solid pixels, which include rock and sand. A world with no terrain gives [`Mask::EMPTY`].
    pub fn terrain(&self) -> Mask<'_> {
        self.ground().mask
    }

    /// Areas that cover every pixel changed since its history's count of changes read `seen`.
    pub(crate) fn changed_since(&self, seen: Option<u32>) -> impl Iterator<Item = PixelBox> {
        let MemoryRef { header, kinds, .. } = self.memory.shared();
        let (history, world) = (&header.history, PixelBox::of_size(header.width, header.height));
        let (tiles, mut walk) = (header.tiles(kinds), Walk::default());
        let stamped =
            tiles.zip(seen).filter(|(tiles, seen)| tiles.reach_back(*seen, history.terrain));
        let listed = stamped
            .is_none()
            .then(|| history.changed_since(seen.filter(|_| tiles.is_none()), world));
        listed.into_iter().flatten().chain(core::iter::from_fn(move || {
            let (tiles, seen) = stamped?;
            Some(tiles.next_changed(&mut walk, seen, history.terrain)?.pixels().clipped(world))
        }))
    }

    pub(crate) fn ground(&self) -> Ground<'_> {
        let memory = self.memory.shared();
        memory.header.ground(memory.terrain)
    }
}

impl World<'_> {
    /// Frees the pixels of a region, but for rock. What rested on them falls.
    ///
    /// Fails unless the world has [writable terrain](Terrain), as does [`fill`](World::fill).
    pub fn carve(&mut self, region: Region) -> Result<(), Error> {
        self.paint(&region, Brush::Carve)
    }

    /// Makes the pixels of a region solid. Particles in them escape in the next step.
    pub fn fill(&mut self, region: Region) -> Result<(), Error> {
        self.paint(&region, Brush::Fill(Kind::Solid))
    }

    /// Makes its terrain read-only for good, so that a saved state can keep it in flash. Terrain
    /// with kinds stays as it is.
    pub fn lock_terrain(&mut self) {
        if self.memory.header.terrain == TerrainHome::Writable {
            self.memory.header.terrain = TerrainHome::Locked;
        }
    }

    pub(super) fn is_writable(&self) -> bool {
        matches!(self.memory.header.terrain, TerrainHome::Writable | TerrainHome::Kinds)
    }

    pub(super) fn paint(&mut self, region: &Region, brush: Brush) -> Result<(), Error> {
        if !self.is_writable() {
            return Err(Error::TerrainNotWritable);
        }
        self.repaint(region, brush).into_iter().for_each(|area| self.wake(area));
        Ok(())
    }

    /// Changes writable terrain. Returns where things must be woken, if anything changed.
    pub(super) fn repaint(&mut self, region: &Region, brush: Brush) -> Option<PixelBox> {
        self.paint_pixels(region, brush).map(|changed| self.note_paint(changed))
    }

    /// The first half of that. Returns the bounds of what changed.
    pub(super) fn paint_pixels(&mut self, region: &Region, brush: Brush) -> Option<PixelBox> {
        let (size, solid) = (self.size(), brush == Brush::Fill(Kind::Solid));
        paint_spans(size, region, |span| match self.memory.kinds_code() {
            Some(kinds) => (kinds.paint)(&mut self.memory, span, brush),
            None => span.paint(self.memory.terrain, size.0, solid),
        })
    }

    /// The second half.
    pub(super) fn note_paint(&mut self, changed: PixelBox) -> PixelBox {
        if let Some(kinds) = self.memory.links.kinds {
            (kinds.wake)(&mut self.memory, changed, true);
        }
        self.memory.header.history.note(changed);
        self.memory.header.mark_stale(changed);
        changed.grown(SURFACE_SPAN)
    }

    pub(crate) fn load_terrain(&mut self, setup: &Setup<'_>) {
        let stored = self.memory.terrain.get_mut(..setup.terrain_bytes()).unwrap_or_default();
        let source = match setup.terrain {
            Terrain::Writable(mask) | Terrain::Kinds(mask) => mask.bytes(),
            _ => &[],
        };
        let stride = usize::from(setup.width.div_ceil(8)).max(1);
        let mut rows = source.chunks(stride);
        for row in stored.chunks_mut(stride) {
            match rows.next() {
                Some(from) => list::copy(row, from),
                // Only read, where it can be: fresh pages of a large world then stay unmapped.
                None if !cfg!(small_cpu) && row.iter().fold(0, |any, byte| any | byte) == 0 => {
                    continue;
                }
                None => list::clear(row),
            }
            // Bits past the width are zero, so that equal terrain is equal bytes.
            if let Some(last) = row.last_mut() {
                *last &= 0xff << (setup.width.wrapping_neg() % 8);
            }
        }
    }
}
