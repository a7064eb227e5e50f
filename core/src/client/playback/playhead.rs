//! The clock of playback: which instant to show, and between which frames.

use super::timing::Timing;
use super::{Settings, View, compose};
use crate::client::frame::storage::fill;
use crate::client::frame::{Arrival, FrameBody, FrameStorage, Header, Slices, Slot};
use crate::client::interpolate::{Blend, Curve, Time};
use crate::math::Share;

/// The view's clock runs at most one part in this many faster or slower than the display's.
const SLEW: i64 = 10;
/// A small error is corrected at a pace that would remove it in this long.
const SETTLE_MS: i64 = 256;
/// A view that is this much further behind than it should be jumps forward.
const JUMP_MS: i64 = 500;

/// All of playback but its settings and its frames.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Playhead {
    pub(super) timing: Timing,
    /// The display's time and the sender's at the last view.
    shown: Option<(u32, Time)>,
    /// Whether the wait that builds up the first delay is over.
    playing: bool,
    /// The number of the frame that the last view was heading for.
    target: u32,
    /// The serial number of the last numbered event handed out.
    last_event: u32,
}

impl Playhead {
    pub(super) const NEW: Self =
        Self { timing: Timing::NEW, shown: None, playing: false, target: 0, last_event: 0 };

    /// Learns from a frame that is now in `ring`, where `before` was the newest.
    pub(super) fn note(
        &mut self,
        settings: &Settings,
        ring: Slices<'_>,
        before: Option<Header>,
        header: &Header,
        arrival: Arrival,
        now_ms: u32,
    ) {
        let mut hide = |hidden: &dyn Fn(u32) -> bool| {
            ring.slots.iter_mut().for_each(|slot| slot.hidden |= hidden(slot.header.number));
        };
        // Turning aside to a frame that comes after the view has set out past it would be a snap.
        if arrival == Arrival::Late && header.number < self.target {
            hide(&|number| number == header.number);
        }
        if arrival != Arrival::Newest {
            return;
        }
        if let Some(before) = before {
            let span_ms = header.time_ms.wrapping_sub(before.time_ms);
            if (span_ms as i32) < 0 {
                hide(&|number| number != header.number);
                *self = Self { target: header.number, last_event: self.last_event, ..Self::NEW };
            } else {
                // Where bodies take turns, the wait is from this turn's last frame.
                let id = header.omitted.first.wrapping_add(header.omitted.span as u16);
                let stored = ring.slices();
                let last = stored.nearest(header.number, |slot| {
                    slot.header.number < header.number && !slot.header.omitted.contains(id)
                });
                let last =
                    last.or_else(|| stored.nearest(0, |_| true)).map_or(before, |f| f.header);
                let interval = span_ms.checked_div(header.number.wrapping_sub(before.number));
                self.timing.followed(interval.unwrap_or(0), now_ms.wrapping_sub(last.time_ms));
            }
        }
        self.timing.arrived(now_ms.wrapping_sub(header.time_ms));
        self.timing.choose(settings, ring.slots.len());
    }

    /// The sender's time to show at `now_ms`, given the span of the frames at hand.
    fn advance(&mut self, now_ms: u32, oldest: Time, newest: Time) -> Time {
        let goal = Time::from_ms(self.timing.goal_ms(now_ms));
        let Some((then_ms, then)) = self.shown else {
            return oldest.plus(goal.since(oldest).min(newest.since(oldest)).max(0));
        };
        let (error, ahead) = (goal.since(then), newest.since(then));
        let buffered_past_delay = ahead - i64::from(self.timing.delay_ms) * Time::MS;
        let elapsed_ms = i64::from((now_ms.wrapping_sub(then_ms) as i32).max(0));
        let elapsed = elapsed_ms * Time::MS;
        let step = if !self.playing {
            self.playing = error > 0 && ahead > 0;
            error
        } else if (error - elapsed).min(buffered_past_delay - elapsed) > JUMP_MS * Time::MS {
            error
        } else {
            let correction = (error - elapsed) * elapsed_ms.min(SETTLE_MS) / SETTLE_MS;
            elapsed + correction.min(elapsed / SLEW).max(-elapsed / SLEW)
        };
        then.plus(step.max(oldest.since(then)).min(ahead).max(0))
    }

    /// With `PAIR`, the view's bodies are left to be blended from what `from` is set to.
    pub(super) fn view<'a, const PAIR: bool>(
        &mut self,
        mut ring: Slices<'a>,
        mut view: Slices<'a>,
        curve: Curve,
        now_ms: u32,
        from: &mut Option<(&'a [FrameBody], Share)>,
    ) -> Option<View<'a>> {
        let time = |header: &Header| Time::from_ms(header.time_ms);
        let stored = ring.slices();
        let (oldest, newest) = (stored.nearest(0, |_| true)?, stored.newest_header()?);
        let now = self.advance(now_ms, time(&oldest.header), time(&newest));
        let then = self.shown.replace((now_ms, now)).map_or(now, |(_, then)| then);

        let reached = |slot: &Slot| time(&slot.header).since(now) < 0;
        let next = stored.nearest(0, |slot| slot.header.number >= self.target && !reached(slot));
        let newer = next.or_else(|| stored.find(newest.number))?;
        let target = newer.header.number;
        let older = stored.nearest(target, |slot| slot.header.number < target).unwrap_or(newer);
        self.target = target;

        let count = &mut view.slots.first_mut()?.bodies;
        let fraction = |at: Time| at.fraction(time(&older.header), time(&newer.header));
        let is_whole = older.header.omitted.is_empty() && newer.header.omitted.is_empty();
        let pair = (PAIR && is_whole).then(|| (older.header.number, fraction(now)));
        *count = if pair.is_some() {
            0
        } else if is_whole {
            fill(view.bodies, Blend::new(older, newer, fraction(now)).with_curve(curve).bodies())
        } else {
            if PAIR && *count == 0 {
                *count = fill(view.bodies, Blend::new(older, newer, fraction(then)).bodies());
            }
            compose::follow(&stored, target, (then, now), view.bodies, *count as usize) as u32
        };
        let bodies = *count as usize;
        debug_assert!(now.since(then) >= 0 && bodies <= view.bodies.len());
        let events =
            compose::take_events(&mut ring, target, &mut self.last_event, &mut view) as usize;

        let (ring, view) = (ring.into_ref(), view.into_ref());
        let mut bodies = view.bodies.get(..bodies)?;
        if let Some((older, fraction)) = pair {
            (bodies, *from) =
                (ring.find(target)?.bodies, Some((ring.find(older)?.bodies, fraction)));
        }
        Some(View {
            time_ms: now.ms(),
            bodies,
            particles: ring.find(target)?.particles,
            events: view.events.get(..events)?,
            stalled: time(&newest).since(now) <= 0,
            newest: ring.find(newest.number)?,
        })
    }
}
