//! Time of impact: what a body will meet first.

use super::collide::SEAM;
use super::scenery::First;
use super::{Scenery, Solver};
use crate::dynamics::body::Shape;
use crate::dynamics::body::agenda::Agenda;
use crate::dynamics::body::broad_phase::Area;
use crate::dynamics::body::slot::{BodySlot, Forecast};
use crate::geometry::manifold::unit_normal;
use crate::geometry::{Found, Sweep, Touch, may_close};
use crate::handle::Surface;
use crate::math::{Scalar, Share, Vec2};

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
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    fn looks_out(&self) -> bool {
        let Self { body, course, .. } = self;
        !body.sensor
            && match body.kinematic {
                true => course.swamped || (course.active && course.contacts > 0),
                false => course.active && !(course.calm || course.swamped),
            }
    }

    /// False only if the two are sure not to touch or overlap from `now` on. This is quick for two
    /// discs, whose boxes meet far more often than they do.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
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
        if self.is_empty_in(own.area().pixels().grown(1)) {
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

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn foresee_meeting(
        &self,
        (index, own): (usize, &BodySlot),
        (other_index, other): (usize, &BodySlot),
        now: Share,
    ) -> Meeting {
        let drifts_by = other.course.swamped && !other.body.kinematic && own.body.lasting != 0;
        if drifts_by || !own.body.stops(&other.body) {
            return Meeting::default();
        }
        let (center, velocity) =
            (own.position_at(now), own.course.motion.plus(-other.course.motion));
        let sweep = Sweep { velocity, span: now.complement(), flush: false };
        let found = self.sweep_body(own, center, other, now, &sweep);
        let (mut touch, tangled) = (found.touch(), found == Found::Inside);
        if found == Found::Nothing {
            return Meeting::default();
        }
        if tangled {
            // They are parted later. Until then neither goes deeper.
            let outward = self.way_back((index, own), (other_index, other), now, velocity);
            touch = (outward.dot_wide(velocity) < 0).then_some(Touch {
                outward,
                point: center,
                ..Touch::NONE
            });
        }
        if tangled || (own.body.lasting != 0 && other.body.lasting != 0) {
            touch = touch.filter(|touch| self.is_hard(own, other, touch, tangled, now, &sweep));
            touch = touch.or_else(|| self.hidden_touch(own, other, found, now, &sweep));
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

impl Scenery<'_> {
    /// Whether a touch between two bodies with lasting contacts is an impact. If not, they may sink a
    /// little into each other, and the next tick's contact deals with that.
    #[inline(never)]
    fn is_hard(
        &self,
        own: &BodySlot,
        other: &BodySlot,
        touch: &Touch,
        tangled: bool,
        now: Share,
        sweep: &Sweep,
    ) -> bool {
        let skin = own.skin().min(other.skin());
        let closing = -unit_normal(touch.outward).0.of(sweep.path());
        if tangled {
            // A halted body keeps its velocity, but stays in the way.
            let of = |it: &BodySlot| if it.course.halted { Vec2::ZERO } else { it.body.velocity };
            let velocity = of(own).plus(-of(other));
            return closing > skin / 2 && touch.outward.dot_wide(velocity) < 0;
        }
        let is_firm = own.body.kinematic || other.body.kinematic;
        let sinks = |depth| self.sinking(own, other, (now, touch), sweep, depth) != Found::Nothing;
        match is_firm || own.bounces_off(Some(other), touch.outward, self.materials) {
            true => is_firm || sinks(SEAM.min(skin)),
            false => closing > skin / 2 && sinks(skin / 2),
        }
    }

    /// A sprite has many parts, so a soft touch or a slight overlap of one may hide the impact of another.
    #[inline(never)]
    fn hidden_touch(
        &self,
        own: &BodySlot,
        other: &BodySlot,
        first: Found,
        now: Share,
        sweep: &Sweep,
    ) -> Option<Touch> {
        let is_sprite = |it: &BodySlot| matches!(it.body.shape, Shape::Sprite { .. });
        let is_plain =
            own.body.one_way || other.body.one_way || !(is_sprite(own) || is_sprite(other));
        // What is slower is left to the next tick's contacts.
        if is_plain || sweep.velocity.max_abs() <= Scalar::ONE {
            return None;
        }
        let (first, skin) = (first.touch().unwrap_or(Touch::NONE), own.skin().min(other.skin()));
        self.sinking(own, other, (now, &first), sweep, skin / 2).touch()
    }
}

impl First {
    /// Offers the touch of one body on another.
    #[inline(never)]
    fn consider(
        &mut self,
        scenery: &Scenery<'_>,
        own: (usize, &BodySlot),
        other: (usize, &BodySlot),
        now: Share,
    ) {
        let touch = scenery.foresee_meeting(own, other, now).touch;
        self.offer(Surface::Body(other.1.id(other.0)), touch.into());
    }
}

impl Forecast {
    /// Makes it the next of body `index`, which has `slot`.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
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

/// Looks at two bodies at the start of the tick, on behalf of the first that looks out. Returns
/// `Some` if it finds them pressed together.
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
    // The solver sets those on new courses, and they look out then.
    if own.body.lasting != 0 && other.body.lasting != 0 {
        return None;
    }
    let Meeting { touch, tangled } =
        scenery.foresee_meeting((index, own), (other_index, other), Share::ZERO);
    let (surface, revision) = (Surface::Body(other.id(other_index)), other.course.revision);

    let pressed = tangled
        || touch.is_some_and(|touch| own.is_pressed_by(Some(other), &touch, scenery.materials));
    let own = slots.get_mut(index)?;
    if pressed {
        // It brings in the other.
        own.course.pressed = true;
        return Some(());
    }
    let touch = touch.filter(|touch| {
        !agenda.holds(index) || touch.beats(surface, &own.next.touch, own.next.surface)
    })?;
    Forecast { surface, revision, touch }.enter(index, own, agenda);
    None
}

impl Solver<'_, '_> {
    /// Finds the first contacts of the bodies that are awake and not pressed.
    #[inline(never)]
    pub(super) fn foresee_pairs(&mut self, are_many: bool) {
        let Self { slots, grid, agenda, scenery, has_pressed, .. } = self;
        // Those that may touch wait in a batch, so that sorting them out takes no branch.
        let (mut batch, mut len) = ([[0; 2]; 32], 0);
        let mut foresee = |slots: &mut [BodySlot], batch: &[[u16; 2]]| {
            for &[a, b] in batch {
                *has_pressed |= foresee_pair(slots, agenda, scenery, a.into(), b.into()).is_some();
            }
        };
        if are_many && scenery.seams.is_none() {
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
            if slots.get(index).is_some_and(|slot| {
                slot.course.active && slot.body.lasting == 0 && !slot.course.swamped
            }) {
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
        let buried = first.1 == Found::Inside;
        if buried {
            first = First::NOTHING;
            if own.course.motion != Vec2::ZERO {
                self.catch_up(index)?.hold_fast();
                self.redirect(index);
                return self.foresee(index);
            }
        }
        if own.looks_out() && scenery.seams.is_some() {
            self.consider_all(index, &mut first);
        } else if own.looks_out() {
            self.grid.neighbours(
                index,
                #[inline(always)]
                |other_index| {
                    if let Some(other) = self.slots.get(other_index)
                        && own.may_touch(other, now)
                    {
                        first.consider(scenery, (index, own), (other_index, other), now);
                    }
                },
            );
        }
        self.slots.get_mut(index)?.course.buried |= buried;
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

    /// Offers a body's touch on each neighbour. The quick test for discs does not see across a seam.
    #[cold]
    fn consider_all(&self, index: usize, first: &mut First) -> Option<()> {
        let own = (index, self.slots.get(index)?);
        self.grid.search_all(self.grid.area(index), &mut |other| {
            if let Some(slot) = self.slots.get(other).filter(|_| other != index) {
                first.consider(&self.scenery, own, (other, slot), self.now);
            }
        });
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
