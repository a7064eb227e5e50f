//! The slopes that staircases of pixels stand for.
//!
//! A body meets the local hull of a staircase, and not its single steps. The hull is made of chords
//! from one outer corner to another. Each lies less than a pixel off the solid, and stops only what
//! comes from the open side.

use super::manifold::Manifold;
use super::segment::SegmentSlot;
use super::{Bounds, Figure, Found, SLOP, Segment, Sweep};
use crate::math::{Scalar, Share, Vec2};
use crate::terrain::{PixelBox, Pixels};

/// The longest chord along its longer axis, in pixels. So the gentlest slope is 1 in this.
const REACH: i32 = 16;

/// A mask as it looks from an outer corner, which is at the origin. The staircase runs down towards
/// +x, and the corner's own pixel is (-1, 0).
#[derive(Clone, Copy)]
struct Stairs<M> {
    mask: M,
    corner: [i32; 2],
    /// The signs of the way out of the corner.
    outward: [i32; 2],
    /// Whether its treads run along the mask's y.
    steep: bool,
}

impl<M: Pixels> Stairs<M> {
    /// A point, given in halves of a pixel, in halves of the mask's pixels.
    fn place(&self, along: i32, down: i32) -> [i32; 2] {
        let (x, y) = if self.steep { (-down, along) } else { (along, -down) };
        [2 * self.corner[0] + x * self.outward[0], 2 * self.corner[1] + y * self.outward[1]]
    }

    fn is_solid(&self, along: i32, down: i32) -> bool {
        let [x, y] = self.place(2 * along + 1, 2 * down + 1);
        self.mask.is_solid(x >> 1, y >> 1)
    }

    /// How many pixels in a row are solid and open above, from `along` on by `step`. At most `most`.
    fn tread(&self, (along, step): (i32, i32), down: i32, most: i32) -> i32 {
        let is_tread = |at: i32| self.is_solid(at, down) && !self.is_solid(at, down - 1);
        (0..most).take_while(|&passed| is_tread(along + passed * step)).count() as i32
    }

    /// The far end of the longest chord that passes over all corners before it, each by less than a pixel.
    #[cfg_attr(small_cpu, inline(never))]
    fn chord(&self) -> Option<[i32; 2]> {
        let (mut along, mut last_tread, mut end) = (0, None, None);
        // Slopes, as a fall over a run: the gentlest to any corner, and the steepest to a pixel above one.
        let (mut gentlest, mut steepest) = ((1, 0), (0, 1));
        for down in 1..=REACH {
            let mut tread = self.tread((along, 1), down, REACH + 1);
            let is_foot = tread > REACH || self.is_solid(along + tread, down - 1);
            if is_foot && tread > 0 {
                // The last step runs out onto the level as far as the one before it did.
                let before = last_tread.or_else(|| self.tread_above());
                tread = before.filter(|&before| before <= tread).unwrap_or(0);
            }
            along += tread;
            if tread == 0 || along > REACH {
                break;
            }
            if down * gentlest.1 <= gentlest.0 * along {
                gentlest = (down, along);
                if down * steepest.1 > steepest.0 * along {
                    end = Some([along, down]);
                }
            }
            if (down - 1) * steepest.1 > steepest.0 * along {
                steepest = (down - 1, along);
            }
            if is_foot {
                break;
            }
            last_tread = Some(tread);
        }
        // On a straight slope, the chord from the step above may pass over this one to the same end.
        let is_covered = |&[along, down]: &[i32; 2]| {
            self.tread_above().is_some_and(|above| {
                (1..=down).contains(&(along - above * down))
                    && above + along <= REACH
                    && !self.is_solid(-1 - above, -2)
            })
        };
        end.filter(|end| !is_covered(end))
    }

    /// The length of the tread that ends at the corner, if it starts at a step.
    fn tread_above(&self) -> Option<i32> {
        let tread = self.tread((-1, -1), 0, REACH);
        self.is_solid(-1 - tread, -1).then_some(tread)
    }
}

/// Shows `visit` each chord that may meet `area`, and the signs of the way to its open side.
pub(super) fn chords(mask: impl Pixels, area: Bounds, visit: impl FnMut(&SegmentSlot, Vec2)) {
    each_chord(mask, area, shared!(visit(chord: &SegmentSlot, open: Vec2)));
}

#[cfg_attr(small_cpu, inline(never))]
fn each_chord(mask: impl Pixels, area: Bounds, mut visit: impl FnMut(&SegmentSlot, Vec2)) {
    let all = mask.all();
    let near = area.pixels().grown(1).clipped(all);
    if (near.top..near.bottom + 1).all(|y| mask.first(true, y, near.left, near.right).is_none()) {
        return;
    }
    corners(mask, near.grown(REACH), |corner, outward| {
        for steep in [false, true] {
            let stairs = Stairs { mask, corner, outward, steep };
            // Only a chord that sets out towards the area can reach it.
            let point = |[x, y]: [i32; 2]| Vec2::from_int(x >> 1, y >> 1);
            let (from, farthest) =
                (point(stairs.place(0, 0)), point(stairs.place(2 * REACH, 2 * REACH)));
            if Bounds::between(from, farthest).meets(&area)
                && let Some([along, down]) = stairs.chord()
                && let chord = Segment::new(from, point(stairs.place(2 * along, 2 * down)))
                && chord.bounds().meets(&area)
            {
                visit(&SegmentSlot::new(chord, &[]), Vec2::in_range(outward[0], outward[1]));
            }
        }
    });
}

/// Shows `visit` each outer corner of the pixels in an area, and the signs of the way out of it.
#[inline]
pub(super) fn corners(
    mask: impl Pixels,
    area: PixelBox,
    mut visit: impl FnMut([i32; 2], [i32; 2]),
) {
    let far = area.clipped(mask.all());
    for y in far.top..far.bottom + 1 {
        let mut x = far.left;
        while let Some(left) = mask.first(true, y, x, far.right) {
            x = mask.first(false, y, left, far.right).unwrap_or(far.right + 1);
            for (end, side) in [(left, -1), (x - 1, 1)] {
                for rise in [-1, 1] {
                    let around = [(side, 0), (0, rise), (side, rise)];
                    if around.iter().all(|(across, up)| !mask.is_solid(end + across, y + up)) {
                        visit([end + (side + 1) / 2, y + (rise + 1) / 2], [side, rise]);
                    }
                }
            }
        }
    }
}

impl Figure<'_> {
    /// The first touch of this one, in motion, on the slopes of a mask at the origin.
    #[inline(never)]
    pub(crate) fn sweep_slopes(&self, mask: impl Pixels, sweep: &Sweep) -> Found {
        let (path, mut found, mut from) = (sweep.path(), Found::Nothing, Vec2::ZERO);
        let stages = path.max_abs().floor() as u32 / REACH as u32 + 1;
        for stage in 1..stages + 1 {
            let leg = path.part(Share::from_ratio(stage, stages)) - from;
            chords(mask, self.bounds().moved(from).swept(leg), |chord, open| {
                self.parts(chord.segment.bounds().swept(-path), |part| {
                    let touch = chord.sweep_aslant(part, sweep).touch();
                    found.merge(touch.filter(|touch| touch.outward.dot_wide(open) > 0).into());
                });
            });
            from += leg;
        }
        found
    }

    /// Shows `visit` each part of it that is within `gap` raw units of a slope of a mask at the origin.
    pub(crate) fn slope_manifolds(
        &self,
        mask: impl Pixels,
        gap: i32,
        mut visit: impl FnMut(&super::Rounded, Manifold),
    ) {
        let margin = Scalar::in_range(gap + SLOP);
        chords(mask, self.bounds().grown(margin), |chord, open| {
            self.parts(chord.segment.bounds().grown(margin), |part| {
                // What is already under a chord rests on the steps themselves.
                let is_over =
                    |found: &Manifold| found.gap >= -SLOP && found.normal.across(open) > 0;
                if let Some(found) = chord.side_manifold(part, gap).filter(is_over) {
                    visit(part, found);
                }
            });
        });
    }
}
