//! The commands of a path's `d` attribute.

use bitfall::outline::{Curve, Point};
use svgtypes::{PathParser, PathSegment as Segment};

use crate::import::element::{fine, point};
use crate::import::pen::Pen;
use crate::import::{Result, fail};

/// The last control point of the segment before, which a smooth curve of its degree mirrors.
enum Control {
    None,
    Quadratic(Point),
    Cubic(Point),
}

pub(super) fn draw(pen: &mut Pen, data: &str) -> Result<()> {
    let (mut start, mut here, mut control) = (Point::ZERO, Point::ZERO, Control::None);
    for segment in PathParser::from(if data == "none" { "" } else { data }) {
        let segment = match segment {
            Ok(segment) => segment,
            Err(error) => fail!(Invalid, "`d` is damaged: {error}"),
        };
        let base = if segment.is_abs() { Point::ZERO } else { here };
        let at = |x, y| point(x, y).map(|point| base + point);
        let (quadratic, cubic) = match std::mem::replace(&mut control, Control::None) {
            Control::None => (here, here),
            Control::Quadratic(last) => (here + (here - last), here),
            Control::Cubic(last) => (here, here + (here - last)),
        };
        let end = match segment {
            Segment::ClosePath { .. } => start,
            Segment::HorizontalLineTo { x, .. } => Point::new(base.x + fine(x)?, here.y),
            Segment::VerticalLineTo { y, .. } => Point::new(here.x, base.y + fine(y)?),
            Segment::MoveTo { x, y, .. }
            | Segment::LineTo { x, y, .. }
            | Segment::CurveTo { x, y, .. }
            | Segment::SmoothCurveTo { x, y, .. }
            | Segment::Quadratic { x, y, .. }
            | Segment::SmoothQuadratic { x, y, .. }
            | Segment::EllipticalArc { x, y, .. } => at(x, y)?,
        };
        let mut bezier = |first, second: Option<Point>| {
            control = second.map_or(Control::Quadratic(first), Control::Cubic);
            pen.curve(match second {
                Some(second) => Curve::cubic([here, first, second, end]),
                None => Curve::quadratic([here, first, end]),
            })
        };
        match segment {
            Segment::CurveTo { x1, y1, x2, y2, .. } => bezier(at(x1, y1)?, Some(at(x2, y2)?))?,
            Segment::SmoothCurveTo { x2, y2, .. } => bezier(cubic, Some(at(x2, y2)?))?,
            Segment::Quadratic { x1, y1, .. } => bezier(at(x1, y1)?, None)?,
            Segment::SmoothQuadratic { .. } => bezier(quadratic, None)?,
            Segment::EllipticalArc { rx, ry, x_axis_rotation, large_arc, sweep, .. } => {
                let degrees = fine(x_axis_rotation)?;
                pen.curve(Curve::arc([here, end], point(rx, ry)?, degrees, large_arc, sweep))?;
            }
            // What follows a closed outline starts where that one did.
            Segment::MoveTo { .. } | Segment::ClosePath { .. } => {
                pen.lift(matches!(segment, Segment::ClosePath { .. }))?;
                pen.point(end)?;
                start = end;
            }
            _ => pen.point(end)?,
        }
        here = end;
    }
    pen.lift(false)
}
