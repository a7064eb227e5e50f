//! Sharing the substeps between threads, by islands.

use super::super::super::seating::{Seat, Seated, Sizes, follow, home, localise, portions, unite};
use super::super::mover::{Mover, list_claimed};
use super::super::{Constraint, Coupling};
use super::Islands;
use crate::dynamics::workers::Workers;

macro_rules! seated {
    ($($type:ty),*) => {$(
        impl Seated for $type {
            #[inline]
            fn seat(&self) -> Seat {
                self.seat
            }

            #[inline]
            fn sit(&mut self, seat: Seat) {
                self.seat = seat;
            }
        }
    )*};
}
seated!(Mover, Constraint, Coupling);

impl Islands<'_> {
    /// Groups the bodies that any constraint joins, kinematic ones too.
    fn group(&mut self) {
        for (index, it) in self.movers.iter_mut().enumerate() {
            follow(it, it.parent.min(index as u16));
        }
        let ties = self.joints.iter().zip(&*self.couplings).filter(|it| it.1.is_active);
        let pairs =
            self.constraints.iter().map(|it| it.bodies).chain(ties.map(|it| it.0.tie.bodies));
        pairs.for_each(|pair| unite(self.movers, pair));
    }

    fn shuffle(&mut self, [bodies, contacts, joints]: &[Sizes; 3], back: bool) {
        bodies.shuffle::<_, ()>(self.movers, &mut [], back);
        contacts.shuffle::<_, ()>(self.constraints, &mut [], back);
        joints.shuffle(self.couplings, self.joints, back);
    }

    /// Runs a part, and gives its constraints their bodies' true indices again.
    fn run_part(mut self, scratch: &mut [i32]) {
        self.claimed = list_claimed(self.movers);
        self.run(scratch);
        let ties = self.joints.iter_mut().zip(&*self.couplings).filter(|it| it.1.was_active());
        let all = self.constraints.iter_mut().map(|it| &mut it.bodies);
        for body in all.chain(ties.map(|it| &mut it.0.tie.bodies)).flatten() {
            *body = home(self.movers, *body);
        }
    }

    /// `None`, with nothing done, if that would not pay.
    #[inline(never)]
    pub(super) fn run_in_parts(
        &mut self,
        workers: &mut Workers<'_>,
        scratch: &mut [i32],
    ) -> Option<()> {
        let parts = Some(workers.parts_for(self.claimed)).filter(|&parts| parts > 1)?;
        self.group();
        let (bodies, mut contacts, mut joints) =
            (Sizes::deal(self.movers, parts, |_, it| it.is_claimed)?, Sizes::EMPTY, Sizes::EMPTY);
        for (at, it) in self.constraints.iter_mut().enumerate() {
            it.seat = contacts.seat(at, localise(self.movers, it.bodies.each_mut()));
        }
        for (at, (slot, it)) in self.joints.iter_mut().zip(&mut *self.couplings).enumerate() {
            let part = it.is_active.then(|| localise(self.movers, slot.tie.bodies.each_mut()));
            it.seat = joints.seat(at, part.flatten());
        }
        let sizes = [bodies, contacts, joints];
        self.shuffle(&sizes, false);

        // Scratch goes by constraints, with a batch or two over for each part.
        let need = |part: usize| contacts.of(part) + joints.of(part) + 32 + bodies.of(part) / 16;
        let (mut movers, mut constraints) = (&mut *self.movers, &mut *self.constraints);
        let (mut ties, mut couplings) = (&mut *self.joints, &mut *self.couplings);
        let shares = portions(scratch, parts, need).enumerate().filter_map(|(part, scratch)| {
            let islands = Islands {
                movers: movers.split_off_mut(..bodies.of(part))?,
                claimed: 0,
                constraints: constraints.split_off_mut(..contacts.of(part))?,
                joints: ties.split_off_mut(..joints.of(part))?,
                couplings: couplings.split_off_mut(..joints.of(part))?,
            };
            Some((islands, scratch))
        });
        workers.each(shares, |(islands, scratch)| islands.run_part(scratch));

        self.shuffle(&sizes, true);
        list_claimed(self.movers);
        Some(())
    }
}
