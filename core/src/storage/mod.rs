//! The owners of a world's arrays, and the parts that they are made of.

mod fixed;

pub use fixed::StaticStorage;

pub use crate::dynamics::body::slot::BodyScratch;
pub use crate::dynamics::body::slot::BodySlot;
pub use crate::dynamics::force::MaterialSlot;
pub use crate::dynamics::particle::source::EmitterSlot;
use crate::dynamics::particle::store::WORDS;
pub use crate::geometry::segment::SegmentSlot;
use crate::persist::state::SOLID;

pub use crate::world::memory::{Header, Memory, MemoryRef, SurfaceSlot};
use crate::world::solids::SOLIDS;

/// The 32-bit words that one particle takes.
pub const PARTICLE_WORDS: usize = WORDS;

#[doc(hidden)]
impl<'a> Memory<'a> {
    /// With room for bodies (one of both kinds of slot for each), their sprites, and segments. Only a
    /// program that calls this links their code.
    #[must_use]
    pub fn with_solids(
        self,
        bodies: &'a mut [BodySlot],
        body_scratch: &'a mut [BodyScratch],
        sprites: &'a mut [u8],
        segments: &'a mut [SegmentSlot],
    ) -> Self {
        let (solids, codecs) = (Some(&SOLIDS), Some(&SOLID as _));
        Self { bodies, body_scratch, sprites, segments, solids, codecs, ..self }
    }
}

#[doc(hidden)]
impl<'a> MemoryRef<'a> {
    /// As [`Memory::with_solids`].
    #[must_use]
    pub fn with_solids(
        self,
        bodies: &'a [BodySlot],
        sprites: &'a [u8],
        segments: &'a [SegmentSlot],
    ) -> Self {
        Self { bodies, sprites, segments, codecs: Some(&SOLID), ..self }
    }
}
