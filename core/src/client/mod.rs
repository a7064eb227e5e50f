//! All that a client needs. It links no physics.

pub mod frame;
pub mod input;
pub mod interpolate;
pub mod looks;
pub mod playback;
pub mod steer;
