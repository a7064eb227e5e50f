//! The constraints between the claimed bodies, with the last tick's impulses.
//!
//! They are speculative: one stands for a gap that could close in this tick, and acts once it has.

use super::super::Scenery;
use super::super::swamp::OVERLAPS;
use super::Rigid;
use super::contact::{Constraint, Row};
use super::mover::{LEVER_BITS, MAX_IMPULSE, Mover, NO_JOINT, Twist, bounded, mover};
use super::pair::Pair;
use crate::dynamics::body::Shape;
use crate::dynamics::body::contact::{ContactSlot, FIXED};
use crate::dynamics::body::rotor::Impulses;
use crate::dynamics::body::slot::{BodySlot, Marks};
use crate::dynamics::force::MaterialSlot;
use crate::geometry::polygon::Patch;
use crate::handle::Surface;
use crate::math::{Vec2, wide};

/// Makes the constraints that one body keeps.
pub(super) struct Keeper<'a> {
    pub(super) index: u16,
    pub(super) slot: &'a BodySlot,
    pub(super) mover: &'a Mover,
    materials: &'a [MaterialSlot],
    olds: &'a mut [Impulses],
    room: &'a mut [Constraint],
    len: usize,
    /// With less room left than this, it keeps only what touches or closes.
    reserve: usize,
    dropped: u32,
}

impl Keeper<'_> {
    /// `other` ends with its centre, and is `None` for what is fixed.
    #[inline(never)]
    pub(super) fn keep(
        &mut self,
        surface: Surface,
        other: Option<(u16, &BodySlot, &Mover, Vec2)>,
        patch: &Patch,
    ) {
        let (own, skin) = (self.slot, self.mover.skin.min(other.map_or(i32::MAX, |it| it.2.skin)));
        let (index, slot, theirs) =
            other.map_or((FIXED, None, &Mover::FIXED), |it| (it.0, Some(it.1), it.2));
        let velocity = own.body.velocity.plus(-slot.map_or(Vec2::ZERO, |it| it.body.velocity));
        let is_urgent = patch.gap() <= skin - patch.normal.of(velocity).min(0);
        if !is_urgent && self.room.len() - self.len < self.reserve {
            return;
        }
        let Some(made) = self.room.get_mut(self.len) else { return self.dropped += 1 };
        self.len += 1;
        *made = Constraint { bodies: [self.index, index], surface, velocity, ..Constraint::EMPTY };
        let center = other.map_or(Vec2::ZERO, |it| match it.1.body.shape {
            // Where it will be, as they meet.
            Shape::Disc(radius) if patch.second.is_none() => {
                patch.first.at.plus(patch.normal.times(-radius.raw()))
            }
            _ => it.3,
        });
        made.fit(patch, [self.mover, theirs], [own.body.position, center]);
        made.inherit(self.olds);
        made.is_jointed =
            self.mover.joints != NO_JOINT || (slot.is_some() && theirs.joints != NO_JOINT);
        if other.is_none() && !own.body.rotates {
            // Its sweep will not let it sink.
            made.leak = 0;
        }
        made.set_friction((own, self.mover), (slot, theirs), self.materials);
        let strikes = made.set_bounce((own, self.mover), (slot, theirs), self.materials);
        // What bounces is in free flight. To spread its forces over the substeps would lift it.
        let touches = !strikes && patch.gap().max(patch.normal.of(velocity)) <= skin / 8;
        made.lasts = made.load() > 0 || touches;
        made.is_near = !made.lasts && patch.gap() <= skin;
    }
}

impl Constraint {
    fn set_friction(
        &mut self,
        own: (&BodySlot, &Mover),
        other: (Option<&BodySlot>, &Mover),
        materials: &[MaterialSlot],
    ) {
        let bodies = [own.0, other.0.unwrap_or(own.0)].map(|slot| &slot.body);
        let walks = own.0.walks || other.0.is_some_and(|it| it.walks);
        if walks || !bodies.iter().any(|body| body.rotates) {
            self.rolling.impulse = 0;
            // The upright solver's substeps are twice as long.
            let normal_impulse = bounded(2 * i64::from(self.load()));
            let mut upright =
                ContactSlot { normal: self.normal, normal_impulse, ..ContactSlot::EMPTY };
            upright.rub(own.0, other.0, materials);
            return (self.friction, self.most) = (upright.friction, (upright.spare / 2) as i32);
        }
        let [first, second] =
            bodies.map(|body| &MaterialSlot::of(materials, body.material).material);
        // A little over, so that rounding does not undo a hold at the very limit.
        let grip = first.grip().min(second.grip()).raw();
        (self.friction, self.most) = (grip.saturating_add(grip >> 8), MAX_IMPULSE as i32);
        let is_wheel = |at: &(&crate::dynamics::body::Body, &Mover)| {
            at.0.rotates && matches!(at.0.shape, Shape::Disc(_)) && at.1.gyration > 0
        };
        let wheels = bodies.into_iter().zip([own.1, other.1]).filter(is_wheel);
        match wheels.map(|it| it.1.gyration).min().filter(|_| grip > 0) {
            Some(radius) => {
                let levers = [own.1.lever(radius, 8), other.1.lever(radius, 8)];
                let inverse =
                    super::contact::coupling(self.shares, levers, levers).max(1 << LEVER_BITS);
                let mass = wide::div_trunc(1 << 50, inverse) as i32;
                self.rolling = Row { levers, mass, ..self.rolling };
                // A disc's radius is the root of 2 times its radius of gyration.
                self.resistance = first.rolling().max(second.rolling()).of_round(92_682);
            }
            None => self.rolling.impulse = 0,
        }
        if self.resistance == 0 {
            self.rolling.impulse = 0;
        }
    }
}

impl Rigid<'_, '_, '_, '_> {
    /// Whether two bodies stop each other, and no joint spares them that.
    #[inline]
    pub(super) fn may_meet(&self, index: usize, other: usize) -> Option<bool> {
        let [own, theirs] = [self.solver.slots.get(index)?, self.solver.slots.get(other)?];
        let is_loose = |slot: &BodySlot| slot.course.swamped && !slot.body.kinematic;
        let drifts =
            (is_loose(own) || is_loose(theirs)) && !own.body.kinematic && !theirs.body.kinematic;
        let are_jointed = [index, other]
            .iter()
            .all(|&at| mover(self.stores.movers, at as u16).joints != NO_JOINT);
        Some(
            own.body.stops(&theirs.body)
                && !drifts
                && !(are_jointed && self.are_spared(index, other)),
        )
    }

    #[inline(never)]
    pub(super) fn collide(&mut self) {
        for place in 0..self.claimed {
            let index = self.listed(place);
            if let Some(slot) = self.solver.slots.get_mut(index).filter(|it| !it.body.kinematic) {
                slot.weigh(&self.solver.field, self.solver.scenery.materials);
                slot.course.pressed = true;
                slot.course.marks.set(Marks::DRIVEN, slot.body.steer != Vec2::ZERO);
            }
        }
        let mut old = 0;
        for place in 0..self.claimed {
            let index = self.listed(place);
            if self.solver.slots.get(index).is_some_and(|it| !it.body.kinematic) {
                let olds =
                    self.stores.impulses.get(old..self.stores.kept as usize).unwrap_or_default();
                let before = olds.iter().take_while(|it| usize::from(it.body) < index).count();
                let len =
                    olds.iter().skip(before).take_while(|it| usize::from(it.body) == index).count();
                old += before + len;
                self.collide_one(index, old - len..old, self.claimed - place);
            }
        }
    }

    fn collide_one(
        &mut self,
        index: usize,
        olds: core::ops::Range<usize>,
        left: usize,
    ) -> Option<()> {
        self.with_keeper(index, olds.clone(), left, |keeper, scenery, _, _| {
            keeper.keep_fixed(scenery)
        });
        let (fixed, slot) = (self.len, self.solver.slots.get(index)?);
        let own = self.stores.movers.get(index)?;
        let (area, rank, mut from) = (own.area(slot.body.velocity), (own.reach, index), 0);
        let (skin, is_swamped, mut deep) = (own.skin, slot.course.swamped, 0);
        // Of two bodies the smaller keeps their contacts, since it can touch fewer.
        let is_kept = |rigid: &Self, other: usize| {
            let (slot, mover) = (rigid.solver.slots.get(other)?, rigid.stores.movers.get(other)?);
            let is_party = slot.body.kinematic
                || (mover.is_claimed && !is_swamped && rank < (mover.reach, other));
            Some(is_party && rigid.may_meet(index, other)?)
        };
        while let Some(batch) =
            self.neighbours(area, &mut from, |rigid, other| is_kept(rigid, other) == Some(true))
        {
            batch.iter().for_each(|&other| _ = self.ready(other.into()));
            self.with_keeper(index, olds.clone(), left, |keeper, scenery, slots, movers| {
                for &other in &batch {
                    let at = usize::from(other);
                    let (Some(slot), Some(mover)) = (slots.get(at), movers.get(at)) else {
                        continue;
                    };
                    let pair = Pair {
                        indices: [index, at],
                        slots: [keeper.slot, slot],
                        movers: [keeper.mover, mover],
                    };
                    pair.meet(scenery, true, |center, patch| {
                        deep += usize::from(patch.gap() < -4 * skin && !slot.body.kinematic);
                        keeper.keep(
                            Surface::Body(slot.id(at)),
                            Some((other, slot, mover, center)),
                            &patch,
                        );
                    });
                }
            });
            if deep >= 2 * OVERLAPS && self.stores.movers.get(index)?.joints == NO_JOINT {
                self.len = fixed;
                break;
            }
        }
        if is_swamped || (deep >= 2 * OVERLAPS && self.len == fixed) {
            let slot = self.solver.slots.get_mut(index)?;
            slot.swamp();
            let mover = self.stores.movers.get_mut(index)?;
            mover.motion.velocity = Twist::of(slot.body.velocity, mover.motion.velocity.rim);
        }
        Some(())
    }

    #[inline(always)]
    fn with_keeper(
        &mut self,
        index: usize,
        olds: core::ops::Range<usize>,
        left: usize,
        work: impl FnOnce(&mut Keeper<'_>, &Scenery<'_>, &[BodySlot], &[Mover]),
    ) -> Option<()> {
        let (slots, movers) = (&*self.solver.slots, &*self.stores.movers);
        let mut keeper = Keeper {
            index: index as u16,
            slot: slots.get(index)?,
            mover: movers.get(index)?,
            materials: self.solver.scenery.materials,
            olds: self.stores.impulses.get_mut(olds)?,
            room: self.stores.constraints,
            len: self.len,
            reserve: 3 * left,
            dropped: 0,
        };
        work(&mut keeper, &self.solver.scenery, slots, movers);
        self.len = keeper.len;
        self.solver.contacts.dropped = self.solver.contacts.dropped.saturating_add(keeper.dropped);
        Some(())
    }

    /// Keeps this tick's impulses, among those of the bodies that slept through it.
    #[inline(never)]
    pub(super) fn keep_impulses(&mut self) {
        let super::Stores { impulses, kept, constraints, movers, .. } = self.stores;
        let mut sleepers = 0;
        for at in 0..*kept as usize {
            let sleeps = |index: u16| {
                let is_resting = self
                    .solver
                    .slots
                    .get(usize::from(index))
                    .is_some_and(|it| it.live && it.body.resting);
                is_resting && !mover(movers, index).is_claimed
            };
            if impulses.get(at).is_some_and(|it| sleeps(it.body)) {
                swap(impulses, sleepers, at);
                sleepers += 1;
            }
        }
        let new = constraints.iter().take(self.len).filter(|it| it.load() > 0);
        let count = new.clone().count();
        let lost = (sleepers + count).saturating_sub(impulses.len());
        let (mut old, mut end) = (sleepers - lost, sleepers - lost + count);
        *kept = end as u32;
        for constraint in new.rev() {
            while old > 0 && impulses.get(old - 1).is_some_and(|it| it.body > constraint.bodies[0])
            {
                (old, end) = (old - 1, end - 1);
                swap(impulses, old, end);
            }
            end -= 1;
            impulses.get_mut(end).into_iter().for_each(|room| *room = constraint.impulses());
        }
    }
}

/// As a slice's own, with no code that panics.
fn swap<T>(items: &mut [T], a: usize, b: usize) {
    if let Ok([a, b]) = items.get_disjoint_mut([a, b]) {
        core::mem::swap(a, b);
    }
}
