//! Allocations that give an error, where the standard ones abort.

// Each feature uses its own part.
#![allow(dead_code)]

use std::fmt;

/// The bytes that the system refused. It prints as the end of a sentence: `needs ...`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shortage(pub(crate) usize);

impl fmt::Display for Shortage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (bytes, mib) = (self.0, self.0.div_ceil(1 << 20));
        write!(f, "needs {bytes} more bytes of memory ({mib} MiB), which the system refused")
    }
}

type Result<T> = std::result::Result<T, Shortage>;

/// Makes room for exactly `more` items.
pub(crate) fn reserve<T>(list: &mut Vec<T>, more: usize) -> Result<()> {
    list.try_reserve_exact(more).map_err(|_| Shortage(more.saturating_mul(size_of::<T>())))
}

/// Makes room for `more` items. A full list grows by half at least.
pub(crate) fn grow<T>(list: &mut Vec<T>, more: usize) -> Result<()> {
    if list.capacity() - list.len() < more {
        reserve(list, more.max(list.len() / 2).max(4))?;
    }
    Ok(())
}

pub(crate) fn push<T>(list: &mut Vec<T>, item: T) -> Result<()> {
    grow(list, 1)?;
    list.push(item);
    Ok(())
}

pub(crate) fn collect<T>(items: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    let (mut items, mut list) = (items.into_iter(), Vec::new());
    reserve(&mut list, items.size_hint().0)?;
    items.try_for_each(|item| push(&mut list, item))?;
    Ok(list)
}

pub(crate) fn try_collect<T, E: From<Shortage>>(
    items: impl IntoIterator<Item = std::result::Result<T, E>>,
) -> std::result::Result<Vec<T>, E> {
    let mut list = Vec::new();
    for item in items {
        push(&mut list, item?)?;
    }
    Ok(list)
}

pub(crate) fn filled<T: Clone>(item: T, count: usize) -> Result<Vec<T>> {
    let mut list = Vec::new();
    reserve(&mut list, count)?;
    list.resize(count, item);
    Ok(list)
}

/// Asks for `bytes` and gives them back untouched. It goes before work that takes at most that
/// many and cannot fail by itself: another crate's, or many small allocations.
pub(crate) fn probe(bytes: usize) -> Result<()> {
    let mut room = Vec::<u8>::new();
    reserve(&mut room, bytes)?;
    std::hint::black_box(&mut room);
    Ok(())
}
