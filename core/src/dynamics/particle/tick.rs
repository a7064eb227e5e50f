//! One particle's tick. This is the reference that every faster path must equal.
//!
//! It is semi-implicit Euler: the forces change the velocity, which then changes the position.

use super::bounce::Trajectory;
use super::depenetration::Escapes;
use super::flight::{Flight, die};
use super::store::{ColumnsMut, Row, Status};
use super::time_of_impact::NextHit;
use crate::dynamics::effect::OnHit;
use crate::dynamics::event::{Cause, EventQueue};
use crate::dynamics::force::{Driven, MaterialSlot};
use crate::math::Share;

impl Flight<'_> {
    /// Moves each of `columns` through its tick, one at a time.
    #[inline]
    #[cfg_attr(small_cpu, allow(dead_code))]
    pub(crate) fn advance_all(&self, mut columns: ColumnsMut<'_>, events: &mut EventQueue<'_>) {
        columns.update(
            #[inline(always)]
            |row| self.advance(row, events),
        );
    }

    #[inline(always)]
    pub(crate) fn advance(&self, row: &mut Row, events: &mut EventQueue<'_>) {
        self.advance_driven(row, None, events);
    }

    /// `driven` is what the forces do to it, if that is known already.
    #[inline(always)]
    pub(super) fn advance_driven(
        &self,
        row: &mut Row,
        driven: Option<&Driven>,
        events: &mut EventQueue<'_>,
    ) {
        match self.obstacles {
            None => _ = self.advance_with(&(), row, driven, events),
            Some(obstacles) if cfg!(small_cpu) => obstacles.advance(self, row, driven, events),
            Some(obstacles) => {
                // Through a copy, so that the other arm keeps its row in registers.
                let mut copy = *row;
                obstacles.advance(self, &mut copy, driven, events);
                *row = copy;
            }
        }
    }

    /// Of a particle at rest.
    #[cold]
    fn is_stuck(&self, status: Status) -> bool {
        MaterialSlot::of(self.materials, status.material()).on_hit == OnHit::Stick
    }

    /// Returns whether the particle lives.
    #[inline(always)]
    pub(super) fn advance_with(
        &self,
        colliders: &impl Escapes,
        row: &mut Row,
        driven: Option<&Driven>,
        events: &mut EventQueue<'_>,
    ) -> bool {
        match row.status.ticks() {
            0 => {}
            1 => {
                die(row, Cause::Faded, events);
                return false;
            }
            _ => row.status.0 -= 1,
        }
        if row.status.is_resting() {
            if self.may_sleep || self.is_stuck(row.status) {
                return true;
            }
            row.status.set_resting(false);
        }
        let from = row.position;
        if self.ground.mask.is_solid(from.x.floor(), from.y.floor()) {
            match colliders.escape(&self.ground, from, row.velocity) {
                Some(free) => row.position = free,
                None => die(row, Cause::Buried, events),
            }
        } else if let Some(slot) = self.materials.get(usize::from(row.status.material().0)) {
            let driven = match driven {
                Some(&driven) if cfg!(any(small_cpu, test)) => driven,
                _ => self.field.drive(from, row.velocity, slot),
            };
            match NextHit::find(self, colliders, from, driven.velocity, driven.velocity, Share::ONE)
            {
                None => {
                    (row.position, row.velocity) = (from.plus(driven.velocity), driven.velocity)
                }
                Some(next_hit) => {
                    *row = Trajectory::travel(self, colliders, slot, *row, driven, next_hit, events)
                }
            }
        }
        !row.status.is_dead()
    }
}
