//! Which bodies are pressed together, and the lasting contacts between them.

use super::candidates::{Candidate, Candidates, MOST, PLAY};
use super::contact_solver::MAX_IMPULSE;
use super::impact::{is_bouncy, share_by_mass};
use super::report::Pass;
use super::swamp::OVERLAPS;
use super::{Scenery, Solver};
use crate::dynamics::body::contact::{ContactSlot, FIXED};
use crate::dynamics::body::slot::{BodySlot, NOBODY};
use crate::dynamics::body::{Shape, Sides};
use crate::dynamics::event::Contact;
use crate::dynamics::workers::Workers;
use crate::geometry::manifold::{Manifold, Reach, UNIT_BITS};
use crate::geometry::{Found, MARGIN, Rounded, SLOP, is_on_top, normal_of};
use crate::handle::Surface;
use crate::math::{Normal, Scalar, Share, Vec2};

/// Two bodies whose sides share no more than this many raw units pass each other, so that a box
/// slides over the seams of a row.
pub(super) const SEAM: i32 = 1 << 11;

/// A contact takes over the impulses of the last tick's if its normal has turned by less than 20°.
const LIKE: i32 = 15 << (2 * UNIT_BITS - 4);

/// A contact of the last tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Warm {
    other: u16,
    normal: Normal,
    normal_impulse: i32,
    tangent_impulse: i32,
}

impl Warm {
    /// Puts a body's old contacts at the start of `last`.
    #[inline]
    pub(super) fn copy<'a>(olds: &[ContactSlot], last: &'a mut [Self; MOST]) -> &'a [Self] {
        for (warm, &ContactSlot { other, normal, normal_impulse, tangent_impulse, .. }) in
            last.iter_mut().zip(olds)
        {
            *warm = Self { other, normal, normal_impulse, tangent_impulse };
        }
        last.get(..olds.len().min(MOST)).unwrap_or_default()
    }
}

/// A new contact, and what there is to tell of it.
pub(super) struct Kept {
    pub(super) contact: ContactSlot,
    pub(super) surface: Surface,
    pub(super) point: Vec2,
    pub(super) is_inside: bool,
    pub(super) pushes: bool,
}

/// Who a pressed body's neighbours are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Company {
    Pressed,
    /// Some are not pressed.
    Mixed,
    /// It is deep in many.
    Swamping,
}

impl BodySlot {
    /// The widest gap that counts as a touch, in raw units.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(super) fn skin(&self) -> i32 {
        let half = self.body.shape.half();
        let most = if matches!(self.body.shape, Shape::Sprite { .. }) { 1 << 14 } else { 1 << 15 };
        (half.x.min(half.y).raw() / 4).min(most)
    }

    /// False only if two bodies are sure to be too far apart for a contact. It sorts out discs.
    #[inline]
    fn is_near(&self, other: &Self) -> bool {
        let (Shape::Disc(own), Shape::Disc(theirs)) = (self.body.shape, other.body.shape) else {
            return true;
        };
        let offset = self.body.position.plus(-other.body.position);
        // The widest gap is five skins.
        offset.dot_wide(offset) <= i64::from(own.raw() + theirs.raw() + (5 << 15)).pow(2)
    }

    /// Of a disc or an upright box that is solid from all sides.
    #[inline(always)]
    fn plain_shape(&self) -> Option<Rounded> {
        let point = Rounded::point(self.body.position);
        match self.body.shape {
            _ if self.body.one_way => None,
            Shape::Disc(radius) => Some(Rounded { radius, ..point }),
            shape @ Shape::Box(_) if !self.body.rotates => {
                Some(Rounded { half: shape.half(), ..point })
            }
            _ => None,
        }
    }

    /// Whether a normal is along the axis that its weight mostly lies along.
    pub(super) fn is_upright(&self, normal: Normal) -> bool {
        let Normal { x, y } = self.node.down;
        normal.is_axis() && (x != 0 || y != 0) && (normal.x == 0) == (y.abs() >= x.abs())
    }

    /// Of two bodies the lower keeps their contacts: the smaller, since it can touch fewer.
    #[cfg_attr(not(small_cpu), inline(always))]
    fn rank(&self) -> u32 {
        let (half, is_disc) = (self.body.shape.half(), matches!(self.body.shape, Shape::Disc(_)));
        u32::from(self.body.kinematic) << 31
            | ((half.x.raw() + half.y.raw()) as u32) << 1
            | u32::from(!is_disc)
    }
}

#[inline(always)]
fn reach(gap: i32, skin: i32, index: usize, other_index: usize) -> Reach {
    Reach { gap, graze: SEAM.min(skin), tie: super::scenery::tie(index, other_index) }
}

impl Scenery<'_> {
    /// Shows `visit` where two bodies are no more than `gap` apart.
    #[inline]
    pub(super) fn pair_manifolds(
        &self,
        own: (usize, &BodySlot),
        other: (usize, &BodySlot),
        gap: i32,
        visit: impl FnMut(&Rounded, Manifold),
    ) {
        let mut visit = shared!(visit(part: &Rounded, found: Manifold));
        match self.seams {
            Some(seams) => (seams.pair_manifolds)(self, own, other, gap, &mut visit),
            None => self.flat_pair_manifolds(own, other, Vec2::ZERO, gap, visit),
        }
    }

    /// The same for one image of the other, which is moved by `shift`.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(super) fn flat_pair_manifolds(
        &self,
        (index, own): (usize, &BodySlot),
        (other_index, other): (usize, &BodySlot),
        shift: Vec2,
        gap: i32,
        mut visit: impl FnMut(&Rounded, Manifold),
    ) {
        let skin = own.skin().min(other.skin());
        let reach = reach(gap, skin, index, other_index);
        let theirs = other.figure(other.body.position.plus(shift), self.sprites);
        let (first, second) = own.figure(own.body.position, self.sprites).hulls_if_deep(theirs);
        first.manifolds(&second, &reach, |part, found| {
            let is_on_top = |normal: Normal| {
                found.gap >= -skin && is_on_top(normal.times(1 << UNIT_BITS), found.corner)
            };
            if (!other.body.one_way || is_on_top(found.normal))
                && (!own.body.one_way || is_on_top(-found.normal))
            {
                visit(part, found);
            }
        });
    }
}

impl Solver<'_, '_> {
    /// Spreads from the pressed bodies to all that they touch, and wakes those in time for this
    /// tick's forces. So an island wakes as one.
    #[inline(never)]
    pub(super) fn recruit(&mut self) -> Option<()> {
        let (mut top, mut outsiders) = (NOBODY, false);
        for (index, slot) in self.slots.iter_mut().enumerate() {
            if slot.course.pressed && !slot.course.swamped {
                slot.node.next = core::mem::replace(&mut top, index as u16);
            }
            outsiders |= slot.live && !slot.course.pressed && !slot.body.is_ghost();
        }
        while outsiders && top != NOBODY {
            let index = usize::from(top);
            top = self.slots.get(index)?.node.next;
            self.grid.near(self.slots.get(index)?.surroundings(), |other| {
                if self.scenery.recruits(self.slots, index, other) == Some(true)
                    && let Some(slot) = self.slots.get_mut(other)
                {
                    if !slot.course.active {
                        slot.launch(&self.field, &self.scenery);
                    }
                    slot.course.pressed = true;
                    slot.node.next = core::mem::replace(&mut top, other as u16);
                }
            });
        }
        Some(())
    }

    /// Makes the list of contacts anew, with the last tick's impulses for those that last.
    #[inline(never)]
    #[cfg_attr(not(feature = "std"), allow(unused))]
    pub(super) fn collide(&mut self, workers: &mut Workers<'_>) {
        let (mut old, mut candidates, mut done) = (self.contacts.renew(), Candidates::EMPTY, 0);
        #[cfg(feature = "std")]
        self.with_batches(|solver, scratch| {
            done = solver.collide_in_parts(workers, scratch, &mut old)
        });
        for index in done..self.slots.len() {
            if self.slots.get(index).is_some_and(BodySlot::is_solved) {
                let company = self.find_candidates(index, &mut candidates);
                if let Some(slot) =
                    self.slots.get_mut(index).filter(|_| company == Some(Company::Swamping))
                {
                    slot.swamp();
                    self.has_swamped = true;
                }
                self.keep_all(index, &candidates, &mut old, company == Some(Company::Pressed));
            }
        }
    }

    #[inline(never)]
    pub(super) fn find_candidates(
        &self,
        index: usize,
        candidates: &mut Candidates,
    ) -> Option<Company> {
        let (own, reported, mut is_alone) = (self.slots.get(index)?, self.events.room() > 0, true);
        candidates.reset(own.body.velocity, own.body.shape.half());
        if !own.surroundings().is_within(self.open) {
            self.scenery.fixed_manifolds(own, |surface, own, manifold| {
                // At once, or what is hidden could take the place of what is not.
                let candidate = Candidate::new((FIXED, surface), own, manifold, reported);
                if !candidates.hides(&candidate) || manifold.gap < -SLOP {
                    candidates.offer(candidate);
                }
            });
            // What is buried is freed at the end of the tick.
            if candidates.list.iter().any(|it| it.gap < -SLOP) {
                candidates.list.clear();
            }
        }
        let rank = (own.rank(), index);
        let mut deep = heapless::Vec::<usize, OVERLAPS>::new();
        let meet = |other_index: usize| {
            if deep.is_full() || other_index == index {
                return;
            }
            let other = self.slots.get(other_index).filter(|other| own.body.stops(&other.body));
            let Some(other) = other else { return };
            is_alone &= other.is_solved();
            if other.course.swamped || !(own.is_near(other) || self.scenery.seams.is_some()) {
                return;
            }
            if self.scenery.is_deep_in(own, other) && !deep.contains(&other_index) {
                _ = deep.push(other_index);
            }
            let is_party = other.body.kinematic || other.course.pressed;
            if is_party && rank < (other.rank(), other_index) {
                // As far as they will close in the tick, up to a body's size.
                let closing = own.body.velocity.plus(-other.body.velocity).max_abs().raw();
                let skin = own.skin().min(other.skin());
                let (pair, gap) = ((other_index, other), skin + closing.min(4 * skin));
                let id = (other_index as u16, Surface::Body(other.id(other_index)));
                // The usual case in line, which spares it the copies of figures.
                if let (Some(first), Some(second)) = (own.plain_shape(), other.plain_shape())
                    && !cfg!(small_cpu)
                    && self.scenery.seams.is_none()
                {
                    let found = first.manifold(&second, &reach(gap, skin, index, other_index));
                    if let Some(found) = found {
                        candidates.offer_only(Candidate::new(id, &first, found, reported));
                    }
                    return;
                }
                self.scenery.pair_manifolds((index, own), pair, gap, |own, manifold| {
                    candidates.offer(Candidate::new(id, own, manifold, reported));
                });
                candidates.bridge_notch(id.0, skin);
                let theirs = self.scenery.nearest(other.body.position, own.body.position);
                candidates.unwedge(id.0, skin, own.body.position.plus(-theirs));
            }
        };
        if !own.course.swamped {
            self.grid.near_in_pile(own.surroundings(), meet);
        }
        // The solver's flat contacts would slow what runs round the inside of a circle. Impacts do not.
        if let [only] = candidates.list.as_slice()
            && self
                .scenery
                .hollow(only.surface, own)
                .is_some_and(|it| it.turns(only.normal, own.body.velocity))
        {
            candidates.list.clear();
        }
        if own.course.swamped || deep.is_full() {
            // Which others it has seen by now depends on the broad phase.
            candidates.list.retain(|it| it.other == FIXED);
            return Some(Company::Swamping);
        }
        Some(if is_alone { Company::Pressed } else { Company::Mixed })
    }

    #[inline(never)]
    fn keep_all(
        &mut self,
        index: usize,
        candidates: &Candidates,
        old: &mut usize,
        mut is_alone: bool,
    ) -> Option<()> {
        // The new ones may overwrite the old.
        let mut last = [Warm::default(); MOST];
        let last = Warm::copy(self.contacts.old(old, index as u16), &mut last);
        let first = self.contacts.len as u32;
        for candidate in candidates.list.iter().filter(|it| !candidates.hides(it)) {
            match &self.keep(index, candidate, candidates, last) {
                Some(Some(kept)) => _ = self.enter(kept),
                verdict => is_alone &= verdict.is_none(),
            }
        }
        let slot = self.slots.get_mut(index)?;
        (slot.node.first, slot.course.calm) = (first, is_alone);
        Some(())
    }

    /// Adds a contact to the list, and tells of it.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(super) fn enter(
        &mut self,
        &Kept { contact, surface, point, is_inside, pushes }: &Kept,
    ) -> Option<()> {
        self.contacts.push(contact);
        let own = self.slots.get(usize::from(contact.body))?;
        let (body, center, velocity) =
            (own.id(contact.body.into()), own.body.position, own.body.velocity);
        if is_inside {
            let pass = Pass { body, from: Share::ZERO, center, velocity };
            self.events.push(pass.event(surface, Found::Inside, Vec2::ZERO)?);
        }
        if pushes {
            self.events.push_contact(|| {
                let other = self.slots.get(usize::from(contact.other));
                let velocity = velocity.plus(-other.map_or(Vec2::ZERO, |it| it.body.velocity));
                let normal = normal_of(contact.normal.times(1 << UNIT_BITS));
                Contact {
                    body,
                    other: surface,
                    point,
                    normal,
                    velocity,
                    time: Share::ZERO,
                    solid: true,
                }
            });
        }
        Some(())
    }

    /// The contact that a candidate makes, if it lasts. `Some(None)` if it is left to the sweep.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(super) fn keep(
        &self,
        index: usize,
        candidate: &Candidate,
        all: &Candidates,
        last: &[Warm],
    ) -> Option<Option<Kept>> {
        let Candidate { normal, gap, flush, .. } = *candidate;
        let (own, other) = (self.slots.get(index)?, self.slots.get(usize::from(candidate.other)));
        let velocity = own.body.velocity.plus(-other.map_or(Vec2::ZERO, |it| it.body.velocity));
        let closing = -normal.of(velocity);
        let skin = own.skin().min(other.map_or(i32::MAX, BodySlot::skin));
        if gap > skin + closing.max(0) {
            return None;
        }
        let likeness = |old: &&Warm| {
            i32::from(old.normal.x) * i32::from(normal.x) / 2
                + i32::from(old.normal.y) * i32::from(normal.y) / 2
        };
        let warm = last.iter().filter(|old| old.other == candidate.other).max_by_key(likeness);
        let warm = warm.filter(|old| likeness(old) > LIKE / 2).copied().unwrap_or_default();
        let is_dynamic = other.is_some_and(|other| !other.body.kinematic);

        let (bounce, push) = own.bounce_with(other, self.scenery.materials);
        let has_lasted = (is_dynamic && warm.normal_impulse > 0) || gap < -SLOP;
        let bounces = match bounce == Share::ONE && gap > SLOP {
            true => true,
            false => closing > gap && is_bouncy(closing, bounce, push),
        };
        let may_climb = own.body.step_height > Scalar::ZERO
            && !own.walks
            && normal.x.abs() > normal.y.abs()
            && closing > 0
            && other
                .is_none_or(|it| !is_dynamic || it.course.braced.contains(Sides::behind(normal)));
        if (bounces && !has_lasted) || may_climb {
            return Some(None);
        }

        let is_new = own.body.lasting == 0 && other.is_none_or(|other| other.body.lasting == 0);
        let is_inside = gap < -if is_new { SLOP } else { skin };
        let room = if gap > 2 * MARGIN { gap } else { 0 };
        let pushes = closing > room || (warm.normal_impulse > 0 && closing >= room - SLOP);

        let share = match other.filter(|_| is_dynamic) {
            Some(other) => share_by_mass(
                own.body.mass_among(self.scenery.materials),
                other.body.mass_among(self.scenery.materials),
            ),
            None => Share::ONE,
        };
        // Play on one side would use up the room that an overlap on the other needs.
        let is_tight = || all.list.iter().any(|it| it.gap < -PLAY && it.normal == -normal);
        let gap = match gap {
            ..0 => gap,
            _ if flush => gap,
            // A loaded pile sways a little. To shut each gap that opens would push the swing.
            _ if is_dynamic
                && warm.normal_impulse > 0
                && !own.is_upright(normal)
                && !is_tight() =>
            {
                (gap - PLAY).max(0) / 8
            }
            _ => (room - MARGIN).max(0),
        };
        // Between two firm sides an overlap cannot open, and the impulse would grow without end.
        let is_clamped =
            |way: Normal| own.course.braced.contains(Sides::behind(way) | Sides::behind(-way));
        let lifts =
            is_dynamic && !is_clamped(own.node.down) && !(normal.is_axis() && is_clamped(normal));
        let contact = ContactSlot {
            bias: if lifts { super::depenetration::bias(gap, own.node.weight) } else { 0 },
            body: index as u16,
            other: candidate.other,
            normal,
            normal_impulse: warm.normal_impulse.clamp(0, MAX_IMPULSE),
            tangent_impulse: warm.tangent_impulse.clamp(-MAX_IMPULSE, MAX_IMPULSE),
            gap,
            share,
            ..ContactSlot::EMPTY
        };
        Some(Some(Kept {
            contact,
            surface: candidate.surface,
            point: candidate.point,
            is_inside,
            pushes,
        }))
    }
}

impl Scenery<'_> {
    /// Whether a pressed body brings another into the solver.
    #[inline]
    fn recruits(&self, slots: &[BodySlot], index: usize, other_index: usize) -> Option<bool> {
        let other = slots.get(other_index).filter(|it| !it.course.pressed && !it.body.kinematic)?;
        let own = slots.get(index).filter(|own| own.body.stops(&other.body))?;
        if own.body.kinematic && other.body.resting {
            let shift = self.nearest(other.body.position, own.body.position) - other.body.position;
            return Some(own.reach().meets(&other.reach().moved(shift)));
        }
        let (bounce, push) = own.bounce_with(Some(other), self.materials);
        let skin = if bounce == Share::ONE { SLOP } else { own.skin().min(other.skin()) };
        let (velocity, mut touches) = (own.body.velocity.plus(-other.body.velocity), false);
        self.pair_manifolds((index, own), (other_index, other), skin, |_, found| {
            let speed = found.normal.of(velocity).abs();
            touches |= other.body.resting || found.gap < -SLOP || !is_bouncy(speed, bounce, push);
        });
        Some(touches)
    }
}
