//! Frames, interpolation, playback and steering: prints the digest of the client tests' exercise.

#![no_std]
#![no_main]

#[path = "../../../client/exercise.rs"]
mod exercise;

use bitfall_firmware::{println, program};

program!(run);

fn run() -> i32 {
    let digest = exercise::run().unwrap().digest;
    let agrees = digest == exercise::DIGEST;
    println!("{}{digest:016x}", if agrees { "" } else { "mismatch: " });
    (!agrees).into()
}
