//! `size` and `[terrain]`.

use std::path::PathBuf;

use bitfall::MAX_SIDE;

use super::error::Result;
use super::value::Table;
use super::{Origin, level};
use crate::import::Outline;

/// The world's size, and the solid pixels and outlines that its level gives.
pub(super) struct Ground {
    pub(super) size: (u16, u16),
    pub(super) mask: Option<Vec<u8>>,
    pub(super) outlines: Vec<Outline>,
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
            outlines: Vec::new(),
        });
    };
    let level = level::load(terrain.need("image")?, origin, &level::options(&terrain)?, files)?;
    let (width, height) = (level.width as u16, level.height as u16);
    match size {
        Some(size) if size != (width, height) => Err(root.need("size")?.fault(format!(
            "is {} x {}, but the terrain image is {width} x {height}; leave size out",
            size.0, size.1
        ))),
        _ => Ok(Ground { size: (width, height), mask: level.mask, outlines: level.outlines }),
    }
}
