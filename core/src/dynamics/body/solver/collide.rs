//! Which bodies are pressed together, and the lasting contacts between them.

use super::impact::is_bouncy;
use super::report::Pass;
use super::swamp::OVERLAPS;
use super::{Scenery, Solver};
use crate::dynamics::body::contact::{ContactSlot, FIXED};
use crate::dynamics::body::slot::{BodySlot, NOBODY};
use crate::dynamics::body::{Shape, Sides};
use crate::dynamics::event::{Contact, Event};
use crate::geometry::manifold::{Manifold, Reach, UNIT_BITS};
use crate::geometry::{Found, MARGIN, Rounded, SLOP, is_on_top};
use crate::handle::Surface;
use crate::math::{Normal, Scalar, Share, Vec2};

use super::contact_solver::MAX_IMPULSE;

/// The most contacts that one body keeps. The nearest win.
const MOST: usize = 10;

/// Two bodies whose sides share no more than this many raw units pass each other, so that a box
/// slides over the seams of a row.
pub(super) const SEAM: i32 = 1 << 11;

/// A contact that bears a load may stand open by this many raw units, 1/16 px.
const PLAY: i32 = 1 << 12;

/// A contact takes over the impulses of the last tick's if its normal has turned by less than 20°.
const LIKE: i32 = 15 << (2 * UNIT_BITS - 4);

#[derive(Clone, Copy)]
struct Candidate {
    other: u16,
    surface: Surface,
    /// The body's own part.
    own: Rounded,
    manifold: Manifold,
}

impl Candidate {
    fn key(&self) -> (u16, i16, i16, i16) {
        let Normal { x, y } = self.manifold.normal;
        (self.other, y, x.abs(), x)
    }
}

/// A body's nearest contacts, in an order that does not depend on that of the offers.
struct Candidates {
    list: heapless::Vec<Candidate, MOST>,
    /// -1 if the body moves to the left, or else 1.
    hand: i32,
}

impl Candidates {
    fn offer(&mut self, new: Candidate) {
        let rank = |it: &Candidate| (it.manifold.gap, it.key());
        let rival = match self.list.iter().position(|it| it.key() == new.key()) {
            None if self.list.is_full() => {
                self.list.iter().enumerate().max_by_key(|(_, it)| rank(it)).map(|(at, _)| at)
            }
            same => same,
        };
        if let Some(at) = rival {
            if self.list.get(at).is_none_or(|it| rank(it) <= rank(&new)) {
                return;
            }
            self.list.remove(at);
        }
        // A mirrored scene gets the same order.
        let order = |it: &Candidate| {
            let Manifold { normal: Normal { x, y }, gap, .. } = it.manifold;
            (it.other, y, x.abs(), gap, i32::from(x) * self.hand)
        };
        let at = self.list.iter().take_while(|it| order(it) < order(&new)).count();
        _ = self.list.insert(at, new);
    }

    /// Whether a contact is with a corner or a step that lies behind another contact's surface, where it cannot
    /// be reached. Such a corner would trip a body that slides past it.
    fn hides(&self, corner: &Candidate) -> bool {
        let is_edged = |it: &Candidate| it.manifold.part.radius == Scalar::ZERO;
        let covers = |it: &Candidate| {
            let Manifold { normal, gap, .. } = it.manifold;
            let height =
                || normal.of(corner.manifold.point(&corner.own) - it.manifold.point(&it.own));
            let is_nearer = gap < corner.manifold.gap + if it.manifold.corner { 0 } else { SLOP };
            let is_slope = !it.manifold.corner && !normal.is_axis();
            (corner.manifold.corner || (is_slope && corner.manifold.normal.is_axis()))
                && is_nearer
                && is_edged(it)
                && height() <= SLOP + (it.own.radius.raw() >> 12)
        };
        is_edged(corner) && self.list.iter().any(covers)
    }
}

impl BodySlot {
    /// The widest gap that counts as a touch, in raw units.
    #[inline]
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

    /// Whether a normal is along the axis that its weight mostly lies along.
    pub(super) fn is_upright(&self, normal: Normal) -> bool {
        let Normal { x, y } = self.node.down;
        normal.is_axis() && (x != 0 || y != 0) && (normal.x == 0) == (y.abs() >= x.abs())
    }

    /// Of two bodies the lower keeps their contacts: the smaller, since it can touch fewer.
    fn rank(&self) -> (bool, i32, bool) {
        let (half, is_disc) = (self.body.shape.half(), matches!(self.body.shape, Shape::Disc(_)));
        (self.body.kinematic, half.x.raw() + half.y.raw(), !is_disc)
    }
}

impl Scenery<'_> {
    /// Shows `visit` where two bodies are no more than `gap` apart.
    #[inline]
    fn pair_manifolds(
        &self,
        (index, own): (usize, &BodySlot),
        (other_index, other): (usize, &BodySlot),
        gap: i32,
        mut visit: impl FnMut(&Rounded, Manifold),
    ) {
        let skin = own.skin().min(other.skin());
        let reach =
            Reach { gap, graze: SEAM.min(skin), tie: super::scenery::tie(index, other_index) };
        let figure = |slot: &BodySlot| slot.figure(slot.body.position, self.sprites);
        let (first, second) = figure(own).hulls_if_deep(figure(other));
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
                        slot.launch(&self.field, self.scenery.materials);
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
    pub(super) fn collide(&mut self) {
        let mut old = self.contacts.renew();
        for index in 0..self.slots.len() {
            if self.slots.get(index).is_some_and(BodySlot::is_solved) {
                self.collide_body(index, &mut old);
            }
        }
    }

    fn collide_body(&mut self, index: usize, old: &mut usize) -> Option<()> {
        let own = self.slots.get(index)?;
        let (mut candidates, mut is_alone) = (
            Candidates { list: heapless::Vec::new(), hand: own.body.velocity.x.raw() >> 31 | 1 },
            true,
        );
        if !own.surroundings().is_within(self.open) {
            self.scenery.fixed_manifolds(own, |surface, own, manifold| {
                // At once, or what is hidden could take the place of what is not.
                let candidate = Candidate { other: FIXED, surface, own: *own, manifold };
                if !candidates.hides(&candidate) || manifold.gap < -SLOP {
                    candidates.offer(candidate);
                }
            });
            // What is buried is freed at the end of the tick.
            if candidates.list.iter().any(|it| it.manifold.gap < -SLOP) {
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
            if other.course.swamped || !own.is_near(other) {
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
                self.scenery.pair_manifolds((index, own), pair, gap, |own, manifold| {
                    let surface = Surface::Body(other.id(other_index));
                    candidates.offer(Candidate {
                        other: other_index as u16,
                        surface,
                        own: *own,
                        manifold,
                    });
                });
            }
        };
        if !own.course.swamped {
            self.grid.near(own.surroundings(), meet);
        }
        if own.course.swamped || deep.is_full() {
            // Which others it has seen by now depends on the broad phase.
            candidates.list.retain(|it| it.other == FIXED);
            self.slots.get_mut(index)?.swamp();
            (self.has_swamped, is_alone) = (true, false);
        }

        let last = self.contacts.old(old, index as u16);
        let last: heapless::Vec<ContactSlot, MOST> = last.iter().copied().take(MOST).collect();
        let first = self.contacts.len as u32;
        for candidate in candidates.list.iter().filter(|it| !candidates.hides(it)) {
            is_alone &= self.keep(index, candidate, &last) != Some(false);
        }
        let slot = self.slots.get_mut(index)?;
        (slot.node.first, slot.course.calm) = (first, is_alone);
        Some(())
    }

    /// Adds a candidate to the contacts if it lasts. `Some(false)` if it is left to the sweep.
    fn keep(&mut self, index: usize, candidate: &Candidate, last: &[ContactSlot]) -> Option<bool> {
        let Manifold { normal, gap, .. } = candidate.manifold;
        let (own, other) = (self.slots.get(index)?, self.slots.get(usize::from(candidate.other)));
        let velocity = own.body.velocity.plus(-other.map_or(Vec2::ZERO, |it| it.body.velocity));
        let closing = -normal.of(velocity);
        let skin = own.skin().min(other.map_or(i32::MAX, BodySlot::skin));
        if gap > skin + closing.max(0) {
            return None;
        }
        let likeness = |old: &&ContactSlot| {
            i32::from(old.normal.x) * i32::from(normal.x) / 2
                + i32::from(old.normal.y) * i32::from(normal.y) / 2
        };
        let warm = last.iter().filter(|old| old.other == candidate.other).max_by_key(likeness);
        let warm = warm.filter(|old| likeness(old) > LIKE / 2).unwrap_or(&ContactSlot::EMPTY);
        let is_dynamic = other.is_some_and(|other| !other.body.kinematic);

        let (bounce, push) = own.bounce_with(other, self.scenery.materials);
        let has_lasted = (is_dynamic && warm.normal_impulse > 0) || gap < -SLOP;
        let bounces = match bounce == Share::ONE && gap > SLOP {
            true => true,
            false => closing > gap && is_bouncy(closing, bounce, push),
        };
        let may_climb = own.body.step_height > Scalar::ZERO
            && normal.x.abs() > normal.y.abs()
            && closing > 0
            && other
                .is_none_or(|it| !is_dynamic || it.course.braced.contains(Sides::behind(normal)));
        if (bounces && !has_lasted) || may_climb {
            return Some(false);
        }

        let (body, center) = (own.id(index), own.body.position);
        let is_new = own.body.lasting == 0 && other.is_none_or(|other| other.body.lasting == 0);
        if gap < -if is_new { SLOP } else { skin } {
            let pass = Pass { body, from: Share::ZERO, center, velocity: own.body.velocity };
            self.events.push(pass.event(candidate.surface, Found::Inside, Vec2::ZERO)?);
        }
        let room = if gap > 2 * MARGIN { gap } else { 0 };
        let pushes = closing > room || (warm.normal_impulse > 0 && closing >= room - SLOP);
        if pushes {
            self.events.push_with(|| {
                Event::Contact(Contact {
                    body,
                    other: candidate.surface,
                    point: candidate.manifold.point(&candidate.own),
                    normal: crate::geometry::normal_of(normal.times(1 << UNIT_BITS)),
                    velocity,
                    time: Share::ZERO,
                    solid: true,
                })
            });
        }

        let share = match other.filter(|_| is_dynamic) {
            Some(other) => super::impact::share_by_mass(
                own.body.mass_among(self.scenery.materials),
                other.body.mass_among(self.scenery.materials),
            ),
            None => Share::ONE,
        };
        // Flat sides meet pixels and walls exactly. All else keeps a margin for rounding.
        let flush = match candidate.surface {
            Surface::Terrain => candidate.own.radius == Scalar::ZERO && normal.is_axis(),
            surface => surface == Surface::Edge,
        };
        let gap = match gap {
            ..0 => gap,
            _ if flush => gap,
            // A loaded pile sways a little. To shut each gap that opens would push the swing.
            _ if is_dynamic && warm.normal_impulse > 0 && !own.is_upright(normal) => {
                (gap - PLAY).max(0) / 8
            }
            _ => (room - MARGIN).max(0),
        };
        // Between two firm sides an overlap cannot open, and the impulse would grow without end.
        let is_clamped =
            |way: Normal| own.course.braced.contains(Sides::behind(way) | Sides::behind(-way));
        let lifts =
            is_dynamic && !is_clamped(own.node.down) && !(normal.is_axis() && is_clamped(normal));
        self.contacts.push(ContactSlot {
            bias: if lifts { super::depenetration::bias(gap, own.node.weight) } else { 0 },
            body: index as u16,
            other: candidate.other,
            normal,
            normal_impulse: warm.normal_impulse.clamp(0, MAX_IMPULSE),
            tangent_impulse: warm.tangent_impulse.clamp(-MAX_IMPULSE, MAX_IMPULSE),
            gap,
            share,
            ..ContactSlot::EMPTY
        });
        Some(true)
    }
}

impl Scenery<'_> {
    /// Whether a pressed body brings another into the solver.
    #[inline]
    fn recruits(&self, slots: &[BodySlot], index: usize, other_index: usize) -> Option<bool> {
        let other = slots.get(other_index).filter(|it| !it.course.pressed && !it.body.kinematic)?;
        let own = slots.get(index).filter(|own| own.body.stops(&other.body))?;
        if own.body.kinematic && other.body.resting {
            return Some(own.reach().meets(&other.reach()));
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
