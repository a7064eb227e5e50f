//! What must hold in any scene.

use bitfall::{Chain, Command, Joint, JointId, JointKind, Motor, Random, Scalar, Segment, Spring};
use bitfall_tests::tumble::{self, Hull, Lots, momenta};

use super::*;

#[test]
fn heaps_settle() {
    let faults: Vec<_> =
        seeds(24).filter_map(|seed| Some((seed, tumble::play(seed).err()?))).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn free_collisions_keep_momentum_and_make_no_energy() {
    let mut worst = [0.0f64; 4];
    for seed in seeds(100) {
        let mut lots = Lots(Random::new(seed));
        let material =
            surface(lots.between(0.0, 1.3).min(1.0), 0.2).with_grip(s(lots.between(-0.3, 1.0)));
        let mut storage = arena(1000, 1000, material.with_rolling(Share::ZERO), [0.0; 2]);
        let mut world = storage.world();
        for at in 0..4 {
            let way = v(20 * (at % 2) - 10, 20 * (at / 2) - 10);
            let mut body = lots.body(&mut world, 8.0).with_mass(Some(s(lots.between(1.0, 5.0))));
            (body.position, body.velocity) = (v(500, 500) + way, -way * s(lots.between(0.0, 0.2)));
            add(&mut world, body.with_spin(turns(lots.between(-0.02, 0.02))));
        }
        let about_middle =
            |[x, y, turning, energy]: [f64; 4]| [x, y, turning - 500.0 * (y - x), energy];
        let before = about_middle(momenta(&world));
        run(&mut world, 60);
        let after = about_middle(momenta(&world));
        let scale = before[3].sqrt();
        let errors = [
            (after[0] - before[0]).abs() / scale,
            (after[1] - before[1]).abs() / scale,
            (after[2] - before[2]).abs() / scale / 8.0,
            after[3] / before[3],
        ];
        worst = std::array::from_fn(|at| worst[at].max(errors[at]));
    }
    // A tick uses the levers that it starts with, so angular momentum is only near.
    assert!(worst[0].max(worst[1]) < 0.002 && worst[2] < 0.8 && worst[3] <= 1.02, "{worst:?}");
}

#[test]
fn nothing_passes_a_thin_wall_at_any_speed_and_spin() {
    for seed in seeds(60) {
        let mut lots = Lots(Random::new(seed));
        // A diamond, of diagonal pixels or of segments, or else the walls alone.
        let diamond =
            Drawing::new(128, 128, |x, y| seed % 3 == 0 && (x - 64).abs() + (y - 64).abs() == 50);
        let mut storage = level(&diamond, surface(lots.between(0.0, 1.0), 0.2));
        let mut world = storage.world();
        let corners = [v(64, 14), v(114, 64), v(64, 114), v(14, 64)];
        Segment::polygon(&corners)
            .filter(|_| seed % 3 == 1)
            .for_each(|it| _ = world.add_segment(Segment::new(it.from, it.to)).unwrap());
        let level = Hull::of_level(&world);
        for at in 0..4 {
            let radius = lots.between(1.0, 10.0);
            let mut body = lots
                .body(&mut world, radius)
                .with_mass(Some(s(100f64.powf(lots.between(0.0, 1.0)))));
            if at == 0 {
                body.shape = Shape::Box(v(20, 0.5));
            }
            body.position = v(53 + 22 * (at % 2), 53 + 22 * (at / 2));
            add(&mut world, body);
        }
        for tick in 0..120 {
            for (id, _) in world.bodies().collect::<Vec<_>>().into_iter().filter(|_| tick % 10 == 0)
            {
                let speed = 256f64.powf(lots.between(0.3, 1.0));
                world
                    .set_velocity(id, v(lots.between(-speed, speed), lots.between(-speed, speed)))
                    .unwrap();
                world.set_spin(id, turns(lots.between(-0.2, 0.2))).unwrap();
            }
            run(&mut world, 1);
            for ((_, body), hull) in world.bodies().zip(Hull::of_bodies(&world)) {
                let ([x, y], gap) = (body.position.to_f64(), hull.least_gap(&level));
                let is_inside = seed % 3 == 2 || (x - 64.0).abs() + (y - 64.0).abs() < 51.0;
                assert!(is_inside && gap > -1.25, "seed {seed}, tick {tick}: gap {gap}, {body:?}");
            }
        }
    }
}

#[test]
fn a_round_bowl_holds_them_and_a_peg_turns_them_aside() {
    for seed in seeds(12) {
        let (mut storage, mut lots) = (
            arena(128, 128, Material::new().with_rolling(Share::from_f64(0.05)), [0.0, G]),
            Lots(Random::new(seed)),
        );
        let mut world = storage.world();
        for radius in [50, 6] {
            world.add_segment(Segment::circle(v(64, 64), s(radius))).unwrap();
        }
        for at in 0..4 {
            let mut body = lots.body(&mut world, 8.0);
            let speed = 100f64.powf(lots.between(0.0, 1.0));
            (body.position, body.velocity) =
                (v(40 + 17 * at, 40), v(lots.between(-speed, speed), speed));
            add(&mut world, body);
        }
        let rests = (0..2000).any(|_| {
            run(&mut world, 1);
            for figure in bitfall::draw::bodies(&world) {
                let out = |point: &Vec2| norm(*point - v(64, 64));
                assert!(
                    figure.corners().iter().all(|it| out(it) < 52.0),
                    "seed {seed}: {figure:?}"
                );
                assert!(
                    (7.0..49.0).contains(&out(&figure.body.position)),
                    "seed {seed}: {figure:?}"
                );
            }
            world.bodies().all(|(_, body)| body.resting)
        });
        assert!(rests, "seed {seed}");
    }
}

#[test]
fn a_mirrored_throw_lands_mirrored() {
    for seed in seeds(20) {
        let ends = [1.0, -1.0].map(|sign| {
            let (mut storage, mut lots) =
                (arena(200, 60, Material::new(), [0.0, G]), Lots(Random::new(seed)));
            let body = plank(lots.between(4.0, 16.0), lots.between(2.0, 8.0), 100, 20)
                .with_angle(turns(sign * lots.between(0.0, 0.4)));
            let id =
                add(&mut storage.world(), body.with_velocity(v(sign * lots.between(0.0, 2.0), 1)));
            run(&mut storage.world(), 20);
            let body = get(&storage.world(), id);
            [
                sign * (body.position.x.to_f64() - 100.0),
                body.position.y.to_f64(),
                8.0 * sign * radians(body.angle),
            ]
        });
        (0..3).for_each(|at| assert!((ends[0][at] - ends[1][at]).abs() < 0.02, "{seed} {ends:?}"));
    }
}

#[test]
fn absurd_masses_motors_and_springs_stay_in_the_world() {
    for seed in seeds(150) {
        let mut lots = Lots(Random::new(seed));
        let side = [64, 600, 16_384][seed as usize % 3];
        let size = |lots: &mut Lots| Scalar::from_raw(2f64.powf(lots.between(0.0, 31.5)) as i32);
        let signed = |lots: &mut Lots| size(lots) * s(if lots.0.below(2) == 0 { 1 } else { -1 });
        let material = surface(lots.between(0.0, 1.0), 0.2)
            .with_grip(size(&mut lots))
            .with_rolling(lots.0.share());
        let mut storage = arena(side, side, material, [0.0, signed(&mut lots).to_f64()]);
        let mut world = storage.world();
        let point =
            |lots: &mut Lots| v(lots.between(0.0, side.into()), lots.between(0.0, side.into()));
        for _ in 0..60 {
            let [a, b] = [0; 2].map(|_| BodyId { index: lots.0.below(6) as u16, generation: 0 });
            let (b, joint) = (
                (lots.0.below(3) > 0).then_some(b),
                JointId { index: lots.0.below(4) as u16, generation: 0 },
            );
            let motor = Some(Motor::new(signed(&mut lots), size(&mut lots)));
            let (from, to) = (point(&mut lots), point(&mut lots));
            let command = match lots.0.below(10) {
                0..3 => {
                    let radius = f64::from(side.min(8000)).powf(lots.between(0.0, 1.0)) / 2.0;
                    let mut body = lots.body(&mut world, radius).with_mass(Some(size(&mut lots)));
                    (body.position, body.kinematic, body.rotates) =
                        (from, lots.0.below(8) == 0, lots.0.below(8) > 0);
                    Command::SpawnBody(body)
                }
                3..6 => {
                    let range =
                        (lots.0.below(2) == 0).then(|| [signed(&mut lots), size(&mut lots)]);
                    let spring = (lots.0.below(2) == 0)
                        .then(|| Spring::new(size(&mut lots), size(&mut lots)));
                    let kinds = [
                        JointKind::Weld,
                        JointKind::hinge(range, motor),
                        JointKind::distance(range, spring),
                    ];
                    let joint = Joint::new(
                        kinds[lots.0.below(3) as usize],
                        a,
                        from,
                        b,
                        if lots.0.below(2) == 0 { from } else { to },
                    );
                    Command::AddJoint(
                        joint.with_break_at((lots.0.below(4) == 0).then(|| size(&mut lots))),
                    )
                }
                6 => Command::SetTorque(a, signed(&mut lots)),
                7 => Command::ImpulseAt(
                    a,
                    Vec2::new(signed(&mut lots), signed(&mut lots)),
                    Vec2::new(signed(&mut lots), to.y),
                ),
                8 => [Command::SetTarget(joint, to), Command::SetMotor(joint, motor)]
                    [lots.0.below(2) as usize],
                _ => Command::AddChain(Chain::new(from, to, 3, STUFF).with_sag(signed(&mut lots))),
            };
            let _ = world.apply(command);
            run(&mut world, 2);
            for (_, body) in world.bodies() {
                let is_inside =
                    body.position.to_f64().iter().all(|part| (0.0..=side.into()).contains(part));
                assert!(
                    is_inside && body.velocity.x.abs().max(body.velocity.y.abs()) <= MAX_SPEED,
                    "seed {seed}: {body:?}"
                );
            }
        }
        bitfall::state::inspect(&bitfall_tests::script::saved(&world)).unwrap();
    }
}
