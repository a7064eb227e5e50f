//! Joints and chains, and the commands on them.

use bitfall::{
    Anchor, Chain, Joint, JointId, JointKind, JointState, MaterialId, Motor, Scalar, Spring, Vec2,
};

use super::body::{bf_body_id, body_id, packed};
use super::reading::copy;
use super::things::material_id;
use super::{bf_world, with};
use crate::number::{bf_bool, bf_scalar, bf_vec2, narrow, unused};
use crate::pointer::{Out, read};
use crate::status::{Fault, Result, bf_status};

/// Names a joint until it is removed or breaks. The low 16 bits are its index, and the high 16 its generation.
pub type bf_joint_id = u32;

fn joint_id(id: bf_joint_id) -> JointId {
    JointId { index: id as u16, generation: (id >> 16) as u16 }
}

pub(super) fn packed_joint(id: JointId) -> bf_joint_id {
    u32::from(id.generation) << 16 | u32::from(id.index)
}

/// What a joint holds.
pub type bf_joint_kind = u32;
/// Its two points together. It may have limits and a motor.
pub const BF_JOINT_HINGE: bf_joint_kind = 0;
/// The distance between its two points. It may have a length and a spring.
pub const BF_JOINT_DISTANCE: bf_joint_kind = 1;
/// Its two points together, and the angle between the bodies.
pub const BF_JOINT_WELD: bf_joint_kind = 2;

/// The least and the most of something.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_range {
    /// The least.
    pub min: bf_scalar,
    /// The most.
    pub max: bf_scalar,
}

/// What drives a hinge. With a spin of zero it is a brake.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_motor {
    /// Of the first body against the second: in C, turns a tick.
    pub spin: bf_scalar,
    /// The most that it gives, in mass x pixels^2 / ticks^2.
    pub torque: bf_scalar,
}

impl bf_motor {
    fn to_core(self) -> Motor {
        Motor::new(Scalar::from_raw(self.spin), Scalar::from_raw(self.torque))
    }
}

/// How a distance joint gives way.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_spring {
    /// Of one swing, in ticks.
    pub period: bf_scalar,
    /// 0 swings on, and 1 is the least that does not overshoot.
    pub damping: bf_scalar,
}

/// A joint, as it is added and as it is read back. All zero but for its bodies and points, it is a free hinge.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_joint {
    /// Its name. The world sets this.
    pub id: bf_joint_id,
    /// What it holds.
    pub kind: bf_joint_kind,
    /// The first body.
    pub a: bf_body_id,
    /// Whether it has a second body, and does not hold on to the world.
    pub has_b: bf_bool,
    /// The second body.
    pub b: bf_body_id,
    /// The point of the first, where that now is in the world.
    pub from: bf_vec2,
    /// The point of the second. For a hinge or a weld, give the same.
    pub to: bf_vec2,
    /// Whether a hinge has limits.
    pub has_limits: bf_bool,
    /// Of a hinge's angle.
    pub limits: bf_range,
    /// Whether a hinge has a motor.
    pub has_motor: bf_bool,
    /// What drives a hinge.
    pub motor: bf_motor,
    /// Whether a distance is given, and is not the one that it starts with.
    pub has_length: bf_bool,
    /// Of a distance, in pixels.
    pub length: bf_range,
    /// Whether a distance gives way.
    pub has_spring: bf_bool,
    /// How a distance gives way.
    pub spring: bf_spring,
    /// Whether it can break.
    pub has_break_at: bf_bool,
    /// The load above which it breaks.
    pub break_at: bf_scalar,
    /// Whether the two bodies still meet each other.
    pub collides: bf_bool,
    /// The force that it bore in its last tick awake. The world sets this.
    pub load: bf_scalar,
    /// How far the first body has turned against the second: in C, in turns. The world sets this.
    pub angle: bf_scalar,
    /// Zero.
    pub reserved: [u32; 6],
}

impl bf_joint {
    fn to_core(self) -> Result<Joint> {
        unused(&self.reserved)?;
        let range =
            |has: bf_bool, it: bf_range| (has != 0).then(|| [it.min, it.max].map(Scalar::from_raw));
        let [period, damping] = [self.spring.period, self.spring.damping].map(Scalar::from_raw);
        let kind = match (
            self.kind,
            self.has_limits | self.has_motor,
            self.has_length | self.has_spring,
        ) {
            (BF_JOINT_HINGE, _, 0) => JointKind::hinge(
                range(self.has_limits, self.limits),
                (self.has_motor != 0).then(|| self.motor.to_core()),
            ),
            (BF_JOINT_DISTANCE, 0, _) => JointKind::distance(
                range(self.has_length, self.length),
                (self.has_spring != 0).then_some(Spring::new(period, damping)),
            ),
            (BF_JOINT_WELD, 0, 0) => JointKind::Weld,
            _ => {
                return Err(Fault::Range(
                    "kind (only a hinge has limits or a motor, and a distance a length or a spring)",
                ));
            }
        };
        let b = (self.has_b != 0).then(|| body_id(self.b));
        Ok(Joint::new(kind, body_id(self.a), self.from.into(), b, self.to.into())
            .with_break_at((self.has_break_at != 0).then_some(Scalar::from_raw(self.break_at)))
            .with_collides(self.collides != 0))
    }

    fn of(id: JointId, JointState { joint, load, angle, .. }: JointState) -> Self {
        fn flagged<T, U: Default>(value: Option<T>, convert: impl Fn(T) -> U) -> (bf_bool, U) {
            (value.is_some().into(), value.map(convert).unwrap_or_default())
        }
        let range = |[min, max]: [Scalar; 2]| bf_range { min: min.raw(), max: max.raw() };
        let mut made = Self {
            id: packed_joint(id),
            kind: BF_JOINT_WELD,
            a: packed(joint.a),
            from: joint.from.into(),
            to: joint.to.into(),
            collides: joint.collides.into(),
            load: load.raw(),
            angle: angle.raw(),
            ..Self::default()
        };
        (made.has_b, made.b) = flagged(joint.b, packed);
        (made.has_break_at, made.break_at) = flagged(joint.break_at, Scalar::raw);
        if let JointKind::Hinge { limits, motor, .. } = joint.kind {
            (made.kind, (made.has_limits, made.limits)) = (BF_JOINT_HINGE, flagged(limits, range));
            (made.has_motor, made.motor) =
                flagged(motor, |it| bf_motor { spin: it.spin.raw(), torque: it.torque.raw() });
        } else if let JointKind::Distance { length, spring, .. } = joint.kind {
            (made.kind, (made.has_length, made.length)) =
                (BF_JOINT_DISTANCE, flagged(length, range));
            (made.has_spring, made.spring) = flagged(spring, |it| bf_spring {
                period: it.period.raw(),
                damping: it.damping.raw(),
            });
        }
        made
    }
}

/// What an end of a chain hangs from.
pub type bf_anchor = u32;
/// Nothing.
pub const BF_ANCHOR_FREE: bf_anchor = 0;
/// Its place in the world.
pub const BF_ANCHOR_WORLD: bf_anchor = 1;
/// A body.
pub const BF_ANCHOR_BODY: bf_anchor = 2;

/// A rope or a bridge: rotating boxes, each hinged to the next.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_chain {
    /// Where it starts.
    pub from: bf_vec2,
    /// Where it ends.
    pub to: bf_vec2,
    /// What holds its start.
    pub start: bf_anchor,
    /// Which, if that is a body.
    pub start_body: bf_body_id,
    /// What holds its end.
    pub end: bf_anchor,
    /// Which, if that is a body.
    pub end_body: bf_body_id,
    /// How many links it has.
    pub links: u32,
    /// Of a link, in pixels.
    pub thickness: bf_scalar,
    /// How far its middle lies below the straight line.
    pub sag: bf_scalar,
    /// Of each link.
    pub material: u32,
    /// Whether the links have a mass of their own.
    pub has_mass: bf_bool,
    /// Of each link, in place of the material's.
    pub mass: bf_scalar,
    /// Whether it can break.
    pub has_break_at: bf_bool,
    /// The load above which a hinge breaks.
    pub break_at: bf_scalar,
    /// The layers that the links are on.
    pub layers: u32,
    /// The layers that they meet.
    pub mask: u32,
    /// Zero.
    pub reserved: [u32; 4],
}

impl bf_chain {
    fn to_core(self) -> Result<Chain> {
        unused(&self.reserved)?;
        let anchor = |kind, body, name| match kind {
            BF_ANCHOR_FREE => Ok(Anchor::Free),
            BF_ANCHOR_WORLD => Ok(Anchor::World),
            BF_ANCHOR_BODY => Ok(Anchor::Body(body_id(body))),
            _ => Err(Fault::Range(name)),
        };
        Ok(Chain::new(
            self.from.into(),
            self.to.into(),
            narrow(self.links, "links")?,
            material_id(self.material)?,
        )
        .with_start(anchor(self.start, self.start_body, "start")?)
        .with_end(anchor(self.end, self.end_body, "end")?)
        .with_thickness(Scalar::from_raw(self.thickness))
        .with_sag(Scalar::from_raw(self.sag))
        .with_mass((self.has_mass != 0).then_some(Scalar::from_raw(self.mass)))
        .with_break_at((self.has_break_at != 0).then_some(Scalar::from_raw(self.break_at)))
        .with_layers(narrow(self.layers, "layers")?)
        .with_mask(narrow(self.mask, "mask")?))
    }
}

/// A rope of material 0, 2 px thick, that hangs from the world. Give it its ends and its links.
#[unsafe(no_mangle)]
pub extern "C" fn bf_default_chain() -> bf_chain {
    let Chain { thickness, layers, mask, .. } =
        Chain::new(Vec2::ZERO, Vec2::ZERO, 0, MaterialId(0));
    let (thickness, layers, mask) = (thickness.raw(), layers.into(), mask.into());
    bf_chain { start: BF_ANCHOR_WORLD, thickness, layers, mask, ..bf_chain::default() }
}

/// Joins two bodies, or a body and the world, as they now lie. `id` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_add_joint(
    world: *mut bf_world,
    joint: *const bf_joint,
    id: *mut bf_joint_id,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            Out::optional(id)?.give(packed_joint(world.add_joint(read(joint)?.to_core()?)?))
        })
    }
}

/// Removes a joint. Its id is then stale, and gives `BF_ERROR_UNKNOWN_ID`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_remove_joint(world: *mut bf_world, id: bf_joint_id) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.remove_joint(joint_id(id))?)) }
}

/// Gives a hinge a motor. With no torque it turns freely.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_set_motor(
    world: *mut bf_world,
    id: bf_joint_id,
    motor: *const bf_motor,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            let motor = Some(read(motor)?.to_core()).filter(|it| it.torque != Scalar::ZERO);
            Ok(world.set_motor(joint_id(id), motor)?)
        })
    }
}

/// Moves the point at which a joint holds on to the world. With a spring, that drags its body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_set_target(
    world: *mut bf_world,
    id: bf_joint_id,
    target: bf_vec2,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.set_target(joint_id(id), target.into())?)) }
}

/// Adds the links of a rope or a bridge, and their hinges. `last`, its last link, is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_add_chain(
    world: *mut bf_world,
    chain: *const bf_chain,
    last: *mut bf_body_id,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            Out::optional(last)?.give(packed(world.add_chain(read(chain)?.to_core()?)?))
        })
    }
}

/// Gives one joint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_joint(
    world: *mut bf_world,
    id: bf_joint_id,
    joint: *mut bf_joint,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            Out::required(joint)?.give(bf_joint::of(joint_id(id), world.joint(joint_id(id))?))
        })
    }
}

/// Copies up to `capacity` joints, from `first` on, and counts them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_joints(
    world: *mut bf_world,
    first: usize,
    joints: *mut bf_joint,
    capacity: usize,
    count: *mut usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            copy(
                world.joints().skip(first).map(|(id, state)| bf_joint::of(id, state)),
                joints,
                capacity,
                count,
            )
        })
    }
}
