//! Who owns a world's arrays, and how they are lent.
//!
//! Most programs use [`StaticStorage`], or `HeapStorage` of the `bitfall-std` crate. The rest of
//! this module is for writing another owner.

use heapless::Vec;

use super::Limits;
use crate::event::Event;
pub use crate::force::MaterialSlot;
use crate::force::{Force, MAX_FORCES};
use crate::math::Random;
pub use crate::particle::source::EmitterSlot;
use crate::particle::store::WORDS;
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
    /// In the storage, but restored from a world in which it was read-only.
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
    // What follows decides no result, and is not saved.
    pub(crate) events: u32,
    /// Whether the clearance map is behind, and the pixels in which it is.
    pub(crate) stale: (bool, PixelBox),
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
        events: 0,
        stale: (false, PixelBox { left: 0, top: 0, right: 0, bottom: 0 }),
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
        }
    }
}

/// Storage in fixed arrays. It is all zero when new, so a `static` one takes no flash.
///
/// `TERRAIN_BYTES` is [`Mask::byte_len`](crate::Mask::byte_len) for a writable terrain. The other
/// parameters are the most that its world's [`Limits`] may ask for.
#[derive(Clone, Debug)]
pub struct StaticStorage<
    const PARTICLES: usize,
    const TERRAIN_BYTES: usize = 0,
    const MATERIALS: usize = 4,
    const EMITTERS: usize = 2,
    const EVENTS: usize = 16,
> {
    header: Header,
    particles: [[i32; PARTICLES]; WORDS],
    materials: [MaterialSlot; MATERIALS],
    emitters: [EmitterSlot; EMITTERS],
    events: [Event; EVENTS],
    terrain: [u8; TERRAIN_BYTES],
}

impl<const P: usize, const T: usize, const M: usize, const E: usize, const V: usize>
    StaticStorage<P, T, M, E, V>
{
    /// Storage that holds an empty world.
    pub const fn new() -> Self {
        Self {
            header: Header::EMPTY,
            particles: [[0; P]; WORDS],
            materials: [MaterialSlot::EMPTY; M],
            emitters: [EmitterSlot::EMPTY; E],
            events: [Event::EMPTY; V],
            terrain: [0; T],
        }
    }
}

impl<const P: usize, const T: usize, const M: usize, const E: usize, const V: usize> Default
    for StaticStorage<P, T, M, E, V>
{
    fn default() -> Self {
        Self::new()
    }
}

impl<const P: usize, const T: usize, const M: usize, const E: usize, const V: usize> Storage
    for StaticStorage<P, T, M, E, V>
{
    #[inline]
    fn lend(&mut self) -> Memory<'_> {
        Memory {
            particles: self.particles.as_flattened_mut(),
            materials: &mut self.materials,
            emitters: &mut self.emitters,
            events: &mut self.events,
            terrain: &mut self.terrain,
            ..Memory::new(&mut self.header)
        }
    }
}

const _: () = assert!(
    size_of::<StaticStorage<1024>>() - size_of::<StaticStorage<0>>() <= 20 * 1024,
    "a particle takes at most 20 bytes"
);
