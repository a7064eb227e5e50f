//! `[material.NAME]`.

use bitfall::{Effect, Limits, Material, MaterialId, Scalar};

use super::error::{Result, excerpt, hint};
use super::value::{LENGTH, Table, Value};
use super::{effects, kinds, look};
use crate::Style;

const KEYS: &[&str] = &[
    "mass", "bounce", "friction", "grip", "rolling", "life", "fade", "color", "on_hit", "on_death",
    "trail", "density", "settles",
];

/// A scene's materials in the order of the file, then the default one if anything uses it.
pub(super) struct Materials {
    names: Vec<String>,
    list: Vec<Material>,
    pub(super) effects: Vec<Effect>,
}

impl Materials {
    /// Their colours go to `style`.
    pub(super) fn read(root: &Table<'_>, style: &mut Style) -> Result<Self> {
        let mut materials = Self { names: Vec::new(), list: Vec::new(), effects: Vec::new() };
        let Some(all) = root.read("material", Value::any_table)? else { return Ok(materials) };
        for value in all.in_order() {
            if KEYS.contains(&value.key) && value.any_table().is_err() {
                return Err(value.fault("a material needs a name; write [material.NAME]"));
            }
            let table = value.table(KEYS)?;
            materials.add(material(&table)?, &table)?;
            materials.names.push(value.key.into());
            style.materials.push(table.read("color", look::ramp)?);
        }
        // Now that all have their names.
        for (value, id) in all.in_order().into_iter().zip(0..) {
            let effects =
                effects::of_material(&value.any_table()?, MaterialId(id), &mut materials)?;
            materials.effects.extend(effects);
        }
        Ok(materials)
    }

    fn add(&mut self, material: Material, cause: &Table<'_>) -> Result<()> {
        let most = Limits::MAX.materials;
        if self.list.len() == most as usize {
            return Err(cause.fault(format!("needs a material past the limit of {most}")));
        }
        self.list.push(material);
        Ok(())
    }

    /// What the `material` key of a thing names.
    pub(super) fn of(&mut self, thing: &Table<'_>) -> Result<MaterialId> {
        let Some(value) = thing.get("material") else {
            if self.list.len() == self.names.len() {
                self.add(Material::new(), thing)?;
            }
            return Ok(MaterialId(self.names.len() as u8));
        };
        self.named(value)
    }

    pub(super) fn named(&self, value: Value<'_>) -> Result<MaterialId> {
        let name = value.text()?;
        let names = self.names.iter().map(String::as_str);
        match names.clone().position(|known| known == name) {
            Some(index) => Ok(MaterialId(index as u8)),
            None => Err(value.fault(format!(
                "no material is named `{}`; {}",
                excerpt(name),
                hint(name, names)
            ))),
        }
    }

    pub(super) fn into_list(self) -> Vec<Material> {
        self.list
    }
}

pub(super) fn mass(value: Value<'_>) -> Result<Scalar> {
    (value.scalar(LENGTH).ok().filter(|&mass| mass > Scalar::ZERO))
        .ok_or_else(|| value.must_be("a positive number, from 0.00001 to 32767"))
}

fn density(value: Value<'_>) -> Result<Scalar> {
    let range = Scalar::from_ratio(1, 256)..=Scalar::from_int(255);
    (value.scalar(LENGTH).ok().filter(|density| range.contains(density)))
        .ok_or_else(|| value.must_be("a number from 0.004 to 255, where water has 1"))
}

fn material(table: &Table<'_>) -> Result<Material> {
    let default = Material::new();
    let mass = table.read("mass", mass)?;
    let material = default
        .with_mass(mass.unwrap_or(default.mass()))
        .with_bounce(table.share_or("bounce", default.bounce())?)
        .with_friction(table.share_or("friction", default.friction())?)
        .with_rolling(table.share_or("rolling", default.rolling())?)
        .with_grip(table.scalar_or("grip", LENGTH, default.grip())?)
        .with_density(table.read("density", density)?.unwrap_or(default.density()))
        .with_settles(table.read("settles", kinds::settles)?);
    let fade = table.whole_or("fade", 0..=u16::MAX, 0)?;
    let Some(value) = table.get("life") else { return Ok(material) };
    match effects::life(value)? {
        (life, longest) if longest.checked_add(fade).is_some() => {
            Ok(material.with_life(life, fade))
        }
        _ => Err(value.fault("life and fade together must be at most 65535 ticks")),
    }
}
