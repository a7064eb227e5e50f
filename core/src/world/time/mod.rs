//! Ticks and real time: other tick rates, and a host's uneven frames.

mod accumulator;
mod retime;

pub use accumulator::Accumulator;
pub use retime::Retime;
