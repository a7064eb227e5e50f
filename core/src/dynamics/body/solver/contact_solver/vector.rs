//! Upright contacts, a batch at a time.

#![allow(clippy::indexing_slicing, reason = "arrays are indexed within their constant lengths")]

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::super::batch::{Batch, Batches, Row, vectorized};
use super::rows::Rows;
use crate::dynamics::body::contact::ContactSlot;
use crate::dynamics::body::slot::BodySlot;
use crate::math::lanes::{LANES, Lanes};
use crate::math::word::vector::Instructions;

const ROWS: usize = 8;

#[inline(always)]
fn gather<S: Simd>(simd: S, velocities: &[u64], bodies: &Row) -> [Lanes<S>; 2] {
    let mut words = [[0; LANES / 2]; 2];
    for (word, &body) in words.as_flattened_mut().iter_mut().zip(bodies) {
        *word = *velocities.get(body as usize).unwrap_or(&0);
    }
    let [low, high] = [u64x8::simd_from(simd, words[0]), u64x8::simd_from(simd, words[1])];
    low.bitcast::<Lanes<S>>().deinterleave(high.bitcast::<Lanes<S>>()).into()
}

#[inline(always)]
fn scatter<S: Simd>(velocities: &mut [u64], bodies: &Row, x: Lanes<S>, y: Lanes<S>) {
    let (low, high) = x.interleave(y);
    let words: [[u64; LANES / 2]; 2] =
        [low.bitcast::<u64x8<S>>().into(), high.bitcast::<u64x8<S>>().into()];
    // What is fixed is written here, which spares a branch.
    let mut nowhere = 0;
    for (&word, &body) in words.as_flattened().iter().zip(bodies) {
        *velocities.get_mut(body as usize).unwrap_or(&mut nowhere) = word;
    }
}

#[inline(always)]
fn solve<S: Instructions, const PARTS: bool>(
    simd: S,
    batch: Batch<'_, ROWS>,
    velocities: &mut [u64],
) {
    let Batch { bodies, rows, .. } = batch;
    macro_rules! row {
        ($at:literal) => {
            Lanes::simd_from(simd, rows[$at])
        };
    }
    let mut it = Rows {
        impulses: [row!(0), row!(1)],
        normal: [row!(2), row!(3)],
        allowance: row!(4),
        share: row!(5),
        friction: row!(6),
        most: row!(7),
    };
    let [own, other] = [gather(simd, velocities, bodies[0]), gather(simd, velocities, bodies[1])];
    let change = it.solve::<PARTS>([own[0] - other[0], own[1] - other[1]]);
    let [x, y] = it.own_part(change);
    (rows[0], rows[1]) = (it.impulses[0].into(), it.impulses[1].into());
    scatter(velocities, bodies[0], own[0] + x, own[1] + y);
    scatter(velocities, bodies[1], other[0] + x - change[0], other[1] + y - change[1]);
}

/// The first so many of a step's contacts, in batches.
pub(in super::super) struct Packed<'a>(Batches<'a, ROWS>, usize);

impl<'a> Packed<'a> {
    #[inline(never)]
    pub(in super::super) fn new(
        mut scratch: &'a mut [i32],
        slots: &[BodySlot],
        contacts: &[ContactSlot],
    ) -> Self {
        let yields =
            |index: u16| slots.get(usize::from(index)).is_some_and(|it| !it.body.kinematic);
        let pairs = (0..).zip(contacts.iter().map(|it| [it.body, it.other]));
        let (batches, left) =
            Batches::new(&mut scratch, (slots.len(), contacts.len()), pairs, yields);
        Self(batches, left.map_or(contacts.len(), |at| at as usize))
    }

    #[inline(never)]
    pub(in super::super) fn load(
        &mut self,
        contacts: &[ContactSlot],
        of: impl Fn(&ContactSlot) -> Rows<i32>,
    ) {
        self.0.each_lane(|rows, lane, at| {
            if let Some(Rows { impulses, normal, allowance, share, friction, most }) =
                contacts.get(at).map(&of)
            {
                let ([load, slide], [x, y]) = (impulses, normal);
                let words = [load, slide, x, y, allowance, share, friction, most];
                rows.iter_mut().zip(words).for_each(|(row, word)| row[lane] = word);
            }
        });
    }

    pub(super) fn len(&self) -> usize {
        self.1
    }

    /// From the last to the first, and back.
    pub(super) fn sweep<const PARTS: bool>(&mut self, velocities: &mut [u64]) {
        vectorized!(self.0.width, simd => {
            for batch in self.0.iter().rev() {
                solve::<_, PARTS>(simd, batch, velocities);
            }
            for batch in self.0.iter() {
                solve::<_, PARTS>(simd, batch, velocities);
            }
        });
    }

    #[inline(never)]
    pub(super) fn unpack(&mut self, contacts: &mut [ContactSlot]) {
        self.0.each_lane(|rows, lane, at| {
            if let Some(it) = contacts.get_mut(at) {
                (it.normal_impulse, it.tangent_impulse) = (rows[0][lane], rows[1][lane]);
            }
        });
    }
}
