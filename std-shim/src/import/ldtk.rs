//! LDtk projects: one level's IntGrid layers and entities.

use std::collections::HashMap;

use bitfall::outline::{Fine, Point, Transform};

use super::canvas::{Canvas, Coverage};
use super::element::{self, Whole};
use super::json::{self, Fields};
use super::marker::{Markers, Place, Properties};
use super::pen::Pen;
use super::picker::Picker;
use super::{Folder, Kind, Level, MAX_CELLS, Marker, Options, Property, Result, Role, Warnings};
use super::{checked_size, fail, file, role};
use crate::memory;

/// The names of IntGrid values, by the uid of their layer's definition and their number.
type Names = HashMap<(i64, i64), String>;

pub(super) fn decode(project: &Fields, folder: Folder, options: &Options) -> Result<Level> {
    if project.get("layerInstances").is_some() {
        fail!(Unsupported, "it is one level of an LDtk project; give the project, and `level`");
    }
    let mut warnings = Warnings::default();
    let (name, level) = choose(project, options, &mut warnings)?;
    let mut read = |level: &Fields| {
        read_level(level, &value_names(project)?, options, &mut warnings)
            .map_err(|error| error.within(format_args!("level \"{name:.40}\"")))
    };
    let link = level.text("externalRelPath")?;
    let level = if level.get("layerInstances").is_some() || link.is_empty() {
        read(&level)?
    } else {
        let path = file::resolve(folder, &link)?;
        let level =
            file::read(&path).and_then(|bytes| read(&json::parse(&element::text(&bytes)?)?));
        let level = level.map_err(|error| error.in_file(&path))?;
        Level { references: vec![path], ..level }
    };
    Ok(Level { warnings: warnings.lines().collect(), ..level })
}

/// The level that the options name, with its name. In a world, it is also called `World/Level`.
fn choose<'a>(
    project: &Fields<'a>,
    options: &Options,
    warnings: &mut Warnings,
) -> Result<(String, Fields<'a>)> {
    let (mut names, mut count, mut chosen) = (Vec::new(), 0, None);
    let mut search = |world: &Fields<'a>, prefix: &str| {
        for level in world.objects("levels")? {
            let level = level?;
            let own = level.text("identifier")?;
            let name = format!("{prefix}{own}");
            count += 1;
            names.extend((count <= 24).then(|| format!("\"{name:.80}\"")));
            match (&options.level, &chosen) {
                (Some(wanted), _) if *wanted != own && *wanted != name => {}
                (_, None) => chosen = Some((name, level)),
                (None, Some(_)) => {}
                (Some(_), Some((first, _))) => {
                    fail!(Invalid, "`level` fits both \"{first:.80}\" and \"{name:.80}\"")
                }
            }
        }
        Ok(())
    };
    search(project, "")?;
    for world in project.objects("worlds")? {
        let world = world?;
        search(&world, &format!("{:.200}/", world.text("identifier")?))?;
    }
    let names = names.join(", ") + if count > 24 { ", ..." } else { "" };
    match (chosen, &options.level) {
        (Some(chosen), wanted) => {
            if wanted.is_none() && count > 1 {
                warnings.say(&format!(
                    "the first of its levels is read; `level` chooses from [{names}]"
                ));
            }
            Ok(chosen)
        }
        (None, Some(name)) => {
            fail!(Invalid, "it has no level named \"{name:.200}\"; its levels are [{names}]")
        }
        (None, None) => fail!(Invalid, "the LDtk project has no level"),
    }
}

fn value_names(project: &Fields) -> Result<Names> {
    let mut names = Names::new();
    let Some(definitions) = project.get("defs") else { return Ok(names) };
    for layer in json::object("defs", definitions)?.objects("layers")? {
        let layer = layer?;
        // Before LDtk 0.8, a value was known by its place in the list.
        for (place, value) in (1..).zip(layer.objects("intGridValues")?) {
            let value = value?;
            let key = (layer.required("uid")?, value.whole("value")?.unwrap_or(place));
            names.insert(key, value.text("identifier")?);
        }
    }
    Ok(names)
}

fn read_level(
    level: &Fields,
    names: &Names,
    options: &Options,
    warnings: &mut Warnings,
) -> Result<Level> {
    let size = checked_size(level.required("pxWid")?, level.required("pxHei")?)?;
    if level.get("layerInstances").is_none() {
        fail!(Invalid, "`layerInstances` is missing");
    }
    let mut reader = Reader {
        size,
        names,
        warnings,
        picker: Picker::new(options),
        canvas: Canvas::new(size),
        coverage: Coverage::default(),
        pen: Pen::new(),
        markers: Markers::default(),
        solid_layers: Vec::new(),
        cells: 0,
    };
    reader.canvas.plane(Kind::Solid)?;
    // One table of roles may serve all levels, whichever values each of them has.
    let mut known: Vec<_> = names.values().map(String::as_str).collect();
    known.sort_unstable();
    reader.picker.role(known);
    for layer in level.objects("layerInstances")? {
        let layer = layer?;
        let name = layer.text("__identifier")?;
        let place = format!("layer \"{name:.40}\"");
        reader.layer(&layer, &name, &place).map_err(|error| error.within(&place))?;
    }
    let Reader { picker, canvas, coverage, pen, markers, solid_layers, cells, warnings, .. } =
        reader;
    picker.finish()?;
    if cells == 0 {
        warnings.say("no IntGrid layer is read, and LDtk's tiles do not collide");
    }
    let level = canvas.finish(pen.finish(Point::ZERO)?, coverage, options.invert)?;
    Ok(Level { markers: markers.finish(Point::ZERO, warnings)?, solid_layers, ..level })
}

struct Reader<'a> {
    size: (u32, u32),
    names: &'a Names,
    warnings: &'a mut Warnings,
    picker: Picker<'a>,
    canvas: Canvas,
    coverage: Coverage,
    pen: Pen,
    markers: Markers,
    solid_layers: Vec<String>,
    cells: i64,
}

impl Reader<'_> {
    fn layer(&mut self, layer: &Fields, name: &str, place: &str) -> Result<()> {
        let (named, role) = (self.picker.picks(name), self.picker.role([name]));
        let asked = named || role.is_some();
        let [x, y] = ["__pxTotalOffsetX", "__pxTotalOffsetY"].map(|key| layer.whole(key));
        let offset = [x?.unwrap_or(0), y?.unwrap_or(0)];
        match layer.text("__type")?.as_str() {
            "Entities" => {
                layer.objects("entityInstances")?.try_for_each(|it| self.entity(&it?, name, offset))
            }
            _ if role == Some(Role::FREE) || !asked && !self.picker.takes_all() => Ok(()),
            "IntGrid" if !asked && layer.text("visible")? == "false" => {
                self.warnings
                    .add(place, "left out, as it is hidden; name it in `layers` or `roles`");
                Ok(())
            }
            "IntGrid" => self.grid(layer, name, place, role, offset),
            other if asked => {
                fail!(Unsupported, "it is of type {other:.40}; only IntGrid collides")
            }
            _ => Ok(()),
        }
    }

    fn grid(
        &mut self,
        layer: &Fields,
        name: &str,
        place: &str,
        role: Option<Role>,
        [left, top]: [i64; 2],
    ) -> Result<()> {
        let (columns, rows) = (layer.required("__cWid")?, layer.required("__cHei")?);
        let side = layer.required("__gridSize")?;
        checked_size(side, side).map_err(|error| error.within("a cell"))?;
        if columns.min(rows) < 1 {
            fail!(Invalid, "its size is {columns} x {rows} cells");
        }
        self.cells += columns * rows;
        if self.cells > MAX_CELLS {
            fail!(TooLarge, "its {columns} x {rows} cells take the level past {MAX_CELLS} in all");
        }
        let within = |cells: i64, most: u32| (cells * side).min(most.into()) as u32;
        self.coverage.add(within(columns, self.size.0), within(rows, self.size.1))?;
        let values = values(layer, (columns * rows) as usize)?;
        let uid = layer.whole("layerDefUid")?.unwrap_or(-1);

        let (mut roles, mut collides) = (HashMap::from([(0, Role::FREE)]), false);
        for (row, y) in values.chunks(columns as usize).zip((top..).step_by(side as usize)) {
            let mut x = left;
            for run in row.chunk_by(|a, b| a == b) {
                if roles.len() > usize::from(u16::MAX) {
                    fail!(TooLarge, "it has more than {} different values", u16::MAX);
                }
                let value = run[0];
                let role = *(roles.entry(value))
                    .or_insert_with(|| self.role_of((uid, value.into()), name, place, role));
                let span = x..x + side * run.len() as i64;
                x = span.end;
                collides |= role.collides();
                match role {
                    Role::FREE => {}
                    Role::Terrain(kind) => {
                        let plane = self.canvas.plane(kind)?;
                        let rows = y.max(0)..(y + side).min(plane.height.into());
                        if span.end > 0 && span.start < i64::from(plane.width) {
                            rows.for_each(|y| plane.fill(y, span.clone()));
                        }
                    }
                    Role::OneWay => self.pen.ledge([point([span.start, y])?, point([x, y])?])?,
                }
            }
        }
        self.solid_layers.extend(collides.then(|| name.into()));
        Ok(())
    }

    /// What a value stands for: by the options, by its name, or else solid.
    fn role_of(&mut self, key: (i64, i64), layer: &str, place: &str, outer: Option<Role>) -> Role {
        let (name, value) = (self.names.get(&key).map_or("", String::as_str), key.1);
        let given = self.picker.role([&format!("{layer:.200}/{value}"), name]).or(outer);
        let known = given.or_else(|| Role::named(name));
        if known.is_none() && !name.is_empty() && !role::means_wall(name) {
            let place = format_args!("value \"{name:.40}\" of {place}");
            self.warnings.add(place, "taken as solid; `roles` says what a value is, by its name");
        }
        known.unwrap_or(Role::SOLID)
    }

    fn entity(&mut self, entity: &Fields, layer: &str, offset: [i64; 2]) -> Result<()> {
        let pair = |key| match entity
            .get(key)
            .map(|value| serde_json::from_str::<[f64; 2]>(value.get()))
        {
            Some(Ok([x, y])) => element::point(x, y),
            None if key == "__pivot" => Ok(Point::ZERO),
            _ => fail!(Invalid, "an entity's `{key}` is not [x, y]"),
        };
        let [width, height] = ["width", "height"].map(|key| entity.whole(key));
        let size = point([width?.unwrap_or(0), height?.unwrap_or(0)])?;
        let corner = -Transform::scale(size).apply(pair("__pivot")?);
        let position = pair("px")? + point(offset)?;
        let mut properties = Properties::new();
        for field in entity.objects("fieldInstances")? {
            let field = field?;
            let value = field.get("__value").map_or(Ok(Property::Null), |it| json::property(it, 1));
            properties.insert(field.text("__identifier")?, value?);
        }
        let name = properties.iter().find_map(|(key, value)| match value {
            Property::Text(name) if key.eq_ignore_ascii_case("name") => Some(name.clone()),
            _ => None,
        });
        let marker = Marker {
            name: name.unwrap_or_default(),
            class: entity.text("__identifier")?,
            id: entity.text("iid")?,
            layer: layer.into(),
            properties,
            ..Marker::default()
        };
        self.markers
            .add(marker, Place { position, degrees: Fine::ZERO, corners: [corner, corner + size] })
    }
}

fn point([x, y]: [i64; 2]) -> Result<Point> {
    element::point(x as f64, y as f64)
}

/// The `expected` cells of an IntGrid layer, row by row. 0 is empty.
fn values(layer: &Fields, expected: usize) -> Result<Vec<u32>> {
    let list = layer.get("intGridCsv").and_then(|list| list.get().strip_prefix('['));
    let Some(list) = list.and_then(|list| list.strip_suffix(']')) else {
        fail!(Invalid, "it has no list `intGridCsv`; save the project with LDtk 0.8 or later");
    };
    let mut values = Vec::new();
    for cell in list.trim_ascii().split_terminator(',').take(expected + 1).map(str::trim_ascii) {
        let Ok(Whole(value)) = cell.parse() else {
            fail!(Invalid, "`intGridCsv` holds {cell:.40}, which is not a value");
        };
        memory::push(&mut values, value)?;
    }
    if values.len() != expected {
        let held = if values.len() > expected { "more".into() } else { values.len().to_string() };
        fail!(Invalid, "it should hold {expected} cells, but `intGridCsv` holds {held}");
    }
    Ok(values)
}
