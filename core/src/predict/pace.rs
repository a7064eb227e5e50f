//! The client's clock of ticks, which keeps its inputs just ahead of the server's need.

use crate::math::Share;

/// One tick, in the unit of a millisecond at 1 Hz.
const TICK: i32 = 1000;
/// The server should have this many inputs to spare at the worst, or one more.
const MARGIN: i8 = 2;
/// It slows down only for what was spare in each of this many ticks.
const WINDOW: u32 = 240;
/// It runs at most one part in this many faster or slower.
const SLEW: i32 = 8;

#[derive(Clone, Debug)]
pub(super) struct Pace {
    rate_hz: u16,
    last_ms: Option<u32>,
    /// How far the next tick has come, and how much is still to be gained or lost.
    part: i32,
    owed: i32,
    /// Reports of inputs before this one are from before the last change.
    since: u32,
    fewest: i8,
}

impl Pace {
    pub(super) const fn new(rate_hz: u16) -> Self {
        Self { rate_hz, last_ms: None, part: 0, owed: 0, since: 0, fewest: i8::MAX }
    }

    pub(super) fn due(&mut self, now_ms: u32) -> u32 {
        let Some(then_ms) = self.last_ms.replace(now_ms) else { return 1 };
        let elapsed =
            (now_ms.wrapping_sub(then_ms) as i32).clamp(0, 1000) * i32::from(self.rate_hz);
        let gained = self.owed.min(elapsed / SLEW).max(-elapsed / SLEW);
        let whole = self.part + elapsed + gained;
        (self.owed, self.part) = (self.owed - gained, whole % TICK);
        (whole / TICK) as u32
    }

    /// How far the present is between the last two ticks.
    pub(super) fn fraction(&self) -> Share {
        self.last_ms.map_or(Share::ONE, |_| Share::from_ratio(self.part as u32, TICK as u32))
    }

    /// Notes what the server had to spare up to input `applied`, when the newest is `newest`.
    pub(super) fn report(&mut self, spare: i8, applied: u32, newest: u32) {
        if applied < self.since {
            return;
        }
        self.fewest = self.fewest.min(spare);
        let ticks = match i32::from(MARGIN) - i32::from(self.fewest) {
            short @ 1.. => short.min(4),
            _ if applied - self.since < WINDOW => return,
            over => (over + 1).min(0),
        };
        let since = newest.saturating_add(ticks.unsigned_abs() * (SLEW as u32 + 1));
        (self.owed, self.since, self.fewest) = (ticks * TICK, since, i8::MAX);
    }
}
