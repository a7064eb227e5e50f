//! Good frames for the fuzzer to start from.

use bitfall::frame::{
    Exact, Frame, FrameBody, FrameEvent, FrameParticle, Name, Precision, Sender, StaticFrames, Tile,
};
use bitfall::{Angle, Random, Scalar, Vec2};

/// A client's storage, with room for all that [`frames`] sends.
pub type Room = StaticFrames<4, 12, 4, 2, 2>;

/// Six frames of a small game, 100 ms apart: whole, delta and over budget, with every section.
pub fn frames(seed: u64) -> Vec<Vec<u8>> {
    let mut random = Random::new(seed);
    let point = |random: &mut Random, size| {
        Vec2::new(random.spread(Scalar::from_int(size)), random.spread(Scalar::from_int(size)))
    };
    let mut sender = Sender::new(Room::new());
    sender.encoder.budget = [60, 100, 250][seed as usize % 3];
    sender.encoder.version = 1 + (seed as u32 / 2) % 2;
    let mut bodies: Vec<_> =
        (0..10).map(|i| FrameBody::new(i * 3, point(&mut random, 200))).collect();
    let frame = |step: u32| {
        for body in &mut bodies {
            match random.below(12) {
                0 => body.name = Name::truncated("Zoë"),
                1 => body.teleport(point(&mut random, 200)),
                2 => body.generation += 1,
                3 => body.velocity = Some(point(&mut random, 2)),
                4 => body.angle = Angle::from_raw(random.next_u32() as u16),
                5..9 => body.position += point(&mut random, 4),
                _ => {}
            }
        }
        bodies.retain(|_| random.below(10) != 0);
        let (position, count) = (point(&mut random, 200), random.below(2) as usize);
        let particles = [FrameParticle::new(position).with_alpha(random.share()).with_tag(1); 3];
        let (events, exact) =
            ([FrameEvent::new(0, position, 2)], [Exact::new(0, position, Vec2::ZERO)]);
        let mut frame = Frame::new(step * 6, step * 100, &bodies)
            .with_particles(&particles[..random.below(4) as usize])
            .with_events(&events[..count])
            .with_exact(&exact[..random.below(2) as usize]);
        frame.header.steer = step;
        frame.header.precision = [Precision::DEFAULT, Precision::EXACT][seed as usize % 2];
        let (tiles, mut bytes) = ([Tile { x: 1, y: 2, rows: [0xf0; 16] }], [0; 250]);
        let sent = sender.send(&frame, &tiles[..count], &mut bytes).unwrap();
        sender.acknowledge(sent.number - random.below(2));
        bytes[..sent.len].to_vec()
    };
    (0..6).map(frame).collect()
}
