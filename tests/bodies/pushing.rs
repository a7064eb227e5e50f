//! Lasting contact under a steer or a kinematic body, and friction under a load.

use bitfall::Vec2;
use bitfall_tests::shorthand::FREE_FALL;

use crate::model::tightest;
use crate::*;

#[test]
fn a_steered_box_and_the_row_that_it_pushes_accelerate_as_one_mass() {
    for (count, falls) in
        [1, 5, 10, 30].into_iter().flat_map(|count| [(count, false), (count, true)])
    {
        let storage = arena(4000, 40, surface(0.0, 0.0));
        let mut storage = if falls { with_gravity(storage) } else { storage };
        let mut world = storage.world();
        let tank = add(&mut world, block(8, 10, 36).with_mass(Some(s(100))).with_steer(v(1, 0)));
        let row: Vec<_> =
            (1..=count).map(|place| add(&mut world, block(8, 10 + 8 * place, 36))).collect();
        run(&mut world, 60);
        let wanted = 60.0 * 0.25 * 100.0 / f64::from(100 + count);
        // A long row still rings a little.
        for id in row.into_iter().chain([tank]) {
            assert_near(
                get(&world, id).velocity.x.to_f64(),
                wanted,
                if count > 10 { 0.02 } else { 0.001 } * wanted,
            );
        }
        assert!(tightest(&world) > -1.0 / 16.0, "{count} {}", tightest(&world));
    }
}

#[test]
fn a_kinematic_body_pushes_a_row_at_any_speed() {
    for (speed, apart) in [(0.3, 0.0), (8.0, 0.0), (8.0, 3.0), (100.0, 0.0), (100.0, 1.0)] {
        for (shape, falls) in each_shape(0, 0).into_iter().flat_map(|it| [(it, false), (it, true)])
        {
            let storage = arena(4000, 40, surface(0.0, 0.2));
            let mut storage = if falls { with_gravity(storage) } else { storage };
            let mut world = storage.world();
            let mut row: Vec<_> = (0..10)
                .map(|place| {
                    let mut body = shape;
                    body.position = v(25.0 + (8.0 + apart) * f64::from(place), 36);
                    add(&mut world, body)
                })
                .collect();
            run(&mut world, 3);
            row.insert(
                0,
                add(&mut world, block(8, 10, 36).with_kinematic(true).with_velocity(v(speed, 0))),
            );
            for tick in 0..35 {
                world.step().unwrap();
                let x = |id: BodyId| get(&world, id).position.x.to_f64();
                let least = row.windows(2).map(|pair| x(pair[1]) - x(pair[0])).fold(99.0, f64::min);
                assert!(
                    least > 7.5,
                    "{least} at {tick}: {speed} {apart} {falls} {:?}",
                    shape.shape
                );
            }
            assert_near(get(&world, row[10]).velocity.x.to_f64(), speed, 0.01);
        }
    }
}

#[test]
fn a_sleeper_leaves_a_kinematic_body_that_is_teleported_onto_it() {
    for sleeper in each_shape(50, 96) {
        let mut storage = with_gravity(arena(100, 100, Material::new()));
        let mut world = storage.world();
        let ids =
            [sleeper, block(8, 10, 10).with_kinematic(true)].map(|body| add(&mut world, body));
        run(&mut world, 5);
        assert!(ids.iter().all(|&id| get(&world, id).resting));
        for offset in [v(3, 0), v(0, -3), Vec2::ZERO] {
            world.teleport(ids[1], get(&world, ids[0]).position + offset).unwrap();
            run(&mut world, 40);
            assert!(tightest(&world) > -1.0 / 256.0, "{offset:?} {:?}", get(&world, ids[0]));
        }
    }
}

#[test]
fn a_stack_slides_to_a_stop_as_one_box_does() {
    let slide = |height: i32| {
        let mut storage = with_gravity(arena(400, 100, surface(0.0, 0.02)));
        let mut world = storage.world();
        let ids: Vec<_> = (0..height)
            .map(|tier| add(&mut world, block(8, 20, 96 - 8 * tier).with_velocity(v(2, 0))))
            .collect();
        run(&mut world, 400);
        ids.iter().map(|&id| get(&world, id).position.x.to_f64() - 20.0).collect::<Vec<_>>()
    };
    // A geometric series, cut off at a sixty-fourth of a pixel a tick.
    let wanted = (2.0 - 1.0 / 64.0) * 0.98 / 0.02;
    assert_near(slide(1)[0], wanted, 0.1);
    slide(4).into_iter().for_each(|way| assert_near(way, wanted, 2.5));
}

#[test]
fn a_light_lean_on_a_wall_hardly_slows_a_fall() {
    let fall = |lean: f64| {
        let mut storage = arena(40, 2000, surface(0.0, 0.2));
        let mut world = storage.world();
        world.add_force(FREE_FALL).unwrap();
        let id = add(&mut world, block(8, 4, 10).with_steer(v(-lean, 0)));
        run(&mut world, 60);
        get(&world, id).position.y.to_f64() - 10.0
    };
    for lean in [0.01, 0.1, 0.5] {
        // A float model: friction takes its share in proportion to the load.
        let (mut speed, mut way) = (0.0, 0.0);
        for _ in 0..60 {
            speed += 0.25 - 0.2 * lean * (speed + 0.125);
            way += speed;
        }
        assert_near(fall(lean), way, 0.01 * way);
    }
}

#[test]
fn a_sprite_that_scrapes_down_a_box_is_caught_by_its_overhang() {
    let hook = bitfall::mask! { "###" "..#" "..#" "..#" "..#" "..#" "..#" "..#" "..#" "..#" };
    for speed in [1.5, 3.0, 6.0] {
        for (depth, lean) in [(0.0, 0.0), (0.0, 0.05), (0.05, 0.0), (0.1, 0.05)] {
            for hook_is_first in [false, true] {
                let mut storage = arena(40, 40, surface(0.0, 0.0));
                let mut world = storage.world();
                // The box fills the corner up to (10, 30).
                let spawn_box = |world: &mut World<'_>| add(world, block(10, 5, 35));
                if !hook_is_first {
                    spawn_box(&mut world);
                }
                let shape = Shape::Sprite { width: 3, height: 10 };
                let body = Body::new(shape, v(9.5 - depth, 26.2), STUFF);
                let id = world.spawn_sprite(body.with_velocity(v(-lean, speed)), hook).unwrap();
                if hook_is_first {
                    spawn_box(&mut world);
                }
                for _ in 0..8 {
                    run(&mut world, 1);
                    let under = get(&world, id).position.y.to_f64() - 4.0;
                    assert!(under < 30.2, "{under} at {speed}, {depth} deep, leaning by {lean}");
                }
                // One that starts inside the box may snag on its corner, a pixel higher.
                assert_near(get(&world, id).position.y.to_f64(), 33.5, 0.51);
            }
        }
    }
}
