//! Plays the host's recording, which may use every feature.

#![no_std]
#![no_main]

use bitfall::record::{Player, ReplayError};
use bitfall::{Edge, Edges, Limits, Mask, Setup, Terrain, World};
use bitfall_firmware::{host, println, program};

const LIMITS: Limits = Limits::new()
    .with_particles(2048)
    .with_materials(32)
    .with_emitters(16)
    .with_events(1024)
    .with_bodies(64)
    .with_sprite_bytes(4096)
    .with_segments(256)
    .with_walkers(64)
    .with_overlaps(256)
    .with_effects(64)
    .with_joints(64)
    .with_polygons(16);
const ROOM: Setup = Setup::new(256, 256, LIMITS)
    .with_terrain(Terrain::Kinds(Mask::EMPTY))
    .with_edges(Edges::all(Edge::Wrap));

type Storage = bitfall::storage_for!(ROOM);

const _: () = assert!(size_of::<Storage>() <= 480 * 1024, "the least board has 512 KiB");

program!(play, Storage = Storage::new());

/// Plays the recording as it is streamed in, and prints the digest that it computed.
fn play(storage: &mut Storage) -> i32 {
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
