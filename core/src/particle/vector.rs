//! Free flight, eight particles at a time.
//!
//! Each lane gets the forces and the move. A lane keeps that result only if it surely met nothing.
//! The others stay as they were and go through the scalar code, in order, so bits and events are
//! the same.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i32x8, mask32x8};

use super::flight::Flight;
use super::obstacles::NEAR;
use super::store::{ColumnsMut, Status};
use super::vector_forces::drive;
use crate::event::EventQueue;
use crate::force::MAX_SPEED;
use crate::math::Vec2;
use crate::terrain::Ground;
use crate::terrain::clearance::{WINDOW, window};
use crate::terrain::survey::Survey;

pub(super) const LANES: usize = 8;

/// Particles that go through each stage together: one for each bit of a word.
const BLOCK: usize = 64;

/// One field of a block's particles.
pub(super) type Column = [[i32; LANES]; BLOCK / LANES];

pub(super) struct Block<'a> {
    pub(super) x: &'a mut Column,
    pub(super) y: &'a mut Column,
    pub(super) vx: &'a mut Column,
    pub(super) vy: &'a mut Column,
    pub(super) status: &'a mut Column,
}

pub(super) fn advance(
    flight: &Flight<'_>,
    mut columns: ColumnsMut<'_>,
    events: &mut EventQueue<'_>,
) {
    if let Some(survey) = &flight.survey {
        let whole = columns.take_front(columns.len() / BLOCK * BLOCK);
        let level = Level::try_detect().unwrap_or(Level::baseline());
        dispatch!(level, simd => advance_blocks(simd, flight, survey, whole, events));
    }
    flight.advance_all(columns, events);
}

#[inline(always)]
fn blocks(column: &mut [i32]) -> core::slice::IterMut<'_, Column> {
    column.as_chunks_mut().0.as_chunks_mut().0.iter_mut()
}

#[inline(always)]
fn advance_blocks<S: Simd>(
    simd: S,
    flight: &Flight<'_>,
    survey: &Survey<'_>,
    columns: ColumnsMut<'_>,
    events: &mut EventQueue<'_>,
) {
    let motion =
        blocks(columns.x).zip(blocks(columns.y)).zip(blocks(columns.vx).zip(blocks(columns.vy)));
    let mut velocity = [Column::default(); 2];
    for (((x, y), (vx, vy)), status) in motion.zip(blocks(columns.status)) {
        let mut block = Block { x, y, vx, vy, status };
        // The bits that some, and that all, of the statuses have.
        let (mut some, mut all) = (i32x8::splat(simd, 0), i32x8::splat(simd, -1));
        for group in &*block.status {
            let status = i32x8::load_array_ref(simd, group);
            (some, all) = (some | status, all & status);
        }
        let some = some.to_array().into_iter().fold(0, |some, lane| some | lane);
        let all = all.to_array().into_iter().fold(-1, |all, lane| all & lane);

        if !Status(all).is_resting() {
            let one_material = ((some ^ all) & Status::MATERIAL == 0).then_some(Status(all));
            drive(simd, flight, &block, one_material, &mut velocity);
        }
        let left_over = if survey.map.is_empty() && flight.obstacles.is_none() {
            match some & (Status::TICKS | Status::RESTING) {
                0 => fly::<S, false, false>(simd, flight, &mut block, &velocity, Doubt::default()),
                _ => fly::<S, true, false>(simd, flight, &mut block, &velocity, Doubt::default()),
            }
        } else {
            let mut doubt = near_bodies(simd, flight, &block, &velocity);
            if !survey.map.is_empty() && !Status(all).is_resting() {
                doubt.in_flight |= near_ground(simd, survey, &block, &velocity);
            }
            match some & (Status::TICKS | Status::RESTING) {
                0 => fly::<S, false, true>(simd, flight, &mut block, &velocity, doubt),
                _ => fly::<S, true, true>(simd, flight, &mut block, &velocity, doubt),
            }
        };
        if left_over != 0 {
            advance_each(flight, &mut block, &velocity, left_over, events);
        }
    }
}

/// A bit for each particle of a block.
#[derive(Clone, Copy, Default)]
struct Doubt {
    /// Those that may meet something in flight.
    in_flight: u64,
    /// Those that a body may reach even if they are at rest.
    at_rest: u64,
}

/// Adds the bits of a block's next group.
#[inline(always)]
fn push_group(bits: u64, group: u64) -> u64 {
    bits >> LANES | group << (BLOCK - LANES)
}

#[inline(always)]
fn near_bodies<S: Simd>(
    simd: S,
    flight: &Flight<'_>,
    block: &Block<'_>,
    [vx, vy]: &[Column; 2],
) -> Doubt {
    let mut doubt = Doubt::default();
    let Some(obstacles) = flight.obstacles else { return doubt };
    for ((x, y), (vx, vy)) in block.x.iter().zip(&*block.y).zip(vx.iter().zip(vy)) {
        let speed = |group| i32x8::load_array_ref(simd, group).abs();
        let fast = speed(vx).max(speed(vy)).simd_gt(NEAR.raw()).to_bitmask();
        let crowded = obstacles.lanes_near_a_body(x, y);
        doubt.in_flight = push_group(doubt.in_flight, crowded | fast);
        doubt.at_rest = push_group(doubt.at_rest, crowded);
    }
    doubt
}

/// A bit for each move whose box holds a marked cell, or is larger than a window. One that leaves
/// the world reads the wrong cells or none, and is caught later.
#[inline(always)]
fn near_ground<S: Simd>(
    simd: S,
    survey: &Survey<'_>,
    block: &Block<'_>,
    [vx, vy]: &[Column; 2],
) -> u64 {
    let (shift, limit) = (16 + survey.grid.shift, MAX_SPEED.raw());
    let (mut indices, mut corners, mut long) = (Column::default(), Column::default(), 0);
    let moves = block.x.iter().zip(vx).zip(block.y.iter().zip(vy));
    for (((x, vx), (y, vy)), (index, corner)) in moves.zip(indices.iter_mut().zip(&mut corners)) {
        let load = |group| i32x8::load_array_ref(simd, group);
        let (x, y) = (load(x), load(y));
        let (vx, vy) = (load(vx).max(-limit).min(limit), load(vy).max(-limit).min(limit));
        let (x, y, end_x, end_y) = (x >> shift, y >> shift, (x + vx) >> shift, (y + vy) >> shift);
        let (across, down) = ((end_x - x).abs(), (end_y - y).abs());
        (x.min(end_x) * survey.grid.rows + y.min(end_y)).store_array(index);
        (across + (down << WINDOW.ilog2())).store_array(corner);
        long = push_group(long, (across | down).simd_ge(WINDOW).to_bitmask());
    }
    let boxes = indices.as_flattened().iter().zip(corners.as_flattened()).rev();
    long | boxes.fold(0, |bits, (&index, &corner)| {
        2 * bits + u64::from(window(survey.map, index, corner) != 0)
    })
}

/// Moves the lanes that are in free flight, and ages those at rest. Returns a bit for each of the
/// others. Without `AGES`, none is mortal or at rest, which spares a fifth of the writes to memory.
#[inline(always)]
fn fly<S: Simd, const AGES: bool, const DOUBTS: bool>(
    simd: S,
    flight: &Flight<'_>,
    block: &mut Block<'_>,
    [vx, vy]: &[Column; 2],
    mut doubt: Doubt,
) -> u64 {
    let splat = |value: i32| i32x8::splat(simd, value);
    let last = |side: u16| splat((i32::from(side) << 16) - 1);
    let (right, bottom, limit) =
        (last(flight.ground.width), last(flight.ground.height), MAX_SPEED.raw());
    let may_sleep = splat(-i32::from(flight.may_sleep));
    let positions = block.x.iter_mut().zip(block.y.iter_mut());
    let velocities = block.vx.iter_mut().zip(block.vy.iter_mut()).zip(vx.iter().zip(vy));
    let mut left_over = 0;
    for (((x_lanes, y_lanes), ((vx_lanes, vy_lanes), (vx, vy))), status_lanes) in
        positions.zip(velocities).zip(block.status.iter_mut())
    {
        let load = |group: &[i32; LANES]| i32x8::load_array_ref(simd, group);
        let (vx, vy) = (load(vx).max(-limit).min(limit), load(vy).max(-limit).min(limit));
        let (x, y) = (load(x_lanes), load(y_lanes));
        let (end_x, end_y) = (x + vx, y + vy);
        // From here on, a lane's sign bit says no.
        let mut stays = end_x | end_y | (right - end_x) | (bottom - end_y);
        let next_group = |bits: &mut u64| {
            let group = mask32x8::from_bitmask(simd, *bits & 0xff).to_vector();
            *bits >>= LANES;
            if DOUBTS { group } else { splat(0) }
        };
        stays |= next_group(&mut doubt.in_flight);
        let mut undone = stays;
        if AGES {
            let status = load(status_lanes);
            let (ticks, resting) =
                (status & Status::TICKS, status << Status::RESTING.leading_zeros());
            let dies = ticks.simd_eq(1).to_vector();
            undone = dies
                | (resting & (!may_sleep | next_group(&mut doubt.at_rest)))
                | (!resting & stays);
            stays |= dies | resting;
            (status - (ticks.min(1) & !(undone >> 31))).store_array(status_lanes);
        }
        let stays = stays.simd_lt(0);
        stays.select(x, end_x).store_array(x_lanes);
        stays.select(y, end_y).store_array(y_lanes);
        stays.select(load(vx_lanes), vx).store_array(vx_lanes);
        stays.select(load(vy_lanes), vy).store_array(vy_lanes);
        left_over = push_group(left_over, undone.simd_lt(0).to_bitmask());
    }
    left_over
}

/// The scalar code, for the particles whose bits are set.
#[inline(never)]
fn advance_each(
    flight: &Flight<'_>,
    block: &mut Block<'_>,
    [vx, vy]: &[Column; 2],
    mut bits: u64,
    events: &mut EventQueue<'_>,
) -> Option<()> {
    let mut columns = ColumnsMut {
        x: block.x.as_flattened_mut(),
        y: block.y.as_flattened_mut(),
        vx: block.vx.as_flattened_mut(),
        vy: block.vy.as_flattened_mut(),
        status: block.status.as_flattened_mut(),
    };
    let coarse = flight.obstacles.is_none() && flight.survey.is_some_and(|survey| !survey.exact);
    while bits != 0 {
        let index = bits.trailing_zeros() as usize;
        bits &= bits - 1;
        let mut row = columns.get(index)?;
        // Where cells are coarse, most are only near something, as a look at the pixels around their path shows.
        let velocity =
            Vec2::in_range(*vx.as_flattened().get(index)?, *vy.as_flattened().get(index)?);
        let plain = coarse && row.status.ticks() != 1 && !row.status.is_resting();
        if plain
            && velocity.max_abs() <= Ground::SHORT
            && flight.ground.is_clear(row.position, row.position.plus(velocity))
        {
            (row.position, row.velocity) = (row.position.plus(velocity), velocity);
            row.status.0 -= i32::from(row.status.ticks().min(1));
        } else {
            flight.advance(&mut row, events);
        }
        columns.set(index, row);
    }
    Some(())
}
