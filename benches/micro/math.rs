//! The fixed-point functions.

use std::hint::black_box;

use bitfall::{Angle, Vec2};
use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let (angle, vector) = (Angle::from_degrees(40), Vec2::from_f64(3.25, -70.5));
    criterion.bench_function("sin", |bench| bench.iter(|| black_box(angle).sin()));
    criterion.bench_function("atan2", |bench| bench.iter(|| black_box(vector).angle()));
    criterion.bench_function("length", |bench| bench.iter(|| black_box(vector).length()));
    criterion.final_summary();
}
