use bitfall::*;
use bitfall_std::HeapStorage;
use bitfall_tests::shorthand::{run, s, v};

use super::{id, read};

const FIRST: MaterialId = MaterialId(0);
pub(super) const ARROW: [u8; 2] = [0b0100_0000, 0b1110_0000];

pub(super) fn empty() -> HeapStorage {
    let limits = Limits::new().with_particles(99).with_bodies(4).with_sprite_bytes(8);
    let setup = Setup::new(64, 48, limits.with_segments(2)).with_seed(7);
    HeapStorage::new(&setup.with_terrain(Terrain::Blank)).unwrap()
}

pub(super) fn ember() -> Material {
    let surface = bitfall_tests::shorthand::surface(0.75, 0.125);
    surface.with_mass(s(2)).with_grip(s(1.5)).with_life(20, 10)
}

/// A body with every field away from its default.
pub(super) fn crate_body() -> Body {
    Body::new(Shape::Box(v(8, 4)), v(20, 40), FIRST)
        .with_velocity(v(0.5, 0))
        .with_mass(Some(s(5)))
        .with_angle(Angle::from_raw(1 << 14))
        .with_spin(Angle::from_raw(1 << 13))
        .with_turn_rate(Angle::from_raw(1 << 12))
        .with_steer(v(0, -1))
        .with_thrust(s(0.5))
        .with_step_height(s(3))
        .with_layers(2)
        .with_mask(5)
        .with_kinematic(true)
        .with_sensor(true)
        .with_one_way(true)
        .with_hits_terrain(false)
        .with_hits_particles(false)
        .with_destructible(false)
        .with_flags(9)
        .with_user([1, 2, 3, 0])
}

pub(super) fn forces() -> [Force; 4] {
    [
        Air::new(Share::from_f64(0.125)).into(),
        Gravity::new(v(-0.5, 0), s(6)).into(),
        Wind::new(v(1, -2), Share::from_f64(0.25)).into(),
        Attractor::new(v(48, 32), s(-0.75), s(20)).into(),
    ]
}

pub(super) fn vent() -> Emitter {
    let spray = Spray::new(v(50, 10), FIRST).with_size(v(4, 2)).with_velocity(v(0, -1));
    Emitter::new(spray.with_spread(s(0.25)).with_tag(4), s(1.5)).with_ticks(Some(9))
}

pub(super) fn grain() -> Particle {
    Particle::new(v(10.5, 20.25), v(1, -2), FIRST).with_tag(1)
}

fn shelf() -> Segment {
    let mut shelf = Segment::new(v(30, 30), v(50, 31));
    shelf.one_way = true;
    shelf
}

#[test]
fn a_state_holds_one_of_everything() {
    let mut storage = HeapStorage::restore(&read("full.bfs")).unwrap();
    let world = storage.world();
    assert_eq!((world.size(), world.edges(), world.tick()), ((64, 48), Edges::Wall, 3));
    assert_eq!(world.limits(), empty().world().limits());
    assert_eq!(world.forces().split_last(), Some((&Force::User(2), &forces()[..])));
    assert_eq!(world.materials().collect::<Vec<_>>(), [ember()]);
    assert_eq!((world.emitter(0), world.emitter(1)), (None, Some(vent())));
    assert_eq!(world.particles().collect::<Vec<_>>(), [grain()]);
    assert_eq!(world.terrain().bytes()[47 * 8..], [0, 0xff, 0xf0, 0, 0, 0, 0, 0]);
    assert_eq!(world.segments().collect::<Vec<_>>(), [shelf()]);
    assert_eq!(world.body(id(0, 1)), Ok(crate_body()));
    let disc = world.body(id(1, 0)).unwrap();
    assert_eq!((disc.shape, disc.position, disc.teleports), (Shape::Disc(s(3)), v(50, 20), 1));
    assert_eq!(world.sprite(id(2, 0)), Ok(Mask::new(3, 2, &ARROW)));
}

#[test]
fn what_was_saved_at_rest_lies_on_the_floor_and_stays_there() {
    let mut storage = HeapStorage::restore(&read("settled.bfs")).unwrap();
    let mut world = storage.world();
    for tick in [300, 360] {
        let (grain, (_, body)) =
            (world.particles().next().unwrap(), world.bodies().next().unwrap());
        assert_eq!((world.tick(), grain.resting, grain.position.y.floor()), (tick, true, 47));
        assert_eq!((body.resting, body.blocked, body.position), (true, Sides::BOTTOM, v(30, 44)));
        run(&mut world, 60);
    }
}

#[test]
fn a_baked_scene_runs_with_its_terrain_in_place() {
    let mut storage = StaticStorage::<1>::new();
    let mut world = World::open(&mut storage);
    world.restore_in_place(read("baked.bfs").leak()).unwrap();
    assert_eq!((world.size(), &world.terrain().bytes()[12..]), ((16, 8), &[0, 0, 255, 255][..]));
    run(&mut world, 300);
    assert_eq!(world.particles().next().unwrap().position.y.floor(), 6, "on the white floor");
}
