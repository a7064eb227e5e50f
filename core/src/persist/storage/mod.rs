//! The owners of a world's arrays.

mod allocated;
mod code;
mod fixed;

pub use allocated::{Allocated, Allocator, slot_bytes};
pub use code::Code;
pub use fixed::StaticStorage;

pub use crate::world::memory::{Memory, MemoryRef, SurfaceSlot};

/// The 32-bit words that one particle takes.
pub const PARTICLE_WORDS: usize = crate::dynamics::particle::store::WORDS;
