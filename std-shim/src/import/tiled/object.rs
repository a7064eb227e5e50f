//! Objects, on object layers and as the collision shapes of tiles.

use std::rc::Rc;

use bitfall::outline::{Fine, Point, Transform};

use super::cells::Gid;
use super::library::{Folder, Library};
use super::tileset::{Tile, Tilesets};
use crate::import::element::{self, Element};
use crate::import::pen::Pen;
use crate::import::{ImportError, Result};

#[derive(Clone, Default)]
pub(super) struct Object {
    position: Point,
    size: Point,
    /// Clockwise, about the position.
    degrees: Fine,
    hidden: bool,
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
        closed: bool,
    },
    Tile(Tile),
    /// A point or a text.
    Marker,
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

    /// Whether it draws an outline of its own, and not those of a tile.
    pub(super) fn is_plain_shape(&self) -> bool {
        !self.hidden
            && match &self.kind {
                Kind::Rectangle | Kind::Ellipse | Kind::Capsule => self.size != Point::ZERO,
                Kind::Line { points, .. } => !points.is_empty(),
                Kind::Tile(_) | Kind::Marker => false,
            }
    }

    /// Draws it on a layer whose coordinates `outer` takes to pixels.
    pub(super) fn draw(
        &self,
        outer: Transform,
        pen: &mut Pen,
        library: &mut Library,
    ) -> Result<()> {
        let place = outer * Transform { origin: self.position, ..Transform::rotate(self.degrees) };
        pen.transform = place;
        let half = self.size * Fine::HALF;
        match &self.kind {
            Kind::Tile(tile) if !self.hidden && !tile.shapes().is_empty() => {
                let cut = tile.cut(library)?;
                let size = if self.size == Point::ZERO { cut.size() } else { self.size };
                let bottom_left =
                    Transform::scale(size).apply(Point::from_int(0, 1) - tile.anchor());
                let place = place * Transform::translate(bottom_left) * tile.fit(&cut, size);
                tile.shapes().iter().try_for_each(|shape| shape.draw(place, pen, library))
            }
            _ if !self.is_plain_shape() => Ok(()),
            Kind::Line { points, closed } => pen.polyline(points, *closed),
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
                "point" | "text" => Self::Marker,
                name @ ("polygon" | "polyline") => {
                    let words = child.get("points").unwrap_or_default().split([' ', ',']);
                    let numbers = words.filter(|word| !word.is_empty()).map(str::parse);
                    Self::Line {
                        points: element::points(numbers)?.into(),
                        closed: name == "polygon",
                    }
                }
                _ => continue,
            }));
        }
        Ok(None)
    }
}
