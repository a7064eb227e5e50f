//! The core's modules import in one direction: that of the table in `docs/architecture.md`.
//! No two files or folders side by side import each other.
//!
//! Every path from `crate` or `super` counts, in a `use` or not, and is followed through each
//! re-export. Comments, unit tests and calls of methods do not count.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Names from the crate's root down.
type Route = Vec<String>;

/// The words and marks of a file's code.
fn tokens(source: &str) -> Vec<String> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let (mut spaced, is_word) = (String::new(), |c: char| c.is_alphanumeric() || c == '_');
    for line in code.lines().filter(|line| !line.trim_start().starts_with("//")) {
        line.chars()
            .for_each(|c| if is_word(c) { spaced.push(c) } else { spaced.extend([' ', c, ' ']) });
        spaced.push(' ');
    }
    spaced.replace(":  :", "::").split_whitespace().map(String::from).collect()
}

/// Takes a path, or a tree of them, off the front of `rest`. Gives each with the name that it binds.
fn tree(rest: &mut &[String], mut route: Route, found: &mut Vec<(Route, String)>) {
    let take = |rest: &mut &[String], mark| {
        rest.first().is_some_and(|first| first == mark) && rest.split_off_first().is_some()
    };
    loop {
        if take(rest, "{") {
            while !take(rest, "}") {
                tree(rest, route.clone(), found);
                take(rest, ",");
            }
            return;
        }
        match rest.split_off_first().unwrap().as_str() {
            "crate" => route.clear(),
            "super" => drop(route.pop()),
            "self" => {}
            name => route.push(name.into()),
        }
        if !take(rest, "::") {
            let alias = if take(rest, "as") { rest.split_off_first() } else { route.last() };
            return found.push((route.clone(), alias.cloned().unwrap_or_default()));
        }
    }
}

/// The imports that go against `order`, in which a module may import only those after it, and
/// the neighbours that import each other.
fn violations(order: &[&str], files: &BTreeMap<Route, String>) -> BTreeSet<String> {
    let (mut bound, mut paths) = (BTreeMap::new(), Vec::new());
    for (module, source) in files {
        let all = tokens(source);
        let mut rest = all.as_slice();
        while let [first, second, ..] = rest {
            let (is_use, mut found) = (first == "use" && second != "<", Vec::new());
            if is_use || (["crate", "super"].contains(&first.as_str()) && second == "::") {
                rest = &rest[is_use.into()..];
                tree(&mut rest, module.clone(), &mut found);
            } else {
                rest = &rest[1..];
            }
            for (route, name) in found {
                if is_use {
                    bound.insert([module.as_slice(), &[name]].concat(), route.clone());
                }
                paths.extend(module.first().map(|from| (module, from, route)));
            }
        }
    }

    let rank = |name: &String| order.iter().position(|listed| listed == name);
    let unlisted =
        files.keys().filter_map(|module| module.first()).filter(|top| rank(top).is_none());
    let mut faults: BTreeSet<_> = unlisted.map(|top| format!("{top} has no layer")).collect();
    let mut neighbours = BTreeSet::new();
    for (module, from, mut route) in paths {
        let written = route.join("::");
        for hop in 0..8 {
            let to = route.first().filter(|top| files.contains_key(&vec![(*top).clone()]));
            if let Some(to) = to.filter(|to| rank(to) < rank(from)) {
                faults.insert(format!("{from} imports {to}, by {written}"));
            }
            match (1..=route.len()).find_map(|len| Some((len, bound.get(&route[..len])?))) {
                Some((len, target)) if *target != route[..len] => {
                    route = [target, &route[len..]].concat()
                }
                _ if to.is_none() && hop == 0 => {
                    faults.insert(format!("{from} imports {written}, which is not found"));
                }
                _ => break,
            }
        }
        let shared = module.iter().zip(&route).take_while(|(a, b)| a == b).count();
        if let Some((own, other)) = module.get(..=shared).zip(route.get(..=shared))
            && shared > 0
        {
            neighbours.insert((own.join("::"), other.join("::")));
        }
    }
    for (a, b) in neighbours.iter().filter(|(a, b)| a < b) {
        if neighbours.contains(&(b.clone(), a.clone())) {
            faults.insert(format!("{a} and {b} import each other"));
        }
    }
    faults
}

fn read(folder: &Path, module: &[String], files: &mut BTreeMap<Route, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let own = if let "lib" | "mod" = name {
            module.to_vec()
        } else {
            [module, &[name.into()]].concat()
        };
        if path.is_dir() {
            read(&path, &own, files);
        } else if name != "tests" {
            files.insert(own, fs::read_to_string(&path).unwrap().replace('\r', ""));
        }
    }
}

/// The violations in the core, with a line added to the top of one module.
fn in_the_core(module: &str, planted: &str) -> Vec<String> {
    let page = include_str!("../../docs/architecture.md");
    let table = page.lines().skip_while(|line| !line.starts_with("| Modules |"));
    let cells = table.map_while(|row| row.split('|').nth(1));
    let order: Vec<_> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();

    let mut files = BTreeMap::new();
    read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../core/src"), &[], &mut files);
    let module: Route = module.split("::").map(String::from).collect();
    files.entry(module).or_default().insert_str(0, &format!("{planted}\n"));
    violations(&order, &files).into_iter().collect()
}

#[test]
fn imports_run_downwards() {
    assert_eq!(in_the_core("math", ""), [""; 0]);
}

#[test]
fn an_upward_import_is_found_however_it_is_written() {
    for (module, line, fault) in [
        ("math", "use crate::world::World;", "math imports world, by world::World"),
        ("client::frame", "use crate::{Vec2, Mask as M};", "client imports terrain, by Mask"),
        ("client", "type A = crate::Limits;", "client imports world, by Limits"),
        ("math::angle", "use super::super::{draw::{self}};", "math imports draw, by draw"),
        ("terrain", "use crate::geometry::*;", "terrain imports geometry, by geometry::*"),
        ("math", "use crate::*;", "math imports *, which is not found"),
        ("world::limits", "use crate::Error;", "world::error and world::limits import each other"),
        ("novel", "", "novel has no layer"),
    ] {
        assert_eq!(in_the_core(module, line), [fault]);
    }
}

#[test]
fn the_files_that_the_architecture_names_exist() {
    let page = include_str!("../../docs/architecture.md");
    let named: Vec<_> = page.split('`').filter(|word| word.ends_with(".rs")).collect();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../core/src");
    assert!(named.len() > 20, "{named:?}");
    assert_eq!(named.iter().find(|file| !root.join(file).is_file()), None);
}
