//! Where streamed bytes come from.

use super::FormatError;
use crate::math::list;

/// A stream of bytes: a file, a serial port, an external flash chip.
///
/// A closure with the signature of [`read`](Self::read) is a source that cannot be rewound.
pub trait Source {
    /// Fills the front of `buffer`, and returns how many bytes that took: 0 only at the end.
    /// A failure is [`FormatError::ReadFailed`].
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, FormatError>;

    /// Goes back to the first byte, if it can. Returns whether it did.
    fn rewind(&mut self) -> bool {
        false
    }
}

impl<F: FnMut(&mut [u8]) -> Result<usize, FormatError>> Source for F {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, FormatError> {
        self(buffer)
    }
}

/// A slice as a [`Source`].
#[derive(Clone, Debug)]
pub struct SliceSource<'a> {
    all: &'a [u8],
    rest: &'a [u8],
}

impl<'a> SliceSource<'a> {
    /// A source at the first of these bytes.
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self { all: bytes, rest: bytes }
    }

    /// The bytes not yet read.
    pub const fn rest(&self) -> &'a [u8] {
        self.rest
    }
}

impl Source for SliceSource<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, FormatError> {
        let front = self.rest.split_off(..buffer.len().min(self.rest.len())).unwrap_or_default();
        list::copy(buffer, front);
        Ok(front.len())
    }

    fn rewind(&mut self) -> bool {
        self.rest = self.all;
        true
    }
}
