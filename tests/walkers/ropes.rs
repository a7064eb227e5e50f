//! Walkers that hang from joints, are held back by them, or carry things by them.

use bitfall::{Anchor, Chain, Joint, JointId};
use bitfall_tests::script::saved;

use super::*;

const NAIL: Vec2 = Vec2::from_int(200, 100);

/// A quarter of the default air acceleration, at a speed of 1.5.
const PUMP: f64 = 1.5 / 32.0;

fn yard(height: u16) -> HeapStorage {
    furnished(&Setup::new(400, height, LIMITS.with_joints(14)))
}

fn aloft(storage: &mut HeapStorage, x: f64, y: f64) -> Hero<'_> {
    let body = block([6.0, 10.0], x, y).with_mass(Some(s(4))).with_thrust(s(PUMP));
    Hero::new(storage, body, Walk::new(s(1.5)))
}

impl Hero<'_> {
    fn grab(&mut self, length: f64) -> JointId {
        let rope = Joint::rope(self.id, self.body().position, None, NAIL, s(length));
        self.world.add_joint(rope).unwrap()
    }

    /// Steers the way that it swings.
    fn pump(&mut self) {
        self.steer(if self.body().velocity.x < s(0) { -1.0 } else { 1.0 });
    }
}

#[test]
fn it_swings_as_a_plain_body_with_a_thrust_does() {
    let steers: [fn(&mut Hero<'_>); 3] = [|it| it.steer(0.0), |it| it.steer(1.0), |it| it.pump()];
    for (is_chain, (case, steer)) in
        [false, true].into_iter().flat_map(|it| [it; 3].into_iter().zip(steers.iter().enumerate()))
    {
        let (mut first, mut second) = (yard(400), yard(400));
        let mut both = [aloft(&mut first, 170.0, 160.0), aloft(&mut second, 170.0, 160.0)];
        for hero in &mut both {
            hero.steer(1.0);
            hero.run(12);
        }
        let [walker, plain] = &mut both;
        assert_eq!(walker.walker().pace, s(1.5));
        plain.world.set_walk(plain.id, None).unwrap();
        for hero in &mut both {
            hero.world.teleport(hero.id, v(200, 180)).unwrap();
            hero.world.set_velocity(hero.id, v(1.5, 0)).unwrap();
            if is_chain {
                let chain = Chain::new(NAIL, v(200, 180), 10, STUFF).with_mask(0);
                hero.world.add_chain(chain.with_end(Anchor::Body(hero.id))).unwrap();
            } else {
                hero.grab(80.6);
            }
        }
        let mut widest = 0.0f64;
        // Until the pumped one is at four times its speed.
        for tick in 0..175 {
            for hero in &mut both {
                steer(hero);
                hero.step();
            }
            let apart = norm(both[0].body().position - both[1].body().position);
            assert!(apart < 0.05, "chain {is_chain}, case {case}, tick {tick}: {apart}");
            widest = widest.max((both[0].at()[0] - 200.0).abs());
        }
        assert!(
            widest > [[25.0, 40.0, 55.0], [12.0, 20.0, 30.0]][usize::from(is_chain)][case],
            "chain {is_chain}, case {case}: {widest}"
        );
    }
}

#[test]
fn a_held_steer_swings_it_about_the_angle_of_its_thrust_at_the_speed_that_it_reports() {
    let mut storage = yard(400);
    let mut hero = aloft(&mut storage, 200.0, 180.0);
    hero.grab(80.0);
    hero.steer(1.0);
    let mut widest = 0.0f64;
    for _ in 0..900 {
        let before = hero.body().velocity.x.to_f64();
        let [moved, _] = hero.step();
        let (speed, pace) = (hero.body().velocity.x.to_f64(), hero.walker().pace.to_f64());
        assert_near(moved, (before + speed) / 2.0, 0.05);
        assert_near(pace, speed.clamp(0.0, 1.5), 0.001);
        assert!(!hero.walker().at_wall && !hero.walker().at_ceiling);
        widest = widest.max(hero.at()[0] - 200.0);
    }
    assert_near(widest, 80.0 * (2.0 * (PUMP / 0.25).atan()).sin(), 0.5);
}

#[test]
fn a_steer_on_a_slack_rope_takes_it_to_four_times_its_speed_at_most() {
    let mut storage = furnished(&Setup::new(4000, 8000, LIMITS.with_joints(1)));
    let mut hero = aloft(&mut storage, 200.0, 100.0);
    hero.grab(7000.0);
    hero.steer(1.0);
    hero.run(160);
    assert_near(hero.step()[0], 6.0, 0.001);
}

#[test]
fn it_lets_go_with_the_velocity_that_it_has() {
    for (ticks, steer) in (100..200).step_by(9).flat_map(|it| [(it, 0.0), (it, 1.0)]) {
        let mut storage = yard(900);
        let mut hero = aloft(&mut storage, 200.0, 180.0);
        let rope = hero.grab(80.0);
        for _ in 0..ticks {
            hero.pump();
            hero.step();
        }
        let [x, y] = hero.body().velocity.to_f64();
        hero.world.remove_joint(rope).unwrap();
        hero.steer(steer);
        assert_near(hero.step()[1], y + 0.25, 0.001);
        hero.run(10);
        // A steer adds the pace that it lacks.
        assert_near(hero.step()[0], x + steer * (1.5 - x.clamp(0.0, 1.5)), 0.001);
    }
}

#[test]
fn it_jumps_off_a_rope_or_a_chain_once_and_within_its_grace() {
    for (is_chain, late) in [(false, 0), (false, 5), (false, 6), (true, 0), (true, 6)] {
        let mut storage = yard(400);
        let mut hero = aloft(&mut storage, 152.0, 164.0);
        let grip = if is_chain {
            let end = hero.world.add_chain(Chain::new(NAIL, v(152, 164), 10, STUFF).with_mask(0));
            hero.world.add_joint(Joint::hinge(hero.id, end.ok(), v(152, 164))).unwrap()
        } else {
            hero.grab(80.0)
        };
        hero.run(3);
        for _ in 0..30 {
            hero.step();
            assert!(hero.walker().can_jump() && hero.walker().ground().is_none());
        }
        hero.world.remove_joint(grip).unwrap();
        hero.run(late);
        let [x, y] = hero.body().velocity.to_f64();
        for _ in 0..2 {
            hero.jump(4.0);
            assert_near(hero.step()[0], x, 0.001);
        }
        assert_near(hero.step()[1], if late <= 5 { -4.0 } else { y } + 0.75, 0.001);
    }
}

#[test]
fn it_falls_asleep_on_a_rope_and_can_still_jump_off() {
    let mut storage = yard(400);
    let mut hero = aloft(&mut storage, 200.0, 179.0);
    let rope = hero.grab(80.0);
    hero.run(100);
    assert!(hero.body().resting);
    hero.world.remove_joint(rope).unwrap();
    hero.jump(4.0);
    assert_eq!(hero.step(), [0.0, -3.75]);
}

#[test]
fn a_wall_stops_its_swing_and_the_floor_ends_it() {
    let mut storage = yard(400);
    add_line(&mut storage.world(), &[[205.0, 150.0], [205.0, 250.0]]);
    let mut hero = aloft(&mut storage, 152.0, 164.0);
    let rope = hero.grab(80.0);
    hero.steer(1.0);
    hero.run(60);
    assert_near(hero.at()[0], 202.0, 0.01);
    assert!(hero.walker().at_wall && norm(hero.body().velocity) < 0.01);
    for tick in 0..220 {
        hero.world.set_target(rope, NAIL + v(0, 1 + tick)).unwrap();
        hero.step();
    }
    assert!(hero.walker().ground().is_some());
    hero.steer(-1.0);
    hero.run(8);
    assert_near(hero.step()[0], -1.5, 0.001);
}

#[test]
fn a_slack_rope_leaves_its_walks_and_jumps_alone() {
    let (mut first, mut second) = (yard(130), yard(130));
    let mut both = [aloft(&mut first, 200.0, 125.0), aloft(&mut second, 200.0, 125.0)];
    both[0].grab(150.0);
    for tick in 0..90 {
        for hero in &mut both {
            hero.steer([1.0, 0.0, -1.0][tick / 15 % 3]);
            if tick % 40 == 5 {
                hero.jump(3.0);
            }
            hero.step();
        }
        assert!(norm(both[0].body().position - both[1].body().position) < 0.05, "{tick}");
    }
}

#[test]
fn a_leash_stops_it_and_a_winch_lifts_it() {
    for (floor, speed) in [(105, 0.4), (105, 1.5), (165, 0.4), (165, 1.5), (165, 4.0)] {
        let mut storage = yard(floor);
        let mut hero = aloft(&mut storage, 200.0, f64::from(floor) - 5.0);
        hero.world.set_walk(hero.id, Some(Walk::new(s(speed)))).unwrap();
        let rope = hero.grab(80.0);
        hero.steer(1.0);
        for tick in 0..400 {
            hero.step();
            let length = norm(hero.body().position - NAIL);
            assert!(length < 80.5 + speed / 2.0, "{floor}, {speed}, {tick}: {length}");
        }
        if speed < 1.0 || floor == 105 {
            assert!(
                hero.walker().pace < s(speed / 4.0) && norm(hero.body().velocity) < speed / 4.0
            );
        }
        hero.steer(0.0);
        for tick in 0..400 {
            let nail = NAIL - v(0, f64::from(tick) / 4.0);
            hero.world.set_target(rope, nail).unwrap();
            hero.step();
            let length = norm(hero.body().position - nail);
            assert!(length < 81.0 + speed / 2.0, "{floor}, {speed}, {tick}: {length}");
        }
        assert!(hero.walker().ground().is_none() && hero.walker().can_jump());
    }
}

#[test]
fn with_a_load_it_still_steers_in_the_air_and_cannot_jump_there() {
    for is_welded in [false, true] {
        let mut storage = yard(400);
        let mut hero = aloft(&mut storage, 50.0, 395.0);
        let load = add(&mut hero.world, block([3.0; 2], 50.0, 394.0).with_mass(Some(s(1))));
        let joint = match is_welded {
            true => Joint::weld(hero.id, Some(load), v(50, 394)),
            false => Joint::rod(hero.id, v(50, 391), Some(load), v(50, 394)),
        };
        hero.world.add_joint(joint).unwrap();
        hero.steer(1.0);
        hero.run(40);
        assert_near(hero.body().velocity.x.to_f64(), 1.5, 0.1);
        hero.jump(7.0);
        hero.steer(0.0);
        for tick in 0..26 {
            if tick == 2 {
                hero.world.cut_jump(hero.id).unwrap();
            }
            hero.step();
            let walker = hero.walker();
            assert!(!walker.can_jump() && !walker.at_wall, "{is_welded}, {tick}: {walker:?}");
        }
        let [own, theirs] = [hero.id, load].map(|id| get(&hero.world, id).velocity.x.to_f64());
        assert_near(0.8 * own + 0.2 * theirs, 0.0, 0.15);
    }
}

#[test]
fn with_a_load_it_keeps_its_feet_and_its_pace_over_hills() {
    let hills =
        Drawing::new(400, 100, |x, y| f64::from(y) > 70.0 + 12.0 * (f64::from(x) / 20.0).cos());
    let mut storage = furnished(&hills.setup(LIMITS.with_joints(1)));
    let mut hero = Hero::landed(&mut storage, SHAPES[0], [12.0, 60.0], Walk::new(s(1.5)));
    let [x, y] = hero.at();
    let load = add(&mut hero.world, block([3.0; 2], x, y - 3.0).with_mass(Some(s(0.3))));
    hero.world.add_joint(Joint::weld(hero.id, Some(load), v(x, y))).unwrap();
    hero.steer(1.0);
    let mut way = 0.0;
    for tick in 0..240 {
        let [x, y] = hero.step();
        way += x.hypot(y);
        assert!(hero.walker().ground().is_some(), "{tick}");
    }
    assert_near(way / 240.0, 1.5, 0.15);
}

#[test]
fn a_swing_goes_on_the_same_when_restored() {
    let mut storage = yard(400);
    let mut hero = aloft(&mut storage, 180.0, 120.0);
    hero.steer(1.0);
    hero.grab(80.0);
    let mut twin = yard(400);
    for _ in 0..60 {
        twin.world().restore(&saved(&hero.world)).unwrap();
        twin.world().step().unwrap();
        hero.step();
        assert_eq!(twin.world().digest(), hero.world.digest());
    }
}
