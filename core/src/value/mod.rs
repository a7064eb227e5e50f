//! What values of every layer share: handles, and the way from fields to bytes.

pub(crate) mod handle;
pub(crate) mod kind;
#[cfg(feature = "serde")]
pub(crate) mod serde;
pub(crate) mod slice;
pub(crate) mod version;
pub(crate) mod wire;
