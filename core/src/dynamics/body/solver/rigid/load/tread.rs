//! What a walker's feet do to a slope that rotates.
//!
//! Its contacts have no friction, and it keeps its place by itself. Its weight would then press only
//! along the normal, and drive a loose wedge on for ever. So the ground also gets the force along it that
//! makes the last tick's load point straight down.

use super::super::Rigid;
use super::super::contact::Constraint;
use super::super::mover::{FINE_BITS, SHARE_BITS, SUBSTEP_BITS, Twist, bounded};
use super::super::rows::{Row, Rows};
use crate::dynamics::body::slot::BodySlot;
use crate::math::wide;

impl Constraint {
    /// What a substep adds to the velocity of the other body, if the one on `side` stands on it.
    fn tread(&self, side: usize, walker: &BodySlot) -> Option<Twist> {
        let up = if side == 0 { self.normal } else { -self.normal };
        let (pull, down) = (walker.course.pull, walker.node.down.times(1 << 16));
        // On the ground its pull is along the normal.
        let is_ground = 8 * up.tangent().of(pull).abs() < -up.of(pull) && up.of(down) < 0;
        let share = if side == 0 { self.rows.share } else { (1 << SHARE_BITS) - self.rows.share };
        let share = is_ground.then_some(share)?;
        let weight = i64::from(walker.node.weight) << (SHARE_BITS + FINE_BITS - SUBSTEP_BITS);
        let most = wide::div_trunc(weight, share.into());
        let along = wide::div_trunc(
            i64::from(self.load()) * i64::from(up.tangent().of(down)),
            up.of(down).into(),
        );
        let tangent = Row { impulse: bounded(along.max(-most).min(most)), ..self.rows.tangent };
        let mut twists = [Twist::ZERO; 2];
        Rows { points: [Row::EMPTY; 2], tangent, ..self.rows }.warm_start(&mut twists);
        twists.get(1 - side).copied()
    }
}

impl Rigid<'_, '_, '_, '_> {
    /// Follows the spreading of the forces.
    #[inline(never)]
    pub(in super::super) fn bear_walkers(&mut self) {
        let (slots, movers) = (&*self.solver.slots, &mut *self.stores.movers);
        let any_walk = slots.iter().any(|slot| slot.walks);
        for it in self.stores.constraints.iter().take(if any_walk { self.len } else { 0 }) {
            let [first, second] = it.bodies.map(usize::from);
            for (side, (walker, ground)) in
                [(first, second), (second, first)].into_iter().enumerate()
            {
                if let Some(walker) = slots.get(walker).filter(|slot| slot.walks)
                    && slots.get(ground).is_some_and(|slot| slot.body.rotates)
                    && let Some((gain, mover)) = it.tread(side, walker).zip(movers.get_mut(ground))
                {
                    mover.gain.add([gain.x, gain.y, gain.rim]);
                }
            }
        }
    }
}
