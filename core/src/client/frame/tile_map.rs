//! Terrain, rebuilt from tiles.

use super::{FrameError, Section, TILE_SIDE, Tile};

/// A client's copy of the server's terrain, in bytes of your own.
///
/// They are laid out as those of a [`Mask`](crate::Mask): `ceil(width / 8)` to a row, with the
/// leftmost pixel in the top bit. They start as zeros, or as the level that the server
/// [assumes](crate::server::Connection::assume_terrain).
///
/// ```
/// use bitfall::frame::{Tile, TileMap};
///
/// let mut terrain = TileMap::new(40, 20, [0; 100])?;
/// terrain.apply([Tile { x: 1, y: 0, rows: [1; 16] }]); // `Received::tiles`, as a rule
/// assert!(terrain.is_solid(16, 5) && !terrain.is_solid(17, 5));
/// # Ok::<(), bitfall::frame::FrameError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TileMap<B> {
    bytes: B,
    width: u16,
    height: u16,
}

impl<B: AsRef<[u8]>> TileMap<B> {
    /// A map of this many pixels. Fails if `bytes` are too few; any spare ones are left alone.
    pub fn new(width: u16, height: u16, bytes: B) -> Result<Self, FrameError> {
        let map = Self { bytes, width, height };
        Section::Terrain.check(map.len(), map.bytes.as_ref().len()).map(|()| map)
    }

    /// Over bytes that are known to be enough.
    pub(super) const fn over(width: u16, height: u16, bytes: B) -> Self {
        Self { bytes, width, height }
    }

    /// Width and height, in pixels.
    pub const fn size(&self) -> (u16, u16) {
        (self.width, self.height)
    }

    /// The rows, top first.
    pub fn bytes(&self) -> &[u8] {
        self.bytes.as_ref().get(..self.len()).unwrap_or_default()
    }

    /// Whether pixel (x, y) is solid. None outside the map is.
    pub fn is_solid(&self, x: i32, y: i32) -> bool {
        (0..self.width.into()).contains(&x)
            && (0..self.height.into()).contains(&y)
            && (self.bytes().get(y as usize * self.stride() + x as usize / 8))
                .is_some_and(|byte| byte << (x % 8) >= 0x80)
    }

    /// The tile at this place, counted in tiles. What lies outside the map is free.
    pub fn tile(&self, x: u16, y: u16) -> Tile {
        let (mut tile, inside) = (Tile { x, y, ..Tile::default() }, self.columns_inside(x));
        let lines = self.bytes().chunks(self.stride().max(1)).skip(usize::from(y) * TILE_SIDE);
        for (row, line) in tile.rows.iter_mut().zip(lines) {
            let pair = [0, 1].map(|half| *line.get(2 * usize::from(x) + half).unwrap_or(&0));
            *row = u16::from_be_bytes(pair).reverse_bits() & inside;
        }
        tile
    }

    /// A bit for each pixel of a tile's row that is in the map.
    fn columns_inside(&self, x: u16) -> u16 {
        let count = usize::from(self.width).saturating_sub(usize::from(x) * TILE_SIDE);
        ((1u32 << count.min(TILE_SIDE)) - 1) as u16
    }

    fn stride(&self) -> usize {
        self.width.div_ceil(8).into()
    }

    fn len(&self) -> usize {
        self.stride() * usize::from(self.height)
    }
}

impl<B: AsRef<[u8]> + AsMut<[u8]>> TileMap<B> {
    /// Puts tiles in place of what is there, and counts them. What lies outside the map is ignored.
    pub fn apply(&mut self, tiles: impl IntoIterator<Item = Tile>) -> usize {
        tiles.into_iter().map(|tile| self.put(&tile)).count()
    }

    fn put(&mut self, tile: &Tile) {
        let (stride, len, inside) = (self.stride().max(1), self.len(), self.columns_inside(tile.x));
        let lines = self.bytes.as_mut().get_mut(..len).unwrap_or_default().chunks_mut(stride);
        for (line, row) in lines.skip(usize::from(tile.y) * TILE_SIDE).zip(tile.rows) {
            let pair = line.iter_mut().skip(2 * usize::from(tile.x));
            pair.zip((row & inside).reverse_bits().to_be_bytes()).for_each(|(to, by)| *to = by);
        }
    }
}
