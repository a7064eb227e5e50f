//! The walk from one sub-pixel point to another: the grid traversal of Amanatides and Woo, with
//! Bresenham's error term in place of their divisions.
//!
//! A position stands for the middle of its raw unit, so no path runs along a pixel's side and a
//! mirrored path visits the mirrored pixels.

use core::hint::select_unpredictable;

use super::Mask;
use crate::handle::Surface;
use crate::math::{Normal, Scalar, Share, Vec2, wide};

/// A step from one pixel into a neighbour, through their shared face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Crossing {
    /// The pixel entered.
    pub(crate) x: i32,
    pub(crate) y: i32,
    /// Points back to the pixel left, along one axis, at length 1.
    pub(crate) face: Normal,
}

/// Where a ray met a solid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct RayHit {
    /// The last free point of the ray.
    pub point: Vec2,
    /// The surface there, or [`Normal::NONE`] if the ray began inside a solid.
    pub normal: Normal,
    /// How much of the ray lies before the hit.
    pub fraction: Share,
    /// What it met.
    pub surface: Surface,
}

impl Mask<'_> {
    /// The first solid on the straight line from `from` to `to`.
    ///
    /// The ray enters pixels through their sides only, so it never slips between two that touch at
    /// a corner. Through an exact corner it takes the vertical step first. A ray longer than
    /// [`Scalar::MAX`] on an axis is cut to that.
    ///
    /// ```
    /// use bitfall::{Mask, Vec2};
    ///
    /// let floor = Mask::new(8, 2, &[0x00, 0xff]).unwrap();
    /// let hit = floor.cast_ray(Vec2::from_f64(1.5, 0.0), Vec2::from_f64(5.5, 2.0)).unwrap();
    /// assert_eq!((hit.point.x.floor(), hit.point.y.floor()), (3, 0));
    /// assert_eq!(hit.normal.unit(), Vec2::from_int(0, -1));
    /// ```
    pub fn cast_ray(&self, from: Vec2, to: Vec2) -> Option<RayHit> {
        let surface = Surface::Terrain;
        if self.is_solid(from.x.floor(), from.y.floor()) {
            return Some(RayHit {
                point: from,
                normal: Normal::NONE,
                fraction: Share::ZERO,
                surface,
            });
        }
        let crossing = walk(from, to - from, |x, y| self.is_solid(x, y))?;
        let (point, left) = crossing.approach(from, to - from, Share::ONE);
        Some(RayHit { point, normal: self.surface(crossing), fraction: left.complement(), surface })
    }
}

/// The first crossing, on the way from `from` by `path`, into a pixel for which `stops` is true.
/// The pixel of `from` is not tested. The end of the way is in range.
#[inline(always)]
pub(crate) fn walk(from: Vec2, path: Vec2, stops: impl Fn(i32, i32) -> bool) -> Option<Crossing> {
    let (mut x, mut y) = (from.x.floor(), from.y.floor());
    let end = from.plus(path);
    let (end_x, end_y) = (end.x.floor(), end.y.floor());
    let (step_x, step_y) = (path.x.raw() >> 31 | 1, path.y.raw() >> 31 | 1);
    let (run, rise) = (path.x.raw().abs(), path.y.raw().abs());
    // Negative while the next vertical face comes before the next horizontal one. Each step adds a
    // multiple of 2^17 to the exact term, so its low 17 bits never change the sign.
    let mut error = 0;
    if x != end_x && y != end_y {
        let to_side = wide::mul(half_units_to_face(from.x, step_x), rise as u32);
        let to_level = wide::mul(half_units_to_face(from.y, step_y), run as u32);
        error = ((to_side as i64 - to_level as i64) >> 17) as i32;
    }
    while x != end_x || y != end_y {
        let face = if y == end_y || (x != end_x && error < 0) {
            x += step_x;
            error = error.wrapping_add(rise);
            Normal { x: -step_x as i16, y: 0 }
        } else {
            y += step_y;
            error = error.wrapping_sub(run);
            Normal { x: 0, y: -step_y as i16 }
        };
        if stops(x, y) {
            return Some(Crossing { x, y, face });
        }
    }
    None
}

#[inline]
fn half_units_to_face(coordinate: Scalar, step: i32) -> u32 {
    2 * units_to_leave(coordinate, step) - 1
}

/// The raw units that take a coordinate into the next pixel, in the direction of `step`'s sign.
#[inline]
pub(crate) fn units_to_leave(coordinate: Scalar, step: i32) -> u32 {
    let within = coordinate.raw() as u32 & 0xffff;
    if step < 0 { within + 1 } else { 0x1_0000 - within }
}

/// The point of pixel (x, y) that is nearest to `point`.
#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline)]
pub(crate) fn nearest_in_pixel(point: Vec2, x: i32, y: i32) -> Vec2 {
    let clamp = |value: Scalar, pixel: i32| value.raw().max(pixel << 16).min(pixel << 16 | 0xffff);
    Vec2::in_range(clamp(point.x, x), clamp(point.y, y))
}

impl Crossing {
    /// The pixel before the crossing.
    #[inline]
    pub(crate) fn before(self) -> (i32, i32) {
        (self.x + i32::from(self.face.x), self.y + i32::from(self.face.y))
    }

    /// The speed of `velocity` out of the face, in raw units.
    #[inline]
    pub(crate) fn leaving(self, velocity: Vec2) -> i32 {
        velocity.x.raw() * i32::from(self.face.x) + velocity.y.raw() * i32::from(self.face.y)
    }

    /// The last point before the crossing, and the share of the tick that is left after it, for a
    /// point that has `left` of the tick still to go.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn approach(self, from: Vec2, velocity: Vec2, left: Share) -> (Vec2, Share) {
        let entry = nearest_in_pixel(from, self.x, self.y);
        let sideways = self.face.x != 0;
        // Choices, not branches: which way a face lies is a toss-up.
        let split = |vector: Vec2| {
            select_unpredictable(sideways, (vector.x, vector.y), (vector.y, vector.x))
        };
        let ((start, aside), (goal, _), (speed, drift)) =
            (split(from), split(entry), split(velocity));
        let time = Share::from_ratio(goal.raw().abs_diff(start.raw()), speed.raw().unsigned_abs());
        let after = left.saturating_sub(time);
        // As a difference, so that the parts of a tick add up to the whole exactly.
        let moved = Scalar::in_range(left.of_round(drift.raw()) - after.of_round(drift.raw()));
        let (x, y) = split(Vec2::new(goal, aside + moved));
        let point = Vec2::new(x, y);
        let (x, y) = self.before();
        (nearest_in_pixel(point, x, y), after)
    }
}
