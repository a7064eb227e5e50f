//! Steps, ledges and what is too steep.

use super::*;

#[test]
fn it_climbs_a_step_of_its_height_and_no_more() {
    for shape in SHAPES {
        for (speed, height) in [(0.05, 3.0), (1.5, 2.0), (1.5, 4.0), (8.0, 4.0), (1.5, 8.0)] {
            for (step, climbs) in [(height, true), (height + 1.0, false)] {
                let floor = |x| if x < 30.0 { 40.0 } else { 40.0 - step };
                let (mut line, mut body) = (arena(60, 50), arena(60, 40));
                let top = 40.0 - step;
                add_line(&mut line.world(), &[[0.0, 40.0], [30.0, 40.0], [30.0, top], [60.0, top]]);
                let ledge = block([30.0, step], 45.0, 40.0 - step / 2.0).with_kinematic(true);
                body.world().spawn_body(ledge).unwrap();
                for (kind, mut storage) in
                    [pixels(60, 50, floor), line, body].into_iter().enumerate()
                {
                    let mut hero = Hero::landed(&mut storage, shape, [22.0, 34.0], brisk(speed));
                    hero.set_step_height(height);
                    hero.steer(1.0);
                    let case = format!("{shape:?} at {speed}, {step} px of kind {kind}");
                    for _ in 0..(22.0 / speed) as u32 + 1 {
                        assert!(
                            hero.step()[0] >= 0.0 && hero.walker().ground().is_some(),
                            "{case}"
                        );
                    }
                    assert_eq!(hero.at()[0] > 36.0, climbs, "{case}: {:?}", hero.at());
                    assert_eq!(hero.walker().at_wall, !climbs, "{case}");
                    assert_near(hero.at()[1], if climbs { 35.0 - step } else { 35.0 }, 0.01);
                }
            }
        }
    }
}

#[test]
fn a_flight_of_stairs_takes_as_long_as_its_slope_would() {
    for (shape, way) in SHAPES.into_iter().flat_map(|it| [(it, 1.0), (it, -1.0)]) {
        let mut storage = pixels(200, 230, |x| 220.0 - (x / 4.0).floor() * 4.0);
        let place = [100.0 - 70.0 * way, 100.0 + 70.0 * way];
        let mut hero = Hero::landed(&mut storage, shape, place, brisk(1.5));
        hero.set_step_height(4.0);
        hero.steer(way);
        hero.run(10);
        let from = hero.body().position;
        assert!((0..100).all(|_| hero.step()[0] * way > 0.0 && hero.walker().ground().is_some()));
        assert_near(norm(hero.body().position - from), 150.0, 15.0);
    }
}

#[test]
fn it_stops_at_what_is_too_steep_even_with_a_step_height() {
    for (shape, slope) in SHAPES.into_iter().flat_map(|it| [(it, 1.3), (it, 2.0), (it, 3.0)]) {
        for (speed, height) in [(0.3, 0.0), (1.5, 4.0), (8.0, 4.0)] {
            let mut line = arena(80, 130);
            add_line(
                &mut line.world(),
                &[[0.0, 120.0], [30.0, 120.0], [60.0, 120.0 - 30.0 * slope]],
            );
            for mut storage in [line, pixels(80, 130, |x| 120.0 - (x - 30.0).max(0.0) * slope)] {
                let mut hero = Hero::landed(&mut storage, shape, [15.0, 110.0], brisk(speed));
                hero.set_step_height(height);
                hero.steer(1.0);
                let case = format!("{shape:?} at {speed} on {slope}");
                assert!((0..100).all(|_| hero.step()[0] >= 0.0), "{case}");
                assert!(hero.at()[1] >= 113.9 - height, "{case}: {:?}", hero.at());
                assert_eq!(hero.step(), [0.0; 2], "{case}");
                assert!(hero.walker().at_wall && hero.walker().ground().is_some(), "{case}");
            }
        }
    }
}

#[test]
fn it_slides_off_what_is_too_steep_however_it_is_steered() {
    for (shape, slope) in SHAPES.into_iter().flat_map(|it| [1.1, 1.3, 1.5, 3.0].map(|by| (it, by)))
    {
        for steer in [0.0, 1.0] {
            let mut line = arena(80, 130);
            add_line(
                &mut line.world(),
                &[[0.0, 120.0], [30.0, 120.0], [70.0, 120.0 - 40.0 * slope]],
            );
            for mut storage in [line, pixels(80, 130, |x| 120.0 - (x - 30.0).max(0.0) * slope)] {
                let body = Body::new(shape, v(50, 103.0 - 20.0 * slope), STUFF);
                let mut hero = Hero::new(&mut storage, body.with_steer(v(steer, 0)), brisk(1.5));
                let case = format!("{shape:?} on {slope}, steered by {steer}");
                assert!((0..60).all(|_| hero.step()[1] >= -0.01), "{case}");
                assert!(hero.at()[1] > 113.9, "{case}: {:?}", hero.at());
            }
        }
    }
}

#[test]
fn it_steps_down_by_its_snap_and_falls_off_what_is_deeper() {
    for (drop, stays) in [(4.0, true), (5.0, false)] {
        let mut storage = pixels(80, 50, |x| if x < 30.0 { 30.0 } else { 30.0 + drop });
        let mut hero = Hero::landed(&mut storage, SHAPES[0], [20.0, 24.0], brisk(1.5));
        hero.steer(1.0);
        let grounded = (0..25).filter(|_| hero.step()[0] > 0.0 && hero.walker().ground().is_some());
        assert_eq!(grounded.count() == 25, stays);
        assert_eq!(hero.at()[1], 25.0 + drop);
    }
}

#[test]
fn it_enters_a_tunnel_of_just_its_height_over_a_step() {
    let rock = Drawing::new(60, 50, |x, y| y >= 40 || (x >= 30 && !(28..38).contains(&y)));
    let mut storage = furnished(&rock.setup(LIMITS));
    let mut hero = Hero::landed(&mut storage, SHAPES[0], [20.0, 35.0], brisk(1.0));
    hero.set_step_height(6.0);
    hero.steer(1.0);
    hero.run(30);
    assert_near(hero.at()[0], 50.0, 0.1);
    assert_eq!(hero.at()[1], 33.0);
}

#[test]
fn it_can_jump_out_of_a_notch_between_two_steep_slopes() {
    for shape in SHAPES {
        let mut storage = arena(60, 100);
        add_line(&mut storage.world(), &[[10.0, 30.0], [30.0, 90.0], [50.0, 30.0]]);
        let mut hero = Hero::new(&mut storage, Body::new(shape, v(27, 30), STUFF), brisk(1.0));
        hero.run(60);
        assert!(hero.body().resting && hero.walker().can_jump(), "{:?}", hero.walker());
        hero.jump(3.0);
        assert_eq!(hero.step(), [0.0, -2.75]);
    }
}
