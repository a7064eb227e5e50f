//! Bodies against terrain and the world's edges.

use bitfall::{Angle, Edges, Event, Region, Setup, Share, Sides, Surface, Vec2};
use bitfall_tests::drawing::Drawing;
use bitfall_tests::shorthand::*;

use crate::*;

#[test]
fn a_body_stops_at_a_wall_alike_on_all_four_sides() {
    let thin = Drawing::new(100, 100, |x, y| [9, 90].contains(&x) || [9, 90].contains(&y));
    for (storage, room) in
        [(level(&thin, surface(0.0, 0.0)), 36.0), (arena(100, 100, surface(0.0, 0.0)), 46.0)]
    {
        for (body, speed) in each_shape(50, 50)
            .into_iter()
            .flat_map(|body| [0.7, 9.1, 256.0].map(|speed| (body, speed)))
        {
            let ways = [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(x, y)| {
                let mut storage = storage.clone();
                let mut world = storage.world();
                let id = add(&mut world, body.with_velocity(v(x, y) * s(speed)));
                run(&mut world, 80);
                assert!(get(&world, id).resting);
                norm(get(&world, id).position - v(50, 50))
            });
            assert_eq!(ways, [ways[0]; 4]);
            assert!((0.0..=1.0 / 1024.0).contains(&(room - ways[0])), "{ways:?}");
        }
    }
}

#[test]
fn a_corner_head_on_is_met_a_quarter_into_the_tick() {
    let mut storage = level(&Drawing::new(40, 40, |x, y| x >= 10 && y >= 10), surface(0.0, 0.0));
    let mut world = storage.world();
    let id = add(&mut world, block(4, 6, 6).with_velocity(v(8, 8)));
    world.step().unwrap();
    let contact = *world.contacts().next().unwrap();
    assert_eq!(
        (contact.body, contact.other, contact.time),
        (id, Surface::Terrain, Share::from_ratio(1, 4))
    );
    assert_eq!((contact.point, contact.speed()), (v(10, 10), s(8)));
}

#[test]
fn a_corner_that_only_touches_stops_nothing() {
    let ledge = Drawing::new(40, 40, |x, y| x >= 10 && y >= 10);
    for (x, y, velocity) in [(4, 12, v(8, -8)), (4, 8, v(20, 0)), (8, 4, v(0, 20))] {
        let mut storage = level(&ledge, surface(0.0, 0.5));
        let mut world = storage.world();
        let id = add(&mut world, block(4, x, y).with_velocity(velocity));
        world.step().unwrap();
        assert_eq!((get(&world, id).position, world.events()), (v(x, y) + velocity, &[][..]));
    }
}

#[test]
fn a_frictionless_body_slides_over_every_seam() {
    for body in each_shape(10, 16) {
        let mut tiled = with_gravity(arena(240, 40, surface(0.0, 0.0)));
        for tile in 0..30 {
            add(&mut tiled.world(), block(8, 4 + 8 * tile, 24).with_kinematic(true));
        }
        let pixels = with_gravity(level(&Drawing::new(240, 40, |_, y| y >= 20), surface(0.0, 0.0)));
        for mut storage in [tiled, pixels] {
            let mut world = storage.world();
            let id = add(&mut world, body.with_velocity(v(2, 0)));
            run(&mut world, 100);
            assert_eq!((get(&world, id).position, get(&world, id).velocity), (v(210, 16), v(2, 0)));
            assert_eq!(get(&world, id).blocked, Sides::BOTTOM);
        }
    }
}

#[test]
fn a_body_pressed_to_a_wall_falls_down_a_shaft_of_its_own_width() {
    for body in each_shape(14, 10) {
        let mut storage = with_gravity(level(
            &Drawing::new(30, 100, |x, _| !(10..18).contains(&x)),
            surface(0.0, 0.0),
        ));
        let mut world = storage.world();
        let id = add(&mut world, body.with_steer(v(1, 0)));
        run(&mut world, 16);
        assert_eq!(get(&world, id).position, v(14, 10.0 + 0.25 * 136.0));
    }
}

#[test]
fn a_step_is_climbed_up_to_the_set_height() {
    for (height, allowed, climbs) in
        [(1, 0.0, false), (3, 3.0, true), (4, 3.0, false), (4, 3.9, false), (12, 12.0, true)]
    {
        let [walker, _, sprite] = each_shape(10, 36);
        for (body, of_pixels) in [(walker, true), (walker, false), (sprite, true)] {
            let stair =
                Drawing::new(200, 50, |x, y| y >= 40 || (of_pixels && x >= 30 && y >= 40 - height));
            let mut storage = with_gravity(level(&stair, surface(0.0, 0.0)));
            let mut world = storage.world();
            if !of_pixels {
                let ledge = Body::new(
                    Shape::Box(v(160, height)),
                    v(110, 40.0 - f64::from(height) / 2.0),
                    STUFF,
                );
                add(&mut world, ledge.with_kinematic(true));
            }
            let id = add(&mut world, body.with_velocity(v(1.5, 0)).with_step_height(s(allowed)));
            run(&mut world, 40);
            let wanted = if climbs { v(70, 36 - height) } else { v(26, 36) };
            assert!(
                norm(get(&world, id).position - wanted) < 0.001,
                "{height} {allowed} {:?}",
                get(&world, id)
            );
        }
    }
}

#[test]
fn a_still_walker_is_pushed_along_and_climbs_nothing() {
    for side in [-1, 1] {
        let mut storage = with_gravity(arena(200, 100, surface(0.0, 0.0)));
        let mut world = storage.world();
        let id = add(&mut world, block(8, 100, 96).with_step_height(s(2)));
        let press = block(20, 100 - 20 * side, 90).with_kinematic(true);
        add(&mut world, press.with_velocity(v(side, 0)));
        for _ in 0..30 {
            world.step().unwrap();
            assert_eq!(get(&world, id).position.y, s(96), "pushed towards {side}");
        }
        assert_near(get(&world, id).position.x.to_f64(), f64::from(100 + 24 * side), 0.001);
    }
}

#[test]
fn a_walker_goes_up_a_slope_but_not_under_a_low_roof() {
    let hill = |x: i32, y: i32| y >= 90 - (x - 30).clamp(0, 40) || (x >= 60 && y < 45);
    let mut storage = with_gravity(level(&Drawing::new(200, 100, hill), surface(0.0, 0.2)));
    let mut world = storage.world();
    let id = add(&mut world, block(8, 10, 86).with_steer(v(1, 0)).with_step_height(s(2)));
    run(&mut world, 200);
    assert_eq!(get(&world, id).position, v(64, 49));
}

#[test]
fn an_elastic_drop_keeps_its_height() {
    for body in each_shape(20, 20.3) {
        let mut storage = level(&Drawing::new(40, 110, |_, y| y == 100), surface(1.0, 0.0));
        let mut world = storage.world();
        world.add_force(FREE_FALL).unwrap();
        let id = add(&mut world, body);
        run(&mut world, 2000);
        let top = (0..60)
            .map(|_| world.step().map(|_| get(&world, id).position.y).unwrap())
            .min()
            .unwrap();
        assert_near(top.to_f64(), 20.3, 0.1);
    }
}

#[test]
fn a_buried_body_comes_out_the_near_way() {
    for body in each_shape(50, 50) {
        let mut storage =
            with_gravity(level(&Drawing::new(100, 100, |_, _| false), surface(0.0, 0.2)));
        let mut world = storage.world();
        let id = add(&mut world, body);
        world.fill(Region::Rect { origin: v(0, 48), size: v(100, 30) }).unwrap();
        run(&mut world, 20);
        assert_eq!((get(&world, id).position, get(&world, id).resting), (v(50, 44), true));
    }
}

#[test]
fn a_body_that_leaves_an_open_world_is_removed() {
    let mut storage =
        furnished(&Setup::new(50, 50, LIMITS).with_edges(Edges::Open), surface(0.0, 0.0));
    let mut world = storage.world();
    let id = add(&mut world, block(8, 45, 20).with_velocity(v(5, 0)));
    world.step().unwrap();
    assert_eq!(get(&world, id).position, v(50, 20));
    world.step().unwrap();
    assert_eq!((world.events(), world.bodies().count()), (&[Event::Left(id)][..], 0));
}

#[test]
fn a_body_feels_the_forces_as_a_particle_does() {
    let mut storage = with_gravity(arena(999, 999, surface(0.0, 0.0).with_mass(s(3))));
    let mut world = storage.world();
    world.add_force(bitfall::Air::DEFAULT).unwrap();
    let light = world.add_material(surface(0.0, 0.0)).unwrap();
    let body = disc(2, 500, 500).with_velocity(v(5, -7)).with_hits_particles(false).with_mask(0);
    let ids = [add(&mut world, body), add(&mut world, body.with_mass(Some(s(1))))];
    for material in [STUFF, light] {
        world.spawn(bitfall::Particle::new(body.position, body.velocity, material)).unwrap();
    }
    run(&mut world, 60);
    assert!(
        world
            .particles()
            .map(|particle| particle.position)
            .eq(ids.map(|id| get(&world, id).position))
    );
}

#[test]
fn a_steer_accelerates_and_turns() {
    let mut storage = arena(999, 999, surface(0.0, 0.0));
    let mut world = storage.world();
    let id = add(
        &mut world,
        disc(2, 500, 500).with_thrust(s(0.5)).with_turn_rate(Angle::from_raw(5000)),
    );
    let top = add(&mut world, disc(2, 100, 100).with_spin(-Angle::from_raw(7)));
    run(&mut world, 2);
    world.steer(id, v(0, -9)).unwrap();
    run(&mut world, 3);
    assert_eq!(
        (get(&world, id).velocity, get(&world, id).angle),
        (v(0, -1.5), -Angle::from_raw(15_000))
    );
    run(&mut world, 5);
    assert_eq!(
        (get(&world, id).angle, get(&world, top).angle),
        (-Angle::QUARTER, -Angle::from_raw(70))
    );
    assert_eq!(get(&world, top).velocity, Vec2::ZERO);
}

#[test]
fn a_kinematic_body_stays_where_it_is_buried() {
    let mut storage = level(&Drawing::new(100, 100, |_, y| y > 48), surface(0.0, 0.2));
    let mut world = storage.world();
    let [own, loose] = [true, false]
        .map(|it| add(&mut world, block(8, if it { 20 } else { 70 }, 50).with_kinematic(it)));
    let clear = add(&mut world, block(8, 45.5, 20.5));
    run(&mut world, 3);
    assert_eq!(
        [own, loose, clear].map(|id| get(&world, id).position),
        [v(20, 50), v(70, 45), v(45.5, 20.5)]
    );
}
