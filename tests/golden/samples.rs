//! Makes the samples of the version that is being built, until that is released.

use std::path::Path;
use std::{env, fs};

use bitfall::frame::Name;
use bitfall::input::{Controls, INPUT_MAX_BYTES, InputLog};
use bitfall::server::{Connection, Label, Roster, RosterSlot, Session};
use bitfall::server::{session_bytes, terrain_bytes_with_kinds};
use bitfall::*;
use bitfall_std::HeapFrames;
use bitfall_std::scene::{Options, Scene};
use bitfall_tests::samples::{CURRENT, folder, hash, releases};
use bitfall_tests::script::{append, saved};
use bitfall_tests::shorthand::{run, s, v};

/// Each by its path in a version's folder.
pub(crate) type Files = Vec<(String, Vec<u8>)>;

/// Those that are written. The scenes are not.
const FOLDERS: [&str; 2] = ["golden", "made"];

/// Fails if the samples are not what today's code makes, with these golden files. Blessing writes them.
pub(crate) fn keep_fresh(golden: Files) {
    let copy = |path| fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap();
    let mut files = vec![
        ("golden/command.txt".into(), copy("../std-shim/tests/command/golden.txt")),
        ("golden/scenes.txt".into(), copy("digests/scenes.txt")),
        ("made/bitfall.h".into(), copy("../core/ffi/include/bitfall.h")),
        ("made/every-command.bfr".into(), recording()),
    ];
    files.extend(golden.into_iter().map(|(name, bytes)| (format!("golden/{name}"), bytes)));
    files.extend(states_and_frames().map(|(name, bytes)| (format!("made/{name}"), bytes)));

    if env::var_os("BITFALL_BLESS").is_some()
        && let Err(refusal) = write(CURRENT, &files)
    {
        eprintln!("{refusal}");
    }
    // A hash holds those of a release.
    if !is_released(CURRENT) {
        files.retain(|(name, fresh)| {
            fs::read(folder(CURRENT).join(name)).ok().as_ref() != Some(fresh)
        });
        let stale: Vec<_> = files.iter().map(|(name, _)| name).collect();
        assert!(stale.is_empty(), "bless anew: {stale:?} of tests/samples/{CURRENT} are stale");
    }
}

fn is_released(version: &str) -> bool {
    releases().any(|(released, _)| released == version)
}

fn write(version: &str, files: &Files) -> Result<(), String> {
    if is_released(version) {
        return Err(format!("{version} is released, so its samples stay as they are"));
    }
    for path in FOLDERS.map(|name| folder(version).join(name)) {
        if path.exists() {
            fs::remove_dir_all(&path).unwrap();
        }
        fs::create_dir(path).unwrap();
    }
    files.iter().for_each(|(name, bytes)| fs::write(folder(version).join(name), bytes).unwrap());
    Ok(())
}

fn load(name: &str) -> Scene {
    Scene::load(folder(CURRENT).join("scenes").join(name)).unwrap()
}

fn with_spare(spare: Limits) -> Options {
    let mut options = Options::default();
    options.spare = Some(spare);
    options
}

/// `events.toml`, and then the commands that no action gives.
fn recording() -> Vec<u8> {
    let (scene, mut bytes) = (load("events.toml"), Vec::new());
    let mut start = scene.start(&with_spare(Limits::NONE.with_polygons(1))).unwrap();
    let mut world = start.storage.world();
    let mut others = vec![
        Command::AddPolygon(Polygon::new(&[v(0, 0), v(4, 0), v(0, 4)]).unwrap()),
        Command::RemoveParticle(0),
        Command::SetParticle(1, Particle::new(v(9, 9), v(1, 0), MaterialId(0))),
        Command::SetWalk(BodyId::default(), Some(Walk::new(s(2)))),
    ];
    let Ok(mut recorder) = record::Recorder::start(&world, append(&mut bytes));
    for tick in 0..start.ticks {
        let mut other = || others.pop_if(|_| tick == 17);
        while let Some(command) = start.script.next_due(&world).or_else(&mut other) {
            world.apply(command).unwrap();
            let Ok(()) = recorder.applied(command);
        }
        world.step().unwrap();
        let Ok(()) = recorder.stepped(&world);
    }
    let Ok(_) = recorder.finish(&world);
    bytes
}

/// `things.toml` as it starts, as a session tells of it once it has a pond, and later on.
fn states_and_frames() -> [(&'static str, Vec<u8>); 5] {
    let room = with_spare(Limits::NONE.with_bodies(1));
    let mut storage = load("things.toml").start(&room).unwrap().storage;
    let mut world = storage.world();
    let start = saved(&world);
    for (x, width, kind) in [(50, 1, Kind::Rock), (51, 3, Kind::Water), (54, 1, Kind::Rock)] {
        world.fill_with(Region::Rect { origin: v(x, 94), size: v(width, 2) }, kind).unwrap();
    }

    let ((width, height), limits, hero) = (world.size(), world.limits(), BodyId::default());
    let terrain = vec![0; terrain_bytes_with_kinds(width, height)];
    let connection = Connection::new(HeapFrames::new(4).with_bodies(10), terrain);
    let mut session = Session::new(connection, vec![0; session_bytes(&limits)]);
    (session.connection.body, session.inputs.delay) = (Some(hero), 0);
    let mut roster = Roster::new(vec![RosterSlot::EMPTY; limits.bodies as usize]);
    roster.set_label(hero, Label::new(Name::truncated("Zoë")).with_data([7; 8])).unwrap();
    let mut send = |session: &mut Session<_, _>, world: &World<'_>, time_ms| {
        let mut bytes = [0; frame::DEFAULT_BUDGET];
        roster.update(world).unwrap();
        let sent = session.send(world, &roster, time_ms, &mut bytes).unwrap();
        bytes[..sent.len].to_vec()
    };
    let whole = send(&mut session, &world, 1000);

    let (mut log, idle) = (InputLog::new(), Controls::new(v(0.5, -0.25)));
    for controls in [idle, idle, idle.with_buttons(0x102).with_aim(v(40, -1))] {
        log.push(controls);
    }
    let inputs = log.message(1, &mut [0; INPUT_MAX_BYTES]).to_vec();
    session.accept(&inputs).unwrap();
    for _ in 0..3 {
        session.inputs.take();
        run(&mut world, 1);
    }
    let delta = send(&mut session, &world, 1050);
    run(&mut world, 27);
    [
        ("start.bfs", start),
        ("whole.frame", whole),
        ("answer.inputs", inputs),
        ("delta.frame", delta),
        ("running.bfs", saved(&world)),
    ]
}

#[test]
fn the_samples_of_a_release_are_never_written() {
    for (version, released) in releases() {
        assert!(write(version, &Files::new()).unwrap_err().contains("is released"));
        assert_eq!(hash(&folder(version), 0), released);
    }
}
