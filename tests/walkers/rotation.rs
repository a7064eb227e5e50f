//! Walkers on and against bodies that rotate.

use std::f64::consts::TAU;

use bitfall::{Anchor, Angle, Chain, Joint, JointKind, Motor, Polygon, Random, Surface};
use bitfall_tests::script::saved;
use bitfall_tests::tumble::{Hull, Lots};

use super::*;

const TURNING: Limits = LIMITS.with_joints(14).with_polygons(8);

fn yard(height: u16) -> HeapStorage {
    furnished(&Setup::new(400, height, TURNING))
}

fn plank(size: [f64; 2], x: f64, y: f64, mass: f64) -> Body {
    block(size, x, y).with_rotates(true).with_mass(Some(s(mass)))
}

fn turns(turns: f64) -> Angle {
    Angle::from_turns(s(turns))
}

fn each<T: Copy>(cases: &[T]) -> impl Iterator<Item = (Shape, T)> {
    cases.iter().flat_map(|&case| SHAPES.map(|shape| (shape, case)))
}

impl Hero<'_> {
    fn tilt_of(&self, id: BodyId) -> f64 {
        Angle::ZERO.turns_to(self.world.body(id).unwrap().angle).to_f64() * TAU
    }

    /// How far along a plank it is. That stays the same if its corner or its rim does not slip.
    fn along(&self, id: BodyId) -> f64 {
        let ([x, y], tilt) = (
            (self.body().position - self.world.body(id).unwrap().position).to_f64(),
            self.tilt_of(id),
        );
        let rolled = match self.body().shape {
            Shape::Disc(_) => 5.0 * tilt,
            _ => 5.0 * tilt.sin() + 3.0 * tilt.signum() * (1.0 - tilt.cos()),
        };
        x * tilt.cos() + y * tilt.sin() + rolled
    }

    /// Steps, and stays on the ground.
    #[track_caller]
    fn tread(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.step();
            assert!(self.walker().ground().is_some(), "{}: {:?}", self.world.tick(), self.body());
        }
    }
}

#[test]
fn it_sleeps_on_a_tilted_plank_and_keeps_its_pace_along_it() {
    for (shape, (tilt, is_welded)) in each(&[(0.03, true), (-0.1, true), (-0.1, false)]) {
        let mut storage = yard(400);
        let ramp = plank([300.0, 4.0], 200.0, 200.0, 50.0).with_angle(turns(tilt));
        let ramp = storage.world().spawn_body(ramp.with_kinematic(!is_welded)).unwrap();
        if is_welded {
            storage.world().add_joint(Joint::weld(ramp, None, v(200, 200))).unwrap();
        }
        let mut hero = Hero::landed(&mut storage, shape, [200.0, 185.0], brisk(6.0));
        hero.tread(10);
        let start = hero.along(ramp);
        hero.tread(80);
        assert!(hero.body().resting, "{shape:?}, {tilt}, {is_welded}");
        assert_near(hero.along(ramp), start, 0.05);
        for pace in [0.05, -1.5, 4.0] {
            let from = hero.along(ramp);
            hero.steer(pace / 6.0);
            hero.tread(12);
            assert_near((hero.along(ramp) - from) / 12.0 / pace, 1.0, 0.02);
        }
    }
}

#[test]
fn it_tips_a_seesaw_by_its_weight_and_crosses_it_at_its_pace() {
    for (shape, (mass, pace)) in
        each(&[(0.5, 0.0), (20.0, 0.0), (0.5, 0.5), (4.0, 1.5), (0.5, 4.0)])
    {
        let mut storage = yard(400);
        let seesaw = storage.world().spawn_body(plank([120.0, 4.0], 200.0, 200.0, mass)).unwrap();
        let kind = JointKind::hinge(Some([s(-0.06), s(0.06)]), None);
        storage.world().add_joint(Joint::hinge(seesaw, None, v(200, 200)).with_kind(kind)).unwrap();
        let body = Body::new(shape, v(155, 193), STUFF);
        let mut hero = Hero::new(&mut storage, body, brisk(4.0));
        hero.steer(pace / 4.0);
        if pace > 0.0 {
            let ticks = (90.0 / pace) as u32;
            hero.tread(ticks);
            assert_near((hero.along(seesaw) + 45.0) / f64::from(ticks) / pace, 1.0, 0.03);
            continue;
        }
        // Its weight's moment over the inertia of both.
        let gain = 0.25 * 45.0 / (mass * 1201.3 + 45.0 * 45.0);
        hero.tread(9);
        assert_near(-hero.tilt_of(seesaw) / (gain * 81.0 / 2.0), 1.0, 0.1);
        hero.tread(200);
        assert!(hero.body().resting, "{shape:?} on {mass}");
        assert_near(hero.tilt_of(seesaw), -0.06 * TAU, 0.005);
        assert_near(hero.along(seesaw), -45.0, 0.1);
    }
}

#[test]
fn it_crosses_a_rope_bridge_on_its_feet() {
    let banks = Drawing::new(240, 200, |x, y| y >= 100 && !(60..180).contains(&x));
    for (shape, (mass, pace)) in each(&[(0.2, 0.5), (1.0, 1.5), (0.2, 4.0), (1.0, 4.0)]) {
        let mut storage = furnished(&banks.setup(TURNING));
        let bridge = Chain::new(v(60.5, 101), v(179.5, 101), 12, STUFF).with_end(Anchor::World);
        storage.world().add_chain(bridge.with_sag(s(8)).with_mass(Some(s(mass)))).unwrap();
        run(&mut storage.world(), 60);
        let mut hero = Hero::landed(&mut storage, shape, [50.0, 94.9], brisk(pace));
        hero.steer(1.0);
        hero.tread((144.0 / pace) as u32);
        // The sag makes the way 2 px longer.
        assert_near((hero.at()[0] - 50.0) / 142.0, 1.0, 0.05);
    }
}

#[test]
fn it_rides_a_paddle_without_slipping_until_that_is_too_steep() {
    for (shape, (spin, has_motor)) in
        each(&[(0.001, true), (-0.005, true), (0.005, false), (-0.001, false)])
    {
        let mut storage = yard(400);
        let paddle = plank([120.0, 4.0], 200.0, 200.0, 5.0).with_kinematic(!has_motor);
        let paddle = storage.world().spawn_body(paddle).unwrap();
        let motor = |spin: f64| Some(Motor::new(s(spin), s(900)));
        let axle = Joint::hinge(paddle, None, v(200, 200));
        let axle = axle.with_kind(JointKind::hinge(None, motor(0.0)));
        let axle = has_motor.then(|| storage.world().add_joint(axle).unwrap());
        let mut hero = Hero::landed(&mut storage, shape, [240.0, 192.9], brisk(1.0));
        hero.run(50);
        match axle {
            Some(axle) => hero.world.set_motor(axle, motor(spin)).unwrap(),
            None => hero.world.set_spin(paddle, turns(spin)).unwrap(),
        }
        hero.tread((0.115 / f64::abs(spin)) as u32);
        assert_near(hero.along(paddle), 40.0, 0.1);
        hero.run((0.02 / f64::abs(spin)) as u32);
        assert_eq!(hero.walker().ground(), None);
    }
}

#[test]
fn it_runs_on_the_spot_on_a_roller_and_jumps_off_at_the_speed_of_its_rim() {
    let rim = 50.0 * TAU / 512.0;
    for shape in SHAPES {
        let mut storage = yard(400);
        let roller = Body::new(Shape::Disc(s(50)), v(200, 200), STUFF).with_rotates(true);
        let roller = storage.world().spawn_body(roller.with_kinematic(true)).unwrap();
        let mut hero = Hero::landed(&mut storage, shape, [200.0, 144.9], brisk(rim));
        hero.world.set_spin(roller, turns(1.0 / 512.0)).unwrap();
        hero.steer(-1.0);
        hero.tread(50);
        assert_near(hero.at()[0], 200.0, 0.05);
        hero.steer(0.0);
        hero.tread(1);
        hero.jump(3.0);
        hero.run(4);
        assert_near(hero.step()[0], rim, 0.01);
    }
}

#[test]
fn it_jumps_as_high_from_a_crate_that_is_awake_as_from_the_floor() {
    for (shape, rotates) in each(&[false, true]) {
        let mut storage = yard(100);
        let load = block([30.0, 10.0], 40.0, 95.0).with_rotates(rotates).with_mass(Some(s(9)));
        let load = storage.world().spawn_body(load).unwrap();
        let mut hero = Hero::landed(&mut storage, shape, [40.0, 84.9], brisk(0.1));
        hero.steer(1.0);
        hero.tread(20);
        assert!(!hero.world.body(load).unwrap().resting);
        hero.jump(4.0);
        hero.step();
        assert_near(hero.step()[1], -3.5, 0.01);
    }
}

#[test]
fn it_pushes_what_slides_topples_and_rolls_and_keeps_its_feet() {
    let ball = Body::new(Shape::Disc(s(5)), v(40, 95), STUFF).with_rotates(true);
    let loads = [plank([10.0; 2], 40.0, 95.0, 0.3), plank([4.0, 16.0], 40.0, 92.0, 1.0), ball];
    for (shape, load) in each(&loads) {
        let mut storage = yard(100);
        let id = storage.world().spawn_body(load).unwrap();
        let mut hero = Hero::landed(&mut storage, shape, [20.0, 95.0], Walk::new(s(1.5)));
        hero.steer(1.0);
        hero.tread(40);
        let from = hero.at()[0];
        hero.tread(80);
        assert_near((hero.at()[0] - from) / 80.0 / 1.5, 1.0, 0.1);
        assert!(hero.world.body(id).unwrap().position.x > hero.body().position.x);
        if load == loads[1] {
            // A flat side holds a post up, and a round one does not.
            assert_near(hero.tilt_of(id), if shape == SHAPES[0] { 0.0 } else { TAU / 4.0 }, 0.01);
        }
    }
}

#[test]
fn it_stands_on_a_loose_wedge_without_squeezing_it_away() {
    for (shape, (rise, mass)) in each(&[(15.0, 0.3), (30.0, 2.0), (36.0, 0.1)]) {
        let mut storage = yard(100);
        let wedge = Polygon::new(&[v(0, 0), v(40, 0), v(40, -rise)]).unwrap();
        let middle = v(100, 100) + wedge.centroid();
        let wedge = Body::new(storage.world().add_polygon(wedge).unwrap(), middle, STUFF);
        let wedge = storage.world().spawn_body(wedge.with_mass(Some(s(mass)))).unwrap();
        let mut hero = Hero::landed(&mut storage, shape, [118.0, 92.0 - rise * 0.53], brisk(1.0));
        hero.tread(20);
        let from = hero.at();
        hero.tread(60);
        assert!(
            (hero.at()[0] - from[0]).abs() < 0.1,
            "{shape:?}, {rise}: {from:?} {:?}",
            hero.at()
        );
        assert_eq!(hero.walker().ground().unwrap().surface, Surface::Body(wedge));
    }
}

#[test]
fn it_swings_on_a_rope_as_a_pendulum() {
    for shape in SHAPES {
        let mut storage = yard(400);
        let mut hero = Hero::new(&mut storage, Body::new(shape, v(140, 180), STUFF), brisk(1.0));
        hero.world.add_joint(Joint::rope(hero.id, v(140, 180), None, v(200, 100), s(100))).unwrap();
        // Two periods, at a swing of 37 degrees.
        hero.run((2.0 * TAU * 20.0 * 1.0265) as u32);
        assert_near(hero.at()[0], 140.0, 0.6);
    }
}

#[test]
fn among_tumbling_things_it_sinks_into_none_and_goes_the_same_way_when_restored() {
    let mut borne = 0;
    for seed in 0..6 {
        let (mut lots, mut storage) =
            (Lots(Random::new(seed)), furnished(&Setup::new(110, 80, TURNING)));
        for index in 0..8 {
            let mut body = lots.body(&mut storage.world(), 8.0);
            body.position = v(10 + 13 * index, 68 - index % 2 * 18);
            storage.world().spawn_body(body.with_mass(Some(s(lots.between(0.3, 4.0))))).unwrap();
        }
        let body = Body::new(SHAPES[seed as usize % 2], v(55, 20), STUFF).with_step_height(s(3));
        let id = Hero::new(&mut storage, body, Walk::new(s(lots.between(0.5, 3.0)))).id;
        let mut twin = storage.clone();
        let [world, twin] = &mut [storage.world(), twin.world()];
        for tick in 0..300 {
            let (choice, way) = (lots.between(0.0, 30.0) as u32, v(lots.between(-1.0, 1.0), 0));
            twin.restore(&saved(twin)).unwrap();
            for world in [&mut *world, &mut *twin] {
                match choice {
                    0 | 1 => world.steer(id, way).unwrap(),
                    2 => world.jump(id, s(3)).unwrap(),
                    _ => {}
                }
                world.step().unwrap();
            }
            assert_eq!(world.digest(), twin.digest(), "seed {seed}, tick {tick}");
            let (hulls, body) = (Hull::of_bodies(world), world.body(id).unwrap());
            let gap = hulls[8].least_gap(&hulls[..8]);
            assert!(
                gap > -1.0 && norm(body.velocity) < 8.0,
                "seed {seed}, tick {tick}: {gap}, {body:?}"
            );
            if let Some(Surface::Body(_)) = world.walker(id).unwrap().ground().map(|it| it.surface)
            {
                assert!(gap < 0.1, "seed {seed}, tick {tick}: {gap}");
                borne += 1;
            }
        }
    }
    assert!(borne > 300, "{borne}");
}
