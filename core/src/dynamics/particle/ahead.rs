//! What a particle meets next: a pixel, or a body or segment.

use core::convert::Infallible;

use super::flight::Flight;
use crate::handle::Surface;
use crate::math::{Share, Vec2};

use crate::terrain::trace::Crossing;

/// A touch on a body or a segment.
#[derive(Clone, Copy, Debug)]
pub(super) struct Brush {
    pub(super) surface: Surface,
    /// From now, as a share of the tick.
    pub(super) time: Share,
    /// Out of the surface, exactly, at any length.
    pub(super) outward: Vec2,
    /// The surface's own velocity.
    pub(super) drift: Vec2,
}

/// What there is besides pixels. With `()` there is nothing, and no code for it.
pub(super) trait Among {
    /// A [`Brush`], or a type with no values.
    type Brush: Copy;

    fn open(brush: Self::Brush) -> Brush;

    /// The first touch of a point that has `left` of the tick to go.
    fn first(&self, from: Vec2, velocity: Vec2, left: Share) -> Option<Self::Brush>;

    /// Whether a straight move crosses no segment.
    fn allows(&self, from: Vec2, to: Vec2) -> bool;
}

impl Among for () {
    type Brush = Infallible;

    fn open(brush: Infallible) -> Brush {
        match brush {}
    }

    #[inline(always)]
    fn first(&self, _: Vec2, _: Vec2, _: Share) -> Option<Infallible> {
        None
    }

    #[inline(always)]
    fn allows(&self, _: Vec2, _: Vec2) -> bool {
        true
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Ahead<B> {
    Pixel(Crossing),
    Obstacle(B),
}

impl<B: Copy> Ahead<B> {
    /// The first thing on `path`, which is `left` of `velocity`.
    #[inline(always)]
    pub(super) fn look<A: Among<Brush = B>>(
        flight: &Flight<'_>,
        among: &A,
        from: Vec2,
        velocity: Vec2,
        path: Vec2,
        left: Share,
    ) -> Option<Self> {
        match (flight.trace(from, path), among.first(from, velocity, left)) {
            (Some(hit), Some(brush)) => {
                let sooner =
                    hit.approach(from, velocity, left).1 > left.saturating_sub(A::open(brush).time);
                Some(if sooner { Self::Pixel(hit) } else { Self::Obstacle(brush) })
            }
            (hit, brush) => hit.map(Self::Pixel).or(brush.map(Self::Obstacle)),
        }
    }
}
