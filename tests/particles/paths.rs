//! Scalar, vector and threaded steps give the same world and the same events.

use bitfall::executor::Executor;
use bitfall::rollback::Snapshot;
use bitfall::{
    Air, Attractor, CodePath, Command, Edges, Force, Gravity, Limits, MaterialId, Random, Region,
    Segment, Setup, Share, Spray, Subject, Terrain, Vec2, Wind, World,
};
use bitfall_std::{HeapStorage, Threads};
use bitfall_tests::drawing::Drawing;
use bitfall_tests::seeded;
use bitfall_tests::shorthand::*;
use proptest::prelude::*;

fn force() -> impl Strategy<Value = Force> {
    let vector = || (-1.0..1.0, -1.0..1.0).prop_map(|(x, y): (f64, f64)| v(x, y));
    prop_oneof![
        3 => (0.0..0.3).prop_map(|density| Air::new(Share::from_f64(density)).into()),
        3 => Just(Gravity::DEFAULT.into()),
        1 => vector().prop_map(|pull| Gravity::new(pull, s(5)).into()),
        1 => vector().prop_map(|wind| Wind::new(wind * s(250), Share::from_f64(0.02)).into()),
        1 => Just(Attractor::new(v(50, 50), s(0.5), s(70)).into()),
        1 => Just(Force::User(0)),
    ]
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn every_path_gives_one_result(
        seed: u64, side in prop_oneof![Just(100u16), Just(700)], terrain in 0..4, open: bool,
        forces in prop::collection::vec(force(), 0..5), speed in prop_oneof![0.0..4.0, 4.0..256.0],
    ) {
        let grit = Drawing::caves(seed, 64);
        let level = Drawing::new(side, side, |x, y| grit.mask().is_solid(x - 30, y + 40 - i32::from(side)));
        let mut setup = level.setup(Limits::new().with_particles(9000).with_events(300)).with_seed(seed);
        setup.edges = if open { Edges::Open } else { Edges::Wall };
        if terrain == 0 {
            setup.terrain = Terrain::None;
        }
        let mut storage = HeapStorage::new(&setup).unwrap();
        let mut world = storage.world();
        for force in forces {
            world.add_force(force).unwrap();
        }
        for (mass, material) in [(1.0, surface(0.0, 1.0)), (0.2, surface(0.9, 0.1).with_life(20, 15)), (900.0, surface(0.4, 0.3))] {
            let spray = Spray::new(Vec2::ZERO, world.add_material(material.with_mass(s(mass))).unwrap());
            world.spray(spray.with_size(v(side, side)).with_spread(s(speed)), 2900).unwrap();
        }

        let mut threads = Threads::new(3.try_into().unwrap(), CodePath::Vector).unwrap();
        let executors: [&mut dyn Executor; 3] = [&mut CodePath::Scalar, &mut CodePath::Vector, &mut threads];
        let mut runs = executors.map(|executor| (executor, storage.clone()));
        let (mut random, swirl) = (Random::new(seed), |subject: &Subject| v(0.1, 0) / subject.mass);
        for tick in 0..48 {
            let center = v(random.below(side.into()), random.below(side.into()));
            let region = Region::Disc { center, radius: s(random.below(12)) };
            let spray = Spray::new(center, MaterialId(random.below(3) as u8));
            let command = [Command::Fill(region), Command::Carve(region), Command::Spray(spray, 5)][tick % 3];
            let [scalar, others @ ..] = runs.each_mut().map(|(executor, storage)| {
                let mut world = storage.world();
                let outcome = (world.apply(command), world.step_with(&[&swirl], *executor));
                (outcome, world.digest(), world.events().to_vec())
            });
            prop_assert!(others.iter().all(|other| *other == scalar), "tick {}", tick);
        }
    }
}

/// The vector path keeps a map and normals between ticks, and the scalar path reads neither.
#[test]
fn no_change_of_the_ground_leaves_the_scratch_behind() {
    for seed in 0..6 {
        let (level, random) = (Drawing::caves(seed, 64), &mut Random::new(seed));
        let mut setup =
            level.setup(Limits::new().with_particles(640).with_segments(2).with_events(640));
        if seed % 3 == 0 {
            setup.terrain = Terrain::Blank;
        }
        let mut storage = HeapStorage::new(&setup).unwrap();
        let mut runs = [CodePath::Scalar, CodePath::Vector]
            .map(|path| (path, storage.clone(), Snapshot::new(storage.clone())));
        let mut saved = vec![0; storage.world().saved_len()];
        for tick in 0..400 {
            let (center, radius) = (v(random.below(64), random.below(64)), s(1 + random.below(9)));
            let choice = random.below(40);
            let [scalar, vector] = runs.each_mut().map(|(path, storage, snapshot)| {
                if tick % 200 == 0 {
                    let mut world = World::create(storage, &setup).unwrap();
                    let spray =
                        Spray::new(Vec2::ZERO, world.add_material(surface(1.0, 0.0)).unwrap());
                    world.spray(spray.with_size(v(64, 64)).with_spread(s(5)), 640).unwrap();
                }
                let mut world = storage.world();
                let dot =
                    |at: i32| Region::Disc { center: center + v(at - 10, at % 3), radius: s(1) };
                match if tick == 0 { 0 } else { choice } {
                    0 => {
                        snapshot.take(&world).unwrap();
                        saved.resize(world.saved_len(), 0);
                        world.save(&mut saved[..]).unwrap();
                    }
                    1 => snapshot.restore(&mut world).unwrap(),
                    2 => world.restore(&saved[..]).unwrap(),
                    3 => drop(world.add_segment(Segment::new(center, v(20, 30.5)))),
                    4 | 5 => world.clear_segments(),
                    // More changes than the world's history tells apart.
                    6 => (0..20).for_each(|at| world.fill(dot(at)).unwrap()),
                    7..12 => world.carve(Region::Disc { center, radius }).unwrap(),
                    12..16 => {
                        [dot(0), dot(30)].into_iter().for_each(|dot| world.fill(dot).unwrap())
                    }
                    _ => {}
                }
                (world.step_with(&[], path), world.digest(), world.events().to_vec())
            });
            assert!(scalar == vector, "seed {seed}, tick {tick}");
        }
    }
}

#[test]
fn a_snapshot_of_other_read_only_terrain_leaves_no_scratch_behind() {
    let digests = [CodePath::Scalar, CodePath::Vector].map(|mut path| {
        let [first, second] = [1, 2].map(|seed| {
            let mask = Box::leak(Box::new(Drawing::caves(seed, 64))).mask();
            Setup::new(64, 64, Limits::new().with_particles(128))
                .with_terrain(Terrain::ReadOnly(mask))
        });
        let mut storage = HeapStorage::new(&first).unwrap();
        let mut snapshot = Snapshot::new(storage.clone());
        for setup in [first, second] {
            let mut world = World::create(&mut storage, &setup).unwrap();
            let spray = Spray::new(Vec2::ZERO, world.add_material(surface(1.0, 0.0)).unwrap());
            world.spray(spray.with_size(v(64, 64)).with_spread(s(5)), 128).unwrap();
            world.step_with(&[], &mut path).unwrap();
            if setup == first {
                snapshot.take(&world).unwrap();
            }
        }
        let mut world = storage.world();
        snapshot.restore(&mut world).unwrap();
        for _ in 0..10 {
            world.step_with(&[], &mut path).unwrap();
        }
        world.digest()
    });
    assert_eq!(digests[0], digests[1]);
}
