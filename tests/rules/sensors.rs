//! Entering and leaving sensors.

use std::collections::BTreeSet;

use bitfall::{Region, Walk};
use bitfall_tests::script::saved;

use super::*;

fn gate(world: &mut World<'_>, size: [f64; 2], x: f64, y: f64) -> BodyId {
    world.spawn_body(block(size, x, y).with_sensor(true).with_kinematic(true)).unwrap()
}

#[test]
fn a_body_enters_and_exits_once_however_slow_or_fast() {
    // It overlaps the gate from x = 45 to 55.
    for (speed, entered, exited) in [(0.75, 34, 47), (4.0, 7, 9), (70.0, 1, 1)] {
        let mut storage = arena(4000, 40, LIMITS, Material::new());
        let world = &mut storage.world();
        let sensor = gate(world, [6.0, 20.0], 50.0, 20.0);
        let body =
            world.spawn_body(block([4.0; 2], 20.0, 20.0).with_velocity(v(speed, 0))).unwrap();
        let wanted =
            [(entered, Event::Entered { sensor, body }), (exited, Event::Exited { sensor, body })];
        assert_eq!(news(world, 50), wanted);
    }
}

#[test]
fn a_ball_that_bounces_in_and_out_within_a_tick_is_seen() {
    let mut storage = arena(40, 100, LIMITS, surface(1.0, 0.0));
    let world = &mut storage.world();
    let sensor = gate(world, [40.0, 2.0], 20.0, 99.0);
    let body = world.spawn_body(block([4.0; 2], 20.0, 88.0).with_velocity(v(0, 20))).unwrap();
    assert_eq!(
        news(world, 2),
        [(1, Event::Entered { sensor, body }), (1, Event::Exited { sensor, body })]
    );
}

#[test]
fn a_fast_walker_on_stairs_misses_no_thin_sensor() {
    for start in 0..8 {
        let mut storage = arena(200, 100, LIMITS, Material::new());
        let world = &mut storage.world();
        world.add_force(FREE_FALL).unwrap();
        for stair in 0..30 {
            world
                .fill(Region::Rect { origin: v(40 + 4 * stair, 98 - 2 * stair), size: v(200, 2) })
                .unwrap();
        }
        let sensor = gate(world, [0.25, 100.0], 80.0, 50.0);
        let hero = block([2.0, 6.0], 10.0 + f64::from(start), 97.0).with_step_height(s(2));
        let body = world.spawn_body(hero.with_steer(v(1, 0))).unwrap();
        world.set_walk(body, Some(Walk::new(s(8)))).unwrap();
        let events: Vec<_> = news(world, 30).into_iter().map(|it| it.1).collect();
        assert_eq!(events, [Event::Entered { sensor, body }, Event::Exited { sensor, body }]);
    }
}

#[test]
fn commands_begin_and_end_overlaps_too() {
    let mut storage = arena(100, 40, LIMITS, Material::new());
    let world = &mut storage.world();
    let sensor = gate(world, [20.0; 2], 50.0, 20.0);
    let body = world.spawn_body(block([4.0; 2], 50.0, 20.0)).unwrap();
    let (entered, exited) =
        ([(1, Event::Entered { sensor, body })], [(1, Event::Exited { sensor, body })]);
    assert_eq!(news(world, 30), entered);
    world.teleport(body, v(10, 20)).unwrap();
    assert_eq!(news(world, 30), exited);
    world.teleport(body, v(55, 20)).unwrap();
    assert_eq!(news(world, 30), entered);
    world.set_body(body, world.body(body).unwrap().with_mask(2)).unwrap();
    assert_eq!(news(world, 30), exited);
    world.set_body(body, world.body(body).unwrap().with_mask(1)).unwrap();
    assert_eq!(news(world, 30), entered);
    world.despawn_body(sensor).unwrap();
    assert_eq!(news(world, 30), exited);
}

#[test]
fn a_full_store_counts_what_waits_and_none_reports_nothing() {
    for (room, events, dropped) in [(0, 0, false), (2, 2, true), (3, 3, false)] {
        let mut storage = arena(100, 40, LIMITS.with_overlaps(room), Material::new());
        let world = &mut storage.world();
        gate(world, [60.0, 20.0], 50.0, 20.0);
        for x in [30.0, 50.0, 70.0] {
            world.spawn_body(block([4.0; 2], x, 20.0)).unwrap();
        }
        assert_eq!(news(world, 5).len(), events);
        assert_eq!(world.step().unwrap().events > 0, dropped);
    }
}

#[test]
fn the_events_tell_what_overlaps_in_a_gas_that_is_restored_as_it_goes() {
    let mut count = 0;
    for seed in 0..6 {
        let random = &mut Random::new(seed);
        let mut storage = arena(120, 120, LIMITS, surface(1.0, 0.0));
        let world = &mut storage.world();
        for index in 0..25 {
            let size = between(random, 2.0, 8.0);
            let shape = if index % 2 == 0 { Shape::Disc(s(size)) } else { Shape::Box(v(size, 9)) };
            let body = Body::new(shape, v(20 + index % 5 * 20, 20 + index / 5 * 20), STUFF);
            let velocity = v(between(random, -4.0, 4.0), between(random, -4.0, 4.0));
            world
                .spawn_body(body.with_velocity(velocity).with_sensor(index % 4 == 1 || index == 8))
                .unwrap();
        }
        let mut inside = BTreeSet::new();
        for tick in 0..150 {
            if tick % 7 == 0 {
                world.restore(&saved(world)).unwrap();
            }
            for (_, event) in news(world, 1) {
                match event {
                    Event::Entered { sensor, body } => assert!(inside.insert((sensor, body))),
                    Event::Exited { sensor, body } => assert!(inside.remove(&(sensor, body))),
                    _ => panic!("{event:?}"),
                }
                count += 1;
            }
            for (sensor, _) in world.bodies().filter(|it| it.1.sensor) {
                for (body, _) in world.bodies().filter(|it| it.0 != sensor) {
                    let gap =
                        model::gap(&model::pieces(world, sensor), &model::pieces(world, body));
                    assert!(
                        gap.abs() < 1e-4 || inside.contains(&(sensor, body)) == (gap < 0.0),
                        "seed {seed}"
                    );
                }
            }
        }
    }
    assert!(count > 1000, "{count}");
}
