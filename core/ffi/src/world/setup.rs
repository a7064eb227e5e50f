//! What is fixed when a world is made.

use bitfall::{Edges, Error, Limits, Setup, Terrain};

use super::limits::{bf_limit, bf_limits};
use crate::number::{bf_mask, unused};
use crate::status::{Fault, Result};

/// What the four sides of a world are.
pub type bf_edges = u32;
/// Flat walls.
pub const BF_EDGES_WALL: bf_edges = 0;
/// Nothing: what leaves dies.
pub const BF_EDGES_OPEN: bf_edges = 1;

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
    /// Of the world's size, for writable or read-only terrain.
    pub mask: bf_mask,
    /// Zero.
    pub reserved: [u32; 8],
}

impl bf_setup {
    /// A set-up that has passed the core's check. What `list` gives replaces its own limits.
    pub(super) unsafe fn to_core(self, list: &[bf_limit]) -> Result<Setup<'static>> {
        unused(&self.reserved)?;
        let side = |side| u16::try_from(side).map_err(|_| Error::BadSize);
        let limits = self.limits.to_core(list)?;
        let mut setup =
            Setup::new(side(self.width)?, side(self.height)?, limits).with_seed(self.seed);
        setup.edges = match self.edges {
            BF_EDGES_WALL => Edges::Wall,
            BF_EDGES_OPEN => Edges::Open,
            _ => return Err(Fault::Range("edges")),
        };
        // SAFETY: the caller vouches for the mask, and for a read-only one as long as the world.
        let mask = || unsafe { self.mask.to_core() };
        setup.terrain = match self.terrain {
            BF_TERRAIN_NONE => Terrain::None,
            BF_TERRAIN_BLANK => Terrain::Blank,
            BF_TERRAIN_WRITABLE => Terrain::Writable(mask()?),
            BF_TERRAIN_READ_ONLY => Terrain::ReadOnly(mask()?),
            _ => return Err(Fault::Range("terrain")),
        };
        setup.check()?;
        Ok(setup)
    }

    /// A set-up with room for `setup`, whose terrain is blank if it has any.
    pub(super) fn of(setup: &Setup<'_>) -> Self {
        Self {
            seed: setup.seed,
            width: setup.width.into(),
            height: setup.height.into(),
            limits: setup.limits.into(),
            edges: if setup.edges == Edges::Open { BF_EDGES_OPEN } else { BF_EDGES_WALL },
            terrain: if setup.terrain == Terrain::None {
                BF_TERRAIN_NONE
            } else {
                BF_TERRAIN_BLANK
            },
            ..Self::default()
        }
    }
}

/// A walled world with seed 1, no terrain, 4 materials, 2 emitters and 16 events.
#[unsafe(no_mangle)]
pub extern "C" fn bf_default_setup(width: u32, height: u32, particles: u32) -> bf_setup {
    bf_setup {
        width,
        height,
        ..bf_setup::of(&Setup::new(0, 0, Limits::new().with_particles(particles)))
    }
}
