//! Casts, sensors and crushes among rotating bodies.

use std::collections::BTreeSet;

use bitfall::{Angle, Polygon, Surface, Walk};
use bitfall_tests::tumble::{Hull, Lots};

use super::*;

const TURNING: Limits = LIMITS.with_polygons(30);

fn turned(body: Body, turns: f64) -> Body {
    body.with_rotates(true).with_angle(Angle::from_turns(s(turns)))
}

#[test]
fn a_cast_stops_where_it_first_touches_a_turned_box_or_a_polygon() {
    let mut hits = 0;
    for seed in 0..12 {
        let (mut lots, mut storage) =
            (Lots(Random::new(seed)), arena(200, 200, TURNING, Material::new()));
        let world = &mut storage.world();
        for index in 0..9 {
            let mut body = lots.body(world, 20.0).with_kinematic(true);
            body.position = v(40 + index % 3 * 60, 40 + index / 3 * 60);
            world.spawn_body(body).unwrap();
        }
        run(world, seed as u32 % 2);
        let hulls = Hull::of_bodies(world);
        for cast in 0..40 {
            let [from, to] = [(); 2].map(|()| [(); 2].map(|()| lots.between(0.0, 200.0)));
            let shape = [Shape::Box(v(6, 10)), Shape::Disc(s(4))][cast % 2];
            let at = |share: f64| {
                let center = [0, 1].map(|i| from[i] + share * (to[i] - from[i]));
                [Hull::upright(center, [6.0, 10.0]), Hull::disc(center, 4.0)][cast % 2].clone()
            };
            if at(0.0).least_gap(&hulls) < 0.01 {
                continue;
            }
            let hit = world.cast_shape(shape, v(from[0], from[1]), v(to[0], to[1]), 1).unwrap();
            let (end, case) = (hit.map_or(1.0, |it| it.fraction.to_f64()), (seed, cast, hit));
            let mut way = (0..=40).map(|step| at(end * f64::from(step) / 40.0));
            assert!(way.all(|it| it.least_gap(&hulls) > -0.01), "{case:?}");
            let Some(hit) = hit else { continue };
            let Surface::Body(id) = hit.surface else { panic!("{case:?}") };
            let (met, point) = (&hulls[usize::from(id.index)], Hull::disc(hit.point.to_f64(), 1.0));
            let gaps = [at(end).gap(met), point.gap(met) + 1.0, point.gap(&at(end)) + 1.0];
            assert!(gaps.iter().all(|gap| gap.abs() < 0.02), "{case:?}: {gaps:?}");
            assert!(hit.normal.unit().dot(v(to[0] - from[0], to[1] - from[1])) < s(0));
            hits += 1;
        }
    }
    assert!(hits > 150, "{hits}");
}

#[test]
fn the_events_tell_what_overlaps_among_tumbling_bodies_and_sensors() {
    let mut count = 0;
    for seed in 0..4 {
        let (mut lots, mut storage) =
            (Lots(Random::new(seed)), arena(120, 120, TURNING, surface(1.0, 0.0)));
        let world = &mut storage.world();
        for index in 0..16 {
            let mut body = lots.body(world, 11.0).with_sensor(index % 3 == 0);
            body.position = v(22 + index % 4 * 25, 22 + index / 4 * 25);
            body.spin = Angle::from_turns(s(lots.between(-0.02, 0.02)));
            body.kinematic = index % 6 == 0;
            if !body.kinematic {
                body.velocity = v(lots.between(-3.0, 3.0), lots.between(-3.0, 3.0));
            }
            world.spawn_body(body).unwrap();
        }
        let mut inside = BTreeSet::new();
        for tick in 0..100 {
            for (_, event) in news(world, 1) {
                match event {
                    Event::Entered { sensor, body } => assert!(inside.insert((sensor, body))),
                    Event::Exited { sensor, body } => assert!(inside.remove(&(sensor, body))),
                    _ => panic!("{event:?}"),
                }
                count += 1;
            }
            let all: Vec<_> = world.bodies().zip(Hull::of_bodies(world)).collect();
            for ((sensor, _), own) in all.iter().filter(|it| it.0.1.sensor) {
                for ((body, _), hull) in all.iter().filter(|it| it.0.0 != *sensor) {
                    let (gap, told) = (own.gap(hull), inside.contains(&(*sensor, *body)));
                    assert!(gap.abs() < 0.01 || told == (gap < 0.0), "{seed}, {tick}: {gap}");
                }
            }
        }
    }
    assert!(count > 200, "{count}");
}

#[test]
fn a_fast_polygon_misses_no_thin_sensor_and_none_that_only_its_bounds_meet() {
    for (y, is_met) in [(50.0, true), (68.0, false)] {
        let mut storage = arena(900, 100, TURNING, Material::new());
        let world = &mut storage.world();
        let beam = turned(block([0.5, 40.0], 100.0, 50.0), 0.125).with_kinematic(true);
        let sensor = world.spawn_body(beam.with_sensor(true)).unwrap();
        let dart = Polygon::new(&[v(-3, -2), v(6, 0), v(-3, 2)]).unwrap();
        let dart = Body::new(world.add_polygon(dart).unwrap(), v(20, y), STUFF);
        let body = world.spawn_body(dart.with_velocity(v(120, 0))).unwrap();
        let both = [(1, Event::Entered { sensor, body }), (1, Event::Exited { sensor, body })];
        assert_eq!(news(world, 3), both[..if is_met { 2 } else { 0 }]);
    }
}

/// The tick of each crush, and whose it is.
fn crushes(world: &mut World<'_>, ticks: u32) -> Vec<(f64, BodyId)> {
    let crush = |(tick, event)| match event {
        Event::Crushed { body, .. } => (f64::from(tick), body),
        _ => panic!("{event:?}"),
    };
    news(world, ticks).into_iter().map(crush).collect()
}

#[test]
fn a_piston_and_a_turning_jaw_crush_each_kind_of_body_once() {
    for (is_jaw, speed) in
        [false, true].into_iter().flat_map(|it| [(it, 0.1), (it, 1.0), (it, 3.0)])
    {
        for (rotates, walks) in [(true, false), (false, false), (false, true)] {
            let mut storage = arena(200, 100, TURNING, Material::new());
            let world = &mut storage.world();
            world.add_force(FREE_FALL).unwrap();
            let body =
                world.spawn_body(block([8.0; 2], 196.0, 96.0).with_rotates(rotates)).unwrap();
            world.set_walk(body, walks.then(|| Walk::new(s(1)))).unwrap();
            // Each has 6 px to go.
            let press = block([200.0, 4.0], 100.0, 84.0).with_kinematic(true);
            let spin = Angle::from_turns(s(speed / 100.0 / std::f64::consts::TAU));
            let press = match is_jaw {
                true => press.with_rotates(true).with_spin(spin),
                false => press.with_velocity(v(0, speed)),
            };
            world.spawn_body(press).unwrap();
            let found = crushes(world, (10.0 / speed) as u32 + 1);
            let is_timely = |tick: f64| (6.0..=7.5 + speed).contains(&(tick * speed));
            assert!(
                matches!(found[..], [(tick, id)] if id == body && is_timely(tick)),
                "{is_jaw}, {speed}, {rotates}, {walks}: {found:?}"
            );
        }
    }
}

#[test]
fn a_walker_is_crushed_by_way_of_a_crate() {
    for speed in [0.2, 2.0] {
        let mut storage = arena(100, 100, TURNING, Material::new());
        let world = &mut storage.world();
        world.add_force(FREE_FALL).unwrap();
        let mut add = |body| world.spawn_body(body).unwrap();
        let walker = add(block([6.0, 10.0], 97.0, 95.0));
        add(turned(block([10.0; 2], 89.0, 95.0), 0.0));
        add(block([10.0, 80.0], 75.0, 60.0).with_kinematic(true).with_velocity(v(speed, 0)));
        world.set_walk(walker, Some(Walk::new(s(1)))).unwrap();
        let found = crushes(world, (10.0 / speed) as u32);
        assert_eq!(found.iter().filter(|it| it.1 == walker).count(), 1, "{speed}: {found:?}");
        assert!(
            found.iter().all(|it| (4.0..=5.5 + speed).contains(&(it.0 * speed))),
            "{speed}: {found:?}"
        );
    }
}

#[test]
fn what_is_only_shoved_lifted_batted_or_spawned_in_the_way_is_not_crushed() {
    for shape in [Shape::Box(v(8, 8)), Shape::Disc(s(4))] {
        for speed in [0.3, 2.0, 7.0] {
            let mut storage = arena(3000, 900, TURNING, Material::new());
            let world = &mut storage.world();
            world.add_force(FREE_FALL).unwrap();
            let mut drive = |body: Body| world.spawn_body(body.with_kinematic(true)).unwrap();
            drive(block([10.0, 30.0], 10.0, 885.0).with_velocity(v(speed, 0)));
            drive(block([40.0, 4.0], 2900.0, 890.0).with_velocity(v(0, -speed)));
            drive(block([20.0, 20.0], 2500.0, 890.0).with_velocity(v(0.1, 0)));
            let spin = Angle::from_turns(s(speed / 200.0));
            drive(turned(block([80.0, 4.0], 2000.0, 500.0), 0.0).with_spin(spin));
            let rows = (0..6).flat_map(|at| [v(20 + 9 * at, 896), v(2900, 884 - 8 * at)]);
            for place in rows.chain([v(2508, 896), v(1970, 494), v(1985, 490)]) {
                world.spawn_body(Body::new(shape, place, STUFF).with_rotates(true)).unwrap();
            }
            assert_eq!(news(world, 60), [], "{shape:?} at {speed}");
        }
    }
}
