//! Bodies and segments, as particles see them.

use super::flight::{Flight, Obstacles, die};
use super::store::Row;
use super::time_of_impact::{Colliders, ObstacleHit};
use super::uncover::uncover;
use crate::dynamics::body::broad_phase::{Area, Grid};
use crate::dynamics::body::slot::BodySlot;
use crate::dynamics::body::solver::Scenery;
use crate::dynamics::event::{Cause, EventQueue};
use crate::geometry::{Bounds, Figure, Rounded, Sweep, Touch};
use crate::handle::Surface;
use crate::math::{Scalar, Share, Vec2};
use crate::terrain::PixelBox;

/// A particle no faster than this on either axis, and not near a body, meets none in its tick.
pub(crate) const NEAR: Scalar = Scalar::from_int(8);

/// A particle sees each body move in one straight line through the tick, and never pushes it.
pub(crate) struct Surroundings<'a> {
    slots: &'a [BodySlot],
    /// Lists each body under [`Self::area`].
    grid: &'a Grid<&'a mut [u64]>,
    scenery: Scenery<'a>,
    /// The world in 64 x 64 cells, each `1 << shift` raw units wide: a bit for those near a body.
    crowded: [u64; 64],
    shift: u32,
}

impl BodySlot {
    fn stops_particles(&self) -> bool {
        self.live && self.body.hits_particles && !self.body.sensor
    }
}

impl<'a> Surroundings<'a> {
    /// All that a body covered in the tick.
    fn area(slot: &BodySlot) -> Bounds {
        slot.bounds_between(slot.course.start, slot.body.position)
    }

    pub(crate) fn new(
        slots: &'a [BodySlot],
        grid: &'a Grid<&'a mut [u64]>,
        scenery: Scenery<'a>,
    ) -> Self {
        let side = u32::from(scenery.ground.width.max(scenery.ground.height)).max(64);
        let shift = (side - 1).ilog2() - 5;
        let mut crowded = [0; 64];
        for slot in slots.iter().filter(|slot| slot.stops_particles()) {
            let area = Self::area(slot).grown(NEAR).pixels();
            let cell = |pixel: i32| (pixel >> shift).clamp(0, 63) as usize;
            let bits = u64::MAX << cell(area.left) & u64::MAX >> (63 - cell(area.right));
            crowded
                .iter_mut()
                .take(cell(area.bottom) + 1)
                .skip(cell(area.top))
                .for_each(|row| *row |= bits);
        }
        Self { slots, grid, scenery, crowded, shift: shift + 16 }
    }

    /// Shows `visit` each body that stops particles and came near `area` in the tick.
    #[inline]
    fn bodies(&self, area: PixelBox, mut visit: impl FnMut(usize, &BodySlot)) {
        self.grid.near(Area::new(area), |index| {
            if let Some(slot) = self.slots.get(index).filter(|slot| slot.stops_particles()) {
                visit(index, slot);
            }
        });
    }

    /// The first body that a point is inside, at the end of the tick.
    fn cover(&self, point: Vec2) -> Option<Figure<'a>> {
        let figure = |slot: &BodySlot| slot.figure(slot.body.position, self.scenery.sprites);
        let mut first = usize::MAX;
        if self.is_near_a_body(point) {
            self.bodies(Bounds::between(point, point).pixels(), |index, slot| {
                if index < first && !slot.body.one_way && figure(slot).contains(point) {
                    first = index;
                }
            });
        }
        self.slots.get(first).map(figure)
    }

    /// Whether a body that was awake in the tick came within touch of a point.
    fn is_disturbed(&self, point: Vec2) -> bool {
        let (spot, mut disturbed) = (Bounds::between(point, point), false);
        if self.is_near_a_body(point) {
            self.bodies(spot.pixels(), |_, slot| {
                disturbed |= slot.course.active && Self::area(slot).meets(&spot)
            });
        }
        disturbed
    }
}

impl Obstacles for Surroundings<'_> {
    fn advance(&self, flight: &Flight<'_>, row: &mut Row, events: &mut EventQueue<'_>) {
        if row.status.is_resting() && self.is_disturbed(row.position) {
            row.status.set_resting(false);
        }
        if flight.advance_with(self, row, events)
            && let Some(own) = self.cover(row.position)
        {
            let (from, ground) = (row.position, &self.scenery.ground);
            let (cover, allows) = (|point| self.cover(point), |to| self.allows(from, to));
            match uncover(ground, row, own, cover, allows) {
                Some(free) => {
                    row.position = free;
                    row.status.set_resting(false);
                }
                None => die(row, Cause::Buried, events),
            }
        }
    }

    #[inline]
    fn is_near_a_body(&self, point: Vec2) -> bool {
        let row = self.crowded.get((point.y.raw() >> self.shift) as usize);
        row.is_some_and(|row| row >> ((point.x.raw() >> self.shift) & 63) & 1 != 0)
    }
}

impl Colliders for Surroundings<'_> {
    type Hit = ObstacleHit;

    fn open(obstacle: ObstacleHit) -> ObstacleHit {
        obstacle
    }

    fn first(&self, from: Vec2, velocity: Vec2, left: Share) -> Option<ObstacleHit> {
        let path = velocity.part(left);
        let mut first = self.scenery.segments.cross(from, path).map(|(index, touch)| {
            (Surface::Segment(index), Touch { time: left * touch.time, ..touch }, Vec2::ZERO)
        });
        if path.max_abs() > NEAR || self.is_near_a_body(from) {
            self.bodies(Bounds::between(from, from + path).pixels(), |index, slot| {
                let drift = slot.body.position - slot.course.start;
                let figure =
                    slot.figure(slot.body.position - drift.part(left), self.scenery.sprites);
                let sweep = Sweep { velocity: velocity - drift, span: left, flush: false };
                let found = Figure::Convex(Rounded::point(from)).sweep(&figure, &sweep);
                let surface = Surface::Body(slot.id(index));
                if let Some(touch) = if slot.body.one_way { found.one_way() } else { found }.touch()
                    && first.is_none_or(|(kept, first, _)| touch.beats(surface, &first, kept))
                {
                    first = Some((surface, touch, drift));
                }
            });
        }
        first.map(|(surface, touch, drift)| ObstacleHit {
            surface,
            time: touch.time,
            outward: touch.outward,
            drift,
            hollow: self.scenery.segments.hollow(surface, from, Scalar::ZERO),
        })
    }

    #[inline]
    fn allows(&self, from: Vec2, to: Vec2) -> bool {
        self.scenery.segments.cross(from, to - from).is_none()
    }

    fn hides(&self, from: Vec2, points: &[Vec2]) -> bool {
        let (Some(&first), mut hidden) = (points.first(), false) else { return false };
        self.scenery.segments.near(Bounds::between(from, first), |_, slot| {
            // What a circle hides from its inside is not convex.
            hidden |= !slot.segment.round
                && points.iter().all(|&to| slot.cross(from, to - from).is_some());
        });
        hidden
    }
}
