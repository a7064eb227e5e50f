//! The surface at a hit: the edge of the convex hull that spans the hit face.
//!
//! The hull is taken over the nearby outline of the solid, not over a block of pixels. A block has
//! ends of its own, which act as ledges, and takes in walls and the far side of thin floors.

use super::contour::{self, Arm};
use super::trace::Crossing;
use super::{Mask, SURFACE_REACH};
use crate::math::Normal;

/// Along an arm from its end of the hit face, and outwards from that face.
type Corner = (i32, i32);

impl Mask<'_> {
    /// The normal at a crossing into a solid pixel. It is less than a quarter turn from the face's.
    #[cfg_attr(small_cpu, inline(never))]
    pub(crate) fn surface(&self, hit: Crossing) -> Normal {
        if self.is_level(hit) {
            return hit.face;
        }
        let (back, front) = contour::trace_arms(self, hit);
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
fn spanning_edge(back: Arm, front: Arm, face: Normal) -> Normal {
    // Each end moves to where the line from the other one touches its arm, until neither does. That
    // only ever lifts or lengthens the line, so it takes no more turns than there are corners.
    let mut start = touch(back, (1, 0));
    let mut end = touch(front, (1 + start.0, start.1));
    for _ in 0..SURFACE_REACH {
        let moved = touch(back, (1 + end.0, end.1));
        if moved == start {
            break;
        }
        (start, end) = (moved, touch(front, (1 + moved.0, moved.1)));
    }
    let (run, rise) = ((1 + start.0 + end.0) as i16, (end.1 - start.1) as i16);
    let Normal { x, y } = face;
    if rise == 0 { face } else { Normal { x: x * run + y * rise, y: y * run - x * rise } }
}

/// The corner of an arm that looks highest from `behind` its start, at `height`. Of equals, the
/// farthest.
#[cfg_attr(small_cpu, inline(never))]
fn touch(Arm { mut runs, rise }: Arm, (behind, height): Corner) -> Corner {
    // Of a riser only the upper end counts. One that leads inwards has it on the tread before it.
    if rise < 0 {
        runs = runs & 0x0f_0f0f | (runs & 0xf0f0) << 8;
    }
    let mut next = |(along, out): Corner| {
        let (tread, riser) = ((runs & 15) as i32, (runs >> 4 & 15) as i32);
        runs >>= 8;
        ((along + tread, out + rise * riser), runs == 0)
    };
    let (mut best, mut is_last) = next((behind, -height));
    let mut corner = best;
    while !is_last {
        (corner, is_last) = next(corner);
        if corner.1 * best.0 >= best.1 * corner.0 {
            best = corner;
        }
    }
    (best.0 - behind, best.1 + height)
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
