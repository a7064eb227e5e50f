//! The golden recordings, which `tests/cross.sh` plays on other targets.
//!
//! With `BITFALL_BLESS=1`, this test writes them, `digests.txt` and this version's samples anew.
//! It refuses to change a digest of the last release unless `record::RULES` has risen since.

mod everything;
mod releases;
mod samples;
mod scripts;
mod soak;

use std::fmt::Write;
use std::{env, fs};

use bitfall::record::{self, Player, RULES};
use bitfall::state::SliceSource;
use bitfall::{CodePath, Event};
use bitfall_std::HeapStorage;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/golden");

/// The file's contents, after writing `fresh` to it if that was asked for.
fn kept(name: &str, fresh: &[u8]) -> Vec<u8> {
    let path = format!("{FOLDER}/{name}");
    if env::var_os("BITFALL_BLESS").is_some() {
        fs::write(&path, fresh).unwrap();
    }
    fs::read(&path).unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// Plays a recording. Returns its digest, and facts that a person can judge a change by.
fn facts(recording: &[u8], mut path: CodePath) -> String {
    let mut storage = HeapStorage::restore(record::inspect(recording).unwrap().state).unwrap();
    let mut world = storage.world();
    let mut player = Player::start(SliceSource::new(recording), &mut world).unwrap();
    let (mut hits, mut deaths) = (0, 0);
    while player.advance_with(&mut world, &[], &mut path).unwrap() {
        hits += world.events().iter().filter(|event| matches!(event, Event::Hit(_))).count();
        deaths += world.events().iter().filter(|event| matches!(event, Event::Death(_))).count();
    }
    let (digest, live) = (world.digest(), world.particles().len());
    let resting = world.particles().filter(|particle| particle.resting).count();
    format!(
        "{digest:016x} hits {hits}, deaths {deaths}, live {live}, resting {resting}, bodies {}",
        world.bodies().count()
    )
}

#[test]
fn the_scripts_still_give_the_golden_recordings() {
    let scripts = scripts::all();
    let mut table = String::new();
    let mut recordings = Vec::new();
    for (name, script) in &scripts {
        let fresh = script.record(10);
        assert_eq!(facts(&fresh, CodePath::Scalar), facts(&fresh, CodePath::Vector));
        writeln!(table, "{name:10} {}", facts(&fresh, CodePath::Scalar)).unwrap();
        recordings.push((format!("{name}.bfr"), fresh));
    }
    releases::last().allows("digests.txt", &table, RULES).unwrap();
    let changed = recordings.iter().filter(|(name, fresh)| kept(name, fresh) != *fresh);
    let changed: Vec<_> = changed.map(|(name, _)| name).collect();
    let golden = String::from_utf8(kept("digests.txt", table.as_bytes())).unwrap();
    assert!(golden.lines().eq(table.lines()), "golden:\n{golden}\nnow:\n{table}");
    assert!(changed.is_empty(), "the bytes of {changed:?} changed");

    let files = fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path());
    let found = files.filter(|path| path.extension().is_some_and(|end| end == "bfr")).count();
    assert_eq!(found, scripts.len(), "a recording has no script");

    recordings.push(("digests.txt".into(), table.into()));
    samples::keep_fresh(recordings);
}
