//! Parting what overlaps, after a spawn, a teleport, a fill or a crush. It gives no velocity.

use super::Solver;
use super::contact_solver::{Lanes, Packed, Rows, sweep};
use super::report::Pass;
use super::scenery::First;
use crate::dynamics::body::slot::BodySlot;
use crate::geometry::{Found, SLOP};
use crate::math::{MAX_SPEED, Scalar, Share, Vec2};
use crate::terrain::ESCAPE_REACH;

/// Overlaps of less than this many raw units come from a load, and deeper ones from a spawn or a teleport.
const SHALLOW: i32 = 1 << 16;

/// The raw speed at which a contact opens an overlap, for a body of this weight: an eighth of
/// the depth in a tick (Baumgarte). Nudges alone would take minutes to lift a heap of discs.
pub(super) fn bias(gap: i32, weight: i32) -> u16 {
    ((-gap - SLOP / 2).clamp(0, SHALLOW) / 8).min(weight / 2) as u16
}

impl Solver<'_, '_> {
    /// Finds a nudge for each pressed body that takes it out of the others.
    #[inline(never)]
    pub(super) fn depenetrate(
        &mut self,
        lanes: Lanes<'_>,
        packed: &mut Packed<'_>,
        overlaps: bool,
    ) {
        let contacts = self.contacts.all_mut();
        lanes.0.fill(0);
        if overlaps {
            // A light body under a heavy one could never lift it by its share.
            for contact in contacts.iter_mut().filter(|it| it.gap > -SHALLOW) {
                if self.slots.get(usize::from(contact.other)).is_some_and(BodySlot::is_solved) {
                    contact.share = Share::HALF;
                }
            }
            packed.load(contacts, Rows::to_part);
            sweep::<true>(contacts, packed, Lanes(lanes.0));
        }
        for (index, slot) in self.slots.iter_mut().enumerate().filter(|(_, it)| it.is_solved()) {
            slot.course.spare = lanes.get(index as u16).clamp_axes(MAX_SPEED);
        }
        for index in 0..if self.has_swamped { self.slots.len() } else { 0 } {
            let true_index = self.true_index(index);
            if let Some(slot) =
                self.slots.get_mut(index).filter(|it| it.is_solved() && it.course.swamped)
            {
                slot.course.spare = slot.drift(true_index, self.field.tick);
            }
        }
    }

    /// Moves a body that is inside something fixed into the open, and reports it.
    #[cold]
    pub(super) fn unbury(&mut self, index: usize) -> Option<()> {
        let own =
            self.slots.get(index).filter(|slot| slot.course.buried && !slot.body.kinematic)?;
        let (center, velocity) = (own.body.position, own.body.velocity);
        let First(surface, found) = self.scenery.sweep_fixed(own, center, Vec2::ZERO, Share::ZERO);
        let pass = Pass { body: own.id(index), from: Share::ZERO, center, velocity };
        self.events.push(pass.event(surface, found, Vec2::ZERO)?);
        let freed = self.nearest_open(own)?;
        let slot = self.slots.get_mut(index)?;
        (slot.body.position, slot.course.end, slot.course.active) = (freed, freed, true);
        self.grid.place(index, slot.area())
    }

    /// The nearest place, along an axis or a diagonal, where a body is in nothing fixed.
    #[cold]
    fn nearest_open(&self, own: &BodySlot) -> Option<Vec2> {
        let (center, bounds) =
            (own.body.position, own.body.tight_bounds(own.body.position, self.scenery.sprites));
        // Each move lines the trailing side up with the pixel grid.
        let shift = |sign: i32, pixels: i32, low: Scalar, high: Scalar| {
            let trailing = if sign < 0 { high.raw() } else { -low.raw() };
            sign * ((pixels << 16) + ((trailing - 1) & 0xffff) + 1)
        };
        let ways = [(0, -1), (-1, 0), (1, 0), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)];
        (0..ESCAPE_REACH).find_map(|pixels| {
            let shifts = ways.iter().map(|&(x, y)| {
                Vec2::in_range(
                    shift(x, pixels, bounds.min.x, bounds.max.x),
                    shift(y, pixels, bounds.min.y, bounds.max.y),
                )
            });
            let open = shifts.filter(|&shift| {
                let place = center + shift;
                own.body.within_walls(place, &self.scenery.ground, self.scenery.sprites) == place
                    && self.scenery.sweep_fixed(own, place, Vec2::ZERO, Share::ZERO).1
                        != Found::Inside
            });
            open.min_by_key(|shift| shift.dot_wide(*shift)).map(|shift| center + shift)
        })
    }
}
