//! `[[force]]`.

use bitfall::{Air, Attractor, Force, Gravity, MAX_FORCES, Scalar, Vec2, Wind};

use super::error::Result;
use super::value::{COORDINATE, LENGTH, SPEED, Table, VELOCITY, Value};

/// The keys of a type of force, and its reader.
type Kind = (&'static [&'static str], fn(&Table<'_>) -> Result<Force>);

const KINDS: &[(&str, Kind)] = &[
    ("air", (&["density"], air)),
    ("gravity", (&["strength", "terminal", "direction"], gravity)),
    ("wind", (&["velocity", "density"], wind)),
    ("attractor", (&["center", "strength", "radius"], attractor)),
];

pub(super) fn list(root: &Table<'_>) -> Result<Vec<Force>> {
    root.list("force", MAX_FORCES)?.into_iter().map(|entry| force(entry, &[])).collect()
}

/// A force, in a table that may also have the keys `besides`.
pub(super) fn force(value: Value<'_>, besides: &[&str]) -> Result<Force> {
    let table = value.any_table()?;
    let Some(kind) = table.get("type") else {
        // A misspelt `type` is the likelier fault.
        let keys = KINDS.iter().flat_map(|(_, (keys, _))| *keys).chain(besides).chain(&["type"]);
        let table = table.only(&keys.copied().collect::<Vec<_>>())?;
        return Err(table.missing("type", "give air, gravity, wind or attractor"));
    };
    let (keys, read) = kind.choice(KINDS)?;
    read(&table.only(&[&["type"], keys, besides].concat())?)
}

fn air(table: &Table<'_>) -> Result<Force> {
    Ok(Air::new(table.share_or("density", Air::DEFAULT.density())?).into())
}

fn gravity(table: &Table<'_>) -> Result<Force> {
    let strength = table.scalar_or("strength", VELOCITY, Gravity::DEFAULT.acceleration().y)?;
    let terminal = table.scalar_or("terminal", SPEED, Gravity::DEFAULT.terminal())?;
    let along = table.read("direction", |value| match value.vector(COORDINATE)? {
        direction if direction == Vec2::ZERO => {
            Err(value.fault("must point somewhere; for no pull, set strength = 0"))
        }
        direction => Ok(direction.with_length(strength)),
    })?;
    Ok(Gravity::new(along.unwrap_or(Vec2::new(Scalar::ZERO, strength)), terminal).into())
}

fn wind(table: &Table<'_>) -> Result<Force> {
    let velocity = table.need("velocity")?.vector(VELOCITY)?;
    Ok(Wind::new(velocity, table.share_or("density", Air::DEFAULT.density())?).into())
}

fn attractor(table: &Table<'_>) -> Result<Force> {
    let center = table.need("center")?.vector(COORDINATE)?;
    let strength = table.scalar_or("strength", VELOCITY, Gravity::DEFAULT.acceleration().y)?;
    Ok(Attractor::new(center, strength, table.need("radius")?.scalar(LENGTH)?).into())
}
