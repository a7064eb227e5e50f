//! The worst tick after each event that could stall a game, in ticks of 10,000 bouncing particles.

mod crowds;
mod events;

use std::process::ExitCode;

use bitfall::{CodePath, World};
use bitfall_benches::worlds;
use cpu_time::ThreadTime;
use crowds::CROWDS;
use events::{EVENTS, Scene};

/// The most that an event should cost.
const AIM: f64 = 100.0;
/// Other work on the machine only adds time, so each figure is the least of this many runs.
const RUNS: usize = 7;
/// The event's own tick, and those in which its effects unfold.
const TICKS: usize = 8;

/// By the processor's time for this thread, since a long tick is seldom left alone.
fn seconds(work: impl FnOnce()) -> f64 {
    let start = ThreadTime::now();
    work();
    start.elapsed().as_secs_f64()
}

/// What is there, as evidence that the event did its work.
fn census(world: &World<'_>) -> String {
    let (particles, bodies) = (world.particles(), world.bodies().map(|(_, body)| body.resting));
    let resting = particles.clone().map(|particle| particle.resting).chain(bodies);
    let (all, awake) =
        resting.fold((0, 0), |(all, awake), rests| (all + 1, awake + u32::from(!rests)));
    format!("{awake} of {all}")
}

/// The seconds of the worst tick and of the unit, which run by turns, and the evidence.
fn measure(Scene { before, commands }: &Scene) -> (f64, f64, String) {
    let (mut debris, mut path) = (worlds::debris(10_000), CodePath::Vector);
    worlds::run(&mut debris, &mut path, 200);
    let (mut unit, mut ticks, mut evidence) = (f64::MAX, [f64::MAX; TICKS], String::new());
    for _ in 0..RUNS {
        unit = unit.min(seconds(|| worlds::run(&mut debris, &mut path, 10)) / 10.0);
        let mut storage = before.clone();
        let mut world = storage.world();
        evidence = census(&world);
        for (tick, least) in ticks.iter_mut().enumerate() {
            *least = least.min(seconds(|| {
                for &command in commands.iter().filter(|_| tick == 0) {
                    world.apply(command).expect("a valid command");
                }
                world.step().expect("no user's force");
            }));
            if tick == 0 {
                evidence += &format!(", then {}", census(&world));
            }
        }
    }
    (ticks.into_iter().fold(0.0, f64::max), unit, evidence)
}

fn main() -> ExitCode {
    let names: Vec<String> = std::env::args().skip(1).collect();
    let events = [&EVENTS[..], &CROWDS].concat();
    let known: Vec<&str> = events.iter().map(|event| event.0).collect();
    if !names.iter().all(|name| known.contains(&name.as_str())) {
        eprintln!("usage: stalls [NAME...], of {}", known.join(", "));
        return ExitCode::from(2);
    }
    for (name, size, scene) in events {
        if names.is_empty() || names.iter().any(|chosen| chosen == name) {
            let [(small, small_unit, _), (worst, unit, evidence)] =
                [size / 4, size].map(|size| measure(&scene(size)));
            println!(
                "{name} {:.1} (aim {AIM}; {:.1} at a quarter of the size) {:.2} ms; awake {evidence}",
                worst / unit,
                small / small_unit,
                worst * 1e3,
            );
        }
    }
    ExitCode::SUCCESS
}
