//! Walkers, and the commands on them.

use bitfall::{Scalar, Share, Walk};

use super::body::{bf_body_id, body_id};
use super::reading::bf_surface;
use super::{bf_world, with};
use crate::number::{bf_bool, bf_scalar, bf_share, bf_vec2, narrow, unused};
use crate::pointer::{Out, read};
use crate::status::{Result, bf_status};

/// How a body walks. It goes at `steer.x` times its speed along the ground, and up is against gravity.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_walk {
    /// Its pace at a full steer, in pixels a tick.
    pub speed: bf_scalar,
    /// The most that its pace changes in a tick on the ground.
    pub acceleration: bf_scalar,
    /// The same in the air.
    pub air_acceleration: bf_scalar,
    /// The steepest ground, as rise over run, up to 16.
    pub max_slope: bf_scalar,
    /// How far down it reaches to stay on the ground, up to 64.
    pub snap: bf_scalar,
    /// The share of its rising speed that a jump cut short keeps.
    pub jump_cut: bf_share,
    /// For how many ticks it can still jump after it has walked off a ledge.
    pub grace: u32,
    /// Zero.
    pub reserved: [u32; 5],
}

impl bf_walk {
    fn to_core(self) -> Result<Walk> {
        unused(&self.reserved)?;
        Ok(Walk::new(Scalar::from_raw(self.speed))
            .with_acceleration(Scalar::from_raw(self.acceleration))
            .with_air_acceleration(Scalar::from_raw(self.air_acceleration))
            .with_max_slope(Scalar::from_raw(self.max_slope))
            .with_snap(Scalar::from_raw(self.snap))
            .with_jump_cut(Share::from_raw(self.jump_cut))
            .with_grace(narrow(self.grace, "grace")?))
    }

    fn of(walk: Walk) -> Self {
        Self {
            speed: walk.speed.raw(),
            acceleration: walk.acceleration.raw(),
            air_acceleration: walk.air_acceleration.raw(),
            max_slope: walk.max_slope.raw(),
            snap: walk.snap.raw(),
            jump_cut: walk.jump_cut.raw(),
            grace: walk.grace.into(),
            reserved: [0; 5],
        }
    }
}

/// A walker, as the last step left it.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_walker {
    /// How it walks.
    pub walk: bf_walk,
    /// Its own speed along the ground, or sideways in the air.
    pub pace: bf_scalar,
    /// Whether it is on the ground.
    pub on_ground: bf_bool,
    /// What it stands on: of no kind in the air.
    pub ground: bf_surface,
    /// Out of that, at length 1. Zero in the air.
    pub normal: bf_vec2,
    /// Whether it ran into a wall, or into ground that is too steep.
    pub at_wall: bf_bool,
    /// Whether it ran into a ceiling.
    pub at_ceiling: bf_bool,
    /// Whether it is on the ground, or has only just left it.
    pub can_jump: bf_bool,
    /// Zero.
    pub reserved: [u32; 7],
}

/// A walk at this speed, which it reaches in 4 ticks, up slopes of 1, with a snap of 4.
#[unsafe(no_mangle)]
pub extern "C" fn bf_default_walk(speed: bf_scalar) -> bf_walk {
    bf_walk::of(Walk::new(Scalar::from_raw(speed)))
}

/// Makes an upright, dynamic box or disc walk, or changes how it does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_set_walk(
    world: *mut bf_world,
    id: bf_body_id,
    walk: *const bf_walk,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.set_walk(body_id(id), Some(read(walk)?.to_core()?))?)) }
}

/// Makes a body an ordinary one again, if it walks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_clear_walk(world: *mut bf_world, id: bf_body_id) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.set_walk(body_id(id), None)?)) }
}

/// Makes a walker jump in the next step, at this speed against gravity, if it can then.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_jump(
    world: *mut bf_world,
    id: bf_body_id,
    speed: bf_scalar,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.jump(body_id(id), Scalar::from_raw(speed))?)) }
}

/// Cuts a walker's jump short, as when the button is let go.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_cut_jump(world: *mut bf_world, id: bf_body_id) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.cut_jump(body_id(id))?)) }
}

/// Makes a walker fall through what it stands on in the next step, if that is one-way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_drop_through(world: *mut bf_world, id: bf_body_id) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.drop_through(body_id(id))?)) }
}

/// Gives how a body walks, and what it stands on. One that does not gives `BF_ERROR_UNKNOWN_ID`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_walker(
    world: *mut bf_world,
    id: bf_body_id,
    walker: *mut bf_walker,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            let found = world.walker(body_id(id))?;
            let ground = found.ground();
            Out::required(walker)?.give(bf_walker {
                walk: bf_walk::of(found.walk),
                pace: found.pace.raw(),
                on_ground: ground.is_some().into(),
                ground: ground.map(|it| it.surface.into()).unwrap_or_default(),
                normal: ground.map(|it| it.normal.unit().into()).unwrap_or_default(),
                at_wall: found.at_wall.into(),
                at_ceiling: found.at_ceiling.into(),
                can_jump: found.can_jump().into(),
                reserved: [0; 7],
            })
        })
    }
}
