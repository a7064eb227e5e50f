//! Levels as the terrain of scenes, and in place of them.

use std::path::Path;

use bitfall_std::scene::{Options, Scene};

use crate::files::Folder;
use crate::write::{Png, layer, map, svg, tileset};

/// The first row of a scene's terrain, which is at most 8 px wide.
fn first_row(path: &Path) -> u8 {
    let scene = Scene::load(path).unwrap();
    scene.start(&Options::default()).unwrap().storage.world().terrain().bytes()[0]
}

fn colours(folder: &Folder) {
    let pixel = |c| match c {
        b'k' => vec![0, 0, 0, 255],
        b'w' => vec![255, 255, 255, 255],
        b'm' => vec![255, 0, 255, 255],
        _ => vec![255, 255, 255, 100],
    };
    folder.put("a.png", Png::RGBA.draw(&["kwmh"], pixel));
}

#[test]
fn a_scene_chooses_the_solid_rule() {
    let folder = Folder::new();
    colours(&folder);
    for (keys, expected) in [
        ("", 0b1110),
        ("solid = 'auto'\ninvert = true", 0b0001),
        ("solid = 'alpha'\nthreshold = 100.0", 0b1111),
        ("solid = 'brightness'", 0b0100),
        ("solid = 'brightness'\nthreshold = 90", 0b0110),
        ("solid = 'key'\nkey = '#FF00ff'", 0b1100),
        ("key = '#000000'", 0b0110),
    ] {
        let scene = folder.put("a.toml", format!("[terrain]\nimage = 'a.png'\n{keys}"));
        assert_eq!(first_row(&scene) >> 4, expected, "{keys}");
    }
}

#[test]
fn keys_that_do_not_fit_are_named() {
    let folder = Folder::new();
    colours(&folder);
    for (keys, key, cause) in [
        ("solid = 'alpah'", "solid", "alpha"),
        ("threshold = 9", "threshold", "needs solid"),
        ("solid = 'alpha'\nthreshold = 0.5", "threshold", "255"),
        ("solid = 'alpha'\nkey = '#000000'", "key", "needs solid"),
        ("solid = 'key'", "key", "the colour that is empty"),
        ("layers = []", "layers", "names no layer"),
        ("layers = ['a']", "image", "an image has none"),
    ] {
        let scene = folder.put("a.toml", format!("[terrain]\nimage = 'a.png'\n{keys}"));
        let error = Scene::load(scene).unwrap_err();
        assert_eq!(error.key(), Some(&*format!("terrain.{key}")));
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_scene_picks_layers_of_maps_and_drawings() {
    let folder = Folder::new();
    let layers = layer("name='a'", &["1,0"]) + &layer("name='b'", &["0,1"]);
    folder.put("a.tmx", map(2, 1, 1, &(tileset(1, "") + &layers)));
    folder.put("a.svg", svg("<path id='a' d='M0 0h1'/><path id='b' d='M0 0h2'/>"));
    let scene = |file, keys| folder.put("a.toml", format!("[terrain]\nimage = '{file}'\n{keys}"));
    for (keys, row, segments) in
        [("", 0xc0, 2), ("layers = 'b'", 0x40, 1), ("layers = ['a']", 0x80, 1)]
    {
        assert_eq!(first_row(&scene("a.tmx", keys)), row);
        let drawing = Scene::load(scene("a.svg", keys)).unwrap();
        let mut storage = drawing.start(&Options::default()).unwrap().storage;
        assert_eq!(storage.world().segments().len(), segments);
    }
}

#[test]
fn rain_comes_to_rest_on_the_floor_of_a_closed_cave() {
    let rows = [&["########"; 2][..], &["#......#"; 6], &["########"; 2]].concat();
    let folder = Folder::new();
    let scene = Scene::load(folder.put("cave", crate::write::png(&rows))).unwrap();
    let mut start = scene.start(&Options::default()).unwrap();
    let mut world = start.storage.world();
    while world.tick() < start.ticks {
        world.step().unwrap();
    }
    let heights: Vec<_> = bitfall::draw::particles(&world).map(|dot| dot.y).collect();
    assert!(heights.len() > 50 && heights.iter().all(|y| (2..8).contains(y)), "{heights:?}");
    assert!(heights.iter().filter(|&&y| y == 7).count() > heights.len() / 2, "{heights:?}");
}

const MARKED: &str = "<objectgroup name='things'>
    <object id='1' name='hero' type='spawn' x='10' y='4' width='4' height='8'/>
    <object id='2' type='spawn' x='30' y='6'><point/></object>
    <object id='3' type='vent' x='40' y='20' width='6' height='2'/>
    <object id='4' name='tilted' type='zone' x='9' y='9' width='6' height='2' rotation='9'/>
    <object id='5' type='plank' y='30' width='60' height='4'/></objectgroup>";

#[test]
fn markers_and_roles_give_the_world_that_numbers_do() {
    let folder = Folder::new();
    folder.put("a.tmx", map(8, 8, 8, MARKED));
    let digest = |text: &str| {
        let scene = Scene::load(folder.put("a.toml", text)).unwrap();
        scene.start(&Options::default()).unwrap().storage.world().digest()
    };
    let named = "terrain = { image = 'a.tmx', roles = { plank = 'one_way' } }
        body = [{ disc = 2, position = 'hero' }, { disc = 2, position = '#2' }]
        emitter = [{ area = 'vent' }, { position = 'vent' }]";
    let numbered = "size = [64, 64]\nshape = [{ polyline = [[0, 30], [60, 30]], one_way = true }]
        body = [{ disc = 2, position = [12, 8] }, { disc = 2, position = [30, 6] }]
        emitter = [{ area = [40, 20, 6, 2] }, { position = [43, 21] }]";
    assert_eq!(digest(named), digest(numbered));
    folder.put("b.tmx", map(8, 8, 8, &MARKED.replace("hero", "h\u{e9}ro")));
    let accented = named.replace("a.tmx", "b.tmx").replace("hero", "he\u{301}ro");
    assert_eq!(digest(&accented), digest(numbered));
    assert_ne!(digest(&named.replace("one_way", "solid")), digest(numbered));
}

#[test]
fn a_marker_or_a_role_that_does_not_fit_is_named() {
    let folder = Folder::new();
    folder.put("a.tmx", map(8, 8, 8, MARKED));
    for (keys, key, cause) in [
        ("cloud = [{ count = 1, position = 'hreo' }]", "cloud[0].position", "did you mean `hero`"),
        ("cloud = [{ count = 1, position = 'spawn' }]", "cloud[0].position", "2 markers"),
        ("cloud = [{ count = 1, area = 'tilted' }]", "cloud[0].area", "is turned"),
        ("terrain.roles.vent = 'snad'", "terrain.roles.vent", "did you mean `sand`"),
        ("terrain.roles.vnet = 'sand'", "terrain.image", "nothing named \"vnet\""),
        ("terrain.level = 'Pit'", "terrain.image", "only an LDtk project"),
    ] {
        let error = Scene::load(folder.put("a.toml", format!("terrain.image = 'a.tmx'\n{keys}")));
        let error = error.unwrap_err();
        assert!(error.key() == Some(key) && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_no_break_space_is_named() {
    for text in ["\u{a0}size = [9, 9]", "size = [9,\u{a0}9]"] {
        assert!(Scene::parse(text).unwrap_err().to_string().contains("no-break space (U+00A0)"));
    }
}
