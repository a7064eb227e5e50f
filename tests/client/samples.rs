//! Values and steps that the tests share.

use bitfall::frame::{Encoder, Frame, FrameBody, FrameStorage, Name, Packet};
use bitfall::{Angle, Random, Scalar, Vec2};

/// Storage for `frames` frames of `items` items in each list.
pub(crate) fn room(
    frames: usize,
    items: usize,
) -> impl FrameStorage + Clone + PartialEq + std::fmt::Debug {
    bitfall_std::HeapFrames::new(frames)
        .with_bodies(items)
        .with_particles(items)
        .with_events(items)
        .with_exact(items)
}

/// Frame `number` of a stream with one every 6 ticks and 100 ms.
pub(crate) fn nth(number: u32, bodies: &[FrameBody]) -> Frame<'_> {
    let frame = Frame::new(number * 6, number * 100, bodies);
    frame.with_header(frame.header.with_number(number))
}

pub(crate) fn at(id: u16, x: i32) -> FrameBody {
    FrameBody::new(id, Vec2::from_int(x, 0))
}

/// The bytes of all of a frame, whatever its size.
pub(crate) fn encode(frame: &Frame<'_>, baseline: Option<&Frame<'_>>) -> Vec<u8> {
    let (mut encoder, mut bytes) = (Encoder::new(), vec![0; 1000 + 70 * frame.bodies.len()]);
    encoder.budget = usize::MAX;
    let sent = encoder.encode(frame, baseline, &[], &mut bytes).unwrap();
    assert_eq!(sent.left_out, Default::default());
    bytes[..sent.len].to_vec()
}

pub(crate) fn decode(bytes: &[u8], baseline: Option<&Frame<'_>>) -> Vec<FrameBody> {
    let packet = Packet::parse(bytes, baseline).unwrap();
    packet.bodies(&mut vec![FrameBody::default(); packet.body_count()]).unwrap().to_vec()
}

pub(crate) fn point(random: &mut Random, size: i32) -> Vec2 {
    Vec2::new(random.spread(Scalar::from_int(size)), random.spread(Scalar::from_int(size)))
}

/// Any vector, with small parts as likely as large ones, and the extremes among them.
pub(crate) fn wild_point(random: &mut Random) -> Vec2 {
    let mut part = || match random.below(20) {
        0 => i32::MAX,
        1 => i32::MIN,
        _ => random.next_u32() as i32 >> random.below(32),
    };
    Vec2::from_raw(part(), part())
}

/// Changes a list of up to 40 bodies in every way that a game might.
pub(crate) fn churn(bodies: &mut Vec<FrameBody>, random: &mut Random) {
    bodies.retain(|_| random.below(12) != 0);
    for _ in 0..random.below(8).min(40 - bodies.len() as u32) {
        let id = (random.below(80) as u16).wrapping_sub(20);
        if let Err(place) = bodies.binary_search_by_key(&id, |body| body.id) {
            bodies.insert(place, FrameBody::new(id, point(random, 500)));
        }
    }
    for body in bodies {
        match random.below(24) {
            0 => body.name = Name::truncated(&"aé€🜂".repeat(random.below(5) as usize)),
            1 => body.teleport(wild_point(random)),
            2 => body.position = wild_point(random),
            3 => body.generation = random.next_u32() as u16,
            4 => body.velocity = (random.below(3) != 0).then(|| wild_point(random)),
            5 => body.flags = random.next_u32() as u8,
            6 => body.user = random.next_u32().to_le_bytes(),
            7..16 => {
                body.position += point(random, 4);
                body.velocity = body.velocity.map(|velocity| velocity + point(random, 1));
                body.angle = Angle::from_raw(random.next_u32() as u16);
            }
            _ => {}
        }
    }
}
