//! Stacks, platforms, waking, and bodies that start out overlapping.

use bitfall::{Region, Vec2};

use crate::model::tightest;
use crate::*;

/// Eight boxes above a floor at y = 100, `apart` px from each other, lowest first.
fn stack(material: Material, apart: f64, reversed: bool) -> (HeapStorage, Vec<BodyId>) {
    let mut storage = with_gravity(level(&Drawing::new(100, 200, |_, y| y == 100), material));
    let mut floors: Vec<i32> = (0..8).collect();
    if reversed {
        floors.reverse();
    }
    let tier = |floor: i32| {
        block(8, 50, 96.0 - apart - f64::from(floor) * (8.0 + apart))
            .with_mass(Some(s(1 + floor * floor * 9)))
    };
    let mut ids: Vec<_> =
        floors.into_iter().map(|floor| add(&mut storage.world(), tier(floor))).collect();
    if reversed {
        ids.reverse();
    }
    (storage, ids)
}

#[test]
fn a_stack_of_eight_comes_to_exact_rest_without_sinking() {
    for (bounce, friction) in [(0.0, 0.0), (0.0, 0.5), (0.3, 0.2), (0.8, 0.2)] {
        for (apart, reversed) in [(0.0, false), (0.0, true), (0.3, false), (3.0, true)] {
            let (mut storage, ids) = stack(surface(bounce, friction), apart, reversed);
            let mut world = storage.world();
            run(&mut world, if apart == 0.0 { 1 } else { 500 });
            for (floor, &id) in ids.iter().enumerate() {
                let body = get(&world, id);
                assert!(body.resting && body.velocity == Vec2::ZERO, "{bounce} {apart} {body:?}");
                let lift = 96.0 - 8.0 * floor as f64 - body.position.y.to_f64();
                assert!((0.0..1.0 / 256.0).contains(&lift), "{lift}");
            }
            world.step().unwrap();
            assert_eq!(world.events(), []);
        }
    }
}

#[test]
fn a_stack_falls_when_its_support_goes() {
    type Change = fn(&mut World<'_>, BodyId);
    let changes: [(Change, f64); 4] = [
        (|world, _| world.carve(Region::Disc { center: v(50, 100), radius: s(6) }).unwrap(), 140.0),
        (|world, lowest| world.despawn_body(lowest).unwrap(), 48.0),
        (|world, lowest| world.teleport(lowest, v(10, 10)).unwrap(), 48.0),
        (|world, lowest| world.impulse(lowest, v(20, 0)).unwrap(), 48.0),
    ];
    for (change, top) in changes {
        let (mut storage, ids) = stack(surface(0.0, 0.05), 0.0, false);
        let mut world = storage.world();
        run(&mut world, 5);
        change(&mut world, ids[0]);
        run(&mut world, 400);
        assert_near(get(&world, ids[7]).position.y.to_f64(), top, 0.01);
    }
}

#[test]
fn a_stack_falls_as_one() {
    for reversed in [false, true] {
        let (mut storage, ids) = stack(surface(0.0, 0.05), 0.0, reversed);
        let mut world = storage.world();
        run(&mut world, 5);
        let bystander = add(&mut world, block(8, 70, 96));
        run(&mut world, 5);
        world.carve(Region::Disc { center: v(50, 100), radius: s(6) }).unwrap();
        for tick in 1..10 {
            world.step().unwrap();
            let speed = Gravity::DEFAULT.acceleration() * s(tick);
            assert!(ids.iter().all(|&id| get(&world, id).velocity == speed), "{tick}");
            assert!(get(&world, bystander).resting);
        }
    }
}

#[test]
fn a_platform_carries_a_stack_up_down_and_along() {
    let mut storage = with_gravity(arena(300, 300, surface(0.0, 1.0)));
    let mut world = storage.world();
    let riders = [192, 184, 176].map(|y| add(&mut world, block(8, 100, y)));
    let platform =
        add(&mut world, Body::new(Shape::Box(v(40, 8)), v(100, 200), STUFF).with_kinematic(true));
    for velocity in [v(0, 0), v(0, -1.5), v(0, 0), v(1, 0), v(0, 0.2), v(-0.1, 0), v(0, 0)] {
        world.set_velocity(platform, velocity).unwrap();
        run(&mut world, 40);
        let offset = get(&world, riders[2]).position - get(&world, platform).position;
        assert!(norm(offset - v(0, -24)) < 0.01, "{velocity:?} {offset:?}");
    }
}

#[test]
fn a_tank_pushes_crates_up_to_the_wall() {
    let mut storage = with_gravity(arena(100, 20, surface(0.2, 0.05)));
    let mut world = storage.world();
    let tank = add(&mut world, block(8, 10, 16).with_steer(v(1, 0)).with_mass(Some(s(10))));
    let crates = [30, 45, 60].map(|x| add(&mut world, block(8, x, 16)));
    for _ in 0..400 {
        world.step().unwrap();
        assert!(tightest(&world) > -0.5);
    }
    assert!(tightest(&world) >= -1.0 / 256.0);
    assert!(norm(get(&world, tank).position - v(72, 16)) < 0.05, "{:?}", get(&world, tank));
    assert!(norm(get(&world, crates[2]).position - v(96, 16)) < 0.05);
}

#[test]
fn a_crushed_body_is_reported_and_never_pushed_through_terrain() {
    let mut storage = level(&Drawing::new(100, 40, |x, _| x == 60), surface(0.5, 0.0));
    let mut world = storage.world();
    let victim = add(&mut world, block(6, 50, 20));
    let press = add(&mut world, block(10, 30, 20).with_kinematic(true).with_velocity(v(1, 0)));
    let mut crushed = false;
    for _ in 0..25 {
        world.step().unwrap();
        crushed |= world.contacts().any(|contact| !contact.solid && contact.body == victim);
        assert!(get(&world, victim).position.x <= s(57));
    }
    assert!(crushed && get(&world, press).position == v(55, 20));
}

#[test]
fn bodies_on_one_spot_separate() {
    for (count, falls) in
        [2, 3, 9, 11, 12, 16, 20].into_iter().flat_map(|count| [(count, false), (count, true)])
    {
        for body in each_shape(50, 96) {
            let mut storage = arena(100, 100, surface(0.2, 0.2));
            if falls {
                storage = with_gravity(storage);
            }
            let mut world = storage.world();
            (0..count).for_each(|_| _ = add(&mut world, body));
            run(&mut world, if count == 2 { 8 } else { 300 });
            assert!(
                tightest(&world) > -1.0 / 256.0,
                "{count} {falls} {:?} {:?}",
                body.shape,
                world.bodies().map(|(_, body)| body.position).collect::<Vec<_>>()
            );
            assert!(falls || world.bodies().all(|(_, body)| body.velocity == Vec2::ZERO));
        }
    }
}

#[test]
fn an_overlap_with_a_resting_body_is_reported_at_once() {
    for (sleeper, x) in [(0, 26.0), (1, 26.0), (0, 27.994), (1, 27.994)] {
        let mut storage = arena(100, 100, surface(0.2, 0.2));
        let mut world = storage.world();
        let ids = [0, 1]
            .map(|index| add(&mut world, block(8, if index == sleeper { 20 } else { 80 }, 40)));
        run(&mut world, 2);
        world.despawn_body(ids[1 - sleeper]).unwrap();
        add(&mut world, block(8, x, 40));
        assert!(get(&world, ids[sleeper]).resting);
        world.step().unwrap();
        assert_eq!(
            world.contacts().map(|contact| contact.solid).collect::<Vec<_>>(),
            [false],
            "{sleeper} {x}"
        );
    }
}

#[test]
fn two_on_one_spot_in_a_shaft_separate_along_it() {
    let mut storage = arena(8, 100, surface(0.2, 0.2));
    let mut world = storage.world();
    (0..2).for_each(|_| _ = add(&mut world, block(8, 4, 50)));
    run(&mut world, 20);
    assert!(tightest(&world) > -1.0 / 256.0, "{:?}", world.bodies().collect::<Vec<_>>());
}

#[test]
fn hundreds_on_one_spot_part_and_stay_inside_kinematic_walls() {
    let setup = Setup::new(700, 500, Limits::new().with_bodies(501));
    let mut storage = with_gravity(furnished(&setup, Material::new()));
    let mut world = storage.world();
    let wall =
        add(&mut world, Body::new(Shape::Box(v(1, 500)), v(500, 250), STUFF).with_kinematic(true));
    (0..500).for_each(|_| _ = add(&mut world, disc(4, 450, 400)));
    run(&mut world, 350);
    assert!(tightest(&world) > -0.5, "{}", tightest(&world));
    assert!(world.bodies().all(|(id, body)| id == wall || body.position.x < s(500)));
}

#[test]
fn a_disc_of_any_mass_comes_to_rest_on_the_corners_of_a_narrow_notch() {
    let cup = bitfall::mask! { "##..##" "######" "######" "######" };
    for (radius, mass) in
        [1.02, 1.08, 1.14, 1.3].into_iter().flat_map(|it| [0.1, 5.0, 200.0].map(|mass| (it, mass)))
    {
        for (drop, tilt) in [(0.0, 0.0), (2.0, 0.05), (9.0, 0.0)] {
            let mut storage =
                bitfall_tests::heaps::pit((30, 30), 2, surface(0.1, 0.7), [tilt, 0.25]);
            let mut world = storage.world();
            let holder = world.spawn_sprite(block(1, 15, 28), cup).unwrap();
            let id = add(&mut world, disc(radius, 15.01, 24.5 - drop).with_mass(Some(s(mass))));
            run(&mut world, 300);
            let (body, case) = (get(&world, id), (radius, mass, drop, tilt));
            let [x, y] = (body.position - get(&world, holder).position).to_f64();
            // The corners are 2 px apart. One that was dropped askew may have left them.
            let gap = (1.0 - x.abs()).hypot(y + 2.0) - radius;
            assert!(body.resting && (gap.abs() < 0.07 || tilt > 0.0), "{case:?}: {gap}, {body:?}");
        }
    }
}

#[test]
fn a_box_too_wide_for_a_notch_rests_in_it_or_on_its_rim() {
    let cup = bitfall::mask! { "##..##" "##..##" "######" "######" };
    for width in [2.0, 2.02, 2.05, 2.1, 2.2, 2.4] {
        for (x, depth) in [(15.0, 0.3), (15.02, 0.5), (14.97, 0.9)] {
            let mut storage =
                bitfall_tests::heaps::pit((30, 30), 2, surface(0.1, 0.7), [0.0, 0.25]);
            let mut world = storage.world();
            world.spawn_sprite(block(1, 15, 28), cup).unwrap();
            let mut peg = block(1, x, 23.5 + depth);
            peg.shape = bitfall::Shape::Box(v(width, 5));
            let id = add(&mut world, peg);
            run(&mut world, 200);
            let (body, gap) = (get(&world, id), tightest(&world));
            assert!(body.resting && gap >= -1.0 / 16.0, "{width} at {x}: {gap}, {body:?}");
        }
    }
}
