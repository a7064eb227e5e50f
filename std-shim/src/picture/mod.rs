//! Pictures of a world, as PNG and animated GIF.
//!
//! ```
//! use bitfall::{Limits, Setup};
//! use bitfall_std::picture::Picture;
//! use bitfall_std::{HeapStorage, Style};
//!
//! let mut storage = HeapStorage::new(&Setup::new(64, 32, Limits::new(16)))?;
//! let mut picture = Picture::new((64, 32), &Style::default());
//! picture.draw(&storage.world());
//! picture.write_png(Vec::new())?;
//! assert_eq!(picture.size(), (640, 320));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod animation;
mod palette;

use std::io::{self, Write};

use bitfall::{Mask, World, draw};

use crate::Style;
pub use animation::Gif;
use palette::{BACKGROUND, Palette, RIM, TERRAIN};

/// A small world is enlarged by a whole factor, to at most this many pixels a side.
const ENLARGED_SIDE: usize = 640;
/// A large world is reduced by a whole factor, to at most this many pixels a side.
const REDUCED_SIDE: usize = 1024;

/// The length of a drawn normal.
const NORMAL_CELLS: f64 = 4.0;

/// A picture of a world of one size.
///
/// It is a grid of cells. In a reduced picture a cell covers several of the world's pixels, and is
/// solid if any of them is; in an enlarged one, a cell is written as several pixels.
#[derive(Clone, Debug)]
pub struct Picture {
    palette: Palette,
    normals: bool,
    columns: usize,
    rows: usize,
    /// The world's pixels along a cell's side.
    shrink: usize,
    /// The picture's pixels along a cell's side.
    zoom: usize,
    /// Indices into the palette, row by row.
    cells: Vec<u8>,
    /// The same with terrain alone, and the mask that it shows.
    backdrop: Vec<u8>,
    backdrop_of: Vec<u8>,
}

impl Picture {
    /// An empty picture for a world of this width and height.
    pub fn new((width, height): (u16, u16), style: &Style) -> Self {
        let (width, height) = (usize::from(width.max(1)), usize::from(height.max(1)));
        let side = width.max(height);
        let (shrink, zoom) = (side.div_ceil(REDUCED_SIDE), (ENLARGED_SIDE / side).max(1));
        let (columns, rows) = (width.div_ceil(shrink), height.div_ceil(shrink));
        let cells = vec![BACKGROUND; columns * rows];
        let (palette, backdrop) = (Palette::new(style), cells.clone());
        Self {
            palette,
            normals: style.normals,
            columns,
            rows,
            shrink,
            zoom,
            cells,
            backdrop,
            backdrop_of: Vec::new(),
        }
    }

    /// Its width and height as it is written, in pixels.
    pub fn size(&self) -> (u16, u16) {
        ((self.columns * self.zoom) as u16, (self.rows * self.zoom) as u16)
    }

    /// Replaces what it shows by `world`. Of the particles in one cell, the brightest is seen.
    pub fn draw(&mut self, world: &World<'_>) {
        if self.backdrop_of != world.terrain().bytes() {
            self.draw_backdrop(world.terrain());
        }
        self.cells.copy_from_slice(&self.backdrop);
        for segment in world.segments() {
            let ([x, y], [to_x, to_y]) = (segment.from.to_f64(), segment.to.to_f64());
            let (across, down) = (to_x - x, to_y - y);
            self.draw_line([x, y], [across, down]);
            if self.normals {
                // Polygons run clockwise, so this side is their outside.
                let scale =
                    NORMAL_CELLS * self.shrink as f64 / (across * across + down * down).sqrt();
                self.draw_line([x + across / 2.0, y + down / 2.0], [down * scale, -across * scale]);
            }
        }
        for dot in draw::particles(world) {
            if let Some(index) = self.cell_at(dot.x, dot.y) {
                self.cells[index] = self.cells[index].max(self.palette.particle(&dot));
            }
        }
    }

    /// Writes it as a PNG file.
    pub fn write_png(&self, writer: impl Write) -> io::Result<()> {
        let (width, height) = self.size();
        let mut encoder = png::Encoder::new(writer, width.into(), height.into());
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(self.palette.bytes());
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.enlarge(&self.cells, self.columns))?;
        Ok(writer.finish()?)
    }

    /// The cell that covers a pixel of the world.
    fn cell_at(&self, x: u16, y: u16) -> Option<usize> {
        let (column, row) = (usize::from(x) / self.shrink, usize::from(y) / self.shrink);
        (column < self.columns && row < self.rows).then(|| row * self.columns + column)
    }

    /// In the world's pixels, and in the colour of the rim.
    fn draw_line(&mut self, [x, y]: [f64; 2], [across, down]: [f64; 2]) {
        let steps = (across.abs().max(down.abs()) / self.shrink as f64) as u32 + 1;
        for share in (0..=steps).map(|step| f64::from(step) / f64::from(steps)) {
            let (x, y) = (x + across * share, y + down * share);
            if let Some(index) = self.cell_at(x as u16, y as u16).filter(|_| x.min(y) >= 0.0) {
                self.cells[index] = RIM;
            }
        }
    }

    fn draw_backdrop(&mut self, mask: Mask<'_>) {
        mask.bytes().clone_into(&mut self.backdrop_of);
        self.backdrop.fill(BACKGROUND);
        for run in draw::terrain(mask) {
            let ends = self.cell_at(run.x, run.y).zip(self.cell_at(run.x + run.width - 1, run.y));
            if let Some((first, last)) = ends {
                self.backdrop[first..=last].fill(TERRAIN);
            }
        }
        let (cells, columns) = (&mut self.backdrop, self.columns);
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
