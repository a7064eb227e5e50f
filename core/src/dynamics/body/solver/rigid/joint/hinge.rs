//! What acts on the angle between two joined bodies: a weld, a hinge's limits and its motor.
//!
//! Each torque comes with the impulse that keeps the joint's points together. So it is exact in one
//! pass, even for a small body on a long arm.

use super::super::mover::{
    FASTEST, LEVER_BITS, MAX_IMPULSE, Mover, SHARE_BITS, SUBSTEP_BITS, Twist, bounded, scaled,
};
use super::Coupling;
use super::softness::{Pass, Softness};
use crate::dynamics::body::joint::{JointKind, Tie};
use crate::dynamics::body::rotor::Rotor;
use crate::math::{Scalar, round_off, wide};

/// An angle is measured along the arc of the smaller radius of gyration, and a torque by the change that
/// it would make to that speed if the bodies were free.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axle {
    pub(super) acts: bool,
    /// From each spin to that speed.
    levers: [i32; 2],
    /// What a unit torque adds to each spin, and to the joint's impulse.
    yields: [i32; 2],
    counter: [i32; 2],
    /// The torque that makes a unit change of speed while the points are held, with 16 fraction bits.
    mass: i32,
    /// From 2^-32 of a turn to that arc, with 30 fraction bits.
    per_turn: i64,
    /// How far it is above its least angle, and below its most.
    room: [i64; 2],
    /// The motor's.
    speed: i32,
    torque: i32,
}

impl Tie {
    /// Its angle now, in 2^-32 of a turn. Whole turns are counted on from its last.
    #[inline]
    pub(super) fn angle_between(&self, [a, b]: [&Mover; 2]) -> i64 {
        let last = i64::from(self.angle.raw()) << 16;
        let now =
            a.angle_now().wrapping_sub(b.angle_now()).wrapping_sub(Rotor::fine(self.reference, 0));
        last + i64::from(now.wrapping_sub(last as i32))
    }
}

impl Axle {
    pub(super) const EMPTY: Self = Self {
        acts: false,
        levers: [0; 2],
        yields: [0; 2],
        counter: [0; 2],
        mass: 0,
        per_turn: 0,
        room: [0; 2],
        speed: 0,
        torque: 0,
    };

    pub(super) fn new(coupling: &Coupling, tie: &Tie, movers: [&Mover; 2]) -> Self {
        let motor = match tie.kind {
            JointKind::Hinge { limits: None, motor: None } | JointKind::Distance { .. } => {
                return Self::EMPTY;
            }
            JointKind::Hinge { motor, .. } => motor,
            JointKind::Weld => None,
        };
        let Some(smaller) =
            movers.into_iter().filter(|it| it.gyration > 0).min_by_key(|it| it.gyration)
        else {
            return Self::EMPTY;
        };
        let (levers, shares) = (movers.map(|it| it.lever(smaller.gyration, 1)), coupling.shares());
        let parts =
            [0, 1].map(|at| if at == 0 { (shares[0], levers[0]) } else { (shares[1], levers[1]) });
        let parts = parts.map(|(share, lever)| (scaled(share.into(), lever, LEVER_BITS), lever));
        let inverse: i64 = parts.iter().map(|&(part, lever)| scaled(part, lever, LEVER_BITS)).sum();
        if inverse == 0 {
            return Self::EMPTY;
        }
        let yields =
            parts.map(|(part, _)| wide::div_trunc(part << LEVER_BITS, inverse).min(1 << 30) as i32);
        let mut axle =
            Self { acts: true, levers, yields, per_turn: smaller.per_turn, ..Self::EMPTY };
        if let Some(motor) = motor {
            let spin = i64::from(motor.spin.clamp_size(Scalar::from_raw(0x7f00)).raw()) << 16;
            axle.speed = axle.arc(spin).clamp((-FASTEST).into(), FASTEST.into()) as i32;
            // With 24 fraction bits.
            let force = wide::div_trunc(i64::from(motor.torque.raw()) << 24, coupling.mass.into())
                .min(1 << 46);
            let gain = wide::div_trunc(force << 16, smaller.gyration.into());
            axle.torque = bounded(gain.saturating_mul(inverse) >> (SHARE_BITS + 4 + SUBSTEP_BITS));
        }
        axle
    }

    /// The motor's speed. It stops at a limit, or a strong one would push far through it.
    fn target(&self, tie: &Tie, pass: Pass) -> i64 {
        let most = |room: i64| match room {
            _ if matches!(tie.kind, JointKind::Hinge { limits: None, .. }) => FASTEST.into(),
            ..0 => Softness::STIFF.during(pass).bias(room),
            _ => room << SUBSTEP_BITS,
        };
        i64::from(self.speed).min(most(self.room[1])).max(-most(self.room[0]))
    }

    /// Of an angle in 2^-32 of a turn.
    fn arc(&self, angle: i64) -> i64 {
        round_off(angle.saturating_mul(self.per_turn).clamp(-1 << 62, 1 << 62), 30)
    }

    #[inline]
    pub(super) fn apply(&self, [a, b]: &mut [Twist; 2], torque: i64) {
        a.add([0, 0, scaled(torque, self.yields[0], LEVER_BITS) as i32]);
        b.add([0, 0, (-scaled(torque, self.yields[1], LEVER_BITS)) as i32]);
    }
}

impl Coupling {
    #[inline(never)]
    pub(super) fn follow_axle(&mut self, tie: &Tie, movers: [&Mover; 2]) {
        let [own, theirs] = self.axle.yields.map(i64::from);
        // What a unit torque does to the points.
        let slip = self.pin.levers.map(|[a, b]| {
            wide::saturate(round_off(own * i64::from(a) + theirs * i64::from(b), LEVER_BITS))
        });
        let counter = self.pin.impulse_for(slip).map(|part| bounded((-part).into()));
        let turned = |at: fn([i32; 2]) -> i32| {
            let moment: i64 = counter
                .iter()
                .zip(self.pin.levers)
                .map(|(&part, levers)| i64::from(part) * i64::from(at(levers)))
                .sum();
            let weight = scaled(at(self.shares()).into(), at(self.axle.levers), LEVER_BITS);
            round_off(round_off(moment, LEVER_BITS).clamp(-1 << 32, 1 << 32) * weight, SHARE_BITS)
        };
        // Rounding must not make it seem stiffer than it is.
        let left = ((1 << LEVER_BITS) + turned(|it| it[0]) + turned(|it| it[1])).max(0) + (1 << 7);
        (self.axle.counter, self.axle.mass) =
            (counter, wide::div_trunc(1 << (16 + LEVER_BITS), left) as i32);
        let limits = if let JointKind::Hinge { limits: Some(limits), .. } = tie.kind {
            limits
        } else {
            [Scalar::ZERO; 2]
        };
        let (angle, [least, most]) =
            (tie.angle_between(movers), limits.map(|it| i64::from(it.raw()) << 16));
        self.axle.room = [self.axle.arc(angle - least), self.axle.arc(most - angle)];
    }

    #[inline(never)]
    pub(super) fn solve_with_axle(
        &self,
        tie: &mut Tie,
        twists: &mut [Twist; 2],
        wanted: [i32; 2],
        pass: Pass,
    ) {
        // The torques count on the points being held exactly, so all that is soft comes last.
        self.replace(tie, twists, wanted.map(i64::from));
        self.solve_axle(tie, twists, pass);
        if pass == Pass::Push {
            let [x, y, _, limit] = tie.impulses.map(i64::from);
            self.replace(tie, twists, [x, y].map(|part| Softness::STIFF.keep(part)));
            if self.axle.room[0].min(self.axle.room[1]) <= 0 {
                tie.impulses[3] = Softness::STIFF.keep(limit) as i32;
                self.axle.apply(twists, i64::from(tie.impulses[3]) - limit);
            }
            if self.axle.torque > 0 {
                // What gave way must not turn it. A motor has no angle to return to, so a brake would creep.
                let (Axle { levers, torque, .. }, old) = (self.axle, i64::from(tie.impulses[2]));
                let slip = twists[0].turning(twists[1], levers) - self.axle.target(tie, pass);
                let new = (old - slip).min(torque.into()).max((-torque).into());
                tie.impulses[2] = new as i32;
                self.axle.apply(twists, new - old);
            }
        }
    }

    fn solve_axle(&self, tie: &mut Tie, twists: &mut [Twist; 2], pass: Pass) {
        let Axle { levers, mass, torque, room, .. } = self.axle;
        let stop = |twists: &[Twist; 2], old: i32, bias: i64| {
            i64::from(old)
                - scaled(
                    (twists[0].turning(twists[1], levers) + bias).clamp(-1 << 32, 1 << 32),
                    mass,
                    16,
                )
        };
        let [_, _, motor, limit] = tie.impulses;
        if torque | motor != 0 {
            let new = stop(twists, motor, -self.axle.target(tie, pass))
                .max((-torque).into())
                .min(torque.into());
            tie.impulses[2] = new as i32;
            self.turn(tie, twists, new - i64::from(motor));
        }
        if !matches!(tie.kind, JointKind::Hinge { limits: None, .. }) {
            let new = Softness::STIFF
                .during(pass)
                .tight()
                .confine(room, false, |bias| stop(twists, limit, bias));
            tie.impulses[3] = bounded(new);
            self.turn(tie, twists, i64::from(tie.impulses[3]) - i64::from(limit));
        }
    }

    fn turn(&self, tie: &mut Tie, twists: &mut [Twist; 2], torque: i64) {
        let mut change = [0; 2];
        for ((change, kept), counter) in
            change.iter_mut().zip(&mut tie.impulses).zip(self.axle.counter)
        {
            let new = (i64::from(*kept) + scaled(torque, counter, LEVER_BITS))
                .clamp(-MAX_IMPULSE, MAX_IMPULSE);
            (*change, *kept) = (new as i32 - *kept, new as i32);
        }
        self.axle.apply(twists, torque);
        self.apply(twists, change);
    }
}
