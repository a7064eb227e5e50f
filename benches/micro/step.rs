//! One tick of particles and of bodies, and the ray cast. Throughput is in things a second.

use std::hint::black_box;

use bitfall::{CodePath, Terrain, Vec2};
use bitfall_benches::Level;
use bitfall_benches::worlds::{debris, discs, run, sky};
use bitfall_std::HeapStorage;
use criterion::{BatchSize, Criterion, Throughput};

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("step");
    let mut bench = |name: String, count: u32, mut storage: HeapStorage, mut path: CodePath| {
        const TICKS: u32 = 20;
        run(&mut storage, &mut path, 60);
        group.throughput(Throughput::Elements((count * TICKS).into())).bench_function(
            name,
            |bench| {
                bench.iter_batched_ref(
                    || storage.clone(),
                    |copy| run(copy, &mut path, TICKS),
                    BatchSize::PerIteration,
                );
            },
        );
    };
    for path in [CodePath::Scalar, CodePath::Vector] {
        bench(format!("debris/{path:?}"), 10_000, debris(10_000), path);
        bench(format!("sky/{path:?}"), 100_000, sky(100_000, Terrain::None), path);
    }
    for count in [100, 1000, 10_000] {
        bench(format!("discs/{count}"), count, discs(count), CodePath::Vector);
    }
    group.finish();

    let level = Level::draw();
    let (from, to) = (Vec2::from_int(3, 150), Vec2::from_int(35, 194));
    criterion
        .bench_function("ray", |bench| bench.iter(|| level.mask().cast_ray(black_box(from), to)));
    criterion.final_summary();
}
