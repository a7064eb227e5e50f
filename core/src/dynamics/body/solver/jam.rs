//! Light bodies between heavy ones.
//!
//! They would pass the momentum to and fro in thousands of lossy impacts, which end with all at one
//! velocity. So they are given that velocity at once: a sandwich of three after a few impacts, and after
//! many the whole cluster of those that have met in this tick and are still together.

use super::{Scenery, Solver};
use crate::dynamics::body::Sides;
use crate::dynamics::body::slot::{BodySlot, Marks, NOBODY};
use crate::math::{Scalar, Share, Vec2, wide};

/// How many impacts in a tick show that a body is caught.
const CAUGHT: u8 = 8;

/// How many show that more than three are jammed. It is less than a body in a pile may have.
const JAMMED: u8 = 12;

/// A cluster's root holds this in place of a parent, plus how many bodies were joined in it in this tick.
const ROOT: u32 = 1 << 16;

/// How many that may be, since each costs as much as an impact. It is enough for a row of 30.
const MOST_JOINED: u32 = 1024;

/// The most bodies in a cluster that is joined. A larger one, as after a blast, is going many ways.
const LARGEST: u32 = 48;

/// Some bodies taken as one. Momentum and mass are raw.
#[derive(Default)]
struct Lump {
    momentum: [i64; 2],
    mass: i64,
    /// The least and the greatest mass of any.
    range: [i64; 2],
    /// Where something firm is in the way of any.
    braced: Sides,
}

impl Lump {
    #[inline(never)]
    fn add(&mut self, slot: &BodySlot, scenery: &Scenery<'_>) {
        let mass = i64::from(slot.body.mass_among(scenery.materials).raw());
        let Vec2 { x, y } = slot.body.velocity;
        for (sum, part) in self.momentum.iter_mut().zip([x, y]) {
            *sum += mass * i64::from(part.raw());
        }
        let [least, most] = self.range;
        self.range = [if most == 0 { mass } else { least.min(mass) }, most.max(mass)];
        (self.mass, self.braced) = (self.mass + mass, self.braced | slot.course.braced);
    }

    #[inline(never)]
    fn velocity(&self) -> Vec2 {
        let [x, y] = self.momentum.map(|part| Scalar::from_wide(wide::div_round(part, self.mass)));
        let stopped = Sides::ahead(Vec2::new(x, y)).0 & self.braced.0;
        let unless = |sides: Sides, part| if stopped & sides.0 == 0 { part } else { Scalar::ZERO };
        Vec2::new(unless(Sides::LEFT | Sides::RIGHT, x), unless(Sides::TOP | Sides::BOTTOM, y))
    }
}

impl BodySlot {
    /// Whether body `index` is still with its cluster, and free to take on its velocity.
    #[inline(never)]
    fn is_jammed(&self, index: usize, now: Share) -> bool {
        let Self { body, course, node, .. } = self;
        let is_stopped = course.halted && body.velocity == Vec2::ZERO;
        let way = self.position_at(now).plus(-body.position).max_abs();
        let is_there = usize::from(node.next) == index || way.raw() <= self.skin();
        is_there && !course.carried && !is_stopped
    }
}

/// The body that stands for a cluster. Union-find, with path halving.
#[inline(never)]
fn root(slots: &mut [BodySlot], mut index: usize) -> Option<usize> {
    // A parent's index is below its child's, so this ends.
    while let parent = slots.get(index)?.node.first
        && (parent as usize) < index
    {
        let above = slots.get(parent as usize)?.node.first.min(parent);
        (slots.get_mut(index)?.node.first, index) = (above, above as usize);
    }
    Some(index)
}

impl Solver<'_, '_> {
    /// Notes a lossy impact of two dynamic bodies. If their touch `lasts`, joins what it shows to be stuck.
    #[inline(never)]
    pub(super) fn link(&mut self, pair: [usize; 2], lasts: bool) -> Option<()> {
        let mut is_stuck = false;
        for [index, other] in [pair, [pair[1], pair[0]]] {
            let BodySlot { course, node, .. } = self.slots.get_mut(index)?;
            if !course.marks.has(Marks::LINKED) {
                course.marks.set(Marks::LINKED, true);
                (node.first, node.last, node.next) = (ROOT, index as u32, NOBODY);
            }
            is_stuck |= course.halted || (lasts && course.contacts >= JAMMED);
            let before = usize::from(node.next);
            if lasts {
                node.next = other as u16;
                if course.contacts >= CAUGHT && !pair.contains(&before) {
                    self.join_sandwich([index, other, before]);
                }
            } else if before == index {
                node.next = NOBODY;
            }
        }
        let [a, b] = [root(self.slots, pair[0])?, root(self.slots, pair[1])?];
        let first = a.min(b);
        if let Ok([low, high]) = self.slots.get_disjoint_mut([first, a.max(b)]) {
            (low.node.first, high.node.first) = (low.node.first.max(high.node.first), first as u32);
            core::mem::swap(&mut low.node.last, &mut high.node.last);
        }
        let joined = self.slots.get(first)?.node.first - ROOT;
        if (is_stuck || (lasts && joined > 0)) && joined < MOST_JOINED {
            let more = self.join_cluster(first).unwrap_or(MOST_JOINED);
            self.slots.get_mut(first)?.node.first += more;
        }
        Some(())
    }

    /// Joins a body with the one that it has just met and the one that it met before, and looks ahead for that third.
    fn join_sandwich(&mut self, three: [usize; 3]) -> Option<()> {
        let mut lump = Lump::default();
        for index in three {
            let slot = self.slots.get(index).filter(|it| !it.course.halted && !it.course.carried);
            lump.add(slot?, &self.scenery);
        }
        let velocity = lump.velocity();
        three.into_iter().for_each(|index| _ = self.join(index, velocity));
        self.foresee(three[2])
    }

    /// Returns what that counts towards [`MOST_JOINED`], unless it is too large.
    #[cold]
    fn join_cluster(&mut self, first: usize) -> Option<u32> {
        let mut lump = Lump::default();
        let size = self.each_jammed(first, &mut |solver, index| {
            solver.slots.get(index).map(|slot| lump.add(slot, &solver.scenery))
        })?;
        let velocity = lump.velocity();
        self.each_jammed(first, &mut |solver, index| {
            solver.slots.get_mut(index)?.node.next = index as u16;
            solver.join(index, velocity)
        });
        self.each_jammed(first, &mut Self::foresee);
        // Those of like mass soon share their momentum by themselves, and a large pile has many.
        Some(if lump.range[1] < 2 * lump.range[0] { 8 * size } else { size })
    }

    /// Returns the cluster's size, if it got all the way round.
    #[inline(never)]
    fn each_jammed(
        &mut self,
        first: usize,
        visit: &mut dyn FnMut(&mut Self, usize) -> Option<()>,
    ) -> Option<u32> {
        let mut index = first;
        for size in 1..=LARGEST {
            if self.slots.get(index)?.is_jammed(index, self.now) {
                visit(self, index);
            }
            index = self.slots.get(index)?.node.last as usize;
            if index == first {
                return Some(size);
            }
        }
        None
    }

    #[inline(never)]
    fn join(&mut self, index: usize, velocity: Vec2) -> Option<()> {
        let BodySlot { body, course, .. } = self.catch_up(index)?;
        course.braced.0 &= !Sides::ahead(-velocity).0;
        (body.velocity, body.blocked.0) = (velocity, body.blocked.0 & course.braced.0);
        self.redirect(index)
    }
}
