//! Kinds in scenes and maps.

use bitfall_std::scene::{Options, Scene};

use crate::*;

#[test]
fn a_tiled_layer_brings_its_kind() {
    let folder = tempfile::tempdir().unwrap();
    let layer = |kind: &str, x: i32| {
        format!(
            "<objectgroup name='{kind}'><properties><property name='kind' value='{kind}'/></properties>\
             <object x='{x}' y='1' width='2' height='1'/></objectgroup>"
        )
    };
    let layers = layer("water", 0) + &layer("sand", 1) + &layer("rock", 2);
    let map = format!(
        "<map orientation='orthogonal' width='5' height='2' tilewidth='1' tileheight='1'>{layers}</map>"
    );
    std::fs::write(folder.path().join("a.tmx"), map).unwrap();
    std::fs::write(folder.path().join("a.toml"), "terrain.image = 'a.tmx'").unwrap();
    for file in ["a.toml", "a.tmx"] {
        let scene = Scene::load(folder.path().join(file)).unwrap();
        assert_eq!(scene.warnings(), [""; 0]);
        assert_eq!(
            picture(&scene.start(&Options::default()).unwrap().storage.world()),
            ".....\n~sRR.\n"
        );
    }
}

#[test]
fn a_scene_has_kinds_only_if_it_uses_them() {
    let has_kinds = |text: &str| {
        let scene = Scene::parse(&format!("size = [9, 9]\n{text}")).unwrap();
        scene.start(&Options::default()).unwrap().storage.world().has_kinds()
    };
    assert!(!has_kinds("event = [{ tick = 0, fill = { area = [0, 0, 2, 2], kind = 'solid' } }]"));
    assert!(!has_kinds("material.cork.density = 0.2"));
    assert!(has_kinds("event = [{ tick = 9, fill = { area = [0, 0, 2, 2], kind = 'rock' } }]"));
    assert!(has_kinds(
        "event = [{ tick = 9, stamp = { mask = ['#'], at = [1, 1], kind = 'water' } }]"
    ));
    assert!(has_kinds("material.grain.settles = 'sand'"));
}

#[test]
fn bad_keys_name_their_cause() {
    for (text, cause) in [
        (
            "event = [{ tick = 0, fill = { area = [0, 0, 2, 2], kind = 'snad' } }]",
            "did you mean `sand`",
        ),
        ("event = [{ tick = 0, carve = { area = [0, 0, 2, 2], kind = 'sand' } }]", "kind"),
        ("material.a.settles = 'lava'", "material.a.settles"),
        ("material.a.density = 0", "from 0.004 to 255"),
    ] {
        let error = Scene::parse(&format!("size = [9, 9]\n{text}")).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let mut options = Options::default();
    options.read_only = true;
    let error = Scene::parse("size = [9, 9]\nmaterial.a.settles = 'sand'")
        .unwrap()
        .start(&options)
        .unwrap_err();
    assert!(error.to_string().contains("cannot be read-only, since it has rock, sand or water"));
}
