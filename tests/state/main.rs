//! Saved states and recordings.

mod difference;
mod forge;
mod recordings;
mod refusals;
mod samples;
mod spec;

use bitfall::state::{self, FormatError, SliceSource};
use bitfall::{Air, Command, Error, Limits, Mask, Region, Scalar, Setup, StaticStorage, Terrain};
use bitfall::{Emitter, Material, MaterialId, Spray, Store, Vec2, World};
use bitfall_std::HeapStorage;
use bitfall_tests::drawing::Drawing;
use bitfall_tests::script::{Script, saved};
use bitfall_tests::seeded;
use proptest::prelude::*;

/// More of everything than a random script asks for.
type Roomy = StaticStorage<300, 777, 12, 400, 20, 9, 5, 40, 3, 5, 1, 8, 1300, 12, 3, 3>;

const TICKS: usize = 60;

/// A source that cannot be rewound, and gives at most `most` bytes at a time.
fn trickle(mut bytes: &[u8], most: usize) -> impl state::Source {
    move |buffer: &mut [u8]| {
        let len = buffer.len().min(most);
        std::io::Read::read(&mut bytes, &mut buffer[..len]).map_err(|_| FormatError::ReadFailed)
    }
}

/// Plays both to the script's end, and compares what they show as well as their digests.
fn assert_same_future(script: &Script, a: &mut World<'_>, b: &mut World<'_>) {
    for end in a.tick() as usize + 1..=TICKS {
        script.play(a, end);
        script.play(b, end);
        assert!(a.particles().eq(b.particles()), "particles at tick {end}");
        assert_eq!((a.events(), a.digest()), (b.events(), b.digest()), "tick {end}");
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn saving_and_restoring_at_any_tick_changes_nothing(seed: u64, tick in 0..TICKS) {
        let script = Script::random(seed, TICKS);
        let mut original = script.storage_at(tick);
        let bytes = saved(&original.world());
        let mut copy = HeapStorage::restore(&bytes).unwrap();
        prop_assert_eq!(&saved(&copy.world()), &bytes);
        assert_same_future(&script, &mut original.world(), &mut copy.world());
    }

    #[test]
fn every_state_that_commands_reach_can_be_restored(seed: u64) {
    let script = Script::random(seed, TICKS);
    let mut storage = script.storage();
    for end in 1..=TICKS {
        script.play(&mut storage.world(), end);
        prop_assert_eq!(state::inspect(&saved(&storage.world())).err(), None, "tick {}", end);
    }
}

#[test]
fn larger_storage_changes_nothing(seed: u64) {
        let script = Script::random(seed, TICKS);
        let mut roomy = Roomy::new();
        let mut world = World::create(&mut roomy, &script.setup).unwrap();
        assert_same_future(&script, &mut script.storage().world(), &mut world);
    }

    #[test]
    fn nothing_of_the_world_before_a_restore_is_left(seed: u64, other: u64, most in 1..99usize) {
        let (script, before) = (Script::random(seed, TICKS), Script::random(other, TICKS));
        let mut roomy = Roomy::new();
        let mut world = World::create(&mut roomy, &before.setup).unwrap();
        before.play(&mut world, TICKS);
        let mut original = script.storage_at(20);
        world.restore_from(&mut trickle(&saved(&original.world()), most)).unwrap();
        prop_assert!(world.events().is_empty());
        assert_same_future(&script, &mut original.world(), &mut world);
    }

    #[test]
    fn slice_stream_length_and_digest_agree(seed: u64) {
        let mut storage = Script::random(seed, TICKS).storage_at(TICKS);
        let world = storage.world();
        let bytes = saved(&world);
        prop_assert_eq!(world.saved_len(), bytes.len());
        prop_assert_eq!(world.save(&mut [0; 8192]).map(<[u8]>::to_vec), Ok(bytes.clone()));
        prop_assert!(bytes.ends_with(&world.digest().to_le_bytes()));
        let summary = state::inspect(&bytes).unwrap();
        prop_assert_eq!((summary.tick, summary.digest), (TICKS as u32, world.digest()));
    }
}

#[test]
fn read_only_terrain_is_the_same_in_flash_and_in_storage() {
    let make = |rows: &'static [u8]| {
        let terrain = Terrain::ReadOnly(Mask::new(5, 2, rows).unwrap());
        saved(
            &HeapStorage::new(
                &Setup::new(5, 2, Limits::new().with_particles(1)).with_terrain(terrain),
            )
            .unwrap()
            .world(),
        )
    };
    let baked = make(&[0b0000_0000, 0b1101_1000]).leak();
    assert_eq!(baked, make(&[0b0000_0111, 0b1101_1010]), "bits past the width are not saved");

    let mut chip = StaticStorage::<1>::new();
    let mut chip = World::open(&mut chip);
    let no_room = Error::StorageTooSmall { store: Store::Terrain, needed: 2, room: 0 };
    assert_eq!(chip.restore(baked), Err(FormatError::Refused(no_room)));
    chip.restore_in_place(baked).unwrap();
    assert!(baked.as_ptr_range().contains(&chip.terrain().bytes().as_ptr()));

    assert_eq!(chip.restore(&make(&[1 << 7, 0])), Err(FormatError::Refused(no_room)));
    chip.step().unwrap();
    chip.restore(&saved(&HeapStorage::restore(baked).unwrap().world())).unwrap();
    assert!(baked.as_ptr_range().contains(&chip.terrain().bytes().as_ptr()), "it keeps its own");

    let mut desktop = HeapStorage::restore(baked).unwrap();
    for mut world in [chip, desktop.world()] {
        assert_eq!(world.terrain().bytes(), [0, 0b1101_1000]);
        let hole = Region::Disc { center: Vec2::ZERO, radius: Scalar::from_int(9) };
        assert_eq!(world.apply(Command::Carve(hole)), Err(Error::TerrainNotWritable));
        assert_eq!(saved(&world), baked);
    }
}

#[test]
fn a_stopped_emitter_leaves_no_trace() {
    let mut storage = HeapStorage::new(&Setup::new(8, 8, Limits::new())).unwrap();
    let mut world = storage.world();
    world.add_material(Material::new()).unwrap();
    let before = world.digest();
    world.set_emitter(1, Emitter::new(Spray::new(Vec2::ZERO, MaterialId(0)), Scalar::ONE)).unwrap();
    assert_ne!(world.digest(), before);
    world.stop_emitter(1).unwrap();
    assert_eq!(world.digest(), before);
}

#[test]
fn a_world_of_no_size_saves_and_restores() {
    let bytes = saved(&World::open(&mut Roomy::new()));
    let mut storage = Script::random(1, TICKS).storage_at(9);
    storage.world().restore(&bytes).unwrap();
    assert_eq!(saved(&storage.world()), bytes);
    assert_eq!(HeapStorage::restore(&bytes).unwrap().world().size(), (0, 0));
}

#[test]
fn a_stream_is_left_just_after_the_state() {
    let mut storage = Script::random(2, TICKS).storage_at(9);
    let bytes = [saved(&storage.world()), b"next".to_vec()].concat();
    let mut source = SliceSource::new(&bytes);
    storage.world().restore_from(&mut source).unwrap();
    assert_eq!(source.rest(), b"next");
}

#[test]
fn saving_and_restoring_allocate_nothing() {
    let mut storage = Script::random(3, TICKS).storage_at(TICKS);
    let counted = allocation_counter::measure(|| {
        let mut buffer = [0; 8192];
        let bytes = storage.world().save(&mut buffer).unwrap();
        storage.world().restore(bytes).unwrap();
        assert_eq!(storage.world().diff_saved(bytes), Ok(None));
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn terrain_in_flash_gives_way_to_other_terrain_that_just_fits() {
    let setup = |rows: &'static [u8]| {
        let terrain = Terrain::ReadOnly(Mask::new(8, 2, rows).unwrap());
        Setup::new(8, 2, Limits::new().with_particles(1)).with_terrain(terrain)
    };
    let mut chip = StaticStorage::<1, 2>::new();
    let mut world = World::create(&mut chip, &setup(&[1, 2])).unwrap();
    world.restore(&saved(&HeapStorage::new(&setup(&[3, 4])).unwrap().world())).unwrap();
    assert_eq!(world.terrain().bytes(), [3, 4]);
}

/// The reader takes 2,048 bytes at a time, and each force moves what follows by 5.
#[test]
fn a_long_state_is_restored_wherever_its_numbers_and_rows_are_split() {
    let caves = Drawing::caves(1, 149);
    let mut storage = caves.storage(Limits::new().with_particles(250));
    let mut world = storage.world();
    let spray = Spray::new(Vec2::ZERO, world.add_material(Material::new()).unwrap());
    world.spray(spray.with_size(Vec2::from_int(99, 99)).with_spread(Scalar::ONE), 250).unwrap();
    for _ in 0..4 {
        world.add_force(Air::DEFAULT).unwrap();
        let mut copy = HeapStorage::restore(&saved(&world)).unwrap();
        assert!(copy.world().particles().eq(world.particles()));
        assert_eq!(copy.world().terrain(), caves.mask());
    }
}

#[test]
fn the_widest_terrain_is_restored() {
    let stripes = Drawing::new(bitfall::MAX_SIDE, 3, |x, y| x % 7 == y);
    let bytes = saved(&stripes.storage(Limits::NONE).world());
    assert_eq!(HeapStorage::restore(&bytes).unwrap().world().terrain(), stripes.mask());
}

#[test]
fn a_pile_and_a_sensor_in_it_go_on_alike_once_restored() {
    use bitfall::{Body, Gravity, Shape};
    let limits = Limits::new().with_bodies(4).with_overlaps(4).with_events(64);
    let mut original = HeapStorage::new(&Setup::new(20, 20, limits)).unwrap();
    let mut world = original.world();
    let stuff = world.add_material(Material::new()).unwrap();
    world.add_force(Gravity::DEFAULT).unwrap();
    let block =
        |side, y| Body::new(Shape::Box(Vec2::from_int(side, side)), Vec2::from_int(10, y), stuff);
    for body in [18, 14, 10].map(|y| block(4, y)) {
        // Steered, since a pile that sleeps keeps no contacts.
        let id = world.spawn_body(body).unwrap();
        world.steer(id, Vec2::from_f64(0.1, 0.0)).unwrap();
    }
    world.spawn_body(block(12, 14).with_sensor(true).with_kinematic(true)).unwrap();
    bitfall_tests::shorthand::run(&mut world, 2);
    let mut copy = HeapStorage::restore(&saved(&world)).unwrap();
    let mut copy = copy.world();
    for tick in 0..10 {
        assert_eq!(copy.digest(), world.digest(), "tick {tick}");
        assert_eq!(copy.step(), world.step());
        assert_eq!(copy.events(), world.events(), "tick {tick}");
    }
}

#[test]
fn a_pile_with_more_contacts_than_bodies_is_restored() {
    use bitfall::{Body, Gravity, Shape};
    let mut original =
        HeapStorage::new(&Setup::new(20, 20, Limits::new().with_bodies(15))).unwrap();
    let mut world = original.world();
    let stuff = world.add_material(Material::new()).unwrap();
    world.add_force(Gravity::DEFAULT).unwrap();
    // A pyramid, in which each brick lies on two.
    for (row, place) in (0..5).flat_map(|row| (row..5).map(move |place| (row, place))) {
        let at = Vec2::from_int(2 + 4 * place - 2 * row, 18 - 4 * row);
        let id = world.spawn_body(Body::new(Shape::Box(Vec2::from_int(4, 4)), at, stuff)).unwrap();
        world.steer(id, Vec2::from_int(0, 1)).unwrap();
    }
    bitfall_tests::shorthand::run(&mut world, 3);
    let mut copy = HeapStorage::restore(&saved(&world)).unwrap();
    assert_eq!(copy.world().diff(&world), None);
}
