use bitfall::draw::Rgb;
use bitfall::*;
use bitfall_std::HeapStorage;
use bitfall_std::scene::{Options, Scene};
use bitfall_tests::shorthand::{s, v};

use super::{id, scripted, states};

fn load(name: &str) -> Scene {
    Scene::load(bitfall_tests::samples::folder("0.1").join("scenes").join(name)).unwrap()
}

fn opened(name: &str) -> HeapStorage {
    load(name).start(&Options::default()).unwrap().storage
}

#[test]
fn every_key_of_a_world_and_its_things_has_its_meaning() {
    let scene = load("things.toml");
    let mut start = scene.start(&Options::default()).unwrap();
    assert_eq!((start.rate_hz, start.ticks, start.seed), (30, 45, 7));
    let world = start.storage.world();
    assert_eq!((world.size(), world.edges()), ((96, 64), Edges::Open));
    let limits =
        Limits::new().with_particles(300).with_materials(3).with_emitters(4).with_events(8);
    assert_eq!(world.limits(), limits.with_bodies(5).with_sprite_bytes(40).with_segments(9));
    assert_eq!(world.forces(), states::forces());
    assert_eq!(world.materials().next(), Some(states::ember()));
    assert_eq!((world.emitter(0), world.emitter(1)), (Some(states::vent()), None));

    let tagged = |tag| world.particles().filter(|one| one.tag == tag).collect::<Vec<_>>();
    assert_eq!(tagged(1), [states::grain()]);
    let in_cloud = |one: &Particle| {
        (60..68).contains(&one.position.x.floor()) && (s(2.5)..=s(3.5)).contains(&one.velocity.x)
    };
    assert_eq!(tagged(2).into_iter().filter(in_cloud).count(), 12);
    assert_eq!(tagged(3).iter().map(|one| one.position).collect::<Vec<_>>(), [v(5, 5); 3]);

    let bodies: Vec<_> = world.bodies().collect();
    assert_eq!((bodies[0].1, bodies[1].1.shape), (states::crate_body(), Shape::Disc(s(3))));
    assert_eq!(world.sprite(bodies[2].0), Ok(Mask::new(3, 2, &states::ARROW)));
    let kinds = |encloses, one_way| {
        world.segments().filter(|one| (one.encloses, one.one_way) == (encloses, one_way)).count()
    };
    assert_eq!((kinds(true, false), kinds(false, true)), (3, 1), "a triangle and a platform");

    let style = scene.style();
    let colors = [0x010203, 0x040506, 0x070809].map(Rgb::from_hex);
    assert_eq!([style.background, style.terrain, style.rim], colors);
    assert_eq!((style.overlay, style.tags.len(), style.materials[0].is_some()), (true, 2, true));
}

#[test]
fn every_key_of_terrain_has_its_meaning() {
    assert_eq!(opened("ledge.toml").world().terrain().bytes()[12..], [0, 0, 0xff, 0xff]);
    let mut storage = opened("inverted.toml");
    let world = storage.world();
    assert_eq!(world.terrain().bytes()[10..], [0xff, 0xff, 0xcf, 0xf3, 0, 0]);
    let row = |(body, _)| world.sprite(body).unwrap().unwrap().bytes()[12];
    assert_eq!(world.bodies().map(row).collect::<Vec<_>>(), [0x30, 0, 0x30], "magenta is dark");

    let mut storage = opened("drawn.toml");
    let world = storage.world();
    assert_eq!((world.size(), world.segments().len()), ((32, 16), 3));
    assert!(world.is_solid(v(14, 14)) && !world.is_solid(v(2, 9)));
}

#[test]
fn every_action_gives_its_command_at_its_tick() {
    let found = scripted(&load("events.toml"));
    let (dust, first) = (MaterialId(0), id(0, 0));
    let sparks = Burst::new(v(80, 20)).with_sparks(7, s(2), dust).with_tag(3);
    let blast = Explosion::new(v(70, 56), s(4)).with_push(s(6), s(2));
    let expected = [
        Command::Spawn(Particle::new(v(4, 4), v(1, 0), dust).with_tag(1)),
        Command::Spray(Spray::new(v(0, 0), dust).with_size(v(8, 4)).with_spread(s(0.5)), 6),
        Command::Burst(sparks.with_push(s(9), s(1.5))),
        Command::Fill(Region::Rect { origin: v(0, 56), size: v(96, 8) }),
        Command::Carve(Region::Disc { center: v(10, 56), radius: s(3) }),
        Command::ClearParticles(Region::Rect { origin: v(0, 0), size: v(48, 16) }),
        Command::SetEmitter(0, Emitter::new(Spray::new(v(90, 4), dust), s(1))),
        Command::StopEmitter(0),
        Command::SetForce(0, Wind::new(v(0, 0), Share::from_f64(0.5)).into()),
        Command::Explode(blast.with_debris(Debris::new(dust, s(3)).with_tag(2))),
        Command::SpawnBody(Body::new(Shape::Disc(s(2)), v(50, 20), dust)),
        Command::Steer(first, v(1, 0)),
        Command::SetVelocity(first, v(0, 0.5)),
        Command::Impulse(first, v(-0.25, 0)),
        Command::Teleport(first, v(30, 30)),
        Command::Shatter(first, Debris::new(dust, s(0.5))),
        Command::DespawnBody(id(1, 0)),
        Command::AddSegment(Segment::new(v(0, 40), v(9, 41))),
        Command::ClearSegments,
    ];
    assert_eq!(found, (0..).zip(expected).collect::<Vec<_>>());
}
