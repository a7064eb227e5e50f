//! Measures the client's view against the server's world, and traces it.

use std::collections::{BTreeMap, VecDeque};

use bitfall::frame::FrameBody;
use bitfall::playback::View;
use bitfall::{Scalar, Vec2, World};

use super::session::Traffic;
use super::time_ms;
use crate::destination::Destination;
use crate::failure::Result;
use crate::runner::Output;
use crate::trace::{Row, Trace};

/// Playback settles in this time, which the figures of the view leave out.
const WARM_UP_MS: u64 = 2000;
/// The most past positions kept. A view that is further behind has no error counted.
const TRUTHS: usize = 1 << 22;

/// A body between two teleports: its id, generation and teleport mark.
type Stretch = (u16, u16, u8);

/// Where the server's bodies were at one tick, in order of id.
struct Truth {
    time_ms: u64,
    places: Vec<(Stretch, Vec2)>,
}

impl Truth {
    fn of(&self, body: &FrameBody) -> Option<[f64; 2]> {
        let stretch = (body.id, body.generation, body.teleports);
        let index = self.places.binary_search_by_key(&stretch, |place| place.0).ok()?;
        Some(self.places[index].1.to_f64())
    }
}

/// The mean and the largest of some distances.
#[derive(Default)]
struct Distances {
    count: u64,
    sum: f64,
    worst: f64,
}

impl Distances {
    fn add(&mut self, shown: Vec2, [x, y]: [f64; 2]) {
        let (across, down) = (shown.x.to_f64() - x, shown.y.to_f64() - y);
        let distance = (across * across + down * down).sqrt();
        (self.count, self.sum, self.worst) =
            (self.count + 1, self.sum + distance, self.worst.max(distance));
    }

    fn figures(&self) -> [Option<f64>; 2] {
        [self.sum / self.count as f64, self.worst].map(|figure| (self.count > 0).then_some(figure))
    }
}

pub(super) struct Tally {
    rate_hz: u16,
    trace: Option<Trace>,
    /// From the instant shown to the present, and how many places they hold.
    truths: VecDeque<Truth>,
    places: usize,
    /// The last view's time and bodies.
    shown_ms: Option<u32>,
    shown: Vec<FrameBody>,
    tick: u32,
    /// The ticks after the warm-up, and those of them that stalled.
    measured: u64,
    stalls: u64,
    /// How many ticks had each delay.
    delays_ms: BTreeMap<u32, u64>,
    /// From the truth of the instant shown, and from that of the present.
    error: Distances,
    lag: Distances,
}

impl Tally {
    pub(super) fn new(rate_hz: u16, trace: Option<Trace>) -> Self {
        Self {
            rate_hz,
            trace,
            truths: VecDeque::new(),
            places: 0,
            shown_ms: None,
            shown: Vec::new(),
            tick: 0,
            measured: 0,
            stalls: 0,
            delays_ms: BTreeMap::new(),
            error: Distances::default(),
            lag: Distances::default(),
        }
    }

    /// Call it at every tick.
    pub(super) fn add(&mut self, world: &World<'_>, view: Option<&View<'_>>) -> Result<()> {
        self.tick = world.tick();
        let now_ms = time_ms(self.tick, self.rate_hz);
        let delay_ms = view.map(|view| (now_ms as u32).wrapping_sub(view.time_ms));
        let then_ms = delay_ms.map_or(0, |delay_ms| now_ms.saturating_sub(delay_ms.into()));
        self.remember(world, now_ms, then_ms);
        if now_ms >= WARM_UP_MS {
            let tick_ms = now_ms - time_ms(self.tick - 1, self.rate_hz);
            let step_ms =
                view.zip(self.shown_ms).map_or(0, |(view, old)| view.time_ms.wrapping_sub(old));
            self.measured += 1;
            self.stalls += u64::from(2 * u64::from(step_ms) < tick_ms);
            delay_ms
                .into_iter()
                .for_each(|delay_ms| *self.delays_ms.entry(delay_ms).or_default() += 1);
            view.iter().flat_map(|view| view.bodies).for_each(|body| self.judge(body, then_ms));
        }
        let Some(view) = view else { return Ok(()) };
        self.write(view.bodies)?;
        self.shown_ms = Some(view.time_ms);
        view.bodies.clone_into(&mut self.shown);
        Ok(())
    }

    /// The trace's file, if there is one.
    pub(super) fn finish(self, world: &World<'_>) -> Option<Result<Destination>> {
        self.trace.map(|trace| Box::new(trace).finish(world))
    }

    fn remember(&mut self, world: &World<'_>, now_ms: u64, then_ms: u64) {
        let places = world
            .bodies()
            .map(|(id, body)| ((id.index, id.generation, body.teleports), body.position));
        let truth = Truth { time_ms: now_ms, places: places.collect() };
        self.places += truth.places.len() + 1;
        self.truths.push_back(truth);
        while self.truths.get(1).is_some_and(|next| next.time_ms <= then_ms || self.places > TRUTHS)
        {
            self.places -= self.truths.pop_front().map_or(0, |old| old.places.len() + 1);
        }
    }

    fn judge(&mut self, body: &FrameBody, then_ms: u64) {
        if let Some(now) = self.truths.back().and_then(|truth| truth.of(body)) {
            self.lag.add(body.position, now);
        }
        let before = &self.truths[0];
        let after = self.truths.get(1).unwrap_or(before);
        if let Some(since_ms) = then_ms.checked_sub(before.time_ms)
            && let Some((from, to)) = before.of(body).zip(after.of(body))
        {
            let share = since_ms as f64 / (after.time_ms - before.time_ms).max(1) as f64;
            self.error.add(
                body.position,
                [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share),
            );
        }
    }

    fn write(&mut self, bodies: &[FrameBody]) -> Result<()> {
        let Some(trace) = &mut self.trace else { return Ok(()) };
        bodies.iter().try_for_each(|body| {
            let last = self
                .shown
                .binary_search_by_key(&(body.id, body.generation), |old| (old.id, old.generation));
            trace.row(&Row {
                tick: self.tick,
                kind: "body",
                id: body.id.into(),
                position: body.position,
                velocity: last.map_or(Vec2::ZERO, |at| body.position - self.shown[at].position),
                angle: body.angle.turns(),
                alpha: Scalar::ONE,
            })
        })
    }

    /// The least delay that this many in a hundred ticks do not exceed.
    fn delay_ms(&self, percent: u64) -> Option<f64> {
        let mut left = (self.delays_ms.values().sum::<u64>() * percent).div_ceil(100);
        let reached = self.delays_ms.iter().find(|&(_, &ticks)| {
            left = left.saturating_sub(ticks);
            left == 0
        });
        reached.map(|(&delay_ms, _)| delay_ms.into())
    }

    /// A line for each figure, or one JSON object.
    pub(super) fn report(&self, traffic: &Traffic, json: bool) -> String {
        let whole = |count: u64| (Some(count as f64), 0);
        let seconds = (f64::from(self.tick) + 1.0) / f64::from(self.rate_hz);
        let each_second = |bytes: u64| (Some(bytes as f64 / seconds), 0);
        let stalls = (self.measured > 0).then(|| 100.0 * self.stalls as f64 / self.measured as f64);
        let ([error, worst_error], [lag, worst_lag]) = (self.error.figures(), self.lag.figures());
        let figures = [
            ("ticks", whole(self.tick.into())),
            ("frames", whole(traffic.frames)),
            ("frames_lost", whole(traffic.frames_lost)),
            ("bytes_a_second_down", each_second(traffic.bytes_down)),
            ("bytes_a_second_up", each_second(traffic.bytes_up)),
            ("delay_ms_median", (self.delay_ms(50), 0)),
            ("delay_ms_p99", (self.delay_ms(99), 0)),
            ("stalls_percent", (stalls, 2)),
            ("error_px_mean", (error, 3)),
            ("error_px_worst", (worst_error, 3)),
            ("lag_px_mean", (lag, 3)),
            ("lag_px_worst", (worst_lag, 3)),
            ("terrain_px_wrong", whole(traffic.wrong_pixels)),
            ("bursts_dropped", whole(traffic.bursts_dropped)),
        ];
        let lines = figures.map(|(name, (figure, places))| {
            let figure = figure.map(|figure| format!("{figure:.places$}"));
            if json {
                format!("\"{name}\":{}", figure.as_deref().unwrap_or("null"))
            } else {
                format!("{name} {}", figure.as_deref().unwrap_or("none"))
            }
        });
        if json { format!("{{{}}}", lines.join(",")) } else { lines.join("\n") }
    }
}
