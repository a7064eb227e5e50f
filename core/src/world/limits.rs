//! The kinds of things that a world holds, and how many of each.

use core::fmt;

use super::stores::kinds;
use crate::terrain::{MAX_SIDE, Mask};
use crate::value::wire::wire;

macro_rules! declare_limits {
    ($($store:ident $words:literal (
        $($(#[since($since:literal)])? $field:ident, $builder:ident, $doc:literal)?
    ) $highest:expr;)*) => {
        /// A kind of thing that a world holds.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "the names say it all")]
        pub enum Store {
            $($store),*
        }

        #[cfg(feature = "std")]
        impl Store {
            /// Its field in [`Limits`], if it has one.
            #[doc(hidden)]
            pub const fn key(self) -> &'static str {
                match self {
                    $(Self::$store => concat!($(stringify!($field))?)),*
                }
            }
        }

        impl fmt::Display for Store {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self {
                    $(Self::$store => $words),*
                })
            }
        }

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
        pub struct Limits {$($(
            #[doc = $doc]
            $(
                #[doc = concat!("Above 0, it takes version ", $since, " of the byte format.")]
                #[cfg_attr(feature = "serde", serde(default))]
            )?
            pub $field: u32,
        )?)*
            /// Whether bodies may [rotate](crate::Body::rotates). Room for joints or polygons allows that too.
            #[cfg_attr(feature = "serde", serde(default))]
            pub rotation: bool,
        }

        // Out of line, the copy of its padding would link 600 bytes of `memcpy`.
        wire! { #[inline(always)] struct Limits { $($($(#[since($since)])? $field,)?)* #[since(2)] rotation } }

        impl Limits {
            /// Nothing at all.
            pub const NONE: Self = Self { $($($field: 0,)?)* rotation: false };

            /// The highest limits.
            pub const MAX: Self = Self { $($($field: $highest,)?)* rotation: true };

            builders! { $($($builder($field: u32);)?)* with_rotation(rotation: bool); }

            /// Whether it is [`NONE`](Self::NONE), in less code than a comparison.
            pub(crate) const fn is_none(&self) -> bool {
                $($(self.$field |)?)* self.rotation as u32 == 0
            }

            /// The stores that storage needs room for, in the order in which they are checked.
            #[doc(hidden)]
            pub const STORES: &[Store] =
                &[$($({ let _ = Self::NONE.$field; Store::$store },)?)* Store::Terrain, Store::Edges, Store::Kinds, Store::Rotation];

            /// With room for `more` in a store that has a field, up to its highest limit.
            #[doc(hidden)]
            #[must_use]
            pub fn plus(mut self, store: Store, more: u32) -> Self {
                $($(if store == Store::$store {
                    self.$field = self.$field.saturating_add(more).min($highest);
                })?)*
                self
            }

            /// The limit of a store. That of forces or of terrain is the same in every world.
            #[doc(hidden)]
            pub const fn of(&self, store: Store) -> u32 {
                match store {
                    // Any body may come to share an island with one that rotates.
                    _ if matches!(store, Store::Rotation) => if self.allows_rotation() { self.bodies } else { 0 },
                    $(Store::$store => [$(self.$field,)? $highest][0]),*
                }
            }
        }
    };
}
kinds!(declare_limits);

impl Limits {
    /// 4 materials, 2 emitters, 16 events and nothing else: what a
    /// [`StaticStorage`](crate::StaticStorage) has room for by default.
    pub const fn new() -> Self {
        Self { materials: 4, emitters: 2, events: 16, ..Self::NONE }
    }

    pub(crate) const fn allows_rotation(&self) -> bool {
        self.rotation || self.joints > 0 || self.polygons > 0
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new()
    }
}

/// Some stores.
#[derive(Clone, Copy)]
pub(crate) struct StoreSet(u32);

impl StoreSet {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self(!0);

    pub(crate) const fn with_if(self, store: Store, wanted: bool) -> Self {
        Self(self.0 | (wanted as u32) << store as u32)
    }

    pub(crate) const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(crate) const fn has(self, store: Store) -> bool {
        self.0 >> store as u32 & 1 != 0
    }
}
