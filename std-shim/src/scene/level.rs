//! The keys that name a level's file and say how to read it.

use std::path::{Path, PathBuf};

use super::error::Result;
use super::value::{Table, Value};
use super::{Origin, look};
use crate::import::{self, Level, Options, Solid};

/// What [`options`] reads.
pub(super) const KEYS: &[&str] = &["solid", "threshold", "key", "invert", "layers"];

const MAX_LAYERS: usize = 256;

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
    })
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

/// The file that `name` names, relative to the scene. Adds the files that it reads to `files`.
pub(super) fn load(
    name: Value<'_>,
    origin: Origin<'_>,
    options: &Options,
    files: &mut Vec<PathBuf>,
) -> Result<Level> {
    let level = match origin {
        Origin::File(scene) => {
            let path = scene.parent().unwrap_or(Path::new("")).join(name.text()?);
            files.push(path.clone());
            import::load(path, options)
        }
        Origin::BuiltIn(scene) => import::parse(scene.image, options),
        Origin::Memory => return Err(name.fault("a scene in memory cannot name a file")),
    };
    let mut level = level.map_err(|error| name.fault(error))?;
    files.append(&mut level.references);
    Ok(level)
}
