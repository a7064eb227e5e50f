//! The plane of a world that wraps, in which each thing has an image every so many pixels.

use super::Bounds;
use crate::math::{Scalar, Vec2, wide};
use crate::terrain::Ground;

/// The most that two things move against each other in a tick, in raw units.
const FARTHEST: i32 = 512 << 16;

/// On each axis, the world's side if it wraps, or else 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Period(pub(crate) Vec2);

impl Period {
    #[inline]
    pub(crate) fn of(ground: &Ground<'_>) -> Self {
        let [x, y] = ground.edges.period(ground.size());
        Self(Vec2::in_range(x << 16, y << 16))
    }

    /// The image of a point that is in the world.
    pub(crate) fn fold(self, point: Vec2) -> Vec2 {
        let fold = |at: Scalar, period: Scalar| {
            at.raw().checked_rem_euclid(period.raw()).unwrap_or(at.raw())
        };
        Vec2::in_range(fold(point.x, self.0.x), fold(point.y, self.0.y))
    }

    /// The image of a point that is nearest to `near`. Of two, that nearer to the point itself.
    pub(crate) fn nearest(self, point: Vec2, near: Vec2) -> Vec2 {
        let turns = |offset: Scalar, period: Scalar| {
            let (offset, period) = (i64::from(offset.raw()), i64::from(period.raw()));
            let count = wide::div_trunc(offset + offset.signum() * (period / 2 - 1), period.max(1));
            Scalar::from_wide(count * period)
        };
        point + Vec2::new(turns(near.x - point.x, self.0.x), turns(near.y - point.y, self.0.y))
    }

    /// The shifts by whole periods that may make `area` meet `over`. None is longer than two periods
    /// and a tick's move. With no period there is just the one of 0.
    pub(crate) fn shifts(self, area: Bounds, over: Bounds) -> impl Iterator<Item = Vec2> + Clone {
        let along = |axis: fn(Vec2) -> Scalar| {
            let period = axis(self.0).raw();
            let turns = |gap: Scalar| {
                let most = FARTHEST.checked_div(period).map_or(0, |turns| turns + 2);
                gap.raw().checked_div_euclid(period).unwrap_or(0).min(most)
            };
            let (back, on) =
                (turns(axis(area.max) - axis(over.min)), turns(axis(over.max) - axis(area.min)));
            (-back..on + 1)
                .map(move |turns| Scalar::from_wide(i64::from(turns) * i64::from(period)))
        };
        let across = along(|it| it.x);
        along(|it| it.y).flat_map(move |y| across.clone().map(move |x| Vec2::new(x, y)))
    }

    /// Bounds that meet all that any image of `area` does.
    pub(crate) fn strip(self, area: Bounds) -> Bounds {
        let whole = Vec2::new(self.0.x * Scalar::MAX, self.0.y * Scalar::MAX);
        Bounds { min: area.min - whole - whole, max: area.max + whole + whole }
    }
}
