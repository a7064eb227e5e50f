//! The bodies that are crushed among the claimed.

use super::super::Rigid;
use super::super::island::CARRIED;
use super::super::mover::{FINE_BITS, mover};
use crate::dynamics::body::overlap::Overlap;

impl Rigid<'_, '_, '_, '_> {
    /// A load sinks a contact by less than its skin, and any other overlap opens. One that deepens
    /// beyond that, in an island that a kinematic body moves, cannot give way.
    #[inline(never)]
    pub(in super::super) fn report_crushes(&mut self) {
        let (solver, movers) = (&mut *self.solver, &*self.stores.movers);
        for it in self.stores.constraints.iter().take(solver.watch.map_or(0, |_| self.len)) {
            let [own, other] = it.bodies.map(|index| mover(movers, index));
            let [Some(first), Some(second)] = it.bodies.map(|at| solver.slots.get(usize::from(at)))
            else {
                continue;
            };
            let shift = it.normal.of(first.course.motion.plus(-second.course.motion));
            let depth = i64::from(first.skin().min(second.skin())) << FINE_BITS;
            let sinks = it.rows.points.iter().zip(it.rows.gaps).zip(it.rows.borne).any(
                |((row, gap), borne)| {
                    let opening = (i64::from(shift) << FINE_BITS)
                        + own.motion.moved.turning(other.motion.moved, row.levers);
                    borne > 0 && opening < 0 && i64::from(gap) + opening < -depth
                },
            );
            if sinks && own.marks.has(CARRIED) && !(first.body.one_way || second.body.one_way) {
                let ids = [first.id(it.bodies[0].into()), second.id(it.bodies[1].into())];
                for (slot, body, other) in [(first, ids[0], ids[1]), (second, ids[1], ids[0])] {
                    if !slot.body.kinematic {
                        solver
                            .overlaps
                            .note(Overlap { is_crush: true, body, other }, solver.events);
                    }
                }
            }
        }
    }
}
