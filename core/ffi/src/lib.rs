//! The C ABI of bitfall. It converts and checks arguments, and leaves all else to the core.
//!
//! `include/bitfall.h` is generated from these files, and `docs/c.md` is the manual.
//!
//! # Safety
//!
//! Every `unsafe` function here asks the same of its caller: the rules for pointers at the top of
//! the header. Structs hold only integers and pointers, so any bits in them are valid.

#![cfg_attr(any(target_os = "none", target_os = "unknown"), no_std)]
#![allow(unsafe_code, reason = "this is the C boundary")]
#![allow(non_camel_case_types, reason = "types have their C names")]
#![allow(clippy::missing_safety_doc, reason = "one contract, stated above")]
#![allow(clippy::wrong_self_convention, reason = "on a chip, a copy of a large struct takes flash")]
#![cfg_attr(
    not(all(feature = "client", feature = "server", feature = "world")),
    allow(dead_code, reason = "each half uses a part of the shared helpers")
)]
#![deny(clippy::indexing_slicing, clippy::unwrap_used, clippy::expect_used, clippy::panic)]

pub mod status;

pub mod number;

pub mod block;
/// cbindgen:ignore
#[cfg(small_cpu)]
mod copies;
mod latest;
mod pointer;

pub mod frame;

#[cfg(feature = "world")]
pub mod world;

#[cfg(feature = "client")]
pub mod client;

#[cfg(feature = "server")]
pub mod server;

#[cfg(feature = "online")]
pub mod online;

/// cbindgen:ignore
#[cfg(feature = "module")]
mod module;

/// The core never panics, but a library with no std must name a handler.
#[cfg(any(target_os = "none", target_os = "unknown"))]
#[panic_handler]
fn halt(_: &core::panic::PanicInfo<'_>) -> ! {
    #[cfg(target_arch = "wasm32")]
    core::arch::wasm32::unreachable();
    #[cfg(not(target_arch = "wasm32"))]
    loop {
        core::hint::spin_loop();
    }
}
