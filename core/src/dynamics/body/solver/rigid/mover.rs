//! A body as the soft steps see it.
//!
//! Velocities have 20 fraction bits. A spin is held as the speed at the radius of gyration, and a lever
//! as a multiple of that radius. An impulse is held as the change that it would make to the relative
//! velocity of two points of the same masses. So no range depends on mass or size.

#[cfg(feature = "std")]
use super::super::seating::Seat;
use crate::dynamics::body::Body;
use crate::dynamics::body::rotor::{Outlines, Rotor};
use crate::dynamics::body::slot::{BodySlot, Marks, NOBODY};
use crate::geometry::Bounds;
use crate::geometry::polygon::{Convex, Outline};
use crate::math::word::{Product, Word};
use crate::math::{
    MAX_SPEED, Normal, QUARTER_TURN, Rotation, Scalar, Share, Vec2, round_off, wide,
};

pub(super) const SUBSTEP_BITS: u32 = 3;

/// Velocities have this many more fraction bits than a body's.
pub(super) const FINE_BITS: u32 = 4;

/// The fraction bits of a lever, and of a share or a mass.
pub(super) const LEVER_BITS: u32 = 20;
pub(super) const SHARE_BITS: u32 = 30;

/// And of a yield, which is a lever times a share.
pub(super) const YIELD_BITS: u32 = 24;

pub(super) const FASTEST: i32 = MAX_SPEED.raw() << FINE_BITS;
pub(super) const MAX_IMPULSE: i64 = 2 * FASTEST as i64;

/// A joint's lever is at most this. A smaller body gets more inertia, which is still next to none
/// beside that of its swing.
const LONGEST_LEVER: i32 = 64;

/// Ends a list of joints.
pub(super) const NO_JOINT: u16 = u16::MAX;

#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline(always))]
pub(super) fn scaled(value: i64, factor: i32, bits: u32) -> i64 {
    round_off(value * i64::from(factor), bits)
}

#[inline(always)]
pub(super) fn bounded(impulse: i64) -> i32 {
    impulse.clamp(-MAX_IMPULSE, MAX_IMPULSE) as i32
}

/// A velocity and a spin, or how far those have led.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub(super) struct Twist<W = i32> {
    pub(super) x: W,
    pub(super) y: W,
    pub(super) rim: W,
}

impl<W: Word> Twist<W> {
    /// The impulses under a great load are near their limit, and cancel only in the sum.
    #[inline(always)]
    pub(super) fn add(&mut self, [x, y, rim]: [W; 3]) {
        *self = Self { x: self.x.plus(x), y: self.y.plus(y), rim: self.rim.plus(rim) };
    }

    /// Its linear part less the other's.
    #[inline(always)]
    pub(super) fn relative(self, other: Self) -> [W; 2] {
        [self.x.minus(other.x), self.y.minus(other.y)]
    }
}

/// Gives two bodies a linear impulse, of which `share` is the first's, and each a change of spin with
/// [`YIELD_BITS`] more fraction bits.
#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline(always))]
pub(super) fn push<W: Word>(
    [a, b]: &mut [Twist<W>; 2],
    share: W,
    [x, y]: [W; 2],
    [first, second]: [W::Product; 2],
) {
    let own = [x.times(share).round::<SHARE_BITS>(), y.times(share).round::<SHARE_BITS>()];
    a.add([own[0], own[1], first.round::<YIELD_BITS>()]);
    // The other takes what is left, so that the relative velocity is exact.
    b.add([own[0].minus(x), own[1].minus(y), x.like(0).minus(second.round::<YIELD_BITS>())]);
}

/// What a unit impulse at these levers adds to each spin.
#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline(always))]
pub(super) fn yields<W: Word>(share: W, [own, theirs]: [W; 2]) -> [W; 2] {
    const BITS: u32 = LEVER_BITS + SHARE_BITS - YIELD_BITS;
    let rest = share.like(1 << SHARE_BITS) - share;
    [own.times(share).round::<BITS>(), theirs.times(rest).round::<BITS>()]
}

impl Twist {
    pub(super) const ZERO: Self = Self { x: 0, y: 0, rim: 0 };

    pub(super) fn of(velocity: Vec2, rim: i32) -> Self {
        Self { x: velocity.x.raw() << FINE_BITS, y: velocity.y.raw() << FINE_BITS, rim }
    }

    pub(super) fn linear(self) -> Vec2 {
        let [x, y] = [self.x, self.y].map(|part| round_off(part.into(), FINE_BITS) as i32);
        Vec2::in_range(x, y).clamp_axes(MAX_SPEED)
    }

    /// Its linear part less the other's, along a normal.
    #[inline(always)]
    pub(super) fn against(self, other: Self, normal: Normal) -> i64 {
        let (x, y) = (self.x.wrapping_sub(other.x), self.y.wrapping_sub(other.y));
        round_off(wide::mul_short(x, normal.x) + wide::mul_short(y, normal.y), 14)
    }

    /// What the two spins add to that, at these levers.
    #[inline(always)]
    pub(super) fn turning(self, other: Self, [own, theirs]: [i32; 2]) -> i64 {
        round_off(
            i64::from(self.rim) * i64::from(own) - i64::from(other.rim) * i64::from(theirs),
            LEVER_BITS,
        )
    }
}

/// In this order, so that a vector loads each half in one go.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Motion {
    pub(super) velocity: Twist,
    pub(super) moved: Twist,
    /// In the substeps it follows only a body with a joint.
    pub(super) rotation: Rotation,
}

impl Motion {
    const EMPTY: Self =
        Self { velocity: Twist::ZERO, moved: Twist::ZERO, rotation: Rotation::EMPTY };
}

/// Scratch room for one body. It is set anew in each step. Fields that are used together lie together.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Mover {
    pub(super) motion: Motion,
    /// What each substep adds to its velocity.
    pub(super) gain: Twist,
    /// Its fastest spin, and the one that it started with.
    pub(super) top_rim: i32,
    first_rim: i32,
    /// Its first joint.
    pub(super) joints: u16,
    /// The index of the body that comes at this one's place in the list of the claimed.
    pub(super) listed: u16,
    /// In raw units: its radius of gyration, or 0 if it is upright.
    pub(super) gyration: i32,
    /// A body of its island with no higher index.
    pub(super) parent: u16,
    /// A bit for each colour that its constraints have.
    pub(super) colours: u16,
    pub(super) marks: Marks,
    pub(super) is_ready: bool,
    pub(super) is_claimed: bool,
    /// Its layers' mask, while the rest of the solver must not see it.
    pub(super) mask: Option<u16>,
    /// Zero if it is kinematic.
    pub(super) mass: Scalar,
    /// In raw units: to its farthest point, the widest gap that counts as a touch, and how far its spin
    /// could move a corner in the tick.
    pub(super) reach: i32,
    pub(super) skin: i32,
    pub(super) swing: i32,
    pub(super) bounds: Bounds,
    /// 2^46 over that.
    curvature: i64,
    /// From 2^-32 of a turn to a speed at that radius, and back, with 30 fraction bits.
    pub(super) per_turn: i64,
    per_rim: i64,
    /// At the start, in 2^-32 of a turn.
    angle: i32,
    spin: i32,
    /// The sum of its joints' arms times their last loads, and the longest of them in raw units.
    pub(super) strain: u64,
    pub(super) arm: i32,
    #[cfg(feature = "std")]
    pub(super) seat: Seat,
    /// Its corners at the start, if it has any.
    pub(super) shape: Convex,
}

/// The radius of gyration of a body that rotates, in raw units.
pub(crate) fn gyration(body: &Body, outlines: Outlines<'_>) -> i32 {
    let radius = match outlines.outline(body.shape) {
        Some(Outline::Polygon(polygon)) => polygon.gyration,
        Some(Outline::Box(half)) => {
            wide::root(wide::div_trunc(half.dot_wide(half), 3) as u64) as i32
        }
        // The root of a half.
        None => Share::from_raw(1_518_500_250).of_round(body.shape.half().x.raw()),
    };
    radius.max(1 << 10)
}

/// The spin, in 2^-32 of a turn, that a change of `velocity` at `arm` from the centre comes with.
pub(crate) fn spin_of_moment(arm: Vec2, velocity: Vec2, gyration: i32) -> i64 {
    let rim = wide::div_round(crate::geometry::cross(arm, velocity), gyration.into());
    let radians = wide::div_round(rim.clamp(-1 << 31, 1 << 31) << 30, gyration.into());
    wide::div_round(radians.clamp(-1 << 32, 1 << 32) << 30, QUARTER_TURN)
}

impl Mover {
    /// Unused, and all zero.
    pub(crate) const EMPTY: Self = Self {
        motion: Motion::EMPTY,
        gain: Twist::ZERO,
        top_rim: 0,
        first_rim: 0,
        gyration: 0,
        curvature: 0,
        per_turn: 0,
        per_rim: 0,
        angle: 0,
        spin: 0,
        shape: Convex::EMPTY,
        bounds: Bounds { min: Vec2::ZERO, max: Vec2::ZERO },
        reach: 0,
        skin: 0,
        swing: 0,
        mass: Scalar::ZERO,
        joints: 0,
        arm: 0,
        strain: 0,
        listed: 0,
        parent: 0,
        colours: 0,
        #[cfg(feature = "std")]
        seat: Seat::EMPTY,
        marks: Marks::NONE,
        mask: None,
        is_ready: false,
        is_claimed: false,
    };

    /// Terrain, a segment or a wall.
    pub(super) const FIXED: Self = Self {
        motion: Motion { rotation: Rotation::NONE, ..Motion::EMPTY },
        skin: i32::MAX,
        ..Self::EMPTY
    };

    pub(super) fn reset(&mut self) {
        (self.joints, self.arm, self.strain, self.parent) = (NO_JOINT, 0, 0, NOBODY);
        (self.marks, self.mask, self.is_ready, self.is_claimed) = (Marks::NONE, None, false, false);
    }

    /// Takes its shape, inertia and motion from a body.
    #[inline(never)]
    pub(super) fn ready(
        &mut self,
        slot: &BodySlot,
        rotor: &Rotor,
        scenery: &super::super::Scenery<'_>,
    ) {
        let (body, outline) = (&slot.body, scenery.sprites.outline(slot.body.shape));
        let (mut inner, half) =
            (body.shape.half().x.min(body.shape.half().y).raw(), body.shape.half());
        self.mass = if body.kinematic { Scalar::ZERO } else { body.mass_among(scenery.materials) };
        (self.gyration, self.curvature, self.per_turn, self.per_rim, self.top_rim) =
            (0, 0, 0, 0, 0);
        (self.angle, self.spin, self.motion.rotation, self.reach) =
            (0, 0, Rotation::NONE, half.max_abs().raw());
        if body.rotates {
            self.gyration = gyration(body, scenery.sprites).max(self.arm / LONGEST_LEVER);
            if self.strain > 0 && !body.kinematic {
                // Under tension a light link would quiver faster than a substep can follow, and fly apart
                // (Andrews et al., "Geometric Stiffness for Real-time Constrained Multibody Dynamics", 2017).
                let square =
                    wide::div_trunc((self.strain >> 1) as i64, self.mass.raw().into()).min(1 << 45);
                self.gyration = self
                    .gyration
                    .max(wide::root((square as u64) << 14).min(self.arm as u32) as i32);
            }
            self.curvature = wide::div_trunc(1 << 46, self.gyration.into());
            self.per_turn = (i64::from(self.gyration) * QUARTER_TURN) >> (30 - FINE_BITS);
            self.per_rim = wide::div_trunc(1 << 60, self.per_turn);
            let top =
                i64::from(body.top_spin()).min(self.per_rim.saturating_mul(FASTEST.into()) >> 30);
            self.top_rim = self.rim_of(top);
            self.angle = Rotor::fine(body.angle, rotor.angle);
            self.spin = Rotor::fine(body.spin, rotor.spin).max(-top as i32).min(top as i32);
            self.motion.rotation = Rotation::of(self.angle);
        }
        self.first_rim = self.rim_of(self.spin.into());
        (self.bounds, self.swing) = (Bounds::around(body.position, half), 0);
        if let Some(outline) = outline {
            self.shape = Convex::new(outline, body.position, self.motion.rotation);
            self.bounds = self.shape.bounds();
            if let Outline::Polygon(polygon) = outline {
                inner = polygon.inner;
            } else if body.rotates {
                // The root of 3.
                self.reach =
                    self.gyration + Share::from_raw(1_572_067_139).of_round(self.gyration) + 4;
            }
            self.swing = self.arc(self.spin);
        }
        self.skin = (inner / 4).min(slot.skin());
        (self.motion.velocity, self.motion.moved) =
            (Twist::of(body.velocity, self.first_rim), Twist::ZERO);
        (self.gain, self.is_ready) = (Twist::ZERO, true);
    }

    /// Takes back its tick, since something fixed holds it.
    pub(super) fn stop(&mut self) {
        (self.motion.velocity, self.motion.moved) = (Twist::ZERO, Twist::ZERO);
        (self.spin, self.first_rim) = (0, 0);
        self.marks.set(Marks::ANCHORED, true);
    }

    /// At least how far a turn by `angle` moves any of it, in raw units.
    pub(super) fn arc(&self, angle: i32) -> i32 {
        let radians = (i64::from(angle).abs() * QUARTER_TURN) >> 30;
        ((radians * i64::from(self.reach) + (1 << 30) - 1) >> 30).min(1 << 29) as i32
    }

    fn rim_of(&self, spin: i64) -> i32 {
        round_off(spin * self.per_turn, 30) as i32
    }

    /// In 2^-32 of a turn.
    fn turn_of(&self, rim: i32) -> i32 {
        round_off(i64::from(rim) * self.per_rim, 30) as i32
    }

    /// Its angle now, in 2^-32 of a turn.
    #[inline]
    pub(super) fn angle_now(&self) -> i32 {
        self.angle.wrapping_add(self.turn_of(self.motion.moved.rim))
    }

    /// Its first angle, how far it has turned in the tick, and its last spin. Only changes are
    /// converted, so a free spin stays exact.
    pub(super) fn outcome(&self) -> [i32; 3] {
        let free = (round_off(self.first_rim.into(), SUBSTEP_BITS) as i32) << SUBSTEP_BITS;
        let last = self.motion.velocity.rim.max(-self.top_rim).min(self.top_rim);
        let [turn, spin] = [self.motion.moved.rim - free, last - self.first_rim].map(|change| {
            wide::saturate(i64::from(self.spin) + round_off(i64::from(change) * self.per_rim, 30))
        });
        [self.angle, turn, spin]
    }

    /// An arm of so many raw units as a lever, of at most `most`.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(super) fn lever(&self, arm: i32, most: i64) -> i32 {
        let most = most * i64::from(self.gyration);
        round_off(i64::from(arm).max(-most).min(most) * self.curvature, 46 - LEVER_BITS) as i32
    }

    /// The share of an impulse that falls to it and not to the other, by mass.
    #[inline]
    pub(super) fn share(&self, other: &Self) -> i32 {
        match (self.mass.raw(), other.mass.raw()) {
            (0, _) => 0,
            (_, 0) => 1 << SHARE_BITS,
            _ => (super::super::impact::share_by_mass(self.mass, other.mass).raw() >> 1) as i32,
        }
    }
}

/// Lists the claimed among them by rising index, and returns how many those are.
pub(super) fn list_claimed(movers: &mut [Mover]) -> usize {
    let mut count = 0;
    for index in 0..movers.len() {
        if mover(movers, index as u16).is_claimed {
            movers.get_mut(count).into_iter().for_each(|it| it.listed = index as u16);
            count += 1;
        }
    }
    count
}

/// The mover of a body, or of what is fixed.
#[inline(always)]
pub(super) fn mover(movers: &[Mover], index: u16) -> &Mover {
    movers.get(usize::from(index)).unwrap_or(&Mover::FIXED)
}

/// Lets `change` work on the velocities of two bodies, given how far they have moved.
#[inline(always)]
pub(super) fn with_pair(
    movers: &mut [Mover],
    bodies: [u16; 2],
    change: impl FnOnce(&mut [Twist; 2], [Twist; 2]),
) {
    let [a, b] = [mover(movers, bodies[0]), mover(movers, bodies[1])];
    let mut velocities = [a.motion.velocity, b.motion.velocity];
    change(&mut velocities, [a.motion.moved, b.motion.moved]);
    for (index, velocity) in bodies.into_iter().zip(velocities) {
        if let Some(mover) = movers.get_mut(usize::from(index)) {
            mover.motion.velocity = velocity;
        }
    }
}
