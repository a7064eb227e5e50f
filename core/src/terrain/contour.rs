//! The stretch of a solid's outline that belongs to the same smooth surface as a hit face.
//!
//! Seen from the hit face, an outline is a staircase: *treads* lie parallel to that face and
//! *risers* stand across it.

use heapless::Vec;

use super::trace::Crossing;
use super::{Mask, SURFACE_REACH};

/// The outline on one side of the hit face.
pub(super) struct Arm {
    /// Lengths in pixels, tread and riser by turns. The first is the rest of the hit face's tread.
    pub(super) runs: Vec<u8, { SURFACE_REACH + 1 }, u8>,
    /// 1 if the risers lead outwards from the hit face, -1 if inwards, 0 if there are none.
    pub(super) rise: i8,
}

/// The outline to both sides of a face: first against the tangent (-face.y, face.x), then with it.
#[inline]
pub(super) fn arms(mask: &Mask<'_>, hit: Crossing) -> [Arm; 2] {
    let mut arms = [follow(mask, hit, -1), follow(mask, hit, 1)];
    let tread = 1 + arms.iter().filter_map(|arm| arm.runs.first()).sum::<u8>();
    for arm in &mut arms {
        arm.keep_smooth_part(tread);
    }
    arms
}

/// Follows the outline while it stays one staircase. Pixels that touch at a corner are joined.
fn follow(mask: &Mask<'_>, hit: Crossing, side: i32) -> Arm {
    let (mut x, mut y) = (hit.x, hit.y);
    let mut out = (i32::from(hit.face.x), i32::from(hit.face.y));
    let mut ahead = (-out.1 * side, out.0 * side);
    let mut arm = Arm { runs: Vec::new(), rise: 0 };
    let (mut run, mut next_turn) = (0, 0);
    for step in 0..2 * SURFACE_REACH {
        // Only the next tread is followed further: its length tells a slope from a bump.
        if step >= SURFACE_REACH && arm.runs.len() != 2 {
            break;
        }
        let turn = if mask.is_solid(x + ahead.0 + out.0, y + ahead.1 + out.1) {
            (x, y) = (x + ahead.0 + out.0, y + ahead.1 + out.1);
            (ahead, out) = (out, (-ahead.0, -ahead.1));
            1
        } else if mask.is_solid(x + ahead.0, y + ahead.1) {
            (x, y) = (x + ahead.0, y + ahead.1);
            run += 1;
            continue;
        } else {
            (ahead, out) = ((-out.0, -out.1), ahead);
            -1
        };
        // A staircase turns left and right by turns.
        if turn == -next_turn {
            break;
        }
        if next_turn == 0 {
            arm.rise = turn;
        }
        // There is room for a run at each step within the reach, and one more.
        let _ = arm.runs.push(run);
        (run, next_turn) = (1, -turn);
    }
    let _ = arm.runs.push(run);
    arm
}

impl Arm {
    /// Drops what lies past a corner. `tread` is the whole length of the hit face's own tread.
    fn keep_smooth_part(&mut self, tread: u8) {
        // A straight or gently curved outline never has two long runs in a row.
        let mut before = tread;
        let corner = self.runs.iter().skip(1).position(|&run| {
            let sharp = run > 1 && before > 1;
            before = run;
            sharp
        });
        let mut kept = corner.map_or(self.runs.len(), |index| index + 1);
        if tread > 1 {
            // A last riser may be the foot of a wall or the end of a ledge.
            kept -= 1 - kept % 2;
            // A much shorter tread next door begins a ramp or a bump: this ground is still flat.
            if self.runs.get(2).is_some_and(|&next| 2 * next < tread) {
                kept = 1;
            }
        }
        self.runs.truncate(kept);
        if kept == 1 {
            self.rise = 0;
        }
    }
}
