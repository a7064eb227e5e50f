//! Values in a plain slice of bytes, in this build's version and with no block around them.

use super::version::{VERSION, Version};
use super::wire::{Input, Value, Visitor};

/// Counts on past the end of its bytes, so that it also measures.
pub(crate) struct SliceWriter<'a> {
    bytes: &'a mut [u8],
    len: usize,
    version: Version,
}

impl<'a> SliceWriter<'a> {
    pub(crate) const fn new(bytes: &'a mut [u8]) -> Self {
        Self { bytes, len: 0, version: Version::new(VERSION) }
    }

    /// What was written, if it all fitted.
    pub(crate) fn finish(self) -> Option<&'a [u8]> {
        self.bytes.get(..self.len)
    }
}

impl Visitor for SliceWriter<'_> {
    fn version(&mut self) -> &mut Version {
        &mut self.version
    }

    #[inline]
    fn number<const N: usize>(&mut self, bytes: [u8; N], _: Value) {
        if let Some(room) = self.bytes.get_mut(self.len..).and_then(<[u8]>::first_chunk_mut) {
            *room = bytes;
        }
        self.len += N;
    }
}

#[derive(Clone)]
pub(crate) struct SliceReader<'a> {
    rest: &'a [u8],
    version: Version,
}

impl<'a> SliceReader<'a> {
    pub(crate) const fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, version: Version::new(VERSION) }
    }

    pub(crate) const fn is_done(&self) -> bool {
        self.rest.is_empty()
    }
}

impl Input for SliceReader<'_> {
    fn version(&mut self) -> &mut Version {
        &mut self.version
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (bytes, rest) = self.rest.split_first_chunk()?;
        self.rest = rest;
        Some(*bytes)
    }
}
