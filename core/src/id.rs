//! The handle of a body.

/// Names a body. It goes stale when the body is removed, even if another takes the index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BodyId {
    /// Its place in the world. A new body takes the lowest free one.
    pub index: u16,
    /// How many bodies had that place before. It wraps.
    pub generation: u16,
}
