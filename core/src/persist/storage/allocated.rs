//! Storage that is sized at run time, from the heap or from a block of bytes.

use core::fmt::Debug;
use core::ops::DerefMut;

use super::code::{Code, WITHOUT_SOLIDS};
use crate::world::Setup;
use crate::world::limits::{Store, StoreSet};
use crate::world::memory::{Header, Memory, MemoryRef, Storage};
use crate::world::stores::{arrays, slot};

/// Where [`Allocated`] storage gets its arrays.
pub trait Allocator {
    /// If false, the storage has no room for bodies, segments or what needs those.
    const SOLIDS: bool = true;

    /// The code that a new storage links.
    const CODE: Code = Code::ALL;

    /// An array that it has handed out.
    type Array<T: Debug + 'static>: DerefMut<Target = [T]> + Debug + Default;

    /// `len` copies of `empty`, or `None` if there is no room.
    fn array<T: Copy + Debug + 'static>(&mut self, len: usize, empty: T) -> Option<Self::Array<T>>;
}

macro_rules! declare_allocated {
    ($($store:ident $room:tt {$(
        $name:ident: [$slot:ty; $each:expr] = $empty:expr, $role:ident $details:tt;
    )*})*) => {
        /// Storage in the arrays of an [`Allocator`].
        #[derive(Debug)]
        #[repr(C)] // The arrays first, within the short reach of a small processor's loads.
        pub struct Allocated<A: Allocator> {
            $($($name: A::Array<$slot>,)*)*
            /// It must be given the code for a store before its world holds any.
            pub code: Code,
            header: Header,
        }

        impl<A: Allocator> Allocated<A> {
            const STORES: StoreSet = if A::SOLIDS { StoreSet::ALL } else { WITHOUT_SOLIDS };

            /// The most padding that its arrays need, end to end.
            pub const PADDING: usize = {
                let (mut sum, mut aligned) = (0, 1);
                $($(sum += align_of::<$slot>().saturating_sub(core::mem::replace(&mut aligned, align_of::<$slot>()));)*)*
                sum
            };

            /// Storage that holds no world yet, with room for one of this checked set-up.
            pub fn new(allocator: &mut A, setup: &Setup<'_>) -> Option<Self> {
                let mut storage = Self::empty();
                storage.allocate(allocator, setup).map(|()| storage)
            }

            /// Storage with no room.
            #[inline]
            pub fn empty() -> Self {
                Self { header: Header::EMPTY, code: A::CODE, $($($name: Default::default(),)*)* }
            }

            /// Makes [empty](Self::empty) storage [new](Self::new) where it is, with no copy on the stack.
            pub fn allocate(&mut self, allocator: &mut A, setup: &Setup<'_>) -> Option<()> {
                let room = |store| if Self::STORES.has(store) { setup.room(store) } else { 0 };
                $($(self.$name = allocator.array(room(Store::$store) * $each, $empty)?;)*)*
                Some(())
            }
        }

        impl<A: Allocator> Clone for Allocated<A> where $($(A::Array<$slot>: Clone,)*)* {
            fn clone(&self) -> Self {
                Self { header: self.header.clone(), code: self.code, $($($name: self.$name.clone(),)*)* }
            }
        }

        impl<A: Allocator> Storage for Allocated<A> {
            #[cfg_attr(small_cpu, inline(never))]
            #[cfg_attr(not(small_cpu), inline)]
            fn lend(&mut self) -> Memory<'_> {
                Memory {
                    header: &mut self.header,
                    links: self.code.links,
                    $($($name: &mut self.$name,)*)*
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
                MemoryRef { header: &self.header, links: self.code.links, $($($name: &self.$name,)*)* }
            }
        }

        /// The bytes that room for one more of a store takes, in all of its arrays.
        pub const fn slot_bytes(store: Store) -> usize {
            match store {
                Store::Forces => 0,
                $(Store::$store => 0 $(+ size_of::<[$slot; $each]>())*,)*
            }
        }
    };
}
arrays!(declare_allocated);

impl<A: Allocator> Allocated<A> {
    /// The bytes that a world in it lends masks from.
    pub fn mask_bytes(&self) -> [&[u8]; 2] {
        [&self.sprites, &self.terrain]
    }
}
