//! One-bit images, in the layout of the core's masks.

use super::{Level, Outline};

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

    /// Makes a pixel inside the image solid if `solid` is set.
    pub(super) fn add(&mut self, x: u32, y: u32, solid: bool) {
        let index = y as usize * self.stride() + x as usize / 8;
        self.bytes[index] |= u8::from(solid) << (7 - x % 8);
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
