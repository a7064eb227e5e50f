//! Polygons, and the commands on bodies that rotate.

use bitfall::{Error, Polygon, PolygonError, PolygonId, Scalar, Shape, Vec2};

use super::body::{bf_body_id, body_id};
use super::reading::copy;
use super::{bf_world, with};
use crate::number::{angle, bf_angle, bf_scalar, bf_vec2};
use crate::pointer::{Out, items};
use crate::status::{Result, bf_status};

/// Names a polygon of a world. It is never 0.
pub type bf_polygon_id = u32;

pub(super) fn polygon_of(shape: Shape) -> bf_polygon_id {
    if let Shape::Polygon(id) = shape { id.to_bits() } else { 0 }
}

fn polygon(given: &[bf_vec2]) -> Result<Polygon> {
    // The last may repeat the first.
    let mut points = [Vec2::ZERO; Polygon::MAX_POINTS + 1];
    let points = points.get_mut(..given.len()).ok_or(Error::from(PolygonError::Count))?;
    points.iter_mut().zip(given).for_each(|(point, &given)| *point = given.into());
    Ok(Polygon::new(points).map_err(Error::from)?)
}

/// Adds a convex polygon of 3 to 8 points, for any number of bodies. A body's position is its centre of
/// mass, which `centroid` gives among these points and is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_add_polygon(
    world: *mut bf_world,
    points: *const bf_vec2,
    count: usize,
    id: *mut bf_polygon_id,
    centroid: *mut bf_vec2,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            let (polygon, id, centroid) =
                (polygon(items(points, count)?)?, Out::required(id)?, Out::optional(centroid)?);
            id.give(polygon_of(world.add_polygon(polygon)?))?;
            centroid.give(polygon.centroid().into())
        })
    }
}

/// Copies up to `capacity` corners of a polygon, about its centre of mass, and counts them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_polygon(
    world: *mut bf_world,
    id: bf_polygon_id,
    points: *mut bf_vec2,
    capacity: usize,
    count: *mut usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            let polygon = world.polygon(PolygonId::from_bits(id))?;
            let center = polygon.centroid();
            copy(
                polygon.points().iter().map(|&point| (point - center).into()),
                points,
                capacity,
                count,
            )
        })
    }
}

/// Sets a body's spin. This is how a kinematic one is turned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_set_spin(
    world: *mut bf_world,
    id: bf_body_id,
    spin: bf_angle,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.set_spin(body_id(id), angle(spin))?)) }
}

/// Sets the torque on a body that rotates, in mass x pixels^2 / ticks^2. It holds until it is changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_set_torque(
    world: *mut bf_world,
    id: bf_body_id,
    torque: bf_scalar,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.set_torque(body_id(id), Scalar::from_raw(torque))?)) }
}

/// An impulse at a point in the world, which also spins a body that rotates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_world_impulse_at(
    world: *mut bf_world,
    id: bf_body_id,
    impulse: bf_vec2,
    point: bf_vec2,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Ok(world.impulse_at(body_id(id), impulse.into(), point.into())?)) }
}
