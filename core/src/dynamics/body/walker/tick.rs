//! A walker's tick: before the solver moves the bodies, and after.

use super::flight::Flown;
use super::footing::TOUCH;
use super::mover::Mover;
use super::stride::Walked;
use super::swing::find_joints;
use super::{Air, Footing, Joints, Plan, ROUNDING, WalkerSlot, between_zero_and};
use crate::dynamics::body::joint::JointSlot;
use crate::dynamics::body::solver::{Launch, Solver};
use crate::dynamics::body::{BodyId, Sides};
use crate::dynamics::event::Event;
use crate::dynamics::force::Driven;
use crate::geometry::SLOP;
use crate::geometry::manifold::unit_normal;
use crate::handle::Surface;
use crate::math::{MAX_SPEED, Scalar, Share, Vec2};

/// How far a drop takes it into what is one-way, in raw units: deeper than any contact reaches.
const DROP: i32 = 3 << 14;

/// Gives each walker that is awake its course for the tick. The bodies have been launched.
pub(crate) fn plan(solver: &mut Solver<'_, '_>, walkers: &mut [WalkerSlot], joints: &[JointSlot]) {
    find_joints(walkers, joints);
    walkers.iter_mut().for_each(|slot| _ = plan_one(solver, slot));
}

/// Puts the walkers back on their feet. The bodies have come to the end of the tick.
pub(crate) fn settle(
    solver: &mut Solver<'_, '_>,
    walkers: &mut [WalkerSlot],
    joints: &[JointSlot],
) {
    find_joints(walkers, joints);
    walkers.iter_mut().for_each(|slot| _ = settle_one(solver, slot));
}

#[inline(never)]
fn plan_one(solver: &mut Solver<'_, '_>, slot: &mut WalkerSlot) -> Option<()> {
    let (index, WalkerSlot { walker, plan, joints, .. }) = (usize::from(slot.body), slot);
    let own = solver.slots.get(index)?;
    let was_taut = *joints == Joints::Taut;
    *plan = Plan { end: own.body.position, carrier: walker.surface, was_taut, ..Plan::NONE };
    let is_moved =
        |id: BodyId| solver.slots.get(usize::from(id.index)).is_some_and(|it| it.course.active);
    if !own.walks
        || !(own.course.active || matches!(walker.surface, Surface::Body(id) if is_moved(id)))
    {
        return None;
    }
    solver.rouse(index);
    let mut mover = Mover::new(solver, index, walker, *joints)?;
    mover.is_early = true;
    let launch = mover.set_out(plan);
    let (contact, shear) = (mover.contact, mover.up.times(-mover.weight) - launch.pull);
    (walker.jump, walker.cuts, walker.drops) = (Scalar::ZERO, false, false);
    contact.into_iter().for_each(|contact| solver.events.push(Event::Contact(contact)));
    solver.relaunch(index, &launch);
    if let (Surface::Body(id), Some(ground)) = (walker.surface, walker.ground())
        && plan.carrier == ground.surface
        && !ground.normal.is_axis()
        && solver.slots.get(usize::from(id.index)).is_some_and(|it| !it.walks)
    {
        // The contact bears only the part of its weight that is along the normal.
        solver.burden(id.index.into(), index, shear);
    }
    let own = solver.slots.get(index)?;
    (plan.velocity, plan.end) = (own.body.velocity, own.course.end);
    Some(())
}

#[inline(never)]
fn settle_one(solver: &mut Solver<'_, '_>, slot: &mut WalkerSlot) -> Option<()> {
    let (index, WalkerSlot { walker, plan, joints, .. }) = (usize::from(slot.body), slot);
    solver.slots.get(index).filter(|own| own.course.active && own.walks)?;
    let mut mover = Mover::new(solver, index, walker, *joints)?;
    mover.arrive(plan);
    let (position, contact, mut blocked) = (mover.position, mover.contact, plan.blocked);
    let is_firm = mover.walker.ground().is_some_and(|it| !mover.is_dynamic(it.surface));
    if is_firm {
        blocked = blocked | Sides::behind(mover.up);
    }
    let is_loose = is_firm && !mover.may_move(mover.walker.surface);

    contact.into_iter().for_each(|contact| solver.events.push(Event::Contact(contact)));
    solver.relocate(index, position);
    let own = solver.slots.get_mut(index)?;
    let is_joined = own.is_joined();
    let (body, start) = (&mut own.body, own.course.start);
    let is_idle = (walker.pace, walker.slip) == (Scalar::ZERO, Scalar::ZERO)
        && body.steer == Vec2::ZERO
        && (walker.air == Air::Swinging || (position - start).max_abs().raw() <= ROUNDING)
        && !own.course.buried;
    // Among other bodies it sleeps with its island.
    body.resting = is_idle && if is_joined { body.resting } else { is_loose };
    if body.resting {
        walker.velocity = Vec2::ZERO;
    }
    walker.velocity = walker.velocity.clamp_axes(MAX_SPEED);
    (body.velocity, body.blocked) = (walker.velocity, body.blocked | blocked);
    body.lasting = if is_joined { body.lasting } else { 0 };
    Some(())
}

/// `value`, moved towards `goal` by no more than `most`.
fn approach(value: Scalar, goal: Scalar, most: Scalar) -> Scalar {
    value + (goal - value).clamp_size(most)
}

impl Mover<'_, '_> {
    /// Leaves in the walker the velocity that it will have if no body disturbs it.
    fn set_out(&mut self, plan: &mut Plan) -> Launch {
        let mut velocity = self.own.body.velocity;
        (self.walker.at_wall, self.walker.at_ceiling) = (false, false);
        if self.solver.is_buried_at(self.index, self.position) {
            self.walker.stand_on(None);
            self.walker.velocity = velocity;
            // The solver holds it fast, and then frees it.
            return Launch { from: self.position, velocity, pull: Vec2::ZERO, is_clear: false };
        }
        self.find_feet(velocity);
        if self.walker.air == Air::Swinging {
            self.hold_on(velocity);
        }
        self.obey(&mut velocity);
        if self.walker.air == Air::Swinging {
            return self.swing(velocity);
        }
        let start = self.position;
        let (carried, mut pull) = match self.walker.ground() {
            Some(ground) => self.pace_on(ground, velocity),
            None => (Vec2::ZERO, self.pace_in_air(&mut velocity)),
        };
        (plan.carrier, plan.carried) = (self.walker.surface, carried);
        plan.angle = self.body(plan.carrier).map_or(plan.angle, |it| it.body.angle);
        let is_borne = self.walker.ground().is_some();
        let rest = self.travel(&mut velocity, carried);
        if !is_borne && (self.walker.ground().is_some() || self.blocked != Sides::NONE) {
            pull = Vec2::ZERO;
        }
        self.walker.velocity = velocity;

        let is_clear =
            rest.is_none() && (carried, is_borne && pull != Vec2::ZERO) == (Vec2::ZERO, false);
        (plan.blocked, plan.pushes) = (self.blocked, rest.is_some());
        plan.is_sure =
            is_clear && self.position != start && self.body(self.walker.surface).is_none();
        let from = if self.is_bent { self.position } else { start };
        let borne = if is_borne { carried + pull } else { Vec2::ZERO };
        let velocity = self.position - from + rest.unwrap_or_default() + borne;
        Launch { from, velocity, pull, is_clear }
    }

    /// Looks whether it is on the ground, after all that may have been done to it since the last step.
    #[inline(never)]
    fn find_feet(&mut self, velocity: Vec2) {
        let (push, old) = (velocity - self.walker.velocity, self.walker.ground());
        let lift = self.up.of(self.drive(Vec2::ZERO).0);
        let across = old.map_or(self.side, |ground| self.along(ground.normal));
        self.walker.slip =
            (self.walker.slip + Scalar::from_raw(across.of(push))).clamp_size(MAX_SPEED);
        let found =
            self.ground_below(self.position, if old.is_some() { self.snap() } else { TOUCH });
        match (old, found.filter(|_| lift <= 0)) {
            (Some(old), _) if old.normal.of(push) > self.weight + ROUNDING => self.leave(0),
            (Some(_), Some(ground)) => self.walker.stand_on(Some(ground.footing())),
            (Some(_), None) => self.leave(self.walker.walk.grace.saturating_add(1)),
            (None, Some(ground)) if self.stays_on(ground.footing(), velocity) => {
                self.land(&ground, velocity, Share::ZERO);
            }
            (None, _) => {}
        }
    }

    /// Whether it comes to stand on ground that it touches. If it is falling on a dynamic body, the
    /// solver has yet to pass its momentum on.
    fn stays_on(&self, ground: Footing, velocity: Vec2) -> bool {
        let parting = ground.normal.of(velocity - self.velocity_of(ground));
        let slack = self.weight + SLOP;
        match self.is_dynamic(ground.surface) {
            true => {
                parting.abs() <= 2 * slack && !(self.walker.air == Air::Rising && parting > slack)
            }
            false => parting <= SLOP,
        }
    }

    /// Jumps, cuts a jump short or drops, as it was told to.
    #[inline(never)]
    fn obey(&mut self, velocity: &mut Vec2) {
        let (ground, jump) = (self.walker.ground(), self.walker.jump.raw());
        if ground.is_none() && jump == 0 {
            self.walker.grace = self.walker.grace.saturating_sub(1);
        }
        if jump > 0 && self.walker.can_jump() {
            let across = match ground {
                Some(ground) => {
                    let speed = self.walker.pace + self.walker.slip;
                    self.velocity_of(ground) + self.side.times(speed.raw())
                }
                // A jump slows none that is rising faster.
                None => *velocity - self.up.times(self.up.of(*velocity).min(jump)),
            };
            *velocity = (across + self.up.times(jump)).clamp_axes(MAX_SPEED);
            (self.walker.air, self.walker.grace) = (Air::Rising, 0);
            self.walker.stand_on(None);
        } else if self.walker.drops && ground.is_some_and(|ground| self.is_one_way(ground.surface))
        {
            let below = self.position - self.up.times(DROP);
            if !self.solver.is_blocked_at(self.index, below) {
                self.position = below;
                self.leave(0);
            }
        }
        // A stored velocity is half a tick behind the true one.
        let rising = self.up.of(*velocity) - self.weight / 2;
        if self.walker.air == Air::Rising && (self.walker.cuts || rising <= 0) {
            let cut = self.walker.walk.jump_cut.complement().of_round(rising.max(0));
            *velocity -= self.up.times(cut);
            self.walker.air = Air::Free;
        }
    }

    fn is_one_way(&self, surface: Surface) -> bool {
        match surface {
            Surface::Segment(index) => self
                .solver
                .scenery
                .segments
                .0
                .get(index as usize)
                .is_some_and(|it| it.segment.one_way),
            _ => self.body(surface).is_some_and(|slot| slot.body.one_way),
        }
    }

    /// What the forces make of a velocity, and their pull.
    pub(super) fn drive(&self, velocity: Vec2) -> (Vec2, Vec2) {
        let (field, materials) = (&self.solver.field, self.solver.scenery.materials);
        let mut driven = self.own.body.with_material_slot(materials, field.forces, |material| {
            field.drive(self.position, velocity.clamp_axes(MAX_SPEED), material)
        });
        self.wade(&mut driven);
        (driven.velocity, driven.pull.clamp_axes(MAX_SPEED))
    }

    /// Adds what water does. Returns whether it is in any.
    fn wade(&self, driven: &mut Driven) -> bool {
        let Solver { scenery, field, .. } = self.solver;
        scenery
            .water
            .is_some_and(|water| (water.float.drive)(self.own, scenery, field, driven).is_some())
    }

    /// The pace that its steer asks for.
    pub(super) fn goal(&self) -> Scalar {
        let goal = self.walker.walk.speed * self.own.body.steer.x;
        let wades = self.wade(&mut Driven { velocity: Vec2::ZERO, pull: Vec2::ZERO });
        if wades { goal * Share::HALF } else { goal }
    }

    fn quicken(&mut self, most: Scalar) {
        self.walker.pace = approach(self.walker.pace, self.goal(), most);
    }

    /// Sets its pace on the ground. Returns the velocity that the ground lends it, and the pull with
    /// which it weighs on a dynamic body or a joint.
    fn pace_on(&mut self, Footing { surface, normal }: Footing, velocity: Vec2) -> (Vec2, Vec2) {
        let acceleration = self.walker.walk.acceleration;
        self.quicken(acceleration);
        // It skids as with a grip of 1.
        let grip = if self.weight > 0 { Scalar::in_range(self.weight) } else { acceleration };
        self.walker.slip = approach(self.walker.slip, Scalar::ZERO, grip);
        let theirs = self.velocity_of(Footing { surface, normal });
        let load = normal.of(self.up.times(self.weight));
        if !self.is_dynamic(surface) {
            // A joint must outweigh it to lift it.
            let is_taut = self.joints == Joints::Taut;
            return (theirs, if is_taut { normal.times(-load) } else { Vec2::ZERO });
        }
        (theirs + normal.times(normal.of(velocity - theirs)), normal.times(-load))
    }

    /// Sets its pace in the air, and applies the forces to the rest of its velocity. Returns their pull.
    fn pace_in_air(&mut self, velocity: &mut Vec2) -> Vec2 {
        let (drift, pull) = self.drive(*velocity - self.side.times(self.walker.pace.raw()));
        self.quicken(self.walker.walk.air_acceleration);
        *velocity = (drift + self.side.times(self.walker.pace.raw())).clamp_axes(MAX_SPEED);
        pull
    }

    /// Walks and flies through the tick. If it meets a body that may move, returns the rest of its way.
    fn travel(&mut self, velocity: &mut Vec2, carried: Vec2) -> Option<Vec2> {
        let (mut left, mut flying) = (Share::ONE, *velocity);
        // Onto the ground and off it again, or the other way round.
        for _ in 0..3 {
            if self.walker.ground().is_none() {
                let flown = self.fly(&mut flying, left);
                *velocity = flying + carried;
                match flown {
                    Flown::Done => return None,
                    Flown::Meeting(left) => return Some(flying.part(left)),
                    Flown::Landed(rest) => left = rest,
                }
                continue;
            }
            let walked = self.walk(left);
            flying = self.velocity_along(self.walker.normal);
            *velocity = flying + carried;
            match walked {
                Walked::Done => return None,
                Walked::Pushing(left) => return Some(flying.part(left)),
                Walked::Off(rest) => left = rest,
            }
            self.leave(self.walker.walk.grace);
        }
        None
    }

    /// Takes up what the solver did to it, and sets its velocity and its ground.
    fn arrive(&mut self, plan: &Plan) {
        let solved = self.own.body.velocity;
        let push = solved - plan.velocity;
        let push = if push.max_abs().raw() > ROUNDING { push } else { Vec2::ZERO };
        let is_planned = push == Vec2::ZERO && self.position == plan.end;
        let mut velocity = self.walker.velocity;
        if self.walker.ground().is_some() && self.is_hoisted(plan) {
            self.leave(self.walker.walk.grace);
            self.walker.air = Air::Swinging;
        }
        if let Some(ground) = self.walker.ground() {
            if is_planned && plan.is_sure {
                return;
            }
            self.ride(plan, ground, push);
            if let Some(ground) = self.ground_again(ground.surface) {
                self.position = ground.position;
                return self.stand(ground.footing());
            }
            velocity = plan.carried + self.velocity_along(ground.normal);
            self.leave(self.walker.walk.grace);
        } else if self.walker.air == Air::Swinging || self.is_held_up(push) {
            self.hang(plan, push);
            velocity = solved;
        } else if push != Vec2::ZERO {
            // The plan may have been slower than it is, so a push only sets a least speed.
            let way = unit_normal(push).0;
            let pushed = velocity + way.times(way.of(solved - velocity).max(0));
            if self.joints == Joints::Taut {
                self.tug(&mut velocity, pushed);
            } else {
                let is_ceiling = -self.rise(way) > self.lean(way).abs();
                self.walker.at_ceiling |= is_ceiling;
                self.walker.at_wall |= !is_ceiling && !self.is_gentle(way);
                self.redirect(&mut velocity, pushed);
            }
        }
        self.walker.velocity = velocity;
        if let Some(ground) = self.ground_below(self.position, TOUCH)
            && self.stays_on(ground.footing(), velocity)
        {
            self.land(&ground, velocity, Share::ONE);
            self.position = ground.position;
            self.stand(ground.footing());
        }
    }

    fn stand(&mut self, ground: Footing) {
        self.walker.stand_on(Some(ground));
        self.walker.velocity = self.velocity_of(ground) + self.velocity_along(ground.normal);
    }

    /// Takes up a `push` along the ground, and makes up for what its carrier did unforeseen.
    fn ride(&mut self, plan: &Plan, ground: Footing, push: Vec2) {
        let along = self.along(ground.normal);
        let carrier = self.body(plan.carrier);
        let travel = carrier
            .map_or(plan.carried, |it| it.travel_at(self.foot(it, ground.normal), plan.angle));
        // What comes from underfoot is a bump in its way, which its plan has allowed for.
        let is_underfoot = push == Vec2::ZERO || self.is_gentle(unit_normal(push).0);
        let (push, speed) = (along.of(push), (self.walker.pace + self.walker.slip).raw());
        let mut shift = along.of(travel - plan.carried);
        let is_opposed = push.signum() == -speed.signum() && push.abs() > ROUNDING;
        let is_taut = self.joints == Joints::Taut;
        if (is_opposed && (plan.pushes || is_taut))
            || (push.abs() > self.weight + ROUNDING && !is_underfoot)
        {
            let solved = along.of(self.own.body.velocity - plan.carried);
            let most = Scalar::from_raw(push.signum() * i32::MAX);
            self.take_up(between_zero_and(most, Scalar::from_raw(solved - speed)).raw());
            self.walker.at_wall |= is_opposed && (plan.pushes || !is_taut);
        } else {
            // It stands firm against less than its weight.
            shift -= push;
        }
        // The ground may have turned into its way.
        let mut normal = ground.normal;
        for _ in 0..if shift == 0 { 0 } else { 2 } {
            let lift = if normal.is_axis() { 0 } else { shift.abs() / 4096 + 2 };
            let path = self.along(normal).times(shift) + normal.times(lift);
            let hit = self.sweep(self.position, path);
            self.position = hit.map_or(self.position + path, |hit| hit.position);
            let Some(hit) = hit.filter(|hit| self.is_gentle(hit.normal)) else { break };
            (normal, shift) = (hit.normal, hit.touch.time.complement().of_round(shift));
        }
    }
}
