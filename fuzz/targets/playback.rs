//! Any frames at any times: an error changes nothing, and the view never runs backwards or shows a
//! body outside the places that frames gave for it.
//!
//! Each message is three bytes that move the display's clock and choose a curve, then a frame.

#![no_main]

use std::collections::BTreeMap;

use bitfall::frame::{Arrival, Receiver, StaticFrames};
use bitfall::interpolate::Curve;
use bitfall::playback::Playback;
use bitfall_fuzz::traffic::{Room, frames};
use bitfall_fuzz::{join, seed, split};

fn timed(frames: Vec<Vec<u8>>) -> Vec<u8> {
    join(frames.into_iter().flat_map(|frame| [[vec![70, 0, 0], frame].concat(), vec![30, 0, 1]]))
}

libfuzzer_sys::fuzz_target!(init: seed((0..24).map(|n| timed(frames(n)))), |input: &[u8]| {
    let mut playback = Playback::new(StaticFrames::<5, 12, 4, 2, 2>::new());
    let mut plain = Receiver::new(Room::new());
    let (mut now_ms, mut shown_ms, mut events) = (u32::MAX - 300, None, 0);
    // The least and the greatest x that frames gave for each body.
    let mut spans = BTreeMap::new();
    for message in split(input) {
        let [step, shift, curve, bytes @ ..] = message else { continue };
        now_ms = now_ms.wrapping_add(u32::from(*step) << (shift % 32));
        playback.settings.curve = [Curve::Linear, Curve::Hermite][usize::from(curve % 2)];

        let before = playback.clone();
        let arrival = playback.receive(bytes, now_ms).map(|got| (got.arrival, got.header));
        assert_eq!(arrival, plain.receive(bytes).map(|got| (got.arrival, got.header)));
        if let Ok((arrival @ (Arrival::Newest | Arrival::Late), header)) = arrival {
            let frame = plain.frame(header.number).unwrap();
            events += frame.events.len();
            for body in frame.bodies {
                let x = body.position.x;
                let span = spans.entry((body.id, body.generation, body.teleports)).or_insert((x, x));
                *span = (x.min(span.0), x.max(span.1));
            }
            let since = before.receiver().newest().map_or(0, |old| header.time_ms.wrapping_sub(old.header.time_ms));
            if arrival == Arrival::Newest && (since as i32) < 0 {
                shown_ms = None;
            }
        } else {
            assert_eq!(playback, before);
        }

        let Some(view) = playback.view(now_ms) else {
            assert_eq!(plain.ack(), 0);
            continue;
        };
        let last_ms = shown_ms.replace(view.time_ms).unwrap_or(view.time_ms);
        assert!(view.time_ms.wrapping_sub(last_ms) <= 1 << 31, "the view ran backwards");
        assert_eq!(Some(view.newest), plain.newest());
        assert!(view.bodies.is_sorted_by(|a, b| a.id < b.id));
        for body in view.bodies {
            let (least, most) = spans[&(body.id, body.generation, body.teleports)];
            assert!((least..=most).contains(&body.position.x));
        }
        events = events.checked_sub(view.events.len()).expect("an event was shown twice");
    }
});
