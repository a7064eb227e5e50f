//! What happened in a tick, as data.

use crate::contact::MaterialId;
use crate::math::{Normal, Scalar, Vec2};

/// Something that happened in the last step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u8)] // So that `EMPTY` is all zero.
pub enum Event {
    /// A particle struck a surface. Sliding and resting are not reported.
    Hit(Hit),
    /// A particle died.
    Death(Death),
}

impl Event {
    /// Fills unused storage, and is all zero.
    pub const EMPTY: Self = Self::Hit(Hit {
        point: Vec2::ZERO,
        normal: Normal::NONE,
        velocity: Vec2::ZERO,
        material: MaterialId(0),
        tag: 0,
    });
}

/// A particle's impact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// Where the particle was.
    pub point: Vec2,
    /// The surface there.
    pub normal: Normal,
    /// The particle's velocity against the surface's, before the bounce.
    pub velocity: Vec2,
    /// The particle's material.
    pub material: MaterialId,
    /// The particle's tag.
    pub tag: u8,
}

impl Hit {
    /// The speed into the surface, in pixels a tick.
    pub fn speed(&self) -> Scalar {
        -self.velocity.dot(self.normal.unit())
    }
}

/// A particle's end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Death {
    /// Where it last was.
    pub position: Vec2,
    /// Why it died.
    pub cause: Cause,
    /// Its material.
    pub material: MaterialId,
    /// Its tag.
    pub tag: u8,
}

/// Why a particle died.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// Its life and fade ran out.
    Faded,
    /// It left through an open edge.
    Left,
    /// It was inside a solid, with no way out in reach.
    Buried,
}

/// Collects the events of a step, or of one thread's part of it, in order.
#[derive(Debug)]
pub struct EventQueue<'a> {
    slots: &'a mut [Event],
    len: usize,
    /// Events that did not fit.
    pub(crate) dropped: u32,
    /// Particles marked dead, whether or not their events fitted.
    pub(crate) deaths: u32,
}

impl<'a> EventQueue<'a> {
    /// An empty queue over these slots.
    pub fn new(slots: &'a mut [Event]) -> Self {
        Self { slots, len: 0, dropped: 0, deaths: 0 }
    }

    /// How many more events fit.
    pub fn room(&self) -> usize {
        self.slots.len() - self.len
    }

    /// Adds all that `later` collected. It must have had at least as much [`room`](Self::room).
    pub fn append(&mut self, later: &EventQueue<'_>) {
        later.slots.iter().take(later.len).for_each(|&event| self.push(event));
        self.dropped = self.dropped.saturating_add(later.dropped);
        self.deaths += later.deaths;
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn push(&mut self, event: Event) {
        match self.slots.get_mut(self.len) {
            Some(slot) => (*slot, self.len) = (event, self.len + 1),
            None => self.dropped = self.dropped.saturating_add(1),
        }
    }
}
