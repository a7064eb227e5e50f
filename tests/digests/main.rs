//! The digests of hundreds of small scenes. Results may change only with the rules, and a few golden
//! recordings reach too little of the solvers to hold them to that.
//!
//! With `BITFALL_BLESS=1`, these tests write `scenes.txt` anew.

mod plays;
mod scene;

use std::hash::Hasher;
use std::sync::Mutex;
use std::{env, fs};

use bitfall::{Event, Random, World};
use scene::Lots;
use twox_hash::XxHash64;

const TABLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/digests/scenes.txt");

/// What a digest leaves out.
fn numbers(event: &Event) -> [i32; 6] {
    match *event {
        Event::Contact(it) => {
            let (point, normal) = (it.point, it.normal);
            let body = it.body.index.into();
            [
                body,
                point.x.raw(),
                point.y.raw(),
                normal.x.into(),
                normal.y.into(),
                it.velocity.y.raw(),
            ]
        }
        Event::Crushed { body, .. } | Event::Entered { body, .. } => [body.index.into(); 6],
        _ => [-1; 6],
    }
}

fn check(
    name: &str,
    play: fn(&mut World<'_>, &mut Lots),
    rotation: bool,
    [scenes, ticks]: [u64; 2],
) {
    let (mut hash, mut events, mut resting) = (XxHash64::with_seed(0), 0, 0);
    for scene in 0..scenes {
        let random = Random::new(XxHash64::oneshot(scene, name.as_bytes()));
        let mut lots = Lots { random, rotation };
        let mut storage = lots.level(name.contains("sand"));
        let mut world = storage.world();
        for tick in 1..=ticks {
            play(&mut world, &mut lots);
            hash.write(&world.step().unwrap().contacts.to_le_bytes());
            world.events().iter().flat_map(numbers).for_each(|it| hash.write(&it.to_le_bytes()));
            events += world.events().len();
            if tick % 20 == 0 {
                hash.write(&world.digest().to_le_bytes());
            }
        }
        resting += world.bodies().filter(|(_, body)| body.resting).count();
    }
    let line = format!("{name:18} {:016x} events {events}, resting {resting}", hash.finish());

    static FILE: Mutex<()> = Mutex::new(());
    let guard = FILE.lock();
    let table = fs::read_to_string(TABLE).unwrap();
    let (own, mut others): (Vec<_>, Vec<_>) =
        table.lines().partition(|it| it.split(' ').next() == Some(name));
    if env::var_os("BITFALL_BLESS").is_some() {
        others.push(&line);
        others.sort_unstable();
        return fs::write(TABLE, others.join("\n") + "\n").unwrap();
    }
    drop(guard);
    assert_eq!(own, [line]);
}

/// Each row is a test, what happens in it, whether bodies rotate, and its scenes and their ticks.
macro_rules! tests {
    ($($name:ident: $play:ident, $rotation:literal, $size:expr;)*) => {$(
        #[test]
        fn $name() {
            check(stringify!($name), plays::$play, $rotation, $size);
        }
    )*};
}

tests! {
    upright_heaps: heap, false, [32, 240];
    upright_stacks: stack, false, [24, 140];
    upright_shots: shots, false, [32, 80];
    upright_overlaps: overlaps, false, [24, 100];
    upright_pistons: pistons, false, [32, 160];
    upright_drivers: drivers, false, [32, 160];
    upright_crowds: crowds, false, [8, 70];
    upright_round: round, false, [40, 100];
    upright_jams: jams, false, [48, 20];
    upright_sand: sand, false, [16, 140];
    rotating_heaps: heap, true, [24, 240];
    rotating_stacks: stack, true, [12, 140];
    rotating_shots: shots, true, [48, 80];
    rotating_overlaps: overlaps, true, [24, 100];
    rotating_pistons: pistons, true, [20, 160];
    rotating_drivers: drivers, true, [20, 160];
    rotating_crowds: crowds, true, [9, 70];
    rotating_round: round, true, [24, 60];
    rotating_jams: jams, true, [8, 20];
    rotating_sand: sand, true, [16, 140];
    machines: machines, true, [24, 120];
    tilted_sand: tilts, false, [8, 120];
}
