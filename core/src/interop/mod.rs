//! Traits of other crates, each behind its feature.

#[cfg(feature = "defmt")]
mod log;
#[cfg(feature = "mint")]
mod mint;
