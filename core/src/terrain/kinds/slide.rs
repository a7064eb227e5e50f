//! Sand sliding off slopes that are steeper than its angle of repose.
//!
//! A grain goes by steps along the axes, so it never slips between two pixels that touch at a corner.
//! The cell that it leaves stays closed, and the one that it reaches can still be passed, so no slide
//! changes what another finds. Each leads downhill, so a heap comes to rest.

use core::ops::Range;

use super::Step;
use super::down::Slide;
use super::flow::{Barriers, Flow, barred, start};
use super::planes::{Cells, WORD};
use super::tiles::{ROWS, SAND, Tile, Walk};

/// The grains of one word on their way.
struct Grains<'a> {
    column: i32,
    y: i32,
    cells: u64,
    /// How far they have come.
    by: Step,
    barriers: Option<&'a dyn Barriers>,
}

impl Flow<'_> {
    pub(super) fn slide(&mut self, slide: &Slide) {
        let mut walk = Walk::new(false);
        while let Some(tile) = self.tiles.next_awake(&mut walk) {
            self.slide_in(tile, 0..ROWS, slide);
        }
    }

    /// In some of a tile's rows, if it was awake for this round's landing.
    #[inline(always)]
    pub(super) fn slide_in(&mut self, tile: Tile, rows: Range<i32>, slide: &Slide) {
        if !self.tiles.has(tile, SAND) {
            return;
        }
        let (barriers, mut any) = (self.barriers_near(tile), 0);
        for y in rows.map(|nth| tile.row(nth, false)) {
            let here = self.planes.word(tile.column, y);
            let cells = here.sand() & !here.mark;
            if cells != 0 {
                let grains = Grains { column: tile.column, y, cells, by: Step::NONE, barriers };
                any |= self.slide_word(grains, slide);
            }
        }
        if any != 0 {
            self.tiles.stir(tile, self.now);
        }
    }

    /// Returns those that moved.
    #[inline(always)]
    fn slide_word(&mut self, mut grains: Grains<'_>, slide: &Slide) -> u64 {
        let &Slide { long, short, halves, runs } = slide;
        let odd = if short.x != 0 { u64::MAX / 3 } else { (-(grains.y & 1)) as u64 };
        let (mut moved, mut step) = (0, if runs { long } else { short });
        for twice in (1..(halves + 1) / 2 + 1).map(|steps| 2 * steps) {
            grains.cells &= if twice > halves { odd } else { u64::MAX };
            self.pass(&mut grains, step);
            if grains.cells == 0 {
                break;
            }
            let ending = match halves - twice {
                ..=0 => u64::MAX,
                _ if runs => u64::MAX,
                1 => !odd,
                _ => 0,
            };
            moved |= self.enter(&grains, ending, if runs { short } else { long });
            (grains.cells, step) = (grains.cells & !moved, long);
        }
        moved
    }

    /// Takes a step with those that have room to pass.
    #[inline(always)]
    fn pass(&self, grains: &mut Grains<'_>, step: Step) {
        let from = start(grains.column, grains.y) + grains.by;
        grains.by = grains.by + step;
        let next = self.planes.beside(grains.column, grains.y, grains.by);
        grains.cells &= !next.solid & !next.mark | next.solid & next.falling();
        if grains.cells != 0 {
            grains.cells &= !barred(grains.barriers, from, step, grains.cells);
        }
    }

    /// Moves those of `ending` whose last step leads into a free cell or still water, and returns them.
    #[inline(always)]
    fn enter(&mut self, grains: &Grains<'_>, ending: u64, step: Step) -> u64 {
        let &Grains { column, y, by, .. } = grains;
        let next = self.planes.beside(column, y, by + step);
        let mut cells = grains.cells & ending & !next.solid & !next.mark;
        if cells != 0 {
            cells &= !barred(grains.barriers, start(column, y) + by, step, cells);
        }
        if cells != 0 {
            let bits = Cells { solid: cells, loose: cells & !next.loose, mark: cells };
            self.planes.flip(column, y, bits);
            self.planes.flip_beside(column, y, by + step, bits);
            self.tiles.stir(Tile::of(column * WORD, y + by.y + step.y), self.now);
        }
        cells
    }
}
