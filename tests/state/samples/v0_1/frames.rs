use bitfall::frame::{DEFAULT_BUDGET, Exact, FrameBody, FrameEvent, Name};
use bitfall::frame::{Receiver, Sparks, TileMap};
use bitfall::server::{Connection, Settings, terrain_bytes};
use bitfall::steer::Steer;
use bitfall::*;
use bitfall_std::HeapFrames;
use bitfall_tests::shorthand::{run, s, v};

use super::{read, states};

fn room() -> HeapFrames {
    HeapFrames::new(4).with_bodies(40).with_particles(4).with_events(4).with_exact(1)
}

fn goal() -> FrameEvent {
    FrameEvent::new(0, v(3, 4), 6).with_data([1, 2, 3, 4, 5, 6, 7, 8])
}

fn crowd() -> Vec<FrameBody> {
    (0..40).map(|id| FrameBody::new(id, v(id * 5, 100 - id))).collect()
}

/// The whole frame and the delta of the samples, as today's server writes them.
fn serve(settings: Settings) -> [Vec<u8>; 2] {
    let mut storage = states::empty();
    let mut world = storage.world();
    let mut server = Connection::new(room(), vec![0; terrain_bytes(64, 48)]);
    server.settings = settings.with_velocities(true);
    let ember = world.add_material(states::ember()).unwrap();
    let rock = |x| Body::new(Shape::Disc(s(1)), v(x, 10), ember);
    let bodies = [states::crate_body().with_steer(Vec2::ZERO), rock(30), rock(40)];
    let ids = bodies.map(|body| world.spawn_body(body).unwrap());
    server.body = Some(ids[0]);
    world.spawn(states::grain()).unwrap();
    world.fill(Region::Rect { origin: v(8, 47), size: v(12, 1) }).unwrap();
    let burst = Burst::new(v(50, 20)).with_sparks(80, s(1.5), ember).with_tag(3);
    server.announce_command(&world, &Command::Burst(burst)).unwrap();
    server.announce(goal()).unwrap();
    let send = |server: &mut Connection<_, _>, world: &World<'_>, time_ms| {
        let mut bytes = [0; DEFAULT_BUDGET];
        let sent = server.send_with(world, time_ms, &mut bytes, |id, body| {
            body.name = Name::truncated(if id == ids[0] { "Zoë" } else { "" });
            true
        });
        bytes[..sent.unwrap().len].to_vec()
    };
    let whole = send(&mut server, &world, 1000);

    server.accept(&read("answer.steer")).unwrap();
    world.despawn_body(ids[2]).unwrap();
    world.carve(Region::Rect { origin: v(16, 47), size: v(2, 1) }).unwrap();
    run(&mut world, 6);
    [whole, send(&mut server, &world, 1100)]
}

#[test]
fn a_server_writes_the_bytes_of_0_1_unless_its_client_reads_more() {
    let old = ["whole.frame", "delta.frame"].map(read);
    assert_eq!(serve(Settings::DEFAULT), old);

    let new = serve(Settings::DEFAULT.with_frame_version(frame::VERSION));
    assert_eq!([new[0][0], new[1][0]], [0xb4, 0xb5]);
    let (mut then, mut now) = (Receiver::new(room()), Receiver::new(room()));
    for (old, new) in old.iter().zip(&new) {
        assert!(then.receive(old).unwrap().tiles.eq(now.receive(new).unwrap().tiles));
        assert_eq!(then.newest(), now.newest());
    }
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
