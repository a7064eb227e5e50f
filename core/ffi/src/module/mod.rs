//! What only the JavaScript module calls. It is no part of the C ABI, and may change at any time.

#[cfg(feature = "world")]
mod columns;
#[cfg(feature = "world")]
mod force;
#[cfg(feature = "world")]
pub(crate) mod journal;
#[cfg(feature = "online")]
mod viewer;
