//! Slopes of pixels, against the same slopes as straight lines.

use bitfall::{Segment, Vec2};
use bitfall_tests::shorthand::FREE_FALL;

use crate::*;

/// Solid under a line that falls by `slope` from (0, 20), or from (200, 20) if that is negative.
fn hill(slope: f64) -> Drawing {
    let drawing = Drawing::new(200, 200, |x, y| {
        f64::from(y) + 0.5 > 20.0 + (f64::from(x) + 0.5) * slope.abs()
    });
    if slope < 0.0 { drawing.mirrored() } else { drawing }
}

/// Each shape and a small disc, `along` a hill and `above` its line.
fn over(slope: f64, along: f64, above: f64) -> impl Iterator<Item = Body> {
    let (x, y) =
        (if slope < 0.0 { 200.0 - along } else { along }, 20.0 + along * slope.abs() - above);
    each_shape(x, y).into_iter().chain([disc(2, x, y)])
}

fn degrees(a: Vec2, [x, y]: [f64; 2]) -> f64 {
    let [ax, ay] = a.to_f64();
    (ax * y - ay * x).atan2(ax * x + ay * y).to_degrees().abs()
}

const SLOPES: [f64; 9] = [0.125, 0.25, 0.3, 0.5, -0.5, 0.7, 1.0, -1.5, 2.0];

#[test]
fn a_bounce_is_about_the_slope_and_not_its_steps() {
    for (slope, place) in
        SLOPES.into_iter().flat_map(|slope| (0..12).map(move |place| (slope, place)))
    {
        for body in over(slope, 40.0 + 1.37 * f64::from(place), 17.0) {
            let mut storage = level(&hill(slope), surface(1.0, 0.0));
            let mut world = storage.world();
            let id = add(&mut world, body.with_velocity(v(0, 4)));
            run(&mut world, 5);
            let (wanted, velocity) = ([2.0 * slope, slope * slope - 1.0], get(&world, id).velocity);
            // Chords of up to 16 px follow a slope of a longer period only roughly.
            let tolerance = if [0.3, 0.7].contains(&slope) { 6.0 } else { 0.1 };
            assert!(
                degrees(velocity, wanted) < tolerance,
                "{slope} {place} {:?} {velocity:?}",
                body.shape
            );
        }
    }
}

#[test]
fn grip_holds_on_a_gentle_slope_and_not_on_a_steep_one() {
    for slope in SLOPES {
        for body in over(slope, 30.0, 7.0 + 4.0 * slope.abs()) {
            let mut storage =
                with_gravity(level(&hill(slope), surface(0.0, 0.2).with_grip(s(0.6))));
            let mut world = storage.world();
            let id = add(&mut world, body);
            run(&mut world, 60);
            let (now, holds) = (get(&world, id), slope.abs() < 0.6);
            let way = (now.position.x - body.position.x).abs();
            assert_eq!((now.resting, way < s(20)), (holds, holds), "{slope} {now:?}");
        }
    }
}

#[test]
fn a_slide_gains_all_of_gravitys_part_along_the_slope() {
    for slope in [0.125, 0.5, -0.5, 1.0] {
        for body in over(slope, 20.0, 6.0 + 4.0 * slope.abs()) {
            let mut storage = level(&hill(slope), surface(0.0, 0.0).with_grip(s(0)));
            let mut world = storage.world();
            world.add_force(FREE_FALL).unwrap();
            let id = add(&mut world, body);
            run(&mut world, 40);
            let speed = 0.25 * 40.0 * slope / (1.0 + slope * slope);
            let velocity = get(&world, id).velocity;
            assert!(
                norm(velocity - v(speed, speed * slope)) < 0.02,
                "{slope} {:?} {velocity:?}",
                body.shape
            );
        }
    }
}

#[test]
fn a_slide_turns_up_a_ramp_at_its_foot() {
    let ramp = Drawing::new(200, 61, |x, y| y == 60 || 4 * (60 - y) <= x - 100);
    for (body, of_pixels) in
        each_shape(60.5, 56).into_iter().flat_map(|it| [(it, false), (it, true)])
    {
        let ice = surface(0.0, 0.0).with_grip(s(0));
        let mut storage =
            with_gravity(if of_pixels { level(&ramp, ice) } else { arena(200, 60, ice) });
        let mut world = storage.world();
        if !of_pixels {
            world.add_segment(Segment::new(v(100, 60), v(200, 35))).unwrap();
        }
        let id = add(&mut world, body.with_velocity(v(3, 0)));
        let mut x = body.position.x;
        for tick in 0..20 {
            world.step().unwrap();
            let step =
                get(&world, id).position.x - std::mem::replace(&mut x, get(&world, id).position.x);
            assert!(step > s(2.2), "{step:?} at {tick}: {of_pixels} {:?}", body.shape);
        }
        assert!(get(&world, id).position.y < s(53));
    }
}
