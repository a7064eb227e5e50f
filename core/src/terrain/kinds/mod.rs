//! Terrain with kinds: two more bit planes beside the solid one, and how sand and water move in them.
//!
//! | Solid | Loose | Unmarked | Marked |
//! |---|---|---|---|
//! | 0 | 0 | free | free, but closed until the next round |
//! | 0 | 1 | still water | falling water |
//! | 1 | 0 | solid | rock |
//! | 1 | 1 | still sand | falling sand |

mod displace;
mod down;
mod fall;
mod flow;
mod level;
mod paint;
mod planes;
mod ranking;
mod slide;
#[cfg(feature = "std")]
pub(crate) mod strip;
pub(crate) mod tiles;

pub(crate) use down::{Down, Step};
pub(crate) use flow::{Barriers, Flow, Pass};
pub(crate) use paint::Brush;
pub(crate) use planes::{WORD, span, take_first};

use super::{Mask, PixelBox};
use crate::math::Scalar;
use crate::value::kind::Kind;
use tiles::{Record, Tiles};

/// How far a grain looks for a place to slide to, in pixels.
pub(crate) const REACH: i32 = 10;

/// The kind of each pixel of a world, as [`World::kinds`](crate::World::kinds) lends it.
#[derive(Clone, Copy, Debug)]
pub struct Kinds<'a> {
    pub(crate) solid: Mask<'a>,
    /// These two are empty in terrain without kinds.
    pub(crate) loose: Mask<'a>,
    pub(crate) mark: Mask<'a>,
}

impl<'a> Kinds<'a> {
    /// Of terrain with kinds, and the storage's array of them.
    #[inline]
    pub(crate) fn new(solid: Mask<'a>, array: &'a [u8]) -> Self {
        let Parts { loose, mark, .. } = Parts::of(array, (solid.width(), solid.height()));
        let plane = |bytes| Mask::new(solid.width(), solid.height(), bytes).unwrap_or(Mask::EMPTY);
        Self { solid, loose: plane(loose), mark: plane(mark) }
    }

    /// What pixel (x, y) is. All is free outside the world.
    #[inline]
    pub fn at(&self, x: i32, y: i32) -> Kind {
        Kind::of([self.solid.is_solid(x, y), self.loose.is_solid(x, y), self.mark.is_solid(x, y)])
    }

    /// How many pixels are of a kind. A world with no terrain has none, not even free ones.
    pub fn count(&self, kind: Kind) -> u32 {
        let (stride, last) = (self.solid.stride(), 0xff << (self.solid.width().wrapping_neg() % 8));
        let in_row = |y| {
            let inside = |x| if x + 1 == stride { last } else { 0xff };
            (0..stride)
                .map(|x| (self.byte(kind, y * stride + x) & inside(x)).count_ones())
                .sum::<u32>()
        };
        (0..usize::from(self.solid.height())).map(in_row).sum()
    }

    /// The first pixel of a row in the world, from `x` on, that is or is not of a kind.
    pub(crate) fn first(&self, kind: Kind, is: bool, mut x: i32, y: i32) -> Option<i32> {
        let width = i32::from(self.solid.width());
        while x < width {
            let byte = self.byte(kind, y as usize * self.solid.stride() + x as usize / 8);
            let rest = (if is { byte } else { !byte }) << (x % 8);
            if rest != 0 {
                return Some(x + rest.leading_zeros() as i32).filter(|&x| x < width);
            }
            x = (x | 7) + 1;
        }
        None
    }

    /// A bit for each of the pixels in one byte of the planes that is of a kind.
    #[inline]
    pub(crate) fn byte(&self, kind: Kind, index: usize) -> u8 {
        let byte = |plane: Mask<'_>| plane.bytes().get(index).copied().unwrap_or(0);
        let (solid, loose, mark) = (byte(self.solid), byte(self.loose), byte(self.mark));
        match kind {
            Kind::Free => !solid & !loose,
            Kind::Solid => solid & !loose & !mark,
            Kind::Rock => solid & !loose & mark,
            Kind::Sand => solid & loose,
            Kind::Water => !solid & loose,
        }
    }

    /// The still water in each byte of a row that holds any of the pixels from `left` to `right`,
    /// with the column of the byte's first.
    #[inline]
    fn still_water(&self, y: i32, left: i32, right: i32) -> impl Iterator<Item = (i32, u8)> {
        let all = PixelBox::of_size(self.solid.width(), self.solid.height());
        let last = if all.contains(0, y) { right.min(all.right) >> 3 } else { -1 };
        (left.max(0) >> 3..last + 1).map(move |x| {
            let index = y as usize * self.solid.stride() + x as usize;
            let falling = self.mark.bytes().get(index).copied().unwrap_or(0);
            (8 * x, self.byte(Kind::Water, index) & !falling)
        })
    }

    /// False only if no still water is in an area.
    pub(crate) fn has_water(&self, PixelBox { left, top, right, bottom }: PixelBox) -> bool {
        (top..bottom + 1).any(|y| self.still_water(y, left, right).any(|(_, bits)| bits != 0))
    }

    /// Shows `visit` the ends of each stretch of still water along a row, between two raw places.
    #[inline]
    pub(crate) fn water_runs(&self, y: i32, from: i32, to: i32, mut visit: impl FnMut(i32, i32)) {
        for (mut x, mut bits) in self.still_water(y, from >> 16, to >> 16) {
            while bits != 0 {
                let dry = bits.leading_zeros();
                let passed = dry + (bits << dry).leading_ones();
                let [start, end] =
                    [dry, passed].map(|it| ((x + it as i32) << 16).max(from).min(to));
                visit(start, end);
                (x, bits) = (x + passed as i32, bits.unbounded_shl(passed));
            }
        }
    }

    /// The raw length of still water along a row, between two places.
    pub(crate) fn water_along(&self, y: i32, from: Scalar, to: Scalar) -> u32 {
        // Of a byte, up to a place.
        let before = |(x, bits): (i32, u8), end: Scalar| {
            let length = (end.raw() - (x << 16)).clamp(0, 8 << 16) as u32;
            let passed = u32::from(bits) << (length >> 16);
            ((passed >> 8).count_ones() << 16) + (passed >> 7 & 1) * (length & 0xffff)
        };
        self.still_water(y, from.floor(), to.floor())
            .map(|it| before(it, to) - before(it, from))
            .sum()
    }
}

/// The parts of the array that terrain with kinds needs beside its solid plane. All zero is terrain
/// in which all that is solid is plain.
pub(crate) struct Parts<Bytes, Records> {
    pub(crate) loose: Bytes,
    pub(crate) mark: Bytes,
    pub(crate) tiles: Tiles<Records>,
    /// For the search through water.
    pub(crate) scratch: Bytes,
}

/// The length of that array.
pub(crate) const fn bytes(width: u16, height: u16) -> usize {
    2 * Mask::byte_len(width, height)
        + tiles::records(width, height) * size_of::<Record>()
        + level::scratch_bytes(width, height)
}

/// Where in that array the byte of this index among those that are saved is: both planes, and then
/// the rounds left to each tile.
pub(crate) fn saved_byte((width, height): (u16, u16), index: u32) -> usize {
    let planes = 2 * Mask::byte_len(width, height);
    let record = |tile| planes + (tiles::summaries(height) + tile) * size_of::<Record>();
    (index as usize).checked_sub(planes).map_or(index as usize, record)
}

impl<'a> Parts<&'a [u8], &'a [Record]> {
    /// `array` has room for a world of this size.
    pub(crate) fn of(mut array: &'a [u8], (width, height): (u16, u16)) -> Self {
        let mut take = |len| array.split_off(..len).unwrap_or_default();
        let (loose, mark) =
            (take(Mask::byte_len(width, height)), take(Mask::byte_len(width, height)));
        let mut take = |count| take(count * size_of::<Record>()).as_chunks().0;
        let records = [take(tiles::summaries(height)), take(tiles::count(width, height) as usize)];
        Self { loose, mark, tiles: Tiles::new(records, width, height), scratch: &[] }
    }
}

impl<'a> Parts<&'a mut [u8], &'a mut [Record]> {
    /// As [`of`](Parts::of).
    #[inline(never)]
    pub(crate) fn of_mut(mut array: &'a mut [u8], (width, height): (u16, u16)) -> Self {
        let mut take = |len| array.split_off_mut(..len).unwrap_or_default();
        let (loose, mark) =
            (take(Mask::byte_len(width, height)), take(Mask::byte_len(width, height)));
        let mut records = |count| take(count * size_of::<Record>()).as_chunks_mut().0;
        let records =
            [records(tiles::summaries(height)), records(tiles::count(width, height) as usize)];
        let scratch = take(level::scratch_bytes(width, height));
        Self { loose, mark, tiles: Tiles::new(records, width, height), scratch }
    }
}
