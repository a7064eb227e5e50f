//! Particles and ground as one cycle.

use bitfall::Kind::*;
use bitfall::{
    Body, BodyId, Cause, CodePath, Debris, Emitter, Event, Explosion, Material, MaterialId,
    Particle, Shape, Spray,
};
use bitfall_tests::shorthand::*;
use bitfall_tests::soak::{GrainWatch, Tally};

use crate::*;

fn settling(world: &mut World<'_>, kind: Kind) -> MaterialId {
    world.add_material(surface(0.1, 0.5).with_settles(Some(kind))).unwrap()
}

/// Steps until all have settled, with as many pixels and particles in all at each tick.
fn keep_count(world: &mut World<'_>, kind: Kind, all: usize) {
    let mut watch = GrainWatch::new(world);
    for _ in 0..1500 {
        let dropped = world.step().unwrap();
        watch.judge(world, dropped, &mut Tally::default()).unwrap();
        assert_eq!(world.kinds().count(kind) as usize + world.particles().len(), all);
        if world.particles().len() == 0 && !world.is_flowing() {
            return;
        }
    }
    panic!("{:?} has not settled\n{}", world.particles().next(), picture(world));
}

#[test]
fn a_blast_throws_sand_and_all_of_it_settles_again() {
    let mut storage =
        field(100, 70, |x, y| if (x, y) == (50, 45) { Rock } else { only(Sand, y >= 40) });
    let mut world = storage.world();
    let debris = Debris::new(settling(&mut world, Sand), s(6));
    assert_eq!(world.explode(Explosion::new(v(50, 42), s(12)).with_debris(debris)), Ok(0));
    assert!(world.particles().len() > 250 && world.kinds().at(50, 45) == Rock);
    keep_count(&mut world, Sand, 2999);
}

#[test]
fn a_blast_leaves_water() {
    let mut storage = field(30, 30, |x, _| if x < 15 { Water } else { Solid });
    let mut world = storage.world();
    let debris = Debris::new(settling(&mut world, Sand), s(1));
    world.explode(Explosion::new(v(15, 15), s(2)).with_debris(debris)).unwrap();
    assert_eq!((world.kinds().count(Water), world.particles().len()), (450, 6));
}

#[test]
fn an_emitter_pours_a_heap_or_fills_a_pond() {
    for (kind, rate) in [(Sand, 1), (Sand, 20), (Water, 4)] {
        let mut storage = field(120, 70, |_, _| Free);
        let mut world = storage.world();
        let spout = Spray::new(v(60, 5), settling(&mut world, kind)).with_spread(s(0.25));
        world.set_emitter(0, Emitter::new(spout, s(rate)).with_ticks(Some(600 / rate))).unwrap();
        run(&mut world, 600 / rate);
        keep_count(&mut world, kind, 600);
        let tops: Vec<_> = (0..120).filter_map(|x| top(&world, kind, x)).collect();
        match kind {
            Water => assert_eq!(tops, [65; 120]),
            _ => assert!(*tops.iter().min().unwrap() < 57, "{}", picture(&world)),
        }
    }
}

#[test]
fn grains_that_rest_on_one_spot_take_a_pixel_each() {
    let mut storage = field(9, 30, |x, _| only(Rock, x != 4));
    let mut world = storage.world();
    let grain = settling(&mut world, Sand);
    (0..20).for_each(|_| world.spawn(Particle::new(v(4.5, 29.5), v(0, 0), grain)).unwrap());
    keep_count(&mut world, Sand, 20);
    assert_eq!(top(&world, Sand, 4), Some(10));
}

#[test]
fn a_grain_that_settles_under_water_raises_it_and_is_reported() {
    let mut storage = field(1, 30, |_, y| only(Water, y >= 20));
    let mut world = storage.world();
    let grain = settling(&mut world, Sand);
    world.spawn(Particle::new(v(0.5, 3), v(0, 0), grain).with_tag(7)).unwrap();
    while world.particles().len() > 0 && world.tick() < 200 {
        world.step().unwrap();
    }
    assert!(
        matches!(world.events(), [.., Event::Death(it)] if (it.cause, it.tag) == (Cause::Settled, 7))
    );
    assert_eq!((top(&world, Water, 0), top(&world, Sand, 0)), (Some(19), Some(29)));
}

#[test]
fn grains_settle_on_a_body_and_never_in_it() {
    let mut storage = field(60, 50, |_, _| Free);
    let mut world = storage.world();
    let grain = settling(&mut world, Sand);
    for (shape, at) in [(Shape::Box(v(15.5, 9.3)), v(18.3, 40)), (Shape::Disc(s(7)), v(44.6, 43))] {
        world.spawn_body(Body::new(shape, at, grain).with_kinematic(true)).unwrap();
    }
    world.spray(Spray::new(v(0, 0), grain).with_size(v(60, 25)), 700).unwrap();
    let mut watch = GrainWatch::new(&world);
    for _ in 0..400 {
        let dropped = world.step().unwrap();
        watch.judge(&world, dropped, &mut Tally::default()).unwrap();
    }
    // Those in the wedge under the disc have no pixel to take until it goes.
    world.despawn_body(BodyId { index: 1, generation: 0 }).unwrap();
    keep_count(&mut world, Sand, 700);
    assert!(top(&world, Sand, 18).unwrap() < 35);
}

#[test]
fn particles_bounce_off_sand_and_slow_down_in_water() {
    let fall = |kind| {
        let mut storage = field(20, 200, |_, y| only(kind, y >= 20));
        let mut world = storage.world();
        world.remove_force(0).unwrap();
        let ball = world.add_material(surface(1.0, 0.0)).unwrap();
        world.spawn(Particle::new(v(10, 10), v(0, 4), ball)).unwrap();
        run(&mut world, 5);
        world.particles().next().unwrap().velocity.y.to_f64()
    };
    assert_eq!([fall(Free), fall(Sand)], [4.0, -4.0]);
    assert_near(fall(Water), 4.0 * (7f64 / 8.0).powi(6), 1e-3);
}

#[test]
fn sand_that_covers_a_particle_never_takes_it_through_a_wall() {
    let mut storage =
        field(40, 60, |x, y| if x == 20 { Solid } else { only(Sand, x < 20 && y < 30) });
    let mut world = storage.world();
    let bead = world.add_material(Material::new()).unwrap();
    world.spray(Spray::new(v(15, 50), bead).with_size(v(5, 9)).with_spread(s(1)), 30).unwrap();
    run(&mut world, 200);
    assert_eq!(world.particles().filter(|it| it.position.x < s(20)).count(), 30);
}

#[test]
fn the_cached_map_and_normals_follow_moving_sand() {
    // The second is too large for a cell of the map to be a pixel.
    for (width, height) in [(200, 90), (2600, 2100)] {
        let mut storages = [(); 2].map(|()| HeapStorage::new(&setup(width, height)).unwrap());
        let paths = [CodePath::Scalar, CodePath::Vector];
        for (storage, mut path) in storages.iter_mut().zip(paths) {
            let mut world = storage.world();
            world.add_force(Gravity::DEFAULT).unwrap();
            let ball = world.add_material(surface(1.0, 0.0)).unwrap();
            world.fill_with(rect(0, 80, 200, 3), Rock).unwrap();
            world
                .spray(Spray::new(v(0, 0), ball).with_size(v(200, 60)).with_spread(s(0.3)), 640)
                .unwrap();
            for tick in 0..240 {
                if tick % 80 == 10 {
                    world.fill_with(rect(30 + tick / 2, 20, 12, 14), Sand).unwrap();
                }
                world.step_with(&[], &mut path).unwrap();
            }
        }
        assert_eq!(storages[0].world_ref().diff(&storages[1].world_ref()), None);
    }
}
