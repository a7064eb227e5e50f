//! What must hold for many bodies of all shapes, in caves, at any speed.

use bitfall::{Random, Scalar, Share, Vec2};
use bitfall_tests::seeded;
use proptest::prelude::*;

use crate::model::{gap, pieces, pixels, tightest};
use crate::*;

/// Adds up to `count` bodies of random shapes and masses in a square, where they touch nothing.
pub(crate) fn scatter(
    world: &mut World<'_>,
    seed: u64,
    count: usize,
    (corner, side): (f64, f64),
    speed: f64,
) {
    let (mut random, mut taken) = (Random::new(seed), pixels(world.terrain(), [0.0; 2]));
    for _ in 0..count {
        let mut between = |low: f64, high: f64| low + (high - low) * random.share().to_f64();
        let (size, position) =
            (v(between(1.0, 7.0), between(1.0, 7.0)), v(between(0.0, side), between(0.0, side)));
        let shape =
            [Shape::Box(size), Shape::Disc(size.x * s(0.5)), Shape::Sprite { width: 4, height: 3 }]
                [between(0.0, 2.5) as usize];
        let body = Body::new(shape, position + v(corner, corner), STUFF)
            .with_mass(Some(s(between(0.5, 8.0))));
        let id = add(world, body.with_velocity(v(between(-speed, speed), between(-speed, speed))));
        let _ = world.set_sprite(id, Drawing::rows(&["#..#", "#..#", ".###"]).mask());
        match gap(&pieces(world, id), &taken) > 0.01 {
            true => taken.extend(pieces(world, id)),
            false => world.despawn_body(id).unwrap(),
        }
    }
}

fn material() -> impl Strategy<Value = Material> {
    let share = || prop_oneof![Just(0.0), Just(1.0), 0.0..1.0];
    (share(), share()).prop_map(|(bounce, friction)| surface(bounce, friction))
}

fn speed() -> impl Strategy<Value = f64> {
    prop_oneof![0.1..4.0, 4.0..256.0]
}

/// Four rooms with one-pixel walls, two of them diagonal, and some grit.
fn rooms(seed: u64) -> Drawing {
    let mut random = Random::new(seed);
    Drawing::new(64, 64, |x, y| x == y || x + y == 63 || random.below(150) == 0)
}

fn sum(world: &World<'_>, of: impl Fn([f64; 2]) -> f64) -> f64 {
    world.bodies().map(|(_, body)| body.mass.unwrap().to_f64() * of(body.velocity.to_f64())).sum()
}

/// Rattling without end is rare, so this takes many small heaps.
#[test]
fn no_heap_of_boxes_and_discs_rattles_on() {
    for seed in (0..120).chain([344, 394, 506, 2153, 2848, 3479]) {
        let mut random = Random::new(seed);
        let mut between = |low: f64, high: f64| low + (high - low) * random.share().to_f64();
        let mut storage =
            with_gravity(arena(36, 60, surface(between(0.0, 0.6), between(0.1, 0.9))));
        let mut world = storage.world();
        for place in 0..28 {
            let size = v(between(1.0, 7.0), between(1.0, 7.0));
            let shape = if between(0.0, 1.0) < 0.5 {
                Shape::Box(size)
            } else {
                Shape::Disc(size.x * s(0.5))
            };
            let body = Body::new(shape, v(5 + place % 4 * 8, 4 + place / 4 * 8), STUFF)
                .with_mass(Some(s(between(0.5, 8.0))));
            add(&mut world, body.with_velocity(v(between(-2.0, 2.0), between(-2.0, 2.0))));
        }
        while world.bodies().any(|(_, body)| !body.resting) {
            assert!(world.tick() < 1200, "seed {seed}");
            world.step().unwrap();
        }
    }
}

proptest! { #![proptest_config(seeded(24))]

    #[test]
    fn nothing_enters_terrain_or_leaves_its_room(seed: u64, material in material(), speed in speed(), falls: bool) {
        let drawing = rooms(seed);
        let mut storage = if falls { with_gravity(level(&drawing, material)) } else { level(&drawing, material) };
        let mut world = storage.world();
        scatter(&mut world, seed, 40, (0.0, 64.0), speed);
        let terrain = pixels(drawing.mask(), [0.0; 2]);
        let room = |world: &World<'_>, id| {
            let [x, y] = pieces(world, id)[0].center;
            (x > y, x + y > 64.0)
        };
        let homes: Vec<_> = world.bodies().map(|(id, _)| (id, room(&world, id))).collect();
        for tick in 0..60 {
            world.step().unwrap();
            // Only lasting contacts give, and an elastic gas has none.
            let deepest = if material.bounce() == Share::ONE && material.friction() == Share::ZERO && !falls { 0.002 } else { 1.0 };
            prop_assert!(tightest(&world) > -deepest, "{} at {}", tightest(&world), tick);
            prop_assert!(world.contacts().is_sorted_by_key(|contact| contact.time));
            for &(id, home) in &homes {
                let least = if let Shape::Disc(_) = get(&world, id).shape { -0.0001 } else { -0.000_01 };
                prop_assert!(gap(&pieces(&world, id), &terrain) >= least, "{:?} at {}", get(&world, id), tick);
                prop_assert_eq!(room(&world, id), home);
            }
        }
    }

    #[test]
    fn momentum_is_kept_and_energy_never_grows(seed: u64, material in material(), speed in 0.1..40.0) {
        let mut storage = arena(8000, 8000, material);
        let mut world = storage.world();
        scatter(&mut world, seed, 60, (4000.0, 40.0), speed);
        let momentum = |world: &World<'_>| [0, 1].map(|axis| sum(world, |velocity| velocity[axis]));
        let energy = |world: &World<'_>| sum(world, |[x, y]| x * x + y * y);
        let (first, mut contacts) = (momentum(&world), 0);
        for _ in 0..30 {
            let before = energy(&world);
            world.step().unwrap();
            contacts += world.contacts().count();
            prop_assert!(energy(&world) <= before * 1.000_01 + 0.001);
        }
        prop_assert!(contacts > 0);
        // Half a raw unit of the heavier mass, in each contact.
        (0..2).for_each(|axis| assert_near(momentum(&world)[axis], first[axis], contacts as f64 * 8.0 / 65536.0));
    }

    #[test]
    fn a_mirrored_scene_gives_mirrored_motion(seed: u64, material in material(), speed in speed()) {
        let flip = |vector: Vec2| Vec2::new(-vector.x, vector.y);
        let mirror = |point: Vec2| Vec2::new(s(64), Scalar::ZERO) + flip(point);
        let [mut left, mut right] = [rooms(seed), rooms(seed).mirrored()].map(|drawing| with_gravity(level(&drawing, material)));
        let (mut left, mut right) = (left.world(), right.world());
        scatter(&mut left, seed, 30, (0.0, 64.0), speed);
        for (id, body) in left.bodies() {
            let mut image = body.with_velocity(flip(body.velocity));
            image.position = mirror(body.position);
            match left.sprite(id).unwrap() {
                Some(mask) => right.spawn_sprite(image, Drawing::from(mask).mirrored().mask()).unwrap(),
                None => add(&mut right, image),
            };
        }
        for tick in 0..80 {
            left.step().and(right.step()).unwrap();
            for ((_, a), (_, b)) in left.bodies().zip(right.bodies()) {
                prop_assert_eq!((mirror(a.position), flip(a.velocity)), (b.position, b.velocity), "{:?} at {}", a, tick);
            }
        }
    }

    #[test]
    fn a_lossy_heap_comes_to_rest(seed: u64, bounce in 0.0..0.6, friction in 0.1..0.9) {
        let mut storage = with_gravity(arena(36, 60, surface(bounce, friction)));
        let mut world = storage.world();
        scatter(&mut world, seed, 60, (0.0, 35.0), 2.0);
        run(&mut world, 1200);
        let awake: Vec<_> = world.bodies().filter(|(_, body)| !body.resting).map(|(id, body)| (id.index, body.shape, body.position, body.velocity, body.blocked)).collect();
        prop_assert!(awake.is_empty(), "{:?}", awake);
        prop_assert!(tightest(&world) >= -1.0 / 16.0);
    }
}
