//! The caller's pointers, checked as far as they can be.

use core::{ptr, slice};

use crate::status::{BF_ERROR_MISALIGNED, BF_ERROR_NULL, Fault, Result};

pub(crate) fn check<T>(pointer: *const T) -> Result {
    match (pointer.is_null(), pointer.is_aligned()) {
        (true, _) => Err(BF_ERROR_NULL.into()),
        (_, false) => Err(BF_ERROR_MISALIGNED.into()),
        _ => Ok(()),
    }
}

/// Whether two runs of bytes share any.
pub(crate) fn overlap(a: *const [u8], b: *const [u8]) -> bool {
    let starts_in =
        |a: *const [u8], b: *const [u8]| !a.is_empty() && a.addr().wrapping_sub(b.addr()) < b.len();
    starts_in(a, b) || starts_in(b, a)
}

/// The start of an array. That of an empty one may be null.
fn start<T>(pointer: *const T, len: usize) -> Result<*const T> {
    if len == 0 {
        return Ok(ptr::dangling());
    }
    check(pointer)?;
    let fits = len.checked_mul(size_of::<T>()).is_some_and(|bytes| bytes <= isize::MAX as usize);
    if fits { Ok(pointer) } else { Err(Fault::Range("a length")) }
}

/// A copy of what the caller points to.
pub(crate) unsafe fn read<T: Copy>(pointer: *const T) -> Result<T> {
    check(pointer)?;
    // SAFETY: it is aligned and not null, and the caller vouches for the rest.
    Ok(unsafe { pointer.read() })
}

/// What the caller points to, for as long as nothing is written. It spares a firmware the copy.
pub(crate) unsafe fn view<'a, T>(pointer: *const T) -> Result<&'a T> {
    check(pointer)?;
    // SAFETY: as in `read`.
    Ok(unsafe { &*pointer })
}

/// The caller's array.
pub(crate) unsafe fn items<'a, T>(pointer: *const T, len: usize) -> Result<&'a [T]> {
    // SAFETY: `start` checks all but that the items are there, which the caller vouches for.
    Ok(unsafe { slice::from_raw_parts(start(pointer, len)?, len) })
}

/// The caller's buffer. It is zeroed first, since C may not have written it.
pub(crate) unsafe fn buffer<'a>(pointer: *mut u8, len: usize) -> Result<&'a mut [u8]> {
    let pointer = start(pointer, len)?.cast_mut();
    // SAFETY: the caller vouches that the bytes are there, and that nothing else uses them.
    unsafe {
        pointer.write_bytes(0, len);
        Ok(slice::from_raw_parts_mut(pointer, len))
    }
}

/// The caller's bytes, to change.
pub(crate) unsafe fn bytes_mut<'a>(pointer: *mut u8, len: usize) -> Result<&'a mut [u8]> {
    // SAFETY: the caller vouches that the bytes are there and written, and that nothing else uses them.
    Ok(unsafe { slice::from_raw_parts_mut(start(pointer, len)?.cast_mut(), len) })
}

/// A place for results. It is checked before a call changes anything.
pub(crate) struct Out<T> {
    start: *mut T,
    len: usize,
}

impl<T> Out<T> {
    pub(crate) unsafe fn array(pointer: *mut T, len: usize) -> Result<Self> {
        Ok(Self { start: start(pointer, len)?.cast_mut(), len })
    }

    pub(crate) unsafe fn required(pointer: *mut T) -> Result<Self> {
        // SAFETY: the caller vouches for one item.
        unsafe { Self::array(pointer, 1) }
    }

    pub(crate) unsafe fn optional(pointer: *mut T) -> Result<Self> {
        // SAFETY: the caller vouches for one item, or gives null.
        unsafe { Self::array(pointer, usize::from(!pointer.is_null())) }
    }

    /// Writes as many items as fit, and counts them.
    pub(crate) fn fill(self, items: impl IntoIterator<Item = T>) -> usize {
        let mut count = 0;
        for item in items.into_iter().take(self.len) {
            // SAFETY: `count` is below `len`, for which the maker of `self` vouched.
            unsafe { self.start.add(count).write(item) };
            count += 1;
        }
        count
    }

    /// Writes the result with which a call succeeds.
    pub(crate) fn give(self, value: T) -> Result {
        self.fill([value]);
        Ok(())
    }
}
