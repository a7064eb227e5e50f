//! The `walk` key of a body.

use bitfall::{Body, Shape, Walk, WalkError};

use super::error::Result;
use super::value::{SPEED, Value};

const KEYS: &[&str] =
    &["speed", "acceleration", "air_acceleration", "max_slope", "snap", "jump_cut", "grace"];

pub(super) fn read(value: Value<'_>, body: &Body) -> Result<Walk> {
    let table = value.table(KEYS)?;
    let faults = [
        (body.rotates, WalkError::Rotates),
        (body.sensor, WalkError::Sensor),
        (body.kinematic, WalkError::Kinematic),
        (!matches!(body.shape, Shape::Box(_) | Shape::Disc(_)), WalkError::Shape),
    ];
    if let Some((_, cause)) = faults.iter().find(|(is_so, _)| *is_so) {
        return Err(value.fault(cause));
    }
    let mut walk = Walk::new(table.need("speed")?.scalar(SPEED)?);
    for (key, number, bounds) in [
        ("acceleration", &mut walk.acceleration, SPEED),
        ("air_acceleration", &mut walk.air_acceleration, SPEED),
        ("max_slope", &mut walk.max_slope, 0.0..=Walk::MAX_SLOPE.to_f64()),
        ("snap", &mut walk.snap, 0.0..=Walk::MAX_SNAP.to_f64()),
    ] {
        *number = table.scalar_or(key, bounds, *number)?;
    }
    walk.jump_cut = table.share_or("jump_cut", walk.jump_cut)?;
    walk.grace = table.whole_or("grace", 0..=u16::MAX, walk.grace)?;
    Ok(walk)
}
