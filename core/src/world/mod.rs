//! A world: its set-up, what it holds, the commands that change it, and its step.

pub mod access;
mod blast;
mod bodies;
#[cfg(feature = "simd")]
mod cache;
mod cast;
mod command;
mod disturb;
mod edges;
mod effects;
mod error;
pub mod executor;
mod ground;
mod history;
mod joints;
mod kinds;
pub(crate) mod limits;
pub(crate) mod links;
pub(crate) mod memory;
mod nearby;
mod particles;
mod query;
mod rotation;
mod segments;
mod setup;
mod solids;
mod sprites;
mod stage;
mod stamp;
mod step;
pub(crate) mod stores;
mod tables;
pub mod time;
mod walkers;

use core::fmt;
use core::marker::PhantomData;

pub use blast::{Debris, Explosion};
pub use cast::ShapeHit;
pub use command::{Command, Outcome};
pub use error::Error;
use history::History;
pub use limits::{Limits, Store};
pub use memory::Storage;
use memory::{Access, Header, Memory, MemoryRef, TerrainHome};
pub use setup::{Setup, Terrain};
pub use sprites::SpritePatch;
pub use stage::Dropped;
pub use stamp::StampPatch;

use crate::dynamics::event::Event;
use crate::math::Random;
use crate::terrain::{Edges, PixelBox};

/// A simulation, as a view of the [`Storage`] that holds all of it.
///
/// A view costs next to nothing, so keep the storage, and [`open`](World::open) or
/// [`read`](World::read) it when needed. Every change is also available as a [`Command`], and a
/// change that is refused leaves the world as it was.
///
/// ```
/// use bitfall::{Limits, Setup, StaticStorage, World};
///
/// let mut storage = StaticStorage::<64>::new();
/// World::create(&mut storage, &Setup::new(32, 32, Limits::new().with_particles(64)))?;
///
/// World::open(&mut storage).step()?; // in the game's update
/// assert_eq!(World::read(&storage).tick(), 1); // in its renderer
/// # Ok::<(), bitfall::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct World<'a, M = Memory<'a>> {
    pub(crate) memory: M,
    borrow: PhantomData<&'a ()>,
}

/// A [`World`] over shared storage. It has all the methods that take `&self`.
pub type WorldRef<'a> = World<'a, MemoryRef<'a>>;

impl<'a> World<'a> {
    /// Replaces the world in `storage` by a new one, with no forces or materials yet.
    ///
    /// Fails if the set-up is bad, or asks for more than the storage has room for.
    pub fn create(
        storage: &'a mut (impl Storage + ?Sized),
        setup: &Setup<'_>,
    ) -> Result<Self, Error> {
        let mut world = World::open(&mut *storage);
        world.check_room(setup)?;
        #[cfg(feature = "simd")]
        let is_new = world.memory.header.history.is_new();
        world.reset(setup);
        // All zero is also the scratch of blank terrain.
        #[cfg(feature = "simd")]
        if is_new && setup.terrain == Terrain::Blank {
            world.memory.header.mark_cached();
        }
        // Lent anew, since a copy of the view would link 700 bytes of `memcpy`.
        Ok(Self::open(storage))
    }

    /// The world that `storage` holds. New storage holds one of no size.
    #[inline]
    pub fn open(storage: &'a mut (impl Storage + ?Sized)) -> Self {
        Self { memory: storage.lend(), borrow: PhantomData }
    }

    /// Whether a world of this set-up is valid and fits the storage.
    pub(crate) fn check_room(&self, setup: &Setup<'_>) -> Result<(), Error> {
        setup.check()?;
        self.check_stores(setup)
    }

    /// Whether one of a valid set-up fits the storage.
    pub(crate) fn check_stores(&self, setup: &Setup<'_>) -> Result<(), Error> {
        for &store in Limits::STORES {
            let needed = match (store, self.memory.links.kinds) {
                (Store::Kinds, Some(kinds)) => (kinds.bytes)(setup),
                (Store::Kinds, None) if matches!(setup.terrain, Terrain::Kinds(_)) => {
                    return Err(Error::NoRoomForKinds);
                }
                _ => setup.plain_room(store),
            };
            let room = self.memory.room(store);
            if needed > room {
                return Err(Error::StorageTooSmall {
                    store,
                    needed: needed as u32,
                    room: room as u32,
                });
            }
        }
        Ok(())
    }

    /// Empties its header, and tells those who keep a copy that everything changed.
    #[cfg_attr(small_cpu, inline(never))]
    pub(crate) fn erase(&mut self) {
        let History { terrain, segments, .. } = self.memory.header.history;
        *self.memory.header = Header::EMPTY;
        self.memory.header.history.follow(terrain, segments);
    }

    /// Starts afresh from a set-up that passed [`check_room`](Self::check_room).
    pub(crate) fn reset(&mut self, setup: &Setup<'_>) {
        let Setup { width, height, limits, edges, seed, terrain } = *setup;
        // New storage is all zero, which is blank terrain. Its pages need not be touched.
        let is_blank = self.memory.header.history.is_new() && setup.terrain == Terrain::Blank;
        self.erase();
        let header = &mut *self.memory.header;
        (header.width, header.height, header.edges) = (width, height, edges);
        (header.limits, header.random) = (limits, Random::new(seed));
        header.terrain = match terrain {
            Terrain::None => TerrainHome::None,
            Terrain::Blank | Terrain::Writable(_) => TerrainHome::Writable,
            Terrain::Kinds(_) => TerrainHome::Kinds,
            Terrain::ReadOnly(mask) => TerrainHome::ReadOnly(mask.bytes()),
        };
        header.mark_stale(PixelBox::of_size(width, height));
        self.memory.emitters.iter_mut().for_each(|slot| slot.running = false);
        if !is_blank {
            self.load_terrain(setup);
        }
        if let Some(kinds) = self.memory.links.kinds {
            (kinds.reset)(&mut self.memory);
        }
    }
}

impl<'a> WorldRef<'a> {
    /// The world that `storage` holds, only to be read. Any number of these can exist at once.
    #[inline]
    pub fn read(storage: &'a (impl Storage + ?Sized)) -> Self {
        Self { memory: storage.lend_ref(), borrow: PhantomData }
    }
}

impl<M: Access> World<'_, M> {
    /// The same world, only to be read.
    #[inline]
    pub fn to_ref(&self) -> WorldRef<'_> {
        World { memory: self.memory.shared(), borrow: PhantomData }
    }

    /// Width and height, in pixels.
    pub fn size(&self) -> (u16, u16) {
        (self.memory.shared().header.width, self.memory.shared().header.height)
    }

    /// What its sides are.
    pub fn edges(&self) -> Edges {
        self.memory.shared().header.edges
    }

    /// Where its things may be.
    pub(crate) fn extent(&self) -> PixelBox {
        self.edges().extent(self.size())
    }

    /// How many things it may hold.
    pub fn limits(&self) -> Limits {
        self.memory.shared().header.limits
    }

    /// How many steps it has taken. It wraps at 2^32.
    pub fn tick(&self) -> u32 {
        self.memory.shared().header.tick
    }

    /// What happened in the last step, in order.
    pub fn events(&self) -> &[Event] {
        first(self.memory.shared().events, self.memory.shared().header.events)
    }
}

/// Its set-up and tick, and not the things that it holds.
impl<M: Access> fmt::Debug for World<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("size", &self.size())
            .field("edges", &self.edges())
            .field("limits", &self.limits())
            .field("tick", &self.tick())
            .finish_non_exhaustive()
    }
}

/// The part of an array that is in use.
#[inline]
pub(crate) fn first<T>(slots: &[T], count: u32) -> &[T] {
    debug_assert!(count as usize <= slots.len());
    slots.get(..count as usize).unwrap_or_default()
}

#[inline]
pub(crate) fn first_mut<T>(slots: &mut [T], count: u32) -> &mut [T] {
    debug_assert!(count as usize <= slots.len());
    slots.get_mut(..count as usize).unwrap_or_default()
}
