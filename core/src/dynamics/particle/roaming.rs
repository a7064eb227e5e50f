//! Particles in a world whose sides are of several kinds, or are free, or wrap.
//!
//! Within its tick a particle goes on past a seam, among the images of what is there. It is put
//! back into the world at the end.

use super::depenetration::Escapes;
use super::flight::{Flight, Obstacles};
use super::obstacles::{Covers, Surroundings};
use super::store::Row;
use super::time_of_impact::{Colliders, ObstacleHit};
use crate::dynamics::event::EventQueue;
use crate::dynamics::force::Driven;
use crate::geometry::{Bounds, Figure, Period};
use crate::handle::Surface;
use crate::math::{Normal, Share, Vec2};
use crate::terrain::trace::{Crossing, walk};
use crate::terrain::{Ground, PixelBox, Pixels, Tiling};

/// The edges, around the `solids`.
pub(crate) struct Roaming<S> {
    solids: S,
    period: Period,
    world: PixelBox,
    /// Where a particle may go, and where no wall is.
    range: PixelBox,
    walled: PixelBox,
    /// Around the world and the solids.
    hull: Bounds,
}

impl<S> Roaming<S> {
    fn around(solids: S, ground: &Ground<'_>, hull: Bounds) -> Self {
        let (edges, size) = (ground.edges, ground.size());
        let (period, world) = (Period::of(ground), PixelBox::of_size(size.0, size.1));
        Self { solids, period, world, range: edges.range(size), walled: edges.walled(size), hull }
    }

    fn holds(&self, point: Vec2) -> bool {
        self.world.contains(point.x.floor(), point.y.floor())
    }

    /// The shifts that may bring a move to the solids.
    fn shifts(&self, from: Vec2, to: Vec2) -> impl Iterator<Item = Vec2> {
        self.period.shifts(Bounds::between(from, to), self.hull)
    }

    /// Puts a particle back into the world, with the events of its `tick`.
    #[inline]
    fn fold_after(
        &self,
        row: &mut Row,
        events: &mut EventQueue<'_>,
        tick: impl FnOnce(&mut Row, &mut EventQueue<'_>),
    ) {
        let earlier = events.len();
        tick(row, events);
        if !self.holds(row.position) {
            row.position = self.period.fold(row.position);
        }
        events.move_places(earlier, |place| self.period.fold(place));
    }
}

impl Roaming<&()> {
    /// With no bodies or segments.
    pub(crate) fn bare(ground: &Ground<'_>) -> Self {
        Self::around(&(), ground, Bounds::of_world(ground.width, ground.height))
    }
}

impl<'a, 'b> Roaming<&'b Surroundings<'a>> {
    pub(crate) fn among(solids: &'b Surroundings<'a>, ground: &Ground<'_>) -> Self {
        Self::around(solids, ground, solids.hull())
    }
}

impl<C: Colliders> Escapes for Roaming<&C> {}

impl<C: Colliders> Colliders for Roaming<&C> {
    type Hit = C::Hit;

    fn open(obstacle: C::Hit) -> ObstacleHit {
        C::open(obstacle)
    }

    #[inline]
    fn first(&self, from: Vec2, velocity: Vec2, path: Vec2, left: Share) -> Option<C::Hit> {
        let hits = self.shifts(from, from + path);
        let hits = hits.filter_map(|shift| self.solids.first(from + shift, velocity, path, left));
        hits.min_by_key(|&hit| (C::open(hit).time, C::open(hit).surface))
    }

    #[inline]
    fn allows(&self, from: Vec2, to: Vec2) -> bool {
        self.shifts(from, to).all(|shift| self.solids.allows(from + shift, to + shift))
    }

    fn hides(&self, from: Vec2, points: &[Vec2]) -> bool {
        self.solids.hides(from, points)
    }

    #[inline(never)]
    fn trace(&self, flight: &Flight<'_>, from: Vec2, path: Vec2) -> Option<Crossing> {
        match self.holds(from) && self.holds(from + path) {
            true => flight.trace(from, path),
            false => walk(from, path, |x, y| !self.is_free(&flight.ground, x, y)),
        }
    }

    #[inline(never)]
    fn surface(&self, flight: &Flight<'_>, hit: Crossing) -> Option<Normal> {
        if !self.range.contains(hit.x, hit.y) {
            return (!self.walled.contains(hit.x, hit.y)).then_some(hit.face);
        }
        let tiling = Tiling::of(&flight.ground);
        let (x, y) = tiling.fold(hit.x, hit.y);
        tiling.surface(hit).or_else(|| flight.surface(Crossing { x, y, ..hit }))
    }

    fn kind(&self, _: &Ground<'_>, hit: Crossing) -> Surface {
        if self.range.contains(hit.x, hit.y) { Surface::Terrain } else { Surface::Edge }
    }

    fn is_free(&self, ground: &Ground<'_>, x: i32, y: i32) -> bool {
        self.range.contains(x, y) && !Tiling::of(ground).is_solid(x, y)
    }
}

impl<'a> Covers<'a> for Roaming<&Surroundings<'a>> {
    fn cover(&self, point: Vec2) -> Option<Figure<'a>> {
        self.shifts(point, point)
            .find_map(|shift| Some(self.solids.cover(point + shift)?.moved(-shift)))
    }

    fn may_cover(&self, _: Vec2) -> bool {
        true
    }

    fn is_disturbed(&self, point: Vec2) -> bool {
        self.shifts(point, point).any(|shift| self.solids.is_disturbed(point + shift))
    }
}

/// A particle anywhere may be beyond a free side, or near an image.
#[cfg(any(small_cpu, test))]
const EVERYWHERE: Bounds =
    Bounds { min: Vec2::from_raw(-i32::MAX, -i32::MAX), max: Vec2::from_raw(i32::MAX, i32::MAX) };

impl<S> Roaming<S> {
    /// A bit for each point that is outside the world, where the fast paths do not know the terrain, or
    /// that has an image in `near`.
    #[cfg(feature = "simd")]
    fn each_astray(&self, x: &[i32], y: &[i32], near: Bounds) -> u64 {
        let (Period(period), world) = (self.period, Bounds::of_pixels(self.world));
        let clear = |axis: fn(Vec2) -> crate::Scalar| match axis(period).raw() {
            0 => 0..axis(world.max).raw(),
            _ => axis(near.max - period).raw() + 1..axis(near.min + period).raw(),
        };
        let (across, down) = (clear(|it| it.x), clear(|it| it.y));
        let astray = x.iter().zip(y).map(|(x, y)| !(across.contains(x) & down.contains(y)));
        astray.rfold(0, |bits, astray| 2 * bits + u64::from(astray))
    }
}

impl Obstacles for Roaming<&()> {
    fn advance(
        &self,
        flight: &Flight<'_>,
        row: &mut Row,
        driven: Option<&Driven>,
        events: &mut EventQueue<'_>,
    ) {
        self.fold_after(row, events, |row, events| {
            _ = flight.advance_with(self, row, driven, events)
        });
    }

    #[cfg(any(small_cpu, test))]
    fn is_clear(&self, from: Vec2, _: Vec2) -> bool {
        self.holds(from)
    }

    #[cfg(any(small_cpu, test))]
    fn bounds(&self) -> &Bounds {
        &EVERYWHERE
    }

    #[cfg(feature = "simd")]
    fn are_edges(&self) -> bool {
        true
    }

    #[cfg(feature = "simd")]
    fn each_near_a_body(&self, x: &[i32], y: &[i32]) -> u64 {
        self.each_astray(x, y, self.hull)
    }
}

impl Obstacles for Roaming<&Surroundings<'_>> {
    fn advance(
        &self,
        flight: &Flight<'_>,
        row: &mut Row,
        driven: Option<&Driven>,
        events: &mut EventQueue<'_>,
    ) {
        self.fold_after(row, events, |row, events| self.advance_among(flight, row, driven, events));
    }

    #[cfg(any(small_cpu, test))]
    fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        self.holds(from)
            && self.shifts(from, to).all(|shift| self.solids.is_clear(from + shift, to + shift))
    }

    #[cfg(any(small_cpu, test))]
    fn bounds(&self) -> &Bounds {
        &EVERYWHERE
    }

    #[cfg(feature = "simd")]
    fn each_near_a_body(&self, x: &[i32], y: &[i32]) -> u64 {
        self.each_astray(x, y, self.hull.grown(super::crowd::NEAR))
            | self.solids.each_near_a_body(x, y)
    }
}
