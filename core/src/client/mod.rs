//! All that a client needs. It links no physics.

pub mod frame;
pub mod interpolate;
pub mod playback;
pub mod steer;
