//! What is fixed when a world is created.

use super::{Error, Store};
use crate::dynamics::force::MAX_FORCES;
use crate::terrain::{Edges, MAX_SIDE, Mask};

/// How many things a world may hold.
///
/// These are part of its state, and they alone decide what is dropped, so a chip and a server drop
/// the same things. The size of the storage never does.
///
/// ```
/// use bitfall::Limits;
///
/// const LIMITS: Limits = Limits::new().with_particles(500).with_bodies(8);
/// assert_eq!((LIMITS.materials, LIMITS.segments), (4, 0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Limits {
    /// Live particles.
    pub particles: u32,
    /// Materials.
    pub materials: u32,
    /// Emitter slots.
    pub emitters: u32,
    /// Events kept from one step.
    pub events: u32,
    /// Live bodies.
    pub bodies: u32,
    /// The [bytes](crate::Shape::sprite_bytes) of all live bodies' sprites.
    pub sprite_bytes: u32,
    /// Segments.
    pub segments: u32,
}

impl Limits {
    /// Nothing at all.
    pub const NONE: Self = Self {
        particles: 0,
        materials: 0,
        emitters: 0,
        events: 0,
        bodies: 0,
        sprite_bytes: 0,
        segments: 0,
    };

    /// The highest limits.
    pub const MAX: Self = Self {
        particles: 1 << 24,
        materials: 127,
        emitters: 65_535,
        events: 1 << 24,
        bodies: 65_535,
        sprite_bytes: 1 << 26,
        segments: 1 << 24,
    };

    /// 4 materials, 2 emitters, 16 events and nothing else: what a
    /// [`StaticStorage`](crate::StaticStorage) has room for by default.
    pub const fn new() -> Self {
        Self { materials: 4, emitters: 2, events: 16, ..Self::NONE }
    }

    builders! {
        with_particles(particles: u32);
        with_materials(materials: u32);
        with_emitters(emitters: u32);
        with_events(events: u32);
        with_bodies(bodies: u32);
        with_sprite_bytes(sprite_bytes: u32);
        with_segments(segments: u32);
    }

    /// The stores that have a limit here.
    pub(crate) const STORES: &[Store] = &[
        Store::Particles,
        Store::Materials,
        Store::Emitters,
        Store::Events,
        Store::Bodies,
        Store::SpriteBytes,
        Store::Segments,
    ];

    pub(crate) const fn of(&self, store: Store) -> u32 {
        match store {
            Store::Particles => self.particles,
            Store::Materials => self.materials,
            Store::Emitters => self.emitters,
            Store::Events => self.events,
            Store::Bodies => self.bodies,
            Store::SpriteBytes => self.sprite_bytes,
            Store::Segments => self.segments,
            Store::Forces => MAX_FORCES as u32,
            Store::Terrain => Mask::byte_len(MAX_SIDE, MAX_SIDE) as u32,
        }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new()
    }
}

/// The terrain that a world starts with. A mask must be of the world's size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Terrain<'a> {
    /// None, and no storage for it.
    #[default]
    None,
    /// All free, to be filled and carved.
    Blank,
    /// A copy of this mask, to be filled and carved.
    Writable(Mask<'a>),
    /// This mask where it is, in flash say. It takes no storage and cannot change.
    ReadOnly(Mask<'static>),
}

/// What [`World::create`](crate::World::create) needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Setup<'a> {
    /// In pixels, from 1 to [`MAX_SIDE`].
    pub width: u16,
    /// In pixels, from 1 to [`MAX_SIDE`].
    pub height: u16,
    /// How many things it may hold.
    pub limits: Limits,
    /// What its sides are.
    pub edges: Edges,
    /// Of its random generator.
    pub seed: u64,
    /// Its solid pixels.
    pub terrain: Terrain<'a>,
}

impl<'a> Setup<'a> {
    /// A walled world with no terrain and seed 1.
    pub const fn new(width: u16, height: u16, limits: Limits) -> Self {
        Self { width, height, limits, edges: Edges::Wall, seed: 1, terrain: Terrain::None }
    }

    builders! {
        with_edges(edges: Edges);
        with_seed(seed: u64);
        with_terrain(terrain: Terrain<'a>);
    }

    /// Checks all but the storage, so that a bad set-up can be refused before any is allocated.
    pub fn check(&self) -> Result<(), Error> {
        if ![self.width, self.height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(Error::BadSize);
        }
        if let Terrain::Writable(mask) | Terrain::ReadOnly(mask) = self.terrain
            && (mask.width(), mask.height()) != (self.width, self.height)
        {
            return Err(Error::TerrainSize);
        }
        match Limits::STORES.iter().find(|&&store| self.limits.of(store) > Limits::MAX.of(store)) {
            Some(&store) => Err(Error::LimitTooHigh(store)),
            None => Ok(()),
        }
    }

    /// The bytes of storage that its terrain takes.
    pub const fn terrain_bytes(&self) -> usize {
        match self.terrain {
            Terrain::None | Terrain::ReadOnly(_) => 0,
            Terrain::Blank | Terrain::Writable(_) => Mask::byte_len(self.width, self.height),
        }
    }

    /// The bytes of optional scratch with which the vector path skips empty space: at most 320 KiB.
    #[doc(hidden)]
    pub const fn clearance_bytes(&self) -> usize {
        #[cfg(feature = "simd")]
        if !matches!(self.terrain, Terrain::None) || self.limits.segments > 0 {
            use crate::terrain::clearance::{Grid, MAX_BYTES};
            return Grid::new(self.width, self.height, MAX_BYTES).bytes();
        }
        0
    }

    /// The slots of optional scratch in which the vector path keeps normals: at most 256 KiB.
    #[doc(hidden)]
    pub fn surface_slots(&self) -> usize {
        #[cfg(feature = "simd")]
        if self.terrain != Terrain::None && self.limits.particles >= super::survey::FEWEST_PARTICLES
        {
            use crate::terrain::surfaces::{MAX_SLOTS, MIN_SLOTS};
            let pixels = usize::from(self.width) * usize::from(self.height);
            let faces = pixels.min((self.limits.particles as usize).saturating_mul(16));
            return faces.clamp(MIN_SLOTS, MAX_SLOTS).next_power_of_two();
        }
        0
    }
}
