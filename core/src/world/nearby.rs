//! The bodies that may meet an area, by way of the broad phase.

use super::memory::{Access, MemoryRef};
use super::{World, first};
use crate::dynamics::body::BodyId;
use crate::dynamics::body::broad_phase::Area;
use crate::dynamics::body::slot::BodySlot;
use crate::geometry::Bounds;
use crate::math::list;

/// How many are found with each search.
const BATCH: usize = 32;

/// Live bodies by rising index, each once.
#[derive(Clone)]
pub(super) struct Nearby<'a> {
    memory: MemoryRef<'a>,
    area: Area,
    /// Found and not yet given, the highest first.
    batch: heapless::Vec<u16, BATCH>,
    /// The lowest index that no search has covered.
    from: usize,
    /// Whether it goes through all that are left, since there is no grid or most of them are hits.
    scans: bool,
}

impl<'a> Nearby<'a> {
    fn slots(&self) -> &'a [BodySlot] {
        first(self.memory.bodies, self.memory.header.bodies)
    }

    /// Finds the lowest that are left.
    #[inline(never)]
    fn search(&mut self) {
        let (slots, listing, mut hits) = (self.slots(), &self.memory.header.listing, 0usize);
        let Self { batch, from, .. } = self;
        let mut offer = |index: usize| {
            hits += usize::from(index >= *from);
            if index >= *from
                && let Err(at) = batch.binary_search_by(|it| (index as u16).cmp(it))
            {
                match (batch.is_full(), at) {
                    (true, 0) => {}
                    (true, _) => {
                        list::remove(batch, 0);
                        list::insert(batch, at - 1, index as u16);
                    }
                    (false, _) => _ = list::insert(batch, at, index as u16),
                }
            }
        };
        if listing.near_unmoved(self.memory.body_scratch, self.area, &mut offer).is_none() {
            return self.scans = true;
        }
        let meets = |slot: &BodySlot| {
            slot.live && self.area.meets(Area::new(slot.bounds(slot.body.position).pixels()))
        };
        listing.moved(slots).filter(|&at| slots.get(at).is_some_and(meets)).for_each(offer);
        *from = batch
            .first()
            .filter(|_| batch.is_full())
            .map_or(slots.len(), |&last| usize::from(last) + 1);
        self.scans = (hits / BATCH).saturating_mul(hits) > 2 * slots.len();
    }
}

impl<'a> Iterator for Nearby<'a> {
    type Item = (BodyId, &'a BodySlot);

    fn next(&mut self) -> Option<Self::Item> {
        // Each round gives a body, moves `from` on, or starts to scan.
        loop {
            let index = match self.batch.pop() {
                Some(index) => index.into(),
                None if self.scans || self.from >= self.slots().len() => {
                    self.from += 1;
                    self.from - 1
                }
                None => {
                    self.search();
                    continue;
                }
            };
            let slot = self.slots().get(index)?;
            if slot.live {
                return Some((slot.id(index), slot));
            }
        }
    }
}

impl<M: Access> World<'_, M> {
    /// At least the bodies that meet `bounds`.
    pub(super) fn nearby(&self, bounds: Bounds) -> Nearby<'_> {
        let (memory, area) = (self.memory.shared(), Area::new(bounds.pixels()));
        Nearby { memory, area, batch: heapless::Vec::new(), from: 0, scans: false }
    }
}
