//! Each importer on a usual level and on one with ten times its area. Prints the peak heap too.

use std::hint::black_box;

use bitfall_std::import::{self, Options};
use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};

/// Rows of 100 things: cells of 16 px, 16 px blocks of an image, or paths.
const USUAL_ROWS: u32 = 60;

fn is_rock(x: u32, y: u32) -> bool {
    (x * x + 3 * y).is_multiple_of(5) || y.is_multiple_of(7)
}

fn image(rows: u32) -> Vec<u8> {
    let (width, height, mut file) = (1600, 16 * rows, Vec::new());
    let pixel = |i| [90, 70, 50, 255 * u8::from(is_rock(i % width / 16, i / width / 16))];
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let pixels: Vec<_> = (0..width * height).flat_map(pixel).collect();
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    file
}

/// Every rock tile has a collision box.
fn map(rows: u32) -> Vec<u8> {
    let cells: Vec<_> = (0..100 * rows).map(|i| u8::from(is_rock(i % 100, i / 100))).collect();
    format!(
        r#"{{"orientation": "orthogonal", "width": 100, "height": {rows}, "tilewidth": 16,
        "tileheight": 16, "layers": [{{"width": 100, "height": {rows}, "data": {cells:?}}}],
        "tilesets": [{{"firstgid": 1, "tilewidth": 16, "tileheight": 16, "tiles":
        [{{"id": 0, "objectgroup": {{"objects": [{{"width": 16, "height": 16}}]}}}}]}}]}}"#
    )
    .into()
}

fn drawing(rows: u32) -> Vec<u8> {
    let paths: String = (0..100 * rows)
        .map(|i| (i % 100 * 16, i / 100 * 16))
        .map(|(x, y)| format!("<path d='M{x} {y}c5 9 9 9 14 0a9 9 0 0 0-14 0z'/>"))
        .collect();
    format!("<svg width='1600' height='{}'>{paths}</svg>", 16 * rows).into()
}

fn bench(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("import");
    for (name, write) in [("png", image as fn(_) -> _), ("map", map), ("svg", drawing)] {
        for scale in [1, 10] {
            let file = write(USUAL_ROWS * scale);
            let read = || import::parse(black_box(&file), &Options::default()).unwrap();
            let peak = allocation_counter::measure(|| drop(read())).bytes_max;
            println!("{name}/{scale}: a file of {} bytes takes {peak} of heap", file.len());
            group.throughput(Throughput::Elements(scale.into()));
            group.bench_function(BenchmarkId::new(name, scale), |bencher| bencher.iter(read));
        }
    }
    group.finish();
}

criterion_group!(benches, bench);
criterion_main!(benches);
