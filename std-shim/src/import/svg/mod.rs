//! SVG drawings. `svgtypes` only splits text into numbers; all geometry is the core's.

mod path;
mod space;
mod style;

use std::collections::HashMap;

use bitfall::outline::{Fine, Point, Transform};
use svgtypes::NumberListParser;

use super::element::{self, Element};
use super::layers::Picker;
use super::pen::Pen;
use super::xml::Document;
use super::{ImportError, Level, Options, Result, checked_size, fail};
use space::Space;
use style::Sheet;

/// How much markup the clones of a drawing may repeat in all.
const MAX_CLONED_BYTES: usize = 64 << 20;

pub(super) fn decode(document: &Document, options: &Options) -> Result<Level> {
    if options.invert {
        fail!(Invalid, "a drawing has no pixels to invert");
    }
    let root = &document.root;
    let mut drawing = Drawing {
        pen: Pen::new(),
        picker: Picker::new(&options.layers),
        ids: HashMap::new(),
        sheet: Sheet::default(),
        cloning: Vec::new(),
        cloned_bytes: 0,
    };
    drawing.index(root);
    let (size, space) = Space::of_page(document)?;
    let checked = |size: Point| checked_size(size.x.round(), size.y.round());
    size.map(checked).transpose()?;

    let state = State { space, depth: 0, picked: drawing.picker.takes_all(), visible: true };
    drawing.children(root, state)?;
    drawing.picker.finish()?;
    let size = checked(size.unwrap_or_else(|| extent(drawing.pen.points())))?;
    Ok(Level::new(size, None, drawing.pen.finish(Point::ZERO)?))
}

/// A size for a drawing that states none, which rounds to hold the pixel of every point.
fn extent(points: &[Point]) -> Point {
    let far = |a: Point, b: &Point| Point::new(a.x.max(b.x), a.y.max(b.y));
    points.iter().fold(Point::ZERO, far) + Point::new(Fine::HALF, Fine::HALF)
}

struct Drawing<'a> {
    pen: Pen,
    picker: Picker<'a>,
    ids: HashMap<&'a str, &'a Element>,
    sheet: Sheet<'a>,
    /// The ids whose clones are being drawn, outermost first.
    cloning: Vec<&'a str>,
    cloned_bytes: usize,
}

/// What an element inherits.
#[derive(Clone, Copy)]
struct State {
    space: Space,
    depth: usize,
    picked: bool,
    visible: bool,
}

impl<'a> Drawing<'a> {
    fn index(&mut self, element: &'a Element) {
        if let Some(id) = element.get("id") {
            self.ids.entry(id).or_insert(element);
        }
        if element.name == "style" {
            self.sheet.add(&element.text);
        }
        element.children.iter().for_each(|child| self.index(child));
    }

    fn children(&mut self, parent: &'a Element, state: State) -> Result<()> {
        parent.children.iter().try_for_each(|child| self.draw(child, state, None))
    }

    /// Draws an element, or the clone of it that `user` asks for.
    fn draw(&mut self, element: &'a Element, state: State, user: Option<&Element>) -> Result<()> {
        if !self.cloning.is_empty() {
            let text = element.attributes.iter().map(|(key, value)| key.len() + value.len() + 4);
            self.cloned_bytes += 64 + text.sum::<usize>();
            if self.cloned_bytes > MAX_CLONED_BYTES {
                fail!(TooLarge, "its clones repeat more than {} MiB", MAX_CLONED_BYTES >> 20);
            }
        }
        let name = element.name.as_str();
        let is_group = matches!(name, "g" | "a" | "svg" | "switch" | "use")
            || name == "symbol" && user.is_some();
        let is_shape = matches!(
            name,
            "path" | "rect" | "circle" | "ellipse" | "line" | "polyline" | "polygon"
        );
        if !is_group && !is_shape {
            return Ok(());
        }
        let place = |error: ImportError| match element.get("id") {
            Some(id) => error.within(format_args!("<{name} id=\"{id:.40}\">")),
            None => error.within(format_args!("<{name}>")),
        };
        let Some(mut state) = self.enter(element, state).map_err(place)? else { return Ok(()) };
        match name {
            "use" => self.draw_clone(element, state),
            "svg" | "symbol" => {
                state.space = state.space.nested(element, user).map_err(place)?;
                self.children(element, state)
            }
            "switch" => {
                let plain = |child: &&Element| {
                    child.get("requiredExtensions").is_none()
                        && !matches!(&*child.name, "title" | "desc" | "metadata")
                };
                element.children.iter().find(plain).map_or(Ok(()), |c| self.draw(c, state, None))
            }
            _ if is_group => self.children(element, state),
            _ if state.picked && state.visible => self.shape(element, state.space).map_err(place),
            _ => Ok(()),
        }
    }

    /// The state inside an element, unless nothing in it can be drawn.
    fn enter(&mut self, element: &Element, outer: State) -> Result<Option<State>> {
        element::check_depth(outer.depth + 1)?;
        // The original of a clone is picked where it stands, not through each clone.
        let names = ["inkscape:label", "id"].into_iter().filter(|_| self.cloning.is_empty());
        let named = names.filter_map(|key| element.get(key)).filter(|n| self.picker.picks(n));
        let named = named.count() > 0;
        let picked = named || outer.picked && !self.sheet.hides(element);
        if !picked && (self.picker.takes_all() || !self.cloning.is_empty()) {
            return Ok(None);
        }
        let visible = named || style::visibility(element).unwrap_or(outer.visible);
        let space = outer.space.then(space::transform(element)?);
        Ok(Some(State { space, depth: outer.depth + 1, picked, visible }))
    }

    fn draw_clone(&mut self, user: &'a Element, mut state: State) -> Result<()> {
        let is_link = |key: &str| key == "href" || key.ends_with(":href");
        let link = user.attributes.iter().find(|(key, _)| is_link(key));
        let Some((_, link)) = link.filter(|_| state.picked) else { return Ok(()) };
        let Some(id) = link.trim().strip_prefix('#') else {
            fail!(Unsupported, "<use> refers to \"{link:.200}\"; other files are never fetched");
        };
        let Some(&original) = self.ids.get(id) else {
            fail!(Invalid, "<use> refers to \"#{id:.40}\", which is not in the file");
        };
        if self.cloning.contains(&id) {
            fail!(Invalid, "\"#{id:.40}\" holds a clone of itself: the references form a loop");
        }
        state.space = state.space.then(Transform::translate(state.space.point(user, ["x", "y"])?));
        self.cloning.push(id);
        self.draw(original, state, Some(user))?;
        self.cloning.pop();
        Ok(())
    }

    fn shape(&mut self, element: &Element, space: Space) -> Result<()> {
        let pen = &mut self.pen;
        pen.transform = space.transform;
        let point = |keys| space.point(element, keys);
        // Either radius stands in for the other.
        let radii = || -> Result<Point> {
            let [x, y] = space.lengths(element, ["rx", "ry"])?;
            Ok(Point::new(x.or(y).unwrap_or_default(), y.or(x).unwrap_or_default()))
        };
        let has_area = |size: Point| size.x.min(size.y) > Fine::ZERO;
        match element.name.as_str() {
            "path" => path::draw(pen, element.get("d").unwrap_or_default()),
            "line" => pen.polyline(&[point(["x1", "y1"])?, point(["x2", "y2"])?], false),
            "rect" => match point(["width", "height"])? {
                size if has_area(size) => pen.rectangle(point(["x", "y"])?, size, radii()?),
                _ => Ok(()),
            },
            name @ ("circle" | "ellipse") => {
                match if name == "circle" { space.radius(element)? } else { radii()? } {
                    radii if has_area(radii) => pen.ellipse(point(["cx", "cy"])?, radii),
                    _ => Ok(()),
                }
            }
            name => {
                let numbers = NumberListParser::from(element.get("points").unwrap_or("").trim());
                pen.polyline(&element::points(numbers)?, name == "polygon")
            }
        }
    }
}
