//! Bodies that rotate, on sand and in water.

use bitfall::Kind::*;
use bitfall::{Angle, Body, BodyId, Dropped, Joint, Polygon, Shape, Vec2};
use bitfall_tests::shorthand::*;
use bitfall_tests::soak::{GrainWatch, Tally, corners};

use crate::bodies::{place, watched};
use crate::sand::tilt;
use crate::*;

fn spawn(world: &mut World<'_>, shape: Shape, at: Vec2, turns: f64, density: f64) -> BodyId {
    let material = world.add_material(surface(0.0, 0.2).with_density(s(density))).unwrap();
    let body = Body::new(shape, at, material).with_rotates(true);
    world.spawn_body(body.with_angle(Angle::from_turns(s(turns)))).unwrap()
}

fn wedge(world: &mut World<'_>) -> Shape {
    let polygon = Polygon::new(&[v(0, 0), v(26, 0), v(20, 7), v(3, 12)]).unwrap();
    world.add_polygon(polygon).unwrap()
}

/// How far it is turned from the nearest multiple of so many degrees.
fn lean(world: &World<'_>, id: BodyId, period: f64) -> f64 {
    let degrees = f64::from(world.body(id).unwrap().angle.raw()) * 360.0 / 65536.0;
    (degrees + period / 2.0).rem_euclid(period) - period / 2.0
}

#[track_caller]
pub(crate) fn rest(world: &mut World<'_>, most: u32) {
    let is_still = |world: &World<'_>| !world.is_flowing() && world.bodies().all(|it| it.1.resting);
    for _ in 0..most / 20 {
        run(world, 20);
        if is_still(world) {
            return;
        }
    }
    panic!("no rest: {:?}\n{}", world.bodies().collect::<Vec<_>>(), picture(world));
}

fn pond() -> HeapStorage {
    field(128, 100, |_, y| only(Water, y >= 50))
}

#[test]
fn a_plank_floats_flat_and_falls_asleep() {
    for (length, thickness, density) in [(30, 4, 0.5), (40, 2, 0.2), (20, 6, 0.8), (12, 3, 0.1)] {
        for (start, turns) in [(20, 0.1), (72, -0.2), (50, 0.24)] {
            let mut storage = pond();
            let mut world = storage.world();
            let id =
                spawn(&mut world, Shape::Box(v(length, thickness)), v(64, start), turns, density);
            rest(&mut world, 900);
            assert_near(lean(&world, id, 180.0), 0.0, 0.3);
            assert_near((place(&world, id)[1] - 50.0) / f64::from(thickness) + 0.5, density, 0.02);
        }
    }
}

#[test]
fn a_plank_lies_across_gravity_of_any_direction() {
    for (down, degrees) in [([-1.0, 0.0], 90.0), ([0.6, 0.8], -36.87)] {
        let depth = |x: i32, y: i32| f64::from(x - 50) * down[0] + f64::from(y - 50) * down[1];
        let mut storage = field(100, 100, |x, y| only(Water, depth(x, y) > 0.0));
        let mut world = storage.world();
        tilt(&mut world, down);
        let id = spawn(&mut world, Shape::Box(v(30, 4)), v(50, 50), 0.05, 0.5);
        rest(&mut world, 900);
        assert_near((lean(&world, id, 180.0) - degrees + 90.0).rem_euclid(180.0), 90.0, 1.0);
    }
}

/// A square bar floats flat only below a density of 0.211 or above 0.789, and on a corner from 0.281
/// to 0.719 (Gilbert, "How Things Float", 1991).
#[test]
fn a_square_floats_flat_or_on_a_corner_by_its_density() {
    for (density, degrees) in [(0.15, 0.0), (0.5, 45.0), (0.9, 0.0)] {
        let mut storage = pond();
        let mut world = storage.world();
        let id = spawn(&mut world, Shape::Box(v(12, 12)), v(64, 45), 0.06, density);
        rest(&mut world, 2000);
        assert_near(lean(&world, id, 90.0).abs(), degrees, 2.0);
    }
}

#[test]
fn a_polygon_displaces_its_weight_right_under_its_centre() {
    for density in [0.2, 0.6] {
        let mut storage = pond();
        let mut world = storage.world();
        let shape = wedge(&mut world);
        let id = spawn(&mut world, shape, v(64, 30), 0.3, density);
        rest(&mut world, 1500);
        // By counting points.
        let corners = corners(&world, &world.body(id).unwrap()).unwrap();
        let is_inside = |&[x, y]: &[f64; 2]| {
            let mut sides = corners.iter().zip(corners.iter().cycle().skip(1));
            sides.all(|([ax, ay], [bx, by])| (bx - ax) * (y - ay) > (by - ay) * (x - ax))
        };
        let grid = (0..1280 * 400)
            .map(|n| [n % 1280, n / 1280 + 300].map(|it| (f64::from(it) + 0.5) / 10.0));
        let inside: Vec<_> = grid.filter(is_inside).collect();
        let under: Vec<_> = inside.iter().filter(|it| it[1] > 50.0).map(|it| it[0]).collect();
        assert_near(under.len() as f64 / inside.len() as f64, density, 0.01);
        assert_near(under.iter().sum::<f64>() / under.len() as f64, place(&world, id)[0], 0.05);
    }
}

#[test]
fn water_slows_a_spin_as_it_does_a_velocity() {
    for shape in [Shape::Disc(s(5)), Shape::Box(v(12, 4))] {
        let mut storage = field(64, 64, |_, _| Water);
        let mut world = storage.world();
        let id = spawn(&mut world, shape, v(32, 32), 0.0, 1.0);
        world.set_spin(id, Angle::from_raw(4000)).unwrap();
        world.set_velocity(id, v(1, 0)).unwrap();
        run(&mut world, 10);
        let (body, kept) = (world.body(id).unwrap(), 1.125f64.powi(-10));
        assert_near(body.velocity.x.to_f64(), kept, 0.002);
        assert_near(f64::from(body.spin.raw()) / 4000.0, kept, 0.002);
    }
}

#[test]
fn a_raft_carries_a_crate_and_a_moored_plank_comes_to_rest() {
    let mut storage = pond();
    let mut world = storage.world();
    let raft = spawn(&mut world, Shape::Box(v(40, 6)), v(30, 48), 0.0, 0.25);
    let cargo = spawn(&mut world, Shape::Box(v(6, 6)), v(32, 40), 0.0, 2.0);
    world.set_body(raft, world.body(raft).unwrap().with_mass(Some(s(4)))).unwrap();
    world.set_body(cargo, world.body(cargo).unwrap().with_mass(Some(s(1)))).unwrap();
    let moored = spawn(&mut world, Shape::Box(v(30, 2)), v(100, 45), 0.0, 0.1);
    world.add_joint(Joint::hinge(moored, None, v(85, 45))).unwrap();
    rest(&mut world, 900);
    assert_near((place(&world, raft)[1] - 50.0) / 6.0 + 0.5, 0.25 * 5.0 / 4.0, 0.02);
    assert!(place(&world, cargo)[1] < 44.0 && lean(&world, raft, 180.0) > 0.1);
    assert!(lean(&world, moored, 180.0) > 5.0);
}

#[test]
fn a_light_stack_stands_in_water_that_is_too_shallow_for_it() {
    let mut storage = field(40, 60, |_, y| only(Water, y >= 57));
    let mut world = storage.world();
    let ids = [55, 45, 35].map(|y| spawn(&mut world, Shape::Box(v(10, 10)), v(20, y), 0.0, 0.5));
    rest(&mut world, 200);
    assert_near(place(&world, ids[2])[0], 20.0, 0.1);
    assert_near(place(&world, ids[2])[1], 35.0, 0.2);
}

#[test]
fn a_crate_and_a_polygon_stand_on_sand_and_sink_with_it() {
    let mut storage = field(80, 80, |_, y| only(Sand, y >= 40));
    let mut world = storage.world();
    let shape = wedge(&mut world);
    let ids = [(Shape::Box(v(8, 8)), 12), (shape, 50)]
        .map(|(shape, x)| spawn(&mut world, shape, v(x, 15), 0.1, 2.0));
    for ground in [40.0, 55.0] {
        watched(&mut world, 200);
        for id in ids {
            let body = world.body(id).unwrap();
            let lowest = corners(&world, &body).unwrap().iter().map(|it| it[1]).fold(0.0, f64::max);
            assert_near(lowest, ground, 0.5);
            assert!(body.resting);
        }
        world.carve(rect(0, 65, 80, 15)).unwrap();
    }
}

#[test]
fn sand_that_is_poured_on_tumbling_bodies_enters_none_and_comes_to_rest() {
    // The last ones wedge a body.
    for seed in [0, 1, 8, 17, 24, 37, 44, 56] {
        let mut random = Random::new(seed);
        let mut storage = field(64, 90, |_, y| match y {
            ..20 => only(Sand, random.below(4) == 0),
            _ => only(Water, y >= 70 && seed % 2 == 1),
        });
        let mut world = storage.world();
        let (shape, grains) = (wedge(&mut world), world.kinds().count(Sand));
        for (shape, x) in [(Shape::Box(v(14, 5)), 9), (shape, 32), (Shape::Disc(s(5)), 55)] {
            let id = spawn(&mut world, shape, v(x, 45), f64::from(random.below(100)) / 100.0, 0.5);
            world.set_spin(id, Angle::from_raw(random.below(1000) as u16)).unwrap();
        }
        watched(&mut world, 150);
        run(&mut world, 600);
        let still = places(&world, Sand);
        run(&mut world, 25);
        assert_eq!(places(&world, Sand), still, "seed {seed}");
        assert_eq!(world.kinds().count(Sand), grains);
        assert!(world.bodies().all(|(_, body)| body.resting), "seed {seed}");
    }
}

#[test]
fn the_soak_would_see_a_grain_in_a_corner() {
    for (x, is_inside) in [(26, true), (28, false)] {
        let mut storage = field(40, 40, |x, y| only(Sand, (x, y) == (0, 39)));
        let mut world = storage.world();
        spawn(&mut world, Shape::Box(v(10, 10)), v(20, 20), 0.125, 2.0);
        let mut watch = GrainWatch::new(&world);
        world.fill_with(rect(0, 39, 1, 1), Free).unwrap();
        world.fill_with(rect(x, 20, 1, 1), Sand).unwrap();
        let verdict = watch.judge(&world, Dropped::default(), &mut Tally::default());
        assert_eq!(verdict.is_err(), is_inside, "{verdict:?}");
    }
}

#[test]
fn a_plank_that_one_grain_holds_down_follows_a_slow_tide() {
    let mut storage = field(60, 60, |_, y| only(Water, y >= 50));
    let mut world = storage.world();
    let id = spawn(&mut world, Shape::Box(v(24, 6)), v(30, 50), 0.0, 0.5);
    world.fill_with(rect(30, 40, 1, 1), Sand).unwrap();
    for level in (42..50).rev() {
        rest(&mut world, 400);
        let free = (0..60).filter(|&x| world.kinds().at(x, level) == Free).collect::<Vec<_>>();
        free.into_iter().for_each(|x| world.fill_with(rect(x, level, 1, 1), Water).unwrap());
    }
    rest(&mut world, 400);
    assert_near(place(&world, id)[1], 42.0, 0.5);
}

#[test]
fn a_paddle_that_turns_on_the_spot_tips_its_sand_off() {
    let mut storage = field(60, 60, |x, y| only(Sand, (26..34).contains(&x) && y < 3));
    let mut world = storage.world();
    let id = spawn(&mut world, Shape::Box(v(30, 4)), v(30, 30), 0.0, 2.0);
    world.set_body(id, world.body(id).unwrap().with_kinematic(true)).unwrap();
    watched(&mut world, 60);
    assert!(!world.is_flowing() && places(&world, Sand).iter().all(|it| it.1 < 28));
    world.set_spin(id, Angle::from_raw(128)).unwrap();
    watched(&mut world, 200);
    assert!(places(&world, Sand).iter().all(|it| it.1 > 50), "{}", picture(&world));
}

#[test]
fn a_plank_rises_with_the_water_and_the_sand_on_its_deck() {
    let mut storage = field(60, 100, |_, y| only(Water, y >= 80));
    let mut world = storage.world();
    let id = spawn(&mut world, Shape::Box(v(24, 6)), v(30, 80), 0.0, 0.5);
    world.fill_with(rect(28, 60, 4, 3), Sand).unwrap();
    rest(&mut world, 400);
    for _ in 0..6 {
        world.fill_with(rect(0, 10, 10, 30), Water).unwrap();
        watched(&mut world, 60);
    }
    rest(&mut world, 600);
    assert_near(place(&world, id)[1], 50.0, 0.5);
    assert_eq!(world.kinds().count(Sand), 12);
}
