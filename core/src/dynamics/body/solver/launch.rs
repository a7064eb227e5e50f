//! The start of a tick: steers, forces, and the first touches on what is fixed.

use super::impact::is_bouncy;
use super::scenery::First;
use super::{Scenery, Solver};
use crate::dynamics::body::agenda::Agenda;
use crate::dynamics::body::broad_phase::Area;
use crate::dynamics::body::slot::{BodySlot, Course, Forecast};
use crate::dynamics::body::{Body, Sides};
use crate::dynamics::force::{Field, MAX_SPEED, MaterialSlot};
use crate::geometry::manifold::unit_normal;
use crate::geometry::{Found, Touch};
use crate::math::{Share, Vec2};

impl BodySlot {
    /// Applies this tick's steer and forces, and sets it going.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(super) fn launch(&mut self, field: &Field<'_>, scenery: &Scenery<'_>) {
        if !field.forces.is_empty() || self.body.steer != Vec2::ZERO {
            self.drive(field, scenery.materials);
        }
        if let Some(water) = &scenery.water {
            (water.float.launch)(self, scenery, field);
        }
        let Self { body, course, .. } = self;
        (course.braced, body.blocked) = (body.blocked, Sides::NONE);
        (body.resting, course.active) = (false, true);
        (course.motion, course.end) = (body.velocity, body.position.plus(body.velocity));
    }

    #[inline(never)]
    fn drive(&mut self, field: &Field<'_>, materials: &[MaterialSlot]) {
        let Body { position, velocity: before, steer, thrust, kinematic: false, .. } = self.body
        else {
            return;
        };
        if self.walks {
            return;
        }
        let thrust = if steer == Vec2::ZERO { steer } else { steer * thrust };
        let steered = before.plus(thrust).clamp_axes(MAX_SPEED);
        let driven = self.body.with_material_slot(materials, field.forces, |material| {
            field.drive(position, steered, material)
        });
        (self.body.velocity, self.course.spare) = (driven.velocity, before);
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
    pub(super) fn meet_fixed(
        &mut self,
        index: usize,
        scenery: &Scenery<'_>,
        agenda: &mut Agenda<'_>,
    ) -> Area {
        match scenery.foresee_fixed(self, Share::ZERO) {
            First(surface, Found::Touch(touch)) => {
                self.course.pressed |= self.is_pressed_by(None, &touch, scenery.materials);
                Forecast { surface, revision: 0, touch }.enter(index, self, agenda)
            }
            First(_, Found::Inside) => {
                self.course.buried = true;
                if self.course.motion != Vec2::ZERO {
                    self.hold_fast();
                }
            }
            First(_, Found::Nothing) => {}
        }
        self.area()
    }

    /// Whether a touch on another body, or on something fixed, is there from the start of the tick
    /// and is too soft for a bounce.
    #[inline]
    pub(super) fn is_pressed_by(
        &self,
        other: Option<&Self>,
        touch: &Touch,
        materials: &[MaterialSlot],
    ) -> bool {
        touch.time == Share::ZERO && !self.bounces_off(other, touch.outward, materials)
    }

    #[inline(never)]
    pub(super) fn bounces_off(
        &self,
        other: Option<&Self>,
        outward: Vec2,
        materials: &[MaterialSlot],
    ) -> bool {
        let velocity = self.body.velocity.plus(-other.map_or(Vec2::ZERO, |it| it.body.velocity));
        let (bounce, push) = self.bounce_with(other, materials);
        is_bouncy(-unit_normal(outward).0.of(velocity), bounce, push)
    }
}

impl Solver<'_, '_> {
    /// Sets each body that is awake on its course, and lists all. Returns how many of those are not
    /// known to be pressed.
    #[inline(never)]
    pub(crate) fn start(&mut self) -> usize {
        debug_assert!(self.agenda.is_clear());
        let (restless, usual_level) = (self.field.is_restless(), self.usual_level());
        let Self { slots, grid, agenda, scenery, field, has_ghosts, has_pressed, .. } = self;
        let (mut others, open) = (0, self.open);
        grid.fill(usual_level, slots, |index, slot| {
            let start = slot.body.position;
            slot.course = Course { start, end: start, ..Course::STILL };
            if !slot.live {
                others += 1;
                return Area::NOWHERE;
            }
            slot.body.turn();
            if slot.body.is_ghost() {
                *has_ghosts = true;
            }
            if slot.body.resting && !restless {
                (others, slot.course.braced) = (others + 1, slot.body.blocked);
                return slot.area();
            }
            let Body { kinematic, blocked, lasting, .. } = slot.body;
            slot.launch(field, scenery);
            if kinematic || blocked != Sides::NONE || lasting != 0 {
                (slot.course.pressed, *has_pressed) = (true, true);
                if !kinematic {
                    others += 1;
                    return slot.area();
                }
            }
            let area = slot.area();
            if area.is_within(open) {
                return area;
            }
            let area = slot.meet_fixed(index, scenery, agenda);
            *has_pressed |= slot.course.pressed;
            area
        });
        self.scenery.seams.into_iter().for_each(|seams| (seams.start)(self));
        self.slots.len() - others
    }
}
