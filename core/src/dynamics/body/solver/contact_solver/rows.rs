//! The arithmetic of one contact, or of a batch of them.

use super::{FINE_BITS, MAX_IMPULSE, need};
use crate::dynamics::body::contact::ContactSlot;
use crate::geometry::manifold::UNIT_BITS;
use crate::math::MAX_SPEED;
use crate::math::word::{Mask, Product, Word};

/// What the substeps need of a contact.
#[derive(Clone, Copy)]
pub(in super::super) struct Rows<W> {
    /// Along the normal, and along the surface.
    pub(super) impulses: [W; 2],
    pub(super) normal: [W; 2],
    /// How far the two may close in the tick, as a fine velocity.
    pub(super) allowance: W,
    /// The body's share, negated so that all of it fits.
    pub(super) share: W,
    pub(super) friction: W,
    /// The most tangent impulse.
    pub(super) most: W,
}

impl Rows<i32> {
    #[inline(always)]
    pub(super) fn of(contact: &ContactSlot) -> Self {
        Self {
            impulses: [contact.normal_impulse, contact.tangent_impulse],
            normal: [contact.normal.x.into(), contact.normal.y.into()],
            allowance: contact.allowance() << FINE_BITS,
            share: (contact.share.raw() as i32).wrapping_neg(),
            friction: contact.friction,
            most: contact.spare as i32,
        }
    }

    /// For nudges. Its allowance is then in raw units.
    #[inline(always)]
    pub(in super::super) fn to_part(contact: &ContactSlot) -> Self {
        Self { allowance: -need(contact.gap), ..Self::of(contact) }
    }
}

/// The part of `vector` along a unit one, cut to well beyond what any impulse could stop.
#[inline(always)]
fn along<W: Word>(vector: [W; 2], unit: [W; 2]) -> W {
    let sum = vector[0].times_short(unit[0]).plus(vector[1].times_short(unit[1]));
    sum.round::<UNIT_BITS>().at_most(1 << 30).at_least(-1 << 30)
}

#[inline(always)]
fn scaled<W: Word>(unit: [W; 2], size: W) -> [W; 2] {
    [size.times_short(unit[0]).round::<UNIT_BITS>(), size.times_short(unit[1]).round::<UNIT_BITS>()]
}

impl<W: Word> Rows<W> {
    /// The body's part of a change of their relative velocity.
    #[inline(always)]
    pub(super) fn own_part(&self, [x, y]: [W; 2]) -> [W; 2] {
        let zero = x.like(0);
        [
            zero.minus(x.times(self.share).round::<31>()),
            zero.minus(y.times(self.share).round::<31>()),
        ]
    }

    /// Corrects its impulses, so that the two close by no more than the gap and slide as friction
    /// allows. Returns the change of their relative `velocity`. If it `PARTS`, it only takes them out of each other.
    #[inline(always)]
    pub(super) fn solve<const PARTS: bool>(&mut self, velocity: [W; 2]) -> [W; 2] {
        let ([load, slide], tangent) = (self.impulses, [-self.normal[1], self.normal[0]]);
        let slack = along(velocity, self.normal) + self.allowance;
        if PARTS {
            return scaled(self.normal, (-slack).at_least(0).at_most(MAX_SPEED.raw()));
        }
        self.impulses[0] = (load - slack).at_least(0).at_most(MAX_IMPULSE);
        let [x, y] = scaled(self.normal, self.impulses[0] - load);
        if (self.friction | slide).is_zero().all() {
            return [x, y];
        }
        let limit = self.impulses[0].times(self.friction).floor_within::<16>().lesser(self.most);
        self.impulses[1] = (slide - along(velocity, tangent)).within(limit);
        let slid = scaled(tangent, self.impulses[1] - slide);
        [x.plus(slid[0]), y.plus(slid[1])]
    }
}
