//! A coarse map of how far each place is from anything solid, for skipping empty space.
//!
//! It is scratch: it may understate a distance, so it decides no result.

use super::PixelBox;

/// The most cells that a map has, so that it stays in the processor's cache.
const MAX_CELLS: usize = 1 << 16;

/// The farthest distance kept, in cells. It bounds the cost of an update.
const FAR: u8 = 32;

/// How a world is cut into square cells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    /// A cell's side is `1 << shift` pixels.
    pub(crate) shift: u32,
    pub(crate) columns: usize,
    rows: usize,
}

impl Grid {
    pub(crate) const fn new(width: u16, height: u16) -> Self {
        let mut shift = 0;
        loop {
            let columns = (width as usize).div_ceil(1 << shift);
            let rows = (height as usize).div_ceil(1 << shift);
            if columns * rows <= MAX_CELLS {
                return Self { shift, columns, rows };
            }
            shift += 1;
        }
    }

    pub(crate) const fn cells(&self) -> usize {
        self.columns * self.rows
    }

    /// Brings `map` up to date after the pixels in `changed` did.
    ///
    /// A cell then holds the chessboard distance, in cells, to the nearest for which `occupied` is
    /// true. From a cell that holds d, a move of at most d - 1 cells on each axis meets nothing.
    pub(crate) fn refresh(
        &self,
        map: &mut [u8],
        changed: PixelBox,
        occupied: impl Fn(PixelBox) -> bool,
    ) {
        let shift = self.shift;
        let PixelBox { left, top, right, bottom } = changed;
        let changed = PixelBox {
            left: left >> shift,
            top: top >> shift,
            right: right >> shift,
            bottom: bottom >> shift,
        };
        let all = PixelBox::of_size(self.columns as u16, self.rows as u16);
        let window = changed.grown(FAR.into()).clipped(all);
        for y in window.top..=window.bottom {
            for x in window.left..=window.right {
                let Some(cell) = map.get_mut(y as usize * self.columns + x as usize) else {
                    return;
                };
                let solid = if changed.contains(x, y) {
                    let (left, top, last) = (x << shift, y << shift, (1 << shift) - 1);
                    occupied(PixelBox { left, top, right: left + last, bottom: top + last })
                } else {
                    *cell == 0
                };
                *cell = if solid { 0 } else { FAR };
            }
        }
        self.spread(map, window, 1);
        self.spread(map, window, -1);
    }

    /// One pass of the chamfer distance transform: down and right if `step` is 1, else back.
    fn spread(&self, map: &mut [u8], window: PixelBox, step: i32) {
        let index = |x: i32, y: i32| {
            let inside = (x as usize) < self.columns && (y as usize) < self.rows;
            if inside { y as usize * self.columns + x as usize } else { usize::MAX }
        };
        let (first_x, first_y) =
            if step > 0 { (window.left, window.top) } else { (window.right, window.bottom) };
        for y in (0..=window.bottom - window.top).map(|row| first_y + row * step) {
            for x in (0..=window.right - window.left).map(|column| first_x + column * step) {
                let passed = [(x - step, y), (x - 1, y - step), (x, y - step), (x + 1, y - step)];
                let nearest = (passed.iter().filter_map(|&(x, y)| map.get(index(x, y))))
                    .fold(FAR, |nearest, &cell| nearest.min(cell));
                if let Some(cell) = map.get_mut(index(x, y)) {
                    *cell = (*cell).min(nearest + 1);
                }
            }
        }
    }
}
