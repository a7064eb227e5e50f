//! Bodies and segments, as particles see them.

use super::crowd::Crowd;
use super::depenetration::{Escapes, escape};
use super::flight::{Flight, Obstacles, die};
use super::store::Row;
use super::time_of_impact::{Colliders, ObstacleHit};
use super::uncover::uncover;
use crate::dynamics::body::broad_phase::{Area, Grid};
use crate::dynamics::body::slot::BodySlot;
use crate::dynamics::body::solver::Scenery;
use crate::dynamics::event::{Cause, EventQueue};
use crate::dynamics::force::Driven;
use crate::geometry::{Bounds, Figure, Rounded, Sweep, Touch};
use crate::handle::Surface;
use crate::math::{MAX_SPEED, Scalar, Share, Vec2};
use crate::terrain::{Ground, PixelBox};

/// The way out of terrain among segments. It is a pointer, so that only storage with room for those links it.
pub(crate) type Escape = fn(&Ground<'_>, &Surroundings<'_>, Vec2, Vec2) -> Option<Vec2>;

pub(crate) const ESCAPE: Escape =
    |ground, among, from, velocity| escape(ground, among, from, velocity);

/// A particle sees each body move in one straight line through the tick, and never pushes it.
pub(crate) struct Surroundings<'a> {
    slots: &'a [BodySlot],
    /// Lists each body under [`Self::area`].
    grid: &'a Grid<&'a mut [u64]>,
    scenery: &'a Scenery<'a>,
    escape: Option<Escape>,
    crowd: Crowd,
    #[cfg(any(small_cpu, test))]
    bounds: Bounds,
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

    #[cfg_attr(small_cpu, inline(never))]
    pub(crate) fn new(
        slots: &'a [BodySlot],
        grid: &'a Grid<&'a mut [u64]>,
        scenery: &'a Scenery<'a>,
        escape: Option<Escape>,
    ) -> Self {
        let areas = slots.iter().filter(|slot| slot.stops_particles()).map(Self::area);
        Self {
            slots,
            grid,
            scenery,
            escape: escape.filter(|_| !scenery.segments.0.is_empty()),
            #[cfg(any(small_cpu, test))]
            bounds: match areas.clone().reduce(Bounds::joined) {
                Some(bodies) if scenery.segments.0.is_empty() => bodies.grown(super::crowd::MARGIN),
                _ => Bounds::of_world(scenery.ground.width, scenery.ground.height),
            },
            crowd: Crowd::new(&scenery.ground, areas),
        }
    }

    /// Whether it is plain at a glance that a move meets nothing.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn is_far(&self, from: Vec2, to: Vec2) -> bool {
        self.scenery.segments.0.is_empty() && !self.crowd.may_meet(from, to)
    }

    /// As [`Colliders::first`].
    #[inline(never)]
    fn first_near(
        &self,
        from: Vec2,
        velocity: Vec2,
        path: Vec2,
        left: Share,
    ) -> Option<ObstacleHit> {
        let mut first = self.cross(from, path).map(|(index, touch)| {
            (Surface::Segment(index), Touch { time: left * touch.time, ..touch }, Vec2::ZERO)
        });
        if self.crowd.may_meet(from, from.plus(path)) {
            self.bodies(Bounds::between(from, from + path).pixels(), |index, slot| {
                let mut drift = slot.body.position - slot.course.start;
                // Near the particle, a turn is much like a shift.
                if slot.body.is_turned() {
                    drift = (drift + slot.body.swing_at(from)).clamp_axes(MAX_SPEED);
                }
                let figure =
                    slot.figure(slot.body.position - drift.part(left), self.scenery.sprites);
                let sweep = Sweep { velocity: velocity - drift, span: left, flush: false };
                let found = Figure::Convex(Rounded::point(from)).sweep(&figure, &sweep);
                let surface = Surface::Body(slot.id(index));
                if let Some(touch) = if slot.body.one_way { found.one_way() } else { found }.touch()
                    && first.is_none_or(|(kept, first, _)| touch.beats(surface, &first, kept))
                {
                    if !slot.body.is_turned() {
                        drift = (drift + slot.body.swing_at(touch.point)).clamp_axes(MAX_SPEED);
                    }
                    first = Some((surface, touch, drift));
                }
            });
        }
        first.map(|(surface, touch, drift)| ObstacleHit {
            surface,
            time: touch.time,
            outward: touch.outward,
            drift,
            hollow: self
                .scenery
                .segments
                .ring(surface)
                .and_then(|ring| (self.scenery.segment_code?.hollow)(&ring, from, Scalar::ZERO)),
        })
    }

    /// The first segment on a path.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    fn cross(&self, from: Vec2, path: Vec2) -> Option<(u32, Touch)> {
        (self.scenery.code_for_segments()?.cross)(&self.scenery.segments, from, path)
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

    /// Around the world, and all that stops particles.
    pub(super) fn hull(&self) -> Bounds {
        let world = Bounds::of_world(self.scenery.ground.width, self.scenery.ground.height);
        let areas = self.slots.iter().filter(|slot| slot.stops_particles()).map(Self::area);
        self.scenery.segments.joined(areas.fold(world, Bounds::joined))
    }
}

/// What may come to cover a particle.
pub(super) trait Covers<'a>: Escapes {
    /// The first body that a point is inside, at the end of the tick.
    fn cover(&self, point: Vec2) -> Option<Figure<'a>>;

    /// False only if there is none. It is quicker to tell.
    fn may_cover(&self, point: Vec2) -> bool;

    /// Whether a body that was awake in the tick came within touch of a point.
    fn is_disturbed(&self, point: Vec2) -> bool;

    /// As [`Obstacles::advance`].
    #[inline(always)]
    fn advance_among(
        &self,
        flight: &Flight<'_>,
        row: &mut Row,
        driven: Option<&Driven>,
        events: &mut EventQueue<'_>,
    ) {
        if row.status.is_resting() && self.is_disturbed(row.position) {
            row.status.set_resting(false);
        }
        if flight.advance_with(self, row, driven, events)
            && self.may_cover(row.position)
            && let Some(own) = self.cover(row.position)
        {
            match uncover((flight, self), row, own, |point| self.cover(point)) {
                Some(free) => {
                    row.position = free;
                    row.status.set_resting(false);
                }
                None => die(row, Cause::Buried, events),
            }
        }
    }
}

impl<'a> Covers<'a> for Surroundings<'a> {
    #[inline(always)]
    fn may_cover(&self, point: Vec2) -> bool {
        !self.is_far(point, point)
    }

    #[cfg_attr(small_cpu, inline(never))]
    fn cover(&self, point: Vec2) -> Option<Figure<'a>> {
        let figure = |slot: &BodySlot| slot.figure(slot.body.position, self.scenery.sprites);
        let mut first = usize::MAX;
        if self.crowd.may_meet(point, point) {
            self.bodies(Bounds::between(point, point).pixels(), |index, slot| {
                if index < first && !slot.body.one_way && figure(slot).contains(point) {
                    first = index;
                }
            });
        }
        self.slots.get(first).map(figure)
    }

    #[cfg_attr(small_cpu, inline(never))]
    fn is_disturbed(&self, point: Vec2) -> bool {
        let (spot, mut disturbed) = (Bounds::between(point, point), false);
        if self.crowd.may_meet(point, point) {
            self.bodies(spot.pixels(), |_, slot| {
                disturbed |= slot.course.active && Self::area(slot).meets(&spot)
            });
        }
        disturbed
    }
}

impl Obstacles for Surroundings<'_> {
    fn advance(
        &self,
        flight: &Flight<'_>,
        row: &mut Row,
        driven: Option<&Driven>,
        events: &mut EventQueue<'_>,
    ) {
        self.advance_among(flight, row, driven, events);
    }

    #[cfg(any(small_cpu, test))]
    fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        !self.crowd.may_meet(from, to) && self.allows(from, to)
    }

    #[cfg(any(small_cpu, test))]
    fn bounds(&self) -> &Bounds {
        &self.bounds
    }

    #[cfg(feature = "simd")]
    fn each_near_a_body(&self, x: &[i32], y: &[i32]) -> u64 {
        let near = x.iter().zip(y).map(|(&x, &y)| self.crowd.is_near(Vec2::in_range(x, y)));
        near.rfold(0, |bits, near| 2 * bits + u64::from(near))
    }
}

impl Colliders for Surroundings<'_> {
    type Hit = ObstacleHit;

    fn open(obstacle: ObstacleHit) -> ObstacleHit {
        obstacle
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn first(&self, from: Vec2, velocity: Vec2, path: Vec2, left: Share) -> Option<ObstacleHit> {
        if self.is_far(from, from.plus(path)) {
            None
        } else {
            self.first_near(from, velocity, path, left)
        }
    }

    #[inline]
    fn allows(&self, from: Vec2, to: Vec2) -> bool {
        self.cross(from, to.plus(-from)).is_none()
    }

    fn hides(&self, from: Vec2, points: &[Vec2]) -> bool {
        let code = self.scenery.code_for_segments();
        code.is_some_and(|code| (code.hide)(&self.scenery.segments, from, points))
    }
}

impl Escapes for Surroundings<'_> {
    fn escape(&self, ground: &Ground<'_>, from: Vec2, velocity: Vec2) -> Option<Vec2> {
        match self.escape {
            Some(escape) => escape(ground, self, from, velocity),
            None => escape(ground, &(), from, velocity),
        }
    }
}
