//! What a pixel of terrain is made of.

use core::fmt;

use super::wire::wire;

/// What a pixel of terrain is made of. Solid, rock and sand stop particles and bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Kind {
    /// Nothing.
    #[default]
    Free,
    /// It stays where it is until it is carved.
    Solid,
    /// Nothing carves it.
    Rock,
    /// It falls, heaps up, and sinks through water.
    Sand,
    /// It falls and levels. Things in it are slowed, and bodies may float.
    Water,
}

wire! { enum Kind { 0 => Free, 1 => Solid, 2 => Rock, 3 => Sand, 4 => Water } }

impl Kind {
    /// Each kind, at its index in images and in C: `kind as usize`.
    pub const ALL: &[Self] = &[Self::Free, Self::Solid, Self::Rock, Self::Sand, Self::Water];

    /// From a pixel's bit in each plane. `mark` counts only in what is solid and not loose.
    #[inline]
    pub(crate) const fn of([solid, loose, mark]: [bool; 3]) -> Self {
        match (solid, loose) {
            (false, false) => Self::Free,
            (false, true) => Self::Water,
            (true, true) => Self::Sand,
            (true, false) if mark => Self::Rock,
            (true, false) => Self::Solid,
        }
    }

    /// The inverse of [`of`](Self::of).
    pub(crate) const fn bits(self) -> [bool; 3] {
        [
            matches!(self, Self::Solid | Self::Rock | Self::Sand),
            matches!(self, Self::Sand | Self::Water),
            matches!(self, Self::Rock),
        ]
    }

    /// Its name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Free => "free",
            Self::Solid => "solid",
            Self::Rock => "rock",
            Self::Sand => "sand",
            Self::Water => "water",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
