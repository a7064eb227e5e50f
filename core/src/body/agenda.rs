//! The body whose contact comes next.
//!
//! The agenda is a tournament tree, of which each body's slot holds two nodes. Node n is the greatest
//! of nodes 2n and 2n + 1, and the leaves are the bodies. Every step leaves it empty, which is all
//! zero, so it is never cleared or saved.

use super::slot::BodySlot;

/// Enters body `index` at `rank`, which is below 2^47, or takes it out.
#[inline]
pub(super) fn schedule(slots: &mut [BodySlot], index: usize, rank: Option<u64>) {
    let mut node = slots.len() + index;
    let mut key = rank.map_or(0, |rank| !(rank << 16 | index as u64));
    // Going all the way is quicker than a wrong guess at where it could stop.
    while node > 0
        && let Some(BodySlot { agenda: pair, .. }) = slots.get_mut(node / 2)
    {
        let [own, rival] = if node % 2 == 0 { [0, 1] } else { [1, 0] };
        let best = pair.get(rival).map_or(key, |&rival| key.max(rival));
        pair.get_mut(own).into_iter().for_each(|own| *own = key);
        (node, key) = (node / 2, best);
    }
}

#[inline]
pub(super) fn holds(slots: &[BodySlot], index: usize) -> bool {
    let node = slots.len() + index;
    slots.get(node / 2).and_then(|slot| slot.agenda.get(node % 2)).is_some_and(|&key| key != 0)
}

/// The body of the lowest rank. Of equals, the one with the lowest index.
#[inline]
pub(super) fn first(slots: &[BodySlot]) -> Option<usize> {
    let [_, root] = slots.first()?.agenda;
    (root != 0).then_some(usize::from(!root as u16))
}

/// Empties what a step left behind, which it does only if a user's force has panicked in it.
pub(super) fn recover(slots: &mut [BodySlot]) {
    if first(slots).is_some() {
        slots.iter_mut().for_each(|slot| slot.agenda = [0; 2]);
    }
}
