//! Time and memory by the count of things.

use bitfall::executor::Executor;
use bitfall::{CodePath, Kind, Region, Terrain, Vec2};
use bitfall_benches::worlds::{self, chains, debris, discs, heaps, keep_awake, pit, sky, specks};
use bitfall_std::HeapStorage;

use crate::race::{median, time};
use crate::side::two_threads;

/// The mebibytes that the process has in memory, where the system tells.
fn resident() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(line.trim_end_matches("kB").trim().parse::<f64>().ok()? / 1024.0)
}

fn over_a_floor(count: u32) -> HeapStorage {
    let mut storage = sky(count, Terrain::Blank);
    let (origin, size) = (Vec2::from_int(0, 16_000), Vec2::from_int(16_384, 384));
    storage.world().fill(Region::Rect { origin, size }).expect("writable terrain");
    storage
}

/// What is timed, and how.
#[derive(Clone, Copy, PartialEq)]
enum Work {
    Flying,
    /// They land first, and are kept awake.
    Heaped,
    /// Few ticks, so that little has landed. A thing is a pixel.
    Falling,
}

/// The nanoseconds of a thing's tick: the median of some turns.
fn measure(storage: &mut HeapStorage, executor: &mut impl Executor, work: Work, count: u32) -> f64 {
    let ticks = match work {
        Work::Flying => (20_000_000 / count).clamp(2, 200),
        Work::Heaped => 10,
        Work::Falling => 2,
    };
    let mut step = || {
        if work == Work::Heaped {
            keep_awake(storage);
        }
        worlds::run(storage, executor, 1);
    };
    median((0..7).map(|_| time(count * ticks, || (0..ticks).for_each(|_| step()))).collect())
}

/// Prints a table in Markdown.
pub(crate) fn print() {
    use Work::{Falling, Flying, Heaped};
    type Maker = fn(u32) -> HeapStorage;
    let (particles, fields) =
        ([1000, 100_000, 10_000_000], [256, 1024, 3328].map(|side| side * side));
    let kinds: [(&str, Maker, Work, &[u32]); 9] = [
        ("sky", |count| sky(count, Terrain::None), Flying, &particles),
        ("sky, with a floor", over_a_floor, Flying, &[1_000_000]),
        ("debris", debris, Flying, &particles),
        ("discs", discs, Flying, &[100, 1000, 10_000]),
        ("pit", pit, Heaped, &[200, 2000, 20_000]),
        ("rotating heaps", |count| heaps(count / 100, true), Heaped, &[100, 1000, 10_000]),
        ("links of chains", |count| chains(count / 20), Heaped, &[20, 200, 2000]),
        ("sand, by pixels", |count| specks(count.isqrt() as u16, Kind::Sand), Falling, &fields),
        ("water, by pixels", |count| specks(count.isqrt() as u16, Kind::Water), Falling, &fields),
    ];
    println!(
        "| Work | Things | Set-up and first tick, ms | ns a thing-tick | On two threads | MiB |\n|---|---|---|---|---|---|"
    );
    // All are kept, so that none is given another's pages.
    let mut kept = Vec::new();
    for (name, make, work, counts) in kinds {
        for &count in counts {
            let (before, mut made, path) = (resident(), None, &mut CodePath::Vector);
            let set_up = time(1_000_000, || worlds::run(made.insert(make(count)), path, 1));
            let mut one = made.expect("it was made");
            for _ in 0..if work == Heaped { 200 } else { 0 } {
                keep_awake(&mut one);
                worlds::run(&mut one, path, 1);
            }
            let memory = resident()
                .zip(before)
                .map_or("?".into(), |(after, before)| format!("{:.1}", after - before));
            let mut two = one.clone();
            let on_one = measure(&mut one, path, work, count);
            let on_two = measure(&mut two, &mut two_threads(), work, count);
            println!("| {name} | {count} | {set_up:.1} | {on_one:.1} | {on_two:.1} | {memory} |");
            kept.push((one, two));
        }
    }
}
