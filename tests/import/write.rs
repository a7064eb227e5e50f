//! Writers of levels, which follow the specifications and share no code with the readers.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::{Compression, Crc, write::ZlibEncoder};

pub(crate) fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Samples of `depth` bits, highest bit first, padded to a whole byte.
fn pack(samples: impl Iterator<Item = u16>, depth: u8) -> Vec<u8> {
    let bits: Vec<_> =
        samples.flat_map(|sample| (0..depth).rev().map(move |i| (sample >> i & 1) as u8)).collect();
    bits.chunks(8)
        .map(|byte| byte.iter().zip((0..8).rev()).map(|(bit, i)| bit << i).sum())
        .collect()
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Png<'a> {
    pub colour_type: u8,
    pub depth: u8,
    pub interlaced: bool,
    pub palette: &'a [u8],
    pub transparency: &'a [u8],
}

impl Png<'_> {
    pub(crate) const GREY: Self =
        Self { colour_type: 0, depth: 8, interlaced: false, palette: &[], transparency: &[] };
    pub(crate) const RGBA: Self = Self { colour_type: 6, ..Self::GREY };

    /// An image with the samples that `pixel` gives for each character.
    pub(crate) fn draw(self, rows: &[impl AsRef<str>], pixel: impl Fn(u8) -> Vec<u16>) -> Vec<u8> {
        // The pass that each pixel of an 8 x 8 block belongs to.
        let passes = ["16462646", "77777777", "56565656", "77777777"]
            .into_iter()
            .chain(["36463646", "77777777", "56565656", "77777777"]);
        let mut data = Vec::new();
        for pass in if self.interlaced { "1234567" } else { "*" }.bytes() {
            for (row, passes) in rows.iter().zip(passes.clone().cycle()) {
                let pixels = row.as_ref().bytes().zip(passes.bytes().cycle());
                let pixels = pixels.filter(|&(_, its)| its == pass || !self.interlaced);
                let line = pack(pixels.flat_map(|(c, _)| pixel(c)), self.depth);
                if !line.is_empty() {
                    data.push(0);
                    data.extend(line);
                }
            }
        }
        self.wrap(rows[0].as_ref().len() as u32, rows.len() as u32, &data)
    }

    /// A file around filtered rows.
    pub(crate) fn wrap(self, width: u32, height: u32, data: &[u8]) -> Vec<u8> {
        let form = [self.depth, self.colour_type, 0, 0, self.interlaced.into()];
        let header = [&width.to_be_bytes()[..], &height.to_be_bytes(), &form].concat();
        let mut file = b"\x89PNG\r\n\x1a\n".to_vec();
        for (name, body) in [
            (b"IHDR", &header[..]),
            (b"PLTE", self.palette),
            (b"tRNS", self.transparency),
            (b"IDAT", &zlib(data)),
            (b"IEND", &[]),
        ] {
            if !body.is_empty() || name == b"IEND" {
                let named = [name, body].concat();
                let mut crc = Crc::new();
                crc.update(&named);
                file.extend((body.len() as u32).to_be_bytes());
                file.extend(named.into_iter().chain(crc.sum().to_be_bytes()));
            }
        }
        file
    }
}

/// White for `#`, on a transparent ground.
pub(crate) fn png(rows: &[impl AsRef<str>]) -> Vec<u8> {
    Png::RGBA.draw(rows, |c| vec![255, 255, 255, if c == b'#' { 255 } else { 0 }])
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pcx<'a> {
    pub depth: u8,
    pub planes: u8,
    /// Rows are padded to a multiple of this many bytes.
    pub align: usize,
    pub compressed: bool,
    pub palette: &'a [u8],
}

impl Pcx<'_> {
    /// An image with the sample that `pixel` gives for each character and plane.
    pub(crate) fn draw(self, rows: &[impl AsRef<str>], pixel: impl Fn(u8, u8) -> u16) -> Vec<u8> {
        let width = rows[0].as_ref().len();
        let lane = (width * usize::from(self.depth)).div_ceil(8).next_multiple_of(self.align);
        let mut file = vec![10, 5, self.compressed.into(), self.depth];
        // The window need not start at zero.
        let window = [3, 7, 3 + width - 1, 7 + rows.len() - 1, 72, 72];
        file.extend(window.into_iter().flat_map(|value| (value as u16).to_le_bytes()));
        file.extend(self.palette.iter().take(48));
        file.resize(65, 0);
        file.extend([self.planes, lane as u8, (lane >> 8) as u8, 1]);
        file.resize(128, 0);
        for row in rows {
            // Runs may cross from one plane to the next.
            let mut line = Vec::new();
            for plane in 0..self.planes {
                line.extend(pack(row.as_ref().bytes().map(|c| pixel(c, plane)), self.depth));
                line.resize(lane * usize::from(plane + 1), 0xff);
            }
            for run in line.chunk_by(|a, b| a == b).flat_map(|run| run.chunks(63)) {
                if self.compressed && (run.len() > 1 || run[0] >= 0xc0) {
                    file.extend([0xc0 | run.len() as u8, run[0]]);
                } else {
                    file.extend(run);
                }
            }
        }
        if (self.depth, self.planes) == (8, 1) {
            file.push(12);
            file.extend(self.palette.iter().copied().chain([0; 768]).take(768));
        }
        file
    }
}

pub(crate) fn base64(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(bytes)
}

/// A tileset's image, held in the map itself.
pub(crate) fn image(rows: &[impl AsRef<str>]) -> String {
    format!("<image format='png'><data encoding='base64'>{}</data></image>", base64(&png(rows)))
}

/// A map of `width` x `height` cells, each `side` px square.
pub(crate) fn map(width: usize, height: usize, side: usize, content: &str) -> String {
    format!(
        "<map orientation='orthogonal' width='{width}' height='{height}' tilewidth='{side}' \
         tileheight='{side}'>\n{content}\n</map>"
    )
}

/// The first tileset of a map, with square tiles.
pub(crate) fn tileset(side: usize, content: &str) -> String {
    format!(
        "<tileset firstgid='1' name='rock' tilewidth='{side}' tileheight='{side}'>{content}</tileset>"
    )
}

/// A tile layer from rows of comma-separated ids.
pub(crate) fn layer(attributes: &str, rows: &[&str]) -> String {
    let (width, height, cells) = (rows[0].split(',').count(), rows.len(), rows.join(",\n"));
    format!(
        "<layer {attributes} width='{width}' height='{height}'>\
         <data encoding='csv'>\n{cells}\n</data></layer>"
    )
}

pub(crate) fn svg(content: &str) -> String {
    format!("<svg xmlns='http://www.w3.org/2000/svg' width='64' height='48'>\n{content}\n</svg>")
}

/// Custom properties, which are booleans where they can be and else strings.
pub(crate) fn properties(pairs: &[(&str, &str)]) -> String {
    let property = |(name, value): &(&str, &str)| {
        let kind = if value.parse::<bool>().is_ok() { "bool" } else { "string" };
        format!("<property name='{name}' type='{kind}' value='{value}'/>")
    };
    format!("<properties>{}</properties>", pairs.iter().map(property).collect::<String>())
}
