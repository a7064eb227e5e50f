//! A server and a client, and the link between them.

use bitfall::frame::{self, FrameBody, FrameError, FrameParticle, KindMap, Tile, TileMap};
use bitfall::playback::{self, Playback, View};
use bitfall::server::{
    self, Connection, Focus, Interest, Roster, RosterSlot, session_bytes, terrain_bytes,
    terrain_bytes_with_kinds,
};
use bitfall::steer::{Outbox, STEER_MAX_BYTES};
use bitfall::{BodyId, Command, Vec2, World};
use bitfall_std::HeapFrames;
use bitfall_std::link::Link;

use super::{Plan, time_ms};
use crate::failure::{Failure, Result, check_memory};

/// Room for events in each frame.
const EVENTS: usize = 64;

/// What has crossed the link.
#[derive(Clone, Copy, Default)]
pub(super) struct Traffic {
    pub(super) frames: u64,
    pub(super) frames_lost: u64,
    pub(super) bytes_down: u64,
    pub(super) bytes_up: u64,
    /// Bursts that found the queue of events full.
    pub(super) bursts_dropped: u64,
    /// Pixels in which the client's terrain differs from the server's.
    pub(super) wrong_pixels: u64,
}

/// What the client has at one tick.
pub(super) struct Seen<'a> {
    pub(super) view: Option<View<'a>>,
    /// Those that arrived in this tick, each with the earliest time at which it can have changed.
    pub(super) tiles: Vec<(u32, Tile)>,
}

/// The client's copy.
enum Terrain {
    Plain(TileMap<Vec<u8>>),
    Kinds(KindMap<Vec<u8>>),
}

pub(super) struct Session {
    /// With no interest, only its connection is used.
    server: server::Session<HeapFrames, Vec<u8>>,
    roster: Roster<Vec<RosterSlot>>,
    client: Playback<HeapFrames>,
    terrain: Terrain,
    outbox: Outbox,
    down: Link<Vec<u8>>,
    up: Link<[u8; STEER_MAX_BYTES]>,
    buffer: Vec<u8>,
    send_every: u32,
    sends_bursts: bool,
    rate_hz: u16,
    traffic: Traffic,
}

impl Session {
    pub(super) fn new(world: &World<'_>, plan: &Plan, rate_hz: u16, seed: u64) -> Result<Self> {
        let (conditions, bodies) = (plan.conditions, world.limits().bodies as usize);
        // Enough frames for a round trip and for the longest delay, within about 256 MiB.
        let trip_ms = 2 * (u32::from(conditions.latency_ms) + u32::from(conditions.jitter_ms));
        let span_ms = u64::from(trip_ms.max(playback::Settings::DEFAULT.max_delay_ms));
        let wanted = (span_ms * u64::from(rate_hz)).div_ceil(1000 * u64::from(plan.send_every)) + 4;
        let slots = (wanted as usize).min((1 << 21) / (bodies + plan.particles + 1)).clamp(9, 256);
        let frames = || {
            HeapFrames::new(slots)
                .with_bodies(bodies)
                .with_particles(plan.particles)
                .with_events(EVENTS)
        };

        let mask = world.terrain();
        let (width, height) = (mask.width(), mask.height());
        let frame = bodies * size_of::<FrameBody>() + plan.particles * size_of::<FrameParticle>();
        let mirror =
            if world.has_kinds() { terrain_bytes_with_kinds } else { terrain_bytes }(width, height);
        let copy = mask.bytes().len() * if world.has_kinds() { 3 } else { 1 };
        let ends = 2 * slots * frame + mirror + copy;
        check_memory("the link, for `size`, limits.bodies and --particles", ends + (4 << 20))?;
        let mut server = Connection::new(frames(), vec![0; mirror]);
        let terrain = if world.has_kinds() {
            server.settings.frame_version = frame::VERSION;
            KindMap::new(width, height, vec![0; copy]).map(Terrain::Kinds)
        } else {
            TileMap::new(width, height, vec![0; copy]).map(Terrain::Plain)
        };
        server.settings.budget = plan.budget;
        server.settings.event_ticks = rate_hz.into();
        let room = usize::from(plan.view.is_some());
        let mut server =
            server::Session::new(server, vec![0; room * session_bytes(&world.limits())]);
        // Until its body is there, the client looks at the middle of the world.
        let middle = Vec2::from_int((world.size().0 / 2).into(), (world.size().1 / 2).into());
        server.interest = plan.view.map(|radius| Interest::new(Focus::Point(middle), radius));
        Ok(Self {
            server,
            roster: Roster::new(vec![RosterSlot::EMPTY; room * bodies]),
            client: Playback::new(frames()),
            terrain: terrain.map_err(Failure::input)?,
            outbox: Outbox::new(),
            down: Link::new(conditions, seed),
            up: Link::new(conditions, !seed),
            buffer: vec![0; plan.budget],
            send_every: plan.send_every.into(),
            sends_bursts: plan.particles == 0,
            rate_hz,
            traffic: Traffic::default(),
        })
    }

    pub(super) fn follow(&mut self, body: Option<BodyId>) {
        if let Some((interest, id)) = self.server.interest.as_mut().zip(body) {
            interest.focus = Focus::Body(id);
        }
    }

    /// Sees each command, as it is about to be applied.
    pub(super) fn announce(&mut self, world: &World<'_>, command: &Command) {
        if self.sends_bursts && self.server.connection.announce_command(world, command).is_err() {
            self.traffic.bursts_dropped += 1;
        }
    }

    /// All that both ends do in one tick. The client steers nothing, and only acknowledges.
    pub(super) fn exchange(&mut self, world: &World<'_>) -> Result<Seen<'_>> {
        let (tick, traffic) = (world.tick(), &mut self.traffic);
        let now_ms = time_ms(tick, self.rate_hz);
        let failed = |error| Failure::input(format!("at tick {tick}: {error}"));
        while let Some(bytes) = self.up.receive(now_ms) {
            self.server.accept(&bytes).map_err(Failure::input)?;
        }
        if tick.is_multiple_of(self.send_every) {
            let Self { server, roster, buffer, .. } = self;
            let sent = match server.interest {
                Some(_) => roster
                    .update(world)
                    .and_then(|()| server.send(world, roster, now_ms as u32, buffer)),
                None => server.connection.send(world, now_ms as u32, buffer),
            };
            let sent = sent.map_err(failed)?;
            let arrives = self.down.send(self.buffer[..sent.len].to_vec(), now_ms);
            traffic.frames += 1;
            traffic.frames_lost += u64::from(!arrives);
            traffic.bytes_down += sent.len as u64;
        }
        let (mut tiles, interval_ms) =
            (Vec::new(), time_ms(self.send_every, self.rate_hz) as u32 + 1);
        while let Some(bytes) = self.down.receive(now_ms) {
            match self.client.receive(&bytes, now_ms as u32) {
                Ok(frame) => {
                    let since_ms = frame.header.time_ms.wrapping_sub(interval_ms);
                    tiles.extend(frame.tiles.map(|tile| (since_ms, tile)));
                }
                Err(FrameError::MissingBaseline { .. }) => {}
                Err(error) => return Err(failed(error)),
            }
        }
        match (&mut self.terrain, tiles.iter().map(|&(_, tile)| tile)) {
            (Terrain::Plain(map), tiles) => map.apply(tiles),
            (Terrain::Kinds(map), tiles) => map.apply(tiles),
        };
        self.up.send(self.outbox.next(Vec2::ZERO, self.client.ack()).to_bytes(), now_ms);
        traffic.bytes_up += STEER_MAX_BYTES as u64;
        Ok(Seen { view: self.client.view(now_ms as u32), tiles })
    }

    pub(super) fn traffic(&self, world: &World<'_>) -> Traffic {
        let (kinds, server) = (world.kinds(), world.terrain());
        let wrong_pixels = match &self.terrain {
            Terrain::Plain(map) if map.bytes() == server.bytes() => 0,
            Terrain::Plain(map) => map
                .bytes()
                .iter()
                .zip(server.bytes())
                .map(|(a, b)| u64::from((a ^ b).count_ones()))
                .sum(),
            Terrain::Kinds(map) => {
                let in_row = |y| {
                    (0..server.width().into()).filter(|&x| map.at(x, y) != kinds.at(x, y)).count()
                };
                (0..server.height().into()).map(in_row).sum::<usize>() as u64
            }
        };
        Traffic { wrong_pixels, ..self.traffic }
    }
}
