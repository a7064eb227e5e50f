//! A section of a saved state: a numbered list of things of one kind.

use core::ops::RangeInclusive;

use super::head::Head;
use super::reader::Reader;
use super::writer::Writer;
use super::{Difference, FormatError};
use crate::value::version::known;
use crate::value::wire::{Input, Visitor, Wire};
use crate::world::stores::arrays;
use crate::{World, WorldRef};

macro_rules! count_sections {
    ($($store:ident $room:tt {$(
        $name:ident: $slots:tt = $empty:expr, $role:ident($($count:ident)? $(=> $section:ty)?);
    )*})*) => { ["Forces", $($($(stringify!($section),)?)*)*].len() };
}

/// How many sections there are.
pub(crate) const SECTIONS: usize = arrays!(count_sections);

/// One of a world's stores, as it is saved. Its row in `world/stores.rs` names it.
pub(crate) trait Section: Sized {
    /// From 1, with no gaps. Sections are saved in the order of their tags.
    const TAG: u8;
    /// The version of the format that brought it.
    const SINCE: u16;
    /// What one item is called.
    const THING: &'static str;
    /// The bytes of an item, if no version changes them. It spares a pass over a long section.
    const ITEM_BYTES: Option<u32> = None;
    type Item: Wire + PartialEq;

    /// A section with no items is left out.
    fn count(world: &WorldRef<'_>) -> u32;

    fn get(world: &WorldRef<'_>, index: u32) -> Option<Self::Item>;

    /// The counts that a world of this head can have.
    fn counts(head: &Head) -> RangeInclusive<u32>;

    /// Whether an item keeps every invariant of the core.
    fn is_valid(_item: &Self::Item, _seen: &Seen<'_>) -> bool {
        true
    }

    /// Notes of a valid item what later sections must agree with.
    fn note(_item: &Self::Item, _seen: &mut Seen<'_>) {}

    /// Adds a valid item to a world that was reset, and has been given all earlier ones.
    fn store(world: &mut World<'_>, index: u32, item: Self::Item);

    /// Writes all items.
    fn save(world: &WorldRef<'_>, out: &mut Writer<'_>) {
        (0..Self::count(world)).filter_map(|i| Self::get(world, i)).for_each(|item| item.put(out));
    }

    /// Reads `count` items.
    fn load(load: &mut Load<'_, '_, '_>, count: u32) -> Result<(), FormatError> {
        Self::load_each(load, count)
    }

    #[inline]
    fn load_each(load: &mut Load<'_, '_, '_>, count: u32) -> Result<(), FormatError> {
        for index in 0..count {
            let item = load.input.take().filter(|item| Self::is_valid(item, &load.seen));
            let item = item.ok_or(Self::invalid(index))?;
            Self::note(&item, &mut load.seen);
            if let Some(world) = &mut load.world {
                Self::store(world, index, item);
            }
        }
        Ok(())
    }

    fn invalid(index: u32) -> FormatError {
        FormatError::Invalid { thing: Self::THING, index: Some(index) }
    }

    /// Says how two unequal items differ.
    fn explain(_head: &Head, index: u32, items: [&Self::Item; 2]) -> Option<Difference> {
        Difference::between(Self::THING, Some(index), items)
    }
}

/// What has been read so far.
#[repr(C, align(8))] // So that it is cleared by the routine that a header is.
pub(crate) struct Seen<'a> {
    counts: [u32; SECTIONS],
    pub(crate) head: &'a Head,
    /// What the bodies so far take.
    pub(crate) sprite_bytes: u32,
    /// The lowest index of a body that the next item of this section may have.
    pub(crate) next_body: u32,
}

impl<'a> Seen<'a> {
    pub(crate) fn new(head: &'a Head) -> Self {
        Self { head, sprite_bytes: 0, next_body: 0, counts: [0; SECTIONS] }
    }

    /// The count of this section or an earlier one.
    #[inline]
    pub(crate) fn count<S: Section>(&self) -> u32 {
        self.counts.get(usize::from(S::TAG - 1)).copied().unwrap_or(0)
    }
}

/// Where a restored world keeps its terrain, if that is read-only.
#[derive(Clone, Copy)]
pub(crate) enum Home {
    Storage,
    /// In these bytes, which are the whole state.
    InState(&'static [u8]),
    /// Where the world has it now, since the storage has `room` for too few bytes.
    Own {
        mask: &'static [u8],
        room: u32,
    },
}

/// One pass over a saved state.
pub(crate) struct Load<'a, 'source, 'world> {
    pub(crate) input: &'a mut Reader<'source>,
    pub(crate) seen: Seen<'a>,
    /// `None` in a pass that only checks.
    pub(crate) world: Option<&'a mut World<'world>>,
    pub(crate) home: Home,
}

/// A section's code behind pointers, so that a firmware links only what its storage lists.
#[derive(Debug)]
pub(crate) struct Codec {
    pub(crate) save: Saver,
    pub(crate) load: Loader,
}

pub(crate) type Saver = fn(&WorldRef<'_>, &mut Writer<'_>);
pub(crate) type Loader = fn(&mut Load<'_, '_, '_>, u32) -> Result<(), FormatError>;

impl Codec {
    pub(crate) const fn of<S: Section>() -> Self {
        known(S::SINCE);
        Self { save: save::<S>, load: load::<S> }
    }
}

fn save<S: Section>(world: &WorldRef<'_>, out: &mut Writer<'_>) {
    let count = S::count(world);
    if count > 0 {
        out.version().need(S::SINCE);
        S::TAG.put(out);
        count.put(out);
        match S::ITEM_BYTES {
            Some(bytes) => out.sized(count * bytes, |out| S::save(world, out)),
            None => S::save(world, out),
        }
    }
}

fn load<S: Section>(load: &mut Load<'_, '_, '_>, count: u32) -> Result<(), FormatError> {
    if !S::counts(load.seen.head).contains(&count) {
        return Err(FormatError::invalid("count"));
    }
    if let Some(seen) = load.seen.counts.get_mut(usize::from(S::TAG - 1)) {
        *seen = count;
    }
    if count > 0 {
        load.input.version().need(S::SINCE);
    }
    S::load(load, count)
}

/// The tag and count that lead a section, read ahead since empty sections are left out.
#[derive(Default)]
pub(crate) struct Lead(Option<(u8, u32)>);

impl Lead {
    /// The count of section `tag`, which is 0 if another comes next. Ask in the order of the tags.
    pub(crate) fn count(&mut self, input: &mut Reader<'_>, tag: u8) -> Option<u32> {
        if self.0.is_none() && !input.is_done() {
            self.0 = Some((input.take()?, input.take().filter(|&count| count > 0)?));
        }
        Some(self.0.take_if(|next| next.0 == tag).map_or(0, |(_, count)| count))
    }

    /// Whether a section was met that nobody asked for.
    pub(crate) fn is_unclaimed(&self) -> bool {
        self.0.is_some()
    }
}
