//! One tick of all bodies.
//!
//! Each body moves in straight lines from contact to contact, and contacts are dealt with in the
//! order in which they happen. So nothing ever overlaps, however fast it goes, and no solver has to
//! push things apart afterwards.

mod climb;
mod foresee;
mod launch;
mod report;
mod respond;
mod rest;
mod scenery;
mod untangle;

pub(crate) use scenery::Scenery;

use super::Sides;
use super::agenda::Agenda;
use super::grid::{Area, Grid};
use super::slot::{BodySlot, Forecast};
use crate::dynamics::event::{Event, EventQueue};
use crate::dynamics::force::{Field, MaterialSlot};
use crate::geometry::Bounds;
use crate::handle::Surface;
use crate::math::Share;
use crate::terrain::{Edges, Ground};

pub(crate) struct Solver<'a, 'events> {
    pub(crate) slots: &'a mut [BodySlot],
    pub(crate) grid: Grid<'a>,
    pub(crate) agenda: Agenda<'a>,
    pub(crate) scenery: Scenery<'a>,
    pub(crate) field: Field<'a>,
    pub(crate) materials: &'a [MaterialSlot],
    pub(crate) events: &'a mut EventQueue<'events>,
    /// The share of the tick that has passed.
    pub(crate) now: Share,
    /// Whether any body only reports some of what it meets.
    pub(crate) has_ghosts: bool,
    /// The world, if nothing fixed is in it.
    pub(crate) open: Area,
}

impl Solver<'_, '_> {
    pub(crate) fn step(&mut self) {
        let awake = self.start();
        self.foresee_pairs(awake);
        // Each turn uses up a body's contact, or renews a forecast that such a contact voided.
        while let Some(index) = self.agenda.first() {
            self.take_turn(index);
        }
        self.finish();
    }

    /// Fills the grid anew, with each body under all that it covered in the tick.
    pub(crate) fn list_ways(&mut self) {
        self.grid.fill(
            self.usual_level(),
            self.slots,
            |_, BodySlot { body, course, live, .. }| match live {
                true => Area::swept(course.start, body.position, body.shape.half()),
                false => Area::NOWHERE,
            },
        );
    }

    /// The grid's level that suits most bodies.
    fn usual_level(&self) -> u32 {
        let (mut sides, mut count) = (0u32, 0u32);
        // A sample is enough, and a mean of logarithms is not swayed by a few giants.
        let sample = self.slots.iter().step_by(self.slots.len() / 16 + 1);
        for BodySlot { body, .. } in sample.filter(|slot| slot.live) {
            let side = (body.shape.size().max_abs() + body.velocity.max_abs()).floor();
            (sides, count) = (sides + (side as u32 + 2).ilog2() + 1, count + 1);
        }
        (sides + count / 2).checked_div(count).unwrap_or(4)
    }

    fn take_turn(&mut self, index: usize) -> Option<()> {
        let Forecast { surface, revision, touch } = self.slots.get(index)?.next;
        self.now = touch.time;
        let other =
            if let Surface::Body(id) = surface { Some(usize::from(id.index)) } else { None };
        let void = other
            .and_then(|other| self.slots.get(other))
            .is_some_and(|slot| slot.course.revision != revision);
        if !void {
            self.respond(index, other, surface, &touch);
        }
        self.foresee(index)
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
    #[inline(always)]
    fn redirect(&mut self, index: usize) -> Option<()> {
        let slot = self.slots.get_mut(index)?;
        slot.set_course();
        slot.course.revision = slot.course.revision.wrapping_add(1);
        self.grid.place(index, slot.area())
    }

    #[inline(never)]
    fn finish(&mut self) {
        self.now = Share::ONE;
        // Ghosts first: they report their meetings with all others, who then need not look.
        for index in 0..if self.has_ghosts { self.slots.len() } else { 0 } {
            if self.slots.get(index).is_some_and(|slot| slot.live && slot.body.is_ghost()) {
                self.catch_up(index);
            }
        }
        let (mut any_supported, mut any_tangled) = (false, false);
        for slot in self.slots.iter_mut() {
            // An empty slot has stayed where it was, and is not active.
            (slot.body.position, slot.course.since) = (slot.course.end, Share::ONE);
            if slot.coasts() {
                slot.body.wedged = 0;
                continue;
            }
            if slot.course.active && !slot.body.resting {
                slot.settle();
            }
            any_supported |= slot.body.resting && slot.body.blocked != Sides::NONE;
            any_tangled |= slot.course.tangled;
        }
        if any_tangled {
            self.untangle();
        }
        let is_open = self.scenery.ground.edges != Edges::Wall;
        for index in 0..if any_supported || is_open { self.slots.len() } else { 0 } {
            if any_supported {
                self.wake_the_deserted(index);
            }
            if is_open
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
