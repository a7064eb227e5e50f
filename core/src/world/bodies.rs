//! Adding, reading, changing and removing a world's bodies.

use super::memory::{Access, Memory};
use super::{Error, Store, World, first, first_mut};
use crate::dynamics::body::broad_phase::Area;
use crate::dynamics::body::rotor::Rotor;
use crate::dynamics::body::slot::BodySlot;
use crate::dynamics::body::{Body, BodyId, Shape, Sides};
use crate::dynamics::event::{Contact, Event};
use crate::dynamics::force::MAX_SPEED;
use crate::dynamics::particle::Burst;
use crate::geometry::Bounds;
use crate::math::{Scalar, Vec2};
use crate::terrain::{Edges, PixelBox};

impl<M: Access> World<'_, M> {
    /// Its live bodies, by index.
    pub fn bodies(&self) -> impl Iterator<Item = (BodyId, Body)> + Clone {
        self.live_bodies().map(|(id, slot)| (id, slot.body))
    }

    /// One body. A stale id is an error, here and in every method that takes one.
    pub fn body(&self, id: BodyId) -> Result<Body, Error> {
        self.body_slot(id).map(|slot| slot.body)
    }

    /// The contacts among the [events](Self::events) of the last step.
    pub fn contacts(&self) -> impl Iterator<Item = &Contact> + Clone {
        self.events().iter().filter_map(|event| {
            if let Event::Contact(contact) = event { Some(contact) } else { None }
        })
    }

    /// Whether [contacts](Self::contacts) are among its events.
    pub fn reports_contacts(&self) -> bool {
        !self.memory.shared().header.mutes_contacts
    }

    /// The id that the next body will get, if there is room for one.
    pub fn next_body_id(&self) -> Option<BodyId> {
        let mut slots = self
            .body_slots()
            .iter()
            .enumerate()
            .skip(self.memory.shared().header.first_free_body as usize);
        let fresh = BodyId { index: self.memory.shared().header.bodies as u16, generation: 0 };
        let free = slots.find(|(_, slot)| !slot.live).map_or(fresh, |(index, slot)| slot.id(index));
        (u32::from(free.index) < self.limits().bodies).then_some(free)
    }

    pub(crate) fn body_slots(&self) -> &[BodySlot] {
        first(self.memory.shared().bodies, self.memory.shared().header.bodies)
    }

    pub(crate) fn live_bodies(&self) -> impl Iterator<Item = (BodyId, &BodySlot)> + Clone {
        let slots = self.body_slots().iter().enumerate();
        slots.filter(|(_, slot)| slot.live).map(|(index, slot)| (slot.id(index), slot))
    }

    #[cfg_attr(small_cpu, inline(never))]
    pub(super) fn body_slot(&self, id: BodyId) -> Result<&BodySlot, Error> {
        let slot = self.body_slots().get(usize::from(id.index));
        slot.filter(|slot| slot.live && slot.generation == id.generation)
            .ok_or(Error::Unknown(Store::Bodies))
    }
}

impl World<'_> {
    /// Turns the events for [contacts](Self::contacts) off, which leaves the room to others, or on
    /// again. It changes no motion.
    pub fn report_contacts(&mut self, on: bool) {
        self.memory.header.mutes_contacts = !on;
    }

    /// Adds a body, whose centre must be in the world or within reach of a free side. One that sticks out
    /// through a wall is moved in.
    /// One that overlaps something else works its way out in the next steps.
    ///
    /// Fails too if its shape is bad, its material is unknown, or the world is at its limit of
    /// bodies or of sprite bytes.
    pub fn spawn_body(&mut self, mut body: Body) -> Result<BodyId, Error> {
        let id = self.next_body_id().ok_or(Error::Full(Store::Bodies))?;
        self.check_within_extent(body.position)?;
        self.make_fit(&mut body)?;
        body.teleports = 0;
        let used = self.sprite_bytes().len() as u32;
        if used + body.shape.sprite_bytes() > self.limits().sprite_bytes {
            return Err(Error::Full(Store::SpriteBytes));
        }
        let header = &mut *self.memory.header;
        let slot =
            self.memory.bodies.get_mut(usize::from(id.index)).ok_or(Error::Full(Store::Bodies))?;
        if u32::from(id.index) == header.bodies {
            (*slot, header.bodies) =
                (BodySlot { sprite_at: used, ..BodySlot::EMPTY }, header.bodies + 1);
        }
        (slot.body, slot.live, header.first_free_body) = (body, true, u32::from(id.index) + 1);
        header.listing.note_move(id.index, slot);
        self.resize_sprite(id.index.into(), 0, used);
        self.memory
            .rotors
            .get_mut(usize::from(id.index))
            .into_iter()
            .for_each(|it| *it = Rotor::EMPTY);
        Ok(id)
    }

    /// Removes a body, and its joints. What rested on it falls.
    pub fn despawn_body(&mut self, id: BodyId) -> Result<(), Error> {
        let used = self.sprite_bytes().len() as u32;
        self.vacate(id)?;
        self.memory.links.walkers.and_then(|code| (code.remove)(self, id));
        self.memory.links.rotation.into_iter().for_each(|code| (code.remove)(self, id));
        let bytes = self.body_slot(id)?.body.shape.sprite_bytes();
        if let Some(slot) = self.memory.bodies.get_mut(usize::from(id.index)) {
            *slot = slot.vacated();
            self.memory.header.listing.note_move(id.index, slot);
        }
        self.resize_sprite(id.index.into(), bytes, used);
        let header = &mut *self.memory.header;
        header.first_free_body = header.first_free_body.min(id.index.into());
        Ok(())
    }

    /// Replaces all that you may set of a body. A new position is a teleport. A sprite of another
    /// size starts out all solid. A walker must stay of a kind that can walk.
    pub fn set_body(&mut self, id: BodyId, body: Body) -> Result<(), Error> {
        let (old, used) = (self.body_slot(id)?.body, self.sprite_bytes().len() as u32);
        let moved = body.position != old.position;
        if moved {
            self.check_within_extent(body.position)?;
        }
        let mut new = body;
        self.make_fit(&mut new)?;
        // One that rotates lies a little way into the wall that bears it.
        if new.rotates && old.rotates && !moved && (new.shape, new.angle) == (old.shape, old.angle)
        {
            new.position = old.position;
        }
        if self.body_slot(id)?.walks {
            new.check_walks().map_err(Error::BadWalker)?;
        }
        (new.blocked, new.teleports) = (
            if moved { Sides::NONE } else { old.blocked },
            old.teleports.wrapping_add(moved.into()),
        );
        if used - old.shape.sprite_bytes() + new.shape.sprite_bytes() > self.limits().sprite_bytes {
            return Err(Error::Full(Store::SpriteBytes));
        }
        // In an open world it may hang over an edge, and must not shrink out of it.
        if !Bounds::around(new.position, new.half()).meets(&Bounds::of_pixels(self.extent())) {
            return Err(Error::OutsideWorld);
        }
        self.vacate(id)?;
        if let Some(slot) = self.memory.bodies.get_mut(usize::from(id.index)) {
            slot.body = new;
            if (new.position, new.half()) != (old.position, old.half()) {
                self.memory.header.listing.note_move(id.index, slot);
            }
        }
        if new.shape != old.shape {
            self.resize_sprite(id.index.into(), old.shape.sprite_bytes(), used);
        }
        self.memory.links.rotation.into_iter().for_each(|code| (code.replace)(self, id, &old));
        Ok(())
    }

    /// Moves a body without a sweep, and keeps its velocity. Viewers are told not to blend.
    pub fn teleport(&mut self, id: BodyId, position: Vec2) -> Result<(), Error> {
        self.set_body(id, Body { position, ..self.body_slot(id)?.body })
    }

    /// Sets a body's [`steer`](Body::steer), shortened to length 1 if it is longer.
    pub fn steer(&mut self, id: BodyId, steer: Vec2) -> Result<(), Error> {
        self.nudge(id, |body| body.steer = steer)
    }

    /// Sets a body's velocity. This is how a kinematic one is moved.
    pub fn set_velocity(&mut self, id: BodyId, velocity: Vec2) -> Result<(), Error> {
        self.nudge(id, |body| body.velocity = velocity)
    }

    /// Adds `impulse / mass` to a dynamic body's velocity.
    pub fn impulse(&mut self, id: BodyId, impulse: Vec2) -> Result<(), Error> {
        let mass = self.body_slot(id)?.body.mass_among(self.material_slots());
        self.nudge(id, |body| {
            body.velocity += if body.kinematic { Vec2::ZERO } else { impulse / mass }
        })
    }

    /// Changes how a body moves, and wakes it if that is a change.
    pub(super) fn nudge(&mut self, id: BodyId, change: impl FnMut(&mut Body)) -> Result<(), Error> {
        self.nudge_by(id, shared!(change(body: &mut Body)))
    }

    #[cfg_attr(small_cpu, inline(never))]
    fn nudge_by(&mut self, id: BodyId, mut change: impl FnMut(&mut Body)) -> Result<(), Error> {
        let body = &mut self.body_slot_mut(id)?.body;
        let before = (body.velocity, body.spin, body.steer);
        change(body);
        body.clamp();
        body.resting &= (body.velocity, body.spin, body.steer) == before;
        Ok(())
    }

    fn check_within_extent(&self, position: Vec2) -> Result<(), Error> {
        let is_within = self.extent().contains(position.x.floor(), position.y.floor());
        if is_within { Ok(()) } else { Err(Error::OutsideWorld) }
    }

    /// Makes a user's body fit for this world, and awake.
    pub(super) fn make_fit(&self, body: &mut Body) -> Result<(), Error> {
        self.material(body.material)?;
        if let Shape::Polygon(id) = &mut body.shape {
            let slot = self.outlines().polygon(*id).ok_or(Error::Unknown(Store::Polygons))?;
            id.reach = Scalar::from_raw(slot.reach);
        }
        if !body.shape.is_valid() {
            return Err(Error::BadShape);
        }
        (body.resting, body.blocked, body.lasting) = (false, Sides::NONE, 0);
        body.clamp();
        match body.shape {
            _ if !body.rotates => {}
            Shape::Sprite { .. } => return Err(Error::SpriteRotates),
            _ if !self.limits().allows_rotation() => return Err(Error::Full(Store::Rotation)),
            _ => {}
        }
        body.position = body.within_walls(body.position, &self.ground(), self.outlines());
        Ok(())
    }

    /// Wakes what may rest on a body that is about to change.
    pub(super) fn vacate(&mut self, id: BodyId) -> Result<(), Error> {
        let slot = self.body_slot(id)?;
        self.wake(slot.bounds(slot.body.position).pixels().grown(1));
        Ok(())
    }

    pub(super) fn wake_bodies(&mut self, area: PixelBox) {
        let (bounds, Memory { header, bodies, body_scratch, .. }) =
            (Bounds::of_pixels(area), &mut self.memory);
        let mut wake = |index: usize| {
            if let Some(slot) = bodies.get_mut(index).filter(|slot| slot.body.resting) {
                slot.body.resting = !slot.bounds(slot.body.position).meets(&bounds);
            }
        };
        // What a command has moved is awake already.
        if header
            .listing
            .near_unmoved(body_scratch, Area::new(bounds.pixels()), &mut wake)
            .is_none()
        {
            (0..header.bodies as usize).for_each(wake);
        }
    }

    pub(super) fn push_bodies(&mut self, burst: &Burst) {
        let materials = first(self.memory.materials, self.memory.header.materials);
        let slots = first_mut(self.memory.bodies, self.memory.header.bodies);
        for BodySlot { body, .. } in
            slots.iter_mut().filter(|slot| slot.live && !slot.body.kinematic)
        {
            let kick = burst.kick(body.position, body.mass_among(materials));
            body.velocity = body.velocity.plus(kick).clamp_axes(MAX_SPEED);
            body.resting &= kick == Vec2::ZERO;
        }
        self.memory.links.rotation.into_iter().for_each(|code| (code.push)(self, burst));
    }

    pub(super) fn remove_leavers(&mut self) {
        for index in 0..if self.edges() == Edges::Wall { 0 } else { self.body_slots().len() } {
            if let Some(slot) =
                self.body_slots().get(index).filter(|slot| slot.has_left(&self.ground()))
            {
                // The id is a live body's.
                let _ = self.despawn_body(slot.id(index));
            }
        }
    }

    pub(super) fn body_slot_mut(&mut self, id: BodyId) -> Result<&mut BodySlot, Error> {
        self.body_slot(id)?;
        self.memory.bodies.get_mut(usize::from(id.index)).ok_or(Error::Unknown(Store::Bodies))
    }
}
