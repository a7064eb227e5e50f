//! The places where one body nearly touches others, of which the nearest may become contacts.

use crate::geometry::manifold::{Manifold, UNIT_BITS, unit_normal};
use crate::geometry::{Rounded, SLOP};
use crate::handle::Surface;
use crate::math::{Normal, Scalar, Vec2, list, wide};

/// A contact that bears a load closes only to this many raw units, 1/16 px, and sleeps within thrice that.
pub(super) const PLAY: i32 = 1 << 12;

/// The most that one body has. They are on the stack, of which a chip has little.
pub(super) const MOST: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    /// The index of a body, or `FIXED`.
    pub(super) other: u16,
    pub(super) surface: Surface,
    pub(super) normal: Normal,
    pub(super) gap: i32,
    pub(super) point: Vec2,
    /// Whether both are flat sides that meet exactly. All else keeps a margin for rounding.
    pub(super) flush: bool,
    corner: bool,
    /// Whether the other is not round.
    edged: bool,
}

impl Candidate {
    /// `own` is the body's part. The point on something round is found only if it is `reported`.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(super) fn new(
        (other, surface): (u16, Surface),
        own: &Rounded,
        found: Manifold,
        reported: bool,
    ) -> Self {
        let Manifold { normal, gap, corner, part } = found;
        let edged = part.radius == Scalar::ZERO;
        let point = if edged || reported { found.point(own) } else { Vec2::ZERO };
        let flush = match surface {
            Surface::Terrain => own.radius == Scalar::ZERO && normal.is_axis(),
            surface => surface == Surface::Edge,
        };
        Self { other, surface, normal, gap, point, flush, corner, edged }
    }

    /// A mirrored scene gets the same order, but for the last part.
    fn key(&self) -> (u16, i16, i16, i16) {
        (self.other, self.normal.y, self.normal.x.abs(), self.normal.x)
    }
}

/// A body's nearest candidates, in an order that does not depend on that of the offers.
pub(super) struct Candidates {
    pub(super) list: heapless::Vec<Candidate, MOST>,
    /// -1 if the body moves to the left, or else 1. It orders two that mirror each other.
    hand: i16,
    /// How far a point can seem to be off a surface through the rounding of a normal, in raw units.
    rounding: i32,
}

impl Candidates {
    pub(super) const EMPTY: Self = Self { list: heapless::Vec::new(), hand: 1, rounding: 0 };

    /// Empties it for a body of this velocity and half size.
    pub(super) fn reset(&mut self, velocity: Vec2, half: Vec2) {
        self.list.clear();
        self.hand = if velocity.x < Scalar::ZERO { -1 } else { 1 };
        self.rounding = SLOP + (half.max_abs().raw() >> 12);
    }

    /// As [`offer`](Self::offer), for the only one with its other.
    #[inline(always)]
    pub(super) fn offer_only(&mut self, new: Candidate) {
        let at = self.list.iter().filter(|it| it.other < new.other).count();
        if self.list.is_full() || self.list.get(at).is_some_and(|it| it.other == new.other) {
            return self.offer(new);
        }
        _ = self.list.push(new);
        if let Some(rest @ [_, _, ..]) = self.list.get_mut(at..) {
            rest.copy_within(..rest.len() - 1, 1);
            rest.first_mut().into_iter().for_each(|first| *first = new);
        }
    }

    /// Of two with the same other and normal, the nearer stays.
    pub(super) fn offer(&mut self, new: Candidate) {
        let rank = |it: &Candidate| (it.gap, it.key());
        let rival = match self.list.iter().position(|it| it.key() == new.key()) {
            None if self.list.is_full() => {
                self.list.iter().enumerate().max_by_key(|(_, it)| rank(it)).map(|(at, _)| at)
            }
            same => same,
        };
        if let Some(at) = rival {
            if self.list.get(at).is_none_or(|it| rank(it) <= rank(&new)) {
                return;
            }
            list::remove(&mut self.list, at);
        }
        let order = |it: &Candidate| {
            (it.other, it.normal.y, it.normal.x.abs(), it.gap, it.normal.x * self.hand)
        };
        let at = self.list.iter().take_while(|it| order(it) < order(&new)).count();
        list::insert(&mut self.list, at, new);
    }

    /// Where a corner and another part of one body make a narrow notch, adds the contact that they imply together. By
    /// themselves they mostly push against each other, and would take many ticks to learn a heavy load.
    #[inline(never)]
    pub(super) fn bridge_notch(&mut self, other: u16, skin: i32) -> Option<()> {
        let touching = || self.list.iter().filter(|it| it.other == other && it.gap <= skin);
        let first = *touching().find(|it| it.corner)?;
        let faces = |it: &&Candidate| first.normal.across(it.normal.as_vector()) < 0;
        let second = touching().find(faces).filter(|it| it.normal != -first.normal)?;
        let (normal, length) =
            unit_normal(first.normal.as_vector().plus(second.normal.as_vector()));
        let gap = wide::div_trunc(i64::from(first.gap + second.gap) << UNIT_BITS, length.into());
        // Between two that are nearly opposite, a slight overlap would count as a deep one.
        let gap = gap.max((-skin).into()).min(1 << 20) as i32;
        self.offer(Candidate { normal, gap, edged: false, ..first });
        Some(())
    }

    /// Where one body is in the way from both sides, an overlap cannot open, and the impulses would grow without
    /// end. So a slight one is left, and from a deeper one the body is pushed out of the notch, as `offset` suggests.
    #[inline(never)]
    pub(super) fn unwedge(&mut self, other: u16, skin: i32, offset: Vec2) -> Option<()> {
        let with_other = || self.list.iter().filter(|it| it.other == other);
        let first = *with_other().min_by_key(|it| it.gap).filter(|it| it.gap < 0)?;
        with_other().find(|it| it.normal == -first.normal && it.gap < PLAY.max(-first.gap))?;
        let is_side = |it: &Candidate| it.normal == first.normal || it.normal == -first.normal;
        for side in self.list.iter_mut().filter(|it| it.other == other && is_side(it)) {
            side.gap = side.gap.max(0);
        }
        if first.gap < -PLAY {
            let tangent = first.normal.tangent();
            let normal = if tangent.of(offset) < 0 { -tangent } else { tangent };
            self.offer(Candidate { normal, gap: -skin / 2, edged: false, ..first });
        }
        Some(())
    }

    /// Whether one is on a corner or a step that lies behind another's surface, where it cannot be
    /// reached. It would trip a body that slides past it.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(super) fn hides(&self, hidden: &Candidate) -> bool {
        let covers = |it: &Candidate| {
            let is_slope = !it.corner && !it.normal.is_axis();
            it.edged
                && (hidden.corner || (is_slope && hidden.normal.is_axis()))
                && it.gap < hidden.gap + if it.corner { 0 } else { SLOP }
                && it.normal.of(hidden.point - it.point) <= self.rounding
        };
        hidden.edged && self.list.iter().any(covers)
    }
}
