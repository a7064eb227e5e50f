//! Convex polygons, and boxes at an angle.

mod convex;
mod patch;
mod pixels;
mod sweep;

use core::fmt;

pub(crate) use convex::{Convex, Outline};
pub(crate) use patch::{Approach, Patch, Point};
pub(crate) use pixels::Footing;

use super::cross;
use super::manifold::unit_normal;
use crate::math::{Normal, Scalar, Vec2, wide};
use crate::value::wire::{Input, Visitor, Wire};

const MOST: usize = Polygon::MAX_POINTS;

/// The widest polygon, as for any body.
const WIDEST: Scalar = Scalar::from_int(8192);

/// The least distance from the centre to a side, 1/32 px.
const THINNEST: i32 = 1 << 11;

/// A convex polygon of 3 to 8 corners, which [`World::add_polygon`](crate::World::add_polygon) makes
/// a shape of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Polygon {
    len: u8,
    points: [Vec2; MOST],
}

/// Why some points are no [`Polygon`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PolygonError {
    /// There are fewer than 3, or more than 8.
    Count,
    /// It has a dent, or crosses itself.
    Concave,
    /// It is thinner than about 1/16 px.
    Degenerate,
    /// It is wider or higher than 8,192 px, or a point is that far from the origin.
    Oversize,
}

impl fmt::Display for PolygonError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Count => "a polygon has from 3 to 8 points",
            Self::Concave => "the polygon is concave or crosses itself; it must be convex",
            Self::Degenerate => "the polygon is degenerate: its points lie on a line, or nearly",
            Self::Oversize => "the polygon is too large: it may span and reach at most 8192 px",
        })
    }
}

impl core::error::Error for PolygonError {}

/// Each point with the one after it.
fn sides(points: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> + Clone {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}

impl Polygon {
    /// The most corners.
    pub const MAX_POINTS: usize = 8;

    /// The polygon through `points`, which may run either way round. A point that repeats the one
    /// before it, or lies on a side, is left out, and so is a last one that repeats the first.
    pub fn new(points: &[Vec2]) -> Result<Self, PolygonError> {
        let points = match points {
            [first, _, _, .., last] if first == last => {
                points.split_last().map_or(points, |it| it.1)
            }
            _ => points,
        };
        if !(3..=MOST).contains(&points.len()) {
            return Err(PolygonError::Count);
        }
        let is_far =
            |&a: &Vec2| a.max_abs() > WIDEST || points.iter().any(|&b| (a - b).max_abs() > WIDEST);
        if points.iter().any(is_far) {
            return Err(PolygonError::Oversize);
        }
        let turns =
            sides(points).flat_map(|(a, b)| points.iter().map(move |&c| cross(b - a, c - a)));
        let (left, right) =
            (turns.clone().any(|turn| turn < 0), turns.clone().any(|turn| turn > 0));
        if left == right {
            return Err(if left { PolygonError::Concave } else { PolygonError::Degenerate });
        }
        let edges = sides(points).filter(|(from, to)| from != to);
        let corners = (edges.clone().zip(edges.cycle().skip(1)))
            .filter(|&((a, b), (_, c))| cross(b - a, c - b) != 0)
            .map(|((_, corner), _)| corner);
        let mut made = Self::of_corners(corners);
        let points = made.points.get_mut(..made.len.into()).unwrap_or_default();
        if left {
            points.reverse();
        }
        let top = (0..points.len()).min_by_key(|&at| points.get(at).map(|it| (it.y, it.x)));
        points.rotate_left(top.unwrap_or(0));
        // It may run round twice.
        if points.iter().skip(1).any(|point| Some(point) == points.first()) {
            return Err(PolygonError::Concave);
        }
        match PolygonSlot::new(made, 0).inner >= THINNEST {
            true => Ok(made),
            false => Err(PolygonError::Degenerate),
        }
    }

    /// Checks nothing.
    pub(super) fn of_corners(corners: impl Iterator<Item = Vec2>) -> Self {
        let mut made = Self { len: 0, points: [Vec2::ZERO; MOST] };
        for (room, corner) in made.points.iter_mut().zip(corners) {
            (*room, made.len) = (corner, made.len + 1);
        }
        made
    }

    /// Its corners, clockwise on a screen from the top.
    pub fn points(&self) -> &[Vec2] {
        self.points.get(..self.len.into()).unwrap_or_default()
    }

    /// Its centre of mass, which is where the position of a body of this shape lies.
    pub fn centroid(&self) -> Vec2 {
        let (mut area, mut sums) = (0i128, [0i128; 2]);
        for (a, b) in sides(self.points()) {
            let (part, sum) = (i128::from(cross(a, b)), a.plus(b));
            area += part;
            sums = [
                sums[0] + part * i128::from(sum.x.raw()),
                sums[1] + part * i128::from(sum.y.raw()),
            ];
        }
        let [x, y] = sums.map(|sum| sum.checked_div(3 * area).unwrap_or(0) as i32);
        Vec2::from_raw(x, y)
    }
}

impl Wire for Polygon {
    fn put(&self, out: &mut impl Visitor) {
        out.field("len", &self.len);
        self.points().iter().for_each(|point| out.field("point", point));
    }

    fn take(input: &mut impl Input) -> Option<Self> {
        let mut read = Self { len: input.take()?, points: [Vec2::ZERO; MOST] };
        for point in read.points.get_mut(..read.len.into())? {
            *point = input.take()?;
        }
        Self::new(read.points()).ok().filter(|made| *made == read)
    }
}

#[cfg(feature = "serde")]
const _: () = {
    impl serde::Serialize for Polygon {
        fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            (self.len, self.points).serialize(to)
        }
    }

    impl<'de> serde::Deserialize<'de> for Polygon {
        fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
            let (len, points) = <(u8, [Vec2; MOST])>::deserialize(from)?;
            Self::new(points.get(..len.into()).unwrap_or_default())
                .map_err(serde::de::Error::custom)
        }
    }
};

/// Room for one polygon in a world's storage. All but the first two fields follow from those.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PolygonSlot {
    pub(crate) polygon: Polygon,
    pub(crate) generation: u16,
    /// Scratch for the search for one that no body has.
    pub(crate) used: bool,
    pub(crate) centroid: Vec2,
    /// Out of the side that starts at each point.
    normals: [Normal; MOST],
    /// From the centroid to the farthest point and to the nearest side, and the radius of gyration. In
    /// raw units.
    pub(crate) reach: i32,
    pub(crate) inner: i32,
    pub(crate) gyration: i32,
}

impl PolygonSlot {
    /// Unused, and all zero.
    pub(crate) const EMPTY: Self = Self {
        polygon: Polygon { len: 0, points: [Vec2::ZERO; MOST] },
        generation: 0,
        used: false,
        centroid: Vec2::ZERO,
        normals: [Normal::NONE; MOST],
        reach: 0,
        inner: 0,
        gyration: 0,
    };

    pub(crate) fn new(polygon: Polygon, generation: u16) -> Self {
        let centroid = polygon.centroid();
        let mut slot = Self { polygon, generation, centroid, inner: i32::MAX, ..Self::EMPTY };
        let (mut area, mut moment) = (0i128, 0i128);
        for (normal, (a, b)) in slot.normals.iter_mut().zip(sides(polygon.points())) {
            let (a, b) = (a - centroid, b - centroid);
            let length;
            (*normal, length) = unit_normal(Vec2::new(b.y - a.y, a.x - b.x));
            slot.inner =
                slot.inner.min(wide::saturate(wide::div_trunc(cross(a, b), length.into())));
            slot.reach = slot.reach.max(a.length().raw() + 2);
            area += i128::from(cross(a, b));
            moment +=
                i128::from(cross(a, b)) * i128::from(a.dot_wide(a) + a.dot_wide(b) + b.dot_wide(b));
        }
        slot.gyration = wide::root(moment.checked_div(6 * area).unwrap_or(0) as u64) as i32;
        slot
    }
}
