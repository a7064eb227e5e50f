//! Tilesets: where each tile's pixels are, and its collision shapes.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use bitfall::outline::{Fine, Point, Transform};

use super::cells::{Flips, Gid};
use super::library::{Image, Library};
use super::object::Object;
use super::properties::{About, Traits};
use crate::import::element::Element;
use crate::import::file::Folder;
use crate::import::picker::Picker;
use crate::import::{Bitmap, ImportError, Result, Role, checked_size, fail};
use crate::memory;

/// The tilesets of a map or a template, in the order of their first tile numbers. One that cannot
/// be read is an error only where it is used.
#[derive(Default)]
pub(super) struct Tilesets(Vec<(i64, Result<Rc<Tileset>>)>);

impl Tilesets {
    pub(super) fn parse(parent: &Element, folder: Folder, library: &mut Library) -> Result<Self> {
        let mut sets = Vec::new();
        for element in parent.all("tileset") {
            match library.tileset(element, folder) {
                Err(error) if !error.is_local() => return Err(error),
                set => sets.push((element.required("firstgid")?, set)),
            }
        }
        sets.sort_by_key(|&(first, _)| first);
        Ok(Self(sets))
    }

    pub(super) fn tile(&self, gid: Gid) -> Result<Tile> {
        let number = i64::from(gid.number());
        let Some((first, set)) = self.0[..self.0.partition_point(|set| set.0 <= number)].last()
        else {
            fail!(Invalid, "it uses tile {number}, which is in no tileset");
        };
        Ok(Tile { set: set.clone()?, id: number - first, flips: gid.flips() })
    }

    /// Shows `picker` the names of all tilesets and tiles, so that one table of roles serves all
    /// maps that share them.
    pub(super) fn introduce(&self, picker: &mut Picker) {
        let mut seen = HashSet::new();
        let sets = self.0.iter().filter_map(|(_, set)| set.as_ref().ok());
        for set in sets.filter(|set| seen.insert(Rc::as_ptr(set))) {
            picker.role(set.about.names());
            picker.role(set.entries.values().map(|entry| &*entry.about.class));
        }
    }
}

pub(super) struct Tileset {
    name: String,
    about: About,
    tile_size: [i64; 2],
    margin: i64,
    spacing: i64,
    offset: Point,
    /// The point of a tile object that lies at its position, as shares of its size.
    anchor: Point,
    fills_cell: bool,
    keeps_aspect: bool,
    /// The one image that all tiles are cut from, unless each has its own.
    sheet: Option<Image>,
    has_images: bool,
    entries: BTreeMap<i64, Entry>,
}

/// What a tileset says about one tile.
struct Entry {
    about: About,
    image: Option<Image>,
    /// The part of that image that is the tile: x, y, width and height.
    part: [Option<i64>; 4],
    shapes: Vec<Object>,
}

impl Tileset {
    pub(super) fn parse(element: &Element, folder: Folder, library: &mut Library) -> Result<Self> {
        let name = format!("tileset \"{:.40}\"", element.get("name").unwrap_or_default());
        let mut parse = || {
            let mut entries = BTreeMap::<_, Entry>::new();
            memory::probe(1024 * element.children.len())?;
            for tile in element.all("tile") {
                let (id, mut entry) = (tile.required("id")?, Entry::parse(tile, folder, library)?);
                // Old JSON lists a tile's properties apart from the rest.
                if let Some(earlier) = entries.get(&id) {
                    entry.about = entry.about.or(&earlier.about);
                }
                entries.insert(id, entry);
            }
            let alignment = match element.get("objectalignment") {
                None | Some("unspecified") => "bottomleft",
                Some(alignment) => alignment,
            };
            let halves = |low, high| {
                1 + i32::from(alignment.contains(high)) - i32::from(alignment.contains(low))
            };
            let offset = element.child("tileoffset").map(|at| at.point(["x", "y"], Point::ZERO));
            let sheet = Image::of(element, folder, library)?;
            Ok(Self {
                name: name.clone(),
                about: About::parse(element, &mut library.warnings)?,
                tile_size: [element.required("tilewidth")?, element.required("tileheight")?],
                margin: element.whole("margin")?.unwrap_or(0).max(0),
                spacing: element.whole("spacing")?.unwrap_or(0).max(0),
                offset: offset.transpose()?.unwrap_or_default(),
                anchor: Point::from_int(halves("left", "right"), halves("top", "bottom"))
                    * Fine::HALF,
                fills_cell: element.get("tilerendersize") == Some("grid"),
                keeps_aspect: element.get("fillmode") == Some("preserve-aspect-fit"),
                has_images: sheet.is_some() || entries.values().any(|entry| entry.image.is_some()),
                sheet,
                entries,
            })
        };
        parse().map_err(|error: ImportError| error.within(&name))
    }
}

impl Entry {
    fn parse(tile: &Element, folder: Folder, library: &mut Library) -> Result<Self> {
        let mut shapes = Vec::new();
        for object in tile.all("objectgroup").flat_map(|group| group.all("object")) {
            memory::push(
                &mut shapes,
                Object::parse(object, &Tilesets::default(), folder, library)?,
            )?;
        }
        shapes.retain(|shape| {
            !shape.hidden && shape.is_plain_shape() && !shape.about.traits.is_free()
        });
        shapes.shrink_to_fit();
        let [x, y, width, height] = ["x", "y", "width", "height"].map(|key| tile.whole(key));
        let mut about = About::parse(tile, &mut library.warnings)?;
        if !shapes.is_empty() && shapes.iter().all(|shape| shape.about.traits.is_one_way()) {
            about.traits = about.traits.or(Traits::of(Role::OneWay));
        }
        Ok(Self {
            about,
            image: Image::of(tile, folder, library)?,
            part: [x?, y?, width?, height?],
            shapes,
        })
    }
}

/// One tile of a tileset, turned as a cell or an object has it.
#[derive(Clone)]
pub(super) struct Tile {
    set: Rc<Tileset>,
    id: i64,
    flips: Flips,
}

/// A tile's pixels: a rectangle of an image or, in a tileset without images, all solid.
pub(super) struct Cut {
    image: Option<Rc<Bitmap>>,
    corner: [i64; 2],
    size: [u32; 2],
}

impl Cut {
    pub(super) fn size(&self) -> Point {
        Point::from_int(self.size[0] as i32, self.size[1] as i32)
    }

    pub(super) fn is_solid(&self, [x, y]: [i64; 2]) -> bool {
        let inside = (0..self.size[0].into()).contains(&x) && (0..self.size[1].into()).contains(&y);
        let [left, top] = self.corner;
        inside && self.image.as_ref().is_none_or(|image| image.get(left + x, top + y))
    }
}

impl Tile {
    pub(super) fn shapes(&self) -> &[Object] {
        self.set.entries.get(&self.id).map_or(&[], |entry| &entry.shapes)
    }

    pub(super) fn about(&self) -> Option<&About> {
        self.set.entries.get(&self.id).map(|entry| &entry.about)
    }

    /// What is said of it, or else of its tileset.
    pub(super) fn traits(&self, picker: &mut Picker) -> Traits {
        let own = self.about().map_or(Traits::default(), |about| about.traits(picker));
        own.or(self.set.about.traits(picker))
    }

    pub(super) fn set_name(&self) -> &str {
        &self.set.name
    }

    pub(super) fn anchor(&self) -> Point {
        self.set.anchor
    }

    /// The size at which a tile layer shows it.
    pub(super) fn size_in(&self, cell: Point, cut: &Cut) -> Point {
        if self.set.fills_cell { cell } else { cut.size() }
    }

    pub(super) fn cut(&self, library: &mut Library) -> Result<Cut> {
        let (set, id) = (&*self.set, self.id);
        let sized = |width, height| {
            checked_size(width, height)
                .map(<[u32; 2]>::from)
                .map_err(|error| error.within(format_args!("{}: tile {id}", set.name)))
        };
        if let Some(Entry { image: Some(image), part: [x, y, width, height], .. }) =
            set.entries.get(&id)
        {
            let image = library.bitmap(image)?;
            let size =
                sized(width.unwrap_or(image.width.into()), height.unwrap_or(image.height.into()))?;
            return Ok(Cut { image: Some(image), corner: [x.unwrap_or(0), y.unwrap_or(0)], size });
        }
        let size = sized(set.tile_size[0], set.tile_size[1])?;
        if !set.has_images {
            return Ok(Cut { image: None, corner: [0, 0], size });
        }
        let Some(sheet) = &set.sheet else { fail!(Invalid, "{} has no tile {id}", set.name) };
        let image = library.bitmap(sheet)?;
        let steps = set.tile_size.map(|side| side + set.spacing);
        let fitting = |side: u32, step| (i64::from(side) - set.margin + set.spacing).max(0) / step;
        let (columns, rows) = (fitting(image.width, steps[0]), fitting(image.height, steps[1]));
        if id >= columns * rows {
            fail!(Invalid, "{} has no tile {id}: its image holds {}", set.name, columns * rows);
        }
        let corner = [set.margin + id % columns * steps[0], set.margin + id / columns * steps[1]];
        Ok(Cut { image: Some(image), corner, size })
    }

    /// From the tile's own pixels to a box of `size` whose bottom left corner is (0, 0).
    pub(super) fn fit(&self, cut: &Cut, size: Point) -> Transform {
        let own = cut.size();
        let mut scale = Point::new(size.x / own.x, size.y / own.y);
        if self.set.keeps_aspect {
            scale = Point::new(scale.x.min(scale.y), scale.x.min(scale.y));
        }
        let scale = Transform::scale(scale);
        let Flips { horizontal, vertical, diagonal } = self.flips;
        let sign = |flipped| if flipped { -1 } else { 1 };
        let mut turn = Transform::scale(Point::from_int(sign(horizontal), sign(vertical)));
        let mut centre = Point::new(size.x, -size.y) * Fine::HALF;
        if diagonal {
            (turn.x_axis, turn.y_axis) = (turn.y_axis, turn.x_axis);
            centre = Point::new(-centre.y, -centre.x);
        }
        Transform::translate(centre + scale.apply(self.set.offset))
            * turn
            * scale
            * Transform::translate(-own * Fine::HALF)
    }
}
