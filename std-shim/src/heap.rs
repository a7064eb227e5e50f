//! The arrays of a world, on the heap.

use std::fmt::Debug;

use bitfall::rollback::{Rollback, Slot};
use bitfall::state::{self, FormatError};
use bitfall::storage::{Allocated, Allocator, Memory, MemoryRef, SurfaceSlot, slot_bytes};
use bitfall::{Error, Limits, Setup, Storage, Store, World, WorldRef};

use crate::memory;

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
    need: Need,
    arrays: Allocated<Heap>,
    clearance: Box<[u8]>,
    surfaces: Box<[SurfaceSlot]>,
    batches: Box<[i32]>,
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
    /// Storage that holds a new world of this set-up. A bad one is refused before any allocation,
    /// and one that the system has no memory for with [`Error::NoMemory`].
    pub fn new(setup: &Setup<'_>) -> Result<Self, Error> {
        setup.check()?;
        let mut storage = Self::sized_for(setup, u64::MAX)?;
        World::create(&mut storage, setup)?;
        Ok(storage)
    }

    /// Storage that holds a saved world. Bad bytes are refused before any allocation.
    pub fn restore(saved: &[u8]) -> Result<Self, FormatError> {
        Self::restore_within(saved, u64::MAX)
    }

    /// As [`restore`](Self::restore), but refuses a world whose storage takes over `max_bytes`. A
    /// state of a hundred bytes can ask for a gigabyte, so use it for those of strangers, and for
    /// the state that [`record::inspect`](bitfall::record::inspect) finds in their recordings.
    ///
    /// ```
    /// # use bitfall::{Error, Limits, Setup, state::FormatError};
    /// # use bitfall_std::HeapStorage;
    /// let roomy = HeapStorage::new(&Setup::new(64, 64, Limits::new().with_particles(1 << 20)))?;
    /// let mut saved = vec![0; roomy.world_ref().saved_len()];
    /// roomy.world_ref().save(&mut saved)?;
    ///
    /// let refusal = HeapStorage::restore_within(&saved, 8 << 20).unwrap_err();
    /// assert!(matches!(refusal, FormatError::Refused(Error::NoMemory { over_ceiling: true, .. })));
    /// assert!(HeapStorage::restore_within(&saved, 32 << 20).is_ok());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn restore_within(saved: &[u8], max_bytes: u64) -> Result<Self, FormatError> {
        let setup = state::inspect(saved)?.setup;
        let mut storage = Self::sized_for(&setup, max_bytes).map_err(FormatError::Refused)?;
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

    /// As `clone`, but gives [`Error::NoMemory`] where that aborts.
    pub fn try_clone(&self) -> Result<Self, Error> {
        self.need.check(u64::MAX).map(|()| self.clone())
    }

    fn sized_for(setup: &Setup<'_>, max_bytes: u64) -> Result<Self, Error> {
        let need = Need::of(setup);
        need.check(max_bytes)?;
        Ok(Self {
            need,
            arrays: Allocated::new(&mut Heap, setup).ok_or(need.refusal(false))?,
            clearance: vec![0; setup.clearance_bytes()].into(),
            surfaces: vec![SurfaceSlot::default(); setup.surface_slots()].into(),
            batches: vec![0; setup.batch_words()].into(),
        })
    }
}

/// The memory of a world, and the store that takes most of it.
#[derive(Clone, Copy, Debug)]
struct Need {
    bytes: u64,
    store: Store,
    count: u32,
}

impl Need {
    fn of(setup: &Setup<'_>) -> Self {
        let scratch = setup.clearance_bytes() + setup.surface_slots() * size_of::<SurfaceSlot>();
        let bytes_of = |store| {
            let extra = match store {
                Store::Terrain => scratch,
                Store::Bodies => setup.batch_words() * size_of::<i32>(),
                _ => 0,
            };
            setup.room(store) as u64 * slot_bytes(store) as u64 + extra as u64
        };
        let stores = Limits::STORES.iter().copied();
        let store = stores.clone().max_by_key(|&it| bytes_of(it)).unwrap_or(Store::Terrain);
        Self { bytes: stores.map(bytes_of).sum(), store, count: setup.room(store) as u32 }
    }

    /// The whole is asked for at once and given back. The arrays can then come as untouched pages
    /// of zeros, which `Vec::try_reserve` cannot give.
    fn check(self, max_bytes: u64) -> Result<(), Error> {
        if self.bytes > max_bytes {
            return Err(self.refusal(true));
        }
        memory::probe(self.bytes.try_into().unwrap_or(usize::MAX)).map_err(|_| self.refusal(false))
    }

    fn refusal(self, over_ceiling: bool) -> Error {
        let Self { bytes, store, count } = self;
        Error::NoMemory { mib: bytes.div_ceil(1 << 20) as u32, store, count, over_ceiling }
    }
}

impl Storage for HeapStorage {
    fn lend(&mut self) -> Memory<'_> {
        let mut memory = self.arrays.lend();
        memory.add_scratch(&mut self.clearance, &mut self.surfaces);
        memory.add_batches(&mut self.batches);
        memory
    }

    fn lend_ref(&self) -> MemoryRef<'_> {
        self.arrays.lend_ref()
    }
}

/// A [`Rollback`] of the game `G`, whose ring is `vec![Slot::new(storage.clone()); slots]`.
pub type HeapRollback<G> = Rollback<G, HeapStorage, Vec<Slot<HeapStorage, G>>>;
