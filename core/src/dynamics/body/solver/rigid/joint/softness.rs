//! How a joint gives way.

use super::super::contact::Pass;
use super::super::mover::{FINE_BITS, SHARE_BITS, SUBSTEP_BITS, scaled};
use crate::dynamics::body::joint::Spring;
use crate::math::{QUARTER_TURN, wide};

/// A joint's error closes no faster than this, 32 px a tick.
pub(super) const CLOSING_SPEED: i64 = 32 << (16 + FINE_BITS);

/// How a constraint gives way (Catto, "Soft Constraints", 2011).
#[derive(Clone, Copy, Debug)]
pub(super) struct Softness {
    /// The share of its error that it closes in a tick, with 24 fraction bits.
    rate: i32,
    /// The share of its impulse that it keeps.
    kept: i32,
}

impl Softness {
    /// It is near the stiffest that does not feed the swings of a weight on a long chain.
    pub(super) const STIFF: Self = Self { rate: 1 << 24, kept: 61 << (SHARE_BITS - 6) };
    /// Unused storage, which is all zero.
    pub(super) const EMPTY: Self = Self { rate: 0, kept: 0 };
    const NONE: Self = Self { rate: 0, kept: 1 << SHARE_BITS };

    pub(super) fn of(Spring { period, damping }: Spring) -> Self {
        // The radians of its swing in a substep, with 24 fraction bits, and at most 2.
        let swing = wide::div_trunc(QUARTER_TURN << (12 - SUBSTEP_BITS), period.raw().into())
            .clamp(1, 2 << 24);
        let sum = (i64::from(damping.raw().min(64 << 16)) << 9) + swing;
        let stiffness = (swing * sum) >> (48 - SHARE_BITS);
        let kept = (1 << SHARE_BITS)
            - wide::div_round(1 << (2 * SHARE_BITS), (1 << SHARE_BITS) + stiffness);
        Self { rate: wide::div_trunc(swing << (24 + SUBSTEP_BITS), sum) as i32, kept: kept as i32 }
    }

    /// With no leak.
    pub(super) fn tight(self) -> Self {
        Self { kept: Self::NONE.kept, ..self }
    }

    /// What it is in a pass.
    #[inline(always)]
    pub(super) fn during(self, pass: Pass) -> Self {
        if pass == Pass::Push { self } else { Self::NONE }
    }

    #[inline(always)]
    pub(super) fn bias(self, error: i64) -> i64 {
        scaled(error, self.rate, 24)
    }

    #[inline(always)]
    pub(super) fn keep(self, impulse: i64) -> i64 {
        scaled(impulse.clamp(-1 << 32, 1 << 32), self.kept, SHARE_BITS)
    }

    /// The new impulse of a row whose `value` must stay within a range. `stop` gives the impulse that
    /// would cancel its speed and so much more.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(super) fn confine(
        self,
        [above, below]: [i64; 2],
        is_spring: bool,
        stop: impl Fn(i64) -> i64,
    ) -> i64 {
        let bias = |error: i64| {
            if is_spring {
                self.bias(error)
            } else {
                self.bias(error).clamp(-CLOSING_SPEED, CLOSING_SPEED)
            }
        };
        if above + below == 0 {
            return self.keep(stop(bias(above)));
        }
        // `room` is how far it is within a limit, which pushes along `sign`.
        let limit = |room: i64, sign: i64| match room {
            ..=0 => self.keep(sign * stop(sign * bias(room))).max(0),
            _ if is_spring => 0,
            _ => (sign * stop(sign * (room << SUBSTEP_BITS))).max(0),
        };
        limit(above, 1) - limit(below, -1)
    }
}
