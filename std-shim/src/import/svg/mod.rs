//! SVG drawings. `svgtypes` only splits text into numbers; all geometry is the core's.

mod cascade;
mod path;
mod shape;
mod space;
mod style;

use std::collections::HashMap;
use std::fmt;

use bitfall::outline::{Fine, Point, Transform};

use super::canvas::{Canvas, Coverage};
use super::element::{self, Element};
use super::pen::Pen;
use super::picker::Picker;
use super::xml::Document;
use super::{ImportError, Level, Options, Result, Role, Warnings, checked_size, fail};
use crate::memory;
pub(super) use cascade::cascade;
use space::Space;
use style::Style;

/// How much markup the clones of a drawing may repeat in all.
const MAX_CLONED_BYTES: usize = 64 << 20;

pub(super) fn decode(
    document: &Document,
    options: &Options,
    warnings: &mut Warnings,
) -> Result<Level> {
    if options.invert {
        fail!(Invalid, "a drawing has no pixels to invert");
    }
    let root = &document.root;
    let ([width, height], space) = Space::of_page(document, warnings)?;
    let page = width.zip(height).map(|(width, height)| Point::new(width, height));
    let checked = |size: Point| checked_size(size.x.round(), size.y.round());
    page.map(checked).transpose()?;
    let mut drawing = Drawing {
        pen: Pen::new(),
        picker: Picker::new(options),
        warnings,
        page,
        has_entities: document.prolog.contains("<!ENTITY"),
        ids: HashMap::new(),
        cloning: Vec::new(),
        cloned_bytes: 0,
    };
    drawing.index(root)?;

    let picked = drawing.picker.takes_all();
    let state = State { space, style: Style::INITIAL, depth: 0, picked, asked: false, role: None };
    if let Some(state) = drawing.enter(root, state)? {
        drawing.children(root, state)?;
    }
    let Drawing { pen, picker, .. } = drawing;
    picker.finish()?;
    let reach = extent(pen.points());
    let size = checked(Point::new(width.unwrap_or(reach.x), height.unwrap_or(reach.y)))?;
    Canvas::new(size).finish(pen.finish(Point::ZERO)?, Coverage::default(), false)
}

/// A size for a drawing that states none, which rounds to hold the pixel of every point.
fn extent(points: &[Point]) -> Point {
    let far = |a: Point, b: &Point| Point::new(a.x.max(b.x), a.y.max(b.y));
    points.iter().fold(Point::ZERO, far) + Point::new(Fine::HALF, Fine::HALF)
}

struct Drawing<'a> {
    pen: Pen,
    picker: Picker<'a>,
    warnings: &'a mut Warnings,
    /// In pixels, if the drawing states it.
    page: Option<Point>,
    has_entities: bool,
    ids: HashMap<&'a str, &'a Element>,
    /// The ids whose clones are being drawn, outermost first.
    cloning: Vec<&'a str>,
    cloned_bytes: usize,
}

/// What an element inherits.
#[derive(Clone, Copy)]
struct State {
    space: Space,
    style: Style,
    depth: usize,
    picked: bool,
    /// Whether the options name it or a group around it.
    asked: bool,
    role: Option<Role>,
}

/// An element, as messages name it.
struct Tag<'a>(&'a Element);

impl fmt::Display for Tag<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Element { name, line, .. } = self.0;
        match self.0.get("id") {
            Some(id) => write!(f, "<{name:.40} id=\"{id:.40}\">"),
            None => write!(f, "<{name:.40}> in line {line}"),
        }
    }
}

fn is_group(name: &str) -> bool {
    matches!(name, "g" | "a" | "svg" | "switch" | "use")
}

impl<'a> Drawing<'a> {
    fn index(&mut self, element: &'a Element) -> Result<()> {
        if let Some(id) = element.get("id") {
            if self.ids.len() == self.ids.capacity() {
                memory::probe(128 * self.ids.len())?;
            }
            self.ids.entry(id).or_insert(element);
        }
        element.children.iter().try_for_each(|child| self.index(child))
    }

    fn warn(&mut self, element: &Element, cause: &str) {
        self.warnings.add(Tag(element), cause);
    }

    fn children(&mut self, parent: &'a Element, state: State) -> Result<()> {
        parent.children.iter().try_for_each(|child| self.draw(child, state, None))
    }

    /// Draws an element, or the clone of it that `user` asks for.
    fn draw(&mut self, element: &'a Element, state: State, user: Option<&Element>) -> Result<()> {
        self.count_clone(element)?;
        let name = element.name.as_str();
        let is_group = is_group(name) || name == "symbol" && user.is_some();
        if !is_group && !shape::NAMES.contains(&name) {
            return Ok(());
        }
        let place = |error: ImportError| error.within(Tag(element));
        let Some(mut state) = self.enter(element, state).map_err(place)? else { return Ok(()) };
        match name {
            "use" => self.draw_clone(element, state),
            "svg" | "symbol" => {
                state.space = state.space.nested(element, user).map_err(place)?;
                self.children(element, state)
            }
            "switch" => self.switch(element, state),
            _ if is_group => self.children(element, state),
            _ if state.picked && state.style.visible && state.role != Some(Role::FREE) => {
                self.shape(element, state).map_err(place)
            }
            _ => Ok(()),
        }
    }

    /// The state inside an element, unless nothing in it can be drawn.
    fn enter(&mut self, element: &Element, outer: State) -> Result<Option<State>> {
        element::check_depth(outer.depth)?;
        let names = ["inkscape:label", "id"].map(|key| element.get(key)).into_iter().flatten();
        // The original of a clone is picked where it stands, not through each clone.
        let is_original = self.cloning.is_empty();
        let role = self.picker.role(names.clone());
        let named = names.filter(|name| is_original && self.picker.picks(name)).count() > 0
            || is_original && role.is_some();
        let mut style = outer.style.within(element);
        let shown = named
            || outer.picked && self.applies(element) && !style::is(element, "display", "none");
        if outer.picked && !named {
            let hides =
                !shown && element.get("display").is_some() || outer.style.visible && !style.visible;
            self.explain_showing(element, hides, outer.depth == 0);
        }
        if !(shown || is_original && self.picker.has_names()) {
            return Ok(None);
        }
        if named {
            (style.visible, style.clear) = (true, false);
        }
        let is_clipped = |key| element.get(key).is_some() && !style::is(element, key, "none");
        if shown && role.or(outer.role).is_none() && (is_clipped("clip-path") || is_clipped("mask"))
        {
            self.warn(
                element,
                "read whole, without its `clip-path` or `mask`; `roles` says what it is",
            );
        }
        Ok(Some(State {
            space: match outer.depth {
                0 => outer.space,
                _ => match outer.space.within(element) {
                    Err(_) if !shown && self.picker.takes_all() => return Ok(None),
                    space => space?,
                },
            },
            style,
            depth: outer.depth + 1,
            picked: shown,
            asked: outer.asked || named,
            role: role.or(outer.role),
        }))
    }

    /// Warns where it is not plain from an element itself whether it shows.
    fn explain_showing(&mut self, element: &Element, hides: bool, is_root: bool) {
        let source = match element.get(cascade::BY_SHEET) {
            Some("display") if !hides => {
                let cause = "read, as a style rule overrides its `display: none`; `roles` can \
                    make it \"free\"";
                return self.warn(element, cause);
            }
            _ if !hides => return,
            Some(_) => "from a style sheet",
            None if is_root => "on the root",
            None if self.has_entities => "that may be from an entity",
            None => return,
        };
        let cause = format!(
            "hidden by a `display` or `visibility` {source}; an `id` in `layers` or `roles` is \
             read all the same"
        );
        self.warn(element, &cause);
    }

    /// Whether an element's conditions hold, for a viewer in English with no extensions.
    fn applies(&mut self, element: &Element) -> bool {
        let is_english = |tag: &str| {
            tag.trim().split('-').next().is_some_and(|main| main.eq_ignore_ascii_case("en"))
        };
        let languages = element.get("systemLanguage");
        if languages.is_some() {
            self.warn(
                element,
                "read only if its `systemLanguage` is English; remove that attribute to settle it",
            );
        }
        element.get("requiredExtensions").is_none()
            && languages.is_none_or(|list| list.split(',').any(is_english))
    }

    fn switch(&mut self, element: &'a Element, state: State) -> Result<()> {
        for child in &element.children {
            let name = child.name.as_str();
            let draws = is_group(name)
                || shape::NAMES.contains(&name)
                || matches!(name, "text" | "image" | "foreignObject");
            self.count_clone(child)?;
            if draws && self.applies(child) {
                return self.draw(child, state, None);
            }
        }
        Ok(())
    }

    fn count_clone(&mut self, element: &Element) -> Result<()> {
        if !self.cloning.is_empty() {
            let text = element.attributes.iter().map(|(key, value)| key.len() + value.len() + 4);
            self.cloned_bytes += 64 + text.sum::<usize>();
            if self.cloned_bytes > MAX_CLONED_BYTES {
                fail!(TooLarge, "its clones repeat more than {} MiB", MAX_CLONED_BYTES >> 20);
            }
        }
        Ok(())
    }

    fn draw_clone(&mut self, user: &'a Element, mut state: State) -> Result<()> {
        let is_link = |key: &str| key == "href" || key.ends_with(":href");
        let link = user.attributes.iter().find(|(key, _)| is_link(key));
        let Some((_, link)) = link.filter(|_| state.picked) else { return Ok(()) };
        let Some(id) = link.trim().strip_prefix('#') else {
            fail!(Unsupported, "<use> refers to \"{link:.200}\"; other files are never fetched");
        };
        let Some(&original) = self.ids.get(id) else {
            self.warn(user, "it draws nothing, as the id in its `href` is not in the file");
            return Ok(());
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

    fn shape(&mut self, element: &Element, state: State) -> Result<()> {
        let State { space, style, role, .. } = state;
        let cause = if space.lacks_side_for(element) {
            "left out, as it has a percentage of a page of no size; give the page a `viewBox`"
        } else if style.clear && role.is_none() {
            "left out, as its `opacity` or its group's is 0; an `id` in `roles` is read all the \
             same"
        } else if !style.is_painted() && !state.asked {
            "left out, as it has no `fill` and no `stroke`; an `id` in `roles` is read all the same"
        } else {
            return self.outline(element, state);
        };
        self.warn(element, cause);
        Ok(())
    }

    fn outline(&mut self, element: &Element, state: State) -> Result<()> {
        let first = self.pen.count();
        self.pen.role = state.role.unwrap_or(Role::SOLID);
        shape::draw(&mut self.pen, element, state.space)?;
        let closed = state.style.states_fill() && self.pen.close(first);
        let is_negative = |key| element.get(key).is_some_and(|it| it.trim_start().starts_with('-'));
        if is_negative("rx") || is_negative("ry") {
            self.warn(
                element,
                "a negative `rx` or `ry` is taken for the other; 0 gives square corners",
            );
        }
        let is_page = |page| self.pen.polygons(first).any(|points| shape::covers(points, page));
        if state.role.is_none() && self.page.is_some_and(is_page) {
            if self.pen.count() == first + 1 {
                self.pen.erase(first);
                self.warn(
                    element,
                    "left out as a backdrop, since it covers the page; `roles` says what it is",
                );
                return Ok(());
            }
            self.warn(
                element,
                "one of its subpaths covers the page, and the others cut no holes \
                in it; `roles` says what it is",
            );
        }
        if closed {
            self.warn(
                element,
                "its open path is closed, as its `fill` shows it; fill=\"none\" \
                with a `stroke` keeps it open",
            );
        }
        Ok(())
    }
}
