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
mod playhead;
mod timing;

use crate::client::frame::storage::SlicesRef;
use crate::client::frame::{
    Arrival, Frame, FrameBody, FrameError, FrameEvent, FrameParticle, FrameStorage, Header,
    Received, Receiver, Section, Slices,
};
use crate::client::interpolate::Curve;
use crate::math::Share;
use playhead::Playhead;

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

/// A jitter buffer of frames, and a clock that plays them a little behind their arrival.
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
    playhead: Playhead,
}

impl<S: FrameStorage> Playback<S> {
    /// Playback over empty storage, with the default settings.
    pub const fn new(storage: S) -> Self {
        Self {
            settings: Settings::DEFAULT,
            receiver: Receiver::new(storage),
            playhead: Playhead::NEW,
        }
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
        let (mut ring, _) = open(self.receiver.storage.slices_mut())?;
        let before = ring.slices().newest_header();
        let received = ring.slices_mut().receive(bytes, self.receiver.max_tiles)?;
        self.playhead.note(
            &self.settings,
            ring,
            before,
            &received.header,
            received.arrival,
            now_ms,
        );
        Ok(received)
    }

    /// As [`receive`](Self::receive), for a frame that came in some other format. The caller
    /// numbers such frames.
    pub fn insert(&mut self, frame: &Frame<'_>, now_ms: u32) -> Result<Arrival, FrameError> {
        let (mut ring, _) = open(self.receiver.storage.slices_mut())?;
        let before = ring.slices().newest_header();
        let arrival = ring.slices_mut().insert(frame)?;
        self.playhead.note(&self.settings, ring, before, &frame.header, arrival, now_ms);
        Ok(arrival)
    }

    /// Advances to `now_ms` and gives what to draw, or `None` before the first frame.
    ///
    /// The view's time never runs backwards unless the sender's clock does.
    pub fn view(&mut self, now_ms: u32) -> Option<View<'_>> {
        let (ring, view) = open(self.receiver.storage.slices_mut()).ok()?;
        self.playhead.view::<false>(ring, view, self.settings.curve, now_ms, &mut None)
    }

    /// As [`view`](Self::view), for a caller that blends straight into arrays of its own. Each of the
    /// view's bodies is to be shown at the given share of the way from its namesake in the given
    /// list, if it has one there of the same generation and teleport mark.
    #[doc(hidden)]
    pub fn view_unblended(&mut self, now_ms: u32) -> Option<(View<'_>, &[FrameBody], Share)> {
        let ((ring, view), mut from) = (open(self.receiver.storage.slices_mut()).ok()?, None);
        let view = self.playhead.view::<true>(ring, view, Curve::Linear, now_ms, &mut from)?;
        let (older, fraction) = from.unwrap_or((&[], Share::ONE));
        Some((view, older, fraction))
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
        self.playhead.timing.delay_ms
    }

    /// The measured time between frames at the sender, or 0 before the second frame.
    pub const fn interval_ms(&self) -> u32 {
        self.playhead.timing.interval_ms
    }

    /// Forgets every frame and measurement, for a new connection.
    pub fn reset(&mut self) {
        self.receiver.reset();
        self.playhead = Playhead::NEW;
    }
}

/// The slots for frames, and the one for the view, whose header stays empty.
fn open(storage: Slices<'_>) -> Result<(Slices<'_>, Slices<'_>), FrameError> {
    Section::Frames.check(3, storage.slots.len())?;
    let [_, view, ring] = storage.split(0);
    Ok((ring, view))
}

impl SlicesRef<'_> {
    fn newest_header(&self) -> Option<Header> {
        Some(self.find(self.newest_number())?.header)
    }
}
