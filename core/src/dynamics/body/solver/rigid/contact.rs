//! One manifold as a constraint.

use super::mover::{FINE_BITS, LEVER_BITS, Mover, SHARE_BITS, YIELD_BITS, bounded, scaled};
use super::rows::{DEEPEST, INVERSE_BITS, Row, Rows, WIDEST};
use crate::dynamics::body::rotor::Impulses;
#[cfg(feature = "std")]
use crate::dynamics::body::solver::seating::Seat;
use crate::geometry::manifold::UNIT_BITS;
use crate::geometry::polygon::{Patch, Point};
use crate::handle::Surface;
use crate::math::word::dot;
use crate::math::{Normal, Scalar, Share, Vec2, round_off, wide};

/// A contact's lever is at most this.
pub(super) const LONGEST_LEVER: i64 = 8;

/// Scratch room for one manifold. Fields that are used together lie together.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Constraint {
    // For its event.
    pub(super) surface: Surface,
    pub(super) point: Vec2,
    pub(super) velocity: Vec2,
    pub(super) features: [u16; 2],
    /// What this tick's forces may add to a bounce.
    pub(super) pull: i32,
    /// The larger of its bodies' changes of velocity by forces. A slower knock does not bounce.
    pub(super) push: Scalar,
    /// The speed at which each point is to leave, if it is struck.
    pub(super) rebounds: [i32; 2],
    /// The share of what it has borne that a bounce may give back.
    pub(super) bounce: Share,
    pub(super) bodies: [u16; 2],
    /// Out of the second.
    pub(super) normal: Normal,
    /// The next in the substeps' order.
    pub(super) after: u32,
    #[cfg(feature = "std")]
    pub(super) seat: Seat,
    pub(super) knocks: bool,
    pub(super) has_knocked: bool,
    /// Whether it touches or bore a load, at the start. If not, whether it is within the skin.
    pub(super) lasts: bool,
    pub(super) is_near: bool,
    /// Whether its disc runs along the inside of a circle in this tick.
    pub(super) is_curved: bool,
    pub(super) rows: Rows,
}

impl Constraint {
    /// Unused, and all zero.
    pub(crate) const EMPTY: Self = Self {
        bodies: [0; 2],
        normal: Normal::NONE,
        rows: Rows::filled(0),
        after: 0,
        #[cfg(feature = "std")]
        seat: Seat::EMPTY,
        pull: 0,
        push: Scalar::ZERO,
        rebounds: [0; 2],
        features: [0; 2],
        knocks: false,
        has_knocked: false,
        bounce: Share::ZERO,
        lasts: false,
        is_near: false,
        is_curved: false,
        surface: Surface::Terrain,
        point: Vec2::ZERO,
        velocity: Vec2::ZERO,
    };

    #[inline]
    pub(super) fn face(&mut self, normal: Normal) {
        let part = |part: i16| i32::from(part) << (LEVER_BITS - UNIT_BITS);
        (self.normal, self.rows.normal) = (normal, [part(normal.x), part(normal.y)]);
    }

    /// One or two.
    #[inline]
    pub(super) fn points(&self) -> usize {
        1 + usize::from(self.rows.inverse[0] != 0)
    }

    #[inline]
    pub(super) fn load(&self) -> i32 {
        self.rows.load()
    }

    /// Sets its rows from a patch between two bodies, whose centres are given.
    #[inline]
    pub(super) fn fit(&mut self, patch: &Patch, [own, other]: [&Mover; 2], centers: [Vec2; 2]) {
        let (normal, share) = (patch.normal, own.share(other));
        self.face(normal);
        // At the ends of two arms, whose levers are their parts along `across`. The first is longer by `gap`.
        #[cfg_attr(small_cpu, inline(never))]
        #[cfg_attr(not(small_cpu), inline(always))]
        fn row(share: i32, ends: &[(&Mover, Vec2); 2], at: Vec2, across: Normal, gap: i32) -> Row {
            let [first, second] = [across.of(at.plus(-ends[0].1)), across.of(at.plus(-ends[1].1))];
            let own = ends[0].0.lever(first + gap, LONGEST_LEVER);
            Row::new(share, [own, ends[1].0.lever(second, LONGEST_LEVER)]).with_mass()
        }
        let (ends, rows) = ([(own, centers[0]), (other, centers[1])], &mut self.rows);
        let (first, second) = (patch.first, patch.second.unwrap_or(patch.first));
        (rows.share, rows.points[0]) = (share, row(share, &ends, first.at, -normal.tangent(), 0));
        rows.gaps = [first.gap, second.gap].map(|gap| gap.clamp(-1 << 25, 1 << 25) << FINE_BITS);
        rows.open = rows.gaps.map(|gap| gap.clamp(-DEEPEST, WIDEST));
        self.features = [first.feature, second.feature];
        let nearest = match first.gap - second.gap {
            ..-1024 => first,
            1025.. => second,
            _ => Point {
                at: first.at.plus(second.at.plus(-first.at) * Share::HALF),
                gap: (first.gap + second.gap) / 2,
                ..first
            },
        };
        (rows.tangent, self.point) =
            (row(share, &ends, nearest.at, normal, nearest.gap), nearest.at);
        let mut mass = rows.points[0].mass >> (SHARE_BITS - INVERSE_BITS);
        if patch.second.is_some() {
            rows.points[1] = row(share, &ends, second.at, -normal.tangent(), 0);
            rows.invert();
            mass = (rows.inverse[0] + rows.inverse[2]) / 2 + rows.inverse[1];
        }
        rows.skin = own.skin.min(other.skin) << FINE_BITS;
        rows.leak = scaled((rows.knee() + rows.knee() / 16).into(), mass, INVERSE_BITS) as i32;
    }

    /// Takes over the impulses that its points had in the last tick.
    #[inline]
    pub(super) fn inherit(&mut self, olds: &mut [Impulses]) {
        let (count, Rows { points, tangent, rolling, .. }) = (self.points(), &mut self.rows);
        for old in olds.iter_mut().filter(|old| old.other == self.bodies[1]) {
            for (row, feature) in points.iter_mut().zip(self.features).take(count) {
                let at = usize::from(old.features[0] != feature || old.normal[0] <= 0);
                if let (Some(&its), Some(impulse @ 1..)) =
                    (old.features.get(at), old.normal.get_mut(at))
                    && its == feature
                    && row.impulse == 0
                {
                    row.impulse = bounded(core::mem::take(impulse).into());
                    let add = |row: &Row, old: &mut i32| {
                        bounded(i64::from(row.impulse) + i64::from(core::mem::take(old)))
                    };
                    tangent.impulse = add(tangent, &mut old.tangent);
                    rolling.impulse = add(rolling, &mut old.rolling);
                }
            }
        }
    }

    pub(super) fn impulses(&self) -> Impulses {
        Impulses {
            body: self.bodies[0],
            other: self.bodies[1],
            features: self.features,
            normal: self.rows.points.map(|row| row.impulse),
            tangent: self.rows.tangent.impulse,
            rolling: self.rows.rolling.impulse,
        }
    }
}

impl Rows {
    #[inline]
    fn invert(&mut self) {
        let [first, second] = &self.points;
        let (mut a, mut d) =
            ((1 << LEVER_BITS) + first.compliance(), (1 << LEVER_BITS) + second.compliance());
        // The same from either point, so that a mirror image rounds alike.
        let both = dot(first.yields, second.levers) + dot(second.yields, first.levers);
        let joining = (1 << LEVER_BITS) + round_off(both, YIELD_BITS + 1);
        // Rows that are nearly the same are held apart. That slows them, and leads to the same end.
        if (a * d - joining * joining) >> LEVER_BITS < (a * d) >> (LEVER_BITS + 6) {
            (a, d) = (a + (a >> 7), d + (d >> 7));
        }
        let scale = wide::div_trunc(1 << 52, ((a * d - joining * joining) >> LEVER_BITS).max(1));
        self.inverse =
            [d, -joining, a].map(|part| round_off(part * scale, 52 - INVERSE_BITS) as i32);
        self.joining = joining as i32;
    }
}
