//! A convex shape in its place: its corners, and the way out of each side.

use super::{MOST, PolygonSlot};
use crate::geometry::manifold::{UNIT_BITS, unit_normal};
use crate::geometry::{Bounds, Ring, Rounded};
use crate::math::{Normal, Rotation, Scalar, Vec2, wide};

/// A shape with straight sides, about its centre of mass.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Outline<'a> {
    /// Half its width and height.
    Box(Vec2),
    Polygon(&'a PolygonSlot),
}

/// A corner, and the way out of the side that starts there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Side {
    pub(crate) from: Vec2,
    pub(crate) normal: Normal,
}

/// Its sides run clockwise on a screen. A line has two, and a point one, with no normal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Convex {
    pub(crate) center: Vec2,
    len: u8,
    /// Whether it has four corners, each opposite another.
    is_box: bool,
    pub(super) sides: [Side; MOST],
}

impl Convex {
    /// Unused, and all zero.
    pub(crate) const EMPTY: Self = Self {
        center: Vec2::ZERO,
        len: 0,
        is_box: false,
        sides: [Side { from: Vec2::ZERO, normal: Normal::NONE }; MOST],
    };

    #[inline(never)]
    pub(crate) fn new(outline: Outline<'_>, center: Vec2, rotation: Rotation) -> Self {
        let mut made = Self { center, ..Self::EMPTY };
        match outline {
            Outline::Box(half) => {
                let [down, up] = [half.y, -half.y].map(|y| rotation.apply(Vec2::new(half.x, y)));
                let right = rotation.apply_to_normal(Normal { x: 1 << UNIT_BITS, y: 0 });
                let below = right.tangent();
                made.is_box = true;
                made.fill([(-down, -below), (up, right), (down, below), (-up, -right)]);
            }
            Outline::Polygon(slot) => {
                made.fill(slot.polygon.points().iter().zip(slot.normals).map(
                    |(&point, normal)| {
                        (rotation.apply(point - slot.centroid), rotation.apply_to_normal(normal))
                    },
                ));
            }
        }
        made
    }

    /// The box, or the centre, of a shape without its radius.
    pub(crate) fn of_rounded(&Rounded { center, half, .. }: &Rounded) -> Self {
        if half != Vec2::ZERO {
            return Self::new(Outline::Box(half), center, Rotation::NONE);
        }
        let mut made = Self { center, ..Self::EMPTY };
        made.fill([(Vec2::ZERO, Normal::NONE)]);
        made
    }

    pub(crate) fn of_line([from, to]: [Vec2; 2]) -> Self {
        let normal = -unit_normal(to - from).0.tangent();
        let mut made = Self { center: from, ..Self::EMPTY };
        made.fill([(Vec2::ZERO, normal), (to - from, -normal)]);
        made
    }

    /// Takes corners that count from the centre.
    #[inline(always)]
    fn fill(&mut self, sides: impl IntoIterator<Item = (Vec2, Normal)>) {
        for (room, (corner, normal)) in self.sides.iter_mut().zip(sides) {
            (*room, self.len) = (Side { from: self.center.plus(corner), normal }, self.len + 1);
        }
    }

    #[inline]
    pub(crate) fn sides(&self) -> &[Side] {
        self.sides.get(..self.len.into()).unwrap_or_default()
    }

    /// Side `index`, which may be up to one round too far.
    #[inline]
    pub(super) fn side(&self, index: usize) -> Side {
        let len = usize::from(self.len);
        let index = if index >= len { index - len } else { index };
        self.sides.get(index).copied().unwrap_or(self.sides[0])
    }

    pub(crate) fn bounds(&self) -> Bounds {
        let around = |point: Vec2| Bounds { min: point, max: point };
        self.sides().iter().fold(around(self.center), |all, side| all.joined(around(side.from)))
    }

    /// Turned about its centre, and then shifted.
    pub(crate) fn moved(&self, rotation: Rotation, shift: Vec2) -> Self {
        let mut made = Self { center: self.center + shift, is_box: self.is_box, ..Self::EMPTY };
        made.fill(self.sides().iter().map(|side| {
            (rotation.apply(side.from - self.center), rotation.apply_to_normal(side.normal))
        }));
        made
    }

    /// With each side moved in by `depth` raw units, which is well short of its centre.
    pub(crate) fn shrunk(&self, depth: i32) -> Self {
        let mut made = *self;
        let before = self.sides().iter().cycle().skip(self.sides().len().saturating_sub(1));
        for ((room, own), before) in made.sides.iter_mut().zip(self.sides()).zip(before) {
            let sum = own.normal.times(1 << 16).plus(before.normal.times(1 << 16));
            let length = wide::div_trunc(i64::from(depth) << 16, own.normal.of(sum).max(1).into());
            let shift = sum * Scalar::from_wide(length);
            // The corner of a needle would come out at its other end.
            room.from = own.from - shift.clamp_axes((own.from - self.center).max_abs());
        }
        made
    }

    /// How far it is beyond the line through `point`, along `normal`, in raw units.
    #[inline]
    pub(crate) fn height(&self, point: Vec2, normal: Normal) -> i32 {
        normal.of(self.lowest(normal) - point)
    }

    /// The corner that is farthest against `normal`.
    #[inline]
    pub(crate) fn lowest(&self, normal: Normal) -> Vec2 {
        let corners = self.sides().iter().map(|side| side.from);
        corners.min_by_key(|&corner| normal.across(corner)).unwrap_or(self.center)
    }

    /// The side that `other` is farthest out of, and how far, in raw units.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(super) fn best_side(&self, other: &Self) -> (usize, i32) {
        let mut best = (0, i64::MIN);
        if self.is_box && other.is_box && !cfg!(small_cpu) {
            // The same, from two sides and two corners.
            let (offset, [first, second, ..]) = (other.center.plus(-self.center), &other.sides);
            let arms = [first.from.plus(-other.center), second.from.plus(-other.center)];
            let heights = |&Side { from, normal }: &Side| {
                let theirs = normal.across(arms[0]).abs().max(normal.across(arms[1]).abs());
                let (apart, both) =
                    (normal.across(offset), theirs + normal.across(from.plus(-self.center)));
                (apart - both, -apart - both)
            };
            let ((a, c), (b, d)) = (heights(&self.sides[0]), heights(&self.sides[1]));
            for it in [(0, a), (1, b), (2, c), (3, d)] {
                best = core::hint::select_unpredictable(it.1 > best.1, it, best);
            }
        } else {
            for (index, &Side { from, normal }) in self.sides().iter().enumerate() {
                let corners = other.sides().iter().map(|side| normal.across(side.from));
                let height = corners.fold(i64::MAX, i64::min) - normal.across(from);
                if height > best.1 && self.len > 1 {
                    best = (index, height);
                }
            }
        }
        (best.0, wide::saturate(best.1 / (1 << UNIT_BITS)))
    }

    /// The axis that best parts it from `other`, out of that, and the gap along it in raw units.
    pub(crate) fn separation(&self, other: &Self) -> (Normal, i32) {
        let (own, theirs) = (self.best_side(other), other.best_side(self));
        match theirs.1 >= own.1 {
            true => (other.side(theirs.0).normal, theirs.1),
            false => (-self.side(own.0).normal, own.1),
        }
    }

    /// The way out of it towards a point, how far that is in raw units, and whether a corner is
    /// nearest. Within it the distance is negative.
    pub(crate) fn distance(&self, point: Vec2) -> (Normal, i32, bool) {
        let heights = self.sides().iter().map(|side| side.normal.of(point - side.from));
        let (index, height) = heights.enumerate().max_by_key(|it| it.1).unwrap_or_default();
        let (side, next) = (self.side(index), self.side(index + 1));
        let along = |end: Vec2| side.normal.along(point - end);
        match (along(side.from) < 0, along(next.from) > 0) {
            (before, after) if height > 0 && (before || after) => {
                let (normal, length) =
                    unit_normal(point - if before { side.from } else { next.from });
                (normal, length, true)
            }
            _ => (side.normal, height, false),
        }
    }

    /// Whether it meets a circle from the inside.
    pub(crate) fn is_within(&self, ring: &Ring) -> bool {
        (self.center - ring.center).length() < ring.radius
    }

    /// The way out of a circle where it is nearest, and the gap in raw units.
    pub(crate) fn ring_separation(&self, ring: &Ring) -> (Normal, i32) {
        if !self.is_within(ring) {
            let (outward, distance, _) = self.distance(ring.center);
            return (-outward, distance - ring.radius.raw());
        }
        let each = self.sides().iter().map(|side| unit_normal(ring.center - side.from));
        let (inward, distance) = each.max_by_key(|it| (it.1, it.0.y)).unwrap_or_default();
        (inward, ring.radius.raw() - distance)
    }

    pub(crate) fn contains(&self, point: Vec2) -> bool {
        self.sides().iter().all(|side| side.normal.across(point - side.from) < 0)
    }
}
