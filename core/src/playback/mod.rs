//! Smooth motion from frames that come late, twice, out of order or never.
//!
//! ```
//! use bitfall::frame::{Frame, FrameBody, Sender, StaticFrames};
//! use bitfall::playback::Playback;
//! use bitfall::Vec2;
//!
//! let mut server = Sender::new(StaticFrames::<8, 16>::new());
//! let mut client = Playback::new(StaticFrames::<9, 16>::new());
//! let mut bytes = [0; 1200];
//! for step in 0..20 {
//!     let (now_ms, bodies) = (step * 100, [FrameBody::new(1, Vec2::from_int(step as i32, 0))]);
//!     let sent = server.send(&Frame::new(step * 6, now_ms, &bodies), &[], &mut bytes)?;
//!     client.receive(&bytes[..sent.len], now_ms)?;
//!     server.acknowledge(client.ack());
//!     let view = client.view(now_ms).unwrap();
//!     // Two frames behind.
//!     assert_eq!(view.bodies[0].position, Vec2::from_int(step.saturating_sub(2) as i32, 0));
//! }
//! # Ok::<(), bitfall::frame::FrameError>(())
//! ```

mod compose;
mod timing;

use crate::builders::builders;
use crate::frame::storage::{Shelf, fill};
use crate::frame::{
    Arrival, Frame, FrameBody, FrameError, FrameEvent, FrameParticle, FrameStorage, Header,
    Received, Receiver, Section, Slices, Slot,
};
use crate::interpolate::{Blend, Curve, Time};
use timing::Timing;

/// The view's clock runs at most one part in this many faster or slower than the display's.
const SLEW: i64 = 10;
/// A small error is corrected at a pace that would remove it in this long.
const SETTLE_MS: i64 = 256;
/// A view that is this much further behind than it should be jumps forward.
const JUMP_MS: i64 = 500;

/// The choices that playback leaves to its user.
///
/// The delay is counted from when the quickest frames arrive, so the link's own latency adds to
/// it. It is never longer than the storage can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Settings {
    /// The delay is at least this, and at least two send intervals. By default 0.
    pub min_delay_ms: u32,
    /// Jitter and loss raise the delay no further than this. By default 450.
    pub max_delay_ms: u32,
    /// By default linear.
    pub curve: Curve,
}

impl Settings {
    /// The defaults.
    pub const DEFAULT: Self = Self { min_delay_ms: 0, max_delay_ms: 450, curve: Curve::Linear };

    builders! {
        with_min_delay_ms(min_delay_ms: u32);
        with_max_delay_ms(max_delay_ms: u32);
        with_curve(curve: Curve);
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// What to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct View<'a> {
    /// The instant shown, on the sender's clock, rounded down.
    pub time_ms: u32,
    /// The bodies at that instant, in order of id.
    pub bodies: &'a [FrameBody],
    /// The particles of the frame that the view is heading for.
    pub particles: &'a [FrameParticle],
    /// The events that have fallen due since the last view. Each is handed out once.
    pub events: &'a [FrameEvent],
    /// Whether the view stands at the newest frame, waiting for another.
    pub stalled: bool,
    /// The newest frame, with no delay: what a client predicts its own body from.
    pub newest: Frame<'a>,
}

/// A buffer of frames, and a clock that plays them a little behind their arrival.
///
/// One slot of its storage holds the view, and it needs two more at least. Give it one more than
/// the sender has, and three more than the frames sent during the longest delay.
///
/// Times are readings of the display's millisecond clock, which may start anywhere and wraps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Playback<S> {
    /// New delays take effect with the next frame.
    pub settings: Settings,
    receiver: Receiver<S>,
    player: Player,
}

impl<S: FrameStorage> Playback<S> {
    /// Playback over empty storage, with the default settings.
    pub const fn new(storage: S) -> Self {
        Self { settings: Settings::DEFAULT, receiver: Receiver::new(storage), player: Player::NEW }
    }

    builders! { with_settings(settings: Settings); }

    /// As [`Receiver::with_max_tiles`].
    #[must_use]
    pub const fn with_max_tiles(mut self, max_tiles: usize) -> Self {
        self.receiver.max_tiles = max_tiles;
        self
    }

    /// Checks and keeps a frame that arrived at `now_ms`. After an error nothing has changed.
    pub fn receive<'a>(
        &mut self,
        bytes: &'a [u8],
        now_ms: u32,
    ) -> Result<Received<'a>, FrameError> {
        let (mut ring, _) = open(self.receiver.storage.shelf_mut())?;
        let before = ring.shelf().newest_header();
        let received = ring.shelf_mut().receive(bytes, self.receiver.max_tiles)?;
        self.player.note(&self.settings, ring, before, &received.header, received.arrival, now_ms);
        Ok(received)
    }

    /// As [`receive`](Self::receive), for a frame that came in some other format. The caller
    /// numbers such frames.
    pub fn insert(&mut self, frame: &Frame<'_>, now_ms: u32) -> Result<Arrival, FrameError> {
        let (mut ring, _) = open(self.receiver.storage.shelf_mut())?;
        let before = ring.shelf().newest_header();
        let arrival = ring.shelf_mut().insert(frame)?;
        self.player.note(&self.settings, ring, before, &frame.header, arrival, now_ms);
        Ok(arrival)
    }

    /// Advances to `now_ms` and gives what to draw, or `None` before the first frame.
    ///
    /// The view's time never runs backwards unless the sender's clock does.
    pub fn view(&mut self, now_ms: u32) -> Option<View<'_>> {
        let (ring, view) = open(self.receiver.storage.shelf_mut()).ok()?;
        self.player.view(ring, view, self.settings.curve, now_ms)
    }

    /// The number to acknowledge: that of the newest frame, or 0.
    pub fn ack(&self) -> u32 {
        self.receiver.ack()
    }

    /// The frames that it keeps, with no delay.
    pub const fn receiver(&self) -> &Receiver<S> {
        &self.receiver
    }

    /// The delay that playback is steering for, as [`Settings`] counts it.
    pub const fn delay_ms(&self) -> u32 {
        self.player.timing.delay_ms
    }

    /// The measured time between frames at the sender, or 0 before the second frame.
    pub const fn interval_ms(&self) -> u32 {
        self.player.timing.interval_ms
    }

    /// Forgets every frame and measurement, for a new connection.
    pub fn reset(&mut self) {
        self.receiver.reset();
        self.player = Player::NEW;
    }
}

/// The slots for frames, and the one for the view, whose header stays empty.
fn open(storage: Slices<'_>) -> Result<(Slices<'_>, Slices<'_>), FrameError> {
    Section::Frames.check(3, storage.slots.len())?;
    let [_, view, ring] = storage.split(0);
    Ok((ring, view))
}

impl Shelf<'_> {
    fn newest_header(&self) -> Option<Header> {
        Some(self.find(self.newest_number())?.header)
    }
}

/// All of playback but its settings and its frames.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Player {
    timing: Timing,
    /// The display's time and the sender's at the last view.
    shown: Option<(u32, Time)>,
    /// Whether the wait that builds up the first delay is over.
    rolling: bool,
    /// The number of the frame that the last view was heading for.
    heading: u32,
    /// The serial number of the last numbered event handed out.
    last_event: u32,
}

impl Player {
    const NEW: Self =
        Self { timing: Timing::NEW, shown: None, rolling: false, heading: 0, last_event: 0 };

    /// Learns from a frame that is now in `ring`, where `before` was the newest.
    fn note(
        &mut self,
        settings: &Settings,
        ring: Slices<'_>,
        before: Option<Header>,
        header: &Header,
        arrival: Arrival,
        now_ms: u32,
    ) {
        let mut hide = |hidden: &dyn Fn(u32) -> bool| {
            ring.slots.iter_mut().for_each(|slot| slot.hidden |= hidden(slot.header.number));
        };
        // Turning aside to a frame that comes after the view has set out past it would be a snap.
        if arrival == Arrival::Late && header.number < self.heading {
            hide(&|number| number == header.number);
        }
        if arrival != Arrival::Newest {
            return;
        }
        if let Some(before) = before {
            let span_ms = header.time_ms.wrapping_sub(before.time_ms);
            if (span_ms as i32) < 0 {
                hide(&|number| number != header.number);
                *self = Self { heading: header.number, last_event: self.last_event, ..Self::NEW };
            } else {
                // Where bodies take turns, the wait is from this turn's last frame.
                let id = header.omitted.first.wrapping_add(header.omitted.span as u16);
                let shelf = ring.shelf();
                let last = shelf.nearest(header.number, |slot| {
                    slot.header.number < header.number && !slot.header.omitted.contains(id)
                });
                let last = last.or_else(|| shelf.nearest(0, |_| true)).map_or(before, |f| f.header);
                let interval = span_ms.checked_div(header.number.wrapping_sub(before.number));
                self.timing.followed(interval.unwrap_or(0), now_ms.wrapping_sub(last.time_ms));
            }
        }
        self.timing.arrived(now_ms.wrapping_sub(header.time_ms));
        self.timing.choose(settings, ring.slots.len());
    }

    /// The sender's time to show at `now_ms`, given the span of the frames at hand.
    fn advance(&mut self, now_ms: u32, oldest: Time, newest: Time) -> Time {
        let goal = Time::from_ms(self.timing.goal_ms(now_ms));
        let Some((then_ms, then)) = self.shown else {
            return oldest.plus(goal.since(oldest).min(newest.since(oldest)).max(0));
        };
        let (error, ahead) = (goal.since(then), newest.since(then));
        let buffered_past_delay = ahead - i64::from(self.timing.delay_ms) * Time::MS;
        let elapsed_ms = i64::from((now_ms.wrapping_sub(then_ms) as i32).max(0));
        let elapsed = elapsed_ms * Time::MS;
        let step = if !self.rolling {
            self.rolling = error > 0 && ahead > 0;
            error
        } else if (error - elapsed).min(buffered_past_delay - elapsed) > JUMP_MS * Time::MS {
            error
        } else {
            let correction = (error - elapsed) * elapsed_ms.min(SETTLE_MS) / SETTLE_MS;
            elapsed + correction.min(elapsed / SLEW).max(-elapsed / SLEW)
        };
        then.plus(step.max(oldest.since(then)).min(ahead).max(0))
    }

    fn view<'a>(
        &mut self,
        mut ring: Slices<'a>,
        mut view: Slices<'a>,
        curve: Curve,
        now_ms: u32,
    ) -> Option<View<'a>> {
        let time = |header: &Header| Time::from_ms(header.time_ms);
        let shelf = ring.shelf();
        let (oldest, newest) = (shelf.nearest(0, |_| true)?, shelf.newest_header()?);
        let now = self.advance(now_ms, time(&oldest.header), time(&newest));
        let then = self.shown.replace((now_ms, now)).map_or(now, |(_, then)| then);

        let reached = |slot: &Slot| time(&slot.header).since(now) < 0;
        let next = shelf.nearest(0, |slot| slot.header.number >= self.heading && !reached(slot));
        let newer = next.or_else(|| shelf.find(newest.number))?;
        let heading = newer.header.number;
        let older = shelf.nearest(heading, |slot| slot.header.number < heading).unwrap_or(newer);
        self.heading = heading;

        let count = &mut view.slots.first_mut()?.bodies;
        *count = if older.header.omitted.is_empty() && newer.header.omitted.is_empty() {
            let fraction = now.fraction(time(&older.header), time(&newer.header));
            fill(view.bodies, Blend::new(older, newer, fraction).with_curve(curve).bodies())
        } else {
            compose::follow(&shelf, heading, (then, now), view.bodies, *count as usize) as u32
        };
        let bodies = *count as usize;
        let events =
            compose::take_events(&mut ring, heading, &mut self.last_event, &mut view) as usize;

        let (ring, view) = (ring.into_shelf(), view.into_shelf());
        Some(View {
            time_ms: now.ms(),
            bodies: view.bodies.get(..bodies)?,
            particles: ring.find(heading)?.particles,
            events: view.events.get(..events)?,
            stalled: time(&newest).since(now) <= 0,
            newest: ring.find(newest.number)?,
        })
    }
}
