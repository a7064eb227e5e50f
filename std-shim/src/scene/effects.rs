//! The keys that become effects: of materials, of forces, and `cone`.

use bitfall::{Angle, Cone, Effect, MaterialId, Scalar};

use super::error::Result;
use super::materials::Materials;
use super::things::Things;
use super::value::{SPEED, Table, Value};

/// The effects of a material's table.
pub(super) fn of_material(
    table: &Table<'_>,
    material: MaterialId,
    materials: &mut Materials,
) -> Result<Vec<Effect>> {
    let hits = [
        ("bounce", None),
        ("die", Some(Effect::DieOnHit(material))),
        ("stick", Some(Effect::StickOnHit(material))),
    ];
    let mut effects = Vec::from_iter(table.read("on_hit", |value| value.choice(&hits))?.flatten());
    if let Some((shortest, longest)) = table.read("life", life)?.filter(|life| life.1 > life.0) {
        effects.push(Effect::LifeSpread { material, ticks: longest - shortest });
    }
    for entry in one_or_more(table, "on_death")? {
        let burst = entry.table(&["count", "speed", "material"])?;
        let count = burst.need("count")?.whole(0..=u16::MAX)?;
        let (speed, sparks) =
            (burst.scalar_or("speed", SPEED, Scalar::ONE)?, materials.of(&burst)?);
        effects.push(Effect::OnDeath { material, count, speed, sparks });
    }
    for entry in one_or_more(table, "trail")? {
        let trail = entry.table(&["every", "speed", "material"])?;
        let every = trail.whole_or("every", 1..=u16::MAX, 1)?;
        let (speed, sparks) =
            (trail.scalar_or("speed", SPEED, Scalar::ZERO)?, materials.of(&trail)?);
        effects.push(Effect::Trail { material, every, speed, sparks });
    }
    Ok(effects)
}

/// The effects that confine the force of this index to its `area` and `materials`.
pub(super) fn of_force(value: Value<'_>, force: u8, things: &mut Things) -> Result<Vec<Effect>> {
    let table = value.any_table()?;
    let area = table.read("area", |value| things.places.area(value))?;
    let mut effects =
        Vec::from_iter(area.map(|(origin, size)| Effect::ForceArea { force, origin, size }));
    if let Some(list) = table.get("materials") {
        let names = list.items(bitfall::Limits::MAX.materials as usize)?;
        if names.is_empty() {
            return Err(
                list.fault("names none, so the force would do nothing; leave it out for all")
            );
        }
        for name in names {
            effects.push(Effect::ForceMaterial { force, material: things.materials.named(name)? });
        }
    }
    Ok(effects)
}

pub(super) fn cone(value: Value<'_>) -> Result<Cone> {
    let table = value.table(&["angle", "width", "speed"])?;
    let angle = Angle::from_turns(table.need("angle")?.scalar(-1.0..=1.0)?);
    let width = table.read("width", |value| value.number(0.0..=1.0))?.unwrap_or(0.0);
    let speeds = table.read("speed", |value| range(value, |speed| speed.scalar(SPEED)))?;
    let (slowest, fastest) = speeds.unwrap_or((Scalar::ONE, Scalar::ONE));
    Ok(Cone::new(angle, Angle::from_turns(Scalar::from_f64(width / 2.0)), slowest, fastest))
}

/// The shortest and the longest.
pub(super) fn life(value: Value<'_>) -> Result<(u16, u16)> {
    range(value, |ticks| ticks.whole(0..=u16::MAX))
}

/// One value, or `[least, most]`.
fn range<T: Copy + PartialOrd>(
    value: Value<'_>,
    read: fn(Value<'_>) -> Result<T>,
) -> Result<(T, T)> {
    let [least, most] =
        if value.is_list() { value.tuple("a number or [least, most]")? } else { [value; 2] };
    match (read(least)?, read(most)?) {
        (least, most) if least > most => Err(value.fault("must give the least first")),
        range => Ok(range),
    }
}

fn one_or_more<'t>(table: &'t Table<'_>, key: &'t str) -> Result<Vec<Value<'t>>> {
    match table.get(key) {
        Some(list) if list.is_list() => list.items(8),
        one => Ok(Vec::from_iter(one)),
    }
}
