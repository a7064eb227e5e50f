//! The cells of a tile layer, in each encoding.

use std::io::ErrorKind::OutOfMemory;
use std::io::Read;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use crate::import::element::{Element, Whole};
use crate::import::{MAX_CELLS, Result, fail};
use crate::memory;

/// A tile's number in the map, below four bits of flags. Number 0 is no tile.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Gid(u32);

impl Gid {
    /// The attribute `gid`, which is 0 if left out.
    pub(super) fn of(element: &Element) -> Result<Self> {
        Ok(Self(element.parsed("gid", "a tile id")?.map_or(0, |Whole(gid)| gid)))
    }

    /// Bit 28 turns hexagonal tiles. It means nothing here, but may be left set.
    pub(super) fn number(self) -> u32 {
        self.0 & 0x0fff_ffff
    }

    pub(super) fn flips(self) -> Flips {
        let bit = |index: u32| self.0 >> index & 1 == 1;
        Flips { horizontal: bit(31), vertical: bit(30), diagonal: bit(29) }
    }
}

/// The diagonal flip swaps x and y, and comes first.
#[derive(Clone, Copy)]
pub(super) struct Flips {
    pub(super) horizontal: bool,
    pub(super) vertical: bool,
    pub(super) diagonal: bool,
}

/// A rectangle of cells: a whole layer, or one chunk of it in an infinite map.
pub(super) struct Chunk {
    corner: [i64; 2],
    width: i64,
    gids: Vec<Gid>,
}

impl Chunk {
    /// The column, row and content of each cell that holds a tile.
    pub(super) fn tiles(&self) -> impl Iterator<Item = ([i64; 2], Gid)> {
        let [left, top] = self.corner;
        (top..).zip(self.gids.chunks(self.width.max(1) as usize)).flat_map(move |(y, row)| {
            (left..)
                .zip(row)
                .filter(|(_, gid)| gid.number() != 0)
                .map(move |(x, &gid)| ([x, y], gid))
        })
    }
}

/// Reads a layer, and adds its cells to `total`.
pub(super) fn read(layer: &Element, infinite: bool, total: &mut i64) -> Result<Vec<Chunk>> {
    let Some(data) = layer.child("data") else { fail!(Invalid, "it has no data") };
    let mut read_chunk = |frame: &Element, content| {
        let (width, height) = (frame.required("width")?, frame.required("height")?);
        if width.min(height) < 0 {
            fail!(Invalid, "its size is {width} x {height} cells");
        }
        *total += width * height;
        if *total > MAX_CELLS {
            fail!(TooLarge, "its {width} x {height} cells take the map past {MAX_CELLS} in all");
        }
        let expected = (width * height) as usize;
        let gids = decode(data, content, expected)?;
        if gids.len() != expected {
            let held = if gids.len() > expected { "more".into() } else { gids.len().to_string() };
            fail!(Invalid, "it should hold {width} x {height} cells, but its data holds {held}");
        }
        let corner = [frame.whole("x")?, frame.whole("y")?].map(Option::unwrap_or_default);
        Ok(Chunk { corner, width, gids })
    };
    let is_bare = data.children.is_empty() && data.text.trim().is_empty();
    if data.child("chunk").is_some() || infinite && is_bare {
        data.all("chunk").map(|chunk| read_chunk(chunk, chunk)).collect()
    } else {
        Ok(vec![read_chunk(layer, data)?])
    }
}

/// The cells of `content`, in the encoding that `data` names. It stops just past `expected`.
fn decode(data: &Element, content: &Element, expected: usize) -> Result<Vec<Gid>> {
    match data.get("encoding") {
        None => memory::try_collect(content.all("tile").take(expected + 1).map(Gid::of)),
        Some("csv") => {
            let cells = content.text.trim_ascii().split_terminator(',').take(expected + 1);
            let parse = |cell: &str| match cell.parse() {
                Ok(Whole(gid)) => Ok(Gid(gid)),
                Err(_) => fail!(Invalid, "its data holds \"{cell:.40}\", which is not a tile id"),
            };
            memory::try_collect(cells.map(str::trim_ascii).map(parse))
        }
        Some("base64") => {
            let compression = data.get("compression").unwrap_or_default();
            let bytes = unpack(base64(&content.text)?, compression, 4 * (expected as u64 + 1))?;
            let (cells, []) = bytes.as_chunks() else {
                fail!(Invalid, "its data ends within a cell")
            };
            Ok(memory::collect(cells.iter().map(|&cell| Gid(u32::from_le_bytes(cell))))?)
        }
        Some(other) => fail!(Unsupported, "the encoding \"{other:.40}\" is not known"),
    }
}

pub(super) fn base64(text: &str) -> Result<Vec<u8>> {
    memory::probe(3 * text.len())?;
    let digits: String = text.split_ascii_whitespace().collect();
    match BASE64_STANDARD_NO_PAD.decode(digits.trim_end_matches('=')) {
        Ok(bytes) => Ok(bytes),
        Err(error) => fail!(Invalid, "its base64 is damaged: {error}"),
    }
}

/// At most `limit` bytes, however many the data would give.
fn unpack(packed: Vec<u8>, compression: &str, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let source = packed.as_slice();
    if compression == "zstd" {
        memory::probe(2 * limit as usize)?;
    }
    let outcome = match compression {
        "" => return Ok(packed),
        "zlib" => ZlibDecoder::new(source).take(limit).read_to_end(&mut bytes),
        "gzip" => GzDecoder::new(source).take(limit).read_to_end(&mut bytes),
        // The decoder fills its window before it yields. 8 MiB is what RFC 8878 asks it to allow.
        "zstd" => StreamingDecoder::new_with_max_window_size(source, limit.max(8 << 20))
            .map_err(std::io::Error::other)
            .and_then(|decoder| decoder.take(limit).read_to_end(&mut bytes)),
        other => fail!(Unsupported, "the compression \"{other:.40}\" is not known"),
    };
    match outcome {
        Ok(_) => Ok(bytes),
        Err(error) if error.kind() == OutOfMemory => Err(memory::Shortage(limit as usize).into()),
        Err(error) => fail!(Invalid, "its {compression} data is cut or damaged: {error}"),
    }
}
