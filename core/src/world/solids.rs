//! The code for bodies and segments, as the rest of a world reaches it through its links.

use super::{Command, Error, Explosion, Outcome, World};
use crate::dynamics::body::agenda::Agenda;
use crate::dynamics::body::grid::Grid;
use crate::dynamics::body::slot::{BodyScratch, BodySlot};
use crate::dynamics::body::solver::{Scenery, Solver};
use crate::dynamics::event::EventQueue;
use crate::dynamics::particle::Burst;
use crate::dynamics::particle::flight::Flight;
use crate::dynamics::particle::obstacles::Surroundings;
use crate::geometry::segment::Segments;
use crate::math::{Share, Vec2};
use crate::terrain::PixelBox;

/// Moves all particles through their tick.
type MoveParticles<'a> = dyn FnMut(&Flight<'_>, &mut EventQueue<'_>) + 'a;

#[derive(Debug)]
pub(crate) struct Solids {
    pub(super) step: fn(Stage<'_>, &Flight<'_>, &mut EventQueue<'_>, &mut MoveParticles<'_>),
    /// Removes the bodies that the step took out of the world.
    pub(super) sweep: fn(&mut World<'_>),
    pub(super) apply: fn(&mut World<'_>, &Command) -> Result<Outcome, Error>,
    pub(super) wake: fn(&mut World<'_>, PixelBox),
    pub(super) push: fn(&mut World<'_>, &Burst),
    /// Returns how much debris was dropped.
    pub(super) carve: fn(&mut World<'_>, &Explosion) -> u32,
    pub(super) enclose: fn(Segments<'_>, Vec2) -> bool,
}

pub(crate) static SOLIDS: Solids = Solids {
    step,
    sweep: |world| world.remove_leavers(),
    apply: |world, command| world.apply_to_solids(command),
    wake: |world, area| world.wake_bodies(area),
    push: |world, burst| world.push_bodies(burst),
    carve: |world, explosion| world.carve_sprites(explosion),
    enclose: |segments, point| segments.enclose(point),
};

/// A world's solids, during a step.
pub(super) struct Stage<'a> {
    pub(super) bodies: &'a mut [BodySlot],
    pub(super) scratch: &'a mut [BodyScratch],
    pub(super) sprites: &'a [u8],
    pub(super) segments: Segments<'a>,
    pub(super) has_particles: bool,
}

fn step(
    stage: Stage<'_>,
    flight: &Flight<'_>,
    events: &mut EventQueue<'_>,
    move_particles: &mut MoveParticles<'_>,
) {
    let scenery =
        Scenery { ground: flight.ground, segments: stage.segments, sprites: stage.sprites };
    let agenda_words = Agenda::WORDS * stage.scratch.len();
    let (agenda, grid) = stage.scratch.as_flattened_mut().split_at_mut(agenda_words);
    let mut solver = Solver {
        slots: stage.bodies,
        grid: Grid::new(grid),
        agenda: Agenda::new(agenda),
        scenery,
        field: flight.field,
        materials: flight.materials,
        events,
        now: Share::ZERO,
        has_ghosts: false,
        open: scenery.open_area(),
    };
    solver.step();
    if stage.has_particles {
        solver.list_ways();
        let surroundings = Surroundings::new(solver.slots, &solver.grid, scenery);
        move_particles(&Flight { obstacles: Some(&surroundings), ..*flight }, solver.events);
    }
}
