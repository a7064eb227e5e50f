//! One tick of all bodies.
//!
//! Bodies that are pressed together get their velocities from the contact solver. Then every body
//! moves in straight lines from impact to impact, and those are dealt with in the order in which they
//! happen. So nothing tunnels, however fast it goes, and a body in free flight costs the solver nothing.

#[cfg(wide_solver)]
mod batch;
pub(crate) mod buoyancy;
mod candidates;
mod climb;
mod collide;
mod contact_solver;
mod depenetration;
mod friction;
mod guide;
mod impact;
mod island;
mod jam;
mod launch;
#[cfg(feature = "std")]
mod parts;
mod report;
pub(crate) mod rigid;
mod scenery;
mod seam;
#[cfg(feature = "std")]
mod seating;
mod shock;
mod swamp;
mod time_of_impact;
mod watch;

pub(crate) use guide::Launch;
pub(crate) use scenery::{First, Float, Scenery, Seams, Water};
pub(crate) use seam::SEAMS;
pub(crate) use watch::{WATCH, Watch};

use self::contact_solver::{Lanes, Packed};
use super::Sides;
use super::agenda::Agenda;
use super::broad_phase::{Area, Grid};
use super::contact::Contacts;
use super::overlap::Overlaps;
use super::slot::{BodySlot, Forecast};
use crate::dynamics::event::{Event, EventQueue};
use crate::dynamics::force::Field;
use crate::dynamics::workers::Workers;
use crate::geometry::{Bounds, SLOP};
use crate::handle::Surface;
use crate::math::{Angle, MAX_SPEED, Share, Vec2, wide};
use crate::terrain::{Edges, Ground};

pub(crate) struct Solver<'a, 'events> {
    pub(crate) slots: &'a mut [BodySlot],
    pub(crate) grid: Grid<&'a mut [u64]>,
    pub(crate) agenda: Agenda<'a>,
    pub(crate) contacts: Contacts<'a>,
    pub(crate) overlaps: Overlaps<'a>,
    /// Scratch for vectors and threads. It may be empty.
    #[cfg(solver_scratch)]
    pub(crate) batches: &'a mut [i32],
    /// Where each body came from, if this solves only a thread's part of them.
    #[cfg(feature = "std")]
    pub(crate) seats: &'a [[i32; 3]],
    /// `None` in a world with no room for those.
    pub(crate) watch: Option<&'static Watch>,
    pub(crate) scenery: Scenery<'a>,
    pub(crate) field: Field<'a>,
    pub(crate) events: &'a mut EventQueue<'events>,
    /// The share of the tick that has passed.
    pub(crate) now: Share,
    /// Whether any body only reports some of what it meets.
    pub(crate) has_ghosts: bool,
    /// Whether any body is pressed, and whether any is swamped.
    pub(crate) has_pressed: bool,
    pub(crate) has_swamped: bool,
    /// The world, if nothing fixed is in it.
    pub(crate) open: Area,
}

impl Solver<'_, '_> {
    /// Lends `work` the scratch for batches.
    #[inline(always)]
    fn with_batches(&mut self, work: impl FnOnce(&mut Self, &mut [i32])) {
        #[cfg(solver_scratch)]
        {
            let scratch = core::mem::take(&mut self.batches);
            work(self, scratch);
            self.batches = scratch;
        }
        #[cfg(not(solver_scratch))]
        work(self, &mut []);
    }

    /// Moves the bodies that [`start`](Self::start) has launched, of which so many are `free`.
    ///
    /// Each stage is a call of its own, so that their frames do not add up on a chip's stack.
    #[inline(never)]
    pub(crate) fn step(&mut self, free: usize, workers: &mut Workers<'_>) {
        self.find_swamped();
        self.move_upright(free, workers);
        self.finish();
    }

    #[inline(always)]
    fn move_upright(&mut self, free: usize, workers: &mut Workers<'_>) {
        self.foresee_pairs(4 * free > self.slots.len() && !self.has_swamped);
        match self.has_pressed {
            true => self.solve(workers),
            false => self.contacts.len = 0,
        }
        self.take_turns();
    }

    #[inline(never)]
    fn take_turns(&mut self) {
        // Each turn uses up a body's contact, or renews a forecast that such a contact voided.
        while let Some(index) = self.agenda.first() {
            self.take_turn(index);
        }
    }

    /// Whether a step would change nothing: all bodies slept through the last, and none turns or reports.
    #[cfg_attr(small_cpu, inline(never))]
    pub(crate) fn is_idle(&self) -> bool {
        let is_idle = |BodySlot { body, course, live, .. }: &BodySlot| {
            let turns = body.spin != Angle::ZERO || body.steer != Vec2::ZERO;
            !live || (body.resting && !course.active && !turns && !body.is_ghost())
        };
        self.slots.iter().all(is_idle) && !self.field.is_restless()
    }

    /// The stages in which islands do not affect each other. `lanes` has a word for each body, and `overlaps` is whether any two do.
    #[inline(always)]
    fn solve_islands(&mut self, lanes: &mut [u64], scratch: &mut [i32], overlaps: bool) {
        self.prepare_contacts();
        let mut packed = Packed::new(scratch, self.slots, self.contacts.all());
        self.solve_contacts(Lanes(lanes), &mut packed);
        self.depenetrate(Lanes(lanes), &mut packed, overlaps);
        self.propagate_shock();
    }

    /// The world's index of a body.
    #[inline(always)]
    fn true_index(&self, index: usize) -> usize {
        #[cfg(feature = "std")]
        let index = seating::home(self.seats, index as u16).into();
        index
    }

    /// Sets the pressed bodies on the courses that their lasting contacts allow.
    #[inline(never)]
    fn solve(&mut self, workers: &mut Workers<'_>) {
        self.recruit();
        self.enlist();
        self.collide(workers);
        self.find_islands();
        let overlaps = self.contacts.all().iter().any(|contact| contact.gap < -SLOP);
        let mut agenda = core::mem::replace(&mut self.agenda, Agenda::new(&mut []));
        self.with_batches(|solver, scratch| {
            #[cfg(feature = "std")]
            if solver.solve_in_parts(workers, agenda.lend(), scratch, overlaps).is_some() {
                return;
            }
            solver.solve_islands(agenda.lend(), scratch, overlaps);
        });
        agenda.rebuild();
        self.agenda = agenda;
        for (index, slot) in self.slots.iter_mut().enumerate().filter(|(_, it)| it.is_solved()) {
            let skin = slot.skin();
            let BodySlot { body, course, .. } = slot;
            course.motion = body.velocity.plus(course.spare).clamp_axes(MAX_SPEED);
            (course.end, course.halted) = (body.position.plus(course.motion), false);
            course.revision = course.revision.wrapping_add(1);
            course.calm &= course.motion.max_abs().raw() <= skin / 8;
            self.grid.place(index, slot.area());
        }
        for index in 0..self.slots.len() {
            let Some(slot) = self.slots.get_mut(index) else { break };
            // The swamped look out for no body, so a kinematic one does so for them.
            let watches = self.has_swamped && slot.live && slot.body.kinematic;
            slot.course.swamped |= watches;
            if slot.is_solved() || watches {
                self.foresee(index);
            }
        }
    }

    /// Fills the grid anew, with each body under all that it covered in the tick.
    #[inline(never)]
    pub(crate) fn list_ways(&mut self) {
        self.grid.fill(
            self.usual_level(),
            self.slots,
            |_, BodySlot { body, course, live, .. }| match live {
                true => Area::swept(course.start, body.position, body.half()),
                false => Area::NOWHERE,
            },
        );
    }

    /// The grid's level that suits most bodies.
    fn usual_level(&self) -> u32 {
        let (mut sides, mut count) = (0u32, 0u32);
        // A sample is enough, and a mean of logarithms is not swayed by a few giants.
        let sample = self.slots.iter().step_by(self.slots.len() / 16 + 1);
        for BodySlot { body, .. } in sample.filter(|slot| slot.live) {
            let side = (body.shape.size().max_abs() + body.velocity.max_abs()).floor();
            (sides, count) = (sides + u32::BITS - (side as u32 + 2).leading_zeros(), count + 1);
        }
        if count == 0 { 4 } else { wide::div_round(sides.into(), count.into()) as u32 }
    }

    fn take_turn(&mut self, index: usize) -> Option<()> {
        let Forecast { surface, revision, touch } = self.slots.get(index)?.next;
        self.now = touch.time;
        let other =
            if let Surface::Body(id) = surface { Some(usize::from(id.index)) } else { None };
        let void = other
            .and_then(|other| self.slots.get(other))
            .is_some_and(|slot| slot.course.revision != revision);
        if !void && let Some(other) = self.respond(index, other, surface, &touch) {
            self.foresee(other);
        }
        self.foresee(index)
    }

    /// Brings a body's position up to now.
    fn catch_up(&mut self, index: usize) -> Option<&mut BodySlot> {
        if self.has_ghosts {
            self.report_passes(index);
        }
        let slot = self.slots.get_mut(index)?;
        (slot.body.position, slot.course.since) = (slot.position_at(self.now), self.now);
        Some(slot)
    }

    /// Puts a body that has caught up on the course of its velocity, or halts it.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn redirect(&mut self, index: usize) -> Option<()> {
        let slot = self.slots.get_mut(index)?;
        slot.set_course();
        slot.course.calm = false;
        slot.course.revision = slot.course.revision.wrapping_add(1);
        self.grid.place(index, slot.area())
    }

    #[inline(never)]
    fn finish(&mut self) {
        self.now = Share::ONE;
        // Ghosts first: they report their meetings with all others, who then need not look.
        for index in 0..if self.has_ghosts { self.slots.len() } else { 0 } {
            if self.slots.get(index).is_some_and(|slot| slot.live && slot.body.is_ghost()) {
                self.catch_up(index);
            }
        }
        let (mut any_supported, mut any_buried) = (false, false);
        for slot in self.slots.iter_mut() {
            // An empty slot has stayed where it was, and is not active.
            (slot.body.position, slot.course.since) = (slot.course.end, Share::ONE);
            slot.sleep_if_idle();
            any_supported |= slot.body.resting && slot.body.blocked != Sides::NONE;
            any_buried |= slot.course.buried;
        }
        (0..if any_buried { self.slots.len() } else { 0 }).for_each(|index| _ = self.unbury(index));
        if self.has_pressed {
            self.sleep_islands();
        }
        let is_open = self.scenery.ground.edges != Edges::Wall;
        for index in 0..if any_supported || is_open { self.slots.len() } else { 0 } {
            if any_supported {
                self.wake_the_deserted(index);
            }
            if is_open
                && let Some(slot) =
                    self.slots.get(index).filter(|slot| slot.has_left(&self.scenery.ground))
            {
                self.events.push(Event::Left(slot.id(index)));
            }
        }
    }
}

impl BodySlot {
    /// Whether this tick took all of it out of the world.
    pub(crate) fn has_left(&self, ground: &Ground<'_>) -> bool {
        self.course.active
            && !self
                .bounds(self.body.position)
                .meets(&Bounds::of_pixels(ground.edges.range(ground.size())))
    }
}
