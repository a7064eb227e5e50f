//! Authored shapes.

use std::f64::consts::TAU;

use bitfall::{Error, Particle, Random, Segment, Spray, Vec2};
use bitfall_tests::seeded;
use proptest::prelude::*;

use crate::model::{Piece, gap, pieces};
use crate::*;

/// A concave star about (50, 50), with sharp joints. With `whole`, they lie on the pixel grid.
fn star(seed: u64, whole: bool) -> Vec<Vec2> {
    let mut random = Random::new(seed);
    let point = |index: i32| {
        let ((y, x), reach) =
            ((f64::from(index) / 24.0 * TAU).sin_cos(), 18.0 + 30.0 * random.share().to_f64());
        let snap = |value: f64| if whole { value.round() } else { value };
        v(snap(50.0 + reach * x), snap(50.0 + reach * y))
    };
    (0..24).map(point).collect()
}

/// By counting crossings, in floats.
fn is_inside(polygon: &[Vec2], point: Vec2) -> bool {
    let [x, y] = point.to_f64();
    let sides =
        polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(a, b)| (a.to_f64(), b.to_f64()));
    sides
        .filter(|(a, b)| {
            (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
        })
        .count()
        % 2
        == 1
}

fn outline(world: &mut World<'_>, segments: impl Iterator<Item = Segment>) {
    segments.for_each(|segment| _ = world.add_segment(segment).unwrap());
}

#[test]
fn a_slope_of_many_segments_is_one_smooth_slide() {
    let ramp: Vec<_> = (0..=60).map(|step| v(10 * step, 20 + 5 * step)).collect();
    let [walker, ball, _] = each_shape(20, 20);
    for body in [Some(walker), Some(ball), None] {
        let mut storage = arena(700, 400, surface(0.0, 0.0).with_grip(s(0)));
        let mut world = storage.world();
        world.add_force(FREE_FALL).unwrap();
        outline(&mut world, Segment::polyline(&ramp));
        match body {
            Some(body) => _ = add(&mut world, body),
            None => world.spawn(Particle::new(v(20, 25), Vec2::ZERO, STUFF)).unwrap(),
        }
        run(&mut world, 90);
        let velocity = world
            .particles()
            .map(|particle| particle.velocity)
            .chain(world.bodies().map(|(_, body)| body.velocity))
            .next();
        // All of gravity's part along the slope, for the whole time.
        assert!(
            norm(velocity.unwrap() - v(0.4, 0.2) * s(0.25 * 90.0)) < 0.01,
            "{body:?} {velocity:?}"
        );
    }
}

#[test]
fn things_rest_on_a_gentle_segment_until_it_is_cleared() {
    let mut storage = with_gravity(arena(100, 100, surface(0.3, 0.3)));
    let mut world = storage.world();
    world.add_segment(Segment::new(v(0, 40), v(100, 60))).unwrap();
    let ids =
        [0, 1, 2].map(|index| add(&mut world, each_shape(20 + 20 * index, 30)[index as usize]));
    world.spawn(Particle::new(v(5, 30), Vec2::ZERO, STUFF)).unwrap();
    let heights = |world: &World<'_>| {
        let bodies = ids.map(|id| (get(world, id).resting, get(world, id).position.y.floor()));
        bodies
            .into_iter()
            .chain(world.particles().map(|grain| (grain.resting, grain.position.y.floor())))
            .collect::<Vec<_>>()
    };
    run(&mut world, 100);
    assert!(heights(&world).iter().all(|&(resting, y)| resting && y < 55), "{:?}", heights(&world));
    world.clear_segments();
    run(&mut world, 100);
    assert!(heights(&world).iter().all(|&(resting, y)| resting && y > 90), "{:?}", heights(&world));
    assert_eq!(world.add_segment(Segment::new(v(1, 1), v(1, 1))), Err(Error::BadSegment));
    assert_eq!(world.add_segment(Segment::new(v(1, 1), v(30_000, 1))), Err(Error::BadSegment));
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn a_particle_reflects_about_the_true_normal(slope in 0.0..TAU, incidence in -1.5..1.5f64, speed in 1.0..180.0) {
        let mut storage = arena(1000, 1000, surface(1.0, 0.0));
        let mut world = storage.world();
        let heading = |angle: f64| v(angle.cos() * 100.0, angle.sin() * 100.0);
        world.add_segment(Segment::new(v(500, 500) - heading(slope), v(500, 500) + heading(slope))).unwrap();
        let velocity = |angle: f64| heading(slope + angle) * s(speed) / s(100);
        let angle = TAU / 4.0 + incidence;
        world.spawn(Particle::new(v(500, 500) - velocity(angle) * s(0.5), velocity(angle), STUFF)).unwrap();
        world.step().unwrap();
        prop_assert!(norm(world.particles().next().unwrap().velocity - velocity(-angle)) < 0.0004 * speed);
    }

    #[test]
    fn nothing_leaks_at_a_joint(seed: u64, whole: bool, falls: bool, bounce in prop_oneof![Just(1.0), 0.0..1.0], speed in prop_oneof![0.5..4.0, 4.0..250.0]) {
        let (polygon, mut random) = (star(seed, whole), Random::new(seed));
        let grit = Drawing::new(100, 100, |x, y| (x - 50).abs().max((y - 50).abs()) > 14 && random.below(60) == 0);
        let mut storage = level(&grit, surface(bounce, 0.0));
        if falls {
            storage = with_gravity(storage);
        }
        let mut world = storage.world();
        outline(&mut world, Segment::polygon(&polygon));
        // Some are aimed exactly at the joints.
        for &joint in &polygon {
            world.spawn(Particle::new(v(50, 50), joint - v(50, 50), STUFF)).unwrap();
        }
        for _ in 0..76 {
            world.spawn(Particle::new(v(50, 50), Vec2::new(random.spread(s(speed)), random.spread(s(speed))), STUFF)).unwrap();
        }
        world.spray(Spray::new(Vec2::ZERO, STUFF).with_size(v(100, 100)).with_spread(s(speed)).with_tag(1), 100).unwrap();
        crowds::scatter(&mut world, seed, 8, (42.0, 16.0), speed);
        let ids: Vec<_> = world.bodies().map(|(id, _)| id).collect();
        ids.iter().for_each(|&id| world.set_body(id, get(&world, id).with_hits_particles(false)).unwrap());
        let dots = |side: Segment| (0..16).map(move |step| side.from + (side.to - side.from) * s(f64::from(step) / 16.0));
        let rim: Vec<_> = world.segments().flat_map(dots).map(|dot| Piece::point(dot.to_f64())).collect();
        for _ in 0..80 {
            world.step().unwrap();
            for particle in world.particles() {
                prop_assert_eq!(is_inside(&polygon, particle.position), particle.tag == 0, "{:?}", particle);
            }
            for own in ids.iter().map(|&id| pieces(&world, id)) {
                prop_assert!(is_inside(&polygon, v(own[0].center[0], own[0].center[1])) && gap(&own, &rim) > -0.002, "{:?}", own);
            }
        }
    }
}
