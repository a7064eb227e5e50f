//! Levels and sprites, from the files that drawing programs and map editors save.
//!
//! A format is recognised by its content, never by the file's name. Each has a cargo feature:
//! `import-png`, `import-pcx`, `import-tiled` and `import-svg`.
//!
//! ```no_run
//! use bitfall_std::import::{self, Options};
//!
//! let level = import::load("cave.png", &Options::default())?;
//! println!("{} x {}, {} outlines", level.width, level.height, level.outlines.len());
//! # Ok::<(), import::ImportError>(())
//! ```

// Each importer uses its own part of what they share.
#![cfg_attr(
    not(all(
        feature = "import-png",
        feature = "import-pcx",
        feature = "import-tiled",
        feature = "import-svg"
    )),
    allow(dead_code, unused_imports, unused_variables)
)]

mod bitmap;
#[cfg(any(feature = "import-tiled", feature = "import-svg"))]
mod element;
mod error;
mod file;
mod format;
#[cfg(any(feature = "import-tiled", feature = "import-svg"))]
mod layers;
#[cfg(feature = "import-pcx")]
mod pcx;
#[cfg(any(feature = "import-tiled", feature = "import-svg"))]
mod pen;
#[cfg(feature = "import-png")]
mod png;
mod solid;
#[cfg(feature = "import-svg")]
mod svg;
#[cfg(feature = "import-tiled")]
mod tiled;
#[cfg(any(feature = "import-tiled", feature = "import-svg"))]
mod xml;

use std::path::{Path, PathBuf};

use bitfall::{Mask, Vec2};

use bitmap::Bitmap;
pub use error::{ErrorKind, ImportError};
use error::{Result, fail};
pub use format::Format;
use solid::Rule;
pub use solid::Solid;

/// The longest side of a level, in pixels.
const MAX_SIDE: u32 = bitfall::MAX_SIDE as u32;

/// What a file holds: solid pixels, outlines, or both.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Level {
    /// In pixels, from 1 to 16,384.
    pub width: u16,
    /// In pixels, from 1 to 16,384.
    pub height: u16,
    pub(crate) bits: Option<Vec<u8>>,
    /// In the order of the file. They may reach outside the level.
    pub outlines: Vec<Outline>,
    /// The x and y that Tiled shows for the level's top left. Only an infinite map moves it from 0.
    pub origin: [i64; 2],
    /// The tilesets, templates and images that a map refers to, sorted.
    pub references: Vec<PathBuf>,
}

impl Level {
    /// Its solid pixels, for a [`Terrain`](bitfall::Terrain) or a sprite. The bits past its width are
    /// 0. An SVG drawing has none.
    pub fn mask(&self) -> Option<Mask<'_>> {
        Mask::new(self.width, self.height, self.bits.as_deref()?)
    }

    /// The size has been checked.
    fn new((width, height): (u32, u32), bits: Option<Vec<u8>>, outlines: Vec<Outline>) -> Self {
        let (width, height) = (width as u16, height as u16);
        Self { width, height, bits, outlines, origin: [0, 0], references: Vec::new() }
    }
}

/// A polygon or a polyline, in pixels. No two points in a row are equal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outline {
    /// At least two, or three if closed.
    pub points: Vec<Vec2>,
    /// Whether an edge leads from the last point back to the first.
    pub closed: bool,
}

/// How a file is read. Start from the default and set fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Which pixels of an image or a tileset are solid.
    pub solid: Solid,
    /// Swaps solid and empty in the finished mask.
    pub invert: bool,
    /// The layers or groups to read, hidden or not. With no names, all visible ones are read.
    pub layers: Vec<String>,
}

/// Reads a level or a sprite, with the tilesets, templates and images that it refers to.
pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Level> {
    let path = path.as_ref();
    read(path, options).map_err(|error| error.in_file(path))
}

/// As [`load`], for a caller that names the file in errors itself.
pub(crate) fn read(path: &Path, options: &Options) -> Result<Level> {
    decode(&file::read(path)?, path.parent(), options)
}

/// Reads a level from memory. It opens no file, so a map has to embed all that it needs.
///
/// ```
/// use bitfall_std::import::{self, ErrorKind, Options};
///
/// let error = import::parse(b"gimp xcf v011\0", &Options::default()).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Unsupported);
/// ```
pub fn parse(bytes: &[u8], options: &Options) -> Result<Level> {
    decode(bytes, None, options)
}

fn decode(bytes: &[u8], folder: Option<&Path>, options: &Options) -> Result<Level> {
    match Format::of(bytes) {
        #[cfg(any(feature = "import-tiled", feature = "import-svg"))]
        Some(Format::Xml) => markup(&xml::parse(&element::text(bytes)?)?, folder, options),
        #[cfg(feature = "import-tiled")]
        Some(Format::Json) => {
            let root = tiled::json::parse(&element::text(bytes)?, "map")?;
            markup(&xml::Document { root, doctype: String::new() }, folder, options)
        }
        _ => {
            let image = image(bytes, Rule { solid: options.solid, transparent: None })?;
            if !options.layers.is_empty() {
                fail!(Invalid, "layers were asked for, but an image has none");
            }
            Ok(image.into_level(options.invert, Vec::new()))
        }
    }
}

#[cfg(any(feature = "import-tiled", feature = "import-svg"))]
fn markup(document: &xml::Document, folder: Option<&Path>, options: &Options) -> Result<Level> {
    match document.root.name.as_str() {
        "map" => cfg_select! {
            feature = "import-tiled" => { tiled::decode(&document.root, folder, options) }
            _ => { fail!(Unsupported, "reading Tiled maps needs the cargo feature `import-tiled`") }
        },
        "svg" => cfg_select! {
            feature = "import-svg" => { svg::decode(document, options) }
            _ => { fail!(Unsupported, "reading SVG needs the cargo feature `import-svg`") }
        },
        part @ ("tileset" | "template" | "world") => {
            fail!(Unsupported, "it is a Tiled {part}, not a map")
        }
        other => fail!(Unsupported, "it is not a Tiled map or an SVG drawing, but <{other:.40}>"),
    }
}

fn image(bytes: &[u8], rule: Rule) -> Result<Bitmap> {
    match Format::of(bytes) {
        #[cfg(feature = "import-png")]
        Some(Format::Png) => png::decode(bytes, rule),
        #[cfg(feature = "import-pcx")]
        Some(Format::Pcx) => pcx::decode(bytes, rule),
        #[cfg(any(feature = "import-tiled", feature = "import-svg"))]
        Some(Format::Xml | Format::Json) => fail!(Unsupported, "it is not a PNG or PCX image"),
        _ => Err(format::refusal(bytes)),
    }
}

/// A size that a file claims, if a level can have it.
fn checked_size(width: i64, height: i64) -> Result<(u32, u32)> {
    if width < 1 || height < 1 {
        fail!(Invalid, "its size is {width} x {height} px, which holds nothing");
    }
    if width.max(height) > i64::from(MAX_SIDE) {
        fail!(TooLarge, "its size is {width} x {height} px; the limit is {MAX_SIDE} px a side");
    }
    Ok((width as u32, height as u32))
}
