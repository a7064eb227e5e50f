//! Pictures of a world, as PNG and animated GIF.
//!
//! ```
//! use bitfall::{Limits, Setup};
//! use bitfall_std::picture::Picture;
//! use bitfall_std::{HeapStorage, Style};
//!
//! let mut storage = HeapStorage::new(&Setup::new(64, 32, Limits::new().with_particles(16)))?;
//! let mut picture = Picture::new((64, 32), &Style::default());
//! picture.draw(&storage.world());
//! picture.write_png(Vec::new())?;
//! assert_eq!(picture.size(), (640, 320));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod animation;
mod backdrop;
mod grid;
mod kinds;
mod palette;

use std::io::{self, Write};

use bitfall::draw::{self, Figure, Run};
use bitfall::memory::Access;
use bitfall::{Shape, World};

use crate::Style;
pub use animation::Gif;
use backdrop::Backdrop;
use grid::Grid;
pub use kinds::write_terrain;
use palette::Palette;

/// A small world is enlarged by a whole factor, to at most this many pixels a side.
const ENLARGED_SIDE: usize = 640;
/// A large world is reduced by a whole factor, to at most this many pixels a side.
const REDUCED_SIDE: usize = 1024;

/// A picture of a world of one size.
///
/// It is a grid of cells. In a reduced picture a cell covers several of the world's pixels, and is
/// solid if any of them is; in an enlarged one, a cell is written as several pixels.
#[derive(Clone, Debug)]
pub struct Picture {
    palette: Palette,
    grid: Grid,
    /// The picture's pixels along a cell's side.
    zoom: usize,
    /// Indices into the palette, row by row.
    cells: Vec<u8>,
    backdrop: Backdrop,
    overlay: bool,
}

impl Picture {
    /// An empty picture for a world of this width and height.
    pub fn new((width, height): (u16, u16), style: &Style) -> Self {
        let (width, height) = (usize::from(width.max(1)), usize::from(height.max(1)));
        let side = width.max(height);
        let (shrink, zoom) = (side.div_ceil(REDUCED_SIDE), (ENLARGED_SIDE / side).max(1));
        // The overlay's lines are finer than the world's pixels.
        let (grow, zoom) = if style.overlay { (zoom, 1) } else { (1, zoom) };
        let [columns, rows] = [width, height].map(|side| (side * grow).div_ceil(shrink));
        let grid = Grid { columns, rows, shrink, grow };
        let (palette, backdrop) = (Palette::new(style), Backdrop::empty(grid));
        Self {
            palette,
            grid,
            zoom,
            cells: backdrop.cells.clone(),
            backdrop,
            overlay: style.overlay,
        }
    }

    /// Its width and height as it is written, in pixels.
    pub fn size(&self) -> (u16, u16) {
        ((self.grid.columns * self.zoom) as u16, (self.grid.rows * self.zoom) as u16)
    }

    /// Replaces what it shows by `world`. Of the particles in one cell, the brightest is seen.
    pub fn draw(&mut self, world: &World<'_, impl Access>) {
        let world = &world.to_ref();
        self.backdrop.refresh(self.grid, world, self.overlay);
        self.cells.copy_from_slice(&self.backdrop.cells);
        if world.has_kinds() {
            kinds::paint(self.grid, &mut self.cells, world.kinds());
        }
        for dot in draw::particles(world).filter(|dot| dot.brightness > 0) {
            let color = self.palette.particle(&dot);
            for index in self.grid.cells(dot.x, dot.y, 1).flatten() {
                self.cells[index] = self.cells[index].max(color);
            }
        }
        draw::bodies(world).for_each(|figure| self.draw_body(&figure));
        self.grid.paint(&mut self.cells, draw::joints(world), palette::RIM);
        self.backdrop.marks.iter().for_each(|&(index, color)| self.cells[index] = color);
    }

    /// A picture of both, with this one on the left and a line between. `right` must be of the same
    /// world size and style.
    #[must_use]
    pub fn beside(&self, right: &Self) -> Self {
        let grid = Grid { columns: 2 * self.grid.columns + 1, ..self.grid };
        let backdrop = Backdrop::empty(grid);
        let mut cells = Vec::with_capacity(backdrop.cells.len());
        for (left, right) in
            self.cells.chunks(self.grid.columns).zip(right.cells.chunks(right.grid.columns))
        {
            [left, &[palette::RIM], right]
                .into_iter()
                .for_each(|part| cells.extend_from_slice(part));
        }
        cells.resize(backdrop.cells.len(), palette::BACKGROUND);
        Self { palette: self.palette.clone(), grid, cells, backdrop, ..*self }
    }

    /// Writes it as a PNG file.
    pub fn write_png(&self, writer: impl Write) -> io::Result<()> {
        let (width, height) = self.size();
        let mut encoder = png::Encoder::new(writer, width.into(), height.into());
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(self.palette.bytes());
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.enlarge(&self.cells, self.grid.columns))?;
        Ok(writer.finish()?)
    }

    /// A sprite is plain. A box or a disc has a bright outline, and is hollow if it is a sensor.
    fn draw_body(&mut self, figure: &Figure<'_>) {
        let (grid, cells, body) = (self.grid, &mut self.cells, figure.body);
        let [bright, dim] = [255, 110].map(|light| self.palette.material(body.material, light));
        if let Shape::Sprite { .. } = body.shape {
            grid.paint(cells, figure.runs(), bright);
            return grid.paint(cells, figure.heading(), dim);
        }
        let runs: Vec<_> = figure.runs().collect();
        if !body.sensor {
            grid.paint(cells, runs.iter().copied(), dim);
        }
        for (index, run) in runs.iter().enumerate() {
            let end = |run: &Run| run.x + run.width;
            let beside = runs.get(index.wrapping_sub(1)).zip(runs.get(index + 1));
            let (left, right) = beside.map_or((run.width, 0), |(above, below)| {
                let left = above.x.max(below.x).saturating_sub(run.x);
                let right = end(run).saturating_sub(end(above).min(end(below)));
                (left.clamp(1, run.width), right.clamp(1, run.width))
            });
            let ends =
                grid.cells(run.x, run.y, left).chain(grid.cells(end(run) - right, run.y, right));
            ends.for_each(|range| cells[range].fill(bright));
        }
        grid.paint(cells, figure.heading(), bright);
    }

    /// The pixels of a block of cells that is `columns` wide.
    fn enlarge(&self, cells: &[u8], columns: usize) -> Vec<u8> {
        let mut pixels = Vec::with_capacity(cells.len() * self.zoom * self.zoom);
        for row in cells.chunks(columns) {
            let start = pixels.len();
            pixels.extend(row.iter().flat_map(|&cell| std::iter::repeat_n(cell, self.zoom)));
            (1..self.zoom)
                .for_each(|_| pixels.extend_from_within(start..start + columns * self.zoom));
        }
        pixels
    }
}
