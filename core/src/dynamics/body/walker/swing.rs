//! A walker with joints. One that hangs from them has no stride to plan, and moves as a plain body does.

use super::footing::TOUCH;
use super::mover::Mover;
use super::{Air, Joints, Plan, ROUNDING, WalkerSlot, between_zero_and};
use crate::dynamics::body::Sides;
use crate::dynamics::body::joint::JointSlot;
use crate::dynamics::body::solver::Launch;
use crate::math::{MAX_SPEED, Scalar, Vec2};

/// A steer pumps a swing with its air acceleration over this, up to its speed times this.
const PUMP: Scalar = Scalar::from_int(4);

pub(super) fn find_joints(walkers: &mut [WalkerSlot], joints: &[JointSlot]) {
    walkers.iter_mut().for_each(|slot| slot.joints = Joints::None);
    for JointSlot { tie, .. } in joints.iter().filter(|slot| slot.live) {
        let state = if tie.load > Scalar::ZERO { Joints::Taut } else { Joints::Slack };
        for body in tie.bodies {
            let place = walkers.binary_search_by_key(&body, |slot| slot.body);
            if let Some(slot) = place.ok().and_then(|place| walkers.get_mut(place)) {
                slot.joints = slot.joints.max(state);
            }
        }
    }
}

impl Mover<'_, '_> {
    /// Ends a swing on the ground, or once the last joint is gone.
    pub(super) fn hold_on(&mut self, velocity: Vec2) {
        let is_in_air = self.walker.ground().is_none();
        if is_in_air {
            self.take_velocity(velocity);
        }
        if !is_in_air || self.joints == Joints::None {
            self.walker.air = Air::Free;
        }
    }

    /// As much of a velocity as its steer asks for is pace, so letting go neither speeds it up nor slows it.
    fn take_velocity(&mut self, velocity: Vec2) {
        let across = Scalar::from_raw(self.side.of(velocity));
        self.walker.pace = between_zero_and(self.goal(), across);
        self.walker.slip = (across - self.walker.pace).clamp_size(MAX_SPEED);
        self.walker.velocity = velocity;
    }

    /// The steer is a thrust, and the forces act on all of its velocity.
    #[inline(never)]
    pub(super) fn swing(&self, velocity: Vec2) -> Launch {
        let (walk, across) = (&self.walker.walk, Scalar::from_raw(self.side.of(velocity)));
        let top = (walk.speed * PUMP).min(MAX_SPEED);
        let thrust = walk.air_acceleration * self.own.body.steer.x / PUMP;
        let thrust = thrust.min((top - across).max(Scalar::ZERO));
        let thrust = self.side.times(thrust.max((-top - across).min(Scalar::ZERO)).raw());
        let (velocity, pull) = self.drive(velocity + thrust);
        let pull = (pull + thrust).clamp_axes(MAX_SPEED);
        Launch { from: self.position, velocity, pull, is_clear: false }
    }

    /// Whether it hangs: its joints have held it up, and lead to something firm. What it only carries
    /// may tug it upwards too.
    pub(super) fn is_held_up(&self, push: Vec2) -> bool {
        self.joints == Joints::Taut && self.own.is_anchored() && self.up.of(push) > ROUNDING
    }

    /// Whether its joints have hoisted it off the ground, by more than it would fall, or than a load
    /// lifts it over a bump.
    pub(super) fn is_hoisted(&self, plan: &Plan) -> bool {
        let fall = self.weight.max(TOUCH).max(self.walker.pace.abs().raw() / 2);
        self.joints == Joints::Taut
            && self.own.is_anchored()
            && self.up.of(self.position - plan.end) > fall
            && self.ground_below(self.position, fall).is_none()
    }

    /// Ends a tick of a swing, at the velocity that the solver has left it.
    pub(super) fn hang(&mut self, plan: &Plan, push: Vec2) {
        let body = &self.own.body;
        self.take_velocity(body.velocity);
        let is_blocked = |normal| body.blocked.contains(Sides::behind(normal));
        self.walker.at_wall = is_blocked(self.side) || is_blocked(-self.side);
        self.walker.at_ceiling = is_blocked(-self.up);
        // A rope is known to anchor it only from its second taut tick.
        let carries = plan.was_taut && self.joints == Joints::Taut && !self.own.is_anchored();
        self.walker.air = if carries { Air::Free } else { Air::Swinging };
        if self.is_held_up(push) {
            self.walker.grace = self.walker.walk.grace.saturating_add(1);
        }
    }

    /// Takes up a tug of what it carries through the air. That changes its pace, which it thus shares.
    pub(super) fn tug(&mut self, velocity: &mut Vec2, to: Vec2) {
        let pace = self.walker.pace + Scalar::from_raw(self.side.of(to - *velocity));
        self.walker.pace = pace.clamp_size(MAX_SPEED);
        *velocity = to.clamp_axes(MAX_SPEED);
    }
}
