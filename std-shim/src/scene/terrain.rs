//! `size` and `[terrain]`.

use std::path::PathBuf;

use bitfall::MAX_SIDE;

use super::error::Result;
use super::shapes::{self, Chain};
use super::value::Table;
use super::{Origin, level};
use crate::import::Level;

/// The world's size, and the solid pixels and shapes that its level gives.
pub(super) struct Ground {
    pub(super) size: (u16, u16),
    pub(super) mask: Option<Vec<u8>>,
    pub(super) shapes: Vec<Chain>,
}

impl Ground {
    /// Fails, with the cause, if segments cannot hold one of the level's shapes.
    pub(super) fn of(level: Level) -> std::result::Result<Self, String> {
        let size = (level.width, level.height);
        let shapes = shapes::of_level(&level.outlines, size)?;
        // A map of objects alone is the same level as a drawing of them.
        let mask = level.bits.filter(|bytes| shapes.is_empty() || bytes.iter().any(|&b| b != 0));
        Ok(Self { size, mask, shapes })
    }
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
    let Some(terrain) =
        root.read("terrain", |value| value.table(&[&["image"], level::KEYS].concat()))?
    else {
        let advice = "give size = [width, height], or a [terrain] image";
        return Ok(Ground {
            size: size.ok_or_else(|| root.missing("size", advice))?,
            mask: None,
            shapes: Vec::new(),
        });
    };
    let image = terrain.need("image")?;
    let level = level::load(image, origin, &level::options(&terrain)?, files)?;
    let name = image.text()?;
    let ground = Ground::of(level).map_err(|cause| image.fault(format!("{name}: {cause}")))?;
    let (width, height) = ground.size;
    match size {
        Some(size) if size != (width, height) => Err(root.need("size")?.fault(format!(
            "is {} x {}, but the terrain image is {width} x {height}; leave size out",
            size.0, size.1
        ))),
        _ => Ok(ground),
    }
}
