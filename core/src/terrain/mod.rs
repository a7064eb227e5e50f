//! Terrain: masks, the trace over them, the surface at a hit, carving, and sand and water.

#[cfg(feature = "simd")]
pub(crate) mod cache;
mod carve;
#[cfg(feature = "simd")]
pub(crate) mod clearance;
mod contour;
mod edges;
mod ground;
mod hull;
pub(crate) mod kinds;
mod mask;
mod region;
#[cfg(feature = "simd")]
pub(crate) mod surfaces;
mod tiling;
pub(crate) mod trace;

pub(crate) use carve::{Span, paint, paint_spans};
pub use edges::{Edge, Edges, FREE_REACH};
pub(crate) use ground::Ground;
pub use mask::Mask;
pub use region::Region;
pub(crate) use region::{LINE_RANGE, PixelBox};
pub(crate) use tiling::{Pixels, Tiling};
pub use trace::RayHit;

/// How many pixel faces to each side of a hit shape the surface there. One straight stretch is
/// followed up to twice as far.
pub(crate) const SURFACE_REACH: usize = 5;

/// A pixel shapes the surface this far away.
pub(crate) const SURFACE_SPAN: i32 = 2 * SURFACE_REACH as i32 + 2;

/// How far, in pixels on each axis, a particle or body inside a solid looks for a way out.
pub const ESCAPE_REACH: i32 = 32;

/// The longest side of a world, in pixels.
pub const MAX_SIDE: u16 = 16_384;
