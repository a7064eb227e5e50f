//! The surface at a hit: the edge of the convex hull that spans the hit face.
//!
//! The hull is taken over the nearby outline of the solid, not over a block of pixels. A block has
//! ends of its own, which act as ledges, and takes in walls and the far side of thin floors.

use heapless::Vec;

use super::contour::{self, Arm};
use super::trace::Crossing;
use super::{Mask, SURFACE_REACH};
use crate::math::Normal;

/// Along the hit face, which spans 0 to 1, and outwards from it.
type Corner = (i8, i8);

type Hull = Vec<Corner, { 2 * SURFACE_REACH + 2 }, u8>;

impl Mask<'_> {
    /// The normal at a crossing into a solid pixel. It is less than a quarter turn from the face's.
    #[cfg_attr(small_cpu, inline(never))]
    pub(crate) fn surface(&self, hit: Crossing) -> Normal {
        if self.is_level(hit) {
            return hit.face;
        }
        let mut arms = [Arm::EMPTY; 2];
        contour::trace_arms(self, hit, &mut arms);
        let [back, front] = &arms;
        // Flat ground, or the top of a hill, or the bottom of a pit.
        if back.rise == front.rise {
            return hit.face;
        }
        spanning_edge(back, front, hit.face)
    }

    /// Whether two rows show at once that a floor or a ceiling is flat for the whole reach.
    #[cfg_attr(small_cpu, inline(never))]
    fn is_level(&self, hit: Crossing) -> bool {
        const REACH: i32 = SURFACE_REACH as i32;
        let left = hit.x - REACH;
        let stretch = |y: i32| {
            let &[a, b, c] = self
                .bytes()
                .get((y as usize).wrapping_mul(self.stride()).wrapping_add(left as usize / 8)..)?
                .first_chunk()?;
            Some(u32::from_be_bytes([a, b, c, 0]) << (left % 8) >> (31 - 2 * REACH))
        };
        hit.face.x == 0
            && left >= 0
            && hit.x + REACH < i32::from(self.width())
            && stretch(hit.y) == Some(u32::MAX >> (31 - 2 * REACH))
            && hit.before().1 >= 0
            && stretch(hit.before().1) == Some(0)
    }
}

/// The normal of the hull's edge over the hit face.
#[cfg_attr(small_cpu, inline(never))]
fn spanning_edge(back: &Arm, front: &Arm, face: Normal) -> Normal {
    let hull = hull(back, front);
    let edge = hull.iter().zip(hull.iter().skip(1)).find(|(_, end)| end.0 > 0);
    match edge.map(|(start, end)| (i16::from(end.0 - start.0), i16::from(end.1 - start.1))) {
        Some((run, rise)) if rise != 0 => {
            let Normal { x, y } = face;
            Normal { x: x * run + y * rise, y: y * run - x * rise }
        }
        _ => face,
    }
}

/// The outer side of the hull of a staircase's corners, by Andrew's monotone chain.
fn hull(back: &Arm, front: &Arm) -> Hull {
    let mut corners = Hull::new();
    push_corners(&mut corners, back, (0, 0), -1);
    corners.reverse();
    push_corners(&mut corners, front, (1, 0), 1);
    let mut hull = Hull::new();
    for &next in &corners {
        while matches!(*hull.as_slice(), [.., a, b] if !bulges(a, b, next)) {
            hull.pop();
        }
        // A hull has no more points than it was made from.
        let _ = hull.push(next);
    }
    hull
}

fn push_corners(corners: &mut Hull, arm: &Arm, mut corner: Corner, side: i8) {
    // A riser's lower end lies under its upper one, so it is left out.
    let mut rest = arm.runs.as_slice();
    while let [tread, later @ ..] = rest {
        corner.0 += side * *tread as i8;
        let foot = corner;
        let riser;
        (riser, rest) = later.split_first().unwrap_or((&0, &[]));
        corner.1 += arm.rise * *riser as i8;
        // There is room for the runs of both arms.
        let _ = corners.push(if arm.rise > 0 { corner } else { foot });
    }
}

/// Whether `b` lies outside the line from `a` to `c`.
fn bulges(a: Corner, b: Corner, c: Corner) -> bool {
    i32::from(b.1 - a.1) * i32::from(c.0 - a.0) > i32::from(c.1 - a.1) * i32::from(b.0 - a.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A shortcut that is never taken changes no result, so no test from outside can see that.
    #[test]
    fn level_ground_is_seen_at_once_where_all_of_the_reach_is_flat() {
        // A floor in row 2 of 27 x 4 pixels, with one pixel in or over it flipped.
        for (flaw_x, flaw_y) in (0..32).flat_map(|x| [(x, 1), (x, 2)]) {
            let mut rows = [0, 0, u32::MAX, 0];
            rows[flaw_y] ^= 1 << (31 - flaw_x);
            let rows = rows.map(u32::to_be_bytes);
            let mask = Mask::new(27, 4, rows.as_flattened()).unwrap();
            for x in 0..27i32 {
                let hit = |face| Crossing { x, y: 2, face };
                let flat = (5..22).contains(&x) && x.abs_diff(flaw_x) > 5;
                assert_eq!(mask.is_level(hit(Normal { x: 0, y: -1 })), flat, "{x}, {flaw_x}");
                assert!(!mask.is_level(hit(Normal { x: 1, y: 0 })));
            }
        }
    }
}
