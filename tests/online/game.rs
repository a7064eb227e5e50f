//! A session and a client that predicts, with a link between them.

use bitfall::frame::{FrameError, Sent};
use bitfall::input::{Controls, INPUT_MAX_BYTES};
use bitfall::looks::Looks;
use bitfall::playback::Playback;
use bitfall::predict::{self, Predictor};
use bitfall::server::{Connection, Roster, RosterSlot, Session};
use bitfall::server::{looks_bytes, session_bytes, terrain_bytes_with_kinds};
use bitfall::{BodyId, Scalar, World};
use bitfall_std::link::{Conditions, Link};
use bitfall_std::{HeapFrames, HeapStorage};

pub(crate) const JUMP: u16 = 1;

/// What both ends do with an input.
fn rules(world: &mut World<'_>, body: BodyId, controls: Controls) {
    if world.steer(body, controls.vector).is_ok() && world.walker(body).is_ok() {
        if controls.pressed & JUMP != 0 {
            world.jump(body, Scalar::from_int(5)).unwrap();
        }
        if controls.released & JUMP != 0 {
            world.cut_jump(body).unwrap();
        }
    }
}

pub(crate) struct Game {
    pub(crate) there: HeapStorage,
    pub(crate) here: HeapStorage,
    pub(crate) roster: Roster<Vec<RosterSlot>>,
    pub(crate) session: Session<HeapFrames, Vec<u8>>,
    pub(crate) playback: Playback<HeapFrames>,
    pub(crate) looks: Looks<Vec<u8>>,
    pub(crate) predictor: Predictor,
    pub(crate) up: Link<Vec<u8>>,
    pub(crate) down: Link<Vec<u8>>,
    /// How fast the client's clock runs.
    pub(crate) drift: f64,
    pub(crate) now_ms: u64,
    pub(crate) sent: Vec<Sent>,
    /// What the server applied in each tick.
    pub(crate) applied: Vec<Controls>,
    pub(crate) received: u32,
}

impl Game {
    /// Both ends start from `level`, which has no bodies.
    pub(crate) fn new(level: HeapStorage, conditions: Conditions, seed: u64) -> Self {
        let mut there = level.clone();
        let (limits, (width, height)) = (there.world().limits(), there.world().size());
        let frames = || HeapFrames::new(16).with_bodies(limits.bodies as usize).with_particles(32);
        let connection =
            Connection::new(frames(), vec![0; terrain_bytes_with_kinds(width, height)]);
        Self {
            there,
            here: level,
            roster: Roster::new(vec![RosterSlot::EMPTY; limits.bodies as usize]),
            session: Session::new(connection, vec![0xaa; session_bytes(&limits)]),
            playback: Playback::new(frames()),
            looks: Looks::new(vec![0xaa; looks_bytes(&limits)]),
            predictor: Predictor::new(60),
            up: Link::new(conditions, seed),
            down: Link::new(conditions, !seed),
            drift: 1.0,
            now_ms: 0,
            sent: Vec::new(),
            applied: Vec::new(),
            received: 0,
        }
    }

    /// One tick of the server, with a frame in every third. `input` is given each sequence number.
    pub(crate) fn tick(&mut self, mut input: impl FnMut(u32) -> Controls) {
        let now_ms = self.applied.len() as u64 * 1000 / 60;
        let (mut world, own_ms) = (self.here.world(), (now_ms as f64 * self.drift) as u32);
        while let Some(bytes) = self.down.receive(now_ms) {
            let tiles = match self.playback.receive(&bytes, own_ms) {
                Err(FrameError::MissingBaseline { .. }) => continue,
                received => received.unwrap().tiles,
            };
            predict::apply_tiles(&mut world, tiles).unwrap();
            self.looks.receive(&bytes).unwrap();
            self.predictor.receive(&mut world, &bytes).unwrap();
            self.received += 1;
        }
        for _ in 0..self.predictor.due(own_ms) {
            let inputs = &mut self.predictor.inputs;
            inputs.push(input(inputs.newest() + 1));
            let message = inputs.message(self.playback.ack(), &mut [0; INPUT_MAX_BYTES]).to_vec();
            self.up.send(message, now_ms);
        }
        while let Some(turn) = self.predictor.next_turn(&world) {
            rules(&mut world, turn.body, turn.controls);
            world.step().unwrap();
        }

        let mut world = self.there.world();
        while let Some(bytes) = self.up.receive(now_ms) {
            self.session.accept(&bytes).unwrap();
        }
        let controls = self.session.inputs.take();
        self.session.connection.body.into_iter().for_each(|id| rules(&mut world, id, controls));
        world.step().unwrap();
        if self.applied.len().is_multiple_of(3) {
            let mut bytes = [0; 4096];
            self.roster.update(&world).unwrap();
            let sent = self.session.send(&world, &self.roster, now_ms as u32, &mut bytes).unwrap();
            assert!(sent.len <= self.session.connection.settings.budget);
            self.down.send(bytes[..sent.len].to_vec(), now_ms);
            self.sent.push(sent);
        }
        self.applied.push(controls);
        self.now_ms = now_ms;
    }

    pub(crate) fn idle(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.tick(|_| Controls::default()));
    }
}
