//! What the test programs share.

mod dice;
pub mod drawing;
pub mod script;
pub mod shorthand;

use proptest::test_runner::{Config, RngSeed};

/// A property test's settings: `cases` cases from a fixed seed, with no file of past failures.
///
/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` in the environment override both.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Runs the manual's code.
#[cfg(doctest)]
#[doc = include_str!("../../docs/client.md")]
struct ClientManual;

#[cfg(doctest)]
#[doc = include_str!("../../docs/networking.md")]
struct NetworkingManual;

#[cfg(doctest)]
#[doc = include_str!("../../docs/bodies.md")]
struct BodiesManual;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/engines.md")]
struct EnginesManual;
