//! Naming the first field that differs.

use bitfall::state::{self, FormatError};
use bitfall::{Air, Body, Command, Emitter, Gravity, Limits, Material, MaterialId, Particle};
use bitfall::{Region, Scalar, Setup, Shape, Share, Spray, Terrain, Vec2};
use bitfall_tests::script::{Script, saved};
use bitfall_tests::seeded;
use proptest::prelude::*;

use crate::forge::edited;

/// The difference that two commands make, which must be the same for live and saved worlds.
fn between(first: Command, second: Command) -> String {
    let setup = Setup::new(20, 20, Limits::new().with_particles(4).with_bodies(1))
        .with_terrain(Terrain::Blank);
    let [mut a, mut b] = [first, second].map(|command| {
        let mut storage = Script::new(setup, 0).storage();
        storage.world().add_material(Material::new()).unwrap();
        storage.world().apply(command).unwrap();
        storage
    });
    let (a, b) = (a.world(), b.world());
    assert_eq!(state::diff(&saved(&a), &saved(&b)), Ok(a.diff(&b)));
    assert_eq!(a.diff_saved(&saved(&b)), Ok(a.diff(&b)));
    a.diff(&b).map_or("same".into(), |difference| difference.to_string())
}

#[test]
fn the_thing_and_the_field_are_named() {
    let nothing = Command::StopEmitter(0);
    let still = Particle::new(Vec2::from_int(1, 1), Vec2::ZERO, MaterialId(0));
    let moving = Particle::new(still.position, Vec2::from_f64(0.0, -1.5), MaterialId(0));
    let spray = Spray::new(Vec2::ZERO, MaterialId(0));
    let emitter = |spray| Command::SetEmitter(1, Emitter::new(spray, Scalar::ONE));
    let air = |density| Command::AddForce(Air::new(density).into());
    let dot = Region::Rect { origin: Vec2::from_int(11, 7), size: Vec2::from_int(1, 1) };
    let spawn = Command::Spawn;
    let disc = |y| {
        Command::SpawnBody(Body::new(Shape::Disc(Scalar::ONE), Vec2::from_int(5, y), MaterialId(0)))
    };
    let cases = [
        (nothing, nothing, "same"),
        (nothing, spawn(still), "particle, count: 0 against 1"),
        (spawn(still), spawn(moving), "particle 0, velocity.y: 0 against -1.5"),
        (spawn(still), spawn(still.with_tag(200)), "particle 0, status.tag: 0 against 200"),
        (disc(5), disc(6), "body 0, position.y: 5 against 6"),
        (air(Share::HALF), air(Share::ONE), "force 0, air.density: 0.5 against 1"),
        (
            air(Share::ONE),
            Command::AddForce(Gravity::DEFAULT.into()),
            "force 0: Air against Gravity",
        ),
        (nothing, emitter(spray), "emitter slot 1: absent against present"),
        (
            emitter(spray),
            emitter(spray.with_tag(1)),
            "emitter slot 1, emitter.spray.tag: 0 against 1",
        ),
        (nothing, Command::Fill(dot), "terrain pixel (11, 7), solid: false against true"),
    ];
    for (first, second, expected) in cases {
        assert_eq!(between(first, second), expected);
    }
}

#[test]
fn bad_bytes_are_an_error_even_after_a_difference() {
    let [a, b] = [1, 2].map(|seed| saved(&Script::random(seed, 1).storage().world()));
    assert_eq!(state::diff(&a, &b[..b.len() - 1]), Err(FormatError::Truncated));
    assert_eq!(state::diff(&a[..a.len() - 1], &b), Err(FormatError::Truncated));
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn no_saved_bit_escapes_a_difference(seed in 0..64u64, bit: usize) {
        let bytes = saved(&Script::random(seed, 12).storage_at(12).world());
        let other = edited(&bytes, |contents| {
            let at = bit / 8 % contents.len();
            contents[at] ^= 1 << (bit % 8);
        });
        prop_assert_ne!(state::diff(&bytes, &other), Ok(None));
    }
}

#[test]
fn the_pixel_that_is_named_is_not_one_that_both_have() {
    let line = |width| {
        Command::Fill(Region::Rect { origin: Vec2::from_int(9, 7), size: Vec2::from_int(width, 1) })
    };
    assert_eq!(between(line(2), line(3)), "terrain pixel (11, 7), solid: false against true");
}
