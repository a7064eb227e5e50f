//! Turns drawn shapes into polygons: affine transforms, curves and ellipses, all in integers.
//!
//! A drawing's own units may be far larger or smaller than pixels, so the work is done in
//! [`Fine`] numbers and rounded to a [`Vec2`](crate::Vec2) once, at the end.
//!
//! ```
//! use bitfall::outline::{Curve, Fine, Point, Transform};
//! use bitfall::Vec2;
//!
//! let wheel = Curve::ellipse(Point::ZERO, Point::from_int(8, 4));
//! let place = Transform::translate(Point::from_int(20, 30)) * Transform::rotate(Fine::from_int(90));
//! let last = wheel.flatten(&place).last().and_then(Point::to_vec2);
//! assert_eq!(last, Some(Vec2::from_int(20, 38)));
//! ```

mod arc;
mod curve;
mod fine;
mod transform;

pub use curve::Curve;
pub use fine::{Fine, Point};
pub use transform::Transform;

/// How far a flattened curve may be from the true one, in pixels.
const TOLERANCE: Fine = Fine::from_f64(1.0 / 16.0);

/// A curve has at most 2 to this power pieces, which keeps the tolerance anywhere in a world.
const MAX_HALVINGS: u32 = 11;
