//! Reading a recording's blocks, without playing them.

use super::{Entry, RULES, ReplayError};
use crate::persist::state::reader::Reader;
use crate::persist::state::{self, FormatError, Kind, SliceSource, Source};
use crate::value::wire::Input;

/// What a valid recording holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Summary<'a> {
    /// The saved state that it starts from.
    pub state: &'a [u8],
    /// What that state holds.
    pub start: state::Summary,
    /// How many steps it takes.
    pub ticks: u64,
    /// How many commands it applies.
    pub commands: u64,
    /// The digest at its end.
    pub digest: u64,
}

/// Checks all of a recording's bytes, without playing it. Bytes after its end are ignored.
pub fn inspect(bytes: &[u8]) -> Result<Summary<'_>, ReplayError> {
    let mut source = SliceSource::new(bytes);
    read_opening(&mut source)?;
    let from_state = source.rest();
    let start = state::restore::inspect_from(&mut source)?;
    let state = from_state.get(..from_state.len() - source.rest().len()).unwrap_or_default();
    let (mut chain, mut ticks, mut commands) = (start.digest, 0, 0);
    // Each round takes bytes from the slice.
    loop {
        match read_entry(&mut source, &mut chain)? {
            Entry::Apply { .. } => commands += 1,
            Entry::Step { ticks: more, .. } => ticks += u64::from(more),
            Entry::End { digest } => return Ok(Summary { state, start, ticks, commands, digest }),
        }
    }
}

/// Reads what comes before the starting state: the version of its rules.
#[inline(never)]
pub(super) fn read_opening(source: &mut dyn Source) -> Result<u32, ReplayError> {
    let (version, _) = Reader::block(source, Some(Kind::Recording), 0, |input| {
        input.take().ok_or(FormatError::invalid("length"))
    })?;
    if version <= RULES { Ok(version) } else { Err(ReplayError::Rules { version }) }
}

/// `chain` is the checksum of the block before, and becomes this one's.
#[inline(never)]
pub(super) fn read_entry(source: &mut dyn Source, chain: &mut u64) -> Result<Entry, FormatError> {
    let (entry, checksum) = Reader::block(source, None, *chain, |input| {
        let entry = input.take().filter(|entry| !matches!(entry, Entry::Step { ticks: 0, .. }));
        entry.ok_or(FormatError::invalid("entry"))
    })?;
    *chain = checksum;
    Ok(entry)
}
