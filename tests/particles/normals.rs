//! The surface that elastic shots see, against the true one. `--nocapture` prints the errors.

use std::f64::consts::{PI, TAU};

use bitfall::{Limits, MaterialId, Particle, Random, Vec2};
use bitfall_tests::drawing::Drawing;
use bitfall_tests::shorthand::*;

/// A shot at a point of a surface, whose true normal has the angle `normal`.
struct Shot {
    target: [f64; 2],
    normal: f64,
    /// From the normal, in radians.
    incidence: f64,
}

/// The mean angle, in degrees, between each shot's true normal and its change of velocity.
fn mean_error(drawing: &Drawing, shots: &[Shot]) -> f64 {
    let mut storage = drawing.storage(Limits::new().with_particles(shots.len() as u32));
    let mut world = storage.world();
    world.add_material(surface(1.0, 0.0)).unwrap();
    for shot in shots {
        let (y, x) = (shot.normal + shot.incidence).sin_cos();
        let start = v(shot.target[0] + 9.0 * x, shot.target[1] + 9.0 * y);
        world.spawn(Particle::new(start, v(-2.0 * x, -2.0 * y), MaterialId(0))).unwrap();
    }
    let before: Vec<Vec2> = world.particles().map(|particle| particle.velocity).collect();
    run(&mut world, 9);
    let errors = world.particles().zip(before).zip(shots).map(|((after, before), shot)| {
        let [x, y] = (after.velocity - before).to_f64();
        assert!(after.velocity != before, "a shot did not bounce");
        libm::remainder(y.atan2(x) - shot.normal, TAU).abs().to_degrees()
    });
    errors.sum::<f64>() / shots.len() as f64
}

/// Up to 70 degrees to either side.
fn incidence(random: &mut Random) -> f64 {
    random.spread(s(70f64.to_radians())).to_f64()
}

#[test]
fn straight_slopes_of_all_directions() {
    let mut random = Random::new(1);
    let errors: Vec<f64> = (0..360)
        .map(|degrees| {
            let normal = f64::from(degrees).to_radians();
            let (ny, nx) = normal.sin_cos();
            let depth = |x: i32, y: i32| (f64::from(x) - 47.4) * nx + (f64::from(y) - 47.3) * ny;
            let slope = Drawing::new(96, 96, |x, y| depth(x, y) < 0.0);
            let shot = |_| {
                let along = random.spread(s(25)).to_f64();
                let target = [47.9 - along * ny, 47.8 + along * nx];
                Shot { target, normal, incidence: incidence(&mut random) }
            };
            mean_error(&slope, &(0..100).map(shot).collect::<Vec<_>>())
        })
        .collect();
    let (mean, worst) =
        (errors.iter().sum::<f64>() / 360.0, errors.iter().fold(0.0, |a, &b| b.max(a)));
    println!("slopes: mean {mean:.2} degrees, worst direction {worst:.2}");
    assert!(mean <= 4.0, "{mean}");
}

#[test]
fn a_disc_and_a_bowl_of_radius_40() {
    let mut random = Random::new(2);
    for (name, bowl) in [("disc", false), ("bowl", true)] {
        let inside = |x: i32, y: i32| (f64::from(x) - 63.5).hypot(f64::from(y) - 63.5) <= 40.0;
        let round = Drawing::new(128, 128, |x, y| inside(x, y) != bowl);
        let shot = |index: i32| {
            let angle = f64::from(index) / 10_000.0 * TAU;
            let target = [64.0 + 40.0 * angle.cos(), 64.0 + 40.0 * angle.sin()];
            let normal = if bowl { angle + PI } else { angle };
            Shot { target, normal, incidence: incidence(&mut random) }
        };
        let mean = mean_error(&round, &(0..10_000).map(shot).collect::<Vec<_>>());
        println!("{name}: mean {mean:.2} degrees");
        assert!(mean <= 6.0, "{name}: {mean}");
    }
}

#[test]
fn flat_ground_is_flat_up_to_walls_ramps_bumps_and_its_end() {
    let level = Drawing::rows(&[
        "#.......................................",
        "#.......................................",
        "#...................##..........#.......",
        "#.........#.........##.........##.......",
        "######################################..",
        "........................................",
    ]);
    for x in (1..38).filter(|&x| !level.mask().is_solid(x, 3)) {
        let hit = level.mask().cast_ray(v(x, 0) + v(0.5, 0.5), v(x, 5) + v(0.5, 0.5)).unwrap();
        assert_eq!(hit.normal.unit(), v(0, -1), "at x = {x}{level:?}");
    }
}
