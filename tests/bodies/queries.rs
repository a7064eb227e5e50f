//! Queries by way of the broad phase, against a restored copy, which has none and looks at every body.

use bitfall::{Random, Region, Vec2};
use bitfall_tests::heaps::{drop_in, mixed, pit};
use bitfall_tests::script::saved;
use bitfall_tests::seeded;
use proptest::prelude::*;

use crate::*;

fn answers(world: &World<'_>, seed: u64) -> impl PartialEq + std::fmt::Debug + use<> {
    let mut random = Random::new(seed);
    let mut point =
        || v(random.below(2200) as f64 / 10.0 - 10.0, random.below(2200) as f64 / 10.0 - 10.0);
    let each = (0..12).map(|_| {
        let (from, to) = (point(), point());
        let regions = [
            Region::Rect { origin: from, size: to - from },
            Region::Disc { center: from, radius: s(9) },
        ];
        let within = regions.map(|region| world.bodies_in(region, 1).collect::<Vec<_>>());
        (within, world.bodies_at(from, 1).collect::<Vec<_>>(), world.cast_ray(from, to, 1))
    });
    each.collect::<Vec<_>>()
}

proptest! { #![proptest_config(seeded(8))]

    #[test]
    fn queries_and_wakes_are_the_same_with_and_without_the_broad_phase(seed: u64) {
        let mut storage = pit((200, 200), 210, surface(0.0, 0.5), [0.0, 0.25]);
        let (mut world, mut random) = (storage.world(), Random::new(seed));
        drop_in(&mut world, seed, 200, |random| mixed(random, 4.0));
        for round in 0..8 {
            run(&mut world, 25);
            let mut plain = HeapStorage::restore(&saved(&world)).unwrap();
            let mut plain = plain.world();
            for _ in 0..round * round {
                let id = world.bodies().nth(random.below(150) as usize).unwrap().0;
                let (place, deed) = (Vec2::from_int(5 + random.below(190) as i32, 5 + random.below(90) as i32), random.below(3));
                let change = |world: &mut World<'_>| match deed {
                    0 => world.teleport(id, place).unwrap(),
                    _ => {
                        world.despawn_body(id).unwrap();
                        add(world, disc(3 * deed, place.x.to_f64(), place.y.to_f64()));
                    }
                };
                change(&mut world);
                change(&mut plain);
            }
            prop_assert_eq!(answers(&world, seed ^ round), answers(&plain, seed ^ round));
            prop_assert_eq!(world.digest(), plain.digest());
        }
    }
}
