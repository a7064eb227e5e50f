//! The tick of the islands in which something rotates or has a joint.
//!
//! Those need positions that follow each substep, which upright bodies are spared. So such an island
//! is *claimed*, upright bodies and all, and solved by soft steps (Catto, "Solver2D", 2024). The rest of
//! the solver then moves all other bodies, and sweeps the upright ones among these against what is fixed.

mod backstop;
mod bounce;
mod claim;
mod collide;
mod contact;
mod drift;
mod fixed;
mod impulses;
mod island;
mod joint;
mod load;
mod mover;
mod outcome;
mod pair;
mod rows;
mod substep;

pub(crate) use contact::Constraint;
pub(crate) use joint::Coupling;
pub(crate) use mover::{Mover, gyration, spin_of_moment};

use self::substep::Islands;
use super::Solver;
use crate::dynamics::body::joint::JointSlot;
use crate::dynamics::body::rotor::{Impulses, Rotor};
use crate::dynamics::body::slot::NOBODY;
use crate::dynamics::workers::Workers;

/// A world's stores of rotation, during a step.
pub(crate) struct Stores<'a> {
    pub(crate) rotors: &'a mut [Rotor],
    pub(crate) movers: &'a mut [Mover],
    pub(crate) constraints: &'a mut [Constraint],
    pub(crate) impulses: &'a mut [Impulses],
    /// How many of those are in use.
    pub(crate) kept: u32,
    pub(crate) joints: &'a mut [JointSlot],
    pub(crate) couplings: &'a mut [Coupling],
}

struct Rigid<'a, 'solver, 'events, 'stores> {
    solver: &'a mut Solver<'solver, 'events>,
    stores: &'a mut Stores<'stores>,
    /// How many bodies are claimed, and how many constraints there are.
    claimed: usize,
    len: usize,
    /// The first in a list of the kinematic bodies, which is made only if any body is swamped.
    firm: u16,
    has_swamped: bool,
}

/// As [`Solver::step`], in a world with rotation.
#[inline(never)]
pub(crate) fn step(
    solver: &mut Solver<'_, '_>,
    stores: &mut Stores<'_>,
    free: usize,
    workers: &mut Workers<'_>,
) {
    solver.find_swamped();
    let mut rigid = Rigid { solver, stores, claimed: 0, len: 0, firm: NOBODY, has_swamped: false };
    rigid.claim(workers);
    if rigid.claimed > 0 {
        rigid.collide(workers);
        rigid.couple();
        rigid.find_islands();
        rigid.apply_loads();
        let Stores { movers, constraints, joints, couplings, .. } = rigid.stores;
        let constraints = constraints.get_mut(..rigid.len).unwrap_or_default();
        let islands = Islands { movers, claimed: rigid.claimed, constraints, joints, couplings };
        rigid.solver.with_batches(|_, scratch| islands.run_on(workers, scratch));
        rigid.leave_rims();
        rigid.report();
        rigid.keep_impulses();
        rigid.set_courses(workers);
        rigid.report_crushes();
    }
    if rigid.hide() {
        rigid.solver.move_upright(free, workers);
    } else {
        rigid.solver.contacts.len = 0;
    }
    rigid.show();
    rigid.solver.finish();
    rigid.sleep_islands();
}
