//! Discs, rectangles and capsules, and the pixels that they cover.

mod capsule;

use capsule::Capsule;
pub(crate) use capsule::LINE_RANGE;

use crate::math::{Scalar, Vec2, wide};

/// A part of the world. It covers the pixels whose centres lie in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Region {
    /// A disc, its rim included.
    Disc {
        /// In pixels.
        center: Vec2,
        /// In pixels. A negative one covers nothing.
        radius: Scalar,
    },
    /// A rectangle, its left and top sides included.
    Rect {
        /// The top left corner.
        origin: Vec2,
        /// Width and height. A negative one covers nothing.
        size: Vec2,
    },
    /// All that a disc covers on its way along a line, its rim included.
    Capsule {
        /// One end. Both are clamped to the range of a [`Segment`](crate::Segment)'s.
        from: Vec2,
        /// The other.
        to: Vec2,
        /// In pixels. A negative one covers nothing.
        radius: Scalar,
    },
}

/// A rectangle of pixels, all four sides included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PixelBox {
    pub(crate) left: i32,
    pub(crate) top: i32,
    pub(crate) right: i32,
    pub(crate) bottom: i32,
}

impl PixelBox {
    pub(crate) const fn of_size(width: u16, height: u16) -> Self {
        Self { left: 0, top: 0, right: width as i32 - 1, bottom: height as i32 - 1 }
    }

    #[inline]
    pub(crate) const fn contains(&self, x: i32, y: i32) -> bool {
        (x >= self.left) & (x <= self.right) & (y >= self.top) & (y <= self.bottom)
    }

    pub(crate) const fn grown(self, by: i32) -> Self {
        let Self { left, top, right, bottom } = self;
        Self { left: left - by, top: top - by, right: right + by, bottom: bottom + by }
    }

    pub(crate) fn clipped(self, to: Self) -> Self {
        Self {
            left: self.left.max(to.left),
            top: self.top.max(to.top),
            right: self.right.min(to.right),
            bottom: self.bottom.min(to.bottom),
        }
    }

    pub(crate) fn joined(self, with: Self) -> Self {
        Self {
            left: self.left.min(with.left),
            top: self.top.min(with.top),
            right: self.right.max(with.right),
            bottom: self.bottom.max(with.bottom),
        }
    }
}

const HALF_PIXEL: i64 = 1 << 15;

/// The first and last pixel whose centre lies from `low` to `high`, in raw units.
fn centers(low: i64, high: i64) -> (i32, i32) {
    (((low + HALF_PIXEL - 1) >> 16) as i32, ((high - HALF_PIXEL) >> 16) as i32)
}

fn around(center: Scalar, reach: i64) -> (i32, i32) {
    centers(i64::from(center.raw()) - reach, i64::from(center.raw()) + reach)
}

fn onward(origin: Scalar, size: Scalar) -> (i32, i32) {
    centers(origin.raw().into(), i64::from(origin.raw()) + i64::from(size.raw()) - 1)
}

impl Region {
    /// Whether a point lies in the region.
    pub fn contains(&self, point: Vec2) -> bool {
        match *self {
            Self::Disc { center, radius } => {
                let offset = point - center;
                radius >= Scalar::ZERO && offset.dot_wide(offset) <= i64::from(radius.raw()).pow(2)
            }
            Self::Rect { origin, size } => {
                let offset = point - origin;
                (Scalar::ZERO..size.x).contains(&offset.x)
                    && (Scalar::ZERO..size.y).contains(&offset.y)
            }
            Self::Capsule { from, to, radius } => Capsule::new(from, to, radius).contains(point),
        }
    }

    pub(crate) fn bounds(&self) -> PixelBox {
        let ((left, right), (top, bottom)) = match *self {
            Self::Disc { center, radius } => {
                (around(center.x, radius.raw().into()), around(center.y, radius.raw().into()))
            }
            Self::Rect { origin, size } => (onward(origin.x, size.x), onward(origin.y, size.y)),
            Self::Capsule { from, to, radius } => return Capsule::new(from, to, radius).bounds(),
        };
        PixelBox { left, top, right, bottom }
    }

    /// The first and last covered pixel of a row within [`bounds`](Self::bounds).
    pub(crate) fn span(&self, y: i32) -> (i32, i32) {
        match *self {
            Self::Disc { center, radius } => {
                let rise = (i64::from(y) << 16) + HALF_PIXEL - i64::from(center.y.raw());
                let room = i64::from(radius.raw()).pow(2) - rise * rise;
                around(center.x, wide::root(room.unsigned_abs()).into())
            }
            Self::Rect { origin, size } => onward(origin.x, size.x),
            Self::Capsule { from, to, radius } => Capsule::new(from, to, radius).span(y),
        }
    }
}
