//! The sections that the table of stores names, and which of them a storage links.

use super::section::{Codec, Loader, SECTIONS, Saver, Section};
use super::{basic, effects, kinds, pixels, rotation, solids, walkers};
use crate::world::limits::{Store, StoreSet};
use crate::world::links::{Links, Persist};
use crate::world::stores::arrays;

/// The code of some sections, in the order of their tags.
pub(crate) type Codecs = [Option<&'static Codec>; SECTIONS];

impl Persist for Links {
    type Codecs = Codecs;
}

pub(super) const ALL: Codecs = codecs_of(StoreSet::ALL);

// There are as many sections as places, so a tag that is used twice leaves one empty.
const _: () = {
    let mut rest = ALL.as_slice();
    while let [codec, later @ ..] = rest {
        assert!(codec.is_some(), "two sections have the same tag");
        rest = later;
    }
};

/// Lists one field of the codecs that any storage has. A firmware that only restores then links no
/// code that saves, and the reverse.
macro_rules! basic {
    ($field:ident) => {
        &const {
            let (all, mut fields, mut index) = (codecs_of(BASIC_STORES), [None; SECTIONS], 0);
            #[expect(clippy::indexing_slicing, reason = "it runs at compile time")]
            while index < SECTIONS {
                if let Some(codec) = all[index] {
                    fields[index] = Some(codec.$field);
                }
                index += 1;
            }
            fields
        }
    };
}

/// What saves the sections that any storage can hold, and those of `linked`, in the order of their tags.
pub(super) fn savers(linked: &Codecs) -> impl Iterator<Item = Saver> {
    let basic: &[_; SECTIONS] = basic!(save);
    basic.iter().zip(linked).filter_map(|(basic, linked)| basic.or(linked.map(|codec| codec.save)))
}

/// What loads them, with their tags.
pub(super) fn loaders(linked: &Codecs) -> impl Iterator<Item = (u8, Loader)> {
    let basic: &[_; SECTIONS] = basic!(load);
    let each = basic.iter().zip(linked).zip(1..);
    each.filter_map(|((basic, linked), tag)| Some((tag, basic.or(linked.map(|codec| codec.load))?)))
}

#[expect(clippy::indexing_slicing, reason = "it runs at compile time")]
const fn add<S: Section>(codecs: &mut Codecs, wanted: bool) {
    if wanted {
        codecs[S::TAG as usize - 1] = Some(const { &Codec::of::<S>() });
    }
}

macro_rules! list_sections {
    ($($store:ident [$parameter:ident $(= $default:tt)? $(, needs $code:ident)?] {$(
        $name:ident: $slots:tt = $empty:expr, $role:ident($($count:ident)? $(=> $section:ty)?);
    )*})*) => {
        /// The stores that need no optional code.
        pub(crate) const BASIC_STORES: StoreSet =
            StoreSet::ALL$($(.without({ let _ = Links::$code; StoreSet::NONE.with_if(Store::$store, true) }))?)*;

        /// What storage with room for these stores links.
        pub(crate) const fn links(stores: StoreSet) -> Links {
            let mut links = Links::new(codecs_of(stores.without(BASIC_STORES)));
            $($(if stores.has(Store::$store) {
                links = links.$code();
            })?)*
            links.joined(stores.has(Store::Particles))
        }

        /// The sections that these stores are saved in.
        const fn codecs_of(stores: StoreSet) -> Codecs {
            let mut codecs = [None; SECTIONS];
            add::<basic::Forces>(&mut codecs, stores.has(Store::Forces));
            $($($(add::<$section>(&mut codecs, stores.has(Store::$store));)?)*)*
            codecs
        }
    };
}
arrays!(list_sections);
