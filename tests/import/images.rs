//! PNG and PCX, and the rules for what is solid.

use bitfall_std::import::{self, ErrorKind, Options, Solid};
use proptest::prelude::*;

use crate::write::{self, Pcx, Png};
use crate::{assert_refused, options, parse, picture};

/// The same picture as a PNG of every colour type and depth, with and without transparency.
fn every_png(rows: &[String]) -> Vec<Vec<u8>> {
    let mut files = Vec::new();
    for (interlaced, depth) in [false, true].map(|i| [1, 2, 4, 8, 16].map(|d| (i, d))).concat() {
        let top = u16::MAX >> (16 - depth);
        let plain = |colour_type| Png { colour_type, depth, interlaced, ..Png::default() };
        let mut add = |png: Png, solid: &[u16], empty: &[u16]| {
            files.push(png.draw(rows, |c| if c == b'#' { solid } else { empty }.to_vec()));
        };
        add(plain(0), &[1], &[0]);
        add(Png { transparency: &[0, 1], ..plain(0) }, &[0], &[1]);
        if depth <= 8 {
            let paletted = Png { palette: &[0, 9, 0, 0, 0, 0], ..plain(3) };
            add(paletted, &[0], &[1]);
            add(Png { transparency: &[255, 255], ..paletted }, &[0], &[1]);
            add(Png { transparency: &[0], ..paletted }, &[1], &[0]);
        }
        if depth >= 8 {
            add(plain(2), &[0, 0, 1], &[0, 0, 0]);
            add(Png { transparency: &[0, 1, 0, 2, 0, 3], ..plain(2) }, &[0, 0, 0], &[1, 2, 3]);
            add(plain(4), &[0, top / 2 + 1], &[top, top / 2]);
            add(plain(4), &[top, top], &[0, top]);
            add(plain(6), &[0, 0, 0, top], &[top, top, top, 0]);
            add(plain(6), &[top, 0, 0, top], &[0, 0, 0, top]);
        }
    }
    files
}

fn every_pcx(rows: &[String]) -> Vec<Vec<u8>> {
    let mut files = Vec::new();
    for (align, compressed) in [(1, true), (2, true), (4, true), (1, false), (2, false)] {
        let blank = Pcx { depth: 1, planes: 1, align, compressed, palette: &[] };
        files.push(blank.draw(rows, |c, _| (c == b'#').into()));
        let rgb = Pcx { depth: 8, planes: 3, ..blank };
        files.push(rgb.draw(rows, |c, plane| if (c, plane) == (b'#', 2) { 200 } else { 0 }));
        for (depth, planes) in [(1, 1), (2, 1), (4, 1), (8, 1), (1, 2), (1, 3), (1, 4)] {
            let black_second = Pcx { depth, planes, palette: &[9, 0, 0, 0, 0, 0], ..blank };
            files.push(black_second.draw(rows, |c, plane| ((c, plane) == (b'.', 0)).into()));
        }
    }
    files
}

/// Pictures with an empty pixel, without which transparency does not show.
fn pictures() -> impl Strategy<Value = Vec<String>> {
    (1..20_usize, 1..12_usize)
        .prop_flat_map(|(width, height)| {
            let row = proptest::string::string_regex(&format!("[#.]{{{width}}}")).unwrap();
            proptest::collection::vec(row, height)
        })
        .prop_filter("all solid", |rows| rows.concat().contains('.'))
}

proptest! {
    #![proptest_config(bitfall_tests::seeded(48))]

    #[test]
    fn every_way_to_save_a_picture_gives_its_mask(rows in pictures()) {
        for (index, file) in every_png(&rows).into_iter().chain(every_pcx(&rows)).enumerate() {
            prop_assert_eq!(&picture(&parse(file)), &rows, "form {}", index);
        }
    }
}

#[test]
fn a_two_bit_palette_with_a_transparent_green() {
    let palette = &[0, 255, 0, 0, 0, 0];
    let png = Png { colour_type: 3, depth: 2, palette, transparency: &[0], ..Png::default() };
    assert_eq!(picture(&parse(png.wrap(4, 1, &[0, 0b00_01_00_01]))), [".#.#"]);
}

#[test]
fn each_rule_picks_its_pixels() {
    let file = Png::RGBA.draw(&["kwgbmht"], |c| match c {
        b'k' => vec![0, 0, 0, 255],
        b'w' => vec![255, 255, 255, 255],
        b'g' => vec![0, 255, 0, 255],
        b'b' => vec![0, 0, 255, 255],
        b'm' => vec![255, 0, 255, 255],
        b'h' => vec![255, 255, 255, 100],
        _ => vec![255, 255, 255, 0],
    });
    for (solid, invert, expected) in [
        (Solid::Auto, false, "#####.."),
        (Solid::Auto, true, ".....##"),
        (Solid::Alpha(100), false, "######."),
        (Solid::Alpha(101), false, "#####.."),
        (Solid::Brightness(128), false, ".##...."),
        (Solid::Brightness(29), false, ".####.."),
        (Solid::Brightness(30), false, ".##.#.."),
        (Solid::Key([255, 0, 255]), false, "####..."),
    ] {
        let level = import::parse(&file, &options(|o| (o.solid, o.invert) = (solid, invert)));
        assert_eq!(picture(&level.unwrap()), [expected], "{solid:?}");
    }
}

#[test]
fn a_cut_image_is_never_misread() {
    let rows = ["#..##", ".##.#", "#...."].map(String::from);
    for file in every_png(&rows).into_iter().chain(every_pcx(&rows)) {
        for length in 4..file.len() {
            match import::parse(&file[..length], &Options::default()) {
                // Only the padding of a PCX's last row may be missing.
                Ok(level) => assert!(picture(&level) == rows && file[0] == 10),
                Err(error) => assert!(error.to_string().contains("cut short"), "{error}"),
            }
        }
    }
}

#[test]
fn a_damaged_png_is_refused() {
    let mut file = write::png(&["#.", ".#"]);
    file[45] ^= 1;
    assert_refused(file, ErrorKind::Invalid, "damaged");
    let ragged = Png { colour_type: 3, palette: &[1, 2, 3, 4], ..Png::GREY };
    assert_refused(ragged.wrap(1, 1, &[0, 0]), ErrorKind::Invalid, "damaged");
}

#[test]
fn pcx_padding_that_contradicts_the_header_is_named() {
    for (align, stated) in [(1, 4), (2, 3)] {
        let pcx = Pcx { depth: 8, planes: 3, align, compressed: true, palette: &[] };
        let mut file = pcx.draw(&["#.#", ".#."], |c, _| (c == b'#').into());
        file[66] = stated;
        assert_refused(file, ErrorKind::Invalid, "padded wrongly");
    }
}

#[test]
fn formats_that_are_not_read_say_what_to_export() {
    assert_refused(b"gimp xcf v011\0", ErrorKind::Unsupported, "PNG with File > Export As");
    assert_refused(b"\x80\0\0\0\xe0\xa5\x01\0", ErrorKind::Unsupported, "Aseprite");
    assert_refused(b"\xff\xd8\xff\xe0", ErrorKind::Unsupported, "JPEG");
    assert_refused(b"", ErrorKind::Unsupported, "empty");
    assert_refused(b"hello", ErrorKind::Unsupported, "not a PNG");
}

#[test]
fn a_cga_palette_holds_colour_numbers() {
    let screen = vec!["#.".repeat(320); 200];
    let read = |palette: &[u8], rows: &[String]| {
        let pcx = Pcx { depth: 1, planes: 1, align: 2, compressed: true, palette };
        parse(pcx.draw(rows, |c, _| (c == b'#').into()))
    };
    let level = read(&[0xb0], &screen);
    assert_eq!(picture(&level), screen);
    crate::assert_warns(&level, &["CGA", "invert"]);
    let true_colours = read(&[255, 255, 255], &screen);
    assert_eq!((&picture(&true_colours)[0][..4], true_colours.warnings.len()), (".#.#", 0));

    let four =
        Pcx { depth: 2, planes: 1, align: 2, compressed: true, palette: &[0x10, 0, 0, 0x60] };
    assert_eq!(picture(&parse(four.draw(&["0123"], |c, _| (c - b'0').into()))), [".###"]);
}
