//! Swept shapes: when a moving box, disc or sprite first touches another, or a line.
//!
//! Everything is made of rounded boxes, since the sum of two is a rounded box again. Each test is
//! then one of a moving point against one such box.

mod bounds;
mod circle;
mod figure;
pub(crate) mod manifold;
#[doc(hidden)]
pub mod outline;
mod period;
pub(crate) mod polygon;
mod ring;
mod rounded;
pub(crate) mod segment;
mod slope;

pub(crate) use bounds::Bounds;
pub(crate) use circle::{may_close, sweep_discs};
pub(crate) use figure::{Figure, Turned, Turning, TurningCode};
pub(crate) use period::Period;
pub(crate) use ring::{Hollow, Ring};
pub(crate) use rounded::Rounded;
pub use segment::Segment;

use crate::math::{Normal, Scalar, Share, Vec2, wide};

/// Shapes that overlap by no more than this many raw units, 1/256 px, count as touching.
pub(crate) const SLOP: i32 = 256;

/// The gap, in raw units, left where rounding could otherwise make two shapes overlap.
pub(crate) const MARGIN: i32 = 16;

/// The motion of one shape against another, which is taken to be still.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep {
    pub(crate) velocity: Vec2,
    /// For how much of a tick.
    pub(crate) span: Share,
    /// Whether flat sides meet with no margin. That suits pixels, which are exact and never move.
    pub(crate) flush: bool,
}

impl Sweep {
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn path(&self) -> Vec2 {
        self.velocity.part(self.span)
    }

    /// When a gap that closes at `speed` is down to `margin`, if it is within the span.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    fn time_to_close(&self, gap: i32, speed: i32, margin: i32) -> Option<Share> {
        let closes = speed > 0 && gap >= -SLOP && self.span.of_round(speed) > gap - margin;
        closes.then(|| self.time_to_cover(gap, speed, margin))
    }

    #[inline]
    fn time_to_cover(&self, gap: i32, speed: i32, margin: i32) -> Share {
        // What stopped at the margin does not creep by a rounding error when it is tested again.
        if gap <= 2 * margin {
            return Share::ZERO;
        }
        Share::from_ratio((gap - margin) as u32, speed as u32).min(self.span)
    }
}

/// Where a sweep ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Touch {
    /// From the start of the sweep, as a share of a tick.
    pub(crate) time: Share,
    /// Whether it is at a corner. A side at the same time wins, so seams catch nothing.
    pub(crate) corner: bool,
    /// Out of the still shape, exactly, at any length.
    pub(crate) outward: Vec2,
    /// On the still shape.
    pub(crate) point: Vec2,
}

impl Touch {
    pub(crate) const NONE: Self =
        Self { time: Share::ZERO, corner: false, outward: Vec2::ZERO, point: Vec2::ZERO };

    /// Whether it is to be dealt with before `other`. Floors go before walls.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn precedes(&self, other: &Self) -> bool {
        let rank =
            |touch: &Self| (touch.time, touch.corner, touch.outward.x.abs(), touch.outward.y);
        rank(self) < rank(other)
    }

    /// As [`precedes`](Self::precedes), and of equals that with the lower `key`.
    #[inline]
    pub(crate) fn beats<K: Ord>(&self, key: K, other: &Self, other_key: K) -> bool {
        self.precedes(other) || (!other.precedes(self) && key < other_key)
    }
}

/// The result of a sweep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Found {
    Nothing,
    Touch(Touch),
    /// They overlap from the start, by more than [`SLOP`].
    Inside,
}

impl Found {
    /// Keeps whichever comes first.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn merge(&mut self, other: Self) {
        match (&mut *self, other) {
            (Self::Inside, _) | (_, Self::Nothing) => {}
            (Self::Touch(kept), Self::Touch(new)) if !new.precedes(kept) => {
                // Squarely between two corners: they act as one, and neither side is favoured.
                if !kept.precedes(&new)
                    && kept.outward.x != new.outward.x
                    && kept.outward.y != Scalar::ZERO
                {
                    kept.outward.x = Scalar::ZERO;
                }
            }
            _ => *self = other,
        }
    }

    #[inline]
    pub(crate) fn touch(self) -> Option<Touch> {
        if let Self::Touch(touch) = self { Some(touch) } else { None }
    }

    /// What is left of it if the still shape is solid only from above.
    pub(crate) fn one_way(self) -> Self {
        self.touch().filter(|touch| is_on_top(touch.outward, touch.corner)).into()
    }
}

impl From<Option<Touch>> for Found {
    #[inline]
    fn from(touch: Option<Touch>) -> Self {
        touch.map_or(Self::Nothing, Self::Touch)
    }
}

/// Whether a touch with this way out is on the top of something one-way. At a corner that is the
/// quarter turn about straight up, so that what passes by its side is not caught.
#[inline]
pub(crate) fn is_on_top(outward: Vec2, corner: bool) -> bool {
    outward.y < Scalar::ZERO && !(corner && outward.x.abs() > -outward.y)
}

/// The exact cross product, in squared raw units.
#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline(always))]
pub(crate) fn cross(a: Vec2, b: Vec2) -> i64 {
    i64::from(a.x.raw()) * i64::from(b.y.raw()) - i64::from(a.y.raw()) * i64::from(b.x.raw())
}

/// `outward` cut to 14 bits, which is within 0.01 degrees. An axis gets length 1.
#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline)]
pub(crate) fn normal_of(outward: Vec2) -> Normal {
    let (x, y) = (outward.x.raw(), outward.y.raw());
    if x == 0 || y == 0 {
        return Normal { x: x.signum() as i16, y: y.signum() as i16 };
    }
    let size = |part: i32| ((part ^ part >> 31) - (part >> 31)) as u32;
    let shift = 18u32.saturating_sub((size(x) | size(y)).leading_zeros());
    let cut = |part: i32| ((part + (part >> 31 & ((1 << shift) - 1))) >> shift) as i16;
    Normal { x: cut(x), y: cut(y) }
}

/// Turns `velocity` by the few raw units that keep it from entering a surface. A bounce about a
/// rounded normal can leave it doing so.
#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline)]
pub(crate) fn clear_of(outward: Vec2, velocity: Vec2) -> Vec2 {
    let entering = -outward.dot_wide(velocity);
    if entering <= 0 {
        return velocity;
    }
    let lift = wide::div_trunc(entering, outward.max_abs().raw().into()) + 1;
    let lift = |part: Scalar| Scalar::from_wide(lift * i64::from(part.raw().signum()));
    match outward.x.abs() > outward.y.abs() {
        true => Vec2::new(velocity.x + lift(outward.x), velocity.y),
        false => Vec2::new(velocity.x, velocity.y + lift(outward.y)),
    }
}
