//! The last failure of any call, for the JavaScript module: many calls have no handle to keep it in.
//!
//! Only WebAssembly with no threads keeps it. Elsewhere the library has no global state.

use crate::status::{BF_ERROR_NULL, Fault, bf_status};

const KEPT: bool = cfg!(all(target_arch = "wasm32", not(target_feature = "atomics")));

static mut LATEST: Fault = Fault::Plain(BF_ERROR_NULL);

/// Notes a failure, and gives its code.
pub(crate) fn note(fault: Fault) -> bf_status {
    if KEPT {
        // SAFETY: there is one thread, and no reference to the static is ever made.
        unsafe { LATEST = fault };
    }
    fault.status()
}

/// The last failure, where it is kept.
pub(crate) fn fault() -> Option<Fault> {
    // SAFETY: as in `note`.
    if KEPT { Some(unsafe { LATEST }) } else { None }
}
