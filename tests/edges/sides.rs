//! Sides that are walls, open or free, each for itself.

use bitfall::{
    Cause, CodePath, Error, Event, FREE_REACH, Region, Segment, Spray, StaticStorage, Store, draw,
};
use bitfall_std::scene::{Options, Scene};
use bitfall_tests::script::saved;

use super::*;

#[test]
fn each_side_does_what_it_is_told_to_a_particle_and_a_body() {
    for (side, way) in [[-1.0, 0.0], [1.0, 0.0], [0.0, -1.0], [0.0, 1.0]].into_iter().enumerate() {
        for (edge, others) in [
            (Edge::Wall, Edge::Open),
            (Edge::Open, Edge::Wall),
            (Edge::Free, Edge::Wall),
            (Edge::Free, Edge::Open),
        ] {
            let [left, right, top, bottom] =
                std::array::from_fn(|at| if at == side { edge } else { others });
            let mut storage =
                arena(40, 40, Edges::new(left, right, top, bottom), surface(1.0, 0.0));
            let (world, velocity) = (&mut storage.world(), way.map(|part| 2.0 * part));
            let body =
                Body::new(SHAPES[1], v(20, 20), STUFF).with_velocity(v(velocity[0], velocity[1]));
            world.spawn_body(body.with_hits_particles(false)).unwrap();
            world.spawn(Particle::new(v(20, 20), body.velocity, STUFF)).unwrap();
            run(world, 15);
            let places = world
                .bodies()
                .map(|it| it.1.position)
                .chain(world.particles().map(|it| it.position));
            let gone: Vec<_> =
                places.map(|it| (it - v(20, 20)).dot(v(way[0], way[1])).to_f64().round()).collect();
            let wanted: &[f64] = match edge {
                Edge::Wall => &[4.0, 10.0],
                Edge::Open => &[],
                _ => &[30.0, 30.0],
            };
            assert_eq!(gone, wanted, "side {side}: {edge:?}");
        }
    }
}

#[test]
fn what_leaves_by_a_free_side_moves_as_in_a_taller_world() {
    for seed in 0..6 {
        let edges = [Edges::new(Edge::Wall, Edge::Wall, Edge::Free, Edge::Wall), Edges::Wall];
        let mut worlds = [0, 1].map(|at| {
            let (random, above) = (&mut Random::new(seed), 4000.0 * at as f64);
            let mut storage = arena(80, 60 + above as u16, edges[at], surface(0.8, 0.05));
            let world = &mut storage.world();
            world.add_force(FREE_FALL).unwrap();
            world.fill(Region::Disc { center: v(40, above + 9.0), radius: s(8) }).unwrap();
            if seed % 2 == 0 {
                world.add_segment(Segment::new(v(5, above - 30.0), v(30, above - 20.0))).unwrap();
                for (index, shape) in SHAPES.into_iter().enumerate() {
                    add(
                        world,
                        shape,
                        [10.0 + 30.0 * index as f64, above + 40.0],
                        [between(random, -3.0, 3.0), -12.0],
                    );
                }
            }
            let spray =
                Spray::new(v(0, above + 50.0), STUFF).with_size(v(80, 9)).with_velocity(v(0, -9));
            world.spray(spray.with_spread(s(6)), 200).unwrap();
            storage
        });
        let ([free, tall], mut highest) = (&mut worlds.each_mut().map(HeapStorage::world), 0.0);
        for tick in 0..200 {
            free.step().unwrap();
            tall.step_with(&[], &mut CodePath::Scalar).unwrap();
            let places = |world: &World<'_>, above: i32| {
                let all = world
                    .particles()
                    .map(|it| it.position)
                    .chain(world.bodies().map(|it| it.1.position));
                all.map(|it| it - v(0, above)).collect::<Vec<_>>()
            };
            let (one, other) = (places(free, 0), places(tall, 4000));
            let differs = one.iter().zip(&other).enumerate().find(|(_, (one, other))| one != other);
            assert_eq!((differs, one.len()), (None, other.len()), "seed {seed}, tick {tick}");
            highest =
                places(free, 0).iter().fold(highest, |it: f64, place| it.min(place.y.to_f64()));
            let seen = |(dot, particle): (draw::Dot, Particle)| {
                dot.y < 60 && (dot.brightness > 0) == (particle.position.y >= s(0))
            };
            assert!(draw::particles(free).zip(free.particles()).all(seen));
            if tick % 20 == 0 {
                free.restore(&saved(free)).unwrap();
            }
        }
        assert!(highest < -300.0, "{highest}");
    }
}

#[test]
fn what_goes_too_far_beyond_a_free_side_is_removed_with_an_event() {
    let mut storage = arena(40, 40, Edges::all(Edge::Free), Material::new());
    let world = &mut storage.world();
    let id = add(world, SHAPES[0], [-100.0, 20.0], [-256.0, 0.0]);
    world.spawn(Particle::new(v(20, 20), v(0, 256), STUFF)).unwrap();
    run(world, FREE_REACH as u32 / 256);
    assert_eq!(world.events(), [Event::Left(id)]);
    run(world, 1);
    assert!(matches!(world.events(), [Event::Death(death)] if death.cause == Cause::Left));
    assert_eq!(
        world.spawn_body(Body::new(SHAPES[0], v(-5000, 0), STUFF)),
        Err(Error::OutsideWorld)
    );
}

#[test]
fn a_scene_gives_one_word_or_one_for_each_side() {
    let edges = |text: &str| {
        let scene =
            Scene::parse(&format!("size = [9, 9]\nedges = {text}")).map_err(|it| it.to_string())?;
        Ok::<_, String>(scene.start(&Options::default()).unwrap().storage.world().edges())
    };
    assert_eq!(edges(r#""wrap""#), Ok(Edges::all(Edge::Wrap)));
    assert_eq!(edges("{}"), Ok(Edges::Wall));
    let pipe = Edges::new(Edge::Wrap, Edge::Wrap, Edge::Free, Edge::Wall);
    assert_eq!(edges(r#"{ left = "wrap", right = "wrap", top = "free" }"#), Ok(pipe));
    for (text, cause) in [
        (r#"{ bottom = "wrap" }"#, "edges.bottom: wraps alone; the opposite side, `top`"),
        (r#"{ left = "warp" }"#, "edges.left: `warp` is unknown"),
        (r#"{ up = "free" }"#, "edges.up"),
    ] {
        assert!(edges(text).unwrap_err().contains(cause), "{:?}", edges(text));
    }
}

#[test]
fn a_side_that_wraps_alone_and_storage_without_room_are_refused() {
    let setup = Setup::new(9, 9, Limits::new());
    let lone = setup.with_edges(Edges::new(Edge::Wrap, Edge::Open, Edge::Wall, Edge::Wall));
    assert_eq!(HeapStorage::new(&lone).unwrap_err(), Error::LoneWrap);
    let refusal =
        World::create(&mut StaticStorage::<0>::new(), &setup.with_edges(Edges::all(Edge::Wrap)))
            .unwrap_err();
    assert_eq!(refusal, Error::StorageTooSmall { store: Store::Edges, needed: 1, room: 0 });
}
