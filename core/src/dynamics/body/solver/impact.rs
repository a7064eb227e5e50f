//! An impact: momentum changes hands, and supports take hold.

use super::Solver;
use crate::dynamics::body::slot::{BodySlot, Course, Marks};
use crate::dynamics::body::{Body, MAX_CONTACTS, Sides};
use crate::dynamics::contact::{Impact, Material};
use crate::dynamics::event::{Contact, Event};
use crate::dynamics::force::{MAX_SPEED, MaterialSlot};
use crate::geometry::manifold::unit_normal;
use crate::geometry::{Touch, clear_of, normal_of};
use crate::handle::Surface;
use crate::math::{Normal, Scalar, Share, Vec2};

/// A lossy bounce that is slower than this is not worth an impact.
const LEAST_BOUNCE: Scalar = Scalar::from_ratio(1, 32);

/// After so many impacts in a tick a body is in a crowd, and is held by any surface that mostly backs it.
const CROWDED: u8 = 4;

/// It then does not bounce off what is fixed if it is lossy, and slower than this.
const RATTLE_SPEED: Scalar = Scalar::from_ratio(1, 4);

/// After so many impacts, a lossy body in a pile stops.
const MOST_IN_A_PILE: u8 = 16;

/// Whether a meeting at a raw speed of `closing` ends in a bounce that the forces, whose larger part is
/// `push`, do not undo within a tick. If not, the contact lasts.
#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline)]
pub(super) fn is_bouncy(closing: i32, bounce: Share, push: Scalar) -> bool {
    let least = push.raw() + push.raw() / 2;
    match bounce == Share::ONE {
        true => closing >= least,
        false => bounce.of_trunc(closing) > least.max(LEAST_BOUNCE.raw()),
    }
}

/// The share of a change in relative velocity that falls to the first of two masses.
#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline)]
pub(super) fn share_by_mass(own: Scalar, other: Scalar) -> Share {
    let (own, other) = (own.raw() as u32, other.raw() as u32);
    if own == other { Share::HALF } else { Share::from_ratio(other, own + other) }
}

impl BodySlot {
    /// The bounce between it and another body, or something fixed, and the larger of their pushes.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(super) fn bounce_with(
        &self,
        other: Option<&Self>,
        materials: &[MaterialSlot],
    ) -> (Share, Scalar) {
        let bounce =
            |slot: &Self| MaterialSlot::of(materials, slot.body.material).material.bounce();
        let other = other.unwrap_or(self);
        let bounce =
            if self.walks || other.walks { Share::ZERO } else { bounce(self).max(bounce(other)) };
        (bounce, self.course.push.max(other.course.push))
    }
}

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
    /// Whether a kinematic body moves it.
    carried: bool,
    asleep: bool,
    /// Whether a surface bears some of the forces on it.
    is_held: bool,
    kinematic: bool,
    halted: bool,
    steered: bool,
    walks: bool,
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

/// Whether a body that is pushed along `outward` hands the push on to what is behind it. So a stack
/// needs one impact a body.
#[inline(never)]
fn hands_on(body: &Body, course: &Course, outward: Vec2) -> bool {
    let squarely = outward.x == Scalar::ZERO || outward.y == Scalar::ZERO;
    // One that comes towards the other by its own momentum would be a bat of endless mass.
    let strikes = outward.dot_wide(body.velocity) < 0 && !course.carried;
    course.braced.contains(Sides::towards(outward))
        && !strikes
        && (squarely || course.contacts >= CROWDED)
}

impl Solver<'_, '_> {
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn party(&self, index: usize, outward: Vec2, normal: Normal) -> Option<Party> {
        let BodySlot { body, course, walks, .. } = self.slots.get(index)?;
        let is_stopped = course.halted && body.lasting != 0 && body.velocity == Vec2::ZERO;
        let material = self.scenery.materials.get(usize::from(body.material.0))?.material;
        Some(Party {
            index: Some(index),
            velocity: body.velocity,
            pull: course.pull,
            push: course.push,
            material: material.with_mass(body.mass_among(self.scenery.materials)),
            contacts: course.contacts,
            outward,
            normal,
            firm: body.kinematic
                || is_stopped
                || (course.braced != Sides::NONE && hands_on(body, course, outward)),
            carried: course.carried || (body.kinematic && body.velocity != Vec2::ZERO),
            asleep: body.resting,
            is_held: body.blocked != Sides::NONE,
            kinematic: body.kinematic,
            halted: course.halted,
            steered: body.steer != Vec2::ZERO,
            walks: *walks,
        })
    }

    /// Deals with the contact that body `index` foresaw. Returns the other body, if that must look ahead anew.
    #[cfg_attr(small_cpu, inline(never))]
    pub(super) fn respond(
        &mut self,
        index: usize,
        other: Option<usize>,
        surface: Surface,
        touch: &Touch,
    ) -> Option<usize> {
        let normal = normal_of(touch.outward);
        let mut own = self.party(index, touch.outward, normal)?;
        let fixed = Party {
            index: None,
            velocity: Vec2::ZERO,
            firm: true,
            carried: false,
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
            own.firm || (own.asleep && leans(&theirs)),
            theirs.firm || (theirs.asleep && leans(&own)),
        );
        let crushed = own.firm
            && theirs.firm
            && own.carried != theirs.carried
            && !(own.kinematic && theirs.kinematic);
        if own.firm && theirs.firm {
            (own.firm, theirs.firm) = (own.kinematic && other.is_some(), theirs.kinematic);
        }

        if (theirs.firm && self.climb(index, touch.outward))
            || (own.firm && self.climb(other?, -touch.outward))
        {
            return other.filter(|_| own.firm);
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

        let hollow = self.scenery.hollow(surface, self.slots.get(index)?);
        let mut curved = Vec2::ZERO;
        if let Some(hollow) = hollow {
            (own.velocity, curved) = hollow.split(touch.outward, velocity);
        }
        let (after, lasts) = self.rebound(&own, &theirs);
        let after = hollow.map_or(after, |hollow| hollow.lifted(touch.outward, after + curved));
        let change = after.plus(-velocity);
        let by_mass = || share_by_mass(own.material.mass(), theirs.material.mass());
        // The second takes what is left, so that the relative velocity is exact.
        let mut own_change = match (own.firm, theirs.firm) {
            (true, _) => Vec2::ZERO,
            (_, true) => change,
            _ => change.part(by_mass()),
        };
        let slides = |party: &Party| party.firm && !party.kinematic && party.velocity != Vec2::ZERO;
        let (own_slides, theirs_slides) = (slides(&own), slides(&theirs));
        if own_slides || theirs_slides {
            // It is firm only across the surface. Along it, friction is shared as ever.
            let tangent = unit_normal(touch.outward).0.tangent();
            let share = by_mass().of_round(tangent.of(change)) - tangent.of(own_change);
            own_change = own_change.plus(tangent.times(share));
        }
        let their_change = own_change.plus(-change);
        // A halted body stays in the way, whatever its velocity. Even what is firm stops at it.
        let yields = |party: &Party, change: Vec2, other: &Party| {
            !party.firm || (!party.kinematic && (other.halted || change != Vec2::ZERO))
        };
        if yields(&own, own_change, &theirs) {
            self.affect(&own, own_change, &theirs, lasts, crushed);
        }
        let other = other.filter(|_| yields(&theirs, their_change, &own))?;
        self.affect(&theirs, their_change, &own, lasts, crushed);
        let is_lossy = own.material.bounce().max(theirs.material.bounce()) < Share::ONE;
        if (lasts || is_lossy) && !own.firm && !theirs.firm {
            self.link([index, other], lasts);
        }
        Some(other)
    }

    /// The first party's velocity against the second's after the impact, and whether they stay in touch.
    #[cfg_attr(small_cpu, inline(never))]
    fn rebound(&self, own: &Party, theirs: &Party) -> (Vec2, bool) {
        let (velocity, normal) = (own.velocity.plus(-theirs.velocity), own.normal);
        if normal.across(velocity) >= 0 {
            return (clear_of(own.outward, velocity), false);
        }
        let mut bounce = own.material.bounce().max(theirs.material.bounce());
        let mut friction = own.material.friction().min(theirs.material.friction());
        let is_inert = own.walks || theirs.walks;
        if is_inert {
            bounce = Share::ZERO;
        }
        let (pull, contacts) = match (own.firm, theirs.firm) {
            (true, _) => (-theirs.pull, theirs.contacts),
            (_, true) => (own.pull, own.contacts),
            _ if own.is_held || theirs.is_held => {
                (own.pull.plus(-theirs.pull), own.contacts.min(theirs.contacts))
            }
            _ => (Vec2::ZERO, own.contacts.min(theirs.contacts)),
        };
        let (push, mut lasts) = (own.push.max(theirs.push), false);
        if bounce < Share::ONE || (friction > Share::ZERO && push > Scalar::ZERO) {
            let closing = -unit_normal(own.outward).0.of(velocity);
            // Lossy bodies in a crowd would meet without end, each time more softly.
            let most = CROWDED + (bounce * bounce * bounce).of_trunc(20) as u8;
            let rattles = contacts >= CROWDED && closing < RATTLE_SPEED.raw();
            let collapses = bounce < Share::ONE
                && if theirs.index.is_some() { contacts >= most } else { rattles };
            lasts = collapses || !is_bouncy(closing, bounce, push);
            let is_blown = lasts && theirs.index.is_none() && self.is_blown_back(own) == Some(true);
            bounce = if collapses || is_blown { Share::ZERO } else { bounce };
            // A graze takes only its share of what a tick of sliding would.
            if closing <= push.raw() && push > Scalar::ZERO {
                let sliding =
                    own.material.sliding_friction().min(theirs.material.sliding_friction());
                friction = sliding * Share::from_ratio(closing.max(0) as u32, push.raw() as u32);
            }
        }
        if is_inert || (own.kinematic && theirs.kinematic) {
            (bounce, friction) = (Share::ZERO, Share::ZERO);
        }
        let after =
            Impact::new(pull, self.now.complement()).react(velocity, normal, bounce, friction);
        (clear_of(own.outward, after), lasts && !(own.kinematic || theirs.kinematic))
    }

    /// Whether it meets a surface with little more speed than a wind has just given it. Drag is no part of the pull, so nothing
    /// else would end its bounces.
    #[inline(never)]
    fn is_blown_back(&self, own: &Party) -> Option<bool> {
        let course = &self.slots.get(own.index?)?.course;
        let drag = own.normal.across(own.velocity - course.spare - course.pull);
        let is_first = !course.pressed && own.contacts == 0 && own.push > Scalar::ZERO;
        Some(is_first && drag < 0 && own.normal.across(course.spare) >= 2 * drag)
    }

    /// Gives a party its change of velocity.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn affect(
        &mut self,
        party: &Party,
        change: Vec2,
        other: &Party,
        lasts: bool,
        crushed: bool,
    ) -> Option<()> {
        let index = party.index?;
        let left = self.now.complement();
        let BodySlot { body, course, .. } = self.catch_up(index)?;
        body.velocity = body.velocity.plus(change).clamp_axes(MAX_SPEED);
        // What is woken within a tick has not felt the forces, but is judged by the same measure.
        (body.resting, course.active, course.push) = (false, true, course.push.max(other.push));
        body.lasting = body.lasting.max(lasts.into());

        if course.braced != Sides::NONE {
            course.braced.0 &= !Sides::ahead(-change).0;
            body.blocked.0 &= course.braced.0;
        }
        let normal = party.normal;

        let held =
            other.firm && normal.across(body.velocity.plus(-other.velocity)) <= normal.rounding();
        let pull = course.pull;
        if held {
            body.blocked.0 |= Sides::towards(-party.outward).0;
            (course.braced, course.carried) =
                (course.braced | body.blocked, course.carried | other.carried);
            if normal.across(pull) < 0 {
                course.pull =
                    Impact::new(Vec2::ZERO, left).react(pull, normal, Share::ZERO, Share::ZERO);
            }
        }
        // In a pile, a light body between heavy ones could pass their momentum to and fro for many
        // ticks. It stops dead instead, and what the pile stands on takes that momentum.
        let is_piled = body.lasting != 0
            && party.material.bounce().max(other.material.bounce()) < Share::ONE
            && (other.firm || course.braced != Sides::NONE || course.marks.has(Marks::ANCHORED));
        if !course.halted {
            course.contacts += 1;
            let runs_in = other.halted && party.outward.dot_wide(body.velocity) < 0;
            if runs_in
                || crushed
                || course.contacts >= if is_piled { MOST_IN_A_PILE } else { MAX_CONTACTS }
            {
                course.halted = true;
                body.velocity = without_fall(body.velocity, course.pull, left);
            }
        }
        if course.halted && is_piled && !course.carried {
            body.velocity = Vec2::ZERO;
        }
        if party.halted { Some(()) } else { self.redirect(index) }
    }
}
