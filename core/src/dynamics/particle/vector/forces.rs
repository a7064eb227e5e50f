//! The forces on a block of particles, in vectors.

use fearless_simd::prelude::*;

use super::Block;
use crate::dynamics::force::block::Group;
use crate::dynamics::force::{Gravity, MAX_SPEED, MaterialSlot};
use crate::dynamics::particle::flight::Flight;
use crate::dynamics::particle::store::Status;
use crate::math::Share;
use crate::math::lanes::{Column, GROUPS, Lanes, Sizes, scale};

/// The usual forces: air and then gravity, either of which may be missing. They are applied on the
/// way, with no pass of their own.
#[derive(Clone, Copy)]
pub(super) struct Plain {
    /// The share of speed that the air leaves.
    kept: Option<Share>,
    gravity: Option<Gravity>,
}

impl Plain {
    /// `None` if the world has other forces. It is not yet [`on`](Self::on) any material.
    #[inline]
    pub(super) fn of(flight: &Flight<'_>) -> Option<Self> {
        let (air, gravity) = flight.field.air_and_gravity()?;
        Some(Self { kept: air.then_some(Share::ONE), gravity: gravity.copied() })
    }

    /// As they act on the material of `status`.
    #[inline]
    pub(super) fn on(self, flight: &Flight<'_>, status: Status) -> Self {
        let slot = MaterialSlot::of(flight.materials, status.material());
        Self { kept: self.kept.map(|_| slot.kept[0]), ..self }
    }

    /// As `Field::drive`, for each group of a block.
    #[inline(always)]
    pub(super) fn apply<S: Simd>(self, simd: S, block: &Block<'_>) -> [[Lanes<S>; 2]; GROUPS] {
        let mut all = [[Lanes::splat(simd, 0); 2]; GROUPS];
        for (velocity, (vx, vy)) in all.iter_mut().zip(block.vx.iter().zip(&*block.vy)) {
            *velocity = [Lanes::load_array_ref(simd, vx), Lanes::load_array_ref(simd, vy)];
        }
        if let Some(kept) = self.kept {
            for speed in all.as_flattened_mut() {
                *speed = scale(*speed, Sizes::splat(simd, kept.raw()));
            }
        }
        match self.gravity {
            None => {}
            // That stays within the limit by itself.
            Some(gravity) if gravity.is_upright() => gravity.fall(&mut all),
            Some(gravity) => {
                gravity.fall_aslant(&mut all);
                for speed in all.as_flattened_mut() {
                    *speed = speed.max(-MAX_SPEED.raw()).min(MAX_SPEED.raw());
                }
            }
        }
        all
    }

    /// The same, into `velocity`.
    #[inline(always)]
    pub(super) fn drive<S: Simd>(self, simd: S, block: &Block<'_>, [vx, vy]: &mut [Column; 2]) {
        for (group, [x, y]) in self.apply(simd, block).iter().enumerate() {
            (vx[group], vy[group]) = (x.to_array(), y.to_array());
        }
    }
}

impl Block<'_> {
    #[inline(always)]
    fn group<S: Simd>(&self, simd: S, at: usize) -> Group<S> {
        let load = |column: &Column| Lanes::load_array_ref(simd, &column[at]);
        Group {
            position: [load(self.x), load(self.y)],
            velocity: [load(self.vx), load(self.vy)],
            material: (load(self.status) & Status::MATERIAL) >> Status::MATERIAL.trailing_zeros(),
            kept: Sizes::splat(simd, 0),
        }
    }
}

/// As `Field::drive`, into `velocity`. `bits` are those that all, and that some, of the statuses have.
#[inline(never)]
pub(super) fn drive<S: Simd>(
    simd: S,
    flight: &Flight<'_>,
    block: &Block<'_>,
    bits: [Status; 2],
    velocity: &mut [Column; 2],
) {
    simd.vectorize(
        #[inline(always)]
        || {
            let mut groups = [
                block.group(simd, 0),
                block.group(simd, 1),
                block.group(simd, 2),
                block.group(simd, 3),
            ];
            let range = bits.map(|status| status.material().0.into());
            flight.field.drive_block(&mut groups, flight.materials, range);
            for (at, group) in groups.iter().enumerate() {
                let [vx, vy] = group.limited();
                (velocity[0][at], velocity[1][at]) = (vx.to_array(), vy.to_array());
            }
        },
    );
}
