//! What a client needs to draw besides motion.

use core::ffi::c_void;

use bitfall::frame::FrameBody;
use bitfall::looks::{JointLook, JointLookKind, Looks, Outline, SegmentLook};
use bitfall::server::looks_bytes;
use bitfall::{Vec2, World};

use super::BASE_BYTES;
use crate::block::{self, Resident, resident, with};
use crate::number::{bf_bool, bf_scalar, bf_vec2};
use crate::pointer::{Out, buffer, items};
use crate::status::{BF_ERROR_SHORT_BLOCK, BF_ERROR_UNKNOWN_ID, Result, attempt, bf_status};
use crate::world::bf_world;
use crate::world::body::{bf_body_id, body_id};
use crate::world::things::bf_segment;

/// A client's copy of the shapes, sprites, segments and joints of a session's world.
pub struct bf_looks(Looks<&'static mut [u8]>);

impl Resident for bf_looks {
    const KIND: u8 = 23;
}

/// The shape of a look.
pub type bf_outline = u32;
/// A box of its size.
pub const BF_OUTLINE_BOX: bf_outline = 0;
/// A disc of its radius.
pub const BF_OUTLINE_DISC: bf_outline = 1;
/// A mask of its size.
pub const BF_OUTLINE_SPRITE: bf_outline = 2;
/// A polygon through its corners.
pub const BF_OUTLINE_POLYGON: bf_outline = 3;

/// How a body looks.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_look {
    /// Its shape, about its position.
    pub outline: bf_outline,
    /// The width and height of a box or a sprite.
    pub size: bf_vec2,
    /// Of a disc.
    pub radius: bf_scalar,
    /// How many corners a polygon has.
    pub corner_count: u32,
    /// Those corners.
    pub corners: [bf_vec2; 8],
    /// Whether its angle turns its shape.
    pub rotates: bf_bool,
    /// The id of its material in the server's world.
    pub material: u32,
    /// The data of its label.
    pub data: [u8; 8],
    /// Zero.
    pub reserved: [u32; 7],
}

/// What a joint holds.
pub type bf_joint_look_kind = u32;
/// Two points together, and the angle.
pub const BF_JOINT_LOOK_WELD: bf_joint_look_kind = 0;
/// Two points together.
pub const BF_JOINT_LOOK_HINGE: bf_joint_look_kind = 1;
/// A distance.
pub const BF_JOINT_LOOK_ROD: bf_joint_look_kind = 2;
/// A distance, within a range.
pub const BF_JOINT_LOOK_ROPE: bf_joint_look_kind = 3;
/// A distance, softly.
pub const BF_JOINT_LOOK_SPRING: bf_joint_look_kind = 4;

/// A joint of the server's world.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_joint_look {
    /// What it holds.
    pub kind: bf_joint_look_kind,
    /// The first body's id in frames.
    pub a: u32,
    /// Whether it has a second body.
    pub has_b: bf_bool,
    /// That of the second.
    pub b: u32,
    /// The first body's point, from its position at angle 0.
    pub from: bf_vec2,
    /// The same of the second, or a point in the world.
    pub to: bf_vec2,
    /// Zero.
    pub reserved: [u32; 4],
}

fn shown(id: bf_body_id) -> FrameBody {
    FrameBody::new(body_id(id).index, Vec2::ZERO).with_generation(body_id(id).generation)
}

unsafe fn needed(world: *mut bf_world) -> Result<usize> {
    // SAFETY: the caller keeps the header's rules for pointers.
    Ok(looks_bytes(&World::read(unsafe { resident(world) }?).limits()))
}

/// Gives the size of the block of looks, from a world with the server's limits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_looks_bytes(world: *mut bf_world, bytes: *mut usize) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe { Out::required(bytes)?.give(BASE_BYTES + needed(world)?) })
}

/// Makes looks for a new connection, with as much room as the block has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_looks_init(
    block: *mut c_void,
    size: usize,
    looks: *mut *mut bf_looks,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    attempt(|| unsafe {
        block::settle((block, size), BASE_BYTES as u64, looks, |rest| {
            let bytes = rest.take(rest.room_for::<u8>(), 0).ok_or(BF_ERROR_SHORT_BLOCK)?;
            Ok(bf_looks(Looks::new(bytes)))
        })
    })
}

/// Takes the looks in a frame. Give it each one that playback has taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_looks_receive(
    looks: *mut bf_looks,
    bytes: *const u8,
    length: usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(looks, |looks| Ok(looks.0.receive(items(bytes, length)?)?)) }
}

/// Gives a number that changes when a body's look or sprite does. `id` is its generation times
/// 65,536 plus its id in frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_looks_revision(
    looks: *mut bf_looks,
    id: bf_body_id,
    revision: *mut u32,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(looks, |looks| Out::required(revision)?.give(looks.0.revision(body_id(id).index)))
    }
}

/// Gives a body's look, or `BF_ERROR_UNKNOWN_ID` until that has come.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_looks_body(
    looks: *mut bf_looks,
    id: bf_body_id,
    look: *mut bf_look,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(looks, |looks| {
            let (out, look) =
                (Out::required(look)?, looks.0.body(&shown(id)).ok_or(BF_ERROR_UNKNOWN_ID)?);
            let (rotates, material) = (look.rotates.into(), look.material.into());
            let mut c = bf_look { rotates, material, data: look.data, ..bf_look::default() };
            match look.outline {
                Outline::Box(size) => (c.outline, c.size) = (BF_OUTLINE_BOX, size.into()),
                Outline::Disc(radius) => (c.outline, c.radius) = (BF_OUTLINE_DISC, radius.raw()),
                Outline::Sprite { width, height } => {
                    (c.outline, c.size) =
                        (BF_OUTLINE_SPRITE, Vec2::from_int(width.into(), height.into()).into());
                }
                Outline::Polygon(corners) => {
                    (c.outline, c.corner_count) = (BF_OUTLINE_POLYGON, corners.len() as u32);
                    c.corners.iter_mut().zip(&*corners).for_each(|(to, from)| *to = (*from).into());
                }
                _ => return Err(BF_ERROR_UNKNOWN_ID.into()),
            }
            out.give(c)
        })
    }
}

/// Writes the `BF_MASK_BYTES` of a sprite, as damaged as it now is, or gives `BF_ERROR_UNKNOWN_ID`
/// while any of it is on its way or does not fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_looks_sprite(
    looks: *mut bf_looks,
    id: bf_body_id,
    bytes: *mut u8,
    capacity: usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(looks, |looks| {
            looks
                .0
                .sprite(&shown(id), buffer(bytes, capacity)?)
                .map(drop)
                .ok_or(BF_ERROR_UNKNOWN_ID.into())
        })
    }
}

/// Gives a number that changes when the segments do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_looks_segments_revision(
    looks: *mut bf_looks,
    revision: *mut u32,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(looks, |looks| Out::required(revision)?.give(looks.0.segments_revision())) }
}

/// Writes as many of the segments that have come as fit, and counts them all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_looks_segments(
    looks: *mut bf_looks,
    segments: *mut bf_segment,
    capacity: usize,
    count: *mut usize,
) -> bf_status {
    let segment = |SegmentLook { from, to, encloses, one_way, round, .. }| {
        let mut segment = bitfall::Segment::new(from, to).with_one_way(one_way);
        (segment.encloses, segment.round) = (encloses, round);
        bf_segment::of(segment)
    };
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(looks, |looks| {
            let count = Out::required(count)?;
            Out::array(segments, capacity)?.fill(looks.0.segments().map(segment));
            count.give(looks.0.segments().count())
        })
    }
}

/// Writes as many of the joints of the bodies in view as fit, and counts them all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_looks_joints(
    looks: *mut bf_looks,
    joints: *mut bf_joint_look,
    capacity: usize,
    count: *mut usize,
) -> bf_status {
    let joint = |JointLook { kind, a, b, from, to, .. }| bf_joint_look {
        kind: match kind {
            JointLookKind::Weld => BF_JOINT_LOOK_WELD,
            JointLookKind::Hinge => BF_JOINT_LOOK_HINGE,
            JointLookKind::Rope => BF_JOINT_LOOK_ROPE,
            JointLookKind::Spring => BF_JOINT_LOOK_SPRING,
            _ => BF_JOINT_LOOK_ROD,
        },
        a: a.into(),
        has_b: b.is_some().into(),
        b: b.unwrap_or(0).into(),
        from: from.into(),
        to: to.into(),
        reserved: [0; 4],
    };
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(looks, |looks| {
            let count = Out::required(count)?;
            Out::array(joints, capacity)?.fill(looks.0.joints().map(joint));
            count.give(looks.0.joints().count())
        })
    }
}
