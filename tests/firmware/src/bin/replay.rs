//! Plays the host's recording as it is streamed in, and prints the digest that it computed.

#![no_std]
#![no_main]

use bitfall::record::{Player, ReplayError};
use bitfall::{StaticStorage, World};
use bitfall_firmware::{host, println, program};

/// Particles, terrain bytes, bodies, sprite bytes, segments, materials, emitters, events, walkers,
/// overlaps, edges, effects and bytes of kinds.
type Storage = StaticStorage<160, 1024, 6, 256, 16, 24, 12, 32, 2, 4, 1, 9, 1200>;

const _: () = assert!(size_of::<Storage>() <= 13 * 1024, "a micro:bit keeps 3 KiB for the stack");

program!(run, Storage = Storage::new());

fn run(storage: &mut Storage) -> i32 {
    #[cfg(feature = "simd")]
    let storage = &mut bitfall_firmware::scratch::WithScratch::new(storage);
    let mut world = World::open(storage);
    let played = Player::start(host::input(), &mut world).and_then(|mut player| {
        while player.advance(&mut world)? {}
        Ok(())
    });
    match played {
        Ok(()) => println!("{:016x}", world.digest()),
        Err(error) => println!("{error}"),
    }
    match played {
        Ok(()) => 0,
        Err(ReplayError::Mismatch { .. }) => 1,
        Err(_) => 2,
    }
}
