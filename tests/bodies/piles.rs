//! Lasting contact under gravity: energy, support, sleep and pouring.

use bitfall::{MAX_SPEED, Segment, Sides, Vec2};
use bitfall_tests::heaps::{drop_in, mixed, pit, settle};
use bitfall_tests::invariants::energy;
use bitfall_tests::seeded;
use proptest::prelude::*;

use crate::model::tightest;
use crate::*;

const DOWN: [f64; 2] = [0.0, 0.25];

fn is_asleep(world: &World<'_>) -> bool {
    world.bodies().all(|(_, body)| body.resting && body.velocity == Vec2::ZERO)
}

#[test]
fn a_small_disc_caught_between_large_bodies_makes_no_energy() {
    let mut storage = pit((200, 100), 3, surface(1.0, 0.0), DOWN);
    let mut world = storage.world();
    for body in [block(24, 25, 88).with_velocity(v(8, 0)), disc(2, 75, 98), disc(12, 125, 88)] {
        add(&mut world, body);
    }
    let start = energy(&world, DOWN);
    for _ in 0..2000 {
        world.step().unwrap();
        assert!(
            energy(&world, DOWN) < 1.02 * start,
            "{} at {}",
            energy(&world, DOWN) / start,
            world.tick()
        );
    }
}

#[test]
fn boxes_in_a_shaft_all_come_to_rest_on_something() {
    for seed in 0..60 {
        let mut storage = pit((40, 120), 20, surface(0.0, 0.2), DOWN);
        let mut world = storage.world();
        drop_in(&mut world, seed, 20, |_| block(8, 0, 0));
        settle(&mut world, DOWN, 300).unwrap();
        assert!(is_asleep(&world) && tightest(&world) > -1.0 / 256.0, "seed {seed}");
    }
}

#[test]
fn a_heap_of_400_sleeps_and_wakes_when_a_force_or_its_support_changes() {
    let mut storage = pit((200, 260), 400, Material::new(), DOWN);
    let mut world = storage.world();
    drop_in(&mut world, 1, 400, |_| disc(4, 0, 0));
    settle(&mut world, DOWN, 400).unwrap();
    assert!(is_asleep(&world) && tightest(&world) >= -1.0 / 16.0);

    let top = |world: &World<'_>| world.bodies().map(|(_, body)| body.position.y).min().unwrap();
    let before = top(&world);
    let lowest: Vec<_> =
        world.bodies().filter(|(_, body)| body.position.y > s(244)).map(|it| it.0).collect();
    lowest.into_iter().for_each(|id| world.despawn_body(id).unwrap());
    settle(&mut world, DOWN, 400).unwrap();
    assert!(is_asleep(&world) && top(&world) > before + s(8));

    world.add_force(Gravity::new(v(0.25, -0.25), MAX_SPEED)).unwrap();
    run(&mut world, 100);
    assert!(top(&world) < before - s(40));
}

#[test]
fn a_heap_of_1024_discs_is_exactly_still() {
    let mut storage = pit((320, 370), 1024, Material::new(), DOWN);
    let mut world = storage.world();
    drop_in(&mut world, 0, 1024, |_| disc(4, 0, 0));
    settle(&mut world, DOWN, 600).unwrap();
    assert!(is_asleep(&world) && tightest(&world) >= -1.0 / 16.0);
}

#[test]
fn slippery_discs_all_pour_through_a_gap_of_four_diameters() {
    for seed in 0..3 {
        let mut storage = pit((200, 400), 200, surface(0.2, 0.0).with_grip(s(0)), DOWN);
        let mut world = storage.world();
        for (from, to) in [(v(0, 130), v(84, 170)), (v(200, 130), v(116, 170))] {
            world.add_segment(Segment::new(from, to)).unwrap();
        }
        drop_in(&mut world, seed, 200, |_| disc(4, 0, 0));
        run(&mut world, 400);
        assert!(world.bodies().all(|(_, body)| body.position.y > s(200)), "seed {seed}");
    }
}

#[test]
fn a_heavy_body_rests_on_light_ones_without_sinking() {
    for light in each_shape(0, 0) {
        let mut storage = pit((8, 100), 6, Material::new(), DOWN);
        let mut world = storage.world();
        let tiers = [96, 88, 80, 72, 64, 30].map(|y| {
            let mut body = light.with_mass(Some(s(if y == 30 { 1000 } else { 1 })));
            body.position = v(4, y);
            add(&mut world, body)
        });
        settle(&mut world, DOWN, 300).unwrap();
        let top = get(&world, tiers[5]);
        assert!(is_asleep(&world) && top.blocked.contains(Sides::BOTTOM));
        assert_near(top.position.y.to_f64(), 56.0, 1.0 / 16.0);
    }
}

#[test]
fn a_save_in_the_middle_of_a_collapse_goes_on_to_the_same_digest() {
    let mut storage = pit((62, 120), 50, Material::new(), DOWN);
    let mut world = storage.world();
    drop_in(&mut world, 5, 50, |random| mixed(random, 10.0));
    let mut saves = vec![];
    for _ in 0..8 {
        run(&mut world, 7);
        saves.push(bitfall_tests::script::saved(&world));
    }
    run(&mut world, 100);
    for save in saves {
        let mut copy = HeapStorage::restore(&save).unwrap();
        let mut copy = copy.world();
        let ticks = world.tick() - copy.tick();
        run(&mut copy, ticks);
        assert_eq!(copy.digest(), world.digest());
    }
}

fn gravity() -> impl Strategy<Value = [f64; 2]> {
    prop_oneof![Just(DOWN), (-0.2..0.2, 0.1..0.4).prop_map(|(x, y)| [x, y])]
}

proptest! { #![proptest_config(seeded(40))]

    #[test]
    fn any_lossy_heap_loses_energy_and_rests_on_something(seed: u64) {
        prop_assert_eq!(bitfall_tests::heaps::play(seed), Ok(()));
    }

    #[test]
    fn no_mix_of_materials_makes_energy(seed: u64, gravity in gravity(), heaviest in 1.0..1000.0) {
        let mut storage = pit((52, 110), 25, surface(1.0, 0.0).with_grip(s(0)), gravity);
        let mut world = storage.world();
        for material in [surface(0.0, 0.0), surface(0.95, 0.02), surface(0.5, 1.0)] {
            world.add_material(material).unwrap();
        }
        drop_in(&mut world, seed, 25, |random| {
            let mut body = mixed(random, heaviest);
            body.material = MaterialId(random.below(4) as u8);
            body
        });
        settle(&mut world, gravity, 400).unwrap();
    }
}
