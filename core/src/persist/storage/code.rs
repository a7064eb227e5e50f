//! How much optional code an [`Allocated`](super::Allocated) storage links.

use crate::persist::state::sections::{BASIC_STORES, links};
use crate::world::limits::{Store, StoreSet};
use crate::world::links::Links;
use crate::world::{Limits, Setup, Terrain, World};

/// Each of these holds all of the one before. A program links only those that it names.
#[derive(Clone, Copy, Debug)]
pub struct Code {
    rank: u8,
    pub(super) links: &'static Links,
}

/// The rank of [`Code::NO_SOLIDS`], whose very name would link it.
const NO_SOLIDS: u8 = 2;
/// That of [`Code::ALL`].
const ALL: u8 = 6;

const WITH_EFFECTS: StoreSet = BASIC_STORES.with_if(Store::Effects, true);
pub(super) const WITHOUT_SOLIDS: StoreSet =
    WITH_EFFECTS.with_if(Store::Edges, true).with_if(Store::Kinds, true);
const ROTATION: StoreSet = StoreSet::NONE
    .with_if(Store::Rotation, true)
    .with_if(Store::Joints, true)
    .with_if(Store::Polygons, true);
const UPRIGHT: StoreSet = StoreSet::ALL.without(ROTATION);
const SEGMENTS: StoreSet = UPRIGHT.without(StoreSet::NONE.with_if(Store::Walkers, true));
const BODIES: StoreSet = SEGMENTS.without(StoreSet::NONE.with_if(Store::Segments, true));

impl Code {
    /// For particles and solid terrain, within plain edges.
    pub const BASIC: Self = Self { rank: 0, links: &links(BASIC_STORES) };
    /// And effects.
    pub const EFFECTS: Self = Self { rank: 1, links: &links(WITH_EFFECTS) };
    /// All that needs no body or segment.
    pub const NO_SOLIDS: Self = Self { rank: NO_SOLIDS, links: &links(WITHOUT_SOLIDS) };
    /// And upright bodies.
    pub const BODIES: Self = Self { rank: 3, links: &links(BODIES) };
    /// And segments.
    pub const SEGMENTS: Self = Self { rank: 4, links: &links(SEGMENTS) };
    /// And walkers, which is all but rotation, joints and polygons.
    pub const UPRIGHT: Self = Self { rank: 5, links: &links(UPRIGHT) };
    /// Everything.
    pub const ALL: Self = Self { rank: ALL, links: &links(StoreSet::ALL) };

    /// The larger of two.
    #[must_use]
    pub const fn or(self, other: Self) -> Self {
        if other.rank > self.rank { other } else { self }
    }

    /// Whether a new, empty world of this set-up can do with it.
    pub const fn is_enough_for(self, setup: &Setup<'_>) -> bool {
        let Limits { bodies, rotation, joints, polygons, .. } = setup.limits;
        let is_plain = !setup.edges.is_each() && !matches!(setup.terrain, Terrain::Kinds(_));
        (self.rank >= ALL || joints | polygons == 0 && !(rotation && bodies > 0))
            && (self.rank >= NO_SOLIDS || is_plain)
    }

    /// Gives it to an open world, whose storage must be given it too.
    pub fn lend_to(self, world: &mut World<'_>) {
        world.memory.links = self.links;
    }
}
