//! One tick.

use super::effects::UNLINKED;
use super::kinds::Helpers;
use super::stage::{Dropped, Stage};
use super::{Error, World};
use crate::dynamics::event::EventQueue;
use crate::dynamics::force::{Force, UserForce};
use crate::dynamics::particle::{Batch, CodePath, Executor};
use crate::dynamics::workers::Headcount;

impl World<'_> {
    /// Advances by one tick: bodies feel the forces and move, then particles do, then sand and water,
    /// and then emitters add their particles.
    ///
    /// Fails only if the world lists a [`Force::User`], or a vortex or turbulence in a storage with no room
    /// for effects.
    pub fn step(&mut self) -> Result<Dropped, Error> {
        self.step_with(&[], &mut CodePath::default())
    }

    /// As [`step`](Self::step), with the code of your own forces, and on a [`CodePath`] or another
    /// [`Executor`] of your choice. The executor never changes a result.
    pub fn step_with(
        &mut self,
        user_forces: &[&dyn UserForce],
        executor: &mut (impl Executor + ?Sized),
    ) -> Result<Dropped, Error> {
        for force in self.forces() {
            if let Force::User(index) = *force
                && usize::from(index) >= user_forces.len()
            {
                return Err(Error::MissingForce(index));
            }
            if force.is_effect() && self.memory.links.effects.is_none() {
                return Err(UNLINKED);
            }
        }
        #[cfg(feature = "simd")]
        self.refresh_cache();
        let header = &*self.memory.header;
        let solids = self.memory.links.solids.filter(|_| header.bodies > 0 || header.segments > 0);
        let mut dropped = Dropped::default();
        let step =
            solids.map(|solids| solids.step).or(self.memory.edge_code().map(|edges| edges.step));
        let deaths = match step {
            // Not through the closure, whose frame would add to a small stack.
            None => {
                let Stage { flight, columns, mut events, .. } =
                    Stage::of(&mut self.memory, user_forces);
                executor.execute(Batch::particles(&flight, columns), &mut events);
                let (len, deaths) = (events.len() as u32, events.deaths);
                (dropped.events, self.memory.header.events) = (events.dropped, len);
                deaths
            }
            Some(step) => {
                let threads = Headcount(
                    #[cfg(feature = "std")]
                    executor.threads(),
                );
                let mut execute =
                    |batch: Batch<'_>, events: &mut EventQueue<'_>| executor.execute(batch, events);
                step(self, user_forces, &mut execute, &mut dropped, threads)
            }
        };
        self.memory.header.tick = self.memory.header.tick.wrapping_add(1);
        match self.memory.links.effects {
            Some(effects) => dropped.particles = (effects.breed)(self, deaths),
            None => self.sweep_particles(deaths),
        }
        if let Some(solids) = solids {
            (solids.sweep)(self);
        }
        if let Some(kinds) = self.memory.links.kinds {
            #[cfg(feature = "std")]
            let execute = &mut |batch: Batch<'_>, events: &mut EventQueue<'_>| {
                executor.execute(batch, events)
            };
            #[cfg(feature = "std")]
            let helpers = Helpers::new(execute);
            #[cfg(not(feature = "std"))]
            let helpers = Helpers::NONE;
            (kinds.step)(self, &mut dropped, helpers);
        }
        Ok(Dropped { particles: self.run_emitters(dropped.particles), ..dropped })
    }

    /// Adds to the count of `dropped` particles.
    #[cfg_attr(small_cpu, inline(never))]
    fn run_emitters(&mut self, mut dropped: u32) -> u32 {
        for index in 0..self.limits().emitters as usize {
            let Some(slot) = self.memory.emitters.get_mut(index) else { break };
            let (due, spray) = (slot.tick(), slot.emitter.spray);
            if due > 0 {
                dropped = dropped.saturating_add(match self.memory.links.effects {
                    Some(effects) => (effects.emit)(self, index as u16, &spray, due),
                    None => self.spray(spray, due).unwrap_or(due),
                });
            }
        }
        dropped
    }
}
