//! A world's arrays, as its storage lends them.

use core::any::Any;

use heapless::Vec;

use super::Limits;
use super::history::History;
use super::solids::Solids;
use crate::dynamics::body::slot::BodyScratch;
use crate::dynamics::body::slot::BodySlot;
use crate::dynamics::event::Event;
use crate::dynamics::force::{Force, MAX_FORCES, MaterialSlot};
use crate::dynamics::particle::source::EmitterSlot;
use crate::geometry::segment::SegmentSlot;
use crate::math::Random;
#[cfg(feature = "simd")]
pub use crate::terrain::surfaces::SurfaceSlot;
use crate::terrain::{Edges, PixelBox};

/// An owner of all that a world is: [`StaticStorage`](crate::StaticStorage), `HeapStorage` of the
/// `bitfall-std` crate, or a `&mut` to one.
///
/// It is not for other types to implement, since the layout of a world may change in any release.
pub trait Storage {
    /// Lends its arrays: the same ones each time.
    #[doc(hidden)]
    fn lend(&mut self) -> Memory<'_>;

    /// Lends the same arrays, to be read.
    #[doc(hidden)]
    fn lend_ref(&self) -> MemoryRef<'_>;
}

impl<S: Storage + ?Sized> Storage for &mut S {
    fn lend(&mut self) -> Memory<'_> {
        S::lend(self)
    }

    fn lend_ref(&self) -> MemoryRef<'_> {
        S::lend_ref(self)
    }
}

/// Only the vector path keeps normals.
#[cfg(not(feature = "simd"))]
#[derive(Clone, Debug, Default)]
pub struct SurfaceSlot(());

/// The code that saves and restores solids, which only storage with room for them links. Its type
/// is that of a layer above.
type Codecs = Option<&'static (dyn Any + Send + Sync)>;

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

/// The arrays of a [`Storage`], lent to be changed.
#[derive(Debug)]
pub struct Memory<'a> {
    pub(crate) header: &'a mut Header,
    /// `PARTICLE_WORDS` for each particle.
    #[doc(hidden)]
    pub particles: &'a mut [i32],
    /// One for each material.
    #[doc(hidden)]
    pub materials: &'a mut [MaterialSlot],
    /// One for each emitter.
    #[doc(hidden)]
    pub emitters: &'a mut [EmitterSlot],
    /// One for each event of a step.
    #[doc(hidden)]
    pub events: &'a mut [Event],
    /// [`Setup::terrain_bytes`](crate::Setup::terrain_bytes) or more.
    #[doc(hidden)]
    pub terrain: &'a mut [u8],
    #[cfg(feature = "simd")]
    pub(crate) clearance: &'a mut [u8],
    #[cfg(feature = "simd")]
    pub(crate) surfaces: &'a mut [SurfaceSlot],
    pub(crate) bodies: &'a mut [BodySlot],
    pub(crate) body_scratch: &'a mut [BodyScratch],
    pub(crate) sprites: &'a mut [u8],
    pub(crate) segments: &'a mut [SegmentSlot],
    pub(crate) solids: Option<&'static Solids>,
    pub(crate) codecs: Codecs,
}

#[doc(hidden)]
impl<'a> Memory<'a> {
    /// A header with no arrays. Fill in those that you have, as zeros or their type's `EMPTY`.
    pub fn new(header: &'a mut Header) -> Self {
        Self {
            header,
            particles: &mut [],
            materials: &mut [],
            emitters: &mut [],
            events: &mut [],
            terrain: &mut [],
            #[cfg(feature = "simd")]
            clearance: &mut [],
            #[cfg(feature = "simd")]
            surfaces: &mut [],
            bodies: &mut [],
            body_scratch: &mut [],
            sprites: &mut [],
            segments: &mut [],
            solids: None,
            codecs: None,
        }
    }
}

#[doc(hidden)]
impl<'a> Memory<'a> {
    /// Adds the vector path's scratch: [`Setup::clearance_bytes`](crate::Setup::clearance_bytes) and
    /// [`Setup::surface_slots`](crate::Setup::surface_slots). With less the world is slower, and
    /// gives the same results.
    #[cfg_attr(not(feature = "simd"), allow(unused_variables, reason = "there is no vector path"))]
    pub fn add_scratch(&mut self, clearance: &'a mut [u8], surfaces: &'a mut [SurfaceSlot]) {
        #[cfg(feature = "simd")]
        {
            (self.clearance, self.surfaces) = (clearance, surfaces);
        }
    }
}

/// The arrays of a [`Storage`], lent to be read.
#[derive(Clone, Copy, Debug)]
pub struct MemoryRef<'a> {
    pub(crate) header: &'a Header,
    pub(crate) particles: &'a [i32],
    pub(crate) materials: &'a [MaterialSlot],
    pub(crate) emitters: &'a [EmitterSlot],
    pub(crate) events: &'a [Event],
    pub(crate) terrain: &'a [u8],
    pub(crate) bodies: &'a [BodySlot],
    pub(crate) sprites: &'a [u8],
    pub(crate) segments: &'a [SegmentSlot],
    pub(crate) codecs: Codecs,
}

#[doc(hidden)]
impl<'a> MemoryRef<'a> {
    /// The arrays that [`Memory`] has of these names, and no solids.
    #[inline(always)]
    pub fn new(
        header: &'a Header,
        particles: &'a [i32],
        materials: &'a [MaterialSlot],
        emitters: &'a [EmitterSlot],
        events: &'a [Event],
        terrain: &'a [u8],
    ) -> Self {
        let (bodies, sprites, segments, codecs) = (&[], &[], &[], None);
        Self {
            header,
            particles,
            materials,
            emitters,
            events,
            terrain,
            bodies,
            sprites,
            segments,
            codecs,
        }
    }
}

/// [`Memory`] or [`MemoryRef`]: a world over either can be read. It is sealed.
pub trait Access: Sealed {}

#[expect(unnameable_types, reason = "that is the seal")]
pub trait Sealed {
    /// The arrays, to be read.
    fn shared(&self) -> MemoryRef<'_>;
}

impl Access for Memory<'_> {}

impl Sealed for Memory<'_> {
    #[inline(always)]
    fn shared(&self) -> MemoryRef<'_> {
        let Self { header, particles, materials, emitters, events, terrain, .. } = self;
        let Self { bodies, sprites, segments, codecs, .. } = self;
        let basic = MemoryRef::new(header, particles, materials, emitters, events, terrain);
        MemoryRef { bodies, sprites, segments, codecs: *codecs, ..basic }
    }
}

impl Access for MemoryRef<'_> {}

impl Sealed for MemoryRef<'_> {
    #[inline(always)]
    fn shared(&self) -> MemoryRef<'_> {
        *self
    }
}
