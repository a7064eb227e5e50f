//! One particle's tick. This is the reference that the vector path must equal.

use super::ahead::{Ahead, Among};
use super::bounce::Journey;
use super::escape::escape;
use super::store::{ColumnsMut, Row, Status};
use crate::dynamics::event::{Cause, Death, Event, EventQueue};
use crate::dynamics::force::{Field, MaterialSlot};
use crate::math::{Normal, Share, Vec2};
use crate::terrain::Ground;
use crate::terrain::trace::Crossing;

/// All that particles read during a step.
#[derive(Clone, Copy)]
pub(crate) struct Flight<'a> {
    pub(crate) ground: Ground<'a>,
    pub(crate) field: Field<'a>,
    pub(crate) materials: &'a [MaterialSlot],
    /// `None` in a world with no bodies or segments.
    pub(crate) obstacles: Option<&'a dyn Obstacles>,
    /// Whether resting particles can be passed over.
    pub(crate) may_sleep: bool,
    /// What the vector path knows of the ground. The scalar path does without.
    #[cfg(feature = "simd")]
    pub(crate) survey: Option<crate::terrain::survey::Survey<'a>>,
}

/// Bodies and segments. They are behind a pointer, so that a firmware without any links none of
/// their code.
pub(crate) trait Obstacles: Sync {
    /// A particle's whole tick.
    fn advance(&self, flight: &Flight<'_>, row: &mut Row, events: &mut EventQueue<'_>);

    /// Whether a body may come near a point of the world in this tick.
    fn is_near_a_body(&self, point: Vec2) -> bool;

    /// A bit for each of up to 64 points of which that is true.
    #[cfg(feature = "simd")]
    fn each_near_a_body(&self, x: &[i32], y: &[i32]) -> u64 {
        let near = x.iter().zip(y).map(|(&x, &y)| self.is_near_a_body(Vec2::in_range(x, y)));
        near.rfold(0, |bits, near| 2 * bits + u64::from(near))
    }
}

impl Flight<'_> {
    /// As [`Ground::trace`].
    #[inline(always)]
    pub(super) fn trace(&self, from: Vec2, path: Vec2) -> Option<Crossing> {
        #[cfg(feature = "simd")]
        if let Some(survey) = &self.survey {
            return survey.trace(&self.ground, from, path);
        }
        self.ground.trace(from, path)
    }

    /// As [`Ground::surface`].
    #[inline(always)]
    pub(super) fn surface(&self, hit: Crossing) -> Option<Normal> {
        #[cfg(feature = "simd")]
        if let Some(survey) = &self.survey {
            return survey.surface(&self.ground, hit);
        }
        self.ground.surface(hit)
    }

    /// Moves each of `columns` through its tick, one at a time.
    #[inline]
    #[cfg_attr(narrow, allow(dead_code))]
    pub(crate) fn advance_all(&self, mut columns: ColumnsMut<'_>, events: &mut EventQueue<'_>) {
        columns.update(|row| self.advance(row, events));
    }

    #[inline(always)]
    pub(crate) fn advance(&self, row: &mut Row, events: &mut EventQueue<'_>) {
        match self.obstacles {
            None => _ = self.advance_among(&(), row, events),
            Some(obstacles) => {
                // Through a copy, so that the other arm keeps its row in registers.
                let mut copy = *row;
                obstacles.advance(self, &mut copy, events);
                *row = copy;
            }
        }
    }

    /// Returns whether the particle lives.
    #[inline(always)]
    pub(super) fn advance_among(
        &self,
        among: &impl Among,
        row: &mut Row,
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
            if self.may_sleep {
                return true;
            }
            row.status.set_resting(false);
        }
        let from = row.position;
        if self.ground.mask.is_solid(from.x.floor(), from.y.floor()) {
            match escape(&self.ground, from, row.velocity, &|to| among.allows(from, to)) {
                Some(free) => row.position = free,
                None => die(row, Cause::Buried, events),
            }
        } else if let Some(slot) = self.materials.get(usize::from(row.status.material().0)) {
            let driven = self.field.drive(from, row.velocity, slot);
            match Ahead::look(self, among, from, driven.velocity, driven.velocity, Share::ONE) {
                None => {
                    (row.position, row.velocity) = (from.plus(driven.velocity), driven.velocity)
                }
                Some(ahead) => {
                    *row = Journey::travel(self, among, slot, *row, driven, ahead, events)
                }
            }
        }
        row.status != Status::DEAD
    }
}

#[cfg_attr(narrow, inline(never))]
#[cfg_attr(not(narrow), inline)]
pub(super) fn die(row: &mut Row, cause: Cause, events: &mut EventQueue<'_>) {
    let (material, tag) = (row.status.material(), row.status.tag());
    events.push(Event::Death(Death { position: row.position, cause, material, tag }));
    events.deaths += 1;
    row.status = Status::DEAD;
}
