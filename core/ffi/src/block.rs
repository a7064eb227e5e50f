//! Handles, and the caller's blocks that they live in.

use core::ffi::{c_char, c_void};
use core::fmt::{self, Write};
use core::ptr::NonNull;
use core::slice;

use crate::latest;
use crate::pointer::{self, Out};
use crate::status::{
    BF_ERROR_SHORT_BLOCK, BF_ERROR_STALE_HANDLE, BF_OK, Fault, Result, attempt, bf_status,
};

/// A block's address is a multiple of this.
pub const BF_BLOCK_ALIGN: usize = 8;

/// What a handle points to.
pub(crate) trait Resident {
    /// Differs from that of every other kind.
    const KIND: u8;
}

/// The start of every block.
#[repr(C, align(8))]
struct Label {
    /// The block's own address under a pattern, so that zeros and copies are stale.
    seal: usize,
    kind: u8,
    fault: Fault,
}

#[repr(C)]
struct Head<T> {
    label: Label,
    resident: T,
}

const _: () = assert!(align_of::<Label>() == BF_BLOCK_ALIGN);

/// The bytes at the start of a block that `T` takes, with padding for the arrays after it.
pub(crate) const fn head_bytes<T>() -> usize {
    size_of::<Head<T>>() + BF_BLOCK_ALIGN
}

fn seal(label: *const Label) -> usize {
    label.addr() ^ 0xb17f_a115
}

/// The part of a block that is not yet handed out.
pub(crate) struct Rest {
    start: *mut u8,
    len: usize,
}

impl Rest {
    /// How many of these surely fit.
    pub(crate) fn room_for<T>(&self) -> usize {
        self.len.saturating_sub(align_of::<T>() - 1) / size_of::<T>().max(1)
    }

    /// An array of `count` copies, if it fits. It lasts as long as the block, which its resident
    /// cannot outlive.
    pub(crate) fn take<T: Clone>(&mut self, count: usize, fill: T) -> Option<&'static mut [T]> {
        let first = self.carve(count, size_of::<T>(), align_of::<T>())?.as_ptr().cast::<T>();
        // SAFETY: the bytes lie in the block, are aligned, are handed out once, and are written
        // before the slice is made.
        unsafe {
            (0..count).for_each(|index| first.add(index).write(fill.clone()));
            Some(slice::from_raw_parts_mut(first, count))
        }
    }

    /// As [`take`](Self::take), with no code for each type. All zero must be a value of `T`.
    pub(crate) unsafe fn take_zeros<T>(&mut self, count: usize) -> Option<&'static mut [T]> {
        let first = self.carve_zeros(count, size_of::<T>(), align_of::<T>())?;
        // SAFETY: as in `take`.
        Some(unsafe { slice::from_raw_parts_mut(first.as_ptr().cast(), count) })
    }

    #[inline(never)]
    fn carve_zeros(&mut self, count: usize, size: usize, align: usize) -> Option<NonNull<u8>> {
        // SAFETY: the bytes lie in the block.
        self.carve(count, size, align)
            .inspect(|first| unsafe { first.write_bytes(0, count * size) })
    }

    /// The start of `count` items. `align` is a power of two.
    #[inline(never)]
    fn carve(&mut self, count: usize, size: usize, align: usize) -> Option<NonNull<u8>> {
        let padding = self.start.addr().wrapping_neg() & (align - 1);
        let bytes = count.saturating_mul(size).saturating_add(padding);
        self.len = self.len.checked_sub(bytes)?;
        // SAFETY: the bytes lie in the block.
        unsafe {
            let start = self.start;
            self.start = start.add(bytes);
            NonNull::new(start.add(padding))
        }
    }
}

/// Puts what `build` makes at the start of a block of at least `needed` bytes, and gives its
/// handle.
pub(crate) unsafe fn settle<T: Resident>(
    (block, size): (*mut c_void, usize),
    needed: u64,
    handle: *mut *mut T,
    build: impl FnOnce(&mut Rest) -> Result<T>,
) -> Result {
    // SAFETY: the caller gives the same promises.
    unsafe { settle_then((block, size), needed, handle, build, |_, _| Ok(())) }
}

/// The same, for what is too large for a chip's stack: `finish` works on it where it is.
#[inline]
pub(crate) unsafe fn settle_then<T: Resident>(
    (block, size): (*mut c_void, usize),
    needed: u64,
    handle: *mut *mut T,
    build: impl FnOnce(&mut Rest) -> Result<T>,
    finish: impl FnOnce(&mut T, &mut Rest) -> Result,
) -> Result {
    const { assert!(align_of::<Head<T>>() == BF_BLOCK_ALIGN) };
    let head = block.cast::<Head<T>>();
    pointer::check(head)?;
    let len = size.checked_sub(size_of::<Head<T>>()).filter(|_| size as u64 >= needed);
    let len = len.ok_or(BF_ERROR_SHORT_BLOCK)?;
    // SAFETY: the block is aligned and has room for the head, and the caller gives all of it.
    unsafe {
        let handle = Out::required(handle)?;
        // If it fails halfway, an older handle to the block must be stale.
        (&raw mut (*head).label.seal).write(0);
        let rest = &mut Rest { start: head.add(1).cast(), len };
        (&raw mut (*head).resident).write(build(rest)?);
        finish(&mut (*head).resident, rest)?;
        let label = Label { seal: seal(head.cast()), kind: T::KIND, fault: BF_OK.into() };
        (&raw mut (*head).label).write(label);
        handle.give(head.cast())
    }
}

unsafe fn label<'a>(handle: *mut c_void) -> Result<&'a mut Label> {
    let label = handle.cast::<Label>();
    pointer::check(label)?;
    // SAFETY: the caller vouches that the first word can be read. Only `settle` writes that seal,
    // and with it a whole label.
    unsafe {
        if label.cast::<usize>().read() == seal(label) {
            Ok(&mut *label)
        } else {
            Err(BF_ERROR_STALE_HANDLE.into())
        }
    }
}

/// What a handle names.
pub(crate) unsafe fn resident<'a, T: Resident>(handle: *mut T) -> Result<&'a mut T> {
    // SAFETY: a sealed label of this kind starts a `Head<T>`, which no other thread is using.
    unsafe {
        if label(handle.cast())?.kind != T::KIND {
            return Err(BF_ERROR_STALE_HANDLE.into());
        }
        Ok(&mut (*handle.cast::<Head<T>>()).resident)
    }
}

/// Runs a call on what a handle names, and keeps its fault for [`bf_last_error`].
pub(crate) unsafe fn with<T: Resident>(
    handle: *mut T,
    call: impl FnOnce(&mut T) -> Result,
) -> bf_status {
    // SAFETY: the caller vouches for the handle.
    unsafe { resident(handle).and_then(call).map_or_else(|f| keep(handle.cast(), f), |()| BF_OK) }
}

unsafe fn keep(handle: *mut c_void, fault: Fault) -> bf_status {
    // SAFETY: the caller vouches for the handle.
    if let Ok(label) = unsafe { label(handle) } {
        label.fault = fault;
    }
    latest::note(fault)
}

/// Makes a handle of any kind stale. Its block is yours again.
#[cfg(any(feature = "world", not(feature = "module")))] // The thin client never calls it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_close(handle: *mut c_void) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe { label(handle) }.map(|label| label.seal = 0))
}

/// Describes the last failure of a call whose first argument was `handle`. The text is cut to fit
/// `capacity`, and ends with a zero. It is written even if the handle is null or stale. In
/// WebAssembly with no threads, null stands for any call. An init that fails has made no handle, so
/// use `bf_status_text` for that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_last_error(
    handle: *mut c_void,
    text: *mut c_char,
    capacity: usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe {
        let buffer = pointer::buffer(text.cast(), capacity)?;
        let (_zero, room) = buffer.split_last_mut().ok_or(Fault::Range("capacity"))?;
        let own = label(handle).map_or_else(|fault| fault, |label| label.fault);
        let fault = latest::fault().filter(|_| handle.is_null()).unwrap_or(own);
        write!(Cursor(room.iter_mut()), "{fault}").or(Ok(()))
    })
}

/// Writes as much as fits. Messages are ASCII, so no character is split.
struct Cursor<'a>(slice::IterMut<'a, u8>);

impl Write for Cursor<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().zip(&mut self.0).for_each(|(byte, place)| *place = byte);
        Ok(())
    }
}
