//! Which kind each pixel of an image is.

use super::bitmap::Columns;
use super::{Bitmap, Kind, Level, Result, fail};

/// Which pixels of an image are rock, sand and water. Maps and drawings say so by
/// [roles](super::Role).
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ImageKinds {
    /// None are.
    #[default]
    None,
    /// A palette index is a kind: 0 free, 1 solid, 2 rock, 3 sand and 4 water.
    Indices,
    /// A pixel of this red, green and blue is of that kind. The others are solid or free as usual.
    Colors(Vec<([u8; 3], Kind)>),
}

pub(super) const NO_PALETTE: &str = "it has no palette, so no indices to read as kinds. Save it as \
    indexed, or give colours, such as kinds = { sand = \"#e0c080\" }";

/// Builds the planes of a level from palette indices.
pub(super) struct Indexed {
    solid: Bitmap,
    planes: [(Kind, Bitmap); 3],
}

impl Indexed {
    pub(super) fn new(width: u32, height: u32) -> Result<Self> {
        let blank = || Bitmap::new(width, height);
        let planes = [(Kind::Rock, blank()?), (Kind::Sand, blank()?), (Kind::Water, blank()?)];
        Ok(Self { solid: blank()?, planes })
    }

    /// Takes some or all of the pixels of row `y`.
    pub(super) fn put(&mut self, y: u32, columns: Columns, indices: &[u8]) -> Result<()> {
        let is_unknown = |&(_, &index): &(usize, &u8)| usize::from(index) >= Kind::ALL.len();
        if let Some((nth, index)) = indices.iter().enumerate().find(is_unknown) {
            fail!(
                Invalid,
                "pixel ({}, {y}) has palette index {index}, which is no kind; they are 0 free, \
                 1 solid, 2 rock, 3 sand and 4 water",
                columns.first + nth * columns.step
            );
        }
        let is_solid = |index| index != Kind::Free as u8 && index != Kind::Water as u8;
        self.solid.add_row(y, columns, indices, is_solid);
        for (kind, plane) in &mut self.planes {
            plane.add_row(y, columns, indices, |index| index == *kind as u8);
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Level {
        let size = (self.solid.width, self.solid.height);
        Level { planes: self.planes.into(), ..Level::new(size, Some(self.solid.into_bytes(false))) }
    }
}

/// A level of the `solid` pixels, in which those of each colour are of its kind. `others` gives the
/// pixels that are not of a colour, and `opaque` is all that are of any.
pub(super) fn by_colors(
    mut solid: Bitmap,
    colors: &[([u8; 3], Kind)],
    opaque: &Bitmap,
    mut others: impl FnMut([u8; 3]) -> Result<Bitmap>,
) -> Result<Level> {
    let mut planes: Vec<(Kind, Bitmap)> = Vec::new();
    for &(color @ [red, green, blue], kind) in colors {
        let mut own = others(color)?;
        own.combine(opaque, |others, opaque| opaque & !others);
        if own.top().is_none() {
            fail!(
                Invalid,
                "no pixel has the colour #{red:02x}{green:02x}{blue:02x}, which was given for {kind}"
            );
        }
        match kind {
            Kind::Free | Kind::Water => solid.combine(&own, |solid, own| solid & !own),
            _ => solid.combine(&own, |solid, own| solid | own),
        }
        match planes.iter_mut().find(|(its, _)| *its == kind) {
            Some((_, plane)) => plane.combine(&own, |plane, own| plane | own),
            None if matches!(kind, Kind::Free | Kind::Solid) => {}
            None => planes.push((kind, own)),
        }
    }
    let size = (solid.width, solid.height);
    Ok(Level { planes, ..Level::new(size, Some(solid.into_bytes(false))) })
}
