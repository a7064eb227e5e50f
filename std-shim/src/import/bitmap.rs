//! One-bit images, in the layout of the core's masks.

use super::{Level, Outline};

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
#[derive(Clone)]
pub(super) struct Bitmap {
    pub(super) width: u32,
    pub(super) height: u32,
    bytes: Vec<u8>,
}

impl Bitmap {
    /// An empty image. Both sides are at least 1.
    pub(super) fn new(width: u32, height: u32) -> Self {
        Self { width, height, bytes: vec![0; width.div_ceil(8) as usize * height as usize] }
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

    fn clear_padding(&mut self) {
        let (stride, kept) = (self.stride(), 0xff << (self.width.wrapping_neg() % 8));
        self.bytes.chunks_exact_mut(stride).for_each(|row| row[stride - 1] &= kept);
    }

    pub(super) fn into_level(mut self, invert: bool, outlines: Vec<Outline>) -> Level {
        if invert {
            self.bytes.iter_mut().for_each(|byte| *byte = !*byte);
        }
        self.clear_padding();
        Level::new((self.width, self.height), Some(self.bytes), outlines)
    }
}
