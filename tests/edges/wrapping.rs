//! Seams, against closed forms, and against the same world with its seams elsewhere.

use bitfall::{CodePath, Event, Region, Segment, Surface, Vec2, Walk, draw};
use bitfall_std::scene::{Options, Scene};
use bitfall_tests::drawing::Drawing;
use bitfall_tests::script::saved;

use super::*;

const TORUS: Edges = Edges::all(Edge::Wrap);
const PIPE: Edges = Edges::new(Edge::Wrap, Edge::Wrap, Edge::Wall, Edge::Wall);

fn place(world: &World<'_>, id: BodyId) -> [f64; 2] {
    world.body(id).unwrap().position.to_f64()
}

#[test]
fn elastic_discs_meet_across_the_seam() {
    let mut storage = arena(100, 100, TORUS, surface(1.0, 0.0));
    let world = &mut storage.world();
    let [first, second] =
        [(92.0, 2.0), (2.0, 0.0)].map(|(x, speed)| add(world, SHAPES[0], [x, 50.0], [speed, 0.0]));
    run(world, 10);
    assert_near(place(world, first)[0], 96.0, 0.001);
    assert_near(place(world, second)[0], 18.0, 0.001);
    assert_eq!([first, second].map(|id| world.body(id).unwrap().velocity), [v(0, 0), v(2, 0)]);
}

#[test]
fn free_flight_is_exact_at_any_speed_and_each_crossing_is_a_teleport() {
    for (side, speed) in [(100, 3.25), (7, 256.0), (1, 0.75), (16_384, 255.5)] {
        let mut storage = arena(side, side, TORUS, Material::new());
        let (world, velocity) = (&mut storage.world(), v(-speed, speed / 2.0));
        let body = Body::new(Shape::Disc(s(0.25)), v(0.5, 0.5), STUFF).with_velocity(velocity);
        let id = world.spawn_body(body.with_hits_particles(false)).unwrap();
        (0..70).for_each(|_| world.spawn(Particle::new(v(0.5, 0.5), velocity, STUFF)).unwrap());
        for tick in 1..200 {
            let before = world.body(id).unwrap();
            world.step().unwrap();
            let wanted = velocity
                .to_f64()
                .map(|part| (0.5 + part * f64::from(tick)).rem_euclid(side.into()));
            let body = world.body(id).unwrap();
            assert_eq!(body.position.to_f64(), wanted);
            assert_eq!(world.particles().filter(|it| it.position.to_f64() == wanted).count(), 70);
            assert_eq!(
                body.teleports == before.teleports,
                body.position == before.position + velocity
            );
        }
    }
}

/// Hills, a line, a circle, and things among them, all moved round by `roll` pixels.
fn rolled(seed: u64, roll: [i32; 2], bodies: usize) -> HeapStorage {
    let (random, edges) =
        (&mut Random::new(seed), if roll[1] == 0 && seed < 100 { PIPE } else { TORUS });
    let hills = Drawing::new(96, 80, |x, y| {
        let (x, y) =
            (f64::from((x - roll[0]).rem_euclid(96)), f64::from((y - roll[1]).rem_euclid(80)));
        (60.0 + 7.0 * (x * std::f64::consts::TAU / 96.0 + seed as f64).sin()..76.0).contains(&y)
    });
    let mut storage = HeapStorage::new(&hills.setup(LIMITS).with_edges(edges)).unwrap();
    let world = &mut storage.world();
    world
        .add_material(if seed.is_multiple_of(2) { Material::new() } else { surface(0.9, 0.02) })
        .unwrap();
    world.add_force(FREE_FALL).unwrap();
    let at = |x: f64, y: f64| v(x + f64::from(roll[0]), y + f64::from(roll[1]));
    let inside = |it: Vec2| v(it.x.to_f64().rem_euclid(96.0), it.y.to_f64().rem_euclid(80.0));
    if !seed.is_multiple_of(3) {
        world.add_segment(Segment::new(at(10.0, 35.0), at(30.0, 40.0))).unwrap();
        world.add_segment(Segment::circle(at(60.0, 38.0), s(5))).unwrap();
    }
    let mut velocity = |most: f64| v(between(random, -most, most), between(random, -most, most));
    for index in 0..bodies {
        let position = inside(at(5.0 + 12.0 * (index % 8) as f64, 5.0 + 9.0 * (index / 8) as f64));
        world
            .spawn_body(Body::new(SHAPES[index % 3], position, STUFF).with_velocity(velocity(5.0)))
            .unwrap();
    }
    for index in 0..140 {
        let position = inside(at(0.6 * f64::from(index), 29.0));
        world
            .spawn(Particle::new(
                position,
                velocity(if index % 9 == 0 { 150.0 } else { 5.0 }),
                STUFF,
            ))
            .unwrap();
    }
    storage
}

#[test]
fn where_the_seams_lie_changes_no_bit_of_any_motion() {
    for seed in (0..6).chain(100..106) {
        let roll =
            [17 + 13 * (seed as i32 % 6), if seed < 100 { 0 } else { 9 * (seed as i32 - 99) }];
        let bodies = [0, 3, 24][seed as usize / 2 % 3];
        let mut worlds = [[0, 0], roll].map(|roll| rolled(seed, roll, bodies));
        let [first, second] = &mut worlds.each_mut().map(HeapStorage::world);
        for tick in 0..150 {
            first.step_with(&[], &mut CodePath::Scalar).unwrap();
            second.step().unwrap();
            let motions = |world: &World<'_>, roll: [i32; 2]| {
                let bodies = world.bodies().map(|(_, it)| (it.position, it.velocity, it.resting));
                let all = bodies
                    .chain(world.particles().map(|it| (it.position, it.velocity, it.resting)));
                let back = |it: Vec2| {
                    [0, 1].map(|at| {
                        (it.to_f64()[at] - f64::from(roll[at])).rem_euclid([96.0, 80.0][at])
                    })
                };
                all.map(|(position, velocity, resting)| (back(position), velocity, resting))
                    .collect::<Vec<_>>()
            };
            let (one, other) = (motions(first, [0, 0]), motions(second, roll));
            let differs = one.iter().zip(&other).enumerate().find(|(_, (one, other))| one != other);
            assert_eq!((differs, one.len()), (None, other.len()), "seed {seed}, tick {tick}");
            if tick % 25 == 0 {
                second.restore(&saved(second)).unwrap();
            }
        }
    }
}

#[test]
fn a_gas_on_a_torus_keeps_its_momentum_and_energy_and_never_overlaps() {
    for (seed, speed) in [(1, 1.0), (2, 6.0), (3, 60.0)] {
        let (random, mut storage) =
            (&mut Random::new(seed), arena(80, 64, TORUS, surface(1.0, 0.0)));
        let world = &mut storage.world();
        for index in 0..20 {
            let velocity = [(); 2].map(|()| between(random, -speed, speed));
            add(
                world,
                SHAPES[index % 2],
                [16.0 * (index % 5) as f64, 16.0 * (index / 5) as f64],
                velocity,
            );
        }
        let totals = |world: &World<'_>| {
            let velocities = world.bodies().map(|it| it.1.velocity);
            velocities
                .fold((Vec2::ZERO, 0.0), |(sum, energy), it| (sum + it, energy + norm(it).powi(2)))
        };
        let before = totals(world);
        for _ in 0..200 {
            world.step().unwrap();
            let pieces: Vec<_> = world.bodies().flat_map(|it| model::pieces(world, it.0)).collect();
            for (one, other) in (0..20)
                .flat_map(|i| (0..i).map(move |j| (i, j)))
                .map(|(i, j)| (pieces[i], pieces[j]))
            {
                let near = |at: usize, side: f64| {
                    other.center[at] + side * ((one.center[at] - other.center[at]) / side).round()
                };
                assert!(
                    one.gap(&Piece { center: [near(0, 80.0), near(1, 64.0)], ..other }) > -0.004
                );
            }
            assert!(
                world.contacts().all(|it| (0..80).contains(&it.point.x.floor())
                    && (0..64).contains(&it.point.y.floor()))
            );
        }
        assert_near(norm(totals(world).0 - before.0), 0.0, 0.02);
        assert_near(totals(world).1 / before.1, 1.0, 0.01);
    }
}

#[test]
fn a_walker_goes_round_and_round_at_its_pace_and_through_a_sensor_on_the_seam() {
    let hills = Drawing::new(96, 64, |x, y| {
        f64::from(y) > 45.0 + 7.0 * (f64::from(x) * std::f64::consts::TAU / 96.0).sin()
    });
    for (shape, way) in [(SHAPES[0], 1.0), (SHAPES[1], -1.0)] {
        let mut storage = HeapStorage::new(&hills.setup(LIMITS).with_edges(PIPE)).unwrap();
        let world = &mut storage.world();
        world.add_material(Material::new()).unwrap();
        world.add_force(FREE_FALL).unwrap();
        let gate = Body::new(Shape::Box(v(4, 60)), v(1, 32), STUFF);
        world.spawn_body(gate.with_sensor(true).with_kinematic(true)).unwrap();
        let id = add(world, shape, [48.0, 30.0], [0.0; 2]);
        world.set_walk(id, Some(Walk::new(s(4)).with_acceleration(s(4)))).unwrap();
        run(world, 30);
        world.steer(id, v(way, 0)).unwrap();
        let mut passes = 0;
        for _ in 0..76 {
            let [x, y] = place(world, id);
            world.step().unwrap();
            let [to_x, to_y] = place(world, id);
            assert_near((way * (to_x - x)).rem_euclid(96.0).hypot(to_y - y), 4.0, 0.4);
            assert!(world.walker(id).unwrap().ground().is_some());
            passes +=
                world.events().iter().filter(|it| matches!(it, Event::Entered { .. })).count();
        }
        assert_eq!(passes, 3);
    }
}

#[test]
fn what_rests_on_something_across_the_seam_wakes_when_that_goes() {
    let mut storage = arena(60, 60, PIPE, Material::new());
    let world = &mut storage.world();
    world.add_force(FREE_FALL).unwrap();
    let shelf = Region::Rect { origin: v(0, 30), size: v(1, 1) };
    world.fill(shelf).unwrap();
    let [low, high] = [[58.0, 27.0], [2.0, 21.0]].map(|at| add(world, SHAPES[1], at, [0.0; 2]));
    world.spawn(Particle::new(v(59.5, 17), v(0, 0), STUFF)).unwrap();
    let rests = |world: &World<'_>| {
        world.bodies().all(|it| it.1.resting) && world.particles().all(|it| it.resting)
    };
    run(world, 60);
    assert!(
        rests(world)
            && place(world, high)[1] < 21.1
            && world.particles().all(|it| it.position.y < s(18.1))
    );
    world.carve(shelf).unwrap();
    run(world, 200);
    assert!(rests(world) && place(world, low)[1] == 57.0);
    world.despawn_body(high).unwrap();
    run(world, 200);
    assert_near(world.particles().next().unwrap().position.y.to_f64(), 54.0, 0.01);
}

#[test]
fn queries_and_pictures_see_across_the_seam() {
    let mut storage = arena(60, 60, TORUS, Material::new());
    let world = &mut storage.world();
    let id = add(world, SHAPES[1], [59.0, 1.0], [0.0; 2]);
    world.fill(Region::Rect { origin: v(10, 30), size: v(1, 9) }).unwrap();
    for _ in 0..2 {
        assert!(
            world.bodies_at(v(1, 59), 1).eq([id]) && world.bodies_at(v(3, 59), 1).next().is_none()
        );
        assert!(world.bodies_in(Region::Disc { center: v(0, 0), radius: s(40) }, 1).eq([id]));
        let hit = world.cast_ray(v(30, 59), v(-300, 59), 1).unwrap();
        assert_eq!(hit.surface, Surface::Body(id));
        assert_near(hit.point.x.to_f64(), 2.0, 0.001);
        assert_near(
            world.cast_ray(v(30, 33), v(500, 33), 1).unwrap().fraction.to_f64(),
            40.0 / 470.0,
            1e-5,
        );
        let hit = world.cast_shape(SHAPES[1], v(30, 33), v(500, 33), 1).unwrap().unwrap();
        assert_near(hit.position.x.to_f64(), 67.0, 0.001);
        world.step().unwrap();
    }
    let runs: Vec<_> = draw::bodies(world).flat_map(|it| it.runs()).collect();
    assert_eq!(runs.iter().map(|run| run.width).sum::<u16>(), 36);
    assert!(runs.iter().any(|run| (run.x, run.y, run.width) == (0, 59, 2)));
}

#[test]
fn a_client_never_draws_a_body_on_its_way_across_the_screen() {
    use bitfall::frame::{DEFAULT_BUDGET, StaticFrames};
    use bitfall::playback::Playback;
    use bitfall::server::Connection;

    let text = "size = [200, 50]\nedges = \"wrap\"\n[[body]]\ndisc = 3\nposition = [100, 25]\nvelocity = [3, 0]";
    let mut storage = Scene::parse(text).unwrap().start(&Options::default()).unwrap().storage;
    let mut server = Connection::new(StaticFrames::<9, 4>::new(), [0; 0]);
    let (mut client, mut shown) = (Playback::new(StaticFrames::<9, 4>::new()), Vec::new());
    for tick in 0..600 {
        let (now_ms, mut bytes) = (tick * 1000 / 60, [0; DEFAULT_BUDGET]);
        if tick % 6 == 0 {
            let sent = server.send(&storage.world(), now_ms, &mut bytes).unwrap();
            client.receive(&bytes[..sent.len], now_ms).unwrap();
        }
        shown.extend(client.view(now_ms).map(|view| view.bodies[0].position.x.to_f64()));
        storage.world().step().unwrap();
    }
    let moves: Vec<_> = shown.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(moves.iter().all(|it| it.rem_euclid(200.0) < 22.0), "{moves:?}");
    assert!(moves.iter().filter(|&&it| it < 0.0).count() >= 8);
}
