//! A pass in strips of rows, which threads can run side by side with the result of one walk.
//!
//! A strip is terrain of its own, with rows counted from its top. What would cross a *cut* between two
//! is worked out as the cut is made, and is stitched in once all have run. Uncut, a pass runs as ever.

mod cut;

use super::Step;
use super::flow::{Barriers, Flow, Pass};
use super::tiles::{ROWS, SAND};
use crate::terrain::PixelBox;
use cut::Note;

/// A pass over a tile takes about as long as a tick of so many particles.
const TILE_LEN: usize = 32;

/// A share of a pass, with a length that divides anywhere. Its rows follow that as nearly as they can.
pub(crate) struct Strip<'a> {
    rows: Option<Rows<'a>>,
    len: usize,
    /// How much more length than work has been taken off its front.
    owed: isize,
}

struct Rows<'a> {
    /// Its barriers are still those of the world, and its scratch is in `notes`.
    flow: Flow<'a>,
    pass: Pass,
    /// The world's row that is its first.
    top: i32,
    /// The bands from one place for a cut to the next.
    spacing: i32,
    /// For each such place within it, room for a cut's notes.
    notes: &'a mut [Note],
}

impl Flow<'_> {
    /// As [`run`](Self::run). `execute` must run all of the strip, in any parts and any order.
    pub(crate) fn share(&mut self, pass: Pass, execute: impl FnOnce(Strip<'_>)) {
        let (columns, bands) = self.tiles.size();
        let (len, each) = (self.len(pass, 0, bands), cut::notes(columns));
        let (scratch, barriers, now) =
            (core::mem::take(&mut self.scratch), self.barriers, self.now);
        let notes: &mut [Note] = scratch.as_chunks_mut().0;
        let spacing = (bands as usize).div_ceil(notes.len() / each + 1).max(1) as i32;
        let places = ((bands - 1).max(0) / spacing) as usize;
        let notes = notes.get_mut(..places * each).unwrap_or_default();
        notes.chunks_exact_mut(each).for_each(cut::clear);
        if len > 0 {
            let (planes, tiles) = (self.planes.lend(), self.tiles.lend());
            let flow = Flow { planes, tiles, scratch: &mut [], barriers, now };
            let rows = Rows { flow, pass, top: 0, spacing, notes: &mut *notes };
            execute(Strip { rows: Some(rows), len, owed: 0 });
        }
        for (place, notes) in (1..).zip(notes.chunks_exact(each)) {
            self.stitch(pass, place * spacing, notes);
        }
        self.scratch = scratch;
    }

    /// The work of a pass in the bands from `first` and before `end`.
    fn len(&self, pass: Pass, first: i32, end: i32) -> usize {
        let flags = if matches!(pass, Pass::Slide(_)) { SAND } else { 0 };
        TILE_LEN * self.tiles.count_awake(first..end, flags)
    }
}

impl Strip<'_> {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// A part with no length has no rows.
    pub(crate) fn take_front(&mut self, len: usize) -> Self {
        let len = len.min(self.len);
        self.len -= len;
        self.owed += len as isize;
        let rows = match &mut self.rows {
            _ if len == 0 => None,
            Some(rows) if self.len > 0 => rows.take_top(&mut self.owed),
            all => all.take(),
        };
        Self { rows, len, owed: 0 }
    }

    pub(crate) fn run(self) {
        if let Some(mut rows) = self.rows {
            rows.with_flow(|flow, pass| flow.run(pass));
        }
    }
}

impl Rows<'_> {
    fn with_flow<T>(&mut self, work: impl FnOnce(&mut Flow<'_>, Pass) -> T) -> T {
        let Flow { planes, tiles, barriers, now, .. } = &mut self.flow;
        let raised = barriers.map(|all| Raised(all, Step { x: 0, y: self.top }));
        let barriers = raised.as_ref().map(|it| it as _).filter(|_| self.top > 0).or(*barriers);
        let (planes, tiles) = (planes.lend(), tiles.lend());
        work(&mut Flow { planes, tiles, scratch: &mut [], barriers, now: *now }, self.pass)
    }

    /// Takes the rows whose work comes nearest to what is `owed`, unless no cut can be made there.
    fn take_top(&mut self, owed: &mut isize) -> Option<Self> {
        let (each, spacing) = (cut::notes(self.flow.tiles.size().0), self.spacing);
        let (mut band, mut work) = (0, 0);
        for _ in 0..self.notes.len() / each {
            let more = self.flow.len(self.pass, band, band + spacing) as isize;
            if work + more / 2 >= *owed {
                break;
            }
            (band, work) = (band + spacing, work + more);
        }
        let before = ((band / spacing) as usize).checked_sub(1)? * each;
        let notes = core::mem::take(&mut self.notes);
        let own = notes.get_mut(before..before + each).unwrap_or_default();
        let is_cut = self.with_flow(|flow, pass| flow.cut(pass, band, own));
        self.notes = notes;
        is_cut?;

        let notes = self.notes.split_off_mut(..before + each)?.get_mut(..before)?;
        let Flow { planes, tiles, barriers, now, .. } = &mut self.flow;
        let planes = planes.take_top(band * ROWS, !matches!(self.pass, Pass::Land(_)));
        let tiles = tiles.take_top(band);
        let flow = Flow { planes, tiles, scratch: &mut [], barriers: *barriers, now: *now };
        let mut front = Self { flow, notes, ..*self };
        (self.top, *owed) = (self.top + band * ROWS, *owed - work);
        front.flow.restir(band - 1);
        self.flow.restir(0);
        Some(front)
    }
}

/// The world's barriers, as a strip sees them that starts at a cell.
struct Raised<'a>(&'a dyn Barriers, Step);

impl Barriers for Raised<'_> {
    fn are_in(&self, area: PixelBox) -> bool {
        self.0.are_in(PixelBox { top: area.top + self.1.y, bottom: area.bottom + self.1.y, ..area })
    }

    fn crossed(&self, at: Step, step: Step) -> u64 {
        self.0.crossed(at + self.1, step)
    }

    fn covered(&self, at: Step, cells: u64) -> u64 {
        self.0.covered(at + self.1, cells)
    }
}
