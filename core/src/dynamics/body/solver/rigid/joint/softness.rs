//! How a joint gives way.

use super::super::mover::{FINE_BITS, SHARE_BITS, SUBSTEP_BITS, scaled};
use crate::dynamics::body::joint::Spring;
use crate::math::{QUARTER_TURN, wide};

/// A joint's error closes no faster than this, 32 px a tick.
pub(super) const CLOSING_SPEED: i64 = 32 << (16 + FINE_BITS);

const RATE_BITS: u32 = 28;

/// The share of its impulse that a stiff joint keeps in a substep.
pub(super) const KEPT: i32 = 61 << (SHARE_BITS - 6);

/// What a sweep over the joints is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in super::super) enum Pass {
    /// Velocities that also close errors, to move by.
    Push,
    /// Velocities without that, to keep.
    Relax,
}

/// How a constraint gives way (Catto, "Soft Constraints", 2011).
#[derive(Clone, Copy, Debug)]
pub(super) struct Softness {
    /// The speed that it adds in a substep for each unit of error. A stiff one's is before what leaks.
    rate: i32,
    /// The share of its impulse that it keeps.
    kept: i32,
}

impl Softness {
    /// It is near the stiffest that does not feed the swings of a weight on a long chain.
    pub(super) const STIFF: Self = Self { rate: 1 << RATE_BITS, kept: KEPT };
    /// Unused storage, which is all zero.
    pub(super) const EMPTY: Self = Self { rate: 0, kept: 0 };
    const NONE: Self = Self { rate: 0, kept: 1 << SHARE_BITS };

    pub(super) fn of(Spring { period, damping }: Spring) -> Self {
        // The radians of its swing in a substep, with 24 fraction bits, and at most 2.
        let swing = wide::div_trunc(QUARTER_TURN << (12 - SUBSTEP_BITS), period.raw().into())
            .clamp(1, 2 << 24);
        let square = (swing * swing) >> (48 - SHARE_BITS);
        // A backward step damps by the square. Only a spring that is nearly too fast needs all of that.
        let least = (square * (2 * swing).min(1 << 24)) >> 24;
        let damping = ((i64::from(damping.raw().min(64 << 16)) << 9) * swing) >> (48 - SHARE_BITS);
        let lost = wide::div_round(1 << (2 * SHARE_BITS), (1 << SHARE_BITS) + damping.max(least));
        let rate = (square * lost) >> (2 * SHARE_BITS - SUBSTEP_BITS - RATE_BITS);
        Self { rate: rate as i32, kept: ((1 << SHARE_BITS) - lost) as i32 }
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
        scaled(error.clamp(-1 << 32, 1 << 32), self.rate, RATE_BITS)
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
        let pull = |error: i64| match is_spring {
            true => self.keep(stop(0)) + stop(self.bias(error)) - stop(0),
            false => self.keep(stop(self.bias(error).clamp(-CLOSING_SPEED, CLOSING_SPEED))),
        };
        if above + below == 0 {
            return pull(above);
        }
        // `room` is how far it is within a limit, which pushes along `sign`.
        let limit = |room: i64, sign: i64| match room {
            ..=0 => (sign * pull(sign * room)).max(0),
            _ if is_spring => 0,
            _ => (sign * stop(sign * (room << SUBSTEP_BITS))).max(0),
        };
        limit(above, 1) - limit(below, -1)
    }
}
