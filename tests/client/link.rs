//! Playback over a simulated link, of bodies that move 1 px a tick at 60 Hz.

use bitfall::Random;
use bitfall::frame::{Frame, FrameError, Sender};
use bitfall::playback::Playback;

use crate::samples::{at, room};

const TICK_MS: f64 = 1000.0 / 60.0;

#[derive(Clone, Copy)]
struct Link {
    ticks: u32,
    send_every: u32,
    bodies: u16,
    budget: usize,
    /// The display's clock rate over the server's.
    drift: f64,
    /// How long a message sent at this tick takes, or `None` if it is lost.
    transit_ms: fn(u32, &mut Random) -> Option<u32>,
    /// Whether the client runs in this tick.
    awake: fn(u32) -> bool,
}

const CLEAN: Link = Link {
    ticks: 3000,
    send_every: 6,
    bodies: 1,
    budget: 1200,
    drift: 1.0,
    transit_ms: |_, _| Some(0),
    awake: |_| true,
};

const LOSSY: Link = Link {
    transit_ms: |_, random| (random.below(10) != 0).then(|| 40 + random.below(81)),
    ..CLEAN
};

/// The last body at one refresh of the display.
struct Shown {
    tick: u32,
    step: f64,
    behind_ms: f64,
}

impl Link {
    fn run(self, seed: u64) -> Vec<Shown> {
        let random = &mut Random::new(seed);
        let mut sender = Sender::new(room(8, self.bodies.into()));
        let mut playback = Playback::new(room(9, self.bodies.into()));
        sender.encoder.budget = self.budget;
        // Both clocks wrap, at different times.
        let (server_epoch, client_epoch) = (u32::MAX - 9000, u32::MAX - 21_000);
        let (mut frames, mut acks, mut shown, mut last_x) =
            (Vec::new(), Vec::new(), Vec::new(), None);
        for tick in 0..self.ticks {
            let ms = (f64::from(tick) * TICK_MS) as u32;
            acks.extract_if(.., |(due, _)| *due <= ms).for_each(|(_, ack)| sender.acknowledge(ack));
            if tick % self.send_every == 0 {
                let bodies: Vec<_> = (0..self.bodies).map(|id| at(id, tick as i32)).collect();
                let (frame, mut bytes) =
                    (Frame::new(tick, server_epoch.wrapping_add(ms), &bodies), [0; 1200]);
                let len = sender.send(&frame, &[], &mut bytes).unwrap().len;
                frames.extend(
                    (self.transit_ms)(tick, random).map(|t| (ms + t, bytes[..len].to_vec())),
                );
                frames.sort_by_key(|(due, _)| *due);
            }
            if !(self.awake)(tick) {
                continue;
            }
            let now_ms = client_epoch.wrapping_add((f64::from(ms) * self.drift) as u32);
            for (_, bytes) in frames.extract_if(.., |(due, _)| *due <= ms) {
                let outcome = playback.receive(&bytes, now_ms).map(drop);
                assert!(
                    matches!(outcome, Ok(()) | Err(FrameError::MissingBaseline { .. })),
                    "{outcome:?}"
                );
            }
            acks.extend((self.transit_ms)(tick, random).map(|t| (ms + t, playback.ack())));
            let view =
                playback.view(now_ms).filter(|view| view.bodies.len() == usize::from(self.bodies));
            let Some(x) = view.map(|view| view.bodies.last().unwrap().position.x.to_f64()) else {
                assert_eq!(last_x, None, "a body vanished at tick {tick} of seed {seed}");
                continue;
            };
            let step = x - last_x.replace(x).unwrap_or(x);
            assert!(step >= 0.0, "the view ran backwards at tick {tick} of seed {seed}");
            shown.push(Shown { tick, step, behind_ms: (f64::from(tick) - x) * TICK_MS });
        }
        shown
    }

    fn after(self, tick: u32, seed: u64) -> Vec<Shown> {
        self.run(seed).into_iter().filter(|shown| shown.tick >= tick).collect()
    }
}

#[track_caller]
fn assert_steady(shown: &[Shown], step_error: f64, behind_ms: std::ops::RangeInclusive<f64>) {
    assert!(!shown.is_empty());
    for Shown { tick, step, behind_ms: behind } in shown {
        assert!((step - 1.0).abs() <= step_error, "a step of {step} at tick {tick}");
        assert!(behind_ms.contains(behind), "{behind} ms behind at tick {tick}");
    }
}

#[test]
fn a_lossy_link_plays_smoothly() {
    let shown: Vec<_> = (0..20).flat_map(|seed| LOSSY.after(120, seed)).collect();
    let stalls = shown.iter().filter(|shown| shown.step < 0.5).count() as f64 / shown.len() as f64;
    let longest_step = shown.iter().map(|shown| shown.step).fold(0.0, f64::max);
    let mut behind: Vec<_> = shown.iter().map(|shown| shown.behind_ms).collect();
    behind.sort_by(f64::total_cmp);
    let (median, high) = (behind[behind.len() / 2], behind[behind.len() * 99 / 100]);
    println!(
        "stalls {stalls:.4}, longest step {longest_step:.3}, behind {median:.0}, 99% {high:.0}"
    );
    assert_eq!(shown.len(), 20 * 2880);
    for run in shown.chunks(2880) {
        assert!(run.iter().filter(|shown| shown.behind_ms > 600.0).count() * 100 <= run.len());
    }
    assert!(longest_step <= 1.25 && high <= 600.0 && stalls <= 0.01);
}

#[test]
fn a_clean_link_plays_two_intervals_behind() {
    assert_steady(&CLEAN.after(120, 0), 0.05, 199.0..=202.0);
    assert_steady(&Link { send_every: 1, ..CLEAN }.after(120, 0), 0.11, 30.0..=36.0);
    assert_steady(&Link { send_every: 60, ..CLEAN }.after(130, 0), 0.05, 1999.0..=2002.0);
}

#[test]
fn the_delay_shrinks_when_the_link_clears() {
    let transit_ms = |tick, random: &mut Random| {
        if tick < 1200 { (LOSSY.transit_ms)(tick, random) } else { Some(0) }
    };
    let link = Link { transit_ms, ..CLEAN };
    assert!(link.after(1100, 1)[0].behind_ms > 280.0);
    assert_steady(&link.after(1900, 1), 0.05, 199.0..=202.0);
}

#[test]
fn clocks_that_drift_are_followed() {
    for drift in [0.99, 1.01] {
        assert_steady(&Link { drift, ..CLEAN }.after(120, 0), 0.15, 175.0..=225.0);
    }
}

#[test]
fn a_first_frame_that_comes_two_seconds_late_leaves_no_lasting_delay() {
    let overtaken: fn(u32, &mut Random) -> _ =
        |tick, _: &mut Random| Some(if tick == 0 { 2000 } else { 0 });
    let alone =
        |tick, _: &mut Random| if tick == 0 { Some(2000) } else { (tick > 120).then_some(0) };
    let queued = |tick: u32, _: &mut Random| Some(2000u32.saturating_sub(tick * 50 / 3));
    for (transit_ms, tick) in [(overtaken, 140), (alone, 180), (queued, 720)] {
        assert_steady(&Link { transit_ms, ..CLEAN }.after(tick, 0), 0.05, 198.0..=203.0);
    }
}

#[test]
fn a_display_that_crawls_for_three_seconds_recovers() {
    let link = Link { awake: |tick| !(600..780).contains(&tick) || tick % 60 == 0, ..CLEAN };
    assert_steady(&link.after(781, 0), 0.15, 190.0..=470.0);
    assert_steady(&link.after(1400, 0), 0.05, 199.0..=202.0);
}

#[test]
fn a_lasting_change_of_latency_is_absorbed() {
    let rise = Link { transit_ms: |tick, _| Some(if tick < 600 { 0 } else { 1000 }), ..CLEAN };
    assert_steady(&rise.after(800, 0), 0.15, 1000.0..=1460.0);
    assert_steady(&rise.after(1400, 0), 0.05, 1199.0..=1202.0);
    let fall = Link { transit_ms: |tick, _| Some(if tick < 600 { 1000 } else { 0 }), ..CLEAN };
    assert_steady(&fall.after(1400, 0), 0.05, 199.0..=202.0);
}

#[test]
fn play_resumes_after_a_minute_of_silence() {
    let transit_ms = |tick, _: &mut Random| (!(300..3900).contains(&tick)).then_some(0);
    assert_steady(&Link { ticks: 4500, transit_ms, ..CLEAN }.after(3902, 0), 0.15, 190.0..=210.0);
}

#[test]
fn bodies_that_take_turns_in_the_budget_still_move_smoothly() {
    let crowd = Link { ticks: 900, bodies: 300, budget: 400, ..CLEAN };
    assert_steady(&crowd.after(400, 0), 0.2, 200.0..=460.0);
    for seed in 0..3 {
        let shown = Link { transit_ms: LOSSY.transit_ms, ..crowd }.after(300, seed);
        assert!(shown.len() == 600 && shown.iter().all(|shown| shown.behind_ms < 1500.0));
    }
}
