//! Restitution.
//!
//! The substeps end an impact with no bounce, which then comes at the end of the tick. That shares a blow among all
//! that touches. Discs hand it on instead, as in a cradle or on a pool table: they *knock*, a pair at a time.

use super::super::impact::is_bouncy;
use super::contact::Constraint;
use super::mover::{FINE_BITS, MAX_IMPULSE, Mover, SUBSTEP_BITS, Twist, bounded, with_pair};
use super::rows::{Rows, room};
use crate::dynamics::body::slot::BodySlot;
use crate::dynamics::body::{Shape, Sides};
use crate::dynamics::force::MaterialSlot;
use crate::math::{Share, Vec2, wide};

/// The most sweeps over the knocks of a substep. What still closes after them does not bounce.
const SWEEPS: usize = 12;

impl Constraint {
    /// Chooses how it bounces. Returns whether it is about to.
    pub(super) fn set_bounce(
        &mut self,
        own: (&BodySlot, &Mover),
        other: (Option<&BodySlot>, &Mover),
        materials: &[MaterialSlot],
    ) -> bool {
        (self.bounce, self.push) = own.0.bounce_with(other.0, materials);
        if self.load() == 0 {
            self.set_rebounds(own, other);
        }
        let (is_disc, strikes) =
            (|it: &BodySlot| matches!(it.body.shape, Shape::Disc(_)), self.rebounds != [0; 2]);
        // What is fixed answers a blow that was handed on.
        let knocks = is_disc(own.0) && other.0.map_or(own.0.body.rotates && !strikes, is_disc);
        if knocks && self.bounce > Share::ZERO {
            (self.knocks, self.rebounds) = (true, [0; 2]);
        }
        strikes
    }

    /// A point leaves at the end of the tick, with its share of the speed at which it would arrive.
    fn set_rebounds(&mut self, own: (&BodySlot, &Mover), other: (Option<&BodySlot>, &Mover)) {
        let (bounce, push) = (self.bounce, self.push);
        // The velocity before this tick's forces, and what those add unless something bears them.
        let state = |slot: Option<&BodySlot>, mover: &Mover| match slot {
            Some(BodySlot { body, course, .. }) if !body.kinematic => {
                let pull = if course.braced == Sides::NONE { course.pull } else { Vec2::ZERO };
                (Twist::of(course.spare, mover.motion.velocity.rim), pull)
            }
            _ => (mover.motion.velocity, Vec2::ZERO),
        };
        let ((first, own_pull), (second, pull)) =
            (state(Some(own.0), own.1), state(other.0, other.1));
        let pull = -i64::from(self.normal.of(own_pull.plus(-pull)));
        self.pull = bounded(pull.max(0) << FINE_BITS);
        let rows = self.rows.points.iter().zip(self.rows.gaps).take(self.points());
        for (rebound, (row, gap)) in self.rebounds.iter_mut().zip(rows) {
            let closing = -(first.against(second, self.normal) + first.turning(second, row.levers))
                >> FINE_BITS;
            if bounce > Share::ZERO && closing + pull > 0 {
                // A stored velocity lags the true one by half a tick.
                let (speed, gap) = (closing.min(1 << 26) + pull / 2, i64::from(gap >> FINE_BITS));
                let arrival = wide::root((speed * speed + 2 * pull * gap).max(0) as u64) as i32;
                if is_bouncy(arrival, bounce, push) {
                    *rebound =
                        bounded((i64::from(bounce.of_trunc(arrival)) + pull / 2) << FINE_BITS);
                }
            }
        }
    }

    /// Bounces, if its gap would close fast in the next substep. Returns whether it did.
    fn knock(&self, twists: &mut [Twist; 2], moved: [Twist; 2]) -> bool {
        let closing = bounded(-twists[0].against(twists[1], self.normal));
        if !is_bouncy((closing >> FINE_BITS) - 1, self.bounce, self.push) {
            return false;
        }
        // A copy, since a bounce is no load.
        let mut blow = self.rows;
        blow.follow(&moved);
        if blow.open[0] > closing >> SUBSTEP_BITS {
            return false;
        }
        (blow.tangent.impulse, blow.rolling.impulse) = (0, 0);
        let rebound = self.bounce.of_trunc(closing);
        blow.strike(twists, [rebound, 0].map(|it| (it > 0).then_some(it)), [i32::MAX; 2]);
        blow.rub(twists, 1);
        true
    }
}

impl Rows {
    /// Gives its points new impulses, up to the `most`, with which each leaves at its speed, if it has one.
    fn strike(&mut self, twists: &mut [Twist; 2], speeds: [Option<i32>; 2], most: [i32; 2]) {
        self.points.iter_mut().for_each(|row| row.impulse = 0);
        let bias = |speed: Option<i32>, gap: i32| speed.map_or(room(gap), |speed| -speed);
        let biases = [bias(speeds[0], self.open[0]), bias(speeds[1], self.open[1])];
        self.press(twists, biases, 0, most.map(|it| it.min(MAX_IMPULSE as i32)));
    }
}

/// To and fro, until no disc strikes another.
#[inline(never)]
pub(super) fn knock(constraints: &mut [Constraint], movers: &mut [Mover]) {
    for sweep in 0..SWEEPS {
        let mut any = false;
        for at in 0..constraints.len() {
            let at = if sweep % 2 == 0 { at } else { constraints.len() - 1 - at };
            if let Some(it) = constraints.get_mut(at).filter(|it| it.knocks && !it.is_curved) {
                let mut struck = false;
                with_pair(movers, it.bodies, |twists, moved| struck = it.knock(twists, moved));
                (it.has_knocked, any) = (it.has_knocked | struck, any | struck);
            }
        }
        if !any {
            break;
        }
    }
}

/// At the end of the tick.
#[inline(never)]
pub(super) fn rebound(constraints: &mut [Constraint], movers: &mut [Mover]) {
    for constraint in constraints.iter_mut().filter(|it| it.rebounds != [0; 2]) {
        let (rebounds, mut rows) = (constraint.rebounds, constraint.rows);
        let speed = |rebound: i32, borne: i32| (rebound > 0 && borne > 0).then_some(rebound);
        let speeds = [speed(rebounds[0], rows.borne[0]), speed(rebounds[1], rows.borne[1])];
        if speeds != [None; 2] {
            // An impact is no load to start the next tick with.
            constraint.rows.points.iter_mut().for_each(|row| row.impulse = 0);
            with_pair(movers, constraint.bodies, |twists, _| {
                // First the end of the impact that the substeps began.
                rows.strike(twists, speeds.map(|it| it.and(Some(0))), [i32::MAX; 2]);
                rows.tally();
                // Newton's law alone makes energy where impacts meet, and Poisson's bounds it.
                let most = rows.borne.map(|it| constraint.bounce.of_round(it) + constraint.pull);
                rows.strike(twists, speeds, most);
            });
        }
    }
}
