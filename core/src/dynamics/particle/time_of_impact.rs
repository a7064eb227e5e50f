//! Time of impact for a particle: what it meets next, be it a pixel, a body or a segment.

use core::convert::Infallible;

use super::flight::Flight;
use crate::geometry::Hollow;
use crate::handle::Surface;
use crate::math::{Normal, Share, Vec2};
use crate::terrain::Ground;
use crate::terrain::trace::Crossing;

/// A touch on a body or a segment.
#[derive(Clone, Copy, Debug)]
pub(super) struct ObstacleHit {
    pub(super) surface: Surface,
    /// From now, as a share of the tick.
    pub(super) time: Share,
    /// Out of the surface, exactly, at any length.
    pub(super) outward: Vec2,
    /// The surface's own velocity.
    pub(super) drift: Vec2,
    /// If it is the inside of a circle.
    pub(super) hollow: Option<Hollow>,
}

/// What there is besides pixels. With `()` there is nothing, and no code for it.
pub(super) trait Colliders {
    /// A [`ObstacleHit`], or a type with no values.
    type Hit: Copy;

    /// Whether [`allows`](Self::allows) is always true.
    const ALLOWS_ALL: bool = false;

    fn open(obstacle: Self::Hit) -> ObstacleHit;

    /// The first touch of a point that has `left` of the tick to go, which is `path`.
    fn first(&self, from: Vec2, velocity: Vec2, path: Vec2, left: Share) -> Option<Self::Hit>;

    /// Whether a straight move crosses no segment.
    fn allows(&self, from: Vec2, to: Vec2) -> bool;

    /// Whether one segment crosses the straight moves to all of `points`.
    fn hides(&self, from: Vec2, points: &[Vec2]) -> bool;

    /// As [`Flight::trace`]. This and the next three differ only for edges of several kinds.
    #[inline(always)]
    fn trace(&self, flight: &Flight<'_>, from: Vec2, path: Vec2) -> Option<Crossing> {
        flight.trace(from, path)
    }

    /// As [`Flight::surface`].
    #[inline(always)]
    fn surface(&self, flight: &Flight<'_>, hit: Crossing) -> Option<Normal> {
        flight.surface(hit)
    }

    /// As [`Ground::kind`].
    #[inline(always)]
    fn kind(&self, ground: &Ground<'_>, hit: Crossing) -> Surface {
        ground.kind(hit)
    }

    /// As [`Ground::is_free`].
    #[inline(always)]
    fn is_free(&self, ground: &Ground<'_>, x: i32, y: i32) -> bool {
        ground.is_free(x, y)
    }
}

impl Colliders for () {
    type Hit = Infallible;

    const ALLOWS_ALL: bool = true;

    fn open(obstacle: Infallible) -> ObstacleHit {
        match obstacle {}
    }

    #[inline]
    fn first(&self, _: Vec2, _: Vec2, _: Vec2, _: Share) -> Option<Infallible> {
        None
    }

    #[inline]
    fn allows(&self, _: Vec2, _: Vec2) -> bool {
        true
    }

    fn hides(&self, _: Vec2, _: &[Vec2]) -> bool {
        false
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum NextHit<B> {
    Pixel(Crossing),
    Obstacle(B),
}

impl<B: Copy> NextHit<B> {
    /// The first thing on `path`, which is `left` of `velocity`.
    #[inline(always)]
    pub(super) fn find<A: Colliders<Hit = B>>(
        flight: &Flight<'_>,
        colliders: &A,
        from: Vec2,
        velocity: Vec2,
        path: Vec2,
        left: Share,
    ) -> Option<Self> {
        match (colliders.trace(flight, from, path), colliders.first(from, velocity, path, left)) {
            (Some(hit), Some(obstacle)) => {
                let sooner = hit.approach(from, velocity, left).1
                    > left.saturating_sub(A::open(obstacle).time);
                Some(if sooner { Self::Pixel(hit) } else { Self::Obstacle(obstacle) })
            }
            (hit, obstacle) => hit.map(Self::Pixel).or(obstacle.map(Self::Obstacle)),
        }
    }
}
