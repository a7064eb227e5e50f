//! The arrays of a world, on the heap.

use std::fmt::Debug;

use bitfall::rollback::{Rollback, Slot};
use bitfall::state::{self, FormatError};
use bitfall::storage::{Allocated, Allocator, Memory, MemoryRef, SurfaceSlot};
use bitfall::{Error, Setup, Storage, World, WorldRef};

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
    arrays: Allocated<Heap>,
    clearance: Box<[u8]>,
    surfaces: Box<[SurfaceSlot]>,
}

#[derive(Debug)]
struct Heap;

impl Allocator for Heap {
    type Array<T: Debug + 'static> = Box<[T]>;

    fn array<T: Copy + Debug + 'static>(&mut self, len: usize, empty: T) -> Option<Box<[T]>> {
        Some(vec![empty; len].into())
    }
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
        Self {
            arrays: Allocated::new(&mut Heap, setup).expect("the heap hands out every array"),
            clearance: vec![0; setup.clearance_bytes()].into(),
            surfaces: vec![SurfaceSlot::default(); setup.surface_slots()].into(),
        }
    }
}

impl Storage for HeapStorage {
    fn lend(&mut self) -> Memory<'_> {
        let mut memory = self.arrays.lend();
        memory.add_scratch(&mut self.clearance, &mut self.surfaces);
        memory
    }

    fn lend_ref(&self) -> MemoryRef<'_> {
        self.arrays.lend_ref()
    }
}

/// A [`Rollback`] of the game `G`, whose ring is `vec![Slot::new(storage.clone()); slots]`.
pub type HeapRollback<G> = Rollback<G, HeapStorage, Vec<Slot<HeapStorage, G>>>;
