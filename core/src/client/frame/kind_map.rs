//! Terrain with kinds, rebuilt from tiles.

use super::tile::LAYER;
use super::{FrameError, Section, TILE_SIDE, Tile, TileMap};
use crate::value::kind::Kind;

/// The layers of a square, which come before its solid tile with the highest first.
const WATER: u16 = 1;
const ROCK: u16 = 2;
/// What is solid and not sand. Without it, the square has no sand.
const FIRM: u16 = 3;

/// As a [`TileMap`], for a server whose terrain has rock, sand and water.
///
/// It takes three times the bytes of a mask. The first third is the solid pixels.
///
/// ```
/// use bitfall::frame::{KindMap, Tile};
/// use bitfall::Kind;
///
/// let mut terrain = KindMap::new(40, 20, [0; 3 * 100])?;
/// terrain.apply([Tile { x: 1, y: 0, rows: [1; 16] }]); // `Received::tiles`, as a rule
/// assert_eq!((terrain.at(16, 5), terrain.at(17, 5)), (Kind::Solid, Kind::Free));
/// # Ok::<(), bitfall::frame::FrameError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KindMap<B> {
    /// The planes of what is solid, loose and rock.
    bytes: B,
    width: u16,
    height: u16,
}

impl<B: AsRef<[u8]>> KindMap<B> {
    /// A map of this many pixels. Fails if `bytes` are too few; any spare ones are left alone.
    pub fn new(width: u16, height: u16, bytes: B) -> Result<Self, FrameError> {
        let map = Self { bytes, width, height };
        Section::Terrain.check(3 * map.plane_len(), map.bytes.as_ref().len()).map(|()| map)
    }

    /// What pixel (x, y) is. All is free outside the map.
    pub fn at(&self, x: i32, y: i32) -> Kind {
        Kind::of(self.planes().map(|plane| plane.is_solid(x, y)))
    }

    /// Its pixels of solid, rock and sand.
    pub fn solid(&self) -> TileMap<&[u8]> {
        TileMap::over(self.width, self.height, self.bytes.as_ref())
    }

    /// The tiles that tell of a square, in the order of sending.
    pub(crate) fn tiles(&self, x: u16, y: u16) -> impl Iterator<Item = Tile> + Clone + use<B> {
        let [solid, loose, rock] = self.planes().map(|plane| plane.tile(x, y).rows);
        let any = |rows: Rows| rows != [0; TILE_SIDE];
        let (water, firm) = (join(loose, solid, |a, b| a & !b), join(solid, loose, |a, b| a & !b));
        let layers =
            [(FIRM, firm, firm != solid), (ROCK, rock, any(rock)), (WATER, water, any(water))];
        let sent = layers.into_iter().chain([(0, solid, true)]).filter(|layer| layer.2);
        sent.map(move |(layer, rows, _)| Tile { x, y: y + layer * LAYER, rows })
    }

    fn planes(&self) -> [TileMap<&[u8]>; 3] {
        let plane =
            |nth: usize| self.bytes.as_ref().get(nth * self.plane_len()..).unwrap_or_default();
        [0, 1, 2].map(|nth| TileMap::over(self.width, self.height, plane(nth)))
    }

    fn plane_len(&self) -> usize {
        usize::from(self.width.div_ceil(8)) * usize::from(self.height)
    }
}

type Rows = [u16; TILE_SIDE];

fn join(mut rows: Rows, with: Rows, pick: fn(u16, u16) -> u16) -> Rows {
    rows.iter_mut().zip(with).for_each(|(row, other)| *row = pick(*row, other));
    rows
}

/// Each square's own tile, with the planes that it and its layers make.
pub(crate) fn squares(
    tiles: impl IntoIterator<Item = Tile>,
) -> impl Iterator<Item = (Tile, [Rows; 3])> {
    let mut layers = [None::<Tile>; FIRM as usize + 1];
    tiles.into_iter().filter_map(move |tile| {
        if let Some(layer) = layers.get_mut(usize::from(tile.y / LAYER)) {
            *layer = Some(Tile { y: tile.y % LAYER, ..tile });
        }
        if tile.is_layer() {
            return None;
        }
        let own = |layer: Option<Tile>| layer.filter(|it| (it.x, it.y) == (tile.x, tile.y));
        let [_, water, rock, firm] = core::mem::take(&mut layers).map(|it| Some(own(it)?.rows));
        let sand = join(tile.rows, firm.unwrap_or(tile.rows), |solid, firm| solid & !firm);
        let loose = join(sand, water.unwrap_or_default(), |sand, water| sand | water);
        Some((tile, [tile.rows, loose, rock.unwrap_or_default()]))
    })
}

impl<B: AsRef<[u8]> + AsMut<[u8]>> KindMap<B> {
    /// Puts in all the tiles of one frame or more, and counts the squares that they replace. What
    /// lies outside the map is ignored.
    pub fn apply(&mut self, tiles: impl IntoIterator<Item = Tile>) -> usize {
        let mut count = 0;
        for (place, planes) in squares(tiles) {
            self.put(place, planes);
            count += 1;
        }
        count
    }

    fn put(&mut self, place: Tile, planes: [Rows; 3]) {
        let (width, height, len) = (self.width, self.height, self.plane_len().max(1));
        for (bytes, rows) in self.bytes.as_mut().chunks_mut(len).zip(planes) {
            TileMap::over(width, height, bytes).apply([Tile { rows, ..place }]);
        }
    }
}
