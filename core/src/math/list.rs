//! Keeping short lists in order. The library's ways of doing so link code that panics.

use heapless::{LenType, Vec};

/// Moves the last item to `at`, and those from there on up by one.
#[inline]
pub(crate) fn sink_last<T: Copy>(items: &mut [T], at: usize) {
    let Some(mut held) = items.last().copied() else { return };
    items.iter_mut().skip(at).for_each(|item| core::mem::swap(item, &mut held));
}

/// Moves the item at `at` to the end, and those after it down by one.
#[inline]
pub(crate) fn lift_to_end<T: Copy>(items: &mut [T], at: usize) {
    let Some(mut held) = items.get(at).copied() else { return };
    items.iter_mut().skip(at).rev().for_each(|item| core::mem::swap(item, &mut held));
}

/// Returns whether there was room.
#[inline]
pub(crate) fn insert<T: Copy, const N: usize, L: LenType>(
    list: &mut Vec<T, N, L>,
    at: usize,
    item: T,
) -> bool {
    list.push(item).map(|()| sink_last(list, at)).is_ok()
}

#[inline]
pub(crate) fn remove<T: Copy, const N: usize, L: LenType>(list: &mut Vec<T, N, L>, at: usize) {
    lift_to_end(list, at);
    list.pop();
}

/// As a slice's own, with no code that panics.
#[inline]
pub(crate) fn swap<T>(items: &mut [T], a: usize, b: usize) {
    if let Ok([a, b]) = items.get_disjoint_mut([a, b]) {
        core::mem::swap(a, b);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_do_as_the_library_does() {
        for at in 0..4 {
            let mut ours = Vec::<u8, 4>::from_array([1, 2, 3]);
            let mut theirs = ours.clone();
            for item in [8, 9] {
                assert_eq!(insert(&mut ours, at, item), theirs.insert(at, item).is_ok());
                assert_eq!(ours, theirs);
            }
            remove(&mut ours, 3 - at);
            theirs.remove(3 - at);
            assert_eq!(ours, theirs);
        }
    }
}
