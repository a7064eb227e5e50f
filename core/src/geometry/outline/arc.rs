//! Arcs of ellipses, divided by halving, which needs roots but no angles.

use super::{Fine, MAX_HALVINGS, Point, TOLERANCE, Transform};

/// An arc of the unit circle, and the map that makes an ellipse of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arc {
    pub(super) frame: Transform,
    pub(super) from: Point,
    pub(super) to: Point,
    /// More than half a turn. With equal ends, a whole turn.
    pub(super) large: bool,
    pub(super) clockwise: bool,
}

impl Arc {
    /// Finds the centre as appendix F.6 of SVG 1.1 does. Radii are positive and the ends differ.
    pub(super) fn between(
        [start, end]: [Point; 2],
        mut radii: Point,
        degrees: Fine,
        large: bool,
        clockwise: bool,
    ) -> Self {
        let half_chord = Transform::rotate(-degrees).apply((start - end) * Fine::HALF);
        let mut half = Point::new(half_chord.x / radii.x, half_chord.y / radii.y);
        let reach = half.length();
        if reach > Fine::ONE {
            (radii, half) = (radii * reach, half.unit());
        }
        let depth = (Fine::ONE - reach * reach).sqrt();
        let centre = half.unit().left() * if large == clockwise { -depth } else { depth };
        let frame = Transform::translate((start + end) * Fine::HALF)
            * Transform::rotate(degrees)
            * Transform::scale(radii)
            * Transform::translate(centre);
        Self { frame, from: half - centre, to: -half - centre, large, clockwise }
    }

    /// The middle of a piece that is the arc halved `halvings` times.
    fn middle(&self, from: Point, to: Point, halvings: u32) -> Point {
        // The sum of the ends vanishes at half a turn, and the chord at none or a whole one.
        let (direction, flip) = if from.dot(to) > Fine::ZERO {
            (from + to, self.large && halvings == 0)
        } else {
            ((to - from).left(), !self.clockwise)
        };
        if flip { -direction.unit() } else { direction.unit() }
    }

    /// How often to halve it for pieces that keep the tolerance and span at most a quarter turn.
    fn halvings(&self) -> u32 {
        let (radius, mut to, mut halvings) = (self.frame.stretch(), self.to, 0);
        while halvings < MAX_HALVINGS {
            let middle = self.middle(self.from, to, halvings);
            let sag = Fine::ONE - self.from.dot(middle);
            if sag * radius <= TOLERANCE && sag < const { Fine::from_f64(0.3) } {
                break;
            }
            (to, halvings) = (middle, halvings + 1);
        }
        halvings
    }

    /// The points between its pieces, in order.
    pub(super) fn joints(self) -> impl Iterator<Item = Point> {
        let needed = self.halvings();
        // The ends of the pieces still to come, nearest last, with how often each was halved.
        let mut ahead = heapless::Vec::<_, { MAX_HALVINGS as usize }>::new();
        let (mut from, mut piece) = (self.from, (self.to, 0));
        core::iter::from_fn(move || {
            let (mut to, halved) = piece;
            for halvings in halved..needed {
                ahead.push((to, halvings + 1)).ok()?;
                to = self.middle(from, to, halvings);
            }
            (from, piece) = (to, ahead.pop()?);
            Some(self.frame.apply(to))
        })
    }
}
