//! Layers, sensors, one-way platforms and queries.

use bitfall::{Normal, Region, Segment, Share, Surface};

use crate::*;

#[test]
fn both_masks_must_agree() {
    for (own_mask, their_mask, meets) in [(2, 1, true), (2, 2, false), (1, 1, false), (0, 3, false)]
    {
        let mut storage = arena(100, 100, surface(0.0, 0.0));
        let mut world = storage.world();
        add(&mut world, block(8, 20, 50).with_mask(own_mask).with_velocity(v(60, 0)));
        add(&mut world, block(8, 50, 50).with_layers(2).with_mask(their_mask));
        world.step().unwrap();
        assert_eq!(world.contacts().count(), usize::from(meets));
    }
}

#[test]
fn a_sensor_reports_a_fast_pass_once_and_an_overlap_each_tick() {
    let mut storage = arena(1000, 100, surface(1.0, 0.0));
    let mut world = storage.world();
    let bullet = add(&mut world, disc(1, 49, 50).with_velocity(v(200, 0)));
    let gate = add(&mut world, block(2, 101, 50).with_sensor(true));
    world.step().unwrap();
    let [pass] = world.contacts().collect::<Vec<_>>()[..] else { panic!("{:?}", world.events()) };
    assert_eq!((pass.other_than(gate), pass.solid), (Some(Surface::Body(bullet)), false));
    assert_near(pass.time.to_f64(), 0.25, 0.0001);
    assert_eq!(get(&world, bullet).position, v(249, 50));
    world.set_velocity(bullet, v(0, 0)).and(world.teleport(bullet, v(101, 50))).unwrap();
    for _ in 0..3 {
        world.step().unwrap();
        assert_eq!(
            world.contacts().map(|contact| contact.normal).collect::<Vec<_>>(),
            [Normal::NONE]
        );
    }
}

#[test]
fn a_sensor_follows_the_bent_path_of_a_bounce() {
    for (gate_y, passes) in [(97, 1), (60, 0)] {
        let mut storage = arena(200, 100, surface(1.0, 0.0));
        let mut world = storage.world();
        add(&mut world, disc(1, 10, 60).with_velocity(v(78, 78)));
        add(&mut world, block(4, 49, gate_y).with_sensor(true));
        world.step().unwrap();
        assert_eq!(world.contacts().filter(|contact| !contact.solid).count(), passes);
    }
}

#[test]
fn a_kinematic_body_reports_terrain_and_stops_only_at_the_walls() {
    let mut storage =
        with_gravity(level(&Drawing::new(100, 100, |x, _| x == 50), surface(1.0, 0.5)));
    let mut world = storage.world();
    let id = add(&mut world, block(8, 20, 50).with_kinematic(true).with_velocity(v(52, 1)));
    world.step().unwrap();
    let seen: Vec<_> =
        world.contacts().map(|contact| (contact.other, contact.time, contact.solid)).collect();
    assert_eq!(seen, [(Surface::Terrain, Share::HALF, false)]);
    world.step().unwrap();
    assert_eq!((get(&world, id).position, get(&world, id).velocity), (v(96, 52), v(0, 1)));
}

#[test]
fn a_one_way_platform_is_passed_from_below_and_landed_on() {
    for (body, of_segment) in
        each_shape(50, 90).into_iter().flat_map(|body| [(body, true), (body, false)])
    {
        let mut storage = with_gravity(arena(100, 100, surface(0.0, 0.2)));
        let mut world = storage.world();
        if of_segment {
            world.add_segment(Segment::new(v(20, 60), v(80, 60)).with_one_way(true)).unwrap();
        } else {
            add(
                &mut world,
                Body::new(Shape::Box(v(60, 4)), v(50, 62), STUFF)
                    .with_kinematic(true)
                    .with_one_way(true),
            );
        }
        let id = add(&mut world, body.with_velocity(v(0, -5)));
        run(&mut world, 100);
        assert!(get(&world, id).resting && norm(get(&world, id).position - v(50, 56)) < 0.001);
    }
}

#[test]
fn queries_see_the_true_shapes() {
    let mut storage = level(&Drawing::new(200, 100, |x, _| x == 150), surface(0.0, 0.0));
    let mut world = storage.world();
    let ball = add(&mut world, disc(10, 50, 50).with_layers(2));
    let cup =
        world.spawn_sprite(block(1, 100, 50), Drawing::rows(&["#..#", "####"]).mask()).unwrap();
    world.add_segment(Segment::new(v(120, 0), v(140, 20))).unwrap();

    let at = |x, y| world.bodies_at(v(x, y), u16::MAX).collect::<Vec<_>>();
    assert_eq!(
        [at(57.0, 57.0), at(58.0, 58.0), at(98.5, 49.5), at(99.5, 49.5)],
        [vec![ball], vec![], vec![cup], vec![]]
    );
    let within = |region, layers| world.bodies_in(region, layers).collect::<Vec<_>>();
    assert_eq!(
        within(Region::Rect { origin: v(58, 50.5), size: v(41, 20) }, u16::MAX),
        [ball, cup]
    );
    assert_eq!(within(Region::Rect { origin: v(58, 50.5), size: v(41, 20) }, 1), [cup]);
    assert_eq!(within(Region::Disc { center: v(100, 49), radius: s(0.9) }, u16::MAX), []);

    let ray = |y: f64, layers| world.cast_ray(v(0, y), v(200, y), layers).unwrap();
    let hits = [ray(44.0, 3), ray(50.0, 1), ray(10.0, 3), ray(70.0, 3)];
    let wanted = [
        (Surface::Body(ball), 42, v(-0.8, -0.6)),
        (Surface::Body(cup), 98, v(-1, 0)),
        (Surface::Segment(0), 130, v(-1, 1).with_length(s(1))),
        (Surface::Terrain, 150, v(-1, 0)),
    ];
    for (hit, (surface, x, normal)) in hits.into_iter().zip(wanted) {
        assert!(hit.surface == surface && norm(hit.normal.unit() - normal) < 0.001, "{hit:?}");
        assert_near(hit.point.x.to_f64(), x.into(), 0.001);
    }
}

#[test]
fn a_sensor_reports_what_it_covers_by_rising_index() {
    for count in [20, 200] {
        let setup = Setup::new(400, 400, LIMITS.with_bodies(256));
        let mut storage = furnished(&setup, surface(0.0, 0.0));
        let mut world = storage.world();
        let places = (0..count).map(|index| index * 77 % 256);
        let ids: Vec<_> = places
            .map(|at| add(&mut world, disc(4, 50 + at % 16 * 20, 50 + at / 16 * 20)))
            .collect();
        let field = add(&mut world, block(380, 200, 200).with_sensor(true));
        world.step().unwrap();
        let met: Vec<_> =
            world.contacts().filter_map(|contact| contact.other_than(field)).collect();
        assert_eq!(met, ids.into_iter().map(Surface::Body).collect::<Vec<_>>());
    }
}
