//! Tells a replayed tick's events from those that the game has already heard of.

use crate::Event;

/// What a game has been told of an event before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mark {
    /// Nothing: its tick is being played for the first time.
    Fresh,
    /// Nothing, but its tick is past: a correction brought it about.
    Late,
    /// It happened when its tick was last played too, perhaps at another point or speed.
    Repeat,
    /// It was reported, but after a correction it does not happen.
    Undone,
}

/// An event of a game that rolls back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Marked {
    /// The tick that its step led from.
    pub tick: u32,
    /// What happened.
    pub event: Event,
    /// Whether it is news.
    pub mark: Mark,
}

impl Marked {
    /// Whether it is [fresh](Mark::Fresh) or [late](Mark::Late). One that moves to another tick is
    /// new twice, so pass sounds through a [`Debounce`](super::Debounce).
    pub const fn is_new(&self) -> bool {
        matches!(self.mark, Mark::Fresh | Mark::Late)
    }
}

/// Whether the same happens to the same things, wherever and however hard.
pub(super) fn alike(a: &Event, b: &Event) -> bool {
    match (a, b) {
        (Event::Contact(a), Event::Contact(b)) => b.other_than(a.body) == Some(a.other),
        (Event::Hit(a), Event::Hit(b)) => {
            (a.surface, a.material, a.tag) == (b.surface, b.material, b.tag)
        }
        (Event::Death(a), Event::Death(b)) => {
            (a.cause, a.material, a.tag) == (b.cause, b.material, b.tag)
        }
        _ => a == b,
    }
}

/// Reports `new` in order, then those of `old` that none of them matched. It shuffles `old`.
pub(super) fn compare(mut old: &mut [Event], new: &[Event], report: &mut dyn FnMut(Event, Mark)) {
    for event in new {
        let found = old.iter().position(|old| alike(old, event));
        // The first event takes the place of the match, and the list gets shorter.
        if let Some(at) = found
            && let Some(first) = old.split_off_first_mut()
            && let Some(matched) = at.checked_sub(1).and_then(|at| old.get_mut(at))
        {
            *matched = *first;
        }
        report(*event, if found.is_some() { Mark::Repeat } else { Mark::Late });
    }
    old.iter().for_each(|event| report(*event, Mark::Undone));
}
