//! A steady pull, with a terminal speed.

#[cfg(feature = "simd")]
use fearless_simd::prelude::*;

#[cfg(feature = "simd")]
use super::block::Groups;
use super::{Driven, Law, MAX_SPEED, Site};
#[cfg(feature = "simd")]
use crate::math::lanes::{GROUPS, Lanes, Sizes, mul_unit_size};
use crate::math::{Retime, Scalar, Vec2, wide};
use crate::value::wire::wire;

/// The same acceleration for every mass, and a cap on the speed in its direction.
///
/// ```
/// use bitfall::{Gravity, Vec2};
///
/// let mut gravity = Gravity::DEFAULT;
/// gravity.set_acceleration(Vec2::from_f64(0.1, 0.2)); // the device was tilted
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Gravity {
    acceleration: Vec2,
    terminal: Scalar,
    /// The acceleration at length 1.
    direction: Vec2,
}

wire! { checked Gravity { acceleration: Vec2, terminal: Scalar } = Gravity::new(acceleration, terminal); }

impl Law for Gravity {
    #[inline]
    fn apply(&self, _: Site<'_>, driven: &mut Driven) {
        match self.capped(driven.velocity.plus(self.acceleration)) {
            Some(capped) => driven.velocity = capped,
            None => driven.accelerate(self.acceleration),
        }
    }

    #[cfg(feature = "simd")]
    #[inline(always)]
    fn apply_to_block<S: Simd>(&self, groups: &mut Groups<S>, _: u32) -> u64 {
        let [a, b, c, d] = &*groups;
        let mut velocities = [a.velocity, b.velocity, c.velocity, d.velocity];
        match self.is_upright() {
            true => self.fall(&mut velocities),
            false => self.fall_aslant(&mut velocities),
        }
        for (group, velocity) in groups.iter_mut().zip(velocities) {
            group.velocity = velocity;
        }
        0
    }

    fn retimed(self, retime: &Retime) -> Self {
        let (Vec2 { x, y }, cap) = (self.acceleration, self.terminal);
        let cap = if cap == MAX_SPEED { cap } else { retime.speed(cap) };
        Self::new(Vec2::new(retime.acceleration(x), retime.acceleration(y)), cap)
    }
}

impl Gravity {
    /// 0.25 a tick downwards, with a terminal speed of 4.
    pub const DEFAULT: Self = Self::new(Vec2::from_raw(0, 1 << 14), Scalar::from_int(4));

    /// Both are clamped to [`MAX_SPEED`], and a negative `terminal` reads as 0.
    pub const fn new(acceleration: Vec2, terminal: Scalar) -> Self {
        let acceleration = acceleration.clamp_axes(MAX_SPEED);
        let terminal =
            if terminal.raw() < 0 { Scalar::ZERO } else { terminal.clamp_size(MAX_SPEED) };
        Self { acceleration, terminal, direction: acceleration.with_length(Scalar::ONE) }
    }

    /// The change of velocity in each tick.
    pub const fn acceleration(&self) -> Vec2 {
        self.acceleration
    }

    /// The cap on the speed of a fall, in pixels a tick. [`MAX_SPEED`] puts it out of the way.
    ///
    /// It also slows what was thrown faster, by up to 4,096 times the square of the acceleration in a
    /// tick. That is at once under default gravity, and fades to nothing as a tilt passes through zero.
    pub const fn terminal(&self) -> Scalar {
        self.terminal
    }

    /// Sets [`acceleration`](Self::acceleration).
    pub const fn set_acceleration(&mut self, acceleration: Vec2) {
        *self = Self::new(acceleration, self.terminal);
    }

    /// Sets [`terminal`](Self::terminal).
    pub const fn set_terminal(&mut self, terminal: Scalar) {
        *self = Self::new(self.acceleration, terminal);
    }

    /// Whether it pulls straight down, so that the cap is a bound on y alone.
    #[inline]
    pub(crate) const fn is_upright(&self) -> bool {
        self.acceleration.x.raw() == 0 && self.acceleration.y.raw() > 0
    }

    /// The most that the cap takes in a tick, in raw units. It is at least what the pull gave.
    #[inline]
    pub(crate) const fn brake(&self) -> i32 {
        let strength = self.acceleration.x.raw().abs() + self.acceleration.y.raw().abs();
        let bounded = if strength < 1 << 15 { strength } else { 1 << 15 };
        strength + ((bounded * bounded) >> 4)
    }

    /// `velocity` slowed towards the terminal speed, if it falls faster.
    #[inline]
    fn capped(&self, velocity: Vec2) -> Option<Vec2> {
        if !cfg!(small_cpu) && self.is_upright() {
            (velocity.y > self.terminal).then(|| self.braked_upright(velocity))
        } else if velocity.x.raw().abs() + velocity.y.raw().abs() > self.terminal.raw() {
            self.braked(velocity)
        } else {
            None
        }
    }

    #[inline]
    fn braked_upright(&self, Vec2 { x, y }: Vec2) -> Vec2 {
        Vec2::new(x, Scalar::in_range(y.raw() - self.brake()).max(self.terminal))
    }

    /// As [`capped`](Self::capped), with no short cut.
    #[inline]
    pub(crate) fn braked(&self, velocity: Vec2) -> Option<Vec2> {
        let excess = self.excess(velocity);
        (excess > 0).then(|| self.slowed(velocity, excess))
    }

    /// The speed of a fall in units of 2^-27, if no axis is faster than 8. It is at most 2^17 short.
    #[cfg(any(small_cpu, test))]
    #[inline]
    pub(crate) fn rough_fall(&self, Vec2 { x, y }: Vec2) -> i32 {
        (x.raw() >> 5) * self.direction.x.raw() + (y.raw() >> 5) * self.direction.y.raw()
    }

    /// The most that [`rough_fall`](Self::rough_fall) can be for a fall that is sure to meet no cap.
    #[cfg(any(small_cpu, test))]
    pub(crate) fn rough_terminal(&self) -> i32 {
        (self.terminal.raw().min(12 << 16) << 11) - (1 << 17)
    }

    /// By how many raw units a fall is faster than the cap.
    #[cfg_attr(small_cpu, inline(never))]
    fn excess(&self, Vec2 { x, y }: Vec2) -> i32 {
        if self.terminal == MAX_SPEED && !self.is_upright() {
            return 0;
        }
        // The dot product in 32 bits: the forces keep each axis below 2^28.
        let (x, y, way) = (x.raw(), y.raw(), self.direction);
        let fine = (x & 0x3fff) * way.x.raw() + (y & 0x3fff) * way.y.raw();
        let fall = ((x >> 14) * way.x.raw() + (y >> 14) * way.y.raw() + (fine >> 14)) >> 2;
        fall - self.terminal.raw()
    }

    #[inline(never)]
    fn slowed(&self, Vec2 { x, y }: Vec2, excess: i32) -> Vec2 {
        let (Vec2 { x: pull_x, y: pull_y }, way) = (self.acceleration, self.direction);
        // In a steady fall it is no more than the pull gave, and one multiply is enough.
        if excess >> 15 == 0 && excess <= pull_x.raw().abs() + pull_y.raw().abs() {
            let less = |speed: Scalar, way: Scalar| speed.raw() - excess * way.raw() / (1 << 16);
            return Vec2::in_range(less(x, way.x), less(y, way.y));
        }
        self.slowed_hard(Vec2 { x, y }, excess)
    }

    #[cfg_attr(small_cpu, inline(never))]
    fn slowed_hard(&self, Vec2 { x, y }: Vec2, excess: i32) -> Vec2 {
        let (excess, way) = (excess.min(self.brake()), self.direction);
        let less = |speed: Scalar, way: Scalar| speed.raw() - wide::mul_unit(excess, way.raw());
        Vec2::in_range(less(x, way.x), less(y, way.y))
    }

    /// How far it has strayed once it becomes `new`, having strayed by `drift`. `None` if that is more
    /// than 1/16 of its strength on an axis, or if the cap changes.
    #[inline]
    pub(crate) fn strayed(&self, new: &Self, drift: Vec2) -> Option<Vec2> {
        let drift = drift + new.acceleration.plus(-self.acceleration);
        let slack = new.acceleration.max_abs().raw() >> 4;
        (drift.max_abs().raw() <= slack && new.terminal == self.terminal).then_some(drift)
    }
}

#[cfg(feature = "simd")]
impl Gravity {
    /// Gives a block's velocities a tick of it, if it [is upright](Self::is_upright).
    #[inline(always)]
    pub(crate) fn fall<S: Simd>(&self, velocities: &mut [[Lanes<S>; 2]; GROUPS]) {
        let pull = self.acceleration.y.raw();
        for [_, vy] in velocities {
            *vy = (*vy + pull).min(self.terminal.raw()).max(*vy + (pull - self.brake()));
        }
    }

    /// The same, if it is not. All groups take each step together, so that the processor works on several at once.
    #[inline(always)]
    pub(crate) fn fall_aslant<S: Simd>(&self, velocities: &mut [[Lanes<S>; 2]; GROUPS]) {
        #[inline(always)]
        fn less<S: Simd>(speed: Lanes<S>, excess: Sizes<S>, way: i32) -> Lanes<S> {
            let part: Lanes<S> =
                mul_unit_size(excess, Sizes::splat(speed.simd, way.unsigned_abs())).bitcast();
            speed - ((part ^ (way >> 31)) - (way >> 31))
        }
        let (way_x, way_y) = (self.direction.x.raw(), self.direction.y.raw());
        let brake = if self.terminal == MAX_SPEED { 0 } else { self.brake() };
        let mut any = Lanes::splat(velocities[0][0].simd, 0);
        let mut excesses = [any; GROUPS];
        for ([x, y], excess) in velocities.iter_mut().zip(&mut excesses) {
            (*x, *y) = (*x + self.acceleration.x.raw(), *y + self.acceleration.y.raw());
            let fine = (*x & 0x3fff) * way_x + (*y & 0x3fff) * way_y;
            let fall = ((*x >> 14) * way_x + (*y >> 14) * way_y + (fine >> 14)) >> 2;
            *excess = (fall - self.terminal.raw()).min(brake).max(0);
            any |= *excess;
        }
        if any.simd_lt(1 << 15).all_true() {
            // The product fits, and the addend makes the shift truncate.
            let [to_x, to_y] = [(way_x >> 31) & 0xffff, (way_y >> 31) & 0xffff];
            for ([x, y], &excess) in velocities.iter_mut().zip(&excesses) {
                (*x, *y) =
                    (*x - ((excess * way_x + to_x) >> 16), *y - ((excess * way_y + to_y) >> 16));
            }
            return;
        }
        for ([x, y], excess) in velocities.iter_mut().zip(&excesses) {
            (*x, *y) = (less(*x, excess.bitcast(), way_x), less(*y, excess.bitcast(), way_y));
        }
    }
}

impl Default for Gravity {
    fn default() -> Self {
        Self::DEFAULT
    }
}
