//! Plays the host's recording of a smaller world, which may have every feature.

#![no_std]
#![no_main]

use bitfall::{Edge, Edges, Limits, Mask, Setup, Terrain};
use bitfall_firmware::program;
use bitfall_firmware::replay::play;

const LIMITS: Limits = Limits::new()
    .with_particles(64)
    .with_bodies(4)
    .with_sprite_bytes(24)
    .with_segments(5)
    .with_walkers(2)
    .with_overlaps(4)
    .with_effects(6)
    .with_joints(2)
    .with_polygons(2);
const SETUP: Setup =
    Setup::new(64, 64, LIMITS).with_terrain(Terrain::Kinds(Mask::EMPTY)).with_edges(Edges::all(Edge::Wrap));

type Storage = bitfall::storage_for!(SETUP);

const _: () = assert!(size_of::<Storage>() <= 12 * 1024, "a micro:bit keeps 4 KiB for the stack");

program!(play, Storage = Storage::new());
