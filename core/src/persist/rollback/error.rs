//! Why a rollback failed.

use core::fmt;

use crate::persist::state::Difference;

/// Why a [`Rollback`](super::Rollback) refused something, or what its sync test found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RollbackError {
    /// The tick has left the ring.
    TooOld {
        /// The tick asked for.
        tick: u32,
        /// The oldest one kept.
        oldest: u32,
    },
    /// The tick has not been played yet.
    NotPlayed(u32),
    /// The tick lies after a correction that has not been replayed yet.
    Unsettled(u32),
    /// The ring has fewer than two slots.
    ShortRing,
    /// The world was stepped or restored from outside, or a game's step was not one tick.
    WrongTick {
        /// The tick that the world should be at.
        expected: u32,
        /// The one that it is at.
        found: u32,
    },
    /// A game's step failed, or a slot has too little room for the world.
    World(crate::Error),
    /// The sync test played a tick again, and got another world.
    WorldDiffers {
        /// The first tick whose state differs.
        tick: u32,
        /// The first playing against the second.
        difference: Difference,
    },
    /// The sync test played a tick again, and [`Game::diff`](super::Game::diff) named a field.
    GameDiffers {
        /// The first tick whose state differs.
        tick: u32,
        /// The field's name.
        field: &'static str,
    },
}

impl From<crate::Error> for RollbackError {
    fn from(error: crate::Error) -> Self {
        Self::World(error)
    }
}

impl fmt::Display for RollbackError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooOld { tick, oldest } => {
                write!(f, "tick {tick} is older than the ring, which goes back to tick {oldest}")
            }
            Self::NotPlayed(tick) => write!(f, "tick {tick} has not been played yet"),
            Self::Unsettled(tick) => write!(f, "tick {tick} waits for a correction to be replayed"),
            Self::ShortRing => f.write_str("a rollback needs two slots or more"),
            Self::WrongTick { expected, found } => {
                write!(f, "the world should be at tick {expected}, but is at tick {found}")
            }
            Self::World(error) => error.fmt(f),
            Self::WorldDiffers { tick, difference } => {
                write!(f, "tick {tick} differs when played again: {difference}")
            }
            Self::GameDiffers { tick, field } => {
                write!(f, "tick {tick} differs when played again: game, {field}")
            }
        }
    }
}

impl core::error::Error for RollbackError {}
