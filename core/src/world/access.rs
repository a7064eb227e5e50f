//! How a [`World`](crate::World) holds the arrays of its storage: to change them, or only to read.
//!
//! A function that only reads can take either kind of world:
//!
//! ```
//! use bitfall::memory::Access;
//! use bitfall::{StaticStorage, World};
//!
//! fn is_calm(world: &World<'_, impl Access>) -> bool {
//!     world.particles().all(|particle| particle.resting)
//! }
//!
//! let mut storage = StaticStorage::<64>::new();
//! assert!(is_calm(&World::open(&mut storage)) && is_calm(&World::read(&storage)));
//! ```

pub use crate::world::memory::{Access, Memory, MemoryRef};
