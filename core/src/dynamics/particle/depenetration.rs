//! Depenetration: the way out for a particle that is inside a solid.

use super::ESCAPE_REACH;
use crate::math::{Scalar, Share, Vec2};
use crate::terrain::Ground;
use crate::terrain::trace::{nearest_in_pixel, walk};

/// The first free point along `velocity`, or else the nearest one, within [`ESCAPE_REACH`]. Only
/// points that are `allowed` count.
#[cold]
pub(super) fn escape(
    ground: &Ground<'_>,
    position: Vec2,
    velocity: Vec2,
    allowed: &dyn Fn(Vec2) -> bool,
) -> Option<Vec2> {
    let spot = |x: i32, y: i32| {
        ground
            .is_free(x, y)
            .then(|| nearest_in_pixel(position, x, y))
            .filter(|&point| allowed(point))
    };
    onward(position, velocity, &spot).or_else(|| nearest(position, &spot))
}

/// The point of a pixel to go to, if there is one.
type Spot<'a> = dyn Fn(i32, i32) -> Option<Vec2> + 'a;

fn onward(position: Vec2, velocity: Vec2, spot: &Spot<'_>) -> Option<Vec2> {
    let longest = velocity.max_abs().raw() as u32;
    let stretch = |part: Scalar| {
        let share = Share::from_ratio(part.raw().unsigned_abs(), longest);
        share.of_trunc((ESCAPE_REACH << 16) * part.raw().signum())
    };
    let path = Vec2::in_range(stretch(velocity.x), stretch(velocity.y));
    let exit = walk(position, path, |x, y| spot(x, y).is_some())?;
    spot(exit.x, exit.y)
}

fn nearest(position: Vec2, spot: &Spot<'_>) -> Option<Vec2> {
    let (x, y) = (position.x.floor(), position.y.floor());
    let mut best: Option<((i64, Scalar), Vec2)> = None;
    for ring in 1..ESCAPE_REACH + 1 {
        // Nothing in this ring or beyond is nearer than its inner side.
        let inner = Vec2::from_int(ring - 1, 0);
        if best.is_some_and(|((distance, _), _)| distance <= inner.dot_wide(inner)) {
            break;
        }
        for row in -ring..ring + 1 {
            let mut column = -ring;
            while column <= ring {
                if let Some(point) = spot(x + column, y + row) {
                    let offset = point.plus(-position);
                    // Of two equally near, the one more to the side: no direction is favoured.
                    let rank = (offset.dot_wide(offset), offset.y.abs());
                    if best.is_none_or(|(best, _)| rank < best) {
                        best = Some((rank, point));
                    }
                }
                column += if row.abs() == ring { 1 } else { 2 * ring };
            }
        }
    }
    best.map(|(_, point)| point)
}
