//! A fixed circle of no thickness, which is met from either side.

use super::circle::{circle, half_chord};
use super::manifold::{Manifold, Reach, unit_normal};
use super::{Bounds, Found, MARGIN, Rounded, SLOP, Sweep, Touch, clear_of, cross};
use crate::math::{Normal, Scalar, Share, Vec2, wide};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ring {
    pub(crate) center: Vec2,
    pub(crate) radius: Scalar,
}

fn squared(vector: Vec2) -> i64 {
    vector.dot_wide(vector)
}

/// The touch of a point that is at `offset` in a circle about the origin, and on its way out.
#[inline(never)]
fn exit(offset: Vec2, radius: i32, sweep: &Sweep) -> Touch {
    let (speed, aside) = (squared(sweep.velocity) as u64, cross(offset, sweep.velocity));
    let chord = half_chord(speed, aside.unsigned_abs(), (radius - MARGIN).max(0));
    let ahead = (chord as i64).saturating_sub(offset.dot_wide(sweep.velocity)).max(0);
    let time = Share::from_wide_ratio(ahead as u64, speed.max(1)).min(sweep.span);
    let inward = -(offset + sweep.velocity.part(time));
    Touch {
        time,
        outward: if inward == Vec2::ZERO { -sweep.velocity } else { inward },
        ..Touch::NONE
    }
}

impl Ring {
    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::around(self.center, Vec2::new(self.radius, self.radius))
    }

    /// Whether a point is inside. One on the rim is not.
    pub(crate) fn holds(&self, point: Vec2) -> bool {
        squared(point - self.center) < i64::from(self.radius.raw()).pow(2)
    }

    fn disc(&self) -> Rounded {
        Rounded { radius: self.radius, ..Rounded::point(self.center) }
    }

    /// Where a point's path crosses it. A path that ends on the other side is never missed.
    #[inline(never)]
    pub(super) fn cross(&self, from: Vec2, path: Vec2) -> Option<Touch> {
        let (offset, sweep) =
            (from - self.center, Sweep { velocity: path, span: Share::ONE, flush: false });
        let touch = match (self.holds(from), self.holds(from + path)) {
            (true, true) => None,
            (true, false) => Some(exit(offset, self.radius.raw(), &sweep)),
            (false, ends_inside) => circle(offset, self.radius.raw(), &sweep)
                .or(ends_inside.then_some(Touch { outward: offset, ..Touch::NONE })),
        };
        touch.map(|touch| Touch { point: from + path.part(touch.time), ..touch })
    }

    /// From its centre to each corner of a shape's box. A disc has one.
    fn corners(&self, shape: &Rounded) -> impl Iterator<Item = Vec2> {
        let (offset, half) = (shape.center - self.center, shape.half);
        let corners = [half, -half, Vec2::new(half.x, -half.y), Vec2::new(-half.x, half.y)];
        corners.into_iter().take(if half == Vec2::ZERO { 1 } else { 4 }).map(move |it| offset + it)
    }

    /// The first touch of a moving shape on either side.
    #[inline(never)]
    pub(super) fn sweep(&self, shape: &Rounded, sweep: &Sweep) -> Found {
        if !self.holds(shape.center) {
            return shape.sweep(&self.disc(), sweep);
        }
        let (room, mut found) = ((self.radius - shape.radius).raw(), Found::Nothing);
        for offset in self.corners(shape) {
            if room < -SLOP || squared(offset) > i64::from(room + SLOP).pow(2) {
                return Found::Inside;
            }
            if squared(offset + sweep.path()) > squared(offset).max(i64::from(room.max(0)).pow(2)) {
                let touch = exit(offset, room, sweep);
                let point = self.center - touch.outward.with_length(self.radius);
                found.merge(Found::Touch(Touch { point, ..touch }));
            }
        }
        found
    }

    /// Shows `visit` where a shape is in reach of it.
    #[inline(never)]
    pub(super) fn manifolds(
        &self,
        shape: &Rounded,
        reach: &Reach,
        visit: &mut dyn FnMut(Manifold),
    ) {
        if !self.holds(shape.center) {
            return shape.manifold(&self.disc(), reach).into_iter().for_each(visit);
        }
        for offset in self.corners(shape).filter(|&offset| offset != Vec2::ZERO) {
            let (normal, distance) = unit_normal(-offset);
            let gap = (self.radius - shape.radius).raw() - distance;
            if gap <= reach.gap {
                let part = Rounded::point(self.center + offset.with_length(self.radius));
                visit(Manifold { normal, gap, corner: false, part });
            }
        }
    }

    /// Whether its rim touches a rectangle.
    #[cfg(feature = "simd")]
    pub(super) fn touches(&self, area: Bounds) -> bool {
        let area = Rounded::filling(area.grown(Scalar::in_range(2)));
        area.overlaps(&self.disc(), 0)
            && self.corners(&area).any(|it| !self.holds(self.center + it))
    }

    /// Its inside, if that is where a shape with corners of this `radius` has its centre.
    pub(crate) fn hollow(&self, center: Vec2, radius: Scalar) -> Option<Hollow> {
        self.holds(center)
            .then(|| Hollow { radius: (self.radius - radius).raw().max(1), code: &HOLLOW })
    }
}

/// The inside of a ring, by the radius in raw units of the curve on which it keeps a thing.
///
/// What runs round it goes from chord to chord, and meets the rim at a small angle each time. That is
/// the curve's doing and no impact: to take it for one would cost a fast thing a tenth of its speed
/// in each lap.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hollow {
    radius: i32,
    code: &'static HollowCode,
}

/// Behind pointers, so that only a program that can find a hollow links them.
#[derive(Debug)]
struct HollowCode {
    split: fn(Hollow, Vec2, Vec2) -> (Vec2, Vec2),
    lifted: fn(Hollow, Vec2, Vec2) -> Vec2,
}

static HOLLOW: HollowCode = HollowCode { split: Hollow::split_at_rim, lifted: Hollow::on_chord };

impl Hollow {
    /// The raw speed away from the rim that makes a chord of one tick, at this raw speed along it.
    /// It is at most a quarter of that.
    pub(crate) fn bend(self, along: i32) -> i32 {
        wide::div_trunc(i64::from(along).pow(2), 2 * i64::from(self.radius))
            .min((along.abs() / 4).into()) as i32
    }

    /// Whether a tick at this velocity turns a thing by so much that a lap would lose over 1%.
    pub(crate) fn turns(self, normal: Normal, velocity: Vec2) -> bool {
        normal.tangent().of(velocity).abs() > self.radius / 128
    }

    /// Splits the velocity at a touch into what meets the rim as a flat surface, and the curve's part of
    /// the closing speed, turned outwards. Add that after the bounce, and have the sum [lifted](Self::lifted).
    pub(crate) fn split(self, outward: Vec2, velocity: Vec2) -> (Vec2, Vec2) {
        (self.code.split)(self, outward, velocity)
    }

    fn split_at_rim(self, outward: Vec2, velocity: Vec2) -> (Vec2, Vec2) {
        let normal = unit_normal(outward).0;
        let (closing, least) = (-normal.of(velocity), self.least(normal, velocity));
        // A slow thing's chords are those that the margin leaves it.
        let slack = least / 8 + (8 * MARGIN).min(normal.tangent().of(velocity).abs() / 64);
        let lent = closing.min(least + slack).max(0);
        let rest = velocity + normal.times(lent);
        (if lent >= closing { clear_of(outward, rest) } else { rest }, normal.times(lent))
    }

    /// A [bend](Self::bend), and what rounding could take from it.
    fn least(self, normal: Normal, velocity: Vec2) -> i32 {
        let along = normal.tangent().of(velocity).abs();
        self.bend(along) + along / 4096 + 2 * along.signum()
    }

    /// A velocity along the rim, turned onto a chord at the same speed.
    pub(crate) fn lifted(self, outward: Vec2, velocity: Vec2) -> Vec2 {
        (self.code.lifted)(self, outward, velocity)
    }

    fn on_chord(self, outward: Vec2, velocity: Vec2) -> Vec2 {
        let normal = unit_normal(outward).0;
        let (away, along) = (normal.of(velocity), normal.tangent().of(velocity));
        let least = self.least(normal, velocity).max(away);
        let kept = i64::from(along).pow(2) + i64::from(away).pow(2) - i64::from(least).pow(2);
        // To nearest, or a slow thing would lose half a raw unit in each of its many ticks.
        let kept = wide::root((kept + i64::from(along.abs()) - 1).max(0) as u64) as i32;
        let lost = along - along.signum() * kept;
        clear_of(outward, velocity + normal.times(least - away) - normal.tangent().times(lost))
    }
}
