//! Measures a link, and says how far behind it to play.
//!
//! An *offset* is the display's clock less the sender's. It wraps, so offsets are compared by
//! their difference from the latest.

use super::Settings;

/// The latest `N` values.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Recent<const N: usize> {
    values: [u32; N],
    len: usize,
}

impl<const N: usize> Recent<N> {
    const EMPTY: Self = Self { values: [0; N], len: 0 };

    fn push(&mut self, value: u32) {
        self.values.iter_mut().fold(value, |newer, place| core::mem::replace(place, newer));
        self.len = (self.len + 1).min(N);
    }

    /// Each value less `origin`.
    fn from(&self, origin: u32) -> impl Iterator<Item = i32> + Clone {
        self.values.iter().take(self.len).map(move |value| value.wrapping_sub(origin) as i32)
    }

    fn lower_median(&self) -> Option<i32> {
        let values = self.from(0);
        values.clone().filter(|&v| 2 * values.clone().filter(|&w| w <= v).count() >= self.len).min()
    }

    /// The second largest, so that one outage is not taken for the state of the link.
    fn second_largest(&self, origin: u32) -> i32 {
        let rank = |(first, second): (i32, i32), v: i32| (first.max(v), second.max(first.min(v)));
        self.from(origin).fold((0, 0), rank).1
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Timing {
    /// The offset at which each frame came.
    transits: Recent<16>,
    /// The offset that would just have avoided a stall before each frame.
    needs: Recent<64>,
    /// Milliseconds from one frame to the next, at the sender.
    intervals: Recent<8>,
    /// The offset of the quickest recent frame.
    base: u32,
    pub(super) interval_ms: u32,
    /// How far behind the quickest frames to play.
    pub(super) delay_ms: u32,
}

impl Timing {
    pub(super) const NEW: Self = Self {
        transits: Recent::EMPTY,
        needs: Recent::EMPTY,
        intervals: Recent::EMPTY,
        base: 0,
        interval_ms: 0,
        delay_ms: 0,
    };

    /// Notes a frame that came at this offset.
    pub(super) fn arrived(&mut self, transit: u32) {
        self.transits.push(transit);
        self.base = transit.wrapping_add_signed(self.transits.from(transit).min().unwrap_or(0));
    }

    /// Notes how a frame followed the one before it.
    pub(super) fn followed(&mut self, interval_ms: u32, need: u32) {
        self.intervals.push(interval_ms);
        self.needs.push(need);
        self.interval_ms = self.intervals.lower_median().unwrap_or(0) as u32;
    }

    /// Chooses the delay, for a buffer of `frames` frames.
    pub(super) fn choose(&mut self, settings: &Settings, frames: usize) {
        let interval = self.interval_ms;
        let wanted = (self.needs.second_largest(self.base) as u32).saturating_add(interval / 2);
        let least = interval.saturating_mul(2).max(settings.min_delay_ms);
        // Frames must not be pushed out of the buffer before they are shown.
        let held = interval.saturating_mul(frames.saturating_sub(2).clamp(1, 1 << 16) as u32);
        self.delay_ms = wanted.min(settings.max_delay_ms).max(least).min(held).min(1 << 30);
    }

    /// The sender's time that should be on show at `now_ms`.
    pub(super) fn goal_ms(&self, now_ms: u32) -> u32 {
        now_ms.wrapping_sub(self.base).wrapping_sub(self.delay_ms)
    }
}
