//! Lasting contacts, and the impulses that they carry from one tick to the next.

use crate::math::{Normal, Share, list};

/// The room for contacts that comes with room for a body. What touches what is a planar graph, which has
/// fewer than three edges for each vertex.
pub(crate) const CONTACTS_PER_BODY: usize = 3;

/// Stands for terrain, a segment or a wall. No body has this index.
pub(crate) const FIXED: u16 = u16::MAX;

/// Room for one lasting contact in a world's storage.
///
/// Impulses are held as the change that they make to the relative velocity in a substep, with 20
/// fraction bits. Their range then does not depend on the masses.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactSlot {
    /// The index of the body that keeps it. Contacts are in the order of this.
    pub(crate) body: u16,
    /// Another's index, or [`FIXED`].
    pub(crate) other: u16,
    /// Out of the other, at unit length.
    pub(crate) normal: Normal,
    pub(crate) normal_impulse: i32,
    pub(crate) tangent_impulse: i32,

    // The rest is set anew in each step, and never saved.
    /// In raw units. Negative where they overlap.
    pub(super) gap: i32,
    /// The raw speed at which they must part.
    pub(super) bias: u16,
    /// The body's share of an impulse, by mass.
    pub(super) share: Share,
    /// The most tangent impulse for each unit of normal impulse, with 16 fraction bits.
    pub(super) friction: i32,
    /// While impulses are found, the most tangent impulse. After that, the next contact with the
    /// same other.
    pub(super) spare: u32,
}

impl ContactSlot {
    /// Unused, and all zero.
    pub(crate) const EMPTY: Self = Self {
        body: 0,
        other: 0,
        normal: Normal::NONE,
        normal_impulse: 0,
        tangent_impulse: 0,
        gap: 0,
        bias: 0,
        share: Share::ZERO,
        friction: 0,
        spare: 0,
    };
}

/// A world's contacts, during a step.
pub(crate) struct Contacts<'a> {
    pub(crate) slots: &'a mut [ContactSlot],
    pub(crate) len: usize,
    /// How many found no room in this step.
    pub(crate) dropped: u32,
}

impl Contacts<'_> {
    pub(super) fn all(&self) -> &[ContactSlot] {
        self.slots.get(..self.len).unwrap_or_default()
    }

    pub(super) fn all_mut(&mut self) -> &mut [ContactSlot] {
        self.slots.get_mut(..self.len).unwrap_or_default()
    }

    /// Starts a new list in the same room. Returns where the old one now starts: it has moved to the
    /// end, where the new one overwrites it last.
    pub(super) fn renew(&mut self) -> usize {
        let len = core::mem::take(&mut self.len).min(self.slots.len());
        let start = self.slots.len() - len;
        if cfg!(small_cpu) {
            (0..len).rev().for_each(|index| list::copy_item(self.slots, index, start + index));
        } else {
            self.slots.copy_within(..len, start);
        }
        start
    }

    /// The old contacts of `body`. `from` moves on past them.
    pub(super) fn old(&self, from: &mut usize, body: u16) -> &[ContactSlot] {
        let rest = self.slots.get((*from).max(self.len)..).unwrap_or_default();
        let before = rest.iter().take_while(|old| old.body < body).count();
        let rest = rest.get(before..).unwrap_or_default();
        let len = rest.iter().take_while(|old| old.body == body).count();
        *from = self.slots.len() - rest.len() + len;
        rest.get(..len).unwrap_or_default()
    }

    pub(super) fn push(&mut self, contact: ContactSlot) {
        match self.slots.get_mut(self.len) {
            Some(slot) => (*slot, self.len) = (contact, self.len + 1),
            None => self.dropped += 1,
        }
    }

    pub(super) fn retain(&mut self, keeps: impl Fn(&ContactSlot) -> bool) {
        for index in 0..core::mem::take(&mut self.len) {
            if self.slots.get(index).is_some_and(&keeps) {
                list::copy_item(self.slots, index, self.len);
                self.len += 1;
            }
        }
    }
}
