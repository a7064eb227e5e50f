//! Particles among bodies.

use bitfall::{CodePath, Event, Particle, Segment, Spray, Surface, Vec2};
use bitfall_tests::seeded;
use proptest::prelude::*;

use crate::model::{Piece, gap, pieces};
use crate::*;

#[test]
fn a_bounce_allows_for_the_bodys_motion() {
    for bat in each_shape(50, 50) {
        let mut storage = arena(200, 100, surface(1.0, 0.0));
        let mut world = storage.world();
        let id = add(&mut world, bat.with_kinematic(true).with_velocity(v(30, 0)));
        world.spawn(Particle::new(v(74, 50), v(-10, 0), STUFF)).unwrap();
        world.step().unwrap();
        let ball = world.particles().next().unwrap();
        assert!(ball.velocity == v(70, 0) && norm(ball.position - v(104, 50)) < 0.001, "{ball:?}");
        assert!(
            matches!(world.events(), [Event::Hit(hit)] if hit.surface == Surface::Body(id) && hit.speed() == s(40))
        );
    }
}

#[test]
fn a_particle_rests_on_a_body_rides_it_and_falls_when_it_goes() {
    let mut storage = with_gravity(arena(200, 100, surface(0.3, 0.5)));
    let mut world = storage.world();
    let id = add(&mut world, block(20, 50, 50).with_kinematic(true));
    world.spawn(Particle::new(v(50, 30), Vec2::ZERO, STUFF)).unwrap();
    let grain = |world: &World<'_>| world.particles().next().unwrap();
    run(&mut world, 60);
    assert!(grain(&world).resting && norm(grain(&world).position - v(50, 40)) < 0.001);
    world.set_velocity(id, v(0.25, 0)).unwrap();
    run(&mut world, 120);
    assert!(norm(grain(&world).position - v(80, 40)) < 0.5, "{:?}", grain(&world));
    world.set_velocity(id, Vec2::ZERO).unwrap();
    run(&mut world, 20);
    assert!(grain(&world).resting);
    world.despawn_body(id).unwrap();
    run(&mut world, 100);
    assert_eq!(grain(&world).position.y.floor(), 99);
}

#[test]
fn an_overrun_particle_walks_along_its_path() {
    let mut storage = arena(100, 100, surface(0.0, 0.0));
    let mut world = storage.world();
    world.spawn(Particle::new(v(42.5, 50.5), v(0.1, 0), STUFF)).unwrap();
    add(&mut world, block(20, 50, 50));
    world.step().unwrap();
    assert_eq!(world.particles().next().unwrap().position, v(60, 50.5));
}

#[test]
fn a_still_particle_leaves_a_body_by_an_axis_or_a_diagonal_and_never_through_a_wall() {
    let exit = |side, solid: fn(i32, i32) -> bool, lid: bool| {
        let mut storage = level(&Drawing::new(100, 100, solid), surface(0.0, 0.0));
        let mut world = storage.world();
        if lid {
            world.add_segment(Segment::new(v(0, 43), v(100, 43))).unwrap();
        }
        world.spawn(Particle::new(v(47.5, 44.5), Vec2::ZERO, STUFF)).unwrap();
        add(&mut world, block(side, 50, 50).with_kinematic(true));
        world.step().unwrap();
        let pixel = |grain: Particle| (grain.position.x.floor(), grain.position.y.floor());
        world.particles().next().map(pixel)
    };
    assert_eq!(exit(20, |_, _| false, false), Some((47, 39)));
    assert_eq!(exit(20, |_, y| y == 42, false), Some((39, 44)));
    assert_eq!(exit(20, |_, _| false, true), Some((39, 44)));
    let posts = |x: i32, y: i32| (x - 47).abs() + (y - 44).abs() == 4 && (x == 47 || y == 44);
    assert_eq!(exit(20, posts, false).map(|(x, y)| ((x - 47).abs() >= 4, y)), Some((true, 39)));
    assert_eq!(exit(20, |x, y| (x - 47).abs().max((y - 44).abs()) == 4, false), None);
    assert_eq!(exit(80, |_, _| false, false), None);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn none_is_left_inside_or_pushed_through_a_wall(seed: u64, speed in prop_oneof![0.2..3.0, 3.0..60.0], falls: bool, bounce in 0.0..1.0) {
        let walled = Drawing::new(64, 64, |x, y| x == 44 || y == 44);
        let mut storage = level(&walled, surface(bounce, 0.2));
        if falls {
            storage = with_gravity(storage);
        }
        let mut world = storage.world();
        world.add_segment(Segment::new(v(-1, 12), v(12, -1))).unwrap();
        crowds::scatter(&mut world, seed, 10, (12.0, 26.0), speed);
        let plough = add(&mut world, block(9, 20, 39.5).with_kinematic(true));
        world.spray(Spray::new(v(7, 7), STUFF).with_size(v(36, 36)).with_spread(s(speed)), 200).unwrap();
        let mut copy = storage.clone();
let (mut world, mut scalar) = (storage.world(), copy.world());
        for tick in 0..60 {
            let sweep = v(if tick % 30 < 15 { 2 } else { -2 }, 0);
            for (world, path) in [(&mut world, &mut CodePath::Vector), (&mut scalar, &mut CodePath::Scalar)] {
                world.set_velocity(plough, sweep).unwrap();
                world.step_with(&[], path).unwrap();
            }
            prop_assert_eq!(world.diff(&scalar), None);
            let bodies: Vec<_> = world.bodies().flat_map(|(id, _)| pieces(&world, id)).collect();
            for particle in world.particles() {
                let [x, y] = particle.position.to_f64();
                prop_assert!(x < 44.0 && y < 44.0 && x + y > 11.0, "{:?}", particle);
                prop_assert!(gap(&[Piece::point([x, y])], &bodies) > -0.0001, "{:?}", particle);
            }
        }
        prop_assert_eq!(world.particles().len(), 200);
    }
}
