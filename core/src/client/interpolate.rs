//! The picture between two frames.
//!
//! Position, velocity and angle are blended. All else is the newer frame's, including which bodies
//! there are. A body that is new, has teleported or reuses an id stands where the newer frame has
//! it.
//!
//! ```
//! use bitfall::frame::{Frame, FrameBody};
//! use bitfall::interpolate::Blend;
//! use bitfall::Vec2;
//!
//! let (before, after) = ([FrameBody::new(1, Vec2::ZERO)], [FrameBody::new(1, Vec2::from_int(8, 4))]);
//! let (older, newer) = (Frame::new(0, 1000, &before), Frame::new(6, 1100, &after));
//! let shown = Blend::at_time(older, newer, 1025).body(1).unwrap();
//! assert_eq!(shown.position, Vec2::from_int(2, 1));
//! ```

use crate::client::frame::{Frame, FrameBody};
use crate::math::{Angle, Scalar, Share, Vec2, wide};

/// Drops whole turns, leaving from -1/2 up to but not including 1/2: the short way round.
///
/// ```
/// use bitfall::Scalar;
/// use bitfall::interpolate::wrap;
///
/// assert_eq!(wrap(Scalar::from_f64(2.75)), Scalar::from_f64(-0.25));
/// ```
pub const fn wrap(turns: Scalar) -> Scalar {
    Angle::ZERO.turns_to(Angle::from_turns(turns))
}

/// The angle at `fraction` of the short way from one to another.
pub fn angle(from: Angle, to: Angle, fraction: Share) -> Angle {
    from + Angle::from_raw(fraction.of_round(wrap(to.turns() - from.turns()).raw()) as u16)
}

/// The point at `fraction` of the straight way from one to another, to the nearest raw unit.
pub fn linear(from: Vec2, to: Vec2, fraction: Share) -> Vec2 {
    let axis = |from: Scalar, to: Scalar| {
        let way = wide::mul(from.raw().abs_diff(to.raw()), fraction.raw());
        towards(from, to, (way + (1 << 30)) >> 31)
    };
    Vec2::new(axis(from.x, to.x), axis(from.y, to.y))
}

/// `from`, moved `way` raw units towards `to`.
fn towards(from: Scalar, to: Scalar, way: u64) -> Scalar {
    let way = if to < from { -(way as i64) } else { way as i64 };
    Scalar::from_wide(i64::from(from.raw()) + way)
}

/// One axis of a cubic with these velocities at its ends, which are `ticks` apart.
fn hermite(from: Scalar, to: Scalar, velocities: [Scalar; 2], ticks: u32, at: Share) -> Scalar {
    // As a Bezier curve, whose inner points are kept between the ends so that it is monotone:
    // the bound on slopes of Fritsch and Carlson (1980).
    let whole = from.raw().abs_diff(to.raw());
    let [lead, trail] = velocities.map(|velocity| {
        let along = if to < from { -velocity } else { velocity }.raw().max(0);
        (wide::mul(along as u32, ticks) / 3).min(whole.into()) as u32
    });
    let rest = at.complement();
    let (both, cube) = (at * rest, at * at * at);
    let way = 3 * wide::mul(lead, (both * rest).raw())
        + 3 * wide::mul(whole - trail, (both * at).raw())
        + wide::mul(whole, cube.raw());
    towards(from, to, (way + (1 << 30)) >> 31)
}

/// The path that a body takes between two frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Curve {
    /// A straight line at a steady speed.
    #[default]
    Linear,
    /// A cubic that meets both frames' velocities, as far as it can without leaving the span
    /// between the two positions on either axis. Linear for a body that lacks a velocity.
    Hermite,
}

/// An instant between two frames.
#[derive(Clone, Copy, Debug)]
pub struct Blend<'a> {
    older: Frame<'a>,
    newer: Frame<'a>,
    fraction: Share,
    curve: Curve,
}

impl<'a> Blend<'a> {
    /// At a share of the way from `older` to `newer`.
    pub const fn new(older: Frame<'a>, newer: Frame<'a>, fraction: Share) -> Self {
        Self { older, newer, fraction, curve: Curve::Linear }
    }

    /// At a fraction of the way, which is clamped to 0..1: nothing is extrapolated.
    pub const fn at_fraction(older: Frame<'a>, newer: Frame<'a>, fraction: Scalar) -> Self {
        Self::new(older, newer, Share::from_scalar(fraction))
    }

    /// At a time on the frames' own clock, clamped to their span. If that span is empty or runs
    /// backwards, the result is `newer`.
    pub const fn at_time(older: Frame<'a>, newer: Frame<'a>, time_ms: u32) -> Self {
        let (from, to) = (Time::from_ms(older.header.time_ms), Time::from_ms(newer.header.time_ms));
        Self::new(older, newer, Time::from_ms(time_ms).fraction(from, to))
    }

    /// The same instant on another path.
    #[must_use]
    pub const fn with_curve(self, curve: Curve) -> Self {
        Self { curve, ..self }
    }

    /// How far the instant is from the older frame to the newer.
    pub const fn fraction(&self) -> Share {
        self.fraction
    }

    /// Every body of the newer frame, in order of id. One that it has no news of stays as the
    /// older frame has it.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = FrameBody> + use<'a> {
        let (blend, mut older) = (*self, self.older.bodies);
        self.newer.bodies.iter().map(move |new| {
            while older.first().is_some_and(|old| old.id < new.id) {
                older.split_off_first();
            }
            blend.between(older.first().filter(|old| old.id == new.id), new)
        })
    }

    /// The body of this id, if the newer frame has it.
    pub fn body(&self, id: u16) -> Option<FrameBody> {
        Some(self.between(self.older.body(id), self.newer.body(id)?))
    }

    fn between(&self, old: Option<&FrameBody>, new: &FrameBody) -> FrameBody {
        let Some(old) = old else { return *new };
        if self.newer.header.omitted.contains(new.id) {
            // The newer frame's copy is from its baseline, which is no fresher.
            return *old;
        }
        let ticks = self.newer.header.tick.wrapping_sub(self.older.header.tick);
        let curved = self.curve == Curve::Hermite && ticks as i32 > 0;
        body(old, new, self.fraction, curved.then_some(ticks))
    }
}

/// One body between two states: on a cubic if they are known to be `ticks` apart.
pub(crate) fn body(
    old: &FrameBody,
    new: &FrameBody,
    fraction: Share,
    ticks: Option<u32>,
) -> FrameBody {
    if (old.generation, old.teleports) != (new.generation, new.teleports) {
        return *new;
    }
    let (from, to, velocities) = (old.position, new.position, old.velocity.zip(new.velocity));
    let position = match velocities.zip(ticks) {
        Some(((start, end), ticks)) => Vec2::new(
            hermite(from.x, to.x, [start.x, end.x], ticks, fraction),
            hermite(from.y, to.y, [start.y, end.y], ticks, fraction),
        ),
        None => linear(from, to, fraction),
    };
    FrameBody {
        position,
        velocity: velocities.map(|(start, end)| linear(start, end, fraction)).or(new.velocity),
        angle: angle(old.angle, new.angle, fraction),
        ..*new
    }
}

/// An instant on a wrapping 32-bit clock of milliseconds, with 16 fraction bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Time(u64);

impl Time {
    /// One millisecond, in the unit of spans.
    pub(crate) const MS: i64 = 1 << 16;

    pub(crate) const fn from_ms(ms: u32) -> Self {
        Self((ms as u64) << 32)
    }

    /// Rounded down.
    pub(crate) const fn ms(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// The short way from `earlier`, which is negative if that is later.
    pub(crate) const fn since(self, earlier: Self) -> i64 {
        self.0.wrapping_sub(earlier.0) as i64 >> 16
    }

    pub(crate) const fn plus(self, span: i64) -> Self {
        Self(self.0.wrapping_add((span << 16) as u64))
    }

    /// How far this is from `from` to `to`, clamped.
    pub(crate) const fn fraction(self, from: Self, to: Self) -> Share {
        let (part, whole) = (self.since(from), to.since(from));
        if whole <= 0 || part >= whole {
            return Share::ONE;
        } else if part <= 0 {
            return Share::ZERO;
        }
        Share::from_wide_ratio(part as u64, whole as u64)
    }
}
