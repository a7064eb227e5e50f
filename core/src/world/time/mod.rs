//! Ticks and real time: other tick rates, and a host's uneven frames.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod accumulator;
mod retime;

pub use accumulator::Accumulator;

pub use crate::math::Retime;
