//! Files, heap storage, threads and pictures for the [`bitfall`] kernel.

mod frames;
mod heap;
pub mod import;
pub mod link;
#[cfg(feature = "picture")]
pub mod picture;
mod printable;
#[cfg(feature = "scene")]
pub mod scene;
#[cfg(any(feature = "picture", feature = "scene"))]
mod style;
#[cfg(feature = "threads")]
mod threads;

pub use frames::HeapFrames;
pub use heap::HeapStorage;
#[cfg(any(feature = "picture", feature = "scene"))]
pub use style::{Ramp, Style};
#[cfg(feature = "threads")]
pub use threads::Threads;
