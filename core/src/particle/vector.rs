//! Free flight, eight particles at a time.
//!
//! Each lane gets the forces and the move. A lane keeps that result only if it surely met nothing.
//! The others stay as they were and go through the scalar code, in order, so bits and events are
//! the same.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i32x8, mask32x8, u32x8, u64x4};

use super::flight::Flight;
use super::obstacles::NEAR;
use super::store::{ColumnsMut, Status};
use crate::event::EventQueue;
use crate::force::{Driven, Force, MAX_SPEED, MaterialSlot};
use crate::math::Vec2;
use crate::terrain::clearance::Grid;

const LANES: usize = 8;

/// Particles between two visits to the scalar code: one for each bit of a word.
const BLOCK: usize = 64;

pub(super) fn advance(
    flight: &Flight<'_>,
    mut columns: ColumnsMut<'_>,
    events: &mut EventQueue<'_>,
) {
    if let Some(clearance) = flight.clearance {
        let whole = columns.take_front(columns.len() / BLOCK * BLOCK);
        let level = Level::try_detect().unwrap_or(Level::baseline());
        dispatch!(level, simd => advance_blocks(simd, flight, clearance, whole, events));
    }
    flight.advance_all(columns, events);
}

#[inline(always)]
fn advance_blocks<S: Simd>(
    simd: S,
    flight: &Flight<'_>,
    clearance: &[u8],
    mut columns: ColumnsMut<'_>,
    events: &mut EventQueue<'_>,
) {
    let grid = Grid::new(flight.ground.width, flight.ground.height);
    while columns.len() > 0 {
        let mut block = columns.take_front(BLOCK);
        let mut left_over = 0;
        let position = groups(block.x).zip(groups(block.y));
        let velocity = groups(block.vx).zip(groups(block.vy));
        for (index, (((x, y), (vx, vy)), status)) in
            position.zip(velocity).zip(groups(block.status)).enumerate()
        {
            left_over |=
                fly(simd, flight, (&grid, clearance), [x, y, vx, vy, status]) << (index * LANES);
        }
        if left_over != 0 {
            advance_each(flight, &mut block, left_over, events);
        }
    }
}

#[inline(always)]
fn groups(column: &mut [i32]) -> core::slice::IterMut<'_, [i32; LANES]> {
    column.as_chunks_mut().0.iter_mut()
}

/// The scalar code, for the particles whose bits are set.
#[inline(never)]
fn advance_each(
    flight: &Flight<'_>,
    block: &mut ColumnsMut<'_>,
    mut bits: u64,
    events: &mut EventQueue<'_>,
) {
    while bits != 0 {
        let index = bits.trailing_zeros() as usize;
        bits &= bits - 1;
        if let Some(mut row) = block.get(index) {
            flight.advance(&mut row, events);
            block.set(index, row);
        }
    }
}

/// Moves the lanes that are in free flight or at rest. Returns a bit for each of the others.
#[inline(always)]
fn fly<S: Simd>(
    simd: S,
    flight: &Flight<'_>,
    (grid, clearance): (&Grid, &[u8]),
    columns: [&mut [i32; LANES]; 5],
) -> u64 {
    let [x_column, y_column, vx_column, vy_column, status_column] = columns;
    let status = i32x8::load_array_ref(simd, status_column);
    let ticks = status & Status::TICKS;
    let aged = status - ticks.min(1);
    // What dies in this tick, or is near a body, is for the scalar code.
    let mut eligible = !ticks.simd_eq(1);
    if let Some(obstacles) = flight.obstacles {
        eligible &= !mask32x8::from_bitmask(simd, obstacles.lanes_near_a_body(x_column, y_column));
    }
    let awake = (status & Status::RESTING).simd_eq(0);
    let asleep = eligible & !awake & mask32x8::splat(simd, flight.may_sleep);
    if asleep.all_true() {
        aged.store_array(status_column);
        return 0;
    }

    let (x, y) = (i32x8::load_array_ref(simd, x_column), i32x8::load_array_ref(simd, y_column));
    let (old_vx, old_vy) =
        (i32x8::load_array_ref(simd, vx_column), i32x8::load_array_ref(simd, vy_column));
    let lanes = Lanes { x: x_column, y: y_column, status: status_column };
    let (vx, vy) = drive(simd, flight, &lanes, old_vx, old_vy);
    let (end_x, end_y) = (x + vx, y + vy);
    let (width, height) =
        (i32::from(flight.ground.width) << 16, i32::from(flight.ground.height) << 16);
    let mut free = eligible
        & awake
        & (end_x | end_y).simd_ge(0)
        & end_x.simd_lt(width)
        & end_y.simd_lt(height);
    if flight.obstacles.is_some() {
        free &= vx.abs().max(vy.abs()).simd_le(NEAR.raw());
    }
    if !clearance.is_empty() {
        let shift = 16 + grid.shift;
        let (column, row) = (x >> shift, y >> shift);
        let crossed = ((end_x >> shift) - column).abs().max(((end_y >> shift) - row).abs());
        let cells = (row * grid.columns as i32 + column).to_array();
        let mut clear = [0; LANES];
        for (clear, cell) in clear.iter_mut().zip(cells) {
            *clear = clearance.get(cell as usize).map_or(0, |&distance| distance.into());
        }
        free &= crossed.simd_lt(i32x8::load_array(simd, clear));
    }

    let done = free | asleep;
    free.select(end_x, x).store_array(x_column);
    free.select(end_y, y).store_array(y_column);
    free.select(vx, old_vx).store_array(vx_column);
    free.select(vy, old_vy).store_array(vy_column);
    // Left clean where nothing ages, which spares a fifth of the writes to memory.
    if !ticks.simd_eq(0).all_true() {
        done.select(aged, status).store_array(status_column);
    }
    (!done).to_bitmask()
}

/// What the forces read of eight particles, besides their velocities.
struct Lanes<'a> {
    x: &'a [i32; LANES],
    y: &'a [i32; LANES],
    status: &'a [i32; LANES],
}

#[inline(always)]
fn slot<'a>(flight: &Flight<'a>, status: i32) -> &'a MaterialSlot {
    MaterialSlot::of(flight.materials, Status(status).material())
}

/// As `Field::drive`.
#[inline(always)]
fn drive<S: Simd>(
    simd: S,
    flight: &Flight<'_>,
    lanes: &Lanes<'_>,
    mut vx: i32x8<S>,
    mut vy: i32x8<S>,
) -> (i32x8<S>, i32x8<S>) {
    for (index, force) in flight.field.forces.iter().enumerate() {
        match force {
            Force::Air(_) => {
                let kept = kept(simd, flight, lanes, index);
                (vx, vy) = (scale(vx, kept), scale(vy, kept));
            }
            Force::Wind(wind) => {
                let kept = kept(simd, flight, lanes, index);
                let (x, y) = (wind.velocity().x.raw(), wind.velocity().y.raw());
                (vx, vy) = (scale(vx - x, kept) + x, scale(vy - y, kept) + y);
            }
            Force::Gravity(gravity) if gravity.is_upright() => {
                vy = (vy + gravity.acceleration().y.raw()).min(gravity.terminal().raw());
            }
            _ => {
                let (mut x, mut y) = (vx.to_array(), vy.to_array());
                apply_to_each(flight, force, lanes, &mut x, &mut y);
                (vx, vy) = (i32x8::load_array(simd, x), i32x8::load_array(simd, y));
            }
        }
    }
    let limit = MAX_SPEED.raw();
    (vx.max(-limit).min(limit), vy.max(-limit).min(limit))
}

/// A force with no vector form. None of those is a drag.
#[inline(never)]
fn apply_to_each(
    flight: &Flight<'_>,
    force: &Force,
    lanes: &Lanes<'_>,
    vx: &mut [i32; LANES],
    vy: &mut [i32; LANES],
) {
    let particles = lanes.x.iter().zip(lanes.y).zip(lanes.status);
    for (((&x, &y), &status), (vx, vy)) in particles.zip(vx.iter_mut().zip(vy)) {
        let mut driven = Driven { velocity: Vec2::in_range(*vx, *vy), pull: Vec2::ZERO };
        flight.field.apply(
            force,
            crate::Share::ONE,
            Vec2::in_range(x, y),
            slot(flight, status),
            &mut driven,
        );
        (*vx, *vy) = (driven.velocity.x.raw(), driven.velocity.y.raw());
    }
}

/// For each lane, the share of speed that force `index` leaves.
#[inline(always)]
fn kept<S: Simd>(simd: S, flight: &Flight<'_>, lanes: &Lanes<'_>, index: usize) -> u32x8<S> {
    let of = |status| slot(flight, status).kept.get(index).map_or(0, |share| share.raw());
    let [first, ..] = *lanes.status;
    if ((i32x8::load_array_ref(simd, lanes.status) ^ first) & Status::MATERIAL)
        .simd_eq(0)
        .all_true()
    {
        return u32x8::splat(simd, of(first));
    }
    let mut kept = [0; LANES];
    for (kept, &status) in kept.iter_mut().zip(lanes.status) {
        *kept = of(status);
    }
    u32x8::load_array(simd, kept)
}

/// As `Share::of_trunc`. Even and odd lanes are multiplied apart, in 64 bits.
#[inline(always)]
fn scale<S: Simd>(value: i32x8<S>, share: u32x8<S>) -> i32x8<S> {
    const LOW: u64 = 0xffff_ffff;
    let (size, share): (u64x4<S>, u64x4<S>) = (value.abs().bitcast(), share.bitcast());
    let even = ((size & LOW) * (share & LOW)) >> 31;
    let odd = ((size >> 32) * (share >> 32)) << 1;
    let size: i32x8<S> = (even | (odd & !LOW)).bitcast();
    let sign = value >> 31;
    (size ^ sign) - sign
}
