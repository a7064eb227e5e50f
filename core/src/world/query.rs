//! Asking what is at a point, in an area or along a ray.

use super::World;
use super::memory::Access;
use crate::dynamics::body::BodyId;
use crate::geometry::{Bounds, Figure, Found, Period, Rounded, Segment, Sweep, Touch, normal_of};
use crate::handle::Surface;
use crate::math::{Scalar, Share, Vec2};
use crate::terrain::{RayHit, Region};

/// A cast searches the broad phase in stretches of this many pixels.
const LEG: u32 = 64;

impl<M: Access> World<'_, M> {
    /// Whether a point is in a solid pixel or inside a polygon.
    pub fn is_solid(&self, point: Vec2) -> bool {
        let point = Period::of(&self.ground()).fold(point);
        self.terrain().is_solid(point.x.floor(), point.y.floor())
            || self.segment_tree().enclose(Segment::clamp(point))
    }

    /// The bodies on any of `layers` that contain a point, by index.
    pub fn bodies_at(&self, point: Vec2, layers: u16) -> impl Iterator<Item = BodyId> + Clone {
        self.bodies_where(Bounds::between(point, point), layers, move |figure| {
            figure.contains(point)
        })
    }

    /// The bodies on any of `layers` that overlap a region, by index.
    pub fn bodies_in(&self, region: Region, layers: u16) -> impl Iterator<Item = BodyId> + Clone {
        let disc = |center, radius: Scalar| Rounded {
            radius: radius.max(Scalar::ZERO).min(Scalar::from_int(24_576)),
            ..Rounded::point(center)
        };
        let (area, path) = match region {
            Region::Disc { center, radius } => (disc(center, radius), Vec2::ZERO),
            Region::Rect { origin, size } => {
                let bounds = Bounds::between(Segment::clamp(origin), Segment::clamp(origin + size));
                (Rounded::filling(bounds), Vec2::ZERO)
            }
            Region::Capsule { from, to, radius } => {
                (disc(Segment::clamp(from), radius), Segment::clamp(to) - Segment::clamp(from))
            }
        };
        let (area, sweep) =
            (Figure::Convex(area), Sweep { velocity: path, span: Share::ONE, flush: true });
        self.bodies_where(area.bounds().swept(path), layers, move |figure| {
            area.overlaps(figure, 0)
                || (path != Vec2::ZERO && area.sweep(figure, &sweep) != Found::Nothing)
        })
    }

    /// The first solid pixel, segment, or body on any of `layers`, on the line from `from` to `to`.
    ///
    /// The ray passes through sensors, through a body that it starts in, and up through what is
    /// one-way. Its ends are clamped to the range of a [`Segment`]'s.
    ///
    /// ```
    /// use bitfall::*;
    ///
    /// const SETUP: Setup = Setup::new(64, 64, Limits::new().with_bodies(1));
    /// let mut storage = <storage_for!(SETUP)>::new();
    /// let mut world = World::create(&mut storage, &SETUP)?;
    /// let wood = world.add_material(Material::new())?;
    /// let id = world.spawn_body(Body::new(Shape::Box(Vec2::from_int(8, 8)), Vec2::from_int(36, 9), wood))?;
    ///
    /// let hit = world.cast_ray(Vec2::from_int(0, 9), Vec2::from_int(64, 9), u16::MAX).unwrap();
    /// assert_eq!((hit.surface, hit.normal.unit()), (Surface::Body(id), Vec2::from_int(-1, 0)));
    /// # Ok::<(), bitfall::Error>(())
    /// ```
    pub fn cast_ray(&self, from: Vec2, to: Vec2, layers: u16) -> Option<RayHit> {
        let (from, to) = (Segment::clamp(from), Segment::clamp(to));
        if !self.edges().wraps() {
            return self.cast_flat_ray(from, to, layers);
        }
        let hit = self.cast_by_legs(from, to, Vec2::ZERO, |from, way, shift| {
            let hit = self.cast_flat_ray(from + shift, from + shift + way, layers)?;
            Some((hit.fraction, RayHit { point: hit.point - shift, ..hit }))
        });
        hit.map(|(fraction, hit)| RayHit { fraction, ..hit })
    }

    /// The first hit on a line, and its share of the line. For each leg, `cast` is given the start, the way,
    /// and each shift that may bring a shape of this `half` size to something. It gives a share of the leg.
    pub(super) fn cast_by_legs<T>(
        &self,
        from: Vec2,
        to: Vec2,
        half: Vec2,
        cast: impl Fn(Vec2, Vec2, Vec2) -> Option<(Share, T)>,
    ) -> Option<(Share, T)> {
        let (path, legs) = (to - from, (to - from).max_abs().floor() as u32 / LEG + 1);
        let period = Period::of(&self.ground());
        // Things hang over a seam by less than a period.
        let overhung = Bounds { min: -period.0, max: period.0 + period.0 };
        (0..legs).find_map(|leg| {
            let [start, end] = [leg, leg + 1].map(|leg| Share::from_ratio(leg, legs));
            let (from, way) = (from + path.part(start), path.part(end) - path.part(start));
            let shifts =
                period.shifts(Bounds::around(period.fold(from), half).swept(way), overhung);
            let hits =
                shifts.filter_map(|shift| cast(from, way, shift + (period.fold(from) - from)));
            let (time, hit) = hits.min_by_key(|hit| hit.0)?;
            Some((Share::from_raw(start.raw() + time.raw() / legs), hit))
        })
    }

    fn cast_flat_ray(&self, from: Vec2, to: Vec2, layers: u16) -> Option<RayHit> {
        let (path, mut first) = (to - from, self.terrain().cast_ray(from, to));
        let hit = |surface: Surface, touch: Touch| RayHit {
            point: from + path.part(touch.time),
            normal: normal_of(touch.outward),
            fraction: touch.time,
            surface,
        };
        if let Some((index, touch)) = self.segment_tree().cross(from, path)
            && first.is_none_or(|first| touch.time < first.fraction)
        {
            first = Some(hit(Surface::Segment(index), touch));
        }
        let nearest =
            self.first_body_on(from, path, first.map_or(Share::ONE, |it| it.fraction), layers);
        let nearest = nearest.map(|(id, touch)| hit(Surface::Body(id), touch));
        nearest.filter(|body| first.is_none_or(|first| body.fraction < first.fraction)).or(first)
    }

    /// The first body on a path, or of equals that with the lowest index. It may miss those that are
    /// further than the share `until`.
    fn first_body_on(
        &self,
        from: Vec2,
        path: Vec2,
        until: Share,
        layers: u16,
    ) -> Option<(BodyId, Touch)> {
        let (ray, memory) = (Figure::Convex(Rounded::point(from)), self.memory.shared());
        let sweep = Sweep { velocity: path, span: Share::ONE, flush: true };
        // Each search goes through the bodies that the grid does not hold, so with many it takes one.
        let is_listed = memory.header.listing.is_nearly_whole(self.body_slots());
        let legs = if is_listed { path.max_abs().floor() as u32 / LEG + 1 } else { 1 };
        let mut first: Option<(BodyId, Touch)> = None;
        for leg in 0..legs {
            let [start, end] = [leg, leg + 1].map(|leg| Share::from_ratio(leg, legs));
            if first.map_or(until, |(_, touch)| touch.time.min(until)) < start {
                break;
            }
            let bounds =
                Bounds::between(from + path.part(start), from + path.part(end)).swept(Vec2::ZERO);
            for (id, slot) in self
                .nearby(bounds)
                .filter(|(_, slot)| slot.body.layers & layers != 0 && !slot.body.sensor)
            {
                let figure = slot.figure(slot.body.position, self.outlines());
                let found = if figure.bounds().meets(&bounds) {
                    ray.sweep(&figure, &sweep)
                } else {
                    Found::Nothing
                };
                if let Found::Touch(touch) = if slot.body.one_way { found.one_way() } else { found }
                    && first.is_none_or(|(kept, it)| (touch.time, id.index) < (it.time, kept.index))
                {
                    first = Some((id, touch));
                }
            }
        }
        first
    }

    /// The bodies on any of `layers` of which some image near `bounds` passes a `test`.
    fn bodies_where(
        &self,
        bounds: Bounds,
        layers: u16,
        test: impl Fn(&Figure<'_>) -> bool + Clone,
    ) -> impl Iterator<Item = BodyId> + Clone {
        let period = Period::of(&self.ground());
        let chosen = self.nearby(period.strip(bounds)).filter(move |(_, slot)| {
            let figure = slot.figure(slot.body.position, self.outlines());
            slot.body.layers & layers != 0
                && period.shifts(figure.bounds(), bounds).any(|shift| test(&figure.moved(shift)))
        });
        chosen.map(|(id, _)| id)
    }
}
