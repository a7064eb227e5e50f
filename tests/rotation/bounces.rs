//! Restitution, against the laws of impact.

use bitfall::Joint;
use bitfall_tests::tumble::momenta;

use super::*;

fn ivory() -> Material {
    gripping(0.0).with_bounce(Share::ONE)
}

#[test]
fn what_is_dropped_never_rises_higher_and_rests_unless_it_is_elastic() {
    for (bounce, drop) in [0.5, 0.8, 0.95, 1.0].into_iter().flat_map(|it| [(it, 2.0), (it, 10.0)]) {
        for body in [block(30, 56.0 - drop), wheel(4, 30, 56.0 - drop)] {
            let mut storage = arena(60, 60, surface(bounce, 0.2), [0.0, G]);
            let mut world = storage.world();
            let id = add(&mut world, body);
            let heights =
                (0..1000).map(|_| world.step().map(|_| 56.0 - place(&world, id)[1]).unwrap());
            let highest = heights.fold(0.0, f64::max);
            assert!(highest < drop + 0.3, "{bounce}, {body:?}: {highest}");
            assert!(get(&world, id).resting || bounce == 1.0, "{bounce}, {body:?}");
        }
    }
}

#[test]
fn a_row_of_discs_hands_a_blow_on_and_a_wall_hands_it_back() {
    for (gap, right, wanted) in
        [(0.0, 300, [0, 2]), (0.3, 300, [0, 2]), (2.0, 300, [0, 2]), (0.0, 135, [-2, 0])]
    {
        let mut storage = arena(right, 60, ivory(), [0.0; 2]);
        let mut world = storage.world();
        // Not in the order in which they lie.
        let row = [2, 0, 3, 1]
            .map(|at| add(&mut world, wheel(5, 100.0 + (10.0 + gap) * f64::from(at), 30)));
        let striker = add(&mut world, wheel(5, 80.7, 30).with_velocity(v(2, 0)));
        run(&mut world, 20);
        for (id, wanted) in [striker, row[2], row[0], row[1], row[3]]
            .into_iter()
            .zip(wanted.into_iter().chain([0; 3]))
        {
            assert_near(get(&world, id).velocity.x.to_f64(), wanted.into(), 0.01);
        }
    }
}

#[test]
fn a_glancing_shot_leaves_along_the_line_of_centres_and_a_break_keeps_its_energy() {
    for (speed, offset) in [(1.0, 5.0), (7.0, 5.0), (9.0, -8.0), (30.0, 2.0f64)] {
        let mut storage = arena(400, 400, ivory(), [0.0; 2]);
        let mut world = storage.world();
        add(&mut world, wheel(5, 152, 200.0 - offset).with_velocity(v(speed, 0)));
        let target = add(&mut world, wheel(5, 200, 200));
        run(&mut world, (48.0 / speed) as u32 + 1);
        let Body { velocity, spin, .. } = get(&world, target);
        assert_near(velocity.y.to_f64().atan2(velocity.x.to_f64()), (offset / 10.0).asin(), 0.01);
        assert!(radians(spin).abs() < 1e-3);
    }
    let mut storage = arena(600, 600, ivory(), [0.0; 2]);
    let mut world = storage.world();
    for (row, at) in (0..5).flat_map(|row| (0..=row).map(move |at| (row, at))) {
        add(&mut world, wheel(5, 300.0 + 8.67 * f64::from(row), 300 + 10 * at - 5 * row));
    }
    add(&mut world, wheel(5, 250, 301).with_velocity(v(6, 0)));
    run(&mut world, 30);
    assert_near(momenta(&world)[3], 18.0, 0.4);
}

#[test]
fn in_a_cradle_only_the_last_ball_swings_out() {
    let mut storage = arena(300, 200, ivory(), [0.0, G]);
    let mut world = storage.world();
    let balls = [(84, 98), (130, 110), (140, 110), (150, 110), (160, 110)];
    let ids: Vec<_> = (balls.into_iter().zip(0..))
        .map(|((x, y), at)| {
            let id = add(&mut world, wheel(5, x, y));
            world.add_joint(Joint::rod(id, v(x, y), None, v(120 + 10 * at, 50))).unwrap();
            id
        })
        .collect();
    let mut highest = [0.0f64; 4];
    for _ in 0..60 {
        run(&mut world, 1);
        highest = std::array::from_fn(|at| highest[at].max(110.0 - place(&world, ids[at + 1])[1]));
    }
    assert!(
        highest[..3].iter().all(|&it| it < 0.1) && (highest[3] - 12.0).abs() < 0.6,
        "{highest:?}"
    );
}

#[test]
fn a_box_leaves_a_moving_bat_by_the_law_of_impact() {
    for (bounce, bat, own) in [(0.5, 2.0, 0.0), (1.0, 1.5, -1.0), (0.8, -1.0, -3.0)] {
        let mut storage = arena(400, 60, surface(bounce, 0.0), [0.0; 2]);
        let mut world = storage.world();
        let paddle = plank(4, 30, 100, 30).with_rotates(false).with_kinematic(true);
        add(&mut world, paddle.with_velocity(v(bat, 0)));
        let id = add(&mut world, block(113, 30).with_velocity(v(own, 0)));
        run(&mut world, 10);
        assert_near(get(&world, id).velocity.x.to_f64(), bat + bounce * (bat - own), 0.02);
    }
}
