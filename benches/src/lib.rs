//! The work that the benches and the comparison share.

pub mod crowd;
mod level;
pub mod worlds;

pub use level::Level;
