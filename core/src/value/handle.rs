//! The names by which one part of a world points at another.

/// Names a body. It goes stale when the body is removed, even if another takes the index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BodyId {
    /// Its place in the world. A new body takes the lowest free one.
    pub index: u16,
    /// How many bodies had that place before. It wraps.
    pub generation: u16,
}

/// Names a joint. It goes stale when the joint is removed or breaks, even if another takes the index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct JointId {
    /// Its place in the world. A new joint takes the lowest free one.
    pub index: u16,
    /// How many joints had that place before. It wraps.
    pub generation: u16,
}

/// Something that can be run into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[repr(u8)] // So that `Terrain` is all zero.
pub enum Surface {
    /// A solid pixel.
    Terrain,
    /// One of the world's walls.
    Edge,
    /// The segment of this index.
    Segment(u32),
    /// A body.
    Body(BodyId),
}
