//! One tick.

use super::solids::{Stage, Stepped};
use super::{Error, World, first, first_mut};
use crate::dynamics::event::EventQueue;
use crate::dynamics::force::{Field, Force, UserForce};
use crate::dynamics::particle::flight::Flight;
use crate::dynamics::particle::store::ColumnsMut;
use crate::dynamics::particle::{Batch, CodePath, Executor};

/// What did not fit within the world's limits in a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Dropped {
    /// Particles that emitters owed.
    pub particles: u32,
    /// Events after the last one kept.
    pub events: u32,
    /// Lasting contacts beyond three for each body of the limit. Their bodies may overlap a little.
    pub contacts: u32,
}

impl World<'_> {
    /// Advances by one tick: bodies feel the forces and move, then particles do, then emitters add
    /// theirs.
    ///
    /// Fails only if the world lists a [`Force::User`].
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
        }
        #[cfg(feature = "simd")]
        self.refresh_cache();
        let memory = &mut self.memory;
        let header = &*memory.header;
        let field = Field { forces: &header.forces, user: user_forces, tick: header.tick };
        let flight = Flight {
            ground: header.ground(memory.terrain),
            field,
            materials: first(memory.materials, header.materials),
            obstacles: None,
            may_sleep: !field.is_restless(),
            #[cfg(feature = "simd")]
            cache: header.cache(memory.terrain, memory.clearance, memory.surfaces),
        };
        let mut events = EventQueue::new(first_mut(memory.events, header.limits.events));
        let solids = memory.links.solids.filter(|_| header.bodies > 0 || header.segments > 0);
        let mut stepped = Stepped::NONE;
        match solids {
            // Not through the closure, whose frame would add to a small stack.
            None => {
                let columns = ColumnsMut::of(memory.particles, header.particles as usize);
                executor.execute(Batch { flight: &flight, columns }, &mut events);
            }
            Some(solids) => {
                let mut move_particles = |flight: &Flight<'_>, events: &mut EventQueue<'_>| {
                    let columns = ColumnsMut::of(memory.particles, header.particles as usize);
                    executor.execute(Batch { flight, columns }, events);
                };
                let stage = Stage {
                    header,
                    bodies: memory.bodies,
                    scratch: memory.body_scratch,
                    contacts: memory.contacts,
                    sprites: memory.sprites,
                    segments: memory.segments,
                };
                (solids.step)(stage, &flight, &mut events, &mut move_particles, &mut stepped);
            }
        }

        let (deaths, dropped_events) = (events.deaths, events.dropped);
        memory.header.events = events.len() as u32;
        memory.header.tick = memory.header.tick.wrapping_add(1);
        self.sweep_particles(deaths);
        if let Some(solids) = solids {
            (solids.finish)(self, &stepped);
        }
        Ok(Dropped {
            particles: self.run_emitters(),
            events: dropped_events,
            contacts: stepped.dropped,
        })
    }

    /// Returns how many particles were dropped.
    #[cfg_attr(small_cpu, inline(never))]
    fn run_emitters(&mut self) -> u32 {
        let mut dropped = 0u32;
        for index in 0..self.limits().emitters as usize {
            let Some(slot) = self.memory.emitters.get_mut(index) else { break };
            let (due, spray) = (slot.tick(), slot.emitter.spray);
            if due > 0 {
                dropped = dropped.saturating_add(self.spray(spray, due).unwrap_or(due));
            }
        }
        dropped
    }
}
