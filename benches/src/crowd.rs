//! Bodies for frames, and the same fields for postcard.

use std::hint::black_box;

use bitfall::frame::{Encoder, Frame, FrameBody, Name, Packet};
use bitfall::{Angle, Random, Scalar, Vec2};

/// In a frame.
pub const BODIES: usize = 256;

/// A body's fields for postcard, rounded as ours are. It borrows the name, where we copy it.
pub type Fields<'a> = (u16, u16, [i32; 2], Option<[i32; 2]>, u8, u8, u8, [u8; 4], &'a str);

/// A random point within `size` of the origin on each axis.
pub fn point(random: &mut Random, size: i32) -> Vec2 {
    Vec2::new(random.spread(Scalar::from_int(size)), random.spread(Scalar::from_int(size)))
}

/// Random bodies with every field set.
pub fn crowd(random: &mut Random, named: bool) -> Vec<FrameBody> {
    let body = |id| {
        FrameBody::new(id, point(random, 500))
            .with_generation(random.below(4) as u16)
            .with_velocity(Some(point(random, 4)))
            .with_angle(Angle::from_raw(random.next_u32() as u16))
            .with_flags(random.below(8) as u8)
            .with_user(random.next_u32().to_le_bytes())
            .with_name(if named { Name::truncated(&format!("player {id}")) } else { Name::EMPTY })
    };
    (0..BODIES as u16).map(body).collect()
}

/// All of a frame.
pub fn encode<'a>(frame: &Frame<'_>, baseline: Option<&Frame<'_>>, out: &'a mut [u8]) -> &'a [u8] {
    let mut encoder = Encoder::new();
    encoder.budget = out.len();
    let sent = encoder.encode(black_box(frame), baseline, &[], out).unwrap();
    assert_eq!(sent.left_out.bodies, 0);
    &out[..sent.len]
}

/// Our decoder.
pub fn decode(bytes: &[u8], baseline: Option<&Frame<'_>>, out: &mut [FrameBody]) {
    black_box(Packet::parse(black_box(bytes), baseline).unwrap().bodies(out).unwrap());
}

/// As postcard gets a body.
pub fn fields(body: &FrameBody) -> Fields<'_> {
    let steps = |point: Vec2, shift: u8| [point.x.raw() >> shift, point.y.raw() >> shift];
    let (position, velocity) = (steps(body.position, 12), body.velocity.map(|v| steps(v, 8)));
    let (angle, FrameBody { id, generation, flags, teleports, user, .. }) =
        (body.angle.raw() >> 8, *body);
    (id, generation, position, velocity, angle as u8, flags, teleports, user, body.name.as_str())
}

/// Into storage that is reused, as ours is, so that neither side allocates.
pub fn decode_postcard<'a>(bytes: &'a [u8], out: &mut [Fields<'a>]) {
    let (count, mut rest) = postcard::take_from_bytes::<usize>(black_box(bytes)).unwrap();
    for place in &mut out[..count] {
        (*place, rest) = postcard::take_from_bytes(rest).unwrap();
    }
    black_box(out);
}
