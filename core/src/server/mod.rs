//! A world as frames: the server's side of a game, with a [`Connection`] for each client.
//!
//! A [`Session`] around a connection adds a queue of inputs, interest, shapes and prediction.
//!
//! The client needs [`Playback`](crate::playback::Playback), a [`TileMap`](crate::frame::TileMap)
//! and an [`Outbox`](crate::steer::Outbox), and no physics.
//!
//! ```
//! use bitfall::frame::{DEFAULT_BUDGET, StaticFrames, TileMap};
//! use bitfall::playback::Playback;
//! use bitfall::server::{Connection, terrain_bytes};
//! use bitfall::steer::Outbox;
//! use bitfall::*;
//!
//! const SETUP: Setup = Setup::new(64, 64, Limits::new().with_bodies(1)).with_terrain(Terrain::Blank);
//! let mut storage = <storage_for!(SETUP)>::new();
//! let mut world = World::create(&mut storage, &SETUP)?;
//! let steel = world.add_material(Material::new())?;
//! let ship = Body::new(Shape::Disc(Scalar::ONE), Vec2::from_int(8, 8), steel);
//!
//! // Both ends take the same storage: 9 frames, of 16 bodies and 1 exact motion.
//! type Frames = StaticFrames<9, 16, 0, 0, 1>;
//! let mut server = Connection::new(Frames::new(), [0; terrain_bytes(64, 64)]);
//! server.body = Some(world.spawn_body(ship)?);
//! let (mut client, mut outbox) = (Playback::new(Frames::new()), Outbox::new());
//! let mut terrain = TileMap::new(64, 64, [0; 512])?;
//!
//! world.fill(Region::Disc { center: Vec2::from_int(40, 40), radius: Scalar::from_int(9) })?;
//! let mut bytes = [0; DEFAULT_BUDGET];
//! let sent = server.send(&world, 0, &mut bytes)?;
//! terrain.apply(client.receive(&bytes[..sent.len], 0)?.tiles);
//! assert_eq!(terrain.bytes(), world.terrain().bytes());
//!
//! let steer = outbox.next(Vec2::from_int(1, 0), client.ack());
//! server.receive(&mut world, &steer.to_bytes())?;
//! assert_eq!(server.pending_tiles(), 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod capture;
mod cells;
mod events;
mod interest;
mod ledger;
pub(crate) mod own;
mod roster;
mod session;
mod tiles;

pub use cells::looks_bytes;
use events::EventQueue;
pub use interest::{Focus, Interest};
pub use roster::{Label, Roster, RosterSlot};
pub use session::{Session, session_bytes};
use tiles::{TILES_A_FRAME, TileState};
pub use tiles::{terrain_bytes, terrain_bytes_with_kinds};

use crate::client::frame::sender::Sequence;
use crate::client::frame::storage::fill;
use crate::client::frame::{
    self, Buffers, Encoder, Extra, Frame, FrameBody, FrameError, FrameEvent, FrameStorage, Header,
    Precision, Section, Sent, Tile,
};
use crate::client::steer::{self, Inbox, Steer};
use crate::world::memory::Access;
use crate::{BodyId, Command, Mask, Scalar, Vec2, World, WorldRef};

/// What goes into a connection's frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Settings {
    /// The most bytes in a frame. By default [`DEFAULT_BUDGET`](frame::DEFAULT_BUDGET).
    pub budget: usize,
    /// How finely frames are rounded.
    pub precision: Precision,
    /// Whether bodies carry their velocities, which Hermite curves need. By default they do not.
    pub velocities: bool,
    /// An event is repeated until it is acknowledged or this many ticks old. By default 60.
    pub event_ticks: u32,
    /// The client's [`frame::VERSION`]. By default 1, which clients of every release read.
    pub frame_version: u32,
}

impl Settings {
    builders! {
        with_budget(budget: usize);
        with_precision(precision: Precision);
        with_velocities(velocities: bool);
        with_event_ticks(event_ticks: u32);
        with_frame_version(frame_version: u32);
    }

    /// The defaults.
    pub const DEFAULT: Self = Self {
        budget: frame::DEFAULT_BUDGET,
        precision: Precision::DEFAULT,
        velocities: false,
        event_ticks: 60,
        frame_version: 1,
    };
}

impl Default for Settings {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// Tells one client of a world, and takes that client's steers.
///
/// Give it frame storage of the same size as the client's [`Playback`](crate::playback::Playback).
/// Frames then never hold more than the client has room for: with no room for particles, say, none
/// are sent. It also needs [`terrain_bytes`] of bytes, or none for a world with no terrain. With
/// [`terrain_bytes_with_kinds`] and a [`frame_version`](Settings::frame_version) from 2, it sends what a
/// [`KindMap`](frame::KindMap) needs. Any other client sees rock and sand as solid, and no water.
#[derive(Clone, Debug)]
pub struct Connection<S, T> {
    /// What goes into its frames.
    pub settings: Settings,
    /// The one body that the client steers. Its exact motion is sent if there is room for one.
    pub body: Option<BodyId>,
    frames: S,
    terrain: T,
    state: State,
}

/// What goes into a frame besides the world's own.
#[derive(Default)]
struct Additions<'a> {
    steer: u32,
    /// The middle and the reach of what the client sees.
    within: Option<(Vec2, Scalar)>,
    /// Whether it is one of many, which spares the work that only a swap of storage needs.
    shares_world: bool,
    extra: Extra<'a>,
}

/// All that a new connection starts afresh.
#[derive(Clone, Debug)]
struct State {
    encoder: Encoder,
    sequence: Sequence,
    inbox: Inbox,
    events: EventQueue,
    /// `None` until there is terrain to tell of.
    tiles: Option<TileState>,
}

impl State {
    const NEW: Self = Self {
        encoder: Encoder::new(),
        sequence: Sequence::NONE,
        inbox: Inbox::new(),
        events: EventQueue::NONE,
        tiles: None,
    };
}

impl<S: FrameStorage, T: AsMut<[u8]>> Connection<S, T> {
    /// A connection to a client that has no frames, no solid terrain and no body.
    pub const fn new(frames: S, terrain: T) -> Self {
        Self { settings: Settings::DEFAULT, body: None, frames, terrain, state: State::NEW }
    }

    builders! { with_settings(settings: Settings); }

    /// Says that the client holds this terrain now, as when it has loaded the level itself. Only
    /// what differs is then sent. Call it before the first frame.
    pub fn assume_terrain(&mut self, terrain: Mask<'_>) -> Result<(), FrameError> {
        self.start_terrain((terrain.width(), terrain.height()), terrain.bytes())
    }

    /// Writes the next frame to the start of `out`. `time_ms` is any steady clock, and may wrap.
    ///
    /// Fails if storage or budget is too small, or if the world's terrain has changed its size.
    pub fn send(
        &mut self,
        world: &World<'_, impl Access>,
        time_ms: u32,
        out: &mut [u8],
    ) -> Result<Sent, FrameError> {
        self.send_with(world, time_ms, out, |_, _| true)
    }

    /// As [`send`](Self::send). `edit` may change each body, to name it say, and returns whether
    /// the client is to see it. The ids that it leaves must ascend.
    pub fn send_with(
        &mut self,
        world: &World<'_, impl Access>,
        time_ms: u32,
        out: &mut [u8],
        mut edit: impl FnMut(BodyId, &mut FrameBody) -> bool,
    ) -> Result<Sent, FrameError> {
        let (world, velocities) = (&world.to_ref(), self.settings.velocities);
        let mut seen = world.bodies().filter_map(|(id, body)| {
            let mut body = capture::body(id, &body, velocities);
            edit(id, &mut body).then_some(body)
        });
        let (stage, _) = self.stage()?;
        let bodies = fill(stage, seen.by_ref()) as usize;
        Section::Bodies.check(bodies + seen.count(), stage.len())?;
        let steer = self.state.inbox.last().sequence;
        self.send_staged(world, time_ms, bodies, Additions { steer, ..Additions::default() }, out)
    }

    /// Room for the bodies of the next frame, and those of the baseline that it is likely to have.
    fn stage(&mut self) -> Result<(&mut [FrameBody], &[FrameBody]), FrameError> {
        let frames = self.frames.slices_mut();
        Section::Frames.check(2, frames.slots.len())?;
        let [_, own, history] = frames.split(0);
        let (history, number) = (history.into_ref(), self.state.sequence.acknowledged);
        let kept = history.index_of(number).filter(|&index| index != history.evictable(None));
        Ok((own.bodies, kept.and_then(|index| history.frame(index)).map_or(&[], |it| it.bodies)))
    }

    /// Sends the first `count` bodies of the [`stage`](Self::stage).
    fn send_staged(
        &mut self,
        world: &WorldRef<'_>,
        time_ms: u32,
        count: usize,
        Additions { steer, within, shares_world, extra }: Additions<'_>,
        out: &mut [u8],
    ) -> Result<Sent, FrameError> {
        match &self.state.tiles {
            Some(tiles) if tiles.size != world.size() => return Err(FrameError::TerrainSize),
            None if world.terrain() != Mask::EMPTY => self.start_terrain(world.size(), &[])?,
            _ => {}
        }
        let Self { settings, state, .. } = self;
        let Buffers { slots, bodies, particles, events: queue, exact } = self.frames.slices_mut();
        (state.encoder.budget, state.encoder.version) = (settings.budget, settings.frame_version);
        state.encoder.max_events = queue.len() / slots.len().max(1);
        // The first slot holds the frame that is being made.
        let [_, own, history] =
            Buffers { slots, bodies, particles, events: &mut [][..], exact }.split(0);

        let steered = self.body.and_then(|id| Some(capture::exact(id, world.body(id).ok()?)));
        let (first_event, events) = state.events.pending(queue, world.tick(), settings.event_ticks);
        let frame = Frame {
            header: Header {
                time_ms,
                tick: world.tick(),
                steer,
                first_event,
                precision: settings.precision,
                ..Header::default()
            },
            bodies: own.bodies.get(..count).unwrap_or_default(),
            particles: match within {
                Some(area) => capture::particles_within(world, area, own.particles),
                None => capture::particles(world, own.particles),
            },
            events,
            exact: if own.exact.is_empty() { &[] } else { steered.as_slice() },
        };

        let mut sync = state.tiles.as_mut().map(|tiles| tiles.open(self.terrain.as_mut()));
        let mut dirty = [Tile::default(); TILES_A_FRAME];
        let offered = sync.as_mut().map_or(0, |sync| {
            sync.observe(world, !shares_world, settings.frame_version > 1);
            // One frame in three is kept for the rest, so that a busy place starves no other.
            let near = within.map(|(center, _)| center).or(steered.map(|own| own.position));
            sync.take(near.filter(|_| state.sequence.last % 3 != 2), &mut dirty)
        });
        let first = |count| dirty.get(..count).unwrap_or_default();
        let rest = (first(offered), extra);
        let sent = state.sequence.send(&mut state.encoder, history, &frame, rest, out)?;
        state.events.mark_sent(events.len() - sent.left_out.events, sent.number);
        if let Some(sync) = &mut sync {
            sync.mark_sent(first(offered - sent.left_out.tiles), sent.number);
        }
        Ok(sent)
    }

    /// Takes a message from the client: notes what it acknowledges, and steers its
    /// [`body`](Self::body), if that is alive. After an error nothing has changed.
    pub fn receive(
        &mut self,
        world: &mut World<'_>,
        bytes: &[u8],
    ) -> Result<Steer, steer::SteerError> {
        let steer = self.accept(bytes)?;
        if let Some(id) = self.body {
            // A client whose body is gone may still watch.
            let _ = world.steer(id, steer.vector);
        }
        Ok(steer)
    }

    /// As [`receive`](Self::receive), but leaves the steer for you to apply: as a [`Command`] that
    /// you record, say.
    pub fn accept(&mut self, bytes: &[u8]) -> Result<Steer, steer::SteerError> {
        let steer = self.state.inbox.accept(bytes)?;
        self.acknowledge(steer.ack);
        Ok(steer)
    }

    /// Returns whether `number` is news.
    fn acknowledge(&mut self, number: u32) -> bool {
        let State { sequence, events, tiles, .. } = &mut self.state;
        let is_news = sequence.acknowledge(number);
        if is_news {
            events.acknowledge(self.frames.slices_mut().events, number);
            if let Some(tiles) = tiles {
                tiles.open(self.terrain.as_mut()).acknowledge(number);
            }
        }
        is_news
    }

    /// Queues an event for the client. The queue holds as many as all of the storage's frames.
    pub fn announce(&mut self, event: FrameEvent) -> Result<(), FrameError> {
        self.state.events.push(self.frames.slices_mut().events, event)
    }

    /// Announces the [`Sparks`](frame::Sparks) of a burst, an explosion or a shattering that is
    /// about to be applied to `world`, and does nothing for other commands. The count of an
    /// explosion's or a body's debris is an estimate.
    pub fn announce_command(
        &mut self,
        world: &World<'_, impl Access>,
        command: &Command,
    ) -> Result<(), FrameError> {
        capture::sparks(&world.to_ref(), command)
            .map_or(Ok(()), |sparks| self.announce(sparks.to_event(world.tick())))
    }

    /// How many tiles wait to be sent or acknowledged. At 0, the client has the terrain of the
    /// last frame sent.
    pub fn pending_tiles(&self) -> usize {
        self.state.tiles.as_ref().map_or(0, |tiles| tiles.dirty)
    }

    /// The newest frame that the client is known to have, or 0.
    pub const fn acknowledged(&self) -> u32 {
        self.state.sequence.acknowledged
    }

    /// Starts again as [`new`](Self::new) does, but keeps the settings.
    pub fn reset(&mut self) {
        (self.body, self.state) = (None, State::NEW);
    }

    fn start_terrain(&mut self, size: (u16, u16), held: &[u8]) -> Result<(), FrameError> {
        let bytes = self.terrain.as_mut();
        Section::Terrain.check(terrain_bytes(size.0, size.1), bytes.len())?;
        self.state.tiles = Some(TileState::new(size, held, bytes));
        Ok(())
    }
}
