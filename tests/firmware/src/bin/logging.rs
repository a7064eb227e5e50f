//! Logs by `defmt` into memory, and looks for the arguments in the bytes.

#![no_std]
#![no_main]

use core::cell::Cell;

use bitfall::{Command, Error, Limits, Scalar, Setup, StaticStorage, World};
use bitfall_firmware::program;
use cortex_m::interrupt::{Mutex, free};

/// The last bytes that were logged.
static TAIL: Mutex<Cell<[u8; 96]>> = Mutex::new(Cell::new([0; 96]));

#[defmt::global_logger]
struct Logger;

// SAFETY: there is one thread, and no interrupt logs.
unsafe impl defmt::Logger for Logger {
    fn acquire() {}
    unsafe fn flush() {}
    unsafe fn release() {}
    unsafe fn write(bytes: &[u8]) {
        free(|section| {
            for &byte in bytes {
                TAIL.borrow(section).update(|mut tail| {
                    tail[0] = byte;
                    tail.rotate_left(1);
                    tail
                });
            }
        });
    }
}

#[track_caller]
fn assert_logs(value: impl defmt::Format, expected: &[u8]) {
    defmt::println!("{}", value);
    let tail = free(|section| TAIL.borrow(section).replace([0; 96]));
    assert!(tail.windows(expected.len()).any(|bytes| bytes == expected));
}

program!(run, StaticStorage<1> = StaticStorage::new());

fn run(storage: &mut StaticStorage<1>) -> i32 {
    // 3 and 25,000, for 3.25000.
    assert_logs(Scalar::from_ratio(-13, 4), &[3, 0, 0xa8, 0x61, 0, 0]);
    assert_logs(Command::StopEmitter(7), b"StopEmitter");
    assert_logs(Error::OutsideWorld, b"outside the world");
    let world = World::create(storage, &Setup::new(8, 8, Limits::new().with_particles(1))).unwrap();
    assert_logs(&world, &world.digest().to_le_bytes());
    0
}
