//! Crushes, and a queue that is kept free of contacts.

use bitfall::{Particle, Walk};
use bitfall_tests::script::saved;

use super::*;

/// A piston as wide as the world comes down at `speed` on a stack of 8 px shapes.
fn press(
    limits: Limits,
    shape: Shape,
    count: u32,
    speed: f64,
) -> (HeapStorage, BodyId, Vec<BodyId>) {
    let mut storage = arena(60, 100, limits, Material::new());
    let world = &mut storage.world();
    world.add_force(FREE_FALL).unwrap();
    let stack = (0..count).map(|at| Body::new(shape, v(30, 96 - 8 * at), STUFF));
    let stack = stack.map(|body| world.spawn_body(body).unwrap()).collect();
    let piston = block([60.0, 10.0], 30.0, 85.0 - 8.0 * f64::from(count));
    let piston = world.spawn_body(piston.with_kinematic(true).with_velocity(v(0, speed))).unwrap();
    (storage, piston, stack)
}

const SHAPES: [Shape; 3] = [
    Shape::Box(bitfall::Vec2::from_int(8, 8)),
    Shape::Disc(bitfall::Scalar::from_int(4)),
    Shape::Sprite { width: 8, height: 8 },
];

#[test]
fn a_crush_is_reported_once_as_it_begins_and_again_only_after_a_release() {
    for (shape, speed) in SHAPES.into_iter().flat_map(|it| [0.1, 0.5, 3.0].map(|speed| (it, speed)))
    {
        for walks in [false, !matches!(shape, Shape::Sprite { .. })] {
            let (mut storage, by, stack) = press(LIMITS, shape, 1, speed);
            let (world, body, ticks) = (&mut storage.world(), stack[0], (14.0 / speed) as u32);
            world.set_walk(body, walks.then(|| Walk::new(s(1)))).unwrap();
            for _ in 0..2 {
                world.set_velocity(by, v(0, speed)).unwrap();
                let events = news(world, ticks + 1);
                let [(tick, event)] = events[..] else {
                    panic!("{shape:?} at {speed}: {events:?}")
                };
                assert_eq!(event, Event::Crushed { body, by });
                // The piston has 10 px to go.
                assert!(
                    (10.0..=10.6 + speed).contains(&(f64::from(tick) * speed)),
                    "{tick} at {speed}"
                );
                world.set_velocity(by, v(0, -speed)).unwrap();
                assert_eq!(news(world, ticks + 1), [], "{shape:?} at {speed}");
            }
        }
    }
}

#[test]
fn a_stack_is_crushed_too_and_no_body_twice() {
    for (count, speed) in [(2, 0.3), (3, 1.0), (5, 2.0)] {
        let (mut storage, _, stack) = press(LIMITS, SHAPES[0], count, speed);
        let crushed =
            news(&mut storage.world(), (14.0 / speed) as u32).into_iter().map(|it| match it {
                (tick, Event::Crushed { body, .. })
                    if f64::from(tick) * speed >= 10.0 && stack.contains(&body) =>
                {
                    body
                }
                _ => panic!("{it:?}"),
            });
        let crushed: Vec<_> = crushed.collect();
        assert!(
            !crushed.is_empty()
                && (1..crushed.len()).all(|at| !crushed[..at].contains(&crushed[at])),
            "{crushed:?}"
        );
    }
}

#[test]
fn what_is_only_pushed_carried_or_spawned_in_the_way_is_not_crushed() {
    for (shape, speed) in SHAPES.into_iter().flat_map(|it| [0.3, 2.0, 7.0].map(|speed| (it, speed)))
    {
        let mut storage = arena(2000, 600, LIMITS, Material::new());
        let world = &mut storage.world();
        world.add_force(FREE_FALL).unwrap();
        let mut add = |body: Body| world.spawn_body(body).unwrap();
        add(block([10.0, 30.0], 10.0, 585.0).with_kinematic(true).with_velocity(v(speed, 0)));
        add(block([40.0, 4.0], 1900.0, 590.0).with_kinematic(true).with_velocity(v(0, -speed)));
        add(block([20.0, 20.0], 1500.0, 590.0).with_kinematic(true).with_velocity(v(0.1, 0)));
        add(Body::new(shape, v(1508, 596), STUFF));
        for at in 0..6 {
            add(Body::new(shape, v(20 + 9 * at, 596), STUFF));
            add(Body::new(shape, v(1900, 584 - 8 * at), STUFF));
        }
        assert_eq!(news(world, 70), [], "{shape:?} at {speed}");
    }
}

#[test]
fn with_contacts_off_a_crush_leaves_room_for_other_events_and_moves_the_same() {
    let [on, off] = [true, false].map(|on| {
        let (mut storage, ..) = press(LIMITS.with_events(4), SHAPES[0], 5, 0.5);
        let world = &mut storage.world();
        world.report_contacts(on);
        world.restore(&saved(world)).unwrap();
        assert_eq!(world.reports_contacts(), on);
        run(world, 26);
        world.spawn(Particle::new(v(1, 2), v(-4, 0), STUFF)).unwrap();
        let dropped = world.step().unwrap().events;
        let hits = world.events().iter().filter(|it| matches!(it, Event::Hit(_))).count();
        ((hits, world.contacts().count(), dropped > 0), world.bodies().collect::<Vec<_>>())
    });
    assert_eq!((on.0, off.0), ((0, 4, true), (1, 0, false)));
    assert_eq!(on.1, off.1);
}
