//! Recordings: the checker and the player agree, and no commands lead to an invalid world.

#![no_main]

use bitfall::World;
use bitfall::record::{self, Player, Recorder, ReplayError};
use bitfall::state::{self, SliceSource};
use bitfall_fuzz::saved::{Storage, sample, seal, state_of};
use bitfall_fuzz::{join, seed, split};

/// The sample world's recording, up to its first entry.
fn opening() -> Vec<u8> {
    static BYTES: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| {
        let mut bytes = Vec::new();
        let write = |piece: &[u8]| std::io::Write::write_all(&mut bytes, piece);
        _ = Recorder::start(&World::open(&mut sample().0), write).unwrap();
        bytes
    });
    BYTES.clone()
}

fn seeds() -> [Vec<u8>; 2] {
    let ((mut storage, commands), mut bytes) = (sample(), Vec::new());
    let mut world = World::open(&mut storage);
    let write = |piece: &[u8]| std::io::Write::write_all(&mut bytes, piece);
    let mut recorder = Recorder::start(&world, write).unwrap();
    for command in commands {
        // Some are refused the second time.
        let _ = world.apply(command);
        recorder.applied(command).unwrap();
        world.step().unwrap();
        recorder.stepped(&world).unwrap();
    }
    recorder.finish(&world).unwrap();
    let mut rest = &bytes[opening().len()..];
    let entries = join(std::iter::from_fn(|| {
        let block = rest.split_off(..14 + usize::from(*rest.get(2)?))?;
        Some(block[6..block.len() - 8].to_vec())
    }));
    [entries, bytes]
}

fn play(bytes: &[u8]) {
    let checked = record::inspect(bytes).map(|summary| summary.ticks);
    let mut storage = Storage::new();
    let mut world = World::open(&mut storage);
    let Ok(mut player) = Player::start(SliceSource::new(bytes), &mut world) else { return };
    for _ in 0..40 {
        match player.advance(&mut world) {
            Ok(true) | Err(ReplayError::Mismatch { .. }) => continue,
            Ok(false) => assert!(checked.is_ok()),
            Err(ReplayError::Step(_)) => {}
            Err(error) => assert_eq!(checked, Err(error)),
        }
        break;
    }
    state::inspect(&state_of(&world)).unwrap();
}

libfuzzer_sys::fuzz_target!(init: seed(seeds()), |input: &[u8]| {
    play(input);
    // The same bytes as the contents of entries, which gets a fuzzer past the checksums.
    let mut bytes = opening();
    for entry in split(input) {
        let chain = u64::from_le_bytes(*bytes.last_chunk().unwrap());
        bytes.extend(seal(&[], chain, entry));
    }
    play(&bytes);
});
