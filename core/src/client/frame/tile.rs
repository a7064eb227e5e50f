//! Squares of terrain.

use super::bits::{self, Reader, Writer};
use super::{FrameError, TILE_SIDE};

/// No world has so many rows of tiles. A tile whose `y` is higher by a multiple of this is a *layer*
/// of the square: it tells of kinds, and comes just before the square's own tile.
pub(super) const LAYER: u16 = 1024;

/// A square of terrain, [`TILE_SIDE`] pixels wide, which replaces what the client has there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tile {
    /// The left edge, in tiles.
    pub x: u16,
    /// The top edge, in tiles. From 1,024 up, the tile is for a [`KindMap`](super::KindMap).
    pub y: u16,
    /// From the top. Bit 0 is the leftmost pixel, and a set bit is solid.
    pub rows: [u16; TILE_SIDE],
}

impl Tile {
    /// A bit for each row that differs from the one above. Above the first is an empty row.
    fn changes(&self) -> u32 {
        let above = [0].iter().chain(&self.rows);
        self.rows.iter().zip(above).enumerate().map(|(i, (a, b))| u32::from(a != b) << i).sum()
    }

    pub(crate) const fn is_layer(&self) -> bool {
        self.y >= LAYER
    }

    /// The bits that each tile adds to a frame. The first of a square's counts for all of them, so
    /// that none goes without the rest.
    pub(super) fn costs(mut tiles: &[Self]) -> impl Iterator<Item = usize> {
        let mut paid = 0;
        core::iter::from_fn(move || {
            let (all, mut bits) = (tiles, 0);
            tiles.split_off_first()?;
            if paid == 0 {
                let belongs =
                    |[a, b]: &&[Self; 2]| a.x == b.x && a.y > b.y && a.y % LAYER == b.y % LAYER;
                paid = 1 + all.array_windows().take_while(belongs).count();
                bits = all.iter().take(paid).map(Self::wire_bits).sum();
            }
            paid -= 1;
            Some(bits)
        })
    }

    fn wire_bits(&self) -> usize {
        let place = bits::varint_bits(self.x.into()) + bits::varint_bits(self.y.into());
        place + TILE_SIDE * (1 + self.changes().count_ones() as usize)
    }

    pub(super) fn write(&self, out: &mut Writer<'_>) {
        let changes = self.changes();
        out.varint(self.x.into());
        out.varint(self.y.into());
        out.bits(changes, TILE_SIDE as u8);
        for (_, &row) in self.rows.iter().enumerate().filter(|(i, _)| changes >> i & 1 != 0) {
            out.bits(row.into(), TILE_SIDE as u8);
        }
    }

    fn read(from: &mut Reader<'_>) -> Result<Self, FrameError> {
        let (x, y) = (from.varint(u16::MAX.into())? as u16, from.varint(u16::MAX.into())? as u16);
        let (changes, mut rows, mut above) = (from.bits(TILE_SIDE as u8)?, [0; TILE_SIDE], 0);
        for (i, row) in rows.iter_mut().enumerate() {
            if changes >> i & 1 != 0 {
                above = from.bits(TILE_SIDE as u8)? as u16;
            }
            *row = above;
        }
        Ok(Self { x, y, rows })
    }
}

/// The tiles of a checked frame, read from its bytes as they are asked for.
#[derive(Clone, Debug, Default)]
pub struct Tiles<'a> {
    from: Reader<'a>,
    count: usize,
}

impl<'a> Tiles<'a> {
    pub(super) fn read(from: &mut Reader<'a>) -> Result<Self, FrameError> {
        let tiles = Self { count: from.count()?, from: *from };
        (0..tiles.count).try_for_each(|_| Tile::read(from).map(drop))?;
        Ok(tiles)
    }
}

impl Iterator for Tiles<'_> {
    type Item = Tile;

    fn next(&mut self) -> Option<Tile> {
        self.count = self.count.checked_sub(1)?;
        Tile::read(&mut self.from).ok()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.count, Some(self.count))
    }
}

impl ExactSizeIterator for Tiles<'_> {}
