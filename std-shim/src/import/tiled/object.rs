//! Objects, on object layers and as the collision shapes of tiles.

use std::rc::Rc;

use bitfall::outline::{Fine, Point, Transform};

use super::cells::Gid;
use super::library::Library;
use super::properties::{About, Traits};
use super::stamp::Decal;
use super::tileset::{Tile, Tilesets};
use crate::import::element::{self, Element};
use crate::import::file::Folder;
use crate::import::marker::Place;
use crate::import::pen::{self, Pen};
use crate::import::{ImportError, Result, Role};
use crate::memory;

#[derive(Clone, Default)]
pub(super) struct Object {
    pub(super) about: About,
    position: Point,
    size: Point,
    /// Clockwise, about the position.
    degrees: Fine,
    pub(super) hidden: bool,
    kind: Kind,
}

#[derive(Clone, Default)]
enum Kind {
    #[default]
    Rectangle,
    Ellipse,
    Capsule,
    Line {
        points: Rc<[Point]>,
        /// Their top left and bottom right.
        corners: [Point; 2],
        closed: bool,
    },
    Tile(Tile),
    /// A point or a text.
    Note,
}

impl Object {
    pub(super) fn parse(
        element: &Element,
        tilesets: &Tilesets,
        folder: Folder,
        library: &mut Library,
    ) -> Result<Self> {
        let mut parse = || {
            let template = element.get("template").map(|link| library.template(link, folder));
            let template = template.transpose()?.unwrap_or_default();
            Ok(Self {
                about: About::parse(element, &mut library.warnings)?.or(&template.about),
                position: element.point(["x", "y"], Point::ZERO)?,
                size: element.point(["width", "height"], template.size)?,
                degrees: element.number("rotation")?.unwrap_or(template.degrees),
                hidden: !element.flag("visible", !template.hidden)?,
                kind: Kind::parse(element, tilesets)?.unwrap_or(template.kind),
            })
        };
        parse().map_err(|error: ImportError| match element.get("id") {
            Some(id) => error.within(format_args!("object {id:.20}")),
            None => error,
        })
    }

    /// Whether it has an outline of its own, and not those of a tile.
    pub(super) fn is_plain_shape(&self) -> bool {
        match &self.kind {
            Kind::Rectangle | Kind::Ellipse | Kind::Capsule => self.size != Point::ZERO,
            Kind::Line { points, .. } => !points.is_empty(),
            Kind::Tile(_) | Kind::Note => false,
        }
    }

    pub(super) fn tile(&self) -> Option<&Tile> {
        if let Kind::Tile(tile) = &self.kind { Some(tile) } else { None }
    }

    fn transform(&self, outer: Transform) -> Transform {
        outer * Transform { origin: self.position, ..Transform::rotate(self.degrees) }
    }

    /// The size at which its tile is shown.
    fn tile_size(&self, tile: &Tile, library: &mut Library) -> Result<Point> {
        if self.size == Point::ZERO { Ok(tile.cut(library)?.size()) } else { Ok(self.size) }
    }

    /// Where it is, on a layer that is moved by `offset`.
    pub(super) fn place(&self, offset: Point, library: &mut Library) -> Result<Place> {
        let corners = match &self.kind {
            Kind::Line { corners, .. } => *corners,
            Kind::Tile(tile) => {
                let size = self.tile_size(tile, library)?;
                let corner = -Transform::scale(size).apply(tile.anchor());
                [corner, corner + size]
            }
            _ => [Point::ZERO, self.size],
        };
        Ok(Place { position: self.position + offset, degrees: self.degrees, corners })
    }

    /// Its tile, on a layer whose coordinates `outer` takes to pixels.
    pub(super) fn decal(
        &self,
        tile: &Tile,
        outer: Transform,
        library: &mut Library,
    ) -> Result<Decal> {
        let (cut, size) = (tile.cut(library)?, self.tile_size(tile, library)?);
        let bottom_left = Transform::scale(size).apply(Point::from_int(0, 1) - tile.anchor());
        let transform =
            self.transform(outer) * Transform::translate(bottom_left) * tile.fit(&cut, size);
        Ok(Decal { cut, transform })
    }

    /// Draws the collision shapes of a tile, each with its own traits or else the tile's.
    pub(super) fn draw_shapes(
        tile: &Tile,
        place: Transform,
        traits: Traits,
        pen: &mut Pen,
    ) -> Result<()> {
        for shape in tile.shapes() {
            shape.draw(place, shape.about.traits.or(traits).role(), pen)?;
        }
        Ok(())
    }

    /// Draws its own outline, on a layer whose coordinates `outer` takes to pixels.
    pub(super) fn draw(&self, outer: Transform, role: Role, pen: &mut Pen) -> Result<()> {
        (pen.transform, pen.role) = (self.transform(outer), role);
        let half = self.size * Fine::HALF;
        match &self.kind {
            _ if !self.is_plain_shape() || role == Role::FREE => Ok(()),
            Kind::Line { points, closed, .. } => pen.polyline(points, *closed),
            Kind::Ellipse => pen.ellipse(half, half),
            Kind::Capsule => {
                let radius = half.x.min(half.y);
                pen.rectangle(Point::ZERO, self.size, Point::new(radius, radius))
            }
            _ => pen.rectangle(Point::ZERO, self.size, Point::ZERO),
        }
    }
}

impl Kind {
    /// `None` if the element leaves it to the template or the default.
    fn parse(element: &Element, tilesets: &Tilesets) -> Result<Option<Self>> {
        let gid = Gid::of(element)?;
        if gid.number() != 0 {
            return Ok(Some(Self::Tile(tilesets.tile(gid)?)));
        }
        for child in &element.children {
            return Ok(Some(match child.name.as_str() {
                "ellipse" => Self::Ellipse,
                "capsule" => Self::Capsule,
                "point" | "text" => Self::Note,
                name @ ("polygon" | "polyline") => {
                    let words = child.get("points").unwrap_or_default().split([' ', ',']);
                    let numbers = words.filter(|word| !word.is_empty()).map(str::parse);
                    let points = element::points(numbers)?;
                    memory::probe(size_of_val(&*points))?;
                    Self::Line {
                        corners: pen::bounds(&points).unwrap_or_default(),
                        points: points.into(),
                        closed: name == "polygon",
                    }
                }
                _ => continue,
            }));
        }
        Ok(None)
    }
}
