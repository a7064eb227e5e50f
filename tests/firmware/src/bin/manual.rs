//! The manual's own path: a baked scene, restored and stepped.

#![no_std]
#![no_main]

use core::hint::black_box;

use bitfall::{StaticStorage, World};
use bitfall_firmware::program;

program!(run, StaticStorage<64> = StaticStorage::new());

fn run(storage: &mut StaticStorage<64>) -> i32 {
    let mut world = World::open(storage);
    if world.restore_in_place(black_box(include_bytes!("../../manual/sparks.bfs"))).is_err() {
        return 1;
    }
    (!(0..300).all(|_| world.step().is_ok())).into()
}
