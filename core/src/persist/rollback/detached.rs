//! Snapshots that keep a copy of read-only terrain, for the C ABI, where nothing proves that a mask
//! lasts for ever.

use super::Snapshot;
use crate::world::memory::{Access, TerrainHome};
use crate::{Error, Mask, Setup, Storage, Terrain, World, WorldRef};

#[doc(hidden)]
impl<S: Storage> Snapshot<S> {
    /// As [`take`](Self::take), but read-only terrain is copied if the storage has room for it.
    pub fn take_detached(&mut self, world: &World<'_, impl Access>) -> Result<(), Error> {
        self.detached(borrowed(&world.to_ref()), |snapshot| snapshot.take(world))
    }

    /// As [`restore`](Self::restore). A world that borrows the very pixels of the copy goes on
    /// borrowing them, and any other needs room for them.
    pub fn restore_detached(&mut self, world: &mut World<'_>) -> Result<(), Error> {
        self.detached(borrowed(&world.to_ref()), |snapshot| snapshot.restore(world))
    }

    /// While `transfer` runs, the world's mask stands in for an equal copy, so that no terrain moves.
    fn detached(
        &mut self,
        mask: Option<Mask<'static>>,
        transfer: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let own = self.open();
        let locked = own.memory.header.terrain == TerrainHome::Locked;
        let equal = mask.filter(|&mask| locked && same_pixels(own.terrain(), mask));
        if let Some(mask) = equal {
            own.memory.header.terrain = TerrainHome::ReadOnly(mask.bytes());
        }
        let result = transfer(self);

        let mut own = self.open();
        let (held, room) = (borrowed(&own.to_ref()), own.memory.terrain.len());
        if let Some(held) = held.filter(|held| held.bytes().len() <= room) {
            if equal.is_none() {
                let setup = Setup::new(held.width(), held.height(), own.limits());
                own.load_terrain(&setup.with_terrain(Terrain::Writable(held)));
            }
            own.memory.header.terrain = TerrainHome::Locked;
        }
        result
    }
}

fn borrowed(world: &WorldRef<'_>) -> Option<Mask<'static>> {
    let header = world.memory.header;
    let TerrainHome::ReadOnly(bytes) = header.terrain else { return None };
    Mask::new(header.width, header.height, bytes)
}

/// Bits past the width do not count.
fn same_pixels(a: Mask<'_>, b: Mask<'_>) -> bool {
    let (stride, padding) = (a.stride().max(1), a.width().wrapping_neg() % 8);
    let same_row = |(a, b): (&[u8], &[u8])| {
        let parts = a.split_last().zip(b.split_last());
        parts.is_some_and(|((a_end, a), (b_end, b))| a == b && (a_end ^ b_end) >> padding == 0)
    };
    (a.width(), a.height()) == (b.width(), b.height())
        && a.bytes().chunks(stride).zip(b.bytes().chunks(stride)).all(same_row)
}
