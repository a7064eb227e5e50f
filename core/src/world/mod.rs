//! A world: its set-up, what it holds, the commands that change it, and its step.

mod blast;
mod bodies;
mod command;
mod error;
mod fixed;
mod ground;
mod history;
mod particles;
mod query;
mod segments;
mod setup;
pub(crate) mod solids;
mod sprites;
mod step;
pub mod storage;
#[cfg(feature = "simd")]
mod survey;
mod tables;

pub use blast::{Debris, Explosion};
pub use command::{Command, Outcome};
pub use error::{Error, Store};
pub use fixed::StaticStorage;
pub use setup::{Limits, Setup, Terrain};
pub use sprites::SpritePatch;
pub use step::Dropped;
use storage::{EmitterSlot, Header, Memory, Storage, TerrainHome};

use crate::event::Event;
use crate::math::Random;
use crate::particle::store::capacity;
use crate::terrain::{Edges, PixelBox};

/// The longest side of a world, in pixels.
pub const MAX_SIDE: u16 = 16_384;

/// A simulation, as a view of the [`Storage`] that holds all of it.
///
/// A view costs next to nothing, so keep the storage and [`open`](Self::open) it when needed.
/// Every change is also available as a [`Command`].
#[derive(Debug)]
pub struct World<'a> {
    pub(crate) memory: Memory<'a>,
}

impl<'a> World<'a> {
    /// Replaces the world in `storage` by a new one, with no forces or materials yet.
    ///
    /// Fails if the set-up is bad, or asks for more than the storage has room for.
    pub fn create(
        storage: &'a mut (impl Storage + ?Sized),
        setup: &Setup<'_>,
    ) -> Result<Self, Error> {
        let mut world = Self::open(storage);
        world.check_room(setup)?;
        #[cfg(feature = "simd")]
        let is_new = world.memory.header.history.is_new();
        world.reset(setup);
        // All zero is also the scratch of blank terrain.
        #[cfg(feature = "simd")]
        if is_new && setup.terrain == Terrain::Blank {
            world.memory.header.mark_surveyed();
        }
        Ok(world)
    }

    /// The world that `storage` holds. New storage holds one of no size.
    #[inline]
    pub fn open(storage: &'a mut (impl Storage + ?Sized)) -> Self {
        Self { memory: storage.lend() }
    }

    /// Whether a world of this set-up is valid and fits the storage.
    pub(crate) fn check_room(&self, setup: &Setup<'_>) -> Result<(), Error> {
        setup.check()?;
        let (memory, limits) = (&self.memory, &setup.limits);
        let needs = [
            (Store::Particles, limits.particles, capacity(memory.particles)),
            (Store::Materials, limits.materials, memory.materials.len()),
            (Store::Emitters, limits.emitters, memory.emitters.len()),
            (Store::Events, limits.events, memory.events.len()),
            (Store::Bodies, limits.bodies, memory.bodies.len().min(memory.body_scratch.len())),
            (Store::SpriteBytes, limits.sprite_bytes, memory.sprites.len()),
            (Store::Segments, limits.segments, memory.segments.len()),
            (Store::Terrain, setup.terrain_bytes() as u32, memory.terrain.len()),
        ];
        match needs.iter().find(|&&(_, needed, room)| needed as usize > room) {
            Some(&(store, needed, room)) => {
                Err(Error::StorageTooSmall { store, needed, room: room as u32 })
            }
            None => Ok(()),
        }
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
            Terrain::ReadOnly(mask) => TerrainHome::ReadOnly(mask.bytes()),
        };
        header.stale = (true, PixelBox::of_size(width, height));
        self.memory.emitters.fill(EmitterSlot::EMPTY);
        if !is_blank {
            self.load_terrain(setup);
        }
    }

    /// Width and height, in pixels.
    pub fn size(&self) -> (u16, u16) {
        (self.memory.header.width, self.memory.header.height)
    }

    /// What its sides are.
    pub fn edges(&self) -> Edges {
        self.memory.header.edges
    }

    /// How many things it may hold.
    pub fn limits(&self) -> Limits {
        self.memory.header.limits
    }

    /// How many steps it has taken. It wraps at 2^32.
    pub fn tick(&self) -> u32 {
        self.memory.header.tick
    }

    /// What happened in the last step, in order.
    pub fn events(&self) -> &[Event] {
        first(self.memory.events, self.memory.header.events)
    }
}

/// The part of an array that is in use.
#[inline(always)]
pub(crate) fn first<T>(slots: &[T], count: u32) -> &[T] {
    slots.get(..count as usize).unwrap_or_default()
}

#[inline(always)]
pub(crate) fn first_mut<T>(slots: &mut [T], count: u32) -> &mut [T] {
    slots.get_mut(..count as usize).unwrap_or_default()
}
