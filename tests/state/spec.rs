//! The examples of `docs/formats.md`, in both directions.

use bitfall::record::{Player, RULES};
use bitfall::state::SliceSource;
use bitfall::{Air, Command, Limits, Mask, Material, MaterialId, Particle, Setup, Terrain, World};
use bitfall_std::HeapStorage;
use bitfall_tests::script::{Script, saved};
use bitfall_tests::shorthand::v;

use crate::Roomy;
use crate::forge::block;

/// Checks that the page's example of this name is `written`.
fn assert_example(name: &str, written: &[u8]) {
    assert!(bitfall_tests::spec::example(name) == written, "`{name}` is now {written:02x?}");
}

fn setup() -> Setup<'static> {
    let terrain = Terrain::Writable(Mask::new(4, 2, &[0x00, 0xf0]).unwrap());
    Setup::new(4, 2, Limits::new().with_particles(1).with_materials(1).with_emitters(1))
        .with_terrain(terrain)
}

#[test]
fn a_state() {
    let mut storage = HeapStorage::new(&setup()).unwrap();
    let mut world = storage.world();
    world.add_force(Air::DEFAULT).unwrap();
    world.add_material(Material::new().with_life(2, 3)).unwrap();
    world.spawn(Particle::new(v(1.5, 0.5), v(-1, 0), MaterialId(0)).with_tag(9)).unwrap();
    let bytes = saved(&world);
    assert_example("state", &bytes);
    assert_eq!(block(b"BFST\x01\x00", 0, &bytes[12..bytes.len() - 8]), bytes);
    assert!(HeapStorage::restore(&bytes).unwrap().world().particles().eq(world.particles()));
}

#[test]
fn a_recording() {
    let script = Script::new(setup(), 2).at(0, [Command::AddForce(Air::DEFAULT.into())]);
    let (state, digest) = (saved(&script.storage().world()), script.storage_at(2).world().digest());
    let entries = [("apply", &[1, 0, 0, 0, 0, 0, 8][..]), ("step", &[2, 2, 0, 0])];
    entries.iter().for_each(|(name, contents)| assert_example(name, contents));

    let opening = block(b"BFRC\x01\x00", 0, &RULES.to_le_bytes());
    assert_example("opening", &block(b"BFRC\x01\x00", 0, &[1, 0, 0, 0]));
    let (mut bytes, end) = ([opening, state].concat(), [&[0][..], &digest.to_le_bytes()].concat());
    for contents in [entries[0].1, entries[1].1, &end] {
        bytes.extend(block(&[], u64::from_le_bytes(*bytes.last_chunk().unwrap()), contents));
    }
    assert_eq!(script.record(60), bytes);

    let mut storage = Roomy::new();
    let mut world = World::open(&mut storage);
    let mut player = Player::start(SliceSource::new(&bytes), &mut world).unwrap();
    while player.advance(&mut world).unwrap() {}
    assert_eq!((world.tick(), world.forces()), (2, &[Air::DEFAULT.into()][..]));
}
