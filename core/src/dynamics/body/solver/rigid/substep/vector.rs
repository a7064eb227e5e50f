//! Manifolds and plain joints, a batch at a time.

#![allow(clippy::indexing_slicing, reason = "arrays are indexed within their constant lengths")]

use core::iter::successors;

use fearless_simd::i32x4;
use fearless_simd::prelude::*;

use super::super::joint::{Pass, Pin, Pose};
use super::super::mover::{MAX_IMPULSE, Motion, Mover, Twist, mover};
use super::super::rows::Rows;
use super::order::END;
use super::{Heads, Islands, PUSH, RELAX, WARM_START};
use crate::dynamics::body::solver::batch::{Batch, Batches, Row, vectorized};
use crate::math::lanes::{LANES, Lanes};
use crate::math::word::vector::Instructions;
use crate::math::{Rotation, Scalar};

/// Gives `$each` the row and the name of each field, with those that change first.
macro_rules! contact_fields {
    ($each:ident $args:tt) => {
        $each!($args 0 points[0].impulse, 1 points[1].impulse, 2 tangent.impulse, 3 rolling.impulse,
            4 open[0], 5 open[1], 6 borne[0], 7 borne[1], 8 normal[0], 9 normal[1], 10 share,
            11 gaps[0], 12 gaps[1], 13 points[0].levers[0], 14 points[0].levers[1],
            15 points[0].yields[0], 16 points[0].yields[1], 17 points[0].mass,
            18 points[1].levers[0], 19 points[1].levers[1], 20 points[1].yields[0],
            21 points[1].yields[1], 22 points[1].mass, 23 tangent.levers[0], 24 tangent.levers[1],
            25 tangent.yields[0], 26 tangent.yields[1], 27 tangent.mass, 28 rolling.levers[0],
            29 rolling.levers[1], 30 rolling.yields[0], 31 rolling.yields[1], 32 rolling.mass,
            33 inverse[0], 34 inverse[1], 35 inverse[2], 36 joining, 37 friction, 38 resistance,
            39 most, 40 leak, 41 skin, 42 is_jointed)
    };
}

macro_rules! pin_fields {
    ($each:ident $args:tt) => {
        $each!($args 0 levers[0][0], 1 levers[0][1], 2 levers[1][0], 3 levers[1][1], 4 yields[0][0],
            5 yields[0][1], 6 yields[1][0], 7 yields[1][1], 8 inverse[0], 9 inverse[1],
            10 inverse[2], 11 error[0], 12 error[1], 13 share, 14 offset[0], 15 offset[1],
            16 anchors[0][0], 17 anchors[0][1], 18 anchors[1][0], 19 anchors[1][1], 20 arms[0][0],
            21 arms[0][1], 22 arms[1][0], 23 arms[1][1])
    };
}

/// For the fields below `$count`, runs `$work` with `$at` and `$field` of `$it`.
macro_rules! each {
    (($it:expr, $count:expr, |$at:ident, $field:ident| $work:expr) $($row:literal $($name:ident $([$index:literal])*).+),*) => {
        $(if $row < $count {
            let ($at, $field) = ($row, &mut $it.$($name $([$index])*).+);
            $work;
        })*
    };
}

const CONTACT_ROWS: usize = 43;

/// A push changes so many of those, and relaxing so many.
const IMPULSES: usize = 4;
const CHANGING: usize = 8;

/// A pin has so many fields, of which so many follow its bodies.
const PIN: usize = 24;
const FOLLOWING: usize = 13;

/// Then come its two impulses, and their sums. Those need 34 bits, so the last two are summed apart.
const SUMS: usize = PIN + 2;
const JOINT_ROWS: usize = SUMS + 4;

/// Four rows from the first or the `SECOND` half of each lane's [`Motion`].
#[inline(always)]
fn gather<S: Instructions, const SECOND: bool>(
    simd: S,
    movers: &[Mover],
    bodies: &Row,
) -> [Lanes<S>; 4] {
    #[inline(always)]
    fn half<S: Simd, const SECOND: bool>(simd: S, movers: &[Mover], body: i32) -> i32x4<S> {
        let Motion { velocity, moved, rotation } = &mover(movers, body as u16).motion;
        let words = match SECOND {
            false => [velocity.x, velocity.y, velocity.rim, moved.x],
            true => [moved.y, moved.rim, rotation.cos, rotation.sin],
        };
        words.simd_into(simd)
    }
    macro_rules! four {
        ($first:literal) => {
            four!(@$first).combine(four!(@$first + 4)).combine(four!(@$first + 8).combine(four!(@$first + 12)))
        };
        (@$lane:expr) => {
            half::<S, SECOND>(simd, movers, bodies[$lane])
        };
    }
    simd.transpose([four!(0), four!(1), four!(2), four!(3)])
}

/// The bodies on one side of a batch.
struct Side<S: Simd> {
    velocity: Twist<Lanes<S>>,
    moved: Twist<Lanes<S>>,
    rotation: [Lanes<S>; 2],
}

impl<S: Instructions> Side<S> {
    /// Only relaxing gets more than the velocities.
    #[inline(always)]
    fn gather<const STAGE: u8>(simd: S, movers: &[Mover], bodies: &Row) -> Self {
        let [x, y, rim, moved] = gather::<S, false>(simd, movers, bodies);
        let rest =
            if STAGE == RELAX { gather::<S, true>(simd, movers, bodies) } else { [moved; 4] };
        let moved = Twist { x: moved, y: rest[0], rim: rest[1] };
        Self { velocity: Twist { x, y, rim }, moved, rotation: [rest[2], rest[3]] }
    }

    #[inline(always)]
    fn pose(&self) -> Pose<Lanes<S>> {
        Pose { moved: [self.moved.x, self.moved.y], rotation: self.rotation }
    }

    #[inline(always)]
    fn scatter(&self, movers: &mut [Mover], bodies: &Row, Twist { x, y, rim }: Twist<Lanes<S>>) {
        let fours = x.simd.transpose([x, y, rim, self.moved.x]);
        macro_rules! put {
            ($($first:literal)*) => {$(
                let (low, high) = fours[$first].split();
                let ((a, b), (c, d)) = (low.split(), high.split());
                put!(@$first, a);
                put!(@$first + 4, b);
                put!(@$first + 8, c);
                put!(@$first + 12, d);
            )*};
            (@$lane:expr, $words:expr) => {
                if let Some(Mover { motion, .. }) = movers.get_mut(bodies[$lane] as usize) {
                    let [x, y, rim, moved] = $words.into();
                    (motion.velocity, motion.moved.x) = (Twist { x, y, rim }, moved);
                }
            };
        }
        put!(0 1 2 3);
    }
}

#[inline(always)]
fn solve_contacts<S: Instructions, const STAGE: u8>(
    simd: S,
    Batch { bodies, rows, .. }: Batch<'_, CONTACT_ROWS>,
    movers: &mut [Mover],
) {
    let a = Side::gather::<STAGE>(simd, movers, bodies[0]);
    let b = Side::gather::<STAGE>(simd, movers, bodies[1]);
    let (mut it, mut twists) = (Rows::filled(a.moved.x), [a.velocity, b.velocity]);
    contact_fields!(each(it, CONTACT_ROWS, |at, field| *field = rows[at].simd_into(simd)));
    it.solve::<STAGE>(&mut twists, &[a.moved, b.moved]);
    let changed = [0, IMPULSES, CHANGING][STAGE as usize];
    contact_fields!(each(it, changed, |at, field| rows[at] = (*field).into()));
    a.scatter(movers, bodies[0], twists[0]);
    b.scatter(movers, bodies[1], twists[1]);
}

#[inline(always)]
fn solve_joints<S: Instructions, const STAGE: u8>(
    simd: S,
    Batch { bodies, rows, .. }: Batch<'_, JOINT_ROWS>,
    movers: &mut [Mover],
) {
    let a = Side::gather::<STAGE>(simd, movers, bodies[0]);
    let b = Side::gather::<STAGE>(simd, movers, bodies[1]);
    let (mut pin, mut twists) = (Pin::filled(a.moved.x), [a.velocity, b.velocity]);
    pin_fields!(each(pin, PIN, |at, field| *field = rows[at].simd_into(simd)));
    let mut impulses: [Lanes<S>; 2] = [rows[PIN].simd_into(simd), rows[PIN + 1].simd_into(simd)];
    let most = Lanes::splat(simd, MAX_IMPULSE as i32);
    match STAGE {
        WARM_START => pin.apply(&mut twists, impulses),
        PUSH => pin.hold(&mut twists, &mut impulses, (Pass::Push, most)),
        _ => {
            pin.follow(&[a.pose(), b.pose()]);
            pin_fields!(each(pin, FOLLOWING, |at, field| rows[at] = (*field).into()));
            pin.hold(&mut twists, &mut impulses, (Pass::Relax, most));
            let parts = [impulses[0] >> 2, impulses[0] & 3, impulses[1] >> 2, impulses[1] & 3];
            for (row, part) in rows[SUMS..].iter_mut().zip(parts) {
                *row = (Lanes::simd_from(simd, *row) + part).into();
            }
        }
    }
    (rows[PIN], rows[PIN + 1]) = (impulses[0].into(), impulses[1].into());
    a.scatter(movers, bodies[0], twists[0]);
    b.scatter(movers, bodies[1], twists[1]);
}

/// The first of some islands' manifolds and joints, in batches.
pub(super) struct Packed<'a> {
    contacts: Batches<'a, CONTACT_ROWS>,
    joints: Batches<'a, JOINT_ROWS>,
}

impl<'a> Packed<'a> {
    /// Also returns where the rest of each order starts.
    #[inline(never)]
    pub(super) fn new(
        mut scratch: &'a mut [i32],
        all: &Islands<'_>,
        heads: Heads,
    ) -> (Self, Heads) {
        let yields = |index: u16| mover(all.movers, index).mass > Scalar::ZERO;
        let joint =
            |at: u32| Some((at, all.couplings.get(at as usize)?, all.joints.get(at as usize)?));
        let order = || successors(joint(heads.joint), |it| joint(it.1.after));
        let plain = order().take_while(|it| it.1.is_plain()).map(|it| (it.0, it.2.tie.bodies));
        let (mut joints, left) =
            Batches::new(&mut scratch, (all.movers.len(), all.joints.len()), plain, yields);
        let left = left.or_else(|| order().find(|it| !it.1.is_plain()).map(|it| it.0));
        joints.each_lane(|rows, lane, at| {
            if let Some((_, coupling, slot)) = joint(at as u32) {
                let (mut pin, [x, y, ..]) = (coupling.pin, slot.tie.impulses);
                pin_fields!(each(pin, PIN, |at, field| rows[at][lane] = *field));
                rows[PIN..].iter_mut().zip([x, y, 0, 0, 0, 0]).for_each(|(row, it)| row[lane] = it);
            }
        });

        let contact = |at: u32| Some((at, all.constraints.get(at as usize)?));
        let order = successors(contact(heads.contact), |it| contact(it.1.after));
        let (pairs, count) = (order.map(|it| (it.0, it.1.bodies)), all.constraints.len());
        let (mut contacts, rest) =
            Batches::new(&mut scratch, (all.movers.len(), count), pairs, yields);
        contacts.each_lane(|rows, lane, at| {
            if let Some(mut it) = all.constraints.get(at).map(|it| it.rows) {
                contact_fields!(each(it, CONTACT_ROWS, |at, field| rows[at][lane] = *field));
            }
        });
        (
            Self { contacts, joints },
            Heads { contact: rest.unwrap_or(END), joint: left.unwrap_or(END) },
        )
    }

    pub(super) fn sweep_contacts<const STAGE: u8>(&mut self, movers: &mut [Mover]) {
        vectorized!(self.contacts.width, simd => for batch in self.contacts.iter() {
            solve_contacts::<_, STAGE>(simd, batch, movers);
        });
    }

    pub(super) fn sweep_joints<const STAGE: u8>(&mut self, movers: &mut [Mover]) {
        vectorized!(self.joints.width, simd => for batch in self.joints.iter() {
            solve_joints::<_, STAGE>(simd, batch, movers);
        });
    }

    /// Sets the rotations that joints need. Returns whether it did.
    pub(super) fn turn(&self, all: &mut Islands<'_>) -> bool {
        vectorized!(self.joints.width, _simd => {
            let mut places = 0..all.claimed as u16;
            while !places.is_empty() {
                let listed = places.by_ref().map(|place| mover(all.movers, place).listed);
                let (mut bodies, mut angles) = ([u16::MAX; LANES], [0; LANES]);
                let swinging = listed.filter(|&index| mover(all.movers, index).swings());
                for ((body, angle), index) in bodies.iter_mut().zip(&mut angles).zip(swinging) {
                    (*body, *angle) = (index, mover(all.movers, index).angle_now());
                }
                let (mut cosines, mut sines) = ([0; LANES], [0; LANES]);
                for lane in 0..LANES {
                    Rotation { cos: cosines[lane], sin: sines[lane] } = Rotation::of_in_line(angles[lane]);
                }
                for lane in 0..LANES {
                    if let Some(it) = all.movers.get_mut(usize::from(bodies[lane])) {
                        it.motion.rotation = Rotation { cos: cosines[lane], sin: sines[lane] };
                    }
                }
            }
        });
        self.joints.width.is_some()
    }

    #[inline(never)]
    pub(super) fn unpack(mut self, all: &mut Islands<'_>) {
        self.contacts.each_lane(|rows, lane, at| {
            if let Some(it) = all.constraints.get_mut(at) {
                contact_fields!(each(it.rows, CHANGING, |at, field| *field = rows[at][lane]));
            }
        });
        self.joints.each_lane(|rows, lane, at| {
            if let (Some(coupling), Some(slot)) =
                (all.couplings.get_mut(at), all.joints.get_mut(at))
            {
                let sum =
                    |at: usize| (i64::from(rows[at][lane]) << 2) + i64::from(rows[at + 1][lane]);
                coupling.sum = [sum(SUMS), sum(SUMS + 2)];
                (slot.tie.impulses[0], slot.tie.impulses[1]) =
                    (rows[PIN][lane], rows[PIN + 1][lane]);
            }
        });
    }
}
