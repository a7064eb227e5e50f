//! Joints as constraints: what holds two points together, or at a distance.

mod hinge;
mod softness;

use self::hinge::Axle;
use self::softness::{CLOSING_SPEED, Softness};
use super::contact::{Pass, Row, coupling};
use super::mover::{
    FINE_BITS, LEVER_BITS, Mover, NO_JOINT, SHARE_BITS, Twist, bounded, mover, scaled, with_pair,
};
use super::{Rigid, Stores};
use crate::dynamics::body::joint::{JointKind, Tie};
use crate::dynamics::body::slot::Marks;
use crate::dynamics::event::Event;
use crate::geometry::manifold::unit_normal;
use crate::math::{Normal, Scalar, Vec2, round_off, wide};

/// Scratch room for one joint.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Coupling {
    /// The next joint of each of its bodies.
    next: [u16; 2],
    is_active: bool,
    is_broken: bool,
    /// Whether it holds its points together, and not at a distance.
    is_pin: bool,
    is_spring: bool,
    softness: Softness,
    pub(super) shares: [i32; 2],
    /// The raw mass that its impulses are to be multiplied by.
    pub(super) mass: i32,
    /// The load at which it breaks, as a sum of impulses.
    most: i64,
    /// The most impulse in a substep. One that breaks cannot stop what breaks it.
    limit: i32,
    /// From the second's centre to the first's, at the start.
    offset: Vec2,
    /// For impulses along x and along y. A distance has only the first, along its axis.
    pub(super) levers: [[i32; 2]; 2],
    pub(super) inverse: [i32; 3],
    axis: Normal,
    /// For a pin, the speed at which it is to close. Otherwise its points' distance. With 20 fraction bits.
    error: [i64; 2],
    /// This tick's impulses so far.
    sum: [i64; 2],
    axle: Axle,
}

impl Coupling {
    /// Unused, and all zero.
    pub(crate) const EMPTY: Self = Self {
        next: [0; 2],
        is_active: false,
        is_broken: false,
        is_pin: false,
        is_spring: false,
        softness: Softness::EMPTY,
        shares: [0; 2],
        mass: 0,
        most: 0,
        limit: 0,
        offset: Vec2::ZERO,
        levers: [[0; 2]; 2],
        inverse: [0; 3],
        axis: Normal::NONE,
        error: [0; 2],
        sum: [0; 2],
        axle: Axle::EMPTY,
    };

    fn start(&mut self, tie: &mut Tie, [a, b]: [&Mover; 2], offset: Vec2) {
        let (is_pin, spring) = match tie.kind {
            JointKind::Distance { length, spring } => {
                (length.is_some_and(|[_, most]| most == Scalar::ZERO), spring)
            }
            _ => (true, None),
        };
        let shares = a.shares(b);
        let (mass, share) =
            if shares[0] > shares[1] { (a.mass, shares[0]) } else { (b.mass, shares[1]) };
        let mass = (scaled(mass.raw().into(), share, SHARE_BITS) as i32).max(1);
        let most =
            |load: Scalar| wide::div_trunc(i64::from(load.raw()) << (16 + FINE_BITS), mass.into());
        let (softness, is_spring) =
            (spring.map_or(Softness::STIFF, Softness::of), spring.is_some());
        let most = tie.break_at.map_or(i64::MAX, most);
        *self = Self {
            next: self.next,
            is_active: true,
            is_pin,
            is_spring,
            softness,
            shares,
            mass,
            most,
            limit: bounded(most.saturating_add(most / 8 + 1)),
            offset,
            ..Self::EMPTY
        };
        self.axle = Axle::new(self, tie, [a, b]);
        tie.impulses = tie.impulses.map(|impulse| bounded(impulse.into()));
        self.follow(tie, [a, b]);
    }

    /// Sets its rows from where its bodies now are.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn follow(&mut self, tie: &Tie, [a, b]: [&Mover; 2]) {
        let [own, theirs] = [a.rotation.apply(tie.anchors[0]), b.rotation.apply(tie.anchors[1])];
        let apart = |part: fn(Vec2) -> Scalar, moved: i32| {
            let [offset, own, theirs] =
                [self.offset, own, theirs].map(|it| i64::from(part(it).raw()));
            ((offset + own - theirs) << FINE_BITS) + i64::from(moved)
        };
        self.error = [
            apart(|it| it.x, a.motion.moved.x - b.motion.moved.x),
            apart(|it| it.y, a.motion.moved.y - b.motion.moved.y),
        ];
        if !self.is_pin {
            let [x, y] =
                self.error.map(|part| round_off(part, FINE_BITS).clamp(-1 << 30, 1 << 30) as i32);
            let (axis, length) = unit_normal(Vec2::in_range(x, y));
            (self.axis, self.error[0]) = (
                if length == 0 { Normal { x: 0, y: 1 << 14 } } else { axis },
                i64::from(length) << FINE_BITS,
            );
            let across = -self.axis.tangent();
            self.levers[0] = [a.lever(across.of(own), 64), b.lever(across.of(theirs), 64)];
            self.inverse[0] = Row::new(self.shares, self.levers[0], 0).mass;
            return;
        }
        self.levers = [
            [a.lever(-own.y.raw(), 64), b.lever(-theirs.y.raw(), 64)],
            [a.lever(own.x.raw(), 64), b.lever(theirs.x.raw(), 64)],
        ];
        let ([x, y], shares) = (self.levers, self.shares);
        // With 16 fraction bits.
        let entry = |one, other| round_off(coupling(shares, one, other), LEVER_BITS - 16);
        let (xx, xy, yy) = (entry(x, x) + (1 << 16), entry(x, y), entry(y, y) + (1 << 16));
        let scale = wide::div_trunc(1 << 60, ((xx * yy - xy * xy) >> 16).max(1 << 16));
        let inverse =
            |part: i64| round_off(part.saturating_mul(scale).min(1 << 60), 60 - SHARE_BITS) as i32;
        self.inverse = [inverse(yy), inverse(-xy), inverse(xx)];
        let bias = |error: i64| match self.is_spring {
            true => self.softness.bias(error),
            false => Softness::STIFF.bias(error.clamp(-CLOSING_SPEED, CLOSING_SPEED)),
        };
        self.error = [bias(self.error[0]), bias(self.error[1])];
        if self.axle.acts {
            self.follow_axle(tie, [a, b]);
        }
    }

    /// The impulse that changes the velocity of its points by this.
    #[inline(always)]
    pub(super) fn impulse_for(&self, change: [i64; 2]) -> [i64; 2] {
        let ([x, y], [xx, xy, yy]) =
            (change.map(|part| part.clamp(-1 << 31, 1 << 31)), self.inverse.map(i64::from));
        [round_off(xx * x + xy * y, SHARE_BITS), round_off(xy * x + yy * y, SHARE_BITS)]
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(super) fn apply(&self, [a, b]: &mut [Twist; 2], impulse: [i64; 2]) {
        let moment = |at: fn([i32; 2]) -> i32| {
            let moment = round_off(
                impulse[0] * i64::from(at(self.levers[0]))
                    + impulse[1] * i64::from(at(self.levers[1])),
                LEVER_BITS,
            );
            round_off(moment.clamp(-1 << 32, 1 << 32) * i64::from(at(self.shares)), SHARE_BITS)
        };
        let [x, y] = if self.is_pin {
            impulse
        } else {
            [self.axis.x, self.axis.y].map(|part| scaled(impulse[0], part.into(), 14))
        };
        let own = [x, y].map(|part| scaled(part, self.shares[0], SHARE_BITS));
        a.add([own[0], own[1], moment(|it| it[0])]);
        b.add([own[0] - x, own[1] - y, -moment(|it| it[1])]);
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn solve(&mut self, tie: &mut Tie, twists: &mut [Twist; 2], pass: Pass) {
        let ([a, b], [x, y, ..]) = (*twists, tie.impulses.map(i64::from));
        // A spring is never relaxed.
        let softness = self.softness.during(pass);
        let new = if self.is_pin {
            let speed = |linear: i32, levers: [i32; 2], bias: i64| {
                i64::from(linear)
                    + a.turning(b, levers)
                    + if pass == Pass::Push && !self.is_spring { bias } else { 0 }
            };
            let lack = self.impulse_for([
                speed(a.x.wrapping_sub(b.x), self.levers[0], self.error[0]),
                speed(a.y.wrapping_sub(b.y), self.levers[1], self.error[1]),
            ]);
            if self.axle.acts {
                return self.solve_with_axle(tie, twists, lack, pass);
            }
            let pull = if self.is_spring { self.impulse_for(self.error) } else { [0; 2] };
            [softness.keep(x - lack[0]) - pull[0], softness.keep(y - lack[1]) - pull[1]]
        } else {
            let JointKind::Distance { length: Some(range), .. } = tie.kind else { return };
            let [least, most] = range.map(|it| i64::from(it.raw()) << FINE_BITS);
            // A rope has no least length to keep.
            let above = if least == 0 { 1 << 34 } else { self.error[0] - least };
            let speed = a.against(b, self.axis) + a.turning(b, self.levers[0]);
            let stop = |bias: i64| {
                x - scaled((speed + bias).clamp(-1 << 32, 1 << 32), self.inverse[0], SHARE_BITS)
            };
            [softness.confine([above, most - self.error[0]], self.is_spring, stop), 0]
        };
        self.replace(tie, twists, new);
    }

    /// Gives its points other impulses.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(super) fn replace(&self, tie: &mut Tie, twists: &mut [Twist; 2], new: [i64; 2]) {
        let most = i64::from(self.limit);
        let ([x, y, ..], new) =
            (tie.impulses.map(i64::from), new.map(|part| part.min(most).max(-most)));
        self.apply(twists, [new[0] - x, new[1] - y]);
        (tie.impulses[0], tie.impulses[1]) = (new[0] as i32, new[1] as i32);
    }

    /// The size of this tick's impulses so far.
    fn load(&self) -> i64 {
        let [x, y] = self.sum.map(|part| part.unsigned_abs() >> 2);
        i64::from(wide::root(x * x + y * y)) << 2
    }
}

impl Rigid<'_, '_, '_, '_> {
    /// Gives each body the list of its joints.
    #[inline(never)]
    pub(super) fn list_joints(&mut self) {
        let Stores { joints, couplings, movers, .. } = self.stores;
        for (at, (slot, coupling)) in joints.iter().zip(couplings.iter_mut()).enumerate().rev() {
            (coupling.is_active, coupling.is_broken) = (false, false);
            let ends = slot.tie.bodies.into_iter().zip(slot.tie.anchors).zip(&mut coupling.next);
            for ((body, anchor), next) in ends.filter(|_| slot.live) {
                if let Some(mover) = movers.get_mut(usize::from(body)) {
                    *next = core::mem::replace(&mut mover.joints, at as u16);
                    let arm = anchor.x.abs().raw().saturating_add(anchor.y.abs().raw());
                    mover.arm = mover.arm.max(arm);
                    mover.strain = mover
                        .strain
                        .saturating_add(wide::mul(arm as u32, slot.tie.load.abs().raw() as u32));
                }
            }
        }
    }

    /// The joint at `next` in a body's list, which moves on, and the other body of it.
    fn next_joint(&self, index: usize, next: &mut u16) -> Option<(&Tie, u16)> {
        let at = Some(*next).filter(|&at| at != NO_JOINT).map(usize::from)?;
        let (tie, [first, second]) =
            (&self.stores.joints.get(at)?.tie, self.stores.couplings.get(at)?.next);
        let other;
        (*next, other) = if usize::from(tie.bodies[0]) == index {
            (first, tie.bodies[1])
        } else {
            (second, tie.bodies[0])
        };
        Some((tie, other))
    }

    pub(super) fn next_partner(&self, index: usize, next: &mut u16) -> Option<u16> {
        self.next_joint(index, next).map(|it| it.1)
    }

    /// Whether a joint keeps two bodies from meeting. Both lists are walked in step, so the shorter
    /// sets the cost.
    pub(super) fn are_spared(&self, a: usize, b: usize) -> bool {
        let mut next = [a, b].map(|index| mover(self.stores.movers, index as u16).joints);
        while let (Some(first), Some(second)) =
            (self.next_joint(a, &mut next[0]), self.next_joint(b, &mut next[1]))
        {
            if [(first, b), (second, a)]
                .iter()
                .any(|((tie, other), wanted)| usize::from(*other) == *wanted && !tie.collides)
            {
                return true;
            }
        }
        false
    }

    /// Readies the joints of the claimed bodies.
    #[inline(never)]
    pub(super) fn couple(&mut self) {
        for at in 0..self.stores.joints.len() {
            self.couple_one(at);
        }
    }

    fn couple_one(&mut self, at: usize) -> Option<()> {
        let bodies = self.stores.joints.get(at).filter(|slot| slot.live)?.tie.bodies;
        let yields = |index: &u16| {
            let mover = mover(self.stores.movers, *index);
            mover.is_claimed && mover.mass > Scalar::ZERO
        };
        bodies.iter().find(|index| yields(index))?;
        bodies.iter().for_each(|&index| _ = self.ready(index.into()));
        let [own, other] = bodies.map(|index| {
            self.solver.slots.get(usize::from(index)).map_or(Vec2::ZERO, |it| it.body.position)
        });
        let (tie, coupling) =
            (&mut self.stores.joints.get_mut(at)?.tie, self.stores.couplings.get_mut(at)?);
        let [a, b] = bodies.map(|index| mover(self.stores.movers, index));
        let (from, to) =
            (own + a.rotation.apply(tie.anchors[0]), other + b.rotation.apply(tie.anchors[1]));
        coupling.start(tie, [a, b], own - other - (self.solver.scenery.nearest(to, from) - to));
        let is_slack = matches!(tie.kind, JointKind::Distance { length: Some([least, most]), .. } if least < most)
            && tie.load == Scalar::ZERO
            && tie.impulses == [0; 4];
        super::island::join(self.stores.movers, bodies, !is_slack);
        if matches!(tie.kind, JointKind::Hinge { motor: Some(it), .. } if it.spin != Scalar::ZERO && it.torque > Scalar::ZERO)
        {
            for index in bodies {
                self.stores
                    .movers
                    .get_mut(usize::from(index))
                    .into_iter()
                    .for_each(|it| it.marks.set(Marks::RESTLESS, true));
            }
        }
        Some(())
    }

    #[inline(never)]
    pub(super) fn warm_start_joints(&mut self) {
        let Stores { joints, couplings, movers, .. } = self.stores;
        for (slot, coupling) in joints.iter().zip(couplings.iter()).filter(|it| it.1.is_active) {
            let [x, y, motor, limit] = slot.tie.impulses.map(i64::from);
            with_pair(movers, slot.tie.bodies, |twists, _| {
                coupling.apply(twists, [x, y]);
                if coupling.axle.acts {
                    coupling.axle.apply(twists, motor + limit);
                }
            });
        }
    }

    #[inline(always)]
    pub(super) fn solve_joints(&mut self, pass: Pass) {
        match pass {
            // Twice, to stiffen chains. Over-relaxing would cost less, and now and then tears a ragdoll apart.
            Pass::Push => [true, false].into_iter().for_each(|springs| self.push_joints(springs)),
            _ => self.relax_joints(),
        }
    }

    #[inline(never)]
    fn push_joints(&mut self, springs: bool) {
        let Stores { joints, couplings, movers, .. } = self.stores;
        for (slot, coupling) in joints
            .iter_mut()
            .zip(couplings.iter_mut())
            .filter(|it| it.1.is_active && (springs || !it.1.is_spring))
        {
            with_pair(movers, slot.tie.bodies, |twists, _| {
                coupling.solve(&mut slot.tie, twists, Pass::Push)
            });
        }
    }

    #[inline(never)]
    fn relax_joints(&mut self) {
        let Stores { joints, couplings, movers, .. } = self.stores;
        for (slot, coupling) in
            joints.iter_mut().zip(couplings.iter_mut()).filter(|it| it.1.is_active)
        {
            let tie = &mut slot.tie;
            coupling.follow(tie, tie.bodies.map(|index| mover(movers, index)));
            if !coupling.is_spring {
                with_pair(movers, tie.bodies, |twists, _| coupling.solve(tie, twists, Pass::Relax));
            }
            coupling.sum = [
                coupling.sum[0] + i64::from(tie.impulses[0]),
                coupling.sum[1] + i64::from(tie.impulses[1]),
            ];
            if tie.break_at.is_some() && coupling.load() > coupling.most {
                (coupling.is_active, coupling.is_broken) = (false, true);
            }
        }
    }

    /// Notes each joint's load and angle, and removes those that broke.
    #[inline(never)]
    pub(super) fn report_joints(&mut self) {
        let Stores { joints, couplings, movers, .. } = self.stores;
        for (at, (slot, coupling)) in joints.iter_mut().zip(couplings.iter()).enumerate() {
            if coupling.is_broken {
                self.solver.events.push(Event::Broke(slot.id(at)));
                for index in slot.tie.bodies {
                    movers
                        .get_mut(usize::from(index))
                        .into_iter()
                        .for_each(|it| it.marks.set(Marks::RESTLESS, true));
                }
                slot.vacate();
            } else if coupling.is_active {
                slot.tie.load = Scalar::from_wide(round_off(
                    (coupling.load() >> 2) * i64::from(coupling.mass),
                    14 + FINE_BITS,
                ));
                let angle =
                    slot.tie.angle_between(slot.tie.bodies.map(|index| mover(movers, index)));
                slot.tie.angle = Scalar::from_raw(round_off(angle, 16) as i32);
            }
        }
    }
}
