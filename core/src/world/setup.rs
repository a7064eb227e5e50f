//! What is fixed when a world is created.

use super::{Error, Limits, Store};
use crate::terrain::{Edges, MAX_SIDE, Mask, kinds};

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
    /// A copy of this mask, or all free for [`Mask::EMPTY`], that can also
    /// [hold](crate::World::fill_with) rock, sand and water. From 64 x 64 up, a pixel takes at most 4 bits.
    Kinds(Mask<'a>),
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
        if self.edges.wraps_alone() {
            return Err(Error::LoneWrap);
        }
        if let Terrain::Writable(mask) | Terrain::ReadOnly(mask) | Terrain::Kinds(mask) =
            self.terrain
            && (mask.width(), mask.height()) != (self.width, self.height)
            && (mask.width() != 0 || !matches!(self.terrain, Terrain::Kinds(_)))
        {
            return Err(Error::TerrainSize);
        }
        match Limits::STORES.iter().find(|&&store| self.limits.of(store) > Limits::MAX.of(store)) {
            Some(&store) => Err(Error::LimitTooHigh(store)),
            None => Ok(()),
        }
    }

    /// The bytes of storage that the solid pixels of its terrain take.
    pub const fn terrain_bytes(&self) -> usize {
        match self.terrain {
            Terrain::None | Terrain::ReadOnly(_) => 0,
            Terrain::Blank | Terrain::Writable(_) | Terrain::Kinds(_) => {
                Mask::byte_len(self.width, self.height)
            }
        }
    }

    /// The further bytes that terrain [with kinds](Terrain::Kinds) takes.
    pub const fn kind_bytes(&self) -> usize {
        if matches!(self.terrain, Terrain::Kinds(_)) {
            kinds::bytes(self.width, self.height)
        } else {
            0
        }
    }

    /// How many of a store its storage needs room for.
    #[doc(hidden)]
    #[cfg_attr(small_cpu, inline(never))]
    pub const fn room(&self, store: Store) -> usize {
        if matches!(store, Store::Kinds) { self.kind_bytes() } else { self.plain_room(store) }
    }

    /// The same without kinds, whose sum a firmware that has none need not link.
    pub(super) const fn plain_room(&self, store: Store) -> usize {
        match store {
            Store::Terrain => self.terrain_bytes(),
            Store::Edges => self.edges.is_each() as usize,
            Store::Kinds => 0,
            _ => self.limits.of(store) as usize,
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

    /// The words of optional scratch in which vectors and threads solve contacts.
    #[doc(hidden)]
    pub const fn batch_words(&self) -> usize {
        // All the contacts that there is room for, and a few batches that are not full.
        let each = if self.limits.allows_rotation() { 192 } else { 64 };
        if cfg!(solver_scratch) && self.limits.bodies >= 16 {
            each * (self.limits.bodies as usize + 16) + 40 * self.limits.joints as usize
        } else {
            0
        }
    }

    /// The slots of optional scratch in which the vector path keeps normals: at most 256 KiB.
    #[doc(hidden)]
    pub fn surface_slots(&self) -> usize {
        #[cfg(feature = "simd")]
        if self.terrain != Terrain::None && self.limits.particles >= super::cache::FEWEST_PARTICLES
        {
            use crate::terrain::surfaces::{MAX_SLOTS, MIN_SLOTS};
            let pixels = usize::from(self.width) * usize::from(self.height);
            let faces = pixels.min((self.limits.particles as usize).saturating_mul(16));
            return faces.clamp(MIN_SLOTS, MAX_SLOTS).next_power_of_two();
        }
        0
    }
}
