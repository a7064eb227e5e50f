//! The scene that shows a level by itself.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::level::Sources;
use super::terrain::Ground;
use super::{Scene, SceneError, shapes};
use crate::import::{self, Format, Level, Options};

/// Whether a file starts as an image, a map or a drawing does. It takes nothing from a pipe.
pub(super) fn is_level(path: &Path) -> bool {
    let mut start = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start)).is_ok()
        && Format::of(&start).is_some()
}

pub(super) fn of_file(path: &Path) -> Result<Scene, SceneError> {
    let name = path.display().to_string();
    let level =
        import::read(path, &Options::default()).map_err(|error| SceneError::new(&name, error))?;
    scene(name, level, vec![path.into()])
}

/// Drops start at any free pixel, so that closed caves get their share.
pub(super) fn scene(
    name: String,
    mut level: Level,
    files: Vec<PathBuf>,
) -> Result<Scene, SceneError> {
    let (width, height) = (u32::from(level.width), u32::from(level.height));
    // A picture of any level is about as large, so drops are as dense and as fast in it.
    let rate = (width * height / 8192).clamp(1, 64);
    let pace = (width.max(height) / 512).max(1);
    let scene = Scene::parse(&format!(
        r##"
        size = [{width}, {height}]
        edges = "open"
        ticks = 300
        force = [{{ type = "gravity", strength = {pace}e-1, terminal = {terminal} }}]
        emitter = [{{ rate = {rate}, speed = 0.25, material = "rain" }}]
        material.rain = {{ bounce = 0.4, friction = 0.05, life = 90, fade = 60, color = "#5cd6ff" }}
        "##,
        terminal = 3 * pace,
    ))?;
    let mut sources = Sources { files, ..Sources::default() };
    sources.add(&name, &mut level);
    let Ground { mask, planes, shapes, markers, default_layers, .. } =
        Ground::of(level).map_err(|cause| SceneError::new(&name, cause))?;
    let segments =
        shapes::joined(shapes).map_err(|it| SceneError::new(&name, format!("it {it}")))?;
    Ok(Scene { name, sources, markers, default_layers, mask, planes, segments, ..scene })
}
