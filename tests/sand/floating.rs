//! What floats on still water comes to rest.

use bitfall::Kind::*;
use bitfall::{Angle, Body, BodyId, Material, Shape, Share, Vec2, Wind};
use bitfall_tests::shorthand::*;

use crate::bodies::place;
use crate::rotation::rest;
use crate::sand::tilt;
use crate::*;

/// It bounces and rubs, as the default material does.
fn launch(world: &mut World<'_>, size: Vec2, at: Vec2, density: f64, rotates: bool) -> BodyId {
    let material = world.add_material(Material::new().with_density(s(density))).unwrap();
    let angle = Angle::from_turns(s(if rotates { 0.07 } else { 0.0 }));
    add(world, Body::new(Shape::Box(size), at, material).with_rotates(rotates).with_angle(angle))
}

fn tilt_by(world: &mut World<'_>, degrees: f64) {
    tilt(world, [degrees.to_radians().sin(), degrees.to_radians().cos()]);
}

fn blow(world: &mut World<'_>) {
    world.add_force(Wind::new(v(0.5, 0), Share::from_f64(0.02))).unwrap();
}

#[test]
fn a_tilt_that_leaves_the_water_still_carries_nothing_off() {
    for (length, degrees) in [(20, 3.0), (20, -3.4), (60, 2.0), (60, -3.0)] {
        for rotates in [false, true] {
            let mut storage = field(128, 60, |_, y| only(Water, y >= 40));
            let mut world = storage.world();
            let id = launch(&mut world, v(length, 6), v(64, 38), 0.4, rotates);
            rest(&mut world, 600);
            tilt_by(&mut world, degrees);
            world.set_velocity(id, v(0, 0.5)).unwrap();
            rest(&mut world, 600);
            assert_near(place(&world, id)[0], 64.0, 0.5);
        }
    }
}

#[test]
fn it_falls_asleep_at_its_depth_against_a_wall_or_another() {
    for (is_blown, count) in [(false, 1), (false, 2), (true, 1), (true, 2)] {
        let mut storage = field(60, 70, |_, y| only(Water, y >= 40));
        let mut world = storage.world();
        let ids = [56, 48].into_iter().take(count);
        let ids: Vec<_> = ids.map(|x| launch(&mut world, v(8, 8), v(x, 30), 0.3, false)).collect();
        ids.iter().for_each(|&id| world.set_velocity(id, v(0.02, 0)).unwrap());
        if is_blown {
            blow(&mut world);
        }
        rest(&mut world, 600);
        // Friction may hold one that is pressed to the wall a little off.
        ids.iter().for_each(|&id| assert_near(place(&world, id)[1], 38.4, 0.25));
    }
}

#[test]
fn a_wind_lays_a_ball_against_a_wall_with_or_without_water() {
    for density in [Some(0.07), Some(0.9), None] {
        let mut storage = field(60, 70, |_, y| only(Water, y >= 40 && density.is_some()));
        let mut world = storage.world();
        let rubber =
            world.add_material(Material::new().with_density(s(density.unwrap_or(2.0)))).unwrap();
        let id = add(&mut world, Body::new(Shape::Disc(s(5)), v(44, 34), rubber));
        if density.is_none() {
            world.remove_force(0).unwrap();
        }
        blow(&mut world);
        rest(&mut world, 1200);
        assert_near(place(&world, id)[0], 55.0, 0.001);
    }
}

#[test]
fn an_upright_raft_falls_asleep_under_its_load_and_rises_when_that_goes() {
    let mut storage = field(60, 70, |_, y| only(Water, y >= 40));
    let mut world = storage.world();
    let raft = launch(&mut world, v(30, 8), v(30, 38), 0.25, false);
    let load = launch(&mut world, v(6, 6), v(30, 30), 2.0, false);
    rest(&mut world, 900);
    // Drag takes its share of the lift too, so that it lies 0.6 px deeper than Archimedes has it.
    assert_near(place(&world, raft)[1], 40.6, 0.1);
    world.despawn_body(load).unwrap();
    rest(&mut world, 900);
    assert_near(place(&world, raft)[1], 38.0, 0.1);
}

#[test]
fn two_that_jostle_at_a_steep_bank_stop_trembling() {
    for (size, degrees) in [(v(5, 14), 2.0), (v(20, 6), 40.0)] {
        let mut storage =
            field(70, 70, |x, y| if x + y / 2 >= 80 { Rock } else { only(Water, y >= 40) });
        let mut world = storage.world();
        for (x, speed) in [(44, 1.5), (22, 3.0)] {
            let id = launch(&mut world, size, v(x, 34), 0.5, true);
            world.set_velocity(id, v(speed, 0)).unwrap();
        }
        run(&mut world, 20);
        tilt_by(&mut world, degrees);
        match degrees < 4.0 {
            true => blow(&mut world),
            false => world.fill_with(rect(0, 0, 6, 20), Water).unwrap(),
        }
        rest(&mut world, 1200);
    }
}
