//! Walks a map's layers, and decides what each tile and object stands for.

use std::collections::hash_map::Entry;

use bitfall::outline::{Fine, Point, Transform};

use super::cells::{self, Chunk};
use super::library::Image;
use super::object::Object;
use super::properties::{About, Label, Traits};
use super::stamp::Stamp;
use super::tileset::Tile;
use super::{Map, bottom_left, point};
use crate::import::element::Element;
use crate::import::{Kind, Marker, Result, Role, fail, role};
use crate::memory;

/// What a layer has from itself and its groups.
#[derive(Clone, Copy)]
struct Context {
    offset: Point,
    /// Whether it is read.
    picked: bool,
    /// Whether the options name it or one of its groups.
    asked: bool,
    traits: Traits,
}

impl Context {
    /// The offset in pixels. Halves round the same way on both sides of zero, so that layers stay
    /// in register.
    fn whole(self) -> [i64; 2] {
        [self.offset.x, self.offset.y].map(|value| (value + Fine::HALF).floor())
    }
}

impl Map<'_> {
    pub(super) fn read(&mut self, root: &Element) -> Result<()> {
        self.tilesets.introduce(&mut self.picker);
        let (picked, traits) = (self.picker.takes_all(), Traits::default());
        self.group(root, Context { offset: Point::ZERO, picked, asked: false, traits })
    }

    fn warn(&mut self, element: &Element, cause: &str) {
        self.library.warnings.add(Label(element), cause);
    }

    fn group(&mut self, group: &Element, context: Context) -> Result<()> {
        let kinds = ["group", "layer", "objectgroup", "imagelayer"];
        for layer in group.children.iter().filter(|child| kinds.contains(&child.name.as_str())) {
            let name = layer.get("name").unwrap_or_default();
            self.layer(layer, context).map_err(|error| match name {
                "" => error,
                _ => error.within(Label(layer)),
            })?;
        }
        Ok(())
    }

    fn layer(&mut self, layer: &Element, outer: Context) -> Result<()> {
        let about = About::parse(layer, &mut self.library.warnings)?;
        let (named, role) = (self.picker.picks(&about.name), self.picker.role(about.names()));
        let own = about.traits(&mut self.picker);
        let traits = match own.or(outer.traits) {
            traits if named && role.is_none() && traits.is_free() => Traits::default(),
            traits => traits,
        };
        let asked = named || role.is_some();
        let picked = asked || outer.picked && (own.is_there() || layer.flag("visible", true)?);
        let offset = outer.offset + self.offset_of(layer, asked || own.is_there())?;
        let context = Context { offset, picked, asked: asked || outer.asked, traits };
        let is_read = picked && !traits.is_free();
        let collides = match layer.name.as_str() {
            "group" => return self.group(layer, context),
            "layer" if is_read => self.tile_layer(layer, context)?,
            "objectgroup" => layer.all("object").try_fold(false, |any, object| {
                self.object(object, &about.name, context).map(|collides| any | collides)
            })?,
            // Most are backdrops, so only one that is asked for is solid.
            "imagelayer" if is_read && (asked || own.is_there()) => {
                self.image_layer(layer, context)?
            }
            _ => false,
        };
        let scrolls = |key| layer.number(key).is_ok_and(|it| it.is_some_and(|it| it != Fine::ONE));
        if collides
            && !context.asked
            && !traits.is_there()
            && (scrolls("parallaxx") || scrolls("parallaxy"))
        {
            self.warn(
                layer,
                "taken as solid, though it has parallax; set its property `collides`, or `layers`",
            );
        }
        if collides {
            memory::push(&mut self.solid_layers, about.name.to_string())?;
        }
        Ok(())
    }

    /// Before Tiled 0.15, an image layer was placed by `x` and `y`.
    fn offset_of(&mut self, layer: &Element, is_read: bool) -> Result<Point> {
        if layer.name != "imagelayer" || layer.get("offsetx").is_some() || !is_read {
            return layer.point(["offsetx", "offsety"], Point::ZERO);
        }
        let old = layer.point(["x", "y"], Point::ZERO)?;
        if old != Point::ZERO {
            self.warn(
                layer,
                "placed by its `x` and `y`, as in Tiled; `offsetx` would override them",
            );
        }
        layer.point(["offsetx", "offsety"], old)
    }

    /// Like the readers of the other layers, it tells whether it found anything to collide with.
    fn image_layer(&mut self, layer: &Element, context: Context) -> Result<bool> {
        let Some(image) = Image::of(layer, self.folder, &mut self.library)? else {
            return Ok(false);
        };
        let role = context.traits.role();
        let Role::Terrain(kind) = role else { fail!(Unsupported, "an image cannot be one-way") };
        let bitmap = self.library.bitmap(&image)?;
        self.paint.add(&bitmap, context.whole())?;
        memory::push(&mut self.images, (bitmap, context.whole(), kind))?;
        Ok(role.collides())
    }

    /// Readies a layer's tiles for painting and draws their collision shapes.
    fn tile_layer(&mut self, layer: &Element, context: Context) -> Result<bool> {
        let chunks = cells::read(layer, self.infinite, &mut self.cells)?;
        let (mut shaped, cell, whole) = (Vec::new(), point(self.cell)?, context.whole());
        let (mut collides, mut marked, mut unmarked) = (false, false, None);
        for (place, gid) in chunks.iter().flat_map(Chunk::tiles) {
            if self.stamps.len() == self.stamps.capacity() {
                memory::probe(1024 * self.stamps.len())?;
            }
            let stamp = match self.stamps.entry(gid) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let tile = self.tilesets.tile(gid)?;
                    let traits = tile.traits(&mut self.picker);
                    let stamp = || Stamp::new(tile, traits, cell, &mut self.library);
                    new.insert((!traits.is_free()).then(stamp).transpose()?)
                }
            };
            let Some(stamp) = stamp else { continue };
            let traits = stamp.traits.or(context.traits);
            let (role, anchor) = (traits.role(), bottom_left(place, self.cell));
            marked |= stamp.traits.says_only_that_it_collides();
            unmarked = unmarked.or((!traits.is_there()).then_some(gid));
            collides |= role.collides();
            self.paint
                .add(&stamp.bitmap, [0, 1].map(|i| anchor[i] + whole[i] + stamp.corner[i]))?;
            if role == Role::OneWay || has_shapes(&stamp.tile, role) {
                self.pen.check_room(shaped.len() + 1)?;
                memory::push(&mut shaped, (point(anchor)?, gid))?;
            }
        }
        if let Some(gid) = unmarked.filter(|_| marked) {
            let cause = format!(
                "tiles with no property `collides` are solid too; set it to false on {}, or make \
                 that \"free\" in `roles`",
                self.tilesets.tile(gid)?.set_name()
            );
            self.warn(layer, &cause);
        }
        // Row by row, however the layer was cut into chunks.
        memory::probe(size_of_val(&*shaped))?;
        shaped.sort_by_key(|(anchor, _)| (anchor.y, anchor.x));
        for (anchor, gid) in shaped {
            let Some(stamp @ Stamp { tile, transform, .. }) = &self.stamps[&gid] else { continue };
            let place =
                Transform { origin: transform.origin + anchor + context.offset, ..*transform };
            Object::draw_shapes(
                tile,
                place,
                outlined(stamp.traits.or(context.traits)),
                &mut self.pen,
            )?;
            if let Some([left, right, y]) = stamp.top.filter(|_| tile.shapes().is_empty()) {
                let corner = anchor + point(whole)? + point(stamp.corner)?;
                self.pen.ledge([corner + point([left, y])?, corner + point([right, y])?])?;
            }
        }
        for chunk in chunks {
            memory::push(&mut self.chunks, (chunk, whole, context.traits))?;
        }
        Ok(collides)
    }

    fn object(&mut self, element: &Element, layer: &str, context: Context) -> Result<bool> {
        let object = match Object::parse(element, &self.tilesets, self.folder, &mut self.library) {
            Err(error) if !context.picked && error.is_local() => {
                self.library.warnings.say(&format!("no marker is made of {error}"));
                return Ok(false);
            }
            object => object?,
        };
        let about = match object.tile().and_then(Tile::about) {
            Some(tile) => object.about.clone().or(tile),
            None => object.about.clone(),
        };
        if !about.name.is_empty() || !about.class.is_empty() {
            self.mark(element, &object, &about, layer, context.offset)?;
        }
        let given = self.picker.role(about.names());
        let of_tile = object.tile().map_or(Traits::default(), |tile| tile.traits(&mut self.picker));
        // A layer that is free is so whatever its tiles are.
        let of_tile = if context.traits.is_free() { Traits::default() } else { of_tile };
        let own = given.map_or(object.about.traits, Traits::of);
        let mut traits = own.or(of_tile).or(context.traits);
        let shows = given.is_some() || context.picked && (!object.hidden || own.is_there());
        if !shows || traits.is_free() || !object.is_plain_shape() && object.tile().is_none() {
            return Ok(false);
        }
        let class = &*about.class;
        match Role::named(class) {
            Some(role) => traits = own.or(of_tile).or(Traits::of(role)),
            None if traits.is_there() || class.is_empty() || role::means_wall(class) => {}
            None => {
                let cause = "only a marker, as its type does not name a wall; set its property \
                    `collides`, or give the type in `roles`";
                self.library.warnings.add(format_args!("type \"{class:.40}\""), cause);
                return Ok(false);
            }
        }
        let (role, outer) = (traits.role(), Transform::translate(context.offset));
        match object.tile() {
            None => object.draw(outer, role, &mut self.pen)?,
            Some(tile) => return self.tile_object(element, &object, tile, outer, traits),
        }
        Ok(role.collides())
    }

    fn mark(
        &mut self,
        element: &Element,
        object: &Object,
        about: &About,
        layer: &str,
        offset: Point,
    ) -> Result<()> {
        let place = match object.place(offset, &mut self.library) {
            Err(error) if error.is_local() => {
                self.warn(element, &format!("no marker is made of it: {error}"));
                return Ok(());
            }
            place => place?,
        };
        let marker = Marker {
            name: about.name.to_string(),
            class: about.class.to_string(),
            id: element.get("id").map_or("", |id| id.trim_end_matches(".0")).into(),
            layer: layer.into(),
            properties: about.properties(),
            ..Marker::default()
        };
        self.markers.add(marker, place)
    }

    /// It collides by its tile's collision shapes, or else by its pixels.
    fn tile_object(
        &mut self,
        element: &Element,
        object: &Object,
        tile: &Tile,
        outer: Transform,
        traits: Traits,
    ) -> Result<bool> {
        let decal = match object.decal(tile, outer, &mut self.library) {
            Err(error) if error.is_local() && tile.shapes().is_empty() && !traits.is_there() => {
                self.warn(element, &format!("left out: {error}"));
                return Ok(false);
            }
            decal => decal?,
        };
        let role = traits.role();
        match role {
            Role::FREE => {}
            Role::OneWay | Role::SOLID if !tile.shapes().is_empty() => {
                Object::draw_shapes(tile, decal.transform, traits, &mut self.pen)?;
            }
            Role::OneWay => {
                (self.pen.transform, self.pen.role) = (Transform::IDENTITY, role);
                self.pen.polyline(&decal.corners(), true)?;
            }
            Role::Terrain(kind) => {
                if !traits.is_there() {
                    self.warn(
                        element,
                        "the pixels of its tile are taken as solid; set its \
                        property `collides`, or `roles`",
                    );
                }
                self.paint.add_decal(&decal)?;
                memory::push(&mut self.decals, (decal, kind))?;
            }
        }
        Ok(role.collides())
    }
}

/// Sand and water are their pixels alone.
fn has_shapes(tile: &Tile, role: Role) -> bool {
    matches!(role, Role::Terrain(Kind::Solid | Kind::Rock)) && !tile.shapes().is_empty()
}

/// The traits of the collision shapes of a tile whose pixels give its kind.
fn outlined(traits: Traits) -> Traits {
    if traits.is_one_way() { traits } else { Traits::of(Role::SOLID) }
}
