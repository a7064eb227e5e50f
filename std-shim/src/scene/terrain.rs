//! `size` and `[terrain]`.

use bitfall::MAX_SIDE;

use super::error::Result;
use super::kinds::{self, Planes};
use super::level::Sources;
use super::shapes::{self, Chain};
use super::value::Table;
use super::{Origin, level};
use crate::import::{Level, Marker};

/// The world's size, and the solid pixels and shapes that its level gives.
#[derive(Default)]
pub(super) struct Ground {
    pub(super) size: (u16, u16),
    pub(super) mask: Option<Vec<u8>>,
    pub(super) planes: Planes,
    pub(super) shapes: Vec<Chain>,
    pub(super) markers: Vec<Marker>,
    /// The layers that were taken as solid with no word from the scene.
    pub(super) default_layers: Vec<String>,
}

impl Ground {
    /// Fails, with the cause, if segments cannot hold one of the level's shapes.
    pub(super) fn of(mut level: Level) -> std::result::Result<Self, String> {
        let size = (level.width, level.height);
        let shapes = shapes::of_level(&level.outlines, size)?;
        let planes = level.take_planes();
        // A map of objects alone is the same level as a drawing of them.
        let mask = level.bits.filter(|bytes| shapes.is_empty() || bytes.iter().any(|&b| b != 0));
        Ok(Self {
            size,
            mask,
            planes,
            shapes,
            markers: level.markers,
            default_layers: level.solid_layers,
        })
    }
}

/// Adds the files that it reads to `sources`.
pub(super) fn read(root: &Table<'_>, origin: Origin<'_>, sources: &mut Sources) -> Result<Ground> {
    let size = root.read("size", |value| {
        let [width, height] = value.tuple("[width, height]")?;
        Ok((width.whole(1..=MAX_SIDE)?, height.whole(1..=MAX_SIDE)?))
    })?;
    let Some(terrain) =
        root.read("terrain", |value| value.table(&[&["image", "kinds"], level::KEYS].concat()))?
    else {
        let advice = "give size = [width, height], or a [terrain] image";
        return Ok(Ground {
            size: size.ok_or_else(|| root.missing("size", advice))?,
            ..Ground::default()
        });
    };
    let image = terrain.need("image")?;
    let mut options = level::options(&terrain)?;
    options.kinds = terrain.read("kinds", kinds::of_image)?.unwrap_or_default();
    let mut level = level::load(image, origin, &options, sources)?;
    if !options.layers.is_empty() {
        level.solid_layers.clear();
    }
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
