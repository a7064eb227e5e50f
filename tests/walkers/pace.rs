//! The pace along the ground, and standing still on it.

use bitfall::{Gravity, MAX_SPEED, Surface};

use super::*;

const SPEEDS: [f64; 5] = [0.05, 0.3, 1.5, 4.0, 8.0];

/// Steers until x has changed by `run`. It must stay on the ground and never step back. Returns the
/// lengths of its ticks.
#[track_caller]
fn cross(hero: &mut Hero<'_>, run: f64, case: &str) -> Vec<f64> {
    let (goal, mut ticks) = (hero.at()[0] + run, Vec::new());
    hero.steer(run.signum());
    while (goal - hero.at()[0]) * run > 0.0 {
        let [x, y] = hero.step();
        assert!(x * run > 0.0, "{case}: it moves by {x} at {:?}", hero.at());
        assert!(hero.walker().ground().is_some(), "{case}: it is in the air at {:?}", hero.at());
        ticks.push(x.hypot(y));
    }
    ticks
}

#[track_caller]
fn assert_pace(ticks: &[f64], speed: f64, share: f64, case: &str) {
    let worst = ticks.iter().map(|tick| (tick / speed - 1.0).abs()).fold(0.0, f64::max);
    assert!(worst <= share, "{case}: a tick is off by {worst}");
}

fn each_case(mut check: impl FnMut(Shape, f64, f64, &str)) {
    for shape in SHAPES {
        for speed in SPEEDS {
            for way in [1.0, -1.0] {
                check(shape, speed, way, &format!("{shape:?} at {}", speed * way));
            }
        }
    }
}

#[test]
fn each_tick_on_a_slope_of_pixels_is_as_long_as_on_the_level() {
    for slope in [0.1, 0.25, 0.4, 0.5, 0.77, 0.95, 1.0] {
        each_case(|shape, speed, way, case| {
            let case = &format!("{case} on {slope}");
            let mut storage = pixels(200, 240, |x| 230.0 - x * slope);
            let place = [100.0 - 30.0 * way, 210.0 - (100.0 - 30.0 * way) * slope];
            let mut hero = Hero::landed(&mut storage, shape, place, brisk(speed));
            let from = hero.at();
            let ticks = cross(&mut hero, way * (200.0 * speed).min(60.0), case);
            assert_pace(&ticks, speed, 0.05, case);
            assert_near(hero.at()[1], from[1] - (hero.at()[0] - from[0]) * slope, 1.0);
        });
    }
}

#[test]
fn it_keeps_its_pace_and_its_feet_over_hills_of_pixels() {
    let floor = |x: f64| 60.0 + 14.0 * (x / 20.0).sin() + 2.0 * (x / 9.0).cos();
    each_case(|shape, speed, way, case| {
        let mut storage = pixels(240, 90, floor);
        let mut hero = Hero::landed(&mut storage, shape, [120.0 - 100.0 * way, 20.0], brisk(speed));
        let ticks = cross(&mut hero, way * (1300.0 * speed).min(200.0), case);
        // A lone step of a pixel is taken at once, so this is over stretches of 8 px.
        let window = (8.0 / speed) as usize;
        let means: Vec<_> =
            ticks.chunks_exact(window).map(|it| it.iter().sum::<f64>() / window as f64).collect();
        assert_pace(&means, speed, 0.1, case);
    });
}

#[test]
fn it_follows_segments_into_valleys_and_over_crests() {
    let line =
        [[0., 60.], [30., 60.], [50., 40.], [70., 60.], [90., 52.], [110., 70.], [150., 70.]];
    each_case(|shape, speed, way, case| {
        let mut storage = arena(150, 80);
        add_line(&mut storage.world(), &line);
        let mut hero = Hero::landed(&mut storage, shape, [75.0 - 55.0 * way, 40.0], brisk(speed));
        let ticks = cross(&mut hero, way * 105.0, case);
        // A tick that turns a corner of 90 degrees ends up to 30% nearer than the way is long.
        assert!(
            ticks.iter().all(|&tick| (0.7..1.05).contains(&(tick / speed))),
            "{case}: {ticks:?}"
        );
        assert_near(ticks.iter().sum::<f64>() / ticks.len() as f64 / speed, 1.0, 0.1);
    });
}

#[test]
fn it_walks_over_a_row_of_bodies_and_hardly_moves_them() {
    for kinematic in [true, false] {
        each_case(|shape, speed, way, case| {
            let mut storage = arena(120, 60);
            let row = (0..12).map(|at| block([9.9, 8.0], 5.0 + 10.0 * f64::from(at), 56.0));
            for body in row {
                storage.world().spawn_body(body.with_kinematic(kinematic)).unwrap();
            }
            let mut hero =
                Hero::landed(&mut storage, shape, [60.0 - 40.0 * way, 46.0], brisk(speed));
            hero.run(3);
            let ticks = cross(&mut hero, way * (400.0 * speed).min(80.0), case);
            assert_pace(&ticks, speed, 0.1, case);
            assert!(matches!(hero.walker().ground().unwrap().surface, Surface::Body(_)));
            // A disc is a wedge in each crack.
            let room = if shape == SHAPES[0] { 0.02 } else { 1.0 };
            for (id, body) in hero.world.bodies().take(12) {
                assert_near(body.position.x.to_f64(), 5.0 + 10.0 * f64::from(id.index), room);
            }
        });
    }
}

#[test]
fn it_stands_still_on_a_slope_and_sleeps() {
    for (shape, slope) in SHAPES.into_iter().flat_map(|it| [(it, 0.3), (it, 1.0)]) {
        let mut line = arena(100, 120);
        add_line(&mut line.world(), &[[0.0, 110.0], [100.0, 110.0 - 100.0 * slope]]);
        for mut storage in [line, pixels(100, 120, |x| 110.0 - x * slope)] {
            let mut hero = Hero::landed(&mut storage, shape, [50.3, 20.0], brisk(1.0));
            let place = hero.at();
            hero.run(100);
            assert_eq!((hero.at(), hero.body().resting), (place, true));
            assert_near(place[0], 50.3, 0.001);
            let [x, y] = hero.walker().ground().unwrap().normal.unit().to_f64();
            assert_near(x / y, slope, 0.07);
        }
    }
}

#[test]
fn it_reaches_its_pace_and_stops_as_its_acceleration_says() {
    let mut storage = arena(200, 40);
    let walk = Walk::new(s(2)).with_acceleration(s(0.5));
    let mut hero = Hero::landed(&mut storage, SHAPES[0], [20.0, 35.0], walk);
    hero.steer(0.75);
    assert_eq!([(); 4].map(|()| hero.step()[0]), [0.5, 1.0, 1.5, 1.5]);
    hero.steer(0.0);
    assert_eq!([(); 4].map(|()| hero.step()[0]), [1.0, 0.5, 0.0, 0.0]);
}

#[test]
fn up_is_against_gravity_whichever_way_that_pulls() {
    // The floor of a world, seen from a gravity that is tilted by 0.4, and its ceiling and its side.
    for (pull, place, stride) in [
        ([0.1, 0.25], [50.0, 90.0], [1.5, 0.0]),
        ([0.0, -0.25], [50.0, 10.0], [1.5, 0.0]),
        ([0.25, 0.0], [90.0, 70.0], [0.0, -1.5]),
    ] {
        let mut storage = arena(100, 100);
        storage.world().set_force(0, Gravity::new(v(pull[0], pull[1]), MAX_SPEED)).unwrap();
        let mut hero = Hero::landed(&mut storage, SHAPES[0], place, brisk(1.5));
        hero.run(1);
        assert_eq!(hero.step(), [0.0; 2]);
        hero.steer(1.0);
        assert_eq!([(); 3].map(|()| hero.step()), [stride; 3]);
        hero.steer(0.0);
        hero.run(1);
        hero.jump(3.0);
        let ([x, y], weight) = (hero.step(), f64::hypot(pull[0], pull[1]));
        assert_near(x, -pull[0] / weight * (3.0 - weight), 0.001);
        assert_near(y, -pull[1] / weight * (3.0 - weight), 0.001);
    }
}
