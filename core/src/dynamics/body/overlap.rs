//! The overlaps that a world has reported, and keeps so as to report each once.

use super::BodyId;
use crate::dynamics::event::{Event, EventQueue};

/// Room for one overlap in a world's storage. They lie in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Overlap {
    pub(crate) is_crush: bool,
    /// The sensor, or the body that is crushed.
    pub(crate) body: BodyId,
    pub(crate) other: BodyId,
}

impl Overlap {
    /// Unused, and all zero.
    pub(crate) const EMPTY: Self = {
        let body = BodyId { index: 0, generation: 0 };
        Self { is_crush: false, body, other: body }
    };

    /// A body is crushed once, by however many others.
    fn key(&self) -> (bool, BodyId, Option<BodyId>) {
        (self.is_crush, self.body, (!self.is_crush).then_some(self.other))
    }
}

/// A world's overlaps, during a step.
pub(crate) struct Overlaps<'a> {
    pub(crate) slots: &'a mut [Overlap],
    pub(crate) len: usize,
}

impl Overlaps<'_> {
    /// Keeps and reports one that is new. With no room, it counts as a dropped event.
    #[inline(never)]
    pub(super) fn note(&mut self, new: Overlap, events: &mut EventQueue<'_>) {
        let kept = self.slots.get(..self.len).unwrap_or_default();
        let Err(at) = kept.binary_search_by_key(&new.key(), Overlap::key) else { return };
        let Some(later) = self.slots.get_mut(at..=self.len) else {
            return events.dropped = events.dropped.saturating_add(1);
        };
        let mut carried = new;
        later.iter_mut().for_each(|slot| core::mem::swap(slot, &mut carried));
        self.len += 1;
        let Overlap { is_crush, body, other } = new;
        events.push(match is_crush {
            true => Event::Crushed { body, by: other },
            false => Event::Entered { sensor: body, body: other },
        });
    }
}
