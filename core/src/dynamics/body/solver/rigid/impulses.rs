//! The impulses that the next tick starts with.

use super::Rigid;
use super::mover::mover;
use crate::math::list;

impl Rigid<'_, '_, '_, '_> {
    /// Keeps this tick's impulses, among those of the bodies that slept through it.
    #[inline(never)]
    pub(super) fn keep_impulses(&mut self) {
        let super::Stores { impulses, kept, constraints, movers, .. } = self.stores;
        let mut sleepers = 0;
        for at in 0..*kept as usize {
            let sleeps = |index: u16| {
                let is_resting = self
                    .solver
                    .slots
                    .get(usize::from(index))
                    .is_some_and(|it| it.live && it.body.resting);
                is_resting && !mover(movers, index).is_claimed
            };
            if impulses.get(at).is_some_and(|it| sleeps(it.body)) {
                list::swap(impulses, sleepers, at);
                sleepers += 1;
            }
        }
        let new = constraints.iter().take(self.len).filter(|it| it.load() > 0);
        let count = new.clone().count();
        let lost = (sleepers + count).saturating_sub(impulses.len());
        let (mut old, mut end) = (sleepers - lost, sleepers - lost + count);
        *kept = end as u32;
        for constraint in new.rev() {
            while old > 0 && impulses.get(old - 1).is_some_and(|it| it.body > constraint.bodies[0])
            {
                (old, end) = (old - 1, end - 1);
                list::swap(impulses, old, end);
            }
            end -= 1;
            impulses.get_mut(end).into_iter().for_each(|room| *room = constraint.impulses());
        }
    }
}
