//! Who owns a world's arrays, and how they are lent.
//!
//! Most programs use [`StaticStorage`](crate::StaticStorage), or `HeapStorage` of the `bitfall-std` crate. The rest of
//! this module is for writing another owner.

use heapless::Vec;

use super::Limits;
use super::history::History;
use super::solids::{SOLIDS, Solids};
pub use crate::body::grid::BodyScratch;
pub use crate::body::slot::BodySlot;
use crate::event::Event;
pub use crate::force::MaterialSlot;
use crate::force::{Force, MAX_FORCES};
pub use crate::geometry::segment::SegmentSlot;
use crate::math::Random;
pub use crate::particle::source::EmitterSlot;
use crate::particle::store::WORDS;
#[cfg(feature = "simd")]
pub use crate::terrain::surfaces::SurfaceSlot;
use crate::terrain::{Edges, PixelBox};

/// The 32-bit words that one particle takes.
pub const PARTICLE_WORDS: usize = WORDS;

/// An owner of all that a world is.
pub trait Storage {
    /// Lends its arrays: the same ones each time.
    fn lend(&mut self) -> Memory<'_>;
}

/// Where a world's terrain is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)] // So that `None` is all zero.
pub(crate) enum TerrainHome {
    None,
    /// In the storage.
    Writable,
    /// In the storage, but read-only.
    Locked,
    ReadOnly(&'static [u8]),
}

/// The part of a world that has a fixed size.
#[derive(Clone, Debug)]
pub struct Header {
    pub(crate) width: u16,
    pub(crate) height: u16,
    pub(crate) edges: Edges,
    pub(crate) terrain: TerrainHome,
    pub(crate) limits: Limits,
    pub(crate) tick: u32,
    pub(crate) random: Random,
    pub(crate) forces: Vec<Force, MAX_FORCES, u8>,
    pub(crate) particles: u32,
    pub(crate) materials: u32,
    /// Slots that hold a body or once did.
    pub(crate) bodies: u32,
    pub(crate) segments: u32,
    // What follows decides no result, and is not saved.
    /// No body slot below this one is free.
    pub(crate) first_free_body: u32,
    pub(crate) events: u32,
    /// Whether the scratch is behind, and the pixels in which it is.
    pub(crate) stale: (bool, PixelBox),
    pub(crate) history: History,
}

impl Header {
    /// A world of no size that holds nothing. It is all zero.
    pub const EMPTY: Self = Self {
        width: 0,
        height: 0,
        edges: Edges::Wall,
        terrain: TerrainHome::None,
        limits: Limits::NONE,
        tick: 0,
        random: Random::new(0),
        forces: Vec::new(),
        particles: 0,
        materials: 0,
        bodies: 0,
        segments: 0,
        first_free_body: 0,
        events: 0,
        stale: (false, PixelBox { left: 0, top: 0, right: 0, bottom: 0 }),
        history: History::EMPTY,
    };
}

/// The arrays that a [`Storage`] lends. Each starts out as zeros or as its type's `EMPTY`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Memory<'a> {
    pub(crate) header: &'a mut Header,
    /// [`PARTICLE_WORDS`] for each particle.
    pub particles: &'a mut [i32],
    /// One for each material.
    pub materials: &'a mut [MaterialSlot],
    /// One for each emitter.
    pub emitters: &'a mut [EmitterSlot],
    /// One for each event of a step.
    pub events: &'a mut [Event],
    /// [`Setup::terrain_bytes`](crate::Setup::terrain_bytes) or more.
    pub terrain: &'a mut [u8],
    /// [`Setup::clearance_bytes`](crate::Setup::clearance_bytes) or more. With fewer the world is
    /// slower, and gives the same results.
    pub clearance: &'a mut [u8],
    /// [`Setup::surface_slots`](crate::Setup::surface_slots) or more, and as optional.
    #[cfg(feature = "simd")]
    pub surfaces: &'a mut [SurfaceSlot],
    pub(crate) bodies: &'a mut [BodySlot],
    pub(crate) body_scratch: &'a mut [BodyScratch],
    pub(crate) sprites: &'a mut [u8],
    pub(crate) segments: &'a mut [SegmentSlot],
    pub(crate) solids: Option<&'static Solids>,
}

impl<'a> Memory<'a> {
    /// A header with no arrays. Fill in those that you have.
    pub fn new(header: &'a mut Header) -> Self {
        Self {
            header,
            particles: &mut [],
            materials: &mut [],
            emitters: &mut [],
            events: &mut [],
            terrain: &mut [],
            clearance: &mut [],
            #[cfg(feature = "simd")]
            surfaces: &mut [],
            bodies: &mut [],
            body_scratch: &mut [],
            sprites: &mut [],
            segments: &mut [],
            solids: None,
        }
    }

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
        Self { bodies, body_scratch, sprites, segments, solids: Some(&SOLIDS), ..self }
    }
}
