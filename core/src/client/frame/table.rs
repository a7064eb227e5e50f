//! Lists on the wire: rows of one length, whose columns are as wide as each frame needs.
//!
//! Any field is found by arithmetic alone, so a list is checked without reading it, and read
//! without a branch for each field.

use super::FrameError;
use super::bits::{self, Reader, Writer};

/// The size of a field that gives a width.
pub(super) const WIDTH_BITS: u8 = 6;
/// The most bits in a row: a row then starts and ends within 32 bytes.
pub(super) const ROW_MAX_BITS: usize = 249;

/// The width of each column.
#[derive(Clone, Copy)]
pub(super) struct Layout<const N: usize>([u8; N]);

impl<const N: usize> Layout<N> {
    /// The narrowest that holds all of `rows`.
    pub(super) fn fitting(rows: impl Iterator<Item = [u32; N]>) -> Self {
        let mut seen = [0; N];
        rows.for_each(|row| seen.iter_mut().zip(row).for_each(|(seen, value)| *seen |= value));
        Self(seen.map(bits::width))
    }

    /// Whether a column holds anything but zeros.
    pub(super) fn is_used(&self, column: usize) -> bool {
        self.0.get(column).is_some_and(|&width| width != 0)
    }

    pub(super) fn row_bits(&self) -> usize {
        self.0.iter().map(|&width| usize::from(width)).sum()
    }

    /// The most that a table of up to `count` rows takes beside its rows.
    pub(super) fn overhead_bits(&self, count: usize) -> usize {
        bits::varint_bits(count as u32) + (N * usize::from(WIDTH_BITS)).next_multiple_of(8) + 7
    }

    /// Writes nothing if `count` is 0.
    pub(super) fn write(
        &self,
        out: &mut Writer<'_>,
        count: usize,
        rows: impl Iterator<Item = [u32; N]>,
    ) {
        if count == 0 {
            return;
        }
        out.varint(count as u32);
        self.0.iter().for_each(|&width| out.bits(width.into(), WIDTH_BITS));
        out.align();
        for row in rows.take(count) {
            row.iter().zip(self.0).for_each(|(&value, width)| out.bits(value, width));
        }
        out.align();
    }
}

/// A list whose bytes are known to be there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Table<'a, const N: usize> {
    /// From the first row to the end of the frame.
    bytes: &'a [u8],
    pub(super) count: usize,
    row_bits: usize,
    offsets: [u8; N],
    widths: [u8; N],
}

impl<'a, const N: usize> Table<'a, N> {
    /// Reads a table if it is `present`. No column may be wider than its limit.
    pub(super) fn read(
        from: &mut Reader<'a>,
        present: bool,
        limits: [u8; N],
    ) -> Result<Self, FrameError> {
        let mut table = Self { bytes: &[], count: 0, row_bits: 0, offsets: [0; N], widths: [0; N] };
        if !present {
            return Ok(table);
        }
        table.count = from.count()?;
        for ((offset, width), limit) in table.offsets.iter_mut().zip(&mut table.widths).zip(limits)
        {
            *offset = table.row_bits as u8;
            *width = from.bounded(WIDTH_BITS, limit.into())? as u8;
            table.row_bits += usize::from(*width);
        }
        from.align()?;
        table.bytes = from.rest();
        from.skip(table.count * table.row_bits)?;
        from.align().map(|()| table)
    }

    /// The width of a column.
    pub(super) fn width(&self, column: usize) -> u8 {
        self.widths.get(column).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn field(&self, row: usize, column: usize) -> u32 {
        let offset = self.offsets.get(column).copied().unwrap_or(0);
        bits::peek(self.bytes, row * self.row_bits + usize::from(offset), self.width(column))
    }

    /// A function from an index to its row.
    #[inline]
    pub(super) fn reader(&self) -> impl Fn(usize) -> [u32; N] + use<'a, N> {
        let Self { bytes, row_bits, offsets, widths, .. } = *self;
        let masks = widths.map(bits::mask);
        #[inline]
        move |index| {
            let (at, skew) = (index * row_bits / 8, (index * row_bits % 8) as u8);
            // One bounds check a row: a byte offset below 32 leaves 8 bytes to load.
            let tail;
            let window: &[u8; 40] = match bytes.get(at..).and_then(<[u8]>::first_chunk) {
                Some(window) => window,
                None => {
                    tail = bits::padded(bytes, at);
                    &tail
                }
            };
            let mut row = masks;
            for (field, offset) in row.iter_mut().zip(&offsets) {
                let bit = usize::from(offset.wrapping_add(skew));
                let chunk = window.get(bit / 8..).and_then(<[u8]>::first_chunk);
                *field &= (chunk.map_or(0, |chunk| u64::from_le_bytes(*chunk)) >> (bit % 8)) as u32;
            }
            row
        }
    }

    pub(super) fn rows(&self) -> impl ExactSizeIterator<Item = [u32; N]> + use<'a, N> {
        (0..self.count).map(self.reader())
    }
}
