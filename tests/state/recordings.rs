//! Recording and replaying.

use bitfall::record::{self, Player, RULES, Recorder, ReplayError};
use bitfall::state::{FormatError, Kind, SliceSource, Source};
use bitfall::{Command, Error, Force, Limits, Material, Setup, World};
use bitfall_tests::script::{Script, append, saved};
use bitfall_tests::seeded;
use proptest::prelude::*;

use crate::forge::block;
use crate::{Roomy, TICKS, trickle};

/// The tick and digest at which playing ended, and why.
fn replay(source: impl Source) -> (u32, u64, Result<(), ReplayError>) {
    let mut storage = Roomy::new();
    let mut world = World::open(&mut storage);
    let result = Player::start(source, &mut world).and_then(|mut player| {
        for steps in 1.. {
            if !player.advance(&mut world)? {
                break;
            }
            assert!(steps <= TICKS, "no recording here is that long");
        }
        assert_eq!(player.advance(&mut world), Ok(false));
        Ok(())
    });
    (world.tick(), world.digest(), result)
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_replay_ends_where_the_run_did(seed: u64, every in 0..99u16, most in 1..99usize) {
        let script = Script::random(seed, TICKS);
        let (bytes, digest) = (script.record(every), script.storage_at(TICKS).world().digest());
        prop_assert_eq!(replay(SliceSource::new(&bytes)), (TICKS as u32, digest, Ok(())));
        prop_assert_eq!(replay(trickle(&bytes, most)), (TICKS as u32, digest, Ok(())));

        let summary = record::inspect(&bytes).unwrap();
        prop_assert_eq!(summary.state, saved(&script.storage().world()));
        prop_assert_eq!(summary.commands, script.ticks.concat().len() as u64);
        prop_assert_eq!((summary.ticks, summary.digest), (TICKS as u64, digest));
    }
}

/// A recording of ten ticks, in which a change at `tick` went unrecorded.
fn with_secret_change(tick: u32, digest_every: u16) -> Vec<u8> {
    let mut storage = Script::new(Setup::new(8, 8, Limits::new().with_particles(1)), 0).storage();
    let (mut world, mut bytes) = (storage.world(), Vec::new());
    let Ok(recorder) = Recorder::start(&world, append(&mut bytes));
    let mut recorder = recorder.with_digest_every(digest_every);
    while world.tick() < 10 {
        if world.tick() == tick {
            world.add_material(Material::new()).unwrap();
        }
        world.step().unwrap();
        let Ok(()) = recorder.stepped(&world);
    }
    let Ok(_) = recorder.finish(&world);
    bytes
}

#[test]
fn the_first_digest_that_differs_is_reported() {
    for (changed, every, found) in [(4, 1, 5), (4, 4, 8), (9, 4, 10)] {
        let (at, digest, result) = replay(SliceSource::new(&with_secret_change(changed, every)));
        let Err(ReplayError::Mismatch { tick, computed, .. }) = result else {
            panic!("{result:?}")
        };
        assert_eq!((at, tick, computed), (found, found, digest));
    }
}

#[test]
fn nothing_cut_or_damaged_is_played() {
    let script = Script::random(8, 12);
    let bytes = script.record(1);
    for at in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 1 << (at % 8);
        let damage = match at {
            0..4 => FormatError::NotA(Kind::Recording),
            24..28 => FormatError::NotA(Kind::State),
            _ => FormatError::Damaged,
        };
        for (bytes, error) in [(&bytes[..at], FormatError::Truncated), (&damaged, damage)] {
            assert_eq!(record::inspect(bytes), Err(error.into()), "byte {at}");
            assert_eq!(replay(trickle(bytes, 64)).2, Err(error.into()), "byte {at}");
        }
    }
    let (tick, digest, _) = replay(SliceSource::new(&bytes[..bytes.len() - 1]));
    assert_eq!((tick, digest), (12, script.storage_at(12).world().digest()), "played to the cut");
}

#[test]
fn a_lost_entry_is_damage() {
    const STEP: usize = 14 + 12;
    const END: usize = 14 + 9;
    let mut bytes = Script::new(Setup::new(8, 8, Limits::new().with_particles(1)), 3).record(1);
    let end = bytes.len() - END;
    bytes.drain(end - 2 * STEP..end - STEP);
    assert_eq!(record::inspect(&bytes), Err(FormatError::Damaged.into()));
}

#[test]
fn other_rules_and_later_versions_are_named() {
    let other = block(b"BFRC\x01\x00", 0, &(RULES + 1).to_le_bytes());
    assert_eq!(record::inspect(&other), Err(ReplayError::Rules { version: RULES + 1 }));
    let newer = block(b"BFRC\x07\x00", 0, &[]);
    assert_eq!(record::inspect(&newer), Err(FormatError::Newer { version: 7 }.into()));
}

#[test]
fn a_recording_from_earlier_rules_plays_to_its_end_and_says_where_it_strays() {
    let opening = block(b"BFRC\x01\x00", 0, &(RULES - 1).to_le_bytes());
    for (change_at, strays) in [(10, 0), (6, 5)] {
        let mut bytes = with_secret_change(change_at, 1);
        bytes[..opening.len()].copy_from_slice(&opening);
        let mut storage = Roomy::new();
        let mut world = World::open(&mut storage);
        let mut player = Player::start(SliceSource::new(&bytes), &mut world).unwrap();
        let errors: Vec<_> = (0..11).filter_map(|_| player.advance(&mut world).err()).collect();
        assert_eq!(errors, vec![ReplayError::Rules { version: RULES - 1 }; strays]);
        assert_eq!((world.tick(), player.is_over()), (10, true));
    }
}

#[test]
fn a_users_force_needs_its_code() {
    let mut storage = Script::new(Setup::new(8, 8, Limits::new().with_particles(1)), 0).storage();
    let (mut world, mut bytes) = (storage.world(), Vec::new());
    let Ok(mut recorder) = Recorder::start(&world, append(&mut bytes));
    let Ok(()) = recorder.applied(Command::AddForce(Force::User(0)));
    let Ok(()) = recorder.stepped(&world);
    drop(recorder);
    let mut player = Player::start(SliceSource::new(&bytes), &mut world).unwrap();
    assert_eq!(player.advance(&mut world), Err(ReplayError::Step(Error::MissingForce(0))));
}

#[test]
fn a_loop_of_ones_own_is_given_each_command_and_step() {
    let script = Script::random(4, 9);
    let (bytes, mut storage) = (script.record(4), Roomy::new());
    let mut world = World::open(&mut storage);
    let mut player = Player::start(SliceSource::new(&bytes), &mut world).unwrap();
    for commands in &script.ticks {
        for &command in commands {
            assert_eq!(player.next_command(), Ok(Some(command)));
            let _ = world.apply(command);
        }
        assert_eq!((player.next_command(), player.is_over()), (Ok(None), false));
        world.step().unwrap();
        assert_eq!(player.check(&world), Ok(()));
    }
    assert_eq!((player.next_command(), player.is_over()), (Ok(None), true));
    world.step().unwrap();
    assert!(matches!(player.check(&world), Err(ReplayError::Mismatch { tick: 10, .. })));
}
