//! Plays the host's recording of a world with no rotation.

#![no_std]
#![no_main]

use bitfall::StaticStorage;
use bitfall_firmware::program;
use bitfall_firmware::replay::play;

/// Particles, terrain bytes, bodies, sprite bytes, segments, materials, emitters, events, walkers,
/// overlaps, edges, effects and bytes of kinds.
type Storage = StaticStorage<160, 1024, 6, 256, 16, 24, 12, 32, 2, 4, 1, 9, 1200>;

const _: () = assert!(size_of::<Storage>() <= 13 * 1024, "a micro:bit keeps 3 KiB for the stack");

program!(play, Storage = Storage::new());
