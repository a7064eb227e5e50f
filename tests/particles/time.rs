//! Other tick rates, and the accumulator. `--nocapture` prints the errors between rates.

use std::time::Duration;

use bitfall::time::{Accumulator, Retime};
use bitfall::{Air, Command, Emitter, Force, Gravity, Limits, Material, MaterialId, Particle};
use bitfall::{Scalar, Setup, Spray, Vec2};
use bitfall_std::HeapStorage;
use bitfall_tests::seeded;
use bitfall_tests::shorthand::*;
use proptest::prelude::*;

use crate::{empty, first};

/// How far a thing gets in one second at `rate`, from numbers written for 60 Hz.
fn flight(rate: u16, forces: &[Force], mass: f64, velocity: Vec2) -> Vec2 {
    let (retime, start) = (Retime::new(60, rate).unwrap(), v(2000, 2000));
    let mut storage = empty(4000, 4000);
    let mut world = storage.world();
    let things = [
        Command::AddMaterial(Material::new().with_mass(s(mass))),
        Command::Spawn(Particle::new(start, velocity, MaterialId(0))),
    ];
    for command in forces.iter().map(|&force| Command::AddForce(force)).chain(things) {
        world.apply(retime.command(command, &world)).unwrap();
    }
    run(&mut world, retime.ticks(60));
    first(&world).position - start
}

/// The largest gap between any two of 30, 60 and 120 Hz, as a share of the distance.
fn worst_gap(forces: &[Force], mass: f64) -> f64 {
    let gap = |velocity| {
        let [a, b, c] = [30, 60, 120].map(|rate| flight(rate, forces, mass, velocity));
        norm(a - b).max(norm(b - c)).max(norm(a - c)) / norm(b).max(1.0)
    };
    [v(0, 0), v(3, 0), v(1, -2), v(4, -4), v(-8, 2)].map(gap).into_iter().fold(0.0, f64::max)
}

#[test]
fn a_second_of_flight_agrees_between_rates() {
    let (air, capped, free) = (Air::DEFAULT.into(), Gravity::DEFAULT.into(), FREE_FALL.into());
    let usual: [&[Force]; 6] = [&[], &[capped], &[free], &[air], &[air, capped], &[air, free]];
    for (mass, bound, air_last_bound) in [
        (100.0, 0.03, 0.03),
        (4.0, 0.03, 0.03),
        (2.0, 0.03, 0.06),
        (1.0, 0.03, 0.12),
        (0.5, 0.05, 0.25),
        (0.25, 0.19, 0.57),
    ] {
        let gap = usual.map(|forces| worst_gap(forces, mass)).into_iter().fold(0.0, f64::max);
        let air_last = worst_gap(&[free, air], mass).max(worst_gap(&[capped, air], mass));
        println!("mass {mass}: {:.1}%, and {:.1}% with air last", gap * 100.0, air_last * 100.0);
        assert!(gap <= bound && air_last <= air_last_bound);
    }
}

#[test]
fn lifetimes_keep_their_seconds() {
    let spark = Retime::new(60, 30).unwrap().material(Material::new().with_life(120, 300));
    assert_eq!((spark.life(), spark.fade()), (Some(60), 150));
}

/// How many particles an emitter that was written for 60 Hz has made after each tick at `hz`.
fn emitted(rate: Scalar, ticks: Option<u32>, hz: u16, steps: u32) -> Vec<u32> {
    let mut storage = HeapStorage::new(&Setup::new(8, 8, Limits::new())).unwrap();
    let mut world = storage.world();
    let spray = Spray::new(v(4, 4), world.add_material(Material::new()).unwrap());
    let command = Command::SetEmitter(0, Emitter::new(spray, rate).with_ticks(ticks));
    world.apply(Retime::new(60, hz).unwrap().command(command, &world)).unwrap();
    // The world has no room, so it counts them all as dropped.
    let mut made = 0;
    let mut step = || {
        made += world.step().unwrap().particles;
        made
    };
    (0..steps).map(|_| step()).collect()
}

#[test]
fn an_emitter_makes_rate_times_time_at_every_tick_rate() {
    for (count, period) in [(1, 5), (3, 10), (7, 5), (2, 3), (1, 7), (1, 100), (37, 100), (3, 4)] {
        let (rounded, truncated) =
            (s(f64::from(count) / f64::from(period)), Scalar::from_ratio(count, period));
        for (rate, hz) in
            [24, 30, 60, 120, 144].into_iter().flat_map(|hz| [(rounded, hz), (truncated, hz)])
        {
            let made = emitted(rate, None, hz, 5 * u32::from(hz));
            // Five seconds are a whole number of ticks at every rate.
            assert_eq!(made.last(), Some(&((300 * count / period) as u32)), "{rate} at {hz} Hz");
            for (made, tick) in made.into_iter().zip(1..) {
                let due = tick * 60 * count / (period * i32::from(hz));
                assert!((due..=due + 1).contains(&(made as i32)), "{rate} at {hz} Hz, tick {tick}");
            }
            for ticks in [1, 5, 7, 30, 100] {
                let all = emitted(rate, Some(ticks), hz, 250)[249];
                assert_eq!(
                    all as i32,
                    ticks as i32 * count / period,
                    "{rate} x {ticks} at {hz} Hz"
                );
            }
        }
    }
}

#[test]
fn a_long_pause_is_not_made_up() {
    let mut clock = Accumulator::new(60).with_max_ticks(5);
    assert_eq!(clock.advance(Duration::MAX), 5);
    assert!(clock.advance(Duration::from_millis(16)) <= 1);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn uneven_frames_lose_no_time(rate in 10..500u16, frames in prop::collection::vec(0..100_000_000u64, 1..200)) {
        let mut clock = Accumulator::new(rate);
        let ticks: u32 = frames.iter().map(|&nanos| clock.advance(Duration::from_nanos(nanos))).sum();
        let wanted = frames.iter().sum::<u64>() as f64 * f64::from(rate) / 1e9;
        assert_near(f64::from(ticks) + clock.fraction().to_f64(), wanted, 1e-8);
    }
}
