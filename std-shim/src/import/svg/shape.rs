//! The elements that are outlines.

use bitfall::outline::{Fine, Point};
use svgtypes::NumberListParser;

use super::path;
use super::space::Space;
use crate::import::Result;
use crate::import::element::{self, Element};
use crate::import::pen::{self, Pen};

pub(super) const NAMES: [&str; 7] =
    ["path", "rect", "circle", "ellipse", "line", "polyline", "polygon"];

pub(super) fn draw(pen: &mut Pen, element: &Element, space: Space) -> Result<()> {
    pen.transform = space.transform;
    let point = |keys| space.point(element, keys);
    // Either radius stands in for the other, if that is missing or negative.
    let radii = || -> Result<Point> {
        let [x, y] = space.lengths(element, ["rx", "ry"])?.map(|r| r.filter(|r| *r >= Fine::ZERO));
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

/// Whether a polygon covers a page of `size`, but for a pixel at its edges and for round corners.
pub(super) fn covers(points: &[Point], size: Point) -> bool {
    let Some([low, high]) = pen::bounds(points) else { return false };
    let (one, far) = (Fine::ONE, size - Point::from_int(1, 1));
    if low.x.max(low.y) > one || high.x < far.x || high.y < far.y {
        return false;
    }
    let corner = size.x.min(size.y) / Fine::from_int(8);
    let bites = |at: &Point| {
        let (x, y) = (at.x.min(size.x - at.x), at.y.min(size.y - at.y));
        x.min(y) > one && x.max(y) > corner
    };
    // Far points are drawn in to the page's edge, so that only the area on the page counts.
    let clamp =
        |at: &Point| Point::new(at.x.clamp(Fine::ZERO, size.x), at.y.clamp(Fine::ZERO, size.y));
    let twice_area = pen::twice_area(points.iter().map(clamp)).abs();
    !points.iter().any(bites)
        && twice_area * Fine::from_int(5) / Fine::from_int(9) >= size.x * size.y
}
