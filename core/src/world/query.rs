//! Asking what is at a point, in an area or along a ray. Each looks at every body once.

use super::World;
use super::memory::Access;
use crate::dynamics::body::BodyId;
use crate::geometry::{Bounds, Figure, Found, Rounded, Segment, Sweep, normal_of};
use crate::handle::Surface;
use crate::math::{Normal, Scalar, Share, Vec2};
use crate::terrain::{RayHit, Region};

impl<M: Access> World<'_, M> {
    /// Whether a point is in a solid pixel or inside a polygon.
    pub fn is_solid(&self, point: Vec2) -> bool {
        self.terrain().is_solid(point.x.floor(), point.y.floor())
            || self.segment_tree().enclose(Segment::clamp(point))
    }

    /// The bodies on any of `layers` that contain a point, by index.
    pub fn bodies_at(&self, point: Vec2, layers: u16) -> impl Iterator<Item = BodyId> + Clone {
        self.figures(layers).filter(move |(_, figure)| figure.contains(point)).map(|(id, _)| id)
    }

    /// The bodies on any of `layers` that overlap a region, by index.
    pub fn bodies_in(&self, region: Region, layers: u16) -> impl Iterator<Item = BodyId> + Clone {
        let area = Figure::Convex(match region {
            Region::Disc { center, radius } => Rounded {
                radius: radius.max(Scalar::ZERO).min(Scalar::from_int(24_576)),
                ..Rounded::point(center)
            },
            Region::Rect { origin, size } => Rounded::filling(Bounds::between(
                Segment::clamp(origin),
                Segment::clamp(origin + size),
            )),
        });
        self.figures(layers).filter(move |(_, figure)| area.overlaps(figure, 0)).map(|(id, _)| id)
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
        let (path, mut first) = (to - from, self.terrain().cast_ray(from, to));
        let mut offer = |surface: Surface, fraction: Share, normal: Normal| {
            if first.is_none_or(|first| fraction < first.fraction) {
                first =
                    Some(RayHit { point: from + path.part(fraction), normal, fraction, surface });
            }
        };
        if let Some((index, touch)) = self.segment_tree().cross(from, path) {
            offer(Surface::Segment(index), touch.time, normal_of(touch.outward));
        }
        let (ray, sweep) = (
            Figure::Convex(Rounded::point(from)),
            Sweep { velocity: path, span: Share::ONE, flush: true },
        );
        for (id, slot) in self
            .live_bodies()
            .filter(|(_, slot)| slot.body.layers & layers != 0 && !slot.body.sensor)
        {
            let figure = slot.figure(slot.body.position, self.memory.shared().sprites);
            if figure.bounds().meets(&Bounds::between(from, to)) {
                let found = ray.sweep(&figure, &sweep);
                if let Found::Touch(touch) = if slot.body.one_way { found.one_way() } else { found }
                {
                    offer(Surface::Body(id), touch.time, normal_of(touch.outward));
                }
            }
        }
        first
    }

    fn figures(&self, layers: u16) -> impl Iterator<Item = (BodyId, Figure<'_>)> + Clone {
        let chosen = self.live_bodies().filter(move |(_, slot)| slot.body.layers & layers != 0);
        chosen.map(|(id, slot)| (id, slot.figure(slot.body.position, self.memory.shared().sprites)))
    }
}
