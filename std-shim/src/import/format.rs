//! Tells formats apart by their first bytes.

use super::{ErrorKind, ImportError};

/// A kind of file that may hold a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A PNG image.
    Png,
    /// A PCX image.
    Pcx,
    /// A Tiled map or an SVG drawing.
    Xml,
    /// A Tiled map or an LDtk project.
    Json,
    /// A known format that is not read, such as GIMP's XCF. Loading it says what to export.
    Foreign,
}

impl Format {
    /// The format of a file that starts with `bytes`. A scene has none.
    ///
    /// ```
    /// use bitfall_std::import::Format;
    ///
    /// assert_eq!(Format::of(b"\n<svg/>"), Some(Format::Xml));
    /// assert_eq!(Format::of(b"\nsize = [64, 64]"), None);
    /// ```
    pub fn of(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [0x0a, 0 | 2..=5, 0 | 1, ..] => Some(Self::Pcx),
            _ if advice(bytes).is_some() => Some(Self::Foreign),
            // Passes over byte-order marks, and the zero halves of UTF-16.
            _ => match bytes.iter().find(|byte| !b" \t\r\n\0\xef\xbb\xbf\xfe\xff".contains(byte)) {
                Some(b'<') => Some(Self::Xml),
                Some(b'{') => Some(Self::Json),
                _ => None,
            },
        }
    }

    pub(super) fn is_image(self) -> bool {
        !matches!(self, Self::Xml | Self::Json)
    }
}

fn advice(bytes: &[u8]) -> Option<&'static str> {
    Some(match bytes {
        [b'g', b'i', b'm', b'p', b' ', b'x', b'c', b'f', ..] => {
            "GIMP's XCF files are not read. Export the pixels as PNG with File > Export As, or the \
             paths as SVG with Export Path in the menu of the Paths dialog"
        }
        [_, _, _, _, 0xe0, 0xa5, ..] => {
            "Aseprite's own files are not read. Export a PNG with File > Export"
        }
        [0xff, 0xd8, 0xff, ..] => "JPEG images are not read, as they blur edges. Export a PNG",
        [b'G', b'I', b'F', b'8', ..] => "GIF images are not read. Export a PNG",
        [b'B', b'M', _, _, _, _, 0, 0, ..] => "BMP images are not read. Export a PNG",
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => {
            "WebP images are not read. Export a PNG"
        }
        [b'8', b'B', b'P', b'S', ..] => "Photoshop's files are not read. Export a PNG",
        [0x1f, 0x8b, ..] => {
            "files packed with gzip, such as .svgz and .xcf.gz, are not read. Export a plain SVG \
             or a PNG"
        }
        _ => return None,
    })
}

/// The error for bytes that no importer took.
pub(super) fn refusal(bytes: &[u8]) -> ImportError {
    let cause = advice(bytes).unwrap_or(match Format::of(bytes) {
        _ if bytes.is_empty() => "the file is empty",
        Some(Format::Png) => "reading PNG needs the cargo feature `import-png`",
        Some(Format::Pcx) => "reading PCX needs the cargo feature `import-pcx`",
        Some(Format::Xml) => "reading XML needs the cargo feature `import-tiled` or `import-svg`",
        Some(Format::Json) => {
            "reading JSON needs the cargo feature `import-tiled` or `import-ldtk`"
        }
        _ => "it is not a PNG or PCX image, a Tiled map, an LDtk project or an SVG drawing",
    });
    ImportError::new(ErrorKind::Unsupported, cause.into())
}
