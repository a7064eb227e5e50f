//! One manifold as a constraint, and its impulses.
//!
//! Its two points are solved as a block, so neither end is favoured and a flat landing stays flat. They
//! lie on one line, so they share one row of friction.

use super::mover::{
    FINE_BITS, LEVER_BITS, MAX_IMPULSE, Mover, SHARE_BITS, SUBSTEP_BITS, Twist, bounded, scaled,
};
use crate::dynamics::body::rotor::Impulses;
use crate::geometry::polygon::{Patch, Point};
use crate::handle::Surface;
use crate::math::{Normal, Share, Vec2, round_off, wide};

/// An overlap opens at this share of its depth in a tick, with 8 fraction bits. With any more than the
/// leak allows, 1, a tall pile would swing ever wider.
const BIAS: i64 = 160;

/// But no faster than this, 2 px a tick.
const PARTING_SPEED: i64 = 2 << (16 + FINE_BITS);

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

    /// Corrects its impulse for a speed, within a limit either way. Returns the change.
    #[inline(always)]
    fn resist(&mut self, speed: i64, limit: i64) -> i64 {
        let old = i64::from(self.impulse);
        let new = (old - scaled(speed, self.mass, SHARE_BITS)).min(limit).max(-limit);
        self.impulse = new as i32;
        new - old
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
    /// What this tick's forces may add to a bounce.
    pub(super) pull: i32,
    /// The speed at which each point is to leave, if it is struck.
    pub(super) rebounds: [i32; 2],
    pub(super) features: [u16; 2],
    pub(super) is_double: bool,
    /// Each point's impulses in the substeps so far, and the share of those that a bounce may give back.
    pub(super) borne: [i32; 2],
    pub(super) bounce: Share,
    /// Whether it touches or bore a load, at the start.
    pub(super) lasts: bool,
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
        borne: [0; 2],
        bounce: Share::ZERO,
        lasts: false,
        is_curved: false,
        surface: Surface::Terrain,
        point: Vec2::ZERO,
        velocity: Vec2::ZERO,
    };

    /// Sets its rows from a patch between two bodies, whose centres are given.
    #[inline]
    pub(super) fn fit(&mut self, patch: &Patch, [own, other]: [&Mover; 2], centers: [Vec2; 2]) {
        let (normal, shares) = (patch.normal, own.shares(other));
        let levers = |across: Normal, point: &Point| {
            let near = point.at + normal.times(point.gap);
            [
                own.lever(across.of(near - centers[0]), LONGEST_LEVER),
                other.lever(across.of(point.at - centers[1]), LONGEST_LEVER),
            ]
        };
        let row = |point: &Point| Row::new(shares, levers(-normal.tangent(), point), 0);
        let (first, second) = (patch.first, patch.second.unwrap_or(patch.first));
        (self.normal, self.shares, self.is_double) = (normal, shares, patch.second.is_some());
        self.points = [row(&first), if self.is_double { row(&second) } else { Row::EMPTY }];
        self.gaps = [first.gap, second.gap].map(|gap| gap.clamp(-1 << 25, 1 << 25) << FINE_BITS);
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
        (self.tangent, self.point) = (Row::new(shares, levers(normal, &nearest), 0), nearest.at);
        let mut mass = self.points[0].mass >> (SHARE_BITS - INVERSE_BITS);
        if self.is_double {
            self.invert();
            mass = (self.inverse[0] + self.inverse[2]) / 2 + self.inverse[1];
        }
        self.skin = own.skin.min(other.skin) << FINE_BITS;
        self.leak = scaled(self.knee() + self.knee() / 16, mass, INVERSE_BITS) as i32;
    }

    /// The bias at a depth of a quarter of the skin.
    #[inline(always)]
    fn knee(&self) -> i64 {
        (i64::from(self.skin) * BIAS) >> 10
    }

    /// The speed at which an overlap opens. Where the leak no longer grows with the load, nor may this: it would
    /// feed the swing of what is heavy. An overlap of more than the skin comes from no load.
    #[inline(always)]
    fn bias(&self, depth: i64) -> i64 {
        let loaded =
            ((depth * BIAS) >> 8).min(self.knee() + ((depth - i64::from(self.skin / 4)) >> 4));
        loaded.max((depth - i64::from(self.skin)) >> 2).min(PARTING_SPEED)
    }

    fn invert(&mut self) {
        let [first, second] = self.points.map(|row| row.levers);
        let [mut a, joining, mut d] = [(first, first), (first, second), (second, second)]
            .map(|(one, other)| (1 << LEVER_BITS) + coupling(self.shares, one, other));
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
    pub(super) fn load(&self) -> i64 {
        i64::from(self.points[0].impulse) + i64::from(self.points[1].impulse)
    }

    /// Gives both bodies a linear impulse, with 14 more fraction bits, and each a moment.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn apply(&self, [a, b]: &mut [Twist; 2], linear: [i64; 2], moments: [i64; 2]) {
        let [x, y] = linear.map(|part| round_off(part, 14));
        let own = [x, y, round_off(moments[0], LEVER_BITS)]
            .map(|it| round_off(it.wrapping_mul(self.shares[0].into()), SHARE_BITS));
        a.add(own);
        if self.shares[1] != 0 {
            let moment = round_off(moments[1], LEVER_BITS).wrapping_mul(self.shares[1].into());
            // The other takes what is left, so that the relative velocity is exact.
            b.add([own[0] - x, own[1] - y, -round_off(moment, SHARE_BITS)]);
        }
    }

    #[inline(always)]
    fn moments(&self, [first, second]: [i64; 2]) -> [i64; 2] {
        let [one, other] = self.points.map(|row| row.levers.map(i64::from));
        [first * one[0] + second * other[0], first * one[1] + second * other[1]]
    }

    #[inline(always)]
    pub(super) fn warm_start(&self, twists: &mut [Twist; 2]) {
        let (load, slide) = (self.load(), i64::from(self.tangent.impulse));
        if load | slide == 0 {
            return;
        }
        let [x, y] = [self.normal.x, self.normal.y].map(i64::from);
        let mut moments = self.moments(self.points.map(|row| row.impulse.into()));
        for (moment, (tangent, rolling)) in
            moments.iter_mut().zip(self.tangent.levers.into_iter().zip(self.rolling.levers))
        {
            *moment +=
                slide * i64::from(tangent) + i64::from(self.rolling.impulse) * i64::from(rolling);
        }
        self.apply(twists, [load * x - slide * y, load * y + slide * x], moments);
    }

    /// The impulses that leave neither point with a speed below zero, given what they have now.
    #[inline(always)]
    fn wanted(&self, [e1, e2]: [i64; 2]) -> [i64; 2] {
        let [first, second] = self.points;
        let (old1, old2) = (i64::from(first.impulse), i64::from(second.impulse));
        if !self.is_double {
            return [(old1 - scaled(e1, first.mass, SHARE_BITS)).max(0), 0];
        }
        let [a, b, d] = self.inverse.map(i64::from);
        let both = [
            old1 - round_off(a * e1 + b * e2, INVERSE_BITS),
            old2 - round_off(b * e1 + d * e2, INVERSE_BITS),
        ];
        if both[0] | both[1] >= 0 {
            return both;
        }
        let alone = |row: Row, speed: i64, other: i64| {
            let speed = bounded(speed - scaled(other, self.joining, LEVER_BITS));
            (i64::from(row.impulse) - scaled(speed.into(), row.mass, SHARE_BITS)).max(0)
        };
        // Of two that could each act alone, the one that the block wants more.
        match [alone(first, e1, old2), alone(second, e2, old1)] {
            [one, other] if other == 0 || (one > 0 && both[0] > both[1]) => [one, 0],
            [_, other] => [0, other],
        }
    }

    /// Corrects its normal impulses, so that each point closes by no more than its gap.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(super) fn press(&mut self, twists: &mut [Twist; 2], [own, other]: [Twist; 2], pass: Pass) {
        let (speed, shift) =
            (twists[0].against(twists[1], self.normal), own.against(other, self.normal));
        let error = |row: &Row, gap: i32, rebound: i32| {
            let gap = i64::from(gap) + shift + own.turning(other, row.levers);
            let bias = match pass {
                Pass::Bounce if rebound > 0 => -i64::from(rebound),
                Pass::Stop if rebound > 0 => 0,
                _ if gap > 0 => (gap << SUBSTEP_BITS).min(4 * MAX_IMPULSE),
                Pass::Push => -self.bias(-gap),
                _ => 0,
            };
            (
                (speed + twists[0].turning(twists[1], row.levers) + bias).clamp(-1 << 31, 1 << 31),
                gap <= 0,
            )
        };
        let first = error(&self.points[0], self.gaps[0], self.rebounds[0]);
        let second = if self.is_double {
            error(&self.points[1], self.gaps[1], self.rebounds[1])
        } else {
            (0, false)
        };
        if self.load() == 0 && first.0 | second.0 >= 0 {
            return;
        }
        let wanted = self.wanted([first.0, second.0]);
        let mut changes = [0; 2];
        let wishes = wanted.into_iter().zip([first.1, second.1]).zip(self.borne);
        for ((row, change), ((wanted, is_soft), borne)) in
            self.points.iter_mut().zip(&mut changes).zip(wishes)
        {
            let leak = if is_soft && pass == Pass::Push {
                (wanted >> LEAK_BITS).min(self.leak.into())
            } else {
                0
            };
            // Newton's law alone makes energy where impacts meet, and Poisson's bounds it.
            let most = if pass == Pass::Bounce {
                i64::from(self.bounce.of_round(borne)) + i64::from(self.pull)
            } else {
                MAX_IMPULSE
            };
            let new = (wanted - leak).min(most).min(MAX_IMPULSE);
            (*change, row.impulse) = (new - i64::from(row.impulse), new as i32);
        }
        let sum = changes[0] + changes[1];
        self.apply(
            twists,
            [self.normal.x, self.normal.y].map(|part| sum * i64::from(part)),
            self.moments(changes),
        );
    }

    /// Ends a substep.
    #[inline(always)]
    pub(super) fn tally(&mut self) {
        for (borne, row) in self.borne.iter_mut().zip(self.points) {
            *borne = (*borne + row.impulse).min(MAX_IMPULSE as i32);
        }
    }

    /// Corrects its friction and its resistance to rolling.
    #[inline(always)]
    pub(super) fn rub(&mut self, twists: &mut [Twist; 2]) {
        let (load, tangent) = (self.load(), self.normal.tangent());
        if load == 0 && self.tangent.impulse | self.rolling.impulse == 0 {
            return;
        }
        let limit =
            |coefficient: i32| ((load * i64::from(coefficient)) >> 16).min(self.most.into());
        let (most_slide, most_roll) = (limit(self.friction), limit(self.resistance));
        if self.resistance > 0 {
            let change = self.rolling.resist(
                bounded(twists[0].turning(twists[1], self.rolling.levers)).into(),
                most_roll,
            );
            self.apply(twists, [0; 2], self.rolling.levers.map(|lever| change * i64::from(lever)));
        }
        let slip = twists[0].against(twists[1], tangent)
            + twists[0].turning(twists[1], self.tangent.levers);
        let change = self.tangent.resist(slip.clamp(-1 << 31, 1 << 31), most_slide);
        let linear = [tangent.x, tangent.y].map(|part| change * i64::from(part));
        self.apply(twists, linear, self.tangent.levers.map(|lever| change * i64::from(lever)));
    }
}
