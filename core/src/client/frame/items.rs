//! The plain values that a frame lists.

use core::fmt;

use super::{FrameError, NAME_MAX_BYTES};
use crate::math::{Angle, Share, Vec2};

/// A thing with an identity, followed from frame to frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct FrameBody {
    /// Unique within a frame.
    pub id: u16,
    /// Tells apart the bodies that use one id in turn.
    pub generation: u16,
    /// In pixels.
    pub position: Vec2,
    /// In pixels a tick. Only Hermite interpolation needs it.
    pub velocity: Option<Vec2>,
    /// The heading.
    pub angle: Angle,
    /// The user's, such as stunned or beached.
    pub flags: u8,
    /// The teleport mark: a wrapping count of jumps, so that it outlives a lost frame. Nothing is
    /// blended between two frames in which it differs.
    pub teleports: u8,
    /// The user's.
    pub user: [u8; 4],
    /// Travels only when the baseline lacks it.
    pub name: Name,
}

impl FrameBody {
    /// A body with all else zero or empty.
    pub const fn new(id: u16, position: Vec2) -> Self {
        Self {
            id,
            generation: 0,
            position,
            velocity: None,
            angle: Angle::ZERO,
            flags: 0,
            teleports: 0,
            user: [0; 4],
            name: Name::EMPTY,
        }
    }

    builders! {
        with_id(id: u16);
        with_generation(generation: u16);
        with_position(position: Vec2);
        with_velocity(velocity: Option<Vec2>);
        with_angle(angle: Angle);
        with_flags(flags: u8);
        with_teleports(teleports: u8);
        with_user(user: [u8; 4]);
        with_name(name: Name);
    }

    /// Moves the body and marks the move as a jump.
    pub const fn teleport(&mut self, position: Vec2) {
        self.position = position;
        self.teleports = self.teleports.wrapping_add(1);
    }
}

/// UTF-8 text of at most [`NAME_MAX_BYTES`]. It may hold any character, so show it as text.
///
/// ```
/// use bitfall::frame::Name;
///
/// assert_eq!(Name::new("Zoë").unwrap().as_str(), "Zoë");
/// assert_eq!(Name::truncated(&"é".repeat(20)).as_str(), "é".repeat(15));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Name {
    /// Zero past `len`.
    bytes: [u8; NAME_MAX_BYTES],
    len: u8,
}

impl Name {
    /// No name.
    pub const EMPTY: Self = Self { bytes: [0; NAME_MAX_BYTES], len: 0 };

    /// All of `text`, or an error if it is too long.
    pub fn new(text: &str) -> Result<Self, FrameError> {
        if text.len() > NAME_MAX_BYTES {
            return Err(FrameError::NameTooLong);
        }
        Ok(Self::truncated(text))
    }

    /// As many whole characters of `text` as fit.
    pub fn truncated(text: &str) -> Self {
        let mut name = Self::EMPTY;
        name.fill(text.as_bytes().get(..text.floor_char_boundary(NAME_MAX_BYTES)).unwrap_or(&[]));
        name
    }

    #[inline]
    pub(super) fn fill(&mut self, text: &[u8]) {
        debug_assert!(
            self.len == 0 && text.len() <= NAME_MAX_BYTES && str::from_utf8(text).is_ok()
        );
        if let Some(start) = self.bytes.get_mut(..text.len()) {
            start.copy_from_slice(text);
            self.len = text.len() as u8;
        }
    }

    /// As `!=`, by words: WebAssembly would compare a byte at a time.
    #[inline]
    pub(super) fn differs(&self, other: &Self) -> bool {
        let words = |name: &Self| {
            let (first, last) = (name.bytes.first_chunk(), name.bytes.last_chunk());
            let word = |half: Option<&[u8; 16]>| half.map_or(0, |half| u128::from_ne_bytes(*half));
            (word(first), word(last))
        };
        self.len != other.len || (self.len != 0 && words(self) != words(other))
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        str::from_utf8(self.as_bytes()).unwrap_or("")
    }

    /// The text's bytes.
    pub fn as_bytes(&self) -> &[u8] {
        self.bytes.get(..self.len.into()).unwrap_or(&[])
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

/// A point with no identity, which is therefore never blended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct FrameParticle {
    /// In pixels.
    pub position: Vec2,
    /// Its brightness, rounded to 255ths on the wire.
    pub alpha: Share,
    /// The user's, such as a colour.
    pub tag: u8,
}

impl FrameParticle {
    /// At full brightness, with tag 0.
    pub const fn new(position: Vec2) -> Self {
        Self { position, alpha: Share::ONE, tag: 0 }
    }

    builders! {
        with_position(position: Vec2);
        with_alpha(alpha: Share);
        with_tag(tag: u8);
    }
}

impl Default for FrameParticle {
    fn default() -> Self {
        Self::new(Vec2::ZERO)
    }
}

/// Something that happened, such as a burst. It is lost with its frame unless later ones
/// [repeat](super::Header::first_event) it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct FrameEvent {
    /// When.
    pub tick: u32,
    /// Where, in pixels.
    pub position: Vec2,
    /// What: the user's numbering below 240. The rest is kept for such as [`Sparks`](super::Sparks).
    pub kind: u8,
    /// The user's. Zero bytes at the end of each half cost nothing if every event has them.
    pub data: [u8; 8],
}

impl FrameEvent {
    /// An event whose data are zeros.
    pub const fn new(tick: u32, position: Vec2, kind: u8) -> Self {
        Self { tick, position, kind, data: [0; 8] }
    }

    builders! {
        with_tick(tick: u32);
        with_position(position: Vec2);
        with_kind(kind: u8);
        with_data(data: [u8; 8]);
    }
}

/// A body's motion to the last bit, from which a client can step on as the server will.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Exact {
    /// The body's id.
    pub id: u16,
    /// The body's generation.
    pub generation: u16,
    /// In pixels.
    pub position: Vec2,
    /// In pixels a tick.
    pub velocity: Vec2,
}

impl Exact {
    /// That of a body of generation 0.
    pub const fn new(id: u16, position: Vec2, velocity: Vec2) -> Self {
        Self { id, generation: 0, position, velocity }
    }

    builders! {
        with_id(id: u16);
        with_generation(generation: u16);
        with_position(position: Vec2);
        with_velocity(velocity: Vec2);
    }
}
