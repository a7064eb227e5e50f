//! The grid between steps, where it serves queries and wakes.

use super::agenda::Agenda;
use super::broad_phase::{Area, Grid, Sorting};
use super::slot::{BodyScratch, BodySlot};

/// What it takes to use the grid that the last step left in the scratch. It is not saved, and a world
/// without it looks at every body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Listing {
    /// How many slots the grid was made for. With 0 there is none.
    slots: u16,
    /// One more than the index of the last body that was moved, spawned or removed since, or 0. Each of those
    /// names the one before it in the same way.
    moved: u16,
    sorting: Sorting,
}

impl Listing {
    pub(crate) const NONE: Self = Self { slots: 0, moved: 0, sorting: Sorting::NONE };

    /// Of a grid that holds so many slots.
    pub(crate) fn of<W>(grid: &Grid<W>, slots: usize) -> Self {
        Self { slots: slots as u16, moved: 0, sorting: grid.sorting() }
    }

    /// Whether the scratch is as a step of so many slots left it.
    pub(crate) fn is_kept(&self, slots: usize) -> bool {
        usize::from(self.slots) == slots
    }

    /// Whether the grid is right for all of so many slots.
    pub(crate) fn is_whole(&self, slots: usize) -> bool {
        self.is_kept(slots) && self.moved == 0
    }

    /// Whether there is a grid, and it lacks only a few bodies.
    pub(crate) fn is_nearly_whole(&self, slots: &[BodySlot]) -> bool {
        self.slots != 0 && self.moved(slots).nth(32).is_none()
    }

    /// Makes a grid over the same scratch the one that this is the listing of.
    pub(crate) fn restore<W>(&self, grid: &mut Grid<W>) {
        grid.resume(self.sorting);
    }

    /// Notes that a body may no longer be where the grid has it.
    pub(crate) fn note_move(&mut self, index: u16, slot: &mut BodySlot) {
        if self.slots != 0 && !core::mem::replace(&mut slot.course.moved, true) {
            slot.node.next = core::mem::replace(&mut self.moved, index + 1);
        }
    }

    /// Shows `visit` at least each body that meets `area` and has not been moved since the last step:
    /// in any order, and at least once. `None` if there is no grid.
    pub(crate) fn near_unmoved(
        &self,
        scratch: &[BodyScratch],
        area: Area,
        visit: impl FnMut(usize),
    ) -> Option<()> {
        let scratch = scratch.get(..self.slots.into()).filter(|scratch| !scratch.is_empty())?;
        let mut grid = Grid::shared(scratch.as_flattened().get(Agenda::WORDS * scratch.len()..)?);
        self.restore(&mut grid);
        grid.near(area, visit);
        Some(())
    }

    /// The bodies that have been moved, spawned or removed since the last step.
    pub(crate) fn moved<'a>(&self, slots: &'a [BodySlot]) -> impl Iterator<Item = usize> + 'a {
        let index = |link: u16| usize::from(link).checked_sub(1);
        core::iter::successors(index(self.moved), move |&at| index(slots.get(at)?.node.next))
            .take(slots.len())
    }
}
