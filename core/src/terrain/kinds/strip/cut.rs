//! What crosses a cut between two strips, above the first row of a band.

use crate::terrain::kinds::Step;
use crate::terrain::kinds::flow::{Flow, Pass, barred, start};
use crate::terrain::kinds::planes::Cells;
use crate::terrain::kinds::tiles::{NO_WATER, ROWS, SAND, STIRRED, Tile};

/// Two words for a column of tiles. The first note of a cut says whether it was made.
pub(super) type Note = [u8; 16];

/// How far a column of loose cells is followed to see if it falls. A longer one allows no cut.
const DEEPEST: i32 = 128;

/// How many notes a cut has.
pub(super) fn notes(columns: i32) -> usize {
    columns as usize + 1
}

pub(super) fn clear(notes: &mut [Note]) {
    notes.iter_mut().take(1).for_each(|first| *first = note(0, 0));
}

fn note(first: u64, second: u64) -> Note {
    (u128::from(first) << 64 | u128::from(second)).to_ne_bytes()
}

fn words(note: &Note) -> (u64, u64) {
    let both = u128::from_ne_bytes(*note);
    ((both >> 64) as u64, both as u64)
}

/// The row beside a cut that a walk with the foremost first comes to later.
fn behind(band: i32, step: Step) -> i32 {
    band * ROWS - i32::from(step.is_onward())
}

/// The tile of a word.
fn tile(column: i32, y: i32) -> Tile {
    Tile { column, ..Tile::of(0, y) }
}

impl Flow<'_> {
    /// Prepares for a cut. `None`, with nothing changed, if that might alter the result.
    pub(super) fn cut(&mut self, pass: Pass, band: i32, notes: &mut [Note]) -> Option<()> {
        let (made, notes) = notes.split_first_mut()?;
        match pass {
            Pass::Fall { step, still_too } => {
                let y = behind(band, step);
                for (column, own) in (0..).zip(&mut *notes) {
                    *own = self.crossing(column, y, step, still_too)?;
                }
                for (column, (solid, loose)) in (0..).zip(notes.iter().map(words)) {
                    self.planes.flip(column, y, Cells { solid, loose, mark: 0 });
                    if solid | loose != 0 {
                        self.tiles.note_move(tile(column, y));
                    }
                }
            }
            Pass::Land(step) => {
                let y = behind(band, step);
                for (column, own) in (0..).zip(notes) {
                    let ahead = self.planes.beside(column, y, step);
                    let lands = self.planes.word(column, y).landing_on(ahead);
                    *own = note(if self.is_awake(column, y) { lands } else { 0 }, 0);
                }
            }
            // Slides go in any order, and a grain that could not slide here cannot in its strip.
            Pass::Slide(slide) => {
                let reach = slide.long.y * ((slide.halves + 1) / 2) + slide.short.y;
                let (band, rows) =
                    if reach > 0 { (band - 1, ROWS - reach..ROWS) } else { (band, 0..-reach) };
                for column in 0..notes.len() as i32 {
                    self.slide_in(Tile { column, band }, rows.clone(), &slide);
                }
            }
        }
        *made = note(1, 0);
        Some(())
    }

    fn is_awake(&self, column: i32, y: i32) -> bool {
        self.tiles.rounds_left(tile(column, y)) > 0
    }

    /// The cells of a word that take a step if they have room, and those of them that have it now.
    fn movers(&self, column: i32, y: i32, step: Step, still_too: bool) -> (Cells, u64, u64) {
        let here = self.planes.word(column, y);
        let mut loose = here.movable(still_too);
        if loose == 0 {
            return (here, 0, 0);
        }
        loose &= !barred(self.barriers, start(column, y), step, loose & here.solid);
        let ahead = self.planes.beside(column, y, step);
        (here, loose, loose & (ahead.free() | here.solid & ahead.water()))
    }

    /// The solid and the loose bits that a fall will take across a cut from a word behind it.
    ///
    /// A fall wakes tiles as it goes, which it cannot do across a cut. So it is `None` if anything
    /// that sleeps could move in this tile, or could start a move of this word's cells.
    fn crossing(&self, column: i32, y: i32, step: Step, still_too: bool) -> Option<Note> {
        let is_awake = self.is_awake(column, y);
        let has_room =
            |nth| self.movers(column, tile(column, y).row(nth, false), step, still_too).2;
        if !is_awake && (0..ROWS).any(|nth| has_room(nth) != 0) {
            return None;
        }
        if step.y == 0 {
            return Some(note(0, 0));
        }
        // An unbroken line that ends at a free cell falls. Else its sand sinks, if it has any water.
        let (own, mut lines, _) = self.movers(column, y, step, still_too);
        let (mut falls, mut sinks) = (0, 0);
        for y in (1..DEEPEST + 1).map(|nth| y + nth * step.y) {
            if lines == 0 {
                break;
            }
            let (here, loose, leaders) = self.movers(column, y, step, still_too);
            if lines & leaders != 0 && !self.is_awake(column, y) {
                return None;
            }
            falls |= lines & here.free();
            sinks |= lines & here.water() & own.solid;
            lines &= loose;
        }
        (lines == 0 && (is_awake || falls | sinks == 0))
            .then(|| note(falls & own.solid | sinks, falls))
    }

    /// Wakes the neighbours of each tile of a band in which something has moved.
    pub(super) fn restir(&mut self, band: i32) {
        for tile in (0..self.tiles.size().0).map(|column| Tile { column, band }) {
            if self.tiles.has(tile, STIRRED) {
                self.tiles.shake(tile, self.now);
            }
        }
    }

    /// Completes a pass at a cut, if that was made.
    pub(super) fn stitch(&mut self, pass: Pass, band: i32, notes: &[Note]) {
        let Some((_, notes)) = notes.split_first().filter(|it| words(it.0).0 != 0) else { return };
        let notes = (0..).zip(notes.iter().map(words));
        match pass {
            Pass::Fall { step, .. } => {
                let y = behind(band, step) + step.y;
                for (column, (solid, loose)) in notes {
                    let mark = (solid | loose) & !self.planes.word(column, y).mark;
                    self.planes.flip(column, y, Cells { solid, loose, mark });
                }
            }
            Pass::Land(step) => {
                let y = behind(band, step);
                for (column, (lands, _)) in notes {
                    let here = self.planes.word(column, y);
                    self.planes.flip(
                        column,
                        y,
                        Cells { solid: 0, loose: 0, mark: lands & here.mark },
                    );
                    if lands & here.solid != 0 {
                        self.tiles.set_flags(tile(column, y), SAND, true);
                    }
                    if lands & !here.solid != 0 {
                        self.tiles.set_flags(tile(column, y), NO_WATER, false);
                    }
                }
            }
            Pass::Slide(_) => {}
        }
        self.restir(band - 1);
        self.restir(band);
    }
}
