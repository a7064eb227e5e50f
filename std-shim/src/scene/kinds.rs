//! The keys that name kinds of terrain, and a level's rock, sand and water.

use bitfall::{Command, Error, Kind, Mask, Region, Vec2, World, draw};

use super::error::Result;
use super::things::region_besides;
use super::value::{Table, Value};
use super::{Scene, look};
use crate::import::ImageKinds;

const NAMES: &[(&str, Kind)] = &[
    ("free", Kind::Free),
    ("solid", Kind::Solid),
    ("rock", Kind::Rock),
    ("sand", Kind::Sand),
    ("water", Kind::Water),
];

/// The most colours of one kind.
const MAX_COLORS: usize = 16;

/// The pixels of a level that are of each kind, as the bytes of a mask. Later ones win.
pub(super) type Planes = Vec<(Kind, Vec<u8>)>;

/// What a material `settles` as.
pub(super) fn settles(value: Value<'_>) -> Result<Kind> {
    value.choice(&NAMES[1..])
}

/// The `kind` of an action.
pub(super) fn of(action: &Table<'_>) -> Result<Kind> {
    Ok(action.read("kind", |kind| kind.choice(NAMES))?.unwrap_or(Kind::Solid))
}

/// The action `fill`.
pub(super) fn fill(value: Value<'_>) -> Result<Command> {
    let region = region_besides(value, &["kind"])?;
    Ok(match of(&value.any_table()?)? {
        Kind::Solid => Command::Fill(region),
        kind => Command::FillWith(region, kind),
    })
}

/// `kinds` under `[terrain]`: a flag, or the colours of each kind.
pub(super) fn of_image(value: Value<'_>) -> Result<ImageKinds> {
    if let Ok(flag) = value.flag() {
        return Ok(if flag { ImageKinds::Indices } else { ImageKinds::None });
    }
    value
        .any_table()
        .map_err(|_| value.must_be("true, false, or colours such as { sand = \"#e0c080\" }"))?;
    let table = value.table(&NAMES.iter().map(|it| it.0).collect::<Vec<_>>())?;
    let mut colors: Vec<([u8; 3], Kind)> = Vec::new();
    for &(name, kind) in NAMES {
        let Some(value) = table.get(name) else { continue };
        for value in if value.is_list() { value.items(MAX_COLORS)? } else { vec![value] } {
            let color = look::color(value).map(|it| [it.red, it.green, it.blue])?;
            if let Some((_, other)) = colors.iter().find(|it| it.0 == color) {
                return Err(value.fault(format!("this colour is {other} already")));
            }
            colors.push((color, kind));
        }
    }
    Ok(ImageKinds::Colors(colors))
}

impl Scene {
    /// Whether its level, an event or a material calls for terrain with kinds.
    pub(super) fn has_kinds(&self) -> bool {
        let needs_them = |command: Command| match command {
            Command::FillWith(_, kind) => kind != Kind::Free,
            Command::Stamp(patch) => !matches!(patch.kind(), Kind::Free | Kind::Solid),
            Command::AddMaterial(material) => material.settles().is_some(),
            _ => false,
        };
        !self.planes.is_empty() || self.rules.iter().copied().chain(self.commands()).any(needs_them)
    }

    /// Gives a new world its level's rock, sand and water.
    pub(super) fn lay_kinds(&self, world: &mut World<'_>) -> std::result::Result<(), Error> {
        for (kind, bytes) in &self.planes {
            let mask = Mask::new(self.size.0, self.size.1, bytes).ok_or(Error::TerrainSize)?;
            for run in draw::terrain(mask) {
                let origin = Vec2::from_int(run.x.into(), run.y.into());
                world.fill_with(
                    Region::Rect { origin, size: Vec2::from_int(run.width.into(), 1) },
                    *kind,
                )?;
            }
        }
        Ok(())
    }
}
