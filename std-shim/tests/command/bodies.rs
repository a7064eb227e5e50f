//! Bodies, shapes and explosions in scenes.

use bitfall::{Angle, Body, MaterialId, Scalar, Shape, Vec2};
use bitfall_std::scene::{Options, Scene};

use crate::Folder;

#[test]
fn every_key_reaches_its_field() {
    let scene = Scene::parse(
        "size = [64, 64]\n[[body]]\nbox = [3, 5]\nposition = [9, 8]\nvelocity = [1, -2]\nmass = 7
         angle = -0.25\nspin = 0.125\nturn_rate = 0.5\nsteer = [0, 1]\nthrust = 2\nstep_height = 3
         layers = 0b110\nmask = 9\nkinematic = true\nsensor = true\none_way = true\nflags = 4
         hits_terrain = false\nhits_particles = false\ndestructible = false\nuser = [1, 2]",
    );
    let mut body = Body::new(Shape::Box(Vec2::from_int(3, 5)), Vec2::from_int(9, 8), MaterialId(0));
    (body.velocity, body.steer) = (Vec2::from_int(1, -2), Vec2::from_int(0, 1));
    [body.angle, body.spin, body.turn_rate] = [270, 45, 180].map(Angle::from_degrees);
    [body.thrust, body.step_height] = [2, 3].map(Scalar::from_int);
    (body.mass, body.layers, body.mask) = (Some(Scalar::from_int(7)), 6, 9);
    (body.kinematic, body.sensor, body.one_way) = (true, true, true);
    (body.hits_terrain, body.hits_particles, body.destructible) = (false, false, false);
    (body.flags, body.user) = (4, [1, 2, 0, 0]);
    let mut storage = scene.unwrap().start(&Options::default()).unwrap().storage;
    assert!(storage.world().bodies().map(|(_, body)| body).eq([body]));
}

#[test]
fn bodies_are_traced_in_scene_order_and_keep_their_pace_at_any_rate() {
    let scene = "size = [200, 900]\nticks = 60\nforce = [{ type = 'gravity', terminal = 256 }]
                 [[body]]\ndisc = 3\nposition = [10, 20]\nvelocity = [0.5, -2]\nspin = 0.015625
                 [[body]]\nbox = [8, 8]\nposition = [100, 896]\nangle = 0.75";
    let folder = Folder::new("body-rows");
    let y = 20.0 - 2.0 * 60.0 + 0.25 * (60.0 * 61.0 / 2.0);
    assert_eq!(
        folder.rows(scene, "", 60),
        [[40.0, y, 0.5, 13.0, 0.9375, 1.0], [100.0, 896.0, 0.0, 0.0, 0.75, 1.0]]
    );
    assert!(String::from_utf8(folder.read("t.csv")).unwrap().contains("\n0,body,1,100,896,"));
    let row = &folder.rows(scene, " --rate 120", 120)[0];
    assert!((row[0], row[4]) == (40.0, 0.9375) && (row[1] - y).abs() < 0.1, "{row:?}");
    assert!(folder.ok("run s.toml --json").contains("\"bodies\":2,"));
}

#[test]
fn events_find_bodies_by_name_or_number() {
    let scene = "size = [99, 99]\nticks = 5
        body = [{ disc = 1, position = [10, 10] }, { disc = 1, position = [10, 50], mass = 4 }]
        event = [
            { tick = 3, teleport = { body = 'late', position = [70, 70] } },
            { tick = 0, steer = { body = 0, direction = [1, 0] } },
            { tick = 0, impulse = { body = 1, amount = [2, 0] } },
            { tick = 2, despawn_body = 0, spawn_body = { name = 'late', disc = 1, position = [5, 5] } },
            { tick = 3, set_velocity = { body = 2, velocity = [0, -1] } }]";
    let folder = Folder::new("body-events");
    let motion = |tick| -> Vec<_> {
        folder.rows(scene, "", tick).iter().map(|row| row[..4].to_vec()).collect()
    };
    assert_eq!(motion(2), [[10.75, 10.0, 0.5, 0.0], [11.0, 50.0, 0.5, 0.0]]);
    assert_eq!(motion(5), [[70.0, 68.0, 0.0, -1.0], [12.5, 50.0, 0.5, 0.0]]);
}

#[test]
fn an_event_for_a_body_that_has_left_warns_and_spares_its_successor() {
    let folder = Folder::new("body-gone");
    folder.write(
        "s.toml",
        "size = [9, 9]\nedges = 'open'
         body = [{ name = 'ball', disc = 1, position = [4, 4], velocity = [9, 0] }]
         event = [{ tick = 5, spawn_body = { disc = 1, position = [4, 4] }, despawn_body = 'ball' }]",
    );
    let output = folder.command("run s.toml").output().unwrap();
    assert!(output.status.success());
    assert_eq!(
        String::from_utf8_lossy(&output.stderr),
        "warning: s.toml: an event of tick 5 is skipped: body `ball` is not in the world\n"
    );
    assert!(String::from_utf8_lossy(&output.stdout).contains("bodies 1\n"));
}

#[test]
fn default_limits_hold_all_debris_and_no_more() {
    let text = "size = [64, 64]\nticks = 9
        body = [{ box = [3, 2], position = [9, 9] }, { sprite = ['#.#', '###'], position = [40, 9] }]
        [[event]]\ntick = 1\nfill.area = [0, 60, 4, 4]\nshatter.body = 0
        explode = { center = [0, 63], radius = 20, debris = {} }
        spawn_body = { sprite = ['##'], position = [20, 20] }
        [[event]]\ntick = 2\nexplode = { center = [40, 9], radius = 30, debris.speed = 0 }
        add_shape.polygon = [[0, 0], [4, 0], [0, 4]]
        [[event]]\ntick = 3\nclear_shapes = true\nadd_shape.polyline = [[0, 0], [4, 0]]";
    let mut storage = Scene::parse(text).unwrap().start(&Options::default()).unwrap().storage;
    let limits = storage.world().limits();
    let debris = 6 + 16 + 5 + 2;
    assert_eq!((limits.particles, limits.bodies), (debris, 2));
    assert_eq!((limits.sprite_bytes, limits.segments), (3, 3));
    let result = Folder::new("debris").write("s.toml", text).ok("run s.toml --json");
    assert!(result.contains(&format!("\"particles\":{debris},\"bodies\":2,\"segments\":1,")));
}

#[test]
fn a_sprite_is_the_same_from_a_file_from_rows_and_from_an_event() {
    let folder = Folder::new("sprites");
    let solid = |at: usize| at % 7 < 3 || at % 5 == 1;
    let mut file = Vec::new();
    let pixels: Vec<_> = (0..19 * 23).map(|at| u8::from(solid(at))).collect();
    png::Encoder::new(&mut file, 19, 23).write_header().unwrap().write_image_data(&pixels).unwrap();
    let row = |row: &[u8]| row.iter().map(|&pixel| ['.', '#'][usize::from(pixel)]).collect();
    let rows: Vec<String> = pixels.chunks(19).map(row).collect();
    folder.write("tank.png", file);
    let results = [
        ("[[body]]", "'tank.png'".into()),
        ("[[body]]", "{ image = 'tank.png', solid = 'key', key = '#000000' }".into()),
        ("[[body]]", format!("{rows:?}")),
        ("[[event]]\ntick = 0\n[event.spawn_body]", "'tank.png'".into()),
    ]
    .map(|(table, sprite)| {
        let scene = format!("size = [64, 64]\n{table}\nsprite = {sprite}\nposition = [9.5, 11.5]");
        folder.write("s.toml", scene).ok("run s.toml --ticks 1 --png p.png")
    });
    assert!(results.iter().all(|result| *result == results[0]), "{results:?}");
    let picture = folder.picture("p.png");
    assert!((0..19 * 23).all(|at| (picture(at % 19 * 10, at / 19 * 10) == 0xffc857) == solid(at)));
    folder.refuses("run s.toml --png tank.png", "it is also an input");
}

#[test]
fn a_one_way_shape_lets_a_body_up_and_holds_it() {
    let scene = |one_way| {
        format!(
            "size = [64, 64]\nticks = 99\nforce = [{{ type = 'gravity' }}]\nmaterial.m.bounce = 0
             shape = [{{ polyline = [[0, 40], [64, 40]], one_way = {one_way} }}]
             body = [{{ box = [4, 4], position = [9, 50], velocity = [0, -4], material = 'm' }}]"
        )
    };
    let folder = Folder::new("one-way");
    for (one_way, y) in [(true, 38.0), (false, 62.0)] {
        assert!((folder.rows(&scene(one_way), "", 99)[0][1] - y).abs() <= 1.0 / 64.0);
    }
}

#[test]
fn the_most_bodies_load_and_one_more_is_refused() {
    let body =
        |at| format!("[[body]]\ndisc=1\nposition=[{},{}]\n", 2 + at % 256 * 4, 2 + at / 256 * 4);
    let scene = format!("size = [1024, 1024]\n{}", (0..65_535).map(body).collect::<String>());
    let folder = Folder::new("most-bodies");
    assert!(folder.write("s.toml", &scene).ok("run s.toml --ticks 1").contains("bodies 65535\n"));
    folder.write("s.toml", scene + &body(65_535));
    folder.refuses("run s.toml", "s.toml:196607: body[65535]: is past the limit of 65535");
}

#[test]
fn bodies_replay_and_a_difference_names_their_field() {
    let folder = Folder::new("body-diff");
    assert_eq!(folder.ok("run crates --record r"), folder.ok("replay r"));
    for (name, spin) in [("a", 0.0), ("b", 0.25)] {
        let scene =
            format!("size = [9, 9]\nbody = [{{ disc = 1, position = [4, 4], spin = {spin} }}]");
        folder.write("s.toml", scene).ok(&format!("bake s.toml -o {name}"));
    }
    let output = folder.command("diff a b").output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(
        output.status.code() == Some(1) && text.contains("bod") && text.contains("spin"),
        "{text}"
    );
}

#[test]
fn a_dynamic_body_larger_than_its_walled_world_gets_a_warning() {
    let folder = Folder::new("oversized");
    let scene = |world, body| {
        format!("size = [64, 32]\nticks = 1\n{world}\n[[body]]\nposition = [32, 16]\n{body}")
    };
    let [_, said] = folder.write("s.toml", scene("", "disc = 17")).says("run s.toml");
    assert!(said.contains("warning: s.toml: body 0 is 34 x 34 px, larger than"), "{said}");
    for (world, body) in
        [("", "disc = 16"), ("", "disc = 17\nkinematic = true"), ("edges = 'open'", "disc = 17")]
    {
        folder.write("s.toml", scene(world, body)).ok("run s.toml");
    }
}
