//! Sensors that are entered and left, and bodies that are crushed: each is reported once.

use super::Solver;
use crate::dynamics::body::broad_phase::Area;
use crate::dynamics::body::overlap::{Overlap, Overlaps};
use crate::dynamics::body::slot::BodySlot;
use crate::dynamics::body::{BodyId, Sides};
use crate::dynamics::event::{Event, EventQueue};
use crate::geometry::{Found, Sweep};
use crate::math::{Share, Vec2};

/// The code that keeps overlaps, which only storage with room for them links.
#[derive(Debug)]
pub(crate) struct Watch {
    /// Notes that two bodies have met on their way.
    pub(super) pass: fn(&mut Overlaps<'_>, &mut EventQueue<'_>, [(BodyId, &BodySlot); 2]),
    /// Looks at the bodies once they have come to the end of the tick.
    pub(crate) finish: fn(&mut Solver<'_, '_>),
}

pub(crate) static WATCH: Watch = Watch { pass, finish };

fn pass(
    overlaps: &mut Overlaps<'_>,
    events: &mut EventQueue<'_>,
    [a, b]: [(BodyId, &BodySlot); 2],
) {
    for [(body, slot), (other, _)] in [[a, b], [b, a]] {
        if slot.body.sensor {
            overlaps.note(Overlap { is_crush: false, body, other }, events);
        }
    }
}

fn finish(solver: &mut Solver<'_, '_>) {
    let presses = |it: &BodySlot| it.live && it.body.kinematic && it.course.active;
    let any_press = solver.slots.iter().any(presses);
    for index in 0..solver.slots.len() {
        solver.find_overlaps(index, any_press);
    }
    for at in 0..core::mem::take(&mut solver.overlaps.len) {
        let Some(&overlap) = solver.overlaps.slots.get(at) else { break };
        if solver.lasts(overlap) == Some(true) {
            solver
                .overlaps
                .slots
                .get_mut(solver.overlaps.len)
                .into_iter()
                .for_each(|it| *it = overlap);
            solver.overlaps.len += 1;
        } else if !overlap.is_crush {
            solver.events.push(Event::Exited { sensor: overlap.body, body: overlap.other });
        }
    }
}

impl super::Scenery<'_> {
    /// Whether two bodies, each at a place, overlap by more than `depth` raw units.
    fn are_sunk(&self, own: (&BodySlot, Vec2), other: (&BodySlot, Vec2), depth: i32) -> bool {
        let [own, other] = self.figures([own, other]);
        own.overlaps(&other, depth)
    }

    pub(super) fn are_sunk_now(&self, own: &BodySlot, other: &BodySlot, depth: i32) -> bool {
        self.are_sunk((own, own.body.position), (other, other.body.position), depth)
    }

    /// Whether a walker's strides, which no sweep of the solver follows, took it through a sensor.
    fn strides_through(&self, walker: &BodySlot, sensor: &BodySlot) -> bool {
        let (end, way) = (walker.body.position, |it: &BodySlot| it.body.position - it.course.start);
        let sweep = Sweep { velocity: way(sensor) - way(walker), span: Share::ONE, flush: true };
        walker.walks && self.sweep_body(walker, end, sensor, Share::ONE, &sweep) != Found::Nothing
    }

    /// Whether this tick has pressed two bodies deeper into each other than any load does.
    fn crushes(&self, (index, own): (usize, &BodySlot), other: (usize, &BodySlot)) -> bool {
        let (theirs, depth) = (other.1, own.skin().min(other.1.skin()));
        let is_driven = theirs.body.kinematic || theirs.course.carried || own.course.carried;
        let is_held = || {
            let away = Sides::towards(self.way_out((index, own), other, Share::ONE));
            own.course.halted || (own.course.braced | own.body.blocked).contains(away)
        };
        // The soft steps report their own.
        is_driven
            && !(own.body.rotates || theirs.body.rotates)
            && !(own.body.one_way || theirs.body.one_way)
            && self.are_sunk_now(own, theirs, depth)
            && !self.are_sunk((own, own.course.start), (theirs, theirs.course.start), depth)
            && is_held()
    }
}

impl Solver<'_, '_> {
    fn find_overlaps(&mut self, index: usize, any_press: bool) -> Option<()> {
        let Self { slots, grid, scenery, overlaps, events, .. } = self;
        let own = slots.get(index).filter(|own| own.live)?;
        let is_pressed = any_press && own.course.active && !own.body.is_ghost();
        let is_striding = own.walks && own.course.active;
        if !(own.body.sensor || is_pressed || is_striding) {
            return None;
        }
        let area = Area::swept(own.course.start, own.body.position, own.body.half());
        grid.near_in_order(area, |other_index| {
            let is_met = |it: &&BodySlot| other_index != index && own.body.meets(&it.body);
            let Some(other) = slots.get(other_index).filter(is_met) else { return };
            let (body, id) = (own.id(index), other.id(other_index));
            if own.body.stops(&other.body) {
                if is_pressed && scenery.crushes((index, own), (other_index, other)) {
                    overlaps.note(Overlap { is_crush: true, body, other: id }, events);
                }
            } else if scenery.are_sunk_now(own, other, 0) || scenery.strides_through(own, other) {
                pass(overlaps, events, [(body, own), (id, other)]);
            }
        });
        Some(())
    }

    fn lasts(&self, Overlap { is_crush, body, other }: Overlap) -> Option<bool> {
        let slot = |id: BodyId| {
            self.slots
                .get(usize::from(id.index))
                .filter(|it| it.live && it.generation == id.generation)
        };
        let own = slot(body)?;
        if !is_crush {
            let other = slot(other).filter(|it| own.body.sensor && own.body.meets(&it.body))?;
            return Some(self.scenery.are_sunk_now(own, other, 0));
        }
        let mut is_sunk = false;
        self.grid.near(own.surroundings(), |index| {
            is_sunk |= self.slots.get(index).is_some_and(|other| {
                index != usize::from(body.index)
                    && own.body.stops(&other.body)
                    && self.scenery.are_sunk_now(own, other, own.skin().min(other.skin()) / 2)
            });
        });
        Some(is_sunk)
    }
}
