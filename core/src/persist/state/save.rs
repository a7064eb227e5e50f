//! Saving a world, and its digest.

use super::head::Head;
use super::sections::savers;
use super::writer::{FRAMING, PREAMBLE, Sink, Writer, write_block};
use super::{FormatError, Kind};
use crate::value::wire::Wire;
use crate::world::memory::Access;
use crate::world::{World, WorldRef};

impl<M: Access> World<'_, M> {
    /// A hash of all that decides its future, and the same on every machine: the checksum of its
    /// saved state. It finds accidents, and is no defence against forgery.
    pub fn digest(&self) -> u64 {
        self.to_ref().write_state(&mut |_| {})
    }

    /// How many bytes its saved state takes.
    pub fn saved_len(&self) -> usize {
        let (length, _) = Writer::measure(&|out| self.to_ref().write_contents(out));
        (PREAMBLE + FRAMING + length) as usize
    }

    /// Saves it into the front of `buffer`, and returns that part. A buffer that is shorter than
    /// [`saved_len`](Self::saved_len) is left as it was.
    pub fn save<'b>(&self, buffer: &'b mut [u8]) -> Result<&'b [u8], FormatError> {
        let len = self.saved_len();
        let saved = buffer.get_mut(..len).ok_or(FormatError::NoRoom { needed: len as u32 })?;
        let mut rest = &mut *saved;
        self.to_ref().write_state(&mut |piece| {
            let room = rest.split_off_mut(..piece.len()).unwrap_or_default();
            room.iter_mut().zip(piece).for_each(|(to, from)| *to = *from);
        });
        Ok(saved)
    }

    /// Saves it piece by piece, and returns its digest. After an error, `write` is not called again.
    pub fn save_with<E>(&self, write: impl FnMut(&[u8]) -> Result<(), E>) -> Result<u64, E> {
        until_error(write, |sink| self.to_ref().write_state(sink))
    }
}

impl WorldRef<'_> {
    pub(crate) fn write_state(&self, sink: &mut Sink<'_>) -> u64 {
        write_block(sink, Some(Kind::State), 0, &|out| self.write_contents(out))
    }

    fn write_contents(&self, out: &mut Writer<'_>) {
        Head::of(self).put(out);
        savers(&self.memory.links.codecs).for_each(|save| save(self, out));
    }
}

/// Gives `produce` a sink that passes bytes to `write` until that fails.
pub(crate) fn until_error<T, E>(
    mut write: impl FnMut(&[u8]) -> Result<(), E>,
    produce: impl FnOnce(&mut Sink<'_>) -> T,
) -> Result<T, E> {
    let mut result = Ok(());
    let value = produce(&mut |piece| {
        if result.is_ok() {
            result = write(piece);
        }
    });
    result.map(|()| value)
}
