//! The cells of a picture, and how the world's pixels fall on them.

use std::ops::Range;

use bitfall::draw::{self, Run};
use bitfall::{Scalar, Vec2};

/// A cell covers `shrink` of the world's pixels a side, or a pixel covers `grow` cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    pub(super) columns: usize,
    pub(super) rows: usize,
    pub(super) shrink: usize,
    pub(super) grow: usize,
}

impl Grid {
    /// The indices of the cells under `width` pixels of a row, for each row of cells.
    pub(super) fn cells(self, x: u16, y: u16, width: u16) -> impl Iterator<Item = Range<usize>> {
        let span = |start: u16, length: u16, limit: usize| {
            let end = (usize::from(start) + usize::from(length)) * self.grow;
            let first = usize::from(start) * self.grow / self.shrink;
            first.min(limit)..end.div_ceil(self.shrink).min(limit)
        };
        let Range { start, end } = span(x, width, self.columns);
        span(y, 1, self.rows).map(move |row| row * self.columns + start..row * self.columns + end)
    }

    pub(super) fn paint(self, cells: &mut [u8], runs: impl Iterator<Item = Run>, color: u8) {
        let ranges = runs.flat_map(|run| self.cells(run.x, run.y, run.width));
        ranges.for_each(|range| cells[range].fill(color));
    }

    /// A point of the world, in cells.
    pub(super) fn place(self, point: Vec2) -> [f64; 2] {
        point.to_f64().map(|part| part * self.grow as f64 / self.shrink as f64)
    }

    /// Draws a line one cell wide. Its ends are in cells, and may be far outside.
    pub(super) fn line(self, cells: &mut [u8], from: [f64; 2], to: [f64; 2], color: u8) {
        let reach = Scalar::MAX.to_f64() / 2.0;
        // The shares of the line between which both coordinates fit a scalar.
        let (mut enter, mut leave) = (0.0f64, 1.0f64);
        for axis in 0..2 {
            let [low, high] = [-reach, reach].map(|at| (at - from[axis]) / (to[axis] - from[axis]));
            (enter, leave) = (enter.max(low.min(high)), leave.min(low.max(high)));
        }
        let at = |share: f64| {
            let part = |axis: usize| from[axis] + (to[axis] - from[axis]) * share;
            Vec2::from_f64(part(0), part(1))
        };
        if enter <= leave {
            for run in draw::line(at(enter), at(leave), (self.columns as u16, self.rows as u16)) {
                let start = usize::from(run.y) * self.columns + usize::from(run.x);
                cells[start..][..run.width.into()].fill(color);
            }
        }
    }
}
