//! Rock, sand and water: in a picture, and as an image that a scene can read again.

use std::io::{self, Write};

use bitfall::memory::Access;
use bitfall::{Kind, Kinds, World, draw};

use super::grid::Grid;
use super::palette::{BACKGROUND, FOAM, ROCK, SAND, SHADED_SAND, WATER};
use crate::Style;

/// Writes a world's terrain as an 8-bit indexed PNG, a pixel for each of its own. An index is a
/// kind: 0 free, 1 solid, 2 rock, 3 sand and 4 water.
pub fn write_terrain(
    world: &World<'_, impl Access>,
    style: &Style,
    writer: impl Write,
) -> io::Result<()> {
    let ((width, height), kinds) = (world.size(), world.kinds());
    let colors = [style.background, style.rim, style.rock, style.sand, style.water];
    let mut encoder = png::Encoder::new(writer, width.into(), height.into());
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(colors.map(|it| [it.red, it.green, it.blue]).concat());
    let mut writer = encoder.write_header()?;
    let (mut stream, mut row) = (writer.stream_writer()?, Vec::new());
    for y in 0..height.into() {
        row.clear();
        row.extend((0..width.into()).map(|x| kinds.at(x, y) as u8));
        stream.write_all(&row)?;
    }
    stream.finish()?;
    Ok(writer.finish()?)
}

/// Draws them over the plain terrain. Sand is speckled, and water is lighter under the open air.
pub(super) fn paint(grid: Grid, cells: &mut [u8], kinds: Kinds<'_>) {
    for (kind, color) in [(Kind::Water, WATER), (Kind::Rock, ROCK), (Kind::Sand, SAND)] {
        grid.paint(cells, draw::kind(kinds, kind), color);
    }
    for index in 0..cells.len() {
        let (x, y) = (index % grid.columns / grid.grow, index / grid.columns / grid.grow);
        let above = index.checked_sub(grid.columns * grid.grow).map(|above| cells[above]);
        match cells[index] {
            SAND if is_speck(x as u32, y as u32) => cells[index] = SHADED_SAND,
            WATER if above == Some(BACKGROUND) => cells[index] = FOAM,
            _ => {}
        }
    }
}

/// True of one pixel in four, with no pattern.
fn is_speck(x: u32, y: u32) -> bool {
    let mixed = (x | y << 16).wrapping_mul(0x9e37_79b9);
    (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 30 == 0
}
