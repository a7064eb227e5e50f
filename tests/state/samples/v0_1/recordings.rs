use bitfall::record::{self, Player, RULES, ReplayError};
use bitfall::state::SliceSource;
use bitfall::*;
use bitfall_tests::shorthand::{s, v};

use super::{id, read, recorded, states};

/// The rules of release 0.1.
const RECORDED_RULES: u32 = 1;

/// Every command, in the order of their tags. Two steps follow each.
fn commands() -> [Command; 27] {
    let (dust, ship, rock) = (MaterialId(0), id(0, 0), id(0, 1));
    let spray = Spray::new(v(4, 4), dust).with_size(v(8, 2)).with_spread(s(0.5)).with_tag(2);
    let debris = Debris::new(dust, s(1.5)).with_tag(3);
    let sprite = Body::new(Shape::Sprite { width: 8, height: 2 }, v(30, 10), dust);
    let patch = SpritePatch::split(Mask::new(8, 2, &[0x18, 0xff]).unwrap()).next().unwrap();
    [
        Command::AddForce(Gravity::new(v(0, 0.5), s(3)).into()),
        Command::SetForce(0, Wind::new(v(1, 0), Share::from_f64(0.25)).into()),
        Command::RemoveForce(0),
        Command::AddMaterial(Material::new()),
        Command::SetMaterial(dust, states::ember().with_life(200, 9)),
        Command::SetEmitter(1, Emitter::new(spray, s(0.5)).with_ticks(Some(9))),
        Command::StopEmitter(1),
        Command::Spawn(Particle::new(v(50, 5), v(0, 1), dust).with_tag(1)),
        Command::Spray(spray, 5),
        Command::Burst(Burst::new(v(50, 20)).with_sparks(6, s(2), dust).with_push(s(9), s(1))),
        Command::ClearParticles(Region::Rect { origin: v(0, 0), size: v(16, 16) }),
        Command::Carve(Region::Disc { center: v(8, 40), radius: s(4) }),
        Command::Fill(Region::Rect { origin: v(16, 40), size: v(48, 8) }),
        Command::Explode(Explosion::new(v(56, 40), s(3)).with_debris(debris).with_push(s(6), s(2))),
        Command::SpawnBody(Body::new(Shape::Disc(s(2)), v(20, 20), dust)),
        Command::DespawnBody(ship),
        Command::SpawnBody(states::crate_body()),
        Command::SetBody(rock, sprite),
        Command::Steer(rock, v(-1, 0)),
        Command::SetVelocity(rock, v(0.5, 0)),
        Command::Impulse(rock, v(0, -0.25)),
        Command::Teleport(rock, v(40, 12)),
        Command::PatchSprite(rock, patch),
        Command::Shatter(rock, debris),
        Command::AddSegment(Segment::new(v(0, 30), v(9, 31))),
        Command::ClearSegments,
        Command::AddForce(Attractor::new(v(32, 24), s(-0.5), s(12)).into()),
    ]
}

#[test]
fn a_recording_plays_to_its_end_and_under_its_own_rules_to_the_bit() {
    let (bytes, mut storage) = (read("every-command.bfr"), states::empty());
    let mut world = storage.world();
    let mut player = Player::start(SliceSource::new(&bytes), &mut world).unwrap();
    while !player.is_over() {
        match player.advance(&mut world) {
            Ok(_) => {}
            Err(ReplayError::Rules { version: RECORDED_RULES, .. }) if RULES > RECORDED_RULES => {}
            Err(error) => panic!("{error}"),
        }
    }
    assert_eq!((world.tick(), world.bodies().count(), world.forces().len()), (54, 0, 1));
    assert!(world.is_solid(v(20, 44)) && !world.is_solid(v(56, 41)), "a floor with a crater");
}

#[test]
fn it_holds_every_command_at_its_tick() {
    let bytes = read("every-command.bfr");
    let summary = record::inspect(&bytes).unwrap();
    assert_eq!((summary.ticks, summary.commands), (54, 27));
    assert_eq!(recorded(&bytes), (0..).step_by(2).zip(commands()).collect::<Vec<_>>());
}
