//! Levels and sprites, from the files that drawing programs and map editors save.
//!
//! A format is recognised by its content, never by the file's name. Each has a cargo feature:
//! `import-png`, `import-pcx`, `import-tiled`, `import-ldtk` and `import-svg`.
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
        feature = "import-ldtk",
        feature = "import-svg"
    )),
    allow(dead_code, unused_imports, unused_variables)
)]

mod bitmap;
mod canvas;
mod element;
mod error;
mod file;
mod format;
#[cfg(any(feature = "import-tiled", feature = "import-ldtk"))]
mod json;
mod kinds;
#[cfg(feature = "import-ldtk")]
mod ldtk;
mod level;
mod marker;
#[cfg(feature = "import-pcx")]
mod pcx;
mod pen;
mod picker;
#[cfg(feature = "import-png")]
mod png;
mod role;
mod solid;
#[cfg(feature = "import-svg")]
mod svg;
#[cfg(feature = "import-tiled")]
mod tiled;
mod warnings;
#[cfg(any(feature = "import-tiled", feature = "import-svg"))]
mod xml;

use std::collections::BTreeMap;
use std::path::Path;

pub use bitfall::Kind;
use bitmap::Bitmap;
pub use error::{ErrorKind, ImportError};
use error::{Result, fail};
use file::Folder;
pub use format::Format;
pub use kinds::ImageKinds;
pub use level::{Level, Outline};
pub use marker::{Marker, Property};
pub use role::Role;
use solid::Rule;
pub use solid::Solid;
use warnings::Warnings;

/// The longest side of a level, in pixels.
const MAX_SIDE: u32 = bitfall::MAX_SIDE as u32;
/// In all layers that are read, which is 64 MiB unpacked.
const MAX_CELLS: i64 = 1 << 24;

/// How a file is read. Start from the default and set fields.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Options {
    /// Which pixels of an image or a tileset are solid.
    pub solid: Solid,
    /// Swaps solid and empty in the finished mask.
    pub invert: bool,
    /// The layers or groups to read, hidden or not. With no names, all visible ones are read.
    pub layers: Vec<String>,
    /// What things are, whatever the file says of them. A name is that of a layer, an object, a
    /// type, an IntGrid value or an SVG element.
    pub roles: BTreeMap<String, Role>,
    /// The level of an LDtk project. By default, the first.
    pub level: Option<String>,
    /// Which pixels of an image are rock, sand and water.
    pub kinds: ImageKinds,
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

fn decode(bytes: &[u8], folder: Folder, options: &Options) -> Result<Level> {
    let warnings = &mut Warnings::default();
    if let (Some(Format::Xml | Format::Json), ImageKinds::Colors(_)) =
        (Format::of(bytes), &options.kinds)
    {
        fail!(
            Invalid,
            "kinds were given by colour, which is for images; a map or a drawing takes `roles`"
        );
    }
    let level = match Format::of(bytes) {
        #[cfg(any(feature = "import-tiled", feature = "import-svg"))]
        Some(Format::Xml) => {
            let document = xml::parse(&element::text(bytes)?, warnings)?;
            match document.root.name.as_str() {
                "svg" => cfg_select! {
                    feature = "import-svg" => { svg::decode(&document, options, warnings)? }
                    _ => { fail!(Unsupported, "reading SVG needs the cargo feature `import-svg`") }
                },
                _ => map(&document.root, folder, options, warnings)?,
            }
        }
        #[cfg(any(feature = "import-tiled", feature = "import-ldtk"))]
        Some(Format::Json) => {
            let text = element::text(bytes)?;
            let root = json::parse(&text)?;
            if ["jsonVersion", "layerInstances"].iter().any(|key| root.get(key).is_some()) {
                cfg_select! {
                    feature = "import-ldtk" => { return ldtk::decode(&root, folder, options); }
                    _ => { fail!(Unsupported, "reading LDtk needs the cargo feature \
                        `import-ldtk`") }
                }
            }
            cfg_select! {
                feature = "import-tiled" => {
                    map(&tiled::json::tree(&root, "map")?, folder, options, warnings)?
                }
                _ => { fail!(Unsupported, "reading Tiled maps needs the cargo feature \
                    `import-tiled`") }
            }
        }
        _ => {
            let level = image_level(bytes, options, warnings)?;
            for (key, count) in [("layers", options.layers.len()), ("roles", options.roles.len())] {
                if count > 0 {
                    fail!(Invalid, "{key} were asked for, but an image has none");
                }
            }
            level
        }
    };
    if options.level.is_some() {
        fail!(Invalid, "a level was asked for by name, but only an LDtk project has several");
    }
    Ok(Level { warnings: warnings.lines().collect(), ..level })
}

fn map(
    root: &element::Element,
    folder: Folder,
    options: &Options,
    warnings: &mut Warnings,
) -> Result<Level> {
    match root.name.as_str() {
        "map" => cfg_select! {
            feature = "import-tiled" => { tiled::decode(root, folder, options, warnings) }
            _ => { fail!(Unsupported, "reading Tiled maps needs the cargo feature `import-tiled`") }
        },
        part @ ("tileset" | "template" | "world") => {
            fail!(Unsupported, "it is a Tiled {part}, not a map")
        }
        other => fail!(Unsupported, "it is not a Tiled map or an SVG drawing, but <{other:.40}>"),
    }
}

fn image_level(bytes: &[u8], options: &Options, warnings: &mut Warnings) -> Result<Level> {
    let mut mask =
        |solid| image(bytes, Rule { solid, transparent: None, is_tileset: false }, warnings);
    match &options.kinds {
        ImageKinds::None => {
            let image = mask(options.solid)?;
            Ok(Level::new((image.width, image.height), Some(image.into_bytes(options.invert))))
        }
        _ if options.invert => {
            fail!(Invalid, "it is read with kinds, which `invert` cannot swap with anything")
        }
        ImageKinds::Colors(colors) => {
            let (solid, opaque) = (mask(options.solid)?, mask(Solid::Brightness(0))?);
            kinds::by_colors(solid, colors, &opaque, |color| mask(Solid::Key(color)))
        }
        ImageKinds::Indices if options.solid != Solid::Auto => {
            fail!(
                Invalid,
                "its palette indices are read as kinds, so `solid` and `key` have nothing to say"
            )
        }
        ImageKinds::Indices => match Format::of(bytes) {
            #[cfg(feature = "import-png")]
            Some(Format::Png) => png::decode_kinds(bytes),
            #[cfg(feature = "import-pcx")]
            Some(Format::Pcx) => pcx::decode_kinds(bytes),
            _ => Err(format::refusal(bytes)),
        },
    }
}

fn image(bytes: &[u8], rule: Rule, warnings: &mut Warnings) -> Result<Bitmap> {
    match Format::of(bytes) {
        #[cfg(feature = "import-png")]
        Some(Format::Png) => png::decode(bytes, rule, warnings),
        #[cfg(feature = "import-pcx")]
        Some(Format::Pcx) => pcx::decode(bytes, rule, warnings),
        #[cfg(feature = "import-tiled")]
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
