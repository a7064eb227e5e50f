//! Files that release 0.1 wrote or read, which every later one must still open.
//!
//! The files never change, so no test here may depend on the simulation's rules, except where it
//! has checked that they are still those of the sample.

mod frames;
mod frozen;
mod recordings;
mod scenes;
mod states;

use std::path::{Path, PathBuf};

use bitfall::BodyId;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("samples/0.1").join(name)
}

fn read(name: &str) -> Vec<u8> {
    std::fs::read(path("made").join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

fn id(index: u16, generation: u16) -> BodyId {
    BodyId { index, generation }
}
