//! A world's terrain: reading it and changing it.

use super::memory::{Access, Header, TerrainHome};
use super::{Error, Setup, Terrain, World};
use crate::terrain::{Ground, Mask, PixelBox, Region, SURFACE_SPAN, paint};

impl Header {
    /// `stored` is the storage's terrain array.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn ground<'a>(&self, stored: &'a [u8]) -> Ground<'a> {
        let Self { width, height, edges, .. } = *self;
        let bytes = match self.terrain {
            TerrainHome::None => None,
            TerrainHome::Writable | TerrainHome::Locked => {
                stored.get(..Mask::byte_len(width, height))
            }
            TerrainHome::ReadOnly(bytes) => Some(bytes),
        };
        let mask = bytes.and_then(|bytes| Mask::new(width, height, bytes)).unwrap_or(Mask::EMPTY);
        Ground { mask, width, height, edges }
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
    /// Its solid pixels. A world with no terrain gives [`Mask::EMPTY`].
    pub fn terrain(&self) -> Mask<'_> {
        self.ground().mask
    }

    /// Areas that cover every pixel changed since its history's count of changes read `seen`.
    pub(crate) fn changed_since(&self, seen: Option<u32>) -> impl Iterator<Item = PixelBox> {
        let Header { width, height, history, .. } = self.memory.shared().header;
        history.changed_since(seen, PixelBox::of_size(*width, *height))
    }

    pub(crate) fn ground(&self) -> Ground<'_> {
        let memory = self.memory.shared();
        memory.header.ground(memory.terrain)
    }
}

impl World<'_> {
    /// Frees the pixels of a region. What rested on them falls.
    ///
    /// Fails unless the world has [writable terrain](Terrain), as does [`fill`](World::fill).
    pub fn carve(&mut self, region: Region) -> Result<(), Error> {
        self.paint(&region, false)
    }

    /// Makes the pixels of a region solid. Particles in them escape in the next step.
    pub fn fill(&mut self, region: Region) -> Result<(), Error> {
        self.paint(&region, true)
    }

    /// Makes its terrain read-only for good, so that a saved state can keep it in flash.
    pub fn lock_terrain(&mut self) {
        if self.memory.header.terrain == TerrainHome::Writable {
            self.memory.header.terrain = TerrainHome::Locked;
        }
    }

    pub(super) fn paint(&mut self, region: &Region, solid: bool) -> Result<(), Error> {
        if self.memory.header.terrain != TerrainHome::Writable {
            return Err(Error::TerrainNotWritable);
        }
        self.repaint(region, solid).into_iter().for_each(|area| self.wake(area));
        Ok(())
    }

    /// Changes writable terrain. Returns where things must be woken, if anything changed.
    pub(super) fn repaint(&mut self, region: &Region, solid: bool) -> Option<PixelBox> {
        let size = self.size();
        let changed = paint(self.memory.terrain, size, region, solid)?;
        self.memory.header.history.note(changed);
        self.memory.header.mark_stale(changed);
        Some(changed.grown(SURFACE_SPAN))
    }

    pub(crate) fn load_terrain(&mut self, setup: &Setup<'_>) {
        let stored = self.memory.terrain.get_mut(..setup.terrain_bytes()).unwrap_or_default();
        let source = if let Terrain::Writable(mask) = setup.terrain { mask.bytes() } else { &[] };
        let stride = usize::from(setup.width.div_ceil(8)).max(1);
        let mut rows = source.chunks(stride);
        for row in stored.chunks_mut(stride) {
            match rows.next() {
                Some(from) => row.iter_mut().zip(from).for_each(|(to, from)| *to = *from),
                // Only read, where it can be: fresh pages of a large world then stay unmapped.
                None if row.iter().fold(0, |any, byte| any | byte) == 0 => continue,
                None => row.fill(0),
            }
            // Bits past the width are zero, so that equal terrain is equal bytes.
            if let Some(last) = row.last_mut() {
                *last &= 0xff << (setup.width.wrapping_neg() % 8);
            }
        }
    }
}
