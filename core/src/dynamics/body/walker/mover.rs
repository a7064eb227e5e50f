//! A walker part of the way through its tick, and what it runs into.

use super::{Footing, Joints, Walker, between_zero_and};
use crate::dynamics::body::slot::BodySlot;
use crate::dynamics::body::solver::{First, Solver};
use crate::dynamics::body::{Shape, Sides};
use crate::dynamics::event::Contact;
use crate::geometry::manifold::unit_normal;
use crate::geometry::{Touch, normal_of};
use crate::handle::Surface;
use crate::math::{MAX_SPEED, Normal, Scalar, Share, Vec2};

/// Lengths and speeds are in raw units, and directions at unit length.
pub(super) struct Mover<'a, 'events> {
    pub(super) solver: &'a Solver<'a, 'events>,
    pub(super) index: usize,
    pub(super) own: &'a BodySlot,
    pub(super) walker: &'a mut Walker,
    pub(super) joints: Joints,
    pub(super) up: Normal,
    /// Across that, the way that a positive pace goes.
    pub(super) side: Normal,
    /// The speed that gravity gives in a tick.
    pub(super) weight: i32,
    pub(super) position: Vec2,
    /// Whether the straight line from where it set out may cut through something.
    pub(super) is_bent: bool,
    /// The sides on which it has run into something firm.
    pub(super) blocked: Sides,
    /// The first thing that it has newly run into.
    pub(super) contact: Option<Contact>,
    /// Whether it was at a wall when the tick began.
    was_at_wall: bool,
    /// Whether the bodies have yet to move, so that their velocities hold forces that may be borne.
    pub(super) is_early: bool,
}

/// Where a sweep of the walker ends.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub(super) surface: Surface,
    pub(super) touch: Touch,
    /// Of the surface, at unit length.
    pub(super) normal: Normal,
    /// Of the walker.
    pub(super) position: Vec2,
}

impl Hit {
    pub(super) fn footing(&self) -> Footing {
        Footing { surface: self.surface, normal: self.normal }
    }
}

impl<'a, 'events> Mover<'a, 'events> {
    pub(super) fn new(
        solver: &'a Solver<'a, 'events>,
        index: usize,
        walker: &'a mut Walker,
        joints: Joints,
    ) -> Option<Self> {
        let (own, field) = (solver.slots.get(index)?, &solver.field);
        let position = own.body.position;
        let gravity = own.body.with_material_slot(solver.scenery.materials, field.forces, |it| {
            field.gravity(position, it)
        });
        let (down, weight) = match gravity == Vec2::ZERO {
            true => (unit_normal(Vec2::in_range(0, 1)).0, 0),
            false => unit_normal(gravity),
        };
        Some(Self {
            solver,
            index,
            own,
            was_at_wall: walker.at_wall,
            is_early: false,
            walker,
            joints,
            up: -down,
            side: if down.y < 0 { down.tangent() } else { -down.tangent() },
            weight,
            position,
            is_bent: false,
            blocked: Sides::NONE,
            contact: None,
        })
    }

    /// The first thing on a path. From inside something fixed there is no way on.
    pub(super) fn sweep(&self, from: Vec2, path: Vec2) -> Option<Hit> {
        let First(surface, found) = self.solver.first_obstacle(self.index, from, path);
        let stuck = Touch { outward: -path, point: from, ..Touch::NONE };
        let touch = match found {
            crate::geometry::Found::Inside if path != Vec2::ZERO => stuck,
            _ => found.touch()?,
        };
        let (normal, position) = (unit_normal(touch.outward).0, from + path.part(touch.time));
        Some(Hit { surface, touch, normal, position })
    }

    /// As far along a path as the way is free.
    pub(super) fn reach(&self, from: Vec2, path: Vec2) -> Vec2 {
        self.sweep(from, path).map_or(from + path, |hit| hit.position)
    }

    pub(super) fn body(&self, surface: Surface) -> Option<&'a BodySlot> {
        let Surface::Body(id) = surface else { return None };
        let slot = self.solver.slots.get(usize::from(id.index));
        slot.filter(|slot| slot.live && slot.generation == id.generation)
    }

    pub(super) fn is_dynamic(&self, surface: Surface) -> bool {
        self.body(surface).is_some_and(|slot| !slot.body.kinematic)
    }

    /// Whether only the solver can tell what comes of running into it.
    pub(super) fn may_move(&self, surface: Surface) -> bool {
        self.is_dynamic(surface) || self.body(surface).is_some_and(|slot| !slot.body.resting)
    }

    /// The velocity of some ground, under the walker's feet.
    pub(super) fn velocity_of(&self, Footing { surface, normal }: Footing) -> Vec2 {
        self.body(surface).map_or(Vec2::ZERO, |slot| {
            let pull = if self.is_early { slot.course.pull } else { Vec2::ZERO };
            slot.velocity_at(self.foot(slot, normal)) - pull
        })
    }

    /// Where it touches a body's side that has this normal, or the image of that across a seam.
    pub(super) fn foot(&self, on: &BodySlot, normal: Normal) -> Vec2 {
        let half = self.own.body.shape.half();
        let part = |half: Scalar, way: i16| half.raw() * i32::from(way.signum());
        let height = match self.own.body.shape {
            Shape::Disc(radius) => normal.times(radius.raw()),
            _ => Vec2::in_range(part(half.x, normal.x), part(half.y, normal.y)),
        };
        self.solver.scenery.nearest(self.position - height, on.body.position)
    }

    /// The cosine of the angle from up to a normal, in raw units.
    pub(super) fn rise(&self, normal: Normal) -> i32 {
        self.up.of(normal.times(Scalar::ONE.raw()))
    }

    /// The same from the side.
    pub(super) fn lean(&self, normal: Normal) -> i32 {
        self.side.of(normal.times(Scalar::ONE.raw()))
    }

    /// Along a surface that faces up, the way that a positive pace goes.
    pub(super) fn along(&self, normal: Normal) -> Normal {
        if self.lean(normal.tangent()) < 0 { -normal.tangent() } else { normal.tangent() }
    }

    /// Takes up a change of its speed along the ground. That first stops what it opposes.
    pub(super) fn take_up(&mut self, change: i32) {
        let Walker { pace, slip, .. } = self.walker;
        let lost = between_zero_and(*pace, Scalar::from_raw(-change));
        *pace -= lost;
        *slip = (*slip + lost + Scalar::from_raw(change)).clamp_size(MAX_SPEED);
    }

    /// Notes that a wall or a ceiling has stopped it, which it came at with `velocity`.
    pub(super) fn bump(&mut self, hit: &Hit, velocity: Vec2, time: Share) {
        let is_ceiling = -self.rise(hit.normal) > self.lean(hit.normal).abs();
        if is_ceiling || !self.was_at_wall {
            self.report(hit, velocity, time);
        }
        self.walker.at_ceiling |= is_ceiling;
        self.walker.at_wall |= !is_ceiling;
        self.blocked = self.blocked | Sides::behind(hit.normal);
    }

    pub(super) fn report(&mut self, hit: &Hit, velocity: Vec2, time: Share) {
        self.contact.get_or_insert(Contact {
            body: self.own.id(self.index),
            other: hit.surface,
            point: hit.touch.point,
            normal: normal_of(hit.touch.outward),
            velocity,
            time,
            solid: true,
        });
    }
}
