//! The forces on a block of particles, in vectors.

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, u32x8, u64x4};

use super::flight::Flight;
use super::store::Status;
use super::vector::{Block, Column, LANES};
use crate::force::{Driven, Force, MaterialSlot};
use crate::math::{Share, Vec2};

#[inline(always)]
fn slot<'a>(flight: &Flight<'a>, status: Status) -> &'a MaterialSlot {
    MaterialSlot::of(flight.materials, status.material())
}

/// As `Field::drive`, into `velocity`, and not yet clamped. `one_material` is a status that has the
/// material of all, if they share one.
#[inline(always)]
pub(super) fn drive<S: Simd>(
    simd: S,
    flight: &Flight<'_>,
    block: &Block<'_>,
    one_material: Option<Status>,
    velocity: &mut [Column; 2],
) {
    *velocity = [*block.vx, *block.vy];
    for (index, force) in flight.field.forces.iter().enumerate() {
        let wind = match force {
            Force::Air(_) => Vec2::ZERO,
            Force::Wind(wind) => wind.velocity(),
            Force::Gravity(gravity) if gravity.is_upright() => {
                let (pull, cap) = (gravity.acceleration().y.raw(), gravity.terminal().raw());
                for group in &mut velocity[1] {
                    (i32x8::load_array_ref(simd, group) + pull).min(cap).store_array(group);
                }
                continue;
            }
            _ => {
                apply_to_each(flight, force, block, velocity);
                continue;
            }
        };
        let kept = |status| slot(flight, status).kept.get(index).map_or(0, |share| share.raw());
        match one_material {
            Some(status) if wind == Vec2::ZERO => {
                let kept = u32x8::splat(simd, kept(status));
                for group in velocity.as_flattened_mut() {
                    scale(i32x8::load_array_ref(simd, group), kept).store_array(group);
                }
            }
            _ => {
                let [vx, vy] = &mut *velocity;
                for ((vx, vy), statuses) in vx.iter_mut().zip(vy).zip(&*block.status) {
                    let mut shares = [0; LANES];
                    for (share, &status) in shares.iter_mut().zip(statuses) {
                        *share = kept(Status(status));
                    }
                    for (group, wind) in [(vx, wind.x.raw()), (vy, wind.y.raw())] {
                        let against = i32x8::load_array_ref(simd, group) - wind;
                        (scale(against, u32x8::load_array(simd, shares)) + wind).store_array(group);
                    }
                }
            }
        }
    }
}

/// A force with no vector form. None of those is a drag.
#[inline(never)]
fn apply_to_each(
    flight: &Flight<'_>,
    force: &Force,
    block: &Block<'_>,
    [vx, vy]: &mut [Column; 2],
) {
    let particles =
        block.x.as_flattened().iter().zip(block.y.as_flattened()).zip(block.status.as_flattened());
    for (((&x, &y), &status), (vx, vy)) in
        particles.zip(vx.as_flattened_mut().iter_mut().zip(vy.as_flattened_mut()))
    {
        let mut driven = Driven { velocity: Vec2::in_range(*vx, *vy), pull: Vec2::ZERO };
        flight.field.apply(
            force,
            Share::ONE,
            Vec2::in_range(x, y),
            slot(flight, Status(status)),
            &mut driven,
        );
        (*vx, *vy) = (driven.velocity.x.raw(), driven.velocity.y.raw());
    }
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
