//! Manifolds, eight at a time. Each lane runs the scalar code, and the compiler makes vectors of that.

#![allow(clippy::indexing_slicing, reason = "arrays are indexed within their constant lengths")]

use fearless_simd::prelude::*;
use fearless_simd::{i32x4, i32x8};

use super::super::mover::{Motion, Mover, Twist, mover};
use super::super::{Constraint, Stores};
use super::{PUSH, RELAX, WARM_START};
use crate::dynamics::body::solver::batch::{Batch, Batches, LANES, Row, vectorized};
use crate::math::Scalar;

/// Gives `$each` the row and the name of each field that the substeps read.
macro_rules! fields {
    ($each:ident) => {
        $each!(0 points[0].impulse, 1 points[1].impulse, 2 open[0], 3 open[1], 4 tangent.impulse,
            5 rolling.impulse, 6 borne[0], 7 borne[1], 8 shares[0], 9 shares[1], 10 gaps[0], 11 gaps[1],
            12 points[0].levers[0], 13 points[0].levers[1], 14 points[0].mass,
            15 points[1].levers[0], 16 points[1].levers[1], 17 points[1].mass,
            18 tangent.levers[0], 19 tangent.levers[1], 20 tangent.mass,
            21 rolling.levers[0], 22 rolling.levers[1], 23 rolling.mass,
            24 inverse[0], 25 inverse[1], 26 inverse[2], 27 joining,
            28 friction, 29 resistance, 30 most, 31 leak, 32 skin)
    };
}

/// They change so many of those.
const CHANGING: usize = 8;
const RESISTANCE: usize = 29;
const NORMAL: usize = 33;
const IS_JOINTED: usize = NORMAL + 2;
const ROWS: usize = IS_JOINTED + 1;

type Rows = [Row; ROWS];

/// Copies the first `count` fields into a lane.
#[inline(always)]
fn store(rows: &mut Rows, lane: usize, it: &Constraint, count: usize) {
    macro_rules! each {
        ($($row:literal $($name:ident $([$at:literal])?).+),*) => {
            $(if $row < count { rows[$row][lane] = it.$($name $([$at])?).+; })*
        };
    }
    fields!(each);
}

#[inline(always)]
fn load(rows: &Rows, lane: usize, it: &mut Constraint, count: usize) {
    macro_rules! each {
        ($($row:literal $($name:ident $([$at:literal])?).+),*) => {
            $(if $row < count { it.$($name $([$at])?).+ = rows[$row][lane]; })*
        };
    }
    fields!(each);
}

/// Four rows from four words of each lane's body.
#[inline(always)]
fn gather<S: Simd>(
    simd: S,
    movers: &[Mover],
    bodies: &Row,
    words: impl Fn(&Motion) -> [i32; 4],
) -> [Row; 4] {
    macro_rules! pair {
        ($($at:literal),*) => {
            i32x4::combine($(i32x4::simd_from(simd, words(&mover(movers, bodies[$at] as u16).motion))),*)
        };
    }
    let (even, odd) = pair!(0, 1).deinterleave(pair!(2, 3));
    let (evens, odds) = pair!(4, 5).deinterleave(pair!(6, 7));
    let ((first, third), (second, fourth)) = (even.deinterleave(evens), odd.deinterleave(odds));
    [first.into(), second.into(), third.into(), fourth.into()]
}

#[inline(always)]
fn velocity(Motion { velocity, moved }: &Motion) -> [i32; 4] {
    [velocity.x, velocity.y, velocity.rim, moved.x]
}

#[inline(always)]
fn moved(Motion { velocity, moved }: &Motion) -> [i32; 4] {
    [velocity.rim, moved.x, moved.y, moved.rim]
}

/// Puts back what was gathered by [`velocity`].
#[inline(always)]
fn scatter<S: Simd>(simd: S, movers: &mut [Mover], bodies: &Row, rows: [Row; 4]) {
    let (even, evens) = i32x8::simd_from(simd, rows[0]).interleave(i32x8::simd_from(simd, rows[2]));
    let (odd, odds) = i32x8::simd_from(simd, rows[1]).interleave(i32x8::simd_from(simd, rows[3]));
    let ((first, second), (third, fourth)) = (even.interleave(odd), evens.interleave(odds));
    let pairs: [Row; 4] = [first.into(), second.into(), third.into(), fourth.into()];
    for (&body, &[x, y, rim, moved]) in bodies.iter().zip(pairs.as_flattened().as_chunks().0) {
        if let Some(Mover { motion, .. }) = movers.get_mut(body as usize) {
            (motion.velocity, motion.moved.x) = (Twist { x, y, rim }, moved);
        }
    }
}

/// What is not `FULL` leaves out rolling resistance, and friction while it pushes.
#[inline(always)]
fn solve<const STAGE: u8, const FULL: bool>(
    rows: &mut Rows,
    [a, b]: &mut [[Row; 4]; 2],
    [own, other]: &[[Row; 4]; 2],
) {
    for lane in 0..LANES {
        let twist = |rows: &[Row; 4], at: usize| Twist {
            x: rows[at][lane],
            y: rows[at + 1][lane],
            rim: rows[at + 2][lane],
        };
        let mut it = Constraint::EMPTY;
        load(rows, lane, &mut it, NORMAL);
        (it.normal.x, it.normal.y) = (rows[NORMAL][lane] as i16, rows[NORMAL + 1][lane] as i16);
        it.is_double = it.inverse[0] != 0;
        it.is_jointed = FULL && rows[IS_JOINTED][lane] != 0;
        if !FULL && STAGE == RELAX {
            (it.resistance, it.rolling.impulse) = (0, 0);
        }
        let mut twists = [twist(a, 0), twist(b, 0)];
        it.solve::<STAGE, true>(&mut twists, [twist(own, 1), twist(other, 1)]);
        store(
            rows,
            lane,
            &it,
            match STAGE {
                WARM_START => 0,
                PUSH if !FULL => 2,
                _ => CHANGING,
            },
        );
        (a[0][lane], a[1][lane], a[2][lane]) = (twists[0].x, twists[0].y, twists[0].rim);
        (b[0][lane], b[1][lane], b[2][lane]) = (twists[1].x, twists[1].y, twists[1].rim);
    }
}

#[inline(always)]
fn sweep<S: Simd, const STAGE: u8>(simd: S, batch: Batch<'_, ROWS>, movers: &mut [Mover]) {
    let Batch { bodies: [a, b], rows, .. } = batch;
    let mut twists = [gather(simd, movers, a, velocity), gather(simd, movers, b, velocity)];
    let moved = match STAGE {
        RELAX => [gather(simd, movers, a, moved), gather(simd, movers, b, moved)],
        _ => Default::default(),
    };
    match STAGE == WARM_START
        || rows[if STAGE == PUSH { IS_JOINTED } else { RESISTANCE }] == [0; LANES]
    {
        true => solve::<STAGE, false>(rows, &mut twists, &moved),
        false => solve::<STAGE, true>(rows, &mut twists, &moved),
    }
    scatter(simd, movers, a, twists[0]);
    scatter(simd, movers, b, twists[1]);
}

/// The first of a step's manifolds, in batches.
pub(super) struct Packed<'a>(Batches<'a, ROWS>);

impl<'a> Packed<'a> {
    #[inline(never)]
    pub(super) fn new(scratch: &'a mut [i32], stores: &mut Stores<'_>, len: usize) -> Self {
        let constraints = stores.constraints.get(..len).unwrap_or_default();
        let yields = |index: u16| mover(stores.movers, index).mass > Scalar::ZERO;
        let pairs = constraints.iter().map(|it| it.bodies);
        let mut batches = Batches::new(scratch, stores.movers.len(), pairs, yields);
        batches.each_lane(|rows, lane, at| {
            if let Some(it) = constraints.get(at) {
                store(rows, lane, it, NORMAL);
                rows[IS_JOINTED][lane] = it.is_jointed.into();
                (rows[NORMAL][lane], rows[NORMAL + 1][lane]) =
                    (it.normal.x.into(), it.normal.y.into());
            }
        });
        Self(batches)
    }

    /// Returns how many manifolds it has dealt with.
    pub(super) fn sweep<const STAGE: u8>(&mut self, movers: &mut [Mover]) -> usize {
        vectorized!(self.0.width, simd => for batch in self.0.iter() {
            sweep::<_, STAGE>(simd, batch, movers);
        });
        self.0.items
    }

    #[inline(never)]
    pub(super) fn unpack(mut self, constraints: &mut [Constraint]) {
        self.0.each_lane(|rows, lane, at| {
            constraints.get_mut(at).into_iter().for_each(|it| load(rows, lane, it, CHANGING));
        });
    }
}
