//! One manifold as a constraint, and its impulses.
//!
//! Its two points are solved as a block, so neither end is favoured and a flat landing stays flat. They
//! lie on one line, so they share one row of friction.

use core::hint::select_unpredictable as select;

use super::mover::{
    FINE_BITS, LEVER_BITS, MAX_IMPULSE, Mover, SHARE_BITS, SUBSTEP_BITS, Twist, bounded, narrowed,
    scaled,
};
use crate::dynamics::body::rotor::Impulses;
use crate::geometry::polygon::{Patch, Point};
use crate::handle::Surface;
use crate::math::{Normal, Share, Vec2, round_off, wide};

/// An overlap opens at this share of its depth in a tick, with 8 fraction bits. With any more than the
/// leak allows, 1, a tall pile would swing ever wider.
const BIAS: i32 = 160;

/// But no faster than this, 2 px a tick.
const PARTING_SPEED: i32 = 2 << (16 + FINE_BITS);

/// A gap counts as no wider than the fastest body moves, and no deeper than where it parts fastest.
const WIDEST: i64 = (1 << (31 - SUBSTEP_BITS)) - 1;
const DEEPEST: i64 = 5 * PARTING_SPEED as i64;

/// A soft contact lets go of 2^-this of its impulse in each substep, which damps a pile.
const LEAK_BITS: u32 = 4;

/// A contact's lever is at most this.
const LONGEST_LEVER: i64 = 8;

const INVERSE_BITS: u32 = 22;

/// One direction in which a constraint acts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub(super) levers: [i32; 2],
    /// The impulse that makes a unit change of its speed.
    pub(super) mass: i32,
    pub(super) impulse: i32,
}

/// The change of speed at one pair of levers that a unit impulse at another makes through the spins.
#[inline]
pub(super) fn coupling(shares: [i32; 2], first: [i32; 2], second: [i32; 2]) -> i64 {
    let part =
        |share: i32, a: i32, b: i32| scaled(scaled(a.into(), b, LEVER_BITS), share, SHARE_BITS);
    part(shares[0], first[0], second[0]) + part(shares[1], first[1], second[1])
}

// Nothing here loops or calls `map`, so that the vector path's loop over lanes is the innermost. That path is
// `WIDE`: it takes no short cuts, which change no result.

#[inline(always)]
fn sum(a: [i64; 2], b: [i64; 2]) -> [i64; 2] {
    [a[0] + b[0], a[1] + b[1]]
}

#[inline(always)]
fn along(Normal { x, y }: Normal, impulse: i32) -> [i64; 2] {
    [wide::mul_short(impulse, x), wide::mul_short(impulse, y)]
}

#[inline(always)]
fn pick<const AT: usize, T: Copy>([first, second]: [T; 2]) -> T {
    if AT == 0 { first } else { second }
}

impl Row {
    pub(super) const EMPTY: Self = Self { levers: [0; 2], mass: 0, impulse: 0 };

    #[inline]
    pub(super) fn new(shares: [i32; 2], levers: [i32; 2], impulse: i32) -> Self {
        let mass = match (1 << LEVER_BITS) + coupling(shares, levers, levers) {
            0x10_0000 => 1 << SHARE_BITS,
            inverse => wide::div_trunc(1 << (SHARE_BITS + LEVER_BITS), inverse) as i32,
        };
        Self { levers, mass, impulse }
    }

    /// At the ends of two arms, whose levers are their parts along `across`.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn at(shares: [i32; 2], [own, other]: [&Mover; 2], arms: [Vec2; 2], across: Normal) -> Self {
        let lever = |mover: &Mover, arm: Vec2| mover.lever(across.of(arm), LONGEST_LEVER);
        Self::new(shares, [lever(own, arms[0]), lever(other, arms[1])], 0)
    }

    #[inline(always)]
    fn moments(&self, impulse: i32) -> [i64; 2] {
        let [own, theirs] = self.levers;
        [i64::from(impulse) * i64::from(own), i64::from(impulse) * i64::from(theirs)]
    }

    /// Corrects its impulse for a speed, within a limit either way. Returns the change.
    #[inline(always)]
    fn resist(&mut self, speed: i64, limit: i32) -> i32 {
        let (old, limit) = (self.impulse, i64::from(limit));
        let new = i64::from(old) - scaled(narrowed(speed).into(), self.mass, SHARE_BITS);
        self.impulse = new.min(limit).max(-limit) as i32;
        self.impulse - old
    }
}

/// What a sweep over the constraints is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pass {
    /// Velocities that also open overlaps, to move by.
    Push,
    /// Velocities without that, to keep.
    Relax,
    /// The end of an impact that the substeps began, and then its rebound.
    Stop,
    Bounce,
}

/// Scratch room for one manifold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Constraint {
    pub(super) bodies: [u16; 2],
    /// Out of the second.
    pub(super) normal: Normal,
    pub(super) shares: [i32; 2],
    pub(super) points: [Row; 2],
    /// At the start, with 20 fraction bits.
    pub(super) gaps: [i32; 2],
    /// After the last substep.
    pub(super) open: [i32; 2],
    /// The block's inverse, and what joins its two rows.
    pub(super) inverse: [i32; 3],
    pub(super) joining: i32,
    pub(super) tangent: Row,
    pub(super) rolling: Row,
    /// The most of those two for each unit of normal impulse, with 16 fraction bits.
    pub(super) friction: i32,
    pub(super) resistance: i32,
    /// The most tangent impulse.
    pub(super) most: i32,
    /// The most that leaks. Under a greater load it sinks no further.
    pub(super) leak: i32,
    /// With 20 fraction bits.
    pub(super) skin: i32,
    /// What this tick's forces may add to a bounce. If it `knocks`, the larger push, in raw units.
    pub(super) pull: i32,
    /// The speed at which each point is to leave, if it is struck.
    pub(super) rebounds: [i32; 2],
    pub(super) features: [u16; 2],
    pub(super) is_double: bool,
    /// Whether either body has a joint.
    pub(super) is_jointed: bool,
    pub(super) knocks: bool,
    pub(super) has_knocked: bool,
    /// Each point's impulses in the substeps so far, and the share of those that a bounce may give back.
    pub(super) borne: [i32; 2],
    pub(super) bounce: Share,
    /// Whether it touches or bore a load, at the start. If not, whether it is within the skin.
    pub(super) lasts: bool,
    pub(super) is_near: bool,
    /// Whether its disc runs along the inside of a circle in this tick.
    pub(super) is_curved: bool,
    // For its event.
    pub(super) surface: Surface,
    pub(super) point: Vec2,
    pub(super) velocity: Vec2,
}

impl Constraint {
    /// Unused, and all zero.
    pub(crate) const EMPTY: Self = Self {
        bodies: [0; 2],
        normal: Normal::NONE,
        shares: [0; 2],
        points: [Row::EMPTY; 2],
        gaps: [0; 2],
        open: [0; 2],
        inverse: [0; 3],
        joining: 0,
        tangent: Row::EMPTY,
        rolling: Row::EMPTY,
        friction: 0,
        resistance: 0,
        most: 0,
        leak: 0,
        skin: 0,
        pull: 0,
        rebounds: [0; 2],
        features: [0; 2],
        is_double: false,
        is_jointed: false,
        knocks: false,
        has_knocked: false,
        borne: [0; 2],
        bounce: Share::ZERO,
        lasts: false,
        is_near: false,
        is_curved: false,
        surface: Surface::Terrain,
        point: Vec2::ZERO,
        velocity: Vec2::ZERO,
    };

    /// Sets its rows from a patch between two bodies, whose centres are given.
    #[inline]
    pub(super) fn fit(&mut self, patch: &Patch, [own, other]: [&Mover; 2], centers: [Vec2; 2]) {
        let (normal, shares) = (patch.normal, own.shares(other));
        // From each centre to its own surface.
        let arms = |point: &Point| {
            [point.at.plus(normal.times(point.gap)).plus(-centers[0]), point.at.plus(-centers[1])]
        };
        let row = |point: &Point| Row::at(shares, [own, other], arms(point), -normal.tangent());
        let (first, second) = (patch.first, patch.second.unwrap_or(patch.first));
        (self.normal, self.shares, self.is_double) = (normal, shares, patch.second.is_some());
        self.points = [row(&first), if self.is_double { row(&second) } else { Row::EMPTY }];
        self.gaps = [first.gap, second.gap].map(|gap| gap.clamp(-1 << 25, 1 << 25) << FINE_BITS);
        self.open = self.gaps.map(|gap| i64::from(gap).clamp(-DEEPEST, WIDEST) as i32);
        self.features = [first.feature, second.feature];
        let nearest = match first.gap - second.gap {
            ..-1024 => first,
            1025.. => second,
            _ => Point {
                at: first.at + (second.at - first.at) * Share::HALF,
                gap: (first.gap + second.gap) / 2,
                ..first
            },
        };
        (self.tangent, self.point) =
            (Row::at(shares, [own, other], arms(&nearest), normal), nearest.at);
        let mut mass = self.points[0].mass >> (SHARE_BITS - INVERSE_BITS);
        if self.is_double {
            self.invert();
            mass = (self.inverse[0] + self.inverse[2]) / 2 + self.inverse[1];
        }
        self.skin = own.skin.min(other.skin) << FINE_BITS;
        self.leak = scaled((self.knee() + self.knee() / 16).into(), mass, INVERSE_BITS) as i32;
    }

    /// The bias at a depth of a quarter of the skin.
    #[inline(always)]
    fn knee(&self) -> i32 {
        (self.skin * BIAS) >> 10
    }

    /// The speed at which an overlap opens. Where the leak no longer grows with the load, nor may this: it would
    /// feed the swing of what is heavy. An overlap of more than the skin comes from no load.
    #[inline(always)]
    fn bias(&self, depth: i32) -> i32 {
        let loaded = ((depth * BIAS) >> 8).min(self.knee() + ((depth - (self.skin >> 2)) >> 4));
        loaded.max((depth - self.skin) >> 2).min(PARTING_SPEED)
    }

    fn invert(&mut self) {
        let (first, second) = (self.points[0].levers, self.points[1].levers);
        let entry = |one, other| (1 << LEVER_BITS) + coupling(self.shares, one, other);
        let (mut a, joining, mut d) =
            (entry(first, first), entry(first, second), entry(second, second));
        // Rows that are nearly the same are held apart. That slows them, and leads to the same end.
        if (a * d - joining * joining) >> LEVER_BITS < (a * d) >> (LEVER_BITS + 6) {
            (a, d) = (a + (a >> 7), d + (d >> 7));
        }
        let scale = wide::div_trunc(1 << 52, ((a * d - joining * joining) >> LEVER_BITS).max(1));
        self.inverse =
            [d, -joining, a].map(|part| round_off(part * scale, 52 - INVERSE_BITS) as i32);
        self.joining = joining as i32;
    }

    /// Takes over the impulses that its points had in the last tick.
    #[inline]
    pub(super) fn inherit(&mut self, olds: &mut [Impulses]) {
        let points =
            self.points.iter_mut().zip(self.features).take(1 + usize::from(self.is_double));
        for (row, feature) in points {
            for old in olds.iter_mut().filter(|old| old.other == self.bodies[1]) {
                let mut own = old.features.iter().zip(&mut old.normal);
                if let Some((_, impulse)) =
                    own.find(|(its, impulse)| **its == feature && **impulse > 0)
                {
                    row.impulse = bounded(core::mem::take(impulse).into());
                    for (row, old) in [
                        (&mut self.tangent, &mut old.tangent),
                        (&mut self.rolling, &mut old.rolling),
                    ] {
                        row.impulse =
                            bounded(i64::from(row.impulse) + i64::from(core::mem::take(old)));
                    }
                    break;
                }
            }
        }
    }

    pub(super) fn impulses(&self) -> Impulses {
        Impulses {
            body: self.bodies[0],
            other: self.bodies[1],
            features: self.features,
            normal: self.points.map(|row| row.impulse),
            tangent: self.tangent.impulse,
            rolling: self.rolling.impulse,
        }
    }

    /// Its normal impulses together.
    #[inline(always)]
    pub(super) fn load(&self) -> i32 {
        self.points[0].impulse + self.points[1].impulse
    }

    /// Gives both bodies a linear impulse, with 14 more fraction bits, and each a moment.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn apply<const WIDE: bool>(
        &self,
        [a, b]: &mut [Twist; 2],
        [x, y]: [i64; 2],
        [first, second]: [i64; 2],
    ) {
        let (x, y) = (round_off(x, 14) as i32, round_off(y, 14) as i32);
        let part = |whole: i64, share: i32| round_off(whole.wrapping_mul(share.into()), SHARE_BITS);
        let own = [part(x.into(), self.shares[0]), part(y.into(), self.shares[0])];
        a.add([own[0], own[1], part(round_off(first, LEVER_BITS), self.shares[0])]);
        if WIDE || self.shares[1] != 0 {
            let rim = part(round_off(second, LEVER_BITS), self.shares[1]);
            // The other takes what is left, so that the relative velocity is exact.
            b.add([own[0] - i64::from(x), own[1] - i64::from(y), -rim]);
        }
    }

    #[inline(always)]
    pub(super) fn warm_start<const WIDE: bool>(&self, twists: &mut [Twist; 2]) {
        let (load, slide) = (self.load(), self.tangent.impulse);
        if !WIDE && load | slide | self.rolling.impulse == 0 {
            return;
        }
        let [load, slide] = [i64::from(load), i64::from(slide)];
        let (x, y) = (i64::from(self.normal.x), i64::from(self.normal.y));
        let each = |row: &Row| row.moments(row.impulse);
        let moments = sum(
            sum(each(&self.points[0]), each(&self.points[1])),
            sum(each(&self.tangent), each(&self.rolling)),
        );
        self.apply::<WIDE>(twists, [load * x - slide * y, load * y + slide * x], moments);
    }

    /// The impulses that leave neither point with a speed below zero, given what they have now.
    #[inline(always)]
    fn wanted<const WIDE: bool>(&self, [e1, e2]: [i64; 2]) -> [i64; 2] {
        let [first, second] = self.points;
        let (old1, old2) = (i64::from(first.impulse), i64::from(second.impulse));
        let alone = |row: Row, speed: i64, other: i64| {
            let speed = narrowed(speed - scaled(other, self.joining, LEVER_BITS));
            (i64::from(row.impulse) - scaled(speed.into(), row.mass, SHARE_BITS)).max(0)
        };
        let [a, b, d] = self.inverse;
        let both = [
            old1 - round_off(i64::from(a) * e1 + i64::from(b) * e2, INVERSE_BITS),
            old2 - round_off(i64::from(b) * e1 + i64::from(d) * e2, INVERSE_BITS),
        ];
        let is_block = self.is_double & (both[0] | both[1] >= 0);
        if !WIDE && is_block {
            return both;
        }
        // Of two that could each act alone, the one that the block wants more. An empty row wants nothing.
        let [one, other] = [alone(first, e1, old2), alone(second, e2, old1)];
        let is_first = (other == 0) | ((one > 0) & (both[0] > both[1]));
        [
            select(is_block, both[0], select(is_first, one, 0)),
            select(is_block, both[1], select(is_first, 0, other)),
        ]
    }

    /// Sets its gaps from how far its bodies have moved.
    #[inline(always)]
    pub(super) fn follow(&mut self, [own, other]: [Twist; 2]) {
        let shift = own.against(other, self.normal);
        let gap = |row: &Row, gap: i32| {
            (i64::from(gap) + shift + own.turning(other, row.levers)).clamp(-DEEPEST, WIDEST) as i32
        };
        self.open = [gap(&self.points[0], self.gaps[0]), gap(&self.points[1], self.gaps[1])];
    }

    /// By how much a point is faster than it must be, given the speed of the centres.
    #[inline(always)]
    fn slack<const AT: usize>(&self, [a, b]: &[Twist; 2], speed: i64, pass: Pass) -> i64 {
        let (gap, rebound) = (pick::<AT, _>(self.open), pick::<AT, _>(self.rebounds));
        let row = pick::<AT, _>(self.points);
        let bias = match pass {
            Pass::Bounce if rebound > 0 => -rebound,
            Pass::Stop if rebound > 0 => 0,
            Pass::Push => select(gap > 0, gap << SUBSTEP_BITS, -self.bias(-gap.min(0))),
            // What has not touched yet keeps its speed, to bounce with.
            Pass::Relax => {
                select((gap > 0) & (row.impulse == 0), i32::MAX, gap.max(0) << SUBSTEP_BITS)
            }
            _ => gap.max(0) << SUBSTEP_BITS,
        };
        narrowed(speed + a.turning(*b, row.levers) + i64::from(bias)).into()
    }

    /// What a point gets of the impulse that it wants.
    #[inline(always)]
    fn granted<const AT: usize>(&self, wanted: i64, pass: Pass) -> i32 {
        let wanted = wanted.min(2 * MAX_IMPULSE) as i32;
        let is_soft = pass == Pass::Push && pick::<AT, _>(self.open) <= 0;
        let new = wanted - select(is_soft, (wanted >> LEAK_BITS).min(self.leak), 0);
        // Newton's law alone makes energy where impacts meet, and Poisson's bounds it.
        let most = match pass {
            Pass::Bounce => self.bounce.of_round(pick::<AT, _>(self.borne)) + self.pull,
            _ => i32::MAX,
        };
        new.min(most).min(MAX_IMPULSE as i32)
    }

    /// Corrects its normal impulses, so that each point closes by no more than its gap.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(super) fn press<const WIDE: bool>(&mut self, twists: &mut [Twist; 2], pass: Pass) {
        let speed = twists[0].against(twists[1], self.normal);
        let first = self.slack::<0>(twists, speed, pass);
        let second = if WIDE || self.is_double { self.slack::<1>(twists, speed, pass) } else { 0 };
        if !WIDE && self.load() == 0 && first | second >= 0 {
            return;
        }
        let wanted = self.wanted::<WIDE>([first, second]);
        let new = [self.granted::<0>(wanted[0], pass), self.granted::<1>(wanted[1], pass)];
        let [one, other] = &mut self.points;
        let changes = [new[0] - one.impulse, new[1] - other.impulse];
        [one.impulse, other.impulse] = new;
        let moments = sum(one.moments(changes[0]), other.moments(changes[1]));
        self.apply::<WIDE>(twists, along(self.normal, changes[0] + changes[1]), moments);
    }

    /// Ends a substep.
    #[inline(always)]
    pub(super) fn tally(&mut self) {
        let add = |borne: i32, row: Row| (borne + row.impulse).min(MAX_IMPULSE as i32);
        self.borne = [add(self.borne[0], self.points[0]), add(self.borne[1], self.points[1])];
    }

    /// Corrects its friction and its resistance to rolling.
    #[inline(always)]
    pub(super) fn rub<const WIDE: bool>(&mut self, twists: &mut [Twist; 2]) {
        let (load, tangent) = (self.load(), self.normal.tangent());
        if !WIDE && load == 0 && self.tangent.impulse | self.rolling.impulse == 0 {
            return;
        }
        let limit = |coefficient: i32| {
            ((i64::from(load) * i64::from(coefficient)) >> 16).min(self.most.into()) as i32
        };
        let (most_slide, most_roll) = (limit(self.friction), limit(self.resistance));
        if self.resistance > 0 {
            let spin = twists[0].turning(twists[1], self.rolling.levers);
            let change = self.rolling.resist(spin, most_roll);
            self.apply::<WIDE>(twists, [0; 2], self.rolling.moments(change));
        }
        let slip = twists[0].against(twists[1], tangent)
            + twists[0].turning(twists[1], self.tangent.levers);
        let change = self.tangent.resist(slip, most_slide);
        self.apply::<WIDE>(twists, along(tangent, change), self.tangent.moments(change));
    }
}
