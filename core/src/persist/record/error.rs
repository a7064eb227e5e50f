//! Why a recording stopped playing.

use core::fmt;

use super::RULES;
use crate::Error;
use crate::persist::state::FormatError;

/// Why a recording could not be played to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReplayError {
    /// Its bytes were refused.
    Format(FormatError),
    /// It was made under later [`RULES`], or under earlier ones and has now taken another course.
    Rules {
        /// The recording's.
        version: u32,
    },
    /// The world refused a step.
    Step(Error),
    /// The world is not the one that was recorded.
    Mismatch {
        /// The world's tick.
        tick: u32,
        /// The digest in the recording.
        recorded: u64,
        /// The world's digest.
        computed: u64,
    },
}

impl From<FormatError> for ReplayError {
    fn from(error: FormatError) -> Self {
        Self::Format(error)
    }
}

impl fmt::Display for ReplayError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Format(error) => error.fmt(f),
            Self::Rules { version } => write!(
                f,
                "the recording follows version {version} of the simulation rules, \
                 and this build follows version {RULES}"
            ),
            Self::Step(error) => error.fmt(f),
            Self::Mismatch { tick, recorded, computed } => write!(
                f,
                "mismatch at tick {tick}: the digest is {computed:016x}, \
                 but {recorded:016x} was recorded"
            ),
        }
    }
}

impl core::error::Error for ReplayError {}
