//! Decides which pixels of an image are solid.

use super::bitmap::{Bitmap, Columns};

/// Which pixels of an image are solid. A pixel is *transparent* if its alpha is below a half.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solid {
    /// Those that are not transparent or, in an image with no transparent pixel, not black.
    #[default]
    Auto,
    /// Those whose alpha, from 0 to 255, is at least this.
    Alpha(u8),
    /// Those that are not transparent and whose Rec. 601 luma, from 0 to 255, is at least this.
    Brightness(u8),
    /// Those that are neither transparent nor of this red, green and blue.
    Key([u8; 3]),
}

/// All that decides the mask of one image.
#[derive(Clone, Copy)]
pub(super) struct Rule {
    pub(super) solid: Solid,
    /// A colour that a tileset declares to be transparent.
    pub(super) transparent: Option<[u8; 3]>,
}

/// Red, green, blue and alpha, each from 0 to 65,535.
pub(super) type Pixel = [u16; 4];

pub(super) fn widen(sample: u8) -> u16 {
    u16::from(sample) * 257
}

fn narrow(sample: u16) -> u8 {
    ((u32::from(sample) + 128) / 257) as u8
}

fn luma(pixel: Pixel) -> u8 {
    let [red, green, blue, _] = pixel.map(u32::from);
    narrow(((299 * red + 587 * green + 114 * blue) / 1000) as u16)
}

/// Builds a mask from pixels that come in any order, without keeping their colours.
pub(super) struct Sieve {
    rule: Rule,
    solid: Bitmap,
    /// What [`Solid::Auto`] gives for as long as no pixel has been transparent.
    not_black: Option<Bitmap>,
}

impl Sieve {
    pub(super) fn new(width: u32, height: u32, rule: Rule) -> Self {
        let not_black = (rule.solid == Solid::Auto).then(|| Bitmap::new(width, height));
        Self { rule, solid: Bitmap::new(width, height), not_black }
    }

    /// Takes some or all of the pixels of row `y`.
    pub(super) fn put(&mut self, y: u32, columns: Columns, pixels: &mut [Pixel]) {
        let is = |colour, [red, green, blue, _]: Pixel| [red, green, blue].map(narrow) == colour;
        let opaque = |[.., alpha]: Pixel| alpha >= 0x8000;
        if let Some(colour) = self.rule.transparent {
            pixels.iter_mut().filter(|pixel| is(colour, **pixel)).for_each(|pixel| pixel[3] = 0);
        }
        let solid = &mut self.solid;
        match self.rule.solid {
            Solid::Auto => solid.add_row(y, columns, pixels, opaque),
            Solid::Alpha(least) => solid.add_row(y, columns, pixels, |p| narrow(p[3]) >= least),
            Solid::Brightness(least) => {
                solid.add_row(y, columns, pixels, |p| opaque(p) && luma(p) >= least)
            }
            Solid::Key(key) => solid.add_row(y, columns, pixels, |p| opaque(p) && !is(key, p)),
        }
        self.not_black.take_if(|_| !pixels.iter().copied().all(opaque));
        if let Some(not_black) = &mut self.not_black {
            not_black.add_row(y, columns, pixels, |[red, green, blue, _]| red | green | blue != 0);
        }
    }

    pub(super) fn finish(self) -> Bitmap {
        self.not_black.unwrap_or(self.solid)
    }
}
