//! A rectangle of pixels in one word, so that one addition compares all four sides of two.

use crate::terrain::PixelBox;

/// Pixels are clamped to this far outside the largest world, so that they fit 15 bits.
const BORDER: i32 = 8191;
const LAST: i32 = 0x7fff;

/// The top bit of each 16-bit lane.
const TOPS: u64 = 0x8000_8000_8000_8000;

/// Left and top, then right and bottom counted down from [`LAST`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Area(u64);

impl Area {
    /// Fills unused storage.
    pub(super) const ZERO: Self = Self(0);
    /// No area meets it.
    pub(super) const NOWHERE: Self = Self(TOPS);

    #[inline(always)]
    pub(super) fn new(PixelBox { left, top, right, bottom }: PixelBox) -> Self {
        let lanes = [left + BORDER, top + BORDER, LAST - BORDER - right, LAST - BORDER - bottom];
        let pack = |[a, b, c, d]: [i32; 4]| {
            Self(u64::from((a | b << 16) as u32) | ((c | d << 16) as u64) << 32)
        };
        match (lanes[0] | lanes[1] | lanes[2] | lanes[3]) & !LAST {
            0 => pack(lanes),
            _ => pack(clamped(lanes)),
        }
    }

    #[inline(always)]
    pub(super) fn pixels(self) -> PixelBox {
        let lane = |index: u32| i32::from((self.0 >> (16 * index)) as u16);
        PixelBox {
            left: lane(0) - BORDER,
            top: lane(1) - BORDER,
            right: LAST - BORDER - lane(2),
            bottom: LAST - BORDER - lane(3),
        }
    }

    /// Whether they share a pixel. Only `other` may be [`NOWHERE`](Self::NOWHERE).
    #[inline(always)]
    pub(super) fn meets(self, other: Self) -> bool {
        // A lane's sum passes `LAST` where one area starts after the other has ended.
        other.0.wrapping_add(self.0.rotate_left(32)) & TOPS == 0
    }
}

#[cold]
fn clamped(lanes: [i32; 4]) -> [i32; 4] {
    lanes.map(|lane| lane.clamp(0, LAST))
}
