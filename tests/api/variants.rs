//! Every force, command, limit and kind of thing reaches the places that the compiler does not lead to.

use std::fs;

use bitfall::{
    Anchor, Cause, Command, Edge, Effect, Event, Force, JointKind, Kind, Limits, Region, Shape,
};
use bitfall_std::scene::Scene;
use bitfall_tests::features::variants;
use bitfall_tests::script::Script;

const HEADER: &str = include_str!("../../core/ffi/include/bitfall.h");
const MODULE: &str = include_str!("../../core/ffi/js/api.txt");
const FORMATS: &str = include_str!("../../docs/formats.md");
const SCENES: &str = include_str!("../../docs/scenes.md");

fn snake_case(name: &str) -> String {
    let mark = |c: char| if c.is_uppercase() { format!("_{c}") } else { c.into() };
    name.chars().map(mark).collect::<String>()[1..].to_lowercase()
}

fn scripts() -> impl Iterator<Item = Script> {
    (0..20).map(|seed| Script::random(seed, 100))
}

/// The commands of the random scripts, as JSON.
fn drawn() -> String {
    serde_json::to_string(&scripts().map(|script| script.ticks).collect::<Vec<_>>()).unwrap()
}

/// Fails with all of the places that lack `name`.
fn require<const N: usize>(name: &str, places: [(&str, bool); N]) {
    let lacking: Vec<_> = places.iter().filter(|(_, has)| !has).map(|(place, _)| place).collect();
    assert!(lacking.is_empty(), "add {name} to {lacking:?}");
}

#[test]
fn each_force_is_everywhere() {
    let (drawn, forces) = (drawn(), variants::<Force>());
    let kinds = Scene::parse("size = [9, 9]\n[[force]]\ntype = \"?\"").unwrap_err().to_string();
    assert!(forces.len() >= 5, "{forces:?}");
    // A user's force is Rust code.
    for (tag, name) in forces.iter().enumerate().filter(|(_, name)| *name != "User") {
        let word = snake_case(name);
        let places = [
            ("docs/formats.md", FORMATS.contains(&format!(" {tag} {word}: "))),
            ("scenes", kinds.contains(&word)),
            ("docs/scenes.md", SCENES.contains(&format!("| `\"{word}\"` |"))),
            ("C", HEADER.contains(&format!("#define BF_FORCE_{} ", word.to_uppercase()))),
            ("Dice::force", drawn.contains(&format!("{{\"{name}\":"))),
        ];
        require(name, places);
    }
}

#[test]
fn each_command_is_everywhere() {
    const NOT_IN_SCENES: [&str; 5] =
        ["RemoveForce", "SetMaterial", "SetBody", "SetParticle", "RemoveParticle"];
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../std-shim/src/scene"));
    let scenes: String =
        folder.unwrap().filter_map(|file| fs::read_to_string(file.unwrap().path()).ok()).collect();
    let table = FORMATS.lines().skip_while(|line| !line.starts_with("| First byte | Command |"));
    let tags: Vec<usize> = (table.skip(2).map_while(|row| row.split('|').nth(1)))
        .map(|cell| cell.split("to").map(|tag| tag.trim().parse().unwrap()).collect::<Vec<_>>())
        .flat_map(|ends| ends[0]..=ends[ends.len() - 1])
        .collect();

    let (drawn, commands) = (drawn(), variants::<Command>());
    assert_eq!(tags, Vec::from_iter(0..commands.len()), "the commands in docs/formats.md");
    for name in &commands {
        // Other languages hand over the whole mask.
        let call = if name == "PatchSprite" { "SetSprite" } else { name };
        let method = format!("    {}{}(", call[..1].to_lowercase(), &call[1..]);
        let in_scenes = scenes.contains(&format!("Command::{name}"));
        let places = [
            ("scenes", in_scenes || NOT_IN_SCENES.contains(&name.as_str())),
            ("C", HEADER.contains(&format!(" bf_world_{}(", snake_case(call)))),
            ("JavaScript", MODULE.contains(&method)),
            ("Dice::command", drawn.contains(&format!("\"{name}\""))),
        ];
        require(name, places);
    }
}

#[test]
fn each_limit_is_everywhere() {
    let json = |limits: Limits| serde_json::to_value(limits).unwrap();
    let drawn: Vec<_> = scripts().map(|script| json(script.setup.limits)).collect();
    let row = FORMATS.lines().find(|line| line.starts_with("| limits |")).unwrap();
    for name in json(Limits::NONE).as_object().unwrap().keys() {
        let places = [
            ("docs/formats.md", row.contains(&name.replace('_', " "))),
            ("docs/scenes.md", SCENES.contains(&format!("`{name}`"))),
            ("C", HEADER.contains(&format!("#define BF_STORE_{} ", name.to_uppercase()))),
            ("Script::random", drawn.iter().any(|limits| limits[name] != 0)),
        ];
        require(name, places);
    }
}

#[test]
fn each_kind_of_thing_is_in_c_in_javascript_and_in_the_random_scripts() {
    let sides: Vec<_> = scripts().map(|script| script.setup.edges.sides()).collect();
    let drawn = drawn() + &serde_json::to_string(&sides).unwrap();
    for (names, prefix, union) in [
        (variants::<Effect>(), "EFFECT", "EffectKind"),
        (variants::<JointKind>(), "JOINT", "JointKind"),
        (variants::<Anchor>(), "ANCHOR", "Anchor"),
        (variants::<Shape>(), "SHAPE", "Shape"),
        (variants::<Region>(), "REGION", "RegionKind"),
        (variants::<Kind>(), "KIND", "Kind"),
        (variants::<Edge>(), "EDGES", "Edges"),
    ] {
        assert!(names.len() >= 3, "{names:?}");
        for name in names {
            let [c, javascript] = abroad(&name, prefix, union);
            require(&name, [c, javascript, ("Dice", drawn.contains(&format!("\"{name}\"")))]);
        }
    }
}

#[test]
fn each_event_is_in_c_and_in_javascript() {
    // There, each cause of a death is a kind of event.
    let causes = variants::<Cause>().into_iter().map(|name| name.replace("Hit", "DiedOnHit"));
    for name in variants::<Event>().into_iter().filter(|name| name != "Death").chain(causes) {
        require(&name, abroad(&name, "EVENT", "EventKind"));
    }
}

/// Whether the header has a constant for a variant, and the module has it in a union.
fn abroad(name: &str, prefix: &str, union: &str) -> [(&'static str, bool); 2] {
    let words = MODULE.lines().find(|line| line.starts_with(&format!("export type {union} = ")));
    let word = format!("\"{}{}\"", name[..1].to_lowercase(), &name[1..]);
    let constant = format!("#define BF_{prefix}_{} ", snake_case(name).to_uppercase());
    [("C", HEADER.contains(&constant)), ("JavaScript", words.unwrap().contains(&word))]
}
