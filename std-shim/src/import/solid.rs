//! Decides which pixels of an image are solid.

use super::bitmap::{Bitmap, Columns};
use super::{Result, Warnings};

/// Which pixels of an image are solid. A pixel is *transparent* if its alpha is below a half.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Solid {
    /// Those that are not transparent or, in an image with no transparent pixel, not black. In a
    /// tileset, black is empty only beside exactly one other colour.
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
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Rule {
    pub(super) solid: Solid,
    /// A colour that a tileset declares to be transparent.
    pub(super) transparent: Option<[u8; 3]>,
    /// Whether the image holds tiles, where black is more often a colour than a background.
    pub(super) is_tileset: bool,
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
    /// Of an opaque tileset: whether it has black, and its first two other colours.
    has_black: bool,
    colours: Vec<[u16; 3]>,
}

impl Sieve {
    pub(super) fn new(width: u32, height: u32, rule: Rule) -> Result<Self> {
        let blank = || Bitmap::new(width, height);
        let not_black = (rule.solid == Solid::Auto).then(blank).transpose()?;
        Ok(Self { rule, solid: blank()?, not_black, has_black: false, colours: Vec::new() })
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
            for &[red, green, blue, _] in pixels.iter().take_while(|_| self.rule.is_tileset) {
                let colour = [red, green, blue];
                if colour == [0; 3] {
                    self.has_black = true;
                } else if self.colours.len() < 2 && !self.colours.contains(&colour) {
                    self.colours.push(colour);
                }
            }
        }
    }

    pub(super) fn finish(self, warnings: &mut Warnings) -> Bitmap {
        match self.not_black {
            Some(not_black) if !self.has_black => not_black,
            Some(not_black) if self.colours.len() == 1 => {
                warnings.say(
                    "black is taken as empty, since the tiles have one other colour and no \
                     transparency; set solid = \"alpha\" for whole tiles, or key = \"#000000\"",
                );
                not_black
            }
            Some(_) => {
                warnings.say(
                    "black is taken as solid, since the tiles are opaque art; set \
                     key = \"#000000\" if it is empty, or solid = \"alpha\"",
                );
                self.solid
            }
            None => self.solid,
        }
    }
}
