//! From a drag or keys to the vector that the server applies.

use bitfall::steer::{self, DEAD_ZONE, Inbox, Input, Keys, Outbox, SEQ_MAX, Steer, SteerError};
use bitfall::{Random, Scalar, Share, Vec2};
use bitfall_tests::seeded;
use proptest::prelude::*;

use crate::samples::{point, wild_point};

fn drag(offset: Vec2, reach: i32) -> Vec2 {
    steer::vector(Input::Drag { offset, reach: Scalar::from_int(reach) }, DEAD_ZONE)
}

fn keys(keys: Keys) -> Vec2 {
    steer::vector(Input::Keys(keys), DEAD_ZONE)
}

fn in_disc(vector: Vec2) -> bool {
    i64::from(vector.x.raw()).pow(2) + i64::from(vector.y.raw()).pow(2) <= 1 << 32
}

#[test]
fn a_drag_past_the_arena_has_length_one() {
    for reach in [180, 360] {
        assert_eq!(drag(Vec2::from_int(400, 0), reach), Vec2::from_int(1, 0));
        assert_eq!(drag(Vec2::from_int(0, -400), reach), Vec2::from_int(0, -1));
        assert_eq!(drag(Vec2::from_int(240, 320), reach), Vec2::from_raw(39321, 52428));
    }
}

#[test]
fn strength_rises_evenly_from_the_dead_zone() {
    let strengths = [0, 9, 10, 85, 160].map(|x| drag(Vec2::from_int(x, 0), 160).x.to_f64());
    assert_eq!(strengths, [0.0, 0.0, 0.0, 0.5, 1.0]);
    assert_eq!(
        [drag(Vec2::from_int(-3, 0), 0), drag(Vec2::ZERO, -5)],
        [Vec2::from_int(-1, 0), Vec2::ZERO]
    );
}

#[test]
fn diagonal_keys_stay_in_the_disc() {
    assert_eq!(keys(Keys::RIGHT | Keys::DOWN), Vec2::from_raw(46340, 46340));
    assert!(!in_disc(Vec2::from_raw(46341, 46341)));
    assert!((0..=255).all(|bits| in_disc(keys(Keys::from_bits(bits)))));
}

#[test]
fn arrows_and_letters_agree_and_opposites_cancel() {
    for (arrow, letter, x, y) in
        [("Up", "W", 0, -1), ("Left", "A", -1, 0), ("Down", "S", 0, 1), ("Right", "D", 1, 0)]
    {
        let [arrow, letter] =
            [format!("Arrow{arrow}"), format!("Key{letter}")].map(|c| Keys::from_code(&c));
        let mut held = arrow | letter;
        assert_eq!([arrow, letter, held].map(keys), [Vec2::from_int(x, y); 3]);
        held.set(letter, false);
        assert_eq!(held, arrow);
    }
    assert_eq!(keys(Keys::LEFT | Keys::A | Keys::D), Vec2::ZERO);
    assert_eq!(keys(Keys::UP | Keys::S | Keys::RIGHT), Vec2::from_int(1, 0));
    assert_eq!(Keys::from_code("Space"), Keys::NONE);
}

#[test]
fn stale_steers_are_refused() {
    let (mut outbox, mut inbox) = (Outbox::new(), Inbox::new());
    let [first, second] = [1, -1].map(|x| outbox.next(Vec2::from_int(x, 0), 7));
    assert_eq!(inbox.accept(&second.to_bytes()), Ok(second));
    assert_eq!(inbox.accept(&first.to_bytes()), Err(SteerError::Stale { sequence: 1, last: 2 }));
    assert_eq!(inbox.accept(&second.to_bytes()), Err(SteerError::Stale { sequence: 2, last: 2 }));
    assert_eq!(inbox.last(), second);
}

#[test]
fn the_sequence_number_stays_at_its_maximum_and_steers_still_count() {
    let (mut outbox, mut inbox) = (Outbox::after(SEQ_MAX - 2), Inbox::new());
    let steers = [0, 1, 2, 3].map(|ack| outbox.next(Vec2::ZERO, ack));
    assert_eq!(steers.map(|steer| SEQ_MAX - steer.sequence), [1, 0, 0, 0]);
    for index in [0, 3, 1, 2] {
        assert_eq!(inbox.accept(&steers[index].to_bytes()), Ok(steers[index]));
    }
    assert!(inbox.accept(&steers[0].to_bytes()).is_err());
}

#[test]
fn malformed_steers_are_refused() {
    let (good, mut inbox) = (Outbox::new().next(Vec2::ZERO, 0).to_bytes(), Inbox::new());
    for len in 0..good.len() {
        assert_eq!(inbox.accept(&good[..len]), Err(SteerError::Truncated));
    }
    assert_eq!(inbox.accept(&[&good[..], &[0]].concat()), Err(SteerError::Padded));
    assert_eq!(inbox.accept(&[b"{", &good[1..]].concat()), Err(SteerError::UnknownTag(b'{')));
    for sequence in [0, SEQ_MAX + 1] {
        let bytes = [&good[..1], &sequence.to_le_bytes(), &good[5..]].concat();
        assert_eq!(inbox.accept(&bytes), Err(SteerError::BadSequence(sequence)));
    }
    assert_eq!(inbox, Inbox::new());
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn what_was_sent_is_what_is_applied(seed: u64, ack: u32, buttons: u8) {
        let steer = Outbox::new().next(wild_point(&mut Random::new(seed)), ack).with_buttons(buttons);
        prop_assert!(in_disc(steer.vector));
        prop_assert_eq!(Steer::parse(&steer.to_bytes()), Ok(steer));
    }

    #[test]
    fn no_bytes_steer_harder_than_the_disc(tail: [u8; 11]) {
        prop_assert!(in_disc(Steer::parse(&[&[0xb3, 1, 0, 0, 0], &tail[..]].concat()).unwrap().vector));
    }

    #[test]
    fn a_drag_follows_the_float_model(seed: u64, reach in 20..400, dead in 0.0..0.5) {
        let offset = point(&mut Random::new(seed), 300);
        let input = Input::Drag { offset, reach: Scalar::from_int(reach) };
        let (vector, [x, y]) = (steer::vector(input, Share::from_f64(dead)), offset.to_f64());
        let strength = ((x.hypot(y) / f64::from(reach) - dead) / (1.0 - dead)).clamp(0.0, 1.0);
        for (got, part) in vector.to_f64().into_iter().zip([x, y]) {
            prop_assert!((got - part / x.hypot(y) * strength).abs() * 65536.0 < 3.0);
        }
        prop_assert_eq!(steer::clamp(vector), vector);
    }
}
