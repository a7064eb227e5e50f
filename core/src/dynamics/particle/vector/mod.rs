//! Free flight, sixteen particles at a time.
//!
//! Each lane gets the forces and the move. A lane keeps that result only if it surely met nothing.
//! The others stay as they were and go through the scalar code, in order, so bits and events are
//! the same.
//!
//! Whatever takes a vector is `inline(always)`: only so is it compiled for the chosen instructions.

#![allow(clippy::indexing_slicing, reason = "arrays are indexed within their constant lengths")]

mod broad_phase;
mod forces;
mod leftovers;
pub(crate) mod within;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask32x16};

use self::broad_phase::Candidates;
use self::forces::{Plain, drive};
use self::leftovers::Leftovers;
use super::flight::Flight;
use super::store::{ColumnsMut, Status};
use crate::dynamics::event::EventQueue;
use crate::math::lanes::{BLOCK, Column, GROUPS, LANES, Lanes, prefetch, push_group};
use crate::terrain::cache::TerrainCache;
use crate::terrain::{Ground, Mask};

/// So many particles make up for a block that is left to the scalar code.
const CROWD: usize = 1 << 15;

struct Block<'a> {
    x: &'a mut Column,
    y: &'a mut Column,
    vx: &'a mut Column,
    vy: &'a mut Column,
    status: &'a mut Column,
}

/// A block's velocities after the forces, x and then y.
#[derive(Default)]
#[repr(align(64))]
struct Velocities([Column; 2]);

pub(super) fn advance(
    flight: &Flight<'_>,
    mut columns: ColumnsMut<'_>,
    events: &mut EventQueue<'_>,
) {
    let Some(cache) = &flight.cache else { return flight.advance_all(columns, events) };
    // Blank terrain is as good as none, which the scalar code need not walk through.
    let mask = if cache.map.is_empty() { Mask::EMPTY } else { flight.ground.mask };
    let flight = &Flight { ground: Ground { mask, ..flight.ground }, ..*flight };
    // A vector that straddles two cache lines costs two loads. In a crowd it pays to start on one.
    let skew = columns.x.as_ptr().addr().wrapping_neg() / size_of::<i32>() % LANES;
    flight.advance_all(columns.take_front(if columns.len() >= CROWD { skew } else { 0 }), events);
    let whole = columns.take_front(columns.len() / BLOCK * BLOCK);
    let level = Level::try_detect().unwrap_or(Level::baseline());
    dispatch!(level, simd => advance_blocks(simd, flight, cache, whole, events));
    flight.advance_all(columns, events);
}

#[inline]
fn blocks(column: &mut [i32]) -> core::slice::IterMut<'_, Column> {
    column.as_chunks_mut().0.as_chunks_mut().0.iter_mut()
}

#[inline(always)]
fn advance_blocks<S: Simd>(
    simd: S,
    flight: &Flight<'_>,
    cache: &TerrainCache<'_>,
    columns: ColumnsMut<'_>,
    events: &mut EventQueue<'_>,
) {
    let is_crowd = columns.len() >= CROWD;
    let motion =
        blocks(columns.x).zip(blocks(columns.y)).zip(blocks(columns.vx).zip(blocks(columns.vy)));
    let in_the_open = cache.map.is_empty() && flight.obstacles.is_none_or(|it| it.are_edges());
    let mut leftovers = Leftovers::new(flight, cache);
    let (plain, mut driven) = (Plain::of(flight), Velocities::default());
    for (((x, y), (vx, vy)), status) in motion.zip(blocks(columns.status)) {
        let mut block = Block { x, y, vx, vy, status };
        if is_crowd {
            block.prefetch();
        }
        let (some, all) = block.status_bits(simd);
        let ages = some.0 & (Status::TICKS | Status::RESTING) != 0;
        let one_material = ((some.0 ^ all.0) & Status::MATERIAL == 0).then_some(all);
        let plain = plain.zip(one_material).map(|(plain, status)| plain.on(flight, status));
        let (left_over, driven) = if let Some(plain) = plain.filter(|_| in_the_open) {
            let drive = Drive::Plain(&plain.apply(simd, &block));
            match ages {
                true => (fly::<S, true>(simd, flight, &mut block, drive), None),
                false => (fly::<S, false>(simd, flight, &mut block, drive), None),
            }
        } else {
            match plain {
                _ if all.is_resting() => {}
                Some(plain) => plain.drive(simd, &block, &mut driven.0),
                None => drive(simd, flight, &block, [all, some], &mut driven.0),
            }
            let candidates = Candidates::of(simd, flight, cache, &block, &driven.0, all);
            let (drive, driven) = (Drive::Done(&driven.0, candidates), Some(&driven.0));
            match ages {
                true => (fly::<S, true>(simd, flight, &mut block, drive), driven),
                false => (fly::<S, false>(simd, flight, &mut block, drive), driven),
            }
        };
        if left_over != 0 {
            leftovers.finish(events);
            leftovers.start(block, driven, left_over);
        }
    }
    leftovers.finish(events);
}

impl Block<'_> {
    /// Asks for a later block. The processor's own guesses stop at the end of each page, in each of five columns.
    #[inline(always)]
    fn prefetch(&self) {
        const AHEAD: usize = 6;
        for column in [&*self.x, &*self.y, &*self.vx, &*self.vy, &*self.status] {
            column.iter().for_each(|group| prefetch(group.as_ptr().wrapping_add(AHEAD * BLOCK)));
        }
    }

    /// The bits that some, and that all, of its statuses have.
    #[inline(always)]
    fn status_bits<S: Simd>(&self, simd: S) -> (Status, Status) {
        let first = self.status[0][0];
        let mut differ = Lanes::splat(simd, 0);
        for group in &*self.status {
            differ |= Lanes::load_array_ref(simd, group) ^ first;
        }
        if differ.simd_eq(0).all_true() {
            return (Status(first), Status(first));
        }
        let differ = differ.to_array().into_iter().fold(0, |bits, lane| bits | lane);
        (Status(first | differ), Status(first & !differ))
    }
}

/// Where a block's new velocities come from.
#[derive(Clone, Copy)]
enum Drive<'a, S: Simd> {
    /// They stay in registers, and there is nothing to meet but the edges.
    Plain(&'a [[Lanes<S>; 2]; GROUPS]),
    Done(&'a [Column; 2], Candidates),
}

/// Moves the lanes that are in free flight, and ages those at rest. Returns a bit for each of the
/// others. Without `AGES`, none is mortal or at rest, which spares a fifth of the writes to memory.
#[inline(always)]
fn fly<S: Simd, const AGES: bool>(
    simd: S,
    flight: &Flight<'_>,
    block: &mut Block<'_>,
    drive: Drive<'_, S>,
) -> u64 {
    let last = |side: u16| Lanes::splat(simd, (i32::from(side) << 16) - 1);
    let (right, bottom) = (last(flight.ground.width), last(flight.ground.height));
    let may_sleep = Lanes::splat(simd, -i32::from(flight.may_sleep));
    let mut left_over = 0;
    for group in 0..BLOCK / LANES {
        let load = |column: &Column| Lanes::load_array_ref(simd, &column[group]);
        let lanes = |bits: u64| mask32x16::from_bitmask(simd, bits >> (group * LANES)).to_vector();
        let (x, y, old_vx, old_vy) = (load(block.x), load(block.y), load(block.vx), load(block.vy));
        let ((vx, vy), candidates) = match drive {
            Drive::Plain(all) => (all[group].into(), Candidates::default()),
            Drive::Done([vx, vy], candidates) => ((load(vx), load(vy)), candidates),
        };
        let (end_x, end_y) = (x + vx, y + vy);
        // From here on, a lane's sign bit says no.
        let mut stays =
            end_x | end_y | (right - end_x) | (bottom - end_y) | lanes(candidates.in_flight);
        let mut undone = stays;
        if AGES {
            let status = load(block.status);
            let (ticks, resting) =
                (status & Status::TICKS, status << Status::RESTING.leading_zeros());
            let dies = ticks.simd_eq(1).to_vector();
            undone =
                dies | (resting & (!may_sleep | lanes(candidates.at_rest))) | (!resting & stays);
            stays |= dies | resting;
            (status - (ticks.min(1) & !(undone >> 31))).store_array(&mut block.status[group]);
        }
        let stays = stays.simd_lt(0);
        stays.select(x, end_x).store_array(&mut block.x[group]);
        stays.select(y, end_y).store_array(&mut block.y[group]);
        stays.select(old_vx, vx).store_array(&mut block.vx[group]);
        stays.select(old_vy, vy).store_array(&mut block.vy[group]);
        left_over = push_group(left_over, undone.simd_lt(0).to_bitmask());
    }
    left_over
}
