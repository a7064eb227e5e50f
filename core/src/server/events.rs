//! Events that wait for a client's acknowledgement.

use crate::client::frame::{FrameError, FrameEvent, Section};

/// How many frames back an acknowledgement still tells which events arrived.
const FRAMES: usize = 32;

/// The book-keeping for a queue of events, which lie at the front of a list, oldest first.
#[derive(Clone, Debug)]
pub(super) struct EventQueue {
    /// The serial number of the oldest.
    first: u32,
    len: usize,
    /// How many have been in a frame.
    sent: usize,
    /// For recent frames: the number, and the serial number after the last event held.
    frames: [(u32, u32); FRAMES],
}

impl EventQueue {
    pub(super) const NONE: Self = Self { first: 1, len: 0, sent: 0, frames: [(0, 0); FRAMES] };

    pub(super) fn push(
        &mut self,
        queue: &mut [FrameEvent],
        event: FrameEvent,
    ) -> Result<(), FrameError> {
        Section::Events.check(self.len + 1, queue.len())?;
        queue.get_mut(self.len).into_iter().for_each(|place| *place = event);
        self.len += 1;
        Ok(())
    }

    /// Gives up on events that were sent and are over `life` ticks old. Returns the serial number
    /// of the first of the rest, or 0 if there are none, and those events.
    pub(super) fn pending<'a>(
        &mut self,
        queue: &'a mut [FrameEvent],
        tick: u32,
        life: u32,
    ) -> (u32, &'a [FrameEvent]) {
        let stale = queue.iter().take(self.sent).take_while(|e| tick.wrapping_sub(e.tick) > life);
        let count = stale.count();
        self.pop(queue, count);
        (if self.len == 0 { 0 } else { self.first }, queue.get(..self.len).unwrap_or_default())
    }

    /// Notes that frame `number` held the first `count`.
    pub(super) fn mark_sent(&mut self, count: usize, number: u32) {
        self.sent = self.sent.max(count);
        if let Some(frame) = self.frames.get_mut(number as usize % FRAMES) {
            *frame = (number, self.first.saturating_add(count as u32));
        }
    }

    pub(super) fn acknowledge(&mut self, queue: &mut [FrameEvent], number: u32) {
        if let Some(&(_, end)) = self.frames.iter().find(|frame| frame.0 == number) {
            self.pop(queue, (end.saturating_sub(self.first) as usize).min(self.sent));
        }
    }

    fn pop(&mut self, queue: &mut [FrameEvent], count: usize) {
        debug_assert!(count <= self.sent && self.sent <= self.len);
        (self.len, self.sent) = (self.len - count, self.sent - count);
        self.first = self.first.saturating_add(count as u32);
        for at in 0..if count == 0 { 0 } else { self.len } {
            if let Some((later, place)) = queue.get(at + count).copied().zip(queue.get_mut(at)) {
                *place = later;
            }
        }
    }
}
