//! PCX images: one-bit, paletted and 24-bit.

use std::io;

use pcx::Reader;
use pcx::low_level::Header;
use pcx::low_level::header::Version;

use super::bitmap::Columns;
use super::kinds::{Indexed, NO_PALETTE};
use super::solid::{Sieve, widen};
use super::{Bitmap, ErrorKind, ImportError, Level, Result, Rule, Warnings, checked_size, fail};

const HEADER_BYTES: usize = 128;
/// A marker, then 256 colours.
const PALETTE_BYTES: usize = 1 + 256 * 3;
const PALETTE_MARKER: u8 = 12;

const CUT: &str = "the PCX is cut short";

pub(super) fn decode(bytes: &[u8], rule: Rule, warnings: &mut Warnings) -> Result<Bitmap> {
    let header = Header::load(&mut &*bytes).map_err(explain)?;
    let (width, height) = checked_size(header.size.0.into(), header.size.1.into())?;
    let (body, palette) = split_palette(bytes, &header)?;
    let cga = cga_palette(&header, warnings);
    let palette = cga.as_ref().map_or(palette, |colours| Some(colours));
    check_rows(&body[HEADER_BYTES..], &header)?;

    let mut reader = Reader::from_mem(body).map_err(explain)?;
    let mut sieve = Sieve::new(width, height, rule)?;
    let (mut colours, mut indices) = (vec![[0; 3]; width as usize], vec![0; width as usize]);
    let mut pixels = Vec::new();
    for y in 0..height {
        if let Some(palette) = palette {
            reader.next_row_paletted(&mut indices).map_err(explain)?;
            colours.clear();
            colours.extend(indices.iter().map(|&index| palette[usize::from(index)]));
        } else {
            reader.next_row_rgb(colours.as_flattened_mut()).map_err(explain)?;
        }
        pixels.clear();
        pixels.extend(colours.iter().map(|&[red, green, blue]| [red, green, blue, 255].map(widen)));
        sieve.put(y, Columns::ALL, &mut pixels);
    }
    Ok(sieve.finish(warnings))
}

/// Reads its palette indices as kinds.
pub(super) fn decode_kinds(bytes: &[u8]) -> Result<Level> {
    let header = Header::load(&mut &*bytes).map_err(explain)?;
    let (width, height) = checked_size(header.size.0.into(), header.size.1.into())?;
    let (body, Some(_)) = split_palette(bytes, &header)? else { fail!(Invalid, "{NO_PALETTE}") };
    check_rows(&body[HEADER_BYTES..], &header)?;
    let mut reader = Reader::from_mem(body).map_err(explain)?;
    let (mut level, mut indices) = (Indexed::new(width, height)?, vec![0; width as usize]);
    for y in 0..height {
        reader.next_row_paletted(&mut indices).map_err(explain)?;
        level.put(y, Columns::ALL, &indices)?;
    }
    Ok(level.finish())
}

type Palette = [[u8; 3]];

/// The file without its palette, and a colour for every index that its pixels can hold.
fn split_palette<'a>(
    bytes: &'a [u8],
    header: &'a Header,
) -> Result<(&'a [u8], Option<&'a Palette>)> {
    let has_colours = header.version != Version::V3;
    Ok(match header.palette_length() {
        None => (bytes, None),
        Some(256) => match bytes[HEADER_BYTES..].last_chunk::<PALETTE_BYTES>() {
            Some([PALETTE_MARKER, colours @ ..]) => {
                (&bytes[..bytes.len() - PALETTE_BYTES], Some(colours.as_chunks().0))
            }
            _ => fail!(Invalid, "{CUT}: it does not end in its palette of 256 colours"),
        },
        // Many writers of one-bit images leave the palette blank.
        Some(2) if !has_colours || header.palette[0] == header.palette[1] => {
            (bytes, Some(&[[0; 3], [255; 3]]))
        }
        Some(_) if !has_colours => fail!(Unsupported, "the PCX has no palette. Export a PNG"),
        Some(_) => (bytes, Some(&header.palette)),
    })
}

/// The colours of an image whose header holds CGA's colour numbers, in the places of the first two
/// reds. No flag tells, so it goes by the zeros around them and by the screen mode.
fn cga_palette(header: &Header, warnings: &mut Warnings) -> Option<[[u8; 3]; 4]> {
    const BLACK: [u8; 3] = [0; 3];
    let [[background, 0, 0], [choice, 0, 0], third, fourth, ..] = header.palette else {
        return None;
    };
    let is_number = background % 16 == 0;
    let in_mode = [header.size, header.dpi].contains(&(640, 200));
    match header.palette_length()? {
        2 if header.version == Version::V3 || background == 0 || background == choice => None,
        2 if is_number && in_mode => {
            warnings.say(
                "its palette is a CGA colour number, which may be that of the background. Set \
                 bits are taken as solid, as CGA shows them; invert = true gives the others",
            );
            Some([BLACK, [255; 3], BLACK, BLACK])
        }
        2 if is_number || in_mode => {
            warnings.say(
                "its palette is read as RGB, but may be a CGA colour number; if the solid pixels \
                 are the wrong ones, set invert = true",
            );
            None
        }
        4 if is_number && [third, fourth] == [BLACK; 2] => {
            warnings.say(
                "its palette holds CGA colour numbers, and the background is taken as black; \
                 `solid` and `invert` choose other pixels",
            );
            // From the top, the bits are: no colour burst, the white palette, and bright.
            let colours = match choice >> 6 {
                0 => [[0, 170, 0], [170, 0, 0], [170, if choice & 32 == 0 { 85 } else { 170 }, 0]],
                1 => [[0, 170, 170], [170, 0, 170], [170; 3]],
                _ => [[0, 170, 170], [170, 0, 0], [170; 3]],
            };
            let [a, b, c] = colours.map(|colour| colour.map(|part| part + 85 * (choice >> 5 & 1)));
            Some([BLACK, a, b, c])
        }
        _ => None,
    }
}

/// Checks that the data fills the rows that the header describes, before room is made for them.
fn check_rows(data: &[u8], header: &Header) -> Result<()> {
    let mut held = 0;
    let mut rest = data.iter();
    while let Some(&byte) = rest.next() {
        held += match byte {
            0xc0.. if header.is_compressed => rest.next().map_or(0, |_| u64::from(byte & 0x3f)),
            _ => 1,
        };
    }
    let lanes = u64::from(header.size.1) * u64::from(header.number_of_color_planes);
    let stated = u64::from(header.lane_length);
    let unpadded = u64::from(header.lane_proper_length());
    for actual in [unpadded, unpadded.next_multiple_of(2)] {
        if lanes > 1 && actual != stated && held == lanes * actual {
            fail!(
                Invalid,
                "the PCX is cut short or its rows are padded wrongly: the header gives rows of \
                 {stated} bytes, but the data fits rows of {actual}"
            );
        }
    }
    // The padding of the last row may be left out.
    if held < (lanes - 1) * stated + unpadded {
        fail!(Invalid, "{CUT}: it holds {held} of {} bytes of pixels", lanes * stated);
    }
    Ok(())
}

fn explain(error: io::Error) -> ImportError {
    let cause = match error.kind() {
        io::ErrorKind::UnexpectedEof => CUT.into(),
        _ => error.to_string(),
    };
    ImportError::new(ErrorKind::Invalid, cause)
}
