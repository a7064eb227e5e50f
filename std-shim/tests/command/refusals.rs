//! Bad scenes and arguments.

use crate::Folder;

#[test]
fn a_bad_value_is_named_with_its_file_line_and_key() {
    let folder = Folder::new("values");
    folder.write("cut.png", &include_bytes!("../../scenes/debris.png")[..200]);
    for (line, expected) in [
        ("tikcs = 5", "tikcs: unknown key; did you mean `ticks`?"),
        ("ticks = 1.5", "ticks: must be a whole number"),
        ("rate = 0", "rate: must be a whole number from 1"),
        ("ticks = [1,", "not valid TOML"),
        ("material.m.mass = 0", "material.m.mass: must be a positive number"),
        ("material.m.mass = -1", "material.m.mass: must be a positive number"),
        ("material.m.bounce = nan", "material.m.bounce: must be a number from 0 to 1, not NaN"),
        ("force = [{ type = 'air', density = 9 }]", "force[0].density: must be a number from 0"),
        ("force = [{ type = 'gravity', strength = inf }]", "force[0].strength: must be"),
        ("particle = [{ position = [9, 0] }]", "particle[0].position: (9, 0) is outside"),
        ("particle = [{ position = [1, 1], velocity = [257, 0] }]", "particle[0].velocity: must"),
        ("cloud = [{ count = 16777217 }]", "cloud[0].count: must be"),
        ("cloud = [{ count = 16777216 }, { count = 1 }]", "cloud[1]: brings the count"),
        ("cloud = [{ count = 1, material = 'x' }]", "cloud[0].material: no material is named"),
        (
            "event = [{ tick = 1, burst = { center = [1, 1], push = 1 } }]",
            "event[0].burst.reach: is",
        ),
        ("event = [{ tick = 1 }]", "event[0]: does nothing"),
        (
            "body = [{ position = [1, 1] }]",
            "body[0]: needs exactly one of box, disc, polygon and sprite",
        ),
        ("body = [{ disc = 1, box = [1, 1] }]", "body[0]: needs exactly one of"),
        ("body = [{ disc = 0 }]", "body[0].disc: must be a number from 0.03125 to 4096"),
        ("body = [{ box = [1, -1] }]", "body[0].box: must be a number from 0.0625 to 8192"),
        ("body = [{ disc = 1, position = [1, 9] }]", "body[0].position: (1, 9) is outside"),
        ("body = [{ disc = 1, position = [1, 1], mass = 0 }]", "body[0].mass: must be a positive"),
        ("body = [{ sprite = 'cut.png' }]", "body[0].sprite: cut.png: the PNG is cut short"),
        ("body = [{ sprite = ['##', '#'] }]", "body[0].sprite[1]: must be 2 pixels wide"),
        ("body = [{ sprite = ['#x'] }]", "body[0].sprite[0]: must be a row of `#` and `.`"),
        ("body = [{ sprite = [] }]", "body[0].sprite: it has no solid pixel"),
        ("shape = [{ polygon = [[0, 0], [1, 1]] }]", "shape[0].polygon: needs at least 3"),
        ("shape = [{ polyline = [[1, 1], [1, 1]] }]", "shape[0].polyline: needs at least 2"),
        ("shape = [{ polyline = [[0, 0], [0, 3e4]] }]", "shape[0].polyline[1]: must be a number"),
        (
            "event = [{ tick = 1, despawn_body = 0 }]",
            "event[0].despawn_body: the scene has no body",
        ),
        ("event = [{ tick = 1, shatter.body = 'x' }]", "event[0].shatter.body: no body is named"),
        ("terrain.image = 'gone.png'", "terrain.image: gone.png"),
        ("terrain.image = 'cut.png'", "terrain.image: cut.png"),
    ] {
        folder.write("s.toml", format!("size = [9, 9]\n{line}"));
        folder.refuses("run s.toml --trace t.csv", &format!("s.toml:2: {expected}"));
    }
    assert_eq!(folder.file_count(), 2);
}

#[test]
fn bad_files_and_arguments_are_refused() {
    let folder = Folder::new("arguments");
    std::fs::File::create(folder.0.join("big.toml")).unwrap().set_len((64 << 20) + 1).unwrap();
    folder.refuses("run big.toml", "big.toml: it is longer than the limit of 64 MiB");
    folder.write("map.tmx", "\n").refuses("run map.tmx", "map.tmx: it is empty");
    folder.refuses("run gone.toml", "gone.toml: cannot be read");
    folder.refuses("run debris --trace -", "--trace: for standard output, give /dev/stdout");
    folder.refuses("run", "SCENE is missing");
    folder.refuses("run debris --threads 0", "--threads: must be a whole number from 1");
    folder.refuses("run debris --tick 5", "\"--tick\" is not an option");
}
