//! A world's arrays, lent for a step, and what did not fit in them.

use super::links::Links;
use super::memory::{Header, Memory};
use super::{first, first_mut};
use crate::dynamics::body::contact::{CONTACTS_PER_BODY, Contacts};
use crate::dynamics::body::overlap::Overlaps;
use crate::dynamics::body::rotor::Outlines;
use crate::dynamics::body::slot::{BodyScratch, BodySlot};
use crate::dynamics::body::solver::rigid::Stores;
use crate::dynamics::body::walker::WalkerSlot;
use crate::dynamics::effect::Effect;
use crate::dynamics::event::EventQueue;
use crate::dynamics::force::{Field, MaterialSlot, Scopes, UserForce};
use crate::dynamics::particle::Batch;
use crate::dynamics::particle::flight::Flight;
use crate::dynamics::particle::store::ColumnsMut;
use crate::geometry::polygon::PolygonSlot;
use crate::geometry::segment::Segments;

/// Moves particles through their tick.
pub(super) type Execute<'a> = dyn FnMut(Batch<'_>, &mut EventQueue<'_>) + 'a;

/// What did not fit within the world's limits in a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Dropped {
    /// Particles that emitters and effects owed.
    pub particles: u32,
    /// Events after the last one kept, and overlaps beyond their limit.
    pub events: u32,
    /// Lasting contacts beyond three for each body of the limit, or four among those that rotate. Their bodies may overlap a little.
    pub contacts: u32,
}

impl Links {
    #[inline(always)]
    pub(super) fn outlines<'a>(
        &self,
        header: &Header,
        bytes: &'a [u8],
        polygons: &'a [PolygonSlot],
    ) -> Outlines<'a> {
        let polygons = polygons.get(..header.polygons as usize).unwrap_or_default();
        Outlines { bytes, polygons, turning: self.rotation.map(|code| code.turning) }
    }
}

pub(super) struct Stage<'a> {
    pub(super) header: &'a Header,
    pub(super) flight: Flight<'a>,
    pub(super) columns: ColumnsMut<'a>,
    pub(super) events: EventQueue<'a>,
    pub(super) bodies: &'a mut [BodySlot],
    pub(super) scratch: &'a mut [BodyScratch],
    pub(super) contacts: Contacts<'a>,
    pub(super) walkers: &'a mut [WalkerSlot],
    pub(super) overlaps: Overlaps<'a>,
    pub(super) sprites: Outlines<'a>,
    /// Not yet cut to the limits.
    pub(super) rigid: Stores<'a>,
    pub(super) segments: Segments<'a>,
    pub(super) kinds: &'a [u8],
    #[cfg(solver_scratch)]
    pub(super) batches: &'a mut [i32],
}

impl<'a> Stage<'a> {
    /// In line, so that a firmware with no solids has no code for their part.
    #[inline(always)]
    pub(super) fn of(memory: &'a mut Memory<'_>, user: &'a [&'a dyn UserForce]) -> Self {
        let header = &*memory.header;
        let contacts = first_mut(memory.contacts, header.limits.bodies * CONTACTS_PER_BODY as u32);
        Self {
            header,
            #[cfg(not(feature = "simd"))]
            flight: header.flight(
                memory.links,
                memory.terrain,
                memory.materials,
                memory.effects,
                user,
            ),
            #[cfg(feature = "simd")]
            flight: Flight {
                cache: header.cache(
                    memory.terrain,
                    memory.kinds,
                    memory.clearance,
                    memory.surfaces,
                ),
                ..header.flight(
                    memory.links,
                    memory.terrain,
                    memory.materials,
                    memory.effects,
                    user,
                )
            },
            columns: ColumnsMut::of(memory.particles, header.particles as usize),
            events: EventQueue::new(first_mut(memory.events, header.limits.events)),
            bodies: first_mut(memory.bodies, header.bodies),
            scratch: first_mut(memory.body_scratch, header.bodies),
            contacts: Contacts { slots: contacts, len: header.contacts as usize, dropped: 0 },
            walkers: first_mut(memory.walkers, header.walkers),
            overlaps: Overlaps {
                slots: first_mut(memory.overlaps, header.limits.overlaps),
                len: header.overlaps as usize,
            },
            sprites: memory.links.outlines(header, memory.sprites, memory.polygons),
            rigid: Stores {
                rotors: memory.rotors,
                movers: memory.movers,
                constraints: memory.constraints,
                impulses: memory.impulses,
                kept: header.impulses,
                joints: memory.joints,
                couplings: memory.couplings,
            },
            segments: Segments(first(memory.segments, header.segments)),
            kinds: memory.kinds,
            #[cfg(solver_scratch)]
            batches: memory.batches,
        }
    }
}

impl Header {
    /// With no cache. Out of line, what it works with is off a small stack before
    /// any particle moves.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    fn flight<'a>(
        &'a self,
        links: &Links,
        terrain: &'a [u8],
        materials: &'a [MaterialSlot],
        effects: &'a [Effect],
        user: &'a [&'a dyn UserForce],
    ) -> Flight<'a> {
        let effects = first(effects, self.effects);
        let drive = links.effects.and_then(|code| (code.drive)(&self.forces, effects));
        let scopes = drive.map(|drive| Scopes { effects, drive });
        let field = Field { forces: &self.forces, user, tick: self.tick, scopes };
        Flight {
            ground: self.ground(terrain),
            field,
            materials: first(materials, self.materials),
            obstacles: None,
            may_sleep: !field.is_restless(),
            #[cfg(feature = "simd")]
            cache: None,
        }
    }
}
