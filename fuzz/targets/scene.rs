//! Scene files: any text gives an error that names a line of it, or a scene that runs.

#![no_main]

use bitfall_fuzz::seed;
use bitfall_std::scene::{Options, Scene};

const EVERY_KEY: &str = r##"size = [48, 32]
edges = "open"
rate = 30
ticks = 9
seed = 7
limits = { particles = 99, materials = 3, emitters = 2, events = 4 }
picture = { background = "#000000", terrain = "#102030", rim = "#405060", tags = ["#ffffff"] }
force = [
  { type = "air", density = 0.5 }, { type = "wind", velocity = [1, 0] },
  { type = "gravity", strength = 1, terminal = 4, direction = [1, 2] },
  { type = "attractor", center = [9, 9], strength = -1, radius = 20 },
]
material.a = { mass = 2, bounce = 1, friction = 0.5, grip = 1, life = 2, fade = 1.0 }
particle = [{ position = [1.5, 2], velocity = [1, -2], material = "a", tag = 1 }]
cloud = [{ count = 9, area = [0, 0, 9, 9], speed = 4 }]
emitter = [{ name = "e", running = false, rate = 1.5, ticks = 3, position = [4, 4] }]
shape = [{ polygon = [[0, 9], [9, 18], [0, 18]] }, { polyline = [[9, 9], [30, 8]], one_way = true }]
body = [
  { name = "b", box = [3, 2], position = [9, 4], velocity = [1, 2], mass = 2, step_height = 1 },
  { disc = 2, position = [20, 4], angle = 0.5, spin = 0.1, turn_rate = 0.1, thrust = 1, mask = 3 },
  { sprite = ["#.#", ".##"], position = [30, 18], kinematic = true, sensor = false, user = [1] },
]
[[event]]
tick = 2
spawn_body = { disc = 1, position = [9, 9], steer = [1, 0], layers = 2, flags = 1 }
steer = { body = 1, direction = [0, 1] }
set_velocity = { body = 2, velocity = [1, 0] }
impulse = { body = "b", amount = [1, 0] }
teleport = { body = 3, position = [20, 9] }
explode = { center = [30, 20], radius = 3, push = 1, reach = 9, debris = { speed = 2 } }
shatter = { body = "b", debris = { material = "a" } }
despawn_body = 1
clear_shapes = true
add_shape = { polyline = [[0, 9], [48, 12]] }
[[event]]
tick = 1
fill = { area = [0, 20, 48, 4] }
carve = { center = [9, 20], radius = 6 }
burst = { center = [9, 9], count = 5, speed = 2, reach = 9, push = 1 }
start_emitter = "e"
set_force = { index = 0, type = "air" }
"##;

const MACHINES: &str = r##"size = [48, 32]
edges = { left = "wrap", right = "wrap", top = "free" }
limits = { particles = 99, overlaps = 4 }
force = [
  { type = "gravity" }, { type = "vortex", center = [9, 9], radius = 9, materials = ["a"] },
  { type = "turbulence", size = 4, period = 9, area = [0, 0, 20, 20] },
]
material.a = { density = 0.5, rolling = 0.1, settles = "sand", life = [2, 9] }
material.b = { on_hit = "die", on_death = { count = 2, material = "a" }, trail = { material = "a" } }
cloud = [{ count = 3, material = "b", cone = { angle = 0.75, width = 0.1, speed = [2, 3] } }]
shape = [{ circle = { center = [24, 16], radius = 15 } }]
body = [
  { name = "b", box = [6, 2], position = [20, 9], rotates = true, spin = 0.1, material = "a" },
  { polygon = [[0, 0], [6, 0], [0, 4]], position = [24, 9] },
  { disc = 2, position = [20, 20], steer = [1, 0], walk = { speed = 1, max_slope = 1, snap = 4 } },
]
joint = [
  { type = "hinge", a = 0, b = 1, at = [23, 9], limits = [0, 0.2], motor = { spin = 0.1, torque = 2 } },
  { type = "distance", name = "j", a = 1, to = [9, 2], length = [0, 9], spring = { period = 9 } },
  { type = "weld", a = "b", at = [20, 9], break_at = 3, collides = true },
]
chain = [{ from = [30, 4], to = [20, 9], links = 3, end = "b", sag = 2, thickness = 1 }]
[[event]]
tick = 1
fill = { area = [0, 20, 48, 4], kind = "water" }
jump = { body = 2, speed = 3 }
set_torque = { body = 0, torque = 9 }
set_target = { joint = "j", position = [30, 2] }
impulse = { body = 1, amount = [1, 0], at = [24, 9] }
"##;

const TERRAIN: &str = r##"[terrain]
image = "a.png"
solid = "key"
key = "#ff00ff"
invert = true
layers = ["a"]
"##;

/// A world is built only for a scene that has these lines, which keep it small.
fn is_small(text: &str) -> bool {
    text.starts_with("size = [48, 32]\n") && text.contains("\nlimits = { particles = 99,")
}

fn seeds() -> [&'static str; 4] {
    for text in [EVERY_KEY, MACHINES] {
        assert!(is_small(text));
        Scene::parse(text).unwrap();
    }
    [EVERY_KEY, MACHINES, TERRAIN, "\u{feff}size = [9, 9]\r\n[[cloud]]\r\ncount = 1\r\n"]
}

libfuzzer_sys::fuzz_target!(init: seed(seeds()), |input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    let scene = match Scene::parse(&text) {
        Ok(scene) => scene,
        Err(error) => {
            assert!(error.line().is_none_or(|line| line <= text.split('\n').count()));
            return assert!(!error.to_string().contains(char::is_control));
        }
    };
    let Some(Ok(mut start)) = is_small(&text).then(|| scene.start(&Options::default())) else {
        return;
    };
    let mut world = start.storage.world();
    for _ in 0..4 {
        while let Some(command) = start.script.next_due(&world) {
            // Only a full store may refuse what the reader let through.
            assert!(matches!(world.apply(command), Ok(_) | Err(bitfall::Error::Full(_))));
        }
        world.step().unwrap();
    }
});
