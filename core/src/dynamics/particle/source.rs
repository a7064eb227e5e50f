//! Sprays, emitters and bursts: where new particles come from.

use super::space::{SolidRows, Space};
use crate::dynamics::contact::MaterialId;
use crate::dynamics::force::MAX_SPEED;
use crate::math::{Random, Scalar, Share, Vec2, wide};
use crate::terrain::PixelBox;

/// Particles at random free places of a rectangle, with random velocities.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Spray {
    /// The rectangle's top left corner.
    pub origin: Vec2,
    /// Its width and height. Zero is a line or a point.
    pub size: Vec2,
    /// The mean velocity.
    pub velocity: Vec2,
    /// Each component of a velocity is off the mean by up to this, uniformly.
    pub spread: Scalar,
    /// Of each particle.
    pub material: MaterialId,
    /// Of each particle.
    pub tag: u8,
}

impl Spray {
    /// Still particles from one point.
    pub const fn new(origin: Vec2, material: MaterialId) -> Self {
        let (size, velocity) = (Vec2::ZERO, Vec2::ZERO);
        Self { origin, size, velocity, spread: Scalar::ZERO, material, tag: 0 }
    }

    builders! {
        with_size(size: Vec2);
        with_velocity(velocity: Vec2);
        with_spread(spread: Scalar);
        with_tag(tag: u8);
    }

    /// A random free place, or `None` if the rectangle has none in the world.
    #[cfg_attr(feature = "simd", inline)]
    pub(crate) fn place(
        &self,
        space: &Space<'_>,
        solid: &mut SolidRows,
        random: &mut Random,
    ) -> Option<Vec2> {
        const TRIES: u32 = 32;
        let ground = &space.ground;
        let range = |origin: Scalar, size: Scalar, side: u16| {
            let last = origin.raw().saturating_add(size.raw().max(1) - 1);
            (origin.raw().max(0), last.min((i32::from(side) << 16) - 1))
        };
        let (left, right) = range(self.origin.x, self.size.x, ground.width);
        let (top, bottom) = range(self.origin.y, self.size.y, ground.height);
        if left > right || top > bottom {
            return None;
        }
        let mut point = Vec2::ZERO;
        for _ in 0..TRIES {
            let mut between =
                |low: i32, high: i32| low + random.below((high - low) as u32 + 1) as i32;
            point = Vec2::in_range(between(left, right), between(top, bottom));
            if space.is_open(point) {
                return Some(point);
            }
        }
        let area =
            PixelBox { left: left >> 16, top: top >> 16, right: right >> 16, bottom: bottom >> 16 };
        space.next_open(area, point, solid)
    }

    #[cfg_attr(feature = "simd", inline)]
    pub(crate) fn launch(&self, random: &mut Random) -> Vec2 {
        self.velocity + Vec2::new(random.spread(self.spread), random.spread(self.spread))
    }
}

/// Rates that are multiples of this many raw units are taken to be meant exactly.
const EXACT_RATE: u32 = 256;

/// A spray that goes on, tick after tick.
///
/// ```
/// use bitfall::{Emitter, MaterialId, Scalar, Spray, Vec2};
///
/// const JET: Spray = Spray::new(Vec2::from_int(16, 30), MaterialId(0))
///     .with_velocity(Vec2::from_int(0, -3))
///     .with_spread(Scalar::from_f64(0.5));
/// const FOUNTAIN: Emitter = Emitter::new(JET, Scalar::from_f64(1.5));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Emitter {
    /// Where particles start, and how.
    pub spray: Spray,
    /// Particles a tick. Fractions add up. A rate that is no multiple of 1/256, such as 0.2, counts
    /// as one raw unit more, so that its rounding never costs a particle.
    pub rate: Scalar,
    /// The ticks until it stops by itself, if it does.
    pub ticks: Option<u32>,
}

impl Emitter {
    /// An emitter that never stops by itself.
    pub const fn new(spray: Spray, rate: Scalar) -> Self {
        Self { spray, rate, ticks: None }
    }

    builders! { with_ticks(ticks: Option<u32>); }

    /// The most particles that it makes in so many ticks in a row.
    #[doc(hidden)]
    pub fn most_in(&self, ticks: u32) -> u64 {
        wide::mul(self.flow(), self.ticks.map_or(ticks, |own| own.min(ticks))).div_ceil(1 << 16)
    }

    /// What the rate counts as, in raw units.
    pub(crate) fn flow(&self) -> u32 {
        let raw = self.rate.raw().max(0) as u32;
        raw + u32::from(!raw.is_multiple_of(EXACT_RATE))
    }

    /// Sets the lowest rate that counts as `flow` or more.
    pub(crate) fn set_flow(&mut self, flow: u64) {
        let lower = flow % u64::from(EXACT_RATE) > 1;
        self.rate = Scalar::from_wide((flow - u64::from(lower)).min(i32::MAX as u64) as i64);
    }
}

/// Room for one emitter in a world's storage.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EmitterSlot {
    pub(crate) emitter: Emitter,
    pub(crate) running: bool,
    /// The fraction of a particle that is still owed, in raw units.
    pub(crate) owed: u16,
}

impl EmitterSlot {
    /// Unused, and all zero.
    pub(crate) const EMPTY: Self = Self {
        emitter: Emitter::new(Spray::new(Vec2::ZERO, MaterialId(0)), Scalar::ZERO),
        running: false,
        owed: 0,
    };

    /// Runs for a tick. Returns how many particles are due.
    pub(crate) fn tick(&mut self) -> u32 {
        if !self.running {
            return 0;
        }
        let due = self.emitter.flow() + u32::from(self.owed);
        self.owed = due as u16;
        self.emitter.ticks = self.emitter.ticks.map(|ticks| ticks.saturating_sub(1));
        self.running = self.emitter.ticks != Some(0);
        due >> 16
    }
}

/// A bang that pushes what is near, then throws sparks. An [`Explosion`](crate::Explosion) also carves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Burst {
    /// Where the sparks start.
    pub center: Vec2,
    /// How many sparks.
    pub count: u32,
    /// Their velocities are uniform in a disc of this radius.
    pub speed: Scalar,
    /// Of each spark. Unused when there are none.
    pub material: MaterialId,
    /// Of each spark.
    pub tag: u8,
    /// How far the push reaches.
    pub reach: Scalar,
    /// The speed that a mass of 1 gains at the centre. It falls in a straight line to nothing at
    /// the reach. A thing exactly on the centre goes up.
    pub push: Scalar,
}

impl Burst {
    /// A burst with no sparks and no push.
    pub const fn new(center: Vec2) -> Self {
        let (speed, reach, push) = (Scalar::ZERO, Scalar::ZERO, Scalar::ZERO);
        Self { center, count: 0, speed, material: MaterialId(0), tag: 0, reach, push }
    }

    /// With [`count`](Self::count), [`speed`](Self::speed) and [`material`](Self::material) set.
    #[must_use]
    pub const fn with_sparks(self, count: u32, speed: Scalar, material: MaterialId) -> Self {
        Self { count, speed, material, ..self }
    }

    /// With [`reach`](Self::reach) and [`push`](Self::push) set.
    #[must_use]
    pub const fn with_push(self, reach: Scalar, push: Scalar) -> Self {
        Self { reach, push, ..self }
    }

    builders! { with_tag(tag: u8); }

    /// The change of velocity of a mass at `position`.
    #[inline]
    pub(crate) fn kick(&self, position: Vec2, mass: Scalar) -> Vec2 {
        let offset = position - self.center;
        if offset.max_abs() >= self.reach {
            return Vec2::ZERO;
        }
        let fallen = Share::from_ratio(offset.length().raw() as u32, self.reach.raw() as u32);
        let away = if offset == Vec2::ZERO { Vec2::from_int(0, -1) } else { offset };
        away.with_length((self.push * fallen.complement() / mass).clamp_size(MAX_SPEED))
    }

    pub(crate) fn launch(&self, random: &mut Random) -> Vec2 {
        // Four tries in five land in the disc, so the bound is never met in practice.
        const TRIES: u32 = 32;
        let speed = self.speed.abs().min(MAX_SPEED);
        let rim = wide::mul(speed.raw() as u32, speed.raw() as u32) as i64;
        (0..TRIES)
            .map(|_| Vec2::new(random.spread(speed), random.spread(speed)))
            .find(|velocity| velocity.dot_wide(*velocity) <= rim)
            .unwrap_or(Vec2::ZERO)
    }
}
