//! A box or a polygon at an angle, as a figure. Its code is behind a pointer, so that a firmware in
//! which nothing rotates does not link it.

use super::Figure;
use crate::geometry::polygon::{Convex, Outline, Polygon};
use crate::geometry::{Bounds, Found, Ring, Rounded, SLOP, Sweep, Touch};
use crate::math::{Angle, Rotation, Vec2};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Turned<'a> {
    pub(crate) center: Vec2,
    pub(crate) angle: Angle,
    pub(crate) outline: Outline<'a>,
    pub(crate) code: &'static dyn Turning,
}

/// What a [`Figure`] does when it, or the other, is turned.
pub(crate) trait Turning: core::fmt::Debug + Sync + core::panic::RefUnwindSafe {
    fn bounds(&self, own: &Turned<'_>) -> Bounds;
    fn contains(&self, own: &Turned<'_>, point: Vec2) -> bool;
    fn overlaps(&self, own: &Turned<'_>, other: &Figure<'_>, depth: i32) -> bool;
    /// The first touch of `other`, in motion, on it.
    fn sweep_of(&self, own: &Turned<'_>, other: &Figure<'_>, sweep: &Sweep) -> Found;
    /// Its first touch, in motion, on `other`.
    fn sweep(&self, own: &Turned<'_>, other: &Figure<'_>, sweep: &Sweep) -> Found;
    /// The same on a line, or on a `ring` in place of that.
    fn sweep_segment(
        &self,
        own: &Turned<'_>,
        ends: [Vec2; 2],
        ring: Option<Ring>,
        sweep: &Sweep,
    ) -> Found;
    /// Clockwise on a screen.
    fn corners(&self, own: &Turned<'_>) -> Polygon;
}

#[derive(Debug)]
pub(crate) struct TurningCode;

impl Turned<'_> {
    pub(crate) fn convex(&self) -> Convex {
        Convex::new(self.outline, self.center, Rotation::by(self.angle))
    }
}

impl Convex {
    /// Whether the two overlap by more than `depth` raw units.
    pub(crate) fn overlaps(&self, other: &Figure<'_>, depth: i32) -> bool {
        if let Figure::Turned(other) = other {
            return self.separation(&other.convex()).1 < -depth;
        }
        let mut found = false;
        other.parts(self.bounds(), |part| {
            found |= match part.half == Vec2::ZERO {
                true => self.distance(part.center).1 < part.radius.raw() - depth,
                false => self.separation(&Self::of_rounded(part)).1 < -depth,
            };
        });
        found
    }
}

impl Turning for TurningCode {
    fn bounds(&self, own: &Turned<'_>) -> Bounds {
        own.convex().bounds()
    }

    fn contains(&self, own: &Turned<'_>, point: Vec2) -> bool {
        own.convex().contains(point)
    }

    fn overlaps(&self, own: &Turned<'_>, other: &Figure<'_>, depth: i32) -> bool {
        own.convex().overlaps(other, depth)
    }

    fn sweep_of(&self, own: &Turned<'_>, other: &Figure<'_>, sweep: &Sweep) -> Found {
        let (own, mut found) = (own.convex(), Found::Nothing);
        if let Figure::Turned(other) = other {
            return other.convex().sweep(&own, sweep);
        }
        let area = own.bounds().swept(-sweep.path());
        other.parts(area, |part: &Rounded| found.merge(own.sweep_of(part, sweep)));
        found
    }

    fn sweep(&self, own: &Turned<'_>, other: &Figure<'_>, sweep: &Sweep) -> Found {
        match self.sweep_of(own, other, &Sweep { velocity: -sweep.velocity, ..*sweep }) {
            Found::Touch(touch) => Found::Touch(Touch {
                outward: -touch.outward,
                point: touch.point + sweep.velocity.part(touch.time),
                ..touch
            }),
            found => found,
        }
    }

    fn sweep_segment(
        &self,
        own: &Turned<'_>,
        ends: [Vec2; 2],
        ring: Option<Ring>,
        sweep: &Sweep,
    ) -> Found {
        match ring {
            // Only what passes through is swept, and that is reported in the next tick.
            Some(ring) if own.convex().ring_separation(&ring).1 < -SLOP => Found::Inside,
            Some(_) => Found::Nothing,
            None => own.convex().sweep(&Convex::of_line(ends), sweep),
        }
    }

    fn corners(&self, own: &Turned<'_>) -> Polygon {
        Polygon::of_corners(own.convex().sides().iter().map(|side| side.from))
    }
}
