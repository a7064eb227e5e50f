//! Rotating bodies and joints at seams and in circles.

use std::f64::consts::TAU;

use bitfall::{Anchor, Angle, Chain, Joint, Segment, Share, Vec2, Walk};
use bitfall_tests::drawing::Drawing;
use bitfall_tests::tumble::Lots;

use super::*;

const TURNING: Limits = LIMITS.with_joints(12).with_polygons(8);

/// A bridge over a pit, a seesaw, a paddle, a rope, a circle, a walker and loose things, all moved
/// round by `roll`.
fn playground(seed: u64, roll: [i32; 2]) -> HeapStorage {
    let ground = Drawing::new(192, 96, |x, y| {
        let (x, y) = ((x - roll[0]).rem_euclid(192), (y - roll[1]).rem_euclid(96));
        (70 + (x - 150).max(0) / 5..90).contains(&y) && !(20..60).contains(&x)
    });
    let setup = ground.setup(TURNING).with_edges(Edges::all(Edge::Wrap));
    let (mut storage, mut lots) = (HeapStorage::new(&setup).unwrap(), Lots(Random::new(seed)));
    let world = &mut storage.world();
    world.add_material(Material::new()).unwrap();
    world.add_force(FREE_FALL).unwrap();
    let at = |x: i32, y: i32| v((x + roll[0]) % 192, (y + roll[1]) % 96);
    let plank =
        |width: i32, place| Body::new(Shape::Box(v(width, 2)), place, STUFF).with_rotates(true);
    let bridge = Chain::new(at(21, 71), at(21, 71) + v(38, 0), 5, STUFF);
    world.add_chain(bridge.with_end(Anchor::World).with_sag(s(3))).unwrap();
    let seesaw = world.spawn_body(plank(40, at(90, 66))).unwrap();
    world.add_joint(Joint::hinge(seesaw, None, at(90, 66))).unwrap();
    world.impulse_at(seesaw, v(0, 0.3), at(72, 66)).unwrap();
    let spin = Angle::from_turns(s(0.01));
    world.spawn_body(plank(30, at(130, 45)).with_kinematic(true).with_spin(spin)).unwrap();
    let bob = world.spawn_body(plank(6, at(185, 30))).unwrap();
    world.add_joint(Joint::rope(bob, at(187, 30), None, at(165, 20), s(25))).unwrap();
    world.add_segment(Segment::circle(at(90, 35), s(12))).unwrap();
    let ball = Body::new(SHAPES[0], at(90, 44), STUFF).with_rotates(true);
    world.spawn_body(ball.with_velocity(v(5, 0))).unwrap();
    let walker = Body::new(SHAPES[seed as usize % 2], at(12, 66), STUFF).with_steer(v(1, 0));
    let walker = world.spawn_body(walker.with_step_height(s(3))).unwrap();
    world.set_walk(walker, Some(Walk::new(s(1)))).unwrap();
    for index in 0..6 {
        let mut body = lots.body(world, 5.0);
        body.position = at(110 + 13 * index, 8);
        world.spawn_body(body.with_velocity(v(lots.between(-3.0, 3.0), 0))).unwrap();
    }
    for index in 0..30 {
        world.spawn(Particle::new(at(115 + index, 25), v(0, 1), STUFF)).unwrap();
    }
    storage
}

#[test]
fn where_the_seams_lie_changes_no_bit_of_what_rotates_or_is_joined() {
    for (seed, roll) in (0..).zip([[150, 0], [100, 28], [60, 52], [17, 70], [110, 58], [40, 25]]) {
        let mut worlds = [[0, 0], roll].map(|roll| playground(seed, roll));
        let [first, second] = &mut worlds.each_mut().map(HeapStorage::world);
        for tick in 0..120 {
            let [one, other] =
                [(&mut *first, [0, 0]), (&mut *second, roll)].map(|(world, [x, y])| {
                    world.step().unwrap();
                    let back = |it: Vec2| {
                        let [x, y] = (it - v(x, y)).to_f64();
                        [x.rem_euclid(192.0), y.rem_euclid(96.0)]
                    };
                    let bodies =
                        world.bodies().map(|(_, it)| (back(it.position), it.velocity, it.angle));
                    let particles =
                        world.particles().map(|it| (back(it.position), it.velocity, Angle::ZERO));
                    bodies.chain(particles).collect::<Vec<_>>()
                });
            let differs = one.iter().zip(&other).enumerate().find(|(_, (one, other))| one != other);
            assert_eq!((differs, one.len()), (None, other.len()), "seed {seed}, tick {tick}");
        }
    }
}

/// A disc of radius 3 at the bottom of a circle about (250, 250). With any grip, it rolls.
fn ball(radius: f64, speed: f64, material: Material) -> (HeapStorage, BodyId) {
    let mut storage = HeapStorage::new(&Setup::new(500, 500, TURNING)).unwrap();
    let world = &mut storage.world();
    world.add_material(material).unwrap();
    world.add_segment(Segment::circle(v(250, 250), s(radius))).unwrap();
    let spin = if material.grip() > s(0) { speed / 3.0 / TAU } else { 0.0 };
    let body = Body::new(SHAPES[0], v(250, 247.0 + radius), STUFF).with_rotates(true);
    let body = body.with_velocity(v(speed, 0)).with_spin(Angle::from_turns(s(spin)));
    let id = world.spawn_body(body).unwrap();
    (storage, id)
}

/// For each tick, the angle that the ball has gone round, its distance from the centre, and its energy
/// as a share of the first.
fn laps((mut storage, id): (HeapStorage, BodyId), gravity: f64) -> impl Iterator<Item = [f64; 3]> {
    if gravity > 0.0 {
        storage.world().add_force(FREE_FALL).unwrap();
    }
    let first = storage.world().body(id).unwrap();
    let energy = move |it: Body| {
        let rim = Angle::ZERO.turns_to(it.spin).to_f64() * TAU * 3.0;
        norm(it.velocity).powi(2)
            + rim * rim / 2.0
            + 2.0 * gravity * (first.position - it.position).y.to_f64()
    };
    let mut turned = 0.0;
    std::iter::repeat_with(move || {
        let world = &mut storage.world();
        let [x, y] = (world.body(id).unwrap().position - v(250, 250)).to_f64();
        world.step().unwrap();
        let body = world.body(id).unwrap();
        let [to_x, to_y] = (body.position - v(250, 250)).to_f64();
        turned += (y * to_x - x * to_y).atan2(x * to_x + y * to_y);
        [turned, to_x.hypot(to_y), energy(body) / energy(first)]
    })
}

#[test]
fn a_disc_that_slides_or_rolls_round_the_inside_keeps_its_speed_and_to_the_rim() {
    let ice = |bounce| surface(bounce, 0.0).with_grip(s(0));
    for material in [ice(0.0), ice(0.5), ice(1.0), Material::new()] {
        for radius in [20.0, 90.0, 240.0] {
            for (speed, gravity) in [(0.5, 0.0), (3.0, 0.0), (8.0, 0.0), (20.0, 0.0), (20.0, 0.25)]
            {
                // No disc of this size can spin so fast.
                if material.grip() > s(0) && speed > 9.0 {
                    continue;
                }
                let lap = laps(ball(radius, speed, material), gravity).take(4000);
                let lap: Vec<_> = lap.take_while(|it| it[0] < TAU).collect();
                let [turned, _, energy] = lap[lap.len() - 1];
                let off = lap.iter().map(|it| (it[1] + 3.0 - radius).abs()).fold(0.0, f64::max);
                let case = (
                    material.bounce(),
                    material.grip(),
                    radius,
                    speed,
                    gravity,
                    energy.sqrt(),
                    off,
                );
                assert!(
                    turned > 5.0 && (0.98..1.01).contains(&energy.sqrt()) && off < 0.15,
                    "{case:?}"
                );
            }
        }
    }
}

#[test]
fn a_ball_in_a_bowl_swings_as_a_rolling_pendulum_and_a_slow_one_falls_out_of_a_loop() {
    let material = Material::new().with_rolling(Share::ZERO);
    let period = TAU * (1.5 * 87.0 / 0.25f64).sqrt();
    let swing: Vec<_> =
        laps(ball(90.0, 0.5, material), 0.25).take((5.2 * period) as usize).collect();
    let last = swing.windows(2).rposition(|it| it[0][0] < 0.0 && it[1][0] >= 0.0).unwrap();
    assert_near((last as f64 + 1.5) / period, 5.0, 0.02);
    assert_near(swing[last][2], 0.95, 0.05);

    // It leaves the rim where the cosine of its angle is (2 - v² / g r) / 3.
    let loop_ = laps(ball(90.0, 9.0, material.with_grip(s(0))), 0.25);
    let [angle, ..] = loop_.take(99).find(|it| it[1] < 86.9).unwrap();
    assert_near(angle, ((2.0 - 81.0 / (0.25 * 87.0)) / 3.0f64).acos() + 0.15, 0.1);
}
