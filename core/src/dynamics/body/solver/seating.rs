//! Sorting whole islands into parts, one after the other, so that each thread gets slices of its own.
//!
//! Things keep their order within a part, and are moved back afterwards. Where islands lie in order, nothing moves.

use crate::dynamics::workers::MOST_PARTS;
use crate::math::list;

/// Where a body or a constraint is among the parts.
///
/// While bodies are grouped, `home` is one of the same group with no higher index. Then a group's first has its weight in `goal`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seat {
    /// Its place in its part, and its own in the world.
    pub(super) goal: u32,
    pub(super) home: u32,
    pub(super) part: u8,
}

impl Seat {
    pub(super) const EMPTY: Self = Self { goal: 0, home: 0, part: 0 };
}

pub(super) trait Seated {
    fn seat(&self) -> Seat;
    fn sit(&mut self, seat: Seat);
}

impl Seated for [i32; 3] {
    #[inline]
    fn seat(&self) -> Seat {
        Seat { goal: self[0] as u32, home: self[1] as u32, part: self[2] as u8 }
    }

    #[inline]
    fn sit(&mut self, Seat { goal, home, part }: Seat) {
        *self = [goal as i32, home as i32, part.into()];
    }
}

/// The world's index of a body. What is fixed has no seat, and keeps its own.
#[inline]
pub(super) fn home(bodies: &[impl Seated], index: u16) -> u16 {
    bodies.get(usize::from(index)).map_or(index, |it| it.seat().home as u16)
}

/// Puts a body into the group of one with no higher index.
#[inline]
pub(super) fn follow(body: &mut impl Seated, leader: u16) {
    body.sit(Seat { home: leader.into(), ..Seat::EMPTY });
}

/// The first of a body's group. Union-find, with path halving.
fn root(bodies: &mut [impl Seated], mut index: u16) -> u16 {
    while home(bodies, index) < index {
        let above = home(bodies, home(bodies, index));
        bodies.get_mut(usize::from(index)).into_iter().for_each(|it| follow(it, above));
        index = above;
    }
    index
}

#[inline]
pub(super) fn unite(bodies: &mut [impl Seated], [a, b]: [u16; 2]) {
    if usize::from(a.max(b)) < bodies.len() && home(bodies, a) != home(bodies, b) {
        let [a, b] = [a, b].map(|index| root(bodies, index));
        bodies.get_mut(usize::from(a.max(b))).into_iter().for_each(|it| follow(it, a.min(b)));
    }
}

/// Names two bodies by their places in their part, and returns that.
#[inline]
pub(super) fn localise(bodies: &[impl Seated], pair: [&mut u16; 2]) -> Option<u8> {
    let seat = |body: &mut u16| {
        let seat = bodies.get(usize::from(*body))?.seat();
        *body = seat.goal as u16;
        Some(seat.part)
    };
    let [first, second] = pair.map(seat);
    first.or(second)
}

/// Splits scratch among so many parts, in proportion to their needs.
pub(super) fn portions(
    mut scratch: &mut [i32],
    parts: usize,
    need: impl Fn(usize) -> usize,
) -> impl Iterator<Item = &mut [i32]> {
    let (words, needs) = (scratch.len() as u64, (0..parts).map(&need).sum::<usize>() as u64);
    (0..parts).map(move |part| {
        let len = (words * need(part) as u64).checked_div(needs).unwrap_or(0);
        scratch.split_off_mut(..len as usize).unwrap_or_default()
    })
}

/// How many items each part has.
#[derive(Clone, Copy)]
pub(super) struct Sizes {
    each: [u32; MOST_PARTS],
    last: u8,
    is_sorted: bool,
}

impl Sizes {
    pub(super) const EMPTY: Self = Self { each: [0; MOST_PARTS], last: 0, is_sorted: true };

    /// Seats item `home` in a part, or with the last if any will do. Its goal counts from the start of the part.
    #[inline]
    pub(super) fn seat(&mut self, home: usize, part: Option<u8>) -> Seat {
        let part = part.unwrap_or(self.last);
        (self.is_sorted, self.last) = (self.is_sorted && part >= self.last, part);
        let goal =
            self.each.get_mut(usize::from(part)).map_or(0, |len| core::mem::replace(len, *len + 1));
        Seat { goal, home: home as u32, part }
    }

    pub(super) fn of(&self, part: usize) -> usize {
        self.each.get(part).map_or(0, |&len| len as usize)
    }

    /// Moves each item to its part, or `back` home, and its `twin` with it.
    pub(super) fn shuffle<T: Seated, U>(&self, items: &mut [T], twins: &mut [U], back: bool) {
        let starts: [usize; MOST_PARTS] =
            core::array::from_fn(|part| (0..part).map(|it| self.of(it)).sum());
        let goal = |Seat { goal, home, part }| match back {
            true => home as usize,
            false => starts.get(usize::from(part)).map_or(0, |start| start + goal as usize),
        };
        for at in 0..if self.is_sorted { 0 } else { items.len() } {
            // Each swap puts an item where it belongs.
            for _ in at..items.len() {
                let Some(to) = items.get(at).map(|it| goal(it.seat())).filter(|&to| to != at)
                else {
                    break;
                };
                list::swap(items, at, to);
                list::swap(twins, at, to);
            }
        }
    }

    /// Deals the groups of bodies to so many parts, by those that are `awake`. `None` if one has nearly all.
    pub(super) fn deal<T: Seated>(
        bodies: &mut [T],
        parts: usize,
        awake: impl Fn(usize, &T) -> bool,
    ) -> Option<Self> {
        let mut total = 0;
        for index in 0..bodies.len() {
            // Those before it lead straight to their roots by now.
            let root = home(bodies, home(bodies, index as u16));
            let body = bodies.get_mut(index)?;
            follow(body, root);
            if awake(index, body) {
                let first = bodies.get_mut(usize::from(root))?;
                first.sit(Seat { goal: first.seat().goal + 1, ..first.seat() });
                total += 1;
            }
        }
        let (mut sizes, mut dealt) = (Self::EMPTY, 0);
        for index in 0..bodies.len() {
            let Seat { goal: weight, home: root, .. } = bodies.get(index)?.seat();
            let part = match weight as usize {
                _ if root as usize != index => Some(bodies.get(root as usize)?.seat().part),
                0 => None,
                weight if 8 * weight > 7 * total => return None,
                weight => {
                    dealt += weight;
                    Some(((dealt - weight.div_ceil(2)) * parts).checked_div(total)? as u8)
                }
            };
            bodies.get_mut(index)?.sit(sizes.seat(index, part));
        }
        Some(sizes)
    }
}
