//! The part of a saved state that comes before its sections.

use crate::terrain::PixelBox;
use crate::value::wire::wire;
use crate::world::memory::TerrainHome;
use crate::{Edges, Limits, Mask, Setup, Terrain, Vec2, WorldRef};

/// Whether a world has terrain, and whether that may change. Where it lives is not saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TerrainKind {
    None,
    ReadOnly,
    Writable,
    Kinds,
    /// With kinds that are a server's.
    Replica,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Head {
    pub(crate) width: u16,
    pub(crate) height: u16,
    pub(crate) edges: Edges,
    pub(crate) terrain: TerrainKind,
    pub(crate) tick: u32,
    pub(crate) random: u64,
    pub(crate) limits: Limits,
    pub(crate) mutes_contacts: bool,
    pub(crate) drift: Vec2,
}

wire! {
    enum TerrainKind {
        0 => None, 1 => ReadOnly, 2 => Writable, #[since(2)] 3 => Kinds, #[since(2)] 4 => Replica,
    }
}
wire! {
    struct Head {
        width, height, edges, terrain, tick, random, limits,
        #[since(2)] mutes_contacts,
        #[since(2)] drift,
    }
}

impl Head {
    pub(crate) fn of(world: &WorldRef<'_>) -> Self {
        let header = world.memory.header;
        Self {
            width: header.width,
            height: header.height,
            edges: header.edges,
            terrain: match header.terrain {
                TerrainHome::None => TerrainKind::None,
                TerrainHome::Writable => TerrainKind::Writable,
                TerrainHome::Kinds if header.is_replica => TerrainKind::Replica,
                TerrainHome::Kinds => TerrainKind::Kinds,
                TerrainHome::Locked | TerrainHome::ReadOnly(_) => TerrainKind::ReadOnly,
            },
            tick: header.tick,
            random: header.random.state(),
            limits: header.limits,
            mutes_contacts: header.mutes_contacts,
            drift: header.drift,
        }
    }

    /// Where its things may be.
    pub(crate) fn extent(&self) -> PixelBox {
        self.edges.extent((self.width, self.height))
    }

    /// Whether it is that of storage in which no world was created.
    pub(crate) fn is_of_no_size(&self) -> bool {
        (self.width, self.height, self.terrain) == (0, 0, TerrainKind::None)
            && self.limits.is_none()
    }

    /// A set-up with room for this world. `in_place` leaves none for read-only terrain.
    pub(crate) fn setup(&self, in_place: bool) -> Setup<'static> {
        let terrain = match self.terrain {
            TerrainKind::None => Terrain::None,
            TerrainKind::ReadOnly if in_place => Terrain::None,
            TerrainKind::ReadOnly | TerrainKind::Writable => Terrain::Blank,
            TerrainKind::Kinds | TerrainKind::Replica => Terrain::Kinds(Mask::EMPTY),
        };
        let setup = Setup::new(self.width, self.height, self.limits);
        setup.with_edges(self.edges).with_seed(self.random).with_terrain(terrain)
    }
}
