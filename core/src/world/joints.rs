//! Adding, reading, changing and removing a world's joints.

use super::memory::Access;
use super::{Error, Store, World, first};
use crate::dynamics::body::Body;
use crate::dynamics::body::chain::{Anchor, Chain};
use crate::dynamics::body::contact::FIXED;
use crate::dynamics::body::joint::{
    Joint, JointError, JointKind, JointSlot, JointState, LONGEST_ARM, Motor, Tie,
};
use crate::dynamics::body::rotor::Rotor;
use crate::geometry::{Period, Segment};
use crate::handle::{BodyId, JointId};
use crate::math::{Angle, Rotation, Scalar, Vec2};

impl<M: Access> World<'_, M> {
    /// Its joints, by index.
    pub fn joints(&self) -> impl Iterator<Item = (JointId, JointState)> + Clone {
        let slots = self.joint_slots().iter().enumerate().filter(|(_, slot)| slot.live);
        slots.map(|(index, slot)| (slot.id(index), self.state_of(&slot.tie)))
    }

    /// One joint. A stale id is an error, here and in every method that takes one.
    pub fn joint(&self, id: JointId) -> Result<JointState, Error> {
        self.tie(id).map(|tie| self.state_of(tie))
    }

    /// The id that the next joint will get, if there is room for one.
    pub fn next_joint_id(&self) -> Option<JointId> {
        self.free_joint(0)
    }

    fn free_joint(&self, from: usize) -> Option<JointId> {
        let slots = self.joint_slots();
        let free = slots.iter().enumerate().skip(from).find(|(_, slot)| !slot.live);
        let (index, slot) = free.unwrap_or((slots.len(), &JointSlot::EMPTY));
        (index < self.limits().joints as usize).then(|| slot.id(index))
    }

    pub(crate) fn joint_slots(&self) -> &[JointSlot] {
        first(self.memory.shared().joints, self.memory.shared().header.joints)
    }

    fn tie(&self, id: JointId) -> Result<&Tie, Error> {
        let slot = self.joint_slots().get(usize::from(id.index));
        let slot = slot.filter(|slot| slot.live && slot.generation == id.generation);
        slot.map(|slot| &slot.tie).ok_or(Error::Unknown(Store::Joints))
    }

    /// The id, centre and angle of the body at an index, with the angle in 2^-32 of a turn.
    fn pose(&self, index: u16) -> (Option<BodyId>, Vec2, i32) {
        let index = usize::from(index);
        let Some((slot, rotor)) = self.body_slots().get(index).zip(self.rotors().get(index)) else {
            return (None, Vec2::ZERO, 0);
        };
        let angle = if slot.body.rotates { Rotor::fine(slot.body.angle, rotor.angle) } else { 0 };
        (Some(slot.id(index)), slot.body.position, angle)
    }

    fn state_of(&self, tie: &Tie) -> JointState {
        let end = |index: u16, anchor: Vec2| {
            let (id, center, angle) = self.pose(index);
            (id, center + Rotation::of(angle).apply(anchor))
        };
        let ((a, from), (b, to)) =
            (end(tie.bodies[0], tie.anchors[0]), end(tie.bodies[1], tie.anchors[1]));
        let to = Period::of(&self.ground()).nearest(to, from);
        let joint = Joint::new(tie.kind, a.unwrap_or_default(), from, b, to);
        let joint = joint.with_break_at(tie.break_at).with_collides(tie.collides);
        JointState { joint, load: tie.load, angle: tie.angle }
    }

    /// A point as the body, or the world, holds it.
    fn anchor(&self, body: Option<BodyId>, point: Vec2) -> Result<Vec2, Error> {
        let Some(id) = body else {
            return Ok((Segment::clamp(point) == point)
                .then_some(point)
                .ok_or(JointError::TooFar)?);
        };
        self.body_slot(id)?;
        let (_, center, angle) = self.pose(id.index);
        let point = Period::of(&self.ground()).nearest(point, center);
        match (point - center).max_abs() <= LONGEST_ARM {
            true => Ok(Rotation::of(angle).inverse().apply(point - center)),
            false => Err(JointError::TooFar.into()),
        }
    }

    fn checked_tie(&self, joint: &Joint) -> Result<Tie, Error> {
        let Joint { mut kind, a, b, from, to, break_at, collides } = *joint;
        let anchors = [self.anchor(Some(a), from)?, self.anchor(b, to)?];
        kind.check()?;
        if b == Some(a) {
            return Err(JointError::SameBody.into());
        }
        if break_at.is_some_and(|load| load < Scalar::ZERO) {
            return Err(JointError::Negative.into());
        }
        if let JointKind::Distance { length, .. } = &mut kind {
            length
                .get_or_insert([(Period::of(&self.ground()).nearest(to, from) - from).length(); 2]);
        }
        let bodies = [a.index, b.map_or(FIXED, |b| b.index)];
        let reference: Angle =
            Rotor::split(self.pose(bodies[0]).2.wrapping_sub(self.pose(bodies[1]).2)).0;
        Ok(Tie { kind, bodies, anchors, break_at, collides, reference, ..JointSlot::EMPTY.tie })
    }
}

impl World<'_> {
    /// Joins two bodies, or a body and the world, as they now lie.
    ///
    /// Fails if a body is unknown, the joint is [bad](JointError), or the world is at its limit of joints.
    pub fn add_joint(&mut self, joint: Joint) -> Result<JointId, Error> {
        let id = self.next_joint_id().ok_or(Error::Full(Store::Joints))?;
        self.put_joint(id, &joint).map(|()| id)
    }

    fn put_joint(&mut self, id: JointId, joint: &Joint) -> Result<(), Error> {
        let tie = self.checked_tie(joint)?;
        let slot =
            self.memory.joints.get_mut(usize::from(id.index)).ok_or(Error::Full(Store::Joints))?;
        *slot = JointSlot { tie, live: true, generation: id.generation };
        self.memory.header.joints = self.memory.header.joints.max(u32::from(id.index) + 1);
        self.wake_pair(tie.bodies);
        if let Some(code) = self.memory.links.walkers {
            joint.b.into_iter().chain([joint.a]).for_each(|id| (code.catch)(self, id));
        }
        Ok(())
    }

    /// Removes a joint. What hung from it falls.
    pub fn remove_joint(&mut self, id: JointId) -> Result<(), Error> {
        self.wake_pair(self.tie(id)?.bodies);
        self.memory.joints.get_mut(usize::from(id.index)).into_iter().for_each(JointSlot::vacate);
        Ok(())
    }

    /// Gives a hinge a motor, or with `None` lets it turn freely.
    pub fn set_motor(&mut self, id: JointId, motor: Option<Motor>) -> Result<(), Error> {
        let tie = *self.tie(id)?;
        let JointKind::Hinge { limits, .. } = tie.kind else {
            return Err(JointError::WrongKind.into());
        };
        let kind = JointKind::Hinge { limits, motor };
        kind.check()?;
        let [x, y, torque, limit] = tie.impulses;
        let impulses = [x, y, if motor.is_some() { torque } else { 0 }, limit];
        self.replace_tie(id, Tie { kind, impulses, ..tie });
        Ok(())
    }

    /// Moves the point at which a joint holds on to the world. With a [spring](Joint::drag), that drags its body.
    pub fn set_target(&mut self, id: JointId, target: Vec2) -> Result<(), Error> {
        let tie = *self.tie(id)?;
        if tie.bodies[1] != FIXED {
            return Err(JointError::WrongKind.into());
        }
        self.replace_tie(id, Tie { anchors: [tie.anchors[0], self.anchor(None, target)?], ..tie });
        Ok(())
    }

    /// Adds the links of a rope or a bridge, and their hinges. Returns the last link. Each link is
    /// the `a` of a [joint](Self::joints) whose `b` is the one before it, so those lead to all others.
    ///
    /// Fails, with nothing added, if any of them would.
    pub fn add_chain(&mut self, chain: Chain) -> Result<BodyId, Error> {
        let holder = |anchor| match anchor {
            Anchor::Free => None,
            Anchor::World => Some(None),
            Anchor::Body(id) => Some(Some(id)),
        };
        let (mut before, after, links) =
            (holder(chain.start), holder(chain.end), usize::from(chain.links));
        let hinges = links + usize::from(before.is_some()) + usize::from(after.is_some());
        let live = self.joint_slots().iter().filter(|slot| slot.live).count();
        if self.limits().joints == 0 || live + hinges > self.limits().joints as usize + 1 {
            return Err(Error::Full(Store::Joints));
        }
        if self.live_bodies().count() + links > self.limits().bodies as usize {
            return Err(Error::Full(Store::Bodies));
        }
        chain.check()?;
        for (holder, point) in [(before, chain.from), (after, chain.to)] {
            holder.map(|body| self.anchor(body, point)).transpose()?;
        }
        let period = Period::of(&self.ground());
        let link = |index| {
            let link = chain.link(index);
            Body { position: period.fold(link.position), ..link }
        };
        for index in 0..chain.links {
            self.check_inside(link(index).position)?;
            self.make_fit(&mut link(index))?;
        }
        let (mut last, mut from) = (BodyId::default(), 0);
        let mut hinge =
            |world: &mut Self, link: BodyId, other: Option<Option<BodyId>>, at: Vec2| {
                let Some((other, id)) = other.zip(world.free_joint(from)) else { return Ok(()) };
                from = id.index.into();
                world.put_joint(id, &Joint::hinge(link, other, at).with_break_at(chain.break_at))
            };
        for index in 0..chain.links {
            last = self.spawn_body(link(index))?;
            // A wall may have moved it in, which must not lengthen the chain.
            self.body_slot_mut(last)?.body.position = link(index).position;
            hinge(self, last, before.replace(Some(last)), chain.pin(index))?;
        }
        hinge(self, last, after, chain.to).map(|()| last)
    }

    /// Wakes its bodies if that is a change.
    fn replace_tie(&mut self, id: JointId, tie: Tie) {
        if let Some(slot) = self.memory.joints.get_mut(usize::from(id.index))
            && core::mem::replace(&mut slot.tie, tie) != tie
        {
            self.wake_pair(tie.bodies);
        }
    }

    fn wake_pair(&mut self, bodies: [u16; 2]) {
        for index in bodies.map(usize::from) {
            if let Some((slot, rotor)) =
                self.memory.bodies.get_mut(index).zip(self.memory.rotors.get_mut(index))
            {
                (slot.body.resting, slot.body.lasting, rotor.tied) =
                    (false, u8::from(!slot.body.kinematic), true);
            }
        }
    }

    /// Wakes all that is joined to a body, and if it `leaves`, removes its joints.
    pub(super) fn release_partners(&mut self, id: BodyId, leaves: bool) {
        let is_tied = self.rotors().get(usize::from(id.index)).is_some_and(|rotor| rotor.tied);
        for index in 0..if is_tied { self.joint_slots().len() } else { 0 } {
            let slot = self.memory.joints.get_mut(index);
            if let Some(slot) = slot.filter(|slot| slot.live && slot.tie.bodies.contains(&id.index))
            {
                let bodies = slot.tie.bodies;
                if leaves {
                    slot.vacate();
                }
                self.wake_pair(bodies);
            }
        }
    }
}
