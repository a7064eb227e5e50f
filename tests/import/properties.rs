//! Tiled's custom properties: as data of markers, and as what says how things collide.

use bitfall_std::import::{Kind, Level, Property, Role};

use crate::write::{image, layer, map, properties, tileset};
use crate::{FREE, SOLID, assert_warns, kinds, outlines, parse, picture, with_layers, with_roles};

/// A tile layer with properties.
fn said(attributes: &str, pairs: &[(&str, &str)], row: &str) -> String {
    layer(attributes, &[row]).replace("<data", &(properties(pairs) + "<data"))
}

fn tile(id: u32, pairs: &[(&str, &str)]) -> String {
    format!("<tile id='{id}'>{}</tile>", properties(pairs))
}

#[test]
fn values_are_the_same_in_xml_and_json() {
    let marked = |level: Level| level.markers[0].properties.clone();
    let xml = marked(parse(map(1, 1, 1, "<objectgroup><object name='a'><properties>
        <property name='n' type='float' value='-2.5'/><property name='s' value='7'/>
        <property name='t'>a\nb</property><property name='to' type='object' value='4'/>
        <property name='c' type='class'><properties><property name='on' type='bool' value='true'/>
        </properties></property><property name='l' type='list'><item type='int' value='1'/></property>
        </properties></object></objectgroup>")));
    let json = |properties| {
        marked(parse(format!(
            r#"{{"width": 1, "height": 1, "tilewidth": 1, "tileheight": 1, "layers": [
            {{"type": "objectgroup", "objects": [{{"name": "a", "properties": {properties}}}]}}]}}"#
        )))
    };
    let listed = r#"[{"name": "n", "type": "float", "value": -2.5}, {"name": "s", "value": "7"},
        {"name": "t", "value": "a\nb"}, {"name": "to", "type": "object", "value": 4},
        {"name": "c", "type": "class", "value": {"on": true}},
        {"name": "l", "type": "list", "value": [{"type": "int", "value": 1}]}]"#;
    assert_eq!(xml, json(listed));
    assert_eq!(
        xml,
        json(r#"{"n": -2.5, "s": "7", "t": "a\nb", "to": 4, "c": {"on": true}, "l": [1]}"#)
    );
    assert_eq!([&xml["n"], &xml["s"]], [&Property::Number(-2.5), &Property::Text("7".into())]);
}

#[test]
fn layers_say_whether_they_collide() {
    let layers = said("name='sky'", &[("Collides", "false")], "1,1,0,0")
        + &said("name='hit' visible='0'", &[("collision", "yes")], "0,0,1,0")
        + &said("name='far' parallaxx='0.5'", &[("solid", "often")], "0,0,0,1");
    let text = map(4, 1, 1, &(tileset(1, &tile(0, &[("collides", "true")])) + &layers));
    let level = parse(&text);
    assert_eq!(
        (picture(&level), &level.solid_layers),
        (vec!["..##".into()], &vec!["hit".into(), "far".into()])
    );
    assert_warns(&level, &["layer \"far\"", "parallax"]);
    assert_warns(&level, &["`solid`", "not true or false"]);
    assert_eq!(picture(&with_layers(&text, &["sky"])), ["##.."]);
    assert_eq!(picture(&with_roles(&text, &[("sky", SOLID), ("hit", FREE)])), ["##.#"]);
}

#[test]
fn a_tile_overrides_its_tileset_and_its_layer() {
    let tiles = tile(0, &[("collides", "true")])
        + &tile(1, &[("collides", "false")])
        + &tile(2, &[("kind", "Rock")])
        + "<tile id='3' type='sea'/>";
    let text = |pairs| map(5, 1, 1, &(tileset(1, &tiles) + &said("", pairs, "1,2,3,4,5")));
    let level = parse(text(&[]));
    assert_eq!(kinds(&level), ["#.R##"]);
    assert_warns(&level, &["no property `collides`", "tileset \"rock\""]);
    let level = with_roles(&text(&[]), &[("rock", FREE), ("sea", Role::Terrain(Kind::Water))]);
    assert_eq!((kinds(&level), picture(&level)), (vec!["#.R~.".into()], vec!["#.#..".into()]));
    assert_eq!(level.warnings, [""; 0]);
    assert_eq!(kinds(&parse(text(&[("kind", "sand")]))), ["S.RSS"]);
}

#[test]
fn old_json_lists_the_properties_of_tiles_apart() {
    let level = parse(
        r#"{"width": 2, "height": 1, "tilewidth": 1, "tileheight": 1, "tilesets": [{"firstgid": 1,
        "tilewidth": 1, "tileheight": 1, "tiles": {"0": {"type": "a"}},
        "tileproperties": {"0": {"collides": "false"}}}],
        "layers": [{"width": 2, "height": 1, "data": [1, 2]}]}"#,
    );
    assert_eq!(picture(&level), [".#"]);
}

#[test]
fn one_way_tiles_give_their_tops_as_one_ledge() {
    let set = tileset(2, &(image(&["..##", "####"]) + &tile(0, &[("oneWay", "true")])));
    let level = parse(map(4, 1, 2, &(set + &layer("", &["1,1,2,1"]))));
    assert_eq!(outlines(&level), ["0,1 4,1 ^", "6,1 8,1 ^"]);
    assert_eq!(picture(&level), ["....##..", "....##.."]);

    let shape = format!(
        "<object y='1' width='2' height='1'>{}</object>",
        properties(&[("one_way", "true")])
    );
    let set = tileset(2, &format!("<tile id='0'><objectgroup>{shape}</objectgroup></tile>"));
    let level = parse(map(1, 1, 2, &(set + &layer("", &["1"]))));
    assert_eq!(
        (outlines(&level), picture(&level)),
        (vec!["0,1 2,1 ^".into()], vec!["..".into(); 2])
    );
}

#[test]
fn objects_say_what_they_are() {
    let object = |place, pairs| format!("<object {place}>{}</object>", properties(pairs));
    let objects = object("width='2' height='2'", &[("kind", "sand")])
        + &object("x='1' y='1' width='3' height='1' type='Water'", &[])
        + &object("x='4' width='1' height='1'", &[("collides", "false")])
        + &object("x='4' y='2' gid='1'", &[("one-way", "true")]);
    let level =
        parse(map(5, 2, 1, &format!("{}<objectgroup>{objects}</objectgroup>", tileset(1, ""))));
    assert_eq!(kinds(&level), ["SS...", "SS~~."]);
    assert_eq!(outlines(&level), ["4,1 5,1 ^"]);
}
