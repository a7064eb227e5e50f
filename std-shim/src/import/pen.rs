//! Collects outlines as maps and drawings describe them.

use bitfall::outline::{Curve, Fine, Point, Transform};

use super::{Outline, Result, fail};

/// In all outlines of a level, after flattening.
const MAX_POINTS: usize = 1 << 22;

pub(super) struct Pen {
    /// From the coordinates that the pen is given to pixels.
    pub(super) transform: Transform,
    points: Vec<Point>,
    /// For each finished outline, where its points end and whether it is closed.
    ends: Vec<(usize, bool)>,
}

impl Pen {
    pub(super) fn new() -> Self {
        Self { transform: Transform::IDENTITY, points: Vec::new(), ends: Vec::new() }
    }

    /// In pixels.
    pub(super) fn points(&self) -> &[Point] {
        &self.points
    }

    /// Fails unless `count` more points are allowed.
    pub(super) fn check_room(&self, count: usize) -> Result<()> {
        if self.points.len() + count > MAX_POINTS {
            fail!(TooLarge, "its shapes have more than {MAX_POINTS} points");
        }
        Ok(())
    }

    fn push(&mut self, point: Point) -> Result<()> {
        self.check_room(1)?;
        self.points.push(point);
        Ok(())
    }

    /// Starts an outline, or adds a straight edge to the one begun.
    pub(super) fn point(&mut self, point: Point) -> Result<()> {
        self.push(self.transform.apply(point))
    }

    /// Adds a curve that starts at the last point.
    pub(super) fn curve(&mut self, curve: Curve) -> Result<()> {
        curve.flatten(&self.transform).try_for_each(|point| self.push(point))
    }

    /// Ends the outline, if one was begun.
    pub(super) fn lift(&mut self, closed: bool) {
        if self.points.len() > self.ends.last().map_or(0, |&(end, _)| end) {
            self.ends.push((self.points.len(), closed));
        }
    }

    pub(super) fn polyline(&mut self, points: &[Point], closed: bool) -> Result<()> {
        points.iter().try_for_each(|&point| self.point(point))?;
        self.lift(closed);
        Ok(())
    }

    pub(super) fn ellipse(&mut self, centre: Point, radii: Point) -> Result<()> {
        self.point(centre + Point::new(radii.x, Fine::ZERO))?;
        self.curve(Curve::ellipse(centre, radii))?;
        self.lift(true);
        Ok(())
    }

    /// A rectangle, clockwise from its top left. Corners are round if both `radii` are positive.
    pub(super) fn rectangle(&mut self, corner: Point, size: Point, radii: Point) -> Result<()> {
        let (Point { x: left, y: top }, Point { x: right, y: bottom }) = (corner, corner + size);
        let at = Point::new;
        if radii.x.min(radii.y) <= Fine::ZERO {
            return self.polyline(&[corner, at(right, top), corner + size, at(left, bottom)], true);
        }
        let (x, y) = (radii.x.min(size.x * Fine::HALF), radii.y.min(size.y * Fine::HALF));
        for ends in [
            [at(left, top + y), at(left + x, top)],
            [at(right - x, top), at(right, top + y)],
            [at(right, bottom - y), at(right - x, bottom)],
            [at(left + x, bottom), at(left, bottom - y)],
        ] {
            self.point(ends[0])?;
            self.curve(Curve::arc(ends, at(x, y), Fine::ZERO, false, true))?;
        }
        self.lift(true);
        Ok(())
    }

    /// The outlines as seen from `origin`, without repeated points and those that have no length.
    pub(super) fn finish(self, origin: Point) -> Result<Vec<Outline>> {
        let (mut outlines, mut start) = (Vec::with_capacity(self.ends.len()), 0);
        for (end, closed) in self.ends {
            let mut points = Vec::with_capacity(end - start);
            for point in self.points[start..end].iter().map(|&point| point - origin) {
                let Some(point) = point.to_vec2() else {
                    let (x, y) = (point.x.round(), point.y.round());
                    fail!(TooLarge, "a shape reaches ({x}, {y}); the limit is 32767 px each way");
                };
                points.push(point);
            }
            start = end;
            points.dedup();
            let returns = points.len() > 1 && points.first() == points.last();
            points.truncate(points.len() - usize::from(returns));
            if points.len() > 1 {
                outlines.push(Outline { closed: (closed || returns) && points.len() > 2, points });
            }
        }
        Ok(outlines)
    }
}
