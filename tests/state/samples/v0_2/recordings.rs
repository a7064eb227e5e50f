use bitfall::record::{self, Player, RULES, ReplayError};
use bitfall::state::SliceSource;
use bitfall::*;
use bitfall_std::HeapStorage;
use bitfall_tests::shorthand::{s, v};

use super::{RECORDED_RULES, id, load, read, recorded, scripted};

const DUST: MaterialId = MaterialId(0);

/// What the actions of `events.toml` give: one a tick, but for the last, which gives three.
fn actions() -> Vec<(u32, Command)> {
    let (hero, wheel, axle) = (id(0, 0), id(1, 0), JointId::default());
    let arrow = Mask::new(3, 2, &[0b0100_0000, 0b1110_0000]).unwrap();
    let cone = Cone::new(Angle::HALF, Angle::from_degrees(45), s(1), s(2));
    let commands = [
        Command::Jump(hero, s(2)),
        Command::CutJump(hero),
        Command::DropThrough(hero),
        Command::ReportContacts(false),
        Command::Stamp(StampPatch::split(arrow, (80, 40), Kind::Rock).next().unwrap()),
        Command::FillWith(
            Region::Capsule { from: v(70, 10), to: v(80, 12), radius: s(2) },
            Kind::Water,
        ),
        Command::Fan(Spray::new(v(20, 8), DUST), cone, 5),
        Command::SetSpin(wheel, Angle::from_degrees(45)),
        Command::SetTorque(wheel, s(0.5)),
        Command::ImpulseAt(wheel, v(0, -1), v(44, 20)),
        Command::AddJoint(Joint::hinge(wheel, None, v(40, 20))),
        Command::SetMotor(axle, Some(Motor::new(s(0.0625), s(3)))),
        Command::SetTarget(axle, v(41, 20)),
        Command::RemoveJoint(axle),
        Command::AddChain(Chain::new(v(50, 4), v(62, 4), 2, DUST)),
        Command::AddSegment(Segment::circle(v(60, 50), s(5))),
        Command::SetForce(0, Turbulence::new(s(0.5), s(8), 30).with_seed(3).into()),
        Command::RemoveEffect(Effect::ForceArea { force: 0, origin: v(0, 0), size: v(96, 64) }),
        Command::AddEffect(Effect::ForceMaterial { force: 0, material: DUST }),
    ];
    (0..).map(|nth| nth.min(16)).zip(commands).collect()
}

#[test]
fn every_action_gives_its_command_at_its_tick() {
    assert_eq!(scripted(&load("events.toml")), actions());
}

#[test]
fn a_recording_holds_those_and_every_other_new_command() {
    let others = [
        Command::SetWalk(id(0, 0), Some(Walk::new(s(2)))),
        Command::SetParticle(1, Particle::new(v(9, 9), v(1, 0), DUST)),
        Command::RemoveParticle(0),
        Command::AddPolygon(Polygon::new(&[v(0, 0), v(4, 0), v(0, 4)]).unwrap()),
    ];
    let expected = [actions(), others.map(|command| (17, command)).into()].concat();
    assert_eq!(recorded(&read("every-command.bfr")), expected);
}

#[test]
fn it_plays_to_its_end_and_under_its_own_rules_to_the_bit() {
    let bytes = read("every-command.bfr");
    let mut storage = HeapStorage::restore(record::inspect(&bytes).unwrap().state).unwrap();
    let mut world = storage.world();
    let mut player = Player::start(SliceSource::new(&bytes), &mut world).unwrap();
    while !player.is_over() {
        match player.advance(&mut world) {
            Ok(_) => {}
            Err(ReplayError::Rules { version: RECORDED_RULES, .. }) if RULES > RECORDED_RULES => {}
            Err(error) => panic!("{error}"),
        }
    }
    assert_eq!((world.tick(), world.particles().len(), world.joints().count()), (20, 4, 2));
    assert_eq!(world.kinds().count(Kind::Rock), 4);
}
