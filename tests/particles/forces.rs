//! Forces in free flight.

use bitfall::{
    Air, Attractor, CodePath, Error, Force, Gravity, MAX_SPEED, Material, Scalar, Share, Subject,
    Vec2, Wind,
};
use bitfall_tests::seeded;
use bitfall_tests::shorthand::*;
use proptest::prelude::*;

use crate::{empty, first, throw};

const RAW: f64 = 1.0 / 65536.0;

/// The velocity of a thing thrown from the middle of a large world.
fn velocity_after(ticks: u32, forces: &[Force], mass: f64, velocity: Vec2) -> Vec2 {
    let mut storage = empty(16_384, 16_384);
    let mut world = storage.world();
    throw(&mut world, Material::new().with_mass(s(mass)), v(8000, 8000), velocity);
    for &force in forces {
        world.add_force(force).unwrap();
    }
    run(&mut world, ticks);
    first(&world).velocity
}

#[test]
fn air_takes_density_over_mass_on_both_axes() {
    for mass in [0.25, 1.0, 4.0, 10_000.0] {
        let velocity = velocity_after(1, &[Air::DEFAULT.into()], mass, v(100, -100));
        assert_near(velocity.x.to_f64(), 100.0 * (1.0 - 1.0 / 16.0 / mass), RAW);
        assert_eq!(velocity.y, -velocity.x);
    }
}

#[test]
fn a_tiny_mass_stops_dead_and_a_vacuum_does_nothing() {
    assert_eq!(velocity_after(1, &[Air::DEFAULT.into()], 0.001, v(5, -5)), Vec2::ZERO);
    assert_eq!(velocity_after(50, &[Air::new(Share::ZERO).into()], 0.001, v(5, -5)), v(5, -5));
}

#[test]
fn odd_densities_and_masses_read_as_stated() {
    let after = |density, mass| {
        velocity_after(1, &[Air::new(Share::from_f64(density)).into()], mass, v(8, 0)).x
    };
    assert_eq!([9.0, -9.0, f64::NAN].map(|density| after(density, 2.0)), [s(4), s(8), s(8)]);
    assert_eq!([0.0, -3.0, f64::NAN].map(|mass| after(0.25, mass)), [s(6); 3]);
}

#[test]
fn gravity_and_its_cap_are_the_same_for_every_mass() {
    for mass in [0.001, 1.0, 10_000.0] {
        let fall = |ticks| velocity_after(ticks, &[Gravity::DEFAULT.into()], mass, v(9, 0));
        assert_eq!([fall(3), fall(16), fall(100)], [v(9, 0.75), v(9, 4), v(9, 4)]);
    }
}

#[test]
fn the_order_of_forces_decides_where_a_fall_settles() {
    let settled = |forces: [Force; 2]| velocity_after(400, &forces, 1.0, Vec2::ZERO).y.to_f64();
    assert_near(settled([Air::DEFAULT.into(), FREE_FALL.into()]), 4.0, 0.001);
    assert_near(settled([FREE_FALL.into(), Air::DEFAULT.into()]), 3.75, 0.001);
}

#[test]
fn a_slanted_pull_stays_on_its_line_and_is_capped_along_it() {
    let slanted = [Gravity::new(v(-0.2, 0.2), s(4)).into(), Air::new(Share::from_f64(0.01)).into()];
    for ticks in 0..60 {
        let velocity = velocity_after(ticks, &slanted, 1.0, Vec2::ZERO);
        assert_eq!(velocity.x, -velocity.y);
    }
    assert_near(norm(velocity_after(60, &slanted[..1], 1.0, Vec2::ZERO)), 4.0, 0.001);
    // What moves across the pull is not a fall.
    assert_eq!(velocity_after(1, &slanted[..1], 1.0, v(9, 9)), v(9, 9) + v(-0.2, 0.2));
}

#[test]
fn the_cap_fades_out_as_a_tilt_passes_through_zero() {
    for way in [v(0, 1), v(0.6, 0.8), v(1, 0)] {
        let thrown = way * s(9);
        let after = |raw: i32| {
            let gravity = Gravity::new(way * Scalar::from_raw(raw), s(4));
            velocity_after(1, &[gravity.into()], 1.0, thrown)
        };
        assert_eq!(after(0), thrown);
        for raw in (-40..3000).step_by(20) {
            assert!(norm(after(raw + 20) - after(raw)) < 0.15, "{way} {raw}");
        }
        assert!(norm(after(65) - thrown) < 0.01);
        assert_near(norm(after(3000)), 4.0, 0.001);
        // However weak it is, it takes nothing past the cap.
        let feather = Gravity::new(way * s(0.001), s(0.1)).into();
        assert_near(norm(velocity_after(500, &[feather], 1.0, Vec2::ZERO)), 0.1, 0.0005);
    }
}

#[test]
fn speed_saturates() {
    let pull = Gravity::new(v(-200, 0), MAX_SPEED).into();
    assert_eq!(velocity_after(2, &[pull], 1.0, v(0, 900)), v(-256, 256));
}

#[test]
fn an_attractor_fades_out_at_its_radius() {
    let pull = |x: i32, y: i32, strength: f64| {
        let attractor = Attractor::new(v(8000 + x, 8000 + y), s(strength), s(100));
        velocity_after(1, &[attractor.into()], 7.0, Vec2::ZERO)
    };
    assert!(norm(pull(30, -40, 2.0) - v(0.6, -0.8)) <= 2.0 * RAW);
    assert_eq!(pull(30, -40, -2.0), -pull(30, -40, 2.0));
    assert_eq!([pull(0, 0, 2.0), pull(80, 80, 2.0), pull(5000, 0, 2.0)], [Vec2::ZERO; 3]);
}

/// The distances from an attractor of radius 200 of a particle that starts `out` px to its right.
fn distances(strength: f64, out: f64, velocity: Vec2, ticks: u32) -> (Vec<f64>, Vec2) {
    let (mut storage, center) = (empty(16_384, 16_384), v(8000, 8000));
    let mut world = storage.world();
    throw(&mut world, Material::new(), center + v(out, 0), velocity);
    world.add_force(Attractor::new(center, s(strength), s(200))).unwrap();
    let mut step = || world.step().map(|_| norm(first(&world).position - center)).unwrap();
    ((0..ticks).map(|_| step()).collect(), first(&world).velocity)
}

fn farthest(distances: &[f64]) -> f64 {
    distances.iter().copied().fold(0.0, f64::max)
}

#[test]
fn a_swing_through_an_attractor_keeps_its_reach_and_its_period() {
    let (distances, _) = distances(0.5, 30.0, Vec2::ZERO, 10_000);
    distances.chunks(100).for_each(|swings| assert_near(farthest(swings), 30.0, 0.1));
    // r'' = -s (1 - r / R) gives R - r = (R - 30) cosh(t sqrt(s / R)).
    let inwards = (200.0f64 / 170.0).acosh() / (0.5f64 / 200.0).sqrt();
    let passes = distances.windows(3).filter(|three| three[1] < three[0].min(three[2])).count();
    assert_near(passes as f64, 10_000.0 / (2.0 * inwards), 2.0);
}

#[test]
fn a_users_force_keeps_its_place_in_the_list_and_needs_its_code() {
    let mut storage = empty(100, 100);
    let mut world = storage.world();
    throw(&mut world, Material::new().with_mass(s(2)), v(50, 50), Vec2::ZERO);
    for force in [Gravity::DEFAULT.into(), Force::User(0), Gravity::DEFAULT.into()] {
        world.add_force(force).unwrap();
    }
    assert_eq!(world.step(), Err(Error::MissingForce(0)));
    assert_eq!((world.tick(), first(&world).position), (0, v(50, 50)));
    let swerve = |subject: &Subject| Vec2::new(subject.velocity.y * subject.mass, Scalar::ZERO);
    world.step_with(&[&swerve], &mut CodePath::Vector).unwrap();
    assert_eq!(first(&world).velocity, v(0.5, 0.5));
}

#[test]
fn forces_are_replaced_and_removed_at_run_time() {
    let mut storage = empty(100, 100);
    let mut world = storage.world();
    throw(&mut world, Material::new(), v(50, 50), v(8, 0));
    world.add_force(Gravity::DEFAULT).unwrap();
    let index = world.add_force(Air::DEFAULT).unwrap();
    world.set_force(index, Air::new(Share::HALF)).unwrap();
    world.remove_force(0).unwrap();
    world.step().unwrap();
    assert_eq!(first(&world).velocity, v(4, 0));
    assert!(world.remove_force(1).is_err() && world.set_force(1, Air::DEFAULT).is_err());
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn an_orbit_keeps_its_reach_however_near_the_centre_it_passes(
        strength in 0.05..2.0f64, out in 10.0..150.0f64, across in 0.0..0.7f64,
    ) {
        // Slower than a circle, so the start is the farthest point.
        let speed = across.powi(2) * (strength * (1.0 - out / 200.0) * out).sqrt();
        let (distances, _) = distances(strength, out, v(0, speed), 3000);
        assert_near(farthest(&distances[2500..]), out, 0.02 * out + strength / 4.0);
    }

    #[test]
    fn an_attractor_pulls_what_is_still_as_its_formula_says(
        strength in -3.0..3.0f64, x in -99.0..99.0f64, y in -99.0..99.0f64, radius in 20.0..200.0f64,
    ) {
        let attractor = Attractor::new(v(8000.0 + x, 8000.0 + y), s(strength), s(radius));
        let pull = velocity_after(1, &[attractor.into()], 1.0, Vec2::ZERO);
        let distance = x.hypot(y);
        let each = strength * (1.0 - distance / radius).max(0.0) / distance;
        prop_assert!(distance < 6.0 || norm(pull - v(x * each, y * each)) < 8.0 * RAW);
    }

    #[test]
    fn a_shot_through_the_centre_leaves_as_fast_as_it_came(
        strength in -0.3..0.5f64, speed in 9.0..14.0f64, out in 201.0..215.0, aside in -0.2..0.2,
    ) {
        let (distances, velocity) = distances(strength, out, v(-speed, aside), 120);
        prop_assert!(distances[119] > 200.0);
        assert_near(norm(velocity), speed.hypot(aside), 0.005);
    }

    #[test]
    fn drag_stays_within_a_raw_unit_a_tick_of_its_closed_form(
        density in 0.0..1.0, mass in -2.0..4.0f64, speed in -20.0..20.0, wind in -20.0..20.0, ticks in 1..300u32,
    ) {
        let (mass, speed, wind) = (s(10f64.powf(mass)).to_f64(), s(speed).to_f64(), s(wind).to_f64());
        let force = Wind::new(v(wind, 0), Share::from_f64(density));
        let wanted = wind + (speed - wind) * (1.0 - density / mass).max(0.0).powi(ticks as i32);
        let velocity = velocity_after(ticks, &[force.into()], mass, v(speed, 0));
        assert_near(velocity.x.to_f64(), wanted, f64::from(ticks) * RAW);
    }
}
