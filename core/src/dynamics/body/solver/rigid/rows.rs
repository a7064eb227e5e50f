//! The arithmetic of one manifold in the substeps, or of a batch of them.
//!
//! Its two points are solved as a block, so neither end is favoured and a flat landing stays flat. They
//! lie on one line, so they share one row of friction.

use super::mover::{
    FINE_BITS, LEVER_BITS, MAX_IMPULSE, SHARE_BITS, SUBSTEP_BITS, Twist, YIELD_BITS, push, yields,
};
use crate::math::wide;
use crate::math::word::{LIMIT, Mask, Product, Word, dot};

/// An overlap opens at this share of its depth in a tick, with 8 fraction bits. With any more than the
/// leak allows, 1, a tall pile would swing ever wider.
const BIAS: i32 = 160;

/// But no faster than this, 2 px a tick.
const PARTING_SPEED: i32 = 2 << (16 + FINE_BITS);

/// A gap counts as no wider than any two bodies close in a substep, and no deeper than where it parts fastest.
pub(super) const WIDEST: i32 = 1 << (30 - SUBSTEP_BITS);
pub(super) const DEEPEST: i32 = 5 * PARTING_SPEED;

/// A soft contact lets go of 2^-this of its impulse in each substep, which damps a pile.
const LEAK_BITS: u32 = 4;

pub(super) const INVERSE_BITS: u32 = 22;

const MOST: i32 = MAX_IMPULSE as i32;

/// One direction in which a constraint acts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row<W = i32> {
    pub(super) levers: [W; 2],
    pub(super) yields: [W; 2],
    /// The impulse that makes a unit change of its speed.
    pub(super) mass: W,
    pub(super) impulse: W,
}

impl Row {
    pub(super) const EMPTY: Self = Self::filled(0);

    /// With no mass yet.
    #[inline(always)]
    pub(super) fn new(share: i32, levers: [i32; 2]) -> Self {
        Self { levers, yields: yields(share, levers), ..Self::EMPTY }
    }

    /// The change of its speed that a unit impulse makes through the spins, with [`LEVER_BITS`].
    #[inline(always)]
    pub(super) fn compliance(&self) -> i64 {
        (dot(self.yields, self.levers) + (1 << (YIELD_BITS - 1))) >> YIELD_BITS
    }

    /// Of a row that also moves the centres.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(super) fn with_mass(self) -> Self {
        let inverse = (1 << LEVER_BITS) + self.compliance();
        Self { mass: wide::div_trunc(1 << (SHARE_BITS + LEVER_BITS), inverse) as i32, ..self }
    }
}

impl<W: Copy> Row<W> {
    #[inline(always)]
    const fn filled(word: W) -> Self {
        Self { levers: [word; 2], yields: [word; 2], mass: word, impulse: word }
    }
}

impl<W: Word> Row<W> {
    /// What the two spins add to its speed.
    #[inline(always)]
    fn turning(&self, [a, b]: &[Twist<W>; 2]) -> W::Product {
        a.rim.times(self.levers[0]).minus(b.rim.times(self.levers[1]))
    }

    /// Its speed, given that of the centres.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn speed(&self, twists: &[Twist<W>; 2], linear: W::Product) -> W {
        linear.plus(self.turning(twists)).round_within::<LEVER_BITS>()
    }

    #[inline(always)]
    pub(super) fn turns(&self, impulse: W) -> [W::Product; 2] {
        [impulse.times(self.yields[0]), impulse.times(self.yields[1])]
    }

    /// The impulse that would leave it with no speed. Needs one within twice [`LIMIT`].
    #[inline(always)]
    fn stopping(&self, speed: W) -> W {
        self.impulse - speed.times(self.mass).round::<SHARE_BITS>()
    }
}

/// What the substeps need of a manifold.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Rows<W = i32> {
    /// Each point's impulses in the substeps so far.
    pub(super) borne: [W; 2],
    /// Out of the second body, with [`LEVER_BITS`].
    pub(super) normal: [W; 2],
    /// The first body's.
    pub(super) share: W,
    /// The second is empty if there is only one.
    pub(super) points: [Row<W>; 2],
    /// At the start, with 20 fraction bits.
    pub(super) gaps: [W; 2],
    /// After the last substep.
    pub(super) open: [W; 2],
    /// The block's inverse, which is zero for one point, and what joins its two rows.
    pub(super) inverse: [W; 3],
    pub(super) joining: W,
    pub(super) tangent: Row<W>,
    pub(super) rolling: Row<W>,
    /// The most of those two for each unit of normal impulse, with 16 fraction bits.
    pub(super) friction: W,
    pub(super) resistance: W,
    /// The most tangent impulse.
    pub(super) most: W,
    /// The most that leaks. Under a greater load it sinks no further.
    pub(super) leak: W,
    /// With 20 fraction bits.
    pub(super) skin: W,
    /// 1 if either body has a joint.
    pub(super) is_jointed: W,
}

impl<W: Copy> Rows<W> {
    #[inline(always)]
    pub(super) const fn filled(word: W) -> Self {
        Self {
            normal: [word; 2],
            share: word,
            points: [Row::filled(word); 2],
            gaps: [word; 2],
            open: [word; 2],
            inverse: [word; 3],
            joining: word,
            tangent: Row::filled(word),
            rolling: Row::filled(word),
            friction: word,
            resistance: word,
            most: word,
            leak: word,
            skin: word,
            borne: [word; 2],
            is_jointed: word,
        }
    }
}

#[inline(always)]
fn sum<W: Word>(a: [W::Product; 2], b: [W::Product; 2]) -> [W::Product; 2] {
    [a[0].plus(b[0]), a[1].plus(b[1])]
}

#[inline(always)]
fn along<W: Word>([x, y]: [W; 2], size: W) -> [W; 2] {
    [size.times(x).round::<LEVER_BITS>(), size.times(y).round::<LEVER_BITS>()]
}

/// How fast a gap may close in a substep.
#[inline(always)]
pub(super) fn room<W: Word>(gap: W) -> W {
    gap.at_least(0) << SUBSTEP_BITS
}

impl<W: Word> Rows<W> {
    /// Its normal impulses together.
    #[inline(always)]
    pub(super) fn load(&self) -> W {
        self.points[0].impulse + self.points[1].impulse
    }

    /// The bias at a depth of a quarter of the skin.
    #[inline(always)]
    pub(super) fn knee(&self) -> W {
        (self.skin * BIAS) >> 10
    }

    /// How fast a gap may close, or an overlap must open. Where the leak no longer grows with the load, nor may that: it would
    /// feed the swing of what is heavy. An overlap of more than the skin comes from no load.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn bias(&self, gap: W) -> W {
        let depth = -gap.at_most(0);
        let loaded = ((depth * BIAS) >> 8).lesser(self.knee() + ((depth - (self.skin >> 2)) >> 4));
        let parting = loaded.greater((depth - self.skin) >> 2).at_most(PARTING_SPEED);
        gap.is_above(0).choose(room(gap), -parting)
    }

    #[inline(always)]
    pub(super) fn warm_start(&self, twists: &mut [Twist<W>; 2]) {
        let (load, slide, [x, y]) = (self.load(), self.tangent.impulse, self.normal);
        let [first, second] = &self.points;
        if W::IS_SINGLE && (load | slide | self.rolling.impulse).is_zero().all() {
            return;
        }
        let turns = sum::<W>(
            sum::<W>(first.turns(first.impulse), second.turns(second.impulse)),
            sum::<W>(self.tangent.turns(slide), self.rolling.turns(self.rolling.impulse)),
        );
        let [x, y] = [dot([load, slide], [x, -y]), dot([load, slide], [y, x])];
        push(twists, self.share, [x.round::<LEVER_BITS>(), y.round::<LEVER_BITS>()], turns);
    }

    /// Finds velocities that also open overlaps, to move by.
    #[inline(always)]
    pub(super) fn part(&mut self, twists: &mut [Twist<W>; 2]) {
        let (biases, most) =
            ([self.bias(self.open[0]), self.bias(self.open[1])], self.leak.like(MOST));
        self.press(twists, biases, self.leak, [most; 2]);
        // Joints that close their errors would make a figure crawl.
        if !self.is_jointed.is_zero().all() {
            self.rub(twists, self.is_jointed);
        }
    }

    /// Finds velocities without that, to keep. This ends a substep.
    #[inline(always)]
    pub(super) fn relax(&mut self, twists: &mut [Twist<W>; 2], moved: &[Twist<W>; 2]) {
        /// What has not touched yet keeps its speed, to bounce with.
        #[inline(always)]
        fn bias<W: Word>(gap: W, impulse: W) -> W {
            room((gap.is_above(0) & impulse.is_zero()).choose(gap.like(WIDEST), gap))
        }
        self.follow(moved);
        let (gaps, [first, second], any) = (self.open, &self.points, self.leak);
        let biases = [bias(gaps[0], first.impulse), bias(gaps[1], second.impulse)];
        self.press(twists, biases, any.like(0), [any.like(MOST); 2]);
        self.rub(twists, any.like(1));
        self.tally();
    }

    /// Sets its gaps from how far its bodies have moved.
    #[inline(always)]
    pub(super) fn follow(&mut self, moved: &[Twist<W>; 2]) {
        let shift = dot(moved[0].relative(moved[1]), self.normal);
        let first = self.gaps[0] + self.points[0].speed(moved, shift);
        let second = self.gaps[1] + self.points[1].speed(moved, shift);
        self.open =
            [first.at_least(-DEEPEST).at_most(WIDEST), second.at_least(-DEEPEST).at_most(WIDEST)];
    }

    #[inline(always)]
    pub(super) fn tally(&mut self) {
        let ([first, second], borne) = (&self.points, self.borne);
        self.borne =
            [(borne[0] + first.impulse).at_most(MOST), (borne[1] + second.impulse).at_most(MOST)];
    }

    /// The impulses that leave neither point with a `slack` below zero.
    #[inline(always)]
    fn wanted(&self, slack: [W; 2]) -> [W; 2] {
        #[inline(always)]
        fn alone<W: Word>(row: &Row<W>, slack: W, other: W::Product) -> W {
            row.stopping(slack - other.round_within::<LEVER_BITS>()).at_least(0)
        }
        let ([first, second], [a, b, d]) = (&self.points, self.inverse);
        if W::IS_SINGLE && a.is_zero().all() {
            return [first.stopping(slack[0]).at_least(0), a];
        }
        let both = [
            first.impulse - dot([a, b], slack).round_within::<INVERSE_BITS>(),
            second.impulse - dot([b, d], slack).round_within::<INVERSE_BITS>(),
        ];
        let (is_block, zero) = (a.is_above(0) & (both[0] | both[1]).is_above(-1), a.like(0));
        if W::IS_SINGLE && is_block.all() {
            return both;
        }
        // Of two that could each act alone, the one that the block wants more. An empty row wants nothing.
        let one = alone(first, slack[0], second.impulse.times(self.joining));
        let other = alone(second, slack[1], first.impulse.times(self.joining));
        let is_first = other.is_zero() | (one.is_above(0) & both[0].exceeds(both[1]));
        [
            is_block.choose(both[0], is_first.choose(one, zero)),
            is_block.choose(both[1], is_first.choose(zero, other)),
        ]
    }

    /// Corrects its normal impulses, up to the `most`, so that each point closes no faster than its bias. One that overlaps
    /// lets go of up to `leak`.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(super) fn press(
        &mut self,
        twists: &mut [Twist<W>; 2],
        biases: [W; 2],
        leak: W,
        most: [W; 2],
    ) {
        #[inline(always)]
        fn granted<W: Word>(wanted: W, gap: W, leak: W, most: W) -> W {
            let leak = gap.is_above(0).choose(gap.like(0), leak);
            (wanted - (wanted >> LEAK_BITS).lesser(leak)).lesser(most)
        }
        let (speed, [first, second]) =
            (dot(twists[0].relative(twists[1]), self.normal), &self.points);
        let slack = [
            (first.speed(twists, speed) + biases[0]).at_most(LIMIT).at_least(-LIMIT),
            (second.speed(twists, speed) + biases[1]).at_most(LIMIT).at_least(-LIMIT),
        ];
        if W::IS_SINGLE && (self.load().is_zero() & (slack[0] | slack[1]).is_above(-1)).all() {
            return;
        }
        let wanted = self.wanted(slack);
        let new = [
            granted(wanted[0], self.open[0], leak, most[0]),
            granted(wanted[1], self.open[1], leak, most[1]),
        ];
        let changes = [new[0] - first.impulse, new[1] - second.impulse];
        let turns = sum::<W>(first.turns(changes[0]), second.turns(changes[1]));
        [self.points[0].impulse, self.points[1].impulse] = new;
        push(twists, self.share, along(self.normal, changes[0] + changes[1]), turns);
    }

    /// Corrects its friction and its resistance to rolling, where `acts` is not zero.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(super) fn rub(&mut self, twists: &mut [Twist<W>; 2], acts: W) {
        /// Returns the change of its impulse.
        #[inline(always)]
        fn resist<W: Word>(row: &mut Row<W>, speed: W, [limit, most, acts]: [W; 3]) -> W {
            let new = row.stopping(speed).within(limit.lesser(most));
            let change = acts.is_zero().choose(acts, new - row.impulse);
            row.impulse = row.impulse + change;
            change
        }
        let (load, tangent) = (self.load(), [-self.normal[1], self.normal[0]]);
        if W::IS_SINGLE && (load | self.tangent.impulse | self.rolling.impulse).is_zero().all() {
            return;
        }
        if !self.resistance.is_zero().all() {
            let spin = self.rolling.turning(twists).round_within::<LEVER_BITS>();
            let limit = load.times(self.resistance).floor_within::<16>();
            let change = resist(&mut self.rolling, spin, [limit, self.most, acts]);
            push(twists, self.share, [load.like(0); 2], self.rolling.turns(change));
        }
        let slip = self.tangent.speed(twists, dot(twists[0].relative(twists[1]), tangent));
        let limit = load.times(self.friction).floor_within::<16>();
        let change = resist(&mut self.tangent, slip, [limit, self.most, acts]);
        push(twists, self.share, along(tangent, change), self.tangent.turns(change));
    }
}
