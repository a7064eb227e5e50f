//! Walking along the ground: in short strides, each of which ends on it.

use super::footing::TOUCH;
use super::mover::{Hit, Mover};
use super::{LONGEST_LEAD, LONGEST_TREAD, Walker, between_zero_and};
use crate::dynamics::body::Shape;
use crate::geometry::{MARGIN, SLOP};
use crate::math::{Scalar, Share, Vec2};

const PIXEL: i32 = Scalar::ONE.raw();

/// A tick's way is cut into strides of a pixel, or into this many if it is longer.
const STRIDES: i32 = 32;

/// The most turns that a tick takes, since a corner cuts a stride short.
const TURNS: i32 = 3 * STRIDES;

/// The least depth of a stair, in raw units. What is narrower is a steep slope.
const NARROWEST_TREAD: i32 = 2 * PIXEL;

/// How a stride ends.
enum Stride {
    /// On the ground, and so many raw units further.
    Made(i32),
    /// At something that it cannot get over.
    Barred(Hit),
    /// In the air.
    Off,
}

/// How a walk ends.
pub(super) enum Walked {
    /// At the end of the tick, or at a wall.
    Done,
    /// At a body that may move, with this share of the tick left.
    Pushing(Share),
    /// In the air, likewise.
    Off(Share),
}

impl Mover<'_, '_> {
    /// Walks for a share of the tick.
    #[inline(never)]
    pub(super) fn walk(&mut self, span: Share) -> Walked {
        let speed = (self.walker.pace + self.walker.slip).raw();
        let (sign, whole) = (speed.signum(), speed.abs());
        let mut distance = span.of_round(whole);
        let repaid = self.walker.lead.raw().min(distance / 2);
        self.walker.lead -= Scalar::in_range(repaid);
        distance -= repaid;
        let mut stalls = 0;
        for _ in 0..TURNS {
            if distance <= 0 {
                break;
            }
            let (from, length) = (self.position, distance.min(PIXEL.max(whole / STRIDES + 1)));
            let stride = self.stride(sign * length, stalls > 1);
            let made = match stride {
                Stride::Made(made) => made,
                _ => (self.position - from).length().raw(),
            };
            (distance, stalls) = (distance - made, if made > MARGIN { 0 } else { stalls + 1 });
            self.walker.tread = (self.walker.tread + Scalar::from_raw(made)).min(LONGEST_TREAD);
            let left = Share::from_ratio(distance.max(0) as u32, whole as u32);
            match stride {
                Stride::Made(_) => {}
                Stride::Off => return Walked::Off(left),
                Stride::Barred(hit) if self.may_move(hit.surface) => return Walked::Pushing(left),
                Stride::Barred(hit) => {
                    self.bump(&hit, self.velocity_along(self.walker.normal), left.complement());
                    let Walker { pace, slip, .. } = self.walker;
                    let away = Scalar::from_raw(-sign * i32::MAX);
                    (*pace, *slip) = (between_zero_and(away, *pace), Scalar::ZERO);
                    break;
                }
            }
        }
        Walked::Done
    }

    /// The straight way for a `run` along its ground. On a slope it rises a little, so that rounding
    /// does not lead into it, nor does the curve of a circle.
    fn path(&self, run: i32) -> Vec2 {
        let normal = self.walker.normal;
        let lift = if normal.is_axis() { 0 } else { run.abs() / 4096 + 2 };
        let bend = self
            .solver
            .scenery
            .hollow(self.walker.surface, self.own)
            .map_or(0, |it| 2 * it.bend(run) + 2);
        self.along(normal).times(run) + normal.times(lift + bend)
    }

    /// One that `is_wedged` has turned from one surface to another without getting on.
    fn stride(&mut self, run: i32, is_wedged: bool) -> Stride {
        let Some(hit) = self.sweep(self.position, self.path(run)) else {
            return self.steepening(run).map_or_else(|| self.descend(run), Stride::Barred);
        };
        let made = hit.touch.time.of_round(run.abs());
        self.position = hit.position;
        if !is_wedged && self.bears(&hit, self.highest_step(hit.surface)) {
            self.walker.stand_on(Some(hit.footing()));
            return Stride::Made(made);
        }
        match self.climb(&hit, run - made * run.signum()) {
            Some(more) => Stride::Made(made + more),
            None => Stride::Barred(hit),
        }
    }

    /// The inside of a circle that gets too steep under a stride. Its path would pass over that.
    fn steepening(&self, run: i32) -> Option<Hit> {
        self.solver.scenery.hollow(self.walker.surface, self.own)?;
        let below = self.sweep(self.position + self.path(run), self.up.times(-self.snap()));
        below.filter(|hit| self.bars(hit, run))
    }

    /// Takes a stride whose way is free, and steps down to the ground.
    #[inline(never)]
    fn descend(&mut self, run: i32) -> Stride {
        let (from, length, mut tried) = (self.position, run.abs(), run);
        // Past a crest the way down adds to the stride, so a shorter one is tried.
        for tries_left in (0..4).rev() {
            let over = from + self.path(tried);
            let Some(ground) = self.ground_below(over, self.snap()) else {
                self.position = over;
                return Stride::Off;
            };
            let fall = self.up.of(over - ground.position);
            let made = (ground.position - from).length().raw();
            let is_stair = self.is_stair(&ground, fall, tried);
            if !is_stair && made > length + length / 64 && tries_left > 0 {
                tried = Share::from_ratio(length as u32, made as u32).of_round(tried);
                continue;
            }
            (self.position, self.is_bent) = (ground.position, self.is_bent || fall > SLOP / 4);
            self.walker.stand_on(Some(ground.footing()));
            if is_stair {
                self.count_stair(fall);
            }
            let is_straight = is_stair || fall <= SLOP / 4;
            return Stride::Made(if is_straight { tried.abs() } else { made });
        }
        Stride::Made(length)
    }

    /// Whether a `fall` to the ground after a `run` is more than the two slopes account for.
    fn is_stair(&self, ground: &Hit, fall: i32, run: i32) -> bool {
        let slope = |normal| {
            Scalar::in_range(self.lean(normal).abs()) / Scalar::in_range(self.rise(normal).max(1))
        };
        let slopes = slope(ground.normal) + slope(self.walker.normal);
        fall - SLOP > (slopes * Scalar::in_range(run.abs())).raw()
    }

    /// A stair takes no time. The next ticks make up for that, so that its pace along a flight of
    /// them is the same as along a slope.
    fn count_stair(&mut self, height: i32) {
        let Walker { tread, lead, .. } = self.walker;
        let longer = Vec2::new(*tread, Scalar::from_raw(height)).length() - *tread;
        (*lead, *tread) = ((*lead + longer).max(Scalar::ZERO).min(LONGEST_LEAD), Scalar::ZERO);
    }

    /// Steps up onto what it has run into, if that is low enough and has room to stand on. Returns
    /// how much of the `run` it has made.
    #[inline(never)]
    fn climb(&mut self, riser: &Hit, run: i32) -> Option<i32> {
        let (highest, sign) = (self.highest_step(riser.surface), run.signum());
        let round = if let Shape::Disc(radius) = self.own.body.shape { radius.raw() } else { 0 };
        // From its centre down to where a disc is borne.
        let foot = self.up.of(self.walker.normal.times(round));
        let top = self.reach(self.position, self.up.times(highest + 4 * MARGIN));
        let room = self.up.of(top - self.position);
        // The least lift that will do, since there may be a ceiling over the step.
        for pixels in 1..=(room + PIXEL - 1 - 4 * MARGIN) / PIXEL {
            let is_last = pixels * PIXEL + 4 * MARGIN >= room;
            let over = if is_last { top } else { self.position + self.up.times(pixels * PIXEL) };
            // A disc is lifted clear of a corner long before it is above it.
            let short = self.side.times(sign * (round + TOUCH));
            let wide = (is_last && highest > NARROWEST_TREAD).then_some(highest);
            let is_too_high = |hit: &Hit| {
                let (aside, above) =
                    (hit.touch.point - riser.touch.point, hit.touch.point - self.position);
                hit.touch.corner
                    && self.side.of(aside).abs() < PIXEL / 2
                    && self.up.of(above) + foot > highest + TOUCH
            };
            if self
                .sweep(over, short)
                .is_some_and(|hit| self.bars(&hit, run) || (round > 0 && is_too_high(&hit)))
            {
                continue;
            }
            for tread in [NARROWEST_TREAD].into_iter().chain(wide) {
                if let Some(landing) = self.landing(over, sign * (tread + round)) {
                    return self.step_to(over, &landing, run);
                }
            }
        }
        None
    }

    /// The ground that it finds a `run` on from a place in the air, no lower than it is now.
    fn landing(&self, over: Vec2, run: i32) -> Option<Hit> {
        let mut end = over;
        // Under a ceiling it goes on level.
        for path in [self.steepest(run), self.side.times(run)] {
            let hit = self.sweep(over, path);
            end = hit.map_or(over + path, |hit| hit.position);
            match hit {
                Some(hit) if self.bars(&hit, run) && self.rise(hit.normal) > 0 => return None,
                Some(hit) if !self.is_gentle(hit.normal) => end = over,
                _ => break,
            }
        }
        // A bump may be narrower than the run, and have a fall behind it.
        let near = over + self.side.times(run.signum() * TOUCH);
        let below = |from: Vec2| self.sweep(from, self.up.times(-self.up.of(from - self.position)));
        let ground = below(end).or_else(|| below(near)).filter(|_| end != over)?;
        self.bears(&ground, self.highest_step(ground.surface)).then_some(ground)
    }

    /// Goes on from `over` by the `run`, or all the way to the `landing` if there is no ground before it.
    fn step_to(&mut self, over: Vec2, landing: &Hit, run: i32) -> Option<i32> {
        let from = self.position;
        let ahead = self.reach(over, self.side.times(run.signum() * run.abs().max(SLOP * 2)));
        let ground = self
            .sweep(ahead, self.up.times(-self.up.of(over - from)))
            .filter(|hit| self.bears(hit, self.highest_step(hit.surface)))
            .unwrap_or(*landing);
        let moved = ground.position - from;
        let made = self.side.of(moved).abs();
        (self.position, self.is_bent) = (ground.position, true);
        self.walker.stand_on(Some(ground.footing()));
        self.walker.lead += Scalar::in_range((made - run.abs()).max(0));
        self.count_stair(self.up.of(moved));
        Some(made.min(run.abs()))
    }
}
