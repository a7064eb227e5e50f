//! The narrow phase of shapes that rotate: the one or two points at which they meet.

use super::Convex;
use crate::math::{Normal, Share, Vec2};

/// Parallel sides that share no more than this many raw units pass each other, so that a box slides
/// over the seams of a row.
const SEAM: i32 = 1 << 13;

/// One side is the reference unless the other's gap is wider by this many raw units. Without that,
/// they would take turns.
const PREFERENCE: i32 = 1 << 8;

/// A place where a shape is near another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Point {
    /// On the other.
    pub(crate) at: Vec2,
    /// In raw units. Negative where they overlap.
    pub(crate) gap: i32,
    /// Names the corners and sides that meet, from one tick to the next.
    pub(crate) feature: u16,
}

/// A manifold of one or two points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Patch {
    /// Out of the other, at unit length.
    pub(crate) normal: Normal,
    pub(crate) first: Point,
    pub(crate) second: Option<Point>,
}

/// How a shape moves against another, and so how far ahead to look. In raw units.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Approach {
    /// Its way in this tick, if nothing stops it.
    pub(crate) path: Vec2,
    /// The widest gap that counts as a touch.
    pub(crate) skin: i32,
    /// The widest gap that counts if the path does not close it.
    pub(crate) margin: i32,
}

impl Approach {
    pub(crate) fn reversed(&self) -> Self {
        Self { path: -self.path, ..*self }
    }

    /// The widest gap along a normal that could close.
    #[inline]
    pub(crate) fn reach(&self, normal: Normal) -> i32 {
        self.margin + (-normal.of(self.path)).max(0)
    }

    /// How far it will have slid along a surface when a gap has closed. A surface that it will have
    /// passed by then must not stop it.
    #[inline]
    pub(super) fn slide(&self, normal: Normal, gap: i32) -> i32 {
        let closing = -normal.of(self.path);
        match gap > 0 && closing > gap {
            true => Share::from_ratio(gap as u32, closing as u32)
                .of_round(normal.tangent().of(self.path)),
            false => 0,
        }
    }
}

impl Patch {
    pub(crate) fn single(normal: Normal, first: Point) -> Self {
        Self { normal, first, second: None }
    }

    /// The least.
    pub(crate) fn gap(&self) -> i32 {
        self.second.map_or(self.first.gap, |second| second.gap.min(self.first.gap))
    }

    /// As the other sees it.
    pub(crate) fn reversed(&self) -> Self {
        let across =
            |point: Point| Point { at: point.at.plus(self.normal.times(point.gap)), ..point };
        Self { normal: -self.normal, first: across(self.first), second: self.second.map(across) }
    }
}

impl Convex {
    /// Where it meets `other`, by separating axes and clipping (Catto, "Contact Manifolds", 2007).
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(crate) fn patch(&self, other: &Self, approach: &Approach) -> Option<Patch> {
        let (side, gap) = other.best_side(self);
        if gap > approach.reach(other.side(side).normal) {
            return None;
        }
        let (own_side, own_gap) = self.best_side(other);
        let (reversed, back) = (own_gap > gap + PREFERENCE, approach.reversed());
        let (incident, base, side, gap, approach) = match reversed {
            true => (other, self, own_side, own_gap, &back),
            false => (self, other, side, gap, approach),
        };
        incident.clipped(base, side, gap, approach, reversed)
    }

    /// The part of its nearest side that is over side `index` of `other`.
    #[inline(always)]
    fn clipped(
        &self,
        other: &Self,
        index: usize,
        gap: i32,
        approach: &Approach,
        reversed: bool,
    ) -> Option<Patch> {
        let (base, normal) = (other.side(index).from, other.side(index).normal);
        let (tangent, reach) = (normal.tangent(), approach.reach(normal));
        if gap > reach {
            return None;
        }
        let facing = |side: &super::convex::Side| normal.across(side.normal.as_vector());
        let (incident, _) = self.sides().iter().enumerate().min_by_key(|(_, side)| facing(side))?;
        // It runs the other way.
        let [low, high] = [incident + 1, incident].map(|at| self.side(at).from.plus(-base));
        let [low, high] = [low, high].map(|end| (tangent.of(end), normal.of(end)));
        let slide = approach.slide(normal, gap);
        let (start, end) = (-slide, tangent.of(other.side(index + 1).from.plus(-base)) - slide);
        let (from, to) = (low.0.max(start), high.0.min(end));
        let is_parallel = (high.1 - low.1).abs() < (high.0 - low.0) / 8;
        if to - from < if is_parallel { SEAM.min(approach.skin / 2) } else { 0 } {
            return None;
        }
        let point = |along: i32, end: u16| {
            let share = |from: i32| {
                Share::from_ratio((along - from).unsigned_abs(), (high.0 - low.0).max(1) as u32)
            };
            // Each from its own end, so that a mirror image rounds alike.
            let gap = match end {
                0 if along == low.0 => low.1,
                0 => low.1 + share(low.0).of_round(high.1 - low.1),
                _ if along == high.0 => high.1,
                _ => high.1 + share(high.0).of_round(low.1 - high.1),
            };
            let (own, theirs) = if reversed { (index, incident) } else { (incident, index) };
            let feature = (own << 4 | theirs << 1) as u16 | (end ^ u16::from(reversed));
            (gap <= reach).then(|| Point { at: base.plus(tangent.times(along)), gap, feature })
        };
        let patch = match (point(from, 0), point(to, 1)) {
            (Some(first), second) => Patch { normal, first, second },
            (None, second) => Patch::single(normal, second?),
        };
        Some(if reversed { patch.reversed() } else { patch })
    }

    /// Where a disc meets it. The approach is the disc's.
    pub(crate) fn patch_of_disc(
        &self,
        center: Vec2,
        radius: i32,
        approach: &Approach,
    ) -> Option<Patch> {
        let (normal, distance, _) = self.distance(center);
        let gap = distance - radius;
        let slid = center + normal.tangent().times(approach.slide(normal, gap));
        let passes =
            slid != center && self.distance(slid - normal.times(gap)).1 > radius + approach.skin;
        let point = Point { at: center - normal.times(distance), gap, feature: 0 };
        (gap <= approach.reach(normal) && !passes).then(|| Patch::single(normal, point))
    }
}
