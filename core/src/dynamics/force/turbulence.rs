//! Eddies that come and go.

#[cfg(feature = "simd")]
use fearless_simd::prelude::*;

#[cfg(feature = "simd")]
use super::block::Groups;
use super::{Driven, Law, MAX_SPEED, Site};
#[cfg(feature = "simd")]
use crate::math::lanes::{self, Lanes, Sizes};
use crate::math::{Retime, Scalar, Share, Vec2, wide};
use crate::value::wire::wire;

/// Smooth, random eddies, the same for every mass. They are the curl of a noise (Bridson and others),
/// so they stir things and gather them nowhere. While a world lists any, nothing in it sleeps.
///
/// Its code comes with that of [effects](crate::Effect).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Turbulence {
    strength: Scalar,
    size: Scalar,
    period: u16,
    seed: u16,
    /// One over the size, and over the period.
    per_pixel: Share,
    per_tick: Share,
}

wire! {
    checked Turbulence { strength: Scalar, size: Scalar, period: u16, seed: u16 } =
        Turbulence::new(strength, size, period).with_seed(seed);
}

impl Law for Turbulence {
    const IS_EFFECT: bool = true;

    fn apply(&self, site: Site<'_>, driven: &mut Driven) {
        // A cell of the noise, and the share of the way across it in 2^-15.
        let place = |at: Scalar| {
            let at = self.per_pixel.of_trunc(at.raw());
            ((at >> 16) as u32, (at & 0xffff) >> 1)
        };
        let ((column, x), (row, y)) = (place(site.position.x), place(site.position.y));
        let (epoch, later) = self.time(site.field.tick);
        let [top_left, top_right, bottom_left, bottom_right] = [0, 1, 2, 3].map(|corner| {
            let height = |epoch| {
                self.noise(column.wrapping_add(corner & 1), row.wrapping_add(corner >> 1), epoch)
            };
            between(height(epoch), height(epoch.wrapping_add(1)), later)
        });
        // The slope of the easing, over its highest.
        let slope = |share: i32| (share * (ONE - share)) >> 13;
        let push =
            |rise: i32, share| wide::mul_unit(self.strength.raw(), rise * slope(share) / (ONE / 2));
        driven.accelerate(Vec2::in_range(
            push(between(bottom_left - top_left, bottom_right - top_right, eased(x)), y),
            push(between(top_left - top_right, bottom_left - bottom_right, eased(y)), x),
        ));
    }

    #[cfg(feature = "simd")]
    #[inline(always)]
    fn apply_to_block<S: Simd>(&self, groups: &mut Groups<S>, tick: u32) -> u64 {
        use each::{between, eased, noise, push};
        let (epoch, later) = self.time(tick);
        for group in groups {
            let [x, y] = group.position;
            let (per_pixel, later) =
                (Sizes::splat(x.simd, self.per_pixel.raw()), Lanes::splat(x.simd, later));
            let (x, y) = (lanes::scale(x, per_pixel), lanes::scale(y, per_pixel));
            let (now, next) = (self.salt(epoch), self.salt(epoch.wrapping_add(1)));
            let mut heights = [later; 4];
            for (corner, height) in (0..).zip(&mut heights) {
                let cell =
                    (((x >> 16) + (corner & 1)) ^ (((y >> 16) + (corner >> 1)) << 16)).bitcast();
                *height = between(noise(cell, now), noise(cell, next), later);
            }
            let [top_left, top_right, bottom_left, bottom_right] = heights;
            let (x, y) = ((x & 0xffff) >> 1, (y & 0xffff) >> 1);
            let down = between(bottom_left - top_left, bottom_right - top_right, eased(x));
            let back = between(top_left - top_right, bottom_left - bottom_right, eased(y));
            group.velocity[0] += push(self.strength, down, y);
            group.velocity[1] += push(self.strength, back, x);
        }
        0
    }

    fn retimed(self, retime: &Retime) -> Self {
        let period = u16::try_from(retime.ticks(self.period.into())).unwrap_or(u16::MAX);
        Self::new(retime.acceleration(self.strength), self.size, period).with_seed(self.seed)
    }
}

/// The unit of shares and heights.
const ONE: i32 = 1 << 15;

/// 3s² - 2s³.
fn eased(share: i32) -> i32 {
    (((share * share) >> 15) * (3 * ONE / 2 - share)) >> 14
}

fn between(from: i32, to: i32, share: i32) -> i32 {
    (from * (ONE - share) + to * share) / ONE
}

impl Turbulence {
    /// A strength of 0.25, in eddies of 16 px that last 60 ticks.
    pub const DEFAULT: Self = Self::new(Scalar::from_ratio(1, 4), Scalar::from_int(16), 60);

    /// A `size` or `period` below 1 reads as 1.
    pub const fn new(strength: Scalar, size: Scalar, period: u16) -> Self {
        let size = if size.raw() < Scalar::ONE.raw() { Scalar::ONE } else { size };
        let period = if period == 0 { 1 } else { period };
        Self {
            strength: strength.clamp_size(MAX_SPEED),
            size,
            period,
            seed: 0,
            per_pixel: Share::from_ratio(1 << 16, size.raw() as u32),
            per_tick: Share::from_ratio(1, period as u32),
        }
    }

    builders! { with_seed(seed: u16); }

    /// The most that a tick changes a velocity on an axis. The mean change is about a third of it.
    pub const fn strength(&self) -> Scalar {
        self.strength
    }

    /// Of an eddy, in pixels.
    pub const fn size(&self) -> Scalar {
        self.size
    }

    /// The ticks in which the eddies give way to new ones.
    pub const fn period(&self) -> u16 {
        self.period
    }

    /// Chooses the pattern. The world's own generator has no part in it.
    pub const fn seed(&self) -> u16 {
        self.seed
    }

    /// The epoch of a tick, and how far the next has taken over.
    fn time(&self, tick: u32) -> (u32, i32) {
        let time = wide::mul(tick, self.per_tick.raw());
        ((time >> 31) as u32, eased((time >> 16) as i32 & (ONE - 1)))
    }

    fn salt(&self, epoch: u32) -> u32 {
        stir(epoch.wrapping_add(u32::from(self.seed) << 16) ^ 0x5bd1_e995)
    }

    /// A height below [`ONE`].
    fn noise(&self, column: u32, row: u32, epoch: u32) -> i32 {
        (stir(stir(stir(self.salt(epoch) ^ column ^ row << 16))) >> 17) as i32
    }
}

const STIRRER: u32 = 0x9e37_79b1;

#[inline(always)]
fn stir(bits: u32) -> u32 {
    (bits ^ bits >> 15).wrapping_mul(STIRRER)
}

/// The same steps in vectors.
#[cfg(feature = "simd")]
mod each {
    use super::*;

    #[inline(always)]
    pub(super) fn noise<S: Simd>(cell: Sizes<S>, salt: u32) -> Lanes<S> {
        let mut bits = cell ^ salt;
        for _ in 0..3 {
            bits = (bits ^ (bits >> 15)) * STIRRER;
        }
        (bits >> 17).bitcast()
    }

    #[inline(always)]
    pub(super) fn eased<S: Simd>(share: Lanes<S>) -> Lanes<S> {
        (((share * share) >> 15) * (-share + 3 * ONE / 2)) >> 14
    }

    #[inline(always)]
    pub(super) fn between<S: Simd>(from: Lanes<S>, to: Lanes<S>, share: Lanes<S>) -> Lanes<S> {
        lanes::shrink((from << 15) + (to - from) * share, 15)
    }

    #[inline(always)]
    pub(super) fn push<S: Simd>(strength: Scalar, rise: Lanes<S>, share: Lanes<S>) -> Lanes<S> {
        let slope = (share * (-share + ONE)) >> 13;
        lanes::mul_unit(Lanes::splat(rise.simd, strength.raw()), lanes::shrink(rise * slope, 14))
    }
}

impl Default for Turbulence {
    fn default() -> Self {
        Self::DEFAULT
    }
}
