//! Forces that are C functions.

use core::ffi::c_void;

use bitfall::{CodePath, Force, MAX_FORCES, Subject, UserForce, Vec2, World};

use super::saved::bf_player;
use super::{bf_dropped, bf_world, with};
use crate::block;
use crate::number::{bf_bool, bf_scalar, bf_vec2, narrow};
use crate::pointer::{Out, items};
use crate::status::{BF_ERROR_NULL, Fault, Result, bf_status};

/// What a force of your own is told of a particle or a body.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct bf_user_subject {
    /// At the start of the tick.
    pub position: bf_vec2,
    /// After the forces listed earlier.
    pub velocity: bf_vec2,
    /// Its mass.
    pub mass: bf_scalar,
    /// Its material.
    pub material: u32,
    /// The tick that the step leads from.
    pub tick: u32,
    /// Zero.
    pub reserved: [u32; 5],
}

/// Writes the change of velocity in this tick to `acceleration`, which starts as zero. It may be asked
/// in any order and more than once, so its answer must depend on the subject alone. It must return, and
/// make no call on the world.
pub type bf_user_accelerate = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        subject: *const bf_user_subject,
        acceleration: *mut bf_vec2,
    ),
>;

/// A force of your own.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct bf_user_force {
    /// Its code.
    pub accelerate: bf_user_accelerate,
    /// What that is handed.
    pub context: *mut c_void,
}

// SAFETY: the C library steps a world on the calling thread alone.
unsafe impl Sync for bf_user_force {}

impl UserForce for bf_user_force {
    fn acceleration(&self, subject: &Subject) -> Vec2 {
        let subject = bf_user_subject {
            position: subject.position.into(),
            velocity: subject.velocity.into(),
            mass: subject.mass.raw(),
            material: subject.material.0.into(),
            tick: subject.tick,
            reserved: [0; 5],
        };
        let mut result = bf_vec2::default();
        if let Some(accelerate) = self.accelerate {
            // SAFETY: the caller of the step vouches for the function and its context.
            unsafe { accelerate(self.context, &subject, &mut result) };
        }
        result.into()
    }
}

/// Runs `call` with the caller's forces.
unsafe fn with_forces(
    (forces, count): (*const bf_user_force, usize),
    call: impl FnOnce(&[&dyn UserForce]) -> Result,
) -> Result {
    const IDLE: &bf_user_force =
        &bf_user_force { accelerate: None, context: core::ptr::null_mut() };
    // SAFETY: the caller keeps the header's rules for pointers.
    let forces = unsafe { items(forces, count)? };
    let mut all: [&dyn UserForce; MAX_FORCES] = [IDLE; MAX_FORCES];
    let given = all.get_mut(..count).ok_or(Fault::Range("the count of forces"))?;
    for (place, force) in given.iter_mut().zip(forces) {
        *place = force.accelerate.map(|_| force).ok_or(BF_ERROR_NULL)?;
    }
    call(given)
}

/// Lists the force that `bf_world_step_user_forces` is given in this `slot`, below 8. While a world
/// lists one, nothing in it sleeps. `index` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_add_user_force(
    world: *mut bf_world,
    slot: u32,
    index: *mut u32,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            let slot = Some(narrow(slot, "slot")?).filter(|&slot| usize::from(slot) < MAX_FORCES);
            Out::optional(index)?
                .give(world.add_force(Force::User(slot.ok_or(Fault::Range("slot"))?))?.into())
        })
    }
}

/// As `bf_world_step`, with the code of up to 8 forces of your own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_step_user_forces(
    world: *mut bf_world,
    forces: *const bf_user_force,
    count: usize,
    dropped: *mut bf_dropped,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            with_forces((forces, count), |forces| {
                Out::optional(dropped)?.give(world.step(forces)?.into())
            })
        })
    }
}

/// As `bf_player_advance`, for a recording that was made with these forces.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_player_advance_user_forces(
    player: *mut bf_player,
    world: *mut bf_world,
    forces: *const bf_user_force,
    count: usize,
    more: *mut bf_bool,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        block::with(player, |player| {
            let mut world = World::open(block::resident(world)?.replaced()?);
            with_forces((forces, count), |forces| {
                Out::required(more)?.give(
                    player.0.advance_with(&mut world, forces, &mut CodePath::default())?.into(),
                )
            })
        })
    }
}
