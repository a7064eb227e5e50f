//! What is fixed when a world is made.

use bitfall::{Edge, Edges, Error, Limits, Setup, Terrain};

use super::limits::{Amend, bf_limits};
use crate::number::{bf_mask, unused};
use crate::status::{Fault, Result};

/// What the four sides of a world are.
pub type bf_edges = u32;
/// Flat walls.
pub const BF_EDGES_WALL: bf_edges = 0;
/// Nothing: what leaves dies.
pub const BF_EDGES_OPEN: bf_edges = 1;
/// Things may leave, by up to 4,096 px, and come back.
pub const BF_EDGES_FREE: bf_edges = 2;
/// Each is joined to the opposite one.
pub const BF_EDGES_WRAP: bf_edges = 3;
/// Each is as the set-up's `each_edge` says.
pub const BF_EDGES_EACH: bf_edges = 4;

/// What each side of a world is. One that wraps needs the opposite one to wrap too.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_each_edge {
    /// At x = 0.
    pub left: bf_edges,
    /// At the width.
    pub right: bf_edges,
    /// At y = 0.
    pub top: bf_edges,
    /// At the height.
    pub bottom: bf_edges,
}

/// In the order of their constants.
const EDGES: [Edge; 4] = [Edge::Wall, Edge::Open, Edge::Free, Edge::Wrap];

/// The terrain that a world starts with.
pub type bf_terrain = u32;
/// None, and no room for it.
pub const BF_TERRAIN_NONE: bf_terrain = 0;
/// All free, to be filled and carved.
pub const BF_TERRAIN_BLANK: bf_terrain = 1;
/// A copy of the mask, to be filled and carved.
pub const BF_TERRAIN_WRITABLE: bf_terrain = 2;
/// The mask where it is, in flash say. It takes no room, and must outlast the world unchanged.
/// See also `bf_snapshot_init`.
pub const BF_TERRAIN_READ_ONLY: bf_terrain = 3;
/// A copy of the mask, or all free if that is of no size, which can also hold rock, sand and water.
/// It takes `BF_KIND_BYTES` more.
pub const BF_TERRAIN_KINDS: bf_terrain = 4;

/// What a new world needs.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_setup {
    /// Of its random generator.
    pub seed: u64,
    /// In pixels, from 1 to 16,384.
    pub width: u32,
    /// In pixels, from 1 to 16,384.
    pub height: u32,
    /// How many things it may hold.
    pub limits: bf_limits,
    /// What its sides are.
    pub edges: bf_edges,
    /// Its kind of terrain.
    pub terrain: bf_terrain,
    /// Of the world's size, for terrain that starts from a mask.
    pub mask: bf_mask,
    /// For `BF_EDGES_EACH`, and else zero.
    pub each_edge: bf_each_edge,
    /// Zero.
    pub reserved: [u32; 4],
}

impl bf_setup {
    /// A set-up that has passed the core's check.
    pub(super) unsafe fn to_core(&self, amend: Amend<'_>) -> Result<Setup<'static>> {
        unused(&self.reserved)?;
        let side = |side| u16::try_from(side).map_err(|_| Error::BadSize);
        let limits = self.limits.to_core();
        let mut setup =
            Setup::new(side(self.width)?, side(self.height)?, limits).with_seed(self.seed);
        amend(&mut setup.limits)?;
        let edge = |edge: bf_edges| EDGES.get(edge as usize).copied().ok_or(Fault::Range("edges"));
        let bf_each_edge { left, right, top, bottom } = self.each_edge;
        setup.edges = match self.edges {
            BF_EDGES_EACH => Edges::new(edge(left)?, edge(right)?, edge(top)?, edge(bottom)?),
            _ if left | right | top | bottom != 0 => return Err(Fault::Range("each_edge")),
            all => Edges::all(edge(all)?),
        };
        // SAFETY: the caller vouches for the mask, and for a read-only one as long as the world.
        let mask = || unsafe { self.mask.to_core() };
        setup.terrain = match self.terrain {
            BF_TERRAIN_NONE => Terrain::None,
            BF_TERRAIN_BLANK => Terrain::Blank,
            BF_TERRAIN_WRITABLE => Terrain::Writable(mask()?),
            BF_TERRAIN_READ_ONLY => Terrain::ReadOnly(mask()?),
            BF_TERRAIN_KINDS => Terrain::Kinds(mask()?),
            _ => return Err(Fault::Range("terrain")),
        };
        setup.check()?;
        Ok(setup)
    }

    /// A set-up with room for `setup`, whose terrain is blank if it has any.
    pub(super) fn of(setup: &Setup<'_>) -> Self {
        let [left, right, top, bottom] = setup.edges.sides().map(|edge| edge as bf_edges);
        let (edges, each_edge) = match [right, top, bottom] == [left; 3] {
            true => (left, bf_each_edge::default()),
            false => (BF_EDGES_EACH, bf_each_edge { left, right, top, bottom }),
        };
        Self {
            seed: setup.seed,
            width: setup.width.into(),
            height: setup.height.into(),
            limits: setup.limits.into(),
            edges,
            each_edge,
            terrain: match setup.terrain {
                Terrain::None => BF_TERRAIN_NONE,
                Terrain::Kinds(_) => BF_TERRAIN_KINDS,
                _ => BF_TERRAIN_BLANK,
            },
            ..Self::default()
        }
    }
}

/// A walled world with seed 1, no terrain, 4 materials, 2 emitters and 16 events.
#[unsafe(no_mangle)]
pub extern "C" fn bf_default_setup(width: u32, height: u32, particles: u32) -> bf_setup {
    let Setup { seed, limits, .. } = Setup::new(0, 0, Limits::new().with_particles(particles));
    let (edges, terrain) = (BF_EDGES_WALL, BF_TERRAIN_NONE);
    bf_setup { seed, width, height, limits: limits.into(), edges, terrain, ..bf_setup::default() }
}
