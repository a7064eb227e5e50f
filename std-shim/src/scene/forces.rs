//! `[[force]]`.

use bitfall::{Air, Attractor, Force, Gravity, MAX_FORCES, Scalar, Turbulence, Vec2, Vortex, Wind};

use super::error::Result;
use super::value::{COORDINATE, LENGTH, SPEED, Table, VELOCITY, Value};

/// The keys of a type of force, and its reader.
type Kind = (&'static [&'static str], fn(&Table<'_>) -> Result<Force>);

const KINDS: &[(&str, Kind)] = &[
    ("air", (&["density"], air)),
    ("gravity", (&["strength", "terminal", "direction"], gravity)),
    ("wind", (&["velocity", "density"], wind)),
    ("attractor", (&["center", "strength", "radius"], attractor)),
    ("vortex", (&["center", "strength", "radius"], vortex)),
    ("turbulence", (&["strength", "size", "period", "seed"], turbulence)),
];

const COMMON: &[&str] = &["type", "area", "materials"];

pub(super) fn list(root: &Table<'_>) -> Result<Vec<Force>> {
    root.list("force", MAX_FORCES)?.into_iter().map(|entry| force(entry, &[])).collect()
}

/// A force, in a table that may also have the keys `besides`.
pub(super) fn force(value: Value<'_>, besides: &[&str]) -> Result<Force> {
    let table = value.any_table()?;
    let Some(kind) = table.get("type") else {
        // A misspelt `type` is the likelier fault.
        let keys = KINDS.iter().flat_map(|(_, (keys, _))| *keys).chain(besides).chain(COMMON);
        let table = table.only(&keys.copied().collect::<Vec<_>>())?;
        return Err(
            table.missing("type", "give air, gravity, wind, attractor, vortex or turbulence")
        );
    };
    let (keys, read) = kind.choice(KINDS)?;
    read(&table.only(&[COMMON, keys, besides].concat())?)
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
    centered(table)
        .map(|(center, strength, radius)| Attractor::new(center, strength, radius).into())
}

fn vortex(table: &Table<'_>) -> Result<Force> {
    centered(table).map(|(center, strength, radius)| Vortex::new(center, strength, radius).into())
}

fn centered(table: &Table<'_>) -> Result<(Vec2, Scalar, Scalar)> {
    let center = table.need("center")?.vector(COORDINATE)?;
    let strength = table.scalar_or("strength", VELOCITY, Gravity::DEFAULT.acceleration().y)?;
    Ok((center, strength, table.need("radius")?.scalar(LENGTH)?))
}

fn turbulence(table: &Table<'_>) -> Result<Force> {
    let usual = Turbulence::DEFAULT;
    let turbulence = Turbulence::new(
        table.scalar_or("strength", VELOCITY, usual.strength())?,
        table.scalar_or("size", 1.0..=*LENGTH.end(), usual.size())?,
        table.whole_or("period", 1..=u16::MAX, usual.period())?,
    );
    Ok(turbulence.with_seed(table.whole_or("seed", 0..=u16::MAX, 0)?).into())
}
