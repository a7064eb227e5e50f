//! Upright contacts, eight at a time. Each lane runs the scalar code, and the compiler makes vectors of that.

#![allow(clippy::indexing_slicing, reason = "arrays are indexed within their constant lengths")]

use super::super::batch::{Batch, Batches, LANES, Row, vectorized};
use super::{Lanes, wrapping};
use crate::dynamics::body::contact::ContactSlot;
use crate::dynamics::body::slot::BodySlot;
use crate::math::{Normal, Share, Vec2};

const ROWS: usize = 9;

#[inline(always)]
fn store(rows: &mut [Row; ROWS], lane: usize, it: &ContactSlot) {
    let (x, y, bias) = (it.normal.x.into(), it.normal.y.into(), it.bias.into());
    let (share, spare) = (it.share.raw() as i32, it.spare as i32);
    let words =
        [it.normal_impulse, it.tangent_impulse, x, y, it.gap, bias, share, it.friction, spare];
    rows.iter_mut().zip(words).for_each(|(row, word)| row[lane] = word);
}

#[inline(always)]
fn load(rows: &[Row; ROWS], lane: usize) -> ContactSlot {
    ContactSlot {
        normal_impulse: rows[0][lane],
        tangent_impulse: rows[1][lane],
        normal: Normal { x: rows[2][lane] as i16, y: rows[3][lane] as i16 },
        gap: rows[4][lane],
        bias: rows[5][lane] as u16,
        share: Share::from_raw(rows[6][lane] as u32),
        friction: rows[7][lane],
        spare: rows[8][lane] as u32,
        ..ContactSlot::EMPTY
    }
}

#[inline(always)]
fn solve(Batch { bodies, rows, .. }: Batch<'_, ROWS>, velocities: &mut [u64]) {
    let mut words = [[0; LANES]; 2];
    for side in 0..2 {
        for lane in 0..LANES {
            words[side][lane] = velocities.get(bodies[side][lane] as usize).copied().unwrap_or(0);
        }
    }
    for lane in 0..LANES {
        let (mut it, own, other) =
            (load(rows, lane), Lanes::vector(words[0][lane]), Lanes::vector(words[1][lane]));
        let change: Vec2 = it.solve(wrapping(own, other, i32::wrapping_sub));
        let [gain, loss] = it.split(change);
        words[0][lane] = Lanes::word(wrapping(own, gain, i32::wrapping_add));
        words[1][lane] = Lanes::word(wrapping(other, loss, i32::wrapping_sub));
        (rows[0][lane], rows[1][lane]) = (it.normal_impulse, it.tangent_impulse);
    }
    for side in 0..2 {
        for lane in 0..LANES {
            if let Some(word) = velocities.get_mut(bodies[side][lane] as usize) {
                *word = words[side][lane];
            }
        }
    }
}

/// The first of a step's contacts, in batches.
pub(super) struct Packed<'a>(Batches<'a, ROWS>);

impl<'a> Packed<'a> {
    #[inline(never)]
    pub(super) fn new(
        scratch: &'a mut [i32],
        slots: &[BodySlot],
        contacts: &[ContactSlot],
    ) -> Self {
        let yields =
            |index: u16| slots.get(usize::from(index)).is_some_and(|it| !it.body.kinematic);
        let pairs = contacts.iter().map(|it| [it.body, it.other]);
        let mut batches = Batches::new(scratch, slots.len(), pairs, yields);
        batches.each_lane(|rows, lane, at| {
            contacts.get(at).into_iter().for_each(|it| store(rows, lane, it))
        });
        Self(batches)
    }

    pub(super) fn len(&self) -> usize {
        self.0.items
    }

    /// From the last to the first, and back.
    pub(super) fn sweep(&mut self, velocities: &mut [u64]) {
        vectorized!(self.0.width, _simd => {
            for batch in self.0.iter().rev() {
                solve(batch, velocities);
            }
            for batch in self.0.iter() {
                solve(batch, velocities);
            }
        });
    }

    #[inline(never)]
    pub(super) fn unpack(mut self, contacts: &mut [ContactSlot]) {
        self.0.each_lane(|rows, lane, at| {
            if let Some(it) = contacts.get_mut(at) {
                (it.normal_impulse, it.tangent_impulse) = (rows[0][lane], rows[1][lane]);
            }
        });
    }
}
