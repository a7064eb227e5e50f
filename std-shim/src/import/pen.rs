//! Collects outlines as maps and drawings describe them.

use bitfall::Vec2;
use bitfall::outline::{Curve, Fine, Point, Transform};

use super::{Kind, Outline, Result, Role, fail};
use crate::memory;

/// In all outlines of a level, after flattening.
const MAX_POINTS: usize = 1 << 22;

pub(super) struct Pen {
    /// From the coordinates that the pen is given to pixels.
    pub(super) transform: Transform,
    /// Of the outlines that it draws next.
    pub(super) role: Role,
    points: Vec<Point>,
    ends: Vec<End>,
}

/// Of a finished outline.
struct End {
    /// Just past its last point.
    index: usize,
    closed: bool,
    role: Role,
}

/// The top left and the bottom right of the box around some points.
pub(super) fn bounds(points: &[Point]) -> Option<[Point; 2]> {
    let grow = |[low, high]: [Point; 2], at: &Point| {
        [
            Point::new(low.x.min(at.x), low.y.min(at.y)),
            Point::new(high.x.max(at.x), high.y.max(at.y)),
        ]
    };
    points.first().map(|&first| points.iter().fold([first; 2], grow))
}

/// Positive if the polygon runs clockwise on the screen.
pub(super) fn twice_area(points: impl Iterator<Item = Point> + Clone) -> Fine {
    let sides = points.clone().zip(points.cycle().skip(1));
    sides.fold(Fine::ZERO, |sum, (a, b)| sum + (a.x - b.x) * (a.y + b.y))
}

/// The runs of a polygon's sides that face up, each from left to right.
fn tops(mut points: Vec<Vec2>) -> impl Iterator<Item = Vec<Vec2>> {
    let raw = |at: &Vec2| [at.x, at.y].map(|part| i128::from(part.raw()));
    let sides = points.iter().map(raw).zip(points.iter().map(raw).cycle().skip(1));
    if sides.map(|(a, b)| (a[0] - b[0]) * (a[1] + b[1])).sum::<i128>() < 0 {
        points.reverse();
    }
    // No run goes on through the leftmost point.
    let leftmost = (0..points.len()).min_by_key(|&index| points[index].x);
    points.rotate_left(leftmost.unwrap_or(0));
    let runs = points.chunk_by(|a, b| a.x < b.x).filter(|run| run.len() > 1);
    runs.map(Vec::from).collect::<Vec<_>>().into_iter()
}

impl Pen {
    pub(super) fn new() -> Self {
        Self {
            transform: Transform::IDENTITY,
            role: Role::SOLID,
            points: Vec::new(),
            ends: Vec::new(),
        }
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
        Ok(memory::push(&mut self.points, point)?)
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
    pub(super) fn lift(&mut self, closed: bool) -> Result<()> {
        if self.points.len() > self.start_of(self.count()) {
            memory::push(
                &mut self.ends,
                End { index: self.points.len(), closed, role: self.role },
            )?;
        }
        Ok(())
    }

    /// How many outlines it has finished.
    pub(super) fn count(&self) -> usize {
        self.ends.len()
    }

    fn start_of(&self, outline: usize) -> usize {
        self.ends[..outline].last().map_or(0, |end| end.index)
    }

    fn outline(&self, number: usize) -> &[Point] {
        &self.points[self.start_of(number)..self.ends[number].index]
    }

    /// The outlines from number `first` on that are closed, or that return to their start.
    pub(super) fn polygons(&self, first: usize) -> impl Iterator<Item = &[Point]> {
        let all = (first..self.count()).map(|number| (self.outline(number), &self.ends[number]));
        all.filter(|(points, end)| end.closed || points.first() == points.last()).map(|it| it.0)
    }

    /// Takes back the outlines from number `first` on.
    pub(super) fn erase(&mut self, first: usize) {
        self.points.truncate(self.start_of(first));
        self.ends.truncate(first);
    }

    /// Closes those outlines from number `first` on that are open around an area. Tells if any was.
    pub(super) fn close(&mut self, first: usize) -> bool {
        let mut any = false;
        for outline in first..self.count() {
            let points = self.outline(outline);
            let (start, end) = (points[0], points[points.len() - 1]);
            let gap = end - start;
            let slack = (gap.x.abs() + gap.y.abs()) / Fine::from_int(256);
            let strays = |at: Point| (at.x * gap.y - at.y * gap.x).abs() > slack;
            if start.to_vec2() != end.to_vec2() && points.iter().any(|&at| strays(at - start)) {
                any |= !std::mem::replace(&mut self.ends[outline].closed, true);
            }
        }
        any
    }

    /// A one-way line, in pixels. It lengthens the last one, if both are level and they meet.
    pub(super) fn ledge(&mut self, [left, right]: [Point; 2]) -> Result<()> {
        (self.transform, self.role) = (Transform::IDENTITY, Role::OneWay);
        if self.ends.last().is_some_and(|end| end.role == Role::OneWay) {
            let start = self.start_of(self.count() - 1);
            if let [from, to] = &mut self.points[start..]
                && (*to, from.y, right.y) == (left, left.y, left.y)
                && from.x < to.x
            {
                *to = right;
                return Ok(());
            }
        }
        self.polyline(&[left, right], false)
    }

    pub(super) fn polyline(&mut self, points: &[Point], closed: bool) -> Result<()> {
        points.iter().try_for_each(|&point| self.point(point))?;
        self.lift(closed)
    }

    pub(super) fn ellipse(&mut self, centre: Point, radii: Point) -> Result<()> {
        self.point(centre + Point::new(radii.x, Fine::ZERO))?;
        self.curve(Curve::ellipse(centre, radii))?;
        self.lift(true)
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
        self.lift(true)
    }

    /// The outlines as seen from `origin`, without repeated points and those that have no length.
    /// Each comes with the kind that it was given. Of a one-way polygon, only the top is kept.
    pub(super) fn finish(self, origin: Point) -> Result<Vec<(Outline, Kind)>> {
        memory::probe(112 * self.ends.len() + 8 * self.points.len())?;
        let (mut outlines, mut start) = (Vec::with_capacity(self.ends.len()), 0);
        for End { index: end, closed, role } in self.ends {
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
                let closed = (closed || returns) && points.len() > 2;
                let ledge =
                    |points| (Outline { points, closed: false, one_way: true }, Kind::Solid);
                match role {
                    Role::Terrain(kind) => {
                        memory::push(
                            &mut outlines,
                            (Outline { points, closed, one_way: false }, kind),
                        )?;
                    }
                    Role::OneWay if closed => {
                        memory::probe(64 * points.len())?;
                        tops(points).try_for_each(|top| memory::push(&mut outlines, ledge(top)))?;
                    }
                    Role::OneWay => memory::push(&mut outlines, ledge(points))?,
                }
            }
        }
        Ok(outlines)
    }
}
