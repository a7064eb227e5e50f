//! Release 0.2. `tests/golden/samples.rs` tells how its files were made.

mod frames;
mod recordings;
mod states;

use bitfall_std::scene::Scene;
use bitfall_tests::samples;

use super::{id, recorded, scripted};

/// The rules of release 0.2.
const RECORDED_RULES: u32 = 2;

fn read(name: &str) -> Vec<u8> {
    samples::read("0.2", &format!("made/{name}"))
}

fn load(name: &str) -> Scene {
    Scene::load(samples::folder("0.2").join("scenes").join(name)).unwrap()
}
