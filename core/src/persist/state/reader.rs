//! Reading a block, and telling one that is cut or damaged from one that is wrong.

use super::hash::Xxh64;
use super::writer::{LATER, guard};
use super::{BUFFER, FormatError, Kind, Source};
use crate::value::version::{NEWEST, Version};
use crate::value::wire::Input;

/// Reads one block. It never takes a byte past the block from its source.
pub(crate) struct Reader<'a> {
    /// The unread part of `buffer` is from here to its end.
    at: usize,
    /// Bytes of the contents that are still in the source.
    left: u32,
    /// Bytes taken from the source.
    fetched: u32,
    source: &'a mut dyn Source,
    /// Why the source gave out, if it did.
    failure: Option<FormatError>,
    version: Version,
    /// A pointer, so that the sections that a storage links bring no source or checksum with them.
    refill: fn(&mut Self),
    hash: Xxh64,
    buffer: [u8; BUFFER],
}

impl<'a> Reader<'a> {
    /// Reads a block with `contents`, after the preamble of `file` if it opens one. Returns the
    /// checksum too. An error of `contents` stands only if the block is whole and undamaged.
    pub(crate) fn block<T>(
        source: &'a mut dyn Source,
        file: Option<Kind>,
        seed: u64,
        contents: impl FnOnce(&mut Self) -> Result<T, FormatError>,
    ) -> Result<(T, u64), FormatError> {
        let hash = Xxh64::new(seed);
        let (version, buffer) = (Version::new(1), [0; BUFFER]);
        let (at, failure, refill) = (BUFFER, None, Self::refill);
        let mut input =
            Self { at, left: 0, fetched: 0, source, failure, version, refill, hash, buffer };
        input.open(file)?;
        let result = match input.version.stated {
            version if version > NEWEST => Err(FormatError::Newer { version }),
            _ => contents(&mut input),
        };
        let spare = !input.is_done();
        let checksum = input.close()?;
        let value = result?;
        // Any other version would give one world two digests.
        if input.version.needed != input.version.stated {
            return Err(FormatError::invalid("version"));
        }
        if spare { Err(FormatError::invalid("length")) } else { Ok((value, checksum)) }
    }

    /// Reads up to the contents, and finds their version.
    #[inline]
    fn open(&mut self, file: Option<Kind>) -> Result<(), FormatError> {
        if let Some(kind) = file {
            for expected in kind.magic() {
                if self.unbuffered()? != [expected] {
                    return Err(FormatError::NotA(kind));
                }
            }
            self.version.stated = u16::from_le_bytes(self.unbuffered()?);
        }
        let stated = u16::from_le_bytes(self.unbuffered()?);
        self.left = u32::from_le_bytes(self.unbuffered()?);
        if stated != guard(self.left) {
            return Err(FormatError::Damaged);
        }
        if file.is_none() {
            match self.take() {
                // No contents need version 0, so a mark that is cut or idle is refused.
                Some(LATER) => self.version.stated = self.take().filter(|&n| n > 1).unwrap_or(0),
                Some(_) => self.at -= 1,
                None => {}
            }
        }
        Ok(())
    }

    /// Passes over what is unread, and checks the checksum.
    fn close(&mut self) -> Result<u64, FormatError> {
        while self.left > 0 && self.failure.is_none() {
            self.at = BUFFER;
            self.refill();
        }
        self.failure.map_or(Ok(()), Err)?;
        let checksum = self.hash.digest();
        let stated = u64::from_le_bytes(self.unbuffered()?);
        if stated == checksum { Ok(checksum) } else { Err(FormatError::Damaged) }
    }

    fn unbuffered<const N: usize>(&mut self) -> Result<[u8; N], FormatError> {
        let mut bytes = [0; N];
        fetch(self.source, &mut self.hash, &mut bytes)?;
        self.fetched += N as u32;
        Ok(bytes)
    }

    /// Adds as much as fits to what is unread.
    #[inline(never)]
    fn refill(&mut self) {
        let count = if self.failure.is_some() { 0 } else { self.left.min(self.at as u32) };
        let start = self.at - count as usize;
        let window = self.buffer.get_mut(start..).unwrap_or_default();
        // Less than one number is ever kept.
        let kept = BUFFER - self.at;
        for index in 0..kept {
            let byte = window.get(index + count as usize).copied();
            window.get_mut(index).zip(byte).into_iter().for_each(|(to, from)| *to = from);
        }
        match fetch(self.source, &mut self.hash, window.get_mut(kept..).unwrap_or_default()) {
            Ok(()) => self.at = start,
            Err(failure) => (self.failure, self.at) = (Some(failure), BUFFER),
        }
        (self.left, self.fetched) = (self.left - count, self.fetched.wrapping_add(count));
    }

    /// Whether all of the contents were read.
    pub(crate) fn is_done(&self) -> bool {
        self.left == 0 && self.at == BUFFER
    }

    /// How far the next byte is from the first one read.
    pub(crate) fn offset(&self) -> usize {
        self.fetched.wrapping_sub((BUFFER - self.at) as u32) as usize
    }

    /// The next bytes: at least one, and no more than `most`.
    pub(crate) fn piece(&mut self, most: usize) -> Option<&[u8]> {
        if self.at == BUFFER {
            (self.refill)(self);
        }
        let start = self.at;
        self.at += most.min(BUFFER - start);
        self.buffer.get(start..self.at).filter(|piece| !piece.is_empty())
    }
}

impl Input for Reader<'_> {
    fn version(&mut self) -> &mut Version {
        &mut self.version
    }

    #[cfg_attr(not(target_os = "none"), inline)]
    #[cfg_attr(small_cpu, inline(never))]
    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        if self.at > BUFFER - N {
            (self.refill)(self);
        }
        let bytes = *self.buffer.get(self.at..)?.first_chunk()?;
        self.at += N;
        Some(bytes)
    }
}

/// Fills all of `buffer`.
fn fetch(source: &mut dyn Source, hash: &mut Xxh64, buffer: &mut [u8]) -> Result<(), FormatError> {
    let mut rest = &mut *buffer;
    while !rest.is_empty() {
        match source.read(rest)? {
            0 => return Err(FormatError::Truncated),
            count => rest = rest.get_mut(count..).ok_or(FormatError::ReadFailed)?,
        }
    }
    hash.update(buffer);
    Ok(())
}
