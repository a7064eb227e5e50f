//! Particles: anonymous points that feel forces and bounce, but never meet each other.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod batch;
mod bounce;
mod crowd;
mod depenetration;
pub(crate) mod flight;
pub(crate) mod obstacles;
pub(crate) mod roaming;
#[cfg(any(small_cpu, test))]
mod small_cpu;
pub(crate) mod source;
pub(crate) mod space;
pub(crate) mod store;
mod tick;
mod time_of_impact;
mod uncover;
#[cfg(feature = "simd")]
pub(crate) mod vector;

#[cfg(any(test, feature = "std"))]
pub(crate) use batch::Work;
pub use batch::{Batch, CodePath, Executor};
pub use source::{Burst, Emitter, Spray};
pub use store::Columns;

use crate::dynamics::contact::MaterialId;
use crate::math::{Share, Vec2};
use crate::terrain::ESCAPE_REACH;

/// The most surfaces that a particle meets in one tick. After that it gives up the rest of the
/// tick and keeps its velocity. An even bound would park a fast particle between two walls.
pub const MAX_BOUNCES: u32 = 7;

/// A particle, as it is spawned and as it is read back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Particle {
    /// In pixels.
    pub position: Vec2,
    /// In pixels a tick.
    pub velocity: Vec2,
    /// Its mass, surface behaviour and lifetime.
    pub material: MaterialId,
    /// Yours: a colour, say.
    pub tag: u8,
    /// Its brightness, from 1 to 0 as it fades. Spawning ignores it.
    pub alpha: Share,
    /// Whether it has come to rest. Spawning ignores it.
    pub resting: bool,
}

impl Particle {
    /// A particle with tag 0.
    pub const fn new(position: Vec2, velocity: Vec2, material: MaterialId) -> Self {
        Self { position, velocity, material, tag: 0, alpha: Share::ONE, resting: false }
    }

    builders! { with_tag(tag: u8); }
}
