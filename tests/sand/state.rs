//! Saving, rolling back, room and refusals.

use bitfall::Kind::*;
use bitfall::rollback::Snapshot;
use bitfall::{Error, StaticStorage, Storage};
use bitfall_tests::script::saved;
use bitfall_tests::shorthand::*;

use crate::*;

#[test]
fn a_state_and_a_snapshot_go_on_as_the_world_does() {
    let mut storage = patchwork(5, 131, 50, &[Free, Free, Sand, Water, Rock]);
    let mut snapshot = Snapshot::new(storage.clone());
    let mut world = storage.world();
    for _ in 0..12 {
        let mut copy = HeapStorage::restore(&saved(&world)).unwrap();
        snapshot.take(&world).unwrap();
        world.carve(rect(20, 20, 90, 9)).unwrap();
        run(&mut world, 3);
        snapshot.restore(&mut world).unwrap();
        run(&mut world, 7);
        run(&mut copy.world(), 7);
        assert_eq!(world.diff(&copy.world()), None);
    }
}

#[test]
fn stepping_only_the_terrain_is_a_whole_step_where_nothing_else_can_move() {
    let toy = Setup::new(64, 64, Limits::NONE).with_terrain(Terrain::Kinds(Mask::EMPTY));
    let mut storages = [(); 2].map(|()| HeapStorage::new(&toy).unwrap());
    let [mut whole, mut only] = storages.each_mut().map(|storage| {
        let mut world = storage.world();
        world.add_force(Gravity::DEFAULT).unwrap();
        world.fill_with(rect(20, 0, 20, 10), Kind::Sand).unwrap();
        world.fill_with(rect(10, 20, 20, 10), Kind::Water).unwrap();
        world
    });
    while whole.is_flowing() {
        whole.step().unwrap();
        only.step_terrain().unwrap();
        assert_eq!(only.digest(), whole.digest());
    }
    assert_eq!(only.kinds().at(30, 63), Kind::Sand);

    let mut storage = field(8, 8, |_, _| Kind::Sand);
    assert_eq!(storage.world().step_terrain(), Err(bitfall::Error::NotOnlyTerrain));
    assert_eq!(storage.world().tick(), 0);
}

#[test]
fn a_difference_names_the_pixel() {
    let [first, second] =
        [Solid, Sand].map(|kind| field(20, 9, |x, y| only(kind, (x, y) == (13, 8))));
    let difference = first.world_ref().diff(&second.world_ref()).unwrap();
    assert_eq!(difference.to_string(), "terrain pixel (13, 8), loose: false against true");
}

#[test]
fn a_rollback_copies_only_the_tiles_near_what_moved() {
    let mut storage = field(1024, 512, |_, _| Free);
    let mut snapshot = Snapshot::new(storage.clone());
    let corners = [(0, 0), (1000, 0), (0, 480), (1000, 480)];
    for (x, y) in corners {
        storage.world().fill_with(rect(x, y, 8, 8), Sand).unwrap();
    }
    snapshot.take(&storage.world()).unwrap();
    run(&mut storage.world(), 8);
    // Behind the world's back, so that only a copy of these bytes would remove it.
    let far = (64..440).flat_map(|y| (0..128).map(move |x| y * 128 + x));
    far.clone().for_each(|at| storage.lend().into_raw().1[at] = 0xff);
    snapshot.restore(&mut storage.world()).unwrap();
    assert!(far.clone().all(|at| std::mem::take(&mut storage.lend().into_raw().1[at]) == 0xff));
    assert_eq!(storage.world().diff(&snapshot.world()), None);
}

#[test]
fn a_pixel_takes_at_most_four_bits_and_plain_terrain_one() {
    for (width, height) in [(64, 64), (320, 200), (4096, 4096), (16_384, 64), (16_384, 16_384)] {
        let (kinds, pixels) = (setup(width, height), usize::from(width) * usize::from(height));
        assert!(2 * (kinds.terrain_bytes() + kinds.kind_bytes()) <= pixels, "{width} x {height}");
        assert_eq!(kinds.with_terrain(Terrain::Blank).kind_bytes(), 0);
    }
}

#[test]
fn refusals_name_their_cause_and_change_nothing() {
    const LEDGE: Mask<'_> = bitfall::mask! { "..##" };
    let refusal = |terrain| {
        let mut storage = HeapStorage::new(&setup(4, 1).with_terrain(terrain)).unwrap();
        let (mut world, before) = (storage.clone(), storage.world().digest());
        let error = world.world().fill_with(rect(0, 0, 2, 1), Sand).unwrap_err();
        assert_eq!(
            (world.world().stamp(LEDGE, (0, 0), Sand), world.world().digest()),
            (Err(error), before)
        );
        error.to_string()
    };
    assert_eq!(refusal(Terrain::ReadOnly(LEDGE)), "the world has no writable terrain");
    assert!(
        refusal(Terrain::Blank).contains("cannot hold sand: its terrain was not set up with kinds")
    );
    assert_eq!(setup(5, 1).with_terrain(Terrain::Kinds(LEDGE)).check(), Err(Error::TerrainSize));

    let small = Setup::new(8, 8, Limits::new()).with_terrain(Terrain::Kinds(Mask::EMPTY));
    let error = World::create(&mut StaticStorage::<0, 8>::new(), &small).unwrap_err();
    assert_eq!(error, Error::NoRoomForKinds);
}

#[test]
fn its_bytes_are_those_of_the_c_header() {
    for (width, height) in [(1, 1), (64, 16), (65, 17), (1000, 300)] {
        let (w, h) = (usize::from(width), usize::from(height));
        let records = (w.div_ceil(64) + 1) * h.div_ceil(16);
        let bytes = w.div_ceil(8) * h * 2 + (w + h) / 8 * 24 + 64 + records * 8;
        assert_eq!(setup(width, height).kind_bytes(), bytes);
    }
}
