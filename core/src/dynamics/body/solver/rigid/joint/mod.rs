//! Joints as constraints: what holds two points together, or at a distance.

mod hinge;
mod pin;
mod softness;

use self::hinge::Axle;
pub(super) use self::pin::{Pin, Pose};
pub(super) use self::softness::Pass;
use self::softness::Softness;
use super::mover::{
    FINE_BITS, Motion, Mover, NO_JOINT, SHARE_BITS, Twist, bounded, mover, push, scaled, with_pair,
};
use super::rows::Row;
use super::{Rigid, Stores};
use crate::dynamics::body::joint::{JointKind, Tie};
use crate::dynamics::body::slot::Marks;
#[cfg(feature = "std")]
use crate::dynamics::body::solver::seating::Seat;
use crate::dynamics::event::Event;
use crate::geometry::manifold::unit_normal;
use crate::math::{Normal, Scalar, Vec2, round_off, wide};

/// Scratch room for one joint.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Coupling {
    /// The next joint of each of its bodies.
    next: [u16; 2],
    /// The next in the substeps' order.
    pub(super) after: u32,
    #[cfg(feature = "std")]
    pub(super) seat: Seat,
    pub(super) is_active: bool,
    is_broken: bool,
    /// Whether it holds its points together, and not at a distance.
    is_pin: bool,
    is_spring: bool,
    softness: Softness,
    /// The raw mass that its impulses are to be multiplied by.
    pub(super) mass: i32,
    /// The load at which it breaks, as a sum of impulses.
    most: i64,
    /// The most impulse in a substep. One that breaks cannot stop what breaks it.
    limit: i32,
    pub(super) pin: Pin,
    /// Of a joint at a distance: its line, the row along that, and how far apart its points are, with 20 fraction bits.
    axis: Normal,
    row: Row,
    length: i64,
    /// This tick's impulses so far.
    pub(super) sum: [i64; 2],
    axle: Axle,
}

impl Coupling {
    /// Unused, and all zero.
    pub(crate) const EMPTY: Self = Self {
        next: [0; 2],
        after: 0,
        #[cfg(feature = "std")]
        seat: Seat::EMPTY,
        is_active: false,
        is_broken: false,
        is_pin: false,
        is_spring: false,
        softness: Softness::EMPTY,
        mass: 0,
        most: 0,
        limit: 0,
        pin: Pin::filled(0),
        axis: Normal::NONE,
        row: Row::EMPTY,
        length: 0,
        sum: [0; 2],
        axle: Axle::EMPTY,
    };

    fn shares(&self) -> [i32; 2] {
        [self.pin.share, (1 << SHARE_BITS) - self.pin.share]
    }

    /// At the start of the substeps.
    #[cfg(feature = "std")]
    pub(super) fn was_active(&self) -> bool {
        self.is_active || self.is_broken
    }

    /// Whether it only holds two points together, stiffly, and cannot break.
    pub(super) fn is_plain(&self) -> bool {
        self.is_pin && !self.is_spring && !self.axle.acts && self.most == i64::MAX
    }

    fn start(&mut self, tie: &mut Tie, [a, b]: [&Mover; 2], offset: Vec2) {
        let (is_pin, spring) = match tie.kind {
            JointKind::Distance { length, spring } => {
                (length.is_some_and(|[_, most]| most == Scalar::ZERO), spring)
            }
            _ => (true, None),
        };
        self.pin.share = a.share(b);
        let (shares, raw) = (self.shares(), |it: Vec2| [it.x.raw(), it.y.raw()]);
        let anchors = tie.anchors.map(raw);
        let arms = [anchors[0].map(|it| a.lever(it, 64)), anchors[1].map(|it| b.lever(it, 64))];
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
            mass,
            most,
            limit: bounded(most.saturating_add(most / 8 + 1)),
            pin: Pin { offset: raw(offset), anchors, arms, ..self.pin },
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
        if !self.is_pin {
            return self.follow_line(tie, [a, b]);
        }
        let pose = |Motion { moved, rotation, .. }: &Motion| Pose {
            moved: [moved.x, moved.y],
            rotation: [rotation.cos, rotation.sin],
        };
        self.pin.follow(&[pose(&a.motion), pose(&b.motion)]);
        if self.axle.acts {
            self.follow_axle(tie, [a, b]);
        }
    }

    fn follow_line(&mut self, tie: &Tie, [a, b]: [&Mover; 2]) {
        let [own, theirs] =
            [a.motion.rotation.apply(tie.anchors[0]), b.motion.rotation.apply(tie.anchors[1])];
        let apart = |offset: i32, [own, theirs]: [Scalar; 2], moved: i32| {
            let apart = i64::from(offset) + i64::from(own.raw()) - i64::from(theirs.raw());
            round_off((apart << FINE_BITS) + i64::from(moved), FINE_BITS).clamp(-1 << 30, 1 << 30)
                as i32
        };
        let (offset, moved) = (self.pin.offset, a.motion.moved.relative(b.motion.moved));
        let (axis, length) = unit_normal(Vec2::in_range(
            apart(offset[0], [own.x, theirs.x], moved[0]),
            apart(offset[1], [own.y, theirs.y], moved[1]),
        ));
        self.axis = if length == 0 { Normal { x: 0, y: 1 << 14 } } else { axis };
        self.length = i64::from(length) << FINE_BITS;
        let across = -self.axis.tangent();
        let levers = [a.lever(across.of(own), 64), b.lever(across.of(theirs), 64)];
        self.row = Row::new(self.pin.share, levers).with_mass();
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn apply(&self, twists: &mut [Twist; 2], impulse: [i32; 2]) {
        if self.is_pin {
            return self.pin.apply(twists, impulse);
        }
        let Vec2 { x, y } = self.axis.times(impulse[0]);
        push(twists, self.pin.share, [x.raw(), y.raw()], self.row.turns(impulse[0]));
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn solve(&mut self, tie: &mut Tie, twists: &mut [Twist; 2], pass: Pass) {
        let ([a, b], [x, y, ..]) = (*twists, tie.impulses);
        // A spring is never relaxed.
        let softness = self.softness.during(pass);
        let new = if self.axle.acts {
            let bias = if pass == Pass::Push { self.pin.closing() } else { [0; 2] };
            return self.solve_with_axle(tie, twists, self.pin.wanted(twists, [x, y], bias), pass);
        } else if self.is_pin && !self.is_spring {
            let mut impulses = [x, y];
            self.pin.hold(twists, &mut impulses, (pass, self.limit));
            return [tie.impulses[0], tie.impulses[1]] = impulses;
        } else if self.is_pin {
            let [x, y] = self.pin.wanted(twists, [x, y], [0; 2]).map(|it| softness.keep(it.into()));
            let bias = self.pin.error.map(|it| wide::saturate(self.softness.bias(it.into())));
            let pull = self.pin.impulse_for(bias).map(i64::from);
            [x - pull[0], y - pull[1]]
        } else {
            let JointKind::Distance { length: Some(range), .. } = tie.kind else { return };
            let [least, most] = range.map(|it| i64::from(it.raw()) << FINE_BITS);
            // A rope has no least length to keep.
            let above = if least == 0 { 1 << 34 } else { self.length - least };
            let speed = a.against(b, self.axis) + a.turning(b, self.row.levers);
            let stop = |bias: i64| {
                let slack = (speed + bias).clamp(-1 << 32, 1 << 32);
                i64::from(x) - scaled(slack, self.row.mass, SHARE_BITS)
            };
            [softness.confine([above, most - self.length], self.is_spring, stop), 0]
        };
        self.replace(tie, twists, new);
    }

    /// Gives its points other impulses.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    fn replace(&self, tie: &mut Tie, twists: &mut [Twist; 2], new: [i64; 2]) {
        let most = i64::from(self.limit);
        let ([x, y, ..], new) = (tie.impulses, new.map(|part| part.min(most).max(-most) as i32));
        self.apply(twists, [new[0] - x, new[1] - y]);
        [tie.impulses[0], tie.impulses[1]] = new;
    }

    #[inline(always)]
    pub(super) fn warm_start(&self, tie: &Tie, movers: &mut [Mover]) {
        let [x, y, motor, limit] = tie.impulses;
        with_pair(movers, tie.bodies, |twists, _| {
            self.apply(twists, [x, y]);
            if self.axle.acts {
                self.axle.apply(twists, i64::from(motor) + i64::from(limit));
            }
        });
    }

    /// A spring acts only the `first` time in a substep.
    #[inline(always)]
    pub(super) fn pull(&mut self, tie: &mut Tie, movers: &mut [Mover], first: bool) {
        if first || !self.is_spring {
            with_pair(movers, tie.bodies, |twists, _| self.solve(tie, twists, Pass::Push));
        }
    }

    /// Ends a substep.
    #[inline(always)]
    pub(super) fn relax(&mut self, tie: &mut Tie, movers: &mut [Mover]) {
        self.follow(tie, tie.bodies.map(|index| mover(movers, index)));
        if !self.is_spring {
            with_pair(movers, tie.bodies, |twists, _| self.solve(tie, twists, Pass::Relax));
        }
        let [x, y, ..] = tie.impulses.map(i64::from);
        self.sum = [self.sum[0] + x, self.sum[1] + y];
        if tie.break_at.is_some() && self.load() > self.most {
            (self.is_active, self.is_broken) = (false, true);
        }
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
        let (from, to) = (
            own + a.motion.rotation.apply(tie.anchors[0]),
            other + b.motion.rotation.apply(tie.anchors[1]),
        );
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
