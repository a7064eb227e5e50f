//! The sweep that keeps a rotating body out of what is fixed, whatever its constraints missed.
//!
//! It lets the skin sink in, and never the core. A polygon goes by conservative advancement (Mirtich,
//! 1996): as far at a time as no point of it could close the gap.

use super::super::Scenery;
use super::mover::Mover;
use crate::dynamics::body::Shape;
use crate::dynamics::body::slot::BodySlot;
use crate::geometry::manifold::unit_normal;
use crate::geometry::polygon::Convex;
use crate::geometry::{Bounds, Figure, Found, Ring, Rounded, is_on_top};
use crate::math::{MAX_SPEED, Normal, Rotation, Scalar, Share, Vec2};

/// How often it slides along what stopped it and tries again.
const SLIDES: usize = 4;

/// The most advances towards one thing. After that it stops where it is, which is safe.
const ADVANCES: usize = 24;

/// What stops a way: when, and the move that would take its end clear.
#[derive(Clone, Copy)]
struct Stop {
    time: Share,
    lift: Vec2,
}

/// The body is in something from the start.
struct Buried;

struct Way<'a> {
    core: &'a Convex,
    skin: i32,
    path: Vec2,
    turn: i32,
    /// How far the turn could move a corner, in raw units.
    swing: i32,
}

impl Way<'_> {
    fn at(&self, time: Share) -> Convex {
        self.core.moved(Rotation::of(time.of_round(self.turn)), self.path.part(time))
    }

    /// The inside of a circle is convex, so only the end of the way can be out of it.
    fn confine(&self, ring: &Ring) -> Option<Stop> {
        let each = self.at(Share::ONE);
        let each = each.sides().iter().map(|side| unit_normal(ring.center - side.from));
        let (inward, distance) = each.max_by_key(|it| (it.1, it.0.y))?;
        let lack = distance - ring.radius.raw() + self.skin / 32;
        (lack > 0).then(|| Stop { time: Share::ZERO, lift: inward.times(lack + self.skin / 2) })
    }

    /// What stops it on one convex thing, or on a `ring` in place of that.
    #[inline(never)]
    fn advance(
        &self,
        thing: &Convex,
        ring: Option<Ring>,
        one_way: bool,
    ) -> Result<Option<Stop>, Buried> {
        let separation = |own: &Convex| {
            ring.map_or_else(|| own.separation(thing), |ring| own.ring_separation(&ring))
        };
        if let Some(ring) = ring.filter(|ring| self.core.is_within(ring)) {
            return if separation(self.core).1 < 0 { Err(Buried) } else { Ok(self.confine(&ring)) };
        }
        let (mut time, mut now) = (Share::ZERO, *self.core);
        let mut normal = Normal::NONE;
        for _ in 0..ADVANCES {
            let gap;
            (normal, gap) = separation(&now);
            if gap < 0 && time == Share::ZERO {
                return if one_way { Ok(None) } else { Err(Buried) };
            }
            let closing = self.swing - normal.of(self.path);
            if closing <= 0 || time.complement().of_round(closing) < gap - self.skin / 32 {
                return Ok(None);
            }
            if gap < self.skin / 16 {
                break;
            }
            let step = Share::from_ratio((gap - self.skin / 32) as u32, closing as u32);
            time = Share::from_raw(time.raw().saturating_add(step.raw())).min(Share::ONE);
            now = self.at(time);
        }
        let top = ring.map_or_else(
            || thing.lowest(-normal),
            |ring| ring.center + normal.times(ring.radius.raw()),
        );
        let lack = self.skin / 2 - self.at(Share::ONE).height(top, normal);
        let stops = !one_way || is_on_top(normal.as_vector(), true);
        Ok(stops.then(|| Stop { time, lift: normal.times(lack.clamp(0, 1 << 28)) }))
    }
}

impl Scenery<'_> {
    /// As much of a move and a turn as keeps a body clear. `None` if it is buried.
    #[inline]
    pub(super) fn clear_way(
        &self,
        slot: &BodySlot,
        mover: &Mover,
        path: Vec2,
        turn: i32,
    ) -> Option<(Vec2, i32)> {
        let swing = if slot.body.is_turned() { mover.arc(turn) } else { 0 };
        let area = mover.bounds.swept(path).grown(Scalar::in_range(swing));
        match self.is_clear_in(area.pixels()) {
            true => Some((path, turn)),
            false => self.slide(slot, mover, path, turn).ok(),
        }
    }

    #[inline(never)]
    fn slide(
        &self,
        slot: &BodySlot,
        mover: &Mover,
        mut path: Vec2,
        mut turn: i32,
    ) -> Result<(Vec2, i32), Buried> {
        let body = &slot.body;
        let is_bare = self.segments.0.is_empty() && self.ground.mask.bytes().is_empty();
        let is_stopped = body.hits_terrain && !body.is_ghost() && !is_bare;
        let core = if is_stopped && body.is_turned() {
            mover.shape.shrunk(mover.skin)
        } else {
            Convex::EMPTY
        };
        let mut best = (Share::ZERO, Vec2::ZERO, 0);
        for slide in 0..=SLIDES {
            if slide == SLIDES && best.0 == Share::ZERO && body.is_turned() {
                // It is too close to turn, and must first move off.
                turn = 0;
            }
            path = self.within_walls(slot, mover, path, turn);
            let stop = match body.shape {
                _ if !is_stopped => None,
                Shape::Disc(radius) => self.stop_disc(body.position, radius, mover.skin, path)?,
                _ => self.stop_polygon(&Way {
                    core: &core,
                    skin: mover.skin,
                    path,
                    turn,
                    swing: mover.arc(turn),
                })?,
            };
            let Some(Stop { time, lift }) = stop else { return Ok((path, turn)) };
            if time > best.0 {
                best = (time, path.part(time), time.of_round(turn));
            }
            path = (path + lift).clamp_axes(MAX_SPEED);
        }
        Ok((best.1, best.2))
    }

    /// A path whose end leaves less than the skin in a wall.
    fn within_walls(&self, slot: &BodySlot, mover: &Mover, path: Vec2, turn: i32) -> Vec2 {
        let end = match slot.body.is_turned() && turn != 0 {
            true => mover.shape.moved(Rotation::of(turn), path).bounds(),
            false => mover.bounds.moved(path),
        };
        // A paddle may dip into a wall.
        let end = match slot.body.kinematic {
            true => Rounded::point(slot.body.position + path),
            false => Rounded::filling(end.grown(Scalar::in_range(mover.skin / 8 - mover.skin))),
        };
        let place = slot.body.position
            + path
            + (self.ground.keep_within(end.center, end.half) - end.center);
        (self.ground.keep_within(place, Vec2::ZERO) - slot.body.position).clamp_axes(MAX_SPEED)
    }

    fn stop_disc(
        &self,
        center: Vec2,
        radius: Scalar,
        skin: i32,
        path: Vec2,
    ) -> Result<Option<Stop>, Buried> {
        let core = Rounded { radius, ..Rounded::point(center) }.shrunk(skin - skin / 8);
        match self.sweep_level(&Figure::Convex(core), path, Share::ONE).1 {
            Found::Nothing => Ok(None),
            Found::Inside => Err(Buried),
            Found::Touch(touch) => {
                let normal = unit_normal(touch.outward).0;
                let lack = skin / 4 - normal.of(path.part(touch.time.complement()));
                Ok(Some(Stop { time: touch.time, lift: normal.times(lack) }))
            }
        }
    }

    fn stop_polygon(&self, way: &Way<'_>) -> Result<Option<Stop>, Buried> {
        let area: Bounds =
            way.core.bounds().swept(way.path).grown(Scalar::in_range(way.swing + way.skin / 16));
        let mut first = Ok(None::<Stop>);
        let mut meet = |thing: &Convex, ring: Option<Ring>, one_way: bool| {
            let Ok(kept) = first else { return };
            let rank = |it: &Stop| (it.time, it.lift.y, it.lift.x.abs());
            // Each is judged on the whole way, so that their order decides nothing.
            match way.advance(thing, ring, one_way) {
                Ok(Some(new)) if kept.is_none_or(|kept| rank(&new) < rank(&kept)) => {
                    first = Ok(Some(new))
                }
                Ok(_) => {}
                Err(buried) => first = Err(buried),
            }
        };
        for shift in self.level_shifts(area) {
            let terrain = Figure::Pixels { origin: -shift, mask: self.ground.mask };
            terrain.parts(area, |run| meet(&Convex::of_rounded(run), None, false));
        }
        self.segments_near(area, |_, it| {
            meet(&Convex::of_line([it.from, it.to]), it.ring(), it.one_way)
        });
        first
    }
}
