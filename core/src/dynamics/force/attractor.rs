//! A pull towards a point.

use core::fmt;
use core::hash::{Hash, Hasher};

#[cfg(feature = "simd")]
use fearless_simd::prelude::*;

use super::{Driven, Law, MAX_SPEED, Site};
#[cfg(feature = "simd")]
use super::{
    block::{Group, Groups},
    reach::Reaches,
};
#[cfg(feature = "simd")]
use crate::math::lanes::{self, Choice, Divisor, Lanes, Sizes, push_group, scale_size};
use crate::math::wide::{self, Length};
use crate::math::{Retime, Scalar, Share, Vec2};
use crate::value::wire::wire;

/// A pull towards a point, the same for every mass. It falls in a straight line from its full
/// strength beside the centre to nothing at the radius, and is nothing on the centre itself. It
/// is weaker on what sweeps past close to the centre, so that a swing keeps its energy.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Attractor {
    center: Vec2,
    strength: Scalar,
    radius: Scalar,
    pull: Pull,
}

/// [`Attractor::acceleration`]. Each attractor points to it, so that a firmware that makes none does
/// not link it.
#[derive(Clone, Copy)]
struct Pull(fn(&Attractor, Vec2, Vec2) -> Vec2);

impl PartialEq for Pull {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Pull {}

impl Hash for Pull {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl fmt::Debug for Attractor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Attractor").field("center", &self.center))
            .field("strength", &self.strength)
            .field("radius", &self.radius)
            .finish()
    }
}

wire! {
    checked Attractor { center: Vec2, strength: Scalar, radius: Scalar } =
        Attractor::new(center, strength, radius);
}

impl Law for Attractor {
    #[inline]
    fn apply(&self, site: Site<'_>, driven: &mut Driven) {
        driven.accelerate(self.pull.0(self, site.position, driven.velocity));
    }

    #[cfg(feature = "simd")]
    #[inline(always)]
    fn apply_to_block<S: Simd>(&self, groups: &mut Groups<S>, _: u32) -> u64 {
        let Some(reaches) = Reaches::of(groups, self.center, self.strength, self.radius) else {
            return 0;
        };
        let strength = self.strength.raw().unsigned_abs();
        let passes = [
            Pass::of(self, &groups[0], &reaches[0]),
            Pass::of(self, &groups[1], &reaches[1]),
            Pass::of(self, &groups[2], &reaches[2]),
            Pass::of(self, &groups[3], &reaches[3]),
        ];
        // One branch for all groups, or the compiler would take them one after another.
        let ([first, second, third, fourth], mut rest) = (&passes, 0);
        if !(first.is_open | second.is_open | third.is_open | fourth.is_open).any_true() {
            for ((group, reach), pass) in groups.iter_mut().zip(&reaches).zip(&passes) {
                group.accelerate(reach.is_within, pass.pull);
            }
            return 0;
        }
        // As `acceleration`, but for what is within four steps and not clear of the centre.
        for ((group, reach), pass) in groups.iter_mut().zip(&reaches).zip(&passes) {
            let (&Pass { mut pull, across, is_far, is_open }, [vx, vy]) = (pass, group.velocity);
            let spare: Lanes<S> = ((across >> 1) - strength - reach.size).bitcast();
            let terms =
                [[reach.distance.bitcast(), spare], [-vx, vx + pull[0]], [-vy, vy + pull[1]]];
            let is_close = spare.simd_lt(0) | lanes::sum_is_negative(terms);
            let is_close = is_open & is_close & reach.distance.simd_lt(1 << 30);
            if (is_close & is_far).any_true() {
                let (simd, turn) = (vx.simd, Divisor::new(reach.distance).fraction(across));
                let cut = scale_size(scale_size(Sizes::splat(simd, strength / 2), turn), turn);
                let size = is_close.select(reach.size - cut.min(reach.size), reach.size);
                pull = reach.times(size, self.strength);
            }
            let is_left = is_close & !is_far;
            group.accelerate(reach.is_within & !is_left, pull);
            rest = push_group(rest, is_left.to_bitmask());
        }
        rest
    }

    fn retimed(self, retime: &Retime) -> Self {
        Self::new(self.center, retime.acceleration(self.strength), self.radius)
    }
}

/// How a group passes the centre.
#[cfg(feature = "simd")]
struct Pass<S: Simd> {
    /// Without regard to that.
    pull: [Lanes<S>; 2],
    /// The size of the velocity across the way there.
    across: Sizes<S>,
    /// More than four steps out.
    is_far: Choice<S>,
    /// Those whose pull may be less.
    is_open: Choice<S>,
}

#[cfg(feature = "simd")]
impl<S: Simd> Pass<S> {
    #[inline(always)]
    fn of(attractor: &Attractor, group: &Group<S>, reach: &Reaches<S>) -> Self {
        let (strength, across) =
            (attractor.strength.raw().unsigned_abs(), reach.across(group.velocity));
        let is_far = (reach.distance >> 2).simd_gt(group.speed() + strength);
        // Below this share of the distance, the series takes off less than a raw unit.
        let slight = reach.distance >> ((strength | 1).ilog2() / 2 + 1);
        let is_open = reach.is_within & !(is_far & across.simd_lt(slight));
        Self { pull: reach.times(reach.size, attractor.strength), across, is_far, is_open }
    }
}

impl Attractor {
    /// A negative `strength` repels. A negative `radius` reads as 0.
    pub const fn new(center: Vec2, strength: Scalar, radius: Scalar) -> Self {
        let radius = if radius.raw() < 0 { Scalar::ZERO } else { radius };
        Self {
            center,
            strength: strength.clamp_size(MAX_SPEED),
            radius,
            pull: Pull(Self::acceleration),
        }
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
    fn acceleration(&self, position: Vec2, velocity: Vec2) -> Vec2 {
        /// The next step depends on the pull, which mostly settles in one or two rounds.
        const ROUNDS: u32 = 8;
        let offset = self.center - position;
        let Some(Reach { distance, way, size: full }) =
            Reach::of(offset, self.strength, self.radius)
        else {
            return Vec2::ZERO;
        };
        let (strength, sign) = (self.strength.raw().unsigned_abs(), self.strength.raw().signum());
        let (mut pull, mut cut) = (way.times(sign * full), 0);

        // The angular momentum and the squared speed at the centre are the same all along an orbit,
        // and tell whether it stays two steps away. There the plain pull keeps the energy too.
        let across = (wide::mul_unit(velocity.y.raw(), way.x)
            - wide::mul_unit(velocity.x.raw(), way.y))
        .abs();
        let spare = across / 2 - strength as i32 - full;
        if distance >= 1 << 30
            || spare >= 0
                && wide::mul(distance, spare as u32) as i64
                    >= velocity.dot_wide(velocity.plus(pull))
        {
            return pull;
        }
        // Four steps out, the first term of the gradient's series is enough.
        if distance / 4 > velocity.max_abs().raw() as u32 + strength {
            let turn = Share::from_ratio(across as u32, distance);
            return way
                .times(sign * (full - turn.of_trunc(turn.of_trunc(strength as i32 / 2))).max(0));
        }
        let length = |Vec2 { x, y }: Vec2| Length::of(x.raw(), y.raw()).raw;
        let (before, ahead) = (length(offset.plus(velocity)), offset.plus(-velocity));
        for _ in 0..ROUNDS {
            // On a straight way in or out, the distances before and after leave no excess.
            let both = before + length(ahead.plus(-pull));
            let excess = both.wrapping_sub(2 * distance) as i32 + sign * (full - cut) + cut;
            let share = Share::from_ratio(excess.max(0) as u32, both + strength);
            let next = share.of_trunc(strength as i32).min(full);
            if next == cut {
                break;
            }
            // The next round would change it by this change times `strength / both`, at the most.
            let settled = wide::mul(next.abs_diff(cut), strength) <= u64::from(both);
            (pull, cut) = (way.times(sign * (full - next)), next);
            if settled {
                break;
            }
        }
        pull
    }
}

/// A force that falls in a straight line from its centre to its radius, at one place.
pub(super) struct Reach {
    /// From the centre, in raw units.
    distance: u32,
    /// Towards the centre.
    pub(super) way: Way,
    /// What is left of the strength's size, in raw units.
    pub(super) size: i32,
}

impl Reach {
    /// `offset` leads to the centre. `None` from the radius on. On the centre, its way is zero.
    #[inline]
    pub(super) fn of(offset: Vec2, strength: Scalar, radius: Scalar) -> Option<Self> {
        if offset.max_abs() >= radius {
            return None;
        }
        let length @ Length { raw: distance, .. } = Length::of(offset.x.raw(), offset.y.raw());
        if distance >= radius.raw() as u32 {
            return None;
        }
        let fallen = Share::from_ratio(distance, radius.raw() as u32);
        let way = Way { x: length.unit(offset.x.raw()), y: length.unit(offset.y.raw()) };
        Some(Self { distance, way, size: fallen.complement().of_trunc(strength.raw().abs()) })
    }
}

/// A direction at length 1, in raw units.
pub(super) struct Way {
    x: i32,
    y: i32,
}

impl Way {
    /// At a length in raw units.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(super) fn times(&self, length: i32) -> Vec2 {
        Vec2::in_range(wide::mul_unit(length, self.x), wide::mul_unit(length, self.y))
    }
}
