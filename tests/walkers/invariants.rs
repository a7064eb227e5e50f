//! What must hold for walkers in any scene.

use bitfall::{Gravity, MAX_SPEED, Random, Surface};
use bitfall_tests::model::{gap, pieces, pixels as solid_pixels};
use bitfall_tests::script::saved;

use super::*;

/// Rough hills with craters, crates and a lift, and walkers that are steered at random. `hand` is -1
/// for the mirror image. Each tick is shown to `check`.
fn romp(seed: u64, hand: f64, crates: u32, mut check: impl FnMut(&mut World<'_>)) {
    let mut random = Random::new(seed);
    let mut between = |low: f64, high: f64| low + (high - low) * random.share().to_f64();
    let (swell, grit, crater) = (between(2.0, 14.0), between(0.0, 2.0), between(20.0, 100.0));
    let hills = Drawing::new(120, 80, |x, y| {
        let (x, y) = (f64::from(x), f64::from(y));
        y > 55.0 + swell * (x / 13.0).sin() + grit * (x * x).sin()
            && (x - crater).hypot(y - 52.0) > 11.0
    });
    let mut storage = furnished(&if hand < 0.0 { hills.mirrored() } else { hills }.setup(LIMITS));
    let mut world = storage.world();
    let tilt = if seed.is_multiple_of(2) { 0.0 } else { between(-0.1, 0.1) };
    world.set_force(0, Gravity::new(v(hand * tilt, 0.25), MAX_SPEED)).unwrap();
    let place = |x: f64, y: f64| v(60, y) + v(hand * (x - 60.0), 0);
    let mut walkers = Vec::new();
    for index in 0..if crates == 0 { 1 } else { 3 } {
        let shape = SHAPES[(seed as usize / 2 + index) % 2];
        let body = Body::new(shape, place(20.0 + 40.0 * index as f64, 25.0), STUFF);
        let id = world.spawn_body(body.with_step_height(s(between(-2.0, 5.0)))).unwrap();
        world.set_walk(id, Some(Walk::new(s(between(0.2, 5.0))))).unwrap();
        walkers.push(id);
    }
    for index in 0..crates {
        let shape = if index % 2 == 0 { Shape::Box(v(8, 8)) } else { Shape::Disc(s(4)) };
        let body = Body::new(shape, place(10.0 + 12.0 * f64::from(index), 8.0), STUFF);
        world.spawn_body(body.with_mass(Some(s(between(0.3, 5.0))))).unwrap();
    }
    for _ in 0..250 {
        for &id in &walkers {
            match between(0.0, 40.0) as u32 {
                0 | 1 => world.steer(id, v(hand * between(-1.0, 1.0), 0)).unwrap(),
                2 => world.jump(id, s(between(1.0, 4.0))).unwrap(),
                3 => world.cut_jump(id).unwrap(),
                _ => {}
            }
        }
        world.step().unwrap();
        check(&mut world);
    }
}

#[test]
fn no_walker_is_ever_in_the_ground_or_stands_on_nothing() {
    let mut grounded = 0;
    for seed in 0..16 {
        let mut terrain = Vec::new();
        romp(seed, 1.0, 8, |world| {
            if terrain.is_empty() {
                terrain = solid_pixels(world.terrain(), [0.0; 2]);
            }
            for (id, body) in world.bodies().take(3) {
                let (own, case) =
                    (pieces(world, id), format!("seed {seed}, tick {}, {id:?}", world.tick()));
                let others =
                    world.bodies().filter(|it| it.0 != id).flat_map(|it| pieces(world, it.0));
                let gaps = [gap(&own, &terrain), gap(&own, &others.collect::<Vec<_>>())];
                assert!(gaps[0] > -0.004 && gaps[1] > -1.0, "{case}: {gaps:?}");
                assert!(norm(body.velocity) < 16.0, "{case}: {:?}", body.velocity);
                // One that stands on another walker follows its steps a tick late.
                let is_walker = |it| matches!(it, Surface::Body(id) if world.walker(id).is_ok());
                if world.walker(id).unwrap().ground().is_some_and(|it| !is_walker(it.surface)) {
                    assert!(gaps[0].min(gaps[1]) < 1.25, "{case}: {gaps:?}");
                    grounded += 1;
                }
            }
        });
    }
    assert!(grounded > 5000, "{grounded}");
}

#[test]
fn a_mirrored_scene_gives_mirrored_motion() {
    for seed in 0..12 {
        let [first, second] = [1.0, -1.0].map(|hand| {
            let mut way = Vec::new();
            romp(seed, hand, 0, |world| {
                let [x, y] = world.bodies().next().unwrap().1.position.to_f64();
                way.push([hand * (x - 60.0), y]);
            });
            way
        });
        let differs = first.iter().zip(&second).position(|(one, other)| one != other);
        assert_eq!(differs.map(|tick| (tick, first[tick], second[tick])), None, "seed {seed}");
    }
}

#[test]
fn a_walker_that_is_saved_and_restored_in_each_tick_goes_the_same_way() {
    for seed in 0..3 {
        let (mut straight, mut restored) = (Vec::new(), Vec::new());
        romp(seed, 1.0, 8, |world| straight.push(world.digest()));
        romp(seed, 1.0, 8, |world| {
            world.restore(&saved(world)).unwrap();
            restored.push(world.digest());
        });
        assert!(straight == restored, "seed {seed}");
    }
}
