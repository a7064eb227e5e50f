//! Gravity, as the steps that sand and water take on the grid.

use core::ops::{Add, Mul, Neg};

use crate::math::{Scalar, Share, Vec2, wide};

/// A cell, or the way from one to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Step {
    pub(crate) x: i32,
    pub(crate) y: i32,
}

impl Step {
    pub(crate) const NONE: Self = Self { x: 0, y: 0 };

    /// Its longer part and its shorter one, each cut to length 1 or 0. Of equal ones, x comes first
    /// if `wide`.
    fn axes(self, wide: bool) -> [Self; 2] {
        let (across, down) = (Self { x: self.x.signum(), y: 0 }, Self { x: 0, y: self.y.signum() });
        if self.x.abs() + i32::from(wide) > self.y.abs() { [across, down] } else { [down, across] }
    }

    #[inline]
    pub(crate) fn dot(self, other: Self) -> i32 {
        self.x * other.x + self.y * other.y
    }

    /// The middle of the cell.
    #[inline]
    pub(crate) fn center(self) -> Vec2 {
        Vec2::in_range(self.x << 16 | 0x8000, self.y << 16 | 0x8000)
    }

    /// A quarter turn on.
    #[inline]
    pub(crate) fn turned(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    /// Whether it leads on in reading order.
    #[inline]
    pub(super) fn is_onward(self) -> bool {
        self.x + self.y > 0
    }
}

impl Add for Step {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Mul<i32> for Step {
    type Output = Self;

    #[inline]
    fn mul(self, times: i32) -> Self {
        Self { x: self.x * times, y: self.y * times }
    }
}

impl Neg for Step {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y }
    }
}

/// The most rounds in a tick.
const FASTEST: Scalar = Scalar::from_int(8);

/// Which way things fall, and how fast.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Down {
    /// Its longer part is [`UNIT`](Self::UNIT).
    pub(super) pull: Step,
    /// Rounds a tick. It goes by the root of gravity, and so follows a change of tick rate.
    pub(crate) pace: Scalar,
}

/// How sand slides to one side: along the line on the grid that is nearest to its angle of repose.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slide {
    pub(super) long: Step,
    pub(super) short: Step,
    /// Twice the long steps that go with a short one. If it is odd, odd lines take the one more.
    pub(super) halves: i32,
    /// Whether the short step leads downhill. It then comes last, and as soon as it can.
    pub(super) runs: bool,
}

impl Down {
    pub(super) const UNIT: i32 = 1024;

    /// `None` with no gravity.
    pub(crate) fn of(gravity: Vec2) -> Option<Self> {
        let longest = gravity.max_abs().raw() as u32;
        let part = |part: Scalar| {
            let share = Share::from_ratio(part.raw().unsigned_abs(), longest);
            ((share.raw() >> 20) as i32 + 1) / 2 * part.raw().signum()
        };
        let pace = Scalar::in_range(4 * gravity.length().sqrt().raw()).min(FASTEST);
        (longest > 0).then(|| Self { pull: Step { x: part(gravity.x), y: part(gravity.y) }, pace })
    }

    /// The numbers of a tick's rounds.
    pub(crate) fn rounds(&self, tick: u32) -> impl Iterator<Item = u32> + use<> {
        let (start, pace) = (wide::mul(tick, self.pace.raw() as u32), self.pace.raw() as u32);
        let count = ((start as u32 & 0xffff) + pace) >> 16;
        (0..count).map(move |nth| ((start >> 16) as u32).wrapping_add(nth))
    }

    /// The step along an axis that is nearest to it. On a diagonal the two take turns.
    pub(crate) fn fall(&self, round: u32) -> Step {
        self.pull.axes(round % 2 == 1)[0]
    }

    /// The step along the other axis, in as many rounds as keep a fall on its line. With it, whether
    /// it is so steep that still things take it too: from a slope of 2 in 3 on.
    pub(super) fn drift(&self, round: u32) -> Option<(Step, bool)> {
        let step = self.pull.axes(round % 2 == 1)[1];
        let (share, unit) = (step.dot(self.pull) as u32, Self::UNIT as u32);
        (round.wrapping_mul(share) % unit + share >= unit).then_some((step, 3 * share >= 2 * unit))
    }

    /// The slide to a `side`, 1 or -1, at a slope of 2 in 3. `None` where that is within 7 degrees of
    /// an axis that things fall along.
    pub(super) fn slide(&self, side: i32) -> Option<Slide> {
        const LONGEST: i32 = 16;
        let (Step { x, y }, across) = (self.pull, 3 * side);
        let line = Step { x: 2 * x + across * y, y: 2 * y - across * x };
        let [long, short] = line.axes(false);
        let halves =
            (2..LONGEST + 1).find(|halves| (2 * halves + 1) * short.dot(line) > 4 * long.dot(line));
        let runs = short.dot(self.pull) > 0;
        Some(Slide { long, short, halves: halves.or(runs.then_some(LONGEST))?, runs })
    }
}
