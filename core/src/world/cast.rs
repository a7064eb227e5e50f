//! Casting a box or a disc along a line.

use super::memory::Access;
use super::{Error, World};
use crate::dynamics::body::slot::BodySlot;
use crate::dynamics::body::solver::{First, Scenery};
use crate::dynamics::body::{Body, Shape};
use crate::dynamics::contact::MaterialId;
use crate::geometry::{Found, SLOP, Segment, Sweep, Touch, normal_of};
use crate::handle::Surface;
use crate::math::{Normal, Share, Vec2};

/// Where a shape that was cast met a solid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ShapeHit {
    /// The last free place of its centre.
    pub position: Vec2,
    /// Where it touches.
    pub point: Vec2,
    /// The surface there, or [`Normal::NONE`] if it began inside terrain or across a segment.
    pub normal: Normal,
    /// How much of the line lies before the hit.
    pub fraction: Share,
    /// What it met.
    pub surface: Surface,
}

impl<M: Access> World<'_, M> {
    /// Where an upright box or a disc, with its centre going from `from` to `to`, first meets terrain, a
    /// segment, or a body on any of `layers`. It meets a slope of pixels as a body does, and passes
    /// through what [a ray](Self::cast_ray) does.
    ///
    /// Fails if the shape is of another kind, or is not valid for a body.
    ///
    /// ```
    /// use bitfall::*;
    ///
    /// const SETUP: Setup = Setup::new(64, 64, Limits::new()).with_terrain(Terrain::Blank);
    /// let mut storage = <storage_for!(SETUP)>::new();
    /// let mut world = World::create(&mut storage, &SETUP)?;
    /// world.fill(Region::Rect { origin: Vec2::from_int(0, 40), size: Vec2::from_int(64, 24) })?;
    ///
    /// let (from, to) = (Vec2::from_int(20, 4), Vec2::from_int(20, 68));
    /// let hit = world.cast_shape(Shape::Box(Vec2::from_int(8, 8)), from, to, u16::MAX)?.unwrap();
    /// assert_eq!((hit.position, hit.surface), (Vec2::from_int(20, 36), Surface::Terrain));
    /// # Ok::<(), bitfall::Error>(())
    /// ```
    pub fn cast_shape(
        &self,
        shape: Shape,
        from: Vec2,
        to: Vec2,
        layers: u16,
    ) -> Result<Option<ShapeHit>, Error> {
        if !matches!(shape, Shape::Box(_) | Shape::Disc(_)) {
            return Err(Error::BadCast);
        } else if !shape.is_valid() {
            return Err(Error::BadShape);
        }
        let (from, to) = (Segment::clamp(from), Segment::clamp(to));
        let hit = self.cast_by_legs(from, to, shape.half(), |center, way, shift| {
            let probe =
                BodySlot { body: Body::new(shape, from + shift, MaterialId(0)), ..BodySlot::EMPTY };
            let First(surface, found) = self.first_on_leg(&probe, center + shift, way, layers);
            let inside =
                (found == Found::Inside).then_some(Touch { point: center + shift, ..Touch::NONE });
            let Touch { time: fraction, outward, point, .. } = found.touch().or(inside)?;
            let (position, point) = (center + way.part(fraction), point - shift);
            Some((
                fraction,
                ShapeHit { position, point, normal: normal_of(outward), fraction, surface },
            ))
        });
        Ok(hit.map(|(fraction, hit)| ShapeHit { fraction, ..hit }))
    }

    /// `probe` is where the cast began.
    fn first_on_leg(&self, probe: &BodySlot, center: Vec2, way: Vec2, layers: u16) -> First {
        let sprites = self.outlines();
        let scenery = Scenery {
            segment_code: self.memory.shared().links.segments,
            ground: self.ground(),
            segments: self.segment_tree(),
            sprites,
            materials: &[],
            seams: None,
            water: None,
        };
        let mut first = scenery.sweep_solid(probe, center, way, Share::ONE);
        let [start, own] = [probe.body.position, center].map(|at| probe.figure(at, sprites));
        let sweep = Sweep { velocity: way, span: Share::ONE, flush: false };
        for (id, slot) in self.nearby(own.bounds().swept(way)) {
            let (body, figure) = (&slot.body, slot.figure(slot.body.position, sprites));
            if body.layers & layers != 0 && !body.sensor && !start.overlaps(&figure, SLOP) {
                let found = own.sweep(&figure, &sweep);
                first.offer(Surface::Body(id), if body.one_way { found.one_way() } else { found });
            }
        }
        first
    }
}
