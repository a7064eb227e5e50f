//! Bodies with more neighbours than is usual.

use bitfall::{Joint, Random};
use bitfall_tests::tumble::{Hull, Lots, momenta};

use super::*;

fn tightest(world: &World<'_>) -> f64 {
    let hulls = Hull::of_bodies(world);
    (0..hulls.len()).map(|at| hulls[at].least_gap(&hulls[..at])).fold(0.0, f64::min)
}

#[test]
fn many_on_one_spot_come_apart_and_are_not_flung() {
    for count in [2, 5, 9, 12, 40] {
        let (mut storage, mut lots) =
            (arena(400, 400, gripping(0.5), [0.0; 2]), Lots(Random::new(count)));
        let mut world = storage.world();
        for _ in 0..count {
            let mut body = lots.body(&mut world, 8.0);
            body.position = v(lots.between(199.0, 201.0), lots.between(199.0, 201.0));
            add(&mut world, body);
        }
        for _ in 0..60 {
            assert_eq!(world.step().unwrap().contacts, 0, "{count}");
        }
        let (gap, speed) = (tightest(&world), (2.0 * momenta(&world)[3] / count as f64).sqrt());
        // Overlaps open at 2 px a tick. Two keep none of that, and a crowd some.
        assert!(
            gap > -0.1 && speed < if count == 2 { 0.01 } else { 2.0 },
            "{count}: {gap}, {speed}"
        );
    }
}

#[test]
fn a_plank_that_is_raised_under_sleeping_boxes_lifts_every_one() {
    let mut storage = arena(400, 100, gripping(0.8), [0.0, G]);
    let mut world = storage.world();
    let deck = add(&mut world, plank(380, 4, 200, 98).with_mass(Some(s(60))));
    // Not in the order in which they lie.
    let row = (0..61).map(|at| plank(4, 4, 20 + 6 * (at * 37 % 61), 94).with_rotates(false));
    let row: Vec<_> = row.map(|body| add(&mut world, body)).collect();
    assert!(settle(&mut world, 200).is_some());
    world.set_velocity(deck, v(0, -6)).unwrap();
    run(&mut world, 1);
    // They share its momentum, less a tick of gravity.
    assert_near(momenta(&world)[1], 121.0 * G - 6.0 * 60.0, 0.1);
    for id in row {
        assert_near(get(&world, id).velocity.y.to_f64(), G - 6.0 * 60.0 / 121.0, 0.8);
    }
}

#[test]
fn a_full_store_counts_the_contacts_that_it_drops() {
    const COUNT: u32 = 12;
    let limits = Limits::new().with_bodies(COUNT).with_joints(COUNT);
    let mut storage = furnished(&Setup::new(100, 100, limits), gripping(0.5), [0.0; 2]);
    let mut world = storage.world();
    // Each of a star of planks crosses every other.
    for at in 0..COUNT {
        let angle = turns(f64::from(at) / f64::from(2 * COUNT));
        let id = add(&mut world, plank(40, 2, 50, 50).with_angle(angle));
        world.add_joint(Joint::hinge(id, None, v(50, 50))).unwrap();
    }
    assert_eq!(world.step().unwrap().contacts, COUNT * (COUNT - 1) / 2 - 4 * COUNT);
}

#[test]
fn an_upright_box_slides_as_far_on_a_slack_rope_as_on_none() {
    for load in [None, Some(1), Some(3)] {
        let [free, tied] = [false, true].map(|is_tied| {
            let mut storage = arena(300, 60, surface(0.0, 0.1), [0.0, G]);
            let mut world = storage.world();
            let upright = |y| block(20, y).with_rotates(false).with_velocity(v(3, 0));
            let id = add(&mut world, upright(56));
            load.map(|mass| add(&mut world, upright(48).with_mass(Some(s(mass)))));
            if is_tied {
                world.add_joint(Joint::rope(id, v(20, 56), None, v(20, 20), s(280))).unwrap();
            }
            run(&mut world, 150);
            place(&world, id)[0] - 20.0
        });
        assert_near(tied / free, 1.0, 0.1);
    }
}

#[test]
fn a_crowd_on_one_spot_stays_inside_a_kinematic_fence() {
    let mut storage = arena(400, 400, gripping(0.5), [0.0; 2]);
    let mut world = storage.world();
    // In the corner a body is near 32 rails, which is more than one batch. The last are the innermost.
    for inset in (0..16).rev().map(|nth| nth / 8) {
        let [low, high] = [138 - inset, 262 + inset];
        for (width, height, x, y) in
            [(4, 140, low, 200), (4, 140, high, 200), (140, 4, 200, low), (140, 4, 200, high)]
        {
            add(&mut world, plank(width, height, x, y).with_rotates(false).with_kinematic(true));
        }
    }
    let crowd: Vec<_> = (0..90).map(|_| add(&mut world, plank(6, 6, 250, 250))).collect();
    for tick in 0..40 {
        run(&mut world, 1);
        let mut places = crowd.iter().flat_map(|&id| get(&world, id).position.to_f64());
        // They touch it at 57, and press each other in by up to a tick of parting.
        assert!(places.all(|it| (it - 200.0).abs() < 59.0), "tick {tick}");
    }
}
