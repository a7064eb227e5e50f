//! Bodies on sand and in water.

use bitfall::Kind::*;
use bitfall::time::Retime;
use bitfall::{Body, BodyId, Command, Material, MaterialId, Shape, Vec2, Walk};
use bitfall_tests::shorthand::*;
use bitfall_tests::soak::{GrainWatch, Tally};

use crate::sand::tilt;
use crate::*;

fn spawn(world: &mut World<'_>, shape: Shape, at: Vec2, density: f64) -> BodyId {
    let material = world.add_material(surface(0.0, 0.2).with_density(s(density))).unwrap();
    world.spawn_body(Body::new(shape, at, material)).unwrap()
}

pub(crate) fn place(world: &World<'_>, id: BodyId) -> [f64; 2] {
    world.body(id).unwrap().position.to_f64()
}

pub(crate) fn watched(world: &mut World<'_>, ticks: u32) {
    let mut watch = GrainWatch::new(world);
    for _ in 0..ticks {
        let dropped = world.step().unwrap();
        watch.judge(world, dropped, &mut Tally::default()).unwrap();
    }
}

#[test]
fn a_body_stands_on_sand_and_sinks_with_it() {
    let mut storage = field(40, 80, |_, y| only(Sand, y >= 40));
    let mut world = storage.world();
    let id = spawn(&mut world, Shape::Box(v(8, 8)), v(20, 10), 2.0);
    watched(&mut world, 60);
    assert!(world.body(id).unwrap().resting);
    assert_near(place(&world, id)[1], 36.0, 0.01);
    world.carve(rect(0, 65, 40, 15)).unwrap();
    watched(&mut world, 60);
    assert_near(place(&world, id)[1], 51.0, 0.01);
}

#[test]
fn a_body_holds_up_sand_until_it_leaves() {
    let mut storage = field(80, 60, |x, y| only(Sand, (16..24).contains(&x) && y < 4));
    let mut world = storage.world();
    let id = spawn(&mut world, Shape::Box(v(24, 4)), v(20, 30.5), 2.0);
    world.set_body(id, world.body(id).unwrap().with_kinematic(true)).unwrap();
    watched(&mut world, 100);
    assert!(!world.is_flowing() && places(&world, Sand).iter().all(|it| it.1 < 28));
    world.set_velocity(id, v(0.5, 0)).unwrap();
    watched(&mut world, 150);
    assert!(places(&world, Sand).iter().all(|it| it.1 > 50), "{}", picture(&world));
}

#[test]
fn a_walker_crosses_a_dune_and_wades_at_half_its_pace() {
    let mut storage = field(300, 60, |x, y| match x {
        45..55 => only(Sand, y >= 30),
        150 => only(Rock, y >= 59),
        _ => Free,
    });
    let mut world = storage.world();
    settle(&mut world, 600);
    let id = spawn(&mut world, Shape::Box(v(6, 10)), v(10, 55), 2.0);
    world.set_walk(id, Some(Walk::new(s(1)))).unwrap();
    world.steer(id, v(1, 0)).unwrap();
    watched(&mut world, 110);
    assert!(place(&world, id)[0] > 100.0, "{:?}", place(&world, id));
    world.fill_with(rect(0, 0, 300, 60), Water).unwrap();
    run(&mut world, 20);
    assert_near(world.body(id).unwrap().velocity.x.to_f64(), 0.5, 0.01);
}

#[test]
fn a_body_floats_with_its_density_under_and_falls_asleep() {
    for (side, density) in [(8, 0.5), (8, 0.1), (3, 0.3), (20, 0.9), (40, 0.25)] {
        for start in [25, 70] {
            let mut storage = field(64, 100, |_, y| only(Water, y >= 50));
            let mut world = storage.world();
            let id = spawn(&mut world, Shape::Box(v(side, side)), v(32, start), density);
            run(&mut world, 600);
            let under = (place(&world, id)[1] - 50.0) / f64::from(side) + 0.5;
            assert_near(under, density, 0.02);
            assert_eq!((place(&world, id)[0], world.body(id).unwrap().resting), (32.0, true));
        }
    }
}

#[test]
fn a_disc_floats_as_deep_as_its_segment_says_under_any_gravity() {
    for down in [[0.0, 1.0], [-1.0, 0.0], [0.6, -0.8]] {
        let depth = |x: f64, y: f64| (x - 50.0) * down[0] + (y - 50.0) * down[1];
        let mut storage = field(100, 100, |x, y| {
            only(Water, depth(f64::from(x) + 0.5, f64::from(y) + 0.5) > 0.0)
        });
        let mut world = storage.world();
        tilt(&mut world, down);
        // The segment of a disc below half its radius has this share of the area.
        let id = spawn(&mut world, Shape::Disc(s(10)), v(50, 50), 0.1955);
        run(&mut world, 400);
        let [x, y] = place(&world, id);
        assert_near(depth(x, y), -5.0, 0.5);
    }
}

#[test]
fn no_wall_draws_a_floating_body_but_a_slope_of_water_does() {
    // The pond ends at x = 40: at an edge, a thin wall, a segment, or nothing.
    for wall in 0..4 {
        let mut storage = field(if wall == 0 { 40 } else { 200 }, 60, |x, y| match x {
            40 => only(Rock, wall == 1),
            _ => only(Water, x < 40 && y >= 30),
        });
        let mut world = storage.world();
        if wall == 2 {
            world.add_segment(bitfall::Segment::new(v(40, 0), v(40, 60))).unwrap();
        }
        let id = spawn(&mut world, Shape::Box(v(8, 8)), v(35.5, 30), 0.5);
        run(&mut world, 100);
        let drift = place(&world, id)[0] - 35.5;
        assert!(if wall < 3 { drift == 0.0 } else { drift > 1.0 }, "wall {wall}: {drift}");
    }
}

#[test]
fn a_dense_body_sinks_at_the_same_slow_pace_at_any_tick_rate() {
    for rate in [30, 60, 240] {
        let mut storage = field(20, 300, |_, _| Water);
        let (mut world, retime) = (storage.world(), Retime::new(60, rate).unwrap());
        for command in
            [Command::SetForce(0, Gravity::DEFAULT.into()), Command::AddMaterial(Material::new())]
        {
            world.apply(retime.command(command, &world)).unwrap();
        }
        let id =
            world.spawn_body(Body::new(Shape::Box(v(6, 6)), v(10, 10), MaterialId(0))).unwrap();
        run(&mut world, 2 * u32::from(rate));
        // Half of the gravity, over a drag of 1/8.
        assert_near(world.body(id).unwrap().velocity.y.to_f64() * f64::from(rate), 60.0, 0.5);
    }
}

#[test]
fn a_sleeping_raft_follows_the_water_with_sand_on_its_deck() {
    let mut storage = field(60, 100, |_, y| only(Water, y >= 80));
    let mut world = storage.world();
    let id = spawn(&mut world, Shape::Box(v(20, 8)), v(30, 80), 0.5);
    world.fill_with(rect(28, 60, 4, 3), Sand).unwrap();
    watched(&mut world, 200);
    assert!(world.body(id).unwrap().resting);
    for _ in 0..6 {
        world.fill_with(rect(0, 10, 10, 30), Water).unwrap();
        watched(&mut world, 60);
    }
    watched(&mut world, 100);
    assert_near(place(&world, id)[1], 50.0, 0.5);
    assert_eq!(world.kinds().count(Sand), 12);
}

#[test]
fn a_little_sand_on_its_head_does_not_stop_a_jump() {
    let mut storage = field(40, 100, |x, y| only(Sand, (19..21).contains(&x) && y < 2));
    let mut world = storage.world();
    let id = spawn(&mut world, Shape::Box(v(8, 10)), v(20, 95), 2.0);
    world.set_walk(id, Some(Walk::new(s(1)))).unwrap();
    watched(&mut world, 80);
    assert!(places(&world, Sand).iter().all(|it| it.1 < 90));
    world.jump(id, s(4)).unwrap();
    watched(&mut world, 15);
    assert!(place(&world, id)[1] < 68.0, "{:?}", place(&world, id));
}
