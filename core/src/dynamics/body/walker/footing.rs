//! What counts as ground, and coming onto it and off it.

use super::mover::{Hit, Mover};
use super::{Air, LONGEST_TREAD, between_zero_and};
use crate::dynamics::body::Shape;
use crate::geometry::SLOP;
use crate::handle::Surface;
use crate::math::{Normal, Scalar, Share, Vec2};

/// Ground within this many raw units, 1/16 px, is touched.
pub(super) const TOUCH: i32 = 1 << 12;

/// The most that pushing a low corner lifts a disc in a tick, in raw units.
const LIFTED: i32 = 1 << 15;

/// The cosine of the most that the ground turns in a stride round a corner, in raw units.
const ROLLING: i32 = 15 << 12;

/// How far uphill pixels are looked along to judge their slope, in raw units.
const OUTLOOK: i32 = 8 << 16;

/// How far they may stick out of the steepest slope, in raw units.
const ROUGHNESS: i32 = 1 << 15;

impl Mover<'_, '_> {
    /// Whether a surface is no steeper than it can walk on, but for rounding.
    pub(super) fn is_gentle(&self, normal: Normal) -> bool {
        let rise = Scalar::in_range(self.rise(normal));
        rise > Scalar::ZERO
            && self.lean(normal).abs() <= (self.walker.walk.max_slope * rise).raw() + 64
    }

    /// The way up the steepest slope that it can walk on, for a `run` that has the sign of a pace.
    pub(super) fn steepest(&self, run: i32) -> Vec2 {
        let rise = self.walker.walk.max_slope * Scalar::in_range(run.abs());
        self.side.times(run) + self.up.times(rise.raw())
    }

    /// Whether a touch is on a wall that faces against a `run`.
    pub(super) fn bars(&self, hit: &Hit, run: i32) -> bool {
        let lean = self.lean(hit.normal);
        lean.signum() == -run.signum()
            && !self.is_gentle(hit.normal)
            && -self.rise(hit.normal) < lean.abs()
    }

    /// Whether it can stand where it has touched something. A steep spot will do on pixels that are
    /// gentle on the whole, and so will a corner that a disc has up to `ledge` above its foot.
    pub(super) fn bears(&self, hit: &Hit, ledge: i32) -> bool {
        let is_gentle = self.is_gentle(hit.normal) && !self.is_perch(hit);
        if is_gentle || self.rise(hit.normal) < 1 << 13 {
            return is_gentle;
        }
        let corner = match self.own.body.shape {
            Shape::Disc(radius) if hit.touch.corner => {
                Some(radius.raw() - self.up.of(hit.position - hit.touch.point))
            }
            _ => None,
        };
        let lift = match corner {
            Some(height) if height <= ledge + TOUCH => height + TOUCH,
            None if hit.surface == Surface::Terrain => ROUGHNESS,
            _ => return false,
        };
        let run = -self.lean(hit.normal).signum() * Scalar::ONE.raw();
        let path = self.steepest(run).with_length(Scalar::in_range(OUTLOOK));
        let from = self.reach(hit.position, self.up.times(lift));
        self.sweep(from, path).is_none_or(|next| !self.bars(&next, run))
    }

    /// Whether a touch is on the very end of a slope of pixels, with nothing gentle below it. A
    /// short slope can end at a corner of a steeper one.
    fn is_perch(&self, hit: &Hit) -> bool {
        let is_whole = |part: Scalar| (part.raw() + SLOP) & 0xffff <= 2 * SLOP;
        let Vec2 { x, y } = hit.touch.point;
        hit.surface == Surface::Terrain && !hit.normal.is_axis() && is_whole(x) && is_whole(y) && {
            let downhill = self.along(hit.normal).times(self.lean(hit.normal).signum() * TOUCH);
            let from = self.reach(hit.position, downhill + hit.normal.times(SLOP));
            self.sweep(from, self.up.times(-TOUCH)).is_none_or(|it| !self.is_gentle(it.normal))
        }
    }

    /// The highest step that it takes onto a surface. A pixel is no step, nor is the unevenness of
    /// bodies at rest.
    pub(super) fn highest_step(&self, surface: Surface) -> i32 {
        let least = if surface == Surface::Terrain { 1 << 16 } else { 1 << 14 };
        self.own.body.step_height.raw().max(least)
    }

    /// How far down it reaches for the ground that it is on.
    pub(super) fn snap(&self) -> i32 {
        self.walker.walk.snap.raw().max(self.highest_step(self.walker.surface).min(1 << 16)) + TOUCH
    }

    /// The ground that is up to `depth` below a place.
    #[inline(never)]
    pub(super) fn ground_below(&self, from: Vec2, depth: i32) -> Option<Hit> {
        let hit = self.sweep(from, self.up.times(-depth))?;
        let mut ledge = self.highest_step(hit.surface);
        // A disc that rolls over an edge holds on to it for longer.
        if self.walker.normal.of(hit.normal.times(1 << 16)) > ROLLING {
            ledge = ledge.max(self.snap());
        }
        if self.bears(&hit, ledge) {
            return Some(hit);
        }
        // At the foot of a steep slope, or wedged between two.
        let downhill = self.lean(hit.normal).signum();
        // What it pushes may have lifted it a little.
        let is_pushed = self.is_dynamic(hit.surface);
        let length = if is_pushed { depth.min(LIFTED) } else { TOUCH };
        let slide = self.along(hit.normal).times(downhill * length) + hit.normal.times(64);
        let next = self.sweep(hit.position, slide).filter(|_| self.rise(hit.normal) > 0)?;
        match self.is_gentle(next.normal) {
            true if is_pushed => Some(next),
            true => Some(Hit { position: hit.position, ..next }),
            false => (self.lean(next.normal).signum() == -downhill)
                .then_some(Hit { normal: self.up, ..hit }),
        }
    }

    /// The ground after a tick on a surface. One that rotates may have turned up through its feet.
    pub(super) fn ground_again(&self, surface: Surface) -> Option<Hit> {
        let mut from = self.position;
        if self.body(surface).is_some_and(|it| it.body.rotates && self.solver.is_sunk(self.own, it))
        {
            from = self.reach(from, self.up.times(self.own.body.shape.half().max_abs().raw()));
        }
        self.ground_below(from, self.snap() + self.up.of(from - self.position))
    }

    /// Comes onto the ground with a velocity. It grips at once, but for what a push has given it.
    pub(super) fn land(&mut self, ground: &Hit, velocity: Vec2, time: Share) {
        let velocity = velocity - self.velocity_of(ground.footing());
        if ground.normal.of(velocity) < -SLOP {
            self.report(ground, velocity, time);
        }
        let across = self.side.of(velocity);
        let walker = &mut *self.walker;
        walker.slip = between_zero_and(walker.slip, Scalar::from_raw(across) - walker.pace);
        (walker.air, walker.tread, walker.lead) = (Air::Free, LONGEST_TREAD, Scalar::ZERO);
        walker.stand_on(Some(ground.footing()));
    }

    /// Its velocity on a piece of ground, against that ground.
    pub(super) fn velocity_along(&self, normal: Normal) -> Vec2 {
        self.along(normal).times((self.walker.pace + self.walker.slip).raw())
    }

    /// Goes off the ground, and keeps the part of its pace that is sideways.
    pub(super) fn leave(&mut self, grace: u16) {
        let sideways = Scalar::in_range(self.rise(self.walker.normal).clamp(0, 1 << 16));
        let walker = &mut *self.walker;
        (walker.pace, walker.slip) = (walker.pace * sideways, walker.slip * sideways);
        walker.grace = grace;
        walker.stand_on(None);
    }
}
