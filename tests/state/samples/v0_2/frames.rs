use bitfall::frame::{KindMap, Receiver};
use bitfall::input::InputQueue;
use bitfall::looks::{JointLookKind, Looks, Outline};
use bitfall::predict::Predictor;
use bitfall::record::RULES;
use bitfall::server::looks_bytes;
use bitfall::*;
use bitfall_std::{HeapFrames, HeapStorage};
use bitfall_tests::shorthand::{s, v};

use super::{RECORDED_RULES, id, read};

fn level() -> HeapStorage {
    HeapStorage::restore(&read("start.bfs")).unwrap()
}

#[test]
fn a_sessions_frames_tell_of_bodies_and_kinds() {
    let (whole, delta) = (read("whole.frame"), read("delta.frame"));
    assert_eq!([whole[0], delta[0]], [0xb4, 0xb5]);
    let mut client = Receiver::new(HeapFrames::new(4).with_bodies(10));
    let mut kinds = KindMap::new(128, 96, vec![0; 3 * Mask::byte_len(128, 96)]).unwrap();
    kinds.apply(client.receive(&whole).unwrap().tiles);
    assert_eq!(
        [49, 50, 52, 54].map(|x| kinds.at(x, 95)),
        [Kind::Free, Kind::Rock, Kind::Water, Kind::Rock]
    );
    let bodies = client.newest().unwrap().bodies;
    assert_eq!((bodies.len(), bodies[0].name.as_str(), bodies[0].position), (10, "Zoë", v(10, 91)));

    client.receive(&delta).unwrap();
    let frame = client.newest().unwrap();
    assert_eq!((frame.header.tick, frame.header.steer, frame.bodies.len()), (3, 3, 10));
    assert!(frame.bodies[1].angle.turns() > s(0), "the motor has turned the wheel");
}

#[test]
fn their_extensions_hold_looks_and_the_clients_own_body() {
    let (whole, mut storage) = (read("whole.frame"), level());
    let mut world = storage.world();
    let mut client = Receiver::new(HeapFrames::new(4).with_bodies(10));
    let mut looks = Looks::new(vec![0; looks_bytes(&world.limits())]);
    client.receive(&whole).unwrap();
    looks.receive(&whole).unwrap();
    let bodies = client.newest().unwrap().bodies;
    let [hero, wheel, wedge] = [0, 1, 2].map(|nth| looks.body(&bodies[nth]).unwrap());
    assert_eq!((hero.outline, hero.rotates, hero.data), (Outline::Box(v(6, 10)), false, [7; 8]));
    assert_eq!((wheel.outline, wheel.rotates), (Outline::Disc(s(4)), true));
    let Outline::Polygon(corners) = wedge.outline else { panic!("{wedge:?}") };
    assert_eq!(*corners, [v(-4, -6), v(8, 3), v(-4, 3)]);
    assert_eq!(looks.sprite(&bodies[6], &mut [0; 2]), Some(&[0b0100_0000, 0b1110_0000][..]));
    let circles: Vec<_> = looks.segments().map(|it| (it.round, it.from, it.to)).collect();
    assert_eq!(circles, [(true, v(100, 70), v(109, 70))]);
    let tether = looks.joints().nth(1).unwrap();
    assert_eq!((tether.kind, tether.a, tether.b), (JointLookKind::Spring, 3, Some(1)));
    assert_eq!((tether.from, tether.to, looks.joints().count()), (v(0, -1), v(1, 0), 5));

    let mut predictor = Predictor::new(60);
    world.despawn_body(id(0, 0)).unwrap();
    predictor.receive(&mut world, &whole).unwrap();
    let speed = predictor.body().map(|own| world.walker(own).unwrap().walk.speed);
    assert_eq!(speed, (RULES == RECORDED_RULES).then_some(s(1.5)));
}

#[test]
fn a_message_holds_its_inputs_in_order() {
    let mut queue = InputQueue::new().with_delay(0);
    assert_eq!(queue.accept(&read("answer.inputs")), Ok(1));
    let inputs = [(); 3].map(|()| queue.take()).map(|it| (it.vector, it.buttons, it.aim));
    let idle = (v(0.5, -0.25), 0, v(0, 0));
    assert_eq!(inputs, [idle, idle, (v(0.5, -0.25), 0x102, v(40, -1))]);
}
