//! The part of a picture that seldom changes: terrain, shapes, and the overlay that marks them.

use bitfall::{Angle, Mask, Segment, Vec2, WorldRef, draw};

use super::grid::Grid;
use super::palette::{BACKGROUND, NORMAL, RIM, SHAPE, TERRAIN};

/// The length of a normal's mark, and about how far it is from the next, in the picture's pixels.
const MARK: usize = 9;
const SPACING: usize = 16;

#[derive(Clone, Debug)]
pub(super) struct Backdrop {
    pub(super) cells: Vec<u8>,
    /// The overlay's cells and their colours.
    pub(super) marks: Vec<(usize, u8)>,
    /// What it shows.
    mask: Vec<u8>,
    segments: Vec<Segment>,
}

impl Backdrop {
    pub(super) fn empty(grid: Grid) -> Self {
        let cells = vec![BACKGROUND; grid.columns * grid.rows];
        Self { cells, marks: Vec::new(), mask: Vec::new(), segments: Vec::new() }
    }

    /// Draws it again if the world's terrain or segments have changed.
    pub(super) fn refresh(&mut self, grid: Grid, world: &WorldRef<'_>, overlay: bool) {
        let mask = world.terrain();
        if self.mask == mask.bytes() && draw::images(world).eq(self.segments.iter().copied()) {
            return;
        }
        mask.bytes().clone_into(&mut self.mask);
        self.segments = draw::images(world).collect();
        self.cells.fill(BACKGROUND);
        self.fill_polygons(grid);
        grid.paint(&mut self.cells, draw::terrain(mask), TERRAIN);
        self.draw_rim(grid.columns);
        for segment in self.segments.iter().filter(|it| !it.encloses).flat_map(lines) {
            grid.line(&mut self.cells, grid.place(segment.from), grid.place(segment.to), RIM);
        }
        if overlay {
            let mut layer = vec![BACKGROUND; self.cells.len()];
            mark_terrain(grid, &mut layer, mask);
            mark_segments(grid, &mut layer, &self.segments);
            self.marks =
                layer.into_iter().enumerate().filter(|mark| mark.1 != BACKGROUND).collect();
        }
    }

    /// Fills the cells whose centres a polygon winds round, and those on its sides.
    fn fill_polygons(&mut self, grid: Grid) {
        let mut turns = vec![0i32; self.cells.len()];
        for side in self.segments.iter().filter(|segment| segment.encloses) {
            let ([x, y], [to_x, to_y]) = (grid.place(side.from), grid.place(side.to));
            let first_from = |at: f64| (at - 0.5).ceil() as usize;
            for row in first_from(y.min(to_y))..first_from(y.max(to_y)).min(grid.rows) {
                let column = first_from(x + (to_x - x) * (row as f64 + 0.5 - y) / (to_y - y));
                if column < grid.columns {
                    turns[row * grid.columns + column] += if to_y < y { 1 } else { -1 };
                }
            }
            if grid.shrink > 1 {
                grid.line(&mut self.cells, [x, y], [to_x, to_y], TERRAIN);
            }
        }
        for (cells, turns) in self.cells.chunks_mut(grid.columns).zip(turns.chunks(grid.columns)) {
            let mut winding = 0;
            for (cell, turn) in cells.iter_mut().zip(turns) {
                winding += turn;
                *cell = if winding == 0 { *cell } else { TERRAIN };
            }
        }
    }

    fn draw_rim(&mut self, columns: usize) {
        let cells = &mut self.cells;
        for index in 0..cells.len() {
            let beside = [
                (index % columns > 0).then(|| index - 1),
                (index % columns + 1 < columns).then(|| index + 1),
                index.checked_sub(columns),
                Some(index + columns),
            ];
            let is_free = |other: usize| cells.get(other) == Some(&BACKGROUND);
            if cells[index] == TERRAIN && beside.into_iter().flatten().any(is_free) {
                cells[index] = RIM;
            }
        }
    }
}

/// A segment, or chords that stray from its circle by under a tenth of a pixel.
fn lines(segment: &Segment) -> impl Iterator<Item = Segment> {
    let radius = segment.to.x - segment.from.x;
    let count = if segment.round { 8 * (radius.sqrt().floor() + 2) } else { 0 };
    let point = move |at: i32| {
        segment.from + Vec2::from_angle(Angle::from_raw(((at << 16) / count) as u16), radius)
    };
    let chords = (0..count).map(move |at| Segment::new(point(at), point(at + 1)));
    chords.chain((!segment.round).then_some(*segment))
}

/// A mark from `at`, in cells, along a direction of length 1.
fn mark(grid: Grid, layer: &mut [u8], at: [f64; 2], [x, y]: [f64; 2]) {
    grid.line(layer, at, [at[0] + x * MARK as f64, at[1] + y * MARK as f64], NORMAL);
}

/// Marks the normals that rays find: one for each way that faces look in each square of the picture.
fn mark_terrain(grid: Grid, layer: &mut [u8], mask: Mask<'_>) {
    let (width, height) = (i32::from(mask.width()), i32::from(mask.height()));
    let mut marked = std::collections::HashSet::new();
    for run in draw::terrain(mask) {
        let (first, y) = (i32::from(run.x), i32::from(run.y));
        let last = first + i32::from(run.width) - 1;
        let faces = (first..=last).flat_map(|x| [(x, (0, -1)), (x, (0, 1))]);
        for (x, (right, down)) in faces.chain([(first, (-1, 0)), (last, (1, 0))]) {
            let (free_x, free_y) = (x + right, y + down);
            let inside = (0..width).contains(&free_x) && (0..height).contains(&free_y);
            if !inside || mask.is_solid(free_x, free_y) {
                continue;
            }
            let center = |x, y| Vec2::from_int(x, y) + Vec2::from_f64(0.5, 0.5);
            let square = grid.place(center(x, y)).map(|part| part as usize / SPACING);
            if marked.insert((square, right + down))
                && let Some(hit) = mask.cast_ray(center(free_x, free_y), center(x, y))
            {
                mark(grid, layer, grid.place(hit.point), hit.normal.unit().to_f64());
            }
        }
    }
}

/// Marks each segment, and at even steps along them the sides on which they stop things.
fn mark_segments(grid: Grid, layer: &mut [u8], segments: &[Segment]) {
    let mut next = SPACING as f64 / 2.0;
    for segment in segments.iter().flat_map(lines) {
        let (from, to) = (grid.place(segment.from), grid.place(segment.to));
        let (x, y) = (to[0] - from[0], to[1] - from[1]);
        let length = (x * x + y * y).sqrt();
        let (x, y) = (x / length, y / length);
        // A polygon runs clockwise, so the first points out of it.
        let sides = [[y, -x], [-y, x]];
        while next < length {
            for &normal in sides.iter().take(if segment.encloses { 1 } else { 2 }) {
                if !segment.one_way || normal[1] < 0.0 {
                    mark(grid, layer, [from[0] + x * next, from[1] + y * next], normal);
                }
            }
            next += SPACING as f64;
        }
        next -= length;
        grid.line(layer, from, to, SHAPE);
    }
}
