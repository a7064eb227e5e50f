//! Playback, frame by frame.

use bitfall::Vec2;
use bitfall::frame::{
    Arrival, Exact, FrameBody, FrameEvent, FrameParticle, FrameStorage, Omitted, StaticFrames,
};
use bitfall::interpolate::Curve;
use bitfall::playback::{Playback, Settings};

use crate::samples::{at, encode, nth, room};

fn x(playback: &mut Playback<impl FrameStorage>, now_ms: u32) -> f64 {
    playback.view(now_ms).unwrap().bodies[0].position.x.to_f64()
}

/// Playback that got frames 1 to 4 on time, of a body at x = milliseconds, and shows x = 200.
fn rolling() -> Playback<impl FrameStorage + Clone + PartialEq + std::fmt::Debug> {
    let mut playback = Playback::new(room(9, 2));
    for number in 1..=4 {
        playback.insert(&nth(number, &[at(1, number as i32 * 100)]), number * 100).unwrap();
        playback.view(number * 100);
    }
    assert_eq!(x(&mut playback, 400), 200.0);
    playback
}

#[test]
fn there_is_no_view_before_a_frame_and_none_after_a_reset() {
    assert!(Playback::new(room(3, 1)).view(0).is_none());
    let mut playback = rolling();
    playback.reset();
    assert_eq!((playback.ack(), playback.view(500)), (0, None));
    assert_eq!(playback.insert(&nth(1, &[at(1, 5)]), 500), Ok(Arrival::Newest));
    assert_eq!(x(&mut playback, 500), 5.0);
}

#[test]
fn too_few_slots_are_an_error() {
    let error = Playback::new(StaticFrames::<2, 1>::new()).insert(&nth(1, &[]), 0).unwrap_err();
    assert_eq!(error.to_string(), "too little storage for frames: 3 needed, room for 2");
}

#[test]
fn a_clock_that_wraps_counts_the_time_that_passed() {
    let mut playback = Playback::new(room(9, 1));
    let start = u32::MAX - 9 - 400;
    for number in 1..=4 {
        playback.insert(&nth(number, &[at(1, 0)]), start + number * 100).unwrap();
    }
    let times = [u32::MAX - 9, 6].map(|now_ms| playback.view(now_ms).unwrap().time_ms);
    assert_eq!(times, [200, 216]);
}

#[test]
fn a_frame_after_ten_silent_minutes_is_accepted() {
    for number in [5, 6004, 36_004] {
        let (mut playback, bodies) = (rolling(), [at(1, 900)]);
        let mut frame = nth(number, &bodies);
        frame.header.time_ms = 600_400;
        assert_eq!(
            playback.receive(&encode(&frame, None), 600_400).unwrap().arrival,
            Arrival::Newest
        );
        assert_eq!(playback.delay_ms(), 200);
        assert_eq!(x(&mut playback, 600_600), 900.0);
    }
}

#[test]
fn frames_that_come_twice_or_out_of_order_play_in_order() {
    let mut playback = rolling();
    let arrivals =
        [(6, 600), (5, 520), (6, 999)].map(|(n, x)| playback.insert(&nth(n, &[at(1, x)]), 600));
    assert_eq!(arrivals, [Arrival::Newest, Arrival::Late, Arrival::Duplicate].map(Ok));
    assert_eq!([650, 700, 750].map(|ms| x(&mut playback, ms)), [460.0, 520.0, 560.0]);
}

#[test]
fn a_lost_frame_gives_even_steps_and_a_very_late_one_no_snap() {
    let mut playback = rolling();
    playback.insert(&nth(6, &[at(1, 600)]), 600).unwrap();
    assert_eq!([600, 625, 650].map(|ms| x(&mut playback, ms)), [400.0, 425.0, 450.0]);
    assert_eq!(playback.insert(&nth(5, &[at(1, 0)]), 660), Ok(Arrival::Late));
    assert_eq!([675, 700, 725].map(|ms| x(&mut playback, ms)), [475.0, 500.0, 525.0]);
}

#[test]
fn with_no_news_the_view_waits_at_the_newest_frame() {
    let mut playback = rolling();
    assert!(!playback.view(599).unwrap().stalled);
    assert_eq!([700, 5000].map(|ms| x(&mut playback, ms)), [400.0; 2]);
    assert!(playback.view(5000).unwrap().stalled);
}

#[test]
fn a_display_clock_that_steps_back_does_not_reverse_the_view() {
    let mut playback = rolling();
    assert_eq!([450, 100].map(|ms| x(&mut playback, ms)), [250.0; 2]);
}

#[test]
fn a_sender_clock_that_steps_back_starts_playback_afresh() {
    let mut playback = rolling();
    for number in 5..=8 {
        let bodies = [at(1, number as i32)];
        let mut frame = nth(number, &bodies);
        frame.header.time_ms = frame.header.time_ms.wrapping_sub(90_000);
        playback.insert(&frame, number * 100).unwrap();
        assert_eq!(x(&mut playback, number * 100), f64::from(number - 2).max(5.0));
    }
}

#[test]
fn a_teleport_in_a_lost_frame_is_not_smeared() {
    let (mut playback, mut body) = (rolling(), at(1, 400));
    body.teleport(Vec2::from_int(9000, 0));
    playback.receive(&encode(&nth(6, &[body]), None), 600).unwrap();
    assert!((600..900).map(|ms| x(&mut playback, ms)).all(|x| x == 400.0 || x == 9000.0));
}

#[test]
fn events_come_once_and_in_order_when_the_view_gets_to_them() {
    let mut playback = rolling();
    for number in [6, 5, 6] {
        let events = [0, 1].map(|i| FrameEvent::default().with_kind(number as u8 * 10 + i));
        let particles = [FrameParticle::default().with_tag(number as u8)];
        let frame = nth(number, &[]).with_events(&events).with_particles(&particles);
        playback.insert(&frame, 600).unwrap();
    }
    let mut shown = |ms| {
        let view = playback.view(ms).unwrap();
        (
            view.events.iter().map(|event| event.kind).collect(),
            view.particles.first().map(|p| p.tag),
        )
    };
    assert_eq!(shown(590), (vec![], None));
    // Both frames fall due at once, and a view has room for two events.
    assert_eq!(shown(750), (vec![50, 51], Some(6)));
    assert_eq!(shown(751), (vec![60, 61], Some(6)));
    assert_eq!(shown(752), (vec![], Some(6)));
}

#[test]
fn the_newest_exact_motion_is_at_hand_beside_the_delayed_view() {
    let (mut playback, bodies) = (rolling(), [at(1, 500)]);
    let exact = [Exact::default().with_id(1).with_position(Vec2::from_raw(32_768_001, 3))];
    let mut frame = nth(5, &bodies).with_exact(&exact);
    frame.header.steer = 77;
    playback.receive(&encode(&frame, None), 500).unwrap();
    assert_eq!(playback.receiver().newest(), Some(frame));
    let view = playback.view(500).unwrap();
    assert_eq!((view.bodies, view.newest), (&[at(1, 300)][..], frame));
}

#[test]
fn an_omitted_body_waits_and_a_removed_one_goes() {
    let mut playback = rolling();
    let mut ids_after = |number, bodies: &[FrameBody], omitted| {
        let mut frame = nth(number, bodies);
        frame.header.omitted = omitted;
        playback.insert(&frame, number * 100).unwrap();
        let view = playback.view(number * 100 + 190).unwrap();
        view.bodies.iter().map(|body| body.id).collect::<Vec<_>>()
    };
    // For longer than the buffer remembers.
    for number in 5..30 {
        assert_eq!(ids_after(number, &[at(0, 0)], Omitted { first: 1, span: 9 }), [0, 1]);
    }
    assert_eq!(ids_after(30, &[], Omitted { first: 0, span: 1 }), [0]);
}

#[test]
fn the_settings_and_the_storage_bound_the_delay() {
    let delay = |slots, min_delay_ms, max_delay_ms, every: usize| {
        let mut settings = Settings::DEFAULT;
        (settings.min_delay_ms, settings.max_delay_ms) = (min_delay_ms, max_delay_ms);
        let mut playback = Playback::new(room(slots, 0)).with_settings(settings);
        for number in (1..40).step_by(every) {
            playback.insert(&nth(number, &[]), number * 100).unwrap();
        }
        assert_eq!(playback.interval_ms(), 100);
        playback.delay_ms()
    };
    assert_eq!(
        [delay(16, 0, 450, 1), delay(16, 700, 450, 1), delay(6, 700, 450, 1)],
        [200, 700, 300]
    );
    assert_eq!([delay(16, 0, 450, 3), delay(16, 0, 450, 6), delay(16, 0, 900, 6)], [350, 450, 650]);
}

#[test]
fn the_curve_is_a_setting() {
    let mut playback = Playback::new(room(9, 1));
    for (number, x) in [(1, 0), (2, 64), (3, 64)] {
        let body = at(1, x).with_velocity(Some(Vec2::ZERO));
        playback.insert(&nth(number, &[body]), number * 100).unwrap();
    }
    assert_eq!(x(&mut playback, 325), 16.0);
    playback.settings.curve = Curve::Hermite;
    assert_eq!(x(&mut playback, 325), 10.0);
}
