//! The claimed bodies that are swamped. They meet only kinematic ones, and drift apart.

use core::mem::replace;

use super::Rigid;
use super::claim::Batch;
use super::mover::Twist;
use super::pair::Pair;
use crate::dynamics::body::broad_phase::Area;
use crate::dynamics::body::slot::NOBODY;
use crate::geometry::SLOP;
use crate::math::{MAX_SPEED, Vec2};

impl Rigid<'_, '_, '_, '_> {
    /// Links the kinematic bodies, by rising index.
    #[cold]
    pub(super) fn list_firm(&mut self) {
        (self.firm, self.has_swamped) = (NOBODY, true);
        for (index, slot) in self.solver.slots.iter_mut().enumerate().rev() {
            if slot.live && slot.body.kinematic {
                slot.node.next = replace(&mut self.firm, index as u16);
            }
        }
    }

    /// As [`neighbours`](Self::neighbours), of the kinematic bodies alone. A swamped body meets no others, and
    /// the grid would show it all of its crowd.
    #[cold]
    pub(super) fn firm_neighbours(
        &self,
        area: Area,
        from: &mut usize,
        wanted: &dyn Fn(&Self, usize) -> bool,
    ) -> Option<Batch> {
        let (mut batch, mut next) =
            (Batch::new(), if *from == 0 { self.firm.into() } else { *from });
        while let Some(slot) = self.solver.slots.get(next).filter(|_| !batch.is_full()) {
            let is_near =
                self.solver.scenery.seams.is_some() || self.solver.grid.area(next).meets(area);
            if is_near && wanted(self, next) {
                _ = batch.push(next as u16);
            }
            next = slot.node.next.into();
        }
        *from = next;
        (!batch.is_empty()).then_some(batch)
    }

    /// Adds its drift to a swamped body's move, as far as the kinematic ones allow.
    #[cold]
    pub(super) fn drift(&mut self, index: usize) -> Option<()> {
        let slot = self.solver.slots.get(index).filter(|it| it.course.swamped)?;
        let (moved, velocity) = (self.stores.movers.get(index)?.motion.moved, slot.body.velocity);
        let drifted = moved.linear() + slot.drift(index, self.solver.field.tick);
        let mut way = drifted.clamp_axes(MAX_SPEED);
        // In a corner, the way along one side leads into the other. If that does not end, it waits.
        let is_clear = (0..4).any(|_| {
            let deflected = self.deflect(index, way).unwrap_or(way);
            replace(&mut way, deflected) == deflected
        });
        self.solver.slots.get_mut(index)?.body.velocity = velocity;
        let way = if is_clear { way } else { Vec2::ZERO };
        self.stores.movers.get_mut(index)?.motion.moved = Twist::of(way, moved.rim);
        Some(())
    }

    /// A way, less what would take a body into kinematic ones. It overwrites the body's velocity, by which pairs look ahead.
    fn deflect(&mut self, index: usize, mut way: Vec2) -> Option<Vec2> {
        self.solver.slots.get_mut(index)?.body.velocity = way;
        let (area, mut from) = (self.stores.movers.get(index)?.area(way), 0);
        let is_met = |rigid: &Self, other| rigid.may_meet(index, other) == Some(true);
        while let Some(batch) = self.firm_neighbours(area, &mut from, &is_met) {
            for other in batch.into_iter().map(usize::from) {
                self.ready(other);
                let pair = Pair::of(self, index, other)?;
                pair.meet(&self.solver.scenery, false, |_, patch| {
                    let closing = patch.normal.of(pair.slots[1].body.velocity.plus(-way));
                    let lack = closing - patch.gap().max(0);
                    if lack > SLOP {
                        way = way.plus(patch.normal.times(lack)).clamp_axes(MAX_SPEED);
                    }
                });
            }
        }
        Some(way)
    }
}
