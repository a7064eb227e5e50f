//! The arrays of a world, on the heap.

use bitfall::rollback::{Rollback, Slot};
use bitfall::state::{self, FormatError};
use bitfall::storage::{
    BodyScratch, BodySlot, EmitterSlot, Header, MaterialSlot, Memory, MemoryRef, PARTICLE_WORDS,
    SegmentSlot, SurfaceSlot,
};
use bitfall::{Error, Event, Setup, Storage, World, WorldRef};

/// Storage in boxed slices, sized for one set-up.
///
/// ```
/// use bitfall::{Limits, Setup};
/// use bitfall_std::HeapStorage;
///
/// let mut storage = HeapStorage::new(&Setup::new(640, 480, Limits::new().with_particles(1_000_000)))?;
/// storage.world().step()?;
/// assert_eq!(storage.world_ref().tick(), 1);
/// # Ok::<(), bitfall::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct HeapStorage {
    header: Header,
    particles: Box<[i32]>,
    materials: Box<[MaterialSlot]>,
    emitters: Box<[EmitterSlot]>,
    events: Box<[Event]>,
    terrain: Box<[u8]>,
    clearance: Box<[u8]>,
    surfaces: Box<[SurfaceSlot]>,
    bodies: Box<[BodySlot]>,
    body_scratch: Box<[BodyScratch]>,
    sprites: Box<[u8]>,
    segments: Box<[SegmentSlot]>,
}

impl HeapStorage {
    /// Storage that holds a new world of this set-up. A bad one is refused before any allocation.
    pub fn new(setup: &Setup<'_>) -> Result<Self, Error> {
        setup.check()?;
        let mut storage = Self::sized_for(setup);
        World::create(&mut storage, setup)?;
        Ok(storage)
    }

    /// Storage that holds a saved world. Bad bytes are refused before any allocation.
    pub fn restore(saved: &[u8]) -> Result<Self, FormatError> {
        let mut storage = Self::sized_for(&state::inspect(saved)?.setup);
        storage.world().restore(saved)?;
        Ok(storage)
    }

    /// The world that it holds.
    pub fn world(&mut self) -> World<'_> {
        World::open(self)
    }

    /// The world that it holds, only to be read.
    pub fn world_ref(&self) -> WorldRef<'_> {
        World::read(self)
    }

    fn sized_for(setup: &Setup<'_>) -> Self {
        let limits = setup.limits;
        Self {
            header: Header::EMPTY,
            particles: vec![0; limits.particles as usize * PARTICLE_WORDS].into(),
            materials: vec![MaterialSlot::EMPTY; limits.materials as usize].into(),
            emitters: vec![EmitterSlot::EMPTY; limits.emitters as usize].into(),
            events: vec![Event::EMPTY; limits.events as usize].into(),
            terrain: vec![0; setup.terrain_bytes()].into(),
            clearance: vec![0; setup.clearance_bytes()].into(),
            surfaces: vec![SurfaceSlot::default(); setup.surface_slots()].into(),
            bodies: vec![BodySlot::EMPTY; limits.bodies as usize].into(),
            body_scratch: vec![BodyScratch::default(); limits.bodies as usize].into(),
            sprites: vec![0; limits.sprite_bytes as usize].into(),
            segments: vec![SegmentSlot::EMPTY; limits.segments as usize].into(),
        }
    }
}

impl Storage for HeapStorage {
    fn lend(&mut self) -> Memory<'_> {
        let mut memory = Memory::new(&mut self.header);
        memory.particles = &mut self.particles;
        memory.materials = &mut self.materials;
        memory.emitters = &mut self.emitters;
        memory.events = &mut self.events;
        memory.terrain = &mut self.terrain;
        memory.add_scratch(&mut self.clearance, &mut self.surfaces);
        memory.with_solids(
            &mut self.bodies,
            &mut self.body_scratch,
            &mut self.sprites,
            &mut self.segments,
        )
    }

    fn lend_ref(&self) -> MemoryRef<'_> {
        let Self { header, particles, materials, emitters, events, terrain, .. } = self;
        MemoryRef::new(header, particles, materials, emitters, events, terrain).with_solids(
            &self.bodies,
            &self.sprites,
            &self.segments,
        )
    }
}

/// A [`Rollback`] of the game `G`, whose ring is `vec![Slot::new(storage.clone()); slots]`.
pub type HeapRollback<G> = Rollback<G, HeapStorage, Vec<Slot<HeapStorage, G>>>;
