//! Snapshots against saved states, and what they leave uncopied.

use bitfall::memory::{Memory, MemoryRef};
use bitfall::rollback::{Game, Snapshot};
use bitfall::{Error, Limits, Random, Region, Setup, StaticStorage, Storage, Terrain, World};
use bitfall_std::HeapStorage;
use bitfall_tests::script::saved;
use bitfall_tests::seeded;
use bitfall_tests::shorthand::v;
use proptest::prelude::*;

use crate::arena::{Arena, Pad};
use crate::session::blank;
use crate::terrain::scribble;

proptest! {
    #![proptest_config(seeded(40))]

    /// The twin goes through saved states, and so keeps nothing of what it held before.
    #[test]
    fn snapshots_in_any_order_do_what_saved_states_do(seed: u64) {
        let (random, (mut game, mut storage)) = (&mut Random::new(seed), Arena::start(seed));
        let mut twin = storage.clone();
        let mut kept = vec![(Snapshot::new(storage.clone()), saved(&storage.world())); 3];
        let (mut world, mut twin) = (storage.world(), twin.world());
        for _ in 0..150 {
            let (snapshot, state) = &mut kept[random.below(3) as usize];
            match random.below(12) {
                0 | 1 => {
                    snapshot.take(&world).unwrap();
                    *state = saved(&world);
                    prop_assert_eq!(&saved(&snapshot.world()), state);
                }
                2 | 3 => {
                    snapshot.restore(&mut world).unwrap();
                    twin.restore(state).unwrap();
                }
                4 => [&mut world, &mut twin].into_iter().for_each(|world| world.restore(state).unwrap()),
                5 => {
                    let count = random.below(20);
                    scribble(&mut twin, &mut random.clone(), count);
                    scribble(&mut world, random, count);
                }
                _ => {
                    let pads = [Pad::random(random), Pad::random(random)];
                    game.step(&mut world, &pads).unwrap();
                    game.step(&mut twin, &pads).unwrap();
                }
            }
            prop_assert_eq!(world.digest(), twin.digest());
        }
    }
}

/// Lends its storage with one byte of terrain, and the last particle's last word, marked afresh.
struct Marked(HeapStorage);

impl Storage for Marked {
    fn lend(&mut self) -> Memory<'_> {
        let (particles, terrain) = self.0.lend().into_raw();
        (terrain[0], particles[499]) = (0xff, 7);
        self.0.lend()
    }

    fn lend_ref(&self) -> MemoryRef<'_> {
        self.0.lend_ref()
    }
}

#[test]
fn unchanged_terrain_and_unused_room_are_not_copied() {
    let mut storage = blank(256, 256);
    let mut snapshot = Snapshot::new(Marked(storage.clone()));
    let mut world = storage.world();
    snapshot.take(&world).unwrap();
    // The first copy wiped the marks, and the second must leave them.
    snapshot.take(&world).unwrap();
    let before = world.digest();
    for x in 0..12 {
        world.fill(Region::Rect { origin: v(20 + 19 * x, 240 - 19 * x), size: v(9, 9) }).unwrap();
    }
    snapshot.restore(&mut world).unwrap();
    assert!(snapshot.world().terrain().is_solid(0, 0));
    assert_eq!((world.digest(), storage.lend().into_raw().0[499]), (before, 0));
}

#[test]
fn a_snapshot_serves_other_worlds_and_other_sizes() {
    let (mut first, mut second) = (blank(64, 64), blank(64, 64));
    scribble(&mut first.world(), &mut Random::new(1), 4);
    scribble(&mut second.world(), &mut Random::new(2), 4);
    let (mut snapshot, digest) = (Snapshot::new(blank(64, 64)), first.world().digest());
    snapshot.take(&first.world()).unwrap();
    snapshot.restore(&mut second.world()).unwrap();
    assert_eq!(second.world().digest(), digest);

    let setup = Setup::new(20, 99, Limits::new().with_particles(1)).with_terrain(Terrain::Blank);
    let mut world = World::create(&mut second, &setup).unwrap();
    snapshot.restore(&mut world).unwrap();
    assert_eq!(world.digest(), digest);

    let mut empty = Snapshot::new(StaticStorage::<0>::new());
    assert!(matches!(empty.take(&world), Err(Error::StorageTooSmall { .. })));
    assert_eq!((empty.restore(&mut world), world.digest()), (Err(Error::BadSize), digest));
}
