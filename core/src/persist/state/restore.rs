//! Checking a saved state, and restoring a world from it.

use super::head::{Head, TerrainKind};
use super::pixels::own_terrain;
use super::reader::Reader;
use super::section::{Home, Lead, Load, Seen};
use super::sections::{ALL, Codecs, loaders};
use super::{FormatError, Kind, SliceSource, Source};
use crate::value::wire::Input;
use crate::{Limits, Setup, World};

/// What a valid saved state holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Summary {
    /// Storage with room for this set-up has room for the state.
    pub setup: Setup<'static>,
    /// The world's tick.
    pub tick: u32,
    /// The world's digest.
    pub digest: u64,
}

/// Checks all of a saved state, with no need of storage. Bytes after its end are ignored.
pub fn inspect(bytes: &[u8]) -> Result<Summary, FormatError> {
    inspect_from(&mut SliceSource::new(bytes))
}

pub(crate) fn inspect_from(source: &mut dyn Source) -> Result<Summary, FormatError> {
    let (mut setup, mut tick) = (Setup::new(0, 0, Limits::NONE), 0);
    let note = &mut |head: &Head| (setup, tick) = (head.setup(false), head.tick);
    let digest = read(source, &ALL, Pass::Inspect(note), None)?;
    Ok(Summary { setup, tick, digest })
}

/// What a reading does besides checking the bytes.
enum Pass<'a, 'world> {
    /// Shows this the head.
    Inspect(&'a mut dyn FnMut(&Head)),
    /// Checks that they fit this world's storage.
    Check(&'a World<'world>),
    /// Does so too, and replaces the world as it goes.
    Load(&'a mut World<'world>),
}

/// Returns the digest.
#[inline(never)]
fn read(
    source: &mut dyn Source,
    linked: &Codecs,
    mut pass: Pass<'_, '_>,
    lasting: Option<&'static [u8]>,
) -> Result<u64, FormatError> {
    let ((), digest) = Reader::block(source, Some(Kind::State), 0, |input| {
        let Some(ref head) = input.take::<Head>() else { return Err(FormatError::invalid("head")) };
        let target: Option<&World<'_>> = match &mut pass {
            Pass::Inspect(note) => {
                note(head);
                None
            }
            Pass::Check(world) => Some(world),
            Pass::Load(world) => Some(world),
        };
        let own = target.and_then(|world| own_terrain(world, head));
        let home = lasting.map(Home::InState).or(own).unwrap_or(Home::Storage);
        let setup = head.setup(!matches!(home, Home::Storage));
        // New storage holds a world of no size, which can be saved like any other.
        if !head.is_of_no_size() {
            setup.check().map_err(FormatError::Refused)?;
            target
                .map_or(Ok(()), |world| world.check_stores(&setup))
                .map_err(FormatError::Refused)?;
        }
        let mut world = if let Pass::Load(world) = pass { Some(world) } else { None };
        if let Some(world) = &mut world {
            world.reset(&setup);
            world.memory.header.tick = head.tick;
            world.memory.header.mutes_contacts = head.mutes_contacts;
            world.memory.header.is_replica = head.terrain == TerrainKind::Replica;
            world.memory.header.drift = head.drift;
        }
        let (mut load, mut lead) =
            (Load { input, seen: Seen::new(head), world, home }, Lead::default());
        const BAD_SECTION: FormatError = FormatError::invalid("section");
        for (tag, loader) in loaders(linked) {
            let count = lead.count(load.input, tag).ok_or(BAD_SECTION)?;
            loader(&mut load, count)?;
        }
        if lead.is_unclaimed() || !load.input.is_done() { Err(BAD_SECTION) } else { Ok(()) }
    })?;
    Ok(digest)
}

impl World<'_> {
    /// Replaces it by a saved world. An error leaves it unchanged. Bytes after the end of the
    /// state are ignored, so a whole flash page will do.
    ///
    /// Terrain is copied into the storage. Where there is no room, it must be the read-only terrain
    /// that the world already has.
    pub fn restore(&mut self, saved: &[u8]) -> Result<(), FormatError> {
        self.restore_from(&mut SliceSource::new(saved))
    }

    /// As [`restore`](Self::restore), but read-only terrain stays where it is, in flash say, and
    /// takes no storage.
    pub fn restore_in_place(&mut self, saved: &'static [u8]) -> Result<(), FormatError> {
        self.restore_after(&mut SliceSource::new(saved), Some(saved), |_| Ok(())).map(drop)
    }

    /// As [`restore`](Self::restore), from a stream, which is left just after the state.
    ///
    /// A source that can be rewound is read twice, so that an error leaves the world unchanged. If
    /// it cannot, or fails in the second reading, an error leaves an empty world of no size.
    pub fn restore_from(&mut self, source: &mut impl Source) -> Result<(), FormatError> {
        self.restore_after(source, None, |_| Ok(())).map(drop)
    }

    /// Restores from the state that follows what `opening` reads. Returns that, and the state's digest.
    pub(crate) fn restore_after<T, E: From<FormatError>>(
        &mut self,
        source: &mut dyn Source,
        lasting: Option<&'static [u8]>,
        opening: fn(&mut dyn Source) -> Result<T, E>,
    ) -> Result<(T, u64), E> {
        let linked = &self.memory.links.codecs;
        if source.rewind() {
            opening(source)?;
            read(source, linked, Pass::Check(self), lasting)?;
            if !source.rewind() {
                return Err(FormatError::ReadFailed.into());
            }
        }
        let loaded = opening(source)
            .and_then(|first| Ok((first, read(source, linked, Pass::Load(self), lasting)?)));
        if loaded.is_err() {
            self.erase();
        }
        loaded
    }
}
