//! Storage that is sized by a set-up, and storage that is only read.

use bitfall::memory::Access;
use bitfall::{
    Edge, Edges, Limits, Mask, Setup, StaticStorage, Storage, Terrain, World, draw, storage_for,
};
use bitfall_tests::script::{Script, saved};
use bitfall_tests::shorthand::v;

const LIMITS: Limits = Limits::new()
    .with_particles(128)
    .with_bodies(6)
    .with_sprite_bytes(24)
    .with_segments(5)
    .with_materials(9)
    .with_emitters(3)
    .with_events(17)
    .with_walkers(2)
    .with_overlaps(4)
    .with_effects(7)
    .with_joints(10)
    .with_polygons(11);
const SETUP: Setup = Setup::new(65, 64, LIMITS)
    .with_terrain(Terrain::Kinds(Mask::EMPTY))
    .with_edges(Edges::all(Edge::Wrap));
const KIND_BYTES: usize = SETUP.kind_bytes();

#[test]
fn a_set_up_gives_each_parameter_its_own_limit() {
    let mut storage: StaticStorage<
        128,
        { 9 * 64 },
        6,
        24,
        5,
        9,
        3,
        17,
        2,
        4,
        1,
        7,
        KIND_BYTES,
        6,
        10,
        11,
    > = <storage_for!(SETUP)>::new();
    assert_eq!(World::create(&mut storage, &SETUP).unwrap().limits(), LIMITS);
}

/// What a renderer, a query and a save each see.
fn seen(world: &World<'_, impl Access>) -> String {
    let runs: Vec<_> = draw::bodies(world).flat_map(|figure| figure.runs()).collect();
    let ray = world.cast_ray(v(0, 0), v(64, 64), u16::MAX);
    format!("{:?}", (saved(world), world.events(), runs, ray))
}

fn check_readers(script: &Script, mut storage: impl Storage + Sync) {
    script.play(&mut World::create(&mut storage, &script.setup).unwrap(), 30);
    let alone = seen(&World::open(&mut storage));
    let read = || seen(&World::read(&storage));
    let (there, here) = std::thread::scope(|scope| {
        let other = scope.spawn(read);
        (read(), other.join().unwrap())
    });
    assert_eq!([&there, &here], [&alone; 2]);
}

#[test]
fn two_readers_at_once_see_what_the_owner_sees() {
    let mut bodies = 0;
    for script in (0..12).map(|seed| Script::random(seed, 30)) {
        let mut storage = script.storage();
        check_readers(&script, &mut storage);
        check_readers(&script, <storage_for!(SETUP)>::new());
        bodies += storage.world_ref().bodies().count();
    }
    assert!(bodies > 10, "{bodies}");
}
