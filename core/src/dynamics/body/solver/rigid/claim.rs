//! Which bodies the soft steps move, and how those are kept from the rest of the solver.

use super::Rigid;
use super::mover::{Mover, NO_JOINT, list_claimed};
use super::pair::Pair;
use crate::dynamics::body::broad_phase::Area;
use crate::dynamics::body::rotor::Rotor;
use crate::dynamics::body::slot::BodySlot;
use crate::dynamics::workers::Workers;
use crate::math::{Scalar, Vec2, list};

/// Some indices of bodies, in rising order.
pub(super) type Batch = heapless::Vec<u16, 24, u8>;

/// Whether only the soft steps may move a body.
fn is_member(slot: &BodySlot, rotor: &Rotor) -> bool {
    slot.live && (slot.body.rotates || (rotor.tied && !slot.body.kinematic))
}

impl Mover {
    /// All that it may come near in the tick.
    pub(super) fn area(&self, velocity: Vec2) -> Area {
        let margin = self.skin + self.swing + (4 * self.skin).min(2 * velocity.max_abs().raw());
        Area::new(self.bounds.swept(velocity).grown(Scalar::in_range(margin)).pixels())
    }
}

impl Rigid<'_, '_, '_, '_> {
    pub(super) fn ready(&mut self, index: usize) -> Option<()> {
        let mover = self.stores.movers.get_mut(index).filter(|mover| !mover.is_ready)?;
        mover.ready(
            self.solver.slots.get(index)?,
            self.stores.rotors.get(index)?,
            &self.solver.scenery,
        );
        Some(())
    }

    /// Readies all that are awake at once, on several threads.
    fn ready_members(&mut self, workers: &mut Workers<'_>) {
        let (slots, rotors, scenery) =
            (&*self.solver.slots, &*self.stores.rotors, &self.solver.scenery);
        let len = workers.part_len(slots.len());
        let parts =
            self.stores.movers.chunks_mut(len).zip(slots.chunks(len).zip(rotors.chunks(len)));
        workers.each(parts, |(movers, (slots, rotors))| {
            for (mover, (slot, rotor)) in movers.iter_mut().zip(slots.iter().zip(rotors)) {
                if slot.course.active && is_member(slot, rotor) {
                    mover.ready(slot, rotor, scenery);
                }
            }
        });
    }

    /// The index of the claimed body at a place in their list.
    #[inline]
    pub(super) fn listed(&self, place: usize) -> usize {
        self.stores.movers.get(place).map_or(0, |mover| mover.listed.into())
    }

    /// Claims the members that are awake or about to be struck, and all that those touch or are joined
    /// to. So an island wakes as one.
    #[inline(never)]
    pub(super) fn claim(&mut self, workers: &mut Workers<'_>) {
        let (mut members, mut others) = (0, 0);
        for ((slot, rotor), mover) in
            self.solver.slots.iter().zip(&*self.stores.rotors).zip(&mut *self.stores.movers)
        {
            mover.reset();
            members += usize::from(is_member(slot, rotor));
            others += usize::from(slot.live && !(slot.course.active && is_member(slot, rotor)));
        }
        self.list_joints();
        if workers.parts_for(self.solver.slots.len() - others) > 1 {
            self.ready_members(workers);
        }
        for index in 0..if members > 0 { self.solver.slots.len() } else { 0 } {
            let (Some(slot), Some(rotor)) =
                (self.solver.slots.get(index), self.stores.rotors.get(index))
            else {
                break;
            };
            if slot.course.active && is_member(slot, rotor) {
                self.take(index);
            } else if slot.course.active && !self.is_claimed(index) {
                self.spread(index, true);
            }
        }
        let mut place = 0;
        while place < self.claimed && others > 0 {
            self.spread(self.listed(place), false);
            place += 1;
        }
        // In the order of their indices, and not that of the broad phase.
        list_claimed(self.stores.movers);
    }

    #[inline]
    pub(super) fn is_claimed(&self, index: usize) -> bool {
        self.stores.movers.get(index).is_some_and(|mover| mover.is_claimed)
    }

    /// Claims a body, and wakes it in time for this tick's forces. A kinematic one is claimed only so
    /// that it moves in the substeps.
    fn take(&mut self, index: usize) -> Option<()> {
        self.ready(index);
        let mover = self.stores.movers.get_mut(index).filter(|mover| !mover.is_claimed)?;
        let slot =
            self.solver.slots.get_mut(index).filter(|it| it.course.active || !it.body.kinematic)?;
        (mover.is_claimed, mover.parent) = (true, index as u16);
        if !slot.course.active {
            slot.launch(&self.solver.field, &self.solver.scenery);
            (mover.motion.velocity.x, mover.motion.velocity.y) = {
                let launched = super::mover::Twist::of(slot.body.velocity, 0);
                (launched.x, launched.y)
            };
        }
        if slot.course.push == Scalar::ZERO {
            slot.course.spare = slot.body.velocity;
        }
        // Joints hold what overlaps by design.
        slot.course.swamped &= mover.joints == NO_JOINT;
        self.stores.movers.get_mut(self.claimed)?.listed = index as u16;
        self.claimed += 1;
        Some(())
    }

    /// Claims what a body is joined to, or about to touch. From an `outsider`, only members.
    #[inline(never)]
    fn spread(&mut self, index: usize, outsider: bool) -> Option<()> {
        let slot = self.solver.slots.get(index)?;
        let (is_kinematic, is_loose) =
            (slot.body.kinematic, slot.course.swamped || slot.body.sensor);
        let mut area = slot.surroundings();
        if !outsider {
            area = self.stores.movers.get(index)?.area(slot.body.velocity);
        }
        if !outsider || slot.body.velocity != Vec2::ZERO {
            let mut next = self.stores.movers.get(index)?.joints;
            while let Some(other) = self.next_partner(index, &mut next) {
                self.take(other.into());
            }
        }
        // An upright one that only you move joins no islands.
        if is_loose || (is_kinematic && !outsider && !self.solver.slots.get(index)?.body.rotates) {
            return None;
        }
        let mut from = 0;
        while let Some(batch) = self.neighbours(area, &mut from, |rigid, other| {
            let is_wanted = |slot: &BodySlot| {
                !outsider || rigid.stores.rotors.get(other).is_some_and(|it| is_member(slot, it))
            };
            other != index
                && (outsider || !rigid.is_claimed(other))
                && rigid.solver.slots.get(other).is_some_and(is_wanted)
        }) {
            for other in batch.into_iter().map(usize::from) {
                if self.will_touch(index, other) == Some(true) {
                    self.take(other);
                    self.take(index);
                }
            }
        }
        Some(())
    }

    /// The next few of the bodies in an area that are `wanted`, by rising index from `from`.
    #[inline]
    pub(super) fn neighbours(
        &self,
        area: Area,
        from: &mut usize,
        wanted: impl Fn(&Self, usize) -> bool,
    ) -> Option<Batch> {
        let mut batch = Batch::new();
        if *from >= self.solver.slots.len() {
            return None;
        }
        self.solver.grid.near_in_pile(area, |other| {
            if other >= *from
                && wanted(self, other)
                && let at = batch.iter().filter(|&&it| it < other as u16).count()
                && batch.get(at) != Some(&(other as u16))
            {
                if batch.is_full() && at < batch.len() {
                    batch.pop();
                }
                list::insert(&mut batch, at, other as u16);
            }
        });
        *from = batch
            .last()
            .filter(|_| batch.is_full())
            .map_or(usize::MAX, |&last| usize::from(last) + 1);
        Some(batch)
    }

    fn will_touch(&mut self, index: usize, other: usize) -> Option<bool> {
        self.may_meet(index, other).filter(|&may| may)?;
        self.ready(index);
        self.ready(other);
        let (pair, mut touches) = (Pair::of(self, index, other)?, false);
        pair.meet(&self.solver.scenery, false, |_, _| touches = true);
        Some(touches)
    }

    /// Keeps the claimed and the sleeping members from all other bodies. Returns whether the rest of the
    /// solver has any to move.
    #[inline(never)]
    pub(super) fn hide(&mut self) -> bool {
        let (mut any_pressed, mut any_awake) = (false, false);
        let all =
            self.solver.slots.iter_mut().zip(&*self.stores.rotors).zip(&mut *self.stores.movers);
        for (index, ((slot, rotor), mover)) in all.enumerate() {
            if is_member(slot, rotor) || (mover.is_claimed && !slot.body.kinematic) {
                mover.mask = Some(core::mem::take(&mut slot.body.mask));
                (slot.course.pressed, slot.course.swamped, slot.course.calm) = (false, false, true);
                self.solver.agenda.remove(index);
            }
            any_pressed |= slot.course.pressed;
            any_awake |= slot.course.active && !slot.body.rotates;
        }
        self.solver.has_pressed = any_pressed;
        for place in 0..self.claimed {
            let index = self.listed(place);
            if self.solver.slots.get(index).is_some_and(|it| !it.body.rotates && !it.body.kinematic)
            {
                self.solver.foresee(index);
            }
        }
        any_awake
    }

    #[inline(never)]
    pub(super) fn show(&mut self) {
        for (slot, mover) in self.solver.slots.iter_mut().zip(&*self.stores.movers) {
            slot.body.mask = mover.mask.unwrap_or(slot.body.mask);
        }
    }
}
