//! Rock, sand and water, through the command.

use std::io::Cursor;

use crate::Folder;

const WIDTH: usize = 5;
/// A row of each kind, and a colour for each index up to 5.
const INDICES: [u8; 10] = [0, 1, 2, 3, 4, 4, 3, 2, 1, 0];
const PALETTE: [u8; 18] =
    [0, 0, 0, 9, 9, 9, 80, 80, 80, 0xe0, 0xc0, 0x80, 0x20, 0x60, 0xc0, 1, 2, 3];

fn png(color: png::ColorType, depth: png::BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, WIDTH as u32, 2);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == png::ColorType::Indexed {
        encoder.set_palette(&PALETTE[..]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

fn indexed(indices: &[u8]) -> Vec<u8> {
    png(png::ColorType::Indexed, png::BitDepth::Eight, indices)
}

fn coloured() -> Vec<u8> {
    let pixels = INDICES.map(|index| &PALETTE[3 * usize::from(index)..][..3]);
    png(png::ColorType::Rgb, png::BitDepth::Eight, &pixels.concat())
}

/// The indices of what `--terrain` wrote.
fn written(folder: &Folder) -> Vec<u8> {
    let mut reader = png::Decoder::new(Cursor::new(folder.read("out.png"))).read_info().unwrap();
    let info = reader.info();
    assert_eq!(
        (info.color_type, info.bit_depth, info.interlaced),
        (png::ColorType::Indexed, png::BitDepth::Eight, false)
    );
    let mut indices = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut indices).unwrap();
    indices
}

fn scene(folder: &Folder, image: Vec<u8>, keys: &str) {
    folder
        .write("in.png", image)
        .write("s.toml", format!("ticks = 0\n[terrain]\nimage = 'in.png'\n{keys}"));
}

#[test]
fn an_image_brings_kinds_by_index_or_by_colour_and_else_is_all_solid() {
    let folder = Folder::new("kinds");
    let packed =
        png(png::ColorType::Indexed, png::BitDepth::Four, &[0x01, 0x23, 0x40, 0x43, 0x21, 0x00]);
    let colours = "kinds = { rock = '#505050', sand = '#e0c080', water = ['#2060c0'] }";
    for (image, keys, wanted) in [
        (indexed(&INDICES), "kinds = true", INDICES),
        (packed, "kinds = true", INDICES),
        (coloured(), colours, INDICES),
        (indexed(&INDICES), "", INDICES.map(|index| index.min(1))),
    ] {
        scene(&folder, image, keys);
        folder.ok("run s.toml --terrain out.png");
        assert_eq!(written(&folder), wanted, "{keys}");
    }
}

#[test]
fn a_bad_image_of_kinds_is_refused_with_its_cause() {
    let folder = Folder::new("bad-kinds");
    for (image, keys, cause) in [
        (
            indexed(&[0, 0, 0, 0, 0, 0, 0, 5, 0, 0]),
            "kinds = true",
            "pixel (2, 1) has palette index 5, which is no kind",
        ),
        (coloured(), "kinds = true", "it has no palette"),
        (coloured(), "kinds = { sand = '#e0c081' }", "no pixel has the colour #e0c081"),
        (coloured(), "kinds = { snad = '#e0c080' }", "did you mean `sand`"),
        (
            coloured(),
            "kinds = { sand = '#e0c080', rock = '#e0c080' }",
            "this colour is rock already",
        ),
        (coloured(), "kinds = 'sand'", "true, false, or colours"),
        (indexed(&INDICES), "kinds = true\ninvert = true", "`invert` cannot swap"),
    ] {
        scene(&folder, image, keys);
        folder.refuses("run s.toml", cause);
    }
    scene(&folder, indexed(&INDICES), "kinds = true");
    folder.refuses("run s.toml --read-only", "it has rock, sand or water");
}

#[test]
fn a_replay_and_a_lossy_link_end_with_the_terrain_of_the_run() {
    let folder = Folder::new("kinds-again");
    let text = "size = [40, 30]\nticks = 400\nforce = [{ type = 'gravity' }]\nevent = [\n\
        { tick = 0, fill = { area = [0, 0, 9, 20], kind = 'water' } },\n\
        { tick = 9, fill = { area = [20, 0, 9, 9], kind = 'sand' } }]";
    folder.write("s.toml", text).ok("run s.toml --terrain out.png --record s.bfr");
    let of_the_run = written(&folder);
    assert_eq!([3, 4].map(|kind| of_the_run.iter().filter(|&&it| it == kind).count()), [81, 180]);
    folder.ok("replay s.bfr --terrain out.png");
    assert_eq!(written(&folder), of_the_run);
    assert!(
        folder
            .ok("link s.toml --loss 0.3 --latency 80 --particles 1")
            .contains("terrain_px_wrong 0\n")
    );
}
