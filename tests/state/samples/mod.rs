//! Files that a release wrote or read, which every later one must still open.
//!
//! The files never change, so no test here may depend on the simulation's rules, except where it
//! has checked that they are still those of the sample.

mod v0_1;
mod v0_2;

use bitfall::record::{self, Player};
use bitfall::state::SliceSource;
use bitfall::{BodyId, Command};
use bitfall_std::HeapStorage;
use bitfall_std::scene::{Options, Scene};
use bitfall_tests::samples::{folder, hash, releases};

fn id(index: u16, generation: u16) -> BodyId {
    BodyId { index, generation }
}

/// Each command of a scene's events, with its tick.
fn scripted(scene: &Scene) -> Vec<(u32, Command)> {
    let mut start = scene.start(&Options::default()).unwrap();
    let (mut world, mut found) = (start.storage.world(), Vec::new());
    while !start.script.is_empty() {
        while let Some(command) = start.script.next_due(&world) {
            world.apply(command).unwrap();
            found.push((world.tick(), command));
        }
        world.step().unwrap();
    }
    found
}

/// The same of a recording.
fn recorded(bytes: &[u8]) -> Vec<(u32, Command)> {
    let mut storage = HeapStorage::restore(record::inspect(bytes).unwrap().state).unwrap();
    let mut world = storage.world();
    let mut player = Player::start(SliceSource::new(bytes), &mut world).unwrap();
    let (mut found, mut tick) = (Vec::new(), 0);
    while !player.is_over() {
        match player.next_command().unwrap() {
            Some(command) => found.push((tick, command)),
            None => {
                // This counts the step. None is taken, so digests differ.
                let _ = player.check(&world);
                tick += 1;
            }
        }
    }
    found
}

#[test]
fn the_files_are_those_of_the_releases() {
    for (version, released) in releases() {
        let advice = format!("restore tests/samples/{version}, and mend what no longer reads it");
        assert_eq!(hash(&folder(version), 0), released, "{advice}");
    }
}
