//! Small files that claim or would unpack to much, and memory below the limits.

use bitfall_std::import::ErrorKind::{self, Invalid, TooLarge};
use bitfall_std::import::{self, Options};
use bitfall_std::scene::Scene;

use crate::files::Folder;
use crate::write::{self, Pcx, Png, base64, image, layer, map, svg, tileset};
use crate::{assert_refused, parse};

fn peak_bytes(work: impl FnOnce()) -> u64 {
    allocation_counter::measure(work).bytes_max
}

#[track_caller]
fn assert_refused_cheaply(file: impl AsRef<[u8]>, kind: ErrorKind, cause: &str) {
    let peak = peak_bytes(|| assert_refused(file, kind, cause));
    assert!(peak < 1 << 20, "{peak} bytes were allocated");
}

fn packed_layer(side: usize, compression: &str, data: &[u8]) -> String {
    let data =
        format!("<data encoding='base64' compression='{compression}'>{}</data>", base64(data));
    format!("<layer width='{side}' height='{side}'>{data}</layer>")
}

#[test]
fn a_header_that_claims_much_allocates_little() {
    assert_refused_cheaply(Png::RGBA.wrap(900_000, 900_000, &[0]), TooLarge, "900000 x 900000 px");
    assert_refused_cheaply(Png::GREY.wrap(16_385, 1, &[0]), TooLarge, "16384 px a side");
    assert_refused_cheaply(Png::RGBA.wrap(16_384, 16_384, &[0]), Invalid, "cut short");
    for (side, kind, cause) in [(65_000_u16, TooLarge, "a side"), (16_000, Invalid, "cut short")] {
        let pcx = Pcx { depth: 8, planes: 3, align: 1, compressed: true, palette: &[] };
        let mut file = pcx.draw(&["#"], |_, _| 1);
        [8, 10, 66]
            .into_iter()
            .for_each(|at| file[at..at + 2].copy_from_slice(&side.to_le_bytes()));
        assert_refused_cheaply(file, kind, cause);
    }
    assert_refused_cheaply("<svg width='900000' height='900000'/>", TooLarge, "a side");
    assert_refused_cheaply(map(56_250, 56_250, 16, ""), TooLarge, "900000 x 900000 px");
    assert_refused_cheaply(map(1, 1, 1, &packed_layer(900_000, "", &[])), TooLarge, "16777216");
    let hollow = map(4096, 4096, 4, &packed_layer(4096, "", &[0; 4]));
    assert_refused_cheaply(hollow, Invalid, "its data holds 1");
    let giant = map(1, 1, 1, &(tileset(900_000, "") + &layer("", &["1"])));
    assert_refused_cheaply(giant, TooLarge, "tile 0: its size is 900000");
}

#[test]
fn the_largest_side_is_allowed() {
    assert_eq!(parse(Png::GREY.wrap(16_384, 1, &[0; 16_385])).width, 16_384);
}

#[test]
fn a_layer_unpacks_no_further_than_its_size() {
    let zlib = packed_layer(2, "zlib", &write::zlib(&vec![0; 16 << 20]));
    assert_refused_cheaply(map(2, 2, 1, &zlib), Invalid, "holds more");
    // Blocks that each repeat a byte 128 Ki times, in windows of 128 KiB and 64 MiB.
    for (window, cause) in [(7 << 3, "holds more"), (16 << 3, "zstd data")] {
        let frame = [vec![0x28, 0xb5, 0x2f, 0xfd, 0, window], [2, 0, 0x10, 0].repeat(8192)];
        assert_refused_cheaply(
            map(2, 2, 1, &packed_layer(2, "zstd", &frame.concat())),
            Invalid,
            cause,
        );
    }
}

#[test]
fn nesting_stops_at_64() {
    let nested = |open: &str, close: &str, depth| open.repeat(depth) + &close.repeat(depth);
    assert!(parse(svg(&nested("<g>", "</g>", 63))).outlines.is_empty());
    for depth in [64, 10_000] {
        assert_refused_cheaply(svg(&nested("<g>", "</g>", depth)), TooLarge, "64 deep");
        let groups = nested(r#"{"type":"group","layers":["#, "]}", depth);
        assert_refused_cheaply(format!(r#"{{"layers":[{groups}]}}"#), TooLarge, "64 deep");
    }
    let chain: String = (0..99).map(|i| format!("<use id='a{i}' href='#a{}'/>", i + 1)).collect();
    assert_refused_cheaply(svg(&chain), TooLarge, "64 deep");
}

#[test]
fn clones_and_entities_do_not_multiply_without_bound() {
    let doubling =
        |i| format!("<g id='a{}'>{}</g>", i + 1, format!("<use href='#a{i}'/>").repeat(4));
    let clones = svg(&("<g id='a0'/>".to_owned() + &(0..20).map(doubling).collect::<String>()));
    assert_refused_cheaply(clones, TooLarge, "clones repeat");
    let entities = format!("<!DOCTYPE svg [<!ENTITY a '&a;&a;'>]>{}", svg("<path d='&a;'/>"));
    assert_refused_cheaply(entities, Invalid, "reference loop");
}

#[test]
fn overlaps_points_and_attributes_have_limits() {
    let ones = packed_layer(100, "zlib", &write::zlib(&[1, 0, 0, 0].repeat(100 * 100)));
    assert_refused_cheaply(map(100, 100, 1, &(tileset(1024, "") + &ones)), TooLarge, "cover more");
    let line = format!("<object><polyline points='{}'/></object>", "0,0 1,1 ".repeat(210));
    let set = tileset(1, &format!("<tile id='0'><objectgroup>{line}</objectgroup></tile>"));
    assert_refused(map(100, 100, 1, &(set + &ones)), TooLarge, "4194304 points");
    let attributes: String = (0..257).map(|i| format!(" a{i}=''")).collect();
    assert_refused_cheaply(format!("<svg{attributes}/>"), TooLarge, "256 attributes");
}

#[test]
fn a_long_text_is_refused_before_it_is_read() {
    let folder = Folder::new();
    let path = folder.put("long.tmx", "<map");
    std::fs::File::options().write(true).open(&path).unwrap().set_len((64 << 20) + 1).unwrap();
    let peak = peak_bytes(|| {
        let error = import::load(&path, &Options::default()).unwrap_err();
        assert!(error.to_string().contains("the limit is 64 MiB"), "{error}");
    });
    assert!(peak < 1 << 20, "{peak} bytes were allocated");
}

#[test]
fn memory_grows_in_proportion() {
    let png = |scale: u32| Png::GREY.wrap(800, 100 * scale, &vec![0; 801 * 100 * scale as usize]);
    let tiles = |scale: u32| {
        let shape = "<tile id='0'><objectgroup><object width='2' height='2'/></objectgroup></tile>";
        let rows = vec!["1,0,1,1,0,1,0,1"; 100 * scale as usize];
        map(8, rows.len(), 2, &(tileset(2, &(image(&["#.", "##"]) + shape)) + &layer("", &rows)))
            .into()
    };
    let circles = |scale: u32| svg(&"<circle r='9'/>".repeat(100 * scale as usize)).into();
    for write in [png as fn(u32) -> Vec<u8>, tiles, circles] {
        let [small, large] = [1, 16].map(write).map(|file| peak_bytes(|| drop(parse(&file))));
        assert!(large <= 17 * small, "{small} bytes, then {large}");
    }
}

#[test]
fn a_scene_is_not_read_past_its_last_body() {
    let bodies = "[[body]]\n".repeat(65_536);
    let error = Scene::parse(&format!("size = [9, 9]\n{bodies}not TOML")).unwrap_err();
    assert_eq!((error.key(), error.line()), (Some("body[65535]"), Some(65_537)));
}

#[test]
fn the_densest_scenes_take_under_50_times_their_length() {
    for (head, item) in [("particle", "1,"), ("cloud", "{count=1},"), ("x", "[[[1]]],")] {
        let text = format!("size = [9, 9]\n{head} = [{}]", item.repeat(50_000));
        let peak = peak_bytes(|| assert_eq!(Scene::parse(&text).is_ok(), head == "cloud"));
        assert!(peak < 50 * text.len() as u64, "{peak} bytes for {item}");
    }
}
