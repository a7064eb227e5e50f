//! A client that predicts its own body: `cargo run --example predict`.
//!
//! It keeps a world of its own with that body alone. Each new frame gives the body's exact motion
//! and the last steer that the server applied. The client starts from there, and applies its later
//! steers again, one a tick.

use std::collections::VecDeque;
use std::error::Error;

use bitfall::frame::{DEFAULT_BUDGET, Frame, StaticFrames};
use bitfall::playback::Playback;
use bitfall::server::Connection;
use bitfall::steer::{Outbox, Steer};
use bitfall::{
    Air, Angle, Body, BodyId, Limits, Material, Scalar, Setup, Shape, Share, StaticStorage, Vec2,
    World,
};
use bitfall_std::link::{Conditions, Link};

type Room = StaticStorage<0, 0, 1>;
/// 9 frames, each with room for a body and for its exact motion.
type Frames = StaticFrames<9, 1, 0, 0, 1>;

/// The level, which both ends know.
fn level(storage: &mut Room) -> Result<(World<'_>, BodyId), bitfall::Error> {
    let mut world = World::create(storage, &Setup::new(320, 200, Limits::new().with_bodies(1)))?;
    world.add_force(Air::DEFAULT)?;
    let hull = world.add_material(Material::new())?;
    let shape = Shape::Disc(Scalar::from_int(4));
    let ship = world.spawn_body(Body::new(shape, Vec2::from_int(160, 100), hull))?;
    Ok((world, ship))
}

struct Predictor<'a> {
    world: World<'a>,
    ship: BodyId,
    /// The steers that no frame has allowed for yet.
    pending: VecDeque<Steer>,
}

impl Predictor<'_> {
    /// Moves the ship at once, and returns where to draw it.
    fn steer(&mut self, steer: Steer) -> Result<Vec2, bitfall::Error> {
        self.pending.push_back(steer);
        self.world.steer(self.ship, steer.vector)?;
        self.world.step()?;
        Ok(self.world.body(self.ship)?.position)
    }

    /// Starts again from what the server says.
    fn reconcile(&mut self, frame: &Frame<'_>) -> Result<(), bitfall::Error> {
        let Some(exact) = frame.exact.first() else { return Ok(()) };
        self.world.teleport(self.ship, exact.position)?;
        self.world.set_velocity(self.ship, exact.velocity)?;
        let steers = std::mem::take(&mut self.pending).into_iter();
        let mut later = steers.filter(|steer| steer.sequence > frame.header.steer);
        later.try_for_each(|steer| self.steer(steer).map(drop))
    }
}

/// How far, on average, the predicted ship and the delayed one are drawn from where the steer of
/// that moment takes it on the server.
fn play(conditions: Conditions) -> Result<[f64; 2], Box<dyn Error>> {
    let (mut there, mut here) = (Room::new(), Room::new());
    let (mut world, ship) = level(&mut there)?;
    let mut server = Connection::new(Frames::new(), []);
    server.body = Some(ship);

    let (own_world, own_ship) = level(&mut here)?;
    let mut predictor = Predictor { world: own_world, ship: own_ship, pending: VecDeque::new() };
    let (mut playback, mut outbox) = (Playback::new(Frames::new()), Outbox::new());
    let (mut down, mut up) = (Link::<Vec<u8>>::new(conditions, 1), Link::new(conditions, 2));
    let (mut drawn, mut misses) = (Vec::new(), Vec::new());

    for tick in 0..1200u32 {
        let now_ms = u64::from(tick) * 1000 / 60;

        // The client.
        let newest = playback.ack();
        while let Some(bytes) = down.receive(now_ms) {
            // A frame that is refused changes nothing.
            let _ = playback.receive(&bytes, now_ms as u32);
        }
        if let Some(frame) =
            playback.receiver().newest().filter(|frame| frame.header.number > newest)
        {
            predictor.reconcile(&frame)?;
        }
        let stick = Vec2::from_angle(Angle::from_degrees(tick as i32 / 30 * 110), Scalar::ONE);
        let steer = outbox.next(stick, playback.ack());
        up.send(steer.to_bytes(), now_ms);
        let predicted = predictor.steer(steer)?;
        let delayed =
            playback.view(now_ms as u32).map_or(predicted, |view| view.bodies[0].position);
        drawn.push([predicted, delayed]);

        // The server. It sends after the step, so that a frame shows what its last steer did.
        let mut applied = None;
        while let Some(bytes) = up.receive(now_ms) {
            applied = server.receive(&mut world, &bytes).ok().or(applied);
        }
        world.step()?;
        if tick % 6 == 0 {
            let mut bytes = [0; DEFAULT_BUDGET];
            let sent = server.send(&world, now_ms as u32, &mut bytes)?;
            down.send(bytes[..sent.len].to_vec(), now_ms);
        }
        if let Some(steer) = applied {
            let truth = world.body(ship)?.position;
            misses
                .push(drawn[steer.sequence as usize - 1].map(|at| (at - truth).length().to_f64()));
        }
    }
    Ok([0, 1].map(|kind| misses.iter().map(|miss| miss[kind]).sum::<f64>() / misses.len() as f64))
}

const STEADY: Conditions = Conditions::CLEAN.with_latency(100, 0);
const ROUGH: Conditions =
    Conditions::CLEAN.with_latency(80, 40).with_loss(Share::from_ratio(1, 10));

fn main() -> Result<(), Box<dyn Error>> {
    for (name, conditions) in [("100 ms", STEADY), ("80 ± 40 ms, 10% loss", ROUGH)] {
        let [predicted, delayed] = play(conditions)?;
        println!("{name}: off by {predicted:.2} px with prediction, {delayed:.2} px without");
    }
    Ok(())
}

#[test]
fn prediction_is_exact_on_a_steady_link_and_close_on_a_rough_one() {
    assert_eq!(play(STEADY).unwrap()[0], 0.0);
    let [predicted, delayed] = play(ROUGH).unwrap();
    assert!(predicted * 8.0 < delayed, "{predicted} against {delayed}");
}
