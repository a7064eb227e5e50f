//! A pull towards a point.

use super::{Driven, Law, MAX_SPEED, Site};
use crate::math::{Retime, Scalar, Share, Vec2, wide};
use crate::value::wire::wire;

/// A pull towards a point, the same for every mass. It falls in a straight line from its full
/// strength beside the centre to nothing at the radius, and is nothing on the centre itself. It
/// is weaker on what sweeps past close to the centre, so that a swing keeps its energy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attractor {
    center: Vec2,
    strength: Scalar,
    radius: Scalar,
}

wire! {
    checked Attractor { center: Vec2, strength: Scalar, radius: Scalar } =
        Attractor::new(center, strength, radius);
}

impl Law for Attractor {
    #[inline]
    fn apply(&self, site: Site<'_>, driven: &mut Driven) {
        driven.accelerate(self.acceleration(site.position, driven.velocity));
    }

    fn retimed(self, retime: &Retime) -> Self {
        Self::new(self.center, retime.acceleration(self.strength), self.radius)
    }
}

impl Attractor {
    /// A negative `strength` repels. A negative `radius` reads as 0.
    pub const fn new(center: Vec2, strength: Scalar, radius: Scalar) -> Self {
        let radius = if radius.raw() < 0 { Scalar::ZERO } else { radius };
        Self { center, strength: strength.clamp_size(MAX_SPEED), radius }
    }

    /// In pixels.
    pub const fn center(&self) -> Vec2 {
        self.center
    }

    /// The change of velocity in each tick, beside the centre.
    pub const fn strength(&self) -> Scalar {
        self.strength
    }

    /// In pixels.
    pub const fn radius(&self) -> Scalar {
        self.radius
    }

    /// Sets [`center`](Self::center).
    pub const fn set_center(&mut self, center: Vec2) {
        self.center = center;
    }

    /// Sets [`strength`](Self::strength).
    pub const fn set_strength(&mut self, strength: Scalar) {
        *self = Self::new(self.center, strength, self.radius);
    }

    /// Sets [`radius`](Self::radius).
    pub const fn set_radius(&mut self, radius: Scalar) {
        *self = Self::new(self.center, self.strength, radius);
    }

    /// The pull in one tick on a thing that came to `position` at `velocity`.
    ///
    /// The pull turns round at the centre, so a step that passes near there and takes it from one
    /// point gains or loses energy. Such a path takes the discrete gradient of the distance over the
    /// last step and the next (LaBudde and Greenspan), which keeps energy and angular momentum.
    #[inline(never)]
    fn acceleration(&self, position: Vec2, velocity: Vec2) -> Vec2 {
        /// The next step depends on the pull, which mostly settles in one or two rounds.
        const ROUNDS: u32 = 8;
        let offset = self.center - position;
        if offset.max_abs() >= self.radius {
            return Vec2::ZERO;
        }
        let length = |vector: Vec2| vector.length().raw() as u32;
        let (distance, strength) = (length(offset), self.strength.raw().unsigned_abs());
        let fallen = Share::from_ratio(distance, self.radius.raw() as u32);
        let full = fallen.complement().of_trunc(strength as i32);
        let sign = self.strength.raw().signum();
        let inwards = |size: i32| {
            let component = |part: Scalar| {
                let scaled = i64::from(sign * size) * i64::from(part.raw());
                Scalar::from_wide(wide::div_trunc(scaled, distance.into()))
            };
            Vec2::new(component(offset.x), component(offset.y))
        };
        let (mut pull, mut cut) = (inwards(full), 0);

        // The angular momentum and the squared speed at the centre are the same all along an orbit,
        // and tell whether it stays two steps away. There the plain pull keeps the energy too.
        let momentum = offset.dot_wide(Vec2::new(velocity.y, -velocity.x)).abs();
        let height = wide::mul(distance, strength + full as u32) as i64;
        if momentum / 2 >= velocity.dot_wide(velocity.plus(pull)) + height {
            return pull;
        }
        let before = length(offset + velocity);
        for _ in 0..ROUNDS {
            // On a straight way in or out, the distances before and after leave no excess.
            let both = before + length(offset - velocity - pull);
            let excess =
                i64::from(both) - 2 * i64::from(distance) + i64::from(sign * (full - cut) + cut);
            let share = Share::from_ratio(excess.max(0) as u32, both.saturating_add(strength));
            let next = share.of_trunc(strength as i32).min(full);
            if next == cut {
                break;
            }
            (pull, cut) = (inwards(full - next), next);
        }
        pull
    }
}
