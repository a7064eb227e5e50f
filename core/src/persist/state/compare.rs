//! Walking two worlds side by side, each live or saved.

use super::effects;
use super::head::Head;
use super::reader::Reader;
use super::section::{Lead, SECTIONS, Section};
use super::{
    Difference, FormatError, Kind, Place, SliceSource, Value, basic, inspect, kinds, pixels,
    rotation, solids, walkers,
};
use crate::value::wire::Input;
use crate::world::memory::Access;
use crate::world::stores::arrays;
use crate::world::{Command, World, WorldRef};

/// One of the two worlds.
#[allow(clippy::large_enum_variant, reason = "there is no heap to box one on")]
enum Side<'a, 'b> {
    Live(&'a WorldRef<'a>),
    /// Bytes that are known to be valid.
    Saved(&'a mut Reader<'b>, Lead),
}

impl Side<'_, '_> {
    fn head(&mut self) -> Option<Head> {
        match self {
            Self::Live(world) => Some(Head::of(world)),
            Self::Saved(input, _) => input.take(),
        }
    }

    fn count<S: Section>(&mut self) -> u32 {
        match self {
            Self::Live(world) => S::count(world),
            Self::Saved(input, lead) => lead.count(input, S::TAG).unwrap_or(0),
        }
    }

    /// Ask for each in order.
    fn item<S: Section>(&mut self, index: u32) -> Option<S::Item> {
        match self {
            Self::Live(world) => S::get(world, index),
            Self::Saved(input, _) => input.take(),
        }
    }
}

fn section<S: Section>(
    head: &Head,
    first: &mut Side<'_, '_>,
    second: &mut Side<'_, '_>,
) -> Option<Difference> {
    let counts = [first.count::<S>(), second.count::<S>()];
    if counts[0] != counts[1] {
        let values = counts.map(|count| Value::Whole(count.into()));
        return Some(Difference::new(S::THING, Place::Whole, "count", values));
    }
    for index in 0..counts[0] {
        if let (Some(a), Some(b)) = (first.item::<S>(index), second.item::<S>(index))
            && a != b
            && let Some(difference) = S::explain(head, index, [&a, &b])
        {
            return Some(difference);
        }
    }
    None
}

macro_rules! compare_sections {
    ($($store:ident $room:tt {$(
        $name:ident: $slots:tt = $empty:expr, $role:ident($($count:ident)? $(=> $section:ty)?);
    )*})*) => {
        /// Compares the sections of this tag.
        fn tagged(tag: u8, head: &Head, first: &mut Side<'_, '_>, second: &mut Side<'_, '_>) -> Option<Difference> {
            match tag {
                basic::Forces::TAG => section::<basic::Forces>(head, first, second),
                $($($(<$section>::TAG => section::<$section>(head, first, second),)?)*)*
                _ => None,
            }
        }
    };
}
arrays!(compare_sections);

fn compare(first: &mut Side<'_, '_>, second: &mut Side<'_, '_>) -> Option<Difference> {
    let (head, other) = (first.head()?, second.head()?);
    // The generator comes last: a thing that drew from it says more.
    Difference::between("world", None, [&head, &Head { random: head.random, ..other }])
        .or_else(|| (1..=SECTIONS as u8).find_map(|tag| tagged(tag, &head, first, second)))
        .or_else(|| Difference::between("world", None, [&head, &other]))
}

fn with_saved<T: Default>(
    bytes: &[u8],
    walk: impl FnOnce(&mut Side<'_, '_>) -> T,
) -> Result<T, FormatError> {
    inspect(bytes)?;
    let mut found = T::default();
    // The walk stops at a difference, which the reader takes for spare bytes.
    let _ = Reader::block(&mut SliceSource::new(bytes), Some(Kind::State), 0, |input| {
        found = walk(&mut Side::Saved(input, Lead::default()));
        Ok(())
    });
    Ok(found)
}

/// The first field in which two saved states differ, or `None` if they are the same.
pub fn diff(first: &[u8], second: &[u8]) -> Result<Option<Difference>, FormatError> {
    with_saved(first, |first| with_saved(second, |second| compare(first, second)).transpose())?
        .transpose()
}

impl<M: Access> World<'_, M> {
    /// The first field in which it differs from `other`, or `None` if they save the same bytes.
    pub fn diff(&self, other: &World<'_, impl Access>) -> Option<Difference> {
        compare(&mut Side::Live(&self.to_ref()), &mut Side::Live(&other.to_ref()))
    }

    /// As [`diff`](Self::diff), against a saved state.
    pub fn diff_saved(&self, saved: &[u8]) -> Result<Option<Difference>, FormatError> {
        with_saved(saved, |saved| compare(&mut Side::Live(&self.to_ref()), saved))
    }
}

impl Command {
    /// The first field in which it differs from `other`.
    pub fn diff(&self, other: &Self) -> Option<Difference> {
        Difference::between("command", None, [self, other])
    }
}
