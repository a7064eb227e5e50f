//! Importers, on files that the tests write themselves.

mod curves;
mod drawings;
mod files;
mod images;
mod ldtk;
mod limits;
mod maps;
mod objects;
mod properties;
mod scenes;
mod styles;
mod write;

use bitfall_std::import::{self, ErrorKind, Kind, Level, Options, Outline, Role};

/// The mask as rows of `#` and `.`. Checks that the padding is zero.
fn picture(level: &Level) -> Vec<String> {
    let mask = level.mask().expect("a mask").bytes();
    let (width, stride) = (level.width as usize, level.width.div_ceil(8) as usize);
    assert_eq!(mask.len(), stride * level.height as usize);
    let draw = |row: &[u8]| {
        let bits: String = row.iter().map(|byte| format!("{byte:08b}")).collect();
        assert!(!bits[width..].contains('1'), "padding is set in {bits}");
        bits[..width].replace('1', "#").replace('0', ".")
    };
    mask.chunks(stride).map(draw).collect()
}

/// Each outline as SVG would list it, to a thousandth of a pixel, with `z` if it is closed and `^`
/// if it is one-way.
fn outlines(level: &Level) -> Vec<String> {
    let list = |outline: &Outline| {
        let round = |value: f64| (value * 1000.0).round() / 1000.0 + 0.0;
        let points = outline.points.iter().map(|point| point.to_f64().map(round));
        let words =
            points.map(|[x, y]| format!("{x},{y}")).chain(outline.closed.then(|| "z".into()));
        let words = words.chain(outline.one_way.then(|| "^".into()));
        words.collect::<Vec<_>>().join(" ")
    };
    level.outlines.iter().map(list).collect()
}

#[track_caller]
fn with_layers(text: &str, names: &[&str]) -> Level {
    let options = options(|o| o.layers = names.iter().map(|&name| name.into()).collect());
    import::parse(text.as_bytes(), &options).unwrap()
}

#[track_caller]
fn with_roles(text: &str, roles: &[(&str, Role)]) -> Level {
    let roles = roles.iter().map(|&(name, role)| (name.into(), role)).collect();
    import::parse(text.as_bytes(), &options(|o| o.roles = roles)).unwrap()
}

const FREE: Role = Role::Terrain(Kind::Free);
const SOLID: Role = Role::Terrain(Kind::Solid);

/// Its pixels as rows of `.`, `#`, `R`ock, `S`and and `~`.
fn kinds(level: &Level) -> Vec<String> {
    let sign = |x, y| match level.kind_at(x, y) {
        Kind::Solid => '#',
        Kind::Rock => 'R',
        Kind::Sand => 'S',
        Kind::Water => '~',
        _ => '.',
    };
    (0..level.height.into())
        .map(|y| (0..level.width.into()).map(|x| sign(x, y)).collect())
        .collect()
}

/// Checks that one warning holds all of `parts`.
#[track_caller]
fn assert_warns(level: &Level, parts: &[&str]) {
    let fits = |warning: &String| parts.iter().all(|part| warning.contains(part));
    assert!(level.warnings.iter().any(fits), "{parts:?} in {:?}", level.warnings);
}

fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

#[track_caller]
fn parse(bytes: impl AsRef<[u8]>) -> Level {
    import::parse(bytes.as_ref(), &Options::default()).unwrap()
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, kind: ErrorKind, cause: &str) {
    let error = import::parse(bytes.as_ref(), &Options::default()).unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(cause), "{error:?}");
}
