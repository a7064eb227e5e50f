//! A light body between two heavy ones.
//!
//! It would pass their momentum to and fro in thousands of lossy impacts, which end with all three at
//! one velocity. So after a few of them the three are given that velocity at once.

use super::Solver;
use crate::dynamics::body::Sides;
use crate::dynamics::body::slot::Marks;
use crate::math::{Scalar, Vec2, wide};

/// How many impacts in a tick show that a body is caught.
const CAUGHT: u8 = 8;

impl Solver<'_, '_> {
    /// Notes that two dynamic bodies have met and stay in touch. If either is caught between the other and
    /// the one that it met before, joins the three, and looks ahead for that third.
    #[inline(never)]
    pub(super) fn join_sandwich(&mut self, pair: [usize; 2]) {
        for [index, other] in [pair, [pair[1], pair[0]]] {
            let Some(slot) = self.slots.get_mut(index) else { return };
            let before = core::mem::replace(&mut slot.node.next, other as u16);
            let has_met = slot.course.marks.has(Marks::LINKED);
            slot.course.marks.set(Marks::LINKED, true);
            if has_met && slot.course.contacts >= CAUGHT && usize::from(before) != other {
                self.join([index, other, before.into()]);
            }
        }
    }

    fn join(&mut self, three: [usize; 3]) -> Option<()> {
        let (mut momentum, mut total) = ([0i64; 2], 0i64);
        for index in three {
            let slot =
                self.slots.get(index).filter(|it| !it.course.halted && !it.course.carried)?;
            let (mass, Vec2 { x, y }) =
                (i64::from(slot.body.mass_among(self.scenery.materials).raw()), slot.body.velocity);
            momentum =
                [momentum[0] + mass * i64::from(x.raw()), momentum[1] + mass * i64::from(y.raw())];
            total += mass;
        }
        let [x, y] = momentum.map(|part| Scalar::from_wide(wide::div_round(part, total)));
        for index in three {
            let slot = self.catch_up(index)?;
            (slot.body.velocity, slot.body.blocked, slot.course.braced) =
                (Vec2::new(x, y), Sides::NONE, Sides::NONE);
            self.redirect(index);
        }
        self.foresee(three[2])
    }
}
