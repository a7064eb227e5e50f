//! What a body will meet first.

use super::scenery::First;
use super::{Scenery, Solver};
use crate::body::slot::{BodySlot, Forecast};
use crate::body::{Shape, agenda};
use crate::event::Surface;
use crate::geometry::{Found, Sweep, Touch, may_close};
use crate::math::{Share, Vec2};

/// What two bodies will come to, if neither changes its course.
#[derive(Default)]
struct Meeting {
    /// Its time counts from the start of the tick.
    touch: Option<Touch>,
    /// Whether they overlap already.
    tangled: bool,
}

impl BodySlot {
    /// Whether it looks out for other bodies. Dynamic ones do so for a kinematic one, which may have
    /// very many on it.
    #[inline]
    fn looks_out(&self) -> bool {
        self.course.active
            && !self.body.sensor
            && (!self.body.kinematic || self.course.contacts > 0)
    }

    /// False only if the two are sure not to touch or overlap from `now` on. This is quick for two
    /// discs, whose boxes meet far more often than they do.
    #[inline(always)]
    fn may_touch(&self, other: &Self, now: Share) -> bool {
        let (Shape::Disc(own), Shape::Disc(theirs)) = (self.body.shape, other.body.shape) else {
            return true;
        };
        let offset = self.position_at(now).plus(-other.position_at(now));
        let velocity = self.course.motion.plus(-other.course.motion);
        may_close(offset, velocity, now.complement(), own.raw() + theirs.raw())
    }
}

impl Scenery<'_> {
    /// A body's next touch on anything fixed, with its time counted from the start of the tick.
    #[inline(never)]
    pub(super) fn foresee_fixed(&self, own: &BodySlot, now: Share) -> First {
        // From where its course began: rounding then never takes it past a wall.
        let since = own.course.since;
        let mut first =
            self.sweep_fixed(own, own.body.position, own.course.motion, since.complement());
        if let Found::Touch(touch) = &mut first.1 {
            touch.time = Share::from_raw(since.raw() + touch.time.raw()).max(now);
        }
        first
    }

    #[inline(never)]
    fn foresee_meeting(
        &self,
        (index, own): (usize, &BodySlot),
        (other_index, other): (usize, &BodySlot),
        now: Share,
    ) -> Meeting {
        if !own.body.stops(&other.body) {
            return Meeting::default();
        }
        let (center, velocity) =
            (own.position_at(now), own.course.motion.plus(-other.course.motion));
        let sweep = Sweep { velocity, span: now.complement(), flush: false };
        let found = self.sweep_body(own, center, other, now, &sweep);
        let (mut touch, tangled) = (found.touch(), found == Found::Inside);
        if tangled {
            // They are parted later. Until then neither goes deeper.
            let outward = self.way_out((index, own), (other_index, other), now);
            touch = (outward.dot_wide(velocity) < 0).then_some(Touch {
                outward,
                point: center,
                ..Touch::NONE
            });
        }
        // If neither of the two can yield, the dynamic one is being crushed.
        let yields = |slot: &BodySlot| !slot.body.kinematic && !slot.course.halted;
        let touch = touch.filter(|_| yields(own) || yields(other)).map(|touch| Touch {
            point: touch.point + other.course.motion.part(touch.time),
            time: Share::from_raw(now.raw() + touch.time.raw()),
            ..touch
        });
        Meeting { touch, tangled }
    }
}

/// Makes a touch the next of body `index`, and enters it in the agenda.
#[inline]
pub(super) fn expect(
    slots: &mut [BodySlot],
    index: usize,
    surface: Surface,
    touch: Touch,
) -> Option<()> {
    let revision = match surface {
        Surface::Body(id) => Some(slots.get(usize::from(id.index))?.course.revision),
        _ => None,
    };
    slots.get_mut(index)?.next = Forecast { surface, revision: revision.unwrap_or(0), touch };
    // At one time, fixed things go first, so that support spreads up from the ground.
    let rank = u64::from(touch.time.raw()) << 2
        | u64::from(touch.corner) << 1
        | u64::from(revision.is_some());
    agenda::schedule(slots, index, Some(rank));
    Some(())
}

/// Looks at two bodies at the start of the tick, on behalf of the first that looks out.
#[inline(never)]
fn foresee_pair(slots: &mut [BodySlot], scenery: &Scenery<'_>, a: usize, b: usize) -> Option<()> {
    let (low, high) = (a.min(b), a.max(b));
    let (index, other_index) = if slots.get(low)?.looks_out() { (low, high) } else { (high, low) };
    let (own, other) = (slots.get(index).filter(|own| own.looks_out())?, slots.get(other_index)?);
    let Meeting { touch, tangled } =
        scenery.foresee_meeting((index, own), (other_index, other), Share::ZERO);
    let (surface, kept) = (Surface::Body(other.id(other_index)), own.next);
    slots.get_mut(index)?.course.tangled |= tangled;
    let touch = touch.filter(|touch| {
        !agenda::holds(slots, index) || touch.beats(surface, &kept.touch, kept.surface)
    })?;
    expect(slots, index, surface, touch)
}

impl Solver<'_, '_> {
    /// Finds the first contacts between bodies, of which so many are `awake`.
    pub(super) fn foresee_pairs(&mut self, awake: usize) {
        let Self { slots, grid, scenery, .. } = self;
        let consider = |slots: &mut [BodySlot], a: usize, b: usize| {
            if let (Some(first), Some(second)) = (slots.get(a), slots.get(b))
                && (first.course.active || second.course.active)
                && first.may_touch(second, Share::ZERO)
                && a != b
            {
                foresee_pair(slots, scenery, a, b);
            }
        };
        if 4 * awake > slots.len() {
            return grid.pairs(|a, b| consider(slots, a, b));
        }
        for index in 0..slots.len() {
            if slots.get(index).is_some_and(|slot| slot.course.active) {
                grid.near(grid.area(index), |other| consider(slots, index, other));
            }
        }
    }

    /// Finds a body's next contact from now on.
    pub(super) fn foresee(&mut self, index: usize) -> Option<()> {
        let (own, now, scenery) = (self.slots.get(index)?, self.now, &self.scenery);
        let (area, mut first) = (self.grid.area(index), First::NOTHING);
        if !scenery.is_empty_in(area) {
            first = scenery.foresee_fixed(own, now);
        }
        let mut tangled = first.1 == Found::Inside;
        if tangled {
            first = First::NOTHING;
            if own.course.motion != Vec2::ZERO {
                self.catch_up(index)?.hold_fast();
                self.redirect(index);
                return self.foresee(index);
            }
        }
        if own.looks_out() {
            self.grid.near(area, |other_index| {
                if let Some(other) = self.slots.get(other_index)
                    && own.may_touch(other, now) & (other_index != index)
                {
                    let meeting = scenery.foresee_meeting((index, own), (other_index, other), now);
                    tangled |= meeting.tangled;
                    first.offer(Surface::Body(other.id(other_index)), meeting.touch.into());
                }
            });
        }
        self.slots.get_mut(index)?.course.tangled |= tangled;
        if let Some(touch) = first.1.touch() {
            expect(self.slots, index, first.0, touch);
        } else if agenda::holds(self.slots, index) {
            agenda::schedule(self.slots, index, None);
        }
        Some(())
    }

    /// What stops a body on a path from `center`, with all others held where they are now.
    /// `heeds` chooses among those.
    pub(super) fn probe(
        &self,
        index: usize,
        center: Vec2,
        path: Vec2,
        heeds: fn(&BodySlot) -> bool,
    ) -> Found {
        let Some(own) = self.slots.get(index) else { return Found::Nothing };
        let mut found = self.scenery.sweep_fixed(own, center, path, Share::ONE).1;
        self.grid.near_in_order(own.bounds(center).swept(path).pixels(), |other_index| {
            if let Some(other) = self.slots.get(other_index)
                && other_index != index
                && heeds(other)
                && own.body.stops(&other.body)
            {
                let sweep = Sweep { velocity: path, span: Share::ONE, flush: false };
                // One that it already overlaps is no obstacle.
                found.merge(
                    self.scenery.sweep_body(own, center, other, self.now, &sweep).touch().into(),
                );
            }
        });
        found
    }
}
