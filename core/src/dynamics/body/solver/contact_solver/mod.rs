//! The impulses of all lasting contacts, found together.
//!
//! This is sequential impulses (Catto, "Iterative Dynamics with Temporal Coherence", 2005) over small
//! substeps (Macklin and others, "Small Steps in Physics Simulation", 2019). Substeps change only
//! velocities. A body then moves by its last velocity, so it falls exactly as a particle does.

#[cfg_attr(not(wide_solver), path = "no_vector.rs")]
mod vector;

mod rows;

pub(super) use self::rows::Rows;
pub(super) use self::vector::Packed;
use super::Solver;
use crate::dynamics::body::contact::ContactSlot;
use crate::dynamics::body::slot::{BodySlot, Marks};
use crate::math::{MAX_SPEED, Scalar, Vec2};

const SUBSTEP_BITS: u32 = 2;

/// The solver's velocities have this many more fraction bits than a body's.
const FINE_BITS: u32 = 4;

/// From a raw change of velocity in a tick to the impulse that makes it, and back.
pub(super) const IMPULSE_BITS: u32 = FINE_BITS - SUBSTEP_BITS;

/// The largest impulse, and fine velocity. Sums of a few of them fit 32 bits.
pub(super) const MAX_IMPULSE: i32 = MAX_SPEED.raw() << FINE_BITS;

/// A vector for each body, packed so that the solver's loops stay in a small part of memory.
pub(super) struct Lanes<'a>(pub(super) &'a mut [u64]);

impl Lanes<'_> {
    #[inline(always)]
    fn vector(word: u64) -> Vec2 {
        Vec2::from_raw(word as i32, (word >> 32) as i32)
    }

    #[inline(always)]
    fn word(Vec2 { x, y }: Vec2) -> u64 {
        u64::from(x.raw() as u32) | u64::from(y.raw() as u32) << 32
    }

    /// Zero for what is fixed.
    #[inline]
    pub(super) fn get(&self, index: u16) -> Vec2 {
        Self::vector(self.0.get(usize::from(index)).copied().unwrap_or(0))
    }

    #[inline]
    pub(super) fn set(&mut self, index: u16, vector: Vec2) {
        if let Some(word) = self.0.get_mut(usize::from(index)) {
            *word = Self::word(vector);
        }
    }

    /// The vector of a contact's body against that of the other.
    #[inline]
    fn relative(&self, contact: &ContactSlot) -> Vec2 {
        wrapping(self.get(contact.body), self.get(contact.other), i32::wrapping_sub)
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn solve<const PARTS: bool>(&mut self, contact: &mut ContactSlot) {
        let Vec2 { x, y } = self.relative(contact);
        let mut rows = if PARTS { Rows::to_part(contact) } else { Rows::of(contact) };
        let [x, y] = rows.solve::<PARTS>([x.raw(), y.raw()]);
        [contact.normal_impulse, contact.tangent_impulse] = rows.impulses;
        if !PARTS || x | y != 0 {
            self.apply(contact, Vec2::from_raw(x, y));
        }
    }

    /// Changes their relative vector by `change`.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn apply(&mut self, contact: &ContactSlot, change: Vec2) {
        let (body, other) = (contact.body, contact.other);
        let [x, y] = Rows::of(contact).own_part([change.x.raw(), change.y.raw()]);
        let own = Vec2::from_raw(x, y);
        self.set(body, wrapping(self.get(body), own, i32::wrapping_add));
        // The other takes what the body leaves, so that it is exact.
        let rest = wrapping(change, own, i32::wrapping_sub);
        self.set(other, wrapping(self.get(other), rest, i32::wrapping_sub));
    }
}

/// The impulses under a great load are near their limit, and cancel only in the sum.
#[inline]
fn wrapping(a: Vec2, b: Vec2, join: fn(i32, i32) -> i32) -> Vec2 {
    Vec2::from_raw(join(a.x.raw(), b.x.raw()), join(a.y.raw(), b.y.raw()))
}

fn shifted(vector: Vec2, bits: u32) -> Vec2 {
    Vec2::from_raw(vector.x.raw() << bits, vector.y.raw() << bits)
}

/// A body's velocity from the solver's. Halves round away from zero.
fn coarse(fine: Vec2) -> Vec2 {
    let round = |part: Scalar| {
        let part = part.raw().clamp(-MAX_IMPULSE, MAX_IMPULSE);
        (part + (1 << (FINE_BITS - 1)) + (part >> 31)) >> FINE_BITS
    };
    Vec2::in_range(round(fine.x), round(fine.y))
}

/// How far two bodies part in a tick, if that is more than a quarter of the way.
const PARTING_SPEED: Scalar = Scalar::from_int(2);

/// How far a contact with this gap wants its two moved apart, in raw units. Negative if they have room.
#[inline]
pub(super) fn need(gap: i32) -> i32 {
    let depth = -gap;
    depth.min(PARTING_SPEED.raw().max(depth / 4)).min(MAX_SPEED.raw())
}

impl ContactSlot {
    /// How far the two may close in this tick, in raw units. Negative if they must open.
    #[inline]
    pub(super) fn allowance(&self) -> i32 {
        self.gap.max(0) - i32::from(self.bias)
    }

    #[inline]
    fn impulse(&self, normal: i32, tangent: i32) -> Vec2 {
        self.normal.times(normal).plus(self.normal.tangent().times(tangent))
    }
}

/// Solves each contact twice, to and fro. One way alone, the warm start would feed waves that grow. If it `PARTS`, the
/// vectors are nudges.
#[inline(never)]
pub(super) fn sweep<const PARTS: bool>(
    contacts: &mut [ContactSlot],
    packed: &mut Packed<'_>,
    mut lanes: Lanes<'_>,
) {
    let rest = contacts.get_mut(packed.len()..).unwrap_or_default();
    for contact in rest.iter_mut().rev() {
        lanes.solve::<PARTS>(contact);
    }
    packed.sweep::<PARTS>(lanes.0);
    for contact in rest {
        lanes.solve::<PARTS>(contact);
    }
}

impl BodySlot {
    /// Whether its contacts can bear a lasting load. If not, they only end an impact: they start cold
    /// and take the tick as one step, which never overshoots.
    #[inline]
    pub(super) fn is_loaded(&self) -> bool {
        self.course.marks.has(Marks::ANCHORED.or(Marks::DRIVEN))
    }
}

impl Solver<'_, '_> {
    /// Gives each pressed body the velocity that its contacts allow.
    #[inline(never)]
    pub(super) fn solve_contacts(&mut self, mut lanes: Lanes<'_>, packed: &mut Packed<'_>) {
        let contacts = self.contacts.all_mut();
        // The first substep's share of the forces, and the warm start.
        for (index, slot) in self.slots.iter_mut().enumerate() {
            let is_loaded = slot.is_loaded();
            let (after, before) = (slot.body.velocity, &mut slot.course.spare);
            if slot.body.kinematic {
                lanes.set(index as u16, shifted(after, FINE_BITS));
            } else if slot.course.pressed {
                let gain =
                    shifted(after.plus(-*before), if is_loaded { IMPULSE_BITS } else { FINE_BITS });
                *before = shifted(*before, FINE_BITS);
                lanes.set(index as u16, before.plus(gain));
            }
        }
        for contact in contacts.iter() {
            lanes.apply(contact, contact.impulse(contact.normal_impulse, contact.tangent_impulse));
        }

        packed.load(contacts, Rows::of);
        for substep in 1..=1 << SUBSTEP_BITS {
            sweep::<false>(contacts, packed, Lanes(lanes.0));
            for (index, slot) in self.slots.iter_mut().enumerate().filter(|(_, it)| it.is_solved())
            {
                let now = lanes.get(index as u16);
                if substep == 1 << SUBSTEP_BITS {
                    slot.body.velocity = coarse(now);
                }
                if substep == 1 << SUBSTEP_BITS || !slot.is_loaded() {
                    continue;
                }
                // The next substep's forces and warm start add just what this one added.
                let now = now.clamp_axes(Scalar::from_raw(2 * MAX_IMPULSE));
                lanes.set(index as u16, now.plus(now).plus(-slot.course.spare));
                slot.course.spare = now;
            }
        }
        packed.unpack(contacts);
    }
}
