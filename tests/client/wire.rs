//! The examples of `docs/formats.md`, in both directions, and frames that break its rules.

use bitfall::frame::{
    Encoder, Exact, Frame, FrameBody, FrameError, FrameEvent, FrameParticle, Name, Omitted, Packet,
    Receiver, Sparks, Tile,
};
use bitfall::steer::Steer;
use bitfall::{Angle, Vec2};

use crate::samples::{at, decode, encode, nth, room};

fn hex(text: &str) -> Vec<u8> {
    let words = text.lines().flat_map(|line| line.split('#').next().unwrap().split_whitespace());
    words.map(|word| u8::from_str_radix(word, 16).unwrap()).collect()
}

fn example(name: &str) -> Vec<u8> {
    let page = include_str!("../../docs/formats.md").replace('\r', "");
    let (_, rest) = page.split_once(&format!("```text\n# {name}\n")).unwrap();
    hex(rest.split_once("```").unwrap().0)
}

/// The examples' frames are 100 ms and 6 ticks apart, from 1000 ms.
fn frame(number: u32, bodies: &[FrameBody]) -> Frame<'_> {
    let mut frame = nth(number + 9, bodies);
    frame.header.number = number;
    frame
}

fn first_bodies() -> [FrameBody; 2] {
    let (name, place) = (Name::new("Al").unwrap(), Vec2::from_f64(10.5, -2.0));
    [
        FrameBody::new(3, place).with_generation(1).with_angle(Angle::QUARTER).with_name(name),
        at(7, 1),
    ]
}

#[test]
fn a_whole_frame() {
    let (bodies, bytes) = (first_bodies(), example("whole"));
    assert_eq!(encode(&frame(1, &bodies), None), bytes);
    assert_eq!(decode(&bytes, None), bodies);
    assert_eq!(Packet::parse(&bytes, None).unwrap().header(), frame(1, &[]).header);
    assert_eq!(Packet::baseline_number(&bytes), Ok(None));
}

#[test]
fn a_delta() {
    let (first, bytes) = (first_bodies(), example("delta"));
    let bodies = [
        first[0].with_position(Vec2::from_f64(12.0, -2.25)).with_angle(Angle::from_raw(62 << 8)),
        FrameBody::new(9, Vec2::from_f64(0.5, 0.0))
            .with_velocity(Some(Vec2::from_f64(1.0, -0.25)))
            .with_flags(5)
            .with_teleports(1)
            .with_user([2, 0, 0, 0]),
    ];
    let (baseline, mut third) = (frame(1, &first), frame(3, &bodies));
    third.header.steer = 300;
    assert_eq!(encode(&third, Some(&baseline)), bytes);
    assert_eq!(decode(&bytes, Some(&baseline)), bodies);
    assert_eq!(Packet::parse(&bytes, Some(&baseline)).unwrap().header(), third.header);
    assert_eq!(Packet::baseline_number(&bytes), Ok(Some(1)));
}

#[test]
fn the_other_sections() {
    let (position, velocity) = (Vec2::from_raw(786_433, -5), Vec2::from_raw(100, 0));
    let data = [1, 2, 0, 0, 0, 0, 0, 0];
    let exact = [Exact::new(3, position, velocity).with_generation(1)];
    let events = [FrameEvent::new(76, Vec2::from_int(4, 5), 6).with_data(data)];
    let particles = [FrameParticle::new(Vec2::from_int(1, 2)).with_tag(9)];
    let sent = frame(4, &[]).with_exact(&exact).with_events(&events).with_particles(&particles);
    let tile = Tile { x: 2, y: 130, rows: std::array::from_fn(|y| if y < 8 { 0 } else { 0xff }) };
    let (mut receiver, mut bytes) = (Receiver::new(room(2, 1)), [0; 99]);
    let len = Encoder::new().encode(&sent, None, &[tile], &mut bytes).unwrap().len;
    assert_eq!(bytes[..len], example("extras"));
    assert!(receiver.receive(&example("extras")).unwrap().tiles.eq([tile]));
    assert_eq!(receiver.newest(), Some(sent));
}

#[test]
fn a_partial_delta() {
    let (first, bytes) = (first_bodies(), example("partial"));
    let baseline = frame(1, &first);
    let packet = Packet::parse(&bytes, Some(&baseline)).unwrap();
    assert_eq!(packet.header().omitted, Omitted { first: 7, span: 65529 });
    assert_eq!(decode(&bytes, Some(&baseline)), first);

    // Body 7 has a name too long to share the frame, though not too long to have one to itself.
    let bodies = [first[0], first[1].with_name(Name::truncated(&"x".repeat(31)))];
    let written = (0..99).find_map(|budget| {
        let mut out = vec![0; budget];
        let sent =
            Encoder::new().encode(&frame(5, &bodies), Some(&baseline), &[], &mut out).ok()?;
        (sent.left_out.bodies == 1).then(|| out[..sent.len].to_vec())
    });
    assert_eq!(written, Some(bytes));
}

#[test]
fn a_frame_is_in_the_newest_version_that_both_know_and_extensions_are_passed_over() {
    let particles = [FrameParticle::new(Vec2::from_int(1, 2)).with_tag(9)];
    let (sent, later) = (frame(6, &[]).with_particles(&particles), example("extended"));
    let mut receiver = Receiver::new(room(2, 1));
    receiver.receive(&later).unwrap();
    assert_eq!(receiver.newest(), Some(sent));

    let written = |version| {
        let (mut encoder, mut bytes) = (Encoder::new(), [0; 99]);
        encoder.version = version;
        let len = encoder.encode(&sent, None, &[], &mut bytes).unwrap().len;
        bytes[..len].to_vec()
    };
    let first = [&[0xb1], &later[1..11], &later[16..]].concat();
    let second = [&later[..11], &later[15..]].concat();
    assert_eq!([0, 1, 2, 9].map(written), [&first[..], &first, &second, &second]);
}

#[test]
fn a_steer() {
    let steer = Steer::new(300, 3, Vec2::from_raw(46340, -46340)).with_buttons(1);
    assert_eq!(steer.to_bytes()[..], example("steer"));
    assert_eq!(Steer::parse(&example("steer")), Ok(steer));
}

#[test]
fn a_cut_padded_or_unknown_frame_is_refused_and_changes_nothing() {
    let mut receiver = Receiver::new(room(2, 2));
    receiver.receive(&example("whole")).unwrap();
    let before = receiver.clone();
    for good in ["whole", "delta", "extras", "partial", "extended"].map(example) {
        let mut refusal = |bytes: &[u8]| receiver.receive(bytes).unwrap_err();
        (0..good.len()).for_each(|len| assert_eq!(refusal(&good[..len]), FrameError::Truncated));
        assert_eq!(refusal(&[&good[..], &[0]].concat()), FrameError::Padded);
        for tag in (0..=255).filter(|tag| ![0xb1, 0xb2, 0xb4, 0xb5].contains(tag)) {
            assert_eq!(refusal(&[&[tag], &good[1..]].concat()), FrameError::UnknownTag(tag));
        }
    }
    assert_eq!(receiver, before);
}

#[test]
fn a_frame_that_breaks_a_rule_is_refused() {
    const START: &str = "b1 01 00 00 00 00 00 04 08 08";
    // Two records whose only columns are an id of 2 bits and a name of 6.
    const NAMED: &str = "40 02 02 00 00 00 00 00 00 00 18";
    for (text, error) in [
        ("b1 00 00 00 00 00 00 04 08 08 00".into(), FrameError::BadNumber),
        ("b2 02 00 00 00 00 00 02 00 00 00 00".into(), FrameError::BadNumber),
        ("b1 81 00 00 00 00 00 00 04 08 08 00".into(), FrameError::OutOfRange),
        ("b1 ff ff ff ff 1f 00 00 00 00 00 04 08 08 00".into(), FrameError::OutOfRange),
        ("b1 01 00 00 00 00 00 11 08 08 00".into(), FrameError::OutOfRange),
        // Extensions that are empty, repeated or cut short.
        (format!("b4 {} 00 01 00 00", &START[3..]), FrameError::OutOfRange),
        (format!("b4 {} 00 01 01 ff 01 01 ff 00", &START[3..]), FrameError::OutOfRange),
        (format!("b4 {} 00 01 03 ff 00", &START[3..]), FrameError::Truncated),
        (format!("{START} 80"), FrameError::Truncated),
        (format!("{START} 20 00 00 00 00"), FrameError::OutOfRange),
        (format!("{START} 20 81 80 04 00 00 00"), FrameError::OutOfRange),
        (format!("{START} 20 01 21 00 00 00 00 00 00 00"), FrameError::OutOfRange),
        (format!("{START} 20 01 01 00 00 02"), FrameError::Padded),
        (format!("{START} {NAMED} 01 01"), FrameError::Unsorted { id: 1 }),
        (format!("{START} {NAMED} 84 01"), FrameError::NameTooLong),
        (format!("{START} {NAMED} 08 01 ff"), FrameError::NameNotUtf8),
        // The two halves of one character.
        (format!("{START} {NAMED} 08 09 c3 a9"), FrameError::NameNotUtf8),
        // A record of an omitted id.
        (format!("{START} 42 01 01 00 {} 00 01", &NAMED[3..]), FrameError::OutOfRange),
    ] {
        assert_eq!(Packet::parse(&hex(&text), None).err(), Some(error), "{text}");
    }
    assert_eq!(decode(&hex(&format!("{START} {NAMED} 0c 01 c3 a9")), None)[0].name.as_str(), "é");
}

#[test]
fn sparks_are_read_from_the_fields_of_their_kind_of_event() {
    let (center, data) = (Vec2::from_int(4, 5), [7, 1, 2, 3, 9, 0x80, 2, 0x80]);
    let read = |kind| Sparks::from_event(&FrameEvent::new(0, center, kind).with_data(data));
    let sparks = read(255).unwrap();
    assert_eq!((sparks.material, sparks.count, sparks.tag), (7, 0x03_0201, 9));
    assert_eq!((sparks.center, sparks.speed.to_f64()), (center, 2.5));
    assert_eq!(read(254), None);
}
