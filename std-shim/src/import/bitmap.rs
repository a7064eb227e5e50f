//! One-bit images, in the layout of the core's masks.

use std::ops::Range;

use super::Result;
use crate::memory;

/// Evenly spaced pixels of a row, as an interlaced image gives them.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Columns {
    pub(super) first: usize,
    pub(super) step: usize,
}

impl Columns {
    pub(super) const ALL: Self = Self { first: 0, step: 1 };
}

/// Rows of whole bytes, highest bit leftmost, with padding that is zero in a finished level.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Bitmap {
    pub(super) width: u32,
    pub(super) height: u32,
    bytes: Vec<u8>,
}

impl Bitmap {
    /// An empty image. Both sides are at least 1.
    pub(super) fn new(width: u32, height: u32) -> Result<Self> {
        let bytes = memory::filled(0, width.div_ceil(8) as usize * height as usize)?;
        Ok(Self { width, height, bytes })
    }

    fn stride(&self) -> usize {
        self.width.div_ceil(8) as usize
    }

    /// Adds the solid ones of `items` to row `y`, in which they all fit.
    pub(super) fn add_row<T: Copy>(
        &mut self,
        y: u32,
        columns: Columns,
        items: &[T],
        is_solid: impl Fn(T) -> bool,
    ) {
        let start = y as usize * self.stride();
        let row = &mut self.bytes[start..];
        let mut done = 0;
        if columns == Columns::ALL {
            for (byte, eight) in row.iter_mut().zip(items.as_chunks::<8>().0) {
                *byte |= eight.iter().fold(0, |bits, &item| bits << 1 | u8::from(is_solid(item)));
                done += 8;
            }
        }
        for (x, &item) in (columns.first + done..).step_by(columns.step).zip(&items[done..]) {
            row[x / 8] |= u8::from(is_solid(item)) << (7 - x % 8);
        }
    }

    /// Pixels outside the image are empty.
    pub(super) fn get(&self, x: i64, y: i64) -> bool {
        (0..self.width.into()).contains(&x)
            && (0..self.height.into()).contains(&y)
            && self.bytes[y as usize * self.stride() + x as usize / 8] << (x % 8) >= 0x80
    }

    /// The top edge of the box around its solid pixels: left, right and y.
    pub(super) fn top(&self) -> Option<[i64; 3]> {
        let spans = (0..).zip(self.bytes.chunks_exact(self.stride())).filter_map(|(y, row)| {
            let first = row.iter().position(|&byte| byte != 0)?;
            let last = row.iter().rposition(|&byte| byte != 0)?;
            let left = 8 * first as i64 + i64::from(row[first].leading_zeros());
            Some([left, 8 * last as i64 + 8 - i64::from(row[last].trailing_zeros()), y])
        });
        spans.reduce(|[left, right, y], [from, to, _]| [left.min(from), right.max(to), y])
    }

    /// Adds the solid pixels of `source`, with its top left at (x, y). It may set padding bits.
    pub(super) fn stamp(&mut self, source: &Self, x: i64, y: i64) {
        let stride = self.stride();
        let (first, shift) = (x.div_euclid(8), x.rem_euclid(8));
        for (y, from) in (y..).zip(source.bytes.chunks_exact(source.stride())) {
            if !(0..self.height.into()).contains(&y) {
                continue;
            }
            let row = &mut self.bytes[y as usize * stride..][..stride];
            let mut window = 0_u16;
            for (column, &byte) in (first..).zip(from.iter().chain(&[0])) {
                window = window << 8 | u16::from(byte);
                if let Some(to) = usize::try_from(column).ok().and_then(|at| row.get_mut(at)) {
                    *to |= (window >> shift) as u8;
                }
            }
        }
    }

    /// Changes each byte by that of another image of the same size.
    pub(super) fn combine(&mut self, other: &Self, join: impl Fn(u8, u8) -> u8) {
        self.bytes.iter_mut().zip(&other.bytes).for_each(|(own, &other)| *own = join(*own, other));
    }

    /// Makes a run of row `y` solid, as far as it is in the image.
    pub(super) fn fill(&mut self, y: i64, run: Range<i64>) {
        let [start, end] = [run.start, run.end].map(|x| x.clamp(0, self.width.into()) as usize);
        if start >= end || !(0..self.height.into()).contains(&y) {
            return;
        }
        let row = y as usize * self.stride();
        let (first, last) = (0xff >> (start % 8), 0xff << (end.wrapping_neg() % 8));
        match &mut self.bytes[row + start / 8..row + end.div_ceil(8)] {
            [head, middle @ .., tail] => {
                (*head, *tail) = (*head | first, *tail | last);
                middle.fill(0xff);
            }
            only => only[0] |= first & last,
        }
    }

    /// Its rows, with zero padding.
    pub(super) fn into_bytes(mut self, invert: bool) -> Vec<u8> {
        if invert {
            self.bytes.iter_mut().for_each(|byte| *byte = !*byte);
        }
        let (stride, kept) = (self.stride(), 0xff << (self.width.wrapping_neg() % 8));
        self.bytes.chunks_exact_mut(stride).for_each(|row| row[stride - 1] &= kept);
        self.bytes
    }
}
