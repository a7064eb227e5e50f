//! Saved states: a world as bytes that are the same on every machine.
//!
//! Nothing here needs a heap, or puts a copy of a world on the stack. `docs/formats.md` specifies
//! the bytes.
//!
//! ```
//! use bitfall::{Limits, Setup, StaticStorage, World};
//!
//! let (mut here, mut there) = (StaticStorage::<8>::new(), StaticStorage::<99>::new());
//! let mut world = World::create(&mut here, &Setup::new(32, 32, Limits::new().with_particles(8)))?;
//! let mut buffer = [0; 256];
//! let saved = world.save(&mut buffer)?;
//!
//! let mut copy = World::open(&mut there);
//! copy.restore(saved)?;
//! assert_eq!(copy.digest(), world.digest());
//!
//! world.step()?;
//! assert_eq!(world.diff(&copy).unwrap().to_string(), "world, tick: 1 against 0");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod basic;
mod compare;
mod difference;
mod effects;
mod error;
mod hash;
mod head;
mod kinds;
mod pixels;
pub(crate) mod reader;
pub(crate) mod restore;
mod rotation;
pub(crate) mod save;
pub(crate) mod section;
pub(crate) mod sections;
mod solids;
mod source;
#[cfg(test)]
mod tests;
mod types;
mod walkers;
pub(crate) mod writer;

pub use compare::diff;
pub use difference::{Difference, Place};
pub use error::{FormatError, Kind};
pub use restore::{Summary, inspect};
pub use source::{SliceSource, Source};

pub use crate::value::version::VERSION;
pub use crate::value::wire::Value;

/// The bytes that pass through the stack at a time. It decides no result.
const BUFFER: usize = if cfg!(target_os = "none") { 64 } else { 2048 };
