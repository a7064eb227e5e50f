//! Finding the particles in an area.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::{BLOCK, Column, LANES, Lanes, push_group};
use crate::dynamics::particle::store::{ColumnsMut, Row, Status};
use crate::math::{Vec2, ones};
use crate::terrain::PixelBox;

/// Blocks that are sifted together.
const RUN: usize = 128;

/// Particles that are read before any is changed, so that they wait for memory together.
const BATCH: usize = 32;

/// With no more of a block's particles than this in the area's columns, its rows are not read.
const FEW: u32 = 4;

/// Lets `change` work on at least the particles in `area`. It takes whole blocks off the front of
/// `columns`, and leaves the rest.
pub(crate) fn update_within(
    columns: &mut ColumnsMut<'_>,
    area: PixelBox,
    mut change: impl FnMut(&mut Row),
) {
    let level = Level::try_detect().unwrap_or(Level::baseline());
    let blank = Row { position: Vec2::ZERO, velocity: Vec2::ZERO, status: Status(0) };
    let mut batch = [(0, blank); BATCH];
    while columns.len() >= BLOCK {
        let mut run = columns.take_front((columns.len() / BLOCK).min(RUN) * BLOCK);
        let found = dispatch!(level, simd => sift(simd, &run, area));
        let mut indices = found
            .into_iter()
            .enumerate()
            .flat_map(|(block, bits)| ones(bits).map(move |lane| block * BLOCK + lane));
        while let count @ 1.. =
            batch.iter_mut().zip(&mut indices).map(|(item, index)| item.0 = index).count()
        {
            for (index, row) in batch.iter_mut().take(count) {
                *row = run.get(*index).unwrap_or(blank);
            }
            for (index, row) in batch.iter_mut().take(count) {
                change(row);
                run.set(*index, *row);
            }
        }
    }
}

#[inline(always)]
fn sift<S: Simd>(simd: S, run: &ColumnsMut<'_>, area: PixelBox) -> [u64; RUN] {
    let [x, y] = [&*run.x, &*run.y].map(|column| column.as_chunks::<LANES>().0.as_chunks().0);
    let mut found = [0; RUN];
    for ((bits, x), y) in found.iter_mut().zip(x).zip(y) {
        *bits = between(simd, x, area.left, area.right);
        if bits.count_ones() > FEW {
            *bits &= between(simd, y, area.top, area.bottom);
        }
    }
    found
}

/// A bit for each coordinate whose pixel is from `low` to `high`.
#[inline(always)]
fn between<S: Simd>(simd: S, column: &Column, low: i32, high: i32) -> u64 {
    let mut outside = 0;
    for group in column {
        let pixels = Lanes::load_array_ref(simd, group) >> 16;
        let margins = (pixels - low) | (Lanes::splat(simd, high) - pixels);
        outside = push_group(outside, margins.simd_lt(0).to_bitmask());
    }
    !outside
}
