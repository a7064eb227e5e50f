//! A seeded generator.

use super::{Scalar, Share, wide};

/// SplitMix64, of Steele, Lea and Flood: eight bytes of state, any value of which is a good seed.
/// Not for secrets.
///
/// ```
/// use bitfall::Random;
///
/// assert_eq!(Random::new(7).below(100), Random::new(7).below(100));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Random(u64);

impl Random {
    /// The sequence of this seed.
    pub const fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The seed from which [`new`](Self::new) goes on as this generator does.
    pub const fn state(&self) -> u64 {
        self.0
    }

    /// The next 64 bits.
    #[cfg_attr(small_cpu, inline(never))]
    pub const fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// The next 32 bits.
    pub const fn next_u32(&mut self) -> u32 {
        (self.next_u64() >> 32) as u32
    }

    /// A whole number below `bound`, or 0 if that is 0. No chance is off by more than 2^-32.
    pub const fn below(&mut self, bound: u32) -> u32 {
        (wide::mul(self.next_u32(), bound) >> 32) as u32
    }

    /// A share from 0 up to but not including 1.
    pub const fn share(&mut self) -> Share {
        Share::from_raw(self.next_u32() >> 1)
    }

    /// A number from `-size` to `size`, both included.
    pub const fn spread(&mut self, size: Scalar) -> Scalar {
        let size = size.raw().unsigned_abs();
        Scalar::from_raw(self.below(2 * size + 1).wrapping_sub(size) as i32)
    }
}
