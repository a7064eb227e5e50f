//! Tiles made ready to be painted: into many cells, or once as an object.

use bitfall::outline::{Fine, Point, Transform};

use super::library::Library;
use super::properties::Traits;
use super::tileset::{Cut, Tile};
use crate::import::bitmap::Columns;
use crate::import::pen;
use crate::import::{Bitmap, Result, checked_size};

/// Positions are relative to the bottom left corner of a cell, where Tiled anchors a tile.
pub(super) struct Stamp {
    pub(super) tile: Tile,
    /// Where the tile's own coordinates go, and so its collision shapes.
    pub(super) transform: Transform,
    pub(super) bitmap: Bitmap,
    /// The top left of the bitmap.
    pub(super) corner: [i64; 2],
    pub(super) traits: Traits,
    /// The top edge of the box around its solid pixels, in the bitmap: left, right and y.
    pub(super) top: Option<[i64; 3]>,
}

impl Stamp {
    pub(super) fn new(
        tile: Tile,
        traits: Traits,
        cell: Point,
        library: &mut Library,
    ) -> Result<Self> {
        let cut = tile.cut(library)?;
        let transform = tile.fit(&cut, tile.size_in(cell, &cut));
        let Transform { x_axis, y_axis, origin } = transform;
        let far = transform.apply(cut.size());
        let corner = [origin.x.min(far.x).round(), origin.y.min(far.y).round()];
        let [right, bottom] = [origin.x.max(far.x).round(), origin.y.max(far.y).round()];
        let (width, height) =
            checked_size((right - corner[0]).max(1), (bottom - corner[1]).max(1))?;
        library.count_pixels(width, height)?;

        // The transform only flips, swaps and scales the axes, so each can be undone alone.
        let undo = |first: i64, count: u32, origin: Fine, scale: Fine| -> Vec<i64> {
            let source = |pixel| (Fine::from_int(pixel as i32) + Fine::HALF - origin) / scale;
            (first..).take(count as usize).map(|pixel| source(pixel).floor()).collect()
        };
        let columns = undo(corner[0], width, origin.x, x_axis.x + y_axis.x);
        let rows = undo(corner[1], height, origin.y, x_axis.y + y_axis.y);
        let swapped = x_axis.x == Fine::ZERO;
        let mut bitmap = Bitmap::new(width, height)?;
        for (y, &row) in (0..).zip(&rows) {
            bitmap.add_row(y, Columns::ALL, &columns, |column| {
                cut.is_solid(if swapped { [row, column] } else { [column, row] })
            });
        }
        Ok(Self { tile, transform, top: bitmap.top(), bitmap, corner, traits })
    }
}

/// The pixels of a tile object, which may be scaled and turned by any amount.
pub(super) struct Decal {
    pub(super) cut: Cut,
    /// From the tile's own pixels to the map's.
    pub(super) transform: Transform,
}

impl Decal {
    pub(super) fn corners(&self) -> [Point; 4] {
        let Point { x, y } = self.cut.size();
        let zero = Fine::ZERO;
        [(zero, zero), (x, zero), (x, y), (zero, y)]
            .map(|(x, y)| self.transform.apply(Point::new(x, y)))
    }

    /// Left, top, right and bottom of the pixels that it may cover.
    pub(super) fn bounds(&self) -> [i64; 4] {
        let [low, high] = pen::bounds(&self.corners()).unwrap_or_default();
        [low.x, low.y, high.x, high.y].map(Fine::round)
    }

    /// Paints each pixel whose centre is on a solid one of the tile. `origin` is the plane's.
    pub(super) fn paint(&self, plane: &mut Bitmap, origin: [i64; 2]) {
        let Transform { x_axis: a, y_axis: b, origin: start } = self.transform;
        let area = a.x * b.y - a.y * b.x;
        let undo = |v: Point| [(v.x * b.y - v.y * b.x) / area, (a.x * v.y - a.y * v.x) / area];
        let [left, top, right, bottom] = self.bounds();
        let (left, right) = (left.max(origin[0]), right.min(origin[0] + i64::from(plane.width)));
        let rows = top.max(origin[1])..bottom.min(origin[1] + i64::from(plane.height));
        let step = undo(Point::from_int(1, 0));
        let mut row = Vec::new();
        for y in rows.take_while(|_| left < right && area != Fine::ZERO) {
            let centre =
                Point::from_int(left as i32, y as i32) + Point::new(Fine::HALF, Fine::HALF);
            let mut at = undo(centre - start);
            row.clear();
            row.extend((left..right).map(|_| {
                let here = at.map(Fine::floor);
                at = [at[0] + step[0], at[1] + step[1]];
                self.cut.is_solid(here)
            }));
            let columns = Columns { first: (left - origin[0]) as usize, step: 1 };
            plane.add_row((y - origin[1]) as u32, columns, &row, |solid| solid);
        }
    }
}
