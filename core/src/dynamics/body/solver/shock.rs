//! Shock propagation (Guendelman, Bridson and Fedkiw, "Nonconvex Rigid Bodies with Stacking", 2003).
//!
//! Impulses need many ticks to learn the load of a tall or top-heavy pile. Until they have, the pile
//! would sink. So from what is fixed outwards, each body is held by those before it, which do not
//! yield. That only ever slows a body, unless a kinematic one carries it.

use super::Solver;
use super::contact_solver::{IMPULSE_BITS, need};
use crate::dynamics::body::Sides;
use crate::dynamics::body::slot::{BodySlot, Marks, NOBODY};
use crate::geometry::SLOP;
use crate::math::{MAX_SPEED, Normal, Vec2};

/// Ends a list of contacts.
pub(super) const END: u32 = u32::MAX;

/// The most surfaces that hold one body in this pass.
const MOST: usize = 8;

/// A body whose supports leave it in one of them by more than this many raw units is jammed.
const JAM: i32 = 1 << 12;

/// A contact, as one of its bodies sees it.
#[derive(Clone, Copy)]
struct Link {
    other: u16,
    /// Out of the other.
    normal: Normal,
    /// The side of the body that it is on.
    side: Sides,
    gap: i32,
    allowance: i32,
    sticks: bool,
    /// The change of relative velocity that it made in this tick, in raw units.
    impulse: i32,
}

/// A surface that does not yield. All is along its normal, in raw units.
struct Support {
    link: Link,
    /// The body's velocity if it just stays in touch.
    speed: i32,
    /// Its own velocity along its surface.
    drift: i32,
    /// The least nudge that parts the two, if it is this body's to make.
    nudge: Option<i32>,
    /// Whether it is fixed or kinematic.
    is_anchor: bool,
    carries: bool,
}

impl Support {
    /// By how much a nudge falls short of parting the two.
    fn lack(&self, nudge: Vec2) -> i32 {
        self.nudge.map_or(0, |least| least - self.link.normal.of(nudge))
    }

    /// Takes from a body's velocity and nudge what leads into it.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    fn bear(&self, velocity: &mut Vec2, nudge: &mut Vec2) {
        let normal = self.link.normal;
        let least = if self.carries { self.speed } else { self.speed.min(0) };
        for (lack, vector) in [(least - normal.of(*velocity), velocity), (self.lack(*nudge), nudge)]
        {
            if lack > 0 {
                *vector = vector.plus(normal.times(lack)).clamp_axes(MAX_SPEED);
            }
        }
    }
}

/// Bodies that wait their turn, linked through their slots.
#[derive(Default)]
struct Queue(Option<(u16, u16)>);

impl Queue {
    fn push(&mut self, slots: &mut [BodySlot], index: u16) -> Option<()> {
        let slot =
            slots.get_mut(usize::from(index)).filter(|it| !it.course.marks.has(Marks::LINKED))?;
        slot.course.marks.set(Marks::LINKED, true);
        slot.node.next = NOBODY;
        let (head, tail) = self.0.get_or_insert((index, index));
        if *head != index {
            slots.get_mut(usize::from(*tail))?.node.next = index;
        }
        *tail = index;
        Some(())
    }

    fn pop(&mut self, slots: &mut [BodySlot]) -> Option<u16> {
        let (head, tail) = self.0?;
        let BodySlot { course, node, .. } = slots.get_mut(usize::from(head))?;
        course.marks.set(Marks::LINKED, false);
        self.0 = (node.next != NOBODY).then_some((node.next, tail));
        Some(head)
    }
}

impl Solver<'_, '_> {
    /// Holds each pressed body by what is firm, and sets the sides on which it is.
    #[inline(never)]
    pub(super) fn propagate_shock(&mut self) {
        let mut queue = Queue::default();
        self.slots
            .iter_mut()
            .filter(|it| it.is_solved())
            .for_each(|it| it.course.braced = Sides::NONE);
        for (at, contact) in self.contacts.all_mut().iter_mut().enumerate() {
            if contact.gap > 4 * SLOP
                && contact.normal_impulse > 0
                && let Some(own) = self.slots.get_mut(usize::from(contact.body))
            {
                // It is not there yet, however still it seems.
                own.course.marks.set(Marks::RESTLESS, true);
            }
            match self.slots.get_mut(usize::from(contact.other)).filter(|it| it.is_solved()) {
                Some(other) => contact.spare = core::mem::replace(&mut other.node.last, at as u32),
                None => _ = queue.push(self.slots, contact.body),
            }
        }
        // A body calls up its neighbours only when it gains a side, so four times at most.
        while let Some(index) = queue.pop(self.slots) {
            let Some(gained) = self.hold(index).filter(|&sides| sides != Sides::NONE) else {
                continue;
            };
            let mut cursor = self.links_of(index);
            while let Some(link) = self.next_link(index, &mut cursor) {
                let side = Sides::behind(-link.normal);
                if gained.contains(side)
                    && self.slots.get(usize::from(link.other)).is_some_and(BodySlot::is_solved)
                {
                    queue.push(self.slots, link.other);
                }
            }
        }
    }

    /// Where the contacts that a body keeps begin, and those that others keep with it.
    fn links_of(&self, index: u16) -> [u32; 2] {
        self.slots.get(usize::from(index)).map_or([END; 2], |it| [it.node.first, it.node.last])
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    fn next_link(&self, index: u16, [own, theirs]: &mut [u32; 2]) -> Option<Link> {
        let contacts = self.contacts.all();
        let (contact, other, normal) = match contacts.get(*own as usize) {
            Some(contact) if contact.body == index => {
                *own += 1;
                (contact, contact.other, contact.normal)
            }
            _ => {
                let contact = contacts.get(*theirs as usize)?;
                *theirs = contact.spare;
                (contact, contact.body, -contact.normal)
            }
        };
        let (gap, impulse) = (contact.gap, contact.normal_impulse >> IMPULSE_BITS);
        Some(Link {
            other,
            normal,
            side: Sides::behind(normal),
            gap,
            allowance: contact.allowance(),
            sticks: contact.friction == super::friction::STICKS,
            impulse,
        })
    }

    fn support(&self, own: &BodySlot, link: Link) -> Option<Support> {
        let other = self.slots.get(usize::from(link.other));
        let (mut speed, mut nudge, mut carries) = (-link.allowance, need(link.gap), false);
        if let Some(BodySlot { body, course, .. }) = other {
            if !body.kinematic && !course.braced.contains(link.side) {
                return None;
            }
            speed += link.normal.of(body.velocity);
            carries = if body.kinematic { body.velocity != Vec2::ZERO } else { course.carried };
            nudge += if body.kinematic { 0 } else { link.normal.of(course.spare) };
        }
        let drift = other.map_or(0, |other| link.normal.tangent().of(other.body.velocity));
        let is_anchor = !other.is_some_and(BodySlot::is_solved);
        // In a notch a lift is longer than the overlap, and in a heap that would grow with each layer.
        let nudge = (is_anchor
            || own.is_upright(link.normal)
            || (link.normal.is_axis() && (own.node.weight == 0 || link.gap < -JAM)))
            .then_some(nudge);
        Some(Support { link, speed, drift, nudge, is_anchor, carries })
    }

    /// Holds a body by its supports. Returns the sides on which it was not braced before.
    fn hold(&mut self, index: u16) -> Option<Sides> {
        let (mut supports, mut cursor) =
            (heapless::Vec::<Support, MOST>::new(), self.links_of(index));
        while let Some(link) = self.next_link(index, &mut cursor) {
            if let Some(support) = self.support(self.slots.get(usize::from(index))?, link) {
                _ = supports.push(support);
            }
        }
        let BodySlot { body, course, .. } = self.slots.get_mut(usize::from(index))?;
        let before = course.braced;
        for &Support { link, speed, drift, carries, .. } in &supports {
            let own = link.normal.of(body.velocity);
            // A contact that pushes has no cause to open: its impulse overshot.
            let excess = (own - speed.max(0)).min(link.impulse);
            if excess > 0 {
                body.velocity = body.velocity.plus(link.normal.times(-excess));
            }
            let pushes = link.impulse > 0 || own < speed;
            if pushes || (own <= speed + SLOP && link.gap <= SLOP) {
                course.braced = course.braced | link.side;
                course.carried |= carries;
            }
            if pushes && link.sticks && (carries || drift == 0) {
                let tangent = link.normal.tangent();
                body.velocity =
                    body.velocity.plus(tangent.times(drift - tangent.of(body.velocity)));
            }
            if pushes {
                body.blocked = body.blocked | link.side;
                let borne = link.normal.of(course.pull).min(0);
                course.pull = course.pull.plus(link.normal.times(-borne));
            }
        }
        // In a notch, the way out of one side leads into the other.
        let gained = Sides(course.braced.0 & !before.0);
        for _ in 0..3 {
            let before = (body.velocity, course.spare);
            supports.iter().for_each(|support| support.bear(&mut body.velocity, &mut course.spare));
            if (body.velocity, course.spare) == before
                && supports.iter().all(|it| it.link.gap >= -JAM)
            {
                return Some(gained);
            }
        }
        let anchors = supports.iter().filter(|support| support.is_anchor);
        let jam = supports
            .iter()
            .find(|it| !it.is_anchor && it.link.gap < -JAM && it.lack(course.spare) > JAM);
        let jam = jam.or_else(|| {
            anchors.clone().for_each(|anchor| anchor.bear(&mut body.velocity, &mut course.spare));
            supports.iter().find(|it| it.link.gap < -JAM && it.lack(course.spare) > JAM)
        });
        if let Some(jam) = jam {
            let aside = self.way_aside(index, jam.link).unwrap_or_default();
            let BodySlot { body, course, .. } = self.slots.get_mut(usize::from(index))?;
            course.spare = course.spare.plus(aside);
            let is_across = |it: &&Support| it.link.normal.of(aside) < 0 && it.nudge.is_some();
            supports
                .iter()
                .filter(is_across)
                .chain(anchors)
                .for_each(|it| it.bear(&mut body.velocity, &mut course.spare));
        }
        Some(gained)
    }

    /// The nudge for a body that is squeezed from both sides: out along the surface.
    #[cold]
    fn way_aside(&self, index: u16, link: Link) -> Option<Vec2> {
        let [own, other] = [index, link.other].map(usize::from);
        let position = self.slots.get(own)?.body.position;
        let offset =
            position - self.scenery.nearest(self.slots.get(other)?.body.position, position);
        let tangent = link.normal.tangent();
        let side = match tangent.of(offset) {
            0 => tangent.of(super::scenery::tie(self.true_index(own), self.true_index(other))),
            along => along,
        };
        Some(tangent.times(side.signum() * need(link.gap)))
    }
}
