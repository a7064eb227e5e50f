//! Sharing islands between threads.
//!
//! Bodies, manifolds and joints are moved so that those of each part lie together in their old order, and are moved back
//! afterwards. Each part then runs the usual code on slices of its own. Where islands lie in order, nothing moves.

use super::super::mover::{Mover, Seat, list_claimed, mover};
use super::super::{Constraint, Coupling};
use super::Islands;
use crate::dynamics::workers::{MOST_PARTS, Workers};
use crate::math::list;

trait Seated {
    fn seat(&mut self) -> &mut Seat;
}

macro_rules! seated {
    ($($type:ty),*) => {$(
        impl Seated for $type {
            fn seat(&mut self) -> &mut Seat {
                &mut self.seat
            }
        }
    )*};
}
seated!(Mover, Constraint, Coupling);

/// How many items each part has.
#[derive(Clone, Copy)]
struct Sizes {
    each: [u32; MOST_PARTS],
    last: u8,
    is_sorted: bool,
}

impl Sizes {
    const EMPTY: Self = Self { each: [0; MOST_PARTS], last: 0, is_sorted: true };

    /// Seats item `home` in a part, or with the last if any will do. Its goal counts from the start of the part.
    #[inline]
    fn seat(&mut self, home: usize, part: Option<u8>) -> Seat {
        let part = part.unwrap_or(self.last);
        (self.is_sorted, self.last) = (self.is_sorted && part >= self.last, part);
        let goal =
            self.each.get_mut(usize::from(part)).map_or(0, |len| core::mem::replace(len, *len + 1));
        Seat { goal, home: home as u32, part }
    }

    fn of(&self, part: usize) -> usize {
        self.each.get(part).map_or(0, |&len| len as usize)
    }

    /// Moves each item to its part, or `back` home, and its `twin` with it.
    fn shuffle<T: Seated, U>(&self, items: &mut [T], twins: &mut [U], back: bool) {
        let starts: [usize; MOST_PARTS] =
            core::array::from_fn(|part| (0..part).map(|it| self.of(it)).sum());
        let goal = |&mut Seat { goal, home, part }: &mut Seat| match back {
            true => home as usize,
            false => starts.get(usize::from(part)).map_or(0, |start| start + goal as usize),
        };
        for at in 0..if self.is_sorted { 0 } else { items.len() } {
            // Each swap puts an item where it belongs.
            for _ in at..items.len() {
                let Some(to) = items.get_mut(at).map(|it| goal(it.seat())).filter(|&to| to != at)
                else {
                    break;
                };
                list::swap(items, at, to);
                list::swap(twins, at, to);
            }
        }
    }
}

/// The body that stands for a group. While groups are found, a seat's `home` is a body of the same with no higher index.
fn root(movers: &mut [Mover], mut index: u16) -> u16 {
    while mover(movers, index).seat.home < u32::from(index) {
        let above = mover(movers, mover(movers, index).seat.home as u16).seat.home;
        movers.get_mut(usize::from(index)).into_iter().for_each(|it| it.seat.home = above);
        index = above as u16;
    }
    index
}

/// The part of a constraint's bodies, which it then names by their places in that.
#[inline]
fn localise(movers: &[Mover], bodies: &mut [u16; 2]) -> Option<u8> {
    let seat = |body: &mut u16| {
        let seat = movers.get(usize::from(*body))?.seat;
        *body = seat.goal as u16;
        Some(seat.part)
    };
    bodies.iter_mut().filter_map(seat).last()
}

impl Islands<'_> {
    /// Groups the bodies that any constraint joins, kinematic ones too. A root's `goal` is how many are claimed.
    fn group(&mut self) {
        for (index, it) in self.movers.iter_mut().enumerate() {
            let home = it.parent.min(index as u16).into();
            it.seat = Seat { home, ..Seat::EMPTY };
        }
        let ties = self.joints.iter().zip(&*self.couplings).filter(|it| it.1.is_active);
        for bodies in
            self.constraints.iter().map(|it| it.bodies).chain(ties.map(|it| it.0.tie.bodies))
        {
            if let [Some(a), Some(b)] = bodies.map(|index| self.movers.get(usize::from(index)))
                && a.seat.home != b.seat.home
            {
                let [a, b] = bodies.map(|index| root(self.movers, index));
                self.movers
                    .get_mut(usize::from(a.max(b)))
                    .into_iter()
                    .for_each(|it| it.seat.home = a.min(b).into());
            }
        }
        for index in 0..self.movers.len() as u16 {
            let (root, weight) = (root(self.movers, index), mover(self.movers, index).is_claimed);
            self.movers
                .get_mut(usize::from(index))
                .into_iter()
                .for_each(|it| it.seat.home = root.into());
            self.movers
                .get_mut(usize::from(root))
                .into_iter()
                .for_each(|it| it.seat.goal += u32::from(weight));
        }
    }

    /// Deals the groups to so many parts. Returns their sizes, if none has nearly all the work.
    fn seat_bodies(&mut self, parts: usize) -> Option<Sizes> {
        let (mut sizes, mut dealt) = (Sizes::EMPTY, 0);
        for index in 0..self.movers.len() {
            let Seat { goal: weight, home: root, .. } = self.movers.get(index)?.seat;
            let part = match weight as usize {
                _ if root as usize != index => Some(self.movers.get(root as usize)?.seat.part),
                0 => None,
                weight if 8 * weight > 7 * self.claimed => return None,
                weight => {
                    dealt += weight;
                    Some(((dealt - weight.div_ceil(2)) * parts).checked_div(self.claimed)? as u8)
                }
            };
            self.movers.get_mut(index)?.seat = sizes.seat(index, part);
        }
        Some(sizes)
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
            *body = self.movers.get(usize::from(*body)).map_or(*body, |it| it.seat.home as u16);
        }
    }

    /// `None`, with nothing done, if that would not pay.
    #[inline(never)]
    pub(super) fn run_in_parts(
        &mut self,
        workers: &mut Workers<'_>,
        mut scratch: &mut [i32],
    ) -> Option<()> {
        let parts = Some(workers.parts_for(self.claimed)).filter(|&parts| parts > 1)?;
        self.group();
        let (bodies, mut contacts, mut joints) =
            (self.seat_bodies(parts)?, Sizes::EMPTY, Sizes::EMPTY);
        for (at, it) in self.constraints.iter_mut().enumerate() {
            it.seat = contacts.seat(at, localise(self.movers, &mut it.bodies));
        }
        for (at, (slot, it)) in self.joints.iter_mut().zip(&mut *self.couplings).enumerate() {
            let part = it.is_active.then(|| localise(self.movers, &mut slot.tie.bodies));
            it.seat = joints.seat(at, part.flatten());
        }
        let sizes = [bodies, contacts, joints];
        self.shuffle(&sizes, false);

        // Scratch goes by constraints, with a batch or two over for each part.
        let need =
            |part: usize| (contacts.of(part) + joints.of(part) + 32 + bodies.of(part) / 16) as u64;
        let (words, needs) = (scratch.len() as u64, (0..parts).map(need).sum::<u64>());
        let (mut movers, mut constraints) = (&mut *self.movers, &mut *self.constraints);
        let (mut ties, mut couplings) = (&mut *self.joints, &mut *self.couplings);
        let shares = (0..parts).filter_map(|part| {
            let islands = Islands {
                movers: movers.split_off_mut(..bodies.of(part))?,
                claimed: 0,
                constraints: constraints.split_off_mut(..contacts.of(part))?,
                joints: ties.split_off_mut(..joints.of(part))?,
                couplings: couplings.split_off_mut(..joints.of(part))?,
            };
            Some((
                islands,
                scratch.split_off_mut(..(words * need(part)).checked_div(needs)? as usize)?,
            ))
        });
        workers.each(shares, |(islands, scratch)| islands.run_part(scratch));

        self.shuffle(&sizes, true);
        list_claimed(self.movers);
        Some(())
    }
}
