//! Fixed-point numbers, vectors, angles and a seeded generator.

mod angle;
mod assign;
#[cfg(feature = "simd")]
pub(crate) mod lanes;
pub(crate) mod list;
mod normal;
mod random;
mod retime;
mod rotation;
mod scalar;
mod share;
mod vector;
pub(crate) mod wide;
pub(crate) mod word;

pub use angle::Angle;
pub use normal::Normal;
pub use random::Random;
pub use retime::Retime;
pub(crate) use rotation::{QUARTER_TURN, Rotation, round_off};
pub use scalar::Scalar;
pub use share::Share;
pub use vector::Vec2;

/// The fastest that anything moves on an axis, in pixels a tick. Faster speeds saturate.
pub const MAX_SPEED: Scalar = Scalar::from_int(256);

/// The places of the bits that are set, from the lowest up.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lowest = core::num::NonZero::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(lowest as usize)
    })
}
