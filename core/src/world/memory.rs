//! A world's arrays, as its storage lends them.

use heapless::Vec;

use super::history::History;
use super::limits::{Limits, Store};
use super::links::Links;
use super::stores::{arrays, slot};
use crate::dynamics::body::listing::Listing;
use crate::dynamics::force::{Force, MAX_FORCES};
use crate::math::{Random, Vec2, wide};
use crate::terrain::Edges;
#[cfg(feature = "simd")]
use crate::terrain::PixelBox;
#[cfg(feature = "simd")]
pub use crate::terrain::surfaces::SurfaceSlot;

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

/// Where a world's terrain is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)] // So that `None` is all zero.
pub(crate) enum TerrainHome {
    None,
    /// In the storage.
    Writable,
    /// In the storage, but read-only.
    Locked,
    /// In the storage, with kinds.
    Kinds,
    ReadOnly(&'static [u8]),
}

macro_rules! declare_memory {
    ($($store:ident $room:tt {$(
        $name:ident: [$slot:ty; $each:expr] = $empty:expr, $role:ident($($count:ident)? $(=> $section:ty)?);
    )*})*) => {
        /// The part of a world that has a fixed size.
        #[derive(Clone, Debug)]
        pub(crate) struct Header {
            pub(crate) width: u16,
            pub(crate) height: u16,
            pub(crate) edges: Edges,
            pub(crate) mutes_contacts: bool,
            pub(crate) terrain: TerrainHome,
            pub(crate) limits: Limits,
            pub(crate) tick: u32,
            pub(crate) random: Random,
            pub(crate) forces: Vec<Force, MAX_FORCES, u8>,
            /// How much gravity has changed since that last woke the particles.
            pub(crate) drift: Vec2,
            // How many slots of an array are in use. Those of bodies hold one, or once did.
            $($($(pub(crate) $count: u32,)?)*)*
            /// Whether its sand and water are a server's, and so stand still.
            pub(crate) is_replica: bool,
            // What follows decides no result, and is not saved.
            /// No body slot below this one is free.
            pub(crate) first_free_body: u32,
            pub(crate) listing: Listing,
            /// Whether the scratch is behind, and the pixels in which it is.
            #[cfg(feature = "simd")]
            pub(crate) stale: (bool, PixelBox),
            pub(crate) history: History,
        }

        impl Header {
            /// A world of no size that holds nothing. It is all zero.
            pub(crate) const EMPTY: Self = Self {
                width: 0,
                height: 0,
                edges: Edges::Wall,
                mutes_contacts: false,
                terrain: TerrainHome::None,
                limits: Limits::NONE,
                tick: 0,
                random: Random::new(0),
                forces: Vec::new(),
                drift: Vec2::ZERO,
                $($($($count: 0,)?)*)*
                is_replica: false,
                first_free_body: 0,
                listing: Listing::NONE,
                #[cfg(feature = "simd")]
                stale: (false, PixelBox { left: 0, top: 0, right: 0, bottom: 0 }),
                history: History::EMPTY,
            };
        }

        /// The arrays of a [`Storage`], lent to be changed.
        #[derive(Debug)]
        pub struct Memory<'a> {
            pub(crate) header: &'a mut Header,
            pub(crate) links: &'static Links,
            $($(pub(crate) $name: &'a mut [$slot],)*)*
            #[cfg(feature = "simd")]
            pub(crate) clearance: &'a mut [u8],
            #[cfg(feature = "simd")]
            pub(crate) surfaces: &'a mut [SurfaceSlot],
            #[cfg(solver_scratch)]
            pub(crate) batches: &'a mut [i32],
        }

        /// The arrays of a [`Storage`], lent to be read.
        #[derive(Clone, Copy, Debug)]
        #[allow(dead_code, reason = "only a step reads most scratch")]
        pub struct MemoryRef<'a> {
            pub(crate) header: &'a Header,
            pub(crate) links: &'static Links,
            $($(pub(crate) $name: &'a [$slot],)*)*
        }

        impl Memory<'_> {
            /// How many of a store its arrays have room for.
            #[cfg_attr(small_cpu, inline(never))]
            pub(crate) fn room(&self, store: Store) -> usize {
                match store {
                    Store::Forces => MAX_FORCES,
                    // The arrays of one store are sized together. Edges have none, and need only code.
                    $(Store::$store => [$(if $each == slot::WORDS { wide::fifth(self.$name.len()) } else { self.$name.len() / $each },)* self.links.edges.is_some().into()][0],)*
                }
            }
        }

        impl Sealed for Memory<'_> {
            #[inline]
            fn shared(&self) -> MemoryRef<'_> {
                MemoryRef { header: self.header, links: self.links, $($($name: self.$name,)*)* }
            }
        }
    };
}
arrays!(declare_memory);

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

    /// Adds the scratch of the contact solver's vectors and threads, of [`Setup::batch_words`](crate::Setup::batch_words).
    #[cfg_attr(not(solver_scratch), allow(unused_variables, reason = "there are neither"))]
    pub fn add_batches(&mut self, words: &'a mut [i32]) {
        #[cfg(solver_scratch)]
        {
            self.batches = words;
        }
    }

    /// The words of its particles and the bytes of its terrain, for tests that mark them.
    pub fn into_raw(self) -> (&'a mut [i32], &'a mut [u8]) {
        (self.particles, self.terrain)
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

impl Access for MemoryRef<'_> {}

impl Sealed for MemoryRef<'_> {
    #[inline]
    fn shared(&self) -> MemoryRef<'_> {
        *self
    }
}
