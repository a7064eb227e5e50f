//! Moving and copying within lists. The library's ways of doing so link code that panics, or is large.

use heapless::{LenType, Vec};

/// Copies as many bytes as both have. A small processor is spared the 600 bytes of `memcpy`.
#[inline]
pub(crate) fn copy(to: &mut [u8], from: &[u8]) {
    for (to, &from) in to.iter_mut().zip(from) {
        *to = if cfg!(small_cpu) { core::hint::black_box(from) } else { from };
    }
}

/// Copies one item over another. A small processor is spared the 1,300 bytes of `memmove`.
#[inline]
pub(crate) fn copy_item<T: Copy>(items: &mut [T], from: usize, to: usize) {
    #[cfg_attr(small_cpu, inline(never))]
    fn assign<T: Copy>(to: &mut T, from: &T) {
        *to = *from;
    }
    if let Ok([from, to]) = items.get_disjoint_mut([from, to]) {
        assign(to, from);
    }
}

/// Sets all to zero. A small processor is spared the 200 bytes of `memset`.
#[inline]
pub(crate) fn clear(bytes: &mut [u8]) {
    if cfg!(small_cpu) { bytes.fill_with(|| core::hint::black_box(0)) } else { bytes.fill(0) }
}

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
