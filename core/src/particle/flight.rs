//! One particle's tick. This is the reference that the vector path must equal.

use super::bounce::Journey;
use super::escape::escape;
use super::store::{Row, Status};
use crate::event::{Cause, Death, Event, EventQueue};
use crate::force::{Field, MaterialSlot};
use crate::terrain::Ground;

/// All that particles read during a step.
#[derive(Clone, Copy)]
pub(crate) struct Flight<'a> {
    pub(crate) ground: Ground<'a>,
    pub(crate) field: Field<'a>,
    pub(crate) materials: &'a [MaterialSlot],
    /// Whether resting particles can be passed over.
    pub(crate) may_sleep: bool,
    /// Empty where there is nothing to hit, or no room was lent for it.
    #[cfg(feature = "simd")]
    pub(crate) clearance: &'a [u8],
}

impl Flight<'_> {
    #[inline(always)]
    pub(crate) fn advance(&self, row: &mut Row, events: &mut EventQueue<'_>) {
        match row.status.ticks() {
            0 => {}
            1 => return die(row, Cause::Faded, events),
            _ => row.status.0 -= 1,
        }
        if row.status.is_resting() {
            if self.may_sleep {
                return;
            }
            row.status.set_resting(false);
        }
        if self.ground.mask.is_solid(row.position.x.floor(), row.position.y.floor()) {
            match escape(&self.ground, row.position, row.velocity) {
                Some(free) => row.position = free,
                None => die(row, Cause::Buried, events),
            }
            return;
        }
        let Some(slot) = self.materials.get(usize::from(row.status.material().0)) else { return };
        let driven = self.field.drive(row.position, row.velocity, slot);
        match self.ground.trace(row.position, driven.velocity) {
            None => {
                (row.position, row.velocity) = (row.position.plus(driven.velocity), driven.velocity)
            }
            Some(hit) => *row = Journey::travel(self, slot, *row, driven, hit, events),
        }
    }
}

#[inline]
pub(super) fn die(row: &mut Row, cause: Cause, events: &mut EventQueue<'_>) {
    let (material, tag) = (row.status.material(), row.status.tag());
    events.push(Event::Death(Death { position: row.position, cause, material, tag }));
    events.deaths += 1;
    row.status = Status::DEAD;
}
