//! Tiled maps, in XML and JSON.
//!
//! The `tiled` crate reads no JSON maps, unpacks layers without a bound and keeps positions as
//! `f32`, so the format is read here.

mod cells;
pub(super) mod json;
mod layers;
mod library;
mod object;
mod properties;
mod stamp;
mod tileset;

use std::collections::HashMap;
use std::rc::Rc;

use bitfall::outline::Point;

use super::canvas::{Canvas, Coverage};
use super::element::Element;
use super::marker::Markers;
use super::pen::Pen;
use super::picker::Picker;
use super::{Bitmap, Folder, Kind, Level, Options, Result, Role, Warnings, checked_size, fail};
use cells::{Chunk, Gid};
use library::Library;
use properties::Traits;
use stamp::{Decal, Stamp};
use tileset::Tilesets;

/// How far from the map's origin a tile may lie, in pixels.
const MAX_REACH: i64 = 1 << 30;

/// Left, top, right and bottom, in pixels.
type Bounds = [i64; 4];

pub(super) fn decode(
    root: &Element,
    folder: Folder,
    options: &Options,
    warnings: &mut Warnings,
) -> Result<Level> {
    match root.get("orientation") {
        Some("orthogonal") => {}
        Some(other) => fail!(Unsupported, "the map is {other:.40}; only orthogonal maps are read"),
        None if root.get("tilewidth").is_some() => {}
        None => fail!(Unsupported, "it is not a Tiled map: it has no orientation or tile size"),
    }
    let (cell_width, cell_height) =
        checked_size(root.required("tilewidth")?, root.required("tileheight")?)
            .map_err(|error| error.within("a cell"))?;
    let cell = [cell_width, cell_height].map(i64::from);
    let stated = [0, 0, root.required("width")? * cell[0], root.required("height")? * cell[1]];
    let infinite = root.flag("infinite", false)?;
    if !infinite {
        size_of(stated)?;
    }
    let mut library = Library::new(options.solid, std::mem::take(warnings));
    let mut map = Map {
        tilesets: Tilesets::parse(root, folder, &mut library)?,
        library,
        folder,
        cell,
        infinite,
        picker: Picker::new(options),
        pen: Pen::new(),
        stamps: HashMap::new(),
        chunks: Vec::new(),
        images: Vec::new(),
        decals: Vec::new(),
        markers: Markers::default(),
        solid_layers: Vec::new(),
        cells: 0,
        paint: Paint::default(),
    };
    map.read(root)?;
    map.picker.finish()?;

    let bounds @ [left, top, ..] = if infinite { map.grown(stated) } else { stated };
    let origin = point([left, top])?;
    let canvas = map.painted(bounds)?;
    let Map { pen, paint, markers, solid_layers, library, .. } = map;
    *warnings = library.warnings;
    if solid_layers.is_empty() && options.layers.is_empty() {
        warnings.say("no layer is taken as solid; `layers` reads hidden ones and images too");
    }
    Ok(Level {
        origin: [left, top],
        references: library.files.into_iter().collect(),
        markers: markers.finish(origin, warnings)?,
        solid_layers,
        ..canvas.finish(pen.finish(origin)?, paint.coverage, options.invert)?
    })
}

fn size_of([left, top, right, bottom]: Bounds) -> Result<(u32, u32)> {
    checked_size(right - left, bottom - top)
}

fn union(a: Bounds, b: Bounds) -> Bounds {
    [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]
}

fn bottom_left([column, row]: [i64; 2], cell: [i64; 2]) -> [i64; 2] {
    [column * cell[0], (row + 1) * cell[1]]
}

fn point([x, y]: [i64; 2]) -> Result<Point> {
    if x.abs().max(y.abs()) > MAX_REACH {
        fail!(TooLarge, "it reaches ({x}, {y}); the limit is {MAX_REACH} px each way");
    }
    Ok(Point::from_int(x as i32, y as i32))
}

/// A map while its layers are read. Nothing is painted until all of them have been checked.
struct Map<'a> {
    tilesets: Tilesets,
    library: Library,
    folder: Folder<'a>,
    cell: [i64; 2],
    infinite: bool,
    picker: Picker<'a>,
    pen: Pen,
    /// `None` for a tile that is said not to collide.
    stamps: HashMap<Gid, Option<Stamp>>,
    /// Each with the offset of its layer, to the nearest pixel, and that layer's traits.
    chunks: Vec<(Chunk, [i64; 2], Traits)>,
    images: Vec<(Rc<Bitmap>, [i64; 2], Kind)>,
    decals: Vec<(Decal, Kind)>,
    markers: Markers,
    solid_layers: Vec<String>,
    cells: i64,
    paint: Paint,
}

/// How much there is to paint, and where.
#[derive(Default)]
struct Paint {
    coverage: Coverage,
    bounds: Option<Bounds>,
}

impl Paint {
    fn add(&mut self, bitmap: &Bitmap, [x, y]: [i64; 2]) -> Result<()> {
        self.reach([x, y, x + i64::from(bitmap.width), y + i64::from(bitmap.height)]);
        self.coverage.add(bitmap.width, bitmap.height)
    }

    /// A decal is painted pixel by pixel, so each counts for 16.
    fn add_decal(&mut self, decal: &Decal) -> Result<()> {
        let bounds @ [left, top, right, bottom] = decal.bounds();
        self.reach(bounds);
        let side = |length: i64| length.min(bitfall::MAX_SIDE.into()) as u32;
        self.coverage.add(16 * side(right - left).max(16), side(bottom - top))
    }

    fn reach(&mut self, own: Bounds) {
        self.bounds = Some(self.bounds.map_or(own, |bounds| union(bounds, own)));
    }
}

impl Map<'_> {
    fn painted(&self, bounds @ [left, top, ..]: Bounds) -> Result<Canvas> {
        let mut canvas = Canvas::new(size_of(bounds)?);
        canvas.plane(Kind::Solid)?;
        for (chunk, [layer_x, layer_y], traits) in &self.chunks {
            for (place, gid) in chunk.tiles() {
                let Some(stamp) = &self.stamps[&gid] else { continue };
                if let Role::Terrain(kind) = stamp.traits.or(*traits).role()
                    && kind != Kind::Free
                {
                    let [x, y] = bottom_left(place, self.cell);
                    let [x, y] = [x + layer_x + stamp.corner[0], y + layer_y + stamp.corner[1]];
                    canvas.plane(kind)?.stamp(&stamp.bitmap, x - left, y - top);
                }
            }
        }
        for (image, [x, y], kind) in &self.images {
            canvas.plane(*kind)?.stamp(image, x - left, y - top);
        }
        for (decal, kind) in &self.decals {
            decal.paint(canvas.plane(*kind)?, [left, top]);
        }
        Ok(canvas)
    }

    /// The bounds of an infinite map: its stated size, grown to hold all that was read. Where that
    /// is too large, as for a level drawn far from the origin, only what was read.
    fn grown(&self, stated: Bounds) -> Bounds {
        let around = |at: &Point| [at.x.floor(), at.y.floor(), -(-at.x).floor(), -(-at.y).floor()];
        let content = self.pen.points().iter().map(around).chain(self.paint.bounds).reduce(union);
        let Some(content) = content else { return stated };
        let both = union(stated, content);
        if size_of(both).is_ok() { both } else { content }
    }
}
