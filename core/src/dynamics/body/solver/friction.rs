//! How much friction each lasting contact may give.
//!
//! A sliding body loses its material's share of its speed in a tick when the contact bears just its
//! weight, and more or less in proportion to the load. A slow one is held by Coulomb friction, with
//! the grip as the coefficient.

use super::Solver;
use super::contact_solver::{IMPULSE_BITS, MAX_IMPULSE};
use crate::dynamics::body::contact::ContactSlot;
use crate::dynamics::body::slot::{BodySlot, Marks};
use crate::dynamics::force::MaterialSlot;
use crate::math::{Scalar, Share, Vec2, wide};

/// The sine of the steepest slope that counts as level, in raw units.
const LEVEL: i32 = 64;

/// The cosine of the slope above which a surface is a wall, in raw units: about 62 degrees.
const WALL: i32 = 15 << 11;

/// The friction of a contact that never slips.
pub(super) const STICKS: i32 = i32::MAX;

impl BodySlot {
    /// Its velocity at the start of the tick. The stored one is the mean over the tick.
    fn true_velocity(&self) -> Vec2 {
        self.body.velocity.plus(-self.course.pull * Share::HALF)
    }

    fn is_steered(&self) -> bool {
        self.is_solved() && self.body.steer != Vec2::ZERO
    }
}

impl ContactSlot {
    /// Sets its limits on the tangent impulse.
    #[inline]
    pub(super) fn rub(
        &mut self,
        own: &BodySlot,
        other: Option<&BodySlot>,
        materials: &[MaterialSlot],
    ) {
        if own.walks || other.is_some_and(|other| other.walks) {
            // A walker has no friction, but a load does not slide it off the ground that it stands on.
            let is_floor = -self.normal.of(own.node.down.times(Scalar::ONE.raw())) >= WALL;
            if is_floor && !other.is_some_and(BodySlot::is_solved) && !own.is_steered() {
                (self.friction, self.spare) = (2 << 16, MAX_IMPULSE as u32);
            }
            return;
        }
        let [first, second] = [own, other.unwrap_or(own)]
            .map(|slot| &MaterialSlot::of(materials, slot.body.material).material);
        let friction = first.sliding_friction().min(second.sliding_friction());
        let grip = first.grip().min(second.grip()).raw();
        if friction == Share::ZERO && grip == 0 {
            return (self.friction, self.spare) = (0, 0);
        }

        let (tangent, weight) = (self.normal.tangent(), own.node.weight);
        let down = own.node.down.times(Scalar::ONE.raw());
        let (sine, cosine) = (tangent.of(down).abs(), -self.normal.of(down));
        let theirs = other.map_or(Vec2::ZERO, BodySlot::true_velocity);
        let slip = tangent.of(own.true_velocity().plus(-theirs)).abs();

        let loss = i64::from(friction.of_round(slip));
        if weight == 0 {
            self.friction = if loss > 0 { STICKS - 1 } else { 0 };
            self.spare = (loss << IMPULSE_BITS).min(MAX_IMPULSE.into()) as u32;
            return;
        }
        let is_wall = cosine.abs() < WALL;
        let usual = if is_wall {
            weight
        } else {
            Share::from_raw(cosine.unsigned_abs() << 15).of_round(weight)
        };
        let sliding = if loss > 0 { wide::div_trunc(loss << 16, usual.max(1).into()) } else { 0 };
        let sliding = sliding.min((STICKS - 1).into());
        // An impact is no load, so beyond the body's weight only the last tick's counts. Nor does a
        // squeeze from the sides, or a body could hang between two others.
        let load = if is_wall { 0 } else { i64::from(self.normal_impulse) };
        let most = ((load * sliding) >> 16).max(loss << IMPULSE_BITS).min(MAX_IMPULSE.into());
        (self.friction, self.spare) = (sliding as i32, most as u32);

        let is_driven = own.course.marks.has(Marks::DRIVEN);
        let holds = i64::from(sine - 8) << 16 <= i64::from(cosine) * i64::from(grip);
        let grips = if sine <= LEVEL {
            // Here friction alone slows it, nearly to a stop: it may be meant to crawl.
            slip <= weight / 16 && friction > Share::ZERO && !is_driven
        } else {
            tangent.times(slip).max_abs().raw() <= 2 * weight
                && (holds || (!is_wall && other.is_some_and(BodySlot::is_solved)))
        };
        if sine <= LEVEL && friction == Share::ONE && !is_driven {
            // Full friction leaves no slip, however hard the surface is jerked.
            (self.friction, self.spare) = (STICKS, MAX_IMPULSE as u32);
        } else if grips && grip > 0 && !own.is_steered() && !other.is_some_and(BodySlot::is_steered)
        {
            // A little over, so that rounding does not undo a hold at the very limit.
            let mut grip = i64::from(grip) + i64::from(grip >> 8);
            if holds && other.is_none() && slip > 0 {
                // A slope that can hold it stops it at once, as it does a particle.
                grip += wide::div_trunc(i64::from(slip) << 17, usual.max(1).into());
            }
            let grip = grip.min((STICKS - 1).into()) as i32;
            (self.friction, self.spare) = (self.friction.max(grip), MAX_IMPULSE as u32);
        }
    }
}

impl Solver<'_, '_> {
    /// Fits each contact to its island, and sets its friction.
    #[inline(never)]
    pub(super) fn prepare_contacts(&mut self) {
        for contact in self.contacts.all_mut() {
            let Some(own) = self.slots.get(usize::from(contact.body)) else { continue };
            let other = self.slots.get(usize::from(contact.other));
            if !own.is_loaded() {
                (contact.normal_impulse, contact.tangent_impulse) = (0, 0);
            }
            // Nothing firm damps the waves in a row that a steer pushes, and a bias would feed them.
            if own.course.marks.has(Marks::DRIVEN) && contact.normal.is_axis() {
                contact.bias = 0;
            }
            contact.rub(own, other, self.scenery.materials);
        }
    }
}
