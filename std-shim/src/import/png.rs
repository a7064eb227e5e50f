//! PNG images of every colour type and depth, a row at a time.

use std::io::{self, Cursor};

use png::{BitDepth, ColorType, Decoder, DecodingError, Transformations};

use super::bitmap::Columns;
use super::kinds::{Indexed, NO_PALETTE};
use super::solid::{Pixel, Sieve, widen};
use super::{Bitmap, ErrorKind, ImportError, Level, Result, Rule, Warnings, checked_size, fail};

/// The passes of an interlaced image: first x, first y, step in x, step in y.
const ADAM7: [[u32; 4]; 7] = [
    [0, 0, 8, 8],
    [4, 0, 8, 8],
    [0, 4, 4, 8],
    [2, 0, 4, 4],
    [0, 2, 2, 4],
    [1, 0, 2, 2],
    [0, 1, 1, 2],
];

/// Deflate makes at most 258 bytes from two bits.
const MAX_DEFLATE_RATIO: u64 = 1032;

const CUT: &str = "the PNG is cut short";

type Reader<'a> = png::Reader<Cursor<&'a [u8]>>;

pub(super) fn decode(bytes: &[u8], rule: Rule, warnings: &mut Warnings) -> Result<Bitmap> {
    let reader = open(bytes, Transformations::EXPAND)?;
    let ((colour, depth), (width, height)) = (reader.output_color_type(), reader.info().size());
    let mut sieve = Sieve::new(width, height, rule)?;
    let (mut samples, mut pixels) = (Vec::new(), Vec::new());
    rows(reader, |y, columns, row| {
        samples.clear();
        if depth == BitDepth::Sixteen {
            samples.extend(row.as_chunks().0.iter().copied().map(u16::from_be_bytes));
        } else {
            samples.extend(row.iter().copied().map(widen));
        }
        sieve.put(y, columns, to_pixels(&mut samples, colour, &mut pixels));
        Ok(())
    })?;
    Ok(sieve.finish(warnings))
}

/// Reads its palette indices as kinds.
pub(super) fn decode_kinds(bytes: &[u8]) -> Result<Level> {
    let reader = open(bytes, Transformations::IDENTITY)?;
    let ((colour, depth), (width, height)) = (reader.output_color_type(), reader.info().size());
    if colour != ColorType::Indexed {
        fail!(Invalid, "{NO_PALETTE}");
    }
    let (mut level, mut indices, bits) = (Indexed::new(width, height)?, Vec::new(), depth as usize);
    rows(reader, |y, columns, row| {
        let count = (width as usize - columns.first).div_ceil(columns.step);
        indices.clear();
        indices.extend((0..count).map(|x| row[x * bits / 8] << (x * bits % 8) >> (8 - bits)));
        level.put(y, columns, &indices)
    })?;
    Ok(level.finish())
}

/// Reads and checks all that comes before the pixels.
fn open(bytes: &[u8], transformations: Transformations) -> Result<Reader<'_>> {
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(transformations);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(explain)?;
    let (width, height) = checked_size(header.width.into(), header.height.into())?;
    let data_bits = u64::from(width * height) * header.bits_per_pixel() as u64;
    if data_bits / 8 > bytes.len() as u64 * MAX_DEFLATE_RATIO {
        fail!(Invalid, "{CUT}: {} bytes cannot hold {width} x {height} px", bytes.len());
    }
    let reader = decoder.read_info().map_err(explain)?;
    if reader.info().palette.as_ref().is_some_and(|palette| palette.len() % 3 != 0) {
        fail!(Invalid, "the PNG is damaged: its palette ends in the middle of a colour");
    }
    Ok(reader)
}

/// Hands `put` each row, or each pass's part of it.
fn rows(
    mut reader: Reader<'_>,
    mut put: impl FnMut(u32, Columns, &[u8]) -> Result<()>,
) -> Result<()> {
    let (width, height) = reader.info().size();
    let passes: &[_] = if reader.info().interlaced { &ADAM7 } else { &[[0, 0, 1, 1]] };
    for &[left, top, step_x, step_y] in passes.iter().filter(|pass| pass[0] < width) {
        for y in (top..height).step_by(step_y as usize) {
            let Some(row) = reader.next_row().map_err(explain)? else { fail!(Invalid, "{CUT}") };
            put(y, Columns { first: left as usize, step: step_x as usize }, row.data())?;
        }
    }
    reader.finish().map_err(explain)
}

/// Samples as pixels, in `spare` unless they are pixels already. Palettes have been expanded.
fn to_pixels<'a>(
    samples: &'a mut [u16],
    colour: ColorType,
    spare: &'a mut Vec<Pixel>,
) -> &'a mut [Pixel] {
    spare.clear();
    match colour.samples() {
        1 => spare.extend(samples.iter().map(|&grey| [grey, grey, grey, u16::MAX])),
        2 => spare.extend(samples.as_chunks().0.iter().map(|&[g, alpha]| [g, g, g, alpha])),
        3 => spare.extend(samples.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, u16::MAX])),
        _ => return samples.as_chunks_mut().0,
    }
    spare
}

fn explain(error: DecodingError) -> ImportError {
    let cause = match error {
        DecodingError::IoError(error) if error.kind() == io::ErrorKind::UnexpectedEof => CUT.into(),
        error => format!("the PNG is damaged: {error}"),
    };
    ImportError::new(ErrorKind::Invalid, cause)
}
