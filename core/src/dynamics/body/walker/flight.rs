//! Flying through the air, and sliding along what is no ground.

use super::between_zero_and;
use super::mover::{Hit, Mover};
use crate::geometry::clear_of;
use crate::math::{MAX_SPEED, Scalar, Share, Vec2};

/// The most surfaces that it slides along in a tick.
const SLIDES: usize = 6;

/// How a flight ends.
pub(super) enum Flown {
    /// At the end of the tick.
    Done,
    /// At a body that may move, with this share of the tick left.
    Meeting(Share),
    /// On the ground, likewise.
    Landed(Share),
}

impl Mover<'_, '_> {
    /// Flies for a share of the tick, and leaves in `velocity` what surfaces have left of it.
    #[inline(never)]
    pub(super) fn fly(&mut self, velocity: &mut Vec2, mut left: Share) -> Flown {
        let mut last: Option<Hit> = None;
        for _ in 0..SLIDES {
            let path = velocity.part(left);
            let Some(hit) = self.sweep(self.position, path) else {
                self.position += path;
                break;
            };
            self.is_bent |= last.is_some_and(|last| last.position != hit.position);
            (self.position, left) = (hit.position, left * hit.touch.time.complement());
            if self.may_move(hit.surface) {
                return Flown::Meeting(left);
            }
            if (self.is_gentle(hit.normal) || self.up.of(*velocity) <= 0) && self.bears(&hit, 0) {
                self.land(&hit, *velocity, left.complement());
                return Flown::Landed(left);
            }
            self.bump(&hit, *velocity, left.complement());
            self.slide(&hit, velocity);
            // In a notch, the way along one side leads into the other.
            if last.is_some_and(|last| last.touch.outward.dot_wide(*velocity) < 0)
                && last.is_some_and(|last| last.normal.of(hit.normal.times(1 << 16)) < 0)
            {
                self.redirect(velocity, Vec2::ZERO);
            }
            last = Some(hit);
        }
        Flown::Done
    }

    /// Turns a velocity along a surface. Its pace gives way first, so that it climbs no steep slope.
    fn slide(&mut self, hit: &Hit, velocity: &mut Vec2) {
        let lean = Scalar::in_range(self.lean(hit.normal));
        if self.rise(hit.normal) > 0 && lean != Scalar::ZERO {
            let needed = Scalar::from_raw(hit.normal.of(*velocity)) / lean;
            let lost = between_zero_and(self.walker.pace, needed);
            self.walker.pace -= lost;
            *velocity -= self.side.times(lost.raw());
        }
        let along = *velocity - hit.normal.times(hit.normal.of(*velocity).min(0));
        let along = match self.solver.scenery.hollow(hit.surface, self.own) {
            Some(hollow) => hollow.lifted(hit.touch.outward, along),
            None => clear_of(hit.touch.outward, along),
        };
        self.redirect(velocity, along);
    }

    /// Changes a velocity in the air. What that takes from its sideways speed is taken from its pace
    /// and its slip.
    pub(super) fn redirect(&mut self, velocity: &mut Vec2, to: Vec2) {
        let mut loss = Scalar::from_raw(self.side.of(*velocity - to));
        for part in [&mut self.walker.pace, &mut self.walker.slip] {
            let lost = between_zero_and(*part, loss);
            (*part, loss) = (*part - lost, loss - lost);
        }
        *velocity = to.clamp_axes(MAX_SPEED);
    }
}
