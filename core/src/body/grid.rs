//! Finding the bodies near a place, and the body whose contact comes next.
//!
//! Both are rebuilt in each step, from scratch memory.

use crate::terrain::PixelBox;

/// Scratch room for one body in a world's storage.
#[derive(Clone, Copy, Debug)]
pub struct BodyScratch {
    /// Left and top of what the body can reach, then right and bottom negated. See [`pack`].
    area: u64,
    /// The next body in its bucket, from 1. Zero ends the list.
    next: u16,
    /// The first bodies of two buckets.
    heads: [u16; 2],
    /// Its cells are `1 << level` pixels wide. Zero if it is not in the grid.
    level: u8,
    /// Two nodes of the agenda.
    keys: [u64; 2],
}

/// The top bit of each 16-bit lane.
const LANE_TOPS: u64 = 0x8000_8000_8000_8000;

/// Pixels are clamped to this far outside the largest world, so that they fit 15 bits.
const BORDER: i32 = 8191;
const LAST: i32 = 0x7fff;

/// An area with its sides from 0 to [`LAST`].
#[inline(always)]
fn shifted(PixelBox { left, top, right, bottom }: PixelBox) -> [i32; 4] {
    [left, top, right, bottom].map(|side| (side + BORDER).clamp(0, LAST))
}

/// Four numbers in one word, the last two counted down from [`LAST`]. One subtraction then compares
/// all four sides of two areas.
#[inline(always)]
fn pack([a, b, c, d]: [i32; 4]) -> u64 {
    a as u64 | (b as u64) << 16 | ((LAST - c) as u64) << 32 | ((LAST - d) as u64) << 48
}

#[inline(always)]
fn unpack(word: u64) -> [i32; 4] {
    let lane = |index: u32| i32::from((word >> (16 * index)) as u16);
    [lane(0), lane(1), LAST - lane(2), LAST - lane(3)]
}

impl BodyScratch {
    /// Unused, and all zero.
    pub const EMPTY: Self = Self { area: 0, next: 0, heads: [0; 2], level: 0, keys: [0; 2] };

    #[inline(always)]
    fn meets(&self, query: u64) -> bool {
        // No lane borrows from the next, so its top bit stays set if it is the larger.
        (query - self.area) & LANE_TOPS == LANE_TOPS
    }
}

/// A hashed grid with cells of several sizes. A body is listed once, in the cell of its top left
/// corner, among cells that are no smaller than it.
pub(crate) struct Grid<'a> {
    slots: &'a mut [BodyScratch],
    /// One less than the count of buckets.
    buckets: u32,
    /// The finest level in use. Bodies of about one size then share a level.
    finest: u32,
    /// A bit for each level that holds a body.
    levels: u32,
}

/// The agenda's key for a body with nothing ahead of it.
const NEVER: u64 = u64::MAX;

fn level_for(side: i32) -> u32 {
    (side.max(2) as u32 - 1).ilog2() + 1
}

impl<'a> Grid<'a> {
    /// A grid with a slot for each body. It must be [cleared](Self::clear) before use.
    pub(crate) fn new(slots: &'a mut [BodyScratch]) -> Self {
        let buckets = (2 << slots.len().max(1).ilog2()) - 1;
        Self { slots, buckets, finest: 1, levels: 0 }
    }

    /// Empties the grid and the agenda, for bodies of which most are up to `usual_side` across.
    pub(crate) fn clear(&mut self, usual_side: i32) {
        self.slots.fill(BodyScratch { keys: [NEVER; 2], ..BodyScratch::EMPTY });
        (self.finest, self.levels) = (level_for(usual_side), 0);
    }

    #[inline(always)]
    fn bucket(&self, level: u32, column: i32, row: i32) -> usize {
        let row = (row as u32).wrapping_add(level << 10).wrapping_mul(0x9e37_79b1) >> 15;
        (row.wrapping_add(column as u32) & self.buckets) as usize
    }

    fn head(&mut self, level: u8, area: u64) -> Option<&mut u16> {
        let [left, top, ..] = unpack(area);
        let bucket = self.bucket(level.into(), left >> level, top >> level);
        self.slots.get_mut(bucket / 2)?.heads.get_mut(bucket % 2)
    }

    /// Lists body `index` under `area`, in place of any earlier one.
    #[inline(always)]
    pub(crate) fn place(&mut self, index: usize, area: PixelBox) -> Option<()> {
        let side = (area.right - area.left).max(area.bottom - area.top);
        let level = level_for(side).max(self.finest).min(15) as u8;
        let area = pack(shifted(area));
        if self.slots.get(index)?.level != 0 {
            self.unlink(index);
        }
        self.levels |= 1 << level;
        let next = core::mem::replace(self.head(level, area)?, index as u16 + 1);
        let slot = self.slots.get_mut(index)?;
        (slot.area, slot.level, slot.next) = (area, level, next);
        Some(())
    }

    /// The area that a body is listed under.
    #[inline]
    pub(crate) fn area(&self, index: usize) -> PixelBox {
        let [left, top, right, bottom] =
            unpack(self.slots.get(index).map_or(0, |slot| slot.area)).map(|side| side - BORDER);
        PixelBox { left, top, right, bottom }
    }

    #[inline(never)]
    fn unlink(&mut self, index: usize) -> Option<()> {
        let BodyScratch { area, level, next, .. } = *self.slots.get(index)?;
        let mut link = self.head(level, area)?;
        while usize::from(*link) != index + 1 {
            let passed = usize::from(*link).checked_sub(1)?;
            link = &mut self.slots.get_mut(passed)?.next;
        }
        *link = next;
        Some(())
    }

    /// Shows `visit` the index of each body whose area meets `area`, once.
    #[inline]
    pub(crate) fn near(&self, area: PixelBox, mut visit: impl FnMut(usize)) {
        self.search(area, &mut visit);
    }

    /// Apart from its visitors, which would crowd its loops out of the registers.
    #[inline(never)]
    fn search(&self, area: PixelBox, visit: &mut dyn FnMut(usize)) {
        let sides @ [left, top, right, bottom] = shifted(area);
        let (query, mut levels) = (pack([right, bottom, left, top]) | LANE_TOPS, self.levels);
        while levels != 0 {
            let level = levels.trailing_zeros();
            levels &= levels - 1;
            let [left, top, right, bottom] = sides.map(|side| side >> level);
            let (left, top) = (left - 1, top - 1);
            // Over many cells, looking at every body is quicker. No row then laps the buckets.
            if (right - left + 1) * (bottom - top + 1) > self.slots.len() as i32 {
                let found = |(_, slot): &(_, &BodyScratch)| {
                    u32::from(slot.level) == level && slot.meets(query)
                };
                self.slots.iter().enumerate().filter(found).for_each(|(index, _)| visit(index));
                continue;
            }
            for row in top..bottom + 1 {
                let first = self.bucket(level, left, row);
                for bucket in first..first + (right - left + 1) as usize {
                    let bucket = bucket & self.buckets as usize;
                    let head =
                        self.slots.get(bucket / 2).and_then(|slot| slot.heads.get(bucket % 2));
                    let mut index = usize::from(head.copied().unwrap_or(0)).wrapping_sub(1);
                    while let Some(slot) = self.slots.get(index) {
                        // Other rows and levels share the bucket.
                        if slot.meets(query)
                            && u32::from(slot.level) == level
                            && unpack(slot.area)[1] >> level == row
                        {
                            visit(index);
                        }
                        index = usize::from(slot.next).wrapping_sub(1);
                    }
                }
            }
        }
    }

    /// Enters body `index` in the agenda at `rank`, or takes it out. The agenda is a tournament
    /// tree, whose node n is the least of nodes 2n and 2n + 1.
    #[inline]
    pub(crate) fn schedule(&mut self, index: usize, rank: Option<u64>) -> Option<()> {
        let mut node = self.slots.len() + index;
        let mut key = rank.map_or(NEVER, |rank| rank << 16 | index as u64);
        while node > 0 {
            let pair = &mut self.slots.get_mut(node / 2)?.keys;
            if core::mem::replace(pair.get_mut(node % 2)?, key) == key {
                break;
            }
            (node, key) = (node / 2, pair[0].min(pair[1]));
        }
        Some(())
    }

    /// The body of the lowest rank in the agenda. Of equals, the one with the lowest index.
    pub(crate) fn first(&self) -> Option<usize> {
        let [_, root] = self.slots.first()?.keys;
        (root != NEVER).then_some(usize::from(root as u16))
    }
}
