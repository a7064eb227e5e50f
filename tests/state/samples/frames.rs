use bitfall::frame::{Exact, FrameBody, FrameEvent, Name};
use bitfall::frame::{Receiver, Sparks, TileMap};
use bitfall::steer::Steer;
use bitfall::*;
use bitfall_std::HeapFrames;
use bitfall_tests::shorthand::{s, v};

use super::read;

fn room() -> HeapFrames {
    HeapFrames::new(4).with_bodies(40).with_particles(4).with_events(4).with_exact(1)
}

fn goal() -> FrameEvent {
    FrameEvent::new(0, v(3, 4), 6).with_data([1, 2, 3, 4, 5, 6, 7, 8])
}

fn crowd() -> Vec<FrameBody> {
    (0..40).map(|id| FrameBody::new(id, v(id * 5, 100 - id))).collect()
}

#[test]
fn a_whole_frame_and_a_delta_tell_of_bodies_terrain_and_events() {
    let (mut client, mut map) = (Receiver::new(room()), TileMap::new(64, 48, [0; 384]).unwrap());
    map.apply(client.receive(&read("whole.frame")).unwrap().tiles);
    let frame = client.newest().unwrap();
    assert_eq!((frame.header.number, frame.header.time_ms, frame.header.tick), (1, 1000, 0));
    let ship = FrameBody::new(0, v(20, 40)).with_velocity(Some(v(0.5, 0))).with_flags(9);
    let ship = ship.with_user([1, 2, 3, 0]).with_name(Name::truncated("Zoë"));
    let rock = |id, x| FrameBody::new(id, v(x, 10)).with_velocity(Some(Vec2::ZERO));
    assert_eq!(frame.bodies, [ship.with_angle(Angle::from_raw(1 << 14)), rock(1, 30), rock(2, 40)]);
    assert_eq!(frame.exact, [Exact::new(0, v(20, 40), v(0.5, 0))]);
    let [grain] = frame.particles else { panic!("{:?}", frame.particles) };
    assert_eq!((grain.position, grain.alpha, grain.tag), (v(10.5, 20.25), Share::ONE, 1));
    let sparks = Sparks::from_event(&frame.events[0]).unwrap();
    assert_eq!((sparks.center, sparks.count, sparks.speed, sparks.tag), (v(50, 20), 80, s(1.5), 3));
    assert_eq!(frame.events[1..], [goal()]);
    assert_eq!(map.bytes()[47 * 8..][..3], [0, 0xff, 0xf0]);

    let delta = read("delta.frame");
    assert!(Receiver::new(room()).receive(&delta).is_err(), "it needs its baseline");
    map.apply(client.receive(&delta).unwrap().tiles);
    let frame = client.newest().unwrap();
    assert_eq!((frame.header.time_ms, frame.header.tick, frame.header.steer), (1100, 6, 300));
    let mut moved = ship;
    moved.position = v(23, 40);
    assert_eq!(frame.bodies, [moved, rock(1, 30)], "one moved and turned, one still, one gone");
    assert_eq!((frame.events.len(), &map.bytes()[47 * 8..][..3]), (0, &[0, 0xff, 0x30][..]));
}

#[test]
fn a_frame_over_its_budget_says_which_bodies_it_left_out() {
    let mut client = Receiver::new(room());
    let omitted = client.receive(&read("partial.frame")).unwrap().header.omitted;
    let sent: Vec<_> = crowd().into_iter().filter(|body| !omitted.contains(body.id)).collect();
    assert!((1..40).contains(&sent.len()));
    assert_eq!(client.newest().unwrap().bodies, sent);
}

#[test]
fn a_steer_holds_its_numbers() {
    let steer = Steer::parse(&read("answer.steer")).unwrap();
    assert_eq!(
        (steer.sequence, steer.ack, steer.vector, steer.buttons),
        (300, 1, v(0.5, -0.25), 5)
    );
}
