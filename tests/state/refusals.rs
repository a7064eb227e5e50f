//! Bytes that are refused, the reason given, and the world afterwards.

use bitfall::state::{self, FormatError, Kind, SliceSource, Source};
use bitfall::{Body, Emitter, MAX_SPEED, Segment, Shape, Spray, Store, Terrain, Vec2, World};
use bitfall::{Command, Error, Limits, Material, MaterialId, Particle, Setup, StaticStorage};
use bitfall_tests::script::{Script, saved};
use bitfall_tests::seeded;
use bitfall_tests::shorthand::{s, v};
use proptest::prelude::*;

use crate::forge::{block, edited};
use crate::{Roomy, TICKS, trickle};

fn sample() -> Vec<u8> {
    saved(&Script::random(5, TICKS).storage_at(30).world())
}

/// The error for `bytes`, which must be the same however they are read.
fn refusal(bytes: &[u8]) -> FormatError {
    let mut storage = Roomy::new();
    let mut world =
        World::create(&mut storage, &Setup::new(9, 9, Limits::new().with_particles(9))).unwrap();
    let before = world.digest();
    let error = world.restore(bytes).unwrap_err();
    assert_eq!(world.digest(), before, "a slice is checked before anything changes");
    assert_eq!(state::inspect(bytes), Err(error));

    assert_eq!(world.restore_from(&mut trickle(bytes, 7)), Err(error));
    assert_eq!(world.digest(), World::open(&mut Roomy::new()).digest(), "an empty world is left");
    world.step().unwrap();
    error
}

#[test]
fn every_truncation_is_cut() {
    let bytes = sample();
    for len in 0..bytes.len() {
        assert_eq!(refusal(&bytes[..len]), FormatError::Truncated, "{len} bytes");
    }
}

#[test]
fn every_flipped_bit_is_damage() {
    let bytes = sample();
    for bit in 0..8 * bytes.len() {
        let mut damaged = bytes.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        let expected = if bit < 32 { FormatError::NotA(Kind::State) } else { FormatError::Damaged };
        assert_eq!(refusal(&damaged), expected, "bit {bit}");
    }
}

#[test]
fn a_later_version_is_newer() {
    let error = refusal(&block(b"BFST\x03\x00", 0, b"whatever the future holds"));
    assert_eq!(error, FormatError::Newer { version: 3 });
    assert_eq!(error.to_string(), "the format is newer (version 3) than this build's (2)");
}

#[test]
fn a_state_too_big_for_the_storage_names_the_store() {
    let bytes = saved(
        &Script::new(Setup::new(8, 8, Limits::new().with_particles(65)), 0).storage().world(),
    );
    let error = World::open(&mut StaticStorage::<64>::new()).restore(&bytes).unwrap_err();
    let too_small = Error::StorageTooSmall { store: Store::Particles, needed: 65, room: 64 };
    assert_eq!(error, FormatError::Refused(too_small));
}

#[test]
fn a_short_buffer_is_left_alone_and_a_failed_writer_is_not_called_again() {
    let mut storage = Script::random(5, TICKS).storage_at(30);
    let (world, needed) = (storage.world(), sample().len());
    let mut buffer = vec![7; needed - 1];
    assert_eq!(world.save(&mut buffer), Err(FormatError::NoRoom { needed: needed as u32 }));
    assert!(buffer.iter().all(|&byte| byte == 7));

    let mut calls = 0;
    let result = world.save_with(|_| {
        calls += 1;
        Err("full")
    });
    assert_eq!((result, calls), (Err("full"), 1));
}

#[test]
fn a_source_that_fails_or_changes_leaves_a_valid_world() {
    struct Changing<'a>(SliceSource<'a>, Vec<&'a [u8]>);
    impl Source for Changing<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> Result<usize, FormatError> {
            self.0.read(buffer)
        }
        fn rewind(&mut self) -> bool {
            self.0 = SliceSource::new(self.1.remove(0));
            true
        }
    }
    let (bytes, mut storage) = (sample(), Roomy::new());
    let mut world = World::open(&mut storage);
    let mut source = Changing(SliceSource::new(&[]), vec![&bytes, &bytes[..bytes.len() - 20]]);
    assert_eq!(world.restore_from(&mut source), Err(FormatError::Truncated));
    assert_eq!((world.size(), world.particles().len()), ((0, 0), 0));

    let mut broken = |_: &mut [u8]| Err(FormatError::ReadFailed);
    assert_eq!(world.restore_from(&mut broken), Err(FormatError::ReadFailed));
    let mut boastful = |buffer: &mut [u8]| Ok(buffer.len() + 1);
    assert_eq!(world.restore_from(&mut boastful), Err(FormatError::ReadFailed));
}

#[test]
fn what_no_world_can_hold_is_invalid() {
    let setup = Setup::new(5, 1, Limits::new().with_particles(1).with_emitters(0))
        .with_terrain(Terrain::Blank);
    let mut storage = Script::new(setup, 0).storage();
    let particle = Particle::new(Vec2::ZERO, Vec2::from_raw(1, 0), MaterialId(0));
    for command in [Command::AddMaterial(Material::new()), Command::Spawn(particle)] {
        storage.world().apply(command).unwrap();
    }
    let bytes = saved(&storage.world());
    // Offsets are from the end: a material (19 bytes), a particle (20) and terrain (1), each after
    // a tag and a count (5).
    let with = |back: usize, new: &[u8]| refusal(&overwritten(&bytes, back, new)).to_string();
    let (material, particle) = (50, 26);
    assert_eq!(with(1, &[0b100]), "terrain byte 0 is invalid");
    assert_eq!(with(6, &[99]), "the data has an invalid count");
    assert_eq!(with(material, &[0; 4]), "material 0 is invalid");
    assert_eq!(with(material - 4, &[0xff; 4]), "material 0 is invalid");
    assert_eq!(with(particle + 4, &[2]), "the data has an invalid count");
    assert_eq!(with(particle + 4, &[0]), "the data has an invalid section");
    let too_fast = (MAX_SPEED.raw() + 1).to_le_bytes();
    let bad: [(usize, &[u8]); 6] = [
        (0, &[0, 0, 5, 0]),
        (4, &[0xff; 4]),
        (8, &too_fast),
        (12, &i32::MIN.to_le_bytes()),
        (18, &[1]),
        (18, &[0x80]),
    ];
    for (offset, new) in bad {
        assert_eq!(with(particle - offset, new), "particle 0 is invalid", "at {offset}");
    }
    let unknown = edited(&bytes, |contents| contents.extend([200, 1, 0, 0, 0]));
    assert_eq!(refusal(&unknown).to_string(), "the data has an invalid section");
    let no_width = edited(&bytes, |contents| contents[0] = 0);
    assert_eq!(refusal(&no_width), FormatError::Refused(Error::BadSize));
}

/// The state of a 9 x 9 world with one material, after `commands`.
fn small_state(limits: Limits, commands: &[Command]) -> Vec<u8> {
    let mut storage = Script::new(Setup::new(9, 9, limits), 0).storage();
    storage.world().add_material(Material::new()).unwrap();
    commands.iter().for_each(|&command| _ = storage.world().apply(command).unwrap());
    saved(&storage.world())
}

/// A state with `new` in place of the bytes from `back` before the end of its contents.
fn overwritten(state: &[u8], back: usize, new: &[u8]) -> Vec<u8> {
    edited(state, |contents| {
        let at = contents.len() - back;
        contents[at..at + new.len()].copy_from_slice(new);
    })
}

#[test]
fn a_world_of_no_size_has_room_for_nothing() {
    let bytes = small_state(Limits::new().with_particles(1), &[]);
    let flat = edited(&bytes, |contents| contents[..4].fill(0));
    assert_eq!(refusal(&flat), FormatError::Refused(Error::BadSize));
}

#[test]
fn a_body_that_breaks_one_rule_is_invalid() {
    let body = Body::new(Shape::Disc(s(1)), v(4, 4), MaterialId(0)).with_velocity(v(1, 0));
    let bytes = small_state(Limits::new().with_bodies(1), &[Command::SpawnBody(body)]);
    // From the end of the body, by the table of values.
    let (radius, x, vx, material, steer, step_height, resting) = (63, 59, 51, 43, 35, 23, 4);
    let word = |value: f64| s(value).raw().to_le_bytes().to_vec();
    for (back, good, bad) in [
        (radius, word(1.0 / 32.0), word(0.03)),
        (x, word(9.5), word(10.5)),
        (vx, word(256.0), word(256.01)),
        (material, vec![0], vec![1]),
        (steer, word(-1.0), word(-1.01)),
        (step_height, word(64.0), word(64.01)),
        (resting, vec![0], vec![1]),
        (resting - 1, vec![15], vec![16]),
    ] {
        assert_eq!(state::inspect(&overwritten(&bytes, back, &good)).err(), None, "at {back}");
        assert_eq!(refusal(&overwritten(&bytes, back, &bad)).to_string(), "body 0 is invalid");
    }
}

#[test]
fn sprites_must_fit_the_limit_and_have_their_bytes() {
    let sprite = Body::new(Shape::Sprite { width: 3, height: 3 }, v(4, 4), MaterialId(0));
    let limits = Limits::new().with_bodies(2).with_sprite_bytes(6);
    let bytes = small_state(limits, &[Command::SpawnBody(sprite); 2]);
    // The second body's height, before the rest of it and the section of 6 sprite bytes.
    let with_height = |height| overwritten(&bytes, 2 + 59 + 5 + 6, &[height]);
    assert_eq!(state::inspect(&with_height(3)).err(), None);
    assert_eq!(refusal(&with_height(4)).to_string(), "body 1 is invalid");
    assert_eq!(refusal(&with_height(2)).to_string(), "the data has an invalid count");
}

#[test]
fn a_segment_or_an_emitter_that_breaks_one_rule_is_invalid() {
    let line = Command::AddSegment(Segment::new(v(0, 0), v(0, 1)));
    let bytes = small_state(Limits::new().with_segments(1), &[line]);
    for y in [0, 20_481] {
        let forged = overwritten(&bytes, 6, &s(y).raw().to_le_bytes());
        assert_eq!(refusal(&forged).to_string(), "segment 0 is invalid");
    }
    let emitter = Emitter::new(Spray::new(v(1, 1), MaterialId(0)), s(1)).with_ticks(Some(1));
    let bytes = small_state(Limits::new().with_emitters(1), &[Command::SetEmitter(0, emitter)]);
    let (ticks, material) = (6, 13);
    for forged in [overwritten(&bytes, ticks, &[0]), overwritten(&bytes, material, &[1])] {
        assert_eq!(refusal(&forged).to_string(), "emitter slot 0 is invalid");
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    /// Overflow checks are on, so a broken invariant would panic in a step.
    #[test]
    fn whatever_is_accepted_is_canonical_and_runs(seed in 0..64u64, at: usize, byte: u8) {
        let bytes = edited(&saved(&Script::random(seed, 12).storage_at(12).world()), |contents| {
            // Mostly the head and the tables, where the bytes vary most in meaning.
            let len = if at % 4 == 0 { contents.len() } else { contents.len().min(250) };
            contents[at / 4 % len] = byte;
        });
        let mut storage = Roomy::new();
        let mut world = World::open(&mut storage);
        if world.restore(&bytes).is_ok() {
            prop_assert_eq!(saved(&world), bytes);
            for _ in 0..4 {
// A user's force is refused.
 let _ = world.step();
}
            prop_assert!(state::inspect(&saved(&world)).is_ok());
        }
    }
}

#[test]
fn a_body_that_rotates_needs_a_world_with_rotation() {
    let limits = Limits::new().with_bodies(1);
    let body = Body::new(Shape::Disc(s(1)), v(4, 4), MaterialId(0));
    let state = |limits, body| small_state(limits, &[Command::SpawnBody(body)]);
    let rotating = state(limits.with_rotation(true), body.with_rotates(true));
    // The same head but for that flag.
    let [with, without] =
        [true, false].map(|it| state(limits.with_walkers(1).with_rotation(it), body));
    let flag = with[12..].iter().zip(&without[12..]).position(|(a, b)| a != b).unwrap();
    assert_eq!(state::inspect(&rotating).err(), None);
    assert_eq!(refusal(&edited(&rotating, |it| it[flag] = 0)).to_string(), "body 0 is invalid");
}

#[test]
fn a_contact_must_be_between_bodies_that_there_are() {
    let mut storage = Script::new(Setup::new(9, 9, Limits::new().with_bodies(1)), 0).storage();
    let mut world = storage.world();
    let stuff = world.add_material(Material::new()).unwrap();
    world.add_force(bitfall::Gravity::DEFAULT).unwrap();
    let id = world.spawn_body(Body::new(Shape::Box(v(2, 2)), v(2, 8), stuff)).unwrap();
    world.steer(id, v(0.1, 0)).unwrap();
    bitfall_tests::shorthand::run(&mut world, 3);
    // It ends with its contact with the floor: two indices, a normal and two impulses.
    let bytes = saved(&world);
    for (back, good, bad) in [(16, [0, 0], [1, 0]), (14, [255, 255], [1, 0])] {
        assert_eq!(overwritten(&bytes, back, &good), bytes);
        assert_eq!(refusal(&overwritten(&bytes, back, &bad)).to_string(), "contact 0 is invalid");
    }
}
