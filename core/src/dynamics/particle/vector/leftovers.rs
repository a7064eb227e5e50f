//! The particles of a block that may meet something, one at a time.
//!
//! They are traced at once, and bounce only after the next block's free flight. By then the normals that
//! they need have come from memory.

use super::Block;
use crate::dynamics::event::EventQueue;
use crate::dynamics::force::MaterialSlot;
use crate::dynamics::particle::bounce::Trajectory;
use crate::dynamics::particle::flight::Flight;
use crate::dynamics::particle::store::{ColumnsMut, Row};
use crate::dynamics::particle::time_of_impact::NextHit;
use crate::math::lanes::{BLOCK, Column};
use crate::math::{Normal, Vec2, ones};
use crate::terrain::Ground;
use crate::terrain::cache::TerrainCache;
use crate::terrain::trace::Crossing;

pub(super) struct Leftovers<'a> {
    flight: &'a Flight<'a>,
    cache: &'a TerrainCache<'a>,
    columns: ColumnsMut<'a>,
    /// A bit for each that waits, and for each of those whose first hit is known.
    waiting: u64,
    traced: u64,
    hits: [Crossing; BLOCK],
}

impl<'a> Leftovers<'a> {
    pub(super) fn new(flight: &'a Flight<'a>, cache: &'a TerrainCache<'a>) -> Self {
        let columns =
            ColumnsMut { x: &mut [], y: &mut [], vx: &mut [], vy: &mut [], status: &mut [] };
        let hits = [Crossing { x: 0, y: 0, face: Normal::NONE }; BLOCK];
        Self { flight, cache, columns, waiting: 0, traced: 0, hits }
    }

    /// Takes on those whose bits are set. `driven` has the velocities that the forces give, if they are known.
    #[inline(never)]
    pub(super) fn start(
        &mut self,
        block: Block<'a>,
        driven: Option<&[Column; 2]>,
        mut bits: u64,
    ) -> Option<()> {
        let mut columns = ColumnsMut {
            x: block.x.as_flattened_mut(),
            y: block.y.as_flattened_mut(),
            vx: block.vx.as_flattened_mut(),
            vy: block.vy.as_flattened_mut(),
            status: block.status.as_flattened_mut(),
        };
        let (flight, mut traced, mut rest) = (self.flight, 0, ones(bits));
        while let Some([vx, vy]) = driven.filter(|_| flight.obstacles.is_none())
            && let Some(index) = rest.next()
        {
            let Row { position, mut status, .. } = columns.get(index)?;
            let is_buried = flight.ground.mask.is_solid(position.x.floor(), position.y.floor());
            if status.ticks() == 1 || status.is_resting() || is_buried {
                continue;
            }
            let velocity = Vec2::in_range(vx.as_flattened()[index], vy.as_flattened()[index]);
            status.0 -= i32::from(status.ticks().min(1));
            if let Some(hit) = self.trace(position, velocity) {
                self.cache.surfaces.prefetch(hit);
                (self.hits[index], columns.status[index]) = (hit, status.0);
                traced |= 1 << index;
            } else {
                columns.set(index, Row { position: position.plus(velocity), velocity, status });
                bits ^= 1 << index;
            }
        }
        (self.columns, self.waiting, self.traced) = (columns, bits, traced);
        Some(())
    }

    /// Moves those that wait to the end of the tick.
    #[inline(never)]
    pub(super) fn finish(&mut self, events: &mut EventQueue<'_>) -> Option<()> {
        let Self { flight, ref mut columns, traced, .. } = *self;
        for index in ones(core::mem::take(&mut self.waiting)) {
            let mut row = columns.get(index)?;
            if traced >> index & 1 == 0 {
                flight.advance(&mut row, events);
            } else {
                let slot = MaterialSlot::of(flight.materials, row.status.material());
                let driven = flight.field.drive(row.position, row.velocity, slot);
                let hit = NextHit::Pixel(self.hits[index]);
                row = Trajectory::travel_in_line(flight, &(), slot, row, driven, hit, events);
            }
            columns.set(index, row);
        }
        Some(())
    }

    #[inline(always)]
    fn trace(&self, from: Vec2, path: Vec2) -> Option<Crossing> {
        let ground = &self.flight.ground;
        // In coarse cells most are only near something, so this spares 7% of the instructions in a large level.
        let is_clear = !self.cache.exact
            && path.max_abs() <= Ground::SHORT
            && ground.is_clear(from, from.plus(path));
        if is_clear { None } else { self.cache.trace(ground, from, path) }
    }
}
