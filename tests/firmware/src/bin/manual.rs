//! The manual's own path: a baked scene, restored and stepped.

#![no_std]
#![no_main]

use core::hint::black_box;

use bitfall::{StaticStorage, World};
use bitfall_firmware::measure::report;
use bitfall_firmware::{fountain, program};

program!(run, StaticStorage<64> = StaticStorage::new());

fn run(storage: &mut StaticStorage<64>) -> i32 {
    let mut world = World::open(storage);
    if world.restore_in_place(black_box(include_bytes!("../../manual/sparks.bfs"))).is_err() {
        return 1;
    }
    let stack = (0..300).map(|_| fountain::step(&mut world).0).max();
    report(c"stack", stack.unwrap_or(0));
    report(c"awake", fountain::awake(&world));
    0
}
