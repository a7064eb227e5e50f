//! A rectangle of pixels in one word, so that one addition compares all four sides of two.

use crate::geometry::{Bounds, SLOP};
use crate::math::Vec2;
use crate::terrain::PixelBox;

/// Pixels are clamped to this far outside the largest world, so that they fit 15 bits.
const BORDER: i32 = 8191;
const LAST: i32 = 0x7fff;

/// The top bit of each 16-bit lane.
const TOPS: u64 = 0x8000_8000_8000_8000;

/// Times a number, that number in both lanes of a pair. A pair holds x below y.
pub(super) const BOTH: u32 = 0x1_0001;

/// Four lanes: left and top from the border on, then right and bottom counted down from [`LAST`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Area(pub(super) u64);

impl Area {
    /// No area meets it or lies within it.
    pub(crate) const NOWHERE: Self = Self(TOPS);

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn new(PixelBox { left, top, right, bottom }: PixelBox) -> Self {
        let [left, top, right, bottom] = [left, top, right, bottom]
            .map(|side| (side.clamp(-BORDER, LAST - BORDER) + BORDER) as u32);
        Self::between(left | top << 16, right | bottom << 16)
    }

    /// From one corner to the other, each a pair.
    #[inline(always)]
    pub(super) fn between(low: u32, high: u32) -> Self {
        Self(u64::from(low) | u64::from(high ^ (LAST as u32 * BOTH)) << 32)
    }

    /// All that a body of this `half` size could touch on its way from one place to another.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(crate) fn swept(from: Vec2, to: Vec2, half: Vec2) -> Self {
        let Bounds { min, max } = Bounds::between(from, to);
        let (min, max) = (min.plus(-half), max.plus(half));
        // A body is within reach of a free side, so only a giant can reach the border.
        if half.x.raw() | half.y.raw() >= 1024 << 16 {
            core::hint::cold_path();
            return Self::new(Bounds { min, max }.swept(Vec2::ZERO).pixels());
        }
        let pair = |corner: Vec2, slop: i32| {
            let [x, y] =
                [corner.x, corner.y].map(|part| (part.raw() + slop + (BORDER << 16)) as u32);
            x >> 16 | y & !0xffff
        };
        Self::between(pair(min, -SLOP), pair(max, SLOP))
    }

    /// Its two corners, each a pair.
    #[inline(always)]
    pub(super) fn corners(self) -> (u32, u32) {
        (self.0 as u32, (self.0 >> 32) as u32 ^ (LAST as u32 * BOTH))
    }

    #[inline]
    pub(crate) fn pixels(self) -> PixelBox {
        let ((low, high), side) = (self.corners(), |lane: u32| i32::from(lane as u16) - BORDER);
        PixelBox {
            left: side(low),
            top: side(low >> 16),
            right: side(high),
            bottom: side(high >> 16),
        }
    }

    /// Around both. Either may be [`NOWHERE`](Self::NOWHERE).
    pub(super) fn joined(self, other: Self) -> Self {
        let lane = |at: u32| (self.0 & 0xffff << at).min(other.0 & 0xffff << at);
        Self(lane(0) | lane(16) | lane(32) | lane(48))
    }

    #[inline(always)]
    pub(crate) fn is_within(self, other: Self) -> bool {
        self.0.wrapping_sub(other.0) & TOPS == 0
    }

    /// Whether they share a pixel. Only `other` may be [`NOWHERE`](Self::NOWHERE).
    #[inline(always)]
    pub(crate) fn meets(self, other: Self) -> bool {
        // A lane's sum passes `LAST` where one area starts after the other has ended.
        other.0.wrapping_add(self.0.rotate_left(32)) & TOPS == 0
    }

    /// A bit for each of `others` that it meets, the first lowest. They are at most 32.
    #[inline(always)]
    pub(super) fn sift_one_by_one(self, others: &[u64]) -> u32 {
        others.iter().rev().fold(0, |hits, &other| hits << 1 | u32::from(self.meets(Self(other))))
    }

    /// The same, for a multiple of 4.
    #[inline(always)]
    pub(super) fn sift<const N: usize>(self, others: &[u64; N]) -> u32 {
        #[cfg(not(all(feature = "simd", target_endian = "little")))]
        return self.sift_one_by_one(others);
        #[cfg(all(feature = "simd", target_endian = "little"))]
        {
            use fearless_simd::prelude::*;
            use fearless_simd::{Level, dispatch, i16x8, u32x4, u64x2};
            // The narrowest vectors, which need no choice at run time.
            dispatch!(Level::baseline(), simd => {
                let own = u64x2::splat(simd, self.0.rotate_left(32));
                let mut hits = 0;
                for &[a, b, c, d] in others.as_chunks().0.iter().rev() {
                    let first: i16x8<_> = (u64x2::simd_from(simd, [a, b]) + own).bitcast();
                    let second: i16x8<_> = (u64x2::simd_from(simd, [c, d]) + own).bitcast();
                    let signs: u32x4<_> = simd.saturating_narrow_i16x8(first, second).bitcast();
                    hits = hits << 4 | (signs & 0x8080_8080).simd_eq(0).to_bitmask() as u32;
                }
                hits
            })
        }
    }
}
