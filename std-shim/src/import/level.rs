//! What an importer gives.

use std::path::PathBuf;

use bitfall::{Mask, Vec2};

use super::{Bitmap, Kind, Marker};

/// What a file holds: solid pixels, outlines, or both.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Level {
    /// In pixels, from 1 to 16,384.
    pub width: u16,
    /// In pixels, from 1 to 16,384.
    pub height: u16,
    pub(crate) bits: Option<Vec<u8>>,
    /// A plane for each of rock, sand and water that it has. Where they overlap, the first wins.
    pub(super) planes: Vec<(Kind, Bitmap)>,
    /// In the order of the file. They may reach outside the level.
    pub outlines: Vec<Outline>,
    /// A map's named and typed objects, of all layers, in the order of the file.
    pub markers: Vec<Marker>,
    /// The names of the layers of a map that gave anything to collide with.
    pub solid_layers: Vec<String>,
    /// Where the file can be read in more than one way: how it was read, and what settles it.
    pub warnings: Vec<String>,
    /// The x and y that Tiled shows for the level's top left. Only an infinite map moves it from 0.
    pub origin: [i64; 2],
    /// The tilesets, templates, images and levels that a map refers to, sorted.
    pub references: Vec<PathBuf>,
}

impl Level {
    /// Its pixels of solid, rock and sand, for a [`Terrain`](bitfall::Terrain) or a sprite. The
    /// bits past its width are 0. An SVG drawing of shapes alone has none.
    pub fn mask(&self) -> Option<Mask<'_>> {
        Mask::new(self.width, self.height, self.bits.as_deref()?)
    }

    /// What a pixel is. All is free outside the level.
    pub fn kind_at(&self, x: i32, y: i32) -> Kind {
        let is_solid = self.mask().is_some_and(|mask| mask.is_solid(x, y));
        match self.planes.iter().find(|(_, plane)| plane.get(x.into(), y.into())) {
            None | Some((Kind::Water, _)) if is_solid => Kind::Solid,
            Some(&(kind, _)) => kind,
            None => Kind::Free,
        }
    }

    /// Takes out its rock, sand and water as the bytes of masks, to be laid over its solid pixels in
    /// this order.
    #[cfg(feature = "scene")]
    pub(crate) fn take_planes(&mut self) -> Vec<(Kind, Vec<u8>)> {
        let planes = std::mem::take(&mut self.planes).into_iter().rev();
        let planes = planes.map(|(kind, plane)| {
            let mut bytes = plane.into_bytes(false);
            let solid = self.bits.iter().flatten().take_while(|_| kind == Kind::Water);
            bytes.iter_mut().zip(solid).for_each(|(water, solid)| *water &= !solid);
            (kind, bytes)
        });
        planes.collect()
    }

    /// The size has been checked.
    pub(super) fn new((width, height): (u32, u32), bits: Option<Vec<u8>>) -> Self {
        Self {
            width: width as u16,
            height: height as u16,
            bits,
            planes: Vec::new(),
            outlines: Vec::new(),
            markers: Vec::new(),
            solid_layers: Vec::new(),
            warnings: Vec::new(),
            origin: [0, 0],
            references: Vec::new(),
        }
    }
}

/// A polygon or a polyline, in pixels. No two points in a row are equal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outline {
    /// At least two, or three if closed.
    pub points: Vec<Vec2>,
    /// Whether an edge leads from the last point back to the first.
    pub closed: bool,
    /// Whether it stops only what comes down on it.
    pub one_way: bool,
}
