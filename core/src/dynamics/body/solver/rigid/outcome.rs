//! What the soft steps leave: events, held sides, and each body's course.

use super::super::{Scenery, Solver};
use super::island::AFLOAT;
use super::mover::{FINE_BITS, Mover, SHARE_BITS, mover};
use super::{Rigid, Stores};
use crate::dynamics::body::Sides;
use crate::dynamics::body::contact::FIXED;
use crate::dynamics::body::rotor::Rotor;
use crate::dynamics::body::slot::{BodySlot, Marks};
use crate::dynamics::event::Contact;
use crate::dynamics::workers::Workers;
use crate::geometry::normal_of;
use crate::math::{MAX_SPEED, Share, Vec2};

impl Rigid<'_, '_, '_, '_> {
    /// Tells of the contacts that pushed and the joints that broke, and sets the sides that are held.
    #[inline(never)]
    pub(super) fn report(&mut self) {
        for it in self
            .stores
            .constraints
            .iter()
            .take(self.len)
            .filter(|it| it.rows.borne != [0; 2] || it.has_knocked)
        {
            let Some(body) = self
                .solver
                .slots
                .get(usize::from(it.bodies[0]))
                .map(|slot| slot.id(it.bodies[0].into()))
            else {
                continue;
            };
            let (other, point, velocity, time) = (it.surface, it.point, it.velocity, Share::ZERO);
            self.solver.events.push_contact(|| {
                let normal = normal_of(it.normal.as_vector());
                Contact { body, other, point, normal, velocity, time, solid: true }
            });
            let is_firm = it.rows.share == 1 << SHARE_BITS;
            let marks = mover(self.stores.movers, it.bodies[0]).marks;
            // What bobs takes all of its push in the first substep.
            if (it.load() > 0 || marks.has(AFLOAT)) && (is_firm || marks.has(Marks::ANCHORED)) {
                for (index, normal) in it.bodies.into_iter().zip([it.normal, -it.normal]) {
                    // Another body that yields holds it only from below.
                    if let Some(slot) = self.solver.slots.get_mut(usize::from(index))
                        && !slot.body.kinematic
                        && (is_firm || Sides::behind(normal) == Sides::behind(-slot.node.down))
                    {
                        slot.body.blocked = slot.body.blocked | Sides::behind(normal);
                    }
                }
            }
        }
        self.report_joints();
    }

    /// Gives the claimed bodies their velocities, and their ways through the tick.
    #[inline(never)]
    pub(super) fn set_courses(&mut self, workers: &mut Workers<'_>) {
        for place in 0..if self.has_swamped { self.claimed } else { 0 } {
            self.drift(self.listed(place));
        }
        let (Solver { slots, scenery, .. }, Stores { movers, rotors, .. }) =
            (&mut *self.solver, &mut *self.stores);
        let scenery = &*scenery;
        let set = |slots: &mut [BodySlot], movers: &mut [Mover], rotors: &mut [Rotor]| {
            let all = slots.iter_mut().zip(movers.iter_mut().zip(rotors));
            for (slot, (mover, rotor)) in all.filter(|(_, (mover, _))| mover.is_claimed) {
                scenery.set_course(slot, mover, rotor);
            }
        };
        if workers.parts_for(self.claimed) > 1 {
            let len = workers.part_len(slots.len());
            let parts =
                slots.chunks_mut(len).zip(movers.chunks_mut(len).zip(rotors.chunks_mut(len)));
            workers.each(parts, |(slots, (movers, rotors))| set(slots, movers, rotors));
        } else {
            set(slots, movers, rotors);
        }
        // What the substeps left over would be an impact for the sweep.
        for it in self.stores.constraints.iter().take(self.len).filter(|it| it.bodies[1] == FIXED) {
            if let Some(slot) =
                self.solver.slots.get_mut(usize::from(it.bodies[0])).filter(|it| !it.body.rotates)
            {
                let lack = -(it.rows.gaps[0] >> FINE_BITS) - it.normal.of(slot.course.motion);
                if lack >= 0 {
                    let lift = it.normal.times(lack + 2 * i32::from(!it.normal.is_axis()));
                    slot.course.motion = slot.course.motion.plus(lift).clamp_axes(MAX_SPEED);
                    slot.course.end = slot.body.position.plus(slot.course.motion);
                }
            }
        }
        for place in 0..self.claimed {
            let index = self.listed(place);
            self.solver
                .slots
                .get(index)
                .and_then(|slot| self.solver.grid.place(index, slot.area()));
        }
    }
}

impl Scenery<'_> {
    fn set_course(&self, slot: &mut BodySlot, mover: &mut Mover, rotor: &mut Rotor) {
        if slot.body.kinematic && !slot.body.rotates {
            return;
        }
        let mut way = mover.motion.moved.linear();
        (slot.body.velocity, slot.body.lasting) =
            (mover.motion.velocity.linear(), slot.body.lasting.max(1));
        slot.course.halted = false;
        if slot.body.rotates {
            let [angle, mut turn, mut spin] = mover.outcome();
            match self.clear_way(slot, mover, way, turn) {
                // It is wedged where it has no contact, which must not gather speed.
                Some((clear, 0)) if clear == Vec2::ZERO && way != clear && !slot.body.kinematic => {
                    (way, turn, spin, slot.body.velocity) = (Vec2::ZERO, 0, 0, Vec2::ZERO);
                    mover.stop();
                }
                Some(clear) => (way, turn) = clear,
                None => {
                    (way, turn, spin, slot.body.velocity, slot.course.buried) =
                        (Vec2::ZERO, 0, 0, Vec2::ZERO, true)
                }
            }
            (slot.body.angle, rotor.angle) = Rotor::split(angle.wrapping_add(turn));
            (slot.body.spin, rotor.spin) =
                Rotor::split(spin.max(-slot.body.top_spin()).min(slot.body.top_spin()));
        }
        (slot.course.motion, slot.course.end) = (way, slot.body.position.plus(way));
        slot.course.revision = slot.course.revision.wrapping_add(1);
    }
}
