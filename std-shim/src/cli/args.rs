//! What the arguments of several subcommands share.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use bitfall_std::scene::{BuiltIn, Scene};
use lexopt::{Arg, Parser};

use crate::failure::{Failure, Result};

/// Reads a subcommand's arguments, and returns those that are not options: one for each of `names`.
/// `option` is given the name of each `--option`, and says whether it knows it.
///
/// Returns `None` if `--help` was asked for.
pub(crate) fn read<const N: usize>(
    parser: &mut Parser,
    names: [&str; N],
    mut option: impl FnMut(&str, &mut Parser) -> Result<bool>,
) -> Result<Option<[PathBuf; N]>> {
    let mut paths = Vec::new();
    while let Some(arg) = parser.next()? {
        let name = match arg {
            Arg::Short('h') | Arg::Long("help") => return Ok(None),
            Arg::Short(letter) => format!("-{letter}"),
            Arg::Long(name) => format!("--{name}"),
            Arg::Value(_) if paths.len() == N => return Err(arg.unexpected().into()),
            Arg::Value(path) => {
                paths.push(PathBuf::from(path));
                continue;
            }
        };
        if !option(&name, parser)? {
            return Err(Failure::usage(format!("{name:?} is not an option of this command")));
        }
    }
    let missing = |paths: Vec<_>| Failure::usage(format!("{} is missing", names[paths.len()]));
    paths.try_into().map(Some).map_err(missing)
}

/// The value of `option`, as a number within bounds.
pub(crate) fn number<T: FromStr + PartialOrd + Display>(
    parser: &mut Parser,
    option: &str,
    bounds: RangeInclusive<T>,
) -> Result<T> {
    let text = parser.value()?;
    let number = text.to_str().and_then(|text| text.parse().ok());
    number.filter(|number| bounds.contains(number)).ok_or_else(|| {
        let kind = if "0.5".parse::<T>().is_ok() { "number" } else { "whole number" };
        let (least, most) = bounds.into_inner();
        Failure::input(format!("{option}: must be a {kind} from {least} to {most}, not {text:?}"))
    })
}

/// The value of `option`, as the name of a file to write.
pub(crate) fn path(parser: &mut Parser, option: &str) -> Result<PathBuf> {
    let path = parser.value()?;
    if path == "-" {
        return Err(Failure::input(format!("{option}: for standard output, give /dev/stdout")));
    }
    if path.is_empty() || path.as_encoded_bytes().starts_with(b"--") {
        return Err(Failure::input(format!("{option}: must be a file's name, not {path:?}")));
    }
    Ok(path.into())
}

/// The scene in a file or, where there is no such file, the built-in one of that name.
pub(crate) fn scene(path: &Path) -> Result<Scene> {
    load(path).inspect(crate::level::explain)
}

fn load(path: &Path) -> Result<Scene> {
    let built_in = path.to_str().and_then(BuiltIn::named);
    if let Some(scene) = built_in.filter(|_| path.is_dir() || path.symlink_metadata().is_err()) {
        return Ok(scene.load()?);
    }
    Scene::load(path).map_err(|error| {
        if path.exists() || path.extension().is_some() {
            return error.into();
        }
        let names: Vec<_> = BuiltIn::ALL.iter().map(|scene| scene.name).collect();
        Failure::input(format!("{error}; the built-in scenes are {}", names.join(", ")))
    })
}
