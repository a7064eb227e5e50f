//! A headless 2D simulation kernel that computes the same bits on every machine.

#![no_std]
#![forbid(unsafe_code)]
// The core never panics, so nothing that can is let in.
#![cfg_attr(
    not(test),
    deny(clippy::indexing_slicing, clippy::unwrap_used, clippy::expect_used, clippy::panic)
)]

pub mod math;
pub mod outline;

pub use math::{Angle, Scalar, Share, Vec2};
