//! Files, heap storage, threads and pictures for the [`bitfall`] kernel.
//!
//! [`HeapStorage`], [`HeapFrames`] and a simulated [`link`] are always here. The rest are features,
//! which are all on by default:
//!
//! | Feature | Adds |
//! |---|---|
//! | `scene` | `scene`, which reads a scene file into a world and a script of commands. |
//! | `import` | All formats of [`import`]: `import-png`, `import-pcx`, `import-tiled`, `import-ldtk` and `import-svg`. |
//! | `picture` | `picture`, which draws a world as PNG or GIF. |
//! | `threads` | `Threads`, which shares the work of a step between threads. |
//! | `command` | The `bitfall` program. |

#![warn(missing_debug_implementations, unnameable_types, clippy::return_self_not_must_use)]

mod frames;
mod heap;
pub mod import;
pub mod link;
mod memory;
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
pub use heap::{HeapRollback, HeapStorage};
#[cfg(any(feature = "picture", feature = "scene"))]
pub use style::{Ramp, Style};
#[cfg(feature = "threads")]
pub use threads::Threads;
