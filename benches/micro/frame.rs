//! Encoding, decoding and playing frames of 256 bodies.

use std::hint::black_box;

use bitfall::frame::{Frame, FrameBody, StaticFrames};
use bitfall::interpolate::{Blend, Curve};
use bitfall::playback::Playback;
use bitfall::steer::{self, DEAD_ZONE, Input, Outbox, Steer};
use bitfall::{Angle, Random, Scalar, Share, Vec2};
use bitfall_benches::crowd::{BODIES, crowd, decode, encode, point};
use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let random = &mut Random::new(1);
    let before = crowd(random, true);

    let moved = |body: &FrameBody| {
        body.with_position(body.position + point(random, 4))
            .with_angle(body.angle + Angle::from_degrees(9))
    };
    let after: Vec<_> = before.iter().map(moved).collect();
    let (older, mut newer) = (Frame::new(0, 0, &before), Frame::new(6, 100, &after));
    newer.header.number = 2;
    let (mut bytes, mut out) = ([0; 1 << 14], [FrameBody::default(); BODIES]);
    for (name, baseline) in [("encode/whole", None), ("encode/delta", Some(&older))] {
        criterion.bench_function(name, |b| b.iter(|| encode(&newer, baseline, &mut bytes).len()));
    }
    let whole = encode(&newer, None, &mut bytes);
    criterion.bench_function("decode/whole", |b| b.iter(|| decode(whole, None, &mut out)));
    let delta = encode(&newer, Some(&older), &mut bytes);
    criterion.bench_function("decode/delta", |b| b.iter(|| decode(delta, Some(&older), &mut out)));

    for (name, curve) in [("blend/linear", Curve::Linear), ("blend/hermite", Curve::Hermite)] {
        let blend = Blend::new(older, newer, Share::from_ratio(1, 3)).with_curve(curve);
        let mut fill = || out.iter_mut().zip(black_box(&blend).bodies()).for_each(|(o, b)| *o = b);
        criterion.bench_function(name, |bench| bench.iter(&mut fill));
        black_box(&out);
    }

    let mut playback = Playback::new(StaticFrames::<9, BODIES>::new());
    playback.insert(&older, 0).unwrap();
    playback.insert(&newer, 100).unwrap();
    criterion.bench_function("view", |b| b.iter(|| black_box(playback.view(250)).is_some()));

    let drag = Input::Drag { offset: Vec2::from_int(70, -90), reach: Scalar::from_int(180) };
    let sent = || Outbox::new().next(steer::vector(black_box(drag), DEAD_ZONE), 1).to_bytes();
    criterion.bench_function("steer", |b| b.iter(|| Steer::parse(&black_box(sent()))));
    criterion.final_summary();
}
