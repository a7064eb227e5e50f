//! Streams of bits, least significant first.

use super::{COUNT_MAX, FrameError};

/// The bits needed to hold `value`.
#[inline]
pub(super) const fn width(value: u32) -> u8 {
    (32 - value.leading_zeros()) as u8
}

/// The low `width` bits.
#[inline]
pub(super) const fn mask(width: u8) -> u32 {
    debug_assert!(width <= 32);
    ((1u64 << (width & 63)) - 1) as u32
}

/// The zigzag code of Protocol Buffers: 0, -1, 1, -2 become 0, 1, 2, 3.
#[inline]
pub(super) const fn zigzag(value: i32) -> u32 {
    (value << 1 ^ value >> 31) as u32
}

#[inline]
pub(super) const fn unzigzag(code: u32) -> i32 {
    (code >> 1) as i32 ^ -((code & 1) as i32)
}

pub(super) const fn varint_bits(value: u32) -> usize {
    let (mut bits, mut rest) = (8, value >> 7);
    while rest != 0 {
        (bits, rest) = (bits + 8, rest >> 7);
    }
    bits
}

/// The `N` bytes from `at`, with zeros past the end.
#[cold]
pub(super) fn padded<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    let mut chunk = [0; N];
    chunk.iter_mut().zip(bytes.iter().skip(at)).for_each(|(to, from)| *to = *from);
    chunk
}

/// The `width` bits from `bit` on, with zeros past the end: one unaligned load.
#[inline]
pub(super) fn peek(bytes: &[u8], bit: usize, width: u8) -> u32 {
    let chunk = match bytes.get(bit / 8..).and_then(<[u8]>::first_chunk) {
        Some(chunk) => *chunk,
        None => padded(bytes, bit / 8),
    };
    (u64::from_le_bytes(chunk) >> (bit % 8)) as u32 & mask(width)
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reader<'a> {
    /// From the byte that holds the next bit.
    rest: &'a [u8],
    /// Bits already read of that byte.
    used: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, used: 0 }
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        debug_assert!(self.used == 0, "only at a byte boundary");
        self.rest
    }

    #[inline]
    pub(super) fn skip(&mut self, bits: usize) -> Result<(), FrameError> {
        let end = self.used + bits;
        if end.div_ceil(8) > self.rest.len() {
            return Err(FrameError::Truncated);
        }
        (self.rest, self.used) = (self.rest.get(end / 8..).unwrap_or(&[]), end % 8);
        Ok(())
    }

    #[inline]
    pub(super) fn bits(&mut self, width: u8) -> Result<u32, FrameError> {
        let value = peek(self.rest, self.used, width);
        self.skip(width.into()).map(|()| value)
    }

    /// A field that may be at most `max`.
    pub(super) fn bounded(&mut self, width: u8, max: u32) -> Result<u32, FrameError> {
        at_most(self.bits(width)?, max)
    }

    /// LEB128 in its shortest form, at most `max`.
    pub(super) fn varint(&mut self, max: u32) -> Result<u32, FrameError> {
        let mut value = 0;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.bounded(8, if shift == 28 { 0x0f } else { 0xff })?;
            value |= (byte & 0x7f) << shift;
            if byte == 0 && shift != 0 {
                break;
            } else if byte < 0x80 {
                return at_most(value, max);
            }
        }
        Err(FrameError::OutOfRange)
    }

    /// The length of a list. An empty list is left out instead.
    pub(super) fn count(&mut self) -> Result<usize, FrameError> {
        match self.varint(COUNT_MAX as u32)? {
            0 => Err(FrameError::OutOfRange),
            count => Ok(count as usize),
        }
    }

    /// Passes the zeros up to a byte boundary.
    pub(super) fn align(&mut self) -> Result<(), FrameError> {
        if self.bits((8 - self.used as u8) % 8)? == 0 { Ok(()) } else { Err(FrameError::Padded) }
    }

    pub(super) fn finish(mut self) -> Result<(), FrameError> {
        self.align()?;
        if self.rest.is_empty() { Ok(()) } else { Err(FrameError::Padded) }
    }
}

fn at_most(value: u32, max: u32) -> Result<u32, FrameError> {
    if value <= max { Ok(value) } else { Err(FrameError::OutOfRange) }
}

/// Counts on past the end of its buffer, so that it also measures.
pub(super) struct Writer<'a> {
    out: &'a mut [u8],
    len: usize,
    pending: u64,
    pending_bits: u8,
}

impl<'a> Writer<'a> {
    pub(super) fn new(out: &'a mut [u8]) -> Self {
        Self { out, len: 0, pending: 0, pending_bits: 0 }
    }

    /// Whole bytes so far.
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn bits(&mut self, value: u32, width: u8) {
        debug_assert!(self::width(value) <= width && width <= 32);
        self.pending |= u64::from(value) << self.pending_bits;
        self.pending_bits += width;
        while self.pending_bits >= 8 {
            if let Some(byte) = self.out.get_mut(self.len) {
                *byte = self.pending as u8;
            }
            self.len += 1;
            self.pending >>= 8;
            self.pending_bits -= 8;
        }
    }

    pub(super) fn varint(&mut self, mut value: u32) {
        while value >= 0x80 {
            self.bits(value & 0x7f | 0x80, 8);
            value >>= 7;
        }
        self.bits(value, 8);
    }

    pub(super) fn align(&mut self) {
        self.bits(0, (8 - self.pending_bits) % 8);
    }
}
