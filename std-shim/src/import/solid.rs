//! Decides which pixels of an image are solid.

use super::Bitmap;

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

    #[inline]
    pub(super) fn put(&mut self, x: u32, y: u32, [red, green, blue, alpha]: Pixel) {
        let is = |colour| [red, green, blue].map(narrow) == colour;
        let alpha = if self.rule.transparent.is_some_and(is) { 0 } else { alpha };
        let opaque = alpha >= 0x8000;
        let solid = match self.rule.solid {
            Solid::Auto => opaque,
            Solid::Alpha(least) => narrow(alpha) >= least,
            Solid::Brightness(least) => {
                let luma = 299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue);
                opaque && narrow((luma / 1000) as u16) >= least
            }
            Solid::Key(key) => opaque && !is(key),
        };
        self.solid.add(x, y, solid);
        match &mut self.not_black {
            Some(not_black) if opaque => not_black.add(x, y, red | green | blue != 0),
            Some(_) => self.not_black = None,
            None => {}
        }
    }

    pub(super) fn finish(self) -> Bitmap {
        self.not_black.unwrap_or(self.solid)
    }
}
