//! A short game over a lossy link, folded to one number that is the same on every target.
//!
//! It uses only `core` and `bitfall`, and a few KiB of stack, so that firmware can include it.

use bitfall::frame::{
    Exact, Frame, FrameBody, FrameError, FrameEvent, FrameParticle, Name, Receiver, Sender,
    StaticFrames, Tile,
};
use bitfall::interpolate::{Blend, Curve};
use bitfall::playback::Playback;
use bitfall::steer::{self, DEAD_ZONE, Inbox, Input, Keys, Outbox};
use bitfall::{Angle, Random, Scalar, Vec2};

/// What [`run`] must give.
pub(crate) const DIGEST: u64 = 0x9584_efd7_1a2f_107f;

#[derive(Default)]
pub(crate) struct Outcome {
    pub(crate) digest: u64,
    /// Frames that reached the client.
    pub(crate) frames: u32,
    /// Views that it showed.
    pub(crate) views: u32,
}

impl Outcome {
    fn fold(&mut self, words: impl IntoIterator<Item = u32>) {
        for word in words {
            self.digest = Random::new(self.digest ^ u64::from(word)).next_u64();
        }
    }

    fn fold_bytes(&mut self, bytes: &[u8]) {
        self.fold(bytes.iter().map(|&byte| byte.into()));
    }

    fn fold_point(&mut self, point: Vec2) {
        self.fold([point.x.raw() as u32, point.y.raw() as u32]);
    }

    fn fold_body(&mut self, body: &FrameBody) {
        self.fold([body.id, body.generation, body.angle.raw()].map(u32::from));
        self.fold_point(body.position);
        self.fold_point(body.velocity.unwrap_or_default());
        self.fold_bytes(&[body.flags, body.teleports]);
        self.fold_bytes(&body.user);
        self.fold_bytes(body.name.as_bytes());
    }

    fn fold_extras(&mut self, particles: &[FrameParticle], events: &[FrameEvent], exact: &[Exact]) {
        for particle in particles {
            self.fold_point(particle.position);
            self.fold([particle.alpha.raw(), particle.tag.into()]);
        }
        for event in events {
            self.fold_point(event.position);
            self.fold([event.tick, event.kind.into()]);
            self.fold_bytes(&event.data);
        }
        for exact in exact {
            self.fold_point(exact.position);
            self.fold_point(exact.velocity);
        }
    }
}

fn point(random: &mut Random, size: i32) -> Vec2 {
    Vec2::new(random.spread(Scalar::from_int(size)), random.spread(Scalar::from_int(size)))
}

fn step(bodies: &mut [FrameBody], steer: Vec2, random: &mut Random) {
    for body in bodies {
        let push = if body.id == 0 { steer } else { point(random, 1) };
        let velocity = (body.velocity.unwrap_or_default() + push).clamp_length(Scalar::from_int(2));
        body.position += velocity;
        body.velocity = Some(velocity);
        body.angle += Angle::from_raw(900);
        match random.below(200) {
            0 => body.teleport(point(random, 300)),
            1 => body.generation += 1,
            2 => body.name = Name::truncated("Zoë"),
            3 => (body.flags, body.user) = (body.flags ^ 1, random.next_u32().to_le_bytes()),
            _ => {}
        }
    }
}

pub(crate) fn run() -> Result<Outcome, FrameError> {
    let (mut outcome, mut random) = (Outcome::default(), Random::new(4));
    let mut sent_frames = StaticFrames::<3, 3>::new();
    let mut kept_frames = StaticFrames::<3, 3, 2, 1, 1>::new();
    let mut played_frames = StaticFrames::<6, 3, 2, 1, 1>::new();
    let mut sender = Sender::new(&mut sent_frames);
    let mut receiver = Receiver::new(&mut kept_frames);
    let mut playback = Playback::new(&mut played_frames);
    let (mut outbox, mut inbox) = (Outbox::new(), Inbox::new());
    let mut bodies = [0, 300, 65535].map(|id| FrameBody::new(id, point(&mut random, 300)));
    let mut bytes = [0; 160];

    for tick in 0..360u32 {
        // Both clocks wrap on the way.
        let (server_ms, client_ms) =
            ((tick * 17).wrapping_sub(999), (tick * 17).wrapping_sub(2500));
        step(&mut bodies, inbox.last().vector, &mut random);
        if tick % 4 == 0 {
            let [FrameBody { position, velocity, .. }, ..] = bodies;
            let particles =
                [FrameParticle::new(position).with_alpha(random.share()).with_tag(7); 2];
            let events =
                [FrameEvent::new(tick, position, 1).with_data(random.next_u64().to_le_bytes())];
            let exact = [Exact::new(0, position, velocity.unwrap_or_default())];
            let mut frame = Frame::new(tick, server_ms, &bodies)
                .with_particles(&particles)
                .with_events(&events)
                .with_exact(&exact);
            frame.header.steer = inbox.last().sequence;
            // For a while the bodies must take turns.
            sender.encoder.budget = if (120..200).contains(&tick) { 64 } else { bytes.len() };
            let tile = Tile { x: 200, y: 3, rows: [tick as u16; 16] };
            let len = sender.send(&frame, &[tile], &mut bytes)?.len;
            let bytes = bytes.get(..len).unwrap_or_default();
            outcome.fold_bytes(bytes);
            if random.below(6) != 0 {
                outcome.frames += 1;
                playback.receive(bytes, client_ms.wrapping_sub(random.below(16)))?;
                let older = receiver.ack();
                for tile in receiver.receive(bytes)?.tiles {
                    outcome.fold([tile.x, tile.y].into_iter().chain(tile.rows).map(u32::from));
                }
                if let Some((older, newer)) = receiver.frame(older).zip(receiver.newest()) {
                    let blend = Blend::new(older, newer, random.share()).with_curve(Curve::Hermite);
                    blend.bodies().for_each(|body| outcome.fold_body(&body));
                }
            }
        }
        if let Some(view) = playback.view(client_ms) {
            outcome.views += 1;
            outcome.fold([view.time_ms, view.stalled.into(), view.newest.header.steer]);
            view.bodies.iter().for_each(|body| outcome.fold_body(body));
            outcome.fold_extras(view.particles, view.events, view.newest.exact);
        }
        let input = match tick % 2 {
            0 => Input::Keys(Keys::from_bits(random.next_u32() as u8)),
            _ => Input::Drag { offset: point(&mut random, 200), reach: Scalar::from_int(180) },
        };
        let steer = outbox.next(steer::vector(input, DEAD_ZONE), playback.ack()).to_bytes();
        outcome.fold_bytes(&steer);
        if let Ok(steer) = inbox.accept(&steer) {
            sender.acknowledge(steer.ack);
        }
    }
    Ok(outcome)
}
