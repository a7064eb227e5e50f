//! The code for sides that are of several kinds, or are free, or wrap, as the rest of a world reaches
//! it through its links.

use super::memory::Memory;
use super::stage::{Execute, Stage};
use super::{Dropped, World};
use crate::dynamics::body::solver::{SEAMS, Seams};
use crate::dynamics::event::EventQueue;
use crate::dynamics::force::UserForce;
use crate::dynamics::particle::Batch;
use crate::dynamics::particle::flight::Flight;
use crate::dynamics::particle::obstacles::Surroundings;
use crate::dynamics::particle::roaming::Roaming;
use crate::dynamics::particle::store::ColumnsMut;
use crate::dynamics::workers::Headcount;
use crate::geometry::{Bounds, Period};
use crate::math::Vec2;
use crate::terrain::PixelBox;

#[derive(Debug)]
pub(crate) struct EdgeCode {
    /// As [`Solids::step`](super::solids::Solids::step), for a world with no solids.
    pub(super) step:
        fn(&mut World<'_>, &[&dyn UserForce], &mut Execute<'_>, &mut Dropped, Headcount) -> u32,
    /// Wakes what reaches into an area from across a seam.
    pub(super) wake: fn(&mut World<'_>, PixelBox),
    /// `None` in storage that has no room for solids.
    pub(super) solids: Option<&'static SolidEdgeCode>,
}

type Particles<'a> = (&'a Flight<'a>, ColumnsMut<'a>);

#[derive(Debug)]
pub(super) struct SolidEdgeCode {
    pub(super) seams: &'static Seams,
    /// Moves particles among the solids.
    pub(super) execute: fn(&Surroundings<'_>, Particles<'_>, &mut EventQueue<'_>, &mut Execute<'_>),
    /// Puts the bodies that have crossed a seam back into the world.
    pub(super) fold: fn(&mut World<'_>),
}

pub(super) static EDGES: EdgeCode = EdgeCode { step, wake, solids: None };

pub(super) static EDGES_WITH_SOLIDS: EdgeCode =
    EdgeCode { step, wake, solids: Some(&SolidEdgeCode { seams: &SEAMS, execute, fold }) };

impl Memory<'_> {
    /// `None` if the sides are all walls, or all open.
    #[inline]
    pub(super) fn edge_code(&self) -> Option<&'static EdgeCode> {
        self.links.edges.filter(|_| self.header.edges.is_each())
    }
}

fn step(
    world: &mut World<'_>,
    user: &[&dyn UserForce],
    execute: &mut Execute<'_>,
    dropped: &mut Dropped,
    _: Headcount,
) -> u32 {
    let Stage { flight, columns, mut events, .. } = Stage::of(&mut world.memory, user);
    let roaming = Roaming::bare(&flight.ground);
    execute(
        Batch::particles(&Flight { obstacles: Some(&roaming), ..flight }, columns),
        &mut events,
    );
    let (len, deaths) = (events.len() as u32, events.deaths);
    (dropped.events, world.memory.header.events) = (events.dropped, len);
    deaths
}

fn execute(
    solids: &Surroundings<'_>,
    (flight, columns): Particles<'_>,
    events: &mut EventQueue<'_>,
    execute: &mut Execute<'_>,
) {
    let roaming = Roaming::among(solids, &flight.ground);
    let flight = &Flight { obstacles: Some(&roaming), ..*flight };
    execute(Batch::particles(flight, columns), events);
}

fn wake(world: &mut World<'_>, area: PixelBox) {
    let (period, (width, height)) = (Period::of(&world.ground()), world.size());
    let (area, all) = (Bounds::of_pixels(area), Bounds::of_world(width, height));
    // A body hangs over a seam by less than a period, unless it is over twice as large as the world.
    let overhung = Bounds { min: all.min - period.0, max: all.max + period.0 };
    for shift in period.shifts(area, overhung).filter(|&shift| shift != Vec2::ZERO) {
        let image = area.moved(shift);
        world
            .memory
            .links
            .solids
            .into_iter()
            .for_each(|solids| (solids.wake)(world, image.pixels()));
        if image.meets(&all) {
            world.wake_particles(image.pixels());
        }
    }
}

/// To a viewer that is a teleport, so that it draws none on its way across the screen.
fn fold(world: &mut World<'_>) {
    let (period, Memory { header, bodies, .. }) = (Period::of(&world.ground()), &mut world.memory);
    for (index, slot) in bodies.iter_mut().take(header.bodies as usize).enumerate() {
        let position = period.fold(slot.body.position);
        if position != slot.body.position {
            (slot.body.position, slot.body.teleports) =
                (position, slot.body.teleports.wrapping_add(1));
            header.listing.note_move(index as u16, slot);
        }
    }
}
