//! One tick of all bodies.
//!
//! Each body moves in straight lines from contact to contact, and contacts are dealt with in the
//! order in which they happen. So nothing ever overlaps, however fast it goes, and no solver has to
//! push things apart afterwards.

mod climb;
mod foresee;
mod report;
mod respond;
mod rest;
mod untangle;

use super::grid::Grid;
use super::slot::{BodySlot, Course};
use super::{Body, Sides};
use crate::event::{Event, EventQueue, Surface};
use crate::force::{Field, MAX_SPEED, MaterialSlot};
use crate::geometry::Bounds;
use crate::geometry::segment::Segments;
use crate::math::{Share, Vec2};
use crate::terrain::{Edges, Ground};

/// What bodies move among, and cannot change.
#[derive(Clone, Copy)]
pub(crate) struct Scenery<'a> {
    pub(crate) ground: Ground<'a>,
    pub(crate) segments: Segments<'a>,
    pub(crate) sprites: &'a [u8],
}

pub(crate) struct Solver<'a, 'events> {
    pub(crate) slots: &'a mut [BodySlot],
    pub(crate) grid: Grid<'a>,
    pub(crate) scenery: Scenery<'a>,
    pub(crate) field: Field<'a>,
    pub(crate) materials: &'a [MaterialSlot],
    pub(crate) events: &'a mut EventQueue<'events>,
    /// The share of the tick that has passed.
    pub(crate) now: Share,
    /// Whether any body only reports some of what it meets.
    pub(crate) has_ghosts: bool,
}

impl Solver<'_, '_> {
    pub(crate) fn step(&mut self) {
        self.start();
        for index in 0..self.slots.len() {
            if self.slots.get(index).is_some_and(|slot| slot.course.active) {
                self.foresee(index, true);
            }
        }
        // Each turn uses up a body's contact, or renews a forecast that such a contact voided.
        while let Some(index) = self.grid.first() {
            self.take_turn(index);
        }
        self.finish();
    }

    fn start(&mut self) {
        let restless = self.field.is_restless();
        for index in 0..self.slots.len() {
            let Some(slot) = self.slots.get_mut(index) else { continue };
            slot.course = Course { start: slot.body.position, ..Course::STILL };
            if slot.live {
                slot.body.turn();
                self.has_ghosts |= slot.body.is_ghost();
                if restless || !slot.body.resting {
                    launch(slot, &self.field, self.materials);
                }
            }
        }
        self.list(BodySlot::reach);
        if self.has_ghosts {
            self.wake_the_carried();
        }
    }

    /// Fills the grid anew, with each body under `area`.
    pub(crate) fn list(&mut self, area: impl Fn(&BodySlot) -> Bounds) {
        let (mut sides, mut count) = (0u32, 0u32);
        // A sample is enough, and a mean of logarithms is not swayed by a few giants.
        for slot in self.slots.iter().filter(|slot| slot.live).take(32) {
            let Bounds { min, max } = area(slot);
            sides += (((max - min).max_abs().floor() as u32 + 1) * 2).checked_ilog2().unwrap_or(0);
            count += 1;
        }
        self.grid.clear(1 << (sides + count / 2).checked_div(count).unwrap_or(0).min(14));
        for (index, slot) in self.slots.iter().enumerate().filter(|(_, slot)| slot.live) {
            self.grid.place(index, area(slot).pixels());
        }
    }

    fn take_turn(&mut self, index: usize) -> Option<()> {
        let (surface, revision, touch) = self.slots.get(index)?.course.next;
        self.now = touch.time;
        let other =
            if let Surface::Body(id) = surface { Some(usize::from(id.index)) } else { None };
        let void = other
            .and_then(|other| self.slots.get(other))
            .is_some_and(|slot| slot.course.revision != revision);
        if !void {
            self.respond(index, other, surface, &touch);
        }
        self.foresee(index, false)
    }

    /// Brings a body's position up to now.
    fn catch_up(&mut self, index: usize) -> Option<&mut BodySlot> {
        if self.has_ghosts {
            self.report_passes(index);
        }
        let slot = self.slots.get_mut(index)?;
        (slot.body.position, slot.course.since) = (slot.position_at(self.now), self.now);
        Some(slot)
    }

    /// Puts a body that has caught up on the course of its velocity, or halts it.
    fn redirect(&mut self, index: usize) -> Option<()> {
        let slot = self.slots.get_mut(index)?;
        slot.course.motion = if slot.course.halted { Vec2::ZERO } else { slot.body.velocity };
        slot.course.revision = slot.course.revision.wrapping_add(1);
        self.grid.place(index, slot.reach().pixels())
    }

    fn finish(&mut self) {
        self.now = Share::ONE;
        // Ghosts first: they report their meetings with all others, who then need not look.
        for index in 0..if self.has_ghosts { self.slots.len() } else { 0 } {
            if self.slots.get(index).is_some_and(|slot| slot.live && slot.body.is_ghost()) {
                self.catch_up(index);
            }
        }
        let mut any_supported = false;
        for slot in self.slots.iter_mut().filter(|slot| slot.live) {
            (slot.body.position, slot.course.since) = (slot.position_at(Share::ONE), Share::ONE);
            if slot.course.active && !slot.body.resting {
                slot.settle();
            }
            any_supported |= slot.body.resting && slot.body.blocked != Sides::NONE;
        }
        for index in 0..self.slots.len() {
            self.untangle(index);
            if any_supported {
                self.wake_the_deserted(index);
            }
            if self.scenery.ground.edges != Edges::Wall
                && let Some(slot) =
                    self.slots.get(index).filter(|slot| slot.has_left(&self.scenery.ground))
            {
                self.events.push(Event::Left(slot.id(index)));
            }
        }
    }
}

impl BodySlot {
    /// Whether this tick took all of it out of the world.
    pub(crate) fn has_left(&self, ground: &Ground<'_>) -> bool {
        self.course.active
            && !self
                .bounds(self.body.position)
                .meets(&Bounds::of_world(ground.width, ground.height))
    }
}

/// Applies this tick's steer and forces.
#[inline]
fn launch(slot: &mut BodySlot, field: &Field<'_>, materials: &[MaterialSlot]) {
    let before = slot.body.velocity;
    if !slot.body.kinematic {
        let Body { position, steer, thrust, material, mass, .. } = slot.body;
        let thrust = if steer == Vec2::ZERO { steer } else { steer * thrust };
        let steered = before.plus(thrust).clamp_axes(MAX_SPEED);
        let driven = match mass {
            None => field.drive(position, steered, MaterialSlot::of(materials, material)),
            Some(_) => {
                field.drive(position, steered, &slot.body.material_slot(materials, field.forces))
            }
        };
        slot.body.velocity = driven.velocity;
        slot.course.pull = driven.pull.plus(thrust).clamp_axes(MAX_SPEED);
        slot.course.push = driven.velocity.plus(-before).max_abs();
    }
    (slot.body.resting, slot.body.blocked) = (false, Sides::NONE);
    (slot.course.motion, slot.course.active) = (slot.body.velocity, true);
}
