//! Where a world's ground last changed, for those who keep a copy of it.

use crate::terrain::PixelBox;

/// How many changes are told apart: a power of two. Whoever is further behind compares everything.
const KEPT: u32 = if cfg!(target_os = "none") { 1 } else { 16 };

/// The latest changes to terrain. It decides no result, and outlives a restore.
#[derive(Clone, Debug)]
pub(crate) struct History {
    /// Counts changes to terrain, and wraps.
    pub(crate) terrain: u32,
    /// Counts changes to segments, and wraps.
    pub(crate) segments: u32,
    /// Those two counts when the scratch was last up to date.
    #[cfg(feature = "simd")]
    pub(crate) cached: (u32, u32),
    /// Whether the storage has ever held a world.
    #[cfg(feature = "simd")]
    used: bool,
    /// Left, top, right and bottom of change `n`, at `n % KEPT`.
    areas: [[i16; 4]; KEPT as usize],
}

impl History {
    pub(crate) const EMPTY: Self = Self {
        terrain: 0,
        segments: 0,
        #[cfg(feature = "simd")]
        cached: (0, 0),
        #[cfg(feature = "simd")]
        used: false,
        areas: [[0; 4]; KEPT as usize],
    };

    /// Whether the storage's arrays are known to be as they started out.
    pub(crate) const fn is_new(&self) -> bool {
        #[cfg(feature = "simd")]
        return !self.used;
        #[cfg(not(feature = "simd"))]
        false
    }

    /// Notes a change to pixels that lie in the world.
    pub(crate) fn note(&mut self, area: PixelBox) {
        debug_assert!(
            0 <= area.left && area.left <= area.right && 0 <= area.top && area.top <= area.bottom
        );
        self.terrain = self.terrain.wrapping_add(1);
        if let Some(place) = self.areas.get_mut((self.terrain % KEPT) as usize) {
            *place = [area.left, area.top, area.right, area.bottom].map(|side| side as i16);
        }
    }

    /// Areas that cover every pixel changed since [`terrain`](Self::terrain) read `seen`.
    pub(crate) fn changed_since(
        &self,
        seen: Option<u32>,
        world: PixelBox,
    ) -> impl Iterator<Item = PixelBox> {
        let behind = seen.map(|seen| self.terrain.wrapping_sub(seen)).filter(|&n| n <= KEPT);
        let known = (0..behind.unwrap_or(0)).filter_map(|age| {
            let area = self.areas.get((self.terrain.wrapping_sub(age) % KEPT) as usize)?;
            let [left, top, right, bottom] = area.map(i32::from);
            Some(PixelBox { left, top, right, bottom })
        });
        known.chain(behind.is_none().then_some(world))
    }

    /// Follows on from the counts of an erased world, so that everything reads as changed.
    pub(crate) fn follow(&mut self, terrain: u32, segments: u32) {
        (self.terrain, self.segments) = (terrain.wrapping_add(KEPT + 1), segments.wrapping_add(1));
        #[cfg(feature = "simd")]
        {
            (self.cached, self.used) = ((terrain, segments), true);
        }
    }
}
