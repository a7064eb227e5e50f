//! The code for bodies and segments, as the rest of a world reaches it through its links.

use super::stage::{Execute, Stage};
use super::{Command, Dropped, Error, Outcome, World, first};
use crate::dynamics::body::agenda::Agenda;
use crate::dynamics::body::broad_phase::Grid;
use crate::dynamics::body::listing::Listing;
use crate::dynamics::body::slot::BodyScratch;
use crate::dynamics::body::solver::{Scenery, Solver, Water};
use crate::dynamics::force::UserForce;
use crate::dynamics::particle::obstacles::Surroundings;
use crate::dynamics::particle::{Batch, Burst};
use crate::dynamics::workers::{Headcount, Workers};
#[cfg(feature = "std")]
use crate::dynamics::{event::EventQueue, particle::Work};
use crate::geometry::segment::SegmentCode;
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
}

pub(crate) static SOLIDS: Solids = Solids {
    step,
    sweep,
    apply: |world, command| world.apply_to_solids(command),
    wake: |world, area| world.wake_bodies(area),
    push: |world, burst| world.push_bodies(burst),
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
    threads: Headcount,
) -> u32 {
    move_bodies(world, user, execute, dropped, threads);
    if world.memory.header.particles > 0 {
        move_particles(world, user, execute, dropped)
    } else {
        0
    }
}

impl<'a> Stage<'a> {
    /// All that bodies and particles move among, but for water and seams.
    #[inline(always)]
    fn scenery(&self, segment_code: Option<&'static SegmentCode>) -> Scenery<'a> {
        Scenery {
            ground: self.flight.ground,
            segments: self.segments,
            segment_code,
            sprites: self.sprites,
            materials: self.flight.materials,
            water: None,
            seams: None,
        }
    }
}

/// The agenda's words of the bodies' scratch, and the grid over the rest.
#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline)]
fn split(scratch: &mut [BodyScratch]) -> (&mut [u64], Grid<&mut [u64]>) {
    let words = Agenda::WORDS * scratch.len();
    let (agenda, grid) = scratch.as_flattened_mut().split_at_mut_checked(words).unwrap_or_default();
    (agenda, Grid::new(grid))
}

/// Out of line, as is the next, so that their frames are never on a small stack together.
#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(feature = "std"), allow(unused_variables, reason = "there are no threads"))]
fn move_bodies(
    world: &mut World<'_>,
    user: &[&dyn UserForce],
    execute: &mut Execute<'_>,
    dropped: &mut Dropped,
    threads: Headcount,
) {
    let links = world.memory.links;
    let edges = world.memory.edge_code().and_then(|edges| edges.solids);
    let float =
        world.memory.kinds_code().and_then(|code| code.bodies).map(|(lift_loads, float)| {
            lift_loads(world);
            float
        });
    let stage = Stage::of(&mut world.memory, user);
    let scenery = stage.scenery(links.segments);
    let Stage {
        header,
        flight,
        mut events,
        bodies,
        scratch,
        contacts,
        walkers,
        overlaps,
        mut rigid,
        kinds,
        #[cfg(solver_scratch)]
        batches,
        ..
    } = stage;
    events.mutes_contacts = header.mutes_contacts;
    let water = float.map(|float| Water { kinds, float });
    let seams = edges.map(|edges| edges.seams).filter(|_| header.edges.wraps());
    let (scenery, (agenda, grid)) = (Scenery { water, seams, ..scenery }, split(scratch));
    let mut solver = Solver {
        slots: bodies,
        grid,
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
        if header.particles > 0 {
            solver.list_ways();
        }
    }
    let (listing, contacts) =
        (Listing::of(&solver.grid, solver.slots.len()), solver.contacts.len as u32);
    let overlaps = solver.overlaps.len as u32;
    (dropped.contacts, dropped.events) = (solver.contacts.dropped, events.dropped);
    let impulses = rigid.kept;
    let (len, header) = (events.len() as u32, &mut *world.memory.header);
    (header.listing, header.contacts, header.events) = (listing, contacts, len);
    header.overlaps = overlaps;
    header.impulses = impulses;
}

/// Returns how many died.
#[cfg_attr(small_cpu, inline(never))]
fn move_particles(
    world: &mut World<'_>,
    user: &[&dyn UserForce],
    execute: &mut Execute<'_>,
    dropped: &mut Dropped,
) -> u32 {
    let (links, edges) =
        (world.memory.links, world.memory.edge_code().and_then(|edges| edges.solids));
    let stage = Stage::of(&mut world.memory, user);
    let mut scenery = stage.scenery(links.segments);
    let Stage { header, mut flight, columns, mut events, bodies, scratch, .. } = stage;
    scenery.seams = edges.map(|edges| edges.seams).filter(|_| header.edges.wraps());
    events.resume(header.events as usize, dropped.events);
    let (_, mut grid) = split(scratch);
    header.listing.restore(&mut grid);
    let escape = links.segment_calls.map(|calls| calls.escape);
    let surroundings = Surroundings::new(bodies, &grid, &scenery, escape);
    flight.obstacles = Some(&surroundings);
    match edges {
        Some(edges) => (edges.execute)(&surroundings, (&flight, columns), &mut events, execute),
        None => execute(Batch::particles(&flight, columns), &mut events),
    }
    let (len, deaths) = (events.len() as u32, events.deaths);
    (dropped.events, world.memory.header.events) = (events.dropped, len);
    deaths
}
