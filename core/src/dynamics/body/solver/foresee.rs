//! What a body will meet first.

use super::scenery::First;
use super::{Scenery, Solver};
use crate::dynamics::body::Shape;
use crate::dynamics::body::agenda::Agenda;
use crate::dynamics::body::grid::Area;
use crate::dynamics::body::slot::{BodySlot, Forecast};
use crate::geometry::{Found, Sweep, Touch, may_close};
use crate::handle::Surface;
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
        let velocity = self.course.motion.plus(-other.course.motion);
        let end = self.course.end.plus(-other.course.end);
        may_close(end, velocity, now.complement(), own.raw() + theirs.raw())
    }
}

impl Scenery<'_> {
    /// A body's next touch on anything fixed, with its time counted from the start of the tick.
    #[inline(never)]
    pub(super) fn foresee_fixed(&self, own: &BodySlot, now: Share) -> First {
        if self.is_empty_in(own.area().pixels()) {
            return First::NOTHING;
        }
        // From where its course began: rounding then never takes it past a wall.
        let since = own.course.since;
        let mut first =
            self.sweep_fixed(own, own.body.position, own.course.motion, since.complement());
        if let Found::Touch(touch) = &mut first.1 {
            touch.time = Share::from_raw(since.raw() + touch.time.raw()).max(now);
        }
        first
    }

    #[inline(always)]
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
            point: touch.point.plus(other.course.motion.part(touch.time)),
            time: Share::from_raw(now.raw() + touch.time.raw()),
            ..touch
        });
        Meeting { touch, tangled }
    }
}

impl First {
    /// Offers the touch of one body on another. Returns whether they overlap already.
    #[inline(never)]
    fn consider(
        &mut self,
        scenery: &Scenery<'_>,
        own: (usize, &BodySlot),
        other: (usize, &BodySlot),
        now: Share,
    ) -> bool {
        let Meeting { touch, tangled } = scenery.foresee_meeting(own, other, now);
        self.offer(Surface::Body(other.1.id(other.0)), touch.into());
        tangled
    }
}

impl Forecast {
    /// Makes it the next of body `index`, which has `slot`.
    #[inline]
    pub(super) fn enter(self, index: usize, slot: &mut BodySlot, agenda: &mut Agenda<'_>) {
        let Self { surface, touch, .. } = self;
        // At one time, fixed things go first, so that support spreads up from the ground.
        let is_body = matches!(surface, Surface::Body(_));
        agenda.enter(
            index,
            u64::from(touch.time.raw()) << 2 | u64::from(touch.corner) << 1 | u64::from(is_body),
        );
        slot.next = self;
    }
}

/// Looks at two bodies at the start of the tick, on behalf of the first that looks out.
#[inline(never)]
fn foresee_pair(
    slots: &mut [BodySlot],
    agenda: &mut Agenda<'_>,
    scenery: &Scenery<'_>,
    a: usize,
    b: usize,
) -> Option<()> {
    let (low, high) = (a.min(b), a.max(b));
    let (index, other_index) = if slots.get(low)?.looks_out() { (low, high) } else { (high, low) };
    let (own, other) = (slots.get(index).filter(|own| own.looks_out())?, slots.get(other_index)?);
    let Meeting { touch, tangled } =
        scenery.foresee_meeting((index, own), (other_index, other), Share::ZERO);
    let (surface, revision) = (Surface::Body(other.id(other_index)), other.course.revision);

    if tangled && !other.body.kinematic {
        slots.get_mut(other_index)?.course.tangled = true;
    }
    let own = slots.get_mut(index)?;
    own.course.tangled |= tangled;
    let touch = touch.filter(|touch| {
        !agenda.holds(index) || touch.beats(surface, &own.next.touch, own.next.surface)
    })?;
    Forecast { surface, revision, touch }.enter(index, own, agenda);
    Some(())
}

impl Solver<'_, '_> {
    /// Finds the first contacts between bodies, of which so many are `awake`.
    #[inline(never)]
    pub(super) fn foresee_pairs(&mut self, awake: usize) {
        let Self { slots, grid, agenda, scenery, .. } = self;
        // Those that may touch wait in a batch, so that sorting them out takes no branch.
        let (mut batch, mut len) = ([[0; 2]; 32], 0);
        let mut foresee = |slots: &mut [BodySlot], batch: &[[u16; 2]]| {
            batch
                .iter()
                .for_each(|&[a, b]| _ = foresee_pair(slots, agenda, scenery, a.into(), b.into()));
        };
        if 4 * awake > slots.len() {
            grid.pairs(
                #[inline(always)]
                |a, b| {
                    if let (Some(first), Some(second), Some(room)) =
                        (slots.get(a), slots.get(b), batch.get_mut(len))
                    {
                        *room = [a as u16, b as u16];
                        len += usize::from(first.may_touch(second, Share::ZERO) & (a != b));
                    }
                    if len == batch.len() {
                        foresee(slots, &batch);
                        len = 0;
                    }
                },
            );
            return foresee(slots, batch.get(..len).unwrap_or_default());
        }
        for index in 0..slots.len() {
            if slots.get(index).is_some_and(|slot| slot.course.active) {
                grid.neighbours(index, |other| foresee(slots, &[[index as u16, other as u16]]));
            }
        }
    }

    /// Finds a body's next contact from now on.
    pub(super) fn foresee(&mut self, index: usize) -> Option<()> {
        let (own, now, scenery) = (self.slots.get(index)?, self.now, &self.scenery);
        let (area, mut first) = (self.grid.area(index), First::NOTHING);
        if !area.is_within(self.open) {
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
            self.grid.neighbours(
                index,
                #[inline(always)]
                |other_index| {
                    if let Some(other) = self.slots.get(other_index)
                        && own.may_touch(other, now)
                    {
                        tangled |= first.consider(scenery, (index, own), (other_index, other), now);
                    }
                },
            );
        }
        self.slots.get_mut(index)?.course.tangled |= tangled;
        let First(surface, Found::Touch(touch)) = first else {
            self.agenda.remove(index);
            return None;
        };
        let revision = match surface {
            Surface::Body(id) => self.slots.get(usize::from(id.index))?.course.revision,
            _ => 0,
        };
        Forecast { surface, revision, touch }.enter(
            index,
            self.slots.get_mut(index)?,
            &mut self.agenda,
        );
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
        self.grid.near_in_order(
            Area::new(own.bounds(center).swept(path).pixels()),
            |other_index| {
                if let Some(other) = self.slots.get(other_index)
                    && other_index != index
                    && heeds(other)
                    && own.body.stops(&other.body)
                {
                    let sweep = Sweep { velocity: path, span: Share::ONE, flush: false };
                    // One that it already overlaps is no obstacle.
                    found.merge(
                        self.scenery
                            .sweep_body(own, center, other, self.now, &sweep)
                            .touch()
                            .into(),
                    );
                }
            },
        );
        found
    }
}
