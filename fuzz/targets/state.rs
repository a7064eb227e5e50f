//! Saved states: a refusal changes nothing, and what is accepted is canonical and can be stepped.

#![no_main]

use bitfall::World;
use bitfall::state::{self, FormatError};
use bitfall_fuzz::saved::{Storage, sample, seal, state_of};
use bitfall_fuzz::seed;

fn seeds() -> [Vec<u8>; 2] {
    let bytes = state_of(&World::open(&mut sample().0));
    [bytes[12..bytes.len() - 8].to_vec(), bytes]
}

libfuzzer_sys::fuzz_target!(init: seed(seeds()), |input: &[u8]| {
    // As it is, and as the contents of a block of each version, which gets a fuzzer past the checksum.
    for bytes in [input, &seal(b"BFST\x01\x00", 0, input), &seal(b"BFST\x02\x00", 0, input)] {
        let mut storage = Storage::new();
        let mut world = World::open(&mut storage);
        let before = world.digest();
        if let Err(error) = world.restore(bytes) {
            assert_eq!(world.digest(), before);
            assert!(matches!(error, FormatError::Refused(_)) || state::inspect(bytes) == Err(error));
            continue;
        }
        assert!(bytes[4] == 1 || bytes.starts_with(&state_of(&world)));
        assert_eq!(world.diff_saved(bytes), Ok(None));
        for _ in 0..4 {
            let _ = world.step();
        }
        state::inspect(&state_of(&world)).unwrap();
    }
});
