//! Forces that are JavaScript functions.

use bitfall::{Force, MAX_FORCES, Subject, UserForce, Vec2};

use crate::number::{bf_vec2, narrow};
use crate::pointer::Out;
use crate::status::bf_status;
use crate::world::{bf_dropped, bf_world, with};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// `subject` is x, y, vx, vy, mass, material and tick.
    fn accelerate(slot: usize, subject: *const [i32; 7], acceleration: *mut bf_vec2);
}

struct Hosted(usize);

impl UserForce for Hosted {
    fn acceleration(&self, subject: &Subject) -> Vec2 {
        let Subject { position: at, velocity, mass, material, tick, .. } = *subject;
        let [x, y, vx, vy, mass] = [at.x, at.y, velocity.x, velocity.y, mass].map(|it| it.raw());
        let mut result = bf_vec2::default();
        // SAFETY: the module only reads and writes these two, and makes no call meanwhile.
        unsafe {
            accelerate(self.0, &[x, y, vx, vy, mass, material.0.into(), tick as i32], &mut result);
        }
        result.into()
    }
}

/// Lists the force of the function in `slot`.
#[unsafe(no_mangle)]
unsafe extern "C" fn bf_world_add_user_force(
    world: *mut bf_world,
    slot: u32,
    index: *mut u32,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            Out::required(index)?.give(world.add_force(Force::User(narrow(slot, "slot")?))?.into())
        })
    }
}

/// Gives a bit for each slot that the world lists a force of.
#[unsafe(no_mangle)]
unsafe extern "C" fn bf_world_user_slots(world: *mut bf_world, slots: *mut u32) -> bf_status {
    let bit = |force: &Force| if let Force::User(slot @ ..32) = *force { 1 << slot } else { 0 };
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            Out::required(slots)?.give(world.forces().iter().fold(0, |all, it| all | bit(it)))
        })
    }
}

/// As `bf_world_step`, with the functions in the first `count` slots.
#[unsafe(no_mangle)]
unsafe extern "C" fn bf_world_step_with(
    world: *mut bf_world,
    count: usize,
    dropped: *mut bf_dropped,
) -> bf_status {
    let hosted: [_; MAX_FORCES] = core::array::from_fn(Hosted);
    let forces = hosted.each_ref().map(|force| force as &dyn UserForce);
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            Out::required(dropped)?.give(world.step(forces.get(..count).unwrap_or(&forces))?.into())
        })
    }
}
