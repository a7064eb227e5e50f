//! Files, heap storage, threads and pictures for the [`bitfall`] kernel.

mod heap;
pub mod import;
#[cfg(feature = "threads")]
mod threads;

pub use heap::HeapStorage;
#[cfg(feature = "threads")]
pub use threads::Threads;
