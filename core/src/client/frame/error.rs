//! Why a frame was refused.

use core::fmt;

use super::NAME_MAX_BYTES;

/// Why a frame could not be written or read. No sender, receiver or decoded list has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FrameError {
    /// The bytes end before the frame does.
    Truncated,
    /// Bytes or set bits follow the frame's end.
    Padded,
    /// The first byte is not that of a frame of this version.
    UnknownTag(u8),
    /// A field holds a value that the format does not allow.
    OutOfRange,
    /// A frame or baseline number is 0, or the numbers are used up.
    BadNumber,
    /// A name is longer than [`NAME_MAX_BYTES`].
    NameTooLong,
    /// A name is not UTF-8.
    NameNotUtf8,
    /// Body ids do not ascend.
    Unsorted {
        /// The first id that is not above the one before it.
        id: u16,
    },
    /// The frame is a delta against one that is not at hand.
    MissingBaseline {
        /// The baseline's number.
        number: u32,
    },
    /// A list is longer than the storage for it.
    StorageTooSmall {
        /// Which list.
        section: Section,
        /// Its length.
        needed: u32,
        /// The room for it.
        room: u32,
    },
    /// The budget or buffer cannot hold a header and one item.
    Budget {
        /// The bytes that would do.
        needed: u32,
    },
    /// The terrain is not of the size that the connection began with.
    TerrainSize,
}

/// A list that storage has room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Section {
    /// The slots that each hold a frame.
    Frames,
    /// A frame's bodies.
    Bodies,
    /// A frame's particles.
    Particles,
    /// A frame's events.
    Events,
    /// A frame's exact motions.
    Exact,
    /// A frame's terrain tiles.
    Tiles,
    /// The bytes that hold terrain.
    Terrain,
    /// The bytes that hold looks, or a session's account of them.
    Looks,
}

impl Section {
    pub(crate) fn check(self, needed: usize, room: usize) -> Result<(), FrameError> {
        if needed <= room {
            return Ok(());
        }
        let count = |count| u32::try_from(count).unwrap_or(u32::MAX);
        Err(FrameError::StorageTooSmall { section: self, needed: count(needed), room: count(room) })
    }
}

impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Frames => "frames",
            Self::Bodies => "bodies",
            Self::Particles => "particles",
            Self::Events => "events",
            Self::Exact => "exact motions",
            Self::Tiles => "tiles",
            Self::Terrain => "terrain bytes",
            Self::Looks => "looks",
        })
    }
}

impl fmt::Display for FrameError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Truncated => f.write_str("the frame is cut short"),
            Self::Padded => f.write_str("the frame has data after its end"),
            Self::UnknownTag(tag) => write!(f, "unknown frame type {tag:#04x}"),
            Self::OutOfRange => f.write_str("a field of the frame is out of range"),
            Self::BadNumber => write!(f, "frame numbers run from 1 to {}", u32::MAX),
            Self::NameTooLong => write!(f, "a name is longer than {NAME_MAX_BYTES} bytes"),
            Self::NameNotUtf8 => f.write_str("a name is not UTF-8"),
            Self::Unsorted { id } => write!(f, "body {id} is repeated or out of ascending order"),
            Self::MissingBaseline { number } => write!(f, "baseline frame {number} is missing"),
            Self::StorageTooSmall { section, needed, room } => {
                write!(f, "too little storage for {section}: {needed} needed, room for {room}")
            }
            Self::TerrainSize => {
                f.write_str("the terrain's size is not the one that the client has")
            }
            Self::Budget { needed } => write!(f, "the frame needs a budget of {needed} bytes"),
        }
    }
}

impl core::error::Error for FrameError {}
