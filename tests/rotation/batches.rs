//! The contact solver's vector path, against its scalar one.

use bitfall::Storage;
use bitfall::storage::{Memory, MemoryRef};
use bitfall_tests::tumble::Lots;

use super::*;

/// A storage with just so much scratch for batches.
struct Rationed(HeapStorage, Vec<i32>);

impl Storage for Rationed {
    fn lend(&mut self) -> Memory<'_> {
        let mut memory = self.0.lend();
        memory.add_batches(&mut self.1);
        memory
    }

    fn lend_ref(&self) -> MemoryRef<'_> {
        self.0.lend_ref()
    }
}

/// 150 mixed bodies that fall on a floor and on a lift, under tilted gravity.
fn crowd(seed: u64, rotates: bool) -> HeapStorage {
    let mut lots = Lots(bitfall::Random::new(seed));
    let setup = Setup::new(400, 90, LIMITS.with_polygons(150));
    let mut storage = furnished(&setup, Material::new(), [lots.between(-0.1, 0.1), G]);
    let mut world = storage.world();
    let lift = Body::new(Shape::Box(v(150, 4)), v(200, 86), STUFF).with_kinematic(true);
    add(&mut world, lift.with_velocity(v(0.1, -0.05)));
    for at in 0..150 {
        let mut body = lots.body(&mut world, 6.0).with_mass(Some(s(lots.between(1.0, 9.0))));
        body.position = v(10 + at % 30 * 13, 76 - at / 30 * 13);
        if !rotates {
            body.shape = if at % 2 == 0 { Shape::Disc(s(6)) } else { Shape::Box(v(11, 9)) };
        }
        add(&mut world, body.with_rotates(rotates));
    }
    storage
}

#[test]
fn any_room_for_batches_gives_the_same_bits() {
    #[cfg(target_arch = "x86_64")]
    let has_vectors = is_x86_feature_detected!("avx2");
    #[cfg(not(target_arch = "x86_64"))]
    let has_vectors = false;
    for seed in seeds(4) {
        let start = crowd(seed, seed % 2 == 0);
        let mut all = [0, 3000, 40_000].map(|words| Rationed(start.clone(), vec![0; words]));
        for tick in 0..80 {
            let [none, some, plenty] = all.each_mut().map(|storage| {
                let mut world = World::open(storage);
                world.step().map(|_| world.digest()).unwrap()
            });
            assert_eq!([some, plenty], [none; 2], "seed {seed}, tick {tick}");
        }
        // Only a batch's fields are as large as this.
        let is_used = |it: &Rationed| it.1.iter().any(|&word| word > 1 << 20);
        assert_eq!([is_used(&all[1]), is_used(&all[2])], [has_vectors; 2], "seed {seed}");
    }
}
