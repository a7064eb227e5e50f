//! The work that the benches and the comparison share.

pub mod crowd;
pub mod game;
mod level;
pub mod worlds;

pub use level::Level;
