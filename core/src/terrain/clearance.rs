//! A map of the cells that hold anything solid, laid out so that one load tests a whole move.
//!
//! It is scratch: a marked cell only sends a move to the exact code, so it decides no result.
//!
//! Each cell has a byte, with a bit for itself (the lowest) and for the seven cells to its right.
//! The bytes run down the columns, so eight in a row are a window of 8 x 8 cells. All zero is a
//! world with nothing in it.

use super::{Mask, PixelBox};
use crate::MAX_SIDE;

/// The most bytes that a map asks for, so that it stays in the processor's cache. A world of
/// 640 x 480 still has a cell for each pixel.
pub(crate) const MAX_BYTES: usize = 320 << 10;

/// A window's side, in cells.
pub(crate) const WINDOW: i32 = 8;

/// Bytes after the cells, for the last one's window to reach into. The last two are the
/// [`skyline`].
const TAIL: usize = WINDOW as usize - 1;

/// At `across + WINDOW * down`, the bits of a window from its first cell to that one. The rest is
/// zero, and spares a check of the index.
#[allow(clippy::indexing_slicing, reason = "at compile time")]
static BOXES: [u64; 256] = {
    let (mut boxes, mut corner) = ([0; 256], 0);
    while corner < 64 {
        let rows = 0x0101_0101_0101_0101 >> (56 - corner / 8 * 8);
        boxes[corner] = rows * (0xff >> (7 - corner % 8));
        corner += 1;
    }
    boxes
};

/// The marked cells of the window at `index`, as far as its cell `corner`. Cell (x, y) of a window
/// is bit `x + WINDOW * y`. Past the map, all are marked.
#[inline]
pub(crate) fn window(map: &[u8], index: i32, corner: i32) -> u64 {
    let index = index as u32 as usize;
    let Some(&bytes) = map.get(index..index.wrapping_add(8)).and_then(<[u8]>::first_chunk) else {
        core::hint::cold_path();
        return u64::MAX;
    };
    u64::from_le_bytes(bytes) & BOXES.get(usize::from(corner as u8)).unwrap_or(&0)
}

/// How many rows, from the bottom up, take in every marked cell. It only falls when the whole map
/// is made anew.
pub(crate) fn skyline(map: &[u8]) -> i32 {
    map.last_chunk().map_or(0, |&bytes| u16::from_le_bytes(bytes).into())
}

/// How a world is cut into square cells.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Grid {
    /// A cell's side is `1 << shift` pixels.
    pub(crate) shift: u32,
    columns: i32,
    pub(crate) rows: i32,
}

impl Grid {
    /// The finest whose map fits in `room` bytes, or else one of a single cell.
    pub(crate) const fn new(width: u16, height: u16, room: usize) -> Self {
        let mut shift = 0;
        loop {
            let (columns, rows) = (width.div_ceil(1 << shift), height.div_ceil(1 << shift));
            let grid = Self { shift, columns: columns as i32, rows: rows as i32 };
            if grid.bytes() <= room || 1 << shift >= MAX_SIDE {
                return grid;
            }
            shift += 1;
        }
    }

    /// The length of its map.
    pub(crate) const fn bytes(&self) -> usize {
        (self.columns * self.rows) as usize + TAIL
    }

    /// The cells that hold these pixels.
    fn cells(&self, PixelBox { left, top, right, bottom }: PixelBox) -> PixelBox {
        let [left, top, right, bottom] = [left, top, right, bottom].map(|side| side >> self.shift);
        PixelBox { left, top, right, bottom }.clipped(self.all())
    }

    fn all(&self) -> PixelBox {
        PixelBox::of_size(self.columns as u16, self.rows as u16)
    }

    fn pixels(&self, PixelBox { left, top, right, bottom }: PixelBox) -> PixelBox {
        let [left, top, right, bottom] =
            [left, top, right + 1, bottom + 1].map(|side| side << self.shift);
        PixelBox { left, top, right: right - 1, bottom: bottom - 1 }
    }

    /// Makes the cells that hold `changed` show the terrain alone. Returns all of their pixels, in
    /// which segments must be [marked](Self::mark) again.
    pub(crate) fn refresh(
        &self,
        map: &mut [u8],
        mask: Mask<'_>,
        changed: PixelBox,
    ) -> Option<PixelBox> {
        let (cells, all) = (self.cells(changed), self.all());
        let mut height = if cells == all { 0 } else { skyline(map) };
        let mut squeezed = [0; MAX_SIDE as usize / 8];
        for y in cells.top..cells.bottom + 1 {
            let pixels = |left, right| self.pixels(PixelBox { left, top: y, right, bottom: y });
            let row = squeeze(mask, pixels(cells.left, cells.right), &mut squeezed);
            let index = |x: i32| (x * self.rows + y) as usize;
            let past = Some(cells.right + 1).filter(|&x| x < self.columns);
            let mut byte = past.and_then(|x| map.get(index(x))).copied().unwrap_or(0);
            for x in ((cells.left + 1 - WINDOW).max(0)..cells.right + 1).rev() {
                let (cell, area) = (map.get_mut(index(x))?, pixels(x, x));
                let solid = if x < cells.left {
                    *cell & 1 != 0
                } else {
                    row.first(true, 0, area.left, area.right).is_some()
                };
                byte = byte << 1 | u8::from(solid);
                *cell = byte;
                if solid {
                    height = height.max(self.rows - y);
                }
            }
        }
        *map.last_chunk_mut()? = (height as u16).to_le_bytes();
        Some(self.pixels(cells))
    }

    /// Marks all the cells of an area in the world.
    pub(crate) fn cover(&self, map: &mut [u8], area: PixelBox) -> Option<()> {
        let PixelBox { left, top, right, bottom } = self.cells(area);
        for x in (left + 1 - WINDOW).max(0)..right + 1 {
            let bits = 0xff << (left - x).max(0) & 0xff >> (x + WINDOW - 1 - right).max(0);
            let column = (x * self.rows + top) as usize..(x * self.rows + bottom + 1) as usize;
            map.get_mut(column)?.iter_mut().for_each(|cell| *cell |= bits);
        }
        *map.last_chunk_mut()? = (skyline(map).max(self.rows - top) as u16).to_le_bytes();
        Some(())
    }

    /// Marks the cells of `area` that a segment touches, as `crossed` tells of any pixels. It halves
    /// the area, at most 28 times over, so the work goes by the segment's length.
    pub(crate) fn mark(
        &self,
        map: &mut [u8],
        area: PixelBox,
        crossed: &impl Fn(PixelBox) -> bool,
    ) -> Option<()> {
        let cells @ PixelBox { left, top, right, bottom } = self.cells(area);
        if left > right || top > bottom || !crossed(self.pixels(cells)) {
            return Some(());
        }
        if (left, top) == (right, bottom) {
            for back in 0..WINDOW.min(left + 1) {
                *map.get_mut(((left - back) * self.rows + top) as usize)? |= 1 << back;
            }
            *map.last_chunk_mut()? = (skyline(map).max(self.rows - top) as u16).to_le_bytes();
            return Some(());
        }
        let (x, y) = (left.midpoint(right), top.midpoint(bottom));
        let halves = match right - left > bottom - top {
            true => [PixelBox { right: x, ..cells }, PixelBox { left: x + 1, ..cells }],
            false => [PixelBox { bottom: y, ..cells }, PixelBox { top: y + 1, ..cells }],
        };
        halves.into_iter().try_for_each(|half| self.mark(map, self.pixels(half), crossed))
    }
}

/// The rows of `area` laid over each other, as a mask of one row. Only its columns are meant.
fn squeeze<'a>(mask: Mask<'_>, area: PixelBox, buffer: &'a mut [u8]) -> Mask<'a> {
    let stride = mask.stride();
    let span = area.left as usize / 8..(area.right.max(0) as usize / 8 + 1).min(stride);
    let Some(sum) = buffer.get_mut(span.clone()) else { return Mask::EMPTY };
    sum.fill(0);
    let rows = mask.bytes().chunks(stride.max(1)).take(area.bottom as usize + 1);
    for row in rows.skip(area.top as usize).filter_map(|row| row.get(span.clone())) {
        sum.iter_mut().zip(row).for_each(|(sum, byte)| *sum |= byte);
    }
    buffer.get(..stride).and_then(|row| Mask::new(mask.width(), 1, row)).unwrap_or(Mask::EMPTY)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Random, Scalar, Vec2};
    use crate::terrain::{Region, paint};

    #[test]
    fn a_window_shows_just_the_cells_that_hold_something() {
        for seed in 0..40 {
            let random = &mut Random::new(seed);
            let (width, height) = (1 + random.below(160) as u16, 1 + random.below(40) as u16);
            let (mut bytes, mut map) = ([0; 800], [0; 6408]);
            let bytes = &mut bytes[..Mask::byte_len(width, height)];
            let grid = Grid::new(width, height, TAIL + (6400 >> random.below(10)));
            let map = &mut map[..grid.bytes()];
            let mut place =
                || (random.below(width.into()) as i32, random.below(height.into()) as i32);
            // It stands for a segment.
            let dot = place();
            let crossed = |area: PixelBox| area.contains(dot.0, dot.1);
            grid.refresh(map, Mask::EMPTY, PixelBox::of_size(width, height)).unwrap();
            assert_eq!(skyline(map), 0);
            grid.mark(map, PixelBox::of_size(width, height), &crossed).unwrap();
            for change in 0..12 {
                let ((x, y), radius) = (place(), Scalar::from_int(change % 5 + 1));
                let region = Region::Disc { center: Vec2::from_int(x, y), radius };
                if let Some(changed) = paint(bytes, (width, height), &region, change % 3 < 2) {
                    let mask = Mask::new(width, height, bytes).unwrap();
                    let wiped = grid.refresh(map, mask, changed).unwrap();
                    grid.mark(map, wiped, &crossed).unwrap();
                }
            }

            let (mask, shift) = (Mask::new(width, height, bytes).unwrap(), grid.shift);
            let holds = |x: i32, y: i32| {
                let pixels = |cell: i32| cell << shift..(cell + 1) << shift;
                pixels(x).any(|x| pixels(y).any(|y| mask.is_solid(x, y) || (x, y) == dot))
            };
            for index in 0..grid.columns * grid.rows {
                let (x, y) = (index / grid.rows, index % grid.rows);
                assert!(!holds(x, y) || grid.rows - y <= skyline(map), "seed {seed}");
                let across = random.below(8) as i32;
                let down = random.below((grid.rows - y).min(8) as u32) as i32;
                let cells = (0..64).filter(|at| at % 8 <= across && at / 8 <= down);
                let held: u64 =
                    cells.filter(|at| holds(x + at % 8, y + at / 8)).map(|at| 1 << at).sum();
                assert_eq!(window(map, index, across + 8 * down), held, "seed {seed}");
            }
        }
    }
}
