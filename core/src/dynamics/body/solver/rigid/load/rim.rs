//! Discs that run round the inside of a circle.
//!
//! A constraint is flat, so the curve would be an impact in each tick. Such a disc is solved along the
//! chord to where it is going instead: its velocity is turned onto that and off it again, which costs no
//! speed, and its centrifugal force loads the contact.

use super::super::Rigid;
use super::super::contact::Constraint;
use super::super::mover::{FASTEST, FINE_BITS, Mover, SUBSTEP_BITS};
use crate::dynamics::body::Shape;
use crate::dynamics::body::solver::Solver;
use crate::handle::Surface;
use crate::math::{Angle, Normal, Rotation, Scalar, Vec2, wide};

/// If a constraint holds a rotating disc inside a circle, the way from the disc to the centre, and the
/// radius of its track in raw units.
fn track(solver: &Solver<'_, '_>, constraint: &Constraint) -> Option<(Vec2, i32)> {
    let Surface::Segment(index) = constraint.surface else { return None };
    let ring = solver.scenery.segments.0.get(index as usize)?.segment.ring()?;
    let body = &solver.slots.get(usize::from(constraint.bodies[0]))?.body;
    let Shape::Disc(radius) = body.shape else { return None };
    let inward = solver.scenery.nearest(ring.center, body.position) - body.position;
    (body.rotates && ring.holds(ring.center - inward) && ring.radius > radius)
        .then(|| (inward, (ring.radius - radius).raw()))
}

impl Mover {
    fn veer(&mut self, rotation: Rotation) {
        let [x, y] =
            [self.motion.velocity.x, self.motion.velocity.y].map(|it| it.clamp(-FASTEST, FASTEST));
        let turned = rotation.apply(Vec2::in_range(x, y));
        (self.motion.velocity.x, self.motion.velocity.y) = (turned.x.raw(), turned.y.raw());
    }
}

impl Constraint {
    fn enter_rim(&mut self, mover: &mut Mover, radius: i32) -> Option<()> {
        let velocity = mover.motion.velocity.linear();
        // A chord spans a quarter of the circle at most.
        let most = radius + radius / 3;
        let along = self.normal.tangent().of(velocity).max(-most).min(most);
        let (square, half) = (i64::from(along).pow(2), along / 2);
        let pressure = wide::div_trunc(square, radius.into()) as i32;
        let clearance = ((self.rows.gaps[0] - self.rows.skin / 8) >> FINE_BITS)
            + self.normal.of(velocity).max(0);
        let height = wide::root((i64::from(radius).pow(2) - i64::from(half).pow(2)) as u64);
        let angle = (clearance <= pressure / 2)
            .then(|| Angle::atan2(Scalar::in_range(-half), Scalar::in_range(height as i32)))
            .filter(|&angle| angle != Angle::ZERO)?;
        let rotation = Rotation::by(angle);
        mover.veer(rotation);
        self.face(rotation.apply_to_normal(self.normal));
        self.is_curved = true;
        let gain = self.normal.times(-pressure << (FINE_BITS - SUBSTEP_BITS));
        mover.gain.add([gain.x.raw(), gain.y.raw(), 0]);
        Some(())
    }
}

/// The turn from one direction to another.
fn turn(from: Normal, to: Vec2) -> Rotation {
    Rotation::by(Angle::atan2(
        Scalar::from_raw(from.tangent().of(to)),
        Scalar::from_raw(from.of(to)),
    ))
}

impl Rigid<'_, '_, '_, '_> {
    /// Follows the spreading of the forces.
    #[inline(never)]
    pub(in super::super) fn enter_rims(&mut self) {
        let (len, mut last) =
            (if self.solver.scenery.segments.0.is_empty() { 0 } else { self.len }, None);
        for it in self.stores.constraints.iter_mut().take(len) {
            // A body's constraints lie together, and it follows one circle only.
            if let Some((_, radius)) = track(self.solver, it).filter(|_| last != Some(it.bodies[0]))
                && let Some(mover) = self.stores.movers.get_mut(usize::from(it.bodies[0]))
                && it.enter_rim(mover, radius).is_some()
            {
                last = Some(it.bodies[0]);
            }
        }
    }

    /// Follows the substeps.
    #[inline(never)]
    pub(in super::super) fn leave_rims(&mut self) {
        let len = if self.solver.scenery.segments.0.is_empty() { 0 } else { self.len };
        for it in self.stores.constraints.iter().take(len).filter(|it| it.is_curved) {
            if let Some((inward, _)) = track(self.solver, it)
                && let Some(mover) = self.stores.movers.get_mut(usize::from(it.bodies[0]))
            {
                mover.veer(turn(it.normal, inward - mover.motion.moved.linear()));
            }
        }
    }
}
