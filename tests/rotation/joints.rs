//! Hinges, rods, ropes, springs and welds.

use bitfall::Random;
use bitfall::{Anchor, Chain, Error, Event, Joint, JointKind, Motor, Spring, Store};
use bitfall_tests::tumble::{Lots, energy};

use super::*;

/// The ticks at which a value passes zero upwards, and its highest after each.
fn swings(world: &mut World<'_>, ticks: u32, value: impl Fn(&World<'_>) -> f64) -> Vec<(f64, f64)> {
    let (mut found, mut last) = (Vec::<(f64, f64)>::new(), value(world));
    for tick in 0..ticks {
        run(world, 1);
        let now = value(world);
        if last < 0.0 && now >= 0.0 {
            found.push((f64::from(tick) + last / (last - now), 0.0));
        }
        found.last_mut().into_iter().for_each(|swing| swing.1 = swing.1.max(now));
        last = now;
    }
    found
}

#[test]
fn a_pendulum_keeps_its_period_and_its_swing() {
    for (length, start) in [(20.0, 0.2), (50.0, 0.2), (100.0, 0.5), (50.0, 1.0f64)] {
        for is_hinged in [false, true] {
            let mut storage = arena(300, 200, Material::new(), [0.0, G]);
            let (mut world, nail) = (storage.world(), v(150, 20));
            let bob = block(150.0 + length * start.sin(), 20.0 + length * start.cos());
            let id = add(&mut world, bob);
            let joint = if is_hinged {
                Joint::hinge(id, None, nail)
            } else {
                Joint::rod(id, bob.position, None, nail)
            };
            world.add_joint(joint).unwrap();
            let reach = length + if is_hinged { 128.0 / 12.0 / length } else { 0.0 };
            let period = TAU
                * (reach / G).sqrt()
                * (1.0 + start * start / 16.0 + 11.0 * start.powi(4) / 3072.0);
            let found = swings(&mut world, (5.2 * period) as u32, |world| {
                ((place(world, id)[0] - 150.0) / length).asin()
            });
            let (ratio, kept) = ((found[4].0 - found[0].0) / 4.0 / period, found[4].1 / start);
            assert!(
                (ratio - 1.0).abs() <= 0.02 && (0.8..=1.001).contains(&kept),
                "{length}: {ratio}, {kept}"
            );
        }
    }
}

#[test]
fn a_chain_with_a_heavy_end_barely_stretches() {
    let mut storage = arena(400, 300, Material::new(), [0.0, G]);
    let mut world = storage.world();
    let last = world.add_chain(Chain::new(v(200, 60), v(360, 60), 20, STUFF)).unwrap();
    world.set_body(last, get(&world, last).with_mass(Some(s(10)))).unwrap();
    let mut worst = 0.0f64;
    for _ in 0..600 {
        run(&mut world, 1);
        worst = worst.max(
            world.joints().map(|(_, it)| norm(it.joint.from - it.joint.to)).sum::<f64>() / 160.0,
        );
    }
    assert!(worst <= 0.067, "{worst}");
}

#[test]
fn a_spring_has_its_period_and_its_damping() {
    for (period, damping) in [(40.0, 0.0), (100.0, 0.1), (15.0, 0.05f64), (12.0, 0.0), (900.0, 0.0)]
    {
        let mut storage = arena(200, 100, Material::new(), [0.0; 2]);
        let mut world = storage.world();
        let id = add(&mut world, block(110, 50).with_mass(Some(s(7))));
        let spring = Some(Spring::new(s(period), s(damping)));
        let kind = JointKind::distance(Some([s(50); 2]), spring);
        world.add_joint(Joint::new(kind, id, v(110, 50), None, v(50, 50))).unwrap();
        let found = swings(&mut world, (2.3 * period) as u32, |world| place(world, id)[0] - 100.0);
        assert_near(
            found[1].0 - found[0].0,
            period / (1.0 - damping * damping).sqrt(),
            0.02 * period,
        );
        assert_near(found[1].1 / found[0].1, (-TAU * damping).exp(), 0.03);
    }
}

#[test]
fn a_spring_that_is_too_fast_for_the_ticks_never_gains_energy() {
    for period in [0.1, 0.4, 0.6, 1.0, 1.7, 3.0] {
        let mut storage = arena(200, 100, Material::new(), [0.0; 2]);
        let mut world = storage.world();
        let id = add(&mut world, block(101, 50));
        let kind = JointKind::distance(Some([s(50); 2]), Some(Spring::new(s(period), s(0))));
        world.add_joint(Joint::new(kind, id, v(101, 50), None, v(50, 50))).unwrap();
        for tick in 0..100 {
            run(&mut world, 1);
            let stretch = place(&world, id)[0] - 100.0;
            assert!(stretch.abs() < 1.05, "period {period}, tick {tick}: {stretch}");
        }
    }
}

#[test]
fn a_rope_is_slack_until_it_is_taut_and_then_bears_the_weight() {
    let mut storage = arena(100, 200, gripping(0.5), [0.0, G]);
    let mut world = storage.world();
    let id = add(&mut world, block(50, 30).with_mass(Some(s(6))));
    let rope = world.add_joint(Joint::rope(id, v(50, 30), None, v(50, 20), s(60))).unwrap();
    run(&mut world, 10);
    assert_eq!((place(&world, id)[1], world.joint(rope).unwrap().load), (43.75, s(0)));
    assert!(settle(&mut world, 200).is_some());
    assert_near(place(&world, id)[1], 80.0, 0.05);
    assert_near(world.joint(rope).unwrap().load.to_f64(), 6.0 * G, 0.02);
}

#[test]
fn a_joint_breaks_just_above_its_load() {
    for (break_at, breaks) in [(1.4, true), (1.8, false)] {
        let mut storage = arena(100, 200, Material::new(), [0.0, G]);
        let mut world = storage.world();
        let id = add(&mut world, block(50, 30).with_mass(Some(s(6))));
        let joint = world
            .add_joint(Joint::hinge(id, None, v(50, 26)).with_break_at(Some(s(break_at))))
            .unwrap();
        let events = (0..60)
            .map(|_| world.step().map(|_| world.events().contains(&Event::Broke(joint))).unwrap());
        assert_eq!(events.filter(|&broke| broke).count(), usize::from(breaks));
        assert_eq!((world.joint(joint).is_err(), place(&world, id)[1] > 100.0), (breaks, breaks));
    }
}

#[test]
fn what_slept_on_a_rod_falls_when_that_or_its_holder_goes() {
    for removes_holder in [false, true] {
        let mut storage = arena(100, 200, Material::new(), [0.0, G]);
        let mut world = storage.world();
        let holder = add(&mut world, block(50, 20).with_rotates(false).with_kinematic(true));
        let id = add(&mut world, block(50, 60).with_rotates(false));
        let rod = world.add_joint(Joint::rod(id, v(50, 60), Some(holder), v(50, 20))).unwrap();
        assert!(settle(&mut world, 100).is_some());
        let before = place(&world, id)[1];
        if removes_holder { world.despawn_body(holder) } else { world.remove_joint(rod) }.unwrap();
        run(&mut world, 10);
        assert_eq!(place(&world, id)[1] - before, 13.75);
        assert_eq!(world.remove_joint(rod), Err(Error::Unknown(Store::Joints)));
    }
}

#[test]
fn a_motor_speeds_up_by_its_torque_and_stops_at_a_limit() {
    let mut storage = arena(100, 100, Material::new(), [0.0; 2]);
    let mut world = storage.world();
    let id = add(&mut world, plank(24, 6, 50, 50).with_mass(Some(s(2))));
    let motor = Some(Motor::new(s(0.01), s(0.3)));
    let kind = JointKind::hinge(Some([s(-0.1), s(1.25)]), motor);
    let hinge = world.add_joint(Joint::hinge(id, None, v(44, 50)).with_kind(kind)).unwrap();
    run(&mut world, 20);
    assert_near(radians(get(&world, id).spin), 20.0 * 0.3 / (2.0 * (51.0 + 36.0)), 0.001);
    run(&mut world, 40);
    assert_near(radians(get(&world, id).spin), 0.01 * TAU, 0.001);
    run(&mut world, 200);
    assert_near(world.joint(hinge).unwrap().angle.to_f64(), 1.25, 0.002);
    world.set_motor(hinge, Some(Motor::new(s(-0.02), s(50)))).unwrap();
    run(&mut world, 100);
    assert_near(radians(get(&world, id).angle), -0.1 * TAU, 0.02);
}

#[test]
fn a_brake_holds_an_arm_up_to_its_torque_and_a_motor_lifts_it_at_its_spin() {
    // The arm's weight has a moment of 2.5.
    for (torque, spin, turned) in [(2.6, 0.0, 0.0), (50.0, 0.0, 0.0), (9.0, -1.0 / 2048.0, -0.92)] {
        let mut storage = arena(100, 100, Material::new(), [0.0, G]);
        let mut world = storage.world();
        let arm = add(&mut world, plank(20, 4, 60, 50));
        let motor = Some(Motor::new(s(spin), s(torque)));
        let hinge = Joint::hinge(arm, None, v(50, 50));
        world.add_joint(hinge.with_kind(JointKind::hinge(None, motor))).unwrap();
        run(&mut world, 300);
        assert_near(radians(get(&world, arm).angle), turned, 0.01);
        assert_eq!(get(&world, arm).resting, spin == 0.0);
    }
}

#[test]
fn no_motor_pushes_through_its_limit() {
    for (torque, spin) in [(50, 0.05), (5000, -0.05), (30_000, 0.12f64)] {
        let mut storage = arena(100, 100, Material::new(), [0.0, G]);
        let mut world = storage.world();
        let flipper = add(&mut world, plank(32, 3, 65, 50));
        let (limits, motor) = (Some([s(-0.15), s(0.15)]), Some(Motor::new(s(spin), s(torque))));
        let hinge = Joint::hinge(flipper, None, v(50, 50));
        world.add_joint(hinge.with_kind(JointKind::hinge(limits, motor))).unwrap();
        let angles: Vec<_> = (0..60)
            .map(|_| world.step().map(|_| radians(get(&world, flipper).angle)).unwrap())
            .collect();
        let farthest = angles.iter().fold(0.0, |most, it| it.abs().max(most));
        assert_near(farthest, 0.15 * TAU, 0.03);
        assert_near(angles[59], 0.15 * TAU * spin.signum(), 0.005);
    }
}

#[test]
fn a_limp_doll_that_has_fallen_stays_where_it_lies() {
    // Each part's size, place and holder, and its hinge's place and limits.
    let parts = [
        ([6, 14], [0, 0], 0, [0, 0], [0.0, 0.0]),
        ([5, 5], [0, -10], 0, [0, -7], [-0.1, 0.1]),
        ([2, 8], [-4, -2], 0, [-4, -6], [0.0, 0.4]),
        ([2, 8], [4, -2], 0, [4, -6], [-0.4, 0.0]),
        ([2, 8], [-2, 11], 0, [-2, 7], [-0.3, 0.3]),
        ([2, 8], [2, 11], 0, [2, 7], [-0.3, 0.3]),
        ([2, 8], [-2, 19], 4, [-2, 15], [0.0, 0.35]),
        ([2, 8], [2, 19], 5, [2, 15], [0.0, 0.35]),
    ];
    for seed in seeds(40) {
        let mut lots = Lots(bitfall::Random::new(seed));
        let mut storage = arena(300, 100, Material::new(), [0.0, G]);
        let (mut world, mut ids) = (storage.world(), Vec::new());
        for ([width, height], [x, y], holder, at, limits) in parts {
            let part = plank(width, height, 150 + x, 50 + y).with_mass(Some(s(if width == 6 {
                4
            } else {
                1
            })));
            let id =
                add(&mut world, part.with_velocity(v(lots.between(-3.0, 3.0), 0)).with_mask(0));
            if let Some(&holder) = ids.get(holder) {
                let kind = JointKind::hinge(Some(limits.map(s)), None);
                world
                    .add_joint(
                        Joint::hinge(id, Some(holder), v(150 + at[0], 50 + at[1])).with_kind(kind),
                    )
                    .unwrap();
            }
            ids.push(id);
        }
        let [first, second] = [400, 300].map(|ticks| {
            run(&mut world, ticks);
            place(&world, ids[0])[0]
        });
        assert!((second - first).abs() < 0.2, "seed {seed}: from {first} to {second}");
    }
}

#[test]
fn a_welded_beam_holds_itself_out() {
    let mut storage = arena(100, 100, Material::new(), [0.0, G]);
    let (mut world, mut last) = (storage.world(), None);
    for at in 0..5 {
        let id = add(&mut world, plank(8, 4, 24 + 8 * at, 50));
        world.add_joint(Joint::weld(id, last.replace(id), v(20 + 8 * at, 50))).unwrap();
    }
    let tick = settle(&mut world, 600);
    assert!(tick.is_some());
    assert_near(place(&world, last.unwrap())[1], 50.0, 2.0);
}

#[test]
fn a_spring_to_a_target_drags_a_body() {
    let mut storage = arena(200, 200, Material::new(), [0.0, G]);
    let mut world = storage.world();
    let id = add(&mut world, block(50, 196).with_mass(Some(s(40))));
    let hand = world.add_joint(Joint::drag(id, v(50, 196), Spring::new(s(12), s(0.7)))).unwrap();
    for target in [v(150, 60), v(20, 100)] {
        world.set_target(hand, target).unwrap();
        assert!(settle(&mut world, 200).is_some());
        // It hangs by its weight over the square of the angular frequency.
        assert!(norm(get(&world, id).position - target - v(0, G * (12.0 / TAU).powi(2))) < 0.1);
    }
}

#[test]
fn joined_bodies_meet_only_if_asked() {
    for collides in [false, true] {
        let mut storage = arena(100, 100, gripping(0.5), [0.0, G]);
        let mut world = storage.world();
        let [low, high] = [96, 80].map(|y| add(&mut world, block(50, y)));
        world
            .add_joint(
                Joint::rope(high, v(50, 80), Some(low), v(50, 96), s(20)).with_collides(collides),
            )
            .unwrap();
        assert!(settle(&mut world, 200).is_some());
        assert_near(place(&world, high)[1], if collides { 88.0 } else { 96.0 }, 0.1);
    }
}

#[test]
fn a_bridge_bears_a_crate_and_comes_to_rest() {
    let mut storage = arena(200, 200, Material::new(), [0.0, G]);
    let mut world = storage.world();
    let bridge =
        Chain::new(v(40, 60), v(160, 60), 15, STUFF).with_end(Anchor::World).with_sag(s(10));
    world.add_chain(bridge).unwrap();
    let id = add(&mut world, block(100, 40).with_mass(Some(s(4))));
    let tick = settle(&mut world, 3000);
    assert!(tick.is_some());
    assert!((65.0..72.0).contains(&place(&world, id)[1]));
}

#[test]
fn a_weight_on_a_chain_comes_to_rest() {
    for (links, mass) in [(5, 1), (20, 10), (10, 50), (30, 3)] {
        let mut storage = arena(100, 400, Material::new(), [0.0, G]);
        let mut world = storage.world();
        let last = world
            .add_chain(Chain::new(v(50, 10), v(50, 10 + 8 * links), links as u16, STUFF))
            .unwrap();
        world.set_body(last, get(&world, last).with_mass(Some(s(mass)))).unwrap();
        let tick = settle(&mut world, 600);
        let stretch = (place(&world, last)[1] - 6.0) / f64::from(8 * links) - 1.0;
        assert!(tick.is_some() && stretch < 0.05, "{links} links, mass {mass}: {stretch}");
    }
}

#[test]
fn a_jointed_figure_that_is_dropped_holds_together_and_gains_no_energy() {
    let (mut braked, mut still) = (0, 0);
    for seed in seeds(40) {
        let (mut storage, mut lots) = (
            arena(200, 120, Material::new().with_rolling(Share::from_f64(0.05)), [0.0, G]),
            Lots(Random::new(seed)),
        );
        let (mut world, mut parts) = (storage.world(), Vec::<BodyId>::new());
        for _ in 0..6 {
            let radius = lots.between(2.0, 10.0);
            // They meet only the floor.
            let mut body = lots
                .body(&mut world, radius)
                .with_mass(Some(s(30f64.powf(lots.between(0.0, 1.0)))))
                .with_mask(0);
            let holder = parts.get(lots.0.below(parts.len() as u32) as usize).copied();
            let from = holder.map_or(v(100, 50), |id| get(&world, id).position);
            body.position = from + v(lots.between(-9.0, 9.0), lots.between(-9.0, 9.0));
            parts.push(add(&mut world, body));
            let brake = Some(Motor::new(s(0), s(lots.between(0.5, 5.0))));
            let limits = (lots.0.below(2) == 0).then(|| [s(-0.1), s(0.15)]);
            let is_limp = seed % 2 == 1;
            let kind = if is_limp {
                JointKind::hinge(limits, None)
            } else if lots.0.below(2) == 0 {
                JointKind::Weld
            } else {
                JointKind::hinge(limits, brake)
            };
            let at = from + (body.position - from) * lots.0.share();
            holder.map(|_| {
                world
                    .add_joint(Joint::hinge(parts[parts.len() - 1], holder, at).with_kind(kind))
                    .unwrap()
            });
        }
        let (start, mut most) = (energy(&world, [0.0, G]), 0.0f64);
        let rests = (0..1500).any(|_| {
            run(&mut world, 1);
            most = most.max(energy(&world, [0.0, G]) / start);
            world.bodies().all(|(_, body)| body.resting)
        });
        let apart =
            world.joints().map(|(_, it)| norm(it.joint.from - it.joint.to)).fold(0.0, f64::max);
        assert!(most < 1.02 && apart < 1.0, "seed {seed}: {most}, {apart}");
        (braked, still) =
            (braked + u32::from(seed % 2 == 0), still + u32::from(seed % 2 == 0 && rests));
    }
    // A limp one may swing on.
    assert!(10 * still >= 8 * braked, "{still} of {braked} rest");
}

#[test]
fn what_slept_on_a_rod_follows_its_holder_when_that_moves() {
    let mut storage = arena(100, 200, Material::new(), [0.0, G]);
    let mut world = storage.world();
    let holder = add(&mut world, block(50, 40).with_rotates(false).with_kinematic(true));
    let id = add(&mut world, block(50, 80));
    world.add_joint(Joint::rod(id, v(50, 80), Some(holder), v(50, 40))).unwrap();
    assert!(settle(&mut world, 100).is_some());
    world.set_velocity(holder, v(0, -1)).unwrap();
    run(&mut world, 20);
    assert_near(place(&world, id)[1], 60.0, 0.3);
}
