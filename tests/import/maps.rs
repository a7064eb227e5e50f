//! Tiled's tile layers.

use std::io::Write;

use bitfall_std::import::{self, ErrorKind, Solid};
use flate2::{Compression, write::GzEncoder};
use proptest::prelude::*;

use crate::write::{self, Png, base64, image, layer, map, tileset};
use crate::{assert_refused, options, parse, picture, with_layers};

const SHEET: [&str; 3] = ["##..#.", "#...##", "#.#..."];
const WIDTH: usize = 6;
const HEIGHT: usize = 4;

/// The pixel of a map of 3 px tiles from `SHEET`, found by undoing the flips last to first.
fn model(cells: &[u32], x: usize, y: usize) -> char {
    let gid = cells[y / 3 * WIDTH + x / 3];
    let x = if gid & 1 << 31 != 0 { 2 - x % 3 } else { x % 3 };
    let y = if gid & 1 << 30 != 0 { 2 - y % 3 } else { y % 3 };
    let (x, y) = if gid & 1 << 29 != 0 { (y, x) } else { (x, y) };
    (gid as usize & 3).checked_sub(1).map_or('.', |tile| SHEET[y].as_bytes()[3 * tile + x].into())
}

/// Cells as text, in base64 with a `compression` or else separated by commas.
fn encoded(cells: &[u32], compression: Option<&str>) -> String {
    let bytes: Vec<u8> = cells.iter().flat_map(|cell| cell.to_le_bytes()).collect();
    base64(&match compression {
        None => return cells.iter().map(u32::to_string).collect::<Vec<_>>().join(","),
        Some("zlib") => write::zlib(&bytes),
        Some("gzip") => {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
            encoder.write_all(&bytes).unwrap();
            encoder.finish().unwrap()
        }
        // A frame of RFC 8878 with one raw block.
        Some("zstd") => {
            let block = ((bytes.len() as u32) << 3 | 1).to_le_bytes();
            [&[0x28, 0xb5, 0x2f, 0xfd, 0, 0], &block[..3], &bytes].concat()
        }
        Some(_) => bytes,
    })
}

/// The map in each encoding, in XML and JSON, as one layer and as two chunks side by side.
pub(crate) fn every_map(cells: &[u32]) -> Vec<String> {
    let shape =
        "<tile id='1'><objectgroup><object x='0.5' width='2' height='1'/></objectgroup></tile>";
    let tileset = tileset(3, &(image(&SHEET) + shape));
    let xml = |attributes: &str, data: &str| {
        let layer = format!("<layer width='6' height='4'><data {attributes}>{data}</data></layer>");
        map(WIDTH, HEIGHT, 3, &format!("{tileset}{layer}"))
    };
    let json = |fields: &str| {
        format!(
            r#"{{"type": "map", "orientation": "orthogonal", "width": 6, "height": 4.0,
            "tilewidth": 3, "tileheight": 3, "infinite": false,
            "layers": [{{"type": "tilelayer", "width": 6, "height": 4, "visible": true, {fields}}}],
            "tilesets": [{{"firstgid": 1, "tilewidth": 3, "tileheight": 3,
            "image": "data:image\/png;base64,{}", "tiles": [{{"id": 1, "objectgroup":
            {{"objects": [{{"x": 5e-1, "y": 0, "width": 2, "height": 1}}]}}}}]}}]}}"#,
            base64(&write::png(&SHEET))
        )
    };
    let elements: String = cells.iter().map(|gid| format!("<tile gid='{gid}'/>")).collect();
    let mut maps = vec![xml("", &elements.replace(" gid='0'", ""))];
    for compression in [None, Some(""), Some("zlib"), Some("gzip"), Some("zstd")] {
        let (attributes, fields, [open, close]) = match compression {
            None => ("encoding='csv'".into(), String::new(), ['[', ']']),
            Some(name) => (
                format!("encoding='base64' compression='{name}'"),
                format!(r#""encoding": "base64", "compression": "{name}","#),
                ['"', '"'],
            ),
        };
        let whole = encoded(cells, compression);
        maps.push(xml(&attributes, &format!("\n {whole}\n")));
        maps.push(json(&format!(r#"{fields} "data": {open}{whole}{close}"#)));

        let halves = [3, 0].map(|x| {
            let half: Vec<_> =
                cells.chunks(WIDTH).flat_map(|row| &row[x..x + 3]).copied().collect();
            (x, encoded(&half, compression))
        });
        let chunks = halves
            .clone()
            .map(|(x, data)| format!("<chunk x='{x}' y='0' width='3' height='4'>{data}</chunk>"));
        maps.push(xml(&attributes, &chunks.concat()).replace("<map", "<map infinite='1'"));
        let chunks = halves.map(|(x, data)| {
            format!(r#"{{"x": {x}, "y": 0, "width": 3, "height": 4, "data": {open}{data}{close}}}"#)
        });
        maps.push(
            json(&format!(r#"{fields} "chunks": [{}]"#, chunks.join(","))).replace("false", "true"),
        );
    }
    maps
}

proptest! {
    #![proptest_config(bitfall_tests::seeded(32))]

    #[test]
    fn every_way_to_save_a_map_gives_one_level(
        cells in proptest::collection::vec((0..3_u32, 0..16_u32), WIDTH * HEIGHT),
    ) {
        let cells: Vec<_> = cells.into_iter().map(|(tile, flags)| tile | flags << 28).collect();
        let row = |y| (0..3 * WIDTH).map(|x| model(&cells, x, y)).collect::<String>();
        let maps = every_map(&cells);
        let first = parse(&maps[0]);
        prop_assert_eq!(picture(&first), (0..3 * HEIGHT).map(row).collect::<Vec<_>>());
        prop_assert_eq!(first.outlines.len(), cells.iter().filter(|&gid| gid & 3 == 2).count());
        for map in maps {
            prop_assert_eq!(&parse(&map), &first, "{}", map);
        }
    }

    #[test]
    fn a_layer_is_moved_and_cut_at_the_edges(x in -14..14_i32, y in -14..14_i32) {
        let tile: Vec<String> = (0..11)
            .map(|y| (0..11).map(|x| if (x * x + y) % 3 == 0 { '#' } else { '.' }).collect())
            .collect();
        let moved = layer(&format!("offsetx='{x}' offsety='{y}'"), &["1"]);
        let level = parse(map(1, 1, 11, &(tileset(11, &image(&tile)) + &moved)));
        let pixel = |x: i32, y: i32| tile.get(y as usize)?.chars().nth(x as usize);
        let row = |j: i32| (0..11).map(|i| pixel(i - x, j - y).unwrap_or('.')).collect::<String>();
        prop_assert_eq!(picture(&level), (0..11).map(row).collect::<Vec<_>>());
    }
}

#[test]
fn flag_bits_are_not_part_of_a_tile_id() {
    let (blank, gap) = (".".repeat(2 * 35), ".".repeat(2 * 8));
    let sheet = [format!("{blank}##{gap}#."), format!("{blank}#.{gap}..")];
    let content = tileset(2, &image(&sheet)) + &layer("", &["2684354605,45,268435492,36"]);
    assert_eq!(picture(&parse(map(4, 1, 2, &content))), [".##.####", "....#.#."]);
}

#[test]
fn margins_spacing_and_a_transparent_colour() {
    let rows = ["#######", "#k.#.k#", "#k.#..#", "#######"];
    let sheet = Png::RGBA
        .draw(&rows, |c| if c == b'.' { vec![255, 0, 255, 255] } else { vec![0, 0, 0, 255] });
    let image =
        format!("<image trans='ff00ff' source='data:image/png;base64,{}'/>", base64(&sheet));
    let set = tileset(2, &image).replace("name=", "margin='1' spacing='1' name=");
    assert_eq!(picture(&parse(map(2, 1, 2, &(set + &layer("", &["2,1"]))))), [".##.", "..#."]);
}

#[test]
fn a_tall_tile_stands_on_its_cell_even_when_turned() {
    let tile =
        format!("<tileoffset x='1' y='0'/><tile id='4'>{}</tile>", image(&["##", "#.", "#."]));
    let content = tileset(2, &tile) + &layer("", &["0,0,0,0", "5,0,536870917,0"]);
    assert_eq!(
        picture(&parse(map(4, 2, 2, &content))),
        ["........", ".##.....", ".#...###", ".#...#.."]
    );
    assert_refused(
        map(1, 1, 2, &(tileset(2, &tile) + &layer("", &["2"]))),
        ErrorKind::Invalid,
        "no tile 1",
    );
}

#[test]
fn a_part_of_an_image_is_scaled_to_the_grid() {
    let tile = format!("<tile id='0' x='1' width='2' height='1'>{}</tile>", image(&["##.", "..#"]));
    let drawn = |attributes: &str| {
        let set = tileset(2, &tile).replace("name=", &format!("{attributes} name="));
        picture(&parse(map(1, 1, 4, &(set + &layer("", &["1"])))))
    };
    assert_eq!(drawn(""), ["....", "....", "....", "#..."]);
    assert_eq!(drawn("tilerendersize='grid'"), ["##.."; 4]);
    let fitted = drawn("tilerendersize='grid' fillmode='preserve-aspect-fit'");
    assert_eq!(fitted, ["....", "##..", "##..", "...."]);
}

#[test]
fn layers_are_picked_by_name() {
    let content = [
        tileset(1, ""),
        layer("name='ground'", &["1,0,0,0,0"]),
        layer("name='hidden' visible='0'", &["0,1,0,0,0"]),
        "<group name='cave' visible='0' offsetx='1'>".into(),
        layer("name='roof' offsetx='1'", &["1,0,0,0,0"]),
        layer("name='draft' visible='0'", &["0,0,1,0,0"]),
        format!("</group><imagelayer name='sky' offsetx='3'>{}</imagelayer>", image(&[".#"])),
    ];
    let map = map(5, 1, 1, &content.concat());
    assert_eq!(picture(&parse(&map)), ["#...."]);
    assert_eq!(picture(&with_layers(&map, &["hidden", "draft"])), [".#.#."]);
    assert_eq!(picture(&with_layers(&map, &["cave", "sky"])), ["..#.#"]);
    let error = import::parse(map.as_bytes(), &options(|o| o.layers = vec!["Ground".into()]));
    assert!(
        error.unwrap_err().to_string().contains(r#"named "Ground"; its names are ["ground", "#)
    );
}

#[test]
fn the_rule_applies_to_tiles_and_inverting_to_the_whole() {
    let map = map(2, 1, 2, &(tileset(2, &image(&["#.", ".."])) + &layer("", &["1,0"])));
    let options = options(|o| (o.solid, o.invert) = (Solid::Alpha(0), true));
    assert_eq!(picture(&import::parse(map.as_bytes(), &options).unwrap()), ["..##"; 2]);
}

#[test]
fn an_infinite_map_grows_to_hold_what_is_drawn() {
    let drawn = |x: i32| {
        let chunk = format!("<chunk x='{x}' y='-1' width='3' height='1'>0,1,1</chunk>");
        let layers =
            format!("<layer><data encoding='csv'>{chunk}</data></layer><layer><data/></layer>");
        picture(&parse(
            map(2, 1, 1, &(tileset(1, "") + &layers)).replace("<map", "<map infinite='1'"),
        ))
    };
    assert_eq!(drawn(-2), ["##.", "..."]);
    assert_eq!(drawn(2), ["...##", "....."]);
    assert_eq!(drawn(1_000_000), ["##"]);
}

#[test]
fn a_map_that_cannot_be_read_says_why() {
    let good = map(2, 1, 3, &(tileset(3, &image(&SHEET)) + &layer("name='a'", &["1,2"])));
    for orientation in ["isometric", "staggered", "hexagonal"] {
        let cause = format!("is {orientation}; only orthogonal");
        assert_refused(good.replace("orthogonal", orientation), ErrorKind::Unsupported, &cause);
    }
    for (from, to, cause) in [
        ("\n1,2\n", "1", "layer \"a\": it should hold 2 x 1 cells, but its data holds 1"),
        ("\n1,2\n", "1,2,1", "holds more"),
        ("\n1,2\n", "1;2", "\"1;2\", which is not a tile id"),
        ("\n1,2\n", "1,3", "tileset \"rock\" has no tile 2: its image holds 2"),
        ("firstgid='1'", "firstgid='2'", "tile 1, which is in no tileset"),
        ("'csv'", "'base64'", "base64 is damaged"),
        ("name='a'", "offsetx='1,5'", "`offsetx` is \"1,5\", which is not a number"),
        ("name='a'", "width='2'", "'width' is already defined"),
        ("</layer>", "</group>", "line 4: the XML is damaged"),
    ] {
        assert_refused(good.replace(from, to), ErrorKind::Invalid, cause);
    }
    let json = &every_map(&[2; WIDTH * HEIGHT])[2];
    assert_refused(json.replace("tilelayer", "Tilelayer"), ErrorKind::Unsupported, "layer type");
    assert_refused(json.replace("5e-1", "null"), ErrorKind::Invalid, "`x` is \"null\"");
    assert_refused(tileset(3, ""), ErrorKind::Unsupported, "a Tiled tileset, not a map");
    assert_refused(r#"{"name": 1}"#, ErrorKind::Unsupported, "not a Tiled map");
}

#[test]
fn every_cut_of_a_map_is_refused() {
    for map in &every_map(&[2; WIDTH * HEIGHT])[..3] {
        for length in 1..map.len() {
            assert_refused(&map[..length], ErrorKind::Invalid, "cut short");
        }
    }
}

#[test]
fn black_in_opaque_tile_art_is_a_colour() {
    let read = |row: &str| {
        let png = write::Png::GREY.draw(&[row; 3], |c| vec![u16::from(c - b'0') * 100]);
        let image = format!("<image source='data:;base64,{}'/>", write::base64(&png));
        parse(map(1, 1, 3, &(tileset(3, &image) + &layer("", &["1"]))))
    };
    for (row, expected) in [("102", "###"), ("101", "#.#")] {
        assert_eq!(picture(&read(row))[0], expected);
        crate::assert_warns(&read(row), &["black", "key ="]);
    }
    assert!(read("121").warnings.is_empty());
}

#[test]
fn an_old_image_layer_is_placed_by_x_and_y() {
    for (place, expected) in [("x='2'", "..#"), ("x='2' offsetx='1'", ".#.")] {
        let shelf = format!("<imagelayer name='a' {place}>{}</imagelayer>", image(&["#"]));
        assert_eq!(picture(&with_layers(&map(3, 1, 1, &shelf), &["a"])), [expected]);
    }
}
