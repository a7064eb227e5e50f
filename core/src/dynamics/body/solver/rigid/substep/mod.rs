//! The soft steps, and what they leave.

use super::super::Solver;
use super::super::scenery::Lift;
#[cfg_attr(not(wide_solver), path = "no_vector.rs")]
mod vector;

use self::vector::Packed;
use super::Rigid;
use super::bounce::{knock, rebound};
use super::contact::{Constraint, Pass};
use super::island::AFLOAT;
use super::mover::{FASTEST, FINE_BITS, Mover, NO_JOINT, SUBSTEP_BITS, Twist, mover, with_pair};
use crate::dynamics::body::Sides;
use crate::dynamics::body::contact::FIXED;
use crate::dynamics::body::rotor::Rotor;
use crate::dynamics::body::slot::Marks;
use crate::dynamics::event::Contact;
use crate::geometry::{cross, normal_of};
use crate::math::{MAX_SPEED, Rotation, Scalar, Share, Vec2, round_off, wide};

/// What is done to every constraint in turn, in each substep.
const WARM_START: u8 = 0;
const PUSH: u8 = 1;
const RELAX: u8 = 2;

impl Constraint {
    #[inline(always)]
    fn solve<const STAGE: u8, const WIDE: bool>(
        &mut self,
        twists: &mut [Twist; 2],
        moved: [Twist; 2],
    ) {
        match STAGE {
            WARM_START => self.warm_start::<WIDE>(twists),
            PUSH => {
                self.press::<WIDE>(twists, Pass::Push);
                // Joints that close their errors would make a figure crawl.
                if self.is_jointed {
                    self.rub::<WIDE>(twists);
                }
            }
            _ => {
                self.follow(moved);
                self.press::<WIDE>(twists, Pass::Relax);
                self.rub::<WIDE>(twists);
                self.tally();
            }
        }
    }
}

impl Rigid<'_, '_, '_, '_> {
    #[inline(always)]
    fn each_mover(&mut self, mut visit: impl FnMut(&mut Mover)) {
        for place in 0..self.claimed {
            let index = self.listed(place);
            self.stores.movers.get_mut(index).into_iter().for_each(&mut visit);
        }
    }

    /// Spreads the forces over the substeps where something bears them. Elsewhere they come first, so a
    /// body falls as a particle does.
    fn spread_forces(&mut self, index: usize) -> Option<()> {
        let (slot, torque) = (self.solver.slots.get(index)?, self.stores.rotors.get(index)?.torque);
        let mover = self.stores.movers.get_mut(index).filter(|_| !slot.body.kinematic)?;
        let (Solver { scenery, field, .. }, mut rim) = (&*self.solver, 0);
        if torque != Scalar::ZERO && mover.gyration > 0 {
            let force = wide::div_trunc(i64::from(torque.raw()) << 24, mover.mass.raw().into());
            let gain = wide::div_trunc(
                force.clamp(-1 << 50, 1 << 50) << (8 + FINE_BITS),
                mover.gyration.into(),
            );
            rim = gain.clamp((-FASTEST).into(), FASTEST.into()) as i32;
        }
        let mut spreads = mover.marks.has(Marks::ANCHORED);
        if let Some(Lift { buoyancy, arm, kept, bobs }) =
            scenery.water.and_then(|it| (it.float.lift)(slot, scenery, field))
        {
            mover.marks.set(AFLOAT, true);
            // A spring that is spread gains energy.
            spreads &= !bobs;
            if mover.gyration > 0 {
                let gain =
                    wide::div_round(cross(arm, buoyancy), mover.gyration.into()) << FINE_BITS;
                let spin = gain + i64::from(rim) + i64::from(mover.motion.velocity.rim);
                rim = kept.of_trunc(spin.clamp((-FASTEST).into(), FASTEST.into()) as i32)
                    - mover.motion.velocity.rim;
            }
        }
        if spreads {
            let Twist { x, y, rim } = Twist::of(slot.body.velocity.plus(-slot.course.spare), rim);
            let [x, y, rim] = [x, y, rim].map(|part| part / (1 << SUBSTEP_BITS));
            (mover.gain, mover.motion.velocity) =
                (Twist { x, y, rim }, Twist::of(slot.course.spare, mover.motion.velocity.rim));
        } else {
            mover.motion.velocity.rim += rim;
        }
        Some(())
    }

    #[inline(never)]
    fn sweep<const STAGE: u8>(&mut self, packed: &mut Packed<'_>) {
        let done = packed.sweep::<STAGE>(self.stores.movers);
        for constraint in self.stores.constraints.get_mut(done..self.len).unwrap_or_default() {
            with_pair(self.stores.movers, constraint.bodies, |twists, moved| {
                constraint.solve::<STAGE, false>(twists, moved);
            });
        }
    }

    #[inline(never)]
    pub(super) fn run_substeps(&mut self, scratch: &mut [i32]) {
        (0..self.claimed).for_each(|place| _ = self.spread_forces(self.listed(place)));
        self.bear_walkers();
        self.enter_rims();
        let mut packed = Packed::new(scratch, self.stores, self.len);
        let any_knock = self.stores.constraints.iter().take(self.len).any(|it| it.knocks);
        for _ in 0..1 << SUBSTEP_BITS {
            if any_knock {
                knock(
                    self.stores.constraints.get_mut(..self.len).unwrap_or_default(),
                    self.stores.movers,
                );
            }
            self.each_mover(|it| {
                it.motion.velocity.add([it.gain.x, it.gain.y, it.gain.rim].map(i64::from))
            });
            self.warm_start_joints();
            self.sweep::<WARM_START>(&mut packed);
            self.solve_joints(Pass::Push);
            self.sweep::<PUSH>(&mut packed);
            self.each_mover(|it| {
                let Twist { x, y, rim } = it.motion.velocity;
                let [x, y, rim] = [x, y, rim].map(|part| part.clamp(-FASTEST, FASTEST));
                it.motion.velocity = Twist { x, y, rim };
                // A spin that is cut short here would wind a joint up.
                let rim = rim.min(it.top_rim).max(-it.top_rim);
                it.motion.moved.add([x, y, rim].map(|part| round_off(part.into(), SUBSTEP_BITS)));
                if it.joints != NO_JOINT && it.gyration > 0 {
                    it.rotation = Rotation::of(it.angle_now());
                }
            });
            self.solve_joints(Pass::Relax);
            self.sweep::<RELAX>(&mut packed);
        }
        packed.unpack(self.stores.constraints);
        rebound(
            self.stores.constraints.get_mut(..self.len).unwrap_or_default(),
            self.stores.movers,
        );
        self.leave_rims();
    }

    /// Tells of the contacts that pushed and the joints that broke, and sets the sides that are held.
    #[inline(never)]
    pub(super) fn report(&mut self) {
        for it in self
            .stores
            .constraints
            .iter()
            .take(self.len)
            .filter(|it| it.borne != [0; 2] || it.has_knocked)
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
            let is_firm = it.shares[1] == 0;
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
    pub(super) fn set_courses(&mut self) {
        for place in 0..self.claimed {
            self.set_course(self.listed(place));
        }
        // What the substeps left over would be an impact for the sweep.
        for it in self.stores.constraints.iter().take(self.len).filter(|it| it.bodies[1] == FIXED) {
            if let Some(slot) =
                self.solver.slots.get_mut(usize::from(it.bodies[0])).filter(|it| !it.body.rotates)
            {
                let lack = -(it.gaps[0] >> FINE_BITS) - it.normal.of(slot.course.motion);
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

    fn set_course(&mut self, index: usize) -> Option<()> {
        let (mover, rotor) =
            (self.stores.movers.get_mut(index)?, self.stores.rotors.get_mut(index)?);
        let slot =
            self.solver.slots.get_mut(index).filter(|it| it.body.rotates || !it.body.kinematic)?;
        let mut way = mover.motion.moved.linear();
        if slot.course.swamped {
            way = (way + slot.drift(index, self.solver.field.tick)).clamp_axes(MAX_SPEED);
        }
        (slot.body.velocity, slot.body.lasting) =
            (mover.motion.velocity.linear(), slot.body.lasting.max(1));
        slot.course.halted = false;
        if slot.body.rotates {
            let [angle, mut turn, mut spin] = mover.outcome();
            match self.solver.scenery.clear_way(slot, mover, way, turn) {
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
        Some(())
    }
}
