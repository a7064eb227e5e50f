//! Sounds an event once, though a correction moves it to another tick.

use super::Marked;
use super::marks::alike;

/// Picks the events to sound: those that are [new](Marked::is_new), unless the same happened to
/// the same things within a few ticks, before or after, and was sounded.
///
/// So an event that a correction moves sounds once, and one that comes in every tick sounds now and
/// then. It remembers the last `N` that it let through; past that, an event may sound again. Keep it
/// beside the [`Rollback`](super::Rollback), since in the game it would go back too.
///
/// ```
/// use bitfall::rollback::{Debounce, Marked};
///
/// let mut sounds = Debounce::<32>::new(6);
/// let on_event = |marked: Marked| {
///     if sounds.admit(&marked) {
///         println!("play {:?}", marked.event);
///     }
/// };
/// ```
#[derive(Clone, Debug)]
pub struct Debounce<const N: usize> {
    ticks: u32,
    sounded: [Option<Marked>; N],
    /// The index of the oldest.
    next: usize,
}

impl<const N: usize> Debounce<N> {
    /// One that takes events up to `ticks` apart for the same.
    pub const fn new(ticks: u32) -> Self {
        Self { ticks, sounded: [None; N], next: 0 }
    }

    /// Whether to sound the event. If so, it is remembered.
    pub fn admit(&mut self, marked: &Marked) -> bool {
        let echoes = |old: &Marked| {
            let apart = marked.tick.wrapping_sub(old.tick).cast_signed().unsigned_abs();
            apart <= self.ticks && alike(&old.event, &marked.event)
        };
        let admitted = marked.is_new() && !self.sounded.iter().flatten().any(echoes);
        if admitted && let Some(oldest) = self.sounded.get_mut(self.next) {
            *oldest = Some(*marked);
            self.next = if self.next + 1 < N { self.next + 1 } else { 0 };
        }
        admitted
    }
}
