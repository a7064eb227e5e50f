//! The forces on a block of particles, in vectors.

use fearless_simd::prelude::*;
use fearless_simd::{u32x16, u64x8};

use super::{Block, Column, LANES, Lanes};
use crate::dynamics::force::{Driven, Force, Gravity, MAX_SPEED, MaterialSlot};
use crate::dynamics::particle::flight::Flight;
use crate::dynamics::particle::store::Status;
use crate::math::{Share, Vec2};

/// The usual forces: air and then gravity straight down, either of which may be missing. They keep
/// a velocity within [`MAX_SPEED`] by themselves.
#[derive(Clone, Copy)]
pub(super) struct Plain {
    /// The share of speed that the air leaves.
    kept: Option<Share>,
    fall: Fall,
}

/// Gravity straight down, in raw units.
#[derive(Clone, Copy)]
struct Fall {
    pull: i32,
    terminal: i32,
    brake: i32,
}

impl Fall {
    const NONE: Self = Self { pull: 0, terminal: MAX_SPEED.raw(), brake: 0 };

    #[inline]
    fn of(gravity: &Gravity) -> Option<Self> {
        let (pull, terminal) = (gravity.acceleration().y.raw(), gravity.terminal().raw());
        gravity.is_upright().then(|| Self { pull, terminal, brake: gravity.brake() })
    }

    #[inline(always)]
    fn apply<S: Simd>(self, vy: Lanes<S>) -> Lanes<S> {
        (vy + self.pull).min(self.terminal).max(vy + (self.pull - self.brake))
    }
}

impl Plain {
    /// `None` if the world has other forces. It is not yet [`on`](Self::on) any material.
    #[inline]
    pub(super) fn of(flight: &Flight<'_>) -> Option<Self> {
        let (air, gravity) = flight.field.air_and_gravity()?;
        let fall = gravity.map_or(Some(Fall::NONE), Fall::of)?;
        Some(Self { kept: air.then_some(Share::ONE), fall })
    }

    /// As they act on the material of `status`.
    #[inline]
    pub(super) fn on(self, flight: &Flight<'_>, status: Status) -> Self {
        Self { kept: self.kept.map(|_| slot(flight, status).kept[0]), ..self }
    }

    /// As `Field::drive`.
    #[inline(always)]
    pub(super) fn apply<S: Simd>(self, mut vx: Lanes<S>, mut vy: Lanes<S>) -> (Lanes<S>, Lanes<S>) {
        if let Some(kept) = self.kept {
            let kept = u32x16::splat(vx.simd, kept.raw());
            (vx, vy) = (scale(vx, kept), scale(vy, kept));
        }
        (vx, self.fall.apply(vy))
    }
}

#[inline]
fn slot<'a>(flight: &Flight<'a>, status: Status) -> &'a MaterialSlot {
    MaterialSlot::of(flight.materials, status.material())
}

/// As `Field::drive`, into `velocity`. `one_material` is a status that has the material of all, if
/// they share one.
#[inline(always)]
pub(super) fn drive<S: Simd>(
    simd: S,
    flight: &Flight<'_>,
    block: &Block<'_>,
    one_material: Option<Status>,
    velocity: &mut [Column; 2],
) {
    if let (Some(plain), Some(status)) = (Plain::of(flight), one_material) {
        let (plain, [vx, vy]) = (plain.on(flight, status), velocity);
        for group in 0..vx.len() {
            let load = |column: &Column| Lanes::load_array_ref(simd, &column[group]);
            let (x, y) = plain.apply(load(block.vx), load(block.vy));
            (vx[group], vy[group]) = (x.to_array(), y.to_array());
        }
        return;
    }
    *velocity = [*block.vx, *block.vy];
    if flight.field.scopes.is_some() {
        return for_each(flight, block, velocity, |position, slot, driven| {
            *driven = flight.field.drive(position, driven.velocity, slot);
        });
    }
    for (index, force) in flight.field.forces.iter().enumerate() {
        if let Force::Gravity(gravity) = force
            && let Some(fall) = Fall::of(gravity)
        {
            for group in &mut velocity[1] {
                fall.apply(Lanes::load_array_ref(simd, group)).store_array(group);
            }
            continue;
        }
        let Some(wind) = force.drag().map(|wind| wind.velocity()) else {
            // None of those with no vector form is a drag.
            for_each(flight, block, velocity, |position, slot, driven| {
                flight.field.apply(force, Share::ONE, position, slot, driven);
            });
            continue;
        };
        let kept = |status| slot(flight, status).kept.get(index).map_or(0, |share| share.raw());
        match one_material {
            Some(status) if wind == Vec2::ZERO => {
                let kept = u32x16::splat(simd, kept(status));
                for group in velocity.as_flattened_mut() {
                    scale(Lanes::load_array_ref(simd, group), kept).store_array(group);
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
                        let against = Lanes::load_array_ref(simd, group) - wind;
                        (scale(against, u32x16::load_array(simd, shares)) + wind)
                            .store_array(group);
                    }
                }
            }
        }
    }
    for group in velocity.as_flattened_mut() {
        Lanes::load_array_ref(simd, group)
            .max(-MAX_SPEED.raw())
            .min(MAX_SPEED.raw())
            .store_array(group);
    }
}

/// Lets `apply` change each velocity, one at a time.
#[inline(never)]
fn for_each(
    flight: &Flight<'_>,
    block: &Block<'_>,
    [vx, vy]: &mut [Column; 2],
    apply: impl Fn(Vec2, &MaterialSlot, &mut Driven),
) {
    let particles =
        block.x.as_flattened().iter().zip(block.y.as_flattened()).zip(block.status.as_flattened());
    for (((&x, &y), &status), (vx, vy)) in
        particles.zip(vx.as_flattened_mut().iter_mut().zip(vy.as_flattened_mut()))
    {
        let mut driven = Driven { velocity: Vec2::in_range(*vx, *vy), pull: Vec2::ZERO };
        apply(Vec2::in_range(x, y), slot(flight, Status(status)), &mut driven);
        (*vx, *vy) = (driven.velocity.x.raw(), driven.velocity.y.raw());
    }
}

/// As `Share::of_trunc`. Even and odd lanes are multiplied apart, in 64 bits.
#[inline(always)]
fn scale<S: Simd>(value: Lanes<S>, share: u32x16<S>) -> Lanes<S> {
    const LOW: u64 = 0xffff_ffff;
    let (size, share): (u64x8<S>, u64x8<S>) = (value.abs().bitcast(), share.bitcast());
    let even = ((size & LOW) * (share & LOW)) >> 31;
    let odd = ((size >> 32) * (share >> 32)) << 1;
    let size: Lanes<S> = (even | (odd & !LOW)).bitcast();
    let sign = value >> 31;
    (size ^ sign) - sign
}
