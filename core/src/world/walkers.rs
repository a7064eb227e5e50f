//! Making bodies walk, and the code for walkers as the rest of a world reaches it through its links.

use super::memory::Access;
use super::{Error, Store, World, first, first_mut};
use crate::dynamics::body::BodyId;
use crate::dynamics::body::joint::JointSlot;
use crate::dynamics::body::solver::Solver;
use crate::dynamics::body::walker::{self, Air, Walk, WalkError, Walker, WalkerSlot};
use crate::math::{MAX_SPEED, Scalar, list};

#[derive(Debug)]
pub(crate) struct Walkers {
    /// Before the bodies move, and after.
    pub(super) plan: fn(&mut Solver<'_, '_>, &mut [WalkerSlot], &[JointSlot]),
    pub(super) settle: fn(&mut Solver<'_, '_>, &mut [WalkerSlot], &[JointSlot]),
    /// After a body has been given a joint.
    pub(super) catch: fn(&mut World<'_>, BodyId),
    pub(super) remove: fn(&mut World<'_>, BodyId) -> Option<()>,
    pub(super) set_walk: fn(&mut World<'_>, BodyId, Option<Walk>) -> Result<(), Error>,
    pub(super) jump: fn(&mut World<'_>, BodyId, Scalar) -> Result<(), Error>,
    pub(super) cut_jump: fn(&mut World<'_>, BodyId) -> Result<(), Error>,
    pub(super) drop_through: fn(&mut World<'_>, BodyId) -> Result<(), Error>,
}

pub(crate) static WALKERS: Walkers = Walkers {
    plan: walker::plan,
    settle: walker::settle,
    catch: |world, id| _ = world.tell(id, |walker| walker.air = Air::Swinging),
    remove: |world, id| world.remove_walker(id),
    set_walk: |world, id, walk| world.set_walk(id, walk),
    jump: |world, id, speed| world.jump(id, speed),
    cut_jump: |world, id| world.cut_jump(id),
    drop_through: |world, id| world.drop_through(id),
};

impl<M: Access> World<'_, M> {
    /// How a body walks, and what it stands on. Fails if it is no walker.
    pub fn walker(&self, id: BodyId) -> Result<Walker, Error> {
        let slot = self.walker_slots().get(self.place_of_walker(id)?);
        slot.map(|slot| slot.walker).ok_or(Error::Unknown(Store::Walkers))
    }

    pub(crate) fn walker_slots(&self) -> &[WalkerSlot] {
        first(self.memory.shared().walkers, self.memory.shared().header.walkers)
    }

    /// Where the walker of a body is or would be among the slots.
    fn find_walker(&self, id: BodyId) -> Result<usize, usize> {
        self.walker_slots().binary_search_by_key(&id.index, |slot| slot.body)
    }

    fn place_of_walker(&self, id: BodyId) -> Result<usize, Error> {
        self.body_slot(id)?;
        self.find_walker(id).map_err(|_| Error::Unknown(Store::Walkers))
    }
}

impl World<'_> {
    /// Makes an upright, dynamic box or disc walk, changes how it does, or with `None` ends that.
    ///
    /// Fails if the body cannot walk, a number is out of range, or the world is at its limit of walkers.
    pub fn set_walk(&mut self, id: BodyId, walk: Option<Walk>) -> Result<(), Error> {
        let body = self.body(id)?;
        let Some(walk) = walk else {
            self.remove_walker(id);
            return Ok(());
        };
        body.check_walks().and(walk.check()).map_err(Error::BadWalker)?;
        let walker = self.walker(id).map_or(Walker::new(walk, &body), |old| Walker { walk, ..old });
        self.put_walker(id, walker)
    }

    /// Gives a body that can walk a valid walker, and wakes it.
    pub(crate) fn put_walker(&mut self, id: BodyId, walker: Walker) -> Result<(), Error> {
        let (found, count) = (self.find_walker(id), self.walker_slots().len());
        let slots = first_mut(self.memory.walkers, self.memory.header.limits.walkers);
        let (Ok(place) | Err(place)) = found;
        if found.is_err() {
            let later = slots.get_mut(place..=count).ok_or(Error::Full(Store::Walkers))?;
            list::sink_last(later, 0);
            self.memory.header.walkers += 1;
        }
        slots.get_mut(place).into_iter().for_each(|it| *it = WalkerSlot::new(id.index, walker));
        let slot = self.body_slot_mut(id)?;
        (slot.walks, slot.body.resting) = (true, false);
        Ok(())
    }

    /// Makes a walker jump in the next step, at this speed against gravity, if it
    /// [can](Walker::can_jump) then. It keeps its pace, and the velocity of what it stood on.
    pub fn jump(&mut self, id: BodyId, speed: Scalar) -> Result<(), Error> {
        self.place_of_walker(id)?;
        if !(Scalar::ZERO..=MAX_SPEED).contains(&speed) {
            return Err(Error::BadWalker(WalkError::Speed));
        }
        self.tell(id, |walker| walker.jump = speed)
    }

    /// Cuts a walker's jump short by its [`jump_cut`](Walk::jump_cut), as when the button is let go.
    /// It does so once, and only on the way up.
    pub fn cut_jump(&mut self, id: BodyId) -> Result<(), Error> {
        let walker = self.walker(id)?;
        match walker.air == Air::Rising || walker.jump > Scalar::ZERO {
            true => self.tell(id, |walker| walker.cuts = true),
            false => Ok(()),
        }
    }

    /// Makes a walker fall through what it stands on in the next step, if that is one-way.
    pub fn drop_through(&mut self, id: BodyId) -> Result<(), Error> {
        self.tell(id, |walker| walker.drops = true)
    }

    fn tell(&mut self, id: BodyId, order: impl FnOnce(&mut Walker)) -> Result<(), Error> {
        let place = self.place_of_walker(id)?;
        if let Some(slot) = self.memory.walkers.get_mut(place) {
            order(&mut slot.walker);
        }
        self.body_slot_mut(id).map(|slot| slot.body.resting = false)
    }

    /// Makes a body an ordinary one again, if it walks.
    fn remove_walker(&mut self, id: BodyId) -> Option<()> {
        let (place, count) = (self.find_walker(id).ok()?, self.walker_slots().len());
        list::lift_to_end(self.memory.walkers.get_mut(..count)?, place);
        self.memory.header.walkers -= 1;
        let slot = self.body_slot_mut(id).ok()?;
        (slot.walks, slot.body.resting) = (false, false);
        Some(())
    }
}
