//! A player's steering, from a pointer or keys to the server.
//!
//! ```
//! use bitfall::Vec2;
//! use bitfall::steer::{self, DEAD_ZONE, Inbox, Input, Keys, Outbox};
//!
//! let (mut client, mut server) = (Outbox::new(), Inbox::new());
//! let vector = steer::vector(Input::Keys(Keys::D | Keys::DOWN), DEAD_ZONE);
//! let bytes = client.next(vector, 0).to_bytes();
//!
//! assert_eq!(server.accept(&bytes)?.vector, Vec2::from_raw(46340, 46340));
//! assert!(server.accept(&bytes).is_err());
//! # Ok::<(), steer::SteerError>(())
//! ```

use core::{fmt, ops};

use crate::math::{Scalar, Share, Vec2};

/// No steer is longer.
pub const STEER_MAX_BYTES: usize = 16;
/// The last sequence number, at which the count stays. It lasts a year at 60 steers a second.
pub const SEQ_MAX: u32 = i32::MAX as u32;
/// A dead zone that suits a finger or a mouse: a sixteenth of the reach.
pub const DEAD_ZONE: Share = Share::from_ratio(1, 16);

/// Names a steer and the format's version at once.
const TAG: u8 = 0xb3;

/// A set of held keys. Each has its own bit, so letting go of W leaves the up arrow held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Keys(u8);

impl Keys {
    /// No key.
    pub const NONE: Self = Self(0);
    /// The up arrow.
    pub const UP: Self = Self(1 << 0);
    /// The left arrow.
    pub const LEFT: Self = Self(1 << 1);
    /// The down arrow.
    pub const DOWN: Self = Self(1 << 2);
    /// The right arrow.
    pub const RIGHT: Self = Self(1 << 3);
    /// Up.
    pub const W: Self = Self(1 << 4);
    /// Left.
    pub const A: Self = Self(1 << 5);
    /// Down.
    pub const S: Self = Self(1 << 6);
    /// Right.
    pub const D: Self = Self(1 << 7);

    /// From a bit for each key, in the order up, left, down, right, W, A, S, D from bit 0.
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits)
    }

    /// A bit for each key, as in [`from_bits`](Self::from_bits).
    pub const fn bits(self) -> u8 {
        self.0
    }

    /// The key of a browser's `KeyboardEvent.code`, such as `ArrowUp` or `KeyW`. Any other key
    /// gives [`NONE`](Self::NONE).
    pub fn from_code(code: &str) -> Self {
        const CODES: [&str; 8] =
            ["ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight", "KeyW", "KeyA", "KeyS", "KeyD"];
        CODES.iter().position(|known| *known == code).map_or(Self::NONE, |bit| Self(1 << bit))
    }

    /// Whether all of `keys` are held.
    pub const fn contains(self, keys: Self) -> bool {
        self.0 & keys.0 == keys.0
    }

    /// Presses or releases `keys`.
    pub const fn set(&mut self, keys: Self, held: bool) {
        self.0 = if held { self.0 | keys.0 } else { self.0 & !keys.0 };
    }
}

impl ops::BitOr for Keys {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What the player is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Input {
    /// Dragging a pointer, or tilting a stick.
    Drag {
        /// From where the drag began to where the pointer is.
        offset: Vec2,
        /// The length of a drag at full strength, in the same unit, such as the arena's radius.
        /// If it is not positive, any drag is at full strength.
        reach: Scalar,
    },
    /// Holding keys. Opposite keys cancel.
    Keys(Keys),
}

/// The steering vector of an input, in the unit disc, with y downwards.
///
/// A drag gives nothing within the `dead_zone` share of its reach. From there its strength rises
/// evenly to 1 at the reach. Keys are always at full strength.
pub fn vector(input: Input, dead_zone: Share) -> Vec2 {
    match input {
        Input::Drag { offset, reach } => {
            let reach = reach.max(Scalar::ZERO);
            let dead = reach * dead_zone;
            let past = (offset.length() - dead).raw();
            if past <= 0 {
                return Vec2::ZERO;
            }
            let strength = Share::from_ratio(past as u32, (reach - dead).raw() as u32);
            offset.with_length(strength.to_scalar())
        }
        Input::Keys(keys) => {
            let held = |either: Keys| i32::from(keys.0 & either.0 != 0);
            let x = held(Keys::RIGHT | Keys::D) - held(Keys::LEFT | Keys::A);
            let y = held(Keys::DOWN | Keys::S) - held(Keys::UP | Keys::W);
            clamp(Vec2::from_int(x, y))
        }
    }
}

/// Shortens a vector to the unit disc. Both ends apply it, and a second time changes nothing.
pub const fn clamp(vector: Vec2) -> Vec2 {
    vector.clamp_length(Scalar::ONE)
}

/// A message from client to server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Steer {
    /// Counts a connection's steers from 1 to [`SEQ_MAX`].
    pub sequence: u32,
    /// The number of the newest frame received, or 0.
    pub ack: u32,
    /// In the unit disc.
    pub vector: Vec2,
    /// The user's, such as a trigger.
    pub buttons: u8,
}

impl Steer {
    /// A steer with no buttons. An [`Outbox`] counts the sequence for you.
    pub const fn new(sequence: u32, ack: u32, vector: Vec2) -> Self {
        Self { sequence, ack, vector, buttons: 0 }
    }

    builders! {
        with_buttons(buttons: u8);
    }

    /// The wire form, with the vector clamped and the sequence number brought into its range.
    pub fn to_bytes(&self) -> [u8; STEER_MAX_BYTES] {
        let vector = clamp(self.vector);
        let [s0, s1, s2, s3] = self.sequence.clamp(1, SEQ_MAX).to_le_bytes();
        let [a0, a1, a2, a3] = self.ack.to_le_bytes();
        let [[x0, x1, x2, _], [y0, y1, y2, _]] =
            [vector.x, vector.y].map(|v| v.raw().to_le_bytes());
        [TAG, s0, s1, s2, s3, a0, a1, a2, a3, x0, x1, x2, y0, y1, y2, self.buttons]
    }

    /// Reads the wire form, and clamps the vector whatever the client sent.
    pub fn parse(bytes: &[u8]) -> Result<Self, SteerError> {
        match *bytes {
            [TAG, s0, s1, s2, s3, a0, a1, a2, a3, x0, x1, x2, y0, y1, y2, buttons] => {
                let sequence = u32::from_le_bytes([s0, s1, s2, s3]);
                if !(1..=SEQ_MAX).contains(&sequence) {
                    return Err(SteerError::BadSequence(sequence));
                }
                let [x, y] = [[0, x0, x1, x2], [0, y0, y1, y2]].map(|v| i32::from_le_bytes(v) >> 8);
                let ack = u32::from_le_bytes([a0, a1, a2, a3]);
                Ok(Self { sequence, ack, vector: clamp(Vec2::from_raw(x, y)), buttons })
            }
            [tag, ..] if tag != TAG => Err(SteerError::UnknownTag(tag)),
            _ if bytes.len() < STEER_MAX_BYTES => Err(SteerError::Truncated),
            _ => Err(SteerError::Padded),
        }
    }
}

/// Numbers a client's steers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outbox {
    last: u32,
}

impl Outbox {
    /// For a new connection.
    pub const fn new() -> Self {
        Self::after(0)
    }

    /// Goes on from a sequence number that was already used.
    pub const fn after(sequence: u32) -> Self {
        Self { last: sequence }
    }

    /// The next steer, with no buttons. Its vector is the one that the server will apply.
    pub fn next(&mut self, vector: Vec2, ack: u32) -> Steer {
        self.last = self.last.saturating_add(1).min(SEQ_MAX);
        Steer::new(self.last, ack, clamp(vector))
    }
}

/// Lets through only those of a client's steers that are news.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inbox {
    last: Steer,
}

impl Inbox {
    /// For a new connection.
    pub const fn new() -> Self {
        Self { last: Steer::new(0, 0, Vec2::ZERO) }
    }

    /// Parses a steer, and refuses it unless it is later than the last. Steers at [`SEQ_MAX`] are
    /// taken in order of arrival. After an error nothing has changed.
    pub fn accept(&mut self, bytes: &[u8]) -> Result<Steer, SteerError> {
        let steer = Steer::parse(bytes)?;
        if steer.sequence <= self.last.sequence && steer.sequence != SEQ_MAX {
            return Err(SteerError::Stale { sequence: steer.sequence, last: self.last.sequence });
        }
        self.last = steer;
        Ok(steer)
    }

    /// The last steer accepted: all zero before the first.
    pub const fn last(&self) -> Steer {
        self.last
    }
}

/// Why a steer was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SteerError {
    /// The bytes end before the steer does.
    Truncated,
    /// Bytes follow the steer's end.
    Padded,
    /// The first byte is not that of a steer of this version.
    UnknownTag(u8),
    /// The sequence number is 0 or above [`SEQ_MAX`].
    BadSequence(u32),
    /// It is no later than the last one accepted.
    Stale {
        /// Its sequence number.
        sequence: u32,
        /// That of the last one.
        last: u32,
    },
}

impl fmt::Display for SteerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Truncated => f.write_str("the steer is cut short"),
            Self::Padded => f.write_str("the steer has data after its end"),
            Self::UnknownTag(tag) => write!(f, "unknown steer type {tag:#04x}"),
            Self::BadSequence(number) => write!(f, "steer number {number} is not in 1..={SEQ_MAX}"),
            Self::Stale { sequence, last } => {
                write!(f, "steer {sequence} is stale: steer {last} has been applied")
            }
        }
    }
}

impl core::error::Error for SteerError {}
