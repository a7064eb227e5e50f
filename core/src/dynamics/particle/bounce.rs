//! A tick in which a particle meets something: its path through every reflection.

use super::MAX_BOUNCES;
use super::flight::{Flight, die};
use super::store::Row;
use super::time_of_impact::{Colliders, NextHit, ObstacleHit};
use crate::dynamics::contact::Impact;
use crate::dynamics::effect::OnHit;
use crate::dynamics::event::{Cause, Event, EventQueue, Hit};
use crate::dynamics::force::{Driven, MAX_SPEED, MaterialSlot};
use crate::geometry::{clear_of, normal_of};
use crate::handle::Surface;
use crate::math::{Normal, Scalar, Share, Vec2};
use crate::terrain::trace::{Crossing, units_to_leave};

/// A move that is too small to see.
const PARKED: Scalar = Scalar::from_ratio(1, 16);

/// A particle part of the way through its tick.
pub(super) struct Trajectory<'a, A> {
    flight: &'a Flight<'a>,
    colliders: &'a A,
    slot: &'a MaterialSlot,
    row: Row,
    pull: Vec2,
    /// The speed below which it may come to rest: two ticks' worth of the forces.
    slow: Scalar,
    /// The share of the tick still to go.
    left: Share,
}

impl<'a, A: Colliders> Trajectory<'a, A> {
    /// Walks from `start`, whose path first meets `next_hit`, to the end of the tick.
    #[inline(never)]
    pub(super) fn travel(
        flight: &'a Flight<'a>,
        colliders: &'a A,
        slot: &'a MaterialSlot,
        start: Row,
        driven: Driven,
        next_hit: NextHit<A::Hit>,
        events: &mut EventQueue<'_>,
    ) -> Row {
        Self::travel_in_line(flight, colliders, slot, start, driven, next_hit, events)
    }

    /// The same. A row that is returned through memory is read before its parts have been written, which stalls.
    #[inline(always)]
    pub(super) fn travel_in_line(
        flight: &'a Flight<'a>,
        colliders: &'a A,
        slot: &'a MaterialSlot,
        start: Row,
        driven: Driven,
        mut next_hit: NextHit<A::Hit>,
        events: &mut EventQueue<'_>,
    ) -> Row {
        let push = driven.velocity.plus(-start.velocity).max_abs();
        let row = Row { velocity: driven.velocity, ..start };
        let slow = Scalar::in_range(2 * push.raw());
        let mut this =
            Self { flight, colliders, slot, row, pull: driven.pull, slow, left: Share::ONE };
        // The pixel of the last contact, and how many before it were from there too.
        let mut cornered = ((-1, -1), 0);
        let mut last_away = None;
        for contacts in 1..MAX_BOUNCES + 1 {
            match next_hit {
                NextHit::Obstacle(obstacle) => this.meet_obstacle(&A::open(obstacle), events),
                NextHit::Pixel(hit) => {
                    cornered =
                        (hit.before(), if hit.before() == cornered.0 { cornered.1 + 1 } else { 0 });
                    let (point, left) =
                        hit.approach(this.row.position, this.row.velocity, this.left);
                    if colliders.allows(this.row.position, point) {
                        this.row.position = point;
                    }
                    this.left = left;
                    let Some(normal) = colliders.surface(flight, hit) else {
                        die(&mut this.row, Cause::Left, events);
                        break;
                    };
                    // Smoothed normals can disagree in a narrow notch. There the faces decide.
                    let normal = if cornered.1 < 2 { normal } else { hit.face };
                    this.meet(hit, normal, events);
                    if hit.leaving(this.row.velocity) <= 0 {
                        this.settle(normal);
                    }
                }
            }
            if slot.on_hit == OnHit::Die {
                die(&mut this.row, Cause::Hit, events);
                break;
            }
            // Stuck, or pressed into a corner, where neither side alone would hold it.
            if slot.on_hit == OnHit::Stick
                || contacts > 1 && this.row.position == start.position && this.is_still()
            {
                this.rest();
            }
            if this.row.status.is_resting() {
                break;
            }
            let Row { position, velocity, .. } = this.row;
            if position.plus(-start.position).max_abs() > PARKED {
                last_away = Some((position, velocity, this.left));
            }
            // Not back at the start: an orbit of just this many contacts would never be seen to move.
            if contacts == MAX_BOUNCES {
                let (position, velocity, left) =
                    last_away.unwrap_or((position, velocity, this.left));
                this.row.position = position;
                this.row.velocity = Impact::cut_short(velocity, this.pull, left);
                break;
            }
            let path = velocity.part(this.left);
            let Some(next) = NextHit::find(flight, colliders, position, velocity, path, this.left)
            else {
                this.row.position = position.plus(path);
                break;
            };
            next_hit = next;
        }
        this.row
    }

    /// Moves up to a body or a segment, and reacts to it.
    #[cfg_attr(small_cpu, inline(never))]
    fn meet_obstacle(&mut self, obstacle: &ObstacleHit, events: &mut EventQueue<'_>) {
        let from = self.row.position;
        let path = self.row.velocity.part(obstacle.time);
        // Rounding must not take it through anything else.
        if self.colliders.trace(self.flight, from, path).is_none()
            && self.colliders.allows(from, from.plus(path))
        {
            self.row.position = from.plus(path);
        }
        self.left = self.left.saturating_sub(obstacle.time);
        let normal = normal_of(obstacle.outward);
        let (velocity, curved) = match obstacle.hollow {
            Some(hollow) => hollow.split(obstacle.outward, self.row.velocity),
            None => (self.row.velocity - obstacle.drift, Vec2::ZERO),
        };
        self.row.velocity = velocity;
        if normal.across(velocity) < 0 {
            self.bounce(
                &Impact::new(self.pull, self.left),
                (obstacle.surface, normal),
                true,
                events,
            );
        }
        let parting = clear_of(obstacle.outward, self.row.velocity);
        let velocity = match obstacle.hollow {
            Some(hollow) => hollow.lifted(obstacle.outward, parting + curved),
            None => parting + obstacle.drift,
        };
        self.row.velocity = velocity.clamp_axes(MAX_SPEED);
        if obstacle.drift == Vec2::ZERO && normal.across(parting) <= normal.rounding() {
            self.settle(normal);
        }
    }

    /// Reacts to the surface `normal` at the pixel face `hit`.
    #[cfg_attr(small_cpu, inline(never))]
    fn meet(&mut self, hit: Crossing, normal: Normal, events: &mut EventQueue<'_>) {
        let impact = Impact::new(self.pull, self.left);
        let (kind, mut rubs) = (self.colliders.kind(&self.flight.ground, hit), true);
        if normal == hit.face || normal.across(self.row.velocity) < 0 {
            self.bounce(&impact, (kind, normal), rubs, events);
            rubs = false;
        }
        // Leaving a slope can still mean entering one of its stairs.
        if hit.leaving(self.row.velocity) < 0 && !self.step_over(&impact, hit, normal) {
            self.bounce(&impact, (kind, hit.face), rubs, events);
        }
    }

    fn bounce(
        &mut self,
        impact: &Impact,
        (surface, normal): (Surface, Normal),
        rubs: bool,
        events: &mut EventQueue<'_>,
    ) {
        let Row { position: point, velocity, status } = self.row;
        let mut friction = self.slot.material.sliding_friction();
        // Twice the pull is as fast as a slide meets its surface.
        if -normal.across(velocity) > 2 * normal.across(self.pull).abs() {
            let (material, tag) = (status.material(), status.tag());
            events.push(Event::Hit(Hit { point, normal, velocity, surface, material, tag }));
            friction = self.slot.material.friction();
        }
        let friction = if rubs { friction } else { Share::ZERO };
        let bounced = impact.react(velocity, normal, self.slot.material.bounce(), friction);
        self.row.velocity = bounced.clamp_axes(MAX_SPEED);
    }

    /// Shifts the particle up to a pixel out of a stair, so that it can keep its direction. The
    /// shift is paid for in speed. False if there is no room, or too little speed.
    #[inline(never)]
    fn step_over(&mut self, impact: &Impact, hit: Crossing, normal: Normal) -> bool {
        let Row { position, velocity, .. } = self.row;
        let sideways = hit.face.x != 0;
        let (speed, facing, leaning, coordinate) = match sideways {
            true => (velocity.x.raw().abs(), normal.x, normal.y, position.y),
            false => (velocity.y.raw().abs(), normal.y, normal.x, position.x),
        };
        let blocked = self.left.of_round(speed);
        let (shift, time) = if facing.abs() >= leaning.abs() {
            // A long face: lift off it, within this pixel.
            let lift = blocked.min(0xffff);
            (
                Vec2::in_range(lift * i32::from(hit.face.x), lift * i32::from(hit.face.y)),
                Share::ZERO,
            )
        } else {
            // A short face: climb along it. That takes time, so the path grows no longer.
            let side = i32::from(leaning.signum());
            let climb = blocked.min(units_to_leave(coordinate, side) as i32);
            let shift = if sideways {
                Vec2::in_range(0, climb * side)
            } else {
                Vec2::in_range(climb * side, 0)
            };
            (
                shift,
                if climb == blocked {
                    self.left
                } else {
                    Share::from_ratio(climb as u32, speed as u32)
                },
            )
        };
        let shifted = position.plus(shift);
        let free =
            self.colliders.is_free(&self.flight.ground, shifted.x.floor(), shifted.y.floor());
        if leaning == 0 || !free || !self.colliders.allows(position, shifted) {
            return false;
        }
        let Some(velocity) = impact.pay_for(shift.plus(-velocity.part(time)), velocity) else {
            return false;
        };
        (self.row.position, self.row.velocity) = (shifted, velocity.clamp_axes(MAX_SPEED));
        self.left = self.left.saturating_sub(time);
        true
    }

    /// Comes to rest if it is slow and the surface can hold it.
    #[cfg_attr(small_cpu, inline(never))]
    fn settle(&mut self, normal: Normal) {
        if self.row.velocity.max_abs() > self.slow {
            return;
        }
        let push = self.flight.field.push_at_rest(self.row.position, self.slot);
        if self.slot.material.holds(normal, self.row.velocity, push) {
            self.rest();
        }
    }

    /// Whether it moves by no more than half a tick's worth of the forces.
    fn is_still(&self) -> bool {
        4 * self.row.velocity.max_abs().raw() <= self.slow.raw()
    }

    fn rest(&mut self) {
        self.row.velocity = Vec2::ZERO;
        self.row.status.set_resting(true);
    }
}
