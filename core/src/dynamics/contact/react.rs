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
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn react(
        &self,
        velocity: Vec2,
        normal: Normal,
        bounce: Share,
        friction: Share,
    ) -> Vec2 {
        debug_assert!(normal != Normal::NONE);
        let true_velocity = velocity.plus(self.lead);
        let keep = friction.complement();
        if cfg!(small_cpu) {
            let normal = shortened(normal);
            return self
                .react_in_words(true_velocity, normal, bounce, keep)
                .unwrap_or_else(|| self.react_aslant(true_velocity, normal, bounce, keep));
        }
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
        self.react_aslant(true_velocity, normal, bounce, keep)
    }

    /// The same for any normal, with the share of its speed along the surface that it keeps.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn react_aslant(
        &self,
        true_velocity: Vec2,
        normal: Normal,
        bounce: Share,
        keep: Share,
    ) -> Vec2 {
        let rebound = bounce.of_wide(-normal.across(true_velocity)) - normal.across(self.lead);
        let out = take_off(rebound, normal.across(self.pull));
        let along = keep.of_wide(normal.along(true_velocity)) - normal.along(self.lead);
        let squared = i32::from(normal.x).pow(2) + i32::from(normal.y).pow(2);
        let (x, y) = (normal.x, normal.y);
        let component = |scaled| Scalar::from_wide(wide::div_trunc(scaled, squared.into()));
        let times = |long: i64, short: i16| long * i64::from(short);
        Vec2::new(
            component(times(out, x) - times(along, y)),
            component(times(out, y) + times(along, x)),
        )
    }

    /// The same in 32 bits, if those are enough. They are for pixels, at up to 8 a tick.
    #[inline]
    fn react_in_words(
        &self,
        true_velocity: Vec2,
        normal: Normal,
        bounce: Share,
        keep: Share,
    ) -> Option<Vec2> {
        let (x, y) = (i32::from(normal.x), i32::from(normal.y));
        let (squared, span) =
            (x * x + y * y, |it: Vec2| (it.x.raw() + (1 << 19)) | (it.y.raw() + (1 << 19)));
        if squared >> 9 != 0 || (span(true_velocity) | span(self.pull)) >> 20 != 0 {
            return None;
        }
        let across = |it: Vec2| it.x.raw() * x + it.y.raw() * y;
        let along = |it: Vec2| it.y.raw() * x - it.x.raw() * y;
        let rebound = bounce.of_trunc(-across(true_velocity)) - across(self.lead);
        let out = if rebound > 0 && 2 * rebound > -across(self.pull) { rebound } else { 0 };
        let along = keep.of_trunc(along(true_velocity)) - along(self.lead);
        let [x, y] = div_both([out * x - along * y, out * y + along * x], squared as u32);
        Some(Vec2::in_range(x, y))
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

/// One that is on an axis at length 1, so that the way for any normal rounds as that for an axis does.
#[inline]
fn shortened(Normal { x, y }: Normal) -> Normal {
    match (x, y) {
        (0, _) => Normal { x, y: y.signum() },
        (_, 0) => Normal { x: x.signum(), y },
        _ => Normal { x, y },
    }
}

/// Both of `parts` over `divisor`, truncated, by one reciprocal.
#[inline]
fn div_both(parts: [i32; 2], divisor: u32) -> [i32; 2] {
    if divisor <= 1 {
        return parts;
    }
    let inverse = Share::from_ratio(1, divisor);
    parts.map(|part| {
        // At most one short.
        let guess = inverse.of_trunc(part);
        let rest = (part - guess * divisor as i32).unsigned_abs();
        if rest < divisor { guess } else { guess + (part >> 31 | 1) }
    })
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
            && shear <= Share::from_raw(self.grip().raw() as u32).of_wide(pressure << 15)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    #[test]
    fn the_ways_of_a_small_processor_give_the_same_bounce() {
        let (mut random, mut in_words) = (Random::new(1), 0);
        for _ in 0..100_000 {
            let [velocity, pull] = [(); 2].map(|()| {
                let most = Scalar::from_raw(1 << (12 + random.below(9)));
                Vec2::new(random.spread(most), random.spread(most))
            });
            let [x, y] = [(); 2].map(|()| (random.below(41) as i16 - 20) / (1 << random.below(3)));
            let y = if (x, y) == (0, 0) { 1 << 13 } else { y };
            let [left, bounce, friction] = [(); 3].map(|()| random.share());
            let impact = Impact::new(pull, left);
            let (true_velocity, keep) = (velocity.plus(impact.lead), friction.complement());
            let expected = impact.react(velocity, Normal { x, y }, bounce, friction);
            let normal = shortened(Normal { x, y });
            assert_eq!(impact.react_aslant(true_velocity, normal, bounce, keep), expected);
            if let Some(quick) = impact.react_in_words(true_velocity, normal, bounce, keep) {
                assert_eq!(quick, expected);
                in_words += 1;
            }
        }
        assert!(in_words > 50_000, "{in_words}");
    }
}
