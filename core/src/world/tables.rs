//! A world's forces, materials and emitters.

use super::memory::Access;
use super::{Error, Store, World, first, first_mut};
use crate::dynamics::contact::{Material, MaterialId};
use crate::dynamics::effect::OnHit;
use crate::dynamics::force::{Force, MaterialSlot};
use crate::dynamics::particle::Emitter;
use crate::dynamics::particle::source::EmitterSlot;
use crate::dynamics::particle::store::{ColumnsMut, Status};
use crate::math::Vec2;
use crate::terrain::PixelBox;

impl<M: Access> World<'_, M> {
    /// Its forces, in the order in which they are applied.
    pub fn forces(&self) -> &[Force] {
        &self.memory.shared().header.forces
    }

    /// Its materials, in the order of their ids.
    pub fn materials(&self) -> impl ExactSizeIterator<Item = Material> + Clone {
        self.material_slots().iter().map(|slot| slot.material)
    }

    /// One material.
    pub fn material(&self, id: MaterialId) -> Result<Material, Error> {
        let slot = self.material_slots().get(usize::from(id.0));
        slot.map(|slot| slot.material).ok_or(Error::Unknown(Store::Materials))
    }

    /// The emitter that runs in a slot, with the ticks left to it.
    pub fn emitter(&self, slot: u16) -> Option<Emitter> {
        let slot =
            first(self.memory.shared().emitters, self.limits().emitters).get(usize::from(slot))?;
        slot.running.then_some(slot.emitter)
    }

    pub(crate) fn material_slots(&self) -> &[MaterialSlot] {
        first(self.memory.shared().materials, self.memory.shared().header.materials)
    }
}

impl World<'_> {
    /// Adds a force at the end of the list, and returns its index. Fails if there are already
    /// [`MAX_FORCES`](crate::MAX_FORCES).
    pub fn add_force(&mut self, force: impl Into<Force>) -> Result<u8, Error> {
        let index = self.forces().len() as u8;
        self.memory.header.forces.push(force.into()).map_err(|_| Error::Full(Store::Forces))?;
        self.tables_changed();
        Ok(index)
    }

    /// Replaces a force. If it differs, everything wakes.
    ///
    /// So that a sensor's noise costs nothing, particles sleep on while gravity stays within 1/16 of
    /// what it was when they last all woke, unless a material's grip is below 1/4.
    pub fn set_force(&mut self, index: u8, force: impl Into<Force>) -> Result<(), Error> {
        let (force, listed) = (force.into(), self.memory.header.forces.get_mut(usize::from(index)));
        let old = core::mem::replace(listed.ok_or(Error::Unknown(Store::Forces))?, force);
        if old == force {
            return Ok(());
        }
        let grips = |slot: &MaterialSlot| slot.material.grip().raw() >= 1 << 14;
        if let (Force::Gravity(old), Force::Gravity(new)) = (&old, &force)
            && let Some(drift) = old.strayed(new, self.memory.header.drift)
            && self.material_slots().iter().all(grips)
        {
            self.memory.header.drift = drift;
            self.wake_solids(PixelBox::of_size(self.size().0, self.size().1));
        } else {
            self.tables_changed();
        }
        Ok(())
    }

    /// Removes a force, and the effects that name it. Later ones move up by one index.
    pub fn remove_force(&mut self, index: u8) -> Result<(), Error> {
        let forces = &mut self.memory.header.forces;
        let mut rest = forces.iter_mut().skip(index.into());
        let mut gap = rest.next().ok_or(Error::Unknown(Store::Forces))?;
        for later in rest {
            *gap = *later;
            gap = later;
        }
        forces.pop();
        if let Some(effects) = self.memory.links.effects {
            (effects.forget_force)(self, index);
        }
        self.tables_changed();
        Ok(())
    }

    /// Adds a material. Fails if the world is at its [limit](super::Limits::materials).
    pub fn add_material(&mut self, material: Material) -> Result<MaterialId, Error> {
        let header = &mut *self.memory.header;
        let id = MaterialId(header.materials as u8);
        let slots = first_mut(self.memory.materials, header.limits.materials);
        let slot = slots.get_mut(usize::from(id.0)).ok_or(Error::Full(Store::Materials))?;
        (slot.material, slot.id, slot.on_hit) = (material, id, OnHit::Bounce);
        slot.refresh(&header.forces);
        header.materials += 1;
        Ok(id)
    }

    /// Replaces a material, and wakes everything. Live particles keep the ticks left to them.
    pub fn set_material(&mut self, id: MaterialId, material: Material) -> Result<(), Error> {
        let slots = first_mut(self.memory.materials, self.memory.header.materials);
        slots.get_mut(usize::from(id.0)).ok_or(Error::Unknown(Store::Materials))?.material =
            material;
        self.tables_changed();
        Ok(())
    }

    /// Starts an emitter in a slot below [`Limits::emitters`](super::Limits::emitters), or
    /// replaces the one there without a break in its rhythm.
    // In line, the copy of a constant emitter links 600 bytes of `memcpy`.
    #[cfg_attr(small_cpu, inline(never))]
    pub fn set_emitter(&mut self, slot: u16, emitter: Emitter) -> Result<(), Error> {
        self.material(emitter.spray.material)?;
        let slot = self.emitter_slot(slot)?;
        let owed = if slot.running { slot.owed } else { 0 };
        *slot = EmitterSlot { emitter, running: emitter.ticks != Some(0), owed };
        Ok(())
    }

    /// Stops the emitter in a slot, if one runs there.
    pub fn stop_emitter(&mut self, slot: u16) -> Result<(), Error> {
        self.emitter_slot(slot)?.running = false;
        Ok(())
    }

    fn emitter_slot(&mut self, slot: u16) -> Result<&mut EmitterSlot, Error> {
        let slots = first_mut(self.memory.emitters, self.memory.header.limits.emitters);
        slots.get_mut(usize::from(slot)).ok_or(Error::Unknown(Store::Emitters))
    }

    pub(super) fn tables_changed(&mut self) {
        self.memory.header.drift = Vec2::ZERO;
        let header = &*self.memory.header;
        for slot in first_mut(self.memory.materials, header.materials) {
            slot.refresh(&header.forces);
        }
        let materials = first(self.memory.materials, header.materials);
        for status in ColumnsMut::of(self.memory.particles, header.particles as usize).status {
            if MaterialSlot::of(materials, Status(*status).material()).on_hit != OnHit::Stick {
                *status &= !Status::RESTING;
            }
        }
        let all = PixelBox::of_size(header.width, header.height);
        self.wake_kinds(all);
        self.wake_solids(all);
    }
}
