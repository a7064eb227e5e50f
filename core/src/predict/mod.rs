//! A client's own body, shown at once and put right by the frames of a
//! [`Session`](crate::server::Session).
//!
//! The client keeps a world with the server's size, forces, materials, polygons and segments, and
//! room for a body. The predictor puts the body in it. Both ends then run the same rules on the same inputs.
//!
//! ```
//! use bitfall::input::{Controls, INPUT_MAX_BYTES};
//! use bitfall::predict::Predictor;
//! use bitfall::{Vec2, World};
//!
//! fn picture(predictor: &mut Predictor, world: &mut World<'_>, now_ms: u32) -> Result<(), bitfall::Error> {
//!     for _ in 0..predictor.due(now_ms) {
//!         predictor.inputs.push(Controls::new(Vec2::from_int(1, 0)));
//!     }
//!     while let Some(turn) = predictor.next_turn(world) {
//!         world.steer(turn.body, turn.controls.vector)?; // as the server does
//!         world.step()?;
//!     }
//!     println!("draw at {:?}", predictor.position());
//!     Ok(())
//! }
//! ```

mod pace;
mod terrain;

use core::fmt;

use crate::client::frame::{FrameError, extension};
use crate::client::input::{Controls, InputLog};
use crate::client::interpolate;
use crate::server::own::Own;
use crate::world::memory::Access;
use crate::{BodyId, Error, Scalar, Share, Vec2, World};
use pace::Pace;
pub use terrain::apply_tiles;

/// One tick for the client's world to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Turn {
    /// The player's body in the client's world.
    pub body: BodyId,
    /// What to apply to it before the step.
    pub controls: Controls,
    /// Whether the input has been played before. If so, make no sound.
    pub replayed: bool,
}

/// Why a predictor refused a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PredictError {
    /// The frame is malformed.
    Frame(FrameError),
    /// The client's world cannot hold the body: it lacks room or a material, say.
    World(Error),
}

impl fmt::Display for PredictError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Frame(error) => error.fmt(f),
            Self::World(error) => write!(f, "the client's world cannot hold its body: {error}"),
        }
    }
}

impl core::error::Error for PredictError {}

/// Where the body is drawn.
#[derive(Clone, Copy, Debug)]
struct Track {
    /// Where the newest input left it, and its teleport mark then.
    position: Vec2,
    teleports: u8,
    /// What is left of the corrections.
    offset: Vec2,
    /// Where it was drawn a tick before.
    before: Vec2,
}

/// Plays a client's inputs at once, and again from each frame those that the server has not yet.
#[derive(Clone, Debug)]
pub struct Predictor {
    /// The player's inputs: push one for each tick, and send their message.
    pub inputs: InputLog,
    /// The share of a correction that is left after each tick. By default 7/8.
    pub ease: Share,
    /// A correction longer than this is made at once. By default 64 px.
    pub snap: Scalar,
    pace: Pace,
    /// The body's ids on the server and in the client's world.
    ids: Option<[BodyId; 2]>,
    track: Option<Track>,
    frame: u32,
    /// The last input that the world has played, and the last that it ever has.
    played: u32,
    reached: u32,
    /// How many of the next inputs that change nothing the server has played by guessing.
    guessed: u8,
    /// Whether the world has gone back to a frame, and not yet caught up.
    rewound: bool,
    corrections: u32,
    round_trip: u32,
}

impl Predictor {
    /// For a new connection to a server that steps `rate_hz` times a second.
    pub const fn new(rate_hz: u16) -> Self {
        Self {
            inputs: InputLog::new(),
            ease: Share::from_ratio(7, 8),
            snap: Scalar::from_int(64),
            pace: Pace::new(rate_hz),
            ids: None,
            track: None,
            frame: 0,
            played: 0,
            reached: 0,
            guessed: 0,
            rewound: false,
            corrections: 0,
            round_trip: 0,
        }
    }

    /// How many inputs to push by `now_ms`, which is any steady clock and may wrap. The pace is up
    /// to an eighth faster or slower than the rate, to keep two or three inputs spare at the server.
    pub fn due(&mut self, now_ms: u32) -> u32 {
        self.pace.due(now_ms)
    }

    /// Puts the body where a frame has it. Give it each frame that playback has taken; a late one is
    /// passed over. A malformed one changes nothing.
    pub fn receive(&mut self, world: &mut World<'_>, frame: &[u8]) -> Result<(), PredictError> {
        let (header, own) = extension::find(frame, extension::OWN).map_err(PredictError::Frame)?;
        let own = own.map(Own::read).transpose().map_err(PredictError::Frame)?;
        if header.number <= self.frame {
            return Ok(());
        }
        let (state, known) = (own.as_ref().and_then(|own| own.state.as_ref()), self.ids);
        let local = known.map(|[_, local]| local).filter(|&local| world.body(local).is_ok());
        self.ids = match state {
            Some(state) => Some([state.id, state.put(world, local).map_err(PredictError::World)?]),
            None => local.map_or(Ok(()), |id| world.despawn_body(id)).ok().and(None),
        };
        if self.server_body() != known.map(|[id, _]| id) {
            self.track = None;
        }
        world.memory.header.tick = header.tick;
        self.inputs.acknowledge(header.steer);
        if let Some(spare) = own.as_ref().and_then(|own| own.spare) {
            self.pace.report(spare, header.steer, self.inputs.newest());
        }
        (self.frame, self.played, self.rewound) = (header.number, self.inputs.settled(), true);
        self.round_trip = self.inputs.newest().saturating_sub(self.played);
        self.guessed = own.map_or(0, |own| own.guessed);
        Ok(())
    }

    /// The next tick to play: apply its controls as the server does, and step. Call it until there is
    /// none, after frames or inputs have come.
    pub fn next_turn(&mut self, world: &World<'_, impl Access>) -> Option<Turn> {
        let found = self.body().and_then(|id| Some((id, world.body(id).ok()?)));
        let Some((id, body)) = found else {
            (self.played, self.reached, self.track) =
                (self.inputs.newest(), self.inputs.newest(), None);
            return None;
        };
        self.played = self.played.max(self.inputs.settled());
        loop {
            self.observe(body.position, body.teleports);
            if self.played >= self.inputs.newest() {
                return None;
            }
            let (before, controls) =
                (self.inputs.get(self.played), self.inputs.get(self.played + 1));
            self.played += 1;
            if self.guessed == 0 || !controls.repeats(&before) {
                return Some(Turn { body: id, controls, replayed: self.played <= self.reached });
            }
            self.guessed -= 1;
        }
    }

    /// Notes where the inputs that have been played leave the body.
    fn observe(&mut self, position: Vec2, teleports: u8) {
        if self.played < self.reached {
            return;
        }
        let fresh = Track { position, teleports, offset: Vec2::ZERO, before: position };
        let mut track = self.track.filter(|it| it.teleports == teleports).unwrap_or(fresh);
        if core::mem::take(&mut self.rewound) {
            self.corrections = self.corrections.saturating_add((track.position != position).into());
            track.offset += track.position - position;
        } else if self.played > self.reached {
            track.before = track.position + track.offset;
            let eased = |part: Scalar| Scalar::from_raw(self.ease.of_trunc(part.raw()));
            track.offset = Vec2::new(eased(track.offset.x), eased(track.offset.y));
        }
        let snaps = track.offset.max_abs() > self.snap;
        self.track = Some(if snaps { fresh } else { Track { position, ..track } });
        self.reached = self.played;
    }

    /// Where to draw the body: between its last two ticks, with what is left of any correction.
    pub fn position(&self) -> Option<Vec2> {
        let track = self.track?;
        Some(interpolate::linear(track.before, track.position + track.offset, self.pace.fraction()))
    }

    /// The body in the client's world.
    pub fn body(&self) -> Option<BodyId> {
        self.ids.map(|[_, local]| local)
    }

    /// The same body in the server's world, and so in frames.
    pub fn server_body(&self) -> Option<BodyId> {
        self.ids.map(|[id, _]| id)
    }

    /// The ticks from an input to the frame that shows it, as of the newest frame: the link's round trip,
    /// and the input's wait at the server. The body is drawn so far ahead of that frame.
    pub const fn round_trip(&self) -> u32 {
        self.round_trip
    }

    /// How often a frame has moved the prediction, by however little.
    pub const fn corrections(&self) -> u32 {
        self.corrections
    }
}
