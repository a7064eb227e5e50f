//! Levels, by themselves and as terrain.

use crate::Folder;

/// Four by four pixels, row by row. As tiles of 2 px, the bottom right mirrors the bottom left.
const PIXELS: &[u8; 16] = b"........#..#####";

fn png(colour: png::ColorType, pixel: fn(u8) -> Vec<u8>) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 4, 4);
    encoder.set_color(colour);
    encoder.write_header().unwrap().write_image_data(&PIXELS.map(pixel).concat()).unwrap();
    file
}

fn pcx() -> Vec<u8> {
    let mut file = Vec::new();
    let mut writer = pcx::WriterRgb::new(&mut file, (4, 4), (72, 72)).unwrap();
    for row in PIXELS.map(|c| [u8::from(c == b'#'); 3]).chunks(4) {
        writer.write_row(row.as_flattened()).unwrap();
    }
    writer.finish().unwrap();
    file
}

const TMX: &str = "<map orientation='orthogonal' width='2' height='2' tilewidth='2' tileheight='2'>
    <tileset firstgid='1' source='a.tsx'/>
    <layer width='2' height='2'><data encoding='csv'>0,0,3,2147483651</data></layer></map>";
const TSX: &str = "<tileset tilewidth='2' tileheight='2'><image source='grey.png'/></tileset>";
const JSON: &str = r#"{"orientation": "orthogonal", "width": 2, "height": 2, "tilewidth": 2,
    "tileheight": 2, "infinite": true, "tilesets": [{"firstgid": 5, "source": "a.tsx"}],
    "layers": [{"chunks": [{"x": 0, "y": 1, "width": 2, "height": 1, "data": [7, 8]}]}]}"#;

fn levels(name: &str) -> Folder {
    let folder = Folder::new(name);
    let rgba = png(png::ColorType::Rgba, |c| vec![0, 0, 0, 255 * u8::from(c == b'#')]);
    folder.write("grey.png", png(png::ColorType::Grayscale, |c| vec![u8::from(c == b'#')]));
    folder.write("CÔTÉ.PNG", rgba).write("pcx", pcx());
    folder.write("a.tmx", TMX).write("a.tsx", TSX).write("a.json", JSON);
    folder
}

#[test]
fn a_level_saved_in_different_ways_gives_one_digest() {
    let folder = levels("one-digest");
    let runs = |file: &str| {
        let scene = format!("terrain.image = '{file}'\ncloud = [{{ count = 9, speed = 1 }}]");
        folder.write("s.toml", scene);
        [file, "s.toml"].map(|file| folder.says(&format!("run {file}"))[0].clone())
    };
    let first = runs("grey.png");
    for file in ["CÔTÉ.PNG", "pcx", "a.tmx", "a.json"] {
        assert_eq!(runs(file), first, "{file}");
    }
    folder.write("other.tmx", TMX.replace("2147483651", "3"));
    assert!(runs("other.tmx").iter().zip(&first).all(|(other, first)| other != first));
}

#[test]
fn a_bad_level_exits_2_and_is_named_with_its_cause() {
    let folder = levels("bad-levels");
    folder.write("cut.png", &folder.read("grey.png")[..50]).write("a.xcf", "gimp xcf v011\0");
    folder.write("lost.tmx", TMX.replace("a.tsx", "b.tsx"));
    folder.write("iso.tmx", TMX.replace("orthogonal", "isometric"));
    folder.write("vast.svg", "<svg width='900000' height='900000'/>");
    for (file, cause) in [
        ("cut.png", "the PNG is cut short"),
        ("a.xcf", "GIMP's XCF files are not read. Export"),
        ("lost.tmx", "b.tsx: cannot be read"),
        ("iso.tmx", "the map is isometric"),
        ("vast.svg", "its size is 900000 x 900000 px"),
    ] {
        folder.refuses(&format!("run {file}"), &format!("error: {file}: {cause}"));
        folder.write("s.toml", format!("terrain.image = '{file}'"));
        folder.refuses("run s.toml", &format!("s.toml:1: terrain.image: {file}: {cause}"));
    }
}

#[test]
fn a_picture_never_replaces_the_level_or_its_tileset() {
    let folder = levels("spare-levels");
    folder.write("s.toml", "terrain.image = 'a.json'");
    for input in ["grey.png", "a.tmx", "s.toml"] {
        folder.refuses(&format!("run {input} --png grey.png"), "it is also an input");
    }
}

#[test]
fn a_drawn_line_stops_a_particle_and_shows_with_its_normal() {
    let folder = Folder::new("drawn");
    folder.write("a.svg", "<svg width='64' height='64'><path d='M0 40.5h63'/></svg>");
    let scene = "terrain.image = 'a.svg'\nticks = 30\npicture.rim = '#000007'
        material.m.bounce = 0\nparticle = [{ position = [9, 9], velocity = [0, 3], material = 'm' }]";
    let y = folder.rows(scene, " --png p.png", 30)[0][1];
    assert!((40.4..=40.5).contains(&y), "{y}");

    let plain = folder.picture("p.png");
    assert!((0..64).filter(|y| plain(200, y * 10) == 7).eq([40]));

    folder.ok("run s.toml --overlay --png p.png");
    let marked = folder.picture("p.png");
    assert!((0..640).filter(|&y| marked(20, y) == 0xff4fd8).eq([405]));
    assert!((0..640).filter(|&y| marked(24, y) == 0xffe14f).eq((396..405).chain(406..415)));
}

#[test]
fn the_overlay_marks_normals_out_of_terrain() {
    let folder = levels("terrain-normals");
    folder.ok("run grey.png --ticks 0 --overlay --png p.png");
    let picture = folder.picture("p.png");
    let marks = (0..640 * 640).map(|at| (at % 640, at / 640));
    let marks: Vec<_> = marks.filter(|&(x, y)| picture(x, y) == 0xffe14f).collect();
    let in_solid = |&&(x, y): &&(usize, usize)| PIXELS[y / 160 * 4 + x / 160] == b'#';
    assert!(marks.len() > 36 && marks.iter().filter(in_solid).count() < 7, "{marks:?}");
}

#[test]
fn shapes_give_one_digest_in_any_format_order_and_direction() {
    let folder = Folder::new("shapes");
    let svg = |paths| format!("<svg width='64' height='64'>{paths}</svg>");
    folder.write("a.svg", svg("<path d='M8 40h32v8h-32z'/><path d='M0 9l20 9 9 0'/>"));
    folder.write(
        "b.svg",
        svg("<polyline points='29 18 20 18 0 9'/><polygon points='40 48 40 40 8 40 8 48'/>
             <path d='M30000 0v9'/>"),
    );
    folder.write(
        "c.tmx",
        "<map orientation='orthogonal' width='8' height='8' tilewidth='8' tileheight='8'>
         <objectgroup><object x='8' y='40' width='32' height='8'/>
         <object x='0' y='9'><polyline points='0,0 20,9 29,9'/></object></objectgroup></map>",
    );
    let rain = folder.ok("run a.svg --json");
    assert!(rain.contains("\"segments\":6,"), "{rain}");
    assert_eq!([folder.ok("run b.svg --json"), folder.ok("run c.tmx --json")], [&*rain; 2]);

    let run = |level| {
        let scene = format!("{level}\ncloud = [{{ count = 50, speed = 2 }}]");
        folder.write("s.toml", scene).ok("run s.toml")
    };
    let listed = "size = [64, 64]\nshape = [{ polygon = [[8, 48], [8, 40], [40, 40], [40, 48]] },
                  { polyline = [[0, 9], [20, 18], [29, 18]] }]";
    assert_eq!(run(listed), run("terrain.image = 'c.tmx'"));

    folder.write("far.svg", svg("<path d='M9 9H30000'/>"));
    folder.refuses("run far.svg", "far.svg: a shape reaches (30000, 9); its points must lie from");
}

#[test]
fn the_command_tells_of_layers_doubts_and_markers() {
    let folder = Folder::new("markers");
    let map = r#"{"width": 4, "height": 4, "tilewidth": 8, "tileheight": 8, "layers": [
        {"type": "objectgroup", "name": "ground", "objects": [{"y": 24, "width": 32, "height": 8}]},
        {"type": "objectgroup", "name": "things", "objects": [
            {"id": 3, "name": "way \"out\"", "type": "Exit", "x": 1.5, "width": 4, "height": 6,
             "properties": [{"name": "to", "type": "class", "value": {"level": 2, "open": true}}]}]}]}"#;
    let [json, said] = folder.write("a.tmj", map).says("run a.tmj --ticks 0 --json");
    assert!(said.contains("warning: a.tmj: type \"Exit\": only a marker"), "{said}");
    assert!(said.contains("layers taken as solid: \"ground\"."), "{said}");
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    let marker = serde_json::json!({
        "name": "way \"out\"", "type": "Exit", "id": "3", "layer": "things", "position": [1.5, 0],
        "center": [3.5, 3], "size": [4, 6], "angle": 0,
        "properties": {"to": {"level": 2, "open": true}},
    });
    assert_eq!(json["markers"], serde_json::json!([marker]));
    folder.write("s.toml", "terrain = { image = 'a.tmj', layers = 'ground' }").ok("run s.toml");
}
