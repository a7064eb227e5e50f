//! `size` and `[terrain]`.

use std::path::{Path, PathBuf};

use bitfall::MAX_SIDE;

use super::Origin;
use super::error::Result;
use super::value::{Table, Value};
use crate::import::{self, Level, Options};

/// The world's size, and its solid pixels if the scene gives any.
pub(super) struct Ground {
    pub(super) size: (u16, u16),
    pub(super) mask: Option<Vec<u8>>,
}

/// Adds the files that it reads to `files`.
pub(super) fn read(
    root: &Table<'_>,
    origin: Origin<'_>,
    files: &mut Vec<PathBuf>,
) -> Result<Ground> {
    let size = root.read("size", |value| {
        let [width, height] = value.tuple("[width, height]")?;
        Ok((width.whole(1..=MAX_SIDE)?, height.whole(1..=MAX_SIDE)?))
    })?;
    let Some(terrain) = root.read("terrain", |value| value.table(&["image"]))? else {
        let advice = "give size = [width, height], or a [terrain] image";
        return Ok(Ground { size: size.ok_or_else(|| root.missing("size", advice))?, mask: None });
    };
    let level = level(terrain.need("image")?, origin, &Options::default(), files)?;
    let (width, height) = (level.width as u16, level.height as u16);
    match size {
        Some(size) if size != (width, height) => Err(root.need("size")?.fault(format!(
            "is {} x {}, but the terrain image is {width} x {height}; leave size out",
            size.0, size.1
        ))),
        _ => Ok(Ground { size: (width, height), mask: level.mask }),
    }
}

/// The file that `name` names, relative to the scene.
fn level(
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
    level.map_err(|error| name.fault(error))
}
