//! A world's list of effects, and their code as the rest of it reaches that through its links.

mod offspring;

use super::memory::Access;
use super::{Error, Store, World, first, first_mut};
use crate::dynamics::effect::{Cone, Effect, Named, OnHit};
use crate::dynamics::force::{Drive, Force, Scopes};
use crate::dynamics::particle::Spray;

#[derive(Debug)]
pub(crate) struct Effects {
    /// The code of [`Scopes::of`].
    pub(super) drive: fn(&[Force], &[Effect]) -> Option<Drive>,
    /// Spreads the lives of the particles from this index on, which are new and of one material.
    pub(super) born: fn(&mut World<'_>, u32),
    /// Removes so many particles that died in a step, and adds sparks and trails. Returns how many of those
    /// were dropped.
    pub(super) breed: fn(&mut World<'_>, u32) -> u32,
    /// Adds what the emitter in a slot owes. Returns how many were dropped.
    pub(super) emit: fn(&mut World<'_>, u16, &Spray, u32) -> u32,
    /// Follows the removal of the force of this index.
    pub(super) forget_force: fn(&mut World<'_>, u8),
    pub(super) add: fn(&mut World<'_>, Effect) -> Result<(), Error>,
    pub(super) remove: fn(&mut World<'_>, Effect) -> Result<(), Error>,
    pub(super) fan: fn(&mut World<'_>, Spray, Cone, u32) -> Result<u32, Error>,
}

pub(crate) static EFFECTS: Effects = Effects {
    drive: |forces, effects| Scopes::of(forces, effects).map(|scopes| scopes.drive),
    born: offspring::spread_lives,
    breed: offspring::breed,
    emit: offspring::emit,
    forget_force,
    add: |world, effect| world.add_effect(effect),
    remove: |world, effect| world.remove_effect(effect),
    fan: |world, spray, cone, count| world.fan(spray, cone, count),
};

/// What a storage that links no effects says of what needs them.
pub(super) const UNLINKED: Error =
    Error::StorageTooSmall { store: Store::Effects, needed: 1, room: 0 };

impl<M: Access> World<'_, M> {
    /// Its effects, in the order in which they were added.
    pub fn effects(&self) -> &[Effect] {
        first(self.memory.shared().effects, self.memory.shared().header.effects)
    }
}

impl World<'_> {
    /// Adds an effect. One that concerns a force wakes everything.
    ///
    /// Fails if the world is at its [limit](super::Limits::effects), or lacks what the effect names.
    pub fn add_effect(&mut self, effect: Effect) -> Result<(), Error> {
        let header = &*self.memory.header;
        let counts = [header.materials, header.limits.emitters, header.forces.len() as u32];
        effect.named().lacking(counts).map_or(Ok(()), |store| Err(Error::Unknown(store)))?;
        if let Effect::Follow { body, .. } = effect {
            self.body_slot(body)?;
        }
        let slots = first_mut(self.memory.effects, header.limits.effects);
        *slots.get_mut(header.effects as usize).ok_or(Error::Full(Store::Effects))? = effect;
        self.memory.header.effects += 1;
        self.effect_changed(&effect);
        Ok(())
    }

    /// Removes the first effect that equals this one. Fails if there is none.
    pub fn remove_effect(&mut self, effect: Effect) -> Result<(), Error> {
        let mut found = false;
        self.retain_effects(|listed| *listed != effect || core::mem::replace(&mut found, true));
        found.then(|| self.effect_changed(&effect)).ok_or(Error::Unknown(Store::Effects))
    }

    /// As [`spray`](Self::spray), with a velocity from `cone` added to that of each particle.
    pub fn fan(&mut self, spray: Spray, cone: Cone, count: u32) -> Result<u32, Error> {
        let before = self.memory.header.particles;
        let dropped = self.spray(spray, count)?;
        offspring::fan_out(self, before, &cone);
        Ok(dropped)
    }

    fn retain_effects(&mut self, mut keep: impl FnMut(&mut Effect) -> bool) {
        let (slots, mut len) = (first_mut(self.memory.effects, self.memory.header.effects), 0);
        for index in 0..slots.len() {
            if let Some(mut effect) = slots.get(index).copied()
                && keep(&mut effect)
                && let Some(slot) = slots.get_mut(len)
            {
                (*slot, len) = (effect, len + 1);
            }
        }
        self.memory.header.effects = len as u32;
    }

    fn effect_changed(&mut self, effect: &Effect) {
        let concerns_hits = matches!(effect, Effect::DieOnHit(_) | Effect::StickOnHit(_));
        if concerns_hits {
            let materials = first_mut(self.memory.materials, self.memory.header.materials);
            materials.iter_mut().for_each(|slot| slot.on_hit = OnHit::Bounce);
            (0..self.effects().len()).for_each(|index| self.note_effect(index));
        }
        if concerns_hits || effect.named().force.is_some() {
            self.tables_changed();
        }
    }

    /// Tells a material what a listed effect says of its hits.
    pub(crate) fn note_effect(&mut self, index: usize) {
        let (id, on_hit) = match self.effects().get(index) {
            Some(&Effect::DieOnHit(id)) => (id, OnHit::Die),
            Some(&Effect::StickOnHit(id)) => (id, OnHit::Stick),
            _ => return,
        };
        if let Some(slot) = self.memory.materials.get_mut(usize::from(id.0)) {
            slot.on_hit = on_hit;
        }
    }
}

impl Named {
    /// The store of what it names past so many materials, emitter slots and forces.
    pub(crate) fn lacking(&self, [materials, emitters, forces]: [u32; 3]) -> Option<Store> {
        if self.material.is_some_and(|id| u32::from(id.0) >= materials) {
            Some(Store::Materials)
        } else if self.emitter.is_some_and(|slot| u32::from(slot) >= emitters) {
            Some(Store::Emitters)
        } else {
            self.force.filter(|&index| u32::from(index) >= forces).map(|_| Store::Forces)
        }
    }
}

fn forget_force(world: &mut World<'_>, removed: u8) {
    world.retain_effects(|effect| match effect {
        Effect::ForceArea { force, .. } | Effect::ForceMaterial { force, .. } => {
            let stays = *force != removed;
            *force -= u8::from(*force > removed);
            stays
        }
        _ => true,
    });
}
