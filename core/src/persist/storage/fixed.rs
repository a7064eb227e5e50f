//! Storage in fixed arrays.

use crate::persist::state::sections::links;
use crate::world::limits::{Store, StoreSet};
use crate::world::links::Links;
use crate::world::memory::{Header, Memory, MemoryRef, Storage};
use crate::world::stores::{arrays, slot};

macro_rules! declare_static_storage {
    ($($store:ident [$room:ident $(= $default:tt)? $(, needs $code:ident)?] {$(
        $name:ident: [$slot:ty; $each:expr] = $empty:expr, $role:ident $details:tt;
    )*})*) => {
        /// The [`StaticStorage`] type that has just the room for a `const` [`Setup`](crate::Setup).
        ///
        /// ```
        /// use bitfall::{Limits, Setup, Terrain, World, storage_for};
        ///
        /// const SETUP: Setup = Setup::new(64, 64, Limits::new().with_bodies(8)).with_terrain(Terrain::Blank);
        /// type Room = storage_for!(SETUP);
        ///
        /// let mut storage = Room::new();
        /// let world = World::create(&mut storage, &SETUP)?;
        /// # Ok::<(), bitfall::Error>(())
        /// ```
        #[macro_export]
        macro_rules! storage_for {
            ($setup:expr) => {
                $crate::StaticStorage<$({ $crate::Setup::room(&$setup, $crate::Store::$store) }),*>
            };
        }

        /// Storage in fixed arrays. It is all zero when new, so a `static` one takes no flash.
        ///
        /// `StaticStorage::<64>` has room for 64 particles and the other [default limits](crate::Limits::new).
        /// For anything more, let [`storage_for!`](crate::storage_for) work out the parameters.
        ///
        /// `TERRAIN_BYTES` is [`Setup::terrain_bytes`](crate::Setup::terrain_bytes), and `KIND_BYTES` is
        /// [`Setup::kind_bytes`](crate::Setup::kind_bytes). The other parameters are
        /// the most that its world's [`Limits`](crate::Limits) may ask for. With no room for bodies or
        /// segments, none of their code is linked.
        #[derive(Clone, Debug)]
        pub struct StaticStorage<$(const $room: usize $(= $default)?),*> {
            header: Header,
            $($($name: [[$slot; $each]; $room],)*)*
        }

        impl Store {
            /// What each parameter of [`StaticStorage`] is the room for.
            #[doc(hidden)]
            pub const PARAMETERS: &[Self] = &[$(Self::$store),*];
        }

        impl<$(const $room: usize),*> StaticStorage<$($room),*> {
            const LINKS: &Links = &links(StoreSet::NONE$(.with_if(Store::$store, $room > 0))*);

            /// Storage that holds an empty world.
            pub const fn new() -> Self {
                Self { header: Header::EMPTY, $($($name: [[$empty; $each]; $room],)*)* }
            }
        }

        impl<$(const $room: usize),*> Default for StaticStorage<$($room),*> {
            fn default() -> Self {
                Self::new()
            }
        }

        impl<$(const $room: usize),*> Storage for StaticStorage<$($room),*> {
            #[inline]
            fn lend(&mut self) -> Memory<'_> {
                Memory {
                    header: &mut self.header,
                    links: Self::LINKS,
                    $($($name: self.$name.as_flattened_mut(),)*)*
                    #[cfg(feature = "simd")]
                    clearance: &mut [],
                    #[cfg(feature = "simd")]
                    surfaces: &mut [],
                    #[cfg(solver_scratch)]
                    batches: &mut [],
                }
            }

            #[inline]
            fn lend_ref(&self) -> MemoryRef<'_> {
                let (header, links) = (&self.header, Self::LINKS);
                MemoryRef { header, links, $($($name: self.$name.as_flattened(),)*)* }
            }
        }
    };
}
arrays!(declare_static_storage);

const _: () = assert!(
    size_of::<StaticStorage<1024>>() - size_of::<StaticStorage<0>>() <= 20 * 1024,
    "a particle takes at most 20 bytes"
);
