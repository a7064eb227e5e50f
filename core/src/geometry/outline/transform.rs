//! Affine maps of the plane.

use core::ops;

use super::{Fine, Point};

/// An affine map. In `outer * inner`, the inner one is applied first, as in an SVG list.
///
/// ```
/// use bitfall::outline::{Point, Transform};
///
/// let both = Transform::translate(Point::from_int(1, 0)) * Transform::scale(Point::from_int(2, 3));
/// assert_eq!(both.apply(Point::from_int(5, 5)), Point::from_int(11, 15));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Transform {
    /// Where a step of (1, 0) leads.
    pub x_axis: Point,
    /// Where a step of (0, 1) leads.
    pub y_axis: Point,
    /// Where (0, 0) goes.
    pub origin: Point,
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self::scale(Point::from_int(1, 1));

    const fn linear(x_axis: Point, y_axis: Point) -> Self {
        Self { x_axis, y_axis, origin: Point::ZERO }
    }

    /// Moves by `offset`.
    pub const fn translate(offset: Point) -> Self {
        Self { origin: offset, ..Self::IDENTITY }
    }

    /// Stretches each axis. A negative factor mirrors it.
    pub const fn scale(factors: Point) -> Self {
        Self::linear(Point::new(factors.x, Fine::ZERO), Point::new(Fine::ZERO, factors.y))
    }

    /// Turns about (0, 0), clockwise on a screen. Quarter turns are exact.
    pub fn rotate(degrees: Fine) -> Self {
        if degrees == Fine::ZERO {
            return Self::IDENTITY;
        }
        let x_axis = Point::direction(degrees);
        Self::linear(x_axis, -x_axis.left())
    }

    /// Leans the y axis towards +x by `degrees.x`, and the x axis towards +y by `degrees.y`.
    pub fn skew(degrees: Point) -> Self {
        let [x, y] = [degrees.x, degrees.y].map(Point::direction).map(|unit| unit.y / unit.x);
        Self::linear(Point::new(Fine::ONE, y), Point::new(x, Fine::ONE))
    }

    /// Where `point` goes.
    pub fn apply(&self, point: Point) -> Point {
        self.origin + self.step(point)
    }

    fn step(&self, offset: Point) -> Point {
        self.x_axis * offset.x + self.y_axis * offset.y
    }

    /// The most by which any length grows: the larger singular value.
    pub(super) fn stretch(&self) -> Fine {
        let turned = self.y_axis.left();
        ((self.x_axis + turned).length() + (self.x_axis - turned).length()) * Fine::HALF
    }
}

impl ops::Mul for Transform {
    type Output = Self;
    fn mul(self, inner: Self) -> Self {
        let linear = Self::linear(self.step(inner.x_axis), self.step(inner.y_axis));
        Self { origin: self.apply(inner.origin), ..linear }
    }
}
