//! A cache of the normals at pixel faces, filled as particles hit them.
//!
//! It is scratch: an entry is what the hull would give, so it decides no result. An entry is one
//! word that names its own face, so threads share the cache with no order between them.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::trace::Crossing;
use super::{Mask, PixelBox, SURFACE_SPAN};
use crate::math::Normal;
use crate::math::lanes::prefetch;

/// Room for one normal. All zero is empty.
#[derive(Debug, Default)]
pub struct SurfaceSlot(AtomicU32);

impl Clone for SurfaceSlot {
    fn clone(&self) -> Self {
        Self(self.0.load(Relaxed).into())
    }
}

/// An entry's low bits are the normal, half for each axis. The others are those bits of the face's
/// hash that its pair of slots does not tell.
const NORMAL_BITS: u32 = 12;
const HALF: u32 = NORMAL_BITS / 2;

/// With fewer, an entry could not name its face.
pub(crate) const MIN_SLOTS: usize = 2 << NORMAL_BITS;

/// The most that a world asks for.
pub(crate) const MAX_SLOTS: usize = 1 << 16;

const _: () = assert!(SURFACE_SPAN < 1 << (NORMAL_BITS / 2 - 2), "a normal spans two arms");

/// The slots in use: a power of two, from [`MIN_SLOTS`] up, or none. A face may be in either of a
/// pair, or two that share a slot would keep driving each other out, and out of other cores' caches.
#[derive(Clone, Copy, Default)]
pub(crate) struct Surfaces<'a>(&'a [[SurfaceSlot; 2]]);

impl<'a> Surfaces<'a> {
    pub(crate) fn new(slots: &'a [SurfaceSlot]) -> Self {
        let usable = slots.len().min(MAX_SLOTS).checked_ilog2().map(|bits| 1 << bits);
        let usable = usable.filter(|&len| len >= MIN_SLOTS);
        Self(usable.and_then(|len| slots.get(..len)).unwrap_or_default().as_chunks().0)
    }

    /// The slots of a face of a pixel in the world, and its name there.
    #[inline]
    fn find(&self, Crossing { x, y, face }: Crossing) -> Option<(&[SurfaceSlot; 2], u32)> {
        // -2, -1, 1 or 2, which three bits tell apart.
        let side = (face.x + 2 * face.y) as u32 & 7;
        // An odd factor loses nothing. Eight faces in a row share a cache line.
        let (run, place) = (x as u32 & !7 | (y as u32) << 14 | side << 28, x as u32 & 7);
        let hash = run.wrapping_mul(0x9e37_79b9);
        let index = ((u64::from(hash) * self.0.len() as u64) >> 32) as u32 ^ place;
        Some((self.0.get(index as usize)?, (hash | place) << NORMAL_BITS))
    }

    /// Starts to bring a face's slots into the processor's cache.
    #[inline(always)]
    pub(crate) fn prefetch(&self, hit: Crossing) {
        self.find(hit).into_iter().for_each(|(slots, _)| prefetch(slots.as_ptr()));
    }

    /// As [`Mask::surface`]. A normal that was not known is kept only if it `lasts`.
    #[inline(always)]
    pub(crate) fn at(
        &self,
        mask: &Mask<'_>,
        hit: Crossing,
        lasts: impl FnOnce() -> bool,
    ) -> Normal {
        if let Some(([newer, older], name)) = self.find(hit) {
            let known = (newer.0.load(Relaxed) ^ name).min(older.0.load(Relaxed) ^ name);
            if (1..1 << NORMAL_BITS).contains(&known) {
                let signed = |bits: u32| ((bits << (32 - HALF)) as i32 >> (32 - HALF)) as i16;
                return Normal { x: signed(known), y: signed(known >> HALF) };
            }
        }
        self.learn(mask, hit, lasts())
    }

    #[cold]
    #[inline(never)]
    fn learn(&self, mask: &Mask<'_>, hit: Crossing, lasts: bool) -> Normal {
        let (normal, bits) = (mask.surface(hit), |part: i16| part as u32 % (1 << HALF));
        if let Some(([newer, older], name)) = self.find(hit).filter(|_| lasts) {
            older.0.store(newer.0.load(Relaxed), Relaxed);
            newer.0.store(name | bits(normal.y) << HALF | bits(normal.x), Relaxed);
        }
        normal
    }

    /// Drops each normal that the pixels in `changed` may have shaped.
    pub(crate) fn forget(&self, changed: PixelBox, world: PixelBox) {
        let PixelBox { left, top, right, bottom } = changed.grown(SURFACE_SPAN).clipped(world);
        let faces = [(-1, 0), (1, 0), (0, -1), (0, 1)].map(|(x, y)| Normal { x, y });
        let pixels = (right + 1 - left).max(0) * (bottom + 1 - top).max(0);
        let clear = |pair: &[SurfaceSlot; 2]| pair.iter().for_each(|slot| slot.0.store(0, Relaxed));
        if changed == world || pixels as usize >= self.0.len() / faces.len() {
            return self.0.iter().for_each(clear);
        }
        for (x, y) in (top..bottom + 1).flat_map(|y| (left..right + 1).map(move |x| (x, y))) {
            for (pair, _) in faces.iter().filter_map(|&face| self.find(Crossing { x, y, face })) {
                clear(pair);
            }
        }
    }
}
