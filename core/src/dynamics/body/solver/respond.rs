//! A contact: momentum changes hands, supports take hold, and slow bodies come to rest.

use super::Solver;
use crate::dynamics::body::slot::BodySlot;
use crate::dynamics::body::{MAX_CONTACTS, Sides};
use crate::dynamics::contact::{Impact, Material};
use crate::dynamics::event::{Contact, Event};
use crate::dynamics::force::MAX_SPEED;
use crate::geometry::{Touch, clear_of, normal_of};
use crate::handle::Surface;
use crate::math::{Normal, Scalar, Share, Vec2};

/// Lossy bodies that are pressed together would meet without end, each time more softly. So once both
/// have had more than this many contacts in a tick, each adds [`STIFFENING`] to their bounce. That keeps momentum.
const CROWDED: u8 = 4;
const STIFFENING: Share = Share::from_ratio(1, 16);

/// After this many contacts in a tick, a lossy body that meets something firm more slowly than
/// [`RATTLE_SPEED`] does not bounce.
const RATTLING: u8 = 4;
const RATTLE_SPEED: Scalar = Scalar::from_ratio(1, 4);

/// One side of a contact.
#[derive(Clone, Copy)]
struct Party {
    /// `None` for terrain, a segment or a wall.
    index: Option<usize>,
    velocity: Vec2,
    pull: Vec2,
    push: Scalar,
    material: Material,
    contacts: u8,
    /// The way that the contact pushes it.
    outward: Vec2,
    normal: Normal,
    /// Whether it takes the push without moving.
    firm: bool,
    /// Whether it is sure to stay where it is.
    still: bool,
    kinematic: bool,
    halted: bool,
    steered: bool,
}

/// The velocity of a body that gives up `left` of its tick. Its contacts may have taken most of the fall
/// already, so it is never turned upwards: it would then kick what lies on it.
#[cold]
fn without_fall(velocity: Vec2, pull: Vec2, left: Share) -> Vec2 {
    let cut = Impact::cut_short(velocity, pull, left);
    match cut != velocity && pull.dot_wide(cut) < 0 {
        true => Impact::new(Vec2::ZERO, left).react(
            velocity,
            normal_of(-pull),
            Share::ZERO,
            Share::ZERO,
        ),
        false => cut,
    }
}

impl Solver<'_, '_> {
    #[inline(always)]
    fn party(&self, index: usize, outward: Vec2, normal: Normal) -> Option<Party> {
        let BodySlot { body, course, .. } = self.slots.get(index)?;
        let material = self.materials.get(usize::from(body.material.0))?.material;
        Some(Party {
            index: Some(index),
            velocity: body.velocity,
            pull: course.pull,
            push: course.push,
            material: material.with_mass(body.mass_among(self.materials)),
            contacts: course.contacts,
            outward,
            normal,
            // What is held on its far side hands the push on. So a stack needs one contact a body.
            firm: body.kinematic
                || (body.blocked != Sides::NONE && body.blocked.contains(Sides::towards(outward))),
            still: body.resting || (body.kinematic && body.velocity == Vec2::ZERO),
            kinematic: body.kinematic,
            halted: course.halted,
            steered: body.steer != Vec2::ZERO,
        })
    }

    /// Deals with the contact that body `index` foresaw, and foresees anew for the other body.
    pub(super) fn respond(
        &mut self,
        index: usize,
        other: Option<usize>,
        surface: Surface,
        touch: &Touch,
    ) -> Option<()> {
        let normal = normal_of(touch.outward);
        let mut own = self.party(index, touch.outward, normal)?;
        let fixed = Party {
            index: None,
            velocity: Vec2::ZERO,
            firm: true,
            still: true,
            kinematic: true,
            halted: false,
            ..own
        };
        let mut theirs =
            other.map_or(Some(fixed), |other| self.party(other, -touch.outward, -normal))?;

        let closing = -normal.across(own.velocity.plus(-theirs.velocity));
        // What rests is not disturbed by another's mere weight.
        let leans =
            |party: &Party| !party.steered && closing <= 2 * normal.across(party.pull).abs();
        (own.firm, theirs.firm) = (
            own.firm || (own.still && leans(&theirs)),
            theirs.firm || (theirs.still && leans(&own)),
        );
        if own.firm && theirs.firm {
            (own.firm, theirs.firm) = (own.kinematic && other.is_some(), theirs.kinematic);
        }

        if (theirs.firm && self.climb(index, touch.outward))
            || (own.firm && self.climb(other?, -touch.outward))
        {
            return other.filter(|_| own.firm).and_then(|other| self.foresee(other));
        }
        let (body, velocity) =
            (self.slots.get(index)?.id(index), own.velocity.plus(-theirs.velocity));
        let (point, time) = (touch.point, self.now);
        self.events.push(Event::Contact(Contact {
            body,
            other: surface,
            point,
            normal,
            velocity,
            time,
            solid: true,
        }));

        let change = self.rebound(&own, &theirs).plus(-velocity);
        let share = match (own.firm, theirs.firm) {
            (true, _) => Share::ZERO,
            (_, true) => Share::ONE,
            _ if own.material.mass() == theirs.material.mass() => Share::HALF,
            _ => {
                let (mass, other_mass) =
                    (own.material.mass().raw() as u32, theirs.material.mass().raw() as u32);
                Share::from_ratio(other_mass, mass + other_mass)
            }
        };
        // The second takes what is left, so that the relative velocity is exact.
        let own_change = change.part(share);
        self.affect(&own, own_change, &theirs);
        self.affect(&theirs, own_change.plus(-change), &own);
        other.filter(|_| !theirs.firm || own.halted).and_then(|other| self.foresee(other))
    }

    /// The first party's velocity against the second's, after the contact.
    fn rebound(&self, own: &Party, theirs: &Party) -> Vec2 {
        let (velocity, normal) = (own.velocity.plus(-theirs.velocity), own.normal);
        if normal.across(velocity) >= 0 {
            return clear_of(own.outward, velocity);
        }
        let mut bounce = own.material.bounce().max(theirs.material.bounce());
        let friction = own.material.friction().min(theirs.material.friction());
        let mut pull = Vec2::ZERO;
        if own.firm || theirs.firm {
            let contacts;
            (pull, contacts) =
                if own.firm { (-theirs.pull, theirs.contacts) } else { (own.pull, own.contacts) };
            let slow = || velocity.dot(normal.unit()) > -RATTLE_SPEED;
            if own.kinematic && theirs.kinematic
                || (contacts >= RATTLING && bounce < Share::ONE && slow())
            {
                bounce = Share::ZERO;
            }
        } else {
            let excess = own.contacts.min(theirs.contacts).saturating_sub(CROWDED);
            bounce = bounce.max(Share::from_raw(u32::from(excess) * STIFFENING.raw()));
        }
        let friction = if own.kinematic && theirs.kinematic { Share::ZERO } else { friction };
        clear_of(
            own.outward,
            Impact::new(pull, self.now.complement()).react(velocity, normal, bounce, friction),
        )
    }

    /// Gives a party its change of velocity.
    #[inline(always)]
    fn affect(&mut self, party: &Party, change: Vec2, other: &Party) -> Option<()> {
        // A halted body stays in the way, whatever its velocity. Even what is firm stops at it.
        let index = party.index.filter(|_| !party.firm || (other.halted && !party.kinematic))?;
        let left = self.now.complement();
        let BodySlot { body, course, .. } = self.catch_up(index)?;
        body.velocity = body.velocity.plus(change).clamp_axes(MAX_SPEED);
        // What is woken within a tick has not felt the forces, but is judged by the same measure.
        (body.resting, course.active, course.push) = (false, true, course.push.max(other.push));

        if body.blocked != Sides::NONE {
            let leaving = [
                change.x > Scalar::ZERO,
                change.x < Scalar::ZERO,
                change.y > Scalar::ZERO,
                change.y < Scalar::ZERO,
            ];
            body.blocked.0 &=
                !leaving.iter().rev().fold(0, |sides, &leaves| sides << 1 | u8::from(leaves));
        }
        let normal = party.normal;

        let held =
            other.firm && normal.across(body.velocity.plus(-other.velocity)) <= normal.rounding();
        let pull = course.pull;
        if held {
            body.blocked.0 |= Sides::towards(-party.outward).0;
            if normal.across(pull) < 0 {
                course.pull =
                    Impact::new(Vec2::ZERO, left).react(pull, normal, Share::ZERO, Share::ZERO);
            }
        }
        if !course.halted {
            course.contacts += 1;
            let runs_in = other.halted && party.outward.dot_wide(body.velocity) < 0;
            if runs_in || course.contacts >= MAX_CONTACTS {
                course.halted = true;
                body.velocity = without_fall(body.velocity, course.pull, left);
            }
        }
        if held && other.still && !party.steered && !party.kinematic {
            self.grip(index, party.outward);
        }
        if party.halted { Some(()) } else { self.redirect(index) }
    }
}
