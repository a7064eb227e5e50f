//! What the test programs share.

pub mod bytes;
mod dice;
pub mod drawing;
pub mod executors;
pub mod features;
pub mod heaps;
pub mod invariants;
#[cfg(doctest)]
mod manual;
pub mod model;
pub mod samples;
pub mod script;
pub mod shorthand;
pub mod soak;
pub mod spec;
pub mod tumble;

use proptest::test_runner::{Config, RngSeed};

/// A property test's settings: `cases` cases from a fixed seed, with no file of past failures.
///
/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` in the environment override both.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
