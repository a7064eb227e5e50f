//! Jumps, flight, and what is one-way.

use bitfall::time::Retime;
use bitfall::{Command, Surface};

use super::*;

/// The highest that it gets before it is on the ground again.
fn peak(hero: &mut Hero<'_>) -> f64 {
    let (floor, mut top) = (hero.at()[1], f64::MAX);
    while hero.step() != [0.0; 2] || hero.walker().ground().is_none() {
        top = top.min(hero.at()[1]);
    }
    (floor - top).max(0.0)
}

#[test]
fn a_jump_under_a_low_ceiling_keeps_its_pace() {
    let rock = Drawing::new(200, 40, |_, y| !(14..30).contains(&y));
    let mut storage = furnished(&rock.setup(LIMITS));
    let mut hero = Hero::landed(&mut storage, SHAPES[0], [20.0, 25.0], Walk::new(s(1.5)));
    hero.steer(1.0);
    hero.run(9);
    hero.jump(5.0);
    for (fall, at_ceiling) in [(-4.75, false), (-1.25, true), (0.25, false), (0.5, false)] {
        assert_eq!((hero.step(), hero.walker().at_ceiling), ([1.5, fall], at_ceiling));
    }
}

#[test]
fn it_slides_up_and_down_a_wall_as_in_free_flight() {
    for shape in SHAPES {
        let mut tiles = arena(60, 100);
        for row in 0..12 {
            let tile = block([8.0, 8.0], 34.0, 96.0 - 8.0 * f64::from(row));
            tiles.world().spawn_body(tile.with_kinematic(true)).unwrap();
        }
        for mut storage in [tiles, pixels(60, 100, |x| if x < 30.0 { 100.0 } else { 0.0 })] {
            let mut hero = Hero::landed(&mut storage, shape, [20.0, 95.0], brisk(1.5));
            hero.steer(1.0);
            hero.run(9);
            hero.jump(5.0);
            for tick in 1..39 {
                assert_near(hero.step()[1], 0.25 * f64::from(tick) - 5.0, 0.001);
                assert!(hero.walker().at_wall);
            }
        }
    }
}

#[test]
fn a_jump_is_as_high_and_as_far_at_every_rate() {
    let measure = |rate: u16, cut_at: Option<u32>| {
        let (mut storage, retime) = (arena(400, 100), Retime::new(60, rate).unwrap());
        storage.world().set_force(0, retime.force(FREE_FALL.into())).unwrap();
        let walk = retime.walk(Walk::new(s(1.5)));
        let mut hero = Hero::landed(&mut storage, SHAPES[0], [20.0, 95.0], walk);
        hero.steer(1.0);
        hero.run(retime.ticks(20));
        hero.world.apply(retime.command(Command::Jump(hero.id, s(4)), &hero.world)).unwrap();
        let (from, mut top) = (hero.at(), f64::MAX);
        for tick in 0.. {
            if cut_at.map(|at| retime.ticks(at)) == Some(tick) {
                hero.world.cut_jump(hero.id).unwrap();
            }
            hero.step();
            top = top.min(hero.at()[1]);
            if let Some(landing) = hero.world.contacts().next() {
                return [from[1] - top, landing.point.x.to_f64() - from[0]];
            }
        }
        unreachable!()
    };
    // From a true speed of 3.875. The cut leaves half of 2.375, at a height of 18.75.
    for (cut_at, height, distance) in [(None, 30.03, 46.5), (Some(6), 21.57, 35.83)] {
        for rate in [30, 60, 120] {
            let measured = measure(rate, cut_at);
            assert_near(measured[0] / height, 1.0, 0.01);
            assert_near(measured[1] / distance, 1.0, 0.01);
        }
    }
}

#[test]
fn it_jumps_only_from_the_ground_and_is_cut_short_only_once() {
    let mut storage = arena(60, 100);
    let mut hero = Hero::new(&mut storage, block([6.0, 10.0], 20.0, 95.0), brisk(1.0));
    hero.jump(4.0);
    assert_eq!(hero.step()[1], -3.75);
    hero.jump(9.0);
    assert_eq!(hero.step()[1], -3.5);
    hero.world.cut_jump(hero.id).unwrap();
    assert_eq!(hero.step()[1], -1.5625);
    hero.world.cut_jump(hero.id).unwrap();
    assert_eq!(hero.step()[1], -1.3125);
    hero.run(40);
    hero.jump(4.0);
    assert_eq!(peak(&mut hero), 30.0);
}

#[test]
fn it_can_jump_for_the_ticks_of_its_grace_after_a_ledge() {
    for (grace, late) in [(0, 0), (1, 0), (1, 1), (5, 4), (5, 5)] {
        let mut storage = pixels(80, 200, |x| if x < 30.0 { 30.0 } else { 200.0 });
        let mut hero =
            Hero::landed(&mut storage, SHAPES[0], [20.0, 24.0], brisk(1.5).with_grace(grace));
        hero.steer(1.0);
        while hero.walker().ground().is_some() {
            hero.step();
        }
        hero.run(late.into());
        assert_eq!(hero.walker().can_jump(), late < grace);
        hero.jump(4.0);
        assert_eq!(hero.step() == [1.5, -3.75], late < grace);
        assert!(!hero.walker().can_jump());
    }
}

#[test]
fn it_is_steered_in_the_air_by_its_air_acceleration() {
    let mut storage = arena(200, 100);
    storage.world().add_force(bitfall::Air::DEFAULT).unwrap();
    let walk = brisk(1.0).with_air_acceleration(s(0.375));
    let mut hero = Hero::new(&mut storage, block([6.0, 10.0], 20.0, 10.0), walk);
    hero.steer(1.0);
    assert_eq!([(); 4].map(|()| hero.step()[0]), [0.375, 0.75, 1.0, 1.0]);
    hero.steer(0.0);
    assert_eq!([(); 4].map(|()| hero.step()[0]), [0.625, 0.25, 0.0, 0.0]);
}

#[test]
fn it_jumps_up_through_what_is_one_way_and_drops_down_through_it() {
    for shape in SHAPES {
        let (mut line, mut body) = (arena(60, 100), arena(60, 100));
        line.world().add_segment(Segment::new(v(5, 80), v(55, 80)).with_one_way(true)).unwrap();
        let plank = block([50.0, 4.0], 30.0, 82.0).with_kinematic(true).with_one_way(true);
        body.world().spawn_body(plank).unwrap();
        for mut storage in [line, body] {
            let mut hero = Hero::landed(&mut storage, shape, [30.0, 95.0], brisk(1.0));
            for (jumps, y) in [(false, 95.0), (true, 75.0), (false, 95.0)] {
                match jumps {
                    true => hero.jump(4.0),
                    false => hero.world.drop_through(hero.id).unwrap(),
                }
                hero.run(40);
                assert_near(hero.at()[1], y, 0.001);
                assert_eq!(hero.walker().ground().unwrap().surface == Surface::Edge, !jumps);
            }
        }
    }
}
