//! Depenetration: the way out for a particle that is inside terrain.

use super::ESCAPE_REACH;
use super::time_of_impact::Colliders;
use crate::math::{Scalar, Share, Vec2};
use crate::terrain::Ground;
use crate::terrain::trace::{nearest_in_pixel, walk};

/// Lets colliders choose the code for a particle's way out.
pub(super) trait Escapes: Colliders + Sized {
    /// As [`escape`].
    #[inline(always)]
    fn escape(&self, ground: &Ground<'_>, from: Vec2, velocity: Vec2) -> Option<Vec2> {
        escape(ground, self, from, velocity)
    }
}

impl Escapes for () {}

/// The first free point along `velocity`, or else the nearest one, within [`ESCAPE_REACH`]. Points
/// behind a segment do not count.
#[cold]
pub(super) fn escape<C: Colliders>(
    ground: &Ground<'_>,
    colliders: &C,
    from: Vec2,
    velocity: Vec2,
) -> Option<Vec2> {
    let is_exit =
        |x, y| ground.is_free(x, y) && colliders.allows(from, nearest_in_pixel(from, x, y));
    let path = at_full_reach(velocity);
    // The first shares its code with the trace.
    let exit = if C::ALLOWS_ALL {
        ground.first_pixel(from, path, true)
    } else {
        walk(from, path, is_exit)
    };
    if let Some(exit) = exit {
        return Some(nearest_in_pixel(from, exit.x, exit.y));
    }
    let mut search = Search { ground, colliders, from, best: (i64::MAX, Scalar::MAX), found: None };
    for quadrant in 0..4 {
        search.quadrant((quadrant & 1) * 2 - 1, (quadrant & 2) - 1);
    }
    search.found
}

/// A path in this direction that is [`ESCAPE_REACH`] long on its longer axis.
pub(super) fn at_full_reach(direction: Vec2) -> Vec2 {
    let longest = direction.max_abs().raw() as u32;
    Vec2::in_range(stretch(direction.x, longest), stretch(direction.y, longest))
}

#[cfg_attr(small_cpu, inline(never))]
fn stretch(part: Scalar, longest: u32) -> i32 {
    let share = Share::from_ratio(part.raw().unsigned_abs(), longest);
    share.of_trunc((ESCAPE_REACH << 16) * part.raw().signum())
}

/// Lower is nearer. Of two equally near, the one more to the side: no direction is favoured.
pub(super) fn rank(offset: Vec2) -> (i64, Scalar) {
    (offset.dot_wide(offset), offset.y.abs())
}

/// The search for the nearest free point.
struct Search<'a, A> {
    ground: &'a Ground<'a>,
    colliders: &'a A,
    from: Vec2,
    /// The [`rank`] of what is `found`.
    best: (i64, Scalar),
    found: Option<Vec2>,
}

impl<A: Colliders> Search<'_, A> {
    /// Looks outwards, a row of pixels at a time. Each step is 1 or -1.
    fn quadrant(&mut self, step_x: i32, step_y: i32) {
        let (from, mask) = (self.from, &self.ground.mask);
        let point = |x, y| nearest_in_pixel(from, x, y);
        let (near_x, near_y) = (from.x.floor(), from.y.floor());
        let reach = |near: i32, step: i32, side: u16| {
            ESCAPE_REACH.min(if step > 0 { i32::from(side) - 1 - near } else { near })
        };
        let (columns, rows) =
            (reach(near_x, step_x, mask.width()), reach(near_y, step_y, mask.height()));
        let (far_x, far_y) = (near_x + step_x * columns, near_y + step_y * rows);
        for row in 0..rows + 1 {
            let (mut column, y) = (0, near_y + step_y * row);
            while column <= columns {
                column += mask.solid_run(y, near_x + step_x * column, step_x, columns + 1 - column);
                if column > columns {
                    break;
                }
                let free = near_x + step_x * column;
                let exit = point(free, y);
                let rank = rank(exit.plus(-from));
                if rank >= self.best {
                    // Straight above or below, and still no nearer: nor is any further row.
                    if column == 0 {
                        return;
                    }
                    break;
                }
                if self.colliders.allows(from, exit) {
                    (self.best, self.found) = (rank, Some(exit));
                    break;
                }
                // What one segment hides is convex, so the corners of an area stand for all of it.
                let rest = [(near_x, y), (far_x, y), (near_x, far_y), (far_x, far_y)];
                if self.colliders.hides(from, &rest.map(|(x, y)| point(x, y))) {
                    return;
                }
                if self.colliders.hides(from, &[exit, point(far_x, y)]) {
                    break;
                }
                column += 1;
            }
        }
    }
}
