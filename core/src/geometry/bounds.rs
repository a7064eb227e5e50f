//! Upright rectangles that enclose things.

use crate::math::{Scalar, Vec2};
use crate::terrain::PixelBox;

/// All four sides are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub(crate) min: Vec2,
    pub(crate) max: Vec2,
}

#[inline(always)]
fn each(a: Vec2, b: Vec2, pick: fn(Scalar, Scalar) -> Scalar) -> Vec2 {
    Vec2::new(pick(a.x, b.x), pick(a.y, b.y))
}

impl Bounds {
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn between(a: Vec2, b: Vec2) -> Self {
        Self { min: each(a, b, Ord::min), max: each(a, b, Ord::max) }
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn around(center: Vec2, half: Vec2) -> Self {
        Self { min: center - half, max: center + half }
    }

    #[cfg_attr(small_cpu, inline(never))]
    pub(crate) fn of_pixels(area: PixelBox) -> Self {
        let (min, max) = ((area.left, area.top), (area.right + 1, area.bottom + 1));
        Self { min: Vec2::from_int(min.0, min.1), max: Vec2::from_int(max.0, max.1) }
    }

    pub(crate) fn of_world(width: u16, height: u16) -> Self {
        Self::of_pixels(PixelBox::of_size(width, height))
    }

    /// The pixels that it touches.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn pixels(&self) -> PixelBox {
        let Self { min, max } = self;
        PixelBox {
            left: min.x.floor(),
            top: min.y.floor(),
            right: max.x.floor(),
            bottom: max.y.floor(),
        }
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn joined(self, with: Self) -> Self {
        Self { min: each(self.min, with.min, Ord::min), max: each(self.max, with.max, Ord::max) }
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn moved(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn grown(self, by: Scalar) -> Self {
        let by = Vec2::new(by, by);
        Self { min: self.min - by, max: self.max + by }
    }

    /// All that it covers on its way along `path`, and all that it could be found to touch.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn swept(self, path: Vec2) -> Self {
        let reach = Self::between(Vec2::ZERO, path).grown(Scalar::in_range(super::SLOP));
        Self { min: self.min + reach.min, max: self.max + reach.max }
    }

    /// Whether it meets the box between two points. It stops at the first side that tells.
    #[cfg(any(small_cpu, test))]
    #[inline(always)]
    pub(crate) fn spans(&self, from: Vec2, to: Vec2) -> bool {
        let Self { min, max } = self;
        (from.y >= min.y || to.y >= min.y)
            && (from.x >= min.x || to.x >= min.x)
            && (from.x <= max.x || to.x <= max.x)
            && (from.y <= max.y || to.y <= max.y)
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn meets(&self, other: &Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }
}
