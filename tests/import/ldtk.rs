//! LDtk projects.

use bitfall::Vec2;
use bitfall_std::import::{self, ErrorKind, Property, Role};

use crate::files::Folder;
use crate::{FREE, assert_refused, assert_warns, kinds, options, outlines, parse, with_roles};

const PIT: &str = r#"{"identifier": "Pit", "pxWid": 8, "pxHei": 4, "layerInstances": [
    {"__identifier": "Things", "__type": "Entities", "__pxTotalOffsetX": 1, "entityInstances": [
        {"__identifier": "Player", "iid": "a-1", "px": [3, 4], "__pivot": [0.5, 1], "width": 2,
         "height": 3, "fieldInstances": [{"__identifier": "Name", "__value": "hero"},
         {"__identifier": "bag", "__value": [1, null]}]}]},
    {"__identifier": "Art", "__type": "Tiles"},
    {"__identifier": "Ground", "__type": "IntGrid", "layerDefUid": 7, "visible": true,
     "__cWid": 4, "__cHei": 2, "__gridSize": 2, "intGridCsv": [0,4,4,0, 1,2,3,5]}]}"#;

fn project(levels: &str) -> String {
    format!(
        r#"{{"jsonVersion": "1.5.3", "defs": {{"layers": [{{"uid": 7, "intGridValues": [
        {{"value": 1, "identifier": "walls"}}, {{"value": 2, "identifier": "Sand"}},
        {{"value": 3, "identifier": "ladder"}}, {{"value": 4, "identifier": "one_way"}},
        {{"value": 5, "identifier": null}}]}}]}}, {levels}}}"#
    )
}

fn pit() -> String {
    project(&format!(r#""levels": [{PIT}]"#))
}

#[test]
fn grid_values_are_kinds_by_their_names_or_by_roles() {
    let level = parse(pit());
    assert_eq!(kinds(&level), ["........", "........", "##SS####", "##SS####"]);
    assert_eq!(outlines(&level), ["2,0 6,0 ^"]);
    assert_eq!(level.solid_layers, ["Ground"]);
    assert_warns(&level, &["\"ladder\"", "`roles`"]);
    let roles = [("ladder", FREE), ("Ground/5", Role::Terrain(import::Kind::Water))];
    assert_eq!(kinds(&with_roles(&pit(), &roles))[3], "##SS..~~");
    let moved = parse(pit().replace("\"visible\"", "\"__pxTotalOffsetY\": -1, \"visible\""));
    assert_eq!(kinds(&moved), ["........", "##SS####", "##SS####", "........"]);
}

#[test]
fn entities_are_markers() {
    let marker = parse(pit()).markers.remove(0);
    assert_eq!(
        [marker.name, marker.class, marker.id, marker.layer],
        ["hero", "Player", "a-1", "Things"]
    );
    assert_eq!((marker.position, marker.center.to_f64()), (Vec2::from_int(4, 4), [4.0, 2.5]));
    assert_eq!(
        marker.properties["bag"],
        Property::List(vec![Property::Number(1.0), Property::Null])
    );
}

#[test]
fn a_level_is_chosen_by_name_wherever_it_is_kept() {
    let folder = Folder::new();
    let other = r#"{"identifier": "Top", "pxWid": 1, "pxHei": 1, "layerInstances": []}"#;
    let apart =
        r#"{"identifier": "Pit", "layerInstances": null, "externalRelPath": "a/Pit.ldtkl"}"#;
    folder.put("a/Pit.ldtkl", PIT);
    for (levels, name) in [
        (format!(r#""levels": [{other}, {PIT}]"#), "Pit"),
        (format!(r#""levels": [{other}, {apart}]"#), "Pit"),
        (
            format!(
                r#""levels": [], "worlds": [{{"identifier": "W", "levels": [{other}, {PIT}]}}]"#
            ),
            "W/Pit",
        ),
    ] {
        let path = folder.put("a.ldtk", project(&levels));
        let load =
            |name: Option<&str>| import::load(&path, &options(|o| o.level = name.map(Into::into)));
        assert_eq!(kinds(&load(Some(name)).unwrap()), kinds(&parse(pit())));
        let first = load(None).unwrap();
        assert_eq!(first.width, 1);
        assert_warns(&first, &["`level`", name]);
        assert!(load(Some("Pot")).unwrap_err().to_string().contains("Top"));
    }
}

#[test]
fn a_project_that_cannot_be_read_says_why() {
    use ErrorKind::{Invalid, TooLarge, Unsupported};
    for (from, to, kind, cause) in [
        ("1,2,3,5", "1,2,3", Invalid, "level \"Pit\": layer \"Ground\": it should hold 8 cells"),
        ("1,2,3,5", "1,2,3,-5", Invalid, "holds -5"),
        ("intGridCsv", "intGrid", Invalid, "LDtk 0.8"),
        ("\"__cWid\": 4", "\"__cWid\": 9000000", TooLarge, "16777216"),
        ("\"pxWid\": 8", "\"pxWid\": 90000", TooLarge, "a side"),
        ("[3, 4]", "3", Invalid, "`px`"),
    ] {
        assert_refused(pit().replace(from, to), kind, cause);
    }
    assert_refused(PIT, Unsupported, "give the project");
    assert_refused(&pit()[..300], Invalid, "cut short");
}
