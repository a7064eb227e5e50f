//! The arithmetic that holds two points together, for one joint or a batch of them.

use super::super::mover::{FINE_BITS, LEVER_BITS, SHARE_BITS, Twist, YIELD_BITS, push, yields};
use super::softness::{CLOSING_SPEED, KEPT, Pass};
use crate::math::word::{Product, Word, dot};
use crate::math::{round_off, wide};

/// Points count as no further apart on an axis than this many raw units, 1,024 px.
const FARTHEST: i32 = 1 << 26;

/// Where a body is in a substep.
#[derive(Clone, Copy)]
pub(in super::super) struct Pose<W = i32> {
    pub(in super::super) moved: [W; 2],
    /// A cosine and a sine, with 30 fraction bits.
    pub(in super::super) rotation: [W; 2],
}

impl<W: Word> Pose<W> {
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn turn(&self, vector: [W; 2]) -> [W; 2] {
        let [cos, sin] = self.rotation;
        [dot(vector, [cos, -sin]).round::<30>(), dot(vector, [sin, cos]).round::<30>()]
    }
}

/// What the substeps need of a joint's two points.
#[derive(Clone, Copy, Debug)]
pub(in super::super) struct Pin<W = i32> {
    /// The first body's.
    pub(in super::super) share: W,
    /// From the second's centre to the first's at the start, and from each to its point before it turns. In raw units.
    pub(in super::super) offset: [W; 2],
    pub(in super::super) anchors: [[W; 2]; 2],
    /// The anchors as levers.
    pub(in super::super) arms: [[W; 2]; 2],
    /// For impulses along x and along y, each body's.
    pub(in super::super) levers: [[W; 2]; 2],
    pub(in super::super) yields: [[W; 2]; 2],
    pub(in super::super) inverse: [W; 3],
    /// From the second point to the first, with 20 fraction bits.
    pub(in super::super) error: [W; 2],
}

impl<W: Copy> Pin<W> {
    #[inline(always)]
    pub(in super::super) const fn filled(word: W) -> Self {
        let (pair, pairs) = ([word; 2], [[word; 2]; 2]);
        Self {
            share: word,
            offset: pair,
            anchors: pairs,
            arms: pairs,
            levers: pairs,
            yields: pairs,
            inverse: [word; 3],
            error: pair,
        }
    }
}

/// Of a symmetric matrix with 16 fraction bits, less the identity. It has [`SHARE_BITS`].
#[inline]
fn inverse(entries: [i32; 3]) -> [i32; 3] {
    let [xx, xy, yy] = entries.map(i64::from);
    let (xx, yy) = (xx + (1 << 16), yy + (1 << 16));
    // It is no less than either of those, so no entry of the inverse is above 1.
    let determinant = ((xx * yy - xy * xy) >> 16).max(xx).max(yy);
    let scale = wide::div_trunc(1 << 60, determinant);
    [yy, -xy, xx].map(|part| round_off(part * scale, 60 - SHARE_BITS) as i32)
}

impl<W: Word> Pin<W> {
    /// Sets its rows from where its bodies now are.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(in super::super) fn follow(&mut self, [a, b]: &[Pose<W>; 2]) {
        #[inline(always)]
        fn apart<W: Word>(offset: W, [own, theirs]: [W; 2], moved: [W; 2]) -> W {
            let apart = offset.plus(own).minus(theirs).at_most(FARTHEST).at_least(-FARTHEST);
            (apart << FINE_BITS) + (moved[0] - moved[1])
        }
        const BITS: u32 = YIELD_BITS + LEVER_BITS - 16;
        let [own, theirs] = [a.turn(self.anchors[0]), b.turn(self.anchors[1])];
        self.error = [
            apart(self.offset[0], [own[0], theirs[0]], [a.moved[0], b.moved[0]]),
            apart(self.offset[1], [own[1], theirs[1]], [a.moved[1], b.moved[1]]),
        ];
        let [own, theirs] = [a.turn(self.arms[0]), b.turn(self.arms[1])];
        let [x, y] = [[-own[1], -theirs[1]], [own[0], theirs[0]]];
        (self.levers, self.yields) = ([x, y], [yields(self.share, x), yields(self.share, y)]);
        let [along_x, along_y] = self.yields;
        let (xx, xy, yy) = (dot(along_x, x), dot(along_x, y), dot(along_y, y));
        self.inverse =
            W::each([xx.round::<BITS>(), xy.round::<BITS>(), yy.round::<BITS>()], inverse);
    }

    /// The impulse that changes the velocity of its points by this.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(super) fn impulse_for(&self, change: [W; 2]) -> [W; 2] {
        let [xx, xy, yy] = self.inverse;
        [
            dot([xx, xy], change).round_within::<SHARE_BITS>(),
            dot([xy, yy], change).round_within::<SHARE_BITS>(),
        ]
    }

    /// The `impulses` that would leave its points closing at the speed of `bias`, which is below 2^30.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(super) fn wanted(&self, [a, b]: &[Twist<W>; 2], impulses: [W; 2], bias: [W; 2]) -> [W; 2] {
        let ([x, y], rims) = (a.relative(*b), [a.rim, a.rim.like(0).minus(b.rim)]);
        let lack = self.impulse_for([
            x.plus(dot(rims, self.levers[0]).round_within::<LEVER_BITS>()).plus(bias[0]),
            y.plus(dot(rims, self.levers[1]).round_within::<LEVER_BITS>()).plus(bias[1]),
        ]);
        [impulses[0] - lack[0], impulses[1] - lack[1]]
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(in super::super) fn apply(&self, twists: &mut [Twist<W>; 2], impulse: [W; 2]) {
        let [x, y] = self.yields;
        push(twists, self.share, impulse, [dot(impulse, [x[0], y[0]]), dot(impulse, [x[1], y[1]])]);
    }

    /// How fast a stiff joint closes its error.
    #[inline(always)]
    pub(super) fn closing(&self) -> [W; 2] {
        let ([x, y], most) = (self.error, self.share.like(CLOSING_SPEED as i32));
        [x.within(most), y.within(most)]
    }

    /// Corrects the `impulses` of a stiff joint that holds nothing else, up to the `most`.
    #[inline(always)]
    pub(in super::super) fn hold(
        &self,
        twists: &mut [Twist<W>; 2],
        impulses: &mut [W; 2],
        (pass, most): (Pass, W),
    ) {
        let bias = if pass == Pass::Push { self.closing() } else { [most.like(0); 2] };
        let [mut x, mut y] = self.wanted(twists, *impulses, bias);
        if pass == Pass::Push {
            let kept = most.like(KEPT);
            (x, y) = (x.times(kept).round::<SHARE_BITS>(), y.times(kept).round::<SHARE_BITS>());
        }
        let new = [x.within(most), y.within(most)];
        self.apply(twists, [new[0] - impulses[0], new[1] - impulses[1]]);
        *impulses = new;
    }
}
