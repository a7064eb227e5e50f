//! Which bodies a client is sent.

use super::ledger::Ledger;
use super::roster::{Index, RosterSlot};
use crate::client::frame::FrameBody;
use crate::{BodyId, Scalar, Vec2};

/// About what a body takes in the frames that bring it.
const NEWCOMER_BYTES: usize = 16;
/// After bodies were left out for the budget, no more are let in for this many frames.
const HOLD_FRAMES: u8 = 16;

/// The middle of what a client sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Focus {
    /// A place.
    Point(Vec2),
    /// Wherever this body is, or last was.
    Body(BodyId),
}

/// The part of a world that a client is sent.
///
/// A body enters when its bounds come within the radius and half the margin, and leaves beyond
/// the radius and all of it. If the budget or the storage is short, the farthest are left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Interest {
    /// Its middle.
    pub focus: Focus,
    /// How far the client sees, in pixels.
    pub radius: Scalar,
    /// By default a quarter of the radius. Half of it should be more than things move against the
    /// focus in the client's delay.
    pub margin: Scalar,
}

impl Interest {
    /// With the default margin.
    pub const fn new(focus: Focus, radius: Scalar) -> Self {
        Self { focus, radius, margin: Scalar::from_raw(radius.raw() / 4) }
    }

    builders! { with_margin(margin: Scalar); }

    /// The distances at which a body enters, and leaves.
    pub(super) fn reaches(&self) -> [Scalar; 2] {
        let (radius, margin) = (self.radius.max(Scalar::ZERO), self.margin.max(Scalar::ZERO));
        [radius + Scalar::from_raw(margin.raw() / 2), radius + margin]
    }
}

/// A body's rank above its id in the low 16 bits.
pub(super) type Key = [u8; 8];

/// What a session remembers of its choice.
#[derive(Clone, Debug)]
pub(super) struct Selection {
    pub(super) center: Vec2,
    /// The most bodies that the budget is thought to hold.
    most: usize,
    hold: u8,
}

/// The square of the distance from a point to a box, in 1/256 of a square pixel.
#[inline(always)]
fn squared(point: Vec2, center: Vec2, half: Vec2) -> u64 {
    let x = point.x.raw().abs_diff(center.x.raw()).saturating_sub(half.x.raw() as u32) >> 12;
    let y = point.y.raw().abs_diff(center.y.raw()).saturating_sub(half.y.raw() as u32) >> 12;
    u64::from(x) * u64::from(x) + u64::from(y) * u64::from(y)
}

impl Selection {
    pub(super) const NEW: Self = Self { center: Vec2::ZERO, most: usize::MAX, hold: 0 };

    /// Puts the keys of the bodies in range at the front of `keys`, and returns them.
    pub(super) fn gather<'a>(
        &mut self,
        interest: &Interest,
        own: Option<BodyId>,
        (roster, ledger): (Index<'_>, &Ledger<'_>),
        keys: &'a mut [Key],
    ) -> &'a mut [Key] {
        self.center = match interest.focus {
            Focus::Point(point) => point,
            Focus::Body(id) => roster.get(id).map_or(self.center, |slot| slot.body.position),
        };
        let own = own.and_then(|id| roster.get(id)).map(|slot| slot.body.id);
        let (reaches, mut count) = (interest.reaches(), 0);
        let [enters, leaves] =
            reaches.map(|reach| squared(Vec2::new(reach, Scalar::ZERO), Vec2::ZERO, Vec2::ZERO));
        let mut add = |rank: u64, id: u16| {
            if let Some(key) = keys.get_mut(count) {
                (*key, count) = ((rank << 16 | u64::from(id)).to_le_bytes(), count + 1);
            }
        };
        let wraps = roster.period.0 != Vec2::ZERO;
        own.into_iter().for_each(|id| add(0, id));
        roster.near(self.center, reaches[1], |RosterSlot { body, half, hidden, .. }| {
            let place = if wraps {
                roster.period.nearest(body.position, self.center)
            } else {
                body.position
            };
            let distance = squared(self.center, place, *half);
            if distance > leaves || *hidden || own == Some(body.id) {
                return;
            }
            // One that is listed gives way only to one at three quarters of its distance.
            if ledger.was_listed(body.id) {
                add(distance * 9 + 1, body.id);
            } else if distance <= enters {
                add(distance * 16 + 1, body.id);
            }
        });
        keys.get_mut(..count).unwrap_or_default()
    }

    /// Lists the nearest that fit in `stage` and in `room` bytes, by id. Returns how many they are,
    /// and what `measure` says that they take.
    pub(super) fn choose(
        &mut self,
        mut keys: &mut [Key],
        (stage, room): (&mut [FrameBody], usize),
        body: impl Fn(u16) -> FrameBody,
        measure: impl Fn(&[FrameBody]) -> usize,
    ) -> (usize, usize) {
        let id = |key: &Key| u64::from_le_bytes(*key) as u16;
        let (mut count, mut bytes) = (keys.len().min(stage.len()).min(self.most), 0);
        self.hold = self.hold.saturating_sub(1);
        // Each round takes away a sixteenth at least.
        for round in (0..16).rev() {
            if count < keys.len() {
                keys.select_nth_unstable_by_key(count, |key| u64::from_le_bytes(*key));
                keys = keys.get_mut(..count).unwrap_or_default();
            }
            keys.sort_unstable_by_key(id);
            stage.iter_mut().zip(&*keys).for_each(|(place, key)| *place = body(id(key)));
            bytes = measure(stage.get(..count).unwrap_or_default());
            if bytes <= room || count <= 1 || round == 0 {
                break;
            }
            count = (count as u64 * room as u64 * 15 / (bytes as u64 * 16)).max(1) as usize;
            self.hold = if self.most == usize::MAX { 0 } else { HOLD_FRAMES };
            self.most = count;
        }
        // Between three quarters of the room and all of it, the count stays.
        let spare = if self.hold == 0 { (room * 3 / 4).saturating_sub(bytes) } else { 0 };
        self.most = self.most.max(count + spare.div_ceil(NEWCOMER_BYTES));
        (count, bytes)
    }
}
