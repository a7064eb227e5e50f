//! The start of a tick: steers, forces, and the first touches on what is fixed.

use super::foresee::expect;
use super::scenery::First;
use super::{Scenery, Solver};
use crate::body::slot::{BodySlot, Course};
use crate::body::{Body, Sides, agenda};
use crate::force::{Field, MAX_SPEED, MaterialSlot};
use crate::geometry::Found;
use crate::math::{Share, Vec2};
use crate::terrain::PixelBox;

impl BodySlot {
    /// Applies this tick's steer and forces.
    #[inline(always)]
    fn launch(&mut self, field: &Field<'_>, materials: &[MaterialSlot]) {
        let Body { position, velocity: before, steer, thrust, kinematic, .. } = self.body;
        if !kinematic && (steer != Vec2::ZERO || !field.forces.is_empty()) {
            let thrust = if steer == Vec2::ZERO { steer } else { steer * thrust };
            let steered = before.plus(thrust).clamp_axes(MAX_SPEED);
            let driven = self.body.with_material_slot(materials, field.forces, |material| {
                field.drive(position, steered, material)
            });
            self.body.velocity = driven.velocity;
            self.course.pull = driven.pull.plus(thrust).clamp_axes(MAX_SPEED);
            self.course.push = driven.velocity.plus(-before).max_abs();
        }
        (self.body.resting, self.body.blocked) = (false, Sides::NONE);
        (self.course.motion, self.course.active) = (self.body.velocity, true);
    }

    /// Halts one that is inside something fixed, until the end of the tick frees it.
    pub(super) fn hold_fast(&mut self) {
        self.body.velocity = (self.body.velocity - self.course.pull).clamp_axes(MAX_SPEED);
        (self.course.halted, self.course.motion) = (true, Vec2::ZERO);
    }

    /// All that it could touch in the tick, before its first contact.
    #[inline(always)]
    fn first_reach(&self) -> PixelBox {
        self.bounds_between(self.body.position, self.body.position.plus(self.course.motion))
            .pixels()
    }
}

/// Enters the first touch of a launched body on anything fixed. Returns its reach after that.
#[inline(never)]
fn meet_fixed(slots: &mut [BodySlot], index: usize, scenery: &Scenery<'_>) -> Option<PixelBox> {
    let slot = slots.get_mut(index)?;
    let First(surface, found) = scenery.foresee_fixed(slot, Share::ZERO);
    if found == Found::Inside {
        slot.course.tangled = true;
        if slot.course.motion != Vec2::ZERO {
            slot.hold_fast();
        }
    }
    let reach = slot.first_reach();
    found.touch().and_then(|touch| expect(slots, index, surface, touch));
    Some(reach)
}

impl Solver<'_, '_> {
    /// Sets each body that is awake on its course, and lists all. Returns how many are awake.
    pub(super) fn start(&mut self) -> usize {
        agenda::recover(self.slots);
        let (restless, usual_side) = (self.field.is_restless(), self.usual_side());
        let (slots, scenery, field, materials) =
            (&mut *self.slots, self.scenery, self.field, self.materials);
        let (mut awake, mut has_ghosts) = (0, false);
        self.grid.fill(usual_side, |index| {
            let slot = slots.get_mut(index)?;
            slot.course = Course { start: slot.body.position, ..Course::STILL };
            if !slot.live {
                return None;
            }
            slot.body.turn();
            has_ghosts |= slot.body.is_ghost();
            if slot.body.resting && !restless {
                return Some(slot.first_reach());
            }
            awake += 1;
            slot.launch(&field, materials);
            let reach = slot.first_reach();
            if scenery.is_empty_in(reach) {
                Some(reach)
            } else {
                meet_fixed(slots, index, &scenery)
            }
        });
        self.has_ghosts = has_ghosts;
        if has_ghosts {
            self.wake_the_carried();
        }
        awake
    }

    /// Wakes all that a moving kinematic body carries or will push, in time for this tick's forces.
    #[inline(never)]
    fn wake_the_carried(&mut self) -> Option<()> {
        // A stack of those whose neighbours are yet to be woken.
        let mut top = None;
        for (index, slot) in self.slots.iter_mut().enumerate() {
            if slot.body.kinematic && slot.course.motion != Vec2::ZERO {
                slot.course.under = top.replace(index as u16);
            }
        }
        while let Some(index) = top.map(usize::from) {
            let reach = match self.slots.get(index)?.body.kinematic {
                true => self.grid.area(index),
                false => meet_fixed(self.slots, index, &self.scenery)?,
            };
            self.grid.place(index, reach);
            let slot = self.slots.get(index)?;
            let (body, place) = (slot.body, slot.reach());
            top = slot.course.under;
            self.grid.near(reach, |other| {
                if let Some(slot) = self.slots.get_mut(other)
                    && !slot.body.kinematic
                    && slot.may_rest_on(&body, &place)
                {
                    slot.launch(&self.field, self.materials);
                    slot.course.under = top.replace(other as u16);
                }
            });
        }
        Some(())
    }
}
