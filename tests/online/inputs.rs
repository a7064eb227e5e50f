//! The queue of inputs by itself.

use bitfall::input::{Controls, INPUT_MAX_BYTES, InputLog, InputQueue};
use bitfall::steer::SteerError;
use bitfall::{Random, Vec2};
use bitfall_std::link::Link;
use bitfall_tests::shorthand::v;
use bitfall_tests::spec::example;

use crate::session::LOSSY;

fn message(log: &InputLog, ack: u32) -> Vec<u8> {
    log.message(ack, &mut [0; INPUT_MAX_BYTES]).to_vec()
}

#[test]
fn every_input_is_applied_once_and_in_order() {
    for seed in 0..20 {
        let (mut log, mut queue, mut random) =
            (InputLog::new(), InputQueue::new(), Random::new(seed));
        let (mut link, mut given, mut taken) = (Link::new(LOSSY, seed), Vec::new(), Vec::new());
        for tick in 1..=600 {
            // No two in a row are the same, so none may count as done.
            let controls = Controls::new(Vec2::from_raw(tick, -tick))
                .with_aim(Vec2::from_raw(random.below(u32::MAX) as i32, tick))
                .with_buttons(random.below(1 << 16) as u16);
            log.push(controls);
            given.push((controls.vector, controls.aim, controls.buttons));
            link.send(message(&log, 0), tick as u64 * 17);
            while let Some(bytes) = link.receive(tick as u64 * 17) {
                queue.accept(&bytes).unwrap();
                queue.accept(&bytes).unwrap();
            }
            let (before, controls) = (queue.applied(), queue.take());
            if queue.applied() > before {
                taken.push((controls.vector, controls.aim, controls.buttons));
            } else {
                assert_eq!(controls.pressed | controls.released, 0);
            }
        }
        assert!(taken.len() > 580 && given.starts_with(&taken), "seed {seed}");
    }
}

#[test]
fn a_client_that_sends_too_fast_gets_one_input_a_tick_and_keeps_its_presses() {
    let (mut log, mut queue) = (InputLog::new(), InputQueue::new());
    for sequence in 1..=1000 {
        log.push(Controls::new(v(9, 0)).with_buttons(u16::from(sequence == 500) * 4));
        queue.accept(&message(&log, 0)).unwrap();
    }
    let taken: Vec<_> = (0..200).map(|_| queue.take()).collect();
    assert_eq!((taken[0].vector, taken[0].pressed, taken[0].released), (v(1, 0), 4, 4));
    assert!(taken[1..].iter().all(|controls| controls.pressed == 0));
    // It has fallen silent since.
    assert_eq!(taken[199], Controls::default());
}

#[test]
fn the_manuals_message_is_written_and_read() {
    let (mut log, mut queue) = (InputLog::new(), InputQueue::new().with_delay(0));
    let walking = Controls::new(v(1, 0));
    let firing = walking.with_buttons(2).with_aim(v(40, -1));
    [walking, walking, firing].into_iter().for_each(|controls| log.push(controls));
    let bytes = example("inputs");
    assert_eq!(message(&log, 7), bytes);

    for (bad, error) in [
        (&bytes[..5], SteerError::Truncated),
        (&bytes[..bytes.len() - 1], SteerError::Truncated),
        (&[&bytes[..], &[0]].concat(), SteerError::BadSequence(3)),
        (&[&bytes[..], &[0; 11]].concat(), SteerError::Padded),
        (&[0xb1; 20], SteerError::UnknownTag(0xb1)),
    ] {
        assert_eq!(queue.accept(bad), Err(error));
        assert_eq!(queue, InputQueue::new().with_delay(0));
    }
    assert_eq!(queue.accept(&bytes), Ok(7));
    let taken = [(); 3].map(|()| queue.take());
    assert_eq!((taken[1], taken[2].aim, taken[2].pressed), (walking, v(40, -1), 2));
}
