//! The keys that name a level's file and say how to read it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::error::Result;
use super::value::{Table, Value};
use super::{Origin, look};
use crate::import::{self, Level, Options, Role, Solid};
use crate::printable::Printable;

/// What [`options`] reads.
pub(super) const KEYS: &[&str] =
    &["solid", "threshold", "key", "invert", "layers", "roles", "level"];

const MAX_LAYERS: usize = 256;

/// The files that a scene was read from, and what their readers had to say.
#[derive(Clone, Debug, Default)]
pub(super) struct Sources {
    pub(super) files: Vec<PathBuf>,
    pub(super) warnings: Vec<String>,
}

impl Sources {
    pub(super) fn add(&mut self, name: &str, level: &mut Level) {
        self.files.append(&mut level.references);
        let named = |warning| format!("{}: {warning}", Printable(name));
        self.warnings.extend(level.warnings.iter().map(named));
    }
}

#[derive(Clone, Copy)]
enum Rule {
    Auto,
    Level(fn(u8) -> Solid),
    Key,
}

const RULES: &[(&str, Rule)] = &[
    ("auto", Rule::Auto),
    ("alpha", Rule::Level(Solid::Alpha)),
    ("brightness", Rule::Level(Solid::Brightness)),
    ("key", Rule::Key),
];

pub(super) fn options(table: &Table<'_>) -> Result<Options> {
    let names = table.read("layers", |value| match value.as_text() {
        Some(name) => Ok(vec![name.into()]),
        None => match &value.items(MAX_LAYERS)?[..] {
            [] => Err(value.fault("names no layer; leave it out to read all visible ones")),
            names => names.iter().map(|name| name.text().map(String::from)).collect(),
        },
    })?;
    Ok(Options {
        solid: solid(table)?,
        invert: table.read("invert", Value::flag)?.unwrap_or(false),
        layers: names.unwrap_or_default(),
        roles: table.read("roles", roles)?.unwrap_or_default(),
        level: table.read("level", Value::text)?.map(String::from),
        ..Options::default()
    })
}

fn roles(value: Value<'_>) -> Result<BTreeMap<String, Role>> {
    let table = value.any_table()?;
    let role = |value: Value<'_>| Ok((value.key.into(), value.choice(Role::NAMES)?));
    table.in_order().into_iter().map(role).collect()
}

fn solid(table: &Table<'_>) -> Result<Solid> {
    let (threshold, key) = (table.get("threshold"), table.get("key"));
    let implied = if key.is_some() { Rule::Key } else { Rule::Auto };
    match (table.read("solid", |value| value.choice(RULES))?.unwrap_or(implied), threshold, key) {
        (Rule::Auto | Rule::Key, Some(threshold), _) => {
            Err(threshold.fault("needs solid = \"alpha\" or \"brightness\""))
        }
        (Rule::Auto | Rule::Level(_), _, Some(key)) => Err(key.fault("needs solid = \"key\"")),
        (Rule::Auto, ..) => Ok(Solid::Auto),
        (Rule::Level(rule), ..) => table.whole_or("threshold", 0..=u8::MAX, 128).map(rule),
        (Rule::Key, _, Some(key)) => look::color(key).map(|c| Solid::Key([c.red, c.green, c.blue])),
        (Rule::Key, _, None) => Err(table.missing("key", "give the colour that is empty")),
    }
}

/// The file that `name` names, relative to the scene. Adds the files that it reads to `sources`.
pub(super) fn load(
    name: Value<'_>,
    origin: Origin<'_>,
    options: &Options,
    sources: &mut Sources,
) -> Result<Level> {
    let level = match origin {
        Origin::File(scene) => {
            let path = scene.parent().unwrap_or(Path::new("")).join(name.text()?);
            sources.files.push(path.clone());
            import::load(path, options)
        }
        Origin::BuiltIn(scene) => import::parse(scene.image, options),
        Origin::Bytes(_, files) => {
            let wanted = name.text()?;
            let missing =
                || name.fault(format!("{} was not given with the scene", Printable(wanted)));
            import::parse(
                files.iter().find(|file| file.0 == wanted).ok_or_else(missing)?.1,
                options,
            )
        }
        Origin::Memory => return Err(name.fault("a scene in memory cannot name a file")),
    };
    let mut level = level.map_err(|error| name.fault(error))?;
    sources.add(name.text()?, &mut level);
    Ok(level)
}
