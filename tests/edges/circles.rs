//! A circle as a true shape.

use std::f64::consts::TAU;

use bitfall::{CodePath, Error, Segment, Vec2, Walk, draw};
use bitfall_std::scene::{Options, Scene};

use super::*;

/// A circle about (250, 250).
fn round(radius: f64, material: Material) -> HeapStorage {
    let mut storage = arena(500, 500, Edges::Wall, material);
    storage.world().add_segment(Segment::circle(v(250, 250), s(radius))).unwrap();
    storage
}

/// The position from the centre and the velocity of its one body or particle.
fn motion(world: &World<'_>) -> (Vec2, Vec2) {
    let body = world.bodies().next().map(|(_, it)| (it.position, it.velocity));
    let (position, velocity) =
        body.or(world.particles().next().map(|it| (it.position, it.velocity))).unwrap();
    (position - v(250, 250), velocity)
}

/// Sends a disc, or a particle, once round from the bottom. Returns the share of its speed that it
/// has there again, and the most by which it was off the rim.
fn lap(radius: f64, speed: f64, bounce: f64, is_disc: bool, gravity: bool) -> (f64, f64) {
    let mut storage = round(radius, surface(bounce, 0.0));
    let (world, room) = (&mut storage.world(), radius - if is_disc { 3.0 } else { 0.001 });
    if gravity {
        world.add_force(FREE_FALL).unwrap();
    }
    match is_disc {
        true => _ = add(world, SHAPES[0], [250.0, 250.0 + room], [speed, 0.0]),
        false => world.spawn(Particle::new(v(250, 250.0 + room), v(speed, 0), STUFF)).unwrap(),
    }
    let (mut turned, mut off) = (0.0, 0f64);
    while turned < TAU {
        let [x, y] = motion(world).0.to_f64();
        world.step().unwrap();
        let [to_x, to_y] = motion(world).0.to_f64();
        let turn = (y * to_x - x * to_y).atan2(x * to_x + y * to_y);
        assert!(
            turn > 0.0 && to_x.hypot(to_y) < room + 0.004,
            "{radius}, {speed}: at {to_x}, {to_y}"
        );
        (turned, off) = (turned + turn, off.max(room - to_x.hypot(to_y)));
    }
    let (place, velocity) = motion(world);
    let climbed = if gravity { 0.5 * (room - place.y.to_f64()) } else { 0.0 };
    ((norm(velocity).powi(2) + climbed).sqrt() / speed, off)
}

#[test]
fn what_runs_round_the_inside_keeps_its_speed_and_to_the_rim() {
    for radius in [20.0, 90.0, 240.0] {
        for (speed, bounce) in [0.1, 0.3, 1.0, 3.0, 8.0, 20.0]
            .into_iter()
            .flat_map(|it| [0.0, 0.5, 1.0].map(|e| (it, e)))
        {
            for is_disc in [true, false] {
                let (kept, off) = lap(radius, speed, bounce, is_disc, false);
                let case = format!("{radius}, {speed}, {bounce}, {is_disc}: {kept}, {off}");
                // Rounding adds up over the thousands of ticks of a slow lap.
                assert!((kept - 1.0).abs() < if speed < 1.0 { 0.03 } else { 0.005 }, "{case}");
                // The height of the arc over a tick's chord.
                assert!(off < 0.04 + 1.3 * speed * speed / (8.0 * (radius - 3.0)), "{case}");
            }
        }
    }
}

#[test]
fn a_loop_under_gravity_keeps_its_energy() {
    for (radius, speed) in [(20.0, 6.0), (90.0, 11.5), (90.0, 20.0), (240.0, 19.0)] {
        for (bounce, is_disc) in [(0.0, true), (0.5, true), (1.0, true), (0.0, false), (0.5, false)]
        {
            let (kept, _) = lap(radius, speed, bounce, is_disc, true);
            assert!((0.97..1.02).contains(&kept), "{radius}, {speed}, {bounce}, {is_disc}: {kept}");
        }
    }
}

#[test]
fn an_elastic_disc_is_reflected_about_the_radius_on_either_side() {
    for (start, reach) in [(0.0, 47.0), (-100.0, 53.0)] {
        let mut storage = round(50.0, surface(1.0, 0.0));
        let world = &mut storage.world();
        add(world, SHAPES[0], [250.0 + start, 270.0], [5.0, 0.0]);
        run(world, 13);
        let [x, y] = [f64::sqrt(reach * reach - 400.0).copysign(start) / reach, 20.0 / reach];
        let [vx, vy] = motion(world).1.to_f64();
        assert_near(vx, 5.0 - 10.0 * x * x, 0.002);
        assert_near(vy, -10.0 * x * y, 0.002);
    }
}

#[test]
fn nothing_passes_it_at_any_speed_on_either_path() {
    for seed in 0..12 {
        let random = &mut Random::new(seed);
        let (radius, speed) = (between(random, 30.0, 120.0), [2.0, 20.0, 250.0][seed as usize % 3]);
        let mut storage =
            round(radius, surface(between(random, 0.0, 1.3), between(random, -0.2, 0.3)));
        let world = &mut storage.world();
        if seed % 2 == 0 {
            world.add_force(FREE_FALL).unwrap();
        }
        for index in 0..206 {
            let (turn, distance) =
                (f64::from(index), if index % 2 == 0 { radius / 2.0 } else { radius + 20.0 });
            let place = [250.0 + distance * turn.cos(), 250.0 + distance * turn.sin()];
            let velocity = [(); 2].map(|()| between(random, -speed, speed));
            match index {
                0..6 => {
                    let body = Body::new(SHAPES[index as usize / 2], v(place[0], place[1]), STUFF);
                    world
                        .spawn_body(
                            body.with_velocity(v(velocity[0], velocity[1]))
                                .with_hits_particles(false),
                        )
                        .unwrap();
                }
                _ => world
                    .spawn(Particle::new(v(place[0], place[1]), v(velocity[0], velocity[1]), STUFF))
                    .unwrap(),
            }
        }
        let (mut twin, circle) = (storage.clone(), Segment::circle(v(250, 250), s(radius)));
        let (world, twin) = (&mut storage.world(), &mut twin.world());
        for _ in 0..150 {
            world.step().unwrap();
            twin.step_with(&[], &mut CodePath::Scalar).unwrap();
            let places = world
                .bodies()
                .map(|it| it.1.position)
                .chain(world.particles().map(|it| it.position));
            let sides: Vec<_> =
                places.map(|place| norm(place - circle.from) < s(radius).to_f64()).collect();
            assert_eq!(sides, [true, false].repeat(103), "seed {seed}");
            let pieces = world.bodies().flat_map(|it| model::pieces(world, it.0));
            assert!(pieces.into_iter().all(|it| it.gap_to_line(circle) > -0.004), "seed {seed}");
        }
        assert_eq!(world.diff(twin), None, "seed {seed}");
    }
}

#[test]
fn a_heap_and_particles_come_to_rest_in_it() {
    let mut storage = round(40.0, Material::new());
    let world = &mut storage.world();
    world.add_force(FREE_FALL).unwrap();
    for index in 0..24 {
        let place = [230.0 + 8.0 * f64::from(index % 6), 232.0 + 8.0 * f64::from(index / 6)];
        add(world, SHAPES[index as usize % 2], place, [1.0, 0.0]);
        world.spawn(Particle::new(v(place[0], 225), v(3, 0), STUFF)).unwrap();
    }
    run(world, 600);
    assert!(
        world.bodies().all(|it| it.1.resting && it.1.position.y > s(255))
            && model::tightest(world) > -0.07
    );
    assert!(world.particles().all(|it| it.resting));
}

#[test]
fn a_walker_keeps_its_pace_in_it_and_on_it_and_stops_where_it_is_steep() {
    for (shape, start) in SHAPES[..2].iter().flat_map(|&it| [(it, 340.0), (it, 146.0)]) {
        let mut storage = round(100.0, Material::new());
        let world = &mut storage.world();
        world.add_force(FREE_FALL).unwrap();
        let id = add(world, shape, [250.0, start], [0.0; 2]);
        world.set_walk(id, Some(Walk::new(s(2)).with_acceleration(s(2)))).unwrap();
        run(world, 20);
        world.steer(id, v(1, 0)).unwrap();
        for _ in 0..30 {
            let before = motion(world).0;
            world.step().unwrap();
            assert_near(norm(motion(world).0 - before), 2.0, 0.05);
        }
        run(world, 30);
        let (walker, [x, y]) = (world.walker(id).unwrap(), motion(world).0.to_f64());
        assert!(start < 250.0 || (walker.at_wall && (0.97..1.03).contains(&(x / y))), "{x}, {y}");
    }
}

#[test]
fn rays_and_pictures_see_the_rim() {
    let scene =
        Scene::parse("size = [200, 200]\n[[shape]]\ncircle = { center = [100, 100], radius = 90 }")
            .unwrap();
    let mut start = scene.start(&Options::default()).unwrap();
    let world = start.storage.world();
    for (from, x, normal) in [(-3000, 28.0, v(-0.8, 0.6)), (100, 172.0, v(-0.8, -0.6))] {
        let hit = world.cast_ray(v(from, 154), v(20_000, 154), 0).unwrap();
        assert_near(hit.point.x.to_f64(), x, 0.001);
        assert_near(norm(hit.normal.unit() - normal), 0.0, 0.001);
    }
    let pixels: Vec<_> = draw::segments(&world)
        .flat_map(|run| (run.x..run.x + run.width).map(move |x| [x, run.y]))
        .collect();
    let pixels: Vec<_> =
        pixels.iter().map(|it| Piece::point(it.map(|part| f64::from(part) - 99.5))).collect();
    assert!(pixels.iter().all(|it| (it.gap(&Piece::point([0.0; 2])) - 90.0).abs() <= 0.5));
    let rim = (0..1000)
        .map(|at| f64::from(at).sin_cos())
        .map(|(x, y)| Piece::point([90.0 * x, 90.0 * y]));
    assert!(rim.into_iter().all(|point| model::gap(&[point], &pixels) < 0.9));
}

#[test]
fn a_bad_circle_is_refused_with_its_cause() {
    let mut storage = arena(9, 9, Edges::Wall, Material::new());
    let circle = |radius: f64| Segment::circle(v(4, 4), s(radius));
    for bad in [
        circle(0.01),
        circle(-3.0),
        circle(5000.0),
        circle(32_767.0),
        circle(3.0).with_one_way(true),
    ] {
        assert_eq!(storage.world().add_segment(bad), Err(Error::BadCircle));
    }
    for (keys, cause) in [
        ("circle = { center = [4, 4], radius = 0 }", "circle.radius"),
        ("circle = { center = [4, 4], radius = 5000 }", "beyond the range"),
        ("circle = { center = [4, 4], radius = 3 }\none_way = true", "cannot be one-way"),
    ] {
        let refusal =
            Scene::parse(&format!("size = [9, 9]\n[[shape]]\n{keys}")).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
