//! Units, viewports and transforms: from a drawing's numbers to pixels.

use bitfall::outline::{Fine, Point, Transform};
use svgtypes::{Align, AspectRatio, Length, LengthUnit, TransformListParser};
use svgtypes::{TransformListToken as Token, ViewBox};

use super::style;
use crate::import::element::{Element, fine, point};
use crate::import::xml::Document;
use crate::import::{Result, fail};

/// GIMP marks its exports with the doctype of SVG 1.0's first edition, and nothing else.
const GIMP_DOCTYPE: &str = "-//W3C//DTD SVG 20010904//EN";

const SIZE: [&str; 2] = ["width", "height"];

/// A coordinate system.
#[derive(Clone, Copy)]
pub(super) struct Space {
    /// To pixels.
    pub(super) transform: Transform,
    /// The size that percentages refer to.
    viewport: Point,
}

impl Space {
    /// The page's size in pixels, if it states one, and the coordinates on it.
    pub(super) fn of_page(document: &Document) -> Result<(Option<Point>, Self)> {
        let root = &document.root;
        let view = view_box(root)?;
        let viewport = view.map_or(Point::ZERO, |[_, size]| size);
        let page = Self { transform: transform(root)?, viewport };
        // GIMP gives the size in print, at the image's own resolution, and pixels in the view box.
        let in_print =
            |text: &str| ["in", "mm", "pt", "pc"].iter().any(|unit| text.ends_with(unit));
        let from_gimp = document.doctype.contains(GIMP_DOCTYPE)
            && root.get("width").is_some_and(in_print)
            && root.get("xmlns:inkscape").is_none();
        let mut stated = page.lengths(root, SIZE)?;
        for (length, key) in stated.iter_mut().zip(SIZE) {
            length.take_if(|_| root.get(key).is_some_and(|text| text.ends_with('%')));
        }
        let size = match (stated, view) {
            (_, Some(_)) if from_gimp => viewport,
            ([Some(width), Some(height)], _) => Point::new(width, height),
            ([Some(width), None], Some(_)) => Point::new(width, width * viewport.y / viewport.x),
            ([None, Some(height)], Some(_)) => Point::new(height * viewport.x / viewport.y, height),
            (_, Some(_)) => viewport,
            (_, None) => return Ok((None, page)),
        };
        Ok((Some(size), page.fitted(root, size)?))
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
        Ok([length(element, x, Some(self.viewport.x))?, length(element, y, Some(self.viewport.y))?])
    }

    /// As [`lengths`](Self::lengths), with 0 for what is missing.
    pub(super) fn point(self, element: &Element, keys: [&str; 2]) -> Result<Point> {
        let [x, y] = self.lengths(element, keys)?.map(Option::unwrap_or_default);
        Ok(Point::new(x, y))
    }

    /// The radius of a circle, on both axes.
    pub(super) fn radius(self, element: &Element) -> Result<Point> {
        let square = (self.viewport.x == self.viewport.y).then_some(self.viewport.x);
        let radius = length(element, "r", square)?.unwrap_or_default();
        Ok(Point::new(radius, radius))
    }
}

/// A length at 96 px an inch, where 100% is `whole`.
fn length(element: &Element, key: &str, whole: Option<Fine>) -> Result<Option<Fine>> {
    if element.get(key) == Some("auto") {
        return Ok(None);
    }
    let Some(Length { number, unit }) = element.parsed(key, "a length")? else { return Ok(None) };
    let (pixels, units) = match (unit, whole) {
        (LengthUnit::None | LengthUnit::Px, _) => (Fine::ONE, 1),
        (LengthUnit::In, _) => (Fine::from_int(96), 1),
        (LengthUnit::Cm, _) => (Fine::from_int(4800), 127),
        (LengthUnit::Mm, _) => (Fine::from_int(480), 127),
        (LengthUnit::Pt, _) => (Fine::from_int(4), 3),
        (LengthUnit::Pc, _) => (Fine::from_int(16), 1),
        (LengthUnit::Percent, Some(whole)) => (whole, 100),
        _ => fail!(Unsupported, "`{key}` is in a relative unit that is not read; give it in px"),
    };
    Ok(Some(fine(number)? * pixels / Fine::from_int(units)))
}

/// The corner and the size.
fn view_box(element: &Element) -> Result<Option<[Point; 2]>> {
    let view = element.parsed("viewBox", "a corner and a positive size")?;
    view.map(|ViewBox { x, y, w, h }| Ok([point(x, y)?, point(w, h)?])).transpose()
}

/// The element's own `transform`.
pub(super) fn transform(element: &Element) -> Result<Transform> {
    let in_css = ["transform", "transform-origin"].map(|name| style::inline(element, name));
    let mut unread = in_css.into_iter().chain([element.get("transform-origin")]).flatten();
    if unread.any(|value| !matches!(value, "none" | "0 0" | "0px 0px")) {
        fail!(Unsupported, "CSS transforms are not read; use the `transform` attribute alone");
    }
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
