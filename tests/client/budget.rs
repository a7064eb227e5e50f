//! Frames that do not fit.

use std::collections::{BTreeSet, VecDeque};

use bitfall::frame::{
    DEFAULT_BUDGET, Encoder, Exact, FrameBody, FrameError, FrameEvent, FrameParticle, Name, Packet,
    Receiver, Sender, Tile,
};
use bitfall::{Random, Share, Vec2};
use bitfall_tests::seeded;
use proptest::prelude::*;

use crate::samples::{at, encode, nth, point, room};

proptest! {
    #![proptest_config(seeded(40))]

    /// With acknowledgements that are prompt, slow or too slow to use.
    #[test]
    fn nothing_starves(seed: u64, budget in 70..400usize, lag in 0..6u32) {
        let random = &mut Random::new(seed);
        let name = Name::new("a long name").unwrap();
        let mut bodies: Vec<_> = (0..30).map(|i| at(i * 2200, 0).with_name(name)).collect();
        let particles: Vec<_> = (0..30).map(|user| FrameParticle::default().with_tag(user)).collect();
        let exact: Vec<_> = (0..30).map(|id| Exact::default().with_id(id)).collect();
        let mut events: VecDeque<_> = (0..30).map(|kind| FrameEvent::default().with_kind(kind)).collect();
        let mut tiles: VecDeque<_> =
            (0..30).map(|x| Tile { x, y: 0, rows: [(); 16].map(|()| random.next_u32() as u16) }).collect();

        let (mut sender, mut receiver) = (Sender::new(room(4, 30)), Receiver::new(room(4, 30)));
        let mut seen = BTreeSet::new();
        // A list chooses first in one frame of five, and then gets at least one item.
        for number in 1..=5 * 30 {
            bodies.iter_mut().for_each(|body| body.position = point(random, 100));
            let (events_due, tiles_due) = (events.make_contiguous(), tiles.make_contiguous());
            let frame = nth(number, &bodies).with_particles(&particles).with_events(events_due).with_exact(&exact);
            let mut bytes = vec![0; budget];
            let sent = sender.send(&frame, tiles_due, &mut bytes).unwrap();
            events.rotate_right(sent.left_out.events);
            tiles.rotate_right(sent.left_out.tiles);
            seen.extend(receiver.receive(&bytes[..sent.len]).unwrap().tiles.map(|tile| ('t', tile.x)));
            sender.acknowledge(number.saturating_sub(lag));

            let got = receiver.newest().unwrap();
            prop_assert_eq!(got.particles.len() + sent.left_out.particles, 30);
            prop_assert_eq!(got.exact.len() + sent.left_out.exact, 30);
            seen.extend(got.bodies.iter().map(|body| ('b', body.id)));
            seen.extend(got.particles.iter().map(|particle| ('p', particle.tag.into())));
            seen.extend(got.events.iter().map(|event| ('e', event.kind.into())));
            seen.extend(got.exact.iter().map(|exact| ('x', exact.id)));
        }
        prop_assert_eq!(seen.len(), 5 * 30);
    }
}

#[test]
fn a_crowd_fills_the_default_budget_and_takes_turns() {
    let random = &mut Random::new(1);
    let bodies: Vec<_> = (0..1000).map(|id| FrameBody::new(id, point(random, 500))).collect();
    let (mut encoder, mut bytes, mut turns) = (Encoder::new(), [0; 5000], vec![0; 1000]);
    for _ in 0..20 {
        let sent = encoder.encode(&nth(1, &bodies), None, &[], &mut bytes).unwrap();
        assert!((DEFAULT_BUDGET - 16..=DEFAULT_BUDGET).contains(&sent.len), "{}", sent.len);
        (0..1000).for_each(|id| turns[id] += u32::from(!sent.omitted.contains(id as u16)));
    }
    assert_eq!(turns.iter().min().zip(turns.iter().max()), Some((&4, &5)));
}

#[test]
fn a_cloud_does_not_crowd_out_the_bodies() {
    let random = &mut Random::new(1);
    let bodies: Vec<_> = (0..150).map(|id| FrameBody::new(id, point(random, 500))).collect();
    let particles =
        vec![FrameParticle::new(Vec2::from_int(99, 99)).with_alpha(Share::ZERO); 100_000];
    let frame = nth(1, &bodies).with_particles(&particles);
    let (mut encoder, mut bytes) = (Encoder::new(), [0; 1200]);
    let sent = encoder.encode(&frame, None, &[], &mut bytes).unwrap();
    assert_eq!(sent.left_out.bodies, 0);
    assert!(100_000 - sent.left_out.particles > 140);

    encoder.max_particles = 10;
    let sent = encoder.encode(&frame, None, &[], &mut bytes).unwrap();
    assert_eq!(Packet::parse(&bytes[..sent.len], None).unwrap().particles().len(), 10);
}

#[test]
fn a_frame_of_just_the_budget_goes_whole() {
    let bodies: Vec<_> = (0..50).map(|id| at(id, 77)).collect();
    let len = encode(&nth(1, &bodies), None).len();
    let left_out = |len| {
        let sent = Encoder::new().encode(&nth(1, &bodies), None, &[], &mut vec![0; len]);
        sent.unwrap().left_out.bodies
    };
    assert_eq!(left_out(len), 0);
    assert!(left_out(len - 1) > 0);
}

#[test]
fn a_budget_that_is_too_small_names_one_that_will_do() {
    let bodies = [1, 2].map(|id| at(id, 5).with_name(Name::truncated(&"x".repeat(99))));
    let encode = |len| Encoder::new().encode(&nth(1, &bodies), None, &[], &mut vec![0; len]);
    let Err(FrameError::Budget { needed }) = encode(0) else { panic!("it cannot have fitted") };
    assert_eq!(encode(needed as usize).unwrap().left_out.bodies, 1);
    assert_eq!(encode(needed as usize - 1), Err(FrameError::Budget { needed }));
}
