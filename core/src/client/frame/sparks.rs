//! A burst as an event.

use super::FrameEvent;
use crate::math::{Scalar, Vec2};

/// A burst, as much of it as a client needs to make sparks of its own.
///
/// ```
/// use bitfall::frame::Sparks;
/// use bitfall::{Scalar, Vec2};
///
/// let sparks = Sparks::new(Vec2::from_int(9, 4), 200, Scalar::from_int(3));
/// assert_eq!(Sparks::from_event(&sparks.to_event(60)), Some(sparks));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sparks {
    /// Where they start.
    pub center: Vec2,
    /// How many there are. An event holds up to 2^24 - 1.
    pub count: u32,
    /// Their highest speed. An event rounds it down to 1/256 px a tick.
    pub speed: Scalar,
    /// The index of their material in the server's world.
    pub material: u8,
    /// The user's, such as a colour.
    pub tag: u8,
}

impl Sparks {
    /// The [kind](FrameEvent::kind) of their event.
    pub const KIND: u8 = 255;

    /// Sparks of material 0 and tag 0.
    pub const fn new(center: Vec2, count: u32, speed: Scalar) -> Self {
        Self { center, count, speed, material: 0, tag: 0 }
    }

    /// The event that tells of them.
    pub fn to_event(&self, tick: u32) -> FrameEvent {
        let [c0, c1, c2, _] = self.count.min(0xff_ffff).to_le_bytes();
        let [_, s0, s1, s2] = self.speed.abs().raw().to_le_bytes();
        let data = [self.material, c0, c1, c2, self.tag, s0, s1, s2];
        FrameEvent { tick, position: self.center, kind: Self::KIND, data }
    }

    /// The sparks of an event, or `None` if it is of another kind.
    pub fn from_event(event: &FrameEvent) -> Option<Self> {
        let [material, c0, c1, c2, tag, s0, s1, s2] = event.data;
        let count = u32::from_le_bytes([c0, c1, c2, 0]);
        let speed = Scalar::from_raw(i32::from_le_bytes([0, s0, s1, s2 & 0x7f]));
        let sparks = Self { center: event.position, count, speed, material, tag };
        (event.kind == Self::KIND).then_some(sparks)
    }
}
