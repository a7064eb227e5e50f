//! The start of a tick: steers, forces, and the first touches on what is fixed.

use super::scenery::First;
use super::{Scenery, Solver};
use crate::dynamics::body::agenda::Agenda;
use crate::dynamics::body::grid::Area;
use crate::dynamics::body::slot::{BodySlot, Course, Forecast};
use crate::dynamics::body::{Body, Sides};
use crate::dynamics::force::{Field, MAX_SPEED, MaterialSlot};
use crate::geometry::Found;
use crate::math::{Share, Vec2};

impl BodySlot {
    /// Applies this tick's steer and forces, and sets it going.
    #[inline(always)]
    fn launch(&mut self, field: &Field<'_>, materials: &[MaterialSlot]) {
        if !field.forces.is_empty() || self.body.steer != Vec2::ZERO {
            self.drive(field, materials);
        }
        let Self { body, course, .. } = self;
        (body.resting, body.blocked, course.active) = (false, Sides::NONE, true);
        (course.motion, course.end) = (body.velocity, body.position.plus(body.velocity));
    }

    #[inline(never)]
    fn drive(&mut self, field: &Field<'_>, materials: &[MaterialSlot]) {
        let Body { position, velocity: before, steer, thrust, kinematic: false, .. } = self.body
        else {
            return;
        };
        let thrust = if steer == Vec2::ZERO { steer } else { steer * thrust };
        let steered = before.plus(thrust).clamp_axes(MAX_SPEED);
        let driven = self.body.with_material_slot(materials, field.forces, |material| {
            field.drive(position, steered, material)
        });
        (self.body.velocity, self.course.before) = (driven.velocity, before);
        self.course.pull = driven.pull.plus(thrust).clamp_axes(MAX_SPEED);
        self.course.push = driven.velocity.plus(-before).max_abs();
    }

    /// Halts one that is inside something fixed, until the end of the tick frees it.
    pub(super) fn hold_fast(&mut self) {
        self.body.velocity = (self.body.velocity - self.course.pull).clamp_axes(MAX_SPEED);
        self.course.halted = true;
        self.set_course();
    }

    /// Enters the first touch of a launched body on anything fixed. Returns its area after that.
    #[inline(never)]
    fn meet_fixed(&mut self, index: usize, scenery: &Scenery<'_>, agenda: &mut Agenda<'_>) -> Area {
        match scenery.foresee_fixed(self, Share::ZERO) {
            First(surface, Found::Touch(touch)) => {
                Forecast { surface, revision: 0, touch }.enter(index, self, agenda)
            }
            First(_, Found::Inside) => {
                self.course.tangled = true;
                if self.course.motion != Vec2::ZERO {
                    self.hold_fast();
                }
            }
            First(_, Found::Nothing) => {}
        }
        self.area()
    }
}

impl Solver<'_, '_> {
    /// Sets each body that is awake on its course, and lists all. Returns how many are awake.
    #[inline(never)]
    pub(super) fn start(&mut self) -> usize {
        let (restless, usual_level) = (self.field.is_restless(), self.usual_level());
        let Self { slots, grid, agenda, scenery, field, materials, has_ghosts, .. } = self;
        // The tops of two stacks, of bodies that may wake others.
        let (mut carriers, mut roused) = (None, None);
        let (mut asleep, open) = (0, self.open);
        grid.fill(usual_level, slots, |index, slot| {
            let start = slot.body.position;
            slot.course = Course { start, end: start, ..Course::STILL };
            if !slot.live {
                asleep += 1;
                return Area::NOWHERE;
            }
            slot.body.turn();
            if slot.body.is_ghost() {
                *has_ghosts = true;
            }
            if slot.body.resting && !restless {
                asleep += 1;
                return slot.area();
            }
            let Body { kinematic, blocked, velocity, steer, .. } = &slot.body;
            if *kinematic && *velocity != Vec2::ZERO {
                slot.course.under = carriers.replace(index as u16);
            } else if *blocked != Sides::NONE && [*velocity, *steer] == [Vec2::ZERO; 2] {
                slot.course.under = roused.replace(index as u16);
            }
            slot.launch(field, materials);
            let area = slot.area();
            if area.is_within(open) { area } else { slot.meet_fixed(index, scenery, agenda) }
        });

        // What a platform carries or will push moves with it, and a stack falls as one.
        self.wake_from(carriers, |_, _| true);
        self.wake_from(roused, |pull, offset| pull.dot_wide(offset) < 0);
        self.slots.len() - asleep
    }

    /// Wakes, in time for this tick's forces, all that rests on a stack of bodies, and all that rests on
    /// those. `spreads` chooses among a body's neighbours, by its pull and their offset from it.
    #[inline(never)]
    fn wake_from(&mut self, mut top: Option<u16>, spreads: fn(Vec2, Vec2) -> bool) -> Option<()> {
        while let Some(index) = top.map(usize::from) {
            let slot = self.slots.get_mut(index)?;
            let area = slot.meet_fixed(index, &self.scenery, &mut self.agenda);
            let (body, place, pull) = (slot.body, slot.reach(), slot.course.pull);
            top = slot.course.under;
            self.grid.place(index, area);
            self.grid.near(area, |other| {
                if let Some(slot) = self.slots.get_mut(other)
                    && !slot.body.kinematic
                    && slot.may_rest_on(&body, &place)
                    && spreads(pull, slot.body.position - body.position)
                {
                    slot.launch(&self.field, self.materials);
                    slot.course.under = top.replace(other as u16);
                }
            });
        }
        Some(())
    }
}
