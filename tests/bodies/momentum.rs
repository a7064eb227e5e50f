//! Two bodies, against the closed form and against small steps.

use bitfall::Surface;
use bitfall_tests::heaps::pit;
use bitfall_tests::seeded;
use proptest::prelude::*;

use crate::model::{gap, pieces};
use crate::*;

#[test]
fn two_of_the_fastest_meet_head_on_and_turn_round() {
    for (left, right) in each_shape(400, 50)
        .into_iter()
        .flat_map(|left| each_shape(600, 50).map(|right| (left, right)))
    {
        let mut storage = arena(1000, 100, surface(1.0, 0.0));
        let mut world = storage.world();
        let ids = [
            add(&mut world, left.with_velocity(v(256, 0))),
            add(&mut world, right.with_velocity(v(-256, 0))),
        ];
        world.step().unwrap();
        assert_eq!(ids.map(|id| get(&world, id).velocity), [v(-256, 0), v(256, 0)]);
        assert!(norm(get(&world, ids[0]).position - v(336, 50)) < 0.001);
        let [contact] = world.contacts().collect::<Vec<_>>()[..] else { panic!() };
        assert_eq!(
            (contact.other_than(ids[0]), contact.speed()),
            (Some(Surface::Body(ids[1])), s(512))
        );
        assert_near(contact.point.x.to_f64(), 500.0, 0.001);
    }
}

#[test]
fn bodies_in_convoy_do_not_hold_each_other_up() {
    let mut storage = arena(9000, 100, surface(0.0, 0.5));
    let mut world = storage.world();
    let ids = [10, 18, 26].map(|x| add(&mut world, block(8, x, 50).with_velocity(v(200, 0))));
    run(&mut world, 10);
    assert_eq!(ids.map(|id| get(&world, id).position.x), [s(2010), s(2018), s(2026)]);
}

#[test]
fn a_blow_passes_along_a_row() {
    for (bounce, wanted) in [(1.0, [0.0, 0.0, 0.0, 0.0, 5.0]), (0.0, [1.0; 5])] {
        let mut storage = arena(999, 100, surface(bounce, 0.0));
        let mut world = storage.world();
        let ids = [10, 30, 38, 46, 54].map(|x| add(&mut world, block(8, x, 50)));
        world.set_velocity(ids[0], v(5, 0)).unwrap();
        run(&mut world, 100);
        ids.iter().zip(wanted).for_each(|(&id, wanted)| {
            assert_near(get(&world, id).velocity.x.to_f64(), wanted, 0.1)
        });
        assert_eq!(
            ids.iter().map(|&id| get(&world, id).velocity.x.raw()).sum::<i32>() >> 5,
            s(5).raw() >> 5
        );
    }
}

fn shape() -> impl Strategy<Value = Shape> {
    prop_oneof![
        (0.1..30.0, 0.1..30.0).prop_map(|(width, height): (f64, f64)| Shape::Box(v(width, height))),
        (0.1..15.0).prop_map(|radius: f64| Shape::Disc(s(radius))),
        Just(Shape::Sprite { width: 5, height: 3 }),
    ]
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn velocities_follow_the_closed_form(
        masses in [0.1..100.0, 0.1..100.0f64], bounce in 0.0..=1.0, speed in 0.5..100.0, offset in -9.0..9.0f64,
    ) {
        let mut storage = arena(2000, 2000, surface(bounce, 0.0));
        let mut world = storage.world();
        let (masses, along) = (masses.map(s), (100.0 - offset * offset).sqrt());
        let a = add(&mut world, disc(4, 1000.0 - along - 0.5 * speed, 1000.0 - offset).with_velocity(v(speed, 0)).with_mass(Some(masses[0])));
        let b = add(&mut world, disc(6, 1000, 1000).with_mass(Some(masses[1])));
        world.step().unwrap();
        let (normal, [own, theirs]) = (v(along / 10.0, offset / 10.0), masses.map(|mass| mass.to_f64()));
        let kick = (1.0 + bounce) * speed * along / 10.0 / (own + theirs);
        prop_assert!(norm(get(&world, b).velocity - normal * s(kick * own)) < 0.001 * speed);
        prop_assert!(norm(get(&world, a).velocity - v(speed, 0) + normal * s(kick * theirs)) < 0.001 * speed);
    }

    #[test]
    fn the_first_contact_is_where_small_steps_find_it(
        shapes in [shape(), shape()], speeds in [-250.0..250.0, -250.0..250.0, -250.0..250.0, -250.0..250.0f64],
        slow: bool, when in 0.1..1.1, miss in [-15.0..15.0, -15.0..15.0f64],
    ) {
        let mut storage = arena(2000, 2000, surface(0.5, 0.1));
        let mut world = storage.world();
        let speeds = speeds.map(|speed| if slow { speed / 10.0 } else { speed });
        let velocities = [v(speeds[0], speeds[1]), v(speeds[2], speeds[3])];
        let meeting = [v(1000, 1000), v(1000.0 + miss[0], 1000.0 + miss[1])];
        let ids = [0, 1].map(|i| {
            let body = Body::new(shapes[i], meeting[i] - velocities[i] * s(when), STUFF);
            let id = add(&mut world, body.with_velocity(velocities[i]));
            let _ = world.set_sprite(id, Drawing::rows(&["#...#", ".#.#.", "..###"]).mask());
            id
        });
        let ([own, theirs], path) = (ids.map(|id| pieces(&world, id)), (velocities[0] - velocities[1]).to_f64());
        let gap_at = |time: f64| {
            let mut moved = own.clone();
            moved.iter_mut().for_each(|piece| piece.center = [0, 1].map(|i| piece.center[i] + path[i] * time));
            gap(&moved, &theirs)
        };
        prop_assume!(gap_at(0.0) > 0.01);
        world.step().unwrap();
        let met = world.contacts().next().map(|contact| contact.time.to_f64());
        // Each step is too short to close the gap, so none passes over a contact.
        let (mut time, speed) = (0.0, path[0].hypot(path[1]));
        while time < met.unwrap_or(1.0) {
            prop_assert!(gap_at(time) > -0.002, "it went {} deep at {}", gap_at(time), time);
            time += gap_at(time).max(0.002) / speed;
        }
        prop_assert!(met.is_none_or(|time| gap_at(time).abs() < 0.002), "it met nothing");
    }
}

#[test]
fn a_light_body_between_heavy_ones_joins_them_at_once() {
    let mut storage = arena(999, 100, surface(0.3, 0.0));
    let mut world = storage.world();
    let ids = [(10, 1000, 5), (20, 1, 0), (30, 1000, 1)].map(|(x, mass, speed)| {
        add(&mut world, block(8, x, 50).with_mass(Some(s(mass))).with_velocity(v(speed, 0)))
    });
    run(&mut world, 3);
    let before = ids.map(|id| get(&world, id).position.x);
    world.step().unwrap();
    for (id, before) in ids.into_iter().zip(before) {
        assert_near(get(&world, id).velocity.x.to_f64(), 6000.0 / 2001.0, 0.01);
        assert_near((get(&world, id).position.x - before).to_f64(), 3.0, 0.05);
    }
}

/// The row lies on a floor with no friction, or flies. Either way its centre of mass must keep its speed.
#[test]
fn a_heavy_body_drives_a_row_of_light_ones_into_another() {
    let rows = [2, 3, 6, 12, 30].map(|lights| [0.0, 0.3, 0.6].map(|bounce| (lights, bounce)));
    let kinds = [
        (1000.0, 0.1, 20, 0.0),
        (100.0, 0.0, 50, 0.0),
        (30.0, 1.0, 50, 0.0),
        (100.0, 0.1, 50, 0.25),
    ];
    for ((lights, bounce), kind @ (heavy, gap, y, fall)) in
        rows.into_iter().flatten().flat_map(|row| kinds.map(|kind| (row, kind)))
    {
        let mut storage = pit((999, 54), 32, surface(bounce, 0.0), [0.0, fall]);
        let mut world = storage.world();
        let row: Vec<_> = (0..lights + 2)
            .map(|place| {
                let mass = if place == 0 || place > lights { heavy } else { 1.0 };
                let x = 10.0 + (8.0 + gap) * f64::from(place);
                (add(&mut world, block(8, x, y).with_mass(Some(s(mass)))), mass, x)
            })
            .collect();
        world.set_velocity(row[0].0, v(6, 0)).unwrap();
        run(&mut world, 20);
        let (mut momentum, mut way) = (0.0, 0.0);
        for (id, mass, x) in row {
            momentum += mass * get(&world, id).velocity.x.to_f64() / (6.0 * heavy);
            way += mass * (get(&world, id).position.x.to_f64() - x) / (6.0 * heavy);
        }
        let case = format!("{lights} of bounce {bounce}, {kind:?}: {momentum}, {way} ticks");
        assert!((momentum - 1.0).abs() < 0.001 && (way - 20.0).abs() < 0.2, "{case}");
    }
}
