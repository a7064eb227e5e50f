//! The stretch of a solid's outline that belongs to the same smooth surface as a hit face.
//!
//! Seen from the hit face, an outline is a staircase: *treads* lie parallel to that face and
//! *risers* stand across it.

use super::trace::Crossing;
use super::{Mask, SURFACE_REACH};

/// The outline on one side of the hit face.
#[derive(Clone, Copy)]
pub(super) struct Arm {
    /// Lengths in pixels, of 4 bits each from the lowest up: tread and riser by turns. The first is the
    /// rest of the hit face's tread, and only it can be 0.
    pub(super) runs: u32,
    /// 1 if the risers lead outwards from the hit face, -1 if inwards, 0 if there are none.
    pub(super) rise: i32,
}

/// One step, in the bits that the runs leave free.
const STEP: u32 = 1 << 28;

/// The lowest bit of each riser.
const RISERS: u32 = 0x10_1010;

const _: () = assert!(SURFACE_REACH <= 5, "a run for each step and one more must fit");

/// The outline to both sides of a face: first against the tangent (-face.y, face.x), then with it.
#[inline]
pub(super) fn trace_arms(mask: &Mask<'_>, hit: Crossing) -> (Arm, Arm) {
    // A pixel or a direction is one number, x + y * 2^16, which spares registers. No probe is
    // more than one pixel outside the mask, and -1 reads as 65,535, which is outside too.
    let pack = |x: i32, y: i32| x.wrapping_add(y << 16);
    let (x, y) = (i32::from(hit.face.x), i32::from(hit.face.y));
    let (at, out, tangent) = (pack(hit.x, hit.y), pack(x, y), pack(-y, x));
    let (back, front) = (follow(mask, at, out, -tangent), follow(mask, at, out, tangent));
    let tread = 1 + (back.runs & 15) + (front.runs & 15);
    (back.smooth_part(tread), front.smooth_part(tread))
}

/// Follows the outline while it stays one staircase. Pixels that touch at a corner are joined.
fn follow(mask: &Mask<'_>, mut at: i32, mut out: i32, mut ahead: i32) -> Arm {
    let (bytes, width, stride) = (mask.bytes(), usize::from(mask.width()), mask.stride());
    let is_solid = |at: i32| {
        // A row above or below the mask is past its bytes.
        let (x, y) = (usize::from(at as u16), (at as u32 >> 16) as usize);
        x < width && bytes.get(y * stride + x / 8).is_some_and(|byte| byte << (x % 8) >= 0x80)
    };
    // `pixel` adds one to the last run.
    let (mut runs, mut pixel, mut last_turn) = (0, 1, 0);
    // Only the next tread is followed further: its length tells a slope from a bump.
    const REACH: u32 = SURFACE_REACH as u32 * STEP;
    while runs < REACH || pixel == 1 << 8 && runs < 2 * REACH {
        let next = at.wrapping_add(ahead);
        // A staircase turns left and right by turns.
        if is_solid(next.wrapping_add(out)) {
            if last_turn > 0 {
                break;
            }
            (at, ahead, out) = (next.wrapping_add(out), out, -ahead);
            (pixel, last_turn) = (pixel << 4, 1);
        } else if is_solid(next) {
            at = next;
        } else if last_turn < 0 {
            break;
        } else {
            (ahead, out) = (-out, ahead);
            (pixel, last_turn) = (pixel << 4, -1);
        }
        runs += STEP + pixel;
    }
    let is_on_a_riser = pixel & RISERS != 0;
    Arm { runs: runs % STEP, rise: if is_on_a_riser { last_turn } else { -last_turn } }
}

impl Arm {
    /// Without what lies past a corner. `tread` is the whole length of the hit face's own tread.
    #[cfg_attr(small_cpu, inline(never))]
    fn smooth_part(self, tread: u32) -> Self {
        // The lowest bit of each run.
        const EACH: u32 = 0x0111_1111;
        let runs = self.runs & !15 | tread;
        let long = (runs >> 1 | runs >> 2 | runs >> 3) & EACH;
        // A straight or gently curved outline never has two long runs in a row.
        let ends = long & long << 4 | !(long | runs) & EACH;
        let mut end = ends & ends.wrapping_neg();
        if tread > 1 {
            // A last riser may be the foot of a wall or the end of a ledge.
            end = if end & RISERS == 0 { end >> 4 } else { end };
            // A much shorter tread next door begins a ramp or a bump: this ground is still flat.
            if let next @ 1.. = runs >> 8 & 15
                && 2 * next < tread
            {
                end = 1 << 4;
            }
        }
        Self { runs: self.runs & (end - 1), rise: if end == 1 << 4 { 0 } else { self.rise } }
    }
}
