//! Levelling: a search through each body of still water that reaches into a tile that is awake.
//!
//! Its highest cells, the *sources*, move to the lowest free ones beside it, the *sinks*, while that
//! takes them down. So water spreads, both arms of a U-tube level, and all comes exactly to rest.
//!
//! Where the surface is upright, at a *face*, several cells of a row move at once, and the more the
//! further they are from the middle height. Every other round is for faces alone. So a wall of water
//! slumps and runs out, and does not just shrink.
//!
//! While it runs, water that it has been through is marked and not loose.

use super::flow::{Flow, start};
use super::planes::{Cells, FALLING_WATER, FREE, Planes, VISITED, WORD, span, take_first};
use super::ranking::{Place, Ranking, Slot};
use super::tiles::{NO_WATER, ROWS, SEARCHED, Tile, Walk};
use super::{Down, Step};
use crate::terrain::PixelBox;

/// The most cells that a row of a face gives or gains in a round, and the pixels of height for each.
const FASTEST: i32 = 6;
const HEAD: i32 = 4;

/// How far a film on the ground runs to an edge, in pixels.
const RUN_OFF: i32 = 64;

/// A search stops after this many runs of cells, but for one round in every [`THOROUGH`].
const BUDGET: u32 = 2048;
const THOROUGH: u32 = 16;

/// How many sources and sinks a search keeps. Its queue has four times the room.
const fn most(width: u16, height: u16) -> usize {
    (width as usize + height as usize) / 8 + 2
}

pub(super) const fn scratch_bytes(width: u16, height: u16) -> usize {
    6 * most(width, height) * size_of::<Slot>()
}

/// What all searches of a round share.
struct Round {
    pull: Step,
    fall: Step,
    faces_only: bool,
    mirrored: bool,
    budget: u32,
    /// Holds the tiles that have been searched.
    searched: PixelBox,
}

/// One search.
struct Search<'a> {
    sources: Ranking<'a>,
    sinks: Ranking<'a>,
    /// A ring of cells to go on from. What does not fit is left to another search.
    queue: &'a mut [Slot],
    first: usize,
    waiting: usize,
}

impl Search<'_> {
    fn push(&mut self, at: Step) {
        let (end, room) = (self.first + self.waiting, self.queue.len());
        if let Some(slot) = self.queue.get_mut(if end < room { end } else { end - room })
            && self.waiting < room
        {
            (*slot, self.waiting) = (Place::new(at, 0).slot(), self.waiting + 1);
        }
    }

    fn pop(&mut self) -> Option<Step> {
        self.waiting = self.waiting.checked_sub(1)?;
        let place = Place::load(self.queue.get(self.first)?);
        self.first = if self.first + 1 < self.queue.len() { self.first + 1 } else { 0 };
        Some(place.at())
    }
}

#[inline]
fn still(cells: Cells) -> u64 {
    cells.water() & !cells.mark
}

impl Flow<'_> {
    pub(super) fn level(&mut self, down: &Down, round: u32, mirrored: bool) {
        let mut round = Round {
            pull: down.pull,
            fall: down.fall(round / 2),
            faces_only: round % 2 == 1,
            mirrored,
            budget: if round.is_multiple_of(THOROUGH) { u32::MAX } else { BUDGET },
            searched: PixelBox { left: i32::MAX, top: i32::MAX, right: -1, bottom: -1 },
        };
        let (scratch, mut walk) = (core::mem::take(&mut self.scratch), Walk::new(mirrored));
        while let Some(tile) = self.tiles.next_awake(&mut walk) {
            for nth in 0..if self.tiles.has(tile, NO_WATER) { 0 } else { ROWS } {
                let (column, y) = (tile.column, tile.row(nth, mirrored));
                // Each search marks its own first cell at least.
                while let cells @ 1.. = still(self.planes.word(column, y)) {
                    let x =
                        if mirrored { 63 - cells.trailing_zeros() } else { cells.leading_zeros() };
                    let seed = Step { x: column * WORD + x as i32, y };
                    self.search(seed, &mut round, scratch.as_chunks_mut().0);
                }
            }
        }
        self.scratch = scratch;
        let PixelBox { left, top, right, bottom } = round.searched;
        for band in top..bottom + 1 {
            (left..right + 1).for_each(|column| self.unmark(Tile { column, band }));
        }
    }

    fn unmark(&mut self, tile: Tile) {
        for nth in 0..if self.tiles.has(tile, SEARCHED) { ROWS } else { 0 } {
            let here = self.planes.word(tile.column, tile.row(nth, false));
            let mark = here.free() & here.mark;
            self.planes.flip(
                tile.column,
                tile.row(nth, false),
                Cells { solid: 0, loose: mark, mark },
            );
        }
        self.tiles.set_flags(tile, SEARCHED, false);
    }

    /// Flips some cells of the word that holds `at` between free or still water, and visited.
    #[cfg_attr(small_cpu, inline(never))]
    fn mark(&mut self, at: Step, loose: u64, mark: u64, round: &mut Round) {
        let tile @ Tile { column, band } = Tile::of(at.x, at.y);
        self.planes.flip(column, at.y, Cells { solid: 0, loose, mark });
        self.tiles.set_flags(tile, SEARCHED, true);
        let own = PixelBox { left: column, top: band, right: column, bottom: band };
        round.searched = round.searched.joined(own);
    }

    #[inline(never)]
    fn search(&mut self, seed: Step, round: &mut Round, mut scratch: &mut [Slot]) {
        let most = most(self.planes.width as u16, self.planes.height as u16);
        let mut ranking = |direction| {
            let slots = scratch.split_off_mut(..most).unwrap_or_default();
            Ranking::new(slots, direction, round.mirrored)
        };
        let (sources, sinks) = (ranking(-round.pull), ranking(round.pull));
        let mut search = Search { sources, sinks, queue: scratch, first: 0, waiting: 0 };
        let (mut next, mut runs) = (Some(seed), 0);
        while let Some(at) = next {
            if runs == round.budget {
                // It stays awake until a thorough round.
                let tile = Tile::of(seed.x, seed.y);
                self.tiles.set(tile, self.tiles.rounds_left(tile).max(2), self.now);
                break;
            }
            runs += u32::from(self.visit(at, &mut search, round));
            next = search.pop();
        }
        self.pour(search.sources.sorted(), search.sinks.sorted(), round);
    }

    #[cfg_attr(small_cpu, inline(never))]
    fn crossed(&self, at: Step, step: Step) -> u64 {
        self.barriers.map_or(0, |it| it.crossed(at, step))
    }

    /// Goes through the run of still water around a cell, within its word. False if there is none.
    #[inline]
    fn visit(&mut self, at: Step, search: &mut Search<'_>, round: &mut Round) -> bool {
        let (column, x, east) = (at.x >> 6, at.x & 63, Step { x: 1, y: 0 });
        let (water, origin) = (still(self.planes.word(column, at.y)), start(column, at.y));
        if water & Planes::bit(at) == 0 {
            return false;
        }
        let ends = |neighbours: u64, step| !neighbours | self.crossed(origin, step);
        let last = (ends(water << 1, east) & span(x, WORD)).leading_zeros();
        let first = 63 - (ends(water >> 1, -east) & span(0, x)).trailing_zeros();
        let run = span(first as i32, last as i32);
        self.mark(at, run, run, round);

        let mut step = east;
        for _ in 0..4 {
            let next = self.planes.beside(column, at.y, step);
            let joined = run & !next.solid & !self.crossed(origin, step);
            // A cell of each run that it leads to.
            let onward = joined & still(next);
            let mut onward = onward & (!(onward >> 1) | self.crossed(origin + step, -east));
            while let Some(x) = take_first(&mut onward) {
                search.push(origin + step + Step { x, y: 0 });
            }
            let side = step.dot(round.fall.turned());
            if side != 0 || (step != round.fall && !round.faces_only) {
                let mut open = joined & !(next.loose ^ next.mark);
                while let Some(x) = take_first(&mut open) {
                    self.offer(origin + Step { x, y: 0 }, step, search, round);
                }
            }
            step = step.turned();
        }
        true
    }

    /// The cell that a step leads to, and what is there. `None` at a segment.
    #[cfg_attr(small_cpu, inline(never))]
    pub(crate) fn next(&self, from: Step, step: Step) -> Option<(Step, [bool; 3])> {
        (self.crossed(from, step) >> 63 == 0).then(|| (from + step, self.planes.cell(from + step)))
    }

    /// The first free cell along a row, past any stream that falls there.
    #[inline(never)]
    fn next_free(&self, mut at: Step, step: Step) -> Option<Step> {
        for _ in 0..2 * FASTEST {
            match self.next(at, step)? {
                (free, FREE) => return Some(free),
                (next, FALLING_WATER) => at = next,
                _ => break,
            }
        }
        None
    }

    /// Offers a cell of water, and the sinks that a `step` out of it leads to.
    fn offer(&self, at: Step, step: Step, search: &mut Search<'_>, round: &Round) -> Option<()> {
        let side = step.dot(round.fall.turned());
        search.sources.offer(Place::new(at, -side));
        let mut free = if side == 0 {
            self.next(at, step).filter(|it| it.1 == FREE)?.0
        } else {
            self.next_free(at, step)?
        };
        search.sinks.offer(Place::new(free, side));
        let is_on_ground = self.next(at, round.fall).is_none_or(|(_, [solid, ..])| solid);
        for _ in 0..if side != 0 && is_on_ground { RUN_OFF } else { 0 } {
            if let Some((below, FREE)) = self.next(free, round.fall) {
                search.sinks.offer(Place::new(below, 0));
                break;
            }
            free = self.next(free, step).filter(|it| it.1 == FREE)?.0;
        }
        Some(())
    }

    /// Moves water from the sources to the sinks, each best first, for as long as that is downhill.
    #[inline(never)]
    fn pour(&mut self, sources: &[Slot], sinks: &[Slot], round: &mut Round) -> Option<()> {
        let (pull, across) = (round.pull, round.fall.turned());
        let depth = |slot: &Slot| Place::load(slot).at().dot(pull);
        let middle = (depth(sources.first()?) + depth(sinks.first()?)) / 2;
        let (mut sources, mut sinks) =
            (Rows::of(sources, middle, pull), Rows::of(sinks, middle, pull));
        // Each turn uses up a cell of one of the two.
        loop {
            let (from, to) = (sources.current(across)?, sinks.current(across)?);
            if self.planes.cell(from) != VISITED {
                sources.left = 0;
            } else if self.planes.cell(to) != FREE {
                sinks.left = 0;
            } else if from.dot(pull) >= to.dot(pull) {
                return None;
            } else {
                for at in [from, to] {
                    self.mark(at, 0, Planes::bit(at), round);
                    self.tiles.stir(Tile::of(at.x, at.y), self.now);
                }
                sources.advance(self.next(from, sources.step).map(|it| it.0));
                sinks.advance(self.next_free(to, sinks.step));
            }
        }
    }
}

/// The cells of sources or sinks: those of each place's row in turn.
struct Rows<'a> {
    places: core::slice::Iter<'a, Slot>,
    middle: i32,
    pull: Step,
    at: Step,
    step: Step,
    /// How many cells of this row are still to move.
    left: i32,
}

impl<'a> Rows<'a> {
    fn of(places: &'a [Slot], middle: i32, pull: Step) -> Self {
        Self { places: places.iter(), middle, pull, at: Step::NONE, step: Step::NONE, left: 0 }
    }

    #[cfg_attr(small_cpu, inline(never))]
    fn current(&mut self, across: Step) -> Option<Step> {
        if self.left == 0 {
            let place = Place::load(self.places.next()?);
            let (at, side) = (place.at(), place.side());
            let head = (at.dot(self.pull) - self.middle).abs() / (HEAD * Down::UNIT);
            (self.at, self.step) = (at, across * side);
            self.left = if side == 0 { 1 } else { FASTEST.min(1 + head) };
        }
        Some(self.at)
    }

    fn advance(&mut self, next: Option<Step>) {
        (self.at, self.left) = next.map_or((self.at, 0), |next| (next, self.left - 1));
    }
}
