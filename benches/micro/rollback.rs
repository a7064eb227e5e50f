//! A snapshot and a restore, beside a saved state and a step of the same world.

use bitfall::rollback::Snapshot;
use bitfall::{
    Body, Limits, Material, Random, Region, Scalar, Setup, Shape, Share, Spray, Terrain, Vec2,
    World,
};
use bitfall_std::HeapStorage;
use criterion::Criterion;

/// Discs that keep colliding, and as many particles as the set-up allows.
fn discs(count: i32, setup: &Setup<'_>) -> HeapStorage {
    let (mut storage, random) = (HeapStorage::new(setup).unwrap(), &mut Random::new(1));
    let mut world = storage.world();
    let elastic = Material::new().with_bounce(Share::ONE).with_friction(Share::ZERO);
    let rubber = world.add_material(elastic).unwrap();
    for index in 0..count {
        let place = Vec2::from_int(8 + index % 32 * 16, 8 + index / 32 * 16);
        let velocity = Vec2::new(random.spread(Scalar::ONE), random.spread(Scalar::ONE));
        let disc = Body::new(Shape::Disc(Scalar::from_int(4)), place, rubber);
        world.spawn_body(disc.with_velocity(velocity)).unwrap();
    }
    let spray = Spray::new(Vec2::from_int(256, 256), rubber).with_spread(Scalar::ONE);
    world.spray(spray, setup.limits.particles).unwrap();
    (0..30).for_each(|_| _ = world.step().unwrap());
    storage
}

/// `change` comes between the snapshot and the restore.
fn round_trip(
    criterion: &mut Criterion,
    name: &str,
    storage: &mut HeapStorage,
    change: fn(&mut World<'_>),
) {
    let mut snapshot = Snapshot::new(storage.clone());
    let mut world = storage.world();
    criterion.bench_function(name, |bench| {
        bench.iter(|| {
            snapshot.take(&world).unwrap();
            change(&mut world);
            snapshot.restore(&mut world).unwrap();
        });
    });
}

fn main() {
    let criterion = &mut Criterion::default().configure_from_args();
    let small = |limits| Setup::new(512, 512, limits);
    let (bodies, most) = (Limits::new().with_bodies(1024), Limits::new().with_bodies(65_535));

    let crowd = &mut discs(1024, &small(bodies));
    round_trip(criterion, "1024 discs", crowd, |_| {});
    round_trip(criterion, "1024 discs, room for 65535", &mut discs(1024, &small(most)), |_| {});
    round_trip(criterion, "16 discs, room for 65535", &mut discs(16, &small(most)), |_| {});
    round_trip(
        criterion,
        "10000 particles",
        &mut discs(0, &small(Limits::new().with_particles(10_000))),
        |_| {},
    );

    let vast = &mut discs(16, &Setup::new(16_384, 16_384, bodies).with_terrain(Terrain::Blank));
    round_trip(criterion, "16 discs, 32 MiB of terrain", vast, |_| {});
    round_trip(criterion, "16 discs, 32 MiB of terrain, one change", vast, |world| {
        let (center, radius) = (Vec2::from_int(9000, 9000), Scalar::from_int(16));
        world.fill(Region::Disc { center, radius }).unwrap();
    });

    let mut world = crowd.world();
    let mut bytes = vec![0; world.saved_len()];
    criterion.bench_function("1024 discs, as a saved state", |bench| {
        bench.iter(|| {
            let saved = world.save(&mut bytes).unwrap();
            world.restore(saved).unwrap();
        });
    });
    criterion.bench_function("1024 discs, one step", |bench| bench.iter(|| world.step().unwrap()));
    criterion.final_summary();
}
