//! Scalar, vector and threaded steps give the same world and the same events.

use bitfall::executor::Executor;
use bitfall::rollback::Snapshot;
use bitfall::{
    Air, Attractor, CodePath, Command, Edges, Force, Gravity, Limits, MaterialId, Random, Region,
    Segment, Setup, Share, Spray, Subject, Terrain, Vec2, Wind, World,
};
use bitfall::{Edge, Effect, Material, Particle, Turbulence, Vortex};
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

/// Any size from a raw unit to `most` is as likely as twice that.
fn any_size(random: &mut Random, most: f64) -> f64 {
    let size = (most * 65_536.0).powf(random.share().to_f64()) / 65_536.0;
    if random.below(2) == 0 { size } else { -size }
}

#[test]
fn each_force_has_the_same_bits_in_vectors_at_any_scale_scope_and_mix_of_materials() {
    let seeds = std::env::var("PROPTEST_CASES").map_or(240, |cases| cases.parse().unwrap());
    for seed in 0..seeds {
        let (random, edges) = (&mut Random::new(seed), Edges::all(Edge::Free));
        let limits = Limits::new().with_particles(256).with_materials(40).with_effects(8);
        let mut storage =
            HeapStorage::new(&Setup::new(16_384, 16_384, limits).with_edges(edges)).unwrap();
        let (mut world, materials) = (storage.world(), [1, 3, 40][random.below(3) as usize]);
        for _ in 0..materials {
            world
                .add_material(Material::new().with_mass(s(any_size(random, 99.0).abs() + 0.01)))
                .unwrap();
        }
        let middle = [v(8192, 8192), v(0.5, 0.5)][usize::from(seed % 5 == 0)];
        let vector = |random: &mut Random, most| v(any_size(random, most), any_size(random, most));
        for index in 0..=random.below(3) {
            let center = middle + vector(random, if seed % 7 == 0 { 99_000.0 } else { 1.0 });
            let (strength, radius) = (s(any_size(random, 256.0)), s(any_size(random, 1e9).abs()));
            let force: Force = match (seed + u64::from(index * random.below(6))) % 6 {
                0 => Air::new(random.share()).into(),
                1 => Wind::new(vector(random, 256.0), random.share()).into(),
                2 => Gravity::new(vector(random, 256.0), s(any_size(random, 9999.0).abs())).into(),
                3 => Attractor::new(center, strength, radius).into(),
                4 => Vortex::new(center, strength, radius).into(),
                _ => Turbulence::new(strength, radius, random.below(9) as u16).into(),
            };
            let force = world.add_force(force).map(|_| index as u8).unwrap();
            let (origin, material) =
                (middle + vector(random, 9.0), MaterialId(random.below(materials) as u8));
            let size = vector(random, 99.0);
            let size = Vec2::new(size.x.abs(), size.y.abs()) + v(1, 1);
            for effect in [
                Effect::ForceArea { force, origin, size },
                Effect::ForceMaterial { force, material },
            ] {
                if random.below(5) == 0 {
                    world.add_effect(effect).unwrap();
                }
            }
        }
        while world.particles().len() < 256 {
            // Most are within a few octaves of each other on both axes, as in a real scene.
            let around = |random: &mut Random, most| {
                let size = s(any_size(random, most).abs() * 64.0);
                Vec2::new(random.spread(size), random.spread(size))
            };
            let (position, velocity) = (middle + around(random, 128.0), around(random, 4.0));
            _ = world.spawn(Particle::new(
                position,
                velocity,
                MaterialId(random.below(materials) as u8),
            ));
        }
        let mut twin = storage.clone();
        let [world, twin] = &mut [storage.world(), twin.world()];
        for _ in 0..4 {
            world.step_with(&[], &mut CodePath::Scalar).unwrap();
            twin.step_with(&[], &mut CodePath::Vector).unwrap();
            assert_eq!(world.diff(twin), None, "seed {seed}: {:?}", world.forces());
        }
    }
}

/// A crowd's vectors start on a cache line, wherever its arrays do.
#[test]
fn a_crowd_gives_one_result_and_one_order_of_events() {
    let limits = Limits::new().with_particles(33_001).with_events(9000);
    let mut storage = HeapStorage::new(&Setup::new(99, 99, limits)).unwrap();
    let spray = Spray::new(Vec2::ZERO, storage.world().add_material(Material::new()).unwrap());
    storage.world().spray(spray.with_size(v(99, 99)).with_spread(s(9)), 33_001).unwrap();
    let [scalar, vector] = [CodePath::Scalar, CodePath::Vector].map(|mut path| {
        let mut storage = storage.clone();
        let mut world = storage.world();
        (world.step_with(&[], &mut path), world.digest(), world.events().to_vec())
    });
    assert!(scalar == vector && scalar.2.len() > 1000);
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
