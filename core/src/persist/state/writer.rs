//! Writing a block: its length, its contents and its checksum.

use super::hash::Xxh64;
use super::{BUFFER, Kind};
use crate::value::version::Version;
use crate::value::wire::{Value, Visitor, Wire};

/// The bytes around a block's contents: guard, length and checksum.
pub(crate) const FRAMING: u32 = 2 + 4 + 8;

/// The bytes before a file's first block: magic and version.
pub(crate) const PREAMBLE: u32 = 4 + 2;

/// Leads the version of a block that has no preamble, unless that is 1.
pub(crate) const LATER: u8 = 0xff;

/// Tells a damaged length from a block that was cut short.
pub(crate) const fn guard(length: u32) -> u16 {
    !(length ^ length >> 16) as u16
}

/// Takes bytes, in pieces of any size.
pub(crate) type Sink<'a> = dyn FnMut(&[u8]) + 'a;

/// Gathers numbers into pieces for a sink.
pub(crate) struct Writer<'a> {
    /// `None` while a length is being measured.
    sink: Option<&'a mut Sink<'a>>,
    version: Version,
    flushed: u32,
    len: usize,
    buffer: [u8; BUFFER],
}

impl<'a> Writer<'a> {
    /// Returns how many bytes `contents` wrote, and the version that it needs.
    #[inline(never)]
    fn run(
        sink: Option<&'a mut Sink<'a>>,
        version: u16,
        contents: &dyn Fn(&mut Writer<'_>),
    ) -> (u32, u16) {
        let version = Version::new(version);
        let mut writer = Self { sink, version, flushed: 0, len: 0, buffer: [0; BUFFER] };
        contents(&mut writer);
        writer.flush();
        (writer.flushed, writer.version.needed)
    }

    /// How many bytes `contents` writes in the lowest version that holds it, and that version.
    pub(crate) fn measure(contents: &dyn Fn(&mut Writer<'_>)) -> (u32, u16) {
        let mut version = 1;
        // The version only rises: a later field may hold something later still.
        loop {
            match Self::run(None, version, contents) {
                (_, needed) if needed > version => version = needed,
                (length, _) => return (length, version),
            }
        }
    }

    /// Runs `write`, which must write `len` bytes, unless only their number is wanted.
    #[inline]
    pub(crate) fn sized(&mut self, len: u32, write: impl FnOnce(&mut Self)) {
        if self.sink.is_some() { write(self) } else { self.flushed += len }
    }

    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        self.flush();
        self.flushed += bytes.len() as u32;
        if let Some(sink) = &mut self.sink {
            sink(bytes);
        }
    }

    #[inline(never)]
    fn flush(&mut self) {
        let len = core::mem::take(&mut self.len);
        self.flushed += len as u32;
        if let (Some(sink), Some(bytes @ [_, ..])) = (&mut self.sink, self.buffer.get(..len)) {
            sink(bytes);
        }
    }
}

impl Visitor for Writer<'_> {
    fn version(&mut self) -> &mut Version {
        &mut self.version
    }

    #[inline]
    fn number<const N: usize>(&mut self, bytes: [u8; N], _: Value) {
        if self.len > BUFFER - N {
            self.flush();
        }
        let len = self.len;
        if let Some(room) = self.buffer.get_mut(len..).and_then(<[u8]>::first_chunk_mut) {
            (*room, self.len) = (bytes, len + N);
        }
    }
}

/// Writes a block, after the preamble of `file` if it opens one. Returns its checksum.
pub(crate) fn write_block(
    sink: &mut Sink<'_>,
    file: Option<Kind>,
    seed: u64,
    contents: &dyn Fn(&mut Writer<'_>),
) -> u64 {
    let (length, version) = Writer::measure(contents);
    let is_marked = file.is_none() && version > 1;
    let length = length + if is_marked { 3 } else { 0 };
    let mut hash = Xxh64::new(seed);
    let mut hashed = |bytes: &[u8]| {
        hash.update(bytes);
        sink(bytes);
    };
    let (written, _) = Writer::run(Some(&mut hashed), version, &|out| {
        if let Some(kind) = file {
            u32::from_le_bytes(kind.magic()).put(out);
            version.put(out);
        }
        guard(length).put(out);
        length.put(out);
        if is_marked {
            LATER.put(out);
            version.put(out);
        }
        contents(out);
    });
    debug_assert_eq!(written + 8, file.map_or(0, |_| PREAMBLE) + FRAMING + length);
    let checksum = hash.digest();
    sink(&checksum.to_le_bytes());
    checksum
}
