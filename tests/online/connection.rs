//! Bodies, particles and steers between a world and a client.

use bitfall::frame::{FrameError, Name, Section, StaticFrames};
use bitfall::playback::Playback;
use bitfall::server::{Connection, terrain_bytes};
use bitfall::steer::{self, Outbox};
use bitfall::{MaterialId, Particle, Random, Vec2};
use bitfall_std::link::{Conditions, Link};
use bitfall_tests::shorthand::v;

use crate::session::{LOSSY, Session, blank, frames};
use crate::terrain::scribble;

#[test]
fn a_steer_moves_the_clients_body_and_no_other() {
    let mut session = Session::new(blank(2000, 64), LOSSY, 1);
    let (other, own) = (session.spawn(v(10, 10)), session.spawn(v(10, 40)));
    (session.server.body, session.steer) = (Some(own), v(5, 0));
    session.run(60);
    let mut world = session.storage.world();
    assert_eq!(world.body(own).unwrap().steer, v(1, 0));
    assert!(world.body(own).unwrap().position.x.floor() > 100);

    // Nor does it move the next body to have that index.
    world.despawn_body(own).unwrap();
    let heir = session.spawn(v(10, 40));
    let acknowledged = session.server.acknowledged();
    session.run(60);
    let world = session.storage.world();
    assert_eq!(heir.index, own.index);
    assert_eq!([other, heir].map(|id| world.body(id).unwrap().position), [v(10, 10), v(10, 40)]);
    assert!(session.server.acknowledged() > acknowledged);
    assert_eq!(session.client.receiver().newest().unwrap().exact, []);
}

#[test]
fn a_frame_tells_of_the_world() {
    let mut session = Session::new(blank(64, 64), Conditions::CLEAN, 0);
    let id = session.spawn(v(10, 10));
    (session.server.body, session.server.settings.velocities) = (Some(id), true);
    let mut world = session.storage.world();
    let body = world.body(id).unwrap().with_flags(3).with_user(*b"tank").with_velocity(v(0.5, 0));
    world.set_body(id, body).unwrap();
    world.teleport(id, v(20.001, 30)).unwrap();
    for x in 0..48 {
        world.spawn(Particle::new(v(x, 1), Vec2::ZERO, MaterialId::default())).unwrap();
    }
    session.run(7);
    let frame = session.client.receiver().newest().unwrap();
    let ([body], [exact]) = (frame.bodies, frame.exact) else { panic!("{frame:?}") };
    assert_eq!((frame.header.tick, frame.header.time_ms, frame.header.steer), (6, 100, 6));
    assert_eq!((body.position, body.velocity), (v(23, 30), Some(v(0.5, 0))));
    assert_eq!((body.flags, &body.user, body.teleports), (3, b"tank", 1));
    assert_eq!((exact.position, exact.velocity), (v(23.001, 30), v(0.5, 0)));
    let sample = frame.particles.iter().map(|particle| particle.position.x.floor());
    assert!(sample.eq((0..48).step_by(3)));
    assert_eq!(session.sent[1].baseline, Some(1));
}

#[test]
fn bodies_can_be_named_and_hidden_and_too_many_are_an_error() {
    let mut session = Session::new(blank(200, 64), Conditions::CLEAN, 0);
    (1..=10).for_each(|place| _ = session.spawn(v(10 * place, 10)));
    let (world, bytes) = (session.storage.world(), &mut [0; 1200]);
    let crowded = FrameError::StorageTooSmall { section: Section::Bodies, needed: 10, room: 8 };
    assert_eq!(session.server.send(&world, 0, bytes), Err(crowded));
    let sent = session.server.send_with(&world, 0, bytes, |id, body| {
        body.name = Name::truncated("Zoë");
        id.index == 9
    });
    session.client.receive(&bytes[..sent.unwrap().len], 0).unwrap();
    let [body] = session.client.receiver().newest().unwrap().bodies else { panic!() };
    assert_eq!((body.id, body.name.as_str()), (9, "Zoë"));
}

#[test]
fn bad_steers_and_failed_sends_lose_nothing() {
    let mut storage = blank(64, 64);
    let (mut world, bytes) = (storage.world(), &mut [0; 1200]);
    scribble(&mut world, &mut Random::new(1), 5);
    let mut server = Connection::new(frames(), vec![0; terrain_bytes(64, 64)]);
    assert!(matches!(server.send(&world, 0, &mut bytes[..9]), Err(FrameError::Budget { .. })));
    let pending = server.pending_tiles();
    assert_eq!(server.send(&world, 0, bytes).unwrap().number, 1);

    let mut outbox = Outbox::new();
    let [early, unsent, right] = [1, 2, 1].map(|ack| outbox.next(Vec2::ZERO, ack).to_bytes());
    assert_eq!(server.receive(&mut world, &early[..9]), Err(steer::SteerError::Truncated));
    server.receive(&mut world, &unsent).unwrap();
    assert!(matches!(server.receive(&mut world, &early), Err(steer::SteerError::Stale { .. })));
    assert!(pending > 0 && server.pending_tiles() == pending);
    server.receive(&mut world, &right).unwrap();
    assert_eq!(server.pending_tiles(), 0);
}

#[test]
fn serving_takes_no_heap() {
    let mut storage = blank(64, 64);
    let (mut world, bytes) = (storage.world(), &mut [0; 1200]);
    let counted = allocation_counter::measure(|| {
        let mut server = Connection::new(StaticFrames::<3, 1>::new(), [0; terrain_bytes(64, 64)]);
        scribble(&mut world, &mut Random::new(1), 5);
        let len = server.send(&world, 0, bytes).unwrap().len;
        let mut client = Playback::new(StaticFrames::<3, 1>::new());
        assert!(client.receive(&bytes[..len], 0).unwrap().tiles.len() > 0);
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn the_simulated_link_loses_delays_and_reorders_as_set() {
    let mut link = Link::new(LOSSY, 1);
    let mut arrivals = Vec::new();
    for now in 0..20_200 {
        if now < 20_000 {
            link.send(now, now);
        }
        arrivals.extend(std::iter::from_fn(|| link.receive(now)).map(|sent| (sent, now - sent)));
    }
    let transits = || arrivals.iter().map(|arrival| arrival.1);
    assert!(arrivals.len().abs_diff(18_000) < 150);
    assert_eq!((transits().min(), transits().max()), (Some(40), Some(120)));
    assert!((transits().sum::<u64>() as f64 / arrivals.len() as f64 - 80.0).abs() < 0.6);
    assert!(!arrivals.is_sorted_by_key(|arrival| arrival.0));
}
