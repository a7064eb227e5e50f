//! The way out for a particle that a body has come to cover.

use core::cell::Cell;

use super::ESCAPE_REACH;
use super::depenetration::{at_full_reach, rank};
use super::flight::Flight;
use super::store::Row;
use super::time_of_impact::Colliders;
use crate::geometry::Figure;
use crate::math::Vec2;
use crate::terrain::trace::{nearest_in_pixel, walk};

const AXES: [(i32, i32); 4] = [(0, -1), (0, 1), (-1, 0), (1, 0)];
const DIAGONALS: [(i32, i32); 4] = [(-1, -1), (1, -1), (-1, 1), (1, 1)];

/// The first uncovered point along `velocity`, or else the nearest along an axis, or else along a
/// diagonal, within [`ESCAPE_REACH`]. The way leads through bodies alone.
///
/// It starts in the body `own`. `cover` gives a body that holds a point.
#[cold]
#[cfg_attr(small_cpu, inline(never))]
pub(super) fn uncover<'a>(
    (flight, colliders): (&Flight<'_>, &impl Colliders),
    &Row { position: from, velocity, .. }: &Row,
    own: Figure<'a>,
    cover: impl Fn(Vec2) -> Option<Figure<'a>>,
) -> Option<Vec2> {
    let along = |path: Vec2| {
        if matches!(own, Figure::Convex(_)) && own.contains(from + path) {
            return None;
        }
        // The next pixel is most often in the same body, which spares a search.
        let last = Cell::new(own);
        let is_covered =
            |point| last.get().contains(point) || cover(point).map(|new| last.set(new)).is_some();
        let stops = |x, y| {
            !colliders.is_free(&flight.ground, x, y) || !is_covered(nearest_in_pixel(from, x, y))
        };
        let end = walk(from, path, stops)?;
        let exit = nearest_in_pixel(from, end.x, end.y);
        (colliders.trace(flight, from, exit - from).is_none() && colliders.allows(from, exit))
            .then_some(exit)
    };
    let mut nearest = along(at_full_reach(velocity));
    for directions in &[AXES, DIAGONALS] {
        if nearest.is_some() {
            break;
        }
        for &(x, y) in directions {
            if let Some(exit) = along(Vec2::from_int(x * ESCAPE_REACH, y * ESCAPE_REACH))
                && nearest.is_none_or(|nearest| rank(exit - from) < rank(nearest - from))
            {
                nearest = Some(exit);
            }
        }
    }
    nearest
}
