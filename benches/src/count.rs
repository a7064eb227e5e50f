//! Steps one world for `benches/count.sh`, and prints how many thing-ticks that was.

use bitfall::{CodePath, Terrain};
use bitfall_benches::worlds::{
    attracted_sky, chains, debris, discs, pit, pyramids, run, sky, tilted_sky,
};
use bitfall_std::HeapStorage;

const TICKS: u32 = 30;

/// The only function whose instructions are counted.
#[inline(never)]
fn counted(storage: &mut HeapStorage, mut path: CodePath) {
    run(storage, &mut path, TICKS);
    std::hint::black_box(storage);
}

fn main() -> Result<(), &'static str> {
    const COUNT: u32 = 4096;
    let work = std::env::args().nth(1);
    let (mut storage, mut path) = match work.as_deref() {
        Some("sky") => (sky(COUNT, Terrain::None), CodePath::Vector),
        Some("sky-scalar") => (sky(COUNT, Terrain::None), CodePath::Scalar),
        Some("tilted") => (tilted_sky(COUNT), CodePath::Vector),
        Some("attractor") => (attracted_sky(COUNT), CodePath::Vector),
        Some("debris") => (debris(COUNT), CodePath::Vector),
        Some("debris-scalar") => (debris(COUNT), CodePath::Scalar),
        Some("discs") => (discs(COUNT), CodePath::Vector),
        Some("pit") => (pit(COUNT / 4), CodePath::Vector),
        Some("pyramid") => (pyramids(1), CodePath::Vector),
        Some("chains") => (chains(10), CodePath::Vector),
        _ => return Err("name one of the works in count.sh"),
    };
    let bodies = storage.world().bodies().count() as u32;
    // A pile is counted once it has landed, and before it sleeps.
    let warm_up = match work.as_deref() {
        Some("pit") => 2 * TICKS,
        Some("pyramid") => 3,
        _ => TICKS,
    };
    run(&mut storage, &mut path, warm_up);
    counted(&mut storage, path);
    if storage.world().bodies().any(|(_, body)| body.resting) {
        return Err("a body fell asleep while it was counted");
    }
    println!("{}", if bodies > 0 { bodies } else { COUNT } * TICKS);
    Ok(())
}
