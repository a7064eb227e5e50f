//! Builds the view from the frames in the buffer.

use crate::client::frame::storage::{FrameStorage, SlicesRef, fill};
use crate::client::frame::{Frame, FrameBody, Slices, Slot};
use crate::client::interpolate::{self, Time};

impl<'a> SlicesRef<'a> {
    /// The slots whose bodies may be shown, with their indices.
    pub(super) fn playable(&self) -> impl Iterator<Item = (usize, &'a Slot)> + Clone + use<'a> {
        self.occupied().filter(|(_, slot)| !slot.hidden)
    }

    /// Of the frames that are `wanted`, the first from `number` on, or else the last before it.
    pub(super) fn nearest(&self, number: u32, wanted: impl Fn(&Slot) -> bool) -> Option<Frame<'a>> {
        let distance = |other: u32| (other < number, other.abs_diff(number));
        let slots = self.playable().filter(|(_, slot)| wanted(slot));
        self.frame(slots.min_by_key(|(_, slot)| distance(slot.header.number))?.0)
    }
}

/// Moves each of the first `count` bodies of `view`, as shown at `then`, towards the next frame
/// that has news of it. This is for frames that omit bodies, where no two frames tell the whole
/// story. Returns the new count.
pub(super) fn follow(
    ring: &SlicesRef<'_>,
    target: u32,
    (then, now): (Time, Time),
    view: &mut [FrameBody],
    count: usize,
) -> usize {
    let source = |id| ring.nearest(target, |slot| !slot.header.omitted.contains(id));
    let mut len = 0;
    for index in 0..count {
        let Some(&old) = view.get(index) else { break };
        let moved = source(old.id).map_or(Some(old), |frame| {
            let fraction = now.fraction(then, Time::from_ms(frame.header.time_ms));
            Some(interpolate::body(&old, frame.body(old.id)?, fraction, None))
        });
        if let Some((place, body)) = view.get_mut(len).zip(moved) {
            *place = body;
            len += 1;
        }
    }
    // From the newest frame back, so that the order of the slots decides nothing.
    let mut before = ring.nearest(u32::MAX, |_| true);
    while let Some(frame) = before {
        let number = frame.header.number;
        for body in frame.bodies.iter().filter(|body| !frame.header.omitted.contains(body.id)) {
            let shown = view.get(..len).unwrap_or(&[]);
            if let Err(at) = shown.binary_search_by_key(&body.id, |shown| shown.id)
                && source(body.id).is_some_and(|source| source.header.number == number)
                && let Some(rest) = view.get_mut(at..=len)
            {
                rest.iter_mut().fold(*body, |body, place| core::mem::replace(place, body));
                len += 1;
            }
        }
        before = ring.nearest(number, |slot| slot.header.number < number);
    }
    len
}

/// Copies to `view` the events of frames up to `target` that were not yet shown, oldest first,
/// and counts them. Those that do not fit wait for the next view. `last` is the serial number of
/// the last numbered event shown, or 0.
pub(super) fn take_events(
    ring: &mut Slices<'_>,
    target: u32,
    last: &mut u32,
    view: &mut Slices<'_>,
) -> u32 {
    let mut count = 0;
    for _ in 0..ring.slots.len() {
        let stored = ring.slices();
        let due = stored
            .occupied()
            .filter(|(_, s)| s.header.number <= target && s.events_shown < s.events);
        let Some((index, slot)) = due.min_by_key(|(_, slot)| slot.header.number) else { break };
        let events = stored.frame(index).unwrap_or_default().events.iter().copied();
        let room = view.events.get_mut(count as usize..).unwrap_or_default();
        let first = slot.header.first_event;
        let repeats = if first == 0 { 0 } else { last.saturating_sub(first - 1).min(slot.events) };
        let shown = slot.events_shown.max(repeats);
        let taken = fill(room, events.skip(shown as usize));
        if first != 0 && taken != 0 {
            *last = first.saturating_add(shown + taken - 1);
        }
        if let Some(slot) = ring.slots.get_mut(index) {
            slot.events_shown = shown + taken;
        }
        count += taken;
    }
    count
}
