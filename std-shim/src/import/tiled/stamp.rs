//! A tile made ready to be painted into many cells.

use bitfall::outline::{Fine, Point, Transform};

use super::library::Library;
use super::tileset::Tile;
use crate::import::bitmap::Columns;
use crate::import::{Bitmap, Result, checked_size};

/// Positions are relative to the bottom left corner of a cell, where Tiled anchors a tile.
pub(super) struct Stamp {
    pub(super) tile: Tile,
    /// Where the tile's own coordinates go, and so its collision shapes.
    pub(super) transform: Transform,
    pub(super) bitmap: Bitmap,
    /// The top left of the bitmap.
    pub(super) corner: [i64; 2],
}

impl Stamp {
    pub(super) fn new(tile: Tile, cell: Point, library: &mut Library) -> Result<Self> {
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
        let mut bitmap = Bitmap::new(width, height);
        for (y, &row) in (0..).zip(&rows) {
            bitmap.add_row(y, Columns::ALL, &columns, |column| {
                cut.is_solid(if swapped { [row, column] } else { [column, row] })
            });
        }
        Ok(Self { tile, transform, bitmap, corner })
    }
}
