//! The extensions of a session's frames, which are read without the frame's baseline.

use super::bits::{Reader, Writer};
use super::decode::Start;
use super::{FrameError, Header, wire};

/// The client's own body, and how its inputs are faring.
pub(crate) const OWN: u8 = 16;
/// Cells of [`Looks`](crate::looks::Looks).
pub(crate) const LOOKS: u8 = 17;

/// A frame's header as far as its extensions, and the bytes of the one of this kind.
pub(crate) fn find(bytes: &[u8], kind: u8) -> Result<(Header, Option<Bytes<'_>>), FrameError> {
    let mut from = Reader::new(bytes);
    let Start { mut header, extended, .. } = Start::read(&mut from)?;
    let contents = from.bits(8)?;
    for (bit, field) in
        [(wire::HAS_STEER, &mut header.steer), (wire::HAS_FIRST_EVENT, &mut header.first_event)]
    {
        *field = if contents & bit != 0 { from.varint(u32::MAX)? } else { 0 };
    }
    // Each round takes three bytes at least.
    while extended && let next @ 1.. = from.bits(8)? {
        let (len, rest) = (from.count()?, from.rest());
        from.skip(len * 8)?;
        if next == u32::from(kind) {
            return Ok((header, rest.get(..len).map(|bytes| Bytes(Reader::new(bytes)))));
        }
    }
    Ok((header, None))
}

/// What is left to read of an extension.
#[derive(Clone, Copy)]
pub(crate) struct Bytes<'a>(Reader<'a>);

impl<'a> Bytes<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self(Reader::new(bytes))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.rest().is_empty()
    }

    pub(crate) fn byte(&mut self) -> Result<u8, FrameError> {
        Ok(self.0.bits(8)? as u8)
    }

    pub(crate) fn varint(&mut self, max: u32) -> Result<u32, FrameError> {
        self.0.varint(max)
    }

    /// Undoes [`Builder::packed`]. `N` is a multiple of 8.
    pub(crate) fn packed<const N: usize>(&mut self) -> Result<[u8; N], FrameError> {
        let (mut bytes, groups) = ([0; N], self.0.bounded(8, N as u32 / 8)?);
        for group in bytes.chunks_mut(8).take(groups as usize) {
            let mask = self.byte()?;
            for (_, byte) in group.iter_mut().enumerate().filter(|(at, _)| mask >> at & 1 != 0) {
                *byte = self.byte()?;
            }
        }
        Ok(bytes)
    }
}

/// Writes extensions, or the contents of one.
pub(crate) struct Builder<'a> {
    out: &'a mut [u8],
    len: usize,
}

impl<'a> Builder<'a> {
    pub(crate) const fn new(out: &'a mut [u8]) -> Self {
        Self { out, len: 0 }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        self.out.get(..self.len).unwrap_or_default()
    }

    /// Adds all that `write` writes, or nothing if that does not fit. Returns whether it did.
    fn add(&mut self, write: impl FnOnce(&mut Writer<'_>)) -> bool {
        let rest = self.out.get_mut(self.len..).unwrap_or_default();
        let (room, mut out) = (rest.len(), Writer::new(rest));
        write(&mut out);
        let fits = out.len() <= room;
        self.len += if fits { out.len() } else { 0 };
        fits
    }

    pub(crate) fn varints(&mut self, values: &[u32]) -> bool {
        self.add(|out| values.iter().for_each(|&value| out.varint(value)))
    }

    /// A varint, and then bytes without their zeros: a count of groups of 8, and for each a mask
    /// and those that are not zero.
    pub(crate) fn packed(&mut self, number: u32, bytes: &[u8]) -> bool {
        let used = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last / 8 + 1);
        self.add(|out| {
            out.varint(number);
            out.bits(used as u32, 8);
            for group in bytes.chunks(8).take(used) {
                out.bits(group.iter().rev().fold(0, |mask, &it| mask << 1 | u32::from(it != 0)), 8);
                group.iter().filter(|&&byte| byte != 0).for_each(|&byte| out.bits(byte.into(), 8));
            }
        })
    }

    /// An extension with these contents, unless they are empty. Kinds must ascend.
    pub(crate) fn extension(&mut self, kind: u8, contents: &[u8]) -> bool {
        !contents.is_empty()
            && self.add(|out| {
                out.bits(kind.into(), 8);
                out.varint(contents.len() as u32);
                contents.iter().for_each(|&byte| out.bits(byte.into(), 8));
            })
    }
}
