//! From a host's frame times to whole ticks.

use core::time::Duration;

use crate::math::Share;

const NANOS: u32 = 1_000_000_000;

/// Turns uneven frame times into whole ticks and a leftover fraction, with no drift.
///
/// ```
/// use bitfall::time::Accumulator;
/// use core::time::Duration;
///
/// let mut clock = Accumulator::new(60);
/// assert_eq!(clock.advance(Duration::from_millis(25)), 1);
/// assert_eq!(clock.fraction(), bitfall::Share::HALF);
/// assert_eq!(clock.advance(Duration::from_secs(600)), 15); // a long pause is not made up
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Accumulator {
    rate_hz: u16,
    max_ticks: u32,
    /// Of a tick, in billionths.
    leftover: u32,
}

impl Accumulator {
    /// For this many ticks a second. One frame makes up at most a quarter of a second, rounded up
    /// to a tick.
    pub const fn new(rate_hz: u16) -> Self {
        Self { rate_hz, max_ticks: rate_hz.div_ceil(4) as u32, leftover: 0 }
    }

    /// With another bound on the ticks of one frame. Time past the bound is dropped, so a host that
    /// is too slow runs in slow motion and never falls further and further behind.
    #[must_use]
    pub const fn with_max_ticks(mut self, max_ticks: u32) -> Self {
        self.max_ticks = max_ticks;
        self
    }

    /// Adds the time since the last frame. Returns how many ticks to step now.
    pub fn advance(&mut self, elapsed: Duration) -> u32 {
        let rate = u64::from(self.rate_hz);
        let billionths = u64::from(elapsed.subsec_nanos()) * rate + u64::from(self.leftover);
        self.leftover = (billionths % u64::from(NANOS)) as u32;
        let ticks =
            elapsed.as_secs().saturating_mul(rate).saturating_add(billionths / u64::from(NANOS));
        ticks.min(self.max_ticks.into()) as u32
    }

    /// How far real time is into the next tick, for drawing between two.
    pub const fn fraction(&self) -> Share {
        Share::from_ratio(self.leftover, NANOS)
    }
}
