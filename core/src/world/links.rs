//! The one way to optional code: pointers that only storage with room for its stores holds.
//!
//! So a firmware with particles alone links nothing that moves or saves a body. The table of stores
//! says which store needs what.

use super::edges::{EDGES, EDGES_WITH_SOLIDS, EdgeCode};
use super::effects::{EFFECTS, Effects};
use super::kinds::KindsCode;
use super::rotation::{ROTATION, Rotation};
use super::segments::{SEGMENT_CALLS, SegmentCalls};
use super::solids::{SOLIDS, Solids};
use super::sprites::{SPRITES, SpriteCode};
use super::walkers::{WALKERS, Walkers};
use crate::dynamics::body::solver::{WATCH, Watch};
use crate::geometry::segment::{SEGMENTS, SegmentCode};

/// The optional code that a storage links. Each kind of storage has one, made at compile time.
#[derive(Debug)]
pub(crate) struct Links {
    pub(crate) solids: Option<&'static Solids>,
    pub(crate) segments: Option<&'static SegmentCode>,
    pub(crate) segment_calls: Option<&'static SegmentCalls>,
    pub(crate) sprites: Option<&'static SpriteCode>,
    pub(crate) walkers: Option<&'static Walkers>,
    pub(crate) watch: Option<&'static Watch>,
    pub(crate) edges: Option<&'static EdgeCode>,
    pub(crate) effects: Option<&'static Effects>,
    pub(crate) kinds: Option<&'static KindsCode>,
    pub(crate) rotation: Option<&'static Rotation>,
    /// What saves and restores the optional stores.
    pub(crate) codecs: <Self as Persist>::Codecs,
}

/// Lets the layer that saves worlds name the type of its own part of [`Links`].
pub(crate) trait Persist {
    type Codecs;
}

impl Links {
    pub(crate) const fn new(codecs: <Self as Persist>::Codecs) -> Self {
        Self {
            solids: None,
            segments: None,
            segment_calls: None,
            sprites: None,
            walkers: None,
            watch: None,
            edges: None,
            effects: None,
            kinds: None,
            rotation: None,
            codecs,
        }
    }

    pub(crate) const fn with_effects(self) -> Self {
        Self { effects: Some(&EFFECTS), ..self }
    }

    pub(crate) const fn with_solids(self) -> Self {
        Self { solids: Some(&SOLIDS), ..self }
    }

    pub(crate) const fn with_segments(self) -> Self {
        Self {
            segments: Some(&SEGMENTS),
            segment_calls: Some(&SEGMENT_CALLS),
            ..self.with_solids()
        }
    }

    pub(crate) const fn with_sprites(self) -> Self {
        Self { sprites: Some(&SPRITES), ..self.with_solids() }
    }

    pub(crate) const fn with_rotation(self) -> Self {
        Self { rotation: Some(&ROTATION), ..self }
    }

    pub(crate) const fn with_walkers(self) -> Self {
        Self { walkers: Some(&WALKERS), ..self }
    }

    pub(crate) const fn with_watch(self) -> Self {
        Self { watch: Some(&WATCH), ..self }
    }

    /// It comes after [`with_solids`](Self::with_solids).
    pub(crate) const fn with_edges(self) -> Self {
        Self {
            edges: Some(if self.solids.is_some() { &EDGES_WITH_SOLIDS } else { &EDGES }),
            ..self
        }
    }

    pub(crate) const fn with_kinds(self) -> Self {
        Self { kinds: Some(KindsCode::of(false, false, false)), ..self }
    }

    /// With the code by which its parts meet each other, and `particles`.
    pub(crate) const fn joined(self, particles: bool) -> Self {
        let kinds = KindsCode::of(particles, self.solids.is_some(), self.rotation.is_some());
        Self { kinds: if self.kinds.is_some() { Some(kinds) } else { None }, ..self }
    }
}
