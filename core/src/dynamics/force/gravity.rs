//! A steady pull, with a terminal speed.

use super::{Driven, Law, MAX_SPEED, Site};
use crate::math::{Retime, Scalar, Vec2};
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

    /// The cap on the speed of a fall, in pixels a tick. It also slows what was thrown faster.
    /// [`MAX_SPEED`] puts it out of the way.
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

    /// `velocity` slowed to the terminal speed, if it falls faster.
    #[inline]
    fn capped(&self, velocity: Vec2) -> Option<Vec2> {
        if self.is_upright() {
            (velocity.y > self.terminal).then_some(Vec2::new(velocity.x, self.terminal))
        } else if velocity.x.raw().abs() + velocity.y.raw().abs() > self.terminal.raw() {
            self.capped_aslant(velocity)
        } else {
            None
        }
    }

    #[inline(never)]
    fn capped_aslant(&self, velocity: Vec2) -> Option<Vec2> {
        let excess = velocity.dot(self.direction) - self.terminal;
        (excess > Scalar::ZERO && self.terminal < MAX_SPEED)
            .then(|| velocity - self.direction * excess)
    }
}

impl Default for Gravity {
    fn default() -> Self {
        Self::DEFAULT
    }
}
