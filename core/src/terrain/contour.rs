//! The stretch of a solid's outline that belongs to the same smooth surface as a hit face.
//!
//! Seen from the hit face, an outline is a staircase: *treads* lie parallel to that face and
//! *risers* stand across it.

use heapless::Vec;

use super::trace::Crossing;
use super::{Mask, SURFACE_REACH};

/// The outline on one side of the hit face.
#[repr(align(4))] // So that it is cleared by words.
pub(super) struct Arm {
    /// Lengths in pixels, tread and riser by turns. The first is the rest of the hit face's tread.
    pub(super) runs: Vec<u8, { SURFACE_REACH + 1 }, u8>,
    /// 1 if the risers lead outwards from the hit face, -1 if inwards, 0 if there are none.
    pub(super) rise: i8,
}

/// The outline to both sides of a face: first against the tangent (-face.y, face.x), then with it.
/// The arms start out empty.
#[inline]
pub(super) fn trace_arms(mask: &Mask<'_>, hit: Crossing, [back, front]: &mut [Arm; 2]) {
    follow(mask, hit, -1, back);
    follow(mask, hit, 1, front);
    let first = |arm: &Arm| arm.runs.first().copied().unwrap_or(0);
    let tread = 1 + first(back) + first(front);
    for arm in [back, front] {
        if arm.rise != 0 {
            arm.keep_smooth_part(tread);
        }
    }
}

/// Follows the outline while it stays one staircase. Pixels that touch at a corner are joined.
fn follow(mask: &Mask<'_>, hit: Crossing, side: i32, arm: &mut Arm) {
    // A pixel or a direction is one number, x + y * 2^16, which spares registers. No probe is
    // more than one pixel outside the mask, and -1 reads as 65,535, which is outside too.
    let pack = |x: i32, y: i32| x.wrapping_add(y << 16);
    let (bytes, width, stride) = (mask.bytes(), usize::from(mask.width()), mask.stride());
    let is_solid = |at: i32| {
        // A row above or below the mask is past its bytes.
        let (x, y) = (usize::from(at as u16), (at as u32 >> 16) as usize);
        x < width && bytes.get(y * stride + x / 8).is_some_and(|byte| byte << (x % 8) >= 0x80)
    };
    let (x, y) = (i32::from(hit.face.x), i32::from(hit.face.y));
    let (mut at, mut out, mut ahead) = (pack(hit.x, hit.y), pack(x, y), pack(-y, x) * side);
    let (mut run, mut next_turn) = (0, 0);
    let (mut step, mut reach) = (0, SURFACE_REACH);
    while step < reach {
        step += 1;
        let next = at.wrapping_add(ahead);
        let turn = if is_solid(next.wrapping_add(out)) {
            (at, ahead, out) = (next.wrapping_add(out), out, -ahead);
            1
        } else if is_solid(next) {
            (at, run) = (next, run + 1);
            continue;
        } else {
            (ahead, out) = (-out, ahead);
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
        // Only the next tread is followed further: its length tells a slope from a bump.
        reach = if arm.runs.len() == 2 { 2 * SURFACE_REACH } else { SURFACE_REACH };
    }
    let _ = arm.runs.push(run);
}

impl Arm {
    pub(super) const EMPTY: Self = Self { runs: Vec::new(), rise: 0 };

    /// Drops what lies past a corner. `tread` is the whole length of the hit face's own tread.
    fn keep_smooth_part(&mut self, tread: u8) {
        // A straight or gently curved outline never has two long runs in a row.
        let (mut before, mut kept) = (tread, 1);
        while let Some(&run) = self.runs.get(kept)
            && run.min(before) < 2
        {
            (before, kept) = (run, kept + 1);
        }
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
