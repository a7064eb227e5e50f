//! Tiled maps, in XML and JSON.
//!
//! The `tiled` crate reads no JSON maps, unpacks layers without a bound and keeps positions as
//! `f32`, so the format is read here.

mod cells;
pub(super) mod json;
mod library;
mod object;
mod stamp;
mod tileset;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use bitfall::outline::{Fine, Point, Transform};

use super::element::Element;
use super::layers::Picker;
use super::pen::Pen;
use super::{Bitmap, Level, Options, Result, checked_size, fail};
use cells::{Chunk, Gid};
use library::{Folder, Image, Library};
use object::Object;
use stamp::Stamp;
use tileset::Tilesets;

/// In all tiles and images painted, overlaps included: the largest level 16 times over.
const MAX_PAINTED_PIXELS: u64 = 1 << 32;
/// How far from the map's origin a tile may lie, in pixels.
const MAX_REACH: i64 = 1 << 30;

/// Left, top, right and bottom, in pixels.
type Bounds = [i64; 4];

pub(super) fn decode(root: &Element, folder: Folder, options: &Options) -> Result<Level> {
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
    let mut library = Library::new(options.solid);
    let mut map = Map {
        tilesets: Tilesets::parse(root, folder, &mut library)?,
        library,
        folder,
        cell,
        infinite,
        picker: Picker::new(&options.layers),
        pen: Pen::new(),
        stamps: HashMap::new(),
        chunks: Vec::new(),
        images: Vec::new(),
        cells: 0,
        paint: Paint::default(),
    };
    map.group(root, Point::ZERO, map.picker.takes_all())?;
    map.picker.finish()?;

    let bounds @ [left, top, ..] = if infinite { map.grown(stated) } else { stated };
    let (width, height) = size_of(bounds)?;
    let mut mask = Bitmap::new(width, height);
    for (chunk, [layer_x, layer_y]) in &map.chunks {
        for (place, gid) in chunk.tiles() {
            let ([x, y], stamp) = (bottom_left(place, cell), &map.stamps[&gid]);
            let [x, y] = [x + layer_x + stamp.corner[0], y + layer_y + stamp.corner[1]];
            mask.stamp(&stamp.bitmap, x - left, y - top);
        }
    }
    for (image, [x, y]) in &map.images {
        mask.stamp(image, x - left, y - top);
    }
    let level = mask.into_level(options.invert, map.pen.finish(point([left, top])?)?);
    Ok(Level { origin: [left, top], references: map.library.files.into_iter().collect(), ..level })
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
    stamps: HashMap<Gid, Stamp>,
    /// Each with the offset of its layer, to the nearest pixel.
    chunks: Vec<(Chunk, [i64; 2])>,
    images: Vec<(Rc<Bitmap>, [i64; 2])>,
    cells: i64,
    paint: Paint,
}

/// How much there is to paint, and where.
#[derive(Default)]
struct Paint {
    pixels: u64,
    bounds: Option<Bounds>,
}

impl Paint {
    fn add(&mut self, bitmap: &Bitmap, [x, y]: [i64; 2]) -> Result<()> {
        self.pixels += u64::from(bitmap.width.next_multiple_of(8) * bitmap.height);
        if self.pixels > MAX_PAINTED_PIXELS {
            fail!(TooLarge, "the map's tiles cover more than {MAX_PAINTED_PIXELS} pixels in all");
        }
        let own = [x, y, x + i64::from(bitmap.width), y + i64::from(bitmap.height)];
        self.bounds = Some(self.bounds.map_or(own, |bounds| union(bounds, own)));
        Ok(())
    }
}

impl Map<'_> {
    /// Reads the layers of the map or of a group, of which the visible ones may be `picked`.
    fn group(&mut self, group: &Element, offset: Point, picked: bool) -> Result<()> {
        let kinds = ["group", "layer", "objectgroup", "imagelayer"];
        for layer in group.children.iter().filter(|child| kinds.contains(&child.name.as_str())) {
            self.layer(layer, offset, picked).map_err(|error| {
                error.within(format_args!("layer \"{:.40}\"", layer.get("name").unwrap_or("")))
            })?;
        }
        Ok(())
    }

    fn layer(&mut self, layer: &Element, offset: Point, picked: bool) -> Result<()> {
        let named = self.picker.picks(layer.get("name").unwrap_or_default());
        let picked = named || picked && layer.flag("visible", true)?;
        let offset = offset + layer.point(["offsetx", "offsety"], Point::ZERO)?;
        // Halves round the same way on both sides of zero, so that layers stay in register.
        let whole = [offset.x, offset.y].map(|value| (value + Fine::HALF).floor());
        match layer.name.as_str() {
            "group" => self.group(layer, offset, picked)?,
            "layer" if picked => self.tile_layer(layer, offset, whole)?,
            "objectgroup" if picked => {
                for object in layer.all("object") {
                    Object::parse(object, &self.tilesets, self.folder, &mut self.library)?.draw(
                        Transform::translate(offset),
                        &mut self.pen,
                        &mut self.library,
                    )?;
                }
            }
            // Most are backdrops, so only one that is asked for is solid.
            "imagelayer" if named => {
                if let Some(image) = Image::of(layer, self.folder, &mut self.library)? {
                    let bitmap = self.library.bitmap(&image)?;
                    self.paint.add(&bitmap, whole)?;
                    self.images.push((bitmap, whole));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Readies a layer's tiles for painting and draws their collision shapes.
    fn tile_layer(&mut self, layer: &Element, offset: Point, whole: [i64; 2]) -> Result<()> {
        let chunks = cells::read(layer, self.infinite, &mut self.cells)?;
        let (mut shaped, cell) = (Vec::new(), point(self.cell)?);
        for (place, gid) in chunks.iter().flat_map(Chunk::tiles) {
            let stamp = match self.stamps.entry(gid) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    new.insert(Stamp::new(self.tilesets.tile(gid)?, cell, &mut self.library)?)
                }
            };
            let anchor = bottom_left(place, self.cell);
            self.paint
                .add(&stamp.bitmap, [0, 1].map(|i| anchor[i] + whole[i] + stamp.corner[i]))?;
            if !stamp.tile.shapes().is_empty() {
                self.pen.check_room(shaped.len() + 1)?;
                shaped.push((point(anchor)?, gid));
            }
        }
        // Row by row, however the layer was cut into chunks.
        shaped.sort_by_key(|(anchor, _)| (anchor.y, anchor.x));
        for (anchor, gid) in shaped {
            let Stamp { tile, transform, .. } = &self.stamps[&gid];
            let place = Transform { origin: transform.origin + anchor + offset, ..*transform };
            for shape in tile.shapes() {
                shape.draw(place, &mut self.pen, &mut self.library)?;
            }
        }
        self.chunks.extend(chunks.into_iter().map(|chunk| (chunk, whole)));
        Ok(())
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
