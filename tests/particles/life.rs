//! Spawning, fading, dying and escaping, and the commands that cause them.

use bitfall::{
    Burst, Cause, Edges, Emitter, Error, Event, Limits, Material, MaterialId, Particle, Region,
    Setup, Spray, StaticStorage, Store, Terrain, Vec2, World,
};
use bitfall_std::HeapStorage;
use bitfall_tests::drawing::Drawing;
use bitfall_tests::seeded;
use bitfall_tests::shorthand::*;
use proptest::prelude::*;

use crate::{empty, first, throw};

fn causes(world: &World<'_>) -> Vec<Cause> {
    let cause =
        |event: &Event| if let Event::Death(death) = event { Some(death.cause) } else { None };
    world.events().iter().filter_map(cause).collect()
}

#[test]
fn a_particle_shines_fades_and_dies() {
    let mut storage = empty(10, 10);
    let mut world = storage.world();
    throw(&mut world, Material::new().with_life(3, 4), v(5, 5), Vec2::ZERO);
    throw(&mut world, Material::new(), v(6, 6), Vec2::ZERO);
    for alpha in [1.0, 1.0, 1.0, 1.0, 0.75, 0.5, 0.25] {
        assert_eq!((first(&world).alpha.to_f64(), causes(&world)), (alpha, vec![]));
        world.step().unwrap();
    }
    assert_eq!(causes(&world), [Cause::Faded]);
    run(&mut world, 70_000);
    assert_eq!(
        (world.particles().len(), first(&world).position, first(&world).alpha.to_f64()),
        (1, v(6, 6), 1.0)
    );
}

#[test]
fn what_leaves_an_open_world_dies_and_the_rest_live() {
    let mut storage = HeapStorage::new(
        &Setup::new(10, 10, Limits::new().with_particles(9)).with_edges(Edges::Open),
    )
    .unwrap();
    let mut world = storage.world();
    let material = world.add_material(Material::new()).unwrap();
    for (tag, (x, y)) in
        [(9, 0), (0, 0), (-9, 0), (0, 9), (1, 1), (0, -9), (200, 200)].into_iter().enumerate()
    {
        world.spawn(Particle::new(v(5, 5), v(x, y), material).with_tag(tag as u8)).unwrap();
    }
    world.step().unwrap();
    assert_eq!(causes(&world), [Cause::Left; 5]);
    assert_eq!(world.particles().map(|particle| particle.tag).collect::<Vec<_>>(), [4, 1]);
}

#[test]
fn a_buried_particle_escapes_or_dies() {
    let escape = |solid: Region, position, velocity| {
        let mut storage =
            Drawing::new(100, 100, |_, _| false).storage(Limits::new().with_particles(1));
        let mut world = storage.world();
        throw(&mut world, Material::new(), position, velocity);
        world.fill(solid).unwrap();
        world.step().unwrap();
        let pixel = |particle: Particle| (particle.position.x.floor(), particle.position.y.floor());
        world.particles().next().map(pixel).ok_or(causes(&world))
    };
    let block = Region::Rect { origin: v(40, 85), size: v(20, 15) };
    assert_eq!(escape(block, v(42.5, 90.5), v(0.1, 0)), Ok((60, 90)), "along its path");
    assert_eq!(escape(block, v(42.5, 90.5), Vec2::ZERO), Ok((39, 90)), "with no path");
    assert_eq!(escape(block, v(50.5, 87.5), v(0, 3)), Ok((50, 84)), "with a blocked one");
    let all = Region::Rect { origin: v(0, 1), size: v(100, 100) };
    assert_eq!(escape(all, v(50, 32.5), Vec2::ZERO), Ok((50, 0)));
    assert_eq!(escape(all, v(50, 33.5), Vec2::ZERO), Err(vec![Cause::Buried]));
}

#[test]
fn a_burst_pushes_by_distance_and_mass() {
    let mut storage = empty(1000, 100);
    let mut world = storage.world();
    for (mass, x) in [(1, 100), (1, 125), (4, 75), (1, 356)] {
        throw(&mut world, Material::new().with_mass(s(mass)), v(x, 50), Vec2::ZERO);
    }
    world.burst(Burst::new(v(100, 50)).with_push(s(50), s(8))).unwrap();
    let velocities: Vec<_> = world.particles().map(|particle| particle.velocity).collect();
    assert_eq!(velocities, [v(0, -8), v(4, 0), v(-1, 0), Vec2::ZERO]);
}

#[test]
fn a_bursts_sparks_fill_a_disc_and_the_surplus_is_counted() {
    let mut storage = empty(100, 100);
    let mut world = storage.world();
    let spark = world.add_material(Material::new()).unwrap();
    assert_eq!(world.burst(Burst::new(v(50, 50)).with_sparks(1200, s(4), spark)), Ok(200));
    assert!(
        world.particles().all(|spark| spark.position == v(50, 50) && norm(spark.velocity) <= 4.0)
    );
    let inner = world.particles().filter(|spark| norm(spark.velocity) < 2.0).count();
    assert_near(inner as f64, 250.0, 40.0);
    assert_eq!(world.spawn(first(&world)), Err(Error::Full(Store::Particles)));
    assert_eq!(world.clear_particles(Region::Disc { center: v(50, 51), radius: s(1) }), 1000);
}

#[test]
fn a_spray_finds_the_only_free_pixel() {
    let mut storage =
        Drawing::new(64, 64, |x, y| (x, y) != (9, 40)).storage(Limits::new().with_particles(50));
    let mut world = storage.world();
    let spray = Spray::new(v(-10, -10), world.add_material(Material::new()).unwrap());
    assert_eq!(world.spray(spray.with_size(v(30, 30)), 20), Ok(20));
    assert_eq!(world.spray(spray.with_size(v(100, 100)), 20), Ok(0));
    assert!(
        world
            .particles()
            .all(|grain| (grain.position.x.floor(), grain.position.y.floor()) == (9, 40))
    );
}

#[test]
fn an_emitter_adds_up_fractions_and_stops() {
    let mut storage = empty(10, 10);
    let mut world = storage.world();
    let spray = Spray::new(v(5, 5), world.add_material(Material::new()).unwrap());
    world.set_emitter(0, Emitter::new(spray, s(0.75)).with_ticks(Some(8))).unwrap();
    let counts = [(); 10].map(|()| world.step().map(|_| world.particles().len()).unwrap());
    assert_eq!((counts, world.emitter(0)), ([0, 1, 2, 3, 3, 4, 5, 6, 6, 6], None));
    world.set_emitter(1, Emitter::new(spray, s(1000))).unwrap();
    assert_eq!(world.step().unwrap().particles, 6);
    world.stop_emitter(1).unwrap();
    assert_eq!(world.step().unwrap().particles, 0);
}

#[test]
fn bad_set_ups_and_commands_are_refused() {
    let mut storage = StaticStorage::<8, 4>::new();
    let mut refusal = |setup: Setup<'_>| World::create(&mut storage, &setup).err();
    let too_small = |store, needed, room| Some(Error::StorageTooSmall { store, needed, room });
    assert_eq!(
        refusal(Setup::new(16_385, 1, Limits::new().with_particles(8))),
        Some(Error::BadSize)
    );
    assert_eq!(
        refusal(Setup::new(8, 8, Limits::new().with_particles(9))),
        too_small(Store::Particles, 9, 8)
    );
    assert_eq!(
        refusal(Setup::new(8, 8, Limits::new().with_particles(8)).with_terrain(Terrain::Blank)),
        too_small(Store::Terrain, 8, 4)
    );
    let mut world =
        World::create(&mut storage, &Setup::new(8, 8, Limits::new().with_particles(8))).unwrap();
    let particle = Particle::new(v(1, 1), Vec2::ZERO, MaterialId(0));
    assert_eq!(world.spawn(particle), Err(Error::Unknown(Store::Materials)));
    let material = world.add_material(Material::new()).unwrap();
    assert_eq!(world.spawn(Particle::new(v(8, 1), Vec2::ZERO, material)), Err(Error::OutsideWorld));
    assert_eq!(
        world.carve(Region::Disc { center: v(1, 1), radius: s(1) }),
        Err(Error::TerrainNotWritable)
    );
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_region_covers_the_pixels_whose_centres_it_contains(
        x in -40..160, y in -40..160, a in -4..100, b in -4..100, disc: bool, solid: bool,
    ) {
        let (point, size) = (v(x, y) * s(0.25), v(a, b) * s(0.25));
        let region = if disc { Region::Disc { center: point, radius: size.x } } else { Region::Rect { origin: point, size } };
        let mut storage = Drawing::new(29, 31, |_, _| !solid).storage(Limits::new());
        let mut world = storage.world();
        if solid { world.fill(region) } else { world.carve(region) }.unwrap();
        let wanted = Drawing::new(29, 31, |x, y| region.contains(v(x, y) + v(0.5, 0.5)) == solid);
        prop_assert_eq!(world.terrain(), wanted.mask(), "{:?}", wanted);
    }
}
