//! A server and one client, joined by a simulated link.

use bitfall::frame::{FrameError, FrameEvent, Sent, TileMap};
use bitfall::playback::Playback;
use bitfall::server::{Connection, terrain_bytes};
use bitfall::steer::Outbox;
use bitfall::{
    Body, BodyId, Limits, Mask, Material, MaterialId, Setup, Shape, Share, Terrain, Vec2,
};
use bitfall_std::link::{Conditions, Link};
use bitfall_std::{HeapFrames, HeapStorage};
use bitfall_tests::shorthand::s;

pub(crate) const LOSSY: Conditions =
    Conditions::CLEAN.with_loss(Share::from_ratio(1, 10)).with_latency(80, 40);
/// Frames overtake each other often.
pub(crate) const WRETCHED: Conditions =
    Conditions::CLEAN.with_loss(Share::from_ratio(3, 10)).with_latency(200, 200);
pub(crate) const DEAD: Conditions = Conditions::CLEAN.with_loss(Share::ONE);

/// 9 frames of 8 bodies, 16 particles, 8 events and 1 exact motion.
pub(crate) fn frames() -> HeapFrames {
    HeapFrames::new(9).with_bodies(8).with_particles(16).with_events(8).with_exact(1)
}

/// A world with blank terrain, one material and no forces.
pub(crate) fn blank(width: u16, height: u16) -> HeapStorage {
    let setup = Setup::new(width, height, Limits::new().with_particles(100).with_bodies(16));
    let mut storage = HeapStorage::new(&setup.with_terrain(Terrain::Blank)).unwrap();
    storage.world().add_material(Material::new()).unwrap();
    storage
}

pub(crate) struct Session {
    pub(crate) storage: HeapStorage,
    pub(crate) server: Connection<HeapFrames, Vec<u8>>,
    pub(crate) client: Playback<HeapFrames>,
    pub(crate) terrain: TileMap<Vec<u8>>,
    pub(crate) steer: Vec2,
    /// In ticks.
    pub(crate) steer_every: u64,
    /// Each frame that the server sent, and each event that the client's view handed out.
    pub(crate) sent: Vec<Sent>,
    pub(crate) events: Vec<FrameEvent>,
    pub(crate) tiles_received: usize,
    outbox: Outbox,
    down: Link<Vec<u8>>,
    up: Link<[u8; 16]>,
    ticks: u64,
}

impl Session {
    pub(crate) fn new(mut storage: HeapStorage, conditions: Conditions, seed: u64) -> Self {
        let (width, height) = storage.world().size();
        Self {
            storage,
            server: Connection::new(frames(), vec![0; terrain_bytes(width, height)]),
            client: Playback::new(frames()),
            terrain: TileMap::new(width, height, vec![0; Mask::byte_len(width, height)]).unwrap(),
            steer: Vec2::ZERO,
            steer_every: 1,
            sent: Vec::new(),
            events: Vec::new(),
            tiles_received: 0,
            outbox: Outbox::new(),
            down: Link::new(conditions, seed),
            up: Link::new(conditions, !seed),
            ticks: 0,
        }
    }

    pub(crate) fn set(&mut self, down: Conditions, up: Conditions) {
        (self.down.conditions, self.up.conditions) = (down, up);
    }

    pub(crate) fn spawn(&mut self, position: Vec2) -> BodyId {
        let body = Body::new(Shape::Disc(s(2)), position, MaterialId::default());
        self.storage.world().spawn_body(body).unwrap()
    }

    /// Ticks at 60 Hz, with a frame in every sixth.
    pub(crate) fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            let (now, mut world) = (self.ticks * 1000 / 60, self.storage.world());
            while let Some(bytes) = self.up.receive(now) {
                let _stale = self.server.receive(&mut world, &bytes);
            }
            if self.ticks.is_multiple_of(6) {
                let mut bytes = [0; 2000];
                let sent = self.server.send(&world, now as u32, &mut bytes).unwrap();
                assert!(sent.len <= self.server.settings.budget);
                self.down.send(bytes[..sent.len].to_vec(), now);
                self.sent.push(sent);
            }
            while let Some(bytes) = self.down.receive(now) {
                match self.client.receive(&bytes, now as u32) {
                    Ok(received) => self.tiles_received += self.terrain.apply(received.tiles),
                    Err(error) => {
                        assert!(matches!(error, FrameError::MissingBaseline { .. }), "{error}")
                    }
                }
            }
            self.events.extend(self.client.view(now as u32).iter().flat_map(|view| view.events));
            if self.ticks.is_multiple_of(self.steer_every) {
                self.up.send(self.outbox.next(self.steer, self.client.ack()).to_bytes(), now);
            }
            world.step().unwrap();
            self.ticks += 1;
        }
    }

    pub(crate) fn agrees(&mut self) -> bool {
        self.terrain.bytes() == self.storage.world().terrain().bytes()
    }

    /// Runs until the server has nothing left to send, by when the terrains must be the same.
    #[track_caller]
    pub(crate) fn settle(&mut self, most_seconds: u32) {
        for _ in 0..most_seconds * 10 {
            self.run(6);
            if self.server.pending_tiles() == 0 {
                return assert!(self.agrees(), "nothing is pending, but the terrains differ");
            }
        }
        panic!("{} tiles are still pending", self.server.pending_tiles());
    }
}
