//! Units, viewports and transforms: from a drawing's numbers to pixels.

use bitfall::outline::{Fine, Point, Transform};
use svgtypes::{Align, AspectRatio, Length, LengthUnit, TransformListParser};
use svgtypes::{TransformListToken as Token, TransformOrigin, ViewBox};

use super::cascade;
use crate::import::element::{Element, fine, point};
use crate::import::xml::Document;
use crate::import::{Result, Warnings, fail};

/// That of SVG 1.0's first edition, which GIMP and a few other programs write.
const GIMP_DOCTYPE: &str = "-//W3C//DTD SVG 20010904//EN";

const SIZE: [&str; 2] = ["width", "height"];

/// A coordinate system.
#[derive(Clone, Copy)]
pub(super) struct Space {
    /// To pixels.
    pub(super) transform: Transform,
    /// The size that percentages refer to. A side that is not known is 0.
    viewport: Point,
    /// The font's size, if it is given in a way that is read.
    em: Option<Fine>,
}

impl Space {
    /// The page's sides in pixels, where it states them, and the coordinates on it.
    pub(super) fn of_page(
        document: &Document,
        warnings: &mut Warnings,
    ) -> Result<([Option<Fine>; 2], Self)> {
        let root = &document.root;
        let view = view_box(root)?.map(|[_, size]| size);
        let (viewport, em) = (view.unwrap_or_default(), Some(Fine::from_int(16)));
        let mut page = Self { transform: Transform::IDENTITY, viewport, em }.with_font(root);
        let mut stated = page.lengths(root, SIZE)?;
        for (length, key) in stated.iter_mut().zip(SIZE) {
            if length.take_if(|_| is_share(root, key)).is_some() && view.is_none() {
                let cause = "its size is a percentage and it has no `viewBox`, so the level ends \
                    where the shapes do; give `width` and `height` in px";
                warnings.add("<svg>", cause);
            }
        }
        let size = match (stated, view) {
            (_, Some(view)) if is_from_gimp(document, warnings) => view,
            ([Some(width), Some(height)], _) => Point::new(width, height),
            ([Some(width), None], Some(view)) => Point::new(width, width * view.y / view.x),
            ([None, Some(height)], Some(view)) => Point::new(height * view.x / view.y, height),
            (_, Some(view)) => view,
            ([width, height], None) => {
                page.viewport = Point::new(width.unwrap_or_default(), height.unwrap_or_default());
                return Ok((stated, page.transformed(root)?));
            }
        };
        page.viewport = size;
        Ok(([Some(size.x), Some(size.y)], page.transformed(root)?.fitted(root, size)?))
    }

    /// The coordinates and the font of an element.
    pub(super) fn within(self, element: &Element) -> Result<Self> {
        self.with_font(element).transformed(element)
    }

    fn with_font(self, element: &Element) -> Self {
        let em = match element.get("font-size").map(str::trim) {
            None | Some("inherit") => self.em,
            Some("medium") => Some(Fine::from_int(16)),
            Some(text) => text.parse().ok().and_then(|size| self.pixels(size, self.em).ok()),
        };
        Self { em, ..self }
    }

    fn transformed(self, element: &Element) -> Result<Self> {
        if element.get(cascade::UNREAD_MOVE).is_some() {
            fail!(
                Unsupported,
                "CSS's `translate`, `rotate` and `scale` are not read; use `transform`"
            );
        }
        let own = transform(element)?;
        if own == Transform::IDENTITY {
            return Ok(self);
        }
        let is_shift = Transform { origin: Point::ZERO, ..own } == Transform::IDENTITY;
        if !is_shift && element.get("transform-box").is_some_and(|it| it.trim() != "view-box") {
            fail!(
                Unsupported,
                "`transform-box` is not read; give `transform-origin` in the view box"
            );
        }
        let origin = element.parsed("transform-origin", "a position")?.filter(|_| !is_shift);
        let Some(TransformOrigin { x_offset, y_offset, .. }) = origin else {
            return Ok(self.then(own));
        };
        let part = |length, side| {
            let whole = Some(side).filter(|&side| side > Fine::ZERO);
            self.pixels(length, whole).map_err(|error| error.within("`transform-origin`"))
        };
        let origin = Point::new(part(x_offset, self.viewport.x)?, part(y_offset, self.viewport.y)?);
        Ok(self.then(Transform::translate(origin) * own * Transform::translate(-origin)))
    }

    pub(super) fn then(self, inner: Transform) -> Self {
        Self { transform: self.transform * inner, ..self }
    }

    /// The coordinates inside an `<svg>` or a `<symbol>`, which the `<use>` of it may resize.
    pub(super) fn nested(self, element: &Element, user: Option<&Element>) -> Result<Self> {
        let mut size = self.viewport;
        for source in [Some(element), user].into_iter().flatten() {
            let [width, height] = self.lengths(source, SIZE)?;
            size = Point::new(width.unwrap_or(size.x), height.unwrap_or(size.y));
        }
        self.then(Transform::translate(self.point(element, ["x", "y"])?)).fitted(element, size)
    }

    /// Fits an element's view box into a viewport of `size`.
    fn fitted(self, element: &Element, size: Point) -> Result<Self> {
        let Some([corner, view]) = view_box(element)? else {
            return Ok(Self { viewport: size, ..self });
        };
        let aspect: AspectRatio =
            element.parsed("preserveAspectRatio", "an alignment")?.unwrap_or_default();
        let mut scale = Point::new(size.x / view.x, size.y / view.y);
        if aspect.align != Align::None {
            let both = if aspect.slice { scale.x.max(scale.y) } else { scale.x.min(scale.y) };
            scale = Point::new(both, both);
        }
        let (x_halves, y_halves) = match aspect.align {
            Align::None | Align::XMinYMin => (0, 0),
            Align::XMidYMin => (1, 0),
            Align::XMaxYMin => (2, 0),
            Align::XMinYMid => (0, 1),
            Align::XMidYMid => (1, 1),
            Align::XMaxYMid => (2, 1),
            Align::XMinYMax => (0, 2),
            Align::XMidYMax => (1, 2),
            Align::XMaxYMax => (2, 2),
        };
        let scale = Transform::scale(scale);
        let share = Transform::scale(Point::from_int(x_halves, y_halves) * Fine::HALF);
        let margin = Transform::translate(share.apply(size - scale.apply(view)));
        Ok(Self { viewport: view, ..self }.then(margin * scale * Transform::translate(-corner)))
    }

    /// A horizontal and a vertical length.
    pub(super) fn lengths(self, element: &Element, [x, y]: [&str; 2]) -> Result<[Option<Fine>; 2]> {
        Ok([self.length(element, x, self.viewport.x)?, self.length(element, y, self.viewport.y)?])
    }

    /// As [`lengths`](Self::lengths), with 0 for what is missing.
    pub(super) fn point(self, element: &Element, keys: [&str; 2]) -> Result<Point> {
        let [x, y] = self.lengths(element, keys)?.map(Option::unwrap_or_default);
        Ok(Point::new(x, y))
    }

    /// The radius of a circle, on both axes.
    pub(super) fn radius(self, element: &Element) -> Result<Point> {
        let radius = self.length(element, "r", self.diagonal())?.unwrap_or_default();
        Ok(Point::new(radius, radius))
    }

    /// The viewport's diagonal over the root of 2, to which a radius refers.
    fn diagonal(self) -> Fine {
        if self.viewport.x == self.viewport.y {
            return self.viewport.x;
        }
        let (long, unit) = (self.viewport.x.max(self.viewport.y), Fine::from_int(1 << 30));
        let [x, y] = [self.viewport.x, self.viewport.y].map(|side| (side / long * unit).round());
        let square = (x.saturating_mul(x).saturating_add(y.saturating_mul(y))) / 2;
        long * (Fine::from_int(square.isqrt() as i32) / unit)
    }

    /// Whether a length of a shape is a percentage of a side that is not known.
    pub(super) fn lacks_side_for(self, element: &Element) -> bool {
        let lacks = |side, keys: [&str; 7]| {
            side == Fine::ZERO && keys.iter().any(|key| is_share(element, key))
        };
        lacks(self.viewport.x, ["x", "x1", "x2", "cx", "rx", "width", "r"])
            || lacks(self.viewport.y, ["y", "y1", "y2", "cy", "ry", "height", "r"])
    }

    fn length(self, element: &Element, key: &str, whole: Fine) -> Result<Option<Fine>> {
        if element.get(key) == Some("auto") {
            return Ok(None);
        }
        let pixels = element.parsed(key, "a length")?.map(|it| self.pixels(it, Some(whole)));
        pixels.transpose().map_err(|error| error.within(format_args!("`{key}`")))
    }

    /// A length at 96 px an inch, where 100% is `whole`. With no font at hand, CSS takes an `ex`
    /// for half an `em`.
    fn pixels(self, Length { number, unit }: Length, whole: Option<Fine>) -> Result<Fine> {
        let (pixels, units) = match (unit, whole, self.em) {
            (LengthUnit::None | LengthUnit::Px, ..) => (Fine::ONE, 1),
            (LengthUnit::In, ..) => (Fine::from_int(96), 1),
            (LengthUnit::Cm, ..) => (Fine::from_int(4800), 127),
            (LengthUnit::Mm, ..) => (Fine::from_int(480), 127),
            (LengthUnit::Pt, ..) => (Fine::from_int(4), 3),
            (LengthUnit::Pc, ..) => (Fine::from_int(16), 1),
            (LengthUnit::Percent, Some(whole), _) => (whole, 100),
            (LengthUnit::Em, _, Some(em)) => (em, 1),
            (LengthUnit::Ex, _, Some(em)) => (em, 2),
            (LengthUnit::Percent, ..) => {
                fail!(Invalid, "it is a percentage of a page of no size; give the page a `viewBox`")
            }
            _ => {
                fail!(Unsupported, "it depends on a `font-size` that is not read; give that in px")
            }
        };
        Ok(fine(number)? * pixels / Fine::from_int(units))
    }
}

fn is_share(element: &Element, key: &str) -> bool {
    element.get(key).is_some_and(|text| text.trim_end().ends_with('%'))
}

/// GIMP gives the page's size in print, at the image's own resolution, and pixels in the view box.
/// It writes nothing but paths, all with the same thin outline.
fn is_from_gimp(document: &Document, warnings: &mut Warnings) -> bool {
    fn has_outline(element: &Element) -> bool {
        let paint = ["fill", "stroke", "stroke-width"].map(|key| element.get(key));
        element.name == "path" && paint == ["none", "black", "1"].map(Some)
            || element.children.iter().any(has_outline)
    }
    let root = &document.root;
    let in_print = |text: &str| ["in", "mm", "pt", "pc"].iter().any(|unit| text.ends_with(unit));
    if !document.prolog.contains(GIMP_DOCTYPE)
        || !root.get("width").is_some_and(in_print)
        || root.attributes.iter().any(|(key, _)| key.starts_with("inkscape:"))
    {
        return false;
    }
    if has_outline(root) {
        return true;
    }
    let is_bare = |child: &Element| child.name == "path" && child.get("fill").is_none();
    let taken = root.children.iter().all(is_bare);
    let reading = if taken { "`viewBox` gives the pixels" } else { "page is 96 px an inch" };
    let cause = format!(
        "it has GIMP's doctype but not GIMP's paths, and its {reading}; to settle the scale, give \
         `width` and `height` in px"
    );
    warnings.add("<svg>", &cause);
    taken
}

/// The corner and the size.
fn view_box(element: &Element) -> Result<Option<[Point; 2]>> {
    let view = element.parsed("viewBox", "a corner and a positive size")?;
    view.map(|ViewBox { x, y, w, h }| Ok([point(x, y)?, point(w, h)?])).transpose()
}

/// The element's own `transform`.
fn transform(element: &Element) -> Result<Transform> {
    let list = element.get("transform").map(str::trim).filter(|list| *list != "none");
    TransformListParser::from(list.unwrap_or_default()).try_fold(
        Transform::IDENTITY,
        |outer, token| {
            let inner = match token {
                Ok(Token::Matrix { a, b, c, d, e, f }) => {
                    Transform { x_axis: point(a, b)?, y_axis: point(c, d)?, origin: point(e, f)? }
                }
                Ok(Token::Translate { tx, ty }) => Transform::translate(point(tx, ty)?),
                Ok(Token::Scale { sx, sy }) => Transform::scale(point(sx, sy)?),
                Ok(Token::Rotate { angle }) => Transform::rotate(fine(angle)?),
                Ok(Token::SkewX { angle }) => Transform::skew(point(angle, 0.0)?),
                Ok(Token::SkewY { angle }) => Transform::skew(point(0.0, angle)?),
                Err(error) => fail!(Invalid, "`transform` is damaged: {error}"),
            };
            Ok(outer * inner)
        },
    )
}
