//! Changing kinds by command, and waking what that concerns.

use super::Step;
use super::flow::Flow;
use super::planes::{Cells, Planes, WORD, span};
use super::tiles::{Tile, WAKEFUL};
use crate::terrain::{PixelBox, Span};
use crate::value::kind::Kind;

/// What is done to the pixels of a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Brush {
    /// All become of this kind.
    Fill(Kind),
    /// All but rock become free.
    Carve,
    /// Solid and sand do.
    Blast,
}

impl Flow<'_> {
    /// Returns whether any pixel changed.
    pub(crate) fn paint(&mut self, Span { y, left, right }: Span, brush: Brush) -> bool {
        let mut changed = false;
        for column in left >> 6..(right >> 6) + 1 {
            let old = self.planes.word(column, y);
            let (spared, kind) = match brush {
                Brush::Fill(kind) => (0, kind),
                Brush::Carve => (old.rock(), Kind::Free),
                Brush::Blast => (old.rock() | old.water(), Kind::Free),
            };
            changed |= self.planes.put(
                column,
                y,
                span(left - column * WORD, right - column * WORD) & !spared,
                kind,
            );
        }
        changed
    }

    /// Makes a cell in the world of a kind, within a tick.
    pub(crate) fn put(&mut self, at: Step, kind: Kind) {
        if self.planes.put(at.x >> 6, at.y, Planes::bit(at), kind) {
            self.tiles.stir(Tile::of(at.x, at.y), self.now);
        }
    }

    /// Wakes the tiles of an area that hold sand or water. If the area has `changed`, it stamps all.
    #[inline(never)]
    pub(crate) fn wake(&mut self, area: PixelBox, changed: bool) {
        for tile in self.tiles.within(area) {
            if self.holds(tile.pixels(), |cells| cells.loose) {
                self.tiles.set(tile, WAKEFUL, self.now);
            } else if changed {
                self.tiles.set(tile, self.tiles.rounds_left(tile), self.now);
            }
        }
    }

    /// Wakes the tiles that hold sand within an area.
    pub(crate) fn wake_sand(&mut self, area: PixelBox) {
        for tile in self.tiles.within(area) {
            if self.holds(tile.pixels().clipped(area), Cells::sand) {
                self.tiles.set(tile, WAKEFUL, self.now);
            }
        }
    }

    pub(crate) fn has_sand(&self, area: PixelBox) -> bool {
        self.tiles.within(area).any(|tile| self.holds(tile.pixels().clipped(area), Cells::sand))
    }

    /// Whether a part of one tile has any of the cells that `pick` gives.
    #[inline]
    fn holds(&self, part: PixelBox, pick: impl Fn(Cells) -> u64) -> bool {
        let (column, wanted) = (part.left >> 6, span(part.left % WORD, part.right % WORD));
        (part.top..part.bottom + 1).any(|y| pick(self.planes.word(column, y)) & wanted != 0)
    }
}
