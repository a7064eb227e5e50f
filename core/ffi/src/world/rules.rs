//! What a game's rules ask of a world: casts, stamps and the choice of events.

use bitfall::{Scalar, Shape};

use super::kinds::{bf_kind, kind};
use super::reading::bf_surface;
use super::{bf_world, with, with_mask};
use crate::number::{bf_bool, bf_mask, bf_scalar, bf_share, bf_vec2, narrow};
use crate::pointer::Out;
use crate::status::bf_status;

/// Where a shape that was cast met a solid.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_shape_hit {
    /// What it met: of no kind if the way is free.
    pub surface: bf_surface,
    /// The last free place of its centre.
    pub position: bf_vec2,
    /// Where it touches.
    pub point: bf_vec2,
    /// Out of the surface, at length 1. Zero if it began inside terrain or across a segment.
    pub normal: bf_vec2,
    /// How much of the line lies before the hit.
    pub fraction: bf_share,
    /// Zero.
    pub reserved: [u32; 3],
}

unsafe fn cast(
    world: *mut bf_world,
    shape: Shape,
    [from, to]: [bf_vec2; 2],
    layers: u32,
    hit: *mut bf_shape_hit,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            let found =
                world.cast_shape(shape, from.into(), to.into(), narrow(layers, "layers")?)?;
            Out::required(hit)?.give(found.map_or_else(bf_shape_hit::default, |hit| bf_shape_hit {
                surface: hit.surface.into(),
                position: hit.position.into(),
                point: hit.point.into(),
                normal: hit.normal.unit().into(),
                fraction: hit.fraction.raw(),
                reserved: [0; 3],
            }))
        })
    }
}

/// Finds where an upright box, with its centre going along a line, first meets terrain, a segment, or
/// a body on any of `layers`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_cast_box(
    world: *mut bf_world,
    size: bf_vec2,
    from: bf_vec2,
    to: bf_vec2,
    layers: u32,
    hit: *mut bf_shape_hit,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { cast(world, Shape::Box(size.into()), [from, to], layers, hit) }
}

/// The same for a disc.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_cast_disc(
    world: *mut bf_world,
    radius: bf_scalar,
    from: bf_vec2,
    to: bf_vec2,
    layers: u32,
    hit: *mut bf_shape_hit,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { cast(world, Shape::Disc(Scalar::from_raw(radius)), [from, to], layers, hit) }
}

/// Makes the terrain of a kind under the solid pixels of a mask whose top left pixel is the one that
/// holds `at`. `BF_KIND_FREE` carves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_stamp(
    world: *mut bf_world,
    mask: *const bf_mask,
    at: bf_vec2,
    of: bf_kind,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with_mask(world, mask, |world, mask| {
            Ok(world.stamp(mask, (at.x >> 16, at.y >> 16), kind(of)?)?)
        })
    }
}

/// Turns the events of kind `BF_EVENT_CONTACT` off, or on again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_report_contacts(world: *mut bf_world, on: bf_bool) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            world.report_contacts(on != 0);
            Ok(())
        })
    }
}
