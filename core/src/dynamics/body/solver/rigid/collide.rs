//! The constraints between the claimed bodies, with the last tick's impulses.
//!
//! They are speculative: one stands for a gap that could close in this tick, and acts once it has.

use core::mem::take;
use core::ops::Range;

use super::super::swamp::OVERLAPS;
use super::Rigid;
use super::contact::{Constraint, LONGEST_LEVER};
use super::mover::{LEVER_BITS, MAX_IMPULSE, Mover, NO_JOINT, Twist, bounded, mover};
use super::pair::Pair;
use super::rows::Row;
use crate::dynamics::body::Shape;
use crate::dynamics::body::contact::{ContactSlot, FIXED};
use crate::dynamics::body::rotor::Impulses;
use crate::dynamics::body::slot::{BodySlot, Marks};
use crate::dynamics::force::MaterialSlot;
use crate::dynamics::workers::{MOST_PARTS, Workers};
use crate::geometry::polygon::Patch;
use crate::handle::Surface;
use crate::math::{Scalar, Vec2, list, wide};

/// The claimed bodies, in even runs of at most 256. Each has its share of the room, so threads can take them apart.
#[derive(Clone, Copy)]
struct Blocks {
    bodies: usize,
    room: usize,
}

/// `whole * part / of`, rounded down.
fn portion(whole: usize, part: usize, of: usize) -> usize {
    wide::div_trunc(wide::mul(whole as u32, part as u32) as i64, of as i64) as usize
}

impl Blocks {
    fn count(self) -> usize {
        self.bodies.div_ceil(256)
    }

    /// The place of a block's first body.
    fn start(self, block: usize) -> usize {
        portion(self.bodies, block, self.count())
    }

    fn room_before(self, block: usize) -> usize {
        portion(self.room, self.start(block), self.bodies)
    }
}

/// How many constraints were made, and how many had no room.
#[derive(Clone, Copy, Default)]
struct Tally {
    len: usize,
    dropped: u32,
    any_swamped: bool,
}

/// Makes the constraints that one body keeps.
pub(super) struct Keeper<'a> {
    pub(super) index: u16,
    pub(super) slot: &'a BodySlot,
    pub(super) mover: &'a Mover,
    materials: &'a [MaterialSlot],
    olds: &'a mut [Impulses],
    room: &'a mut [Constraint],
    tally: &'a mut Tally,
    /// With less room left than this, it keeps only what touches or closes.
    reserve: usize,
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
        if !is_urgent && self.room.len() - self.tally.len < self.reserve {
            return;
        }
        let Some(made) = self.room.get_mut(self.tally.len) else { return self.tally.dropped += 1 };
        self.tally.len += 1;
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
        made.rows.is_jointed =
            (self.mover.joints != NO_JOINT || (slot.is_some() && theirs.joints != NO_JOINT)).into();
        if other.is_none() && !own.body.rotates {
            // Its sweep will not let it sink.
            made.rows.leak = 0;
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
            self.rows.rolling.impulse = 0;
            // The upright solver's substeps are twice as long.
            let normal_impulse = bounded(2 * i64::from(self.load()));
            let mut upright =
                ContactSlot { normal: self.normal, normal_impulse, ..ContactSlot::EMPTY };
            upright.rub(own.0, other.0, materials);
            return (self.rows.friction, self.rows.most) =
                (upright.friction, (upright.spare / 2) as i32);
        }
        let [first, second] =
            bodies.map(|body| &MaterialSlot::of(materials, body.material).material);
        // A little over, so that rounding does not undo a hold at the very limit.
        let grip = first.grip().min(second.grip()).raw();
        (self.rows.friction, self.rows.most) = (grip.saturating_add(grip >> 8), MAX_IMPULSE as i32);
        let is_wheel = |at: &(&crate::dynamics::body::Body, &Mover)| {
            at.0.rotates && matches!(at.0.shape, Shape::Disc(_)) && at.1.gyration > 0
        };
        let wheels = bodies.into_iter().zip([own.1, other.1]).filter(is_wheel);
        match wheels.map(|it| it.1.gyration).min().filter(|_| grip > 0) {
            Some(radius) => {
                let levers = [own.1, other.1].map(|it| it.lever(radius, LONGEST_LEVER));
                let row = Row::new(self.rows.share, levers);
                let mass = wide::div_trunc(1 << 50, row.compliance().max(1 << LEVER_BITS)) as i32;
                self.rows.rolling = Row { mass, impulse: self.rows.rolling.impulse, ..row };
                // A disc's radius is the root of 2 times its radius of gyration.
                self.rows.resistance = first.rolling().max(second.rolling()).of_round(92_682);
            }
            None => self.rows.rolling.impulse = 0,
        }
        if self.rows.resistance == 0 {
            self.rows.rolling.impulse = 0;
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
    pub(super) fn collide(&mut self, workers: &mut Workers<'_>) {
        if self.solver.has_swamped {
            self.list_firm();
        }
        (0..self.claimed).for_each(|place| _ = self.enlist(self.listed(place)));
        let (room, impulses) =
            (take(&mut self.stores.constraints), take(&mut self.stores.impulses));
        let blocks = Blocks { bodies: self.claimed, room: room.len() };
        let olds = impulses.get_mut(..self.stores.kept as usize).unwrap_or_default();
        let tally = match workers.parts_for(self.claimed).min(blocks.count()) {
            ..=1 => self.collide_blocks(blocks, 0..blocks.count(), room, olds),
            parts => self.collide_in_parts(workers, blocks, parts, room, olds),
        };
        (self.stores.constraints, self.stores.impulses, self.len) = (room, impulses, tally.len);
        self.solver.contacts.dropped = self.solver.contacts.dropped.saturating_add(tally.dropped);
        if tally.any_swamped {
            self.list_firm();
            self.len = 0;
            for at in 0..tally.len {
                match self.stores.constraints.get(at).map(|it| it.bodies) {
                    Some([body, other]) if body == other => _ = self.swamp(body.into()),
                    _ => {
                        list::swap(self.stores.constraints, self.len, at);
                        self.len += 1;
                    }
                }
            }
        }
    }

    fn enlist(&mut self, index: usize) -> Option<()> {
        let slot = self.solver.slots.get_mut(index).filter(|it| !it.body.kinematic)?;
        slot.weigh(&self.solver.field, self.solver.scenery.materials);
        slot.course.pressed = true;
        slot.course.marks.set(Marks::DRIVEN, slot.body.steer != Vec2::ZERO);
        slot.course.swamped.then_some(())?;
        // It claims nothing, so what is kinematic near it may not be ready.
        let velocity = self.swamp(index)?;
        let (area, mut from) = (self.stores.movers.get(index)?.area(velocity), 0);
        while let Some(batch) = self.firm_neighbours(area, &mut from, &|_, _| true) {
            batch.iter().for_each(|&other| _ = self.ready(other.into()));
        }
        Some(())
    }

    /// Returns its velocity.
    fn swamp(&mut self, index: usize) -> Option<Vec2> {
        let (slot, mover) = (self.solver.slots.get_mut(index)?, self.stores.movers.get_mut(index)?);
        slot.swamp();
        mover.motion.velocity = Twist::of(slot.body.velocity, mover.motion.velocity.rim);
        Some(slot.body.velocity)
    }

    fn collide_in_parts(
        &self,
        workers: &mut Workers<'_>,
        blocks: Blocks,
        parts: usize,
        room: &mut [Constraint],
        mut olds: &mut [Impulses],
    ) -> Tally {
        let (mut tallies, mut rest) = ([Tally::default(); MOST_PARTS], &mut *room);
        let first_block = |part: usize| blocks.count() * part / parts;
        let start = |part: usize| blocks.room_before(first_block(part));
        let shares = tallies.iter_mut().take(parts).enumerate().filter_map(|(part, tally)| {
            let end = blocks.start(first_block(part + 1));
            let next = if end < self.claimed { self.listed(end) } else { usize::MAX };
            let olds =
                olds.split_off_mut(..olds.partition_point(|it| usize::from(it.body) < next))?;
            let room = rest.split_off_mut(..start(part + 1) - start(part))?;
            Some((first_block(part)..first_block(part + 1), room, olds, tally))
        });
        workers.each(shares, |(range, room, olds, tally)| {
            *tally = self.collide_blocks(blocks, range, room, olds);
        });
        let mut all = Tally::default();
        for (part, tally) in tallies.iter().take(parts).enumerate() {
            if let Some(span) = room.get_mut(all.len..start(part) + tally.len) {
                span.copy_within(span.len() - tally.len.., 0);
            }
            (all.len, all.dropped) =
                (all.len + tally.len, all.dropped.saturating_add(tally.dropped));
            all.any_swamped |= tally.any_swamped;
        }
        all
    }

    /// Puts the constraints of a `range` of blocks at the start of `room`.
    #[inline(never)]
    fn collide_blocks(
        &self,
        blocks: Blocks,
        range: Range<usize>,
        room: &mut [Constraint],
        mut olds: &mut [Impulses],
    ) -> Tally {
        let mut tally = Tally::default();
        for block in range {
            let share = blocks.room_before(block + 1) - blocks.room_before(block);
            let (room, end) =
                (room.get_mut(..tally.len + share).unwrap_or_default(), blocks.start(block + 1));
            for place in blocks.start(block)..end {
                let index = self.listed(place);
                let mut take = |keeps: fn(usize, usize) -> bool| {
                    let len = olds.iter().take_while(|it| keeps(it.body.into(), index)).count();
                    olds.split_off_mut(..len).unwrap_or_default()
                };
                let (_, olds) = (take(|body, own| body < own), take(|body, own| body == own));
                if let (Some(slot), Some(mover)) =
                    (self.solver.slots.get(index), self.stores.movers.get(index))
                    && !slot.body.kinematic
                {
                    let (index, materials) = (index as u16, self.solver.scenery.materials);
                    let (tally, reserve) = (&mut tally, 3 * (end - place));
                    self.collide_one(&mut Keeper {
                        index,
                        slot,
                        mover,
                        materials,
                        olds,
                        room,
                        tally,
                        reserve,
                    });
                }
            }
        }
        tally
    }

    #[inline(always)]
    fn collide_one(&self, keeper: &mut Keeper<'_>) {
        let (scenery, own, mover) = (&self.solver.scenery, keeper.slot, keeper.mover);
        keeper.keep_fixed(scenery);
        let (index, fixed) = (usize::from(keeper.index), keeper.tally.len);
        let (area, rank, mut from, mut deep) =
            (mover.area(own.body.velocity), (mover.reach, index), 0, 0);
        // Of two bodies the smaller keeps their contacts, since it can touch fewer.
        let is_kept = |rigid: &Self, other: usize| {
            let theirs = rigid.stores.movers.get(other).filter(|it| it.is_ready)?;
            let is_party = theirs.mass == Scalar::ZERO
                || (theirs.is_claimed && !own.course.swamped && rank < (theirs.reach, other));
            Some(is_party && rigid.may_meet(index, other)?)
        };
        let wanted = |rigid: &Self, other| is_kept(rigid, other) == Some(true);
        while let Some(batch) = &match own.course.swamped {
            true => self.firm_neighbours(area, &mut from, &wanted),
            false => self.neighbours(area, &mut from, wanted),
        } {
            for pair in batch.iter().filter_map(|&other| Pair::of(self, index, other.into())) {
                let Pair { indices: [_, at], slots: [_, slot], movers: [_, theirs] } = pair;
                pair.meet(scenery, true, |center, patch| {
                    deep += usize::from(patch.gap() < -4 * mover.skin && !slot.body.kinematic);
                    keeper.keep(
                        Surface::Body(slot.id(at)),
                        Some((at as u16, slot, theirs, center)),
                        patch,
                    );
                });
            }
            if deep >= 2 * OVERLAPS && mover.joints == NO_JOINT {
                // A constraint with itself says that it is swamped.
                if let Some(sign) = keeper.room.get_mut(fixed) {
                    sign.bodies = [keeper.index; 2];
                    (keeper.tally.len, keeper.tally.any_swamped) = (fixed + 1, true);
                }
                return;
            }
        }
    }
}
