//! Coming to rest, and waking.

use bitfall::{
    Air, CodePath, Force, Gravity, Limits, MaterialId, Random, Region, Share, Subject, Vec2, Wind,
};
use bitfall_std::HeapStorage;
use bitfall_tests::drawing::Drawing;
use bitfall_tests::script::saved;
use bitfall_tests::shorthand::*;

use crate::{empty, first, throw};

/// A particle at rest on a floor at y = 40.
fn settled() -> HeapStorage {
    let mut storage =
        Drawing::new(200, 100, |_, y| y == 40).storage(Limits::new().with_particles(1));
    let mut world = storage.world();
    world.add_force(Air::DEFAULT).and(world.add_force(Gravity::DEFAULT)).unwrap();
    throw(&mut world, surface(0.8, 0.2), v(20.5, 5.5), v(1, 0));
    run(&mut world, 300);
    assert!(first(&world).resting);
    storage
}

#[test]
fn a_lossy_drop_rests_exactly_and_falls_when_the_floor_goes() {
    let mut storage = settled();
    let mut world = storage.world();
    let resting = first(&world);
    assert_eq!((resting.position.y.raw(), resting.velocity), ((40 << 16) - 1, Vec2::ZERO));
    // Woken by a change beside it, it does not stir.
    world.carve(Region::Disc { center: resting.position + v(5, 0), radius: s(2) }).unwrap();
    run(&mut world, 50);
    assert_eq!((first(&world), world.events()), (resting, &[][..]));
    world.carve(Region::Disc { center: resting.position, radius: s(3) }).unwrap();
    world.step().unwrap();
    assert_eq!(first(&world).velocity, v(0, 0.25));
}

#[test]
fn any_change_of_force_wakes_it() {
    let start = first(&settled().world()).position;
    let gale: Force = Wind::new(v(5, 0), Share::from_f64(0.1)).into();
    for force in [gale, Gravity::new(v(0, -0.25), s(4)).into()] {
        let mut storage = settled();
        storage.world().set_force(if force == gale { 0 } else { 1 }, force).unwrap();
        run(&mut storage.world(), 10);
        assert!(norm(first(&storage.world()).position - start) > 3.0, "{force:?}");
    }
    let mut storage = settled();
    let mut world = storage.world();
    world.add_force(Force::User(0)).unwrap();
    let late_lift = |subject: &Subject| if subject.tick < 310 { Vec2::ZERO } else { v(0, -1) };
    for tick in 300..312 {
        world.step_with(&[&late_lift], &mut CodePath::Vector).unwrap();
        assert_eq!(first(&world).position == start, tick < 310);
    }
}

#[test]
fn a_sensors_noise_wakes_nothing_but_a_slow_tilt_does() {
    let (mut storage, mut random) = (settled(), Random::new(1));
    let (mut world, mut twin) = (storage.world(), settled());
    for _ in 0..500 {
        let noise = Vec2::new(random.spread(s(0.0025)), random.spread(s(0.0025)));
        world.set_force(1, Gravity::new(v(0, 0.25) + noise, s(4))).unwrap();
        assert!(first(&world).resting);
        world.step().unwrap();
    }
    // Its grip of 0.5 holds up to 26.6 degrees. What has added up so far is part of the state.
    let (start, mut twin) = (first(&world).position, twin.world());
    for tenths in 0..400 {
        twin.restore(&saved(&world)).unwrap();
        let (sin, cos) = (f64::from(tenths) / 10.0).to_radians().sin_cos();
        for world in [&mut world, &mut twin] {
            world.set_force(1, Gravity::new(v(sin / 4.0, cos / 4.0), s(4))).unwrap();
            world.step().unwrap();
        }
        assert_eq!(world.diff(&twin), None);
        let moved = first(&world).position != start;
        assert!(if moved { tenths > 265 } else { tenths < 310 }, "{tenths}");
    }
}

#[test]
fn what_has_no_grip_feels_the_least_tilt() {
    let mut storage = settled();
    let mut world = storage.world();
    world.set_material(MaterialId(0), surface(0.8, 0.2).with_grip(s(0))).unwrap();
    run(&mut world, 5);
    assert!(first(&world).resting);
    world.set_force(1, Gravity::new(v(0.001, 0.25), s(4))).unwrap();
    assert!(!first(&world).resting);
}

#[test]
fn grip_is_the_steepest_slope_that_holds() {
    for (slope, grip, holds) in [
        (0.25, 0.5, true),
        (0.4, 0.5, true),
        (1.0, 1.5, true),
        (2.0, 4.0, true),
        (0.25, 0.1, false),
        (0.7, 0.5, false),
        (1.0, 0.5, false),
        (3.0, 2.0, false),
    ] {
        for friction in [0.0, 0.2, 1.0] {
            for x in 20..30 {
                let hill =
                    Drawing::new(120, 400, |x, y| f64::from(y) > 20.0 + slope * f64::from(x));
                let mut storage = hill.storage(Limits::new().with_particles(1));
                let mut world = storage.world();
                world.add_force(Gravity::DEFAULT).unwrap();
                let top = (0..400).find(|&y| hill.mask().is_solid(x, y)).unwrap();
                throw(
                    &mut world,
                    surface(0.3, friction).with_grip(s(grip)),
                    v(x, top) + v(0.5, -0.1),
                    Vec2::ZERO,
                );
                run(&mut world, 600);
                let (end, case) = (first(&world), (slope, grip, friction, x));
                let slid = end.position.x.to_f64() - f64::from(x);
                assert!(
                    if holds { end.resting && slid < 3.0 } else { slid > 15.0 },
                    "{case:?} {end:?}"
                );
            }
        }
    }
}

#[test]
fn with_no_friction_a_slide_goes_on() {
    let mut storage = empty(400, 10);
    let mut world = storage.world();
    world.add_force(Gravity::DEFAULT).unwrap();
    throw(&mut world, surface(0.0, 0.0), v(1, 9.9), v(0.125, 0));
    run(&mut world, 800);
    assert_eq!((first(&world).position.x, first(&world).velocity), (s(101), v(0.125, 0)));
}

#[test]
fn a_corner_holds_what_neither_side_would() {
    for friction in [0.0, 0.2, 1.0] {
        let mut storage = empty(32, 32);
        let mut world = storage.world();
        world.add_force(Gravity::new(v(0.2, 0.15), s(4))).unwrap();
        throw(&mut world, surface(0.6, friction).with_grip(s(0.1)), v(3, 7), Vec2::ZERO);
        run(&mut world, 900);
        let end = first(&world);
        assert!(end.resting && norm(end.position - v(32, 32)) < 0.01, "{friction} {end:?}");
    }
}
