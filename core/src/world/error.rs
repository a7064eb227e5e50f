//! Why a world refused something.

use core::fmt;

use super::{Limits, Store};
use crate::dynamics::body::MAX_BODY_SIDE;
use crate::dynamics::body::joint::JointError;
use crate::dynamics::body::walker::WalkError;
use crate::geometry::Segment;
use crate::geometry::polygon::PolygonError;
use crate::terrain::MAX_SIDE;
use crate::value::kind::Kind;

/// Why a set-up, command or step was refused. The world is then unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Error {
    /// A side of the world is 0 or more than [`MAX_SIDE`].
    BadSize,
    /// The terrain's size is not the world's.
    TerrainSize,
    /// A limit is above [`Limits::MAX`].
    LimitTooHigh(Store),
    /// The storage has less room than the limits ask for.
    StorageTooSmall {
        /// What there is too little room for.
        store: Store,
        /// How many are needed; for terrain, in bytes.
        needed: u32,
        /// How many fit.
        room: u32,
    },
    /// The world holds as many as its limits allow.
    Full(Store),
    /// The id, index or handle names nothing in the world.
    Unknown(Store),
    /// The position is outside the world.
    OutsideWorld,
    /// The world has no terrain that can be changed.
    TerrainNotWritable,
    /// The world lists a user's force of this index, but the step was not given its code.
    MissingForce(u8),
    /// A body's side is not from 1/16 px to [`MAX_BODY_SIDE`].
    BadShape,
    /// The body is no sprite, or one of another size.
    SpriteSize,
    /// A segment has no length, or an end out of [range](crate::Segment::MAX).
    BadSegment,
    /// Storage on the heap cannot have the memory that the world needs.
    #[cfg(feature = "std")]
    NoMemory {
        /// In all, rounded up.
        mib: u32,
        /// What takes the most.
        store: Store,
        /// How many of those there is to be room for.
        count: u32,
        /// Whether the caller's ceiling refused it, and not the system.
        over_ceiling: bool,
    },
    /// The body cannot walk, or not like this.
    BadWalker(WalkError),
    /// The shape is not of a kind that can be cast.
    BadCast,
    /// A circle is too small, reaches out of [range](crate::Segment::MAX), or is not [plain](Segment::circle).
    BadCircle,
    /// A side of the world wraps, and the opposite one does not.
    LoneWrap,
    /// The world's terrain was not set up [with kinds](crate::Terrain::Kinds), so it cannot hold this one.
    NoKinds(Kind),
    /// The terrain has kinds, and the storage no room for any.
    NoRoomForKinds,
    /// A sprite cannot rotate.
    SpriteRotates,
    /// The points are no polygon.
    BadPolygon(PolygonError),
    /// The joint or chain cannot be made, or cannot do that.
    BadJoint(JointError),
    /// Only the terrain was to be stepped, but the world's limits allow more that moves.
    NotOnlyTerrain,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadSize => write!(f, "each side of a world must be from 1 to {MAX_SIDE} px"),
            Self::TerrainSize => f.write_str("the terrain's size differs from the world's"),
            Self::LimitTooHigh(store) => {
                write!(f, "a world holds at most {} {store}", Limits::MAX.of(*store))
            }
            Self::StorageTooSmall { store, needed, room } => {
                write!(f, "the world needs room for {needed} {store}, but the storage has {room}")
            }
            Self::Full(Store::Rotation) => f.write_str("the world's limits do not allow rotation"),
            Self::Full(store) => write!(f, "the world is at its limit of {store}"),
            Self::Unknown(store) => write!(f, "that is not one of the world's {store}"),
            Self::OutsideWorld => f.write_str("the position is outside the world"),
            Self::TerrainNotWritable => f.write_str("the world has no writable terrain"),
            Self::NoKinds(kind) => {
                write!(f, "the world cannot hold {kind}: its terrain was not set up with kinds")
            }
            Self::NoRoomForKinds => {
                f.write_str("the terrain has kinds, but the storage has no room for them")
            }
            Self::NotOnlyTerrain => f.write_str(
                "the world's limits allow particles, emitters or bodies, so it takes a whole step",
            ),
            Self::BadShape => {
                write!(f, "each side of a body must be from 1/16 to {MAX_BODY_SIDE} px")
            }
            Self::BadWalker(cause) => cause.fmt(f),
            Self::BadCircle => write!(
                f,
                "a circle must have a radius of at least 1/16 px, lie from {} to {}, and not be one-way",
                Segment::MIN,
                Segment::MAX
            ),
            Self::LoneWrap => f.write_str("a side that wraps needs the opposite side to wrap too"),
            Self::BadCast => f.write_str("only a box or a disc can be cast"),
            Self::SpriteRotates => f.write_str("a sprite cannot rotate"),
            Self::BadPolygon(cause) => cause.fmt(f),
            Self::BadJoint(cause) => cause.fmt(f),
            Self::SpriteSize => f.write_str("the body is not a sprite of that size"),
            Self::BadSegment => {
                write!(
                    f,
                    "a segment's ends must differ, and lie from {} to {}",
                    Segment::MIN,
                    Segment::MAX
                )
            }
            #[cfg(feature = "std")]
            Self::NoMemory { mib, store, count, over_ceiling } => {
                let why = if *over_ceiling { "is over the ceiling" } else { "the system refused" };
                write!(
                    f,
                    "the world needs {mib} MiB of memory, which {why}; the largest part is "
                )?;
                match store.key() {
                    _ if *store == Store::Rotation => {
                        write!(f, "for the rotation of limits.bodies = {count}")
                    }
                    "" => f.write_str("for the terrain of its `size`"),
                    key => write!(f, "for limits.{key} = {count}"),
                }
            }
            Self::MissingForce(index) => {
                write!(f, "the world lists user force {index}, but the step was given no such code")
            }
        }
    }
}

impl core::error::Error for Error {}

impl From<PolygonError> for Error {
    fn from(cause: PolygonError) -> Self {
        Self::BadPolygon(cause)
    }
}

impl From<JointError> for Error {
    fn from(cause: JointError) -> Self {
        Self::BadJoint(cause)
    }
}
