//! Curves, and their flattening into straight pieces.

use super::arc::Arc;
use super::{Fine, MAX_HALVINGS, Point, TOLERANCE, Transform};

/// A Bézier curve, an ellipse or an arc of one.
#[derive(Clone, Copy, Debug)]
pub struct Curve {
    kind: Kind,
    /// Kept as given, so that the next curve of a path joins with no gap.
    end: Point,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Cubic([Point; 4]),
    Arc(Arc),
}

impl Curve {
    /// From a start, two control points and an end.
    pub fn cubic(points @ [.., end]: [Point; 4]) -> Self {
        Self { kind: Kind::Cubic(points), end }
    }

    /// From a start, a control point and an end.
    pub fn quadratic([start, control, end]: [Point; 3]) -> Self {
        let raised = |tip| weighted_mean([(tip, 1), (control, 2)]);
        Self::cubic([start, raised(start), raised(end), end])
    }

    /// A whole ellipse, clockwise on a screen from its rightmost point.
    pub fn ellipse(centre: Point, radii: Point) -> Self {
        let frame = Transform::translate(centre) * Transform::scale(radii);
        let right = Point::from_int(1, 0);
        let arc = Arc { frame, from: right, to: right, large: true, clockwise: true };
        Self { kind: Kind::Arc(arc), end: frame.apply(right) }
    }

    /// An arc between two ends as SVG defines it, on an ellipse that is turned by `degrees`.
    ///
    /// Radii that are too short grow until they reach. A zero radius gives a straight line.
    pub fn arc(
        ends @ [start, end]: [Point; 2],
        radii: Point,
        degrees: Fine,
        large: bool,
        clockwise: bool,
    ) -> Self {
        let radii = Point::new(radii.x.abs(), radii.y.abs());
        if start == end || radii.x.min(radii.y) == Fine::ZERO {
            return Self::cubic([start, start, end, end]);
        }
        Self { kind: Kind::Arc(Arc::between(ends, radii, degrees, large, clockwise)), end }
    }

    /// The ends of straight pieces that follow the curve to 1/16 px, once `transform` has taken it
    /// to pixels. The start is left out, and the last point is exactly the end. There are at most
    /// 2,048, which is enough for any curve that fits a world.
    pub fn flatten(&self, transform: &Transform) -> impl Iterator<Item = Point> + use<> {
        let (cubic, arc) = match self.kind {
            Kind::Cubic(points) => (Some(cubic_joints(points.map(|at| transform.apply(at)))), None),
            Kind::Arc(arc) => (None, Some(Arc { frame: *transform * arc.frame, ..arc }.joints())),
        };
        let joints = cubic.into_iter().flatten().chain(arc.into_iter().flatten());
        joints.chain([transform.apply(self.end)])
    }
}

fn cubic_joints(points @ [a, b, c, d]: [Point; 4]) -> impl Iterator<Item = Point> {
    let pieces = cubic_pieces(points);
    (1..pieces).map(move |index| {
        let (t, s) = (i128::from(index), i128::from(pieces - index));
        weighted_mean([(a, s * s * s), (b, 3 * s * s * t), (c, 3 * s * t * t), (d, t * t * t)])
    })
}

/// How many equal steps of the parameter keep the tolerance.
fn cubic_pieces([a, b, c, d]: [Point; 4]) -> u32 {
    // Editors write straight lines as curves too. A curve stays in the hull of its points.
    let (along, length) = ((d - a).unit(), (d - a).length());
    let off_chord = |point: Point| {
        (point - a - along * along.dot(point - a).max(Fine::ZERO).min(length)).length()
    };
    if off_chord(b).max(off_chord(c)) <= TOLERANCE {
        return 1;
    }
    // A step of 1/n strays by at most |P''| / 8n^2, and |P''| is at most 6 times this.
    let bend = ((a - b) + (c - b)).length().max(((b - c) + (d - c)).length());
    let squared = 3 * bend.raw() / const { 4 * TOLERANCE.raw() };
    (squared.max(0).isqrt() + 1).min(1 << MAX_HALVINGS) as u32
}

/// Rounded once, so a curve drawn backwards has the same points. Weights sum to at most 2^33.
fn weighted_mean<const N: usize>(terms: [(Point, i128); N]) -> Point {
    let (mut x, mut y, mut total) = (0, 0, 0);
    for (point, weight) in terms {
        (x, y, total) = (x + point.x.raw() * weight, y + point.y.raw() * weight, total + weight);
    }
    Point::new(Fine::from_quotient(x, total), Fine::from_quotient(y, total))
}
