//! The order in which constraints are solved: by colours, within each of which no two move the same body.
//!
//! Each in turn takes the first colour that both of its bodies lack. So the order comes from ids alone, and that
//! within an island does not depend on any other.

use super::super::mover::Mover;
use super::super::{Constraint, Coupling};
use crate::math::Scalar;

/// The last takes all that no other can, in their own order.
const COLOURS: usize = 12;

/// Ends an order.
pub(super) const END: u32 = u32::MAX;

/// A constraint that knows the next.
pub(super) trait Linked {
    fn after(&mut self) -> &mut u32;
}

impl Linked for Constraint {
    fn after(&mut self) -> &mut u32 {
        &mut self.after
    }
}

impl Linked for Coupling {
    fn after(&mut self) -> &mut u32 {
        &mut self.after
    }
}

/// The first and the last of each colour.
pub(super) struct Colours([[u32; 2]; COLOURS]);

impl Colours {
    pub(super) const EMPTY: Self = Self([[END; 2]; COLOURS]);
    pub(super) const LAST: usize = COLOURS - 1;

    /// Takes a colour for a constraint between two bodies, whose own must have been cleared.
    #[inline]
    pub(super) fn pick(movers: &mut [Mover], bodies: [u16; 2]) -> usize {
        let taken = |index: u16| movers.get(usize::from(index)).map_or(0, |it| it.colours);
        let colour =
            ((taken(bodies[0]) | taken(bodies[1])).trailing_ones() as usize).min(Self::LAST);
        for index in bodies {
            if let Some(it) = movers.get_mut(usize::from(index)).filter(|it| it.mass > Scalar::ZERO)
            {
                it.colours |= 1 << colour;
            }
        }
        colour
    }

    #[inline]
    pub(super) fn add(
        &mut self,
        items: &mut [impl Linked],
        at: usize,
        colour: usize,
    ) -> Option<()> {
        let [first, last] = self.0.get_mut(colour)?;
        *items.get_mut(*last as usize).map_or(first, Linked::after) = at as u32;
        *last = at as u32;
        Some(())
    }

    /// Joins them into one order, and returns its first.
    pub(super) fn chain(&self, items: &mut [impl Linked]) -> u32 {
        self.0.iter().rev().fold(END, |next, &[first, last]| match items.get_mut(last as usize) {
            Some(item) => {
                *item.after() = next;
                first
            }
            None => next,
        })
    }
}
