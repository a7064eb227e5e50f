//! Islands: the sets of bodies that contacts join. Each goes to sleep as one.

use super::Solver;
use super::shock::END;
use crate::dynamics::body::Sides;
use crate::dynamics::body::broad_phase::Area;
use crate::dynamics::body::slot::{BodySlot, Course, Marks, Node};
use crate::dynamics::force::{Field, MaterialSlot};
use crate::geometry::manifold::unit_normal;
use crate::math::{Normal, Scalar, Share, Vec2};

/// An island sleeps once all of it has been slow for so many ticks: in a tick, no body has moved by
/// more than a sixteenth of what the forces would give it.
const SLOW_TICKS: u8 = 16;

/// Water bears an island once a body in it is slower than its weight over this.
const FLOATING: i32 = 64;

/// What moves by no more than this many raw units is still, but for rounding.
const STILL: i32 = 4;

/// Bodies that overlap by more than this many raw units, 1/16 px, stay awake to part.
const DEEPEST: i32 = 1 << 12;

/// With less than this share of the mass, a body may rest eight times as deep in another.
const UNEVEN: Share = Share::from_ratio(1, 8);

/// The body that stands for an island. Union-find, with path halving.
fn root(slots: &mut [BodySlot], mut index: u16) -> u16 {
    let parent = |slots: &[BodySlot], index: u16| {
        slots.get(usize::from(index)).map_or(index, |it| it.node.parent)
    };
    // A parent's index is below its child's, so this ends.
    while parent(slots, index) < index {
        let above = parent(slots, parent(slots, index));
        slots.get_mut(usize::from(index)).into_iter().for_each(|it| it.node.parent = above);
        index = above;
    }
    index
}

impl BodySlot {
    /// Notes what the forces would give it from rest.
    #[inline(always)]
    pub(super) fn weigh(&mut self, field: &Field<'_>, materials: &[MaterialSlot]) {
        let push = |material: &MaterialSlot| field.push_at_rest(self.body.position, material);
        let weight = self.body.with_material_slot(materials, field.forces, push);
        (self.node.down, self.node.weight) =
            if weight == Vec2::ZERO { (Normal::NONE, 0) } else { unit_normal(weight) };
    }

    /// Puts a body without lasting contacts to sleep, if nothing moves it.
    #[inline(always)]
    pub(super) fn sleep_if_idle(&mut self) {
        let Self { body, course, .. } = self;
        if body.velocity == Vec2::ZERO && course.active && !course.buried {
            body.resting = body.position == course.start
                && course.push == Scalar::ZERO
                && (body.kinematic || (body.steer == Vec2::ZERO && body.lasting == 0));
        }
    }
}

impl Solver<'_, '_> {
    /// Readies each pressed body for the solver, as an island of its own.
    #[inline(never)]
    pub(super) fn enlist(&mut self) {
        for (index, slot) in self.slots.iter_mut().enumerate().filter(|(_, it)| it.is_solved()) {
            slot.weigh(&self.field, self.scenery.materials);
            let BodySlot { body, course, node, .. } = slot;
            let Node { weight, down, .. } = *node;
            if course.push == Scalar::ZERO {
                course.spare = body.velocity;
            }
            course.marks.set(Marks::DRIVEN, body.steer != Vec2::ZERO);
            *node = Node { parent: index as u16, last: END, weight, down, ..Node::EMPTY };
        }
    }

    /// Joins the islands, and marks those that are anchored or driven.
    #[inline(never)]
    pub(super) fn find_islands(&mut self) {
        for contact in self.contacts.all() {
            let joins = self.slots.get(usize::from(contact.other)).is_some_and(BodySlot::is_solved);
            let mut found = if joins { Marks::JOINED.or(Marks::WEDGED) } else { Marks::ANCHORED };
            let is_uneven = contact.share.min(contact.share.complement()) < UNEVEN;
            found.set(
                Marks::RESTLESS,
                contact.gap < -DEEPEST * if joins && is_uneven { 8 } else { 1 },
            );
            for index in [contact.body, contact.other].into_iter().take(1 + usize::from(joins)) {
                if let Some(BodySlot { course: Course { marks, .. }, .. }) =
                    self.slots.get_mut(usize::from(index))
                {
                    *marks = found.or(*marks).or(if marks.has(Marks::TOUCHES) {
                        Marks::WEDGED
                    } else {
                        Marks::TOUCHES
                    });
                }
            }
            if joins {
                let [a, b] = [contact.body, contact.other].map(|index| root(self.slots, index));
                if let Some(slot) = self.slots.get_mut(usize::from(a.max(b))) {
                    slot.node.parent = a.min(b);
                }
            }
        }
        self.share(Marks::ANCHORED.or(Marks::DRIVEN), |BodySlot { body, course, .. }| {
            body.lasting = if course.marks.has(Marks::TOUCHES) { body.lasting.max(1) } else { 0 };
        });
    }

    /// Gives each pressed body those of `marks` that any body of its island has, and shows it to `visit`.
    fn share(&mut self, marks: Marks, mut visit: impl FnMut(&mut BodySlot)) {
        // Parents come before their children. So marks rise to the root backwards, and come down forwards.
        let pass = |slots: &mut [BodySlot], from: usize, to: usize| {
            let passed = Marks(slots.get(from)?.course.marks.0 & marks.0);
            slots.get_mut(to).map(|slot| slot.course.marks.set(passed, true))
        };
        let parent = |slots: &[BodySlot], index: usize| {
            slots.get(index).filter(|it| it.is_solved()).map(|it| usize::from(it.node.parent))
        };
        for index in (0..self.slots.len()).rev() {
            parent(self.slots, index).and_then(|parent| pass(self.slots, index, parent));
        }
        for index in 0..self.slots.len() {
            if parent(self.slots, index)
                .and_then(|parent| pass(self.slots, parent, index))
                .is_some()
            {
                self.slots.get_mut(index).into_iter().for_each(&mut visit);
            }
        }
    }

    /// Puts each island to sleep that is still, or has long been slow.
    #[inline(never)]
    pub(super) fn sleep_islands(&mut self) {
        let mut any_ready = false;
        let Self { slots, scenery, field, .. } = self;
        for slot in slots.iter_mut().filter(|it| it.is_solved()) {
            let BodySlot { body, course, node, .. } = &*slot;
            let speed =
                body.velocity.max_abs().max(body.position.plus(-course.start).max_abs()).raw();
            let floats = scenery.water.is_some_and(|water| {
                body.blocked == Sides::NONE
                    && speed <= node.weight / FLOATING
                    && (water.float.lift)(slot, scenery, field).is_some()
            });
            let BodySlot { body, course, node, .. } = slot;
            let marks = &mut course.marks;
            let may_sleep =
                !(marks.has(Marks::DRIVEN.or(Marks::RESTLESS)) || course.buried || course.carried);
            // One that is alone on one surface stops by friction, or else is meant to glide.
            let is_slow =
                may_sleep && speed <= node.weight / 16 && (marks.has(Marks::WEDGED) || floats);
            if body.lasting > 0 {
                body.lasting = if is_slow { body.lasting.min(SLOW_TICKS) + 1 } else { 1 };
            }
            // What bobs is still for a moment at each turn.
            let is_still = may_sleep && speed <= STILL.min(node.weight) && !floats;
            marks.set(Marks::RESTLESS, !is_still && body.lasting <= SLOW_TICKS);
            marks.set(Marks::SUPPORTED, body.blocked != Sides::NONE || floats);
            any_ready |= !marks.has(Marks::RESTLESS);
        }
        if !any_ready {
            return;
        }
        let mut any_asleep = false;
        self.share(
            Marks::RESTLESS.or(Marks::SUPPORTED),
            |BodySlot { body, course, node, .. }| {
                let (marks, is_joined) = (course.marks, course.marks.has(Marks::JOINED));
                if !marks.has(Marks::RESTLESS) && (marks.has(Marks::SUPPORTED) || node.weight == 0)
                {
                    (body.velocity, body.resting, body.lasting) =
                        (Vec2::ZERO, true, is_joined.into());
                    if node.weight > 0 && is_joined {
                        body.blocked = body.blocked | Sides::behind(-node.down);
                    }
                    any_asleep = true;
                }
            },
        );
        // Users' forces may change at any time, so under those each tick wakes all again.
        if any_asleep && !self.field.is_restless() {
            let is_awake =
                |index: u16| self.slots.get(usize::from(index)).is_some_and(|it| !it.body.resting);
            self.contacts.retain(|contact| is_awake(contact.body));
        }
    }

    /// Wakes what may have rested on a body that has moved.
    pub(super) fn wake_the_deserted(&mut self, index: usize) -> Option<()> {
        // A pressed body has woken all that it touched.
        let mover = self.slots.get(index).filter(|it| {
            it.body.position != it.course.start && !it.course.pressed && !it.body.rotates
        })?;
        let (body, start) = (mover.body, mover.course.start);
        let place = mover.bounds(start).swept(Vec2::ZERO);
        self.grid.near(Area::new(place.pixels()), |other| {
            if let Some(slot) = self.slots.get_mut(other)
                && slot.body.blocked != Sides::NONE
                && slot.body.stops(&body)
                && slot.bounds(self.scenery.nearest(slot.body.position, start)).meets(&place)
            {
                slot.body.resting = false;
            }
        });
        Some(())
    }
}
