//! Encoding, decoding and playing frames of 256 bodies, with postcard beside the decoder.

use std::hint::black_box;
use std::time::Instant;

use bitfall::frame::{Arrays, Body, Encoder, Frame, Name, Packet};
use bitfall::interpolate::{Blend, Curve};
use bitfall::math::Random;
use bitfall::playback::Playback;
use bitfall::steer::{self, DEAD_ZONE, Input, Outbox, Steer};
use bitfall::{Angle, Scalar, Share, Vec2};
use criterion::Criterion;

const BODIES: usize = 256;

/// A body's fields for postcard, rounded as ours are. It borrows the name, where we copy it.
type Fields<'a> = (u16, u16, [i32; 2], Option<[i32; 2]>, u8, u8, u8, [u8; 4], &'a str);

fn point(random: &mut Random, size: i32) -> Vec2 {
    Vec2::new(random.spread(Scalar::from_int(size)), random.spread(Scalar::from_int(size)))
}

fn crowd(random: &mut Random, named: bool) -> Vec<Body> {
    let body = |id| Body {
        generation: random.below(4) as u16,
        velocity: Some(point(random, 4)),
        angle: Angle::from_raw(random.next_u32() as u16),
        flags: random.below(8) as u8,
        user: random.next_u32().to_le_bytes(),
        name: if named { Name::truncated(&format!("player {id}")) } else { Name::EMPTY },
        ..Body::new(id, point(random, 500))
    };
    (0..BODIES as u16).map(body).collect()
}

fn encode<'a>(frame: &Frame<'_>, baseline: Option<&Frame<'_>>, out: &'a mut [u8]) -> &'a [u8] {
    let mut encoder = Encoder::new();
    encoder.budget = out.len();
    let sent = encoder.encode(black_box(frame), baseline, &[], out).unwrap();
    assert_eq!(sent.left_out.bodies, 0);
    &out[..sent.len]
}

fn decode(bytes: &[u8], baseline: Option<&Frame<'_>>, out: &mut [Body]) {
    black_box(Packet::parse(black_box(bytes), baseline).unwrap().bodies(out).unwrap());
}

fn fields(body: &Body) -> Fields<'_> {
    let steps = |point: Vec2, shift: u8| [point.x.raw() >> shift, point.y.raw() >> shift];
    let (position, velocity) = (steps(body.position, 12), body.velocity.map(|v| steps(v, 8)));
    let (angle, Body { id, generation, flags, teleports, user, .. }) =
        (body.angle.raw() >> 8, *body);
    (id, generation, position, velocity, angle as u8, flags, teleports, user, body.name.as_str())
}

/// Into storage that is reused, as ours is, so that neither side allocates.
fn decode_postcard<'a>(bytes: &'a [u8], out: &mut [Fields<'a>]) {
    let (count, mut rest) = postcard::take_from_bytes::<usize>(black_box(bytes)).unwrap();
    for place in &mut out[..count] {
        (*place, rest) = postcard::take_from_bytes(rest).unwrap();
    }
    black_box(out);
}

/// Times both decoders, and prints the median ratio of short turns, which a busy machine skews less.
fn against_postcard(criterion: &mut Criterion, label: &str, bodies: &[Body]) {
    let (mut our_bytes, mut their_bytes) = ([0; 1 << 14], [0; 1 << 14]);
    let our_bytes = encode(&Frame::new(0, 0, bodies), None, &mut our_bytes);
    let sent: Vec<_> = bodies.iter().map(fields).collect();
    let their_bytes = &*postcard::to_slice(&sent[..], &mut their_bytes).unwrap();
    let (mut our_out, mut their_out) = ([Body::default(); BODIES], [Fields::default(); BODIES]);
    let mut ours = || decode(our_bytes, None, &mut our_out);
    let mut theirs = || decode_postcard(their_bytes, &mut their_out);
    criterion.bench_function(&format!("decode/{label}"), |bench| bench.iter(&mut ours));
    criterion.bench_function(&format!("postcard/{label}"), |bench| bench.iter(&mut theirs));

    let time = |work: &mut dyn FnMut()| {
        let start = Instant::now();
        (0..20).for_each(|_| work());
        start.elapsed().as_secs_f64()
    };
    let mut ratios: Vec<_> = (0..501).map(|_| time(&mut theirs) / time(&mut ours)).collect();
    ratios.sort_by(f64::total_cmp);
    assert_eq!(their_out[..], sent);
    let sizes = format!("{} bytes against {}", our_bytes.len(), their_bytes.len());
    println!("decode/{label}: {:.2} times the speed of postcard; {sizes}", ratios[250]);
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let random = &mut Random::new(1);
    against_postcard(&mut criterion, "unnamed", &crowd(random, false));
    let before = crowd(random, true);
    against_postcard(&mut criterion, "named", &before);

    let moved = |body: &Body| Body {
        position: body.position + point(random, 4),
        angle: body.angle + Angle::from_degrees(9),
        ..*body
    };
    let after: Vec<_> = before.iter().map(moved).collect();
    let (older, mut newer) = (Frame::new(0, 0, &before), Frame::new(6, 100, &after));
    newer.header.number = 2;
    let (mut bytes, mut out) = ([0; 1 << 14], [Body::default(); BODIES]);
    for (name, baseline) in [("encode/whole", None), ("encode/delta", Some(&older))] {
        criterion.bench_function(name, |b| b.iter(|| encode(&newer, baseline, &mut bytes).len()));
    }
    let delta = encode(&newer, Some(&older), &mut bytes);
    criterion.bench_function("decode/delta", |b| b.iter(|| decode(delta, Some(&older), &mut out)));

    for (name, curve) in [("blend/linear", Curve::Linear), ("blend/hermite", Curve::Hermite)] {
        let blend = Blend::new(older, newer, Share::from_ratio(1, 3)).curve(curve);
        let mut fill = || out.iter_mut().zip(black_box(&blend).bodies()).for_each(|(o, b)| *o = b);
        criterion.bench_function(name, |bench| bench.iter(&mut fill));
        black_box(&out);
    }

    let mut playback = Playback::new(Arrays::<9, BODIES>::new());
    playback.insert(&older, 0).unwrap();
    playback.insert(&newer, 100).unwrap();
    criterion.bench_function("view", |b| b.iter(|| black_box(playback.view(250)).is_some()));

    let drag = Input::Drag { offset: Vec2::from_int(70, -90), reach: Scalar::from_int(180) };
    let sent = || Outbox::new().next(steer::vector(black_box(drag), DEAD_ZONE), 1).to_bytes();
    criterion.bench_function("steer", |b| b.iter(|| Steer::parse(&black_box(sent()))));
    criterion.final_summary();
}
