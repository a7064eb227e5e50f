//! Why bytes were refused.

use core::fmt;

use super::VERSION;
use crate::Error;

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A saved world.
    State,
    /// A saved world, and what was done to it.
    Recording,
}

impl Kind {
    /// The kind that a file's first bytes claim.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        [Self::State, Self::Recording].into_iter().find(|kind| bytes.starts_with(&kind.magic()))
    }

    pub(crate) const fn magic(self) -> [u8; 4] {
        match self {
            Self::State => *b"BFST",
            Self::Recording => *b"BFRC",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::State => "saved state",
            Self::Recording => "recording",
        })
    }
}

/// Why a state or a recording could not be written or read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FormatError {
    /// The bytes do not begin as this kind of file does.
    NotA(Kind),
    /// The bytes end too soon.
    Truncated,
    /// A checksum is wrong.
    Damaged,
    /// The format is of a later version than this library reads.
    Newer {
        /// The file's version.
        version: u16,
    },
    /// The checksum is right, but no world can hold what the bytes say.
    Invalid {
        /// What is wrong: `"particle"`, say.
        thing: &'static str,
        /// Which one, if there are several.
        index: Option<u32>,
    },
    /// The world cannot be set up here: it is too big for the storage, say.
    Refused(Error),
    /// The [`Source`](super::Source) failed.
    ReadFailed,
    /// The slice to save into is too short.
    NoRoom {
        /// In bytes.
        needed: u32,
    },
}

impl FormatError {
    pub(crate) const fn invalid(thing: &'static str) -> Self {
        Self::Invalid { thing, index: None }
    }
}

impl fmt::Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotA(kind) => write!(f, "this is not a bitfall {kind}"),
            Self::Truncated => f.write_str("the data is cut short"),
            Self::Damaged => f.write_str("the data is damaged: a checksum is wrong"),
            Self::Newer { version } => {
                write!(f, "the format is newer (version {version}) than this build's ({VERSION})")
            }
            Self::Invalid { thing, index: None } => write!(f, "the data has an invalid {thing}"),
            Self::Invalid { thing, index: Some(index) } => write!(f, "{thing} {index} is invalid"),
            Self::Refused(error) => error.fmt(f),
            Self::ReadFailed => f.write_str("the data could not be read"),
            Self::NoRoom { needed } => write!(f, "the state needs a buffer of {needed} bytes"),
        }
    }
}

impl core::error::Error for FormatError {}
