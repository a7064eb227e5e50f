//! Pictures, and how output files come to be.

use std::io::Cursor;

use crate::Folder;

#[test]
fn a_png_shows_terrain_and_particles_where_they_are() {
    let folder = Folder::new("png");
    folder.write(
        "s.toml",
        "size = [64, 32]\npicture = { background = '#000001', terrain = '#000002' }
         material.m.color = '#000003'\nparticle = [{ position = [5.5, 3.5], material = 'm' }]
         event = [{ tick = 0, fill.area = [7, 3, 10, 1] }]",
    );
    folder.ok("run s.toml --png p.png");
    let mut decoder = png::Decoder::new(Cursor::new(folder.read("p.png")));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut pixels = vec![0; 640 * 320 * 3];
    decoder.read_info().unwrap().next_frame(&mut pixels).unwrap();
    let blue: Vec<_> = (4..18).map(|x| pixels[(35 * 640 + x * 10) * 3 + 2]).collect();
    assert_eq!(blue, [1, 3, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1]);
}

#[test]
fn a_gif_plays_in_real_time_at_any_rate() {
    let folder = Folder::new("gif");
    folder.write("s.toml", "size = [400, 8]\nticks = 120\ncloud = [{ count = 9, speed = 1 }]");
    for rate in [24, 60, 144] {
        folder.ok(&format!("run s.toml --gif a.gif --rate {rate}"));
        let decoder = gif::Decoder::new(Cursor::new(folder.read("a.gif"))).unwrap();
        let delays: Vec<_> = decoder.into_iter().map(|frame| frame.unwrap().delay).collect();
        assert!(delays.iter().all(|&delay| delay >= 2));
        assert!((200..=208).contains(&delays.iter().sum::<u16>()), "{delays:?}");
    }
}

#[test]
fn a_bad_output_is_found_before_the_run_and_spares_other_files() {
    let folder = Folder::new("outputs");
    folder.write("t.csv", "old").write("s.toml", "size = [9, 9]\nticks = 4000000000");
    folder.refuses("run s.toml --trace t.csv --png no/p.png", "no/p.png: cannot be written");
    folder.refuses("run s.toml --trace t.csv --png ./t.csv", "it is also another output");
    folder.refuses("run s.toml --trace s.toml", "it is also an input");
    assert_eq!((folder.read("t.csv"), folder.file_count()), (b"old".to_vec(), 2));
}
