//! The code for bodies and segments, as the rest of a world reaches it through its links.

use super::memory::Header;
use super::{Command, Error, Explosion, Outcome, World, first, first_mut};
use crate::dynamics::body::agenda::Agenda;
use crate::dynamics::body::broad_phase::Grid;
use crate::dynamics::body::contact::{CONTACTS_PER_BODY, ContactSlot, Contacts};
use crate::dynamics::body::listing::Listing;
use crate::dynamics::body::slot::{BodyScratch, BodySlot};
use crate::dynamics::body::solver::{Scenery, Solver};
use crate::dynamics::event::EventQueue;
use crate::dynamics::particle::Burst;
use crate::dynamics::particle::flight::Flight;
use crate::dynamics::particle::obstacles::Surroundings;
use crate::geometry::segment::{SegmentSlot, Segments};
use crate::math::{Share, Vec2};
use crate::terrain::PixelBox;

/// Moves all particles through their tick.
type MoveParticles<'a> = dyn FnMut(&Flight<'_>, &mut EventQueue<'_>) + 'a;

#[derive(Debug)]
pub(crate) struct Solids {
    pub(super) step:
        fn(Stage<'_>, &Flight<'_>, &mut EventQueue<'_>, &mut MoveParticles<'_>, &mut Stepped),
    /// Notes what the step left, and removes the bodies that it took out of the world.
    pub(super) finish: fn(&mut World<'_>, &Stepped),
    pub(super) apply: fn(&mut World<'_>, &Command) -> Result<Outcome, Error>,
    pub(super) wake: fn(&mut World<'_>, PixelBox),
    pub(super) push: fn(&mut World<'_>, &Burst),
    /// Returns how much debris was dropped.
    pub(super) carve: fn(&mut World<'_>, &Explosion) -> u32,
    pub(super) enclose: fn(Segments<'_>, Vec2) -> bool,
}

pub(crate) static SOLIDS: Solids = Solids {
    step,
    finish: |world, stepped| {
        let header = &mut *world.memory.header;
        (header.contacts, header.listing) = (stepped.contacts, stepped.listing);
        world.remove_leavers();
    },
    apply: |world, command| world.apply_to_solids(command),
    wake: |world, area| world.wake_bodies(area),
    push: |world, burst| world.push_bodies(burst),
    carve: |world, explosion| world.carve_sprites(explosion),
    enclose: |segments, point| segments.enclose(point),
};

/// The whole arrays of a world's solids, during a step.
pub(super) struct Stage<'a> {
    pub(super) header: &'a Header,
    pub(super) bodies: &'a mut [BodySlot],
    pub(super) scratch: &'a mut [BodyScratch],
    pub(super) contacts: &'a mut [ContactSlot],
    pub(super) sprites: &'a [u8],
    pub(super) segments: &'a [SegmentSlot],
}

/// What a step of the solids leaves.
pub(super) struct Stepped {
    /// How many contacts last, and how many found no room.
    pub(super) contacts: u32,
    pub(super) dropped: u32,
    pub(super) listing: Listing,
}

impl Stepped {
    pub(super) const NONE: Self = Self { contacts: 0, dropped: 0, listing: Listing::NONE };
}

fn step(
    stage: Stage<'_>,
    flight: &Flight<'_>,
    events: &mut EventQueue<'_>,
    move_particles: &mut MoveParticles<'_>,
    stepped: &mut Stepped,
) {
    let header = stage.header;
    let scenery = Scenery {
        ground: flight.ground,
        segments: Segments(first(stage.segments, header.segments)),
        sprites: stage.sprites,
        materials: flight.materials,
    };
    let scratch = first_mut(stage.scratch, header.bodies);
    let agenda_words = Agenda::WORDS * scratch.len();
    let (agenda, grid) = scratch.as_flattened_mut().split_at_mut(agenda_words);
    let mut solver = Solver {
        slots: first_mut(stage.bodies, header.bodies),
        grid: Grid::new(grid),
        agenda: Agenda::new(agenda),
        contacts: Contacts {
            slots: first_mut(stage.contacts, header.limits.bodies * CONTACTS_PER_BODY as u32),
            len: header.contacts as usize,
            dropped: 0,
        },
        scenery,
        field: flight.field,
        events,
        now: Share::ZERO,
        has_ghosts: false,
        has_pressed: false,
        has_swamped: false,
        open: scenery.open_area(),
    };
    let is_idle = header.listing.is_whole(solver.slots.len()) && solver.is_idle();
    if is_idle {
        header.listing.restore(&mut solver.grid);
    } else {
        solver.step();
    }
    if header.particles > 0 {
        if !is_idle {
            solver.list_ways();
        }
        let surroundings = Surroundings::new(solver.slots, &solver.grid, scenery);
        move_particles(&Flight { obstacles: Some(&surroundings), ..*flight }, solver.events);
    }
    let Contacts { len, dropped, .. } = solver.contacts;
    *stepped = Stepped {
        contacts: len as u32,
        dropped,
        listing: Listing::of(&solver.grid, solver.slots.len()),
    };
}
