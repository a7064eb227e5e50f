//! Tiled's objects and the collision shapes of tiles.

use bitfall_std::import::{Level, Marker};

use crate::write::{image, layer, map, svg, tileset};
use crate::{SOLID, assert_warns, outlines, parse, picture, with_roles};

const WEDGE: &str = "<tile id='0'><objectgroup><object x='1' y='0'>\
    <polygon points='0,0 2,0 0,1'/></object><object><point/></object></objectgroup></tile>";

fn objects(content: &str) -> String {
    map(16, 12, 4, &format!("{}<objectgroup>{content}</objectgroup>", tileset(4, WEDGE)))
}

#[test]
fn objects_turn_about_their_position_and_move_with_their_groups() {
    let content = "<group offsetx='10' offsety='0.5'><objectgroup offsety='20'>
        <object x='1' y='2' width='4' height='3' rotation='90'/>
        <object x='1' y='2' rotation='30'><polyline points='0,0 10,0'/></object>
        <object><polygon points='0,0 4,0 4,0 -1,2.25'/></object>
        <object width='4' height='4' visible='0'/>
        <object width='4' height='4'><text>exit</text></object>
        <object x='3'><point/></object><object x='3'/>
        </objectgroup></group>";
    let expected =
        ["11,22.5 11,26.5 8,26.5 8,22.5 z", "11,22.5 19.66,27.5", "10,20.5 14,20.5 9,22.75 z"];
    assert_eq!(outlines(&parse(map(9, 9, 4, content))), expected);
}

#[test]
fn shapes_have_the_same_bits_in_xml_json_and_svg() {
    let xml = objects(
        "<object x='10.1' y='5' width='20' height='8' rotation='33.3'><ellipse/></object>
         <object width='20' height='8' type='wall'><capsule/></object>
         <object y='1'><polyline points='0,0 0.3,7'/></object>",
    );
    let json = r#"{"width": 16, "height": 12, "tilewidth": 4, "tileheight": 4, "layers": [
        {"type": "group", "layers": [{"type": "objectgroup", "objects": [
            {"x": 10.1, "y": 5, "width": 20, "height": 8, "rotation": 33.3, "ellipse": true},
            {"width": 20, "height": 8, "ellipse": false, "capsule": true, "type": "wall"},
            {"y": 1, "polyline": [{"x": 0, "y": 0}, {"y": 7, "x": 0.3}]}]}]}]}"#;
    let drawing =
        svg("<ellipse cx='10' cy='4' rx='10' ry='4' transform='translate(10.1 5) rotate(33.3)'/>
         <rect width='20' height='8' rx='4'/><path d='M0 1l.3 7'/>");
    assert_eq!(parse(&xml).outlines.len(), 3);
    assert_eq!(parse(&xml), parse(json));
    assert_eq!(parse(&xml).outlines, parse(drawing).outlines);
}

#[test]
fn collision_shapes_flip_with_their_tiles() {
    let cells = layer("offsetx='0.25'", &["1,2147483649", "1073741825,2684354561"]);
    let expected = [
        "1.25,0 3.25,0 1.25,1 z",
        "7.25,0 5.25,0 7.25,1 z",
        "1.25,8 3.25,8 1.25,7 z",
        "8.25,5 8.25,7 7.25,5 z",
    ];
    assert_eq!(outlines(&parse(map(2, 2, 4, &(tileset(4, WEDGE) + &cells)))), expected);
}

#[test]
fn a_tile_object_scales_flips_and_turns_its_collision_shapes() {
    let drawn = |attributes: &str| objects(&format!("<object x='20' y='30' {attributes}/>"));
    assert_eq!(outlines(&parse(drawn("gid='1'"))), ["21,26 23,26 21,27 z"]);
    let turned = drawn("gid='2147483649' width='8' height='12' rotation='90'");
    assert_eq!(outlines(&parse(turned)), ["32,36 32,32 29,36 z"]);
    for (alignment, expected) in
        [("center", "19,28 21,28 19,29 z"), ("topright", "17,30 19,30 17,31 z")]
    {
        let map =
            drawn("gid='1'").replace("name=", &format!("objectalignment='{alignment}' name="));
        assert_eq!(outlines(&parse(map)), [expected]);
    }
}

#[test]
fn an_infinite_map_moves_its_shapes_with_its_origin() {
    let map = objects("<object x='-2.5' y='1'><polyline points='0,0 70,0'/></object>");
    let level = parse(map.replace("<map", "<map infinite='1'"));
    assert_eq!((level.width, outlines(&level)), (71, vec!["0.5,1 70.5,1".into()]));
    assert_eq!(level.origin, [-3, 0]);
}

/// A tile shaped like an L, on a map of 6 x 6 px.
fn tile_object(attributes: &str) -> Level {
    let set = tileset(2, &image(&["#.", "##"]));
    parse(map(3, 3, 2, &format!("{set}<objectgroup><object id='7' {attributes}/></objectgroup>")))
}

#[test]
fn a_tile_object_without_shapes_collides_by_its_pixels() {
    for (attributes, expected) in [
        ("gid='1' x='1' y='3'", ["......", ".#....", ".##...", "......"]),
        ("gid='2147483649' x='1' y='3'", ["......", "..#...", ".##...", "......"]),
        ("gid='1073741825' x='1' y='3'", ["......", ".##...", ".#....", "......"]),
        ("gid='1' x='-1' y='4' width='6' height='4'", ["##....", "##....", "#####.", "#####."]),
        (
            "gid='1' x='1' width='4' height='2' rotation='90'",
            [".##...", ".##...", ".#....", ".#...."],
        ),
        ("gid='1' x='4' y='1' rotation='180'", ["......", "..##..", "...#..", "......"]),
    ] {
        let level = tile_object(attributes);
        assert_eq!(picture(&level)[..4], expected, "{attributes}");
        assert_warns(&level, &["object 7", "`collides`"]);
    }
    let diamond = tile_object("gid='1' x='0' y='3' width='4' height='4' rotation='45'");
    assert_eq!(picture(&diamond), ["..#...", ".###..", "###...", ".##...", "..##..", "......"]);
}

#[test]
fn a_typed_object_is_a_wall_only_if_something_says_so() {
    let boxed = |attributes, content| {
        objects(&format!("<object {attributes} width='4' height='2'>{content}</object>"))
    };
    let collides = "<properties><property name='collides' type='bool' value='true'/></properties>";
    for (attributes, content, walls) in [
        ("name='ledge 3'", "", 1),
        ("type='Platforms'", "", 1),
        ("type='Trigger'", "", 0),
        ("class='Trigger'", "", 0),
        ("type='Trigger' gid='1'", "", 0),
        ("type='Trigger'", collides, 1),
    ] {
        let level = parse(boxed(attributes, content));
        assert_eq!((level.outlines.len(), level.markers.len()), (walls, 1), "{attributes}");
    }
    let trigger = boxed("type='Trigger'", "");
    assert_warns(&parse(&trigger), &["Trigger", "`roles`"]);
    let level = with_roles(&trigger, &[("Trigger", SOLID)]);
    assert_eq!((level.outlines.len(), level.warnings.len()), (1, 0));
}

#[test]
fn markers_come_from_all_layers_with_their_places() {
    let content = "<object id='1' name='start' x='-3' y='5'><point/></object>
        <object id='2' type='door' x='10' y='10' width='4' height='2' rotation='90'/>
        <object id='3' name='coin' gid='1' x='20' y='20'/><object id='4' x='9'><point/></object>
        <object id='5' name='path' x='1'><polyline points='0,0 -2,8 6,4'/></object>";
    let text = objects(content).replace(
        "<objectgroup><object id",
        "<objectgroup name='things' visible='0' offsety='1'><object id",
    );
    let level = parse(text);
    let brief = |it: &Marker| {
        format!(
            "{}{} {} {} {} {}",
            it.name,
            it.class,
            it.position,
            it.center,
            it.size,
            it.angle.turns()
        )
    };
    let expected = [
        "start (-3, 6) (-3, 6) (0, 0) 0",
        "door (10, 11) (9, 13) (4, 2) 0.25",
        "coin (20, 21) (22, 19) (4, 4) 0",
        "path (1, 1) (3, 5) (8, 8) 0",
    ];
    assert_eq!(level.markers.iter().map(brief).collect::<Vec<_>>(), expected);
    assert_eq!((&*level.markers[2].id, &*level.markers[2].layer), ("3", "things"));
    assert!(level.outlines.is_empty());
}
