//! Release 0.1.

mod frames;
mod recordings;
mod scenes;
mod states;

use bitfall_tests::samples;

use super::{id, recorded, scripted};

fn read(name: &str) -> Vec<u8> {
    samples::read("0.1", &format!("made/{name}"))
}
