//! Storage with which the vector path also runs near terrain.

use bitfall::Storage;
use bitfall::storage::{Memory, MemoryRef, SurfaceSlot};

/// Another storage, and scratch: a cell for each pixel of a 64 x 64 world, and coarser for larger.
pub struct WithScratch<'a, S> {
    storage: &'a mut S,
    clearance: [u8; 5000],
    surfaces: [SurfaceSlot; 8192],
}

impl<'a, S> WithScratch<'a, S> {
    /// `storage` must not have held a world yet.
    pub fn new(storage: &'a mut S) -> Self {
        Self { storage, clearance: [0; _], surfaces: core::array::from_fn(|_| Default::default()) }
    }
}

impl<S: Storage> Storage for WithScratch<'_, S> {
    fn lend(&mut self) -> Memory<'_> {
        let mut memory = self.storage.lend();
        memory.add_scratch(&mut self.clearance, &mut self.surfaces);
        memory
    }

    fn lend_ref(&self) -> MemoryRef<'_> {
        self.storage.lend_ref()
    }
}
