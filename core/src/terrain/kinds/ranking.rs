//! The few highest, or lowest, of the places that a search meets.

use super::Step;

/// A cell, up to [`MARGIN`] outside the world, and the way that leads on from it: -1, 0 or 1 sideways.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place(u32);

const MARGIN: i32 = 128;

/// A place in scratch.
pub(super) type Slot = [u8; 4];

impl Place {
    #[inline]
    pub(super) fn new(at: Step, side: i32) -> Self {
        Self(((at.y + MARGIN) as u32) << 17 | ((at.x + MARGIN) as u32) << 2 | (side + 1) as u32)
    }

    #[inline]
    pub(super) fn at(self) -> Step {
        Step { x: (self.0 >> 2 & 0x7fff) as i32 - MARGIN, y: (self.0 >> 17) as i32 - MARGIN }
    }

    #[inline]
    pub(super) fn side(self) -> i32 {
        (self.0 & 3) as i32 - 1
    }

    #[inline]
    pub(super) fn load(slot: &Slot) -> Self {
        Self(u32::from_ne_bytes(*slot))
    }

    #[inline]
    pub(super) fn slot(self) -> Slot {
        self.0.to_ne_bytes()
    }
}

/// Keeps the places that lie furthest in one direction, in a binary heap with the nearest on top.
/// Equals go by reading order, so the order of the offers decides nothing.
pub(super) struct Ranking<'a> {
    slots: &'a mut [Slot],
    len: usize,
    direction: Step,
    /// All ones to reverse the reading order.
    mirror: u32,
}

impl<'a> Ranking<'a> {
    pub(super) fn new(slots: &'a mut [Slot], direction: Step, mirrored: bool) -> Self {
        Self { slots, len: 0, direction, mirror: u32::from(mirrored).wrapping_neg() }
    }

    #[cfg_attr(small_cpu, inline(never))]
    fn rank(&self, slot: Slot) -> i64 {
        let place = Place::load(&slot);
        i64::from(place.at().dot(self.direction)) << 32 | i64::from(!place.0 ^ self.mirror)
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    fn get(&self, index: usize) -> Slot {
        self.slots.get(index).copied().unwrap_or_default()
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    fn set(&mut self, index: usize, slot: Slot) {
        if let Some(place) = self.slots.get_mut(index) {
            *place = slot;
        }
    }

    pub(super) fn offer(&mut self, place: Place) {
        let (slot, mut hole) = (place.slot(), self.len);
        let rank = self.rank(slot);
        if hole == self.slots.len() {
            if rank > self.rank(self.get(0)) {
                self.replace_top(slot);
            }
            return;
        }
        while hole > 0 && self.rank(self.get((hole - 1) / 2)) > rank {
            self.set(hole, self.get((hole - 1) / 2));
            hole = (hole - 1) / 2;
        }
        self.set(hole, slot);
        self.len += 1;
    }

    #[inline(never)]
    fn replace_top(&mut self, slot: Slot) {
        let (rank, mut hole) = (self.rank(slot), 0);
        while 2 * hole + 1 < self.len {
            let (left, right) = (2 * hole + 1, (2 * hole + 2).min(self.len - 1));
            let [first, second] = [left, right].map(|child| self.rank(self.get(child)));
            if first.min(second) >= rank {
                break;
            }
            let child = if second < first { right } else { left };
            self.set(hole, self.get(child));
            hole = child;
        }
        self.set(hole, slot);
    }

    /// The furthest first.
    #[inline(never)]
    pub(super) fn sorted(mut self) -> &'a [Slot] {
        let len = self.len;
        while self.len > 1 {
            self.len -= 1;
            let (top, last) = (self.get(0), self.get(self.len));
            self.replace_top(last);
            self.set(self.len, top);
        }
        self.slots.get(..len).unwrap_or_default()
    }
}
