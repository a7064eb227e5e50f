//! The code for bodies and segments, as the rest of a world reaches it through its links.

use super::edges::SolidEdgeCode;
use super::stage::{Execute, Stage};
use super::{Command, Dropped, Error, Explosion, Outcome, World, first};
use crate::dynamics::body::agenda::Agenda;
use crate::dynamics::body::broad_phase::Grid;
use crate::dynamics::body::listing::Listing;
use crate::dynamics::body::solver::{Scenery, Solver, Water};
use crate::dynamics::force::UserForce;
use crate::dynamics::particle::flight::Flight;
use crate::dynamics::particle::obstacles::Surroundings;
use crate::dynamics::particle::store::ColumnsMut;
use crate::dynamics::particle::{Batch, Burst};
use crate::dynamics::workers::{Headcount, Workers};
#[cfg(feature = "std")]
use crate::dynamics::{event::EventQueue, particle::Work};
use crate::math::Share;
use crate::terrain::PixelBox;

#[derive(Debug)]
pub(crate) struct Solids {
    /// Moves the bodies and then the particles. Returns how many of those died.
    pub(super) step:
        fn(&mut World<'_>, &[&dyn UserForce], &mut Execute<'_>, &mut Dropped, Headcount) -> u32,
    /// Deals with the bodies that the step took out of the world.
    pub(super) sweep: fn(&mut World<'_>),
    pub(super) apply: fn(&mut World<'_>, &Command) -> Result<Outcome, Error>,
    pub(super) wake: fn(&mut World<'_>, PixelBox),
    pub(super) push: fn(&mut World<'_>, &Burst),
    /// Returns how much debris was dropped.
    pub(super) carve: fn(&mut World<'_>, &Explosion) -> u32,
}

pub(crate) static SOLIDS: Solids = Solids {
    step,
    sweep,
    apply: |world, command| world.apply_to_solids(command),
    wake: |world, area| world.wake_bodies(area),
    push: |world, burst| world.push_bodies(burst),
    carve: |world, explosion| world.carve_sprites(explosion),
};

fn sweep(world: &mut World<'_>) {
    world.remove_leavers();
    if let Some(edges) = world.memory.edge_code().and_then(|edges| edges.solids) {
        (edges.fold)(world);
    }
}

fn step(
    world: &mut World<'_>,
    user: &[&dyn UserForce],
    execute: &mut Execute<'_>,
    dropped: &mut Dropped,
    #[cfg_attr(not(feature = "std"), allow(unused))] threads: Headcount,
) -> u32 {
    let links = world.memory.links;
    let edges = world.memory.edge_code().and_then(|edges| edges.solids);
    let float =
        world.memory.kinds_code().and_then(|code| code.bodies).map(|(lift_loads, float)| {
            lift_loads(world);
            float
        });
    let Stage {
        header,
        flight,
        columns,
        mut events,
        bodies,
        scratch,
        contacts,
        walkers,
        overlaps,
        sprites,
        mut rigid,
        segments,
        kinds,
        #[cfg(solver_scratch)]
        batches,
    } = Stage::of(&mut world.memory, user);
    events.mutes_contacts = header.mutes_contacts;
    let water = float.map(|float| Water { kinds, float });
    let seams = edges.map(|edges| edges.seams).filter(|_| header.edges.wraps());
    let scenery = Scenery {
        ground: flight.ground,
        segments,
        segment_code: links.segments,
        sprites,
        materials: flight.materials,
        water,
        seams,
    };
    let agenda_words = Agenda::WORDS * scratch.len();
    let (agenda, grid) =
        scratch.as_flattened_mut().split_at_mut_checked(agenda_words).unwrap_or_default();
    let mut solver = Solver {
        slots: bodies,
        grid: Grid::new(grid),
        #[cfg(feature = "std")]
        seats: &[],
        watch: links.watch.filter(|_| !overlaps.slots.is_empty()),
        overlaps,
        #[cfg(solver_scratch)]
        batches,
        agenda: Agenda::new(agenda),
        contacts,
        scenery,
        field: flight.field,
        events: &mut events,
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
        solver.agenda.clear(header.listing.is_kept(solver.slots.len()));
        let free = solver.start();
        if let Some(code) = links.walkers {
            (code.plan)(&mut solver, walkers, first(rigid.joints, header.joints));
        }
        #[cfg(feature = "std")]
        let workers = &mut Workers {
            threads,
            execute: &mut |jobs| execute(Batch(Work::Bodies(jobs)), &mut EventQueue::new(&mut [])),
            stage: 0,
        };
        #[cfg(not(feature = "std"))]
        let workers = &mut Workers(core::marker::PhantomData);
        match links.rotation.filter(|_| header.limits.allows_rotation()) {
            Some(code) => (code.step)(&mut solver, &mut rigid, header, free, workers),
            None => solver.step(free, workers),
        }
        if let Some(code) = links.walkers {
            (code.settle)(&mut solver, walkers, first(rigid.joints, header.joints));
        }
        solver.watch.into_iter().for_each(|watch| (watch.finish)(&mut solver));
        seams.into_iter().for_each(|seams| (seams.finish)(&mut solver));
    }
    if header.particles > 0 {
        if !is_idle {
            solver.list_ways();
        }
        move_particles(&mut solver, (&flight, columns), edges, execute);
    }
    let (listing, contacts) =
        (Listing::of(&solver.grid, solver.slots.len()), solver.contacts.len as u32);
    let overlaps = solver.overlaps.len as u32;
    (dropped.contacts, dropped.events) = (solver.contacts.dropped, events.dropped);
    let impulses = rigid.kept;
    let (len, deaths, header) = (events.len() as u32, events.deaths, &mut *world.memory.header);
    (header.listing, header.contacts, header.events) = (listing, contacts, len);
    header.overlaps = overlaps;
    header.impulses = impulses;
    deaths
}

/// Out of line, its frame is off a small stack while the bodies move.
#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline)]
fn move_particles(
    solver: &mut Solver<'_, '_>,
    (flight, columns): (&Flight<'_>, ColumnsMut<'_>),
    edges: Option<&SolidEdgeCode>,
    execute: &mut Execute<'_>,
) {
    let surroundings = Surroundings::new(solver.slots, &solver.grid, solver.scenery);
    let flight = Flight { obstacles: Some(&surroundings), ..*flight };
    match edges {
        Some(edges) => (edges.execute)(&surroundings, (&flight, columns), solver.events, execute),
        None => execute(Batch::particles(&flight, columns), solver.events),
    }
}
