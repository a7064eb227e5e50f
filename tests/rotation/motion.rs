//! One body that spins, rolls, slides or tips.

use bitfall::Segment;

use super::*;

/// A slope that falls to the right through (20, 40), as a segment, as pixels and as tilted gravity. Each comes
/// with a body whose centre is `lift` above it, and with the way downhill.
fn slopes(
    rise: f64,
    material: Material,
    body: Body,
    lift: f64,
) -> Vec<(&'static str, HeapStorage, [f64; 2])> {
    let (sin, cos) = rise.atan().sin_cos();
    let mut on = body.with_angle(turns(rise.atan() / TAU));
    on.position = v(20.0 + lift * sin, 40.0 - lift * cos);
    let mut line = arena(400, 500, material, [0.0, G]);
    line.world()
        .add_segment(Segment::new(v(0, 40.0 - 20.0 * rise), v(400, 40.0 + 380.0 * rise)))
        .unwrap();
    let is_solid =
        |x: u16, y: u16| f64::from(y) >= 40.0 + (f64::from(x) + 1.0 - 20.0) * rise - 1e-9;
    let mut pixels = level(&Drawing::new(400, 500, |x, y| is_solid(x as u16, y as u16)), material);
    let mut tilted = arena(400, 100, material, [G * sin, G * cos]);
    add(&mut line.world(), on);
    add(&mut pixels.world(), on);
    on = body;
    on.position = v(20, 100.0 - lift);
    add(&mut tilted.world(), on);
    vec![
        ("segment", line, [cos, sin]),
        ("pixels", pixels, [cos, sin]),
        ("tilted", tilted, [1.0, 0.0]),
    ]
}

#[test]
fn a_disc_rolls_down_a_slope_at_two_thirds_of_its_weight() {
    for rise in [0.125, 0.25, 0.5, 1.0f64] {
        for (name, mut storage, way) in slopes(rise, Material::new(), wheel(4, 0, 0), 4.0) {
            let found = acceleration(&mut storage.world(), BodyId::default(), way);
            let ratio = found / (2.0 / 3.0 * G * rise.atan().sin());
            assert!((ratio - 1.0).abs() <= 0.03, "{name}, 1 in {}: {ratio}", 1.0 / rise);
        }
    }
}

#[test]
fn a_box_holds_below_its_grip_and_slides_by_coulomb_above_it() {
    for (rise, grip) in
        [(0.25, 0.27), (0.5, 0.52), (0.5, 0.0), (0.5, 0.3), (0.25, 0.15), (0.75, 0.5f64)]
    {
        for (name, mut storage, way) in
            slopes(rise, Material::new().with_grip(s(grip)), block(0, 0), 4.0)
        {
            let (mut world, id) = (storage.world(), BodyId::default());
            let (start, (sin, cos)) = (get(&world, id).position, f64::atan(rise).sin_cos());
            if grip > rise {
                assert!(settle(&mut world, 100).is_some(), "{name}, {rise}");
                assert!(norm(get(&world, id).position - start) < 0.5, "{name}, {rise}");
            } else {
                let ratio = acceleration(&mut world, id, way) / (G * (sin - grip * cos));
                assert!((ratio - 1.0).abs() <= 0.05, "{name}, rise {rise}, grip {grip}: {ratio}");
            }
        }
    }
}

#[test]
fn a_plank_lies_along_a_slope_of_pixels() {
    for rise in [0.05, 0.1, 0.17, 0.25, 0.33, 0.4, 0.5, 0.7, -0.2, -0.45f64] {
        for length in [8, 16, 40] {
            let drawing = Drawing::new(200, 200, |x, y| {
                f64::from(y) >= 100.0 + (f64::from(x) - 100.0) * rise
            });
            let mut storage = level(&drawing, Material::new().with_grip(s(1)));
            let mut world = storage.world();
            let id = add(
                &mut world,
                plank(length, 2, 100.3, 98.0 - rise.abs() * f64::from(length) / 2.0),
            );
            assert!(settle(&mut world, 400).is_some(), "{rise}, {length}");
            let off = (radians(get(&world, id).angle) - rise.atan()).to_degrees();
            assert!(off.abs() <= 4.0, "rise {rise}, length {length}: {off} degrees");
        }
    }
}

#[test]
fn a_plank_tips_just_when_its_centre_is_past_the_edge() {
    for past in [-3.0, -0.25, 0.25, 3.0] {
        for sign in [-1.0, 1.0] {
            let ledge =
                Drawing::new(200, 120, |x, y| y >= 50 && (f64::from(x) - 99.5) * sign < 0.0);
            let mut storage = level(&ledge, Material::new());
            let mut world = storage.world();
            let id = add(&mut world, plank(32, 4, 100.0 + past * sign, 48));
            assert!(settle(&mut world, 900).is_some());
            assert_eq!(place(&world, id)[1] > 60.0, past > 0.0, "{past} past the edge");
        }
    }
}

#[test]
fn a_free_body_keeps_its_spin_and_shape_for_a_million_ticks() {
    let mut storage = arena(64, 64, Material::new(), [0.0; 2]);
    let (mut world, spin) = (storage.world(), Angle::from_raw(777));
    let id = add(&mut world, plank(12, 5, 32, 32).with_spin(spin));
    run(&mut world, 1_000_000);
    let body = get(&world, id);
    assert_eq!((body.position, body.spin), (v(32, 32), spin));
    assert_eq!(body.angle.raw(), (777 * 1_000_000u32) as u16);
    let figure = bitfall::draw::bodies(&world).next().unwrap();
    let side = |at: usize| norm(figure.corners()[at] - figure.corners()[at + 1]);
    assert_near(side(0), 12.0, 1e-4);
    assert_near(side(1), 5.0, 1e-4);
}

#[test]
fn a_disc_that_only_spins_never_sleeps() {
    let mut storage = arena(64, 64, Material::new(), [0.0; 2]);
    let mut world = storage.world();
    let id = add(&mut world, wheel(4, 32, 32).with_spin(turns(1.0 / 512.0)));
    run(&mut world, 640);
    assert_eq!((get(&world, id).angle, get(&world, id).resting), (turns(0.25), false));
}

#[test]
fn it_falls_as_a_particle_does() {
    let mut storage = arena(64, 400, Material::new(), [0.01, G]);
    let mut world = storage.world();
    let id = add(&mut world, block(20, 20).with_spin(turns(0.01)).with_hits_particles(false));
    world.spawn(bitfall::Particle::new(v(20, 20), Vec2::ZERO, STUFF)).unwrap();
    for _ in 0..40 {
        run(&mut world, 1);
        assert_eq!(get(&world, id).position, world.particles().next().unwrap().position);
    }
}

#[test]
fn inertia_comes_from_shape_and_mass() {
    let mut storage = arena(200, 200, Material::new(), [0.0; 2]);
    let mut world = storage.world();
    let wedge = bitfall::Polygon::new(&[v(0, 0), v(12, 0), v(0, 9)]).unwrap();
    let wedge = Body::new(world.add_polygon(wedge).unwrap(), v(150, 50), STUFF);
    // For a triangle, the squares of its sides over 36.
    for (body, inertia) in [(plank(12, 6, 50, 50), 15.0), (wheel(5, 100, 50), 12.5), (wedge, 12.5)]
    {
        let id = add(&mut world, body.with_mass(Some(s(3))));
        world.impulse_at(id, v(0, 1.5), body.position + v(2, 7)).unwrap();
        assert_eq!(get(&world, id).velocity, v(0, 0.5));
        assert_near(radians(get(&world, id).spin), 3.0 / (3.0 * inertia), 2e-4);
        world.set_spin(id, Angle::ZERO).unwrap();
        world.set_torque(id, s(-0.2)).unwrap();
        run(&mut world, 20);
        assert_near(radians(get(&world, id).spin), -4.0 / (3.0 * inertia), 2e-4);
    }
}

#[test]
fn a_sliding_ball_comes_to_roll_at_two_thirds_of_its_speed_and_then_stops() {
    let mut storage = arena(4000, 40, Material::new(), [0.0, G]);
    let mut world = storage.world();
    let id = add(&mut world, wheel(4, 20, 36).with_velocity(v(1.5, 0)));
    run(&mut world, 10);
    let body = get(&world, id);
    assert_near(body.velocity.x.to_f64(), 1.0, 0.01);
    assert_near(4.0 * radians(body.spin), 1.0, 0.01);
    assert!(settle(&mut world, 5000).is_some());
    // It slows by 2/3 of its weight times the resistance.
    assert_near(place(&world, id)[0] - 20.0, 0.5 / (2.0 / 3.0 * G / 512.0), 60.0);
}

#[test]
fn it_bounces_to_the_square_of_its_restitution() {
    for bounce in [0.5, 0.8, 1.0] {
        for body in [block(30, 96), wheel(4, 30, 96)] {
            let mut storage = arena(60, 200, surface(bounce, 0.2), [0.0, G]);
            let mut world = storage.world();
            let id = add(&mut world, body);
            run(&mut world, 32);
            let heights =
                (0..40).map(|_| world.step().map(|_| 196.0 - place(&world, id)[1]).unwrap());
            assert_near(heights.fold(0.0, f64::max), 100.0 * bounce * bounce, 2.0);
            assert_eq!((get(&world, id).angle, place(&world, id)[0]), (Angle::ZERO, 30.0));
        }
    }
}
