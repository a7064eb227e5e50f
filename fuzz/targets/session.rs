//! Any inputs at a session, and any frames at its client: an error changes nothing, what is applied
//! lies in the unit disc, and the client's world stays one that can be saved and stepped.

#![no_main]

use bitfall::frame::{FrameBody, StaticFrames};
use bitfall::input::{Controls, INPUT_MAX_BYTES};
use bitfall::looks::Looks;
use bitfall::predict::{self, PredictError, Predictor};
use bitfall::server::*;
use bitfall::*;
use bitfall_fuzz::{join, seed, split};

const LIMITS: Limits = Limits::new()
    .with_bodies(3)
    .with_walkers(1)
    .with_sprite_bytes(80)
    .with_segments(5)
    .with_joints(2);
const SETUP: Setup = Setup::new(48, 48, LIMITS).with_terrain(Terrain::Kinds(Mask::EMPTY));

type Room = storage_for!(SETUP);
type Frames = StaticFrames<4, 3>;

fn level(room: &mut Room) -> World<'_> {
    let mut world = World::create(room, &SETUP).unwrap();
    world.add_force(Gravity::DEFAULT).unwrap();
    world.add_material(Material::new()).unwrap();
    world
}

fn serve(world: &mut World<'_>, walks: bool) -> Session<Frames, Vec<u8>> {
    let body = |shape, x| Body::new(shape, Vec2::from_int(x, 42), MaterialId(0));
    let own =
        world.spawn_body(body(Shape::Box(Vec2::from_int(6, 10)), 9).with_rotates(!walks)).unwrap();
    world.set_walk(own, walks.then_some(Walk::new(Scalar::ONE))).unwrap();
    let sprite = world.spawn_body(body(Shape::Sprite { width: 9, height: 8 }, 30)).unwrap();
    world.add_joint(Joint::hinge(sprite, None, Vec2::from_int(30, 42))).unwrap();
    world.add_segment(Segment::new(Vec2::ZERO, Vec2::from_int(9, 3))).unwrap();
    world
        .fill_with(Region::Disc { center: Vec2::from_int(40, 4), radius: Scalar::ONE }, Kind::Water)
        .unwrap();
    let connection = Connection::new(Frames::new(), vec![0; terrain_bytes_with_kinds(48, 48)]);
    let mut session = Session::new(connection, vec![0; session_bytes(&LIMITS)]);
    session.connection.body = Some(own);
    session.connection.settings.budget = 255;
    session.interest = Some(Interest::new(Focus::Body(own), Scalar::from_int(16)));
    session
}

/// One tick of the server, and its frame.
fn tick(world: &mut World<'_>, session: &mut Session<Frames, Vec<u8>>) -> Vec<u8> {
    let Controls { vector, .. } = session.inputs.take();
    assert!(i64::from(vector.x.raw()).pow(2) + i64::from(vector.y.raw()).pow(2) <= 1 << 32);
    world.steer(session.connection.body.unwrap(), vector).unwrap();
    world.step().unwrap();
    let (mut roster, mut bytes) = (Roster::new([RosterSlot::EMPTY; 3]), [0; 255]);
    roster.update(world).unwrap();
    let sent = session.send(world, &roster, world.tick() * 16, &mut bytes).unwrap();
    bytes[..sent.len].to_vec()
}

fn traffic(walks: bool) -> Vec<u8> {
    let (mut room, mut predictor) = (Room::new(), Predictor::new(60));
    let mut world = level(&mut room);
    let mut session = serve(&mut world, walks);
    join((0..8).flat_map(|n| {
        predictor.inputs.push(Controls::new(Vec2::from_int(1, 0)).with_buttons(n / 3));
        let inputs = predictor.inputs.message(n.into(), &mut [0; INPUT_MAX_BYTES]).to_vec();
        session.accept(&inputs).unwrap();
        [inputs, tick(&mut world, &mut session)]
    }))
}

libfuzzer_sys::fuzz_target!(init: seed([false, true].map(traffic)), |input: &[u8]| {
    let (mut there, mut here, mut copy) = (Room::new(), Room::new(), Room::new());
    let (mut world, mut own) = (level(&mut there), level(&mut here));
    let mut session = serve(&mut world, true);
    let (mut looks, mut predictor) = (Looks::new([0; looks_bytes(&LIMITS)]), Predictor::new(60));
    for (now_ms, bytes) in (0..).step_by(16).zip(split(input).take(32)) {
        let before = session.inputs.clone();
        if session.accept(bytes).is_err() {
            assert_eq!(session.inputs, before);
        }
        tick(&mut world, &mut session);

        let before = looks.clone();
        if looks.receive(bytes).is_err() {
            assert_eq!(looks, before);
        }
        for body in (0..4).map(|id| FrameBody::new(id, Vec2::ZERO)) {
            assert!(looks.sprite(&body, &mut [0; 200]).is_none() || looks.body(&body).is_some());
        }
        assert!(looks.segments().count() + looks.joints().count() <= looks_bytes(&LIMITS) / 23);

        if let Ok(packet) = frame::Packet::parse(bytes, None) {
            predict::apply_tiles(&mut own, packet.tiles()).unwrap();
        }
        let before = own.digest();
        if let Err(PredictError::Frame(_)) = predictor.receive(&mut own, bytes) {
            assert_eq!(own.digest(), before);
        }
        (0..predictor.due(now_ms)).for_each(|_| predictor.inputs.push(Controls::default()));
        while predictor.next_turn(&own).is_some() {
            own.step().unwrap();
        }
        let mut saved = vec![0; own.saved_len()];
        own.save(&mut saved).unwrap();
        World::open(&mut copy).restore(&saved).unwrap();
    }
});
