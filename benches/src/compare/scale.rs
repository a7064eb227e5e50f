//! Time and memory by the count of things.

use bitfall::{CodePath, Region, Terrain, Vec2};
use bitfall_benches::worlds::{debris, discs, sky};
use bitfall_std::{HeapStorage, Threads};

use crate::race::{median, time};
use crate::side::{Ours, Side};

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

/// Prints a table in Markdown.
pub(crate) fn print() {
    type Maker = fn(u32) -> HeapStorage;
    let particles = [1000, 10_000, 100_000, 1_000_000, 10_000_000];
    let kinds: [(&str, Maker, &[u32]); 5] = [
        ("sky", |count| sky(count, Terrain::None), &particles),
        ("sky, blank terrain", |count| sky(count, Terrain::Blank), &[1000, 1_000_000]),
        ("sky, with a floor", over_a_floor, &[1_000_000]),
        ("debris", debris, &particles),
        ("discs", discs, &[100, 1000, 10_000]),
    ];
    println!(
        "| Work | Things | Set-up and first tick, ms | ns a thing-tick | On two threads | MiB |\n|---|---|---|---|---|---|"
    );
    // All are kept, so that none is given another's pages.
    let mut kept = Vec::new();
    for (name, make, counts) in kinds {
        for &count in counts {
            let (before, mut made) = (resident(), None);
            let set_up =
                time(1_000_000, || made.insert(Ours(make(count), CodePath::Vector)).step());
            let memory = resident()
                .zip(before)
                .map_or("?".into(), |(after, before)| format!("{:.1}", after - before));
            let (mut one, ticks) = (made.expect("it was made"), (20_000_000 / count).clamp(2, 200));
            let on_one = median((0..7).map(|_| one.time(ticks)).collect());
            let mut two = Ours(
                one.0,
                Threads::new(2.try_into().expect("not zero"), CodePath::Vector)
                    .expect("a second thread"),
            );
            let on_two = median((0..7).map(|_| two.time(ticks)).collect());
            println!("| {name} | {count} | {set_up:.1} | {on_one:.1} | {on_two:.1} | {memory} |");
            kept.push(two.0);
        }
    }
}
