//! Walkers among other bodies.

use bitfall::{Air, Burst, Surface};

use super::*;

fn offset(hero: &Hero<'_>, from: BodyId) -> Vec2 {
    hero.body().position - hero.world.body(from).unwrap().position
}

#[test]
fn it_rides_a_kinematic_platform_every_way_and_through_reversals() {
    for (shape, one_way) in SHAPES.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        for velocity in [v(1, 0), v(0, -2), v(0, 5), v(-3.3, 1.7), v(6, -6)] {
            let mut storage = arena(400, 400);
            storage.world().add_force(Air::DEFAULT).unwrap();
            let platform = block([60.0, 4.0], 200.0, 200.0).with_kinematic(true);
            let lift = storage.world().spawn_body(platform.with_one_way(one_way)).unwrap();
            let mut hero = Hero::landed(
                &mut storage,
                shape,
                [190.0, 190.0],
                brisk(0.5).with_acceleration(s(1)),
            );
            hero.run(9);
            let mut place = offset(&hero, lift);
            for (sign, steer) in [(1, 0.0), (-1, 0.0), (0, 0.0), (-1, 1.0), (1, -1.0)] {
                hero.world.set_velocity(lift, velocity * s(sign)).unwrap();
                hero.steer(steer);
                for _ in 0..20 {
                    hero.step();
                    place.x += s(steer * 0.5);
                    let slip = offset(&hero, lift) - place;
                    assert!(
                        norm(slip) < 0.001,
                        "{shape:?} at {velocity:?} by {sign}, {one_way}: {slip:?}"
                    );
                    assert_eq!(hero.walker().ground().unwrap().surface, Surface::Body(lift));
                }
            }
        }
    }
}

#[test]
fn it_rides_a_dynamic_platform_that_slides_bounces_and_is_kicked() {
    for (shape, mass) in SHAPES.into_iter().flat_map(|it| [(it, 0.5), (it, 20.0)]) {
        let mut storage = arena(160, 100);
        let ice = storage.world().add_material(surface(0.9, 0.01).with_mass(s(mass))).unwrap();
        let sled = Body::new(Shape::Box(v(40, 6)), v(80, 97), ice);
        let sled = storage.world().spawn_body(sled).unwrap();
        let mut hero = Hero::landed(&mut storage, shape, [85.0, 88.0], brisk(1.0));
        hero.run(40);
        assert!(hero.body().resting);
        let place = offset(&hero, sled);
        for kick in [v(3, 0), v(-4, 0), v(1, -2)] {
            hero.world.impulse(sled, kick * s(mass)).unwrap();
            for _ in 0..60 {
                hero.step();
                let slip = offset(&hero, sled) - place;
                assert!(
                    slip.x.abs() < s(0.1) && slip.y.abs() < s(0.25),
                    "{shape:?} on {mass}, kicked by {kick:?}: {slip:?} {}",
                    hero.world.tick()
                );
                assert_eq!(hero.walker().ground().unwrap().surface, Surface::Body(sled));
            }
        }
    }
}

#[test]
fn it_takes_the_speed_of_a_platform_when_it_leaves() {
    let mut storage = arena(400, 300);
    let platform = block([20.0, 4.0], 50.0, 200.0).with_kinematic(true).with_velocity(v(2, -1));
    let lift = storage.world().spawn_body(platform).unwrap();
    let mut hero = Hero::landed(&mut storage, SHAPES[0], [52.0, 190.0], brisk(1.0));
    hero.run(3);
    let place = offset(&hero, lift);
    hero.jump(3.0);
    assert_eq!(hero.step(), [2.0, -3.75]);
    hero.run(40);
    assert_near(norm(offset(&hero, lift) - place), 0.0, 0.01);
    hero.steer(1.0);
    while hero.walker().ground().is_some() {
        hero.step();
    }
    assert_eq!([(); 2].map(|()| hero.step()), [[3.0, -0.75], [3.0, -0.5]]);
}

#[test]
fn it_pushes_a_light_crate_at_its_pace_and_a_heavy_one_hardly() {
    for shape in SHAPES {
        for (mass, slope, least, most) in
            [(0.5, 0.0, 1.3, 1.5), (0.5, 0.25, 0.8, 1.5), (300.0, 0.0, 0.0, 0.02)]
        {
            let mut storage = pixels(300, 120, |x| 110.0 - (x - 60.0).max(0.0) * slope);
            let load = block([10.0, 10.0], 40.0, 105.0).with_mass(Some(s(mass)));
            let load = storage.world().spawn_body(load).unwrap();
            let mut hero = Hero::landed(&mut storage, shape, [20.0, 105.0], Walk::new(s(1.5)));
            hero.steer(1.0);
            hero.run(40);
            let from = hero.body().position;
            assert!((0..100).all(|_| hero.step()[0] > -0.01 && hero.walker().ground().is_some()));
            let pace = norm(hero.body().position - from) / 100.0;
            assert!((least..=most).contains(&pace), "{shape:?}, mass {mass} on {slope}: {pace}");
            assert!((-10.5..-7.5).contains(&offset(&hero, load).x.to_f64()));
        }
    }
}

#[test]
fn a_blast_throws_it_as_it_would_a_stone() {
    let mut storage = arena(400, 100);
    let mut hero = Hero::landed(&mut storage, SHAPES[0], [50.0, 95.0], brisk(1.0));
    hero.world.burst(Burst::new(v(46, 99)).with_push(s(100), s(5))).unwrap();
    let [across, up] = hero.body().velocity.to_f64();
    assert!(across > 3.0 && up < -3.0);
    for tick in 1..20 {
        assert_eq!(hero.step(), [across, up + 0.25 * f64::from(tick)]);
    }
    hero.run(60);
    assert!(hero.body().resting);

    // Along the ground it skids by v² / 2g, less half a tick.
    let from = hero.at()[0];
    hero.world.impulse(hero.id, v(4, 0)).unwrap();
    hero.run(30);
    assert_near(hero.at()[0] - from, 30.0, 0.001);
}

#[test]
fn a_moving_wall_pushes_it_and_a_load_does_not_slide_it_down_a_slope() {
    let mut storage = arena(200, 60);
    let wall = block([10.0, 30.0], 20.0, 45.0).with_kinematic(true).with_velocity(v(0.1, 0));
    let wall = storage.world().spawn_body(wall).unwrap();
    let mut hero = Hero::landed(&mut storage, SHAPES[0], [30.0, 55.0], brisk(1.0));
    for steer in [0.0, -1.0] {
        hero.steer(steer);
        hero.run(100);
        assert_near(offset(&hero, wall).x.to_f64(), 8.0, 0.02);
    }
    assert!(hero.walker().at_wall);

    let mut storage = pixels(100, 100, |x| 90.0 - x / 2.0);
    let mut hero = Hero::landed(&mut storage, SHAPES[0], [50.0, 50.0], brisk(1.0));
    let place = hero.body().position;
    let load = hero.world.spawn_body(block([6.0, 6.0], 50.0, hero.at()[1] - 8.01)).unwrap();
    hero.run(200);
    assert_near(norm(hero.body().position - place), 0.0, 0.5);
    assert_near(offset(&hero, load).y.to_f64(), 8.0, 0.1);
}

#[test]
fn its_landing_passes_its_momentum_on() {
    let mut storage = arena(100, 400);
    storage.world().set_force(0, bitfall::Gravity::new(v(0, 0), s(256))).unwrap();
    let raft =
        storage.world().spawn_body(block([30.0, 4.0], 50.0, 40.0).with_mass(Some(s(3)))).unwrap();
    let falling = block([6.0, 10.0], 50.0, 21.0).with_velocity(v(0, 4));
    let mut hero = Hero::new(&mut storage, falling, brisk(1.0));
    hero.run(9);
    assert_near(hero.world.body(raft).unwrap().velocity.y.to_f64(), 1.0, 0.01);
    assert_near(hero.step()[1], 1.0, 0.01);
    assert_eq!(hero.walker().ground().unwrap().surface, Surface::Body(raft));
}

#[test]
fn standing_off_the_top_of_a_loose_disc_drives_it_nowhere() {
    for (shape, mass) in SHAPES.into_iter().flat_map(|it| [(it, 0.2), (it, 1.0), (it, 5.0)]) {
        let mut storage = arena(400, 100);
        let disc = Body::new(Shape::Disc(s(20)), v(200, 80), STUFF).with_mass(Some(s(mass)));
        let disc = storage.world().spawn_body(disc).unwrap();
        let mut hero = Hero::landed(&mut storage, shape, [212.0, 56.0], brisk(1.0));
        hero.run(30);
        let from = hero.at();
        hero.run(100);
        assert!(
            (hero.at()[0] - from[0]).abs() < 0.1,
            "{shape:?}, {mass}: {from:?} {:?}",
            hero.at()
        );
        assert_eq!(hero.walker().ground().unwrap().surface, Surface::Body(disc));
    }
}
