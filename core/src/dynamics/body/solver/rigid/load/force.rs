//! Forces, torques and buoyancy, as the substeps get them.

use super::super::Rigid;
use super::super::island::AFLOAT;
use super::super::mover::{FASTEST, FINE_BITS, SUBSTEP_BITS, Twist};
use crate::dynamics::body::slot::Marks;
use crate::dynamics::body::solver::Solver;
use crate::dynamics::body::solver::scenery::Lift;
use crate::geometry::cross;
use crate::math::{Scalar, wide};

impl Rigid<'_, '_, '_, '_> {
    #[inline(never)]
    pub(in super::super) fn apply_loads(&mut self) {
        (0..self.claimed).for_each(|place| _ = self.spread_forces(self.listed(place)));
        self.bear_walkers();
        self.enter_rims();
    }

    /// Spreads the forces over the substeps where something bears them. Elsewhere they come first, so a
    /// body falls as a particle does.
    fn spread_forces(&mut self, index: usize) -> Option<()> {
        let (slot, torque) = (self.solver.slots.get(index)?, self.stores.rotors.get(index)?.torque);
        let mover = self.stores.movers.get_mut(index).filter(|_| !slot.body.kinematic)?;
        let (Solver { scenery, field, .. }, mut rim) = (&*self.solver, 0);
        if torque != Scalar::ZERO && mover.gyration > 0 {
            let force = wide::div_trunc(i64::from(torque.raw()) << 24, mover.mass.raw().into());
            let gain = wide::div_trunc(
                force.clamp(-1 << 50, 1 << 50) << (8 + FINE_BITS),
                mover.gyration.into(),
            );
            rim = gain.clamp((-FASTEST).into(), FASTEST.into()) as i32;
        }
        let mut spreads = mover.marks.has(Marks::ANCHORED);
        if let Some(Lift { buoyancy, arm, kept, bobs }) =
            scenery.water.and_then(|it| (it.float.lift)(slot, scenery, field))
        {
            mover.marks.set(AFLOAT, true);
            // A spring that is spread gains energy.
            spreads &= !bobs;
            if mover.gyration > 0 {
                let gain =
                    wide::div_round(cross(arm, buoyancy), mover.gyration.into()) << FINE_BITS;
                let spin = gain + i64::from(rim) + i64::from(mover.motion.velocity.rim);
                rim = kept.of_trunc(spin.clamp((-FASTEST).into(), FASTEST.into()) as i32)
                    - mover.motion.velocity.rim;
            }
        }
        if spreads {
            let Twist { x, y, rim } = Twist::of(slot.body.velocity.plus(-slot.course.spare), rim);
            let [x, y, rim] = [x, y, rim].map(|part| part / (1 << SUBSTEP_BITS));
            (mover.gain, mover.motion.velocity) =
                (Twist { x, y, rim }, Twist::of(slot.course.spare, mover.motion.velocity.rim));
        } else {
            mover.motion.velocity.rim += rim;
        }
        Some(())
    }
}
