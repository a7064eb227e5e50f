//! The commands on forces, materials, particles, terrain and segments.

use super::things::{
    bf_burst, bf_emitter, bf_explosion, bf_force, bf_material, bf_particle, bf_region, bf_segment,
    bf_spray, material_id,
};
use super::{bf_world, with};
use crate::number::narrow;
use crate::pointer::{Out, read, view};
use crate::status::bf_status;

/// Adds a force at the end of the list, which is applied in order. `index` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_add_force(
    world: *mut bf_world,
    force: *const bf_force,
    index: *mut u32,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            Out::optional(index)?.give(world.add_force(view(force)?.to_core()?)?.into())
        })
    }
}

/// Replaces a force.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_set_force(
    world: *mut bf_world,
    index: u32,
    force: *const bf_force,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| Ok(world.set_force(narrow(index, "index")?, view(force)?.to_core()?)?))
    }
}

/// Removes a force. Later ones move up by one index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_remove_force(world: *mut bf_world, index: u32) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.remove_force(narrow(index, "index")?)?)) }
}

/// Adds a material. Ids count from 0, and `id` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_add_material(
    world: *mut bf_world,
    material: *const bf_material,
    id: *mut u32,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            Out::optional(id)?.give(world.add_material(view(material)?.to_core()?)?.0.into())
        })
    }
}

/// Replaces a material.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_set_material(
    world: *mut bf_world,
    id: u32,
    material: *const bf_material,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| Ok(world.set_material(material_id(id)?, view(material)?.to_core()?)?))
    }
}

/// Starts an emitter in a slot below the limit of emitters, or replaces the one there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_set_emitter(
    world: *mut bf_world,
    slot: u32,
    emitter: *const bf_emitter,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(
            world,
            |world| Ok(world.set_emitter(narrow(slot, "slot")?, read(emitter)?.to_core()?)?),
        )
    }
}

/// Stops the emitter in a slot, if one runs there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_stop_emitter(world: *mut bf_world, slot: u32) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.stop_emitter(narrow(slot, "slot")?)?)) }
}

/// Adds a particle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_spawn(
    world: *mut bf_world,
    particle: *const bf_particle,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.spawn(read(particle)?.to_core()?)?)) }
}

/// Adds `count` particles. `dropped` is optional, and counts those that found no room.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_spray(
    world: *mut bf_world,
    spray: *const bf_spray,
    count: u32,
    dropped: *mut u32,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            Out::optional(dropped)?.give(world.spray(view(spray)?.to_core()?, count)?)
        })
    }
}

/// Sets off a burst. `dropped` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_burst(
    world: *mut bf_world,
    burst: *const bf_burst,
    dropped: *mut u32,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| Out::optional(dropped)?.give(world.burst(read(burst)?.to_core()?)?))
    }
}

/// Sets off an explosion. `dropped` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_explode(
    world: *mut bf_world,
    explosion: *const bf_explosion,
    dropped: *mut u32,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            Out::optional(dropped)?.give(world.explode(read(explosion)?.to_core()?)?)
        })
    }
}

/// Removes the particles in a region. `removed` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_clear_particles(
    world: *mut bf_world,
    region: *const bf_region,
    removed: *mut u32,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            Out::optional(removed)?.give(world.clear_particles(read(region)?.to_core()?))
        })
    }
}

/// Frees the pixels of a region, but for rock.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_carve(
    world: *mut bf_world,
    region: *const bf_region,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.carve(read(region)?.to_core()?)?)) }
}

/// Makes the pixels of a region solid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_fill(
    world: *mut bf_world,
    region: *const bf_region,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.fill(read(region)?.to_core()?)?)) }
}

/// Adds a segment. `index` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_add_segment(
    world: *mut bf_world,
    segment: *const bf_segment,
    index: *mut u32,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            Out::optional(index)?.give(world.add_segment(read(segment)?.to_core()?)?)
        })
    }
}

/// Removes all segments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_clear_segments(world: *mut bf_world) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            world.clear_segments();
            Ok(())
        })
    }
}

/// Replaces the particle at an index of `bf_world_particles`. It keeps the ticks left to it, unless its
/// material changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_set_particle(
    world: *mut bf_world,
    index: u32,
    particle: *const bf_particle,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.set_particle(index, read(particle)?.to_core()?)?)) }
}

/// Removes the particle at an index of `bf_world_particles`. The last takes its place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_remove_particle(world: *mut bf_world, index: u32) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.remove_particle(index)?)) }
}
