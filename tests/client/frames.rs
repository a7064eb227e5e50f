//! Round trips, sizes and refusals.

use bitfall::frame::{
    Arrival, Encoder, Exact, Frame, FrameBody, FrameError, FrameEvent, FrameParticle,
    NAME_MAX_BYTES, Name, Packet, Precision, Receiver, Section, Sender, StaticFrames, Tile,
};
use bitfall::playback::Playback;
use bitfall::{Angle, Random, Share, Vec2};
use bitfall_tests::seeded;
use proptest::prelude::*;

use crate::samples::{at, churn, decode, encode, nth, point, room, wild_point};

/// The stated rounding, in floats.
fn rounded_point(point: Vec2, bits: u8) -> Vec2 {
    let steps = f64::from(1 << bits);
    let most = 32768.0 * steps - 1.0;
    let [x, y] = point.to_f64().map(|part| (part * steps).round().clamp(-most, most) / steps);
    Vec2::from_f64(x, y)
}

fn rounded(body: &FrameBody, precision: Precision) -> FrameBody {
    let [position, angle, velocity] = precision.bits();
    let step = f64::from(1 << (16 - angle));
    body.with_position(rounded_point(body.position, position))
        .with_velocity(body.velocity.map(|v| rounded_point(v, velocity)))
        .with_angle(Angle::from_raw(
            ((f64::from(body.angle.raw()) / step).round() * step) as u32 as u16,
        ))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_lossy_stream_decodes_to_what_was_sent(
        seed: u64, bits in [0..=16u8, 0..=16u8, 0..=16u8], budget in 110..2500usize,
    ) {
        let (random, mut bodies) = (&mut Random::new(seed), Vec::new());
        let (mut sender, mut receiver) = (Sender::new(room(4, 40)), Receiver::new(room(4, 40)));
        let precision = Precision::new(bits[0], bits[1], bits[2]).unwrap();
        sender.encoder.budget = budget;
        for number in 1..40 {
            churn(&mut bodies, random);
            sender.encoder.version = 1 + number / 3 % 2;
            let (mut frame, mut bytes) = (nth(number, &bodies), [0; 2500]);
            frame.header.precision = precision;
            let sent = sender.send(&frame, &[], &mut bytes).unwrap();
            prop_assert!(sent.len <= budget);
            if random.below(4) == 0 {
                continue;
            }
            receiver.receive(&bytes[..sent.len]).unwrap();
            let got = receiver.newest().unwrap();
            let told = |body: &FrameBody| !got.header.omitted.contains(body.id);
            let wanted: Vec<_> = bodies.iter().map(|b| rounded(b, precision)).filter(told).collect();
            prop_assert_eq!(wanted.len() + sent.left_out.bodies, bodies.len());
            prop_assert_eq!(got.bodies.iter().copied().filter(told).collect::<Vec<_>>(), wanted);
            prop_assert!(got.bodies.len() <= bodies.len());
            if random.below(3) != 0 {
                sender.acknowledge(receiver.ack());
            }
        }
    }

    #[test]
    fn every_other_section_round_trips(seed: u64, count in 0..12usize, tick: u32, steer: u32) {
        let random = &mut Random::new(seed);
        let (mut particles, mut events, mut exact, mut tiles) = (vec![], vec![], vec![], vec![]);
        for _ in 0..count {
            let (position, velocity) = (wild_point(random), wild_point(random));
            let (word, data) = (random.next_u32(), random.next_u64().to_le_bytes());
            let (low, high) = (word as u16, (word >> 16) as u16);
            particles.push(FrameParticle::new(position).with_alpha(random.share()).with_tag(word as u8));
            events.push(FrameEvent::new(word, position, data[0]).with_data(data));
            exact.push(Exact::new(low, position, velocity).with_generation(high));
            let rows = [(); 16].map(|()| [0, 0xffff, low][random.below(3) as usize]);
            tiles.push(Tile { x: low, y: high, rows });
        }
        let mut frame =
            Frame::new(tick, !tick, &[]).with_particles(&particles).with_events(&events).with_exact(&exact);
        frame.header.steer = steer;
        let mut bytes = [0; 1200];
        let sent = Encoder::new().encode(&frame, None, &tiles, &mut bytes).unwrap();
        let packet = Packet::parse(&bytes[..sent.len], None).unwrap();

        prop_assert_eq!(packet.header(), frame.header);
        prop_assert_eq!(packet.exact().collect::<Vec<_>>(), exact);
        prop_assert_eq!(packet.tiles().collect::<Vec<_>>(), tiles);
        events.iter_mut().for_each(|event| event.position = rounded_point(event.position, 4));
        prop_assert_eq!(packet.events().collect::<Vec<_>>(), events);
        prop_assert_eq!(packet.particles().len(), count);
        for (got, sent) in packet.particles().zip(particles) {
            prop_assert_eq!((got.position, got.tag), (rounded_point(sent.position, 4), sent.tag));
            prop_assert!((got.alpha.to_f64() - sent.alpha.to_f64()).abs() < 0.501 / 255.0);
        }
    }

    #[test]
    fn a_damaged_frame_decodes_or_changes_nothing(seed: u64) {
        let (random, mut bodies) = (&mut Random::new(seed), Vec::new());
        let mut receiver = Receiver::new(room(3, 40));
        (0..5).for_each(|_| churn(&mut bodies, random));
        receiver.receive(&encode(&nth(1, &bodies), None)).unwrap();
        churn(&mut bodies, random);
        let good = encode(&nth(2, &bodies), receiver.newest().as_ref());
        for _ in 0..30 {
            let (mut bytes, mut copy) = (good.clone(), receiver.clone());
            bytes[random.below(good.len() as u32) as usize] ^= 1 << random.below(8);
            match copy.receive(&bytes) {
                Ok(_) => prop_assert!(copy.newest().unwrap().bodies.is_sorted_by(|a, b| a.id < b.id)),
                Err(_) => prop_assert_eq!(&copy, &receiver),
            }
        }
    }
}

#[test]
fn no_and_full_brightness_are_exact() {
    let particles =
        [Share::ZERO, Share::ONE].map(|brightness| FrameParticle::default().with_alpha(brightness));
    let bytes = encode(&Frame::default().with_particles(&particles), None);
    assert!(Packet::parse(&bytes, None).unwrap().particles().eq(particles));
}

/// The bytes of a delta, an hour into a game, of 64 named bodies that `change` has changed.
fn delta_bytes(seed: u64, mut change: impl FnMut(&mut FrameBody, &mut Random)) -> usize {
    let random = &mut Random::new(seed);
    let name = Name::new("a player's name").unwrap();
    let before: Vec<_> =
        (0..64).map(|i| FrameBody::new(i * 9, point(random, 8000)).with_name(name)).collect();
    let mut after = before.clone();
    after.iter_mut().for_each(|body| change(body, random));
    let mut frame = nth(36_002, &after);
    frame.header.steer = 200_000;
    encode(&frame, Some(&nth(36_000, &before))).len()
}

fn wander(body: &mut FrameBody, random: &mut Random) {
    body.position += point(random, 7);
    body.angle = Angle::from_raw(random.next_u32() as u16);
}

#[test]
fn a_moving_body_costs_under_three_and_a_half_bytes_with_the_header() {
    assert_eq!((0..50).map(|seed| delta_bytes(seed, wander)).max(), Some(219));
}

#[test]
fn a_still_body_costs_a_bit() {
    let header = encode(&nth(36_002, &[]), Some(&nth(36_000, &[]))).len() + 3;
    assert_eq!(delta_bytes(1, |_, _| {}), header + 64 / 8);
}

#[test]
fn one_fast_body_does_not_widen_the_rest() {
    let bytes = delta_bytes(1, |body, random| {
        wander(body, random);
        body.position += Vec2::from_int(if body.id == 0 { 9000 } else { 0 }, 0);
    });
    assert!(bytes <= 219 + 16, "{bytes}");
}

#[test]
fn a_name_travels_only_when_new_or_changed() {
    let named = |name, flags| [at(1, 0).with_name(Name::new(name).unwrap()).with_flags(flags)];
    let old = named("Ada", 0);
    let has = |bytes: &[u8], name: &str| bytes.windows(3).any(|part| part == name.as_bytes());
    assert!(has(&encode(&nth(1, &old), None), "Ada"));
    for (new, sent) in [(named("Ada", 1), false), (named("Bob", 0), true), (named("", 0), false)] {
        let bytes = encode(&nth(2, &new), Some(&nth(1, &old)));
        assert_eq!((has(&bytes, "Ada"), has(&bytes, "Bob")), (false, sent));
        assert_eq!(decode(&bytes, Some(&nth(1, &old))), new);
    }
    assert!(Name::new(&"x".repeat(NAME_MAX_BYTES)).is_ok());
    assert_eq!(Name::new(&"x".repeat(NAME_MAX_BYTES + 1)), Err(FrameError::NameTooLong));
}

#[test]
fn a_body_removed_while_the_others_are_still_stays_absent() {
    let (mut sender, mut receiver) = (Sender::new(room(4, 3)), Receiver::new(room(4, 3)));
    let (all, mut bytes) = ([at(1, 1), at(2, 2), at(3, 3)], [0; 100]);
    for number in 1..12 {
        let bodies = if number == 1 { all.to_vec() } else { vec![all[0], all[2]] };
        let sent = sender.send(&nth(number, &bodies), &[], &mut bytes).unwrap();
        assert_eq!(sent.baseline.is_some(), number > 1);
        // The first frame without it is lost.
        if number != 2 {
            receiver.receive(&bytes[..sent.len]).unwrap();
            assert_eq!(receiver.newest().unwrap().bodies, bodies);
            sender.acknowledge(receiver.ack());
        }
    }
}

#[test]
fn every_id_at_once_round_trips() {
    let bodies: Vec<_> = (0..=u16::MAX).map(|id| at(id, i32::from(id % 99))).collect();
    assert_eq!(decode(&encode(&nth(1, &bodies), None), None), bodies);
    let delta = encode(&nth(2, &bodies[1..]), Some(&nth(1, &bodies)));
    assert_eq!(decode(&delta, Some(&nth(1, &bodies))), bodies[1..]);
}

#[test]
fn a_frame_with_too_many_tiles_is_not_kept() {
    let mut receiver = Receiver::new(StaticFrames::<2, 0>::new()).with_max_tiles(2);
    let mut receive = |count: usize| {
        let (mut bytes, tiles) = ([0; 99], vec![Tile::default(); count]);
        let len = Encoder::new().encode(&nth(1, &[]), None, &tiles, &mut bytes).unwrap().len;
        (receiver.receive(&bytes[..len]).map(|received| received.tiles.len()), receiver.ack())
    };
    let refusal = FrameError::StorageTooSmall { section: Section::Tiles, needed: 3, room: 2 };
    assert_eq!([receive(3), receive(2)], [(Err(refusal), 0), (Ok(2), 1)]);
}

#[test]
fn a_count_past_capacity_or_a_missing_baseline_changes_nothing() {
    let mut receiver = Receiver::new(StaticFrames::<2, 2, 1, 1, 1>::new());
    receiver.receive(&encode(&nth(1, &[at(1, 1)]), None)).unwrap();
    receiver.receive(&encode(&nth(2, &[at(1, 2)]), None)).unwrap();
    let (before, bodies, empty) = (receiver.clone(), [at(1, 0), at(2, 0), at(3, 0)], nth(5, &[]));
    for (frame, section, capacity) in [
        (nth(5, &bodies), Section::Bodies, 2),
        (empty.with_particles(&[FrameParticle::default(); 3]), Section::Particles, 1),
        (empty.with_events(&[FrameEvent::default(); 3]), Section::Events, 1),
        (empty.with_exact(&[Exact::default(); 3]), Section::Exact, 1),
    ] {
        for baseline in [None, before.newest()] {
            let error = receiver.receive(&encode(&frame, baseline.as_ref())).unwrap_err();
            assert_eq!(error, FrameError::StorageTooSmall { section, needed: 3, room: capacity });
        }
    }
    let error = receiver.receive(&encode(&empty, Some(&nth(4, &[])))).unwrap_err();
    assert_eq!(error.to_string(), "baseline frame 4 is missing");
    assert_eq!(receiver, before);
}

#[test]
fn a_sender_refuses_bad_lists_and_is_unchanged() {
    let (mut sender, mut bytes) = (Sender::new(StaticFrames::<2, 2>::new()), [0; 99]);
    let before = sender.clone();
    let mut refusal = |bodies: &[FrameBody], len| {
        sender.send(&nth(1, bodies), &[], &mut bytes[..len]).unwrap_err().to_string()
    };
    assert_eq!(refusal(&[at(2, 0), at(2, 0)], 99), "body 2 is repeated or out of ascending order");
    assert_eq!(refusal(&[at(0, 0); 3], 99), "too little storage for bodies: 3 needed, room for 2");
    assert!(refusal(&[], 5).starts_with("the frame needs a budget of"));
    assert_eq!(sender, before);
}

#[test]
fn only_a_fresh_acknowledgement_at_the_same_precision_gives_a_delta() {
    let mut sender = Sender::new(room(3, 1));
    let mut baseline = |ack, precision| {
        let mut frame = Frame::default();
        frame.header.precision = precision;
        sender.acknowledge(ack);
        sender.send(&frame, &[], &mut [0; 99]).unwrap().baseline
    };
    let bases = [1, 1, 0, 99, 4, 2].map(|ack| baseline(ack, Precision::DEFAULT));
    assert_eq!(bases, [None, Some(1), Some(1), None, Some(4), Some(4)]);
    assert_eq!(baseline(6, Precision::EXACT), None);
    sender.reset();
    let sent = sender.send(&Frame::default(), &[], &mut [0; 99]).unwrap();
    assert_eq!((sent.number, sent.baseline), (1, None));
}

#[test]
fn only_the_newest_frame_yields_tiles() {
    let mut receiver = Receiver::new(room(3, 0));
    let mut receive = |number| {
        let mut bytes = [0; 99];
        let sent = Encoder::new().encode(&nth(number, &[]), None, &[Tile::default()], &mut bytes);
        let got = receiver.receive(&bytes[..sent.unwrap().len]).unwrap();
        (got.arrival, got.tiles.count(), receiver.ack())
    };
    assert_eq!(receive(3), (Arrival::Newest, 1, 3));
    assert_eq!(receive(2), (Arrival::Late, 0, 3));
    assert_eq!(receive(3), (Arrival::Duplicate, 0, 3));
    assert_eq!(receive(5), (Arrival::Newest, 1, 5));
    assert_eq!(receive(1), (Arrival::Expired, 0, 5));
}

#[test]
fn stored_items_have_the_sizes_that_the_manual_gives() {
    let sizes = [
        size_of::<FrameBody>(),
        size_of::<FrameParticle>(),
        size_of::<FrameEvent>(),
        size_of::<Exact>(),
    ];
    assert_eq!(sizes, [64, 16, 24, 20]);
}

#[test]
fn a_late_frame_never_takes_the_place_of_a_newer_one() {
    let mut receiver = Receiver::new(room(2, 0));
    let mut receive = |number, baseline: Option<u32>| {
        let bytes = encode(&nth(number, &[]), baseline.map(|old| nth(old, &[])).as_ref());
        let arrival = receiver.receive(&bytes).unwrap().arrival;
        (arrival, (1..9).filter(|&number| receiver.frame(number).is_some()).collect::<Vec<_>>())
    };
    assert_eq!(receive(1, None), (Arrival::Newest, vec![1]));
    assert_eq!(receive(5, None), (Arrival::Newest, vec![1, 5]));
    // Frame 1 is needed to read it, so only the place of frame 5 is left.
    assert_eq!(receive(3, Some(1)), (Arrival::Expired, vec![1, 5]));
    assert_eq!(receive(3, None), (Arrival::Late, vec![3, 5]));
    assert_eq!(receive(2, None), (Arrival::Expired, vec![3, 5]));
    receiver.reset();
    assert_eq!((receiver.ack(), receiver.frame(5)), (0, None));
}

#[test]
fn a_frame_of_another_format_expires_as_one_from_the_wire_does() {
    let mut playback = Playback::new(room(3, 0));
    let arrivals = [4, 5, 6, 7, 2].map(|number| playback.insert(&nth(number, &[]), 0).unwrap());
    assert_eq!(arrivals[3..], [Arrival::Newest, Arrival::Expired]);
}
