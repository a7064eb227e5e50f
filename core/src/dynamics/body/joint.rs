//! Joints: hinges, rods, ropes, springs and welds.

use core::fmt;

use super::contact::FIXED;
use crate::handle::BodyId;
use crate::math::{Angle, Scalar, Share, Vec2};

/// What drives a hinge. With a spin of zero it is a brake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Motor {
    /// Of the first body against the second, in turns a tick.
    pub spin: Scalar,
    /// The most that it gives, in mass x pixels^2 / ticks^2.
    pub torque: Scalar,
}

impl Motor {
    /// From its fields.
    pub const fn new(spin: Scalar, torque: Scalar) -> Self {
        Self { spin, torque }
    }
}

/// How a distance joint gives way. Its stiffness follows from the masses of its two bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Spring {
    /// Of one swing, in ticks.
    pub period: Scalar,
    /// The damping ratio: 0 swings on, and 1 is the least that does not overshoot.
    pub damping: Scalar,
}

impl Spring {
    /// From its fields.
    pub const fn new(period: Scalar, damping: Scalar) -> Self {
        Self { period, damping }
    }
}

/// What a joint holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[repr(u8)] // So that unused storage is all zero.
pub enum JointKind {
    /// Its two points together, and the angle between the bodies.
    Weld,
    /// Its two points together.
    #[non_exhaustive]
    Hinge {
        /// The least and the most [angle](JointState::angle), in turns.
        limits: Option<[Scalar; 2]>,
        /// What drives it.
        motor: Option<Motor>,
    },
    /// The distance between its two points.
    #[non_exhaustive]
    Distance {
        /// The least and the most, in pixels. `None` holds the distance that it starts with.
        length: Option<[Scalar; 2]>,
        /// With one, it gives way beyond those.
        spring: Option<Spring>,
    },
}

impl JointKind {
    /// A [`Hinge`](Self::Hinge).
    pub const fn hinge(limits: Option<[Scalar; 2]>, motor: Option<Motor>) -> Self {
        Self::Hinge { limits, motor }
    }

    /// A [`Distance`](Self::Distance).
    pub const fn distance(length: Option<[Scalar; 2]>, spring: Option<Spring>) -> Self {
        Self::Distance { length, spring }
    }
}

/// A joint between two bodies, or a body and the world.
///
/// ```
/// use bitfall::*;
///
/// const SETUP: Setup = Setup::new(64, 64, Limits::new().with_bodies(1).with_joints(1));
/// let mut storage = <storage_for!(SETUP)>::new();
/// let mut world = World::create(&mut storage, &SETUP)?;
/// world.add_force(Gravity::DEFAULT)?;
/// let iron = world.add_material(Material::new())?;
/// let (nail, at) = (Vec2::from_int(32, 8), Vec2::from_int(52, 8));
/// let bob = world.spawn_body(Body::new(Shape::Disc(Scalar::from_int(2)), at, iron))?;
/// world.add_joint(Joint::rod(bob, at, None, nail))?;
/// for _ in 0..100 {
///     world.step()?;
///     assert!(((world.body(bob)?.position - nail).length().to_f64() - 20.0).abs() < 0.1);
/// }
/// # Ok::<(), bitfall::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Joint {
    /// What it holds.
    pub kind: JointKind,
    /// The first body.
    pub a: BodyId,
    /// The second, or `None` for the world.
    pub b: Option<BodyId>,
    /// The point of the first, where that now is in the world.
    pub from: Vec2,
    /// The point of the second.
    pub to: Vec2,
    /// The [load](JointState::load) above which it breaks.
    pub break_at: Option<Scalar>,
    /// Whether the two bodies still meet each other. By default they do not.
    pub collides: bool,
}

impl Joint {
    /// A joint of any kind.
    pub const fn new(kind: JointKind, a: BodyId, from: Vec2, b: Option<BodyId>, to: Vec2) -> Self {
        Self { kind, a, b, from, to, break_at: None, collides: false }
    }

    /// A free hinge at a point.
    pub const fn hinge(a: BodyId, b: Option<BodyId>, at: Vec2) -> Self {
        Self::new(JointKind::Hinge { limits: None, motor: None }, a, at, b, at)
    }

    /// A weld at a point.
    pub const fn weld(a: BodyId, b: Option<BodyId>, at: Vec2) -> Self {
        Self::new(JointKind::Weld, a, at, b, at)
    }

    /// Keeps two points as far apart as they are.
    pub const fn rod(a: BodyId, from: Vec2, b: Option<BodyId>, to: Vec2) -> Self {
        Self::new(JointKind::Distance { length: None, spring: None }, a, from, b, to)
    }

    /// Keeps two points no more than `length` apart.
    pub const fn rope(a: BodyId, from: Vec2, b: Option<BodyId>, to: Vec2, length: Scalar) -> Self {
        let length = Some([Scalar::ZERO, length]);
        Self::new(JointKind::Distance { length, spring: None }, a, from, b, to)
    }

    /// Pulls a point of a body to a [target](crate::World::set_target), as a mouse does.
    pub const fn drag(a: BodyId, at: Vec2, spring: Spring) -> Self {
        let length = Some([Scalar::ZERO; 2]);
        Self::new(JointKind::Distance { length, spring: Some(spring) }, a, at, None, at)
    }

    builders! {
        with_kind(kind: JointKind);
        with_break_at(break_at: Option<Scalar>);
        with_collides(collides: bool);
    }
}

/// A joint, as it is read back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct JointState {
    /// The joint, with its points where they now are.
    pub joint: Joint,
    /// The mean force that it bore in its last tick awake, in mass x pixels / ticks^2.
    pub load: Scalar,
    /// How far the first body has turned against the second since they were joined, in turns.
    pub angle: Scalar,
}

/// Why a joint was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JointError {
    /// Both bodies are the same.
    SameBody,
    /// The least of a hinge's limits is above the most.
    LimitOrder,
    /// The least length is negative, or above the most.
    LengthOrder,
    /// A spring's period is not above 0, or its damping is negative.
    Spring,
    /// A motor's torque or the breaking load is negative.
    Negative,
    /// A point is more than 8,192 px from its body, or out of the range of a segment's ends.
    TooFar,
    /// It is given a motor and is no hinge, or a target and has two bodies.
    WrongKind,
    /// A chain has no links, or they would be too small or too large for bodies.
    Links,
}

impl fmt::Display for JointError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::SameBody => "a joint cannot join a body to itself",
            Self::LimitOrder => "a hinge's limits are in the wrong order: the least comes first",
            Self::LengthOrder => {
                "a joint's length is negative or in the wrong order: the least comes first"
            }
            Self::Spring => "a spring's period must be above 0, and its damping at least 0",
            Self::Negative => "a motor's torque and break_at must not be negative",
            Self::TooFar => "a joint's point is too far from its body or from the world",
            Self::WrongKind => "only a hinge has a motor, and only a joint to the world a target",
            Self::Links => "a chain needs links that are from 1/16 to 8192 px long and thick",
        })
    }
}

impl core::error::Error for JointError {}

impl JointKind {
    pub(crate) fn check(&self) -> Result<(), JointError> {
        match *self {
            Self::Hinge { limits: Some([least, most]), .. } if least > most => {
                Err(JointError::LimitOrder)
            }
            Self::Hinge { motor: Some(motor), .. } if motor.torque < Scalar::ZERO => {
                Err(JointError::Negative)
            }
            Self::Distance { length: Some([least, most]), .. }
                if least > most || least < Scalar::ZERO =>
            {
                Err(JointError::LengthOrder)
            }
            Self::Distance { spring: Some(it), .. }
                if it.period <= Scalar::ZERO || it.damping < Scalar::ZERO =>
            {
                Err(JointError::Spring)
            }
            _ => Ok(()),
        }
    }
}

/// The farthest that a joint's point is from its body, on either axis.
pub(crate) const LONGEST_ARM: Scalar = Scalar::from_int(8192);

/// A joint in a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tie {
    pub(crate) kind: JointKind,
    /// Their indices. The second may be [`FIXED`].
    pub(crate) bodies: [u16; 2],
    /// Each from its body's centre at angle zero, or in the world.
    pub(crate) anchors: [Vec2; 2],
    pub(crate) break_at: Option<Scalar>,
    pub(crate) collides: bool,
    /// The first body's angle less the second's, when they were joined.
    pub(crate) reference: Angle,
    pub(crate) angle: Scalar,
    pub(crate) load: Scalar,
    /// Those of the last substep: along x or along the joint, along y, the motor's, and the limit's.
    pub(crate) impulses: [i32; 4],
}

/// Room for one joint in a world's storage.
#[derive(Clone, Copy, Debug)]
pub(crate) struct JointSlot {
    pub(crate) tie: Tie,
    pub(crate) live: bool,
    pub(crate) generation: u16,
}

impl JointSlot {
    /// Unused, and all zero.
    pub(crate) const EMPTY: Self = Self {
        tie: Tie {
            kind: JointKind::Weld,
            bodies: [0; 2],
            anchors: [Vec2::ZERO; 2],
            break_at: None,
            collides: false,
            reference: Angle::ZERO,
            angle: Scalar::ZERO,
            load: Scalar::ZERO,
            impulses: [0; 4],
        },
        live: false,
        generation: 0,
    };

    /// Empties it for the next joint, which gets another id.
    pub(crate) fn vacate(&mut self) {
        *self = Self { generation: self.generation.wrapping_add(1), ..Self::EMPTY };
    }

    pub(crate) fn id(&self, index: usize) -> crate::handle::JointId {
        crate::handle::JointId { index: index as u16, generation: self.generation }
    }
}

impl Tie {
    /// Whether it keeps every invariant, among so many bodies.
    pub(crate) fn is_valid(&self, bodies: u32) -> bool {
        let ([a, b], [from, to]) = (self.bodies, self.anchors);
        let is_near = |anchor: Vec2| anchor.max_abs() * Share::HALF <= LONGEST_ARM;
        let is_held = match b {
            FIXED => crate::geometry::Segment::clamp(to) == to,
            _ => u32::from(b) < bodies && is_near(to),
        };
        is_held
            && a != b
            && u32::from(a) < bodies
            && is_near(from)
            && self.kind.check().is_ok()
            && !matches!(self.kind, JointKind::Distance { length: None, .. })
            && self.break_at.is_none_or(|load| load >= Scalar::ZERO)
    }
}
