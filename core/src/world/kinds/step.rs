//! The terrain's part of a tick, which comes after bodies and particles have moved.

use super::barriers::Solids;
use super::grains::Grains;
use super::helpers::Helpers;
use crate::dynamics::event::EventQueue;
use crate::dynamics::force::down;
use crate::dynamics::particle::store::ColumnsMut;
use crate::terrain::SURFACE_SPAN;
use crate::terrain::kinds::tiles::{MOVED, Walk};
use crate::terrain::kinds::{Down, Step};
use crate::world::memory::Memory;
use crate::world::{Dropped, World, first, first_mut};

/// The parameters say what the storage has room for, so that it links no code for the rest.
pub(super) fn step<const PARTICLES: bool, const SOLIDS: bool>(
    world: &mut World<'_>,
    dropped: &mut Dropped,
    helpers: Helpers<'_>,
) {
    if !world.has_kinds() || world.memory.header.is_replica {
        return;
    }
    world.memory.header.count_change();
    flow::<PARTICLES, SOLIDS>(&mut world.memory, dropped, helpers);
    let mut walk = Walk::default();
    loop {
        let mut flow = world.memory.header.flow(world.memory.terrain, world.memory.kinds);
        let Some(tile) = flow.tiles.next_recent(&mut walk, flow.now) else { break };
        if flow.tiles.end_tick(tile) & MOVED != 0 && SOLIDS {
            world.wake_bodies(tile.pixels().grown(SURFACE_SPAN));
        }
    }
}

fn flow<const PARTICLES: bool, const SOLIDS: bool>(
    memory: &mut Memory<'_>,
    dropped: &mut Dropped,
    mut helpers: Helpers<'_>,
) {
    let header = &*memory.header;
    let mut flow = header.flow(memory.terrain, memory.kinds);
    let solids = Solids::new(
        header,
        memory.bodies,
        memory.body_scratch,
        memory.segments,
        memory.links.outlines(header, memory.sprites, memory.polygons),
    );
    if SOLIDS && (header.bodies > 0 || header.segments > 0) {
        solids.disturb(&mut flow);
        flow.barriers = Some(&solids);
    }
    let has_particles = PARTICLES && header.particles > 0;
    if !flow.tiles.any_awake() && !has_particles {
        return;
    }
    let down = Down::of(down(&header.forces, first(memory.effects, header.effects)));
    if let Some(down) = &down {
        for round in down.rounds(header.tick.wrapping_sub(1)) {
            flow.round(
                down,
                round,
                #[inline(always)]
                |flow, pass| helpers.run(flow, pass),
            );
        }
    }
    if has_particles {
        let room = first_mut(memory.events, header.limits.events);
        let mut events =
            EventQueue::new(room.get_mut(header.events as usize..).unwrap_or_default());
        let mut columns = ColumnsMut::of(memory.particles, header.particles as usize);
        let up = -down.map_or(Step { x: 0, y: 1 }, |down| down.fall(0));
        let materials = first(memory.materials, header.materials);
        let separate = &|from, to| SOLIDS && solids.separate(from, to);
        Grains { flow, materials, up, separate }.meet(&mut columns, &mut events);
        dropped.events = dropped.events.saturating_add(events.dropped);
        memory.header.events += events.len() as u32;
        memory.header.particles = columns.sweep(events.deaths as usize) as u32;
    }
}
