//! The velocity after a contact.

use core::hint::select_unpredictable;

use super::Material;
use crate::math::MAX_SPEED;
use crate::math::{Normal, Scalar, Share, Vec2, wide};

/// The forces' part in a contact.
///
/// A stored velocity is the mean over its tick. At share f of the tick the true one is
/// v + a(f - 1/2), and reflecting that one is what keeps energy.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    /// a: this tick's change of velocity, drag aside.
    pub(crate) pull: Vec2,
    /// a(f - 1/2).
    pub(crate) lead: Vec2,
}

impl Impact {
    /// A contact with `left` of the tick still to go.
    #[inline]
    pub(crate) fn new(pull: Vec2, left: Share) -> Self {
        let early = Share::HALF.raw().wrapping_sub(left.raw()) as i32;
        let share = Share::from_raw(early.unsigned_abs());
        let lead = select_unpredictable(early < 0, -pull, pull) * share;
        Self { pull, lead }
    }

    /// Bounces a velocity that points into a surface. Every rounding is towards zero, so with no
    /// pull the result is never faster.
    pub(crate) fn react(
        &self,
        velocity: Vec2,
        normal: Normal,
        bounce: Share,
        friction: Share,
    ) -> Vec2 {
        let true_velocity = velocity.plus(self.lead);
        let keep = friction.complement();
        // Whole raw units suffice on an axis, which spares the divisions.
        if normal.x == 0 || normal.y == 0 {
            let sign = i32::from(normal.x.signum() + normal.y.signum());
            let level = normal.x == 0;
            let split = |Vec2 { x, y }: Vec2| {
                let (across, along) = select_unpredictable(level, (y, x), (x, y));
                (across.raw() * sign, along.raw())
            };
            let ((across, along), lead) = (split(true_velocity), split(self.lead));
            let rebound = i64::from(bounce.of_trunc(-across)) - i64::from(lead.0);
            let out = wide::saturate(take_off(rebound, split(self.pull).0.into())) * sign;
            let along = keep.of_trunc(along).saturating_sub(lead.1);
            let (x, y) = select_unpredictable(level, (along, out), (out, along));
            return Vec2::from_raw(x, y);
        }
        let rebound = bounce.of_wide(-normal.across(true_velocity)) - normal.across(self.lead);
        let out = take_off(rebound, normal.across(self.pull));
        let along = keep.of_wide(normal.along(true_velocity)) - normal.along(self.lead);
        let squared = i32::from(normal.x).pow(2) + i32::from(normal.y).pow(2);
        let (x, y) = (normal.x, normal.y);
        let component = |scaled| Scalar::from_wide(wide::div_trunc(scaled, squared.into()));
        let times = wide::mul_long;
        Vec2::new(
            component(times(out, x) - times(along, y)),
            component(times(out, y) + times(along, x)),
        )
    }

    /// The velocity of a thing that gives up `left` of its tick. It keeps no speed from a fall that
    /// it did not make.
    #[cold]
    pub(crate) fn cut_short(velocity: Vec2, pull: Vec2, left: Share) -> Vec2 {
        if pull.dot_wide(velocity) > 0 {
            (velocity - pull * left).clamp_axes(MAX_SPEED)
        } else {
            velocity
        }
    }

    /// Slows `velocity` by the energy that a shift against the pull would give for nothing.
    /// `None` if it has too little.
    pub(crate) fn pay_for(&self, shift: Vec2, velocity: Vec2) -> Option<Vec2> {
        let cost = -2 * self.pull.dot_wide(shift);
        if cost <= 0 {
            return Some(velocity);
        }
        // Twice the energy that slowing is sure to free.
        let funds = velocity.dot_wide(velocity) + 2 * velocity.dot_wide(self.lead).min(0);
        let spent = Share::from_wide_ratio(cost as u64, funds.max(0) as u64);
        // (1 - s)(1 + s/2) is just under the root of 1 - s.
        let kept = spent.complement();
        let scale = Share::from_raw(kept.raw() + (kept * spent).raw() / 2);
        (spent < Share::ONE).then(|| velocity * scale)
    }
}

/// The speed away from a surface, or 0 where the pull would bring it back within the tick.
#[inline]
fn take_off(rebound: i64, pull_away: i64) -> i64 {
    if rebound > 0 && 2 * rebound > -pull_away { rebound } else { 0 }
}

impl Material {
    /// Whether a surface brings a slow thing to rest. `push` is what a tick gives to a still thing.
    pub(crate) fn holds(&self, normal: Normal, velocity: Vec2, push: Vec2) -> bool {
        let (pressure, shear) = (-normal.across(push), normal.along(push).abs());
        let slow = velocity.max_abs().raw() <= 2 * push.max_abs().raw();
        // With no friction, nothing stops a slide over level ground.
        let glides = self.friction() == Share::ZERO && shear == 0 && normal.along(velocity) != 0;
        slow && !glides
            && pressure > 0
            && shear << 16 <= pressure.saturating_mul(self.grip().raw().into())
    }
}
