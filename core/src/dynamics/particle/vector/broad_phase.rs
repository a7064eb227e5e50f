//! The broad phase of the vector path: which of a block's particles may meet something.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::{BLOCK, Block, Column, LANES, Lanes, push_group};
use crate::dynamics::particle::crowd::NEAR;
use crate::dynamics::particle::flight::{Flight, Obstacles};
use crate::dynamics::particle::store::Status;
use crate::terrain::cache::TerrainCache;
use crate::terrain::clearance::{WINDOW, skyline, window};

/// A bit for each particle of a block.
#[derive(Clone, Copy, Default)]
pub(super) struct Candidates {
    /// Those that may meet terrain, a segment or a body in flight.
    pub(super) in_flight: u64,
    /// Those that a body may reach even if they are at rest.
    pub(super) at_rest: u64,
}

impl Candidates {
    /// `all` has the bits that all of the block's statuses have.
    #[inline(always)]
    pub(super) fn of<S: Simd>(
        simd: S,
        flight: &Flight<'_>,
        cache: &TerrainCache<'_>,
        block: &Block<'_>,
        velocity: &[Column; 2],
        all: Status,
    ) -> Self {
        let mut candidates = match flight.obstacles {
            Some(obstacles) => near_bodies(simd, obstacles, block, velocity),
            None => Self::default(),
        };
        if !cache.map.is_empty() && !all.is_resting() {
            candidates.in_flight |= near_ground(simd, cache, block, velocity);
        }
        candidates
    }
}

#[inline(always)]
fn near_bodies<S: Simd>(
    simd: S,
    obstacles: &dyn Obstacles,
    block: &Block<'_>,
    [vx, vy]: &[Column; 2],
) -> Candidates {
    let mut fast = 0;
    for (vx, vy) in vx.iter().zip(vy).take(if obstacles.are_edges() { 0 } else { BLOCK }) {
        let (vx, vy) = (Lanes::load_array_ref(simd, vx), Lanes::load_array_ref(simd, vy));
        fast = push_group(fast, vx.abs().max(vy.abs()).simd_gt(NEAR.raw()).to_bitmask());
    }
    let crowded = obstacles.each_near_a_body(block.x.as_flattened(), block.y.as_flattened());
    Candidates { in_flight: crowded | fast, at_rest: crowded }
}

/// A bit for each move whose box holds a marked cell, or is larger than a window and reaches below
/// the skyline. One that leaves the world reads the wrong cells or none, and is caught later.
#[inline(always)]
fn near_ground<S: Simd>(
    simd: S,
    cache: &TerrainCache<'_>,
    block: &Block<'_>,
    [vx, vy]: &[Column; 2],
) -> u64 {
    let (shift, top) = (16 + cache.grid.shift, cache.grid.rows - skyline(cache.map));
    let (mut low, mut long) = (0, 0);
    let (mut indices, mut corners) = (Column::default(), Column::default());
    for group in 0..BLOCK / LANES {
        let load = |column: &Column| Lanes::load_array_ref(simd, &column[group]);
        let (x, y) = (load(block.x), load(block.y));
        let (end_x, end_y) = ((x + load(vx)) >> shift, (y + load(vy)) >> shift);
        let (x, y) = (x >> shift, y >> shift);
        let (across, down) = ((end_x - x).abs(), (end_y - y).abs());
        (x.min(end_x).max(0) * cache.grid.rows + y.min(end_y)).store_array(&mut indices[group]);
        (across + (down << WINDOW.ilog2())).store_array(&mut corners[group]);
        low = push_group(low, y.max(end_y).simd_ge(top).to_bitmask());
        long = push_group(long, (across | down).simd_ge(WINDOW).to_bitmask());
    }
    let mut marked = 0;
    for (group, (indices, corners)) in indices.iter().zip(&corners).enumerate() {
        if (low >> (group * LANES)) as u16 == 0 {
            continue;
        }
        // All lanes, since to pick them out takes longer.
        let mut windows = [[0; LANES / 2]; 2];
        for (lane, cells) in windows.as_flattened_mut().iter_mut().enumerate() {
            *cells = window(cache.map, indices[lane], corners[lane]);
        }
        let [first, second] =
            [u64x8::simd_from(simd, windows[0]), u64x8::simd_from(simd, windows[1])];
        let clear = first.simd_eq(0).to_bitmask() | second.simd_eq(0).to_bitmask() << (LANES / 2);
        marked |= u64::from(!clear as u16) << (group * LANES);
    }
    low & (long | marked)
}
