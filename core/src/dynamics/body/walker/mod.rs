//! Walkers: upright bodies that follow the ground at a pace of their own.
//!
//! Before the bodies move, a walker plans its tick by sweeps, with all others held still. The solver
//! then moves it as a dynamic body with no friction or bounce, so it pushes, is pushed and weighs on
//! what it stands on. After that it takes up what the others did to it, and finds its feet again.

mod flight;
mod footing;
mod mover;
mod stride;
mod swing;
mod tick;

pub(crate) use tick::{plan, settle};

use super::Sides;
use crate::handle::Surface;
use crate::math::{Angle, MAX_SPEED, Normal, Scalar, Share, Vec2};

/// A change of velocity of up to this many raw units is rounding, and no push.
const ROUNDING: i32 = 64;

/// What a walker's joints do to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Joints {
    None,
    Slack,
    /// One bore a load in its last tick.
    Taut,
}

/// How a body walks. It goes at `steer.x` times its speed along the ground, and up is against the
/// gravity that acts on it. Its thrust, friction and bounce do not apply.
///
/// ```
/// use bitfall::*;
///
/// const SETUP: Setup = Setup::new(64, 64, Limits::new().with_bodies(1).with_walkers(1));
/// let mut storage = <storage_for!(SETUP)>::new();
/// let mut world = World::create(&mut storage, &SETUP)?;
/// world.add_force(Gravity::DEFAULT)?;
/// let cloth = world.add_material(Material::new())?;
/// let hero = world.spawn_body(Body::new(Shape::Box(Vec2::from_int(6, 10)), Vec2::from_int(9, 59), cloth))?;
/// world.set_walk(hero, Some(Walk::new(Scalar::from_int(2))))?;
/// world.steer(hero, Vec2::from_int(1, 0))?;
/// for _ in 0..10 {
///     world.step()?;
/// }
/// assert_eq!(world.body(hero)?.velocity, Vec2::from_int(2, 0));
/// assert_eq!(world.walker(hero)?.ground().map(|ground| ground.surface), Some(Surface::Edge));
/// # Ok::<(), bitfall::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Walk {
    /// Its pace at a full steer, in pixels a tick, from 0 to [`MAX_SPEED`].
    pub speed: Scalar,
    /// The most that its pace changes in a tick on the ground, in the same range. Times its mass,
    /// this is how hard it pushes. By default a quarter of the speed.
    pub acceleration: Scalar,
    /// The same in the air. By default an eighth of the speed. A quarter of it pumps a swing on a rope.
    pub air_acceleration: Scalar,
    /// The steepest ground, as rise over run, from 0 to [`MAX_SLOPE`](Self::MAX_SLOPE). By default 1.
    pub max_slope: Scalar,
    /// How far down it reaches to stay on the ground, from 0 to [`MAX_SNAP`](Self::MAX_SNAP). By
    /// default 4.
    pub snap: Scalar,
    /// The share of its rising speed that a [jump cut short](crate::World::cut_jump) keeps. By
    /// default a half.
    pub jump_cut: Share,
    /// For how many ticks it can still jump after it has walked off a ledge or let go of a rope. By
    /// default 5.
    pub grace: u16,
}

impl Walk {
    /// The highest [`max_slope`](Self::max_slope).
    pub const MAX_SLOPE: Scalar = Scalar::from_int(16);
    /// The highest [`snap`](Self::snap).
    pub const MAX_SNAP: Scalar = Scalar::from_int(64);

    const UNUSED: Self = Self {
        speed: Scalar::ZERO,
        acceleration: Scalar::ZERO,
        air_acceleration: Scalar::ZERO,
        max_slope: Scalar::ZERO,
        snap: Scalar::ZERO,
        jump_cut: Share::ZERO,
        grace: 0,
    };

    /// At this speed, with the defaults.
    pub const fn new(speed: Scalar) -> Self {
        Self {
            speed,
            acceleration: Scalar::from_raw(speed.raw().saturating_add(3) / 4),
            air_acceleration: Scalar::from_raw(speed.raw().saturating_add(7) / 8),
            max_slope: Scalar::ONE,
            snap: Scalar::from_int(4),
            jump_cut: Share::HALF,
            grace: 5,
        }
    }

    builders! {
        with_speed(speed: Scalar);
        with_acceleration(acceleration: Scalar);
        with_air_acceleration(air_acceleration: Scalar);
        with_max_slope(max_slope: Scalar);
        with_snap(snap: Scalar);
        with_jump_cut(jump_cut: Share);
        with_grace(grace: u16);
    }

    pub(crate) fn check(&self) -> Result<(), WalkError> {
        let within = |value: Scalar, most: Scalar, error: WalkError| {
            if (Scalar::ZERO..=most).contains(&value) { Ok(()) } else { Err(error) }
        };
        within(self.speed, MAX_SPEED, WalkError::Speed)?;
        within(self.acceleration, MAX_SPEED, WalkError::Acceleration)?;
        within(self.air_acceleration, MAX_SPEED, WalkError::Acceleration)?;
        within(self.max_slope, Self::MAX_SLOPE, WalkError::Slope)?;
        within(self.snap, Self::MAX_SNAP, WalkError::Snap)
    }
}

/// Why a body cannot walk, or not like this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WalkError {
    /// It is neither a box nor a disc.
    Shape,
    /// It rotates.
    Rotates,
    /// It is a sensor.
    Sensor,
    /// It is kinematic.
    Kinematic,
    /// The speed of the walk or of a jump is out of range.
    Speed,
    /// An acceleration is out of range.
    Acceleration,
    /// The steepest slope is out of range.
    Slope,
    /// The snap is out of range.
    Snap,
}

impl core::fmt::Display for WalkError {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let (name, most) = match self {
            Self::Shape => return f.write_str("a walker must be a box or a disc"),
            Self::Rotates => return f.write_str("a walker cannot rotate"),
            Self::Sensor => return f.write_str("a walker cannot be a sensor"),
            Self::Kinematic => return f.write_str("a walker cannot be kinematic"),
            Self::Speed => ("speed", MAX_SPEED),
            Self::Acceleration => ("acceleration", MAX_SPEED),
            Self::Slope => ("max_slope", Walk::MAX_SLOPE),
            Self::Snap => ("snap", Walk::MAX_SNAP),
        };
        write!(f, "a walker's {name} must be from 0 to {most}")
    }
}

impl core::error::Error for WalkError {}

impl super::Body {
    /// Whether it is of a kind that can walk.
    pub(crate) fn check_walks(&self) -> Result<(), WalkError> {
        use super::Shape;
        match self.shape {
            _ if self.rotates => Err(WalkError::Rotates),
            _ if self.sensor => Err(WalkError::Sensor),
            _ if self.kinematic => Err(WalkError::Kinematic),
            Shape::Box(_) | Shape::Disc(_) => Ok(()),
            _ => Err(WalkError::Shape),
        }
    }
}

/// What a walker stands on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Footing {
    /// Which.
    pub surface: Surface,
    /// Out of it.
    pub normal: Normal,
}

/// A walker, as the last step left it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Walker {
    /// How it walks.
    pub walk: Walk,
    /// Its own speed along the ground, or sideways in the air. Positive the way that `steer.x` is.
    pub pace: Scalar,
    /// Whether it ran into a wall, or into ground that is too steep.
    pub at_wall: bool,
    /// Whether it ran into a ceiling.
    pub at_ceiling: bool,
    /// What it stands on. In the air this is terrain, and the normal is none. Otherwise the normal
    /// is at unit length.
    pub(crate) surface: Surface,
    pub(crate) normal: Normal,
    /// The speed along the ground that pushes have added to its pace.
    pub(crate) slip: Scalar,
    /// Its body's velocity after the last step. Any change since is a push.
    pub(crate) velocity: Vec2,
    /// How far it has walked since it last went up or down a stair, up to [`LONGEST_TREAD`].
    pub(crate) tread: Scalar,
    /// How far stairs have taken it beyond its pace.
    pub(crate) lead: Scalar,
    /// The ticks in which it can still jump from the air.
    pub(crate) grace: u16,
    pub(crate) air: Air,
    /// What it was told to do in the next step. A jump of 0 is none.
    pub(crate) jump: Scalar,
    pub(crate) cuts: bool,
    pub(crate) drops: bool,
}

/// How a walker goes through the air.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Air {
    /// It falls, or is on the ground.
    Free,
    /// It is on the way up of a jump that has not been cut short.
    Rising,
    /// It has caught a joint or hung from one, and has not landed, jumped or let go since.
    Swinging,
}

const LONGEST_TREAD: Scalar = Scalar::from_int(64);

/// No lead is longer.
const LONGEST_LEAD: Scalar = Scalar::from_int(256);

impl Walker {
    const UNUSED: Self = Self {
        walk: Walk::UNUSED,
        pace: Scalar::ZERO,
        at_wall: false,
        at_ceiling: false,
        surface: Surface::Terrain,
        normal: Normal::NONE,
        slip: Scalar::ZERO,
        velocity: Vec2::ZERO,
        tread: Scalar::ZERO,
        lead: Scalar::ZERO,
        grace: 0,
        air: Air::Free,
        jump: Scalar::ZERO,
        cuts: false,
        drops: false,
    };

    /// For a body that has not walked before. As much of its velocity as its steer asks for is pace.
    pub(crate) fn new(walk: Walk, body: &super::Body) -> Self {
        let pace = between_zero_and(walk.speed * body.steer.x, body.velocity.x);
        let velocity = Vec2::new(pace, Scalar::ZERO);
        Self { walk, pace, velocity, tread: LONGEST_TREAD, ..Self::UNUSED }
    }

    /// What it stands on, unless it is in the air.
    pub fn ground(&self) -> Option<Footing> {
        let Self { surface, normal, .. } = *self;
        (normal != Normal::NONE).then_some(Footing { surface, normal })
    }

    /// Whether a [jump](crate::World::jump) would take: it is on the ground or hangs from a
    /// joint, or did so within its [`grace`](Walk::grace).
    pub fn can_jump(&self) -> bool {
        self.ground().is_some() || self.grace > 0
    }

    fn stand_on(&mut self, ground: Option<Footing>) {
        (self.surface, self.normal) =
            ground.map_or((Surface::Terrain, Normal::NONE), |it| (it.surface, it.normal));
    }

    /// Whether each number is in the range that a step leaves it in.
    pub(crate) fn is_valid(&self) -> bool {
        let squared = i64::from(self.normal.x).pow(2) + i64::from(self.normal.y).pow(2);
        let is_unit = (squared - (1 << 28)).abs() < 1 << 18;
        self.walk.check().is_ok()
            && (is_unit || (self.normal, self.surface) == (Normal::NONE, Surface::Terrain))
            && self.pace.abs().max(self.slip.abs()).max(self.velocity.max_abs()) <= MAX_SPEED
            && (Scalar::ZERO..=MAX_SPEED).contains(&self.jump)
            && (Scalar::ZERO..=LONGEST_TREAD).contains(&self.tread)
            && (Scalar::ZERO..=LONGEST_LEAD).contains(&self.lead)
    }
}

/// The number from 0 to `limit` that is nearest to `value`. The limit may be negative.
fn between_zero_and(limit: Scalar, value: Scalar) -> Scalar {
    value.max(limit.min(Scalar::ZERO)).min(limit.max(Scalar::ZERO))
}

/// Room for one walker in a world's storage. They lie in the order of their bodies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WalkerSlot {
    /// The index of its body.
    pub(crate) body: u16,
    pub(crate) walker: Walker,
    plan: Plan,
    /// Scratch, as the plan is.
    joints: Joints,
}

impl WalkerSlot {
    /// Unused, and all zero.
    pub(crate) const EMPTY: Self = Self::new(0, Walker::UNUSED);

    pub(crate) const fn new(body: u16, walker: Walker) -> Self {
        Self { body, walker, plan: Plan::NONE, joints: Joints::None }
    }
}

/// What a walker set out to do in a tick. It is set anew in each step, and never saved.
#[derive(Clone, Copy, Debug)]
struct Plan {
    /// The velocity that the solver was given, and where that leads.
    velocity: Vec2,
    end: Vec2,
    /// What it stood on at the start, and the velocity that this was taken to have.
    carrier: Surface,
    carried: Vec2,
    /// The angle of that at the start, if it is a body.
    angle: Angle,
    /// The sides on which it ran into something firm.
    blocked: Sides,
    /// Whether its footing is known to hold where it is going.
    is_sure: bool,
    /// Whether a body that may move is in its way.
    pushes: bool,
    /// Whether a joint of its was taut at the start.
    was_taut: bool,
}

impl Plan {
    const NONE: Self = Self {
        velocity: Vec2::ZERO,
        end: Vec2::ZERO,
        carrier: Surface::Terrain,
        carried: Vec2::ZERO,
        angle: Angle::ZERO,
        blocked: Sides::NONE,
        is_sure: false,
        pushes: false,
        was_taut: false,
    };
}
