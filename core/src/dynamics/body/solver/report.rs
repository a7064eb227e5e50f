//! Meetings that stop nothing: those of sensors, and of kinematic bodies with what is fixed.

use super::Solver;
use super::scenery::First;
use crate::dynamics::body::BodyId;
use crate::dynamics::event::{Contact, Event};
use crate::geometry::{Found, Sweep, normal_of};
use crate::handle::Surface;
use crate::math::{Normal, Share, Vec2};

/// One body's straight run from a share of the tick.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    pub(super) body: BodyId,
    pub(super) from: Share,
    pub(super) center: Vec2,
    /// Against what it passes.
    pub(super) velocity: Vec2,
}

impl Pass {
    /// The event for what was found on `other`, which moves at `drift`. An overlap is reported at the
    /// start of each tick, and at no other time.
    pub(super) fn event(&self, other: Surface, found: Found, drift: Vec2) -> Option<Event> {
        let Self { body, from, center, velocity } = *self;
        let overlap = Contact {
            body,
            other,
            point: center,
            normal: Normal::NONE,
            velocity,
            time: from,
            solid: false,
        };
        let contact = match found {
            Found::Touch(touch) => Contact {
                point: touch.point + drift.part(touch.time),
                normal: normal_of(touch.outward),
                time: Share::from_raw(from.raw() + touch.time.raw()),
                ..overlap
            },
            Found::Inside if from == Share::ZERO => overlap,
            _ => return None,
        };
        Some(Event::Contact(contact))
    }
}

impl Solver<'_, '_> {
    /// Reports what a body has passed into since its position was last brought up to date. Each
    /// stretch of time is looked at by whichever of a pair catches up first.
    #[inline(never)]
    pub(super) fn report_passes(&mut self, index: usize) -> Option<()> {
        let (own, now) = (self.slots.get(index)?, self.now);
        let (body, since, motion) = (own.id(index), own.course.since, own.course.motion);
        if own.body.is_ghost() && own.body.hits_terrain && since < now {
            let pass = Pass { body, from: since, center: own.body.position, velocity: motion };
            let figure = own.figure(pass.center, self.scenery.sprites);
            let First(surface, found) =
                self.scenery.sweep_level(&figure, motion, now.saturating_sub(since));
            pass.event(surface, found, Vec2::ZERO)
                .into_iter()
                .for_each(|event| self.events.push(event));
        }
        self.grid.near_in_order(self.grid.area(index), |other_index| {
            let Some(other) = self.slots.get(other_index) else { return };
            let from = since.max(other.course.since);
            if other_index == index
                || from >= now
                || !own.body.meets(&other.body)
                || own.body.stops(&other.body)
            {
                return;
            }
            let drift = other.course.motion;
            let pass =
                Pass { body, from, center: own.position_at(from), velocity: motion.plus(-drift) };
            let sweep =
                Sweep { velocity: pass.velocity, span: now.saturating_sub(from), flush: true };
            let found = self.scenery.sweep_body(own, pass.center, other, from, &sweep);
            if let Some(event) = pass.event(Surface::Body(other.id(other_index)), found, drift) {
                self.events.push(event);
                if let Some(watch) = self.watch {
                    let pair = [(body, own), (other.id(other_index), other)];
                    (watch.pass)(&mut self.overlaps, self.events, pair);
                }
            }
        });
        Some(())
    }
}
