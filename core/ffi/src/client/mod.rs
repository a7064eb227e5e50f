//! Reading frames, interpolation, playback and steering, which need no world.

pub mod receiver;

pub mod interpolate;

pub mod playback;

pub mod steer;

pub mod terrain;
